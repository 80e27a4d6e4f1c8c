//! The distributions of sampling without replacement.

use std::ops::RangeInclusive;

use super::discrete::{Discrete, PmfRatio};
use super::incomplete::Tails;
use super::saddle::ln_binomial_pmf;
use crate::stats::{Error, LnProbability};

/// The number of successes among draws without replacement.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hypergeometric {
    success_count: u64,
    failure_count: u64,
    draw_count: u64,
}

impl Hypergeometric {
    /// The distribution for `draw_count` draws from `success_count` successes and `failure_count` failures.
    ///
    /// # Errors
    ///
    /// [`Error::CountExceedsTotal`] if `draw_count` exceeds the size of the population.
    pub fn new(success_count: u64, failure_count: u64, draw_count: u64) -> Result<Self, Error> {
        let total = success_count + failure_count;
        if draw_count > total {
            return Err(Error::CountExceedsTotal {
                parameter: "draw_count",
                count: draw_count,
                total,
            });
        }
        Ok(Self {
            success_count,
            failure_count,
            draw_count,
        })
    }

    /// The distribution of the first cell of a 2×2 table, given the table's margins.
    pub fn of_table([[a, b], [c, d]]: [[u64; 2]; 2]) -> Self {
        Self {
            success_count: a + b,
            failure_count: c + d,
            draw_count: a + c,
        }
    }

    fn population_size(&self) -> u64 {
        self.success_count + self.failure_count
    }
}

impl Discrete for Hypergeometric {
    fn support(&self) -> RangeInclusive<u64> {
        self.draw_count.saturating_sub(self.failure_count)..=self.draw_count.min(self.success_count)
    }

    fn mode(&self) -> u64 {
        let numerator = u128::from(self.draw_count + 1) * u128::from(self.success_count + 1);
        (numerator / u128::from(self.population_size() + 2)) as u64
    }

    fn ln_pmf_unchecked(&self, k: u64) -> f64 {
        if self.support().start() == self.support().end() {
            return 0.0;
        }
        // The PMF is a ratio of binomial PMFs at any common p. The sampling fraction keeps each near its mode.
        let population_size = self.population_size();
        let p = self.draw_count as f64 / population_size as f64;
        let q = (population_size - self.draw_count) as f64 / population_size as f64;
        let ln_factor = |count: u64, total: u64| ln_binomial_pmf(count as f64, (total - count) as f64, p, q);
        ln_factor(k, self.success_count) + ln_factor(self.draw_count - k, self.failure_count)
            - ln_factor(self.draw_count, population_size)
    }

    fn pmf_ratio(&self, k: f64) -> PmfRatio {
        let drawn_failures = self.draw_count as f64 - k;
        let numerator = (self.success_count as f64 - k) * drawn_failures;
        let denominator = (k + 1.0) * (self.failure_count as f64 - drawn_failures + 1.0);
        PmfRatio { numerator, denominator }
    }
}

/// The number of failures before the `rank`-th success, in a random permutation of a population.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NegativeHypergeometric {
    success_count: u64,
    failure_count: u64,
    rank: u64,
}

impl NegativeHypergeometric {
    /// The distribution for a population of `success_count` successes and `failure_count` failures.
    ///
    /// # Errors
    ///
    /// - [`Error::ZeroCount`] if `rank` is 0.
    /// - [`Error::CountExceedsTotal`] if `rank` exceeds `success_count`.
    pub fn new(success_count: u64, failure_count: u64, rank: u64) -> Result<Self, Error> {
        if rank == 0 {
            return Err(Error::ZeroCount { parameter: "rank" });
        }
        if rank > success_count {
            return Err(Error::CountExceedsTotal {
                parameter: "rank",
                count: rank,
                total: success_count,
            });
        }
        Ok(Self {
            success_count,
            failure_count,
            rank,
        })
    }

    /// The distribution of the number of successes among the first `rank` − 1 + `k` items.
    fn prefix_distribution(&self, k: u64) -> Hypergeometric {
        Hypergeometric {
            success_count: self.success_count,
            failure_count: self.failure_count,
            draw_count: self.rank - 1 + k,
        }
    }

    /// P(X < k) and P(X ≥ k), through the hypergeometric distribution, which is narrow even where this one is flat.
    fn compute_tails(&self, k: u64) -> Tails {
        if k > self.failure_count {
            return Tails::from_upper(LnProbability::ZERO);
        }
        let prefix = self.prefix_distribution(k);
        if self.rank > prefix.mode() {
            Tails::from_lower(prefix.at_least(self.rank))
        } else {
            Tails::from_upper(prefix.cdf_exclusive(self.rank))
        }
    }
}

impl Discrete for NegativeHypergeometric {
    fn support(&self) -> RangeInclusive<u64> {
        0..=self.failure_count
    }

    fn mode(&self) -> u64 {
        let numerator = u128::from(self.failure_count + 1) * u128::from(self.rank - 1);
        let denominator = u128::from(self.success_count - 1).max(1);
        ((numerator / denominator) as u64).min(self.failure_count)
    }

    fn ln_pmf_unchecked(&self, k: u64) -> f64 {
        let remaining_successes = (self.success_count - self.rank + 1) as f64;
        let remaining_failures = (self.failure_count - k) as f64;
        let next_success_probability = remaining_successes / (remaining_successes + remaining_failures);
        self.prefix_distribution(k).pmf(self.rank - 1).ln() + next_success_probability.ln()
    }

    fn pmf_ratio(&self, k: f64) -> PmfRatio {
        let remaining_failures = self.failure_count as f64 - k;
        let numerator = (self.rank as f64 + k) * remaining_failures;
        let denominator = (k + 1.0) * (remaining_failures + (self.success_count - self.rank) as f64);
        PmfRatio { numerator, denominator }
    }

    fn at_least(&self, k: u64) -> LnProbability {
        self.compute_tails(k).upper
    }

    fn cdf_exclusive(&self, k: u64) -> LnProbability {
        self.compute_tails(k).lower
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::dist::discrete::assert_consistent;
    use crate::stats::testing::{assert_close, for_each_seed};

    #[test]
    fn the_tea_tasting_table_has_probability_one_in_seventy() {
        let distribution = Hypergeometric::of_table([[4, 0], [0, 4]]);
        assert_close(distribution.at_least(4).get(), 1.0 / 70.0, 1e-13);
    }

    #[test]
    fn tails_match_sums_of_the_pmf() {
        for_each_seed(100, |rng| {
            let success_count = rng.random_range(1..30);
            let failure_count = rng.random_range(0..30);
            let draw_count = rng.random_range(0..=success_count + failure_count);
            let rank = rng.random_range(1..=success_count);
            assert_consistent(&Hypergeometric::new(success_count, failure_count, draw_count).unwrap());
            assert_consistent(&NegativeHypergeometric::new(success_count, failure_count, rank).unwrap());
        });
    }

    #[test]
    fn errors_name_the_parameter_and_its_value() {
        let draw_error = Hypergeometric::new(2, 3, 6).unwrap_err();
        assert_eq!(draw_error.to_string(), "draw_count = 6 exceeds the total of 5");
        assert_eq!(
            NegativeHypergeometric::new(2, 3, 0),
            Err(Error::ZeroCount { parameter: "rank" })
        );
    }
}
