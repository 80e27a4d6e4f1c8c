//! The permutation test of a best cut-point, which repeats the search with the classes permuted.

use std::ops::Range;

use rand::RngExt;

use super::Scores;
use super::cutpoint::ClassCounts;
use crate::stats::LnProbability;
use crate::stats::dist::Hypergeometric;
use crate::stats::pace::Pace;
use crate::stats::random::{self, SeededRng};

/// Up to this many cases, drawing each one's class is faster than bisecting with hypergeometric draws.
const MAX_SEQUENTIAL_CASE_COUNT: u32 = 96;
/// Yielding reads a clock, which costs as much as a small permutation.
const PERMUTATIONS_PER_YIELD: u64 = 16;

/// The result of [`Scores::run_permutation_test`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PermutationTest {
    /// The number of random permutations.
    pub permutation_count: u64,
    /// The number of them whose best ESS is at least the observed one.
    pub exceedance_count: u64,
    /// (`exceedance_count` + 1) / (`permutation_count` + 1), which counts the observed data as one permutation.
    pub p_value: LnProbability,
}

/// A permutation is a lattice path of cumulative class counts. It is drawn by bisection, and only where it could
/// reach the observed ESS.
struct PathSampler<'a> {
    scores: &'a Scores,
    observed_scaled_ess: i64,
    rng: SeededRng,
}

impl PathSampler<'_> {
    fn reaches_observed_ess(&self, counts: ClassCounts) -> bool {
        let scaled_ess = counts.compute_scaled_ess(self.scores.totals);
        self.scores
            .signs
            .iter()
            .any(|sign| sign * scaled_ess >= self.observed_scaled_ess)
    }

    /// Whether some path from `start` to `end` reaches the observed ESS. The extreme paths pass through the corners.
    fn can_reach_observed_ess(&self, start: ClassCounts, end: ClassCounts) -> bool {
        self.reaches_observed_ess(ClassCounts {
            negative: end.negative,
            positive: start.positive,
        }) || self.reaches_observed_ess(ClassCounts {
            negative: start.negative,
            positive: end.positive,
        })
    }

    /// Draws a path from `start` to `end`, and returns whether it reaches the observed ESS at one of `cut_indices`.
    fn draw_by_bisection(&mut self, cut_indices: Range<usize>, start: ClassCounts, end: ClassCounts) -> bool {
        if cut_indices.is_empty() || !self.can_reach_observed_ess(start, end) {
            return false;
        }
        let negative_count = end.negative - start.negative;
        let positive_count = end.positive - start.positive;
        if negative_count + positive_count <= MAX_SEQUENTIAL_CASE_COUNT {
            return self.draw_sequentially(cut_indices, start, end);
        }
        let middle_index = cut_indices.start.midpoint(cut_indices.end - 1);
        let draw_count = self.scores.cumulative_counts[middle_index].total() - start.total();
        let distribution = Hypergeometric::new(positive_count.into(), negative_count.into(), draw_count.into())
            .expect("the middle cut lies between start and end");
        let drawn_positive_count = random::sample_discrete(&mut self.rng, &distribution) as u32;
        let middle = ClassCounts {
            negative: start.negative + draw_count - drawn_positive_count,
            positive: start.positive + drawn_positive_count,
        };
        self.reaches_observed_ess(middle)
            || self.draw_by_bisection(cut_indices.start..middle_index, start, middle)
            || self.draw_by_bisection(middle_index + 1..cut_indices.end, middle, end)
    }

    /// As [`Self::draw_by_bisection`], one case at a time.
    fn draw_sequentially(&mut self, cut_indices: Range<usize>, start: ClassCounts, end: ClassCounts) -> bool {
        let mut counts = start;
        for cumulative_counts in &self.scores.cumulative_counts[cut_indices] {
            for case_index in counts.total()..cumulative_counts.total() {
                let is_positive = self.rng.random_range(0..end.total() - case_index) < end.positive - counts.positive;
                // A branch on a random class would be mispredicted half the time.
                counts.positive += u32::from(is_positive);
                counts.negative += u32::from(!is_positive);
            }
            if self.reaches_observed_ess(counts) {
                return true;
            }
        }
        false
    }
}

