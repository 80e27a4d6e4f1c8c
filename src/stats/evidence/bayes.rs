//! Bayes factors from p-values, and the posterior probability of H₀.

use std::cell::OnceCell;

use super::Penalty;
use crate::stats::dist::{ChiSquared, ln_gamma};
use crate::stats::{Level, LnProbability, solve};

/// Below this ln p, [`AdaptiveBayesFactor`] need not locate its peak, which lies above p = 1/e.
const MIN_PEAK_LN_P: f64 = -2.0;

/// The interval of p-values in which the peak is searched.
const PEAK_SEARCH_MIN_P: f64 = 0.1;
const PEAK_SEARCH_MAX_P: f64 = 1.0 - 1e-9;

/// The ratio of the marginal likelihoods of H₀ and H₁, stored as a logarithm.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct BayesFactor {
    /// ln BF₀₁. Below 0 it favours H₁.
    pub ln_01: f64,
}

impl BayesFactor {
    /// P(H₀ | data), given the prior probability of H₀ (eq. 13).
    pub fn posterior(self, prior: Level) -> LnProbability {
        let ln_odds = self.ln_01 + prior.get().ln() - (-prior.get()).ln_1p();
        // The smaller of the two posteriors is computed directly, so that it keeps its digits.
        let ln_smaller = -ln_odds.abs() - (-ln_odds.abs()).exp().ln_1p();
        let smaller = LnProbability::from_ln(ln_smaller);
        if ln_odds <= 0.0 { smaller } else { smaller.complement() }
    }
}

/// The minimum of BF₀₁ over Beta alternatives: −e u ln u for u = p^ξ₀ < 1/e, and otherwise 1.
///
/// ```
/// use reprise::stats::{Level, evidence::robust_lower_bound};
/// let bound = robust_lower_bound(Level::FIVE_PERCENT.into(), 1.0);
/// assert_eq!(format!("{:.3}", bound.posterior(Level::HALF).get()), "0.289");
/// ```
pub fn robust_lower_bound(p: LnProbability, xi0: f64) -> BayesFactor {
    let ln_u = xi0 * p.ln();
    let ln_01 = if ln_u == f64::NEG_INFINITY {
        f64::NEG_INFINITY
    } else if ln_u < -1.0 {
        1.0 + ln_u + (-ln_u).ln()
    } else {
        0.0
    };
    BayesFactor { ln_01 }
}

/// The approximate Bayes factors that depend on the sample size: eqs. 10, 11 and 12.
///
/// The published formulas decrease to 0 as p approaches 1. [`Self::evaluate`] corrects that.
#[derive(Debug, Clone)]
pub struct AdaptiveBayesFactor {
    penalty: Penalty,
    xi0: f64,
    /// The χ² cutoff at which the published formula has its maximum.
    peak_cutoff: OnceCell<f64>,
}

impl AdaptiveBayesFactor {
    /// Creates the factor for a `penalty` of at least 0, and `xi0` of at least 1.
    pub fn new(penalty: Penalty, xi0: f64) -> Self {
        Self {
            penalty,
            xi0,
            peak_cutoff: OnceCell::new(),
        }
    }

    /// BF₀₁ at `p`, held constant beyond the peak of the published formula and never below [`robust_lower_bound`].
    pub fn evaluate(&self, p: LnProbability) -> BayesFactor {
        let ln_factor = if p.ln() > MIN_PEAK_LN_P {
            let peak_cutoff = *self.peak_cutoff.get_or_init(|| self.find_peak_cutoff());
            self.compute_ln_factor_at_cutoff(self.penalty.compute_cutoff(p).max(peak_cutoff))
        } else {
            self.evaluate_published(p).ln_01
        };
        BayesFactor {
            ln_01: ln_factor.max(robust_lower_bound(p, self.xi0).ln_01),
        }
    }

    /// BF₀₁ at `p` by the formula of Pérez et al. (2022) without corrections, for comparison only.
    pub fn evaluate_published(&self, p: LnProbability) -> BayesFactor {
        if p == LnProbability::ZERO || p == LnProbability::ONE {
            return BayesFactor {
                ln_01: f64::NEG_INFINITY,
            };
        }
        BayesFactor {
            ln_01: self.compute_ln_factor(p, self.penalty.compute_cutoff(p)),
        }
    }

