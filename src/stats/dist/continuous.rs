//! The normal, χ², t and F distributions.

use std::f64::consts::SQRT_2;
use std::ops::RangeInclusive;

use super::discrete::{Discrete, PmfRatio};
use super::incomplete::{Tails, compute_beta_tails, compute_gamma_tails, ln_beta_kernel};
use super::saddle::ln_poisson_pmf;
use crate::stats::{LnProbability, solve};

/// The logarithm of the smallest quantile searched. With one degree of freedom, its lower tail is about 10⁻⁴⁴.
const MIN_LN_QUANTILE: f64 = -200.0;
/// The logarithm of the largest quantile searched, just below that of the largest double.
const MAX_LN_QUANTILE: f64 = 700.0;

/// The logarithm of the gamma function, ln Γ(x).
pub fn ln_gamma(x: f64) -> f64 {
    statrs::function::gamma::ln_gamma(x)
}

/// The standard normal distribution function, Φ(z).
pub fn normal_cdf(z: f64) -> f64 {
    let tail = ChiSquared { df: 1.0 }.tails(z * z).upper.ln().exp() / 2.0;
    if z < 0.0 { tail } else { 1.0 - tail }
}

/// The inverse survival function of the standard normal distribution: the z with P(Z > z) = `tail`.
pub fn normal_inverse_sf(tail: f64) -> f64 {
    SQRT_2 * statrs::function::erf::erfc_inv(2.0 * tail)
}

/// P(|T| ≥ |t|) for Student's t with `df` degrees of freedom.
pub fn student_t_two_sided_p_value(t: f64, df: f64) -> LnProbability {
    let distribution = FisherF {
        numerator_df: 1.0,
        denominator_df: df,
    };
    distribution.tails(t * t).upper
}

/// The x with upper tail `tail`, clamped to the range from e^[`MIN_LN_QUANTILE`] to e^`max_ln_quantile`.
fn find_upper_quantile(tail: LnProbability, max_ln_quantile: f64, compute_tails: impl Fn(f64) -> Tails) -> f64 {
    if tail == LnProbability::ONE {
        return 0.0;
    }
    if tail == LnProbability::ZERO {
        return f64::INFINITY;
    }
    // ln(−ln p) is close to linear in ln x at both ends, which suits the root finder.
    let linearise = |p: LnProbability| (-p.ln()).ln();
    let compute_residual = |ln_x: f64| linearise(compute_tails(ln_x.exp()).upper) - linearise(tail);
    solve::find_clamped_root(MIN_LN_QUANTILE, max_ln_quantile, compute_residual)
        .expect("the residual is never NaN, because the target is finite")
        .exp()
}

/// The χ² distribution.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ChiSquared {
    /// Degrees of freedom, above 0.
    pub df: f64,
}

impl ChiSquared {
    /// The probabilities below and above `x`.
    pub fn tails(self, x: f64) -> Tails {
        compute_gamma_tails(self.df / 2.0, x / 2.0)
    }

    /// The inverse survival function: the x with P(X > x) = `tail`.
    ///
    /// It is 0 for a `tail` of 1 and infinite for a `tail` of 0. Any other result is clamped to [e⁻²⁰⁰, e⁷⁰⁰].
    pub fn inverse_sf(self, tail: LnProbability) -> f64 {
        // The quantile is below 2 df − 3 ln(tail) (Laurent and Massart 2000).
        let upper_bound = 2.0 * self.df - 3.0 * tail.ln() + 1.0;
        find_upper_quantile(tail, upper_bound.ln().min(MAX_LN_QUANTILE), |x| self.tails(x))
    }
}

/// The F distribution.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FisherF {
    /// Degrees of freedom of the effect, above 0.
    pub numerator_df: f64,
    /// Degrees of freedom of the error, above 0.
    pub denominator_df: f64,
}

/// The arguments of the incomplete beta function Iₓ(a, b), with y = 1 − x.
#[derive(Clone, Copy)]
struct BetaArguments {
    a: f64,
    b: f64,
    x: f64,
    y: f64,
}

impl BetaArguments {
    /// The tails of Beta(a + `shift`, b) at x.
    fn compute_tails(self, shift: u64) -> Tails {
        compute_beta_tails(self.a + shift as f64, self.b, self.x, self.y)
    }

    /// Iₓ(a + `shift`, b) − Iₓ(a + `shift` + 1, b).
    fn compute_tail_difference(self, shift: u64) -> f64 {
        let a = self.a + shift as f64;
        ln_beta_kernel(a, self.b, self.x, self.y).exp() / a
    }
}

