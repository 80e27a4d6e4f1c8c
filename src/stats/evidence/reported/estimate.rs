//! An estimate as it was reported, with its standard error or confidence interval.
//!
//! The Wald statistic is z = estimate / SE, where SE = width / (2 × normal quantile) for an interval, on the log
//! scale for a ratio (Altman and Bland 2011). A paper may take its p-value from another method than its interval, so
//! only a discrepancy that a change of method does not explain is inconsistent.

use std::f64::consts::LN_2;

use super::check::{Consistency, ConsistencyCheck, PValueRange, Sidedness};
use super::number::{Relation, RoundedNumber};
use super::p_value::{QualifiedPValue, ReportedPValue};
use super::statistic::Test;
use crate::stats::dist::{FisherF, normal_inverse_sf, student_t_two_sided_p_value};
use crate::stats::{Bounds, Level, LnProbability};

/// The fewest degrees of freedom that an unreported t distribution is assumed to have.
const MIN_ASSUMED_DF: f64 = 3.0;
/// The factor by which the z of a score, likelihood-ratio or exact test may differ from the Wald z.
const METHOD_Z_FACTOR: f64 = 1.3;
/// The further difference in z that a continuity correction or a discrete test may cause.
const METHOD_Z_OFFSET: f64 = 0.6;
/// Beyond this z (p = 0.001), asymptotic tests diverge without limit, so any smaller p is accepted.
const MAX_COMPARABLE_Z: f64 = 3.29;

/// The scale on which an estimate is approximately normal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReportedScale {
    /// A difference or a coefficient, whose null value is 0.
    Difference,
    /// A ratio, whose null value is 1 and whose logarithm is approximately normal.
    Ratio,
}

impl ReportedScale {
    /// `value` itself for a difference, and its logarithm for a ratio.
    pub fn transform_value(self, value: f64) -> f64 {
        match self {
            Self::Difference => value,
            Self::Ratio => value.max(f64::MIN_POSITIVE).ln(),
        }
    }

    /// The transformed range of the values that round to `number`.
    fn compute_rounding_bounds(self, number: RoundedNumber) -> Bounds {
        let half_step = number.half_step * number.ln_scale.exp();
        Bounds {
            lower: self.transform_value(number.to_f64() - half_step),
            upper: self.transform_value(number.to_f64() + half_step),
        }
    }
}

/// How a report states the uncertainty of its estimate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ReportedUncertainty {
    /// A standard error, on the scale of a difference.
    StandardError(RoundedNumber),
    /// A two-sided confidence interval.
    Interval {
        /// The lower limit.
        low: RoundedNumber,
        /// The upper limit.
        high: RoundedNumber,
        /// The confidence level, such as 0.95.
        confidence: Level,
    },
}

/// A report such as "b = 0.50, SE = 0.20" or "OR 1.8, 95% CI 1.1 to 2.9".
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ReportedEstimate {
    /// The point estimate.
    pub value: RoundedNumber,
    /// Its scale.
    pub scale: ReportedScale,
    /// Its standard error or interval.
    pub uncertainty: ReportedUncertainty,
}

/// The outcome of checking an estimate against its p-value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EstimateCheck {
    /// Its `p` is the reported p-value if there is one, since the Wald p only approximates it.
    pub check: ConsistencyCheck,
    /// Whether the p-value is consistent only with another test than the two-sided Wald z test.
    pub needs_other_method: bool,
}

impl ReportedEstimate {
    /// The Wald statistic of the printed numbers. `None` if the standard error or the width is 0.
    pub fn compute_z(self) -> Option<f64> {
        let standard_error = match self.uncertainty {
            ReportedUncertainty::StandardError(standard_error) => standard_error.to_f64(),
            ReportedUncertainty::Interval { low, high, confidence } => {
                let width = self.scale.transform_value(high.to_f64()) - self.scale.transform_value(low.to_f64());
                width / (2.0 * compute_normal_quantile(confidence))
            }
        };
        Some(self.scale.transform_value(self.value.to_f64()) / standard_error).filter(|z| z.is_finite())
    }

    /// Whether the standard error is non-negative, or the interval contains the estimate within rounding.
    pub fn is_possible(self) -> bool {
        match self.uncertainty {
            ReportedUncertainty::StandardError(standard_error) => standard_error.mantissa >= 0.0,
            ReportedUncertainty::Interval { low, high, .. } => {
                let value = self.scale.compute_rounding_bounds(self.value);
                self.scale.compute_rounding_bounds(low).lower <= value.upper
                    && value.lower <= self.scale.compute_rounding_bounds(high).upper
            }
        }
    }

