//! Selects the analysis for the type of answer that the survey collected.

use super::binary::run_binary_survey;
use super::categories::run_category_survey;
use super::quantity::run_quantity_survey;
use crate::dataset::Dataset;
use crate::form::{Choice, Form, FormResult};
use crate::report::Report;
use crate::runtime::RunContext;
use crate::tools::data::{DataInput, simulated};

#[derive(Clone, Copy)]
enum AnswerType {
    Binary,
    Categories,
    Quantity,
}

const ANSWER_TYPES: [Choice<AnswerType>; 3] = [
    Choice::new("binary", "Yes or no", AnswerType::Binary),
    Choice::new("categories", "One of several categories", AnswerType::Categories),
    Choice::new("quantity", "A scrambled quantity", AnswerType::Quantity),
];

/// The generator of the example that suits the type of answer in `form`.
pub fn select_example(form: &Form) -> fn() -> Dataset {
    match read_answer_type(&form.scratch()) {
        Ok(AnswerType::Categories) => simulated::simulate_category_survey,
        Ok(AnswerType::Quantity) => simulated::simulate_quantity_survey,
        Ok(AnswerType::Binary) | Err(_) => simulated::simulate_survey,
    }
}

/// Whether the link gives the count of a category that it lists.
pub fn has_category_counts(form: &Form) -> bool {
    let mut names = form.raw_value("categories").unwrap_or_default().split(',');
    names.any(|name| form.raw_value(&format!("count:{}", name.trim())).is_some())
}

/// Declares every field after the "Data" group, and builds the report.
pub async fn run_survey(form: &Form, context: &RunContext, data: &DataInput<'_>) -> FormResult<Report> {
    form.begin_group("Design");
    match read_answer_type(form)? {
        AnswerType::Binary => run_binary_survey(form, context, data).await,
        AnswerType::Categories => run_category_survey(form, context, data).await,
        AnswerType::Quantity => run_quantity_survey(form, context, data).await,
    }
}

fn read_answer_type(form: &Form) -> FormResult<AnswerType> {
    form.select("answer_type", "Type of answer", &ANSWER_TYPES)
        .read_with_default("binary")
}
