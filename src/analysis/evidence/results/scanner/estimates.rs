//! Parses a labelled estimate with its standard error or confidence interval.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::numbers::{find_fragment_length, get_group, parse_rounded_number};
use super::patterns::{PLAIN_NUMBER, compile_anchored, get_prefix};
use crate::number_parser::parse_plain_decimal;
use crate::stats::Level;
use crate::stats::evidence::reported::{ReportedEstimate, ReportedScale, ReportedUncertainty, RoundedNumber};

/// Bounds the work of one pattern.
const MAX_PART_BYTES: usize = 100;
/// A larger "HR" or "RR" is a heart rate or a respiratory rate.
const MAX_ABBREVIATED_RATE_RATIO: f64 = 12.0;
/// The level, in per cent, of an interval that states none.
const DEFAULT_CONFIDENCE_PERCENT: f64 = 95.0;

#[derive(Clone, Copy, PartialEq)]
enum EstimateKind {
    Ratio,
    Difference,
    /// Its interval may be that of its exponential.
    Coefficient,
    /// Its standard error or interval may be that of the unstandardised estimate.
    Standardized,
}

/// Labels separated by `|`. One that starts with a word in lower case also matches in any other case.
const LABELS: [(EstimateKind, &str); 4] = [
    (
        EstimateKind::Ratio,
        "odds ratio|hazard ratio|risk ratio|rate ratio|prevalence ratio|relative risk|\
         OR|aOR|AOR|ORadj|HR|aHR|AHR|HRadj|sHR|SHR|RR|aRR|IRR|aIRR|PR|aPR|Exp(B)|exp(B)|exp(b)",
    ),
    (EstimateKind::Difference, "difference|MD|WMD|SMD|RD|Mdiff"),
    (EstimateKind::Coefficient, "coefficient|slope|b|B"),
    (EstimateKind::Standardized, "estimate|beta|β|ß|𝛽|d|dz|g"),
];
/// Shorter labels are symbols or abbreviations.
const MIN_WORD_LABEL_BYTES: usize = 5;

static SYMBOL_CONNECTOR: LazyLock<Regex> = LazyLock::new(|| compile_anchored(r"[\])]?(?: ?[=:,] ?| (?:of|was) | )\+?"));
/// As in "hazard ratio [HR] for death, 0.75".
static WORD_CONNECTOR: LazyLock<Regex> = LazyLock::new(|| {
    compile_anchored(
        r"(?: [\[(][A-Za-z]{2,4}[\])])?(?: (?:for|in|between|with|of)(?: [A-Za-z][A-Za-z-]*){1,8})?(?: ?[=:,] ?| (?:of|was|is) | )\+?",
    )
});
static UNIT_SUFFIX: LazyLock<Regex> =
    LazyLock::new(|| compile_anchored(r" ?%|(?: (?:percentage points?|mm Hg|[a-zµμ°][A-Za-z/]*2?)\b)?"));
static STANDARD_ERROR_PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    compile_anchored(r"[,;]? ?[(\[]?(?:SE ?[bB]?|SE\([bB]\)|se|S\.E\.|s\.e\.|[Ss]tandard error)(?: ?[=:,] ?| )")
});
static INTERVAL_PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    let level = r"(?<level>[89]\d(?:[.·]\d+)?) ?(?:%|percent)[ -]?";
    let name = r"(?:CI|C\.I\.|[Cc]onfidence [Ii]nterval(?: [\[(]CI[\])])?)";
    let trailing_level = r"(?: ?\(?(?<trailing_level>9[059]) ?%\)?|(?<subscript_level>9[059])\b)?";
    compile_anchored(&format!(
        r"[,;]? ?[(\[]?(?:{level})?{name}{trailing_level}(?: ?[=:,]| of| from)? ?[(\[]?\+?|(?<unnamed> ?[(\[])"
    ))
});
static LIMIT_SEPARATOR: LazyLock<Regex> = LazyLock::new(|| compile_anchored(r" ?%?(?: to | ?[,;~-] ?)\+?"));

pub struct EstimateMatch {
    pub estimate: ReportedEstimate,
    /// The offset after its last number, and after the brackets that it opened.
    pub end: usize,
    /// Whether its numbers may be on different scales or at another level, so that a mismatch proves no error.
    pub is_ambiguous: bool,
}

struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    has_decimal_commas: bool,
}

impl<'a> Cursor<'a> {
    fn consume_pattern(&mut self, pattern: &Regex) -> Option<Captures<'a>> {
        let captures = pattern.captures(get_prefix(&self.text[self.offset..], MAX_PART_BYTES))?;
        self.offset += captures[0].len();
        Some(captures)
    }

    /// `None` also for a number that a space or a misread character has split.
    fn consume_number(&mut self) -> Option<RoundedNumber> {
        let captures = self.consume_pattern(&PLAIN_NUMBER)?;
        let following_text = get_prefix(&self.text[self.offset..], MAX_PART_BYTES);
        if find_fragment_length(&captures, following_text).is_some() {
            return None;
        }
        parse_rounded_number(&captures, self.has_decimal_commas).filter(|number| number.to_f64().is_finite())
    }

    /// Consumes the closing brackets that match those opened since `start`.
    fn consume_closing_brackets(&mut self, start: usize) {
        let consumed = &self.text[start..self.offset];
        let open_count = consumed.matches(['(', '[']).count();
        for _ in consumed.matches([')', ']']).count()..open_count {
            self.offset += usize::from(self.text[self.offset..].starts_with([')', ']']));
        }
    }
}

