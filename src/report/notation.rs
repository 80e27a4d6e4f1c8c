//! Decimal, percentage and scientific notation with directed rounding. Negative numbers get an ASCII hyphen.

use std::f64::consts::LN_10;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Magnitudes outside this range display as a power of ten.
const POSITIONAL_RANGE: Range<f64> = 1e-4..1e10;
/// The decimals of a mantissa, unless a caller asks for significant digits.
pub const MANTISSA_DECIMALS: usize = 2;
/// A relative error this small is floating-point noise: 0.29 × 100 is 28.999999999999996, and must round down to 29.
const ROUNDING_TOLERANCE: f64 = 1e-12;
/// Beyond this magnitude, a logarithm has no digits left for a mantissa.
const MAX_LN_WITH_MANTISSA: f64 = 1e13;
/// The significant digits of an exponent that is too large to write in full.
const EXPONENT_DIGIT_COUNT: usize = 3;
/// A probability below this keeps two significant digits, if the requested decimals would give it fewer.
const SMALL_PROBABILITY: f64 = 0.01;
/// A probability near 1 gains decimals up to this many, and then displays as "> 0.9999".
const MAX_EXTENDED_DECIMALS: usize = 4;
/// Percentages outside these limits display as an inequality, so that they never round to 0% or 100%.
const MIN_PERCENT: f64 = 0.01;
const MAX_PERCENT: f64 = 99.9;
/// No smaller number rounds to four digits before the point.
const MIN_GROUPED_MAGNITUDE: f64 = 999.0;
const SUPERSCRIPT_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// The direction in which a displayed number is rounded.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Rounding {
    Nearest,
    /// Toward −∞.
    Down,
    /// Toward +∞.
    Up,
}

impl Rounding {
    /// Moves `x` to a multiple of 10^−`decimals`. `Nearest` returns `x`, which the float formatter then rounds exactly.
    fn apply(self, x: f64, decimals: usize) -> f64 {
        let round = match self {
            Self::Nearest => return x,
            Self::Down => f64::floor,
            Self::Up => f64::ceil,
        };
        let scale = 10_f64.powi(decimals as i32);
        let scaled = x * scale;
        if (scaled - scaled.round()).abs() <= ROUNDING_TOLERANCE * scaled.abs() {
            return x;
        }
        round(scaled) / scale
    }

    /// The rounding of |x| that rounds a negative x in this direction.
    fn reverse(self) -> Self {
        match self {
            Self::Nearest => Self::Nearest,
            Self::Down => Self::Up,
            Self::Up => Self::Down,
        }
    }
}

/// Formats a probability so that only 0 and 1 display as "0" and "1".
pub fn format_probability(p: f64, decimals: usize, rounding: Rounding) -> String {
    if p == 0.0 {
        return "0".to_owned();
    }
    if p == 1.0 {
        return "1".to_owned();
    }
    if p < f64::MIN_POSITIVE {
        return "< 10⁻³⁰⁷".to_owned();
    }
    if p < POSITIONAL_RANGE.start {
        return format_scientific(p.ln(), MANTISSA_DECIMALS, rounding);
    }
    if p < 10_f64.powi(1 - decimals as i32).min(SMALL_PROBABILITY) {
        let two_digit_decimals = (1.0 - p.log10().floor()) as usize;
        return format_fixed(p, two_digit_decimals, rounding);
    }
    for decimals in decimals..=decimals.max(MAX_EXTENDED_DECIMALS) {
        let text = format_fixed(p, decimals, rounding);
        let rounds_to_one =
            || rounding == Rounding::Down && !format_fixed(p, decimals, Rounding::Nearest).starts_with('0');
        if text.starts_with('0') && !rounds_to_one() {
            return text;
        }
    }
    "> 0.9999".to_owned()
}

/// Formats `proportion` as a percentage, so that only 0 and 1 display as "0%" and "100%".
pub fn format_percentage(proportion: f64, decimals: usize, rounding: Rounding) -> String {
    let percent = 100.0 * proportion;
    if proportion == 0.0 || proportion == 1.0 {
        return format!("{percent}%");
    }
    if percent > 0.0 && percent < MIN_PERCENT {
        return format!("< {MIN_PERCENT}%");
    }
    if proportion < 1.0 && percent > MAX_PERCENT {
        return format!("> {MAX_PERCENT}%");
    }
    let text = if percent > 0.0 && percent < 1.0 {
        format_real(percent, 2, rounding)
    } else if proportion < 1.0 && percent > 99.0 {
        format_fixed(percent, 1, rounding)
    } else if rounding == Rounding::Nearest {
        // A computed 0.375 may be one rounding error too small, and must not then display as 37% beside 37.5%.
        format_fixed(percent * (1.0 + ROUNDING_TOLERANCE), decimals, rounding)
    } else {
        format_fixed(percent, decimals, rounding)
    };
    format!("{text}%")
}

