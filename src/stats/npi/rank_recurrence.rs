//! Counts all NPI orderings by their extreme W or U, in polynomial time.
//!
//! The future values at an extreme are a multiset of the urn's values, and every multiset is equally likely. Each
//! recurrence visits the urn's values in ascending order and only adds, so doubles lose no precision to cancellation.

use super::decision::{CriticalValues, ExtremeRates, RejectionRates, TestDecision};
use super::rank_null::add_elementwise;
use super::ranked_data::{RankDesign, RankedData};
use crate::stats::pace::Pace;

/// The additions for one bound. It admits 150 differences, or 40 observations in each group.
const MAX_ADDITION_COUNT: f64 = 9e7;
/// With at most this many observed and future values, the number of orderings is below the largest double.
const MAX_VALUE_COUNT: u64 = 1000;
/// The counts held at once: 32 MB.
const MAX_STATE_COUNT: f64 = 4e6;

/// Whether the recurrence is valid for `data`, and quick for a repeat of `repeat_sizes`.
pub(super) fn is_recurrence_applicable(data: &RankedData, repeat_sizes: &[u64]) -> bool {
    let observed_count: u64 = data.groups.iter().map(|group| group.size()).sum();
    let size_product = repeat_sizes.iter().product::<u64>() as f64;
    let state_count = match data.design {
        RankDesign::SignedRank => size_product.powi(3) / 6.0,
        RankDesign::MannWhitney => size_product.powi(2) / 4.0,
    };
    !data.has_ties_across_sides()
        && observed_count + repeat_sizes.iter().sum::<u64>() <= MAX_VALUE_COUNT
        && state_count <= MAX_STATE_COUNT
        && observed_count as f64 * state_count <= MAX_ADDITION_COUNT
}

pub(super) async fn count_orderings(
    data: &RankedData,
    repeat_sizes: &[u64],
    critical: CriticalValues,
    pace: &impl Pace,
) -> ExtremeRates {
    let mut rates = ExtremeRates::default();
    for is_maximum in [false, true] {
        let groups = data.create_urn_groups(is_maximum);
        let mut table = OrderingCounts::new(data.design, repeat_sizes);
        for (index, group) in groups.iter().enumerate() {
            for _ in 0..group.size() {
                table.add_urn_value(group.first > 0);
            }
            pace.yield_progress((f64::from(is_maximum) + index as f64 / groups.len() as f64) / 2.0)
                .await;
        }
        let extreme = if is_maximum {
            &mut rates.maximum
        } else {
            &mut rates.minimum
        };
        *extreme = table.compute_rejection_rates(critical);
    }
    rates
}

/// For each size of the future samples, the number of multisets with each value of the statistic.
struct OrderingCounts {
    design: RankDesign,
    /// Row k is for k differences. For two groups of sizes i and j, the row is i × `stride` + j.
    rows: Vec<Vec<f64>>,
    stride: usize,
}

impl OrderingCounts {
    fn new(design: RankDesign, repeat_sizes: &[u64]) -> Self {
        let stride = repeat_sizes.get(1).map_or(1, |&size| size as usize + 1);
        let create_row = |index: usize| match design {
            RankDesign::SignedRank => vec![0.0; index * (index + 1) / 2 + 1],
            RankDesign::MannWhitney => vec![0.0; (index / stride) * (index % stride) + 1],
        };
        let mut rows: Vec<Vec<f64>> = (0..(repeat_sizes[0] as usize + 1) * stride).map(create_row).collect();
        rows[0][0] = 1.0;
        Self { design, rows, stride }
    }

    /// Updating in place with rising indices lets the value occur any number of times.
    fn add_urn_value(&mut self, is_first: bool) {
        for index in 1..self.rows.len() {
            let second_size = index % self.stride;
            let (source_index, shift) = match self.design {
                RankDesign::SignedRank => (index - 1, if is_first { index } else { 0 }),
                RankDesign::MannWhitney if is_first && index >= self.stride => (index - self.stride, second_size),
                RankDesign::MannWhitney if !is_first && second_size > 0 => (index - 1, 0),
                RankDesign::MannWhitney => continue,
            };
            let (sources, targets) = self.rows.split_at_mut(index);
            add_elementwise(&mut targets[0][shift..], &sources[source_index]);
        }
    }

    fn compute_rejection_rates(&self, critical: CriticalValues) -> RejectionRates {
        let counts = &self.rows[self.rows.len() - 1];
        let total: f64 = counts.iter().sum();
        let compute_rate = |decision: TestDecision| {
            let matching = (0..)
                .zip(counts)
                .filter(|&(value, _)| critical.decide(2 * value) == decision);
            matching.map(|(_, count)| count).sum::<f64>() / total
        };
        RejectionRates {
            low: compute_rate(TestDecision::RejectLow),
            high: compute_rate(TestDecision::RejectHigh),
        }
    }
}
