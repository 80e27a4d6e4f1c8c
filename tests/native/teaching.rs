//! The lessons, and the pages of a class survey.

mod class;
mod instructions;
mod lessons;
mod questions;

use reprise::report::Block;

use crate::support::run_link;

/// The paragraphs of the report for `link`, one per line.
fn get_paragraphs(link: &str) -> String {
    let result = run_link(link);
    let paragraphs = result.report().blocks.iter().filter_map(|block| match block {
        Block::Paragraph(text) => Some(text.as_str()),
        _ => None,
    });
    paragraphs.collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected “{expected}” in {text}");
}
