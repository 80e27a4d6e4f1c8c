//! The null distribution of Fisher's p-value, summarised by the exponent ξ₀ of a Beta(ξ₀, 1) distribution.

use super::proportions::TABLE_TIE_TOLERANCE;
use crate::stats::dist::{Binomial, Discrete, Hypergeometric};
use crate::stats::{Alternative, Error, Probability};

/// An E[ln p] closer to 0 than this is rounding error in p-values that are all 1.
const MEAN_LN_P_TOLERANCE: f64 = 1e-12;

/// The robust lower bound depends on ξ₀ only in the tail p < 1/e.
const MAX_TAIL_LN_P: f64 = -1.0;

/// The tables that share a total number of successes and a p-value.
struct TiedTables {
    ln_p: f64,
    total_success_count: u64,
    /// Their probability, given the total.
    conditional_probability: f64,
}

/// A p-value and its unconditional probability.
struct PValueMass {
    ln_p: f64,
    probability: f64,
}

/// Fisher's p-value for every table with two given group sizes.
pub struct FisherPValueDistribution {
    trial_count: u64,
    /// In ascending order of p.
    tables: Vec<TiedTables>,
}

impl FisherPValueDistribution {
    /// The limit on the trials of both groups together. The least probable table then does not underflow an `f64`.
    pub const MAX_TRIAL_COUNT: u64 = 1000;

    /// Enumerates all (n₁ + 1)(n₂ + 1) tables for the group `sizes` n₁ and n₂.
    ///
    /// # Errors
    ///
    /// [`Error::SizeLimitExceeded`] if n₁ + n₂ exceeds [`Self::MAX_TRIAL_COUNT`].
    pub fn new(sizes: [u64; 2], alternative: Alternative) -> Result<Self, Error> {
        let trial_count = sizes[0] + sizes[1];
        if trial_count > Self::MAX_TRIAL_COUNT {
            return Err(Error::SizeLimitExceeded {
                parameter: "n1 + n2",
                size: trial_count,
                limit: Self::MAX_TRIAL_COUNT,
            });
        }
        let is_tied = |a: &f64, b: &f64| alternative == Alternative::TwoSided && *b <= a * (1.0 + TABLE_TIE_TOLERANCE);
        let mut tables = Vec::new();
        for total_success_count in 0..=trial_count {
            let distribution = Hypergeometric::new(sizes[0], sizes[1], total_success_count)?;
            let mut masses = distribution.truncated_pmf(0.0).masses;
            // The masses are put in the order in which they enter the p-value.
            match alternative {
                Alternative::Less => {}
                Alternative::Greater => masses.reverse(),
                Alternative::TwoSided => masses.sort_by(f64::total_cmp),
            }
            let mut p = 0.0;
            for tied_masses in masses.chunk_by(is_tied) {
                let conditional_probability: f64 = tied_masses.iter().sum();
                p += conditional_probability;
                tables.push(TiedTables {
                    ln_p: f64::ln(p).min(0.0),
                    total_success_count,
                    conditional_probability,
                });
            }
        }
        tables.sort_unstable_by(|a, b| a.ln_p.total_cmp(&b.ln_p));
        Ok(Self { trial_count, tables })
    }

    /// The limit of the maximum-likelihood estimate of ξ₀, −1 / E[ln p], when both groups have success rate `rate`.
    ///
    /// It can overstate the evidence of a small p-value. Returns `None` if p is always 1.
    pub fn fitted_xi(&self, rate: Probability) -> Option<f64> {
        let mean_ln_p: f64 = self.iter_masses(rate).map(|mass| mass.probability * mass.ln_p).sum();
        if mean_ln_p < -MEAN_LN_P_TOLERANCE {
            Some(-mean_ln_p.recip())
        } else {
            None
        }
    }

    /// The largest ξ with P(p ≤ t) ≤ t^ξ for all t < 1/e, when both groups have success rate `rate`.
    ///
    /// Returns `None` if p is never below 1/e.
    pub fn largest_valid_xi(&self, rate: Probability) -> Option<f64> {
        let mut cumulative_probability = 0.0;
        let mut max_valid_xi: Option<f64> = None;
        for mass in self.iter_masses(rate).take_while(|mass| mass.ln_p < MAX_TAIL_LN_P) {
            if mass.probability > 0.0 {
                cumulative_probability += mass.probability;
                let xi = f64::ln(cumulative_probability) / mass.ln_p;
                max_valid_xi = Some(max_valid_xi.unwrap_or(xi).min(xi));
            }
        }
        max_valid_xi
    }

    /// The distribution of p in ascending order, when both groups have success rate `rate`.
    fn iter_masses(&self, rate: Probability) -> impl Iterator<Item = PValueMass> {
        let total_pmf = Binomial::new(self.trial_count, rate).truncated_pmf(0.0);
        self.tables.iter().map(move |tied| PValueMass {
            ln_p: tied.ln_p,
            probability: tied.conditional_probability * total_pmf.get(tied.total_success_count),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::to_probability;

    fn format_fitted_xi(group_size: u64, rate: f64) -> String {
        let distribution = FisherPValueDistribution::new([group_size; 2], Alternative::Greater).unwrap();
        format!("{:.2}", distribution.fitted_xi(to_probability(rate)).unwrap())
    }

    #[test]
    fn fitted_xi_matches_the_reference_values_at_even_rates() {
        assert_eq!(
            [10, 25, 50].map(|size| format_fitted_xi(size, 0.5)),
            ["1.52", "1.30", "1.20"]
        );
    }

    #[test]
    fn fitted_xi_matches_the_reference_values_at_rare_successes() {
        assert_eq!(
            [10, 25, 50].map(|size| format_fitted_xi(size, 0.05)),
            ["3.78", "2.11", "1.60"]
        );
    }
}
