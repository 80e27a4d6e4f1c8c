//! Nonparametric predictive inference (NPI) for the decision of a repeat survey.
//!
//! Given s yes answers of n, each ordering of the n original and m new respondents confines the new count
//! to [L, U]. With J the number of original respondents before the c-th new one, P(L ≥ c) = P(J < s) and
//! P(U ≥ c) = P(J ≤ s), so one cumulative sum serves every s.

use std::ops::RangeInclusive;

use super::RejectionRegion;
use crate::stats::Bounds;
use crate::stats::dist::{Discrete, Hypergeometric, NegativeHypergeometric};
use crate::stats::probability::clamp_to_open_unit_interval;

/// The lower and upper probability that a repeat survey reaches the same decision (RP).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reproducibility {
    original: RejectionRegion,
    repeat: RejectionRegion,
}

/// P(X ≥ c) and P(X < c), where X is L or U. Each is summed separately, so both keep their relative precision.
#[derive(Clone, Copy)]
struct ThresholdTails {
    at_least: f64,
    below: f64,
}

/// P(X ≥ c₁) − P(Y ≥ c₂) from the tails of X at c₁ and of Y at c₂. It subtracts the smaller tails, to limit cancellation.
fn subtract_tails(minuend: ThresholdTails, subtrahend: ThresholdTails) -> f64 {
    if minuend.at_least < subtrahend.below {
        minuend.at_least - subtrahend.at_least
    } else {
        subtrahend.below - minuend.below
    }
}

/// The orderings whose [L, U] intersects both tails of a two-sided region, with critical values l and h.
///
/// P(L ≤ l and U ≥ h) = C(s + l, s) C(n − s + m − h, n − s) / C(n + m, n). This is a hypergeometric probability for a
/// population of n + m − (h − l), times the factor C(n + m − (h − l), n) / C(n + m, n).
struct TailOverlap {
    original_size: u64,
    /// l.
    lower_offset: u64,
    /// m − h.
    upper_offset: u64,
    ln_factor: f64,
}

impl TailOverlap {
    /// Returns `None` if the probability is 0 for every s.
    fn new(original_size: u64, repeat: RejectionRegion) -> Option<Self> {
        let lower = repeat.lower_critical_value()?;
        let upper = repeat.upper_critical_value()?;
        let gap = upper - lower;
        let ln_factor = Hypergeometric::of_table([[0, original_size], [gap, repeat.n() - gap]])
            .pmf(0)
            .ln();
        if ln_factor.exp() == 0.0 {
            return None;
        }
        Some(Self {
            original_size,
            lower_offset: lower,
            upper_offset: repeat.n() - upper,
            ln_factor,
        })
    }

    fn compute_probability(&self, yes_count: u64) -> f64 {
        let no_count = self.original_size - yes_count;
        let distribution = Hypergeometric::of_table([[yes_count, no_count], [self.lower_offset, self.upper_offset]]);
        (distribution.pmf(yes_count).ln() + self.ln_factor).exp()
    }
}

impl Reproducibility {
    /// For a repeat that may have a different size and rejection region.
    pub fn new(original: RejectionRegion, repeat: RejectionRegion) -> Self {
        Self { original, repeat }
    }

    /// For a repeat with the same size and rejection region.
    pub fn of(region: RejectionRegion) -> Self {
        Self::new(region, region)
    }

    /// The rejection region of the original survey.
    pub fn original(&self) -> RejectionRegion {
        self.original
    }

    /// The rejection region of the repeat.
    pub fn repeat(&self) -> RejectionRegion {
        self.repeat
    }

    /// RP after `yes` yes answers.
    ///
    /// # Panics
    /// If `yes` exceeds the sample size.
    pub fn at(&self, yes: u64) -> Bounds {
        self.over(yes..=yes)[0]
    }

    /// RP for each of `counts` that does not exceed the sample size n, in O(length + √n) time.
    pub fn over(&self, counts: RangeInclusive<u64>) -> Vec<Bounds> {
        let counts = *counts.start()..=self.original.n().min(*counts.end());
        let acceptance = self.repeat.acceptance_region();
        let start_tails = self.compute_tails(acceptance.start, &counts);
        let end_tails = self.compute_tails(acceptance.end, &counts);
        let overlap = TailOverlap::new(self.original.n(), self.repeat);
        let compute_bounds = |(index, yes_count): (usize, u64)| {
            // U for s yes answers has the distribution of L for s + 1.
            let l_at_start = start_tails[index];
            let u_at_start = start_tails[index + 1];
            let l_at_end = end_tails[index];
            let u_at_end = end_tails[index + 1];
            // Without this correction, orderings that intersect both tails would be counted twice.
            let overlap = overlap
                .as_ref()
                .map_or(0.0, |overlap| overlap.compute_probability(yes_count));
            let bounds = if self.original.rejects(yes_count) {
                Bounds {
                    lower: u_at_start.below + l_at_end.at_least,
                    upper: l_at_start.below + u_at_end.at_least - overlap,
                }
            } else {
                Bounds {
                    lower: subtract_tails(l_at_start, u_at_end) + overlap,
                    upper: subtract_tails(u_at_start, l_at_end),
                }
            };
            self.apply_exact_limits(yes_count, bounds)
        };
        counts.enumerate().map(compute_bounds).collect()
    }

