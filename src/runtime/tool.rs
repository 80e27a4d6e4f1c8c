//! The declaration of a tool.

use std::pin::Pin;

use super::context::RunContext;
use crate::form::{Form, FormResult};
use crate::report::Report;

/// One run of a tool.
pub type ToolFuture<'a> = Pin<Box<dyn Future<Output = FormResult<Report>> + 'a>>;

/// A route of the app, with the function that turns its inputs into a report.
#[derive(Clone, Copy)]
pub struct Tool {
    /// The path of its links, such as `rrt/test`.
    pub route: &'static str,
    /// Its name in menus.
    pub name: &'static str,
    /// Its title.
    pub question: &'static str,
    /// A link with no inputs opens on the first.
    pub examples: &'static [Example],
    pub run: for<'a> fn(&'a Form, &'a RunContext) -> ToolFuture<'a>,
}

/// A labelled set of inputs.
#[derive(Clone, Copy)]
pub struct Example {
    pub label: &'static str,
    /// The part of a link after `?`.
    pub query: &'static str,
}

impl Example {
    pub const fn new(label: &'static str, query: &'static str) -> Self {
        Self { label, query }
    }
}
