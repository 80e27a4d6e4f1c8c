//! The area under the ROC curve (AUC) and its variance, by DeLong, DeLong and Clarke-Pearson (1988).
//!
//! A case's placement is the proportion of the other class that it is ordered correctly against, with ties as ½. The
//! AUC is the mean placement of either class, and its variance is s₊²/n₊ + s₋²/n₋, where s² is the sample variance of
//! a class's placements.

use super::cutpoint::ClassCounts;
use super::{Direction, Scores};
use crate::stats::dist::{ChiSquared, normal_inverse_sf};
use crate::stats::{Bounds, Level, LnProbability};

/// A variance of a difference of AUCs below this is rounding error: placements are accurate to about 10⁻¹⁶.
const MIN_DIFFERENCE_VARIANCE: f64 = 1e-28;

/// A confidence interval for an AUC, with the method that applies to the data.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AucInterval {
    /// AUC ± z × DeLong's standard error, clamped to [0, 1].
    DeLong(Bounds),
    /// The classes do not overlap, so DeLong's variance is 0. The data hold k = min(n₊, n₋) independent pairs, which
    /// are all ordered correctly with probability at most AUCᵏ. Equating that to the tail probability gives the limit.
    Separated(Bounds),
    /// A class has one case, so its variance is undefined.
    SingleCase,
}

/// The area under an empirical ROC curve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AucEstimate {
    /// The proportion of positive–negative pairs that are ordered correctly, with ties as ½.
    pub value: f64,
    /// DeLong's variance, or `None` if a class has one case.
    pub variance: Option<f64>,
    /// The confidence interval, which never has zero width.
    pub interval: AucInterval,
}

/// The cases that share one score.
struct ScoreGroup {
    counts: ClassCounts,
    /// The placement of each positive case, for [`Direction::Above`].
    positive_placement: f64,
    /// The placement of each negative case, for [`Direction::Above`].
    negative_placement: f64,
}

impl Scores {
    /// Estimates the AUC with the scores in `direction` as positive, and its interval at the level `confidence`.
    pub fn estimate_auc(&self, direction: Direction, confidence: Level) -> AucEstimate {
        let auc_above = self.compute_auc_above();
        let value = orient_proportion(auc_above, direction);
        let min_class_size = self.totals.negative.min(self.totals.positive);
        if min_class_size < 2 {
            return AucEstimate {
                value,
                variance: None,
                interval: AucInterval::SingleCase,
            };
        }
        let variance = self.compute_auc_variance(auc_above);
        let interval = if variance > 0.0 {
            let margin = normal_inverse_sf(confidence.tail_probability()) * variance.sqrt();
            AucInterval::DeLong(Bounds::between(value - margin, value + margin).map(|limit| limit.clamp(0.0, 1.0)))
        } else {
            let limit = confidence.tail_probability().powf(f64::from(min_class_size).recip());
            let limit = if value > 0.5 { limit } else { 1.0 - limit };
            AucInterval::Separated(Bounds::between(limit, value))
        };
        AucEstimate {
            value,
            variance: Some(variance),
            interval,
        }
    }

    /// The placement of a case of these data, given its `score` and class.
    ///
    /// # Panics
    ///
    /// If `score` exceeds every score of the data.
    pub fn find_placement(&self, score: f64, is_positive: bool, direction: Direction) -> f64 {
        let group = self.get_tie_group(self.values.partition_point(|&value| value < score));
        let placement = if is_positive {
            group.positive_placement
        } else {
            group.negative_placement
        };
        orient_proportion(placement, direction)
    }

    fn compute_auc_above(&self) -> f64 {
        let placement_sum: f64 = (0..self.cumulative_counts.len())
            .map(|index| self.get_tie_group(index))
            .map(|group| f64::from(group.counts.positive) * group.positive_placement)
            .sum();
        placement_sum / f64::from(self.totals.positive)
    }

    fn compute_auc_variance(&self, auc_above: f64) -> f64 {
        let mut positive_square_sum = 0.0;
        let mut negative_square_sum = 0.0;
        for index in 0..self.cumulative_counts.len() {
            let group = self.get_tie_group(index);
            positive_square_sum += f64::from(group.counts.positive) * (group.positive_placement - auc_above).powi(2);
            negative_square_sum += f64::from(group.counts.negative) * (group.negative_placement - auc_above).powi(2);
        }
        compute_variance_of_mean(positive_square_sum, self.totals.positive)
            + compute_variance_of_mean(negative_square_sum, self.totals.negative)
    }

    fn get_tie_group(&self, score_index: usize) -> ScoreGroup {
        let through = self.cumulative_counts[score_index];
        let below = match score_index.checked_sub(1) {
            Some(previous_index) => self.cumulative_counts[previous_index],
            None => ClassCounts::default(),
        };
        let negative_midrank = f64::from(below.negative).midpoint(f64::from(through.negative));
        let positive_midrank = f64::from(below.positive).midpoint(f64::from(through.positive));
        ScoreGroup {
            counts: ClassCounts {
                negative: through.negative - below.negative,
                positive: through.positive - below.positive,
            },
            positive_placement: negative_midrank / f64::from(self.totals.negative),
            negative_placement: 1.0 - positive_midrank / f64::from(self.totals.positive),
        }
    }
}

/// DeLong's test that two markers on the same cases have equal AUCs. The variance of the difference is that of an AUC,
/// with each placement replaced by the difference of the case's two placements.
#[derive(Debug, Clone, Default)]
pub struct PairedAucTest {
    auc_difference: f64,
    counts: ClassCounts,
    positive_square_sum: f64,
    negative_square_sum: f64,
}

impl PairedAucTest {
    /// A test of `auc_difference`, the first AUC minus the second, with no cases yet.
    pub fn new(auc_difference: f64) -> Self {
        Self {
            auc_difference,
            ..Self::default()
        }
    }

    /// Adds a case, given its placement on the first marker minus that on the second.
    pub fn add_case(&mut self, is_positive: bool, placement_difference: f64) {
        let square = (placement_difference - self.auc_difference).powi(2);
        if is_positive {
            self.counts.positive += 1;
            self.positive_square_sum += square;
        } else {
            self.counts.negative += 1;
            self.negative_square_sum += square;
        }
    }

    /// The two-sided p-value. Returns `None` if a class has fewer than two cases, or if the variance is 0.
    pub fn compute_p_value(&self) -> Option<LnProbability> {
        if self.counts.positive.min(self.counts.negative) < 2 {
            return None;
        }
        let variance = compute_variance_of_mean(self.positive_square_sum, self.counts.positive)
            + compute_variance_of_mean(self.negative_square_sum, self.counts.negative);
        if variance < MIN_DIFFERENCE_VARIANCE {
            return None;
        }
        Some(
            ChiSquared { df: 1.0 }
                .tails(self.auc_difference.powi(2) / variance)
                .upper,
        )
    }
}

/// Converts an AUC or a placement for [`Direction::Above`] to `direction`.
fn orient_proportion(proportion: f64, direction: Direction) -> f64 {
    match direction {
        Direction::Above => proportion,
        Direction::Below => 1.0 - proportion,
    }
}

/// s²/n, from the sum of squared deviations of `case_count` values.
fn compute_variance_of_mean(square_sum: f64, case_count: u32) -> f64 {
    let n = f64::from(case_count);
    square_sum / (n * (n - 1.0))
}