    /// The range of |z| within rounding. Either arm of an asymmetric interval may set the standard error.
    fn compute_z_bounds(self) -> Bounds {
        let value = self.scale.compute_rounding_bounds(self.value);
        let standard_error = match self.uncertainty {
            ReportedUncertainty::StandardError(standard_error) => self.scale.compute_rounding_bounds(standard_error),
            ReportedUncertainty::Interval { low, high, confidence } => {
                let low = self.scale.compute_rounding_bounds(low);
                let high = self.scale.compute_rounding_bounds(high);
                let quantile = compute_normal_quantile(confidence);
                Bounds {
                    lower: (value.lower - low.upper).min(high.lower - value.upper) / quantile,
                    upper: (value.upper - low.lower).max(high.upper - value.lower) / quantile,
                }
            }
        };
        let min_magnitude = value.lower.max(-value.upper).max(0.0);
        let max_magnitude = value.upper.max(-value.lower);
        Bounds {
            lower: min_magnitude / standard_error.upper.max(f64::MIN_POSITIVE),
            upper: max_magnitude / standard_error.lower.max(f64::MIN_POSITIVE),
        }
    }

    /// The p-values that a t, score, likelihood-ratio or exact test may give when the Wald |z| lies in `z`.
    fn compute_tolerated_range(self, z: Bounds) -> PValueRange {
        let min_t = match self.uncertainty {
            ReportedUncertainty::StandardError(_) => z.lower,
            ReportedUncertainty::Interval { confidence, .. } => {
                let squared_t = FisherF {
                    numerator_df: 1.0,
                    denominator_df: MIN_ASSUMED_DF,
                };
                let t_quantile = squared_t
                    .inverse_sf(LnProbability::from_ln((-confidence.get()).ln_1p()))
                    .sqrt();
                z.lower * t_quantile / compute_normal_quantile(confidence)
            }
        };
        let min_z = (z.lower / METHOD_Z_FACTOR - METHOD_Z_OFFSET).clamp(0.0, MAX_COMPARABLE_Z);
        let mut max = Test::Z.p_value(min_z);
        if self.scale == ReportedScale::Difference && min_t.is_finite() {
            let t_p_value = student_t_two_sided_p_value(min_t, MIN_ASSUMED_DF);
            max = LnProbability::from_ln(max.ln().max(t_p_value.ln()));
        }
        let max_z = z.upper * METHOD_Z_FACTOR + METHOD_Z_OFFSET;
        let min = if max_z > MAX_COMPARABLE_Z + METHOD_Z_OFFSET {
            LnProbability::ZERO
        } else {
            Test::Z.p_value(max_z)
        };
        PValueRange { min, max }
    }

    /// Checks `reported_p` against the estimate. Without a reported p-value, the result holds the Wald p-value.
    pub fn check_p_value(
        self,
        reported_p: Option<ReportedPValue>,
        sidedness: Sidedness,
        alpha: Level,
    ) -> EstimateCheck {
        let mut result = EstimateCheck {
            check: ConsistencyCheck::new(None, reported_p, alpha),
            needs_other_method: false,
        };
        if !self.is_possible() {
            result.check.verdict = Consistency::Impossible;
            return result;
        }
        let z = self.compute_z_bounds();
        let wald_range = PValueRange {
            min: Test::Z.p_value(z.upper),
            max: Test::Z.p_value(z.lower),
        };
        let Some(reported_p) = reported_p else {
            result.check = ConsistencyCheck::unchecked(self.compute_z().map(|z| QualifiedPValue {
                relation: Relation::Equal,
                value: Test::Z.p_value(z.abs()),
            }));
            result.check.range = Some(wald_range);
            return result;
        };
        let Some(allowed) = reported_p.narrow_bare_zero(alpha).compute_ln_bounds(alpha) else {
            return result;
        };
        result.check.range = Some(wald_range);
        let tolerated_range = self.compute_tolerated_range(z);
        // A one-sided p in the opposite tail is above 1/2 and is not compared.
        let is_one_sided_match =
            sidedness != Sidedness::TwoSided && (tolerated_range.overlaps(allowed, LN_2) || allowed.upper > -LN_2);
        if wald_range.overlaps(allowed, 0.0) {
            result.check.verdict = Consistency::Consistent;
        } else if tolerated_range.overlaps(allowed, 0.0) || is_one_sided_match {
            result.check.verdict = Consistency::Consistent;
            result.needs_other_method = true;
        } else {
            let is_reported_significant = result.check.p.is_some_and(|p| p.is_significant(alpha));
            let is_across_alpha = if is_reported_significant {
                wald_range.min > alpha.into()
            } else {
                wald_range.max <= alpha.into()
            };
            result.check.verdict = if is_across_alpha {
                Consistency::DecisionError
            } else {
                Consistency::Inconsistent
            };
        }
        result
    }
}

fn compute_normal_quantile(confidence: Level) -> f64 {
    normal_inverse_sf((1.0 - confidence.get()) / 2.0)
}