impl Scores {
    /// Tests whether the best cut beats chance, by repeating the search on `permutation_count` permutations of the
    /// classes. Unlike Fisher's test of the best cut's table, it allows for the search.
    pub async fn run_permutation_test(&self, permutation_count: u64, seed: u64, pace: &impl Pace) -> PermutationTest {
        let mut sampler = PathSampler {
            scores: self,
            observed_scaled_ess: self.find_max_scaled_ess(),
            rng: random::create_seeded_rng(seed, &[]),
        };
        let mut exceedance_count = 0;
        for index in 0..permutation_count {
            if sampler.draw_by_bisection(0..self.cut_count(), ClassCounts::default(), self.totals) {
                exceedance_count += 1;
            }
            if index.is_multiple_of(PERMUTATIONS_PER_YIELD) {
                pace.yield_progress(index as f64 / permutation_count as f64).await;
            }
        }
        let p_value = (exceedance_count + 1) as f64 / (permutation_count + 1) as f64;
        PermutationTest {
            permutation_count,
            exceedance_count,
            p_value: LnProbability::from_ln(p_value.ln()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::pace::{Unpaced, finish};
    use crate::stats::testing::{assert_close, assert_within, for_each_seed};

    /// The best |ESS| is Smirnov's statistic, whose exact tail is the probability that a lattice path leaves a band.
    fn compute_exact_p_value(sorted_scores: &[f64], positive_count: usize, ess: f64) -> f64 {
        const TIE_TOLERANCE: f64 = 1e-9;
        let case_count = sorted_scores.len();
        // The probability of each number of positives so far, on the paths that are still inside the band.
        let mut probabilities = vec![0.0; positive_count + 2];
        probabilities[0] = 1.0;
        for index in 0..case_count {
            for count in (0..=positive_count.min(index)).rev() {
                let transition = probabilities[count] * (positive_count - count) as f64 / (case_count - index) as f64;
                probabilities[count + 1] += transition;
                probabilities[count] -= transition;
            }
            if index + 1 == case_count || sorted_scores[index] == sorted_scores[index + 1] {
                continue;
            }
            for (count, probability) in probabilities[..=positive_count].iter_mut().enumerate() {
                let positive_cdf = count as f64 / positive_count as f64;
                let negative_cdf = ((index + 1) as f64 - count as f64) / (case_count - positive_count) as f64;
                if 100.0 * (positive_cdf - negative_cdf).abs() >= ess - TIE_TOLERANCE {
                    *probability = 0.0;
                }
            }
        }
        1.0 - probabilities[positive_count]
    }

    #[test]
    fn exceedance_rate_matches_the_exact_p_value() {
        const PERMUTATION_COUNT: u64 = 10_000;
        for_each_seed(24, |rng| {
            let case_count: usize = [12, 90, 400, 2500][rng.random_range(0..4)];
            let score_count = [3, 40, 1_000_000][rng.random_range(0..3)];
            let mut values: Vec<f64> = (0..case_count)
                .map(|_| f64::from(rng.random_range(0..score_count)))
                .collect();
            let positive_count = case_count.div_ceil(3);
            let scores = Scores::new(
                values[positive_count..].to_vec(),
                values[..positive_count].to_vec(),
                None,
            )
            .unwrap();
            values.sort_by(f64::total_cmp);
            let expected = compute_exact_p_value(&values, positive_count, scores.best().table.ess());
            let standard_error = (expected * (1.0 - expected) / PERMUTATION_COUNT as f64).abs().sqrt();

            let test = finish(scores.run_permutation_test(PERMUTATION_COUNT, rng.random(), &Unpaced));
            let rate = test.exceedance_count as f64 / PERMUTATION_COUNT as f64;
            assert_within(rate, expected, 4.0 * standard_error + 1e-9);
        });
    }

    #[test]
    fn p_value_counts_the_observed_data_as_a_permutation() {
        // Only 2 of the C(60, 30) assignments separate the classes as perfectly.
        let negatives = (0..30).map(f64::from).collect();
        let positives = (30..60).map(f64::from).collect();
        let scores = Scores::new(negatives, positives, None).unwrap();
        let test = finish(scores.run_permutation_test(99, 1, &Unpaced));
        assert_eq!(test.exceedance_count, 0);
        assert_close(test.p_value.get(), 0.01, 1e-14);
    }
}
