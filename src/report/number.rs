//! Numbers, rounded for display and in full precision for export.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::notation::{
    MANTISSA_DECIMALS, Rounding, ScientificParts, format_fixed, format_general, format_percentage, format_probability,
    format_real, format_scientific, group_thousands,
};
use crate::number_parser;

// The precision of each format, unless the format string gives one.
const PROBABILITY_DECIMALS: usize = 4;
const PERCENTAGE_DECIMALS: usize = 1;
const FIXED_DECIMALS: usize = 2;
const REAL_DIGIT_COUNT: usize = 4;
const PRECISE_DIGIT_COUNT: usize = 12;

/// With more decimals than this, [`Number::Decimals`] displays significant digits, which are shorter.
const MAX_FIXED_DECIMALS: u8 = 6;
/// The logarithm of a value outside the range of doubles determines about ten digits of its mantissa.
const EXPORT_MANTISSA_DECIMALS: usize = 9;
/// Beyond this many significant digits, two computed values differ only by floating-point noise.
const MAX_SIGNIFICANT_DIGITS: usize = 13;

/// A number with its display format. A format precision sets the decimals, or the significant digits of a `Real`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Number {
    Count(u64),
    /// Displays as 0 or 1 only if it is exactly that.
    Probability(f64),
    /// A probability given by its logarithm.
    LnProbability(f64),
    /// A probability that displays as a percentage.
    Percentage(f64),
    /// Four significant digits.
    Real(f64),
    /// Twelve significant digits, for a number whose meaning would change with fewer.
    Precise(f64),
    /// A positive number given by its logarithm.
    LnReal(f64),
    /// Two decimals.
    Fixed(f64),
    /// A value and its number of decimals.
    Decimals(f64, u8),
    /// Does not exist, such as 0/0.
    Undefined,
    /// A bound that displays with directed rounding. See [`Number::round_down`] and [`Number::round_up`].
    Bound {
        value: f64,
        format: BoundFormat,
        rounding: Rounding,
    },
}

/// The variant of [`Number`] whose format a bound uses.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum BoundFormat {
    Probability,
    LnProbability,
    Percentage,
    Real,
    LnReal,
    Fixed,
}

impl Number {
    /// The same value as a lower bound: its text never exceeds it. Exports are unchanged.
    pub fn round_down(self) -> Self {
        self.with_rounding(Rounding::Down)
    }

    /// The same value as an upper bound: its text is never below it. Exports are unchanged.
    pub fn round_up(self) -> Self {
        self.with_rounding(Rounding::Up)
    }

    fn with_rounding(self, rounding: Rounding) -> Self {
        let create_bound = |value, format| Self::Bound {
            value,
            format,
            rounding,
        };
        match self {
            Self::Probability(value) => create_bound(value, BoundFormat::Probability),
            Self::LnProbability(value) => create_bound(value, BoundFormat::LnProbability),
            Self::Percentage(value) => create_bound(value, BoundFormat::Percentage),
            Self::Real(value) => create_bound(value, BoundFormat::Real),
            Self::LnReal(value) => create_bound(value, BoundFormat::LnReal),
            Self::Fixed(value) => create_bound(value, BoundFormat::Fixed),
            Self::Bound { value, format, .. } => create_bound(value, format),
            Self::Count(_) | Self::Precise(_) | Self::Decimals(..) | Self::Undefined => self,
        }
    }

    /// The same value, rounded to nearest.
    fn without_rounding(self) -> Self {
        let Self::Bound { value, format, .. } = self else {
            return self;
        };
        match format {
            BoundFormat::Probability => Self::Probability(value),
            BoundFormat::LnProbability => Self::LnProbability(value),
            BoundFormat::Percentage => Self::Percentage(value),
            BoundFormat::Real => Self::Real(value),
            BoundFormat::LnReal => Self::LnReal(value),
            BoundFormat::Fixed => Self::Fixed(value),
        }
    }

    /// Formats a number that a sentence compares with `other`, with `min_digits` significant digits or as many more as
    /// the two need to differ. It rounds to nearest, so two texts formatted against each other are in the values' order.
    pub fn format_distinct(self, other: Self, min_digits: usize) -> String {
        let digit_count = (min_digits..=MAX_SIGNIFICANT_DIGITS)
            .find(|&digit_count| self.format_significant(digit_count) != other.format_significant(digit_count))
            .unwrap_or(min_digits);
        self.format_significant(digit_count)
    }

    /// Formats with `digit_count` significant digits, or more if a probability below 1 would otherwise display as 1.
    pub fn format_significant(self, digit_count: usize) -> String {
        let number = self.without_rounding();
        match number.try_format_significant(digit_count) {
            Some(text) => text.replace('-', "−"),
            None => number.to_string(),
        }
    }

