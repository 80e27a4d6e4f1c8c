//! The fields of `evidence/models`.

use crate::analysis::columns::ColumnHandle;
use crate::analysis::evidence::models::NestedModelParams;
use crate::form::{Form, FormResult};
use crate::stats::Level;
use crate::tools::common::fields::create_alpha_field;
use crate::tools::common::format::quote_text;
use crate::tools::data::DataInput;
use crate::tools::evidence::fields::read_prior;

pub struct ModelComparisonParams {
    pub models: NestedModelParams,
    pub alpha: Level,
    pub prior: Level,
}

pub fn read_params(form: &Form, data: &DataInput<'_>) -> FormResult<ModelComparisonParams> {
    form.begin_group("Model");
    let response = data.read_column("response", "Response", "yield");
    let kept = data.read_columns("kept", "Kept columns, in both models", "fertiliser");
    let kept_columns = kept.as_deref().unwrap_or_default();
    let entering = read_entering_columns(form, data, kept_columns);
    let predictor_columns = [kept_columns, entering.as_deref().unwrap_or_default()].concat();
    let response = response.and_then(|column| check_response(form, column, &predictor_columns));
    let alpha = create_alpha_field(form, "Base level, α").read_with_default(0.05);

    form.begin_collapsed_group("More options");
    let categorical_overrides = data.read_categorical_overrides();
    let prior = read_prior(form);

    form.begin_group("About the columns");
    let read_predictors = |field, columns: FormResult<Vec<ColumnHandle>>| {
        data.read_predictors(field, columns?, &categorical_overrides.clone()?)
    };
    let response = response.and_then(|column| data.read_numeric("response", column));
    let kept = read_predictors("kept", kept);
    let entering = read_predictors("entering", entering);
    let row_filter = data.read_row_filter();

    Ok(ModelComparisonParams {
        models: NestedModelParams {
            response: response?,
            kept: kept?,
            entering: entering?,
            row_filter: row_filter?,
        },
        alpha: alpha?,
        prior: prior?,
    })
}

fn read_entering_columns(form: &Form, data: &DataInput<'_>, kept: &[ColumnHandle]) -> FormResult<Vec<ColumnHandle>> {
    let entering = data.read_columns("entering", "Entering columns, on trial", "rain")?;
    // Without a dataset there is nothing to choose from, and its own error suffices.
    data.get_dataset()?;
    if entering.is_empty() {
        return Err(form.set_error("entering", "Choose at least one column."));
    }
    if let Some(duplicate) = entering.iter().find(|column| kept.contains(column)) {
        let message = format!(
            "{} is both kept and entering. Take it out of one.",
            quote_text(&duplicate.name)
        );
        return Err(form.set_error("entering", message));
    }
    Ok(entering)
}

fn check_response(form: &Form, response: ColumnHandle, predictors: &[ColumnHandle]) -> FormResult<ColumnHandle> {
    if predictors.contains(&response) {
        let message = format!(
            "{} cannot be both the response and a predictor.",
            quote_text(&response.name)
        );
        return Err(form.set_error("response", message));
    }
    Ok(response)
}
