//! Estimates the RP bounds of a rank test from uniformly sampled orderings. Ties are allowed.

use rand::RngExt;

use super::decision::{CriticalValues, ExtremeRates, MonteCarloConfig, TestDecision, compute_yield_period};
use super::ranked_data::{RankedData, TieGroup};
use crate::stats::pace::Pace;
use crate::stats::random::{SeededRng, create_seeded_rng};

pub(super) async fn sample_orderings(
    data: &RankedData,
    repeat_sizes: &[u64],
    critical: CriticalValues,
    config: MonteCarloConfig,
    pace: &impl Pace,
) -> ExtremeRates {
    let mut rng = create_seeded_rng(config.seed, &[]);
    let edge_count: usize = data.edges.iter().map(Vec::len).sum();
    let yield_period = compute_yield_period(edge_count as u64 + repeat_sizes.iter().sum::<u64>());
    let mut interval_counts = Vec::new();
    let mut minimum_groups = data.groups.clone();
    let mut maximum_groups = data.groups.clone();
    let mut rates = ExtremeRates::default();
    let mut both_tails = 0.0;
    for replicate in 0..config.replicate_count {
        minimum_groups.fill(TieGroup::default());
        maximum_groups.fill(TieGroup::default());
        for (sample_index, edges) in data.edges.iter().enumerate() {
            interval_counts.resize(edges.len() - 1, 0);
            sample_interval_counts(&mut rng, repeat_sizes[sample_index], &mut interval_counts);
            // The statistic rises with the first sample and falls with the second.
            let (at_left_edges, at_right_edges) = if sample_index == 0 {
                (&mut minimum_groups, &mut maximum_groups)
            } else {
                (&mut maximum_groups, &mut minimum_groups)
            };
            for (interval, &count) in edges.windows(2).zip(&interval_counts) {
                interval[0].add_count(at_left_edges, count);
                interval[1].add_count(at_right_edges, count);
            }
        }
        let minimum = critical.decide(data.design.compute_statistic(&minimum_groups));
        let maximum = critical.decide(data.design.compute_statistic(&maximum_groups));
        for (counts, decision) in [(&mut rates.minimum, minimum), (&mut rates.maximum, maximum)] {
            counts.low += f64::from(decision == TestDecision::RejectLow);
            counts.high += f64::from(decision == TestDecision::RejectHigh);
        }
        both_tails += f64::from(minimum == TestDecision::RejectLow && maximum == TestDecision::RejectHigh);
        if (replicate + 1) % yield_period == 0 {
            pace.yield_progress(replicate as f64 / config.replicate_count as f64)
                .await;
        }
    }
    let replicate_count = config.replicate_count as f64;
    for counts in [&mut rates.minimum, &mut rates.maximum] {
        counts.low /= replicate_count;
        counts.high /= replicate_count;
    }
    rates.both_tails = Some(both_tails / replicate_count);
    rates
}

/// Selects `future_count` of the n + m positions by selection sampling, and counts them in each of the n + 1 intervals.
fn sample_interval_counts(rng: &mut SeededRng, future_count: u64, counts: &mut [u32]) {
    counts.fill(0);
    let mut remaining_future_count = future_count;
    let mut interval_index = 0;
    for remaining_count in (1..future_count + counts.len() as u64).rev() {
        let position = (u64::from(rng.random::<u32>()) * remaining_count) >> u32::BITS;
        let is_future = position < remaining_future_count;
        counts[interval_index] += u32::from(is_future);
        remaining_future_count -= u64::from(is_future);
        interval_index += usize::from(!is_future);
    }
}
