//! The content of a lesson.

use std::pin::Pin;

use crate::form::{Form, FormResult};
use crate::report::Figure;
use crate::runtime::RunContext;

pub struct Lesson {
    pub steps: &'static [Step],
    /// The button after the last step.
    pub follow_up_label: &'static str,
    pub follow_up_route: &'static str,
}

pub type ExplanationFuture<'a> = Pin<Box<dyn Future<Output = FormResult<Explanation>> + 'a>>;

/// One round of predict, try and explain.
pub struct Step {
    pub title: &'static str,
    /// The question that students answer first.
    pub prediction: &'static str,
    /// What they do in the tool.
    pub task: &'static str,
    /// The link that opens the tool.
    pub link: &'static str,
    /// Computes the explanation from a form that holds the inputs of `link`.
    pub explain: for<'a> fn(&'a Form, &'a RunContext) -> ExplanationFuture<'a>,
}

pub struct Explanation {
    pub text: String,
    pub figure: Option<Figure>,
}

impl Explanation {
    pub fn new(text: String, figure: impl Into<Option<Figure>>) -> Self {
        Self {
            text,
            figure: figure.into(),
        }
    }
}