    /// `None` if significant digits do not apply, or cannot distinguish a probability from 1.
    fn try_format_significant(self, digit_count: usize) -> Option<String> {
        if let Some(ln) = self.ln_outside_double_range() {
            return Some(format_scientific(ln, digit_count - 1, Rounding::Nearest));
        }
        let x = self.get();
        if !x.is_finite() {
            return None;
        }
        let format_value = |value, digit_count| format_general(value, digit_count, digit_count - 1, Rounding::Nearest);
        let format_proportion = |scale: f64| {
            (digit_count..=MAX_SIGNIFICANT_DIGITS)
                .map(|digit_count| format_value(scale * x, digit_count))
                .find(|text| x == 1.0 || *text != scale.to_string())
        };
        match self {
            Self::Count(_) => None,
            Self::Probability(_) | Self::LnProbability(_) => format_proportion(1.0),
            Self::Percentage(_) => format_proportion(100.0).map(|text| format!("{text}%")),
            _ => Some(format_value(x, digit_count)),
        }
    }

    /// The value as a double, which is NaN when undefined.
    pub fn get(self) -> f64 {
        match self {
            Self::Count(count) => count as f64,
            Self::Probability(x)
            | Self::Percentage(x)
            | Self::Real(x)
            | Self::Precise(x)
            | Self::Fixed(x)
            | Self::Decimals(x, _) => x,
            Self::LnProbability(ln) if ln < 0.0 => ln.exp().min(1.0_f64.next_down()),
            Self::LnProbability(ln) | Self::LnReal(ln) => ln.exp(),
            Self::Undefined => f64::NAN,
            Self::Bound { .. } => self.without_rounding().get(),
        }
    }

    /// The logarithm of the value, if that is finite and positive but not a normal double.
    fn ln_outside_double_range(self) -> Option<f64> {
        match self.without_rounding() {
            Self::LnProbability(ln) | Self::LnReal(ln) if ln.is_finite() && !ln.exp().is_normal() => Some(ln),
            _ => None,
        }
    }

    /// Formats every digit, in a notation that spreadsheets and programs parse. Empty when undefined.
    pub fn to_full_precision_string(self) -> String {
        if let Some(ln) = self.ln_outside_double_range() {
            let parts = ScientificParts::from_ln(ln, EXPORT_MANTISSA_DECIMALS, Rounding::Nearest);
            return format!("{}e{}", parts.mantissa, parts.exponent);
        }
        match self {
            Self::Count(count) => count.to_string(),
            Self::Undefined => String::new(),
            // Negative zero is exported without its sign.
            _ if self.get() == 0.0 => "0".to_owned(),
            _ => number_parser::format_shortest(self.get()),
        }
    }

