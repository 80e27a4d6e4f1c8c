//! Criteria for whether a finished replication confirms the original study.
//!
//! Both estimates are taken as normal with known standard errors. Below, z and y are the original's and the
//! replication's estimate over its standard error, and c is the original's variance over the replication's.

use std::f64::consts::{GOLDEN_RATIO, LN_2};

use crate::stats::dist::{ChiSquared, normal_inverse_sf};
use crate::stats::evidence::BayesFactor;
use crate::stats::{Bounds, Level, LnProbability};

/// A normally distributed estimate. For a ratio, both fields are on the log scale.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StudyEstimate {
    /// The point estimate.
    pub estimate: f64,
    /// Its standard error, which must be positive.
    pub standard_error: f64,
}

impl StudyEstimate {
    /// The estimate with SE = width / (2 × normal quantile), from its two-sided `interval` at level `confidence`.
    pub fn from_interval(estimate: f64, interval: Bounds, confidence: Level) -> Self {
        Self {
            estimate,
            standard_error: interval.width() / (2.0 * normal_inverse_sf(confidence.tail_probability())),
        }
    }

    /// The estimate over its standard error.
    pub fn compute_z(self) -> f64 {
        self.estimate / self.standard_error
    }

    /// The two-sided p-value against 0.
    pub fn compute_p_value(self) -> LnProbability {
        ChiSquared { df: 1.0 }.tails(self.compute_z().powi(2)).upper
    }

    /// The Wald interval at level 1 − `alpha`.
    pub fn compute_interval(self, alpha: Level) -> Bounds {
        let margin = normal_inverse_sf(alpha.get() / 2.0) * self.standard_error;
        Bounds {
            lower: self.estimate - margin,
            upper: self.estimate + margin,
        }
    }
}

/// An original study and its replication.
///
/// ```
/// use reprise::stats::replication::{StudyEstimate, StudyPair};
///
/// let pair = StudyPair {
///     original: StudyEstimate { estimate: 3.0, standard_error: 1.0 },
///     replication: StudyEstimate { estimate: 2.0 / 2f64.sqrt(), standard_error: 1.0 / 2f64.sqrt() },
/// };
/// assert!((pair.compute_sceptical_p().get() - 0.025691).abs() < 1e-6);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StudyPair {
    /// The original study.
    pub original: StudyEstimate,
    /// The replication.
    pub replication: StudyEstimate,
}

impl StudyPair {
    /// The variance ratio c, which is about the replication's size over the original's.
    pub fn compute_variance_ratio(self) -> f64 {
        (self.original.standard_error / self.replication.standard_error).powi(2)
    }

    /// Whether the two estimates have opposite signs.
    pub fn has_opposite_signs(self) -> bool {
        self.original.compute_z() * self.replication.compute_z() < 0.0
    }

    /// The larger of the two one-sided p-values in the direction of the original estimate.
    pub fn compute_two_trials_p(self) -> LnProbability {
        let replication_magnitude = self.replication.compute_z().abs();
        if self.has_opposite_signs() {
            return compute_normal_tail(replication_magnitude).complement();
        }
        compute_normal_tail(self.original.compute_z().abs().min(replication_magnitude))
    }

    /// The one-sided sceptical p-value (Held 2020), with the golden recalibration (Held, Micheloud and Pawel 2022).
    ///
    /// It is Φ(−√(φx)), with x = 2z²y² / (z² + y² + √((z² − y²)² + 4cz²y²)) and φ the golden ratio. For opposite
    /// signs it is the complement.
    pub fn compute_sceptical_p(self) -> LnProbability {
        let z_squared = self.original.compute_z().powi(2);
        let y_squared = self.replication.compute_z().powi(2);
        let product = z_squared * y_squared;
        if product == 0.0 {
            return compute_normal_tail(0.0);
        }
        let root = (z_squared - y_squared).hypot(2.0 * (self.compute_variance_ratio() * product).sqrt());
        let x = 2.0 * product / (z_squared + y_squared + root);
        let tail = compute_normal_tail((GOLDEN_RATIO * x).sqrt());
        if self.has_opposite_signs() {
            tail.complement()
        } else {
            tail
        }
    }

    /// The replication's estimate minus the original's. Its two-sided p-value is that of Cochran's Q test.
    pub fn compute_difference(self) -> StudyEstimate {
        StudyEstimate {
            estimate: self.replication.estimate - self.original.estimate,
            standard_error: self.original.standard_error.hypot(self.replication.standard_error),
        }
    }

    /// The interval that holds the replication's estimate with probability 1 − `alpha`, if both share one effect.
    pub fn compute_prediction_interval(self, alpha: Level) -> Bounds {
        let prediction = StudyEstimate {
            estimate: self.original.estimate,
            ..self.compute_difference()
        };
        prediction.compute_interval(alpha)
    }

    /// The replication Bayes factor (Verhagen and Wagenmakers 2014): BF₀₁ = N(y; 0, 1) / N(y; z√c, 1 + c).
    pub fn compute_bayes_factor(self) -> BayesFactor {
        let y_squared = self.replication.compute_z().powi(2);
        let q = self.compute_difference().compute_z().powi(2);
        BayesFactor {
            ln_01: (self.compute_variance_ratio().ln_1p() + q - y_squared) / 2.0,
        }
    }
}

/// Φ(−`magnitude`), for `magnitude` ≥ 0.
fn compute_normal_tail(magnitude: f64) -> LnProbability {
    LnProbability::from_ln(ChiSquared { df: 1.0 }.tails(magnitude * magnitude).upper.ln() - LN_2)
}
