//! Explains why the data admit no test.

use super::text::describe_sample;
use crate::analysis::replication::data::params::{DataTestParams, ObservedData};
use crate::analysis::replication::data::tested_data::{DataTestError, MAX_SAMPLE_VALUE_COUNT, MAX_VALUE_MAGNITUDE};
use crate::form::{Form, FormError};
use crate::report::Number;
use crate::tools::common::errors::explain_error;
use crate::tools::common::format::format_count;
use crate::tools::data::describe_cell;

pub fn set_test_error(form: &Form, params: &DataTestParams, error: &DataTestError) -> FormError {
    let message = match error {
        DataTestError::DuplicatePairMember(duplicate) => {
            let cell = describe_cell(&duplicate.id, duplicate.row);
            let message = format!("{cell}, as does an earlier row in the same condition. A pair has one row in each.");
            return form.set_error("id", message);
        }
        DataTestError::TooFewValues {
            sample_index,
            count,
            minimum,
        } => format!(
            "The rows used give {} for {}, and this test needs at least {minimum}.",
            format_count(*count, "value"),
            describe_sample(params, *sample_index)
        ),
        DataTestError::TooManyValues { count } => format!(
            "There are {}, and the limit for this test is {}.",
            format_count(*count, "value"),
            Number::Count(MAX_SAMPLE_VALUE_COUNT)
        ),
        DataTestError::ValueTooLarge => format!("A value is beyond ±{MAX_VALUE_MAGNITUDE:e}. Rescale the column."),
        DataTestError::ConstantSample { sample_index } => format!(
            "The values for {} are constant, so the bootstrap has no spread to draw from. Try a rank test.",
            describe_sample(params, *sample_index)
        ),
        DataTestError::AllValuesTied if params.kind.has_independent_groups() => {
            "The outcome is constant: both groups have the same value throughout, so there is nothing to test."
                .to_owned()
        }
        DataTestError::AllValuesTied => {
            "Every observation is tied: the differences are constant at 0, so there is nothing to test.".to_owned()
        }
        DataTestError::Stats(error) => explain_error(error),
    };
    let field = match params.data {
        ObservedData::Counts(_) => "positive",
        ObservedData::Columns(_) => "outcome",
    };
    form.set_error(field, message)
}