fn match_label(text: &str) -> Option<(EstimateKind, &'static str)> {
    static FLAT_LABELS: LazyLock<Vec<(EstimateKind, &str)>> = LazyLock::new(|| {
        let groups = LABELS.into_iter();
        groups
            .flat_map(|(kind, labels)| labels.split('|').map(move |label| (kind, label)))
            .collect()
    });
    FLAT_LABELS.iter().copied().find(|&(_, label)| {
        let Some(prefix) = text.get(..label.len()) else {
            return false;
        };
        let is_match = prefix == label || (is_word_label(label) && prefix.eq_ignore_ascii_case(label));
        is_match && !text[label.len()..].starts_with(char::is_alphanumeric)
    })
}

fn is_word_label(label: &str) -> bool {
    label.len() >= MIN_WORD_LABEL_BYTES && label.starts_with(char::is_lowercase)
}

/// The estimate whose label starts at byte `start` of the normalised `text`.
pub fn parse_estimate(text: &str, start: usize, has_decimal_commas: bool) -> Option<EstimateMatch> {
    let (mut kind, label) = match_label(&text[start..])?;
    let preceding_text = text[..start].trim_end_matches([' ', '-', '(']);
    if kind == EstimateKind::Ratio && ["log", "Log", "ln"].iter().any(|name| preceding_text.ends_with(name)) {
        kind = EstimateKind::Coefficient;
    }
    let mut cursor = Cursor {
        text,
        offset: start + label.len(),
        has_decimal_commas,
    };
    cursor.consume_pattern(if is_word_label(label) {
        &WORD_CONNECTOR
    } else {
        &SYMBOL_CONNECTOR
    })?;
    let value = cursor.consume_number()?;
    let mut is_ambiguous = kind == EstimateKind::Standardized
        || ["fold", "relative", "standardized", "standardised", "correlation"]
            .iter()
            .any(|word| preceding_text.ends_with(word));
    let scale = if kind == EstimateKind::Ratio {
        let is_vital_sign = ["HR", "RR", "PR"].contains(&label) && value.to_f64() > MAX_ABBREVIATED_RATE_RATIO;
        if value.mantissa <= 0.0 || is_vital_sign {
            return None;
        }
        ReportedScale::Ratio
    } else {
        ReportedScale::Difference
    };
    let value_end = cursor.offset;
    let mut uncertainty = None;
    if scale == ReportedScale::Difference {
        if !STANDARD_ERROR_PREFIX.is_match(get_prefix(&text[value_end..], MAX_PART_BYTES)) {
            cursor.consume_pattern(&UNIT_SUFFIX);
        }
        if cursor.consume_pattern(&STANDARD_ERROR_PREFIX).is_some() {
            uncertainty = Some(ReportedUncertainty::StandardError(cursor.consume_number()?));
            cursor.consume_closing_brackets(value_end);
        }
    }
    let interval_start = cursor.offset;
    match (parse_interval(&mut cursor, scale), uncertainty) {
        (Some(interval), None) => {
            // An unnamed range after a difference may be an interquartile range.
            is_ambiguous |= !interval.has_level;
            uncertainty = Some(interval.uncertainty);
        }
        (Some(_), Some(_)) => {}
        (None, _) => cursor.offset = interval_start,
    }
    let estimate = ReportedEstimate {
        value,
        scale,
        uncertainty: uncertainty?,
    };
    is_ambiguous |= kind == EstimateKind::Coefficient && !estimate.is_possible();
    Some(EstimateMatch {
        estimate,
        end: cursor.offset,
        is_ambiguous,
    })
}

struct IntervalMatch {
    uncertainty: ReportedUncertainty,
    has_level: bool,
}

fn parse_interval(cursor: &mut Cursor<'_>, scale: ReportedScale) -> Option<IntervalMatch> {
    let start = cursor.offset;
    let prefix = cursor.consume_pattern(&INTERVAL_PREFIX)?;
    let first = cursor.consume_number()?;
    cursor.consume_pattern(&LIMIT_SEPARATOR)?;
    let second = cursor.consume_number()?;
    cursor.offset += usize::from(cursor.text[cursor.offset..].starts_with('%'));
    cursor.consume_closing_brackets(start);
    let (low, high) = if first.to_f64() <= second.to_f64() {
        (first, second)
    } else {
        (second, first)
    };
    if scale == ReportedScale::Ratio && low.mantissa <= 0.0 {
        return None;
    }
    let level_text = ["level", "trailing_level", "subscript_level"]
        .map(|name| get_group(&prefix, name))
        .concat();
    let percent = parse_plain_decimal(&level_text.replace('·', ".")).filter(|&percent| percent < 100.0);
    Some(IntervalMatch {
        uncertainty: ReportedUncertainty::Interval {
            low,
            high,
            confidence: Level::new_clamped(percent.unwrap_or(DEFAULT_CONFIDENCE_PERCENT) / 100.0),
        },
        has_level: percent.is_some(),
    })
}
