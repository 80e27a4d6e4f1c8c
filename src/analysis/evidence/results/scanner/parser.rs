//! Assembles matches of statistics and p-values into reports.

use std::ops::Range;

use regex_lite::Captures;

use super::numbers::{
    DECIMAL_MARKS, find_fragment_length, get_group, parse_exponent, parse_relation, parse_reported_p,
    parse_rounded_number,
};
use super::pairing::{is_same_report, is_sentence_end};
use super::patterns::{LISTED_P_VALUE, NOT_SIGNIFICANT, P_VALUE, STATISTIC, TRAILING_SIZES, UNIT, get_prefix};
use super::test_kind::{IdentifiedTest, has_index, identify_test};
use crate::stats::evidence::reported::{ReportedEstimate, ReportedPValue, ReportedStatistic, Sidedness, Test};

/// How far after a statistic its p-value may start.
const MAX_P_VALUE_OFFSET_BYTES: usize = 160;
/// How far after a statistic with no p-value its sizes may be stated.
const MAX_SIZE_OFFSET_BYTES: usize = 40;
/// How far after a leading p-value its statistic may start: a separator and a space.
const MAX_STATISTIC_OFFSET_BYTES: usize = 3;
/// The longest statistic or p-value. This and the next two limits bound the work of a pattern.
const MAX_MATCH_BYTES: usize = 160;
const MAX_SUFFIX_BYTES: usize = 60;
const MAX_NOT_SIGNIFICANT_BYTES: usize = 20;
/// Enough to hold "y = −40.5, " before a z.
const MAX_COORDINATE_BYTES: usize = 14;
/// Wording before a p that makes it a parameter or a significance threshold.
const THRESHOLD_PREFIXES: [&str; 6] = [
    "with probability",
    "success probability",
    "set at",
    "set to",
    "defined as",
    "threshold of",
];
const THRESHOLD_SUFFIXES: [&str; 5] = [
    "was considered",
    "were considered",
    "was regarded",
    "was deemed",
    "were deemed",
];

/// A statistic, a p-value or both, as a text reports them.
#[derive(Debug, Clone, PartialEq)]
pub struct TestReport {
    /// Its byte offsets in the text.
    pub span: Range<usize>,
    pub statistic: Option<ReportedStatistic>,
    /// Present only if `statistic` is not.
    pub estimate: Option<ReportedEstimate>,
    pub p_value: Option<ReportedPValue>,
    /// The sample size, if the report states it.
    pub sample_size: Option<f64>,
    pub sidedness: Sidedness,
    /// Whether the text says that the p-value is adjusted for multiplicity or sphericity.
    pub is_adjusted: bool,
    /// Whether one of its numbers is broken, as in "1 0.25".
    pub is_unreadable: bool,
    /// Whether the text allows another reading, so that a mismatch with the p-value proves no error.
    pub is_ambiguous: bool,
}

impl TestReport {
    pub(super) fn new(span: Range<usize>, p_value: Option<ReportedPValue>, is_unreadable: bool) -> Self {
        Self {
            span,
            statistic: None,
            estimate: None,
            p_value,
            sample_size: None,
            sidedness: Sidedness::TwoSided,
            is_adjusted: false,
            is_unreadable,
            is_ambiguous: false,
        }
    }
}

/// A match of the pattern for a statistic or for a p-value.
struct Token<'a> {
    span: Range<usize>,
    captures: Captures<'a>,
}

impl Token<'_> {
    fn is_statistic(&self) -> bool {
        self.captures.name("name").is_some()
    }

    fn has_bracketed_df(&self) -> bool {
        self.captures.name("df").is_some()
    }
}

pub struct ReportParser<'a> {
    /// The normalised text.
    pub text: &'a str,
    /// Whether the text writes 0,05 more often than 0.05.
    pub has_decimal_commas: bool,
}

impl<'a> ReportParser<'a> {
    /// The first report that starts at or after `offset`.
    pub fn find_next_report(&self, mut offset: usize) -> Option<TestReport> {
        loop {
            let token = self.find_token(offset..self.text.len())?;
            let report = if token.is_statistic() {
                self.parse_statistic(&token)
            } else {
                self.parse_leading_p_value(&token)
            };
            if report.is_some() {
                return report;
            }
            offset = token.span.end;
        }
    }