    /// The published ln BF₀₁. `cutoff` is the χ² quantile with upper tail `p`.
    fn compute_ln_factor(&self, p: LnProbability, cutoff: f64) -> f64 {
        let half_q = self.penalty.parameter_count / 2.0;
        let ln_base = p.ln() + ln_gamma(half_q) + self.penalty.weight * self.penalty.ln_b / 2.0;
        let exponent = self.xi0 * (half_q - 1.0) + 1.0;
        let ln_half_cutoff = (self.penalty.penalise_cutoff(cutoff) / 2.0).ln();
        (-p.ln()).ln() + self.xi0 * ln_base - exponent * ln_half_cutoff
    }

    fn compute_ln_factor_at_cutoff(&self, cutoff: f64) -> f64 {
        let distribution = ChiSquared {
            df: self.penalty.parameter_count,
        };
        self.compute_ln_factor(distribution.tails(cutoff).upper, cutoff)
    }

    /// Searches over the square root of the cutoff rather than over p, which avoids a quantile at each step.
    fn find_peak_cutoff(&self) -> f64 {
        let compute_root = |p: f64| self.penalty.compute_cutoff(LnProbability::from_ln(p.ln())).sqrt();
        let min_root = compute_root(PEAK_SEARCH_MAX_P);
        let max_root = compute_root(PEAK_SEARCH_MIN_P);
        solve::find_maximum(min_root, max_root, |root| self.compute_ln_factor_at_cutoff(root * root)).powi(2)
    }
}

/// The largest p-value at which `compute_posterior`, an increasing function, is at most `target`.
///
/// Returns `None` if that holds for every p-value.
///
/// # Panics
///
/// If `compute_posterior` returns NaN.
pub fn find_max_p_value(
    target: Level,
    compute_posterior: impl Fn(LnProbability) -> LnProbability,
) -> Option<LnProbability> {
    /// The search is over ln(−ln p). These limits span p from 1 − 2·10⁻⁹ to e^−162,755.
    const MIN_LOG_LOG_P: f64 = -20.0;
    const MAX_LOG_LOG_P: f64 = 12.0;
    /// Absorbs the rounding error of a posterior that equals `target` at p = 1.
    const LN_TOLERANCE: f64 = 1e-15;

    let compute_excess = |p| compute_posterior(p).ln() - target.get().ln();
    if compute_excess(LnProbability::ONE) <= LN_TOLERANCE {
        return None;
    }
    let to_p_value = |log_log_p: f64| LnProbability::from_ln(-log_log_p.exp());
    let root = solve::find_clamped_root(MIN_LOG_LOG_P, MAX_LOG_LOG_P, |x| compute_excess(to_p_value(x)))
        .expect("compute_posterior must not return NaN");
    Some(to_p_value(root))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::stats::random::SeededRng;
    use crate::stats::testing::{assert_close, for_each_seed, to_level};

    fn sample_factor(rng: &mut SeededRng) -> AdaptiveBayesFactor {
        let parameter_count = *[1, 2, 5, 40, 1000].choose(rng).unwrap();
        let sample_size = 10_f64.powf(rng.random_range(0.31..9.0));
        let xi0 = *[1.0, 1.2, 3.0].choose(rng).unwrap();
        AdaptiveBayesFactor::new(Penalty::of_size(parameter_count, sample_size), xi0)
    }

    #[test]
    fn factors_increase_with_p_and_respect_the_bound() {
        for_each_seed(300, |rng| {
            let factor = sample_factor(rng);
            let low = LnProbability::from_ln(-10_f64.powf(rng.random_range(-4.0..2.5)));
            let high = LnProbability::from_ln(low.ln() * rng.random::<f64>());
            assert!(
                factor.evaluate(low).ln_01 <= factor.evaluate(high).ln_01 + 1e-9,
                "{factor:?}, {low:?}, {high:?}"
            );
            assert!(robust_lower_bound(low, factor.xi0) <= robust_lower_bound(high, factor.xi0));
            assert!(robust_lower_bound(high, factor.xi0) <= factor.evaluate(high));
        });
    }

    #[test]
    fn max_p_value_attains_the_target_posterior() {
        for_each_seed(100, |rng| {
            let factor = sample_factor(rng);
            let target = to_level(10_f64.powf(rng.random_range(-300.0..-0.5)));
            let compute_posterior = |p| factor.evaluate(p).posterior(Level::HALF);
            let p = find_max_p_value(target, compute_posterior).unwrap();
            assert_close(compute_posterior(p).get(), target.get(), 1e-8);
        });
    }
}
