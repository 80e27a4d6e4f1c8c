//! The exact binomial test of a prevalence.

use std::ops::Range;

use super::{Answers, Design};
use crate::stats::dist::{Binomial, Discrete, TIE_TOLERANCE};
use crate::stats::{Alternative, Level, LnProbability, Probability, solve};

/// The counts of yes answers that reject H₀ in a sample of a given size.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RejectionRegion {
    n: u64,
    /// H₀ is retained for `acceptance_start` ≤ y < `acceptance_end`.
    acceptance_start: u64,
    acceptance_end: u64,
}

impl RejectionRegion {
    /// Rejects when y ≤ `at_most` or y ≥ `at_least`. Overlapping tails reject every count.
    pub fn new(n: u64, at_most: Option<u64>, at_least: Option<u64>) -> Self {
        let acceptance_end = at_least.unwrap_or(n + 1).min(n + 1);
        Self {
            n,
            acceptance_start: at_most.map_or(0, |count| count + 1).min(acceptance_end),
            acceptance_end,
        }
    }

    /// The sample size.
    pub fn n(self) -> u64 {
        self.n
    }

    /// The largest count of the lower tail, if there is one.
    pub fn lower_critical_value(self) -> Option<u64> {
        self.acceptance_start.checked_sub(1)
    }

    /// The smallest count of the upper tail, if there is one.
    pub fn upper_critical_value(self) -> Option<u64> {
        (self.acceptance_end <= self.n).then_some(self.acceptance_end)
    }

    /// The counts that retain H₀.
    pub fn acceptance_region(self) -> Range<u64> {
        self.acceptance_start..self.acceptance_end
    }

    /// Whether a count of `yes` yes answers rejects H₀.
    pub fn rejects(self, yes: u64) -> bool {
        !self.acceptance_region().contains(&yes)
    }

    /// Whether no count rejects H₀.
    pub fn is_empty(self) -> bool {
        self.acceptance_region() == (0..self.n + 1)
    }

    /// The probability of rejecting H₀ when each answer is a yes with probability `yes_probability`.
    pub fn probability(self, yes_probability: Probability) -> LnProbability {
        if self.acceptance_region().is_empty() {
            return LnProbability::ONE;
        }
        let distribution = Binomial::new(self.n, yes_probability);
        let lower_tail = distribution.cdf_exclusive(self.acceptance_start);
        let upper_tail = distribution.at_least(self.acceptance_end);
        lower_tail.saturating_add(upper_tail)
    }
}

/// The test of H₀: π = π₀ whose tails are as large as its level allows (Alghamdi et al., eq. 34).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ExactTest {
    /// How the answers are randomised.
    pub design: Design,
    /// The prevalence under H₀.
    pub null_prevalence: Probability,
    /// The significance level, which bounds the size.
    pub alpha: Level,
    /// The direction of H₁, in terms of the prevalence.
    pub alternative: Alternative,
}

impl ExactTest {
    /// The test of H₀: π = `null_prevalence` at level `alpha`.
    pub fn new(design: Design, null_prevalence: Probability, alpha: Level, alternative: Alternative) -> Self {
        Self {
            design,
            null_prevalence,
            alpha,
            alternative,
        }
    }

    /// P(yes) under H₀.
    pub fn null_yes_probability(&self) -> Probability {
        self.design.yes_probability(self.null_prevalence)
    }

    /// The direction of H₁ in terms of the count of yes answers. It is reversed if the design's slope is negative.
    pub fn count_alternative(&self) -> Alternative {
        if self.design.slope() < 0.0 {
            self.alternative.reversed()
        } else {
            self.alternative
        }
    }

    /// The maximum probability of one tail: α, or α/2 for a two-sided test.
    pub fn tail_level(&self) -> f64 {
        if self.alternative == Alternative::TwoSided {
            self.alpha.get() / 2.0
        } else {
            self.alpha.get()
        }
    }

    /// The rejection region for `n` answers. A tail whose probability equals its level is included.
    pub fn region(&self, n: u64) -> RejectionRegion {
        let distribution = Binomial::new(n, self.null_yes_probability());
        let max_ln_tail = self.tail_level().ln() + TIE_TOLERANCE;
        // The result is n + 1 if even the largest count is too probable.
        let find_upper_critical_value = |distribution: Binomial| {
            solve::find_partition_point(1..n + 1, |count| distribution.at_least(count).ln() <= max_ln_tail)
        };
        let direction = self.count_alternative();
        let at_most = match direction {
            Alternative::Greater => None,
            Alternative::Less | Alternative::TwoSided => {
                n.checked_sub(find_upper_critical_value(distribution.mirrored()))
            }
        };
        let at_least = match direction {
            Alternative::Less => None,
            Alternative::Greater | Alternative::TwoSided => Some(find_upper_critical_value(distribution)),
        };
        RejectionRegion::new(n, at_most, at_least)
    }

