//! What the UI knows of a tool.

use serde::{Deserialize, Serialize};

use super::question_history::QuestionSchema;
use super::shared_inputs::SharedInputs;
use crate::form::SOURCE_INPUT;
use crate::link::Link;
use crate::report::Action;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolMetadata {
    pub route: String,
    /// Its name in menus.
    pub name: String,
    /// Its title.
    pub question: String,
    /// The paragraph under the title of a [`PageLayout::Landing`] page.
    pub introduction: String,
    /// The title of its section of the menu, or `None` if the menu omits it.
    pub family: Option<String>,
    /// Whether it leads its section, with its question.
    pub is_featured: bool,
    pub layout: PageLayout,
    /// A link with no inputs opens on the first.
    pub examples: Vec<Action>,
    pub shared_inputs: SharedInputs,
    /// Present if its link holds a series of questions, each with its own counts.
    pub question_schema: Option<QuestionSchema>,
    /// "How this is computed", if the sending worker has it. It holds no user's text.
    pub method_html: Option<String>,
}

/// How the UI arranges a tool's form and report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PageLayout {
    /// The form beside the report.
    Standard,
    /// An introduction above, and the directory of tools below.
    Landing,
    /// The embedded glossary in place of a form and a report.
    Glossary,
    /// Live counts for a projector.
    Tally,
    /// One narrow column for a respondent's phone.
    Respondent,
    /// Large text, one step at a time.
    Slides,
}

impl PageLayout {
    /// The `data-layout` of `<main>`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Landing => "landing",
            Self::Glossary => "glossary",
            Self::Tally => "tally",
            Self::Respondent => "respondent",
            Self::Slides => "slides",
        }
    }
}

impl ToolMetadata {
    /// A `link` with no inputs opens on the first example, unless that would replace an open file.
    pub fn find_opening_example(&self, link: &Link) -> Option<Link> {
        let example = self.examples.first()?;
        if link.inputs().next().is_some() || example.link.get(SOURCE_INPUT).is_some() {
            return None;
        }
        Some(example.link.clone())
    }
}
