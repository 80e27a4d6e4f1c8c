//! The result of a logistic regression.

use crate::stats::dist::{ChiSquared, FisherF, normal_inverse_sf};
use crate::stats::survey::compute_t_interval;
use crate::stats::{Bounds, Level, LnProbability};

/// A coefficient on the scale of log odds, in the data's own units.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Coefficient {
    /// The maximum-likelihood estimate.
    pub estimate: f64,
    /// The standard error.
    pub standard_error: f64,
}

impl Coefficient {
    /// The Wald statistic, which is the estimate divided by its standard error.
    pub fn z_score(self) -> f64 {
        self.estimate / self.standard_error
    }

    /// The two-sided Wald interval at the level `confidence`.
    pub fn wald_interval(self, confidence: Level) -> Bounds {
        let margin = normal_inverse_sf(confidence.tail_probability()) * self.standard_error;
        Bounds {
            lower: self.estimate - margin,
            upper: self.estimate + margin,
        }
    }

    /// The two-sided p-value of the Wald test that the coefficient is 0.
    pub fn wald_p_value(self) -> LnProbability {
        ChiSquared { df: 1.0 }.tails(self.z_score().powi(2)).upper
    }

    /// As [`Self::wald_interval`], from the t distribution. `degrees_of_freedom` is at least 1.
    pub fn compute_t_interval(self, degrees_of_freedom: u64, confidence: Level) -> Bounds {
        compute_t_interval(
            self.estimate,
            self.standard_error,
            degrees_of_freedom as f64,
            confidence,
        )
    }

    /// As [`Self::wald_p_value`], from the t distribution. `degrees_of_freedom` is at least 1.
    pub fn compute_t_p_value(self, degrees_of_freedom: u64) -> LnProbability {
        let distribution = FisherF {
            numerator_df: 1.0,
            denominator_df: degrees_of_freedom as f64,
        };
        distribution.tails(self.z_score().powi(2)).upper
    }
}

/// The outcome of [`super::LogisticMaximum::find`].
#[derive(Debug, Clone, PartialEq)]
pub enum LogisticFit {
    /// The highest maximum of the likelihood that any start reached.
    Fitted {
        /// The intercept, then one for each covariate.
        coefficients: Vec<Coefficient>,
        /// The log-likelihood at the maximum.
        log_likelihood: f64,
    },
    /// The likelihood keeps increasing as some fitted prevalences approach 0 or 1.
    /// Holds the indices of the covariates whose coefficients diverge.
    OnBoundary(Vec<usize>),
    /// Newton's method reached its iteration limit, or found no step that increases the likelihood.
    NotConverged,
}

#[cfg(test)]
mod tests {
    use super::Coefficient;
    use crate::stats::testing::{assert_close, to_level};

    /// The 0.975 quantile of the standard normal distribution.
    const Z_975: f64 = 1.959_963_984_540_054;

    #[test]
    fn the_wald_interval_ends_at_zero_when_p_equals_alpha() {
        let coefficient = Coefficient {
            estimate: 2.0 * Z_975,
            standard_error: 2.0,
        };
        let interval = coefficient.wald_interval(to_level(0.95));
        assert!(interval.lower.abs() < 1e-9, "{interval:?}");
        assert_close(interval.upper, 4.0 * Z_975, 1e-9);
        assert_close(coefficient.wald_p_value().get(), 0.05, 1e-9);
    }
}