    /// The region for `n` answers in which `threshold` replaces one critical value.
    /// For a two-sided test, it replaces the one on its own side of the mean under H₀.
    pub fn region_from_threshold(&self, n: u64, threshold: u64) -> RejectionRegion {
        let default_region = self.region(n);
        let is_upper = match self.count_alternative() {
            Alternative::Greater => true,
            Alternative::Less => false,
            Alternative::TwoSided => threshold as f64 >= n as f64 * self.null_yes_probability().get(),
        };
        if is_upper {
            RejectionRegion::new(n, default_region.lower_critical_value(), Some(threshold))
        } else {
            RejectionRegion::new(n, Some(threshold), default_region.upper_critical_value())
        }
    }

    /// The probability of `region` under H₀. A value that equals α up to rounding error is returned as α.
    pub fn size(&self, region: RejectionRegion) -> f64 {
        let size = self.power(region, self.null_prevalence).get();
        let alpha = self.alpha.get();
        if (size / alpha - 1.0).abs() <= TIE_TOLERANCE {
            alpha
        } else {
            size
        }
    }

    /// The probability of `region` at `prevalence`.
    pub fn power(&self, region: RejectionRegion, prevalence: Probability) -> LnProbability {
        region.probability(self.design.yes_probability(prevalence))
    }

    /// The p-value. For a two-sided test it is twice the smaller tail, so that it agrees with [`Self::region`].
    pub fn p_value(&self, answers: Answers) -> LnProbability {
        let distribution = Binomial::new(answers.total(), self.null_yes_probability());
        let lower_tail = distribution.cdf(answers.yes());
        let upper_tail = distribution.at_least(answers.yes());
        match self.count_alternative() {
            Alternative::Greater => upper_tail,
            Alternative::Less => lower_tail,
            Alternative::TwoSided if lower_tail < upper_tail => lower_tail.doubled(),
            Alternative::TwoSided => upper_tail.doubled(),
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::random::SeededRng;
    use crate::stats::testing::{for_each_seed, to_level, to_probability};

    pub fn sample_item<T: Copy>(rng: &mut SeededRng, items: &[T]) -> T {
        items[rng.random_range(0..items.len())]
    }

    /// A test with a random design, null prevalence, alternative and level.
    pub fn sample_test(rng: &mut SeededRng) -> ExactTest {
        let design = Design::new(to_probability(rng.random()), to_probability(rng.random())).unwrap();
        let null_prevalence = to_probability(rng.random());
        let alternative = sample_item(rng, &[Alternative::Greater, Alternative::Less, Alternative::TwoSided]);
        let alpha = to_level(sample_item(rng, &[0.001, 0.05, 0.3]));
        ExactTest::new(design, null_prevalence, alpha, alternative)
    }

    const SAMPLE_SIZES: [u64; 5] = [1, 7, 60, 5000, 10_000_000];

    #[test]
    fn the_size_never_exceeds_alpha() {
        for_each_seed(300, |rng| {
            let test = sample_test(rng);
            let region = test.region(sample_item(rng, &SAMPLE_SIZES));
            assert!(test.size(region) <= test.alpha.get());
        });
    }

    #[test]
    fn the_region_agrees_with_the_p_value_at_its_boundaries() {
        for_each_seed(300, |rng| {
            let test = sample_test(rng);
            let n = sample_item(rng, &SAMPLE_SIZES);
            let region = test.region(n);
            for boundary in [region.acceptance_region().start, region.acceptance_region().end] {
                for yes_count in boundary.saturating_sub(1)..=boundary.min(n) {
                    let p_value = test.p_value(Answers::new(yes_count, n).unwrap());
                    assert_eq!(region.rejects(yes_count), p_value.get() <= test.alpha.get());
                }
            }
        });
    }

    #[test]
    fn a_tail_that_equals_alpha_belongs_to_the_region() {
        let test = ExactTest::new(
            Design::DIRECT,
            Probability::HALF,
            to_level(1.0 / 16.0),
            Alternative::Greater,
        );
        let region = test.region(4);
        assert_eq!(region.upper_critical_value(), Some(4));
        assert_eq!(test.size(region), 1.0 / 16.0);
    }
}
