//! The pasted text, with each finding marked.

use crate::analysis::evidence::results::finding::{Finding, FindingOrigin};
use crate::report::{Block, FindingMarker, TextSpan};

/// Later findings appear only in the table.
const MAX_MARKED_COUNT: usize = 200;
/// A longer text is cut to the surroundings of its findings.
const MAX_WHOLE_TEXT_BYTES: usize = 60_000;
/// The text shown on each side of a finding then.
const CONTEXT_BYTES: usize = 150;
/// A shorter omission would save less than its own mark.
const MIN_OMITTED_BYTES: usize = 20;

pub fn build_annotated_text(text: &str, findings: &[Finding]) -> Block {
    let is_abridged = text.len() > MAX_WHOLE_TEXT_BYTES;
    let mut spans = Vec::new();
    let mut offset = 0;
    for (index, finding) in findings.iter().take(MAX_MARKED_COUNT).enumerate() {
        let FindingOrigin::Text(origin) = &finding.origin else {
            continue;
        };
        spans.push(create_unmarked_span(&text[offset..origin.span.start], is_abridged));
        spans.push(TextSpan {
            text: text[origin.span.clone()].to_owned(),
            finding: Some(FindingMarker {
                number: index as u32 + 1,
                is_flagged: finding.is_flagged(),
            }),
        });
        offset = origin.span.end;
    }
    let ending = if findings.len() > MAX_MARKED_COUNT {
        " […] The table has the later findings."
    } else {
        &text[offset..]
    };
    spans.push(create_unmarked_span(ending, is_abridged));
    Block::AnnotatedText(spans)
}

fn create_unmarked_span(text: &str, is_abridged: bool) -> TextSpan {
    if !is_abridged || text.len() <= 2 * CONTEXT_BYTES + MIN_OMITTED_BYTES {
        return TextSpan {
            text: text.to_owned(),
            finding: None,
        };
    }
    let head = &text[..text.floor_char_boundary(CONTEXT_BYTES)];
    let tail = &text[text.ceil_char_boundary(text.len() - CONTEXT_BYTES)..];
    TextSpan {
        text: format!("{head} […] {tail}"),
        finding: None,
    }
}
