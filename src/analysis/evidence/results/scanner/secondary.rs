//! Finds Wald, Q and H statistics and estimates between the reports of t, F, χ², z, r and p.
//!
//! Such a report may take over a p-value that has no statistic. It never splits a primary report: in
//! "b = 0.5, SE = 0.2, t(28) = 2.5, p = .02", the estimate belongs to the t test.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::estimates::parse_estimate;
use super::numbers::{find_fragment_length, get_group, parse_relation, parse_rounded_number};
use super::pairing::is_same_report;
use super::parser::TestReport;
use super::patterns::{CHI_SQUARED_ALIAS, LISTED_P_VALUE, NOT_SIGNIFICANT, compile_anchored, get_prefix};
use crate::number_parser::parse_plain_decimal;
use crate::stats::evidence::reported::{ReportedPValue, ReportedStatistic, Test};

/// The longest text between two parts of one report. It also bounds the work of a pattern.
const MAX_GAP_BYTES: usize = 120;

/// What may lie between an estimate or a statistic and its own p-value. I² is excluded: its p tests heterogeneity.
static P_VALUE_GAP: LazyLock<Regex> = LazyLock::new(|| {
    let symbol = r"(?:β|beta|OR|Exp\(B\)|d|g|[nN]|df|η2|ε2|t|z|Wald)";
    let interval = r"9\d ?% ?CI[ =:,]*[(\[]?[-\d., ]+(?:to [-\d.]+)?[)\]]?";
    let unit = r"(?: (?:percentage points?|mm Hg|[a-zµμ][A-Za-z/]*)\b)?";
    compile_anchored(&format!(
        r"{unit}(?:[,;] ?(?:{symbol} ?= ?-?[\d.]+|{interval}))*[)\]]?[,;]? ?[(\[]?(?:(?:one|two)-(?:sided|tailed) |log-rank )?$"
    ))
});
static HETEROGENEITY_GAP: LazyLock<Regex> = LazyLock::new(|| compile_anchored(r"[,;] ?I2 ?= ?[\d.]+ ?%[,;] ?$"));
/// Wording after a p-value that assigns it to another hypothesis than that of the estimate.
static OTHER_HYPOTHESIS: LazyLock<Regex> = LazyLock::new(|| {
    compile_anchored(r",? \(?for (?:[a-z-]+ ){0,3}(?:non-?inferiority|equivalence|trend|interaction|heterogeneity)")
});

pub struct SecondaryParser<'a> {
    /// The normalised text.
    pub text: &'a str,
    pub has_decimal_commas: bool,
    /// The end of the previous report, if there is one.
    pub previous_end: Option<usize>,
    /// The next primary report.
    pub next_report: Option<&'a TestReport>,
}

impl SecondaryParser<'_> {
    /// The first report that starts before `next_report`. If its span reaches into `next_report`, it replaces that.
    pub fn find_report(&self) -> Option<TestReport> {
        let mut start = self.previous_end.unwrap_or(0);
        let end = self.next_report.map_or(self.text.len(), |report| report.span.start);
        let mut previous_end = self.previous_end;
        while start < end {
            let Some(mut report) = self.parse_candidate(start).filter(|report| report.span.end <= end) else {
                start = self.text.ceil_char_boundary(start + 1);
                continue;
            };
            if self.attach_p_value(&mut report) {
                return Some(report);
            }
            let follows_report = previous_end.is_some_and(|previous_end| self.is_one_report(previous_end..start));
            let precedes_report = self.next_report.is_some() && self.is_one_report(report.span.end..end);
            let is_possible = report.estimate.is_some_and(|estimate| estimate.is_possible());
            let is_informative = is_possible || !report.is_ambiguous;
            if is_informative && !follows_report && !precedes_report {
                return Some(report);
            }
            start = report.span.end;
            if follows_report {
                previous_end = Some(start);
            }
        }
        None
    }

    fn is_one_report(&self, gap: Range<usize>) -> bool {
        // Unlike `is_same_report`, a closing bracket directly before the gap's end does not separate the parts.
        gap.len() <= MAX_GAP_BYTES && is_same_report(self.text[gap].trim_start_matches([')', ']']), Test::Z)
    }

    fn parse_candidate(&self, start: usize) -> Option<TestReport> {
        let starts_word =
            self.text[start..].starts_with(char::is_alphabetic) && !self.text[..start].ends_with(char::is_alphanumeric);
        if !starts_word {
            return None;
        }
        if self.text[start..].starts_with(['W', 'Q', 'H'])
            && let Some(report) = self.parse_chi_squared_alias(start)
        {
            return Some(report);
        }
        let matched = parse_estimate(self.text, start, self.has_decimal_commas)?;
        Some(TestReport {
            estimate: Some(matched.estimate),
            is_ambiguous: matched.is_ambiguous,
            ..TestReport::new(start..matched.end, None, false)
        })
    }

    /// Wald, Cochran's Q or the Kruskal-Wallis H, each of which is referred to χ².
    fn parse_chi_squared_alias(&self, start: usize) -> Option<TestReport> {
        let captures = CHI_SQUARED_ALIAS.captures(get_prefix(&self.text[start..], MAX_GAP_BYTES))?;
        let end = start + captures[0].len();
        if find_fragment_length(&captures, get_prefix(&self.text[end..], MAX_GAP_BYTES)).is_some() {
            return None;
        }
        let df_text = captures.name("df").or(captures.name("trailing_df"));
        let df = match df_text {
            Some(df_text) => parse_plain_decimal(df_text.as_str())?,
            None if captures.name("wald").is_some() => 1.0,
            None => return None,
        };
        let value = parse_rounded_number(&captures, self.has_decimal_commas).filter(|value| value.mantissa >= 0.0)?;
        Some(TestReport {
            statistic: Some(ReportedStatistic {
                test: Test::ChiSquared { df },
                relation: parse_relation(&captures),
                value,
            }),
            sample_size: parse_plain_decimal(get_group(&captures, "size")),
            // A Wald statistic with no df may be a z, or have several df.
            is_ambiguous: df_text.is_none(),
            ..TestReport::new(start..end, None, false)
        })
    }

    /// Extends `report` over the p-value or "ns" that follows it. Returns whether there is one.
    fn attach_p_value(&self, report: &mut TestReport) -> bool {
        let end = report.span.end;
        if let Some(mark) = NOT_SIGNIFICANT.find(get_prefix(&self.text[end..], MAX_GAP_BYTES))
            && self.next_report.is_none_or(|next| end + mark.end() <= next.span.start)
        {
            report.p_value = Some(ReportedPValue::NotSignificant);
            report.span.end += mark.end();
            return true;
        }
        let Some(next) = self
            .next_report
            .filter(|next| next.statistic.is_none() && !next.is_unreadable)
        else {
            return false;
        };
        let gap = &self.text[end..next.span.start];
        let following_text = get_prefix(&self.text[next.span.end..], MAX_GAP_BYTES);
        if gap.len() > MAX_GAP_BYTES || LISTED_P_VALUE.is_match(following_text) {
            return false;
        }
        let is_own_p_value = if report.estimate.is_some() {
            // A Wald statistic in the gap is the more precise of the two.
            P_VALUE_GAP.is_match(gap) && !gap.contains("Wald") && !OTHER_HYPOTHESIS.is_match(following_text)
        } else {
            P_VALUE_GAP.is_match(gap) || HETEROGENEITY_GAP.is_match(gap)
        };
        if is_own_p_value {
            report.p_value = next.p_value;
            report.span.end = next.span.end;
        }
        is_own_p_value
    }
}
