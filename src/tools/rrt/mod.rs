//! The pages on randomised-response surveys.

pub mod compare;
pub mod design_text;
pub mod designs;
pub mod exact_test;
pub mod figures;
mod hypotheses;
pub mod plan;
pub mod prevalence;
pub mod questionnaire;
pub mod randomisers;
pub mod survey;
mod test_link;

/// The maximum sample size that these pages accept.
pub const MAX_RESPONDENT_COUNT: u64 = 10_000_000;

/// The paper that methods paragraphs cite.
pub const SOURCE: &str =
    "Alghamdi, Coolen and Coolen-Maturi, “Reproducibility of statistical tests based on randomised response data”";
