//! Probabilities whose range is enforced by their type, and intervals.

use super::Error;

/// A number in [0, 1].
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Probability(f64);

impl Probability {
    /// The probability of an impossible event.
    pub const ZERO: Self = Self(0.0);
    /// One half.
    pub const HALF: Self = Self(0.5);
    /// The probability of a certain event.
    pub const ONE: Self = Self(1.0);

    /// Validates `value`. Negative zero becomes 0.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidProbability`] unless 0 ≤ `value` ≤ 1.
    pub fn new(value: f64) -> Result<Self, Error> {
        if (0.0..=1.0).contains(&value) {
            Ok(Self(value.abs()))
        } else {
            Err(Error::InvalidProbability { value })
        }
    }

    /// Clamps a computed `value`, which rounding may have moved outside [0, 1]. It must not be NaN.
    pub fn new_clamped(value: f64) -> Self {
        debug_assert!(!value.is_nan(), "value is NaN");
        Self(value.clamp(0.0, 1.0).abs())
    }

    /// The value as a double.
    pub const fn get(self) -> f64 {
        self.0
    }

    /// One minus this probability.
    pub fn complement(self) -> Self {
        Self(1.0 - self.0)
    }
}

/// A probability strictly between 0 and 1, such as a significance level or a target power.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Level(f64);

impl Level {
    /// The customary significance level.
    pub const FIVE_PERCENT: Self = Self(0.05);
    /// A customary target for power.
    pub const NINETY_PERCENT: Self = Self(0.9);
    /// The customary confidence level.
    pub const NINETY_FIVE_PERCENT: Self = Self(0.95);
    /// One half.
    pub const HALF: Self = Self(0.5);

    /// Validates `value`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidLevel`] unless 0 < `value` < 1.
    pub fn new(value: f64) -> Result<Self, Error> {
        if value > 0.0 && value < 1.0 {
            Ok(Self(value))
        } else {
            Err(Error::InvalidLevel { value })
        }
    }

    /// Clamps a computed `value`, whose exact counterpart is neither 0 nor 1, to the open interval (0, 1).
    pub fn new_clamped(value: f64) -> Self {
        Self(clamp_to_open_unit_interval(value))
    }

    /// The value as a double.
    pub const fn get(self) -> f64 {
        self.0
    }

    /// The probability in each tail, when this is the confidence level of a central interval.
    pub fn tail_probability(self) -> f64 {
        (1.0 - self.0) / 2.0
    }
}

/// The nearest double strictly between 0 and 1, so that rounding never produces a probability of 0 or 1.
pub(super) fn clamp_to_open_unit_interval(value: f64) -> f64 {
    value.clamp(0.0_f64.next_up(), 1.0_f64.next_down())
}

/// A probability stored as its natural logarithm, so that it can be far below the smallest double.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct LnProbability(f64);

impl LnProbability {
    /// The probability of an impossible event.
    pub const ZERO: Self = Self(f64::NEG_INFINITY);
    /// The probability of a certain event.
    pub const ONE: Self = Self(0.0);

    /// The probability e^`ln`, capped at 1.
    pub fn from_ln(ln: f64) -> Self {
        debug_assert!(!ln.is_nan(), "ln is NaN");
        Self(ln.min(0.0))
    }

    /// The natural logarithm, which is at most 0.
    pub const fn ln(self) -> f64 {
        self.0
    }

    /// The value as a double. It is 0 or 1 only for an event that is impossible or certain.
    pub fn get(self) -> f64 {
        if self == Self::ZERO || self == Self::ONE {
            self.0.exp()
        } else {
            clamp_to_open_unit_interval(self.0.exp())
        }
    }

    /// One minus this probability, without cancellation.
    pub fn complement(self) -> Self {
        if self == Self::ZERO {
            return Self::ONE;
        }
        // The branch point is that of Mächler (2012). The cap keeps the complement of a possible event below 1.
        let ln = if self.0 > -std::f64::consts::LN_2 {
            (-self.0.exp_m1()).ln()
        } else {
            (-self.0.exp()).ln_1p()
        };
        Self(ln.min(-f64::MIN_POSITIVE))
    }

    /// The sum of two probabilities, capped at 1.
    pub fn saturating_add(self, other: Self) -> Self {
        let low = if self < other { self } else { other };
        let high = if self < other { other } else { self };
        if low == Self::ZERO {
            high
        } else {
            Self::from_ln(high.0 + (low.0 - high.0).exp().ln_1p())
        }
    }

    /// Twice this probability, capped at 1.
    pub fn doubled(self) -> Self {
        self.saturating_add(self)
    }
}

impl From<Probability> for LnProbability {
    fn from(probability: Probability) -> Self {
        Self(probability.0.ln())
    }
}

impl From<Level> for LnProbability {
    fn from(level: Level) -> Self {
        Self(level.0.ln())
    }
}

/// A lower and an upper value: an interval, or an imprecise probability.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Bounds {
    /// The smaller value.
    pub lower: f64,
    /// The larger value.
    pub upper: f64,
}

impl Bounds {
    /// The bounds with these two ends, in either order.
    pub fn between(a: f64, b: f64) -> Self {
        Self {
            lower: a.min(b),
            upper: a.max(b),
        }
    }

    /// The image under `function`, which must be monotone.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self::between(function(self.lower), function(self.upper))
    }

    /// The distance between the ends.
    pub fn width(self) -> f64 {
        self.upper - self.lower
    }

    /// Whether `value` lies between the ends, inclusive.
    pub fn contains(self, value: f64) -> bool {
        self.lower <= value && value <= self.upper
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::assert_close;

    #[test]
    fn constructors_reject_values_out_of_range() {
        assert_eq!(Probability::new(1.5), Err(Error::InvalidProbability { value: 1.5 }));
        assert_eq!(Level::new(0.0), Err(Error::InvalidLevel { value: 0.0 }));
        assert_eq!(Level::new(1.0), Err(Error::InvalidLevel { value: 1.0 }));
        assert!(Probability::new(f64::NAN).is_err());
        assert!(Level::new(f64::NAN).is_err());
    }

    #[test]
    fn a_possible_event_never_rounds_to_zero_or_one() {
        let tiny = LnProbability::from_ln(-1e4);
        assert!(tiny.get() > 0.0);
        assert!(tiny.complement().get() < 1.0);
    }

    #[test]
    fn complement_keeps_the_digits_of_a_small_probability() {
        assert_close(LnProbability::from_ln(-1e-30).complement().get(), 1e-30, 1e-13);
    }

    #[test]
    fn saturating_add_sums_below_the_smallest_double_and_caps_at_one() {
        assert_close(LnProbability::from_ln(-1e4).doubled().ln(), 2_f64.ln() - 1e4, 1e-15);
        assert_eq!(LnProbability::from_ln(-0.1).doubled(), LnProbability::ONE);
        assert_eq!(LnProbability::ZERO.doubled(), LnProbability::ZERO);
    }
}
