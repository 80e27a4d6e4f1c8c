//! Numbers as a paper prints them.

/// A printed number: `mantissa` × exp(`ln_scale`).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RoundedNumber {
    /// The printed digits, with their sign.
    pub mantissa: f64,
    /// Half a unit of the last digit of `mantissa`.
    pub half_step: f64,
    /// The logarithm of the printed power of ten, which may lie beyond the range of doubles.
    pub ln_scale: f64,
}

impl RoundedNumber {
    /// Its signed value, which is 0 or infinite beyond the range of doubles.
    pub fn to_f64(self) -> f64 {
        self.mantissa * self.ln_scale.exp()
    }

    /// The logarithm of its magnitude.
    pub(super) fn ln_magnitude(self) -> f64 {
        self.compute_ln_magnitude(0.0)
    }

    /// The logarithm of the smallest magnitude that rounds to it.
    pub(super) fn ln_min_magnitude(self) -> f64 {
        self.compute_ln_magnitude(-self.half_step)
    }

    /// The logarithm of the largest magnitude that rounds to it.
    pub(super) fn ln_max_magnitude(self) -> f64 {
        self.compute_ln_magnitude(self.half_step)
    }

    fn compute_ln_magnitude(self, offset: f64) -> f64 {
        (self.mantissa.abs() + offset).max(0.0).ln() + self.ln_scale
    }
}

/// The sign between a symbol and its number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// `<` or `≤`.
    Below,
    /// `=`.
    Equal,
    /// `>` or `≥`.
    Above,
}

impl Relation {
    /// The relation after a decreasing function is applied to both sides.
    pub(super) fn reversed(self) -> Self {
        match self {
            Self::Below => Self::Above,
            Self::Equal => Self::Equal,
            Self::Above => Self::Below,
        }
    }
}
