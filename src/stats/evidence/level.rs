//! Adaptive significance levels.

use crate::stats::dist::{ChiSquared, ln_gamma};
use crate::stats::{Error, Level, LnProbability};

/// The complexity penalty w (ln b + C) of the larger of two nested models, which has q extra parameters.
///
/// ```
/// use reprise::stats::{Level, evidence::Penalty};
/// let level = Penalty::of_size(1, 100.0).anchored_level(Penalty::of_size(1, 10.0), Level::FIVE_PERCENT)?;
/// assert_eq!(format!("{:.4}", level.get()), "0.0135");
/// # Ok::<(), reprise::stats::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Penalty {
    pub(super) parameter_count: f64,
    /// The logarithm of b, the ratio of the determinants of the two models' information matrices.
    pub(super) ln_b: f64,
    pub(super) weight: f64,
    constant: f64,
}

impl Penalty {
    /// BIC's penalty, with b = n^q for n = `sample_size` and q = `parameter_count`, as in eqs. 1, 8, 10 and 11.
    pub fn of_size(parameter_count: u64, sample_size: f64) -> Self {
        Self::of_determinant(parameter_count, parameter_count as f64 * sample_size.ln())
    }

    /// The penalty `ln_b` for `parameter_count` extra parameters, with known variance: w = 1 and C = 0.
    pub fn of_determinant(parameter_count: u64, ln_b: f64) -> Self {
        Self {
            parameter_count: parameter_count as f64,
            ln_b,
            weight: 1.0,
            constant: 0.0,
        }
    }

    /// Sets w = (n − j)/(n − 1) for a linear model with n rows and j < n columns, as in eqs. 6, 7 and 12.
    pub fn in_linear_model(self, row_count: u64, column_count: u64) -> Self {
        let weight = (row_count - column_count) as f64 / (row_count - 1) as f64;
        Self { weight, ..self }
    }

    /// Sets PBIC's constant, C.
    pub fn with_constant(self, constant: f64) -> Self {
        Self { constant, ..self }
    }

    /// The adaptive level of eqs. 7 and 8, for the base level `alpha`.
    ///
    /// # Errors
    ///
    /// - [`Error::NonPositivePenalisedCutoff`] if the χ² cutoff plus the penalty is not positive.
    /// - [`Error::LevelReachesOne`] if the formula gives 1 or more.
    pub fn adaptive_level(self, alpha: Level) -> Result<LnProbability, Error> {
        let cutoff = self.compute_cutoff(alpha.into());
        validate_level(self.approximate_ln_tail(cutoff)?)
    }

    /// The adaptive level of eqs. 1 and 6, scaled to equal `alpha` at `reference`, which has the same q.
    ///
    /// # Errors
    ///
    /// As [`Self::adaptive_level`].
    pub fn anchored_level(self, reference: Self, alpha: Level) -> Result<LnProbability, Error> {
        let cutoff = self.compute_cutoff(alpha.into());
        let ln_ratio = self.approximate_ln_tail(cutoff)? - reference.approximate_ln_tail(cutoff)?;
        validate_level(alpha.get().ln() + ln_ratio)
    }

    /// The quantile of χ² with q degrees of freedom that has `upper_tail` above it.
    pub(super) fn compute_cutoff(self, upper_tail: LnProbability) -> f64 {
        ChiSquared {
            df: self.parameter_count,
        }
        .inverse_sf(upper_tail)
    }

    /// u = `cutoff` + w (ln b + C).
    pub(super) fn penalise_cutoff(self, cutoff: f64) -> f64 {
        cutoff + self.weight * (self.ln_b + self.constant)
    }

    /// ln T(u), where T(u) = (u/2)^(q/2 − 1) e^(−u/2) / Γ(q/2) is the leading term of the χ² tail.
    fn approximate_ln_tail(self, cutoff: f64) -> Result<f64, Error> {
        let u = self.penalise_cutoff(cutoff);
        let half_u = u / 2.0;
        let half_q = self.parameter_count / 2.0;
        if half_u > 0.0 {
            Ok((half_q - 1.0) * half_u.ln() - half_u - ln_gamma(half_q))
        } else {
            Err(Error::NonPositivePenalisedCutoff { cutoff: u })
        }
    }
}

fn validate_level(ln_level: f64) -> Result<LnProbability, Error> {
    if ln_level < 0.0 {
        Ok(LnProbability::from_ln(ln_level))
    } else {
        Err(Error::LevelReachesOne { ln_level })
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::stats::testing::for_each_seed;

    #[test]
    fn level_decreases_with_the_sample_size() {
        for_each_seed(300, |rng| {
            let parameter_count = *[1, 2, 5, 40, 1000].choose(rng).unwrap();
            let sample_size = 10_f64.powf(rng.random_range(0.31..9.0));
            let compute_level = |size| Penalty::of_size(parameter_count, size).adaptive_level(Level::FIVE_PERCENT);
            assert!(compute_level(2.0 * sample_size).unwrap() < compute_level(sample_size).unwrap());
        });
    }
}