    /// The display text, with an ASCII hyphen for each minus sign.
    fn format_rounded(self, precision: Option<usize>, rounding: Rounding) -> String {
        if let Some(ln) = self.ln_outside_double_range() {
            return format_scientific(ln, MANTISSA_DECIMALS, rounding);
        }
        let x = self.get();
        if x == f64::INFINITY {
            return "∞".to_owned();
        }
        if x == f64::NEG_INFINITY {
            return "-∞".to_owned();
        }
        match self {
            Self::Bound { .. } => self.without_rounding().format_rounded(precision, rounding),
            Self::Undefined => "undefined".to_owned(),
            Self::Count(count) => group_thousands(&count.to_string()),
            Self::Probability(_) | Self::LnProbability(_) => {
                format_probability(x, precision.unwrap_or(PROBABILITY_DECIMALS), rounding)
            }
            Self::Percentage(_) => format_percentage(x, precision.unwrap_or(PERCENTAGE_DECIMALS), rounding),
            Self::Real(_) | Self::LnReal(_) => format_real(x, precision.unwrap_or(REAL_DIGIT_COUNT), rounding),
            Self::Precise(_) => number_parser::format_significant(x, PRECISE_DIGIT_COUNT),
            Self::Decimals(_, decimals @ ..=MAX_FIXED_DECIMALS) => format_fixed(x, decimals.into(), rounding),
            Self::Decimals(..) => format_real(x, MANTISSA_DECIMALS + 1, rounding),
            Self::Fixed(_) => format_fixed(x, precision.unwrap_or(FIXED_DECIMALS), rounding),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounding = match *self {
            Self::Bound { rounding, .. } => rounding,
            _ => Rounding::Nearest,
        };
        let text = self.format_rounded(formatter.precision(), rounding);
        formatter.write_str(&text.replace('-', "−"))
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::LN_10;

    use super::Number::{self, *};

    #[track_caller]
    fn assert_displays(number: Number, precision: usize, expected: &str) {
        assert_eq!(format!("{number:.precision$}"), expected);
    }

    #[test]
    fn an_uncertain_probability_never_displays_as_0_or_1() {
        assert_eq!(Probability(0.99996).to_string(), "> 0.9999");
        assert_eq!(LnProbability(-1e-30).to_string(), "> 0.9999");
        assert_eq!(Probability(0.000_012_3).to_string(), "1.23\u{202f}×\u{202f}10⁻⁵");
        assert_displays(Probability(0.9972), 2, "0.997");
        assert_displays(Probability(0.0042), 2, "0.0042");
        assert_eq!(Probability(0.0).to_string(), "0");
        assert_eq!(Probability(1.0).to_string(), "1");
    }

    #[test]
    fn an_uncertain_percentage_never_displays_as_0_or_100() {
        assert_displays(Percentage(0.9996), 0, "> 99.9%");
        assert_displays(Percentage(0.003), 0, "0.3%");
        assert_eq!(Percentage(1e-9).to_string(), "< 0.01%");
    }

    #[test]
    fn bounds_round_outward() {
        assert_displays(Probability(0.1261).round_down(), 2, "0.12");
        assert_displays(Probability(0.1261).round_up(), 2, "0.13");
        assert_displays(Probability(0.9978).round_down(), 2, "0.997");
        assert_displays(Probability(0.9912).round_up(), 2, "0.992");
        assert_displays(Percentage(0.378).round_down(), 0, "37%");
        assert_displays(Percentage(0.371).round_up(), 0, "38%");
        assert_eq!(Real(-1.23412).round_down().to_string(), "−1.235");
        assert_eq!(Fixed(-1.239).round_up().to_string(), "−1.23");
        assert_eq!(
            LnReal(1.239e-7_f64.ln()).round_down().to_string(),
            "1.23\u{202f}×\u{202f}10⁻⁷"
        );
    }

    #[test]
    fn directed_rounding_ignores_floating_point_noise() {
        assert_displays(Probability(0.29).round_down(), 2, "0.29");
        assert_displays(Probability(0.07).round_up(), 2, "0.07");
    }

    #[test]
    fn displayed_bounds_enclose_the_value() {
        for step in 1..9_990 {
            let p = f64::from(step) / 10_007.0 + 1e-4;
            let lower: f64 = format!("{:.2}", Probability(p).round_down()).parse().unwrap();
            let upper: f64 = format!("{:.2}", Probability(p).round_up()).parse().unwrap();
            assert!(
                0.0 < lower && lower <= p && p <= upper && upper < 1.0,
                "{lower} {p} {upper}"
            );
        }
    }

    #[test]
    fn compared_numbers_get_enough_digits_to_differ() {
        let format_pair = |left, right| {
            let left_text = Probability(left).format_distinct(Probability(right), 2);
            let right_text = Probability(right).format_distinct(Probability(left), 2);
            format!("{left_text} {right_text}")
        };
        assert_eq!(format_pair(0.0058, 0.005_768), "0.0058 0.00577");
        assert_eq!(format_pair(0.050_004, 0.05), "0.050004 0.05");
        assert_eq!(format_pair(0.05, 0.05), "0.05 0.05");
        assert_eq!(format_pair(0.99996, 1.0), "0.99996 1");
        assert_eq!(
            format_pair(1.2341e-7, 1.2349e-7),
            "1.234\u{202f}×\u{202f}10⁻⁷ 1.235\u{202f}×\u{202f}10⁻⁷"
        );
    }

    #[test]
    fn values_outside_the_range_of_doubles_keep_their_magnitude() {
        let tiny = LnProbability(2.5_f64.ln() - 400.0 * LN_10);
        assert_eq!(tiny.to_string(), "2.50\u{202f}×\u{202f}10⁻⁴⁰⁰");
        assert_eq!(tiny.to_full_precision_string(), "2.500000000e-400");
        assert_eq!(LnReal(1e200 * LN_10).to_string(), "10^(10²⁰⁰)");
    }

    #[test]
    fn display_uses_thousands_separators_and_a_minus_sign() {
        assert_eq!(Real(8612.911).to_string(), "8,613");
        assert_eq!(Count(1_200_000).to_string(), "1,200,000");
        assert_eq!(Fixed(-0.001).to_string(), "0.00");
        assert_eq!(Real(-0.25).to_string(), "−0.25");
        assert_eq!(Real(f64::INFINITY).to_string(), "∞");
    }

    #[test]
    fn export_keeps_every_digit() {
        assert_eq!(Real(0.1 + 0.2).to_full_precision_string(), "0.30000000000000004");
        assert_eq!(Real(f64::INFINITY).to_full_precision_string(), "inf");
        assert_eq!(Probability(0.1261).round_down().to_full_precision_string(), "0.1261");
    }
}
