//! The inputs of a question in a `class` link. [`QuestionSchema`] has the edits that move between questions.

use crate::link::Link;
use crate::protocol::QuestionSchema;
use crate::tools::shared_inputs::list_design_inputs;

pub const QUESTION_INPUT: &str = "question";
pub(super) const DEFAULT_QUESTION: &str = "Have you ever cheated in an exam?";

/// A longer question makes a QR code too fine for the back row.
const MAX_QUESTION_LENGTH: usize = 200;

/// Trims `text`. Fails if it is empty or longer than [`MAX_QUESTION_LENGTH`].
pub(super) fn parse_question(text: &str) -> Result<String, String> {
    match text.trim().chars().count() {
        0 => Err("Type a question that is answered by yes or no.".to_owned()),
        1..=MAX_QUESTION_LENGTH => Ok(text.trim().to_owned()),
        length => Err(format!(
            "This has {length} characters. Keep to {MAX_QUESTION_LENGTH}, so that the code can be scanned from the back row."
        )),
    }
}

pub fn build_schema() -> QuestionSchema {
    QuestionSchema {
        text_input: QUESTION_INPUT.to_owned(),
        default_text: DEFAULT_QUESTION.to_owned(),
        max_text_length: MAX_QUESTION_LENGTH,
        count_inputs: vec!["yes".to_owned(), "n".to_owned()],
        setting_inputs: list_design_inputs(),
    }
}

pub(super) fn list_suffixes(has_input: impl Fn(&str) -> bool) -> Vec<String> {
    build_schema().list_suffixes(has_input)
}

pub fn switch_question(link: &Link, text: &str) -> Link {
    build_schema().switch_question(link, text)
}

pub fn start_next_question(link: &Link) -> Link {
    build_schema().start_next_question(link)
}

pub(super) fn open_earlier_question(link: &Link, index: usize) -> Link {
    build_schema().open_earlier_question(link, index)
}

pub(super) fn reword_last_question(link: &Link) -> Link {
    build_schema().reword_last_question(link)
}