    /// Sets the bounds that are mathematically 0 or 1 to those values, and clamps the others to (0, 1).
    fn apply_exact_limits(&self, yes_count: u64, bounds: Bounds) -> Bounds {
        let original_rejects = self.original.rejects(yes_count);
        let agrees = |repeat_count: u64| self.repeat.rejects(repeat_count) == original_rejects;
        let is_repeat_decision_constant = self.repeat.is_empty() || self.repeat.acceptance_region().is_empty();
        if is_repeat_decision_constant {
            let rp = if agrees(0) { 1.0 } else { 0.0 };
            return Bounds { lower: rp, upper: rp };
        }
        let lower = clamp_to_open_unit_interval(bounds.lower.min(bounds.upper));
        let upper = clamp_to_open_unit_interval(bounds.upper);
        // In every ordering, L = 0 if s = 0, and U = m if s = n.
        let always_possible_count = if yes_count == 0 {
            0
        } else if yes_count == self.original.n() {
            self.repeat.n()
        } else {
            return Bounds { lower, upper };
        };
        if agrees(always_possible_count) {
            Bounds { lower, upper: 1.0 }
        } else {
            Bounds { lower: 0.0, upper }
        }
    }

    /// The tails of L at `threshold`, for each s in `counts` and for the s that follows them.
    fn compute_tails(&self, threshold: u64, counts: &RangeInclusive<u64>) -> Vec<ThresholdTails> {
        let first = *counts.start();
        let last = counts.end() + 1;
        let length = (last + 1).saturating_sub(first) as usize;
        let Ok(distribution) = NegativeHypergeometric::new(self.repeat.n(), self.original.n(), threshold) else {
            // The threshold is 0, which every count reaches, or m + 1, which none does.
            let at_least = if threshold == 0 { 1.0 } else { 0.0 };
            let below = 1.0 - at_least;
            return vec![ThresholdTails { at_least, below }; length];
        };
        let pmf = distribution.truncated_pmf_in(counts.clone(), 0.0);
        // `at_least` accumulates upwards from the first s, and `below` downwards from the last.
        let initial_tails = ThresholdTails {
            at_least: distribution.cdf_exclusive(first).ln().exp(),
            below: distribution.at_least(last).ln().exp(),
        };
        let mut tails = vec![initial_tails; length];
        for index in 1..length {
            tails[index].at_least = tails[index - 1].at_least + pmf.get(first + index as u64 - 1);
        }
        for index in (1..length).rev() {
            tails[index - 1].below = tails[index].below + pmf.get(first + index as u64 - 1);
        }
        tails
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::random::SeededRng;
    use crate::stats::rrt::exact_test::tests::sample_test;
    use crate::stats::testing::{assert_close, for_each_seed};

    /// RP from its definition, by enumerating the orderings of the original and the new respondents.
    fn enumerate_rp(original: RejectionRegion, repeat: RejectionRegion, yes_count: u64) -> Bounds {
        let total_size = original.n() + repeat.n();
        let mut ordering_count = 0.0;
        let mut certain_count = 0.0;
        let mut possible_count = 0.0;
        // A set bit is the position of an original respondent.
        for ordering in 0_u64..1 << total_size {
            if u64::from(ordering.count_ones()) != original.n() {
                continue;
            }
            let original_positions = (0..total_size).filter(|position| ordering >> position & 1 == 1);
            let mut preceding_new_counts = vec![0];
            for (rank, position) in original_positions.enumerate() {
                preceding_new_counts.push(position - rank as u64);
            }
            preceding_new_counts.push(repeat.n());

            let index = yes_count as usize;
            let repeat_counts = preceding_new_counts[index]..=preceding_new_counts[index + 1];
            let agrees = |count| repeat.rejects(count) == original.rejects(yes_count);
            ordering_count += 1.0;
            if repeat_counts.clone().all(agrees) {
                certain_count += 1.0;
            }
            if repeat_counts.clone().any(agrees) {
                possible_count += 1.0;
            }
        }
        Bounds {
            lower: certain_count / ordering_count,
            upper: possible_count / ordering_count,
        }
    }

    fn sample_small_region(rng: &mut SeededRng) -> RejectionRegion {
        let n = rng.random_range(1..=7);
        let mut sample_critical_value = || rng.random_bool(0.7).then(|| rng.random_range(0..=n));
        RejectionRegion::new(n, sample_critical_value(), sample_critical_value())
    }

    #[test]
    fn bounds_equal_an_enumeration_of_all_orderings() {
        for_each_seed(400, |rng| {
            let original = sample_small_region(rng);
            let repeat = sample_small_region(rng);
            let bounds = Reproducibility::new(original, repeat).over(0..=original.n());
            for (yes_count, actual) in (0..).zip(bounds) {
                let expected = enumerate_rp(original, repeat, yes_count);
                assert_close(actual.lower, expected.lower, 1e-11);
                assert_close(actual.upper, expected.upper, 1e-11);
            }
        });
    }

    #[test]
    fn bounds_are_ordered_within_the_unit_interval() {
        for_each_seed(100, |rng| {
            let test = sample_test(rng);
            let original = test.region(rng.random_range(1..3000));
            let repeat = test.region(rng.random_range(1..3000));
            for rp in Reproducibility::new(original, repeat).over(0..=original.n()) {
                assert!(0.0 <= rp.lower && rp.lower <= rp.upper && rp.upper <= 1.0, "{rp:?}");
            }
        });
    }
}
