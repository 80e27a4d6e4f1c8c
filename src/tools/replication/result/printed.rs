//! The fields that the home page shares with `replication/result`: a result as printed, and its origin.

use super::text::{describe_summary, explain_summary_error};
use crate::analysis::replication::printed::{PrintedError, parse_printed_result};
use crate::analysis::replication::summary::{ResultSummary, SummaryTest};
use crate::form::{Choice, Control, Form, FormResult};
use crate::stats::replication::EffectModel;
use crate::tools::common::format::format_input;
use crate::tools::common::replication_link::ResultOrigin;

pub const DEFAULT_RESULT: &str = "t(28) = 2.4, p = .023";

pub const BOUND_MESSAGE: &str = "This is only a bound: “p < .05” could be 0.049 or 0.000001, which repeat at very \
                                 different rates. Give the exact p, the test statistic or the confidence interval.";

const MIDPOINT_WARNING: &str = "The interval is not symmetric about its estimate, and the two disagree on \
                                significance. The forecast follows the interval, and uses its midpoint.";

/// Far more than a sentence that reports a result. The text is part of the link.
const MAX_CHARACTER_COUNT: usize = 2000;

const ORIGIN_CHOICES: [Choice<ResultOrigin>; 2] = [
    Choice::new(
        ResultOrigin::Published.input_value(),
        "Published or selected",
        ResultOrigin::Published,
    ),
    Choice::new(
        ResultOrigin::Planned.input_value(),
        "Planned in advance",
        ResultOrigin::Planned,
    ),
];

pub struct PrintedInput {
    pub summary: ResultSummary,
    pub test: SummaryTest,
    /// The sample size, if the text states it.
    pub sample_size: Option<u64>,
    /// What the reader must know of how the text was read.
    pub warnings: Vec<String>,
}

pub fn read_printed_result(form: &Form) -> FormResult<PrintedInput> {
    form.field("result", "Your result, as printed", Control::TextInput, parse_input)
        .hint("A t, z, r, F or χ², an exact p, or an estimate with its SE or interval.")
        .read_with_default(DEFAULT_RESULT)
}

pub fn read_origin(form: &Form) -> FormResult<ResultOrigin> {
    form.select("origin", "Origin", &ORIGIN_CHOICES)
        .hint("Count a result as planned only if it would have been reported whatever its outcome.")
        .read_with_default(ResultOrigin::Published.input_value())
}

pub fn get_lead_model(origin: ResultOrigin) -> EffectModel {
    match origin {
        ResultOrigin::Published => EffectModel::Shrunk,
        ResultOrigin::Planned => EffectModel::Predictive,
    }
}

pub fn list_test_warnings(test: SummaryTest) -> Vec<String> {
    Vec::from_iter(test.uses_midpoint.then(|| MIDPOINT_WARNING.to_owned()))
}

fn parse_input(text: &str) -> Result<PrintedInput, String> {
    if text.chars().count() > MAX_CHARACTER_COUNT {
        return Err(format!(
            "This is over {MAX_CHARACTER_COUNT} characters. Paste one result here, or the whole text into the checker."
        ));
    }
    let printed = parse_printed_result(text).map_err(explain_printed_error)?;
    let test = printed.summary.to_test().map_err(explain_summary_error)?;
    let mut warnings = list_test_warnings(test);
    if printed.has_other_results {
        let description = describe_summary(printed.summary, test);
        warnings.push(format!(
            "The text holds several results. This forecast is for {description}."
        ));
    }
    if printed.is_inconsistent {
        warnings.push(
            "The printed p-value does not match the other figures. The forecast ignores it, so check them for a typo."
                .to_owned(),
        );
    }
    if printed.is_one_sided {
        warnings
            .push("The printed p-value appears to be one-sided. The forecast is for the two-sided test.".to_owned());
    }
    Ok(PrintedInput {
        summary: printed.summary,
        test,
        sample_size: printed.sample_size,
        warnings,
    })
}

fn explain_printed_error(error: PrintedError) -> String {
    let message = match error {
        PrintedError::NoResult => {
            "No result was recognised. Write it like “t(28) = 2.4”, “p = .023” or “OR 1.8, 95% CI 1.1 to 2.9”."
        }
        PrintedError::OnlyBound => BOUND_MESSAGE,
        PrintedError::Unreadable => "One of the numbers is broken or ambiguous. Retype it without spaces.",
        PrintedError::Impossible => {
            "These figures are impossible or out of range. Check the degrees of freedom, the signs and the p-value."
        }
        PrintedError::SeveralParameters { df } => {
            return format!(
                "This tests {} parameters at once, so it has no single direction for a repeat to agree with. Give a \
                 contrast with one degree of freedom.",
                format_input(df)
            );
        }
    };
    message.to_owned()
}
