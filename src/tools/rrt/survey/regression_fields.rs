//! The fields of the regression of the hidden trait.

use crate::analysis::columns::{CategoricalColumn, ColumnHandle, Predictor, Variable};
use crate::analysis::rrt::survey::data::{ItemLayout, SurveyData};
use crate::analysis::rrt::survey::regression::TraitRegressionParams;
use crate::analysis::rrt::survey::regression_table::Covariate;
use crate::form::{Control, Form, FormResult, SelectOption};
use crate::tools::common::format::quote_text;
use crate::tools::data::DataInput;

/// What the regression's own fields hold.
pub struct RegressionInput {
    covariates: Vec<Covariate>,
}

/// Reads the last field of the "Answers" group.
pub fn read_covariate_columns(data: &DataInput<'_>) -> FormResult<Vec<ColumnHandle>> {
    data.read_columns("covariates", "Covariates of the hidden trait", "age,employed")
}

/// Reads the last fields of the "More options" group, and the group after it.
pub fn read_regression_input(
    form: &Form,
    data: &DataInput<'_>,
    columns: FormResult<Vec<ColumnHandle>>,
    items: Option<&ItemLayout>,
) -> FormResult<RegressionInput> {
    let categorical_overrides = data.read_categorical_overrides();
    form.begin_group("About the columns");
    let mut predictors = data.read_predictors("covariates", columns?, &categorical_overrides?)?;
    if let Some(ItemLayout::Long { item, .. }) = items
        && !predictors.is_empty()
    {
        include_item(&mut predictors, item);
    }
    // Every column declares its field before the first error is returned.
    let mut covariates = Vec::new();
    for predictor in predictors {
        let reference = match &predictor {
            Predictor::Numeric(_) => Ok(None),
            Predictor::Categorical(column) => read_reference(form, data, column),
        };
        covariates.push(reference.map(|reference_index| Covariate {
            predictor,
            reference_index,
        }));
    }
    Ok(RegressionInput {
        covariates: covariates.into_iter().collect::<FormResult<_>>()?,
    })
}

/// Each item has its own intercept, so the column of items is a categorical predictor.
fn include_item(predictors: &mut Vec<Predictor>, item: &CategoricalColumn) {
    let item_predictor = Predictor::Categorical(item.clone());
    match predictors
        .iter_mut()
        .find(|predictor| predictor.column().name == item.column().name)
    {
        Some(predictor) => *predictor = item_predictor,
        None => predictors.push(item_predictor),
    }
}

pub fn format_reference_field(column_name: &str) -> String {
    format!("reference:{column_name}")
}

/// Returns `None` if the user has not chosen a reference category.
fn read_reference(form: &Form, data: &DataInput<'_>, column: &CategoricalColumn) -> FormResult<Option<usize>> {
    let name = &column.column().name;
    let field = format_reference_field(name);
    let label = format!("Reference category of {}", quote_text(name));
    let categories = column.categories();
    if form.raw_value(&field).is_some_and(|text| !text.trim().is_empty()) {
        return data.read_category(&field, &label, categories, "").map(Some);
    }
    let mut options = vec![SelectOption::new("", "The first")];
    options.extend(categories.names.iter().map(|name| SelectOption::new(name, name)));
    form.field(&field, &label, Control::Select(options), |_| Ok(None))
        .read_with_default("")
}

/// Returns `None` without covariates.
pub fn build_regression_params(
    form: &Form,
    survey: &SurveyData,
    input: RegressionInput,
) -> FormResult<Option<TraitRegressionParams>> {
    let covariates = input.covariates;
    if covariates.is_empty() {
        return Ok(None);
    }
    let is_answer = |covariate: &Covariate| {
        let mut answers = survey.items.answer_columns().iter();
        answers.any(|answer| answer.column() == covariate.predictor.column())
    };
    if covariates.iter().any(is_answer) {
        return Err(form.set_error("covariates", "The answers cannot be a covariate of themselves."));
    }
    if matches!(survey.items, ItemLayout::Long { .. }) && survey.sampling.cluster.is_none() {
        let message = "One person's answers to several items are not independent. For the regression, choose the \
                       column that identifies the person, or a larger cluster. If each person answered one item \
                       only, make the item a covariate instead.";
        return Err(form.set_error("cluster", message));
    }
    Ok(Some(TraitRegressionParams {
        survey: survey.clone(),
        covariates,
    }))
}
