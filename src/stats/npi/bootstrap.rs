//! The NPI bootstrap of a t test, with normal tails (BinHimd 2014).
//!
//! A future value is drawn uniformly from one of the n + 1 intervals between the data, and then splits that interval.
//! The t statistic is not monotone in the data, so the result is one probability rather than two bounds.

use rand::RngExt;

use super::decision::{MonteCarloConfig, TestDecision, compute_yield_period};
use super::t_test::{MomentSums, SampleMoments, TStatistic, TTest};
use crate::stats::Alternative;
use crate::stats::dist::normal_inverse_sf;
use crate::stats::pace::Pace;
use crate::stats::random::{SeededRng, create_seeded_rng};

/// 2⁻³², which maps 32 random bits to the unit interval.
const UNIFORM_STEP: f64 = 1.0 / (1_u64 << u32::BITS) as f64;
/// The intervals at indices 0 and 1 are the two unbounded tails.
const TAIL_COUNT: usize = 2;

/// The simulated repeats of a t test.
#[derive(Debug, Clone, PartialEq)]
pub struct BootstrapRepeats {
    /// The number of repeats with the original's decision.
    pub agreement_count: u64,
    /// The t statistic of each repeat. It is infinite for a constant repeat with a difference.
    pub statistics: Vec<f64>,
    /// The mean of the repeats' degrees of freedom, which vary only for Welch's test.
    pub mean_df: f64,
}

/// The two ends of an interval, in either order. A tail uses only `start`, its finite end.
#[derive(Clone, Copy)]
struct SupportInterval {
    start: f64,
    end: f64,
}

/// Draws future samples for one group, without allocating.
struct GroupSampler {
    observed: Vec<SupportInterval>,
    /// `observed`, followed by one new interval for each future value.
    intervals: Vec<SupportInterval>,
    tail_mean: f64,
    tail_sd: f64,
    /// The probability left in each tail. Tracking it avoids the normal distribution function.
    tail_probabilities: [f64; TAIL_COUNT],
}

impl GroupSampler {
    /// The normal distribution of the tails has probability 1/(n + 1) beyond each end of the sorted `values`.
    fn new(values: &[f64], max_repeat_size: u64) -> Self {
        let min = values[0];
        let max = values[values.len() - 1];
        let mut observed = Vec::from([min, max].map(|start| SupportInterval { start, end: start }));
        observed.extend(values.windows(2).map(|pair| SupportInterval {
            start: pair[0],
            end: pair[1],
        }));
        Self {
            intervals: vec![observed[0]; observed.len() + max_repeat_size as usize],
            tail_mean: min.midpoint(max),
            tail_sd: (max - min) / 2.0 / normal_inverse_sf((observed.len() as f64).recip()),
            tail_probabilities: [0.0; TAIL_COUNT],
            observed,
        }
    }

    /// Discards the future values, and draws the first one of a new repeat.
    fn start_repeat(&mut self, rng: &mut SeededRng) -> MomentSums {
        let observed_count = self.observed.len();
        self.intervals[..observed_count].copy_from_slice(&self.observed);
        self.tail_probabilities = [(observed_count as f64).recip(); TAIL_COUNT];
        MomentSums::new(self.sample_value(observed_count, rng.random()))
    }

    /// Draws future values until `sums` has `size` of them.
    // A browser optimizes a function between calls, so the hot code must return often.
    #[inline(never)]
    fn extend_repeat(&mut self, mut sums: MomentSums, size: u64, rng: &mut SeededRng) -> MomentSums {
        // A local copy keeps the generator's state in registers.
        let mut local_rng = rng.clone();
        let observed_count = self.observed.len();
        for interval_count in observed_count + sums.size()..observed_count + size as usize {
            sums.add_value(self.sample_value(interval_count, local_rng.random()));
        }
        *rng = local_rng;
        sums
    }

    /// The high half of `bits` selects one of `interval_count` intervals, and the low half the point that splits it.
    #[inline(always)]
    fn sample_value(&mut self, interval_count: usize, bits: u64) -> f64 {
        let index = (((bits >> u32::BITS) * interval_count as u64) >> u32::BITS) as usize;
        let uniform = (f64::from(bits as u32) + 0.5) * UNIFORM_STEP;
        let SupportInterval { start, end } = self.intervals[index];
        let value = if index < TAIL_COUNT {
            self.sample_tail(index, uniform)
        } else {
            start + uniform * (end - start)
        };
        self.intervals[index].start = value;
        self.intervals[interval_count] = SupportInterval { start, end: value };
        value
    }

