//! The fields that the lecturer's page and the students' page share.

use super::instructions::format_class_procedure;
use super::questions::{DEFAULT_QUESTION, QUESTION_INPUT, parse_question};
use crate::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};
use crate::form::{Control, Form, FormResult};
use crate::tools::rrt::designs::read_design_with_suffix;

/// One roll of a die realises its default settings.
pub const DEFAULT_DESIGN: DesignTemplate = DesignTemplate::Forced;

/// Reads the input `question` followed by `suffix`.
pub fn read_question_text(form: &Form, suffix: &str) -> FormResult<String> {
    let name = format!("{QUESTION_INPUT}{suffix}");
    form.field(&name, "Question", Control::TextInput, parse_question)
        .read_with_default(DEFAULT_QUESTION)
}

/// Reads the current question's design, and shows the students' procedure below it.
pub fn read_class_design(form: &Form) -> FormResult<ConfiguredDesign> {
    let design = read_design_with_suffix(form, DEFAULT_DESIGN, "")?;
    let procedure = format_class_procedure(&design);
    let probabilities = design.format_response_probabilities();
    form.add_remark("procedure", format!("{procedure}\n{probabilities}"));
    Ok(design)
}
