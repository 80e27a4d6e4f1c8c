//! A published number beside the recomputed one. Its status comes from comparing them.

use crate::link::Link;
use crate::report::{Action, Number, Row};
use crate::row;

/// Half a unit of the last digit, with room for the error of the doubles.
const ROUNDING_TOLERANCE: f64 = 0.500_000_1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MatchStatus {
    Match,
    Convention,
    Misprint,
    Unexplained,
}

impl MatchStatus {
    pub const ALL: [Self; 4] = [Self::Match, Self::Convention, Self::Misprint, Self::Unexplained];

    pub fn name(self) -> &'static str {
        match self {
            Self::Match => "Match",
            Self::Convention => "Match by convention",
            Self::Misprint => "Misprint",
            Self::Unexplained => "Unexplained",
        }
    }
}

/// The value of one unit in the last digit of `published`, such as 0.01 for "0.58".
fn compute_last_digit_unit(published: &str) -> f64 {
    let (mantissa, exponent) = published.split_once('e').unwrap_or((published, "0"));
    let decimal_count = mantissa
        .split_once('.')
        .map_or(0, |(_, decimals)| decimals.len() as i32);
    10_f64.powi(exponent.parse().unwrap_or(0) - decimal_count)
}

pub fn parse_published(published: &str) -> f64 {
    published.parse().unwrap_or(f64::NAN)
}

/// A way of computing that a source follows, and that differs from the corrected method.
struct Convention {
    value: f64,
    description: &'static str,
    /// A page that shows `value`.
    link: Option<Link>,
}

pub struct PublishedValue {
    name: String,
    published: &'static str,
    /// What the corrected method gives.
    corrected: f64,
    /// A page that shows `corrected`.
    corrected_link: Option<Link>,
    convention: Option<Convention>,
    /// Why a mismatch would be a misprint.
    misprint_reason: Option<&'static str>,
    tolerance: f64,
}

impl PublishedValue {
    /// `link` must show `corrected`. It is `None` if no page does.
    pub fn new(name: impl Into<String>, published: &'static str, corrected: f64, link: Option<&Link>) -> Self {
        Self {
            name: name.into(),
            published,
            corrected,
            corrected_link: link.cloned(),
            convention: None,
            misprint_reason: None,
            tolerance: ROUNDING_TOLERANCE * compute_last_digit_unit(published),
        }
    }

    /// `link` must show `value`. It is `None` if no page does.
    pub fn with_convention(self, value: f64, description: &'static str, link: Option<&Link>) -> Self {
        Self {
            convention: Some(Convention {
                value,
                description,
                link: link.cloned(),
            }),
            ..self
        }
    }

    /// Takes a second convention where only it gives the published number.
    pub fn with_fallback_convention(self, value: f64, description: &'static str) -> Self {
        if self.matches(value) && !self.matches(self.recomputed_value()) {
            return self.with_convention(value, description, None);
        }
        self
    }

    /// Tries truncation in place of rounding.
    pub fn with_truncation_fallback(self) -> Self {
        let unit = compute_last_digit_unit(self.published);
        let truncated = (self.recomputed_value() / unit).floor() * unit;
        self.with_fallback_convention(truncated, "The last digit is cut off, not rounded.")
    }

    pub fn with_misprint_reason(self, reason: &'static str) -> Self {
        Self {
            misprint_reason: Some(reason),
            ..self
        }
    }

    /// For a simulated number, which can only match within its Monte Carlo error.
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The value under the source's convention, if it has one.
    fn recomputed_value(&self) -> f64 {
        self.convention
            .as_ref()
            .map_or(self.corrected, |convention| convention.value)
    }

    fn matches(&self, value: f64) -> bool {
        (value - parse_published(self.published)).abs() <= self.tolerance
    }

    pub fn status(&self) -> MatchStatus {
        if self.matches(self.corrected) {
            MatchStatus::Match
        } else if self.matches(self.recomputed_value()) {
            MatchStatus::Convention
        } else if self.misprint_reason.is_some() {
            MatchStatus::Misprint
        } else {
            MatchStatus::Unexplained
        }
    }

    /// `value` with as many decimals as were published.
    fn round_as_published(&self, value: f64) -> Number {
        let decimal_count = (-compute_last_digit_unit(self.published).log10()).round().max(0.0);
        Number::Decimals(value, decimal_count as u8)
    }

    fn has_distinct_correction(&self) -> bool {
        let difference = (self.corrected - self.recomputed_value()).abs();
        difference > compute_last_digit_unit(self.published) / 2.0 || self.status() == MatchStatus::Convention
    }

    /// The label names the number that the link shows, because a page may have only one of the two.
    fn build_action(&self) -> Option<Action> {
        let only_correction_matches = self.status() == MatchStatus::Match && !self.matches(self.recomputed_value());
        let prefers_corrected = only_correction_matches && self.corrected_link.is_some();
        if let Some(Convention {
            value,
            link: Some(link),
            ..
        }) = &self.convention
            && !prefers_corrected
        {
            return Some(Action::new(
                format!("Show {}", self.round_as_published(*value)),
                link.clone(),
            ));
        }
        let qualifier = if self.has_distinct_correction() {
            "corrected "
        } else {
            ""
        };
        let label = format!("Show {qualifier}{}", self.round_as_published(self.corrected));
        Some(Action::new(label, self.corrected_link.clone()?))
    }

    pub fn build_row(&self) -> Row {
        let status = self.status();
        let reason = match status {
            MatchStatus::Match => "",
            MatchStatus::Convention => self.convention.as_ref().map_or("", |convention| convention.description),
            MatchStatus::Misprint => self.misprint_reason.unwrap_or_default(),
            MatchStatus::Unexplained => "No convention that we tried gives this number.",
        };
        let corrected = if self.has_distinct_correction() {
            Some(self.round_as_published(self.corrected))
        } else {
            None
        };
        row![
            self.name.as_str(),
            self.published,
            self.round_as_published(self.recomputed_value()),
            corrected,
            status.name(),
            reason,
            self.build_action(),
        ]
    }
}