impl FisherF {
    fn to_beta_arguments(self, f: f64) -> BetaArguments {
        let odds = f * (self.numerator_df / self.denominator_df);
        BetaArguments {
            a: self.numerator_df / 2.0,
            b: self.denominator_df / 2.0,
            x: 1.0 / (1.0 + odds.recip()),
            y: 1.0 / (1.0 + odds),
        }
    }

    /// The probabilities below and above `f`.
    pub fn tails(self, f: f64) -> Tails {
        self.to_beta_arguments(f).compute_tails(0)
    }

    /// The inverse survival function: the f with P(F > f) = `tail`.
    ///
    /// It is 0 for a `tail` of 1 and infinite for a `tail` of 0. Any other result is clamped to [e⁻²⁰⁰, e⁷⁰⁰].
    pub fn inverse_sf(self, tail: LnProbability) -> f64 {
        find_upper_quantile(tail, MAX_LN_QUANTILE, |f| self.tails(f))
    }

    /// The probabilities below and above `f` under the noncentral F distribution, a Poisson mixture of beta tails.
    ///
    /// A positive tail of the mixture that is below the smallest normal double is returned as that double.
    pub fn noncentral_tails(self, f: f64, noncentrality: f64) -> Tails {
        let beta = self.to_beta_arguments(f);
        if beta.x == 0.0 || beta.y == 0.0 || noncentrality == 0.0 {
            return self.tails(f);
        }
        let to_ln_probability = |tail: f64| LnProbability::from_ln(tail.max(f64::MIN_POSITIVE).ln());
        let weights = Poisson {
            mean: noncentrality / 2.0,
        }
        .truncated_pmf(0.0);
        let first_tails = beta.compute_tails(weights.start);
        // The first component has the largest lower tail. If that underflows, so does the mixture's.
        let min_tail = to_ln_probability(0.0);
        if first_tails.lower < min_tail {
            return Tails::from_lower(min_tail);
        }
        let differences: Vec<f64> = weights
            .range()
            .map(|shift| beta.compute_tail_difference(shift))
            .collect();

        // Each recurrence starts from its small end and only adds, so neither tail loses digits to cancellation.
        let mut upper = 0.0;
        let mut component_upper = first_tails.upper.ln().exp();
        for (weight, difference) in weights.masses.iter().zip(&differences) {
            upper += weight * component_upper;
            component_upper += difference;
        }
        let mut lower = 0.0;
        let mut component_lower = beta.compute_tails(weights.range().end() + 1).lower.ln().exp();
        for (weight, difference) in weights.masses.iter().zip(&differences).rev() {
            component_lower += difference;
            lower += weight * component_lower;
        }
        if lower < upper {
            Tails::from_lower(to_ln_probability(lower))
        } else {
            Tails::from_upper(to_ln_probability(upper))
        }
    }
}

/// The mixing distribution of the noncentral F.
struct Poisson {
    mean: f64,
}

impl Discrete for Poisson {
    fn support(&self) -> RangeInclusive<u64> {
        0..=u64::MAX - 1
    }

    fn mode(&self) -> u64 {
        self.mean as u64
    }

    fn ln_pmf_unchecked(&self, k: u64) -> f64 {
        ln_poisson_pmf(k as f64, self.mean)
    }

    fn pmf_ratio(&self, k: f64) -> PmfRatio {
        PmfRatio {
            numerator: self.mean,
            denominator: k + 1.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::testing::{assert_close, for_each_seed};

    #[test]
    fn inverse_sf_inverts_the_upper_tail() {
        for_each_seed(100, |rng| {
            let tail = LnProbability::from_ln(-rng.random_range(0.01..100.0));
            let chi_squared = ChiSquared {
                df: rng.random_range(1.0..500.0),
            };
            let fisher = FisherF {
                numerator_df: rng.random_range(1.0..50.0),
                denominator_df: rng.random_range(1.0..500.0),
            };
            assert_close(
                chi_squared.tails(chi_squared.inverse_sf(tail)).upper.ln(),
                tail.ln(),
                1e-10,
            );
            assert_close(fisher.tails(fisher.inverse_sf(tail)).upper.ln(), tail.ln(), 1e-10);
        });
    }

    #[test]
    fn tails_of_one_and_zero_give_the_ends_of_the_support() {
        let distribution = ChiSquared { df: 3.0 };
        assert_eq!(distribution.inverse_sf(LnProbability::ONE), 0.0);
        assert_eq!(distribution.inverse_sf(LnProbability::ZERO), f64::INFINITY);
    }

    #[test]
    fn t_with_one_degree_of_freedom_is_cauchy() {
        let expected = 1.0 - 3_f64.atan() / std::f64::consts::FRAC_PI_2;
        assert_close(student_t_two_sided_p_value(-3.0, 1.0).get(), expected, 1e-13);
    }
}
