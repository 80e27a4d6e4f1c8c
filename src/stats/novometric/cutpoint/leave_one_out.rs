//! The leave-one-out validation of the best cut-point, in time linear in the distinct scores.

use super::{ClassCounts, CutRank, Direction, Scores};
use crate::stats::novometric::Confusion;

/// A score within this relative distance of a midpoint counts as on it, so that a change of units changes no result.
const MIDPOINT_TOLERANCE: f64 = 8.0 * f64::EPSILON;

impl Scores {
    /// Classifies each case by the best cut of all the others. Returns `None` if a class has only one case.
    pub fn leave_one_out(&self) -> Option<Confusion> {
        if self.totals.negative < 2 || self.totals.positive < 2 {
            return None;
        }
        let fp = self.count_left_out_predicted_positive(false);
        let tp = self.count_left_out_predicted_positive(true);
        let cells = [self.totals.negative - fp, fp, self.totals.positive - tp, tp];
        Confusion::new(cells.map(u64::from)).ok()
    }

    /// Counts the cases of one actual class that are predicted positive when left out.
    ///
    /// Leaving out a case shifts the scaled ESS of every cut above it by one amount, so a prefix maximum and a suffix
    /// maximum give every case's best cut.
    fn count_left_out_predicted_positive(&self, is_positive_class: bool) -> u32 {
        let mut totals = self.totals;
        let shift = if is_positive_class {
            totals.positive -= 1;
            i64::from(totals.negative)
        } else {
            totals.negative -= 1;
            -i64::from(totals.positive)
        };
        let mut suffix_maxima = vec![CutRank::MIN; self.values.len()];
        for index in (0..self.cut_count()).rev() {
            suffix_maxima[index] = suffix_maxima[index + 1].max(self.rank_cut(index, totals, shift));
        }

        let mut predicted_positive_count = 0;
        // The best of the cuts below the current score, and of those below the previous score.
        let mut prefix_maximum = CutRank::MIN;
        let mut previous_prefix_maximum = CutRank::MIN;
        let mut previous_counts = ClassCounts::default();
        for (index, &counts) in self.cumulative_counts.iter().enumerate() {
            let is_unique_score = counts.total() == previous_counts.total() + 1;
            // Leaving out a unique score at either end removes the cut beside it.
            let best_rank = if is_unique_score && index == 0 {
                suffix_maxima[1]
            } else if is_unique_score && index == self.cut_count() {
                previous_prefix_maximum
            } else {
                prefix_maximum.max(suffix_maxima[index])
            };
            // If the other cases have no cut, the case counts as misclassified.
            let is_predicted_positive = if best_rank == CutRank::MIN {
                !is_positive_class
            } else {
                self.predicts_positive(best_rank, index, is_unique_score)
            };
            let case_count = if is_positive_class {
                counts.positive - previous_counts.positive
            } else {
                counts.negative - previous_counts.negative
            };
            if is_predicted_positive {
                predicted_positive_count += case_count;
            }
            previous_prefix_maximum = prefix_maximum;
            prefix_maximum = prefix_maximum.max(self.rank_cut(index, totals, 0));
            previous_counts = counts;
        }
        predicted_positive_count
    }

    /// Whether the cut `rank`, found without a case of the score at `score_index`, predicts that case positive.
    fn predicts_positive(&self, rank: CutRank, score_index: usize, is_unique_score: bool) -> bool {
        // Without a unique score, the cut beside it moves to the midpoint of its two neighbours.
        let is_above_cut = if is_unique_score && rank.index() + 1 == score_index {
            self.exceeds_neighbour_midpoint(score_index)
        } else {
            rank.index() < score_index
        };
        is_above_cut == (rank.direction() == Direction::Above)
    }

    fn exceeds_neighbour_midpoint(&self, score_index: usize) -> bool {
        let previous = self.values[score_index - 1];
        let next = self.values[score_index + 1];
        exceeds_midpoint(self.values[score_index], previous, next)
    }
}

/// Whether `score` is above the midpoint of `lower` and `upper` by more than rounding error.
fn exceeds_midpoint(score: f64, lower: f64, upper: f64) -> bool {
    score - lower.midpoint(upper) > MIDPOINT_TOLERANCE * lower.abs().max(upper.abs())
}
