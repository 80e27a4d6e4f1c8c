//! The bootstrap of a cut-point search, stratified by class, with out-of-bag validation.
//!
//! A resample is a multiplicity for each of the sorted cases, so each replicate takes O(n) and no sort.

use rand::RngExt;

use super::criterion::CutObjective;
use super::cutpoint::ClassCounts;
use super::{Confusion, CutCriterion, Direction, Scores};
use crate::stats::pace::Pace;
use crate::stats::random::{SeededRng, create_seeded_rng};

/// Separates the bootstrap's random stream from that of the permutation test, which has the same seed.
const STREAM_KEY: u64 = u64::MAX;
/// About a millisecond of work.
const DRAWS_PER_YIELD: usize = 1 << 16;

/// The best cut of one resample.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ResampledCut {
    /// The cut-point, midway between two neighbouring scores of the resample.
    pub point: f64,
    /// The side that is predicted positive.
    pub direction: Direction,
    /// How the cut classifies the cases that were not drawn. `None` if every case of a class was drawn.
    pub out_of_bag: Option<Confusion>,
}

/// A resample of one class.
struct ClassResample {
    /// Element k is the number of draws among the k lowest cases.
    cumulative_draws: Vec<u32>,
}

impl ClassResample {
    fn new(case_count: u32) -> Self {
        Self {
            cumulative_draws: vec![0; case_count as usize + 1],
        }
    }

    async fn redraw_cases(&mut self, rng: &mut SeededRng, pace: &impl Pace, progress: f64) {
        let multiplicities = &mut self.cumulative_draws[1..];
        multiplicities.fill(0);
        let case_count = multiplicities.len();
        for start in (0..case_count).step_by(DRAWS_PER_YIELD) {
            pace.yield_progress(progress).await;
            add_draws(multiplicities, DRAWS_PER_YIELD.min(case_count - start), rng);
        }
        accumulate_counts(multiplicities);
    }

    /// Counts the cases with a rank in `start..end` that were not drawn.
    fn count_out_of_bag(&self, start: u32, end: u32) -> u64 {
        let before = &self.cumulative_draws[start as usize..end as usize];
        let after = &self.cumulative_draws[start as usize + 1..];
        let count: u32 = before
            .iter()
            .zip(after)
            .map(|(before, after)| u32::from(before == after))
            .sum();
        count.into()
    }
}

// A browser optimizes a function between calls, so each hot loop of this file has a function of its own.
#[inline(never)]
fn add_draws(multiplicities: &mut [u32], draw_count: usize, rng: &mut SeededRng) {
    // A local copy keeps the generator's state in registers.
    let mut local_rng = rng.clone();
    let case_count = multiplicities.len() as u32;
    for _ in 0..draw_count {
        multiplicities[local_rng.random_range(0..case_count) as usize] += 1;
    }
    *rng = local_rng;
}

#[inline(never)]
fn accumulate_counts(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += *count;
        *count = total;
    }
}

struct StratifiedResample {
    negatives: ClassResample,
    positives: ClassResample,
}

impl StratifiedResample {
    /// Counts the draws among the lowest `cases` of each class.
    fn count_draws(&self, cases: ClassCounts) -> ClassCounts {
        ClassCounts {
            negative: self.negatives.cumulative_draws[cases.negative as usize],
            positive: self.positives.cumulative_draws[cases.positive as usize],
        }
    }
}

impl Scores {
    /// Repeats the search by `criterion`, direction included, on `replicate_count` resamples that keep the class sizes.
    ///
    /// A resample is omitted if it has no cut, because its scores are equal or none meets the constraint.
    pub async fn bootstrap_search(
        &self,
        criterion: CutCriterion,
        replicate_count: u64,
        seed: u64,
        pace: &impl Pace,
    ) -> Vec<ResampledCut> {
        let objective = CutObjective::new(criterion, self.totals);
        let mut rng = create_seeded_rng(seed, &[STREAM_KEY]);
        let mut resample = StratifiedResample {
            negatives: ClassResample::new(self.totals.negative),
            positives: ClassResample::new(self.totals.positive),
        };
        let mut cuts = Vec::new();
        for index in 0..replicate_count {
            let progress = index as f64 / replicate_count as f64;
            resample.negatives.redraw_cases(&mut rng, pace, progress).await;
            resample.positives.redraw_cases(&mut rng, pace, progress).await;
            cuts.extend(self.search_resample(&resample, objective));
        }
        cuts
    }

    #[inline(never)]
    fn search_resample(&self, resample: &StratifiedResample, objective: CutObjective) -> Option<ResampledCut> {
        let count_draws = |cases: &ClassCounts| resample.count_draws(*cases).total();
        // The indices of the lowest and the highest score that were drawn.
        let first_index = self.cumulative_counts.partition_point(|cases| count_draws(cases) == 0);
        let last_index = self
            .cumulative_counts
            .partition_point(|cases| count_draws(cases) < self.totals.total());
        // A score that was not drawn ties with the previous score, so it is never chosen.
        let count_below = |index: usize| resample.count_draws(self.cumulative_counts[index]);
        let best = self.search_cuts(objective, first_index..last_index, count_below)?;
        let best_index = best.index;
        let direction = best.direction;

        let draws_below = count_draws(&self.cumulative_counts[best_index]);
        let next_index = self
            .cumulative_counts
            .partition_point(|cases| count_draws(cases) <= draws_below);
        let point = self.values[best_index].midpoint(self.values[next_index]);
        // Scores that were not drawn may lie between the two that the cut separates. Those below the middle rank
        // count as below, so that no rate depends on the scale of the score.
        let skipped_below_count = (next_index - best_index - 1) / 2;
        let cases_below = self.cumulative_counts[best_index + skipped_below_count];
        Some(ResampledCut {
            point,
            direction,
            out_of_bag: self.classify_out_of_bag(resample, cases_below, direction),
        })
    }

    fn classify_out_of_bag(
        &self,
        resample: &StratifiedResample,
        cases_below: ClassCounts,
        direction: Direction,
    ) -> Option<Confusion> {
        let negatives_below = resample.negatives.count_out_of_bag(0, cases_below.negative);
        let negatives_above = resample
            .negatives
            .count_out_of_bag(cases_below.negative, self.totals.negative);
        let positives_below = resample.positives.count_out_of_bag(0, cases_below.positive);
        let positives_above = resample
            .positives
            .count_out_of_bag(cases_below.positive, self.totals.positive);
        let cells = match direction {
            Direction::Above => [negatives_below, negatives_above, positives_below, positives_above],
            Direction::Below => [negatives_above, negatives_below, positives_above, positives_below],
        };
        Confusion::new(cells).ok()
    }
}
