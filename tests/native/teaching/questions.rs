//! Switching between the questions of one class.

use reprise::link::Link;
use reprise::report::{Block, Cell};
use reprise::tools::questions::{start_next_question, switch_question};

use crate::support::*;

const FIRST_QUESTION: &str = "class?question=Ever%3F&design=warner&gamma=0.7&yes=14&n=30&pi0=0.2";
const MISTYPED_QUESTION: &str = "class?question=Evr%3F&yes=10&n=24";

#[track_caller]
fn assert_same_count(actual: &Link, expected: &Link) {
    assert_eq!(actual.get("yes"), expected.get("yes"));
    assert_eq!(actual.get("n"), expected.get("n"));
}

/// Clears the question, then types `text` one character at a time.
fn type_question(link: &Link, text: &str) -> Link {
    let mut link = switch_question(link, "");
    for end in 1..=text.len() {
        link = switch_question(&link, &text[..end]);
    }
    link
}

/// Follows [`FIRST_QUESTION`] with a question that has a different design and count.
fn create_second_question() -> Link {
    type_question(&Link::parse(FIRST_QUESTION), "Never?")
        .with("design", "direct")
        .with("yes", 5)
        .with("n", 20)
}

#[test]
fn a_new_question_clears_the_count_and_keeps_the_other_inputs() {
    let link = type_question(&Link::parse(FIRST_QUESTION), "Never?");
    assert_eq!(link.get("yes"), None);
    assert_eq!(link.get("n"), None);
    assert_eq!(link.get("design"), Some("warner"));
    assert_eq!(link.get("pi0"), Some("0.2"));
}

#[test]
fn the_next_question_has_a_numbered_placeholder() {
    let link = start_next_question(&create_second_question());
    assert_eq!(link.get("question"), Some("Question 3"));
}

#[test]
fn a_copied_link_reopens_each_earlier_question() {
    let first = Link::parse(FIRST_QUESTION);
    let second = create_second_question();
    let third = start_next_question(&second);
    let copied = run_link(&third.to_string()).form_state.link("class");
    let rows = run_link(&copied.to_string()).rows("questions");
    assert_eq!(rows.len(), 2);
    for (row, original) in rows.iter().zip([first, second]) {
        let Cell::Link(action) = &row.cells[0] else {
            panic!("expected a link as the first cell of {row:?}")
        };
        let reopened = run_link(&action.link.to_string());
        reopened.assert_same_values(&run_link(&original.to_string()), &[]);
        assert_eq!(reopened.rows("questions").len(), 1);
    }
}

#[test]
fn retyping_an_earlier_question_restores_its_count_and_design() {
    let third = start_next_question(&create_second_question());
    let retyped = type_question(&third, "Ever?");
    assert_same_count(&retyped, &Link::parse(FIRST_QUESTION));
    assert_eq!(retyped.get("design"), Some("warner"));
}

#[test]
fn trailing_whitespace_does_not_start_a_new_question() {
    let link = Link::parse(MISTYPED_QUESTION);
    assert_same_count(&switch_question(&link, "Evr? "), &link);
}

#[test]
fn a_corrected_question_can_take_over_its_count() {
    let mistyped = Link::parse(MISTYPED_QUESTION);
    let result = run_link(&switch_question(&mistyped, "Ever?").to_string());
    let action = result.report().blocks.iter().find_map(|block| match block {
        Block::Note(note) => note.action.as_ref(),
        _ => None,
    });
    let corrected = &action.unwrap().link;
    assert_same_count(corrected, &mistyped);
    assert_eq!(corrected.get("question"), Some("Ever?"));
    assert_eq!(corrected.get("question_1"), None);
}
