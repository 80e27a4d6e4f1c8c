//! Two proportions: Fisher's exact test, and the exact Bayes factor.

use std::f64::consts::LN_2;

use super::beta_order::{BetaShape, compute_exceedance};
use super::{BayesFactor, Pbic};
use crate::stats::dist::{Discrete, Hypergeometric, ln_beta};
use crate::stats::{Alternative, Error, LnProbability, solve};

/// Tables whose probabilities differ by less than this, relatively, count as equally likely, as in R.
pub(super) const TABLE_TIE_TOLERANCE: f64 = 1e-7;

/// The successes and trials of two independent groups.
///
/// ```
/// use reprise::stats::{Alternative, evidence::TwoProportions};
/// let p = TwoProportions::new([550, 450], [1000, 1000])?.fisher_p(Alternative::TwoSided);
/// assert_eq!(format!("{:.1e}", p.get()), "9.4e-6");
/// # Ok::<(), reprise::stats::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TwoProportions {
    successes: [u64; 2],
    sizes: [u64; 2],
}

impl TwoProportions {
    /// Creates the table from each group's `successes` and number of trials.
    ///
    /// # Errors
    ///
    /// - [`Error::ZeroCount`] if a group has no trials.
    /// - [`Error::CountExceedsTotal`] if a group has more successes than trials.
    pub fn new(successes: [u64; 2], sizes: [u64; 2]) -> Result<Self, Error> {
        if sizes.contains(&0) {
            return Err(Error::ZeroCount { parameter: "size" });
        }
        for (count, total) in successes.into_iter().zip(sizes) {
            if count > total {
                return Err(Error::CountExceedsTotal {
                    parameter: "successes",
                    count,
                    total,
                });
            }
        }
        Ok(Self { successes, sizes })
    }

    /// The number of successes in each group.
    pub fn successes(self) -> [u64; 2] {
        self.successes
    }

    /// The number of trials in each group.
    pub fn sizes(self) -> [u64; 2] {
        self.sizes
    }

    /// The proportion of successes in both groups together.
    pub fn pooled_rate(self) -> f64 {
        (self.successes[0] + self.successes[1]) as f64 / (self.sizes[0] + self.sizes[1]) as f64
    }

    /// The distribution of the first group's successes under H₀, given the total.
    pub fn null_distribution(self) -> Hypergeometric {
        Hypergeometric::of_table([0, 1].map(|group| [self.successes[group], self.count_failures(group)]))
    }

    fn count_failures(self, group_index: usize) -> u64 {
        self.sizes[group_index] - self.successes[group_index]
    }

    /// The table with the same margins whose first group has the nearest possible count to `successes`.
    pub fn with_first(self, successes: u64) -> Self {
        let support = self.null_distribution().support();
        let first_successes = successes.clamp(*support.start(), *support.end());
        let second_successes = self.successes[0] + self.successes[1] - first_successes;
        Self {
            successes: [first_successes, second_successes],
            ..self
        }
    }

    /// The p-value of Fisher's exact test of the first rate against the second.
    ///
    /// The two-sided p-value is the total probability of the tables that are no more probable than this one.
    pub fn fisher_p(self, alternative: Alternative) -> LnProbability {
        let distribution = self.null_distribution();
        let observed_count = self.successes[0];
        match alternative {
            Alternative::Greater => distribution.at_least(observed_count),
            Alternative::Less => distribution.cdf(observed_count),
            Alternative::TwoSided => compute_two_sided_p_value(&distribution, observed_count),
        }
    }

    /// The Bayes factor for one common rate against two independent ones, each with a Beta(`a`, `b`) prior.
    pub fn bayes_factor(self, a: f64, b: f64) -> BayesFactor {
        let compute_ln_marginal = |success_count: u64, failure_count: u64| {
            ln_beta(a + success_count as f64, b + failure_count as f64) - ln_beta(a, b)
        };
        let ln_first = compute_ln_marginal(self.successes[0], self.count_failures(0));
        let ln_second = compute_ln_marginal(self.successes[1], self.count_failures(1));
        let total_failure_count = self.count_failures(0) + self.count_failures(1);
        let ln_pooled = compute_ln_marginal(self.successes[0] + self.successes[1], total_failure_count);
        BayesFactor {
            ln_01: ln_pooled - ln_first - ln_second,
        }
    }

