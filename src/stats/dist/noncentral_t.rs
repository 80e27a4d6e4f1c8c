//! The noncentral t distribution, and its predictive counterpart. Their tails have an absolute error of about 10⁻⁹.

use super::continuous::{normal_cdf, student_t_two_sided_p_value};
use super::incomplete::ln_beta_kernel;
use super::quadrature::integrate_around_zero;
use super::saddle::ln_poisson_pmf;
use crate::stats::Probability;

/// Where the density is below e to this power, the t tail is not worth computing.
const LN_NEGLIGIBLE_DENSITY: f64 = -40.0;

/// The distribution of (Z + δ)/S, where Z is standard normal and S² is χ²(`df`)/`df`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NoncentralT {
    /// Degrees of freedom, at least 1.
    pub df: f64,
    /// δ.
    pub noncentrality: f64,
}

impl NoncentralT {
    /// P(T > `t`) = E Φ(δ − tS), integrated over ln S².
    pub fn sf(self, t: f64) -> Probability {
        let shape = self.df / 2.0;
        let integrand = |ln_variance: f64| {
            let variance = ln_variance.exp();
            let density = shape * ln_poisson_pmf(shape, shape * variance).exp();
            density * normal_cdf(self.noncentrality - t * variance.sqrt())
        };
        Probability::new_clamped(integrate_around_zero(shape.recip().sqrt(), &integrand))
    }
}

/// Lecoutre's K-prime distribution: that of (Z + aS₁)/S₂, where each S² is an independent χ² over its df.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KPrime {
    /// Degrees of freedom of S₁, at least 1.
    pub numerator_df: f64,
    /// Degrees of freedom of S₂, at least 1.
    pub denominator_df: f64,
    /// a.
    pub noncentrality: f64,
}

impl KPrime {
    /// P(K > `k`), integrated over ln F, where F = S₁²/S₂².
    ///
    /// The pooled variance S² of S₁² and S₂² is independent of F. Given F, the event is therefore that the central t
    /// variable Z/S exceeds (k − a√F) S₂/S.
    pub fn sf(self, k: f64) -> Probability {
        let pooled_df = self.numerator_df + self.denominator_df;
        let integrand = |ln_ratio: f64| {
            let ratio = ln_ratio.exp();
            let total = self.numerator_df * ratio + self.denominator_df;
            let ln_density = ln_beta_kernel(
                self.numerator_df / 2.0,
                self.denominator_df / 2.0,
                self.numerator_df * ratio / total,
                self.denominator_df / total,
            );
            if ln_density < LN_NEGLIGIBLE_DENSITY {
                return 0.0;
            }
            let threshold = (k - self.noncentrality * ratio.sqrt()) * (pooled_df / total).sqrt();
            let tail = student_t_two_sided_p_value(threshold, pooled_df).ln().exp() / 2.0;
            ln_density.exp() * if threshold > 0.0 { tail } else { 1.0 - tail }
        };
        let scale = (2.0 / self.numerator_df + 2.0 / self.denominator_df).sqrt();
        Probability::new_clamped(integrate_around_zero(scale, &integrand))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::dist::FisherF;
    use crate::stats::testing::{assert_within, for_each_seed};

    #[test]
    fn both_tails_of_noncentral_t_sum_to_the_noncentral_f_tail() {
        for_each_seed(30, |rng| {
            let df = 10_f64.powf(rng.random_range(0.0..7.0));
            let noncentrality = rng.random_range(0.0..8.0);
            let t: f64 = rng.random_range(0.1..12.0);
            let distribution = NoncentralT { df, noncentrality };
            let fisher = FisherF {
                numerator_df: 1.0,
                denominator_df: df,
            };
            let expected = fisher.noncentral_tails(t * t, noncentrality * noncentrality).upper;
            let actual = distribution.sf(t).get() + distribution.sf(-t).complement().get();
            assert_within(actual, expected.get(), 1e-8);
        });
    }

    #[test]
    fn k_prime_without_noncentrality_is_central_t() {
        for_each_seed(30, |rng| {
            let distribution = KPrime {
                numerator_df: 10_f64.powf(rng.random_range(0.0..9.0)),
                denominator_df: 10_f64.powf(rng.random_range(0.0..9.0)),
                noncentrality: 0.0,
            };
            let k = rng.random_range(0.1..12.0);
            let expected = student_t_two_sided_p_value(k, distribution.denominator_df).get() / 2.0;
            assert_within(distribution.sf(k).get(), expected, 1e-8);
        });
    }
}
