//! The binomial distribution, and the exact interval for its success probability.

use std::ops::RangeInclusive;

use super::discrete::{Discrete, PmfRatio};
use super::incomplete::{Tails, compute_beta_tails};
use super::saddle::ln_binomial_pmf;
use crate::stats::{Bounds, Level, LnProbability, Probability, solve};

/// The lowest Clopper–Pearson limit, for 1 success in 2⁶⁴ trials at a tail of 2⁻⁵⁴, has a logit of −82.
const MIN_LIMIT_LOGIT: f64 = -100.0;
/// The highest lower limit, for 2⁶⁴ successes and no failure at a tail of 1/2, has a logit of 45.
const MAX_LIMIT_LOGIT: f64 = 50.0;

/// The number of successes in independent trials.
///
/// # Examples
///
/// ```
/// use reprise::stats::{Probability, dist::{Binomial, Discrete}};
/// let heads = Binomial::new(10, Probability::HALF);
/// assert!((heads.at_least(9).get() - 11.0 / 1024.0).abs() < 1e-15);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Binomial {
    trial_count: u64,
    p: f64,
    /// 1 − `p`, stored so that it keeps its digits when `p` is near 1.
    q: f64,
}

impl Binomial {
    /// The distribution for `trial_count` trials that each succeed with `success_probability`.
    pub fn new(trial_count: u64, success_probability: Probability) -> Self {
        Self {
            trial_count,
            p: success_probability.get(),
            q: success_probability.complement().get(),
        }
    }

    /// The distribution of the number of failures.
    pub fn mirrored(self) -> Self {
        Self {
            p: self.q,
            q: self.p,
            ..self
        }
    }

    /// P(X < k) and P(X ≥ k). The incomplete beta function needs far fewer terms than the sum.
    fn compute_tails(&self, k: u64) -> Tails {
        if k == 0 {
            return Tails::from_lower(LnProbability::ZERO);
        }
        if k > self.trial_count {
            return Tails::from_upper(LnProbability::ZERO);
        }
        compute_beta_tails((self.trial_count - k + 1) as f64, k as f64, self.q, self.p)
    }
}

impl Discrete for Binomial {
    fn support(&self) -> RangeInclusive<u64> {
        let min = if self.q == 0.0 { self.trial_count } else { 0 };
        let max = if self.p == 0.0 { 0 } else { self.trial_count };
        min..=max
    }

    fn mode(&self) -> u64 {
        (((self.trial_count + 1) as f64 * self.p) as u64).min(self.trial_count)
    }

    fn ln_pmf_unchecked(&self, k: u64) -> f64 {
        ln_binomial_pmf(k as f64, (self.trial_count - k) as f64, self.p, self.q)
    }

    fn pmf_ratio(&self, k: f64) -> PmfRatio {
        PmfRatio {
            numerator: (self.trial_count as f64 - k) * self.p,
            denominator: (k + 1.0) * self.q,
        }
    }

    fn at_least(&self, k: u64) -> LnProbability {
        self.compute_tails(k).upper
    }

    fn cdf_exclusive(&self, k: u64) -> LnProbability {
        self.compute_tails(k).lower
    }
}

/// The exact central confidence interval for a success probability (Clopper and Pearson 1934).
pub fn clopper_pearson(successes: u64, failures: u64, confidence: Level) -> Bounds {
    Bounds {
        lower: inverse_logit(find_lower_limit_logit(successes, failures, confidence)),
        upper: inverse_logit(-find_lower_limit_logit(failures, successes, confidence)),
    }
}

fn inverse_logit(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// The logit of the success probability at which P(X ≥ `successes`) is one tail of `confidence`.
fn find_lower_limit_logit(successes: u64, failures: u64, confidence: Level) -> f64 {
    if successes == 0 {
        return f64::NEG_INFINITY;
    }
    let compute_residual = |logit: f64| {
        let distribution = Binomial {
            trial_count: successes + failures,
            p: inverse_logit(logit),
            q: inverse_logit(-logit),
        };
        distribution.at_least(successes).ln() - confidence.tail_probability().ln()
    };
    solve::find_root(MIN_LIMIT_LOGIT, MAX_LIMIT_LOGIT, compute_residual)
        .expect("the logit range brackets the limit for all counts and confidence levels")
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::dist::discrete::assert_consistent;
    use crate::stats::testing::{assert_close, for_each_seed, to_level, to_probability};

    #[test]
    fn tails_match_sums_of_the_pmf() {
        for_each_seed(50, |rng| {
            let probability = to_probability(rng.random_range(0.01..0.99));
            assert_consistent(&Binomial::new(rng.random_range(0..40), probability));
        });
    }

    #[test]
    fn a_certain_outcome_has_a_single_value() {
        assert_eq!(Binomial::new(7, Probability::ONE).support(), 7..=7);
        assert_consistent(&Binomial::new(7, Probability::ONE));
        assert_consistent(&Binomial::new(7, Probability::ZERO));
    }

    #[test]
    fn clopper_pearson_matches_the_closed_form_for_no_successes() {
        for trial_count in [1, 30, 1_000_000_000] {
            for confidence in [1e-300, 0.95, 1.0_f64.next_down()].map(to_level) {
                let interval = clopper_pearson(0, trial_count, confidence);
                let expected_upper = -(confidence.tail_probability().ln() / trial_count as f64).exp_m1();
                assert_eq!(interval.lower, 0.0);
                assert_close(interval.upper, expected_upper, 1e-11);
            }
        }
    }
}
