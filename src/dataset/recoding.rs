//! The answers to questions about a column's content, and the texts that raise those questions.

use std::borrow::Cow;
use std::f64::consts::SQRT_2;

use super::cell::RawCell;
use super::column_values::{ColumnValues, TEXT_SENTINEL};
use super::inference::cell_value::{CellValue, classify_text};
use super::text::{fold_full_width, trim_field};

/// More distinct texts than this are no codes for missing.
const MAX_DISTINCT_COUNT: usize = 6;

/// How one column departs from the default conversion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Recoding {
    /// `None` leaves a censored value, such as `<0.01`, as text.
    pub substitution: Option<Substitution>,
    /// Whether every other text is missing.
    pub is_text_missing: bool,
    /// Whether `NA` is a category.
    pub keeps_na: bool,
}

/// The number that replaces a value beyond a detection limit. Hornung and Reed (1990) compare the two ratios.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Substitution {
    Limit,
    RatioSqrt2,
    Ratio2,
}

impl Substitution {
    pub(super) fn apply(self, limit: f64, side: CensoredSide) -> f64 {
        let ratio = match self {
            Self::Limit => 1.0,
            Self::RatioSqrt2 => SQRT_2,
            Self::Ratio2 => 2.0,
        };
        match side {
            CensoredSide::Below => limit / ratio,
            CensoredSide::Above => limit * ratio,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CensoredSide {
    Below,
    Above,
}

/// A cell such as `<0.01`.
pub(super) struct CensoredValue {
    pub side: CensoredSide,
    /// Always a number.
    pub limit: CellValue,
}

pub(super) fn parse_censored_value(cell: RawCell<'_>) -> Option<CensoredValue> {
    let RawCell::Text(text) = cell else {
        return None;
    };
    let text = fold_full_width(str::from_utf8(trim_field(text)).ok()?);
    let (side, rest) = match text.strip_prefix(['<', '≤']) {
        Some(rest) => (CensoredSide::Below, rest),
        None => (CensoredSide::Above, text.strip_prefix(['>', '≥'])?),
    };
    let limit = classify_text(rest.trim_prefix('=').as_bytes());
    limit.is_number().then_some(CensoredValue { side, limit })
}

/// What a column holds besides missing values. Collection stops at the first sign of free text.
#[derive(Debug, Default)]
pub struct TextProfile {
    /// The distinct texts that are not censored values.
    pub texts: Vec<String>,
    pub has_free_text: bool,
    /// Up to a small maximum.
    pub distinct_number_count: usize,
    pub first_censored_row: Option<usize>,
    /// A ratio to such a limit does not lie beyond it.
    pub has_nonpositive_limit: bool,
}

impl TextProfile {
    /// `get_text` takes a row index.
    pub(super) fn collect<'a>(values: &ColumnValues, get_text: impl Fn(usize) -> Cow<'a, str>) -> Self {
        let mut profile = Self::default();
        let mut numbers = Vec::new();
        for (entry, value) in values.entries.iter().enumerate() {
            if value.is_finite() && numbers.len() <= MAX_DISTINCT_COUNT && !numbers.contains(&value) {
                numbers.push(value);
            }
            if value != TEXT_SENTINEL {
                continue;
            }
            let row = values.index.get_first_row(entry);
            let text = get_text(row);
            if let Some(censored) = parse_censored_value(RawCell::Text(text.as_bytes())) {
                profile.first_censored_row.get_or_insert(row);
                profile.has_nonpositive_limit |=
                    matches!(censored.limit, CellValue::Number { value, .. } if value <= 0.0);
            } else if !profile.texts.iter().any(|other| *other == text) {
                if profile.texts.len() == MAX_DISTINCT_COUNT {
                    profile.has_free_text = true;
                    break;
                }
                profile.texts.push(text.into_owned());
            }
        }
        profile.distinct_number_count = numbers.len();
        profile
    }
}
