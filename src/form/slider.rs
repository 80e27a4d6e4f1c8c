//! The mapping between a slider's positions and a field's values.

use serde::{Deserialize, Serialize};

use crate::number_parser::format_significant;

/// The last position of a logarithmic slider: about one position for each pixel of its track.
const LOG_MAX_POSITION: f64 = 200.0;
/// Removes the floating-point noise of `low + step × position`.
const LINEAR_DIGIT_COUNT: usize = 10;
/// Gives round values, such as 0.013 or 1,300.
const LOG_DIGIT_COUNT: usize = 2;

/// The typical values of a field. Its text box accepts the whole range.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Slider {
    Linear {
        low: f64,
        high: f64,
        step: f64,
    },
    /// Equal ratios, rounded to two significant digits.
    Log {
        low: f64,
        high: f64,
        is_whole: bool,
    },
}

impl Slider {
    /// The last position; the first is 0.
    pub fn positions(self) -> f64 {
        match self {
            Self::Linear { low, high, step } => ((high - low) / step).round(),
            Self::Log { .. } => LOG_MAX_POSITION,
        }
    }

    /// The position nearest to a value.
    pub fn position(self, value: f64) -> f64 {
        let fraction = match self {
            Self::Linear { low, high, .. } => (value - low) / (high - low),
            Self::Log { low, high, .. } => (value.max(low) / low).ln() / (high / low).ln(),
        };
        (fraction.clamp(0.0, 1.0) * self.positions()).round()
    }

    /// The text of the value at a position.
    pub fn text(self, position: f64) -> String {
        match self {
            Self::Linear { low, step, .. } => format_significant(low + step * position, LINEAR_DIGIT_COUNT),
            Self::Log { low, high, is_whole } => {
                let value = low * (high / low).powf(position / self.positions());
                let value = if is_whole { value.round() } else { value };
                format_significant(value, LOG_DIGIT_COUNT)
            }
        }
    }
}