    #[cold]
    fn sample_tail(&mut self, index: usize, uniform: f64) -> f64 {
        let probability = (self.tail_probabilities[index] * uniform).max(f64::MIN_POSITIVE);
        self.tail_probabilities[index] = probability;
        let scale = if index == 0 { -self.tail_sd } else { self.tail_sd };
        self.tail_mean + scale * normal_inverse_sf(probability)
    }
}

/// The repeats of one size, while they are simulated.
struct RepeatTally {
    /// Welch's critical value lies between these two, so few repeats need a p-value.
    min_critical_value: f64,
    max_critical_value: f64,
    /// Those of each sample of the current repeat.
    moments: Vec<SampleMoments>,
    statistics: Vec<f64>,
    agreement_count: u64,
    df_sum: f64,
}

impl RepeatTally {
    /// `None` if a size is below 2.
    fn new(test: &TTest, sizes: &[u64]) -> Option<Self> {
        let min_size = sizes.iter().copied().min().filter(|&size| size >= 2)?;
        let total_size: u64 = sizes.iter().sum();
        Some(Self {
            min_critical_value: test.find_critical_value((total_size - sizes.len() as u64) as f64),
            max_critical_value: test.find_critical_value((min_size - 1) as f64),
            moments: Vec::new(),
            statistics: Vec::new(),
            agreement_count: 0,
            df_sum: 0.0,
        })
    }

    fn decide(&self, test: &TTest, statistic: TStatistic) -> TestDecision {
        if statistic.t.abs() < self.min_critical_value {
            TestDecision::Retain
        } else if statistic.t.abs() < self.max_critical_value {
            test.rule.decide(statistic.compute_p_values())
        } else if statistic.t > 0.0 && test.rule.alternative != Alternative::Less {
            TestDecision::RejectHigh
        } else if statistic.t < 0.0 && test.rule.alternative != Alternative::Greater {
            TestDecision::RejectLow
        } else {
            TestDecision::Retain
        }
    }

    fn finish_repeat(&mut self, test: &TTest, original: TestDecision) {
        let statistic = test.combine_moments(&self.moments);
        self.moments.clear();
        self.agreement_count += u64::from(self.decide(test, statistic) == original);
        self.df_sum += statistic.df;
        self.statistics.push(statistic.t);
    }

    fn into_repeats(self) -> BootstrapRepeats {
        BootstrapRepeats {
            agreement_count: self.agreement_count,
            mean_df: self.df_sum / self.statistics.len() as f64,
            statistics: self.statistics,
        }
    }
}

/// Simulates repeats of `test` for each element of `size_sets`, which has one size for each sample. A result is `None`
/// if one of its sizes is below 2.
///
/// A smaller repeat is the start of a larger one, so all sets together cost little more than the largest.
///
/// # Panics
///
/// If a sample's sizes do not ascend from set to set.
pub async fn run_npi_bootstrap(
    test: &TTest,
    size_sets: &[Vec<u64>],
    config: MonteCarloConfig,
    pace: &impl Pace,
) -> Vec<Option<BootstrapRepeats>> {
    let mut samplers = Vec::new();
    for (sample_index, values) in test.samples.iter().enumerate() {
        let sizes = size_sets.iter().map(|sizes| sizes[sample_index]);
        assert!(sizes.clone().is_sorted(), "size_sets must ascend: {size_sets:?}");
        samplers.push(GroupSampler::new(values, sizes.max().unwrap_or(0).max(1)));
    }
    let mut tallies: Vec<Option<RepeatTally>> = size_sets.iter().map(|sizes| RepeatTally::new(test, sizes)).collect();
    let original = test.compute_result().decision;
    let yield_period = compute_yield_period(samplers.iter().map(|sampler| sampler.intervals.len() as u64).sum());
    let mut rng = create_seeded_rng(config.seed, &[]);
    for replicate in 0..config.replicate_count {
        for (sample_index, sampler) in samplers.iter_mut().enumerate() {
            let mut sums = sampler.start_repeat(&mut rng);
            for (tally, sizes) in tallies.iter_mut().zip(size_sets) {
                if let Some(tally) = tally {
                    sums = sampler.extend_repeat(sums, sizes[sample_index], &mut rng);
                    tally.moments.push(sums.to_moments());
                }
            }
        }
        for tally in tallies.iter_mut().flatten() {
            tally.finish_repeat(test, original);
        }
        if (replicate + 1) % yield_period == 0 {
            pace.yield_progress(replicate as f64 / config.replicate_count as f64)
                .await;
        }
    }
    tallies
        .into_iter()
        .map(|tally| tally.map(RepeatTally::into_repeats))
        .collect()
}
