//! One line of the catalogue, and the lists that are derived from the catalogue at compile time.

use super::shared_inputs;
use crate::link::Link;
use crate::protocol::{PageLayout, QuestionSchema, SharedInputs, ToolMetadata, WorkerBundle};
use crate::report::Action;
use crate::runtime::{Example, Tool};

pub struct CatalogueEntry {
    tool: &'static Tool,
    description: ToolDescription,
}

impl CatalogueEntry {
    /// `family` is the title of the tool's section of the menu.
    pub const fn new(tool: &'static Tool, family: &'static str) -> Self {
        let mut description = ToolDescription::new(tool);
        description.family = Some(family);
        Self { tool, description }
    }

    /// A tool that only other pages link to.
    pub const fn unlisted(tool: &'static Tool) -> Self {
        Self {
            tool,
            description: ToolDescription::new(tool),
        }
    }

    pub const fn landing_page(tool: &'static Tool, introduction: &'static str) -> Self {
        let mut description = ToolDescription::new(tool);
        description.layout = PageLayout::Landing;
        description.introduction = introduction;
        Self { tool, description }
    }

    pub const fn featured(mut self) -> Self {
        self.description.is_featured = true;
        self
    }

    pub const fn with_layout(mut self, layout: PageLayout) -> Self {
        self.description.layout = layout;
        self
    }

    pub const fn with_questions(mut self, build_schema: fn() -> QuestionSchema) -> Self {
        self.description.build_question_schema = Some(build_schema);
        self
    }

    const fn is_in_bundle(&self, bundle: WorkerBundle) -> bool {
        bundle.includes(WorkerBundle::from_route(self.tool.route))
    }
}

/// The constant form of [`ToolMetadata`]. It has no pointer to `run`, so a worker can list a tool without linking it.
#[derive(Clone, Copy)]
pub struct ToolDescription {
    pub route: &'static str,
    name: &'static str,
    question: &'static str,
    introduction: &'static str,
    family: Option<&'static str>,
    is_featured: bool,
    layout: PageLayout,
    examples: &'static [Example],
    build_question_schema: Option<fn() -> QuestionSchema>,
}

impl ToolDescription {
    pub const fn new(tool: &Tool) -> Self {
        Self {
            route: tool.route,
            name: tool.name,
            question: tool.question,
            introduction: "",
            family: None,
            is_featured: false,
            layout: PageLayout::Standard,
            examples: tool.examples,
            build_question_schema: None,
        }
    }

    pub fn build_metadata(&self) -> ToolMetadata {
        let build_action =
            |example: &Example| Action::new(example.label, Link::parse(&format!("{}?{}", self.route, example.query)));
        ToolMetadata {
            route: self.route.to_owned(),
            name: self.name.to_owned(),
            question: self.question.to_owned(),
            introduction: self.introduction.to_owned(),
            family: self.family.map(str::to_owned),
            is_featured: self.is_featured,
            layout: self.layout,
            examples: self.examples.iter().map(build_action).collect(),
            shared_inputs: SharedInputs {
                route: self.route.to_owned(),
                groups: shared_inputs::list_groups(self.route),
            },
            question_schema: self.build_question_schema.map(|build_schema| build_schema()),
            method_html: None,
        }
    }
}

pub const fn count_tools(mut entries: &[CatalogueEntry], bundle: WorkerBundle) -> usize {
    let mut count = 0;
    while let [entry, rest @ ..] = entries {
        if entry.is_in_bundle(bundle) {
            count += 1;
        }
        entries = rest;
    }
    count
}

/// The tools of `bundle`. `N` is their count.
pub const fn select_tools<const N: usize>(mut entries: &[CatalogueEntry], bundle: WorkerBundle) -> [&'static Tool; N] {
    let mut tools = [entries[0].tool; N];
    let mut count = 0;
    while let [entry, rest @ ..] = entries {
        if entry.is_in_bundle(bundle) {
            tools[count] = entry.tool;
            count += 1;
        }
        entries = rest;
    }
    assert!(count == N, "N differs from the number of tools in the bundle");
    tools
}

/// `N` is the length of `entries`.
pub const fn describe_tools<const N: usize>(entries: &[CatalogueEntry]) -> [ToolDescription; N] {
    let mut descriptions = [entries[0].description; N];
    let mut index = 0;
    while index < N {
        descriptions[index] = entries[index].description;
        index += 1;
    }
    descriptions
}
