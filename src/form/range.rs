//! The values that a numeric field accepts, as data.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::number_parser;
use crate::report::Number;

/// The accepted values of a numeric field. Its `Display` text completes the sentence "Enter …".
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum FieldRange {
    /// Integers from `min` to `max`, inclusive.
    Count { min: u64, max: u64 },
    /// Real numbers from `min` to `max`, inclusive.
    Real { min: f64, max: f64 },
    /// The closed interval from 0 to 1.
    Probability,
    /// The open interval from 0 to 1.
    Level,
    /// Above 0 and at most 1, including values below the smallest double.
    PValue,
}

impl FieldRange {
    /// Valid texts to suggest after an error, where the notation is not obvious.
    pub fn examples(self) -> Option<&'static str> {
        match self {
            Self::Count { .. } | Self::Real { .. } => None,
            Self::Probability => Some("0.25, 25% or 1/4"),
            Self::Level => Some("0.05, 5% or 1/20"),
            Self::PValue => Some("0.03 or 2e-9"),
        }
    }
}

impl fmt::Display for FieldRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Count { min, max } => {
                write!(
                    formatter,
                    "a whole number from {} to {}",
                    Number::Count(min),
                    Number::Count(max)
                )
            }
            Self::Real { min, max } => {
                write!(
                    formatter,
                    "a number from {} to {}",
                    format_limit(min),
                    format_limit(max)
                )
            }
            Self::Probability => formatter.write_str("a probability from 0 to 1"),
            Self::Level => formatter.write_str("a probability above 0 and below 1"),
            Self::PValue => formatter.write_str("a probability above 0 and at most 1"),
        }
    }
}

/// Digits that a double holds exactly, so that a limit is never shown rounded.
const LIMIT_DIGITS: usize = 15;

/// Formats a limit as a user would type it: 10,000,000 or 0.001.
pub(super) fn format_limit(value: f64) -> String {
    let text = number_parser::format_significant(value, LIMIT_DIGITS);
    if value.fract() != 0.0 || text.contains('e') {
        return text;
    }
    format!("{:.0}", Number::Fixed(value))
}