    /// The first token that starts a word at one of the offsets `starts`.
    fn find_token(&self, starts: Range<usize>) -> Option<Token<'a>> {
        (starts.start..starts.end.min(self.text.len())).find_map(|start| self.match_token(start))
    }

    fn match_token(&self, start: usize) -> Option<Token<'a>> {
        let pattern = match self.text.as_bytes()[start] {
            b'p' | b'P' => &P_VALUE,
            b't' | b'F' | b'z' | b'Z' | b'r' | b'X' | b'x' | b'c' | b'C' => &STATISTIC,
            _ => return None,
        };
        let preceding_text = &self.text[..start];
        let starts_word = !preceding_text.ends_with(char::is_alphanumeric) || preceding_text.ends_with(['Δ', '∆']);
        // The p of partial η² is no p-value.
        if !starts_word || preceding_text.trim_end_matches([' ', '2', '^']).ends_with(['η', 'ω']) {
            return None;
        }
        let captures = pattern.captures(get_prefix(&self.text[start..], MAX_MATCH_BYTES))?;
        Some(Token {
            span: start..start + captures[0].len(),
            captures,
        })
    }

    fn get_text_after(&self, offset: usize) -> &'a str {
        get_prefix(&self.text[offset..], MAX_SUFFIX_BYTES)
    }

    /// A report of the p-value alone. `None` if a unit shows that it is a measurement.
    fn parse_p_value(&self, token: &Token<'_>) -> Option<TestReport> {
        let following_text = self.get_text_after(token.span.end);
        if UNIT.is_match(following_text) {
            return None;
        }
        let p_value = parse_reported_p(&token.captures)?;
        let fragment_length = find_fragment_length(&token.captures, following_text);
        let digits = get_group(&token.captures, "digits");
        // "p = 036" has lost its decimal point, and "3.2 × 10 5" its minus sign.
        let lacks_point = digits.len() > 1 && digits.starts_with('0') && !digits.contains(DECIMAL_MARKS);
        let lacks_minus = parse_exponent(&token.captures, "power").is_some_and(|exponent| exponent > 0.0);
        let span = token.span.start..token.span.end + fragment_length.unwrap_or(0);
        Some(TestReport::new(
            span,
            Some(p_value),
            fragment_length.is_some() || lacks_point || lacks_minus,
        ))
    }

    /// Whether a p with no statistic is a count, a probability of something else, or a significance threshold.
    fn is_other_quantity(&self, report: &TestReport, token: &Token<'_>) -> bool {
        let preceding_text = self.text[..report.span.start].trim_end_matches([' ', '(', ',']);
        let following_text = self.get_text_after(report.span.end).trim_start();
        let is_count = token.captures.name("digits").is_some_and(|digits| {
            digits.end() == token.span.len() && digits.as_str().parse::<u64>().is_ok_and(|count| count > 1)
        });
        (is_count && !report.is_unreadable)
            || THRESHOLD_PREFIXES.iter().any(|prefix| preceding_text.ends_with(prefix))
            || THRESHOLD_SUFFIXES
                .iter()
                .any(|suffix| following_text.starts_with(suffix))
    }

    /// A p-value that follows no statistic of its own. It may precede one: "(p = .036, t(28) = 2.20)".
    fn parse_leading_p_value(&self, token: &Token<'_>) -> Option<TestReport> {
        let p_report = self.parse_p_value(token)?;
        if self.is_other_quantity(&p_report, token) {
            return None;
        }
        let Some(statistic_report) = self.parse_trailing_statistic(&p_report.span) else {
            return Some(p_report);
        };
        Some(TestReport {
            span: p_report.span.start..statistic_report.span.end,
            p_value: p_report.p_value,
            is_unreadable: p_report.is_unreadable || statistic_report.is_unreadable,
            ..statistic_report
        })
    }

    /// The statistic directly after the p-value at `p_span`, unless it has a p-value of its own.
    fn parse_trailing_statistic(&self, p_span: &Range<usize>) -> Option<TestReport> {
        let is_bracketed = self.text[..p_span.start].ends_with('(');
        let separators: &[char] = if is_bracketed { &[',', ';'] } else { &[','] };
        if !self.text[p_span.end..].starts_with(separators) {
            return None;
        }
        let token = self
            .find_token(p_span.end..p_span.end + MAX_STATISTIC_OFFSET_BYTES)
            .filter(Token::is_statistic)?;
        self.parse_statistic(&token).filter(|report| report.p_value.is_none())
    }

    /// The first token after `offset`, skipping any r with no degrees of freedom (an effect size).
    fn find_next_candidate(&self, offset: usize) -> Option<Token<'a>> {
        let mut start = offset;
        loop {
            let token = self.find_token(start..offset + MAX_P_VALUE_OFFSET_BYTES)?;
            let is_correlation = get_group(&token.captures, "name").starts_with('r');
            if !is_correlation || token.has_bracketed_df() {
                return Some(token);
            }
            start = token.span.end;
        }
    }

    /// What follows the statistic that ends at `offset`, within its sentence.
    fn read_continuation(&self, offset: usize) -> Continuation<'a> {
        let next_token = self.find_next_candidate(offset);
        let gap_end = match &next_token {
            Some(token) => token.span.start,
            None => self.text.floor_char_boundary(offset + MAX_SIZE_OFFSET_BYTES),
        };
        let is_terminator = |index: usize| matches!(self.text.as_bytes()[index], b'.' | b'?' | b'!');
        let sentence_end = (offset..gap_end).find(|&index| is_terminator(index) && is_sentence_end(self.text, index));
        let mut continuation = Continuation {
            gap: &self.text[offset..sentence_end.unwrap_or(gap_end)],
            p_report: None,
            trailing_sizes: "",
            has_decimal_commas: self.has_decimal_commas,
        };
        let Some(p_token) = next_token.filter(|token| !token.is_statistic() && sentence_end.is_none()) else {
            return continuation;
        };
        if let Some(mark) = get_group(&p_token.captures, "digits").matches(['.', ',']).next() {
            continuation.has_decimal_commas = mark == ",";
        }
        continuation.p_report = self.parse_p_value(&p_token);
        if let Some(p_report) = &continuation.p_report {
            continuation.trailing_sizes = match_sizes(self.get_text_after(p_report.span.end));
        }
        continuation
    }

    /// A statistic, with the p-value that belongs to it.
    fn parse_statistic(&self, token: &Token<'_>) -> Option<TestReport> {
        let following_text = self.get_text_after(token.span.end);
        if has_index(&token.captures) || UNIT.is_match(following_text) {
            return None;
        }
        let fragment_length = find_fragment_length(&token.captures, following_text);
        let statistic_end = token.span.end + fragment_length.unwrap_or(0);
        let continuation = self.read_continuation(statistic_end);
        let IdentifiedTest { test, sample_size } = continuation.identify_test(token)?;

        let mut report = TestReport::new(token.span.start..statistic_end, None, fragment_length.is_some());
        if let Some(p_report) = &continuation.p_report
            && is_same_report(continuation.gap, test)
            && !LISTED_P_VALUE.is_match(self.get_text_after(p_report.span.end))
        {
            report.p_value = p_report.p_value;
            report.span.end = p_report.span.end + continuation.trailing_sizes.len();
            report.is_unreadable |= p_report.is_unreadable;
        }
        if let Some(length) = find_not_significant_end(&self.text[statistic_end..], continuation.gap, test) {
            report.p_value = Some(ReportedPValue::NotSignificant);
            report.span.end = statistic_end + length;
        }
        if self.is_lookalike(token, test, report.p_value.is_some()) {
            return None;
        }
        let value = parse_rounded_number(&token.captures, continuation.has_decimal_commas)?;
        report.statistic = Some(ReportedStatistic {
            test,
            relation: parse_relation(&token.captures),
            value,
        });
        report.sample_size = sample_size;
        Some(report)
    }

    /// Whether `token` is a coordinate, a time or an effect size that only looks like a statistic of `test`.
    fn is_lookalike(&self, token: &Token<'_>, test: Test, has_p_value: bool) -> bool {
        match test {
            // As in brain imaging: x = 12, y = −40, z = 8.
            Test::Z => {
                let start = self
                    .text
                    .floor_char_boundary(token.span.start.saturating_sub(MAX_COORDINATE_BYTES));
                self.text[start..token.span.start].replace(' ', "").contains("y=")
            }
            _ if has_p_value || token.has_bracketed_df() => false,
            // "r = .22, N = 30" is an effect size.
            Test::R { .. } => true,
            // "t30 = 5" is a time.
            Test::T { .. } => token.captures.name("subscript").is_some(),
            Test::F { .. } | Test::ChiSquared { .. } => false,
        }
    }
}