    /// [`Self::bayes_factor`] with the priors of H₁ restricted to the side that `alternative` names.
    ///
    /// That side has prior probability ½, so BF₀₁ is the two-sided factor times ½ / P(side | data).
    ///
    /// ```
    /// use reprise::stats::{Alternative, evidence::TwoProportions};
    /// let factor = TwoProportions::new([0, 6], [20, 22])?.bayes_factor_against(Alternative::Greater, 1.0, 1.0);
    /// assert_eq!(format!("{:.4}", factor.ln_01.exp()), "12.4865");
    /// # Ok::<(), reprise::stats::Error>(())
    /// ```
    pub fn bayes_factor_against(self, alternative: Alternative, a: f64, b: f64) -> BayesFactor {
        let two_sided = self.bayes_factor(a, b);
        let compute_posterior_shape = |group_index: usize| BetaShape {
            a: a + self.successes[group_index] as f64,
            b: b + self.count_failures(group_index) as f64,
        };
        let first = compute_posterior_shape(0);
        let second = compute_posterior_shape(1);
        let side_probability = match alternative {
            Alternative::TwoSided => return two_sided,
            Alternative::Greater => compute_exceedance(first, second),
            Alternative::Less => compute_exceedance(second, first),
        };
        BayesFactor {
            ln_01: two_sided.ln_01 - LN_2 - side_probability.ln(),
        }
    }

    /// The PBIC summary. It uses the pooled variance, which is positive even if one group has no successes.
    pub fn pbic(self) -> Pbic {
        let first_size = self.sizes[0] as f64;
        let second_size = self.sizes[1] as f64;
        let difference = self.successes[0] as f64 / first_size - self.successes[1] as f64 / second_size;
        let variance = self.pooled_rate() * (1.0 - self.pooled_rate()) * (1.0 / first_size + 1.0 / second_size);
        let wald = if variance > 0.0 {
            difference.powi(2) / variance
        } else {
            0.0
        };
        Pbic::of_difference(wald, [1.0; 2], self.sizes)
    }
}

/// The distribution is unimodal, so the counts that are more probable than `observed_count` form one interval.
fn compute_two_sided_p_value(distribution: &Hypergeometric, observed_count: u64) -> LnProbability {
    let ln_threshold = distribution.pmf(observed_count).ln() + TABLE_TIE_TOLERANCE;
    let is_more_probable = |count: u64| distribution.pmf(count).ln() > ln_threshold;
    let mode = distribution.mode();
    if !is_more_probable(mode) {
        return LnProbability::ONE;
    }
    let start = solve::find_partition_point(0..mode, is_more_probable);
    let end = solve::find_partition_point(mode..distribution.support().end() + 1, |count| !is_more_probable(count));
    distribution
        .cdf_exclusive(start)
        .saturating_add(distribution.at_least(end))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::stats::testing::{assert_close, for_each_seed};

    #[test]
    fn opposed_one_sided_factor_keeps_its_digits_in_the_far_tail() {
        // For 0/n against n/n with uniform priors, P(rate 1 > rate 2) = (n + 1) B(n + 1, n + 2), so BF₀₁ = n + 1.
        for size in [1, 25, 5000, 10_000_000] {
            let table = TwoProportions::new([0, size], [size; 2]).unwrap();
            let factor = table.bayes_factor_against(Alternative::Greater, 1.0, 1.0);
            assert_close(factor.ln_01.exp(), size as f64 + 1.0, 1e-7);
        }
    }

    #[test]
    fn one_sided_factors_average_to_the_two_sided_factor() {
        const SHAPES: [f64; 5] = [1e-6, 0.5, 1.0, 40.0, 1e6];
        for_each_seed(300, |rng| {
            let sizes = [0, 1].map(|_| *[1, 7, 300, 100_000].choose(rng).unwrap());
            let table = TwoProportions::new(sizes.map(|size| rng.random_range(0..=size)), sizes).unwrap();
            let a = *SHAPES.choose(rng).unwrap();
            let b = *SHAPES.choose(rng).unwrap();
            let two_sided = table.bayes_factor(a, b).ln_01;
            let greater = table.bayes_factor_against(Alternative::Greater, a, b).ln_01;
            let less = table.bayes_factor_against(Alternative::Less, a, b).ln_01;
            assert!(greater.is_finite() && less.is_finite(), "{table:?}, a = {a}, b = {b}");
            assert_close((two_sided - greater).exp() + (two_sided - less).exp(), 2.0, 1e-7);
        });
    }
}
