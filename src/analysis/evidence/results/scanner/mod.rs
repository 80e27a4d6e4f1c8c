//! Finds test statistics, estimates and p-values in running text.

mod estimates;
mod normalize;
mod numbers;
mod pairing;
mod parser;
mod patterns;
mod qualifiers;
mod secondary;
mod single_result;
mod test_kind;

use self::normalize::NormalizedText;
use self::parser::ReportParser;
pub use self::parser::TestReport;
use self::patterns::{NOT_SIGNIFICANT, P_VALUE};
use self::qualifiers::Qualifiers;
use self::secondary::SecondaryParser;
pub use self::single_result::{PastedResult, PastedResultError, parse_single_result};
use crate::stats::evidence::reported::ReportedPValue;

/// An iterator over the reports of a text, in order. Their spans are byte offsets into the original text.
pub struct Scanner {
    normalized: NormalizedText,
    qualifiers: Qualifiers,
    /// Where in the normalised text the search resumes.
    offset: usize,
    has_decimal_commas: bool,
    /// The first report of t, F, χ², z, r or p at or after `offset`.
    next_primary_report: Option<TestReport>,
}

impl Scanner {
    pub fn new(text: &str) -> Self {
        let normalized = NormalizedText::new(text);
        let has_decimal_commas =
            count_decimal_marks(&normalized.text, ',') > count_decimal_marks(&normalized.text, '.');
        let parser = ReportParser {
            text: &normalized.text,
            has_decimal_commas,
        };
        Self {
            has_decimal_commas,
            next_primary_report: parser.find_next_report(0),
            qualifiers: Qualifiers::new(&normalized.text),
            normalized,
            offset: 0,
        }
    }

    /// The fraction of the text that has been read.
    pub fn progress(&self) -> f64 {
        self.offset as f64 / self.normalized.text.len().max(1) as f64
    }
}

impl Iterator for Scanner {
    type Item = TestReport;

    fn next(&mut self) -> Option<TestReport> {
        let text = &self.normalized.text;
        let secondary_parser = SecondaryParser {
            text,
            has_decimal_commas: self.has_decimal_commas,
            previous_end: Some(self.offset).filter(|&offset| offset > 0),
            next_report: self.next_primary_report.as_ref(),
        };
        let secondary_report = secondary_parser.find_report();
        let is_primary = secondary_report.is_none();
        let mut report = secondary_report.or_else(|| self.next_primary_report.clone())?;
        self.offset = report.span.end;
        if self
            .next_primary_report
            .as_ref()
            .is_some_and(|next| next.span.start < self.offset)
        {
            let parser = ReportParser {
                text,
                has_decimal_commas: self.has_decimal_commas,
            };
            self.next_primary_report = parser.find_next_report(self.offset);
        }
        report.sidedness = match report.statistic {
            Some(statistic) if is_primary => self.qualifiers.resolve_sidedness(text, &report.span, statistic.test),
            _ => self.qualifiers.infer_sidedness(&report.span),
        };
        if report.statistic.is_some() || report.estimate.is_some() {
            report.is_adjusted = self.qualifiers.is_adjusted(&report.span);
        }
        if !is_primary && report.p_value.is_some() {
            report.is_ambiguous |= self.qualifiers.mentions_other_test(&report.span);
        }
        report.span = self.normalized.to_original_span(&report.span);
        Some(report)
    }
}

/// Counts the values below 1 that are written with `mark`, such as "= 0,05".
fn count_decimal_marks(text: &str, mark: char) -> usize {
    let prefixes = ["= 0", "< 0", "=0", "<0", "= ", "< ", "=", "<"];
    prefixes
        .iter()
        .map(|prefix| text.matches(&format!("{prefix}{mark}")).count())
        .sum()
}

/// Parses one cell of a column of p-values, such as `<.001`, `ns` or `3e-400`.
pub fn parse_p_value_cell(cell: &str) -> Option<ReportedPValue> {
    let mut text = NormalizedText::new(cell).text;
    if text.starts_with(['<', '>', '=']) {
        text.insert(0, 'p');
    } else if !text.starts_with(['p', 'P']) {
        text.insert_str(0, "p=");
    }
    if NOT_SIGNIFICANT.is_match(&text) {
        return Some(ReportedPValue::NotSignificant);
    }
    let captures = P_VALUE.captures(&text)?;
    if captures[0].len() < text.trim_end().len() {
        return None;
    }
    numbers::parse_reported_p(&captures)
}