/// The rest of a statistic's sentence, up to the next p-value or statistic.
struct Continuation<'a> {
    /// The text before that token.
    gap: &'a str,
    /// That token, if it is a p-value.
    p_report: Option<TestReport>,
    /// The sizes after that p-value, such as ", n = 50".
    trailing_sizes: &'a str,
    /// The decimal mark of that p-value, or else that of the text.
    has_decimal_commas: bool,
}

impl Continuation<'_> {
    fn identify_test(&self, token: &Token<'_>) -> Option<IdentifiedTest> {
        let all_sizes = format!("{}{}", self.gap, self.trailing_sizes);
        if let Some(identified) = identify_test(&token.captures, &all_sizes, self.has_decimal_commas)
            && is_same_report(self.gap, identified.test)
        {
            return Some(identified);
        }
        // Sizes beyond the end of this report belong to another.
        identify_test(&token.captures, match_sizes(self.gap), self.has_decimal_commas)
    }
}

/// The sizes with which `text` starts, or "".
fn match_sizes(text: &str) -> &str {
    TRAILING_SIZES.find(text).map_or("", |sizes| sizes.as_str())
}

/// The end of an "ns" in the report of `test`, as an offset into `following_text`, of which `gap` is a prefix.
fn find_not_significant_end(following_text: &str, gap: &str, test: Test) -> Option<usize> {
    let separator_offsets = gap.match_indices([',', ';', '(']).map(|(offset, _)| offset);
    for offset in std::iter::once(0).chain(separator_offsets) {
        if let Some(mark) = NOT_SIGNIFICANT.find(get_prefix(&following_text[offset..], MAX_NOT_SIGNIFICANT_BYTES))
            && is_same_report(&gap[..offset], test)
        {
            return Some(offset + mark.end());
        }
    }
    None
}