/// Formats `x` with `digit_count` significant digits, or in scientific notation with the default mantissa.
pub fn format_real(x: f64, digit_count: usize, rounding: Rounding) -> String {
    format_general(x, digit_count, MANTISSA_DECIMALS, rounding)
}

/// Formats `x` with at least `digit_count` significant digits and no trailing zeros, or in scientific notation with
/// `mantissa_decimals`.
pub fn format_general(x: f64, digit_count: usize, mantissa_decimals: usize, rounding: Rounding) -> String {
    if x == 0.0 {
        return "0".to_owned();
    }
    if !POSITIONAL_RANGE.contains(&x.abs()) {
        if x < 0.0 {
            return format!(
                "-{}",
                format_scientific((-x).ln(), mantissa_decimals, rounding.reverse())
            );
        }
        return format_scientific(x.ln(), mantissa_decimals, rounding);
    }
    let decimals = (digit_count as f64 - 1.0 - x.abs().log10().floor()).max(0.0) as usize;
    let text = format_fixed(x, decimals, rounding);
    if decimals == 0 {
        return text;
    }
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Formats `x` with `decimals` decimals and thousands separators. A result of zero has no sign.
pub fn format_fixed(x: f64, decimals: usize, rounding: Rounding) -> String {
    let x = rounding.apply(x, decimals);
    let mut text = format!("{:.decimals$}", x.abs());
    let is_negative = x < 0.0 && text.bytes().any(|digit| digit > b'0');
    if x.abs() >= MIN_GROUPED_MAGNITUDE {
        let (integer_part, fraction_part) = text.split_at(text.find('.').unwrap_or(text.len()));
        text = group_thousands(integer_part) + fraction_part;
    }
    if is_negative {
        text.insert(0, '-');
    }
    text
}

pub fn group_thousands(digits: &str) -> String {
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A positive number as `mantissa` × 10^`exponent`.
pub struct ScientificParts {
    pub mantissa: String,
    /// An integer, which may exceed every integer type.
    pub exponent: f64,
}

impl ScientificParts {
    /// Splits e^`ln`, with `decimals` decimals in the mantissa.
    pub fn from_ln(ln: f64, decimals: usize, rounding: Rounding) -> Self {
        let exponent = (ln / LN_10).floor();
        if ln.abs() > MAX_LN_WITH_MANTISSA {
            return Self {
                mantissa: "1".to_owned(),
                exponent,
            };
        }
        let exact_mantissa = (ln - exponent * LN_10).exp().clamp(1.0, 10.0);
        let mantissa = format_fixed(exact_mantissa, decimals, rounding);
        if mantissa.starts_with("10") {
            return Self {
                mantissa: format!("{:.decimals$}", 1.0),
                exponent: exponent + 1.0,
            };
        }
        Self { mantissa, exponent }
    }
}

/// Formats e^`ln` as a power of ten, with `decimals` decimals in the mantissa. A mantissa of 1 is omitted.
pub fn format_scientific(ln: f64, decimals: usize, rounding: Rounding) -> String {
    let ScientificParts { mantissa, exponent } = ScientificParts::from_ln(ln, decimals, rounding);
    if ln.abs() > MAX_LN_WITH_MANTISSA {
        return format!("10^({})", format_real(exponent, EXPONENT_DIGIT_COUNT, rounding));
    }
    let superscript: String = exponent.to_string().chars().map(to_superscript).collect();
    if mantissa.trim_end_matches(['0', '.']) == "1" {
        format!("10{superscript}")
    } else {
        format!("{mantissa}\u{202f}×\u{202f}10{superscript}")
    }
}

/// Converts a digit or a minus sign.
fn to_superscript(character: char) -> char {
    character
        .to_digit(10)
        .map_or('⁻', |digit| SUPERSCRIPT_DIGITS[digit as usize])
}
