//! Wilcoxon's signed-rank test and the Mann-Whitney test.

use super::decision::{DecisionRule, MonteCarloConfig, NpiBounds, PointEstimate, TestResult};
use super::hodges_lehmann::PairwiseSums;
use super::rank_null::{Midranks, RankNull};
use super::rank_recurrence::{count_orderings, is_recurrence_applicable};
use super::rank_sampling::sample_orderings;
use super::ranked_data::{RankDesign, RankedData};
use crate::stats::pace::Pace;
use crate::stats::{Alternative, Bounds, Error, Level};

/// A rank test on observed data. Its null distribution is conditional on the ties.
#[derive(Debug, Clone)]
pub struct RankTest {
    samples: Vec<Vec<f64>>,
    sizes: Vec<u64>,
    data: RankedData,
    null: RankNull,
    rule: DecisionRule,
}

impl RankTest {
    /// The signed-rank test of finite `differences` against 0.
    ///
    /// # Errors
    ///
    /// [`Error::ZeroCount`] if there is no difference.
    pub fn signed_rank(differences: &[f64], rule: DecisionRule) -> Result<Self, Error> {
        Self::new(RankDesign::SignedRank, &[differences], rule)
    }

    /// The Mann-Whitney test of the finite values `first` against `second`.
    ///
    /// # Errors
    ///
    /// [`Error::ZeroCount`] if a group is empty.
    pub fn mann_whitney(first: &[f64], second: &[f64], rule: DecisionRule) -> Result<Self, Error> {
        Self::new(RankDesign::MannWhitney, &[first, second], rule)
    }

    fn new(design: RankDesign, unsorted_samples: &[&[f64]], rule: DecisionRule) -> Result<Self, Error> {
        let mut samples = Vec::new();
        for values in unsorted_samples {
            if values.is_empty() {
                return Err(Error::ZeroCount { parameter: "size" });
            }
            // Adding 0 turns −0 into 0.
            let mut sample: Vec<f64> = values.iter().map(|value| value + 0.0).collect();
            sample.sort_unstable_by(f64::total_cmp);
            samples.push(sample);
        }
        let sizes: Vec<u64> = samples.iter().map(|sample| sample.len() as u64).collect();
        let data = RankedData::new(design, &samples);
        let null = compute_null(&data, &sizes);
        Ok(Self {
            samples,
            sizes,
            data,
            null,
            rule,
        })
    }

    /// W, the sum of the positive ranks, or U, the number of pairs in which the first group is higher.
    pub fn statistic(&self) -> f64 {
        self.data.design.compute_statistic(&self.data.groups) as f64 / 2.0
    }

    /// Whether the p-value is from the permutation distribution. Large samples use the normal approximation.
    pub fn has_exact_p_value(&self) -> bool {
        self.null.is_exact()
    }

    /// Whether a difference is 0, or a value occurs with both signs or in both groups.
    pub fn has_ties_across_sides(&self) -> bool {
        self.data.has_ties_across_sides()
    }

    /// Runs the test on the observed data.
    pub fn compute_result(&self) -> TestResult {
        let statistic = self.data.design.compute_statistic(&self.data.groups);
        self.rule.evaluate(self.null.compute_p_values(statistic))
    }

    /// The Hodges–Lehmann estimate, with the interval that inverts the test without ties.
    pub fn compute_estimate(&self) -> PointEstimate {
        let design = self.data.design;
        let lower_tail_rule = DecisionRule {
            alternative: Alternative::Less,
            alpha: Level::new_clamped(self.rule.tail_level()),
        };
        let critical = if self.data.groups[0].size() == 0 && self.data.groups.iter().all(|group| group.size() <= 1) {
            self.null.find_critical_values(lower_tail_rule)
        } else {
            let ranks = Midranks::without_ties(self.sizes.iter().sum());
            RankNull::new(design, &ranks, &self.sizes).find_critical_values(lower_tail_rule)
        };
        let sums = PairwiseSums::new(design, &self.samples);
        let sum_count = critical.max / 2;
        let lower_median = sums.find_order_statistic(sum_count.div_ceil(2));
        let upper_median = sums.find_order_statistic(sum_count / 2 + 1);
        let limit_rank = critical.low_end.div_ceil(2);
        PointEstimate {
            value: lower_median.midpoint(upper_median),
            interval: (limit_rank > 0).then(|| Bounds {
                lower: sums.find_order_statistic(limit_rank),
                upper: sums.find_order_statistic(sum_count + 1 - limit_rank),
            }),
        }
    }

    /// RP for a repeat with one of `repeat_sizes` for each sample, or `None` if it is too small to reject.
    ///
    /// All orderings are counted where the recurrence applies. Otherwise they are sampled as `config` says.
    pub async fn compute_rp(
        &self,
        repeat_sizes: &[u64],
        config: MonteCarloConfig,
        pace: &impl Pace,
    ) -> Option<NpiBounds> {
        if repeat_sizes.contains(&0) {
            return None;
        }
        let original = self.compute_result().decision;
        let null = if repeat_sizes == self.sizes {
            &self.null
        } else {
            &compute_null(&self.data, repeat_sizes)
        };
        let critical = null.find_critical_values(self.rule);
        if !critical.is_informative(original) {
            return None;
        }
        if is_recurrence_applicable(&self.data, repeat_sizes) {
            return Some(
                count_orderings(&self.data, repeat_sizes, critical, pace)
                    .await
                    .to_bounds(original),
            );
        }
        let rates = sample_orderings(&self.data, repeat_sizes, critical, config, pace).await;
        Some(NpiBounds {
            replicate_count: Some(config.replicate_count),
            ..rates.to_bounds(original)
        })
    }
}

fn compute_null(data: &RankedData, sizes: &[u64]) -> RankNull {
    RankNull::new(data.design, &Midranks::rescale(data, sizes.iter().sum()), sizes)
}
