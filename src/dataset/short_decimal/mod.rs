//! The commonest cell, a number such as `-12.50`, in four bytes from which its text can be restored.

mod parser;

use std::fmt;
use std::num::NonZeroU32;
use std::ops::Range;

pub(super) use self::parser::{DecimalBatch, LOOKAHEAD_BYTES, MAX_BATCH_LENGTH};
use super::options::DecimalSeparator;
use crate::stats::elementwise::update_each;

/// These bits hold the scale: 1 more than the decimal count, so that 0 is left for `None`.
const SCALE_MASK: u32 = 0b111;
const NEGATIVE_BIT: u32 = 1 << 3;
const COMMA_BIT: u32 = 1 << 4;
/// Set for `.5`, as opposed to `0.5`.
const NO_INTEGER_PART_BIT: u32 = 1 << 5;
/// The remaining bits hold the digits as one integer.
const MANTISSA_SHIFT: u32 = 6;
const MAX_MANTISSA: u32 = u32::MAX >> MANTISSA_SHIFT;
const MAX_DECIMAL_COUNT: usize = SCALE_MASK as usize - 1;
/// Indexed by the scale and the sign.
const DIVISORS: [f64; 16] = [
    f64::NAN,
    1e0,
    1e1,
    1e2,
    1e3,
    1e4,
    1e5,
    1e6,
    f64::NAN,
    -1e0,
    -1e1,
    -1e2,
    -1e3,
    -1e4,
    -1e5,
    -1e6,
];

/// Three decimals, as many as a group of thousands has digits.
const AMBIGUOUS_SCALE: u32 = 4;
/// From `1.000` to `999.999`.
const AMBIGUOUS_MANTISSAS: Range<u32> = 1000..1_000_000;

/// An optional `-` and up to 8 bytes: digits with at most one separator, which is not last, and no padding zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ShortDecimal(NonZeroU32);

impl ShortDecimal {
    /// The number, with the separator taken as the decimal one.
    #[inline(always)]
    pub(super) fn value(self) -> f64 {
        Self::decode_value(Some(self))
    }

    /// The value of `decimal`, or NaN if there is none. It has no branch.
    #[inline(always)]
    pub(super) fn decode_value(decimal: Option<Self>) -> f64 {
        let bits = Self::to_bits(decimal);
        // Both operands are exact, so the quotient is correctly rounded.
        f64::from((bits >> MANTISSA_SHIFT) as i32) / DIVISORS[(bits & (SCALE_MASK | NEGATIVE_BIT)) as usize]
    }

    /// Fills `values` as [`Self::decode_value`] would from each of `decimals`, except that a zero may lose its sign.
    #[inline(never)]
    pub(super) fn decode_values(decimals: &[Option<Self>], values: &mut [f64]) {
        let Some(divisor) = find_common_divisor(decimals) else {
            for (value, &decimal) in values.iter_mut().zip(decimals) {
                *value = Self::decode_value(decimal);
            }
            return;
        };
        update_each(values, decimals, |_, decimal| {
            f64::from(get_signed_mantissa(decimal)) / divisor
        });
    }

    /// The least and the greatest value, if all of `decimals` are present and have equally many decimals.
    #[inline(never)]
    pub(super) fn find_extremes(decimals: &[Option<Self>]) -> Option<[f64; 2]> {
        let divisor = find_common_divisor(decimals)?;
        let mantissas = decimals.iter().map(|&decimal| get_signed_mantissa(decimal));
        let (min, max) = mantissas.fold((i32::MAX, i32::MIN), |(min, max), mantissa| {
            (min.min(mantissa), max.max(mantissa))
        });
        Some([f64::from(min) / divisor, f64::from(max) / divisor])
    }

    #[inline(always)]
    pub(super) fn to_bits(decimal: Option<Self>) -> u32 {
        decimal.map_or(0, |decimal| decimal.0.get())
    }

    #[inline(always)]
    pub(super) fn separator(self) -> Option<DecimalSeparator> {
        match self.decimal_count() {
            0 => None,
            _ if self.has_flag(COMMA_BIT) => Some(DecimalSeparator::Comma),
            _ => Some(DecimalSeparator::Point),
        }
    }

    /// Whether the separator could group thousands instead, as in `1,200`.
    #[inline(always)]
    pub(super) fn is_ambiguous(self) -> bool {
        has_ambiguous_digits(self.0.get())
    }

    /// A bit for each combination of [`Self::separator`] and [`Self::is_ambiguous`], or 0 for `None`. Loops over it use SIMD.
    #[inline(always)]
    pub(super) fn get_kind_bit(decimal: Option<Self>) -> u32 {
        let bits = Self::to_bits(decimal);
        let scale = bits & SCALE_MASK;
        let kind_bit = if has_ambiguous_digits(bits) { 4 } else { scale.min(2) };
        if bits & COMMA_BIT == 0 { kind_bit } else { kind_bit << 3 }
    }

    fn mantissa(self) -> u32 {
        self.0.get() >> MANTISSA_SHIFT
    }

    fn decimal_count(self) -> usize {
        (self.0.get() & SCALE_MASK) as usize - 1
    }

    fn has_flag(self, flag: u32) -> bool {
        self.0.get() & flag != 0
    }
}

/// The text that was parsed.
impl fmt::Display for ShortDecimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.has_flag(NEGATIVE_BIT) { "-" } else { "" };
        let min_digit_count = self.decimal_count() + usize::from(!self.has_flag(NO_INTEGER_PART_BIT));
        let digits = format!("{:0min_digit_count$}", self.mantissa());
        let (integer_part, decimals) = digits.split_at(digits.len() - self.decimal_count());
        let separator = match self.separator() {
            None => "",
            Some(DecimalSeparator::Point) => ".",
            Some(DecimalSeparator::Comma) => ",",
        };
        write!(formatter, "{sign}{integer_part}{separator}{decimals}")
    }
}

#[inline(always)]
fn has_ambiguous_digits(bits: u32) -> bool {
    (bits & SCALE_MASK == AMBIGUOUS_SCALE) & AMBIGUOUS_MANTISSAS.contains(&(bits >> MANTISSA_SHIFT))
}

/// The divisor of every mantissa, if all of `decimals` are present and share one. A loop can then use SIMD.
#[inline(always)]
fn find_common_divisor(decimals: &[Option<ShortDecimal>]) -> Option<f64> {
    let first_bits = decimals.first().copied()??.0.get();
    let varying_bits = decimals
        .iter()
        .fold(0, |bits, &decimal| bits | (ShortDecimal::to_bits(decimal) ^ first_bits));
    (varying_bits & SCALE_MASK == 0).then(|| DIVISORS[(first_bits & SCALE_MASK) as usize])
}

#[inline(always)]
fn get_signed_mantissa(decimal: Option<ShortDecimal>) -> i32 {
    let bits = ShortDecimal::to_bits(decimal);
    let mantissa = (bits >> MANTISSA_SHIFT) as i32;
    if bits & NEGATIVE_BIT == 0 { mantissa } else { -mantissa }
}
