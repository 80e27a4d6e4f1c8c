//! The tools: one file for each page, which reads its inputs, calls `stats` and words a report.

mod catalogue_entry;
mod classifier;
mod common;
mod data;
mod evidence;
mod papers;
mod replication;
mod rrt;
mod shared_inputs;
mod teach;

pub use teach::questions;

use self::catalogue_entry::{CatalogueEntry, ToolDescription, count_tools, describe_tools, select_tools};
use crate::protocol::{PageLayout, ToolMetadata, WorkerBundle};
use crate::runtime::Tool;

const RESULTS: &str = "Check a result";
const SURVEYS: &str = "Run a sensitive survey";
const CLASSIFIERS: &str = "Validate a classifier";
const TEACHING: &str = "Teach";

const INTRODUCTION: &str = "Paste a result as it was printed, and see how likely it is to repeat. Reprise also plans \
                            sensitive surveys, weighs p-values and tests classifiers, all in your browser.";

/// Every tool with its family, in the order of the menus.
const ENTRIES: &[CatalogueEntry] = &[
    CatalogueEntry::new(&replication::result::TOOL, RESULTS).featured(),
    CatalogueEntry::new(&replication::data::TOOL, RESULTS),
    CatalogueEntry::new(&replication::outcome::TOOL, RESULTS),
    CatalogueEntry::new(&evidence::results::TOOL, RESULTS).featured(),
    CatalogueEntry::new(&evidence::p_value::TOOL, RESULTS).featured(),
    CatalogueEntry::new(&evidence::means::TOOL, RESULTS),
    CatalogueEntry::new(&evidence::proportions::TOOL, RESULTS),
    CatalogueEntry::new(&evidence::models::TOOL, RESULTS),
    CatalogueEntry::new(&evidence::anova::TOOL, RESULTS),
    CatalogueEntry::new(&evidence::alpha::TOOL, RESULTS),
    CatalogueEntry::new(&evidence::discoveries::TOOL, RESULTS),
    CatalogueEntry::new(&rrt::plan::TOOL, SURVEYS).featured(),
    CatalogueEntry::new(&rrt::survey::TOOL, SURVEYS).featured(),
    CatalogueEntry::new(&rrt::exact_test::TOOL, SURVEYS),
    CatalogueEntry::new(&rrt::compare::TOOL, SURVEYS),
    CatalogueEntry::new(&classifier::bootstrap::TOOL, CLASSIFIERS).featured(),
    CatalogueEntry::new(&classifier::cutpoint::TOOL, CLASSIFIERS).featured(),
    CatalogueEntry::new(&classifier::seeds::TOOL, CLASSIFIERS),
    CatalogueEntry::new(&teach::class::TOOL, TEACHING)
        .featured()
        .with_layout(PageLayout::Tally)
        .with_questions(questions::build_schema),
    CatalogueEntry::unlisted(&teach::respond::TOOL).with_layout(PageLayout::Respondent),
    CatalogueEntry::new(&teach::lessons::replication::TOOL, TEACHING)
        .featured()
        .with_layout(PageLayout::Slides),
    CatalogueEntry::new(&teach::lessons::survey::TOOL, TEACHING).with_layout(PageLayout::Slides),
    CatalogueEntry::new(&teach::lessons::evidence::TOOL, TEACHING).with_layout(PageLayout::Slides),
    CatalogueEntry::new(&teach::lessons::classifier::TOOL, TEACHING).with_layout(PageLayout::Slides),
    CatalogueEntry::new(&papers::TOOL, TEACHING),
    CatalogueEntry::new(&teach::home::GLOSSARY, TEACHING).with_layout(PageLayout::Glossary),
    CatalogueEntry::landing_page(&teach::home::TOOL, INTRODUCTION),
];

/// Every tool, in the order of the menus.
pub const CATALOGUE: &[&Tool] = &select_tools::<{ ENTRIES.len() }>(ENTRIES, WorkerBundle::Full);

/// The tools of [`WorkerBundle::Core`]. They are selected at compile time, so that its binary links no others.
pub const CORE_TOOLS: &[&Tool] =
    &select_tools::<{ count_tools(ENTRIES, WorkerBundle::Core) }>(ENTRIES, WorkerBundle::Core);

/// The tools of [`WorkerBundle::Home`].
pub const HOME_TOOLS: &[&Tool] =
    &select_tools::<{ count_tools(ENTRIES, WorkerBundle::Home) }>(ENTRIES, WorkerBundle::Home);

const DESCRIPTIONS: &[ToolDescription] = &describe_tools::<{ ENTRIES.len() }>(ENTRIES);

/// What the UI knows of every tool.
pub fn list_tool_metadata() -> Vec<ToolMetadata> {
    DESCRIPTIONS.iter().map(ToolDescription::build_metadata).collect()
}

impl Tool {
    /// A tool that is not in the catalogue has the standard layout and no family.
    pub fn metadata(&self) -> ToolMetadata {
        match DESCRIPTIONS.iter().find(|description| description.route == self.route) {
            Some(description) => description.build_metadata(),
            None => ToolDescription::new(self).build_metadata(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn core_tools_are_those_of_the_route_list() {
        let routes: BTreeSet<_> = super::CORE_TOOLS.iter().map(|tool| tool.route).collect();
        let expected_routes = include_str!("core_routes.txt").lines().map(|line| &line[1..]).collect();
        assert_eq!(routes, expected_routes);
    }
}
