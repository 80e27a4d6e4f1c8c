//! A p-value as it was reported, and the values that the report allows.

use super::number::{Relation, RoundedNumber};
use crate::stats::{Bounds, Level, LnProbability};

/// The bound that a p-value printed as 0 or 0.0 is taken to have: that of 0.000, whose zeros spreadsheets drop.
const BARE_ZERO_BOUND: f64 = 0.0005;
/// A zero with a larger half step has fewer than two decimals.
const MAX_ZERO_HALF_STEP: f64 = 0.01;
/// The rounding error allowed where logarithms of equal decimal numbers are compared.
pub(super) const LN_TOLERANCE: f64 = 1e-12;

/// What a report says of its p-value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ReportedPValue {
    /// Such as p < .05.
    Stated(Relation, RoundedNumber),
    /// "ns".
    NotSignificant,
}

/// A p-value, or a bound on one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct QualifiedPValue {
    /// How the true p-value relates to `value`.
    pub relation: Relation,
    /// The p-value or its bound.
    pub value: LnProbability,
}

impl QualifiedPValue {
    /// The p-value, unless only a bound is known.
    pub fn exact(self) -> Option<LnProbability> {
        if self.relation == Relation::Equal {
            Some(self.value)
        } else {
            None
        }
    }

    /// Whether the p-value is known to be at most `alpha`.
    pub fn is_significant(self, alpha: Level) -> bool {
        self.relation != Relation::Above && self.value.ln() <= alpha.get().ln() + LN_TOLERANCE
    }
}

impl ReportedPValue {
    /// Whether the p-value was printed as zero, such as 0 or .000.
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Stated(Relation::Equal, RoundedNumber { mantissa: 0.0, .. }))
    }

    /// Whether the report gives a value, and not a bound.
    pub(super) fn is_exact(self) -> bool {
        matches!(self, Self::Stated(Relation::Equal, _))
    }

    /// Narrows 0 and 0.0, which mean "too small to print" and not "below 0.5", to a bound that is significant.
    pub(super) fn narrow_bare_zero(self, alpha: Level) -> Self {
        match self {
            Self::Stated(relation, number) if self.is_zero() && number.half_step > MAX_ZERO_HALF_STEP => {
                let half_step = BARE_ZERO_BOUND.min(alpha.get());
                Self::Stated(relation, RoundedNumber { half_step, ..number })
            }
            _ => self,
        }
    }

    /// The logarithms of the smallest and the largest p that the report allows. `None` if it allows no p.
    pub(super) fn compute_ln_bounds(self, alpha: Level) -> Option<Bounds> {
        let Self::Stated(relation, number) = self else {
            return Some(Bounds {
                lower: alpha.get().ln(),
                upper: 0.0,
            });
        };
        let ln_value = number.ln_magnitude();
        if number.mantissa < 0.0 || ln_value > 0.0 {
            return None;
        }
        match relation {
            Relation::Below if number.mantissa > 0.0 => Some(Bounds {
                lower: f64::NEG_INFINITY,
                upper: ln_value,
            }),
            Relation::Equal => Some(Bounds {
                lower: number.ln_min_magnitude(),
                upper: number.ln_max_magnitude(),
            }),
            Relation::Above if ln_value < 0.0 => Some(Bounds {
                lower: ln_value,
                upper: 0.0,
            }),
            Relation::Below | Relation::Above => None,
        }
    }

    /// The report as a value or a bound. A printed 0.000 stands for anything below 0.0005, and "ns" for p > `alpha`.
    pub(super) fn to_qualified(self, alpha: Level) -> QualifiedPValue {
        match self {
            Self::Stated(_, number) if self.is_zero() => QualifiedPValue {
                relation: Relation::Below,
                value: LnProbability::from_ln(number.ln_max_magnitude()),
            },
            Self::Stated(relation, number) => QualifiedPValue {
                relation,
                value: LnProbability::from_ln(number.ln_magnitude()),
            },
            Self::NotSignificant => QualifiedPValue {
                relation: Relation::Above,
                value: alpha.into(),
            },
        }
    }
}
