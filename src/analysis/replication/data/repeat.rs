//! RP for a repeat of a given size, and against the repeat's size.

use std::rc::Rc;

use super::params::DataReplicationParams;
use super::tested_data::{PreparedTest, TestedData};
use crate::analysis::stage::StagePace;
use crate::stats::dist::clopper_pearson;
use crate::stats::npi::{BootstrapRepeats, MonteCarloConfig, NpiBounds, TTest, run_npi_bootstrap};
use crate::stats::pace::Pace;
use crate::stats::{Bounds, Level};

/// The repeat's sizes on the curve, as multiples of the original's.
const CURVE_SIZE_RATIOS: [f64; 8] = [0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0];
/// The curve's replicates times the observations. It keeps the curve within a few seconds for any sample.
const CURVE_WORK_LIMIT: u64 = 10_000_000;
const MIN_CURVE_REPLICATE_COUNT: u64 = 100;
/// Enough for a Monte Carlo error of about 0.02.
const MAX_CURVE_REPLICATE_COUNT: u64 = 2000;
const HISTOGRAM_BIN_COUNT: usize = 50;
/// The histogram omits this proportion of the repeats at each end, where t can be arbitrarily large.
const HISTOGRAM_TAIL: f64 = 0.005;

/// The distribution of the repeat's t.
#[derive(Debug, Clone, PartialEq)]
pub struct StatisticHistogram {
    /// The centre of each bin, with its proportion of all repeats.
    pub bars: Vec<(f64, f64)>,
    pub bin_width: f64,
    /// The positive critical value, at the repeats' mean degrees of freedom.
    pub critical_value: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub enum RepeatRp {
    /// No data of this size can be significant in the relevant direction.
    TooSmallToReject,
    Bounds(NpiBounds),
    Bootstrap {
        probability: f64,
        replicate_count: u64,
        /// `None` if the central repeats have no finite range.
        histogram: Option<StatisticHistogram>,
    },
}

impl RepeatRp {
    /// The lower and upper RP, which are equal for the bootstrap.
    pub fn get_bounds(&self) -> Option<Bounds> {
        match *self {
            Self::TooSmallToReject => None,
            Self::Bounds(rp) => Some(rp.bounds),
            Self::Bootstrap { probability, .. } => Some(Bounds {
                lower: probability,
                upper: probability,
            }),
        }
    }

    /// `None` unless RP is simulated.
    pub fn get_replicate_count(&self) -> Option<u64> {
        match *self {
            Self::TooSmallToReject => None,
            Self::Bounds(rp) => rp.replicate_count,
            Self::Bootstrap { replicate_count, .. } => Some(replicate_count),
        }
    }

    /// The largest distance from a simulated bound to an end of its exact 95% interval.
    pub fn compute_monte_carlo_error(&self) -> Option<f64> {
        let replicate_count = self.get_replicate_count()?;
        let compute_error = |proportion: f64| {
            let count = (proportion * replicate_count as f64).round() as u64;
            let interval = clopper_pearson(count, replicate_count - count, Level::NINETY_FIVE_PERCENT);
            (proportion - interval.lower).max(interval.upper - proportion)
        };
        let bounds = self.get_bounds()?;
        Some(compute_error(bounds.lower).max(compute_error(bounds.upper)))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct RepeatOutcome {
    /// The size of each sample of the repeat.
    pub sizes: Vec<u64>,
    pub rp: RepeatRp,
}

impl RepeatOutcome {
    pub fn total_size(&self) -> u64 {
        self.sizes.iter().sum()
    }
}

pub enum SizeCurve {
    Pending,
    /// In ascending order of size. It includes the chosen repeat.
    Done(Vec<RepeatOutcome>),
}

pub struct DataReplicationOutput {
    pub params: DataReplicationParams,
    pub tested: Rc<TestedData>,
    pub repeat: RepeatOutcome,
    pub curve: SizeCurve,
}

impl DataReplicationOutput {
    /// Computes RP for the chosen repeat, and leaves the curve pending.
    pub async fn compute(params: DataReplicationParams, tested: Rc<TestedData>, pace: &impl Pace) -> Self {
        let sizes = scale_sizes(&tested, params.size_ratio);
        let repeat = compute_repeats(&tested, vec![sizes], params.monte_carlo, pace)
            .await
            .remove(0);
        Self {
            params,
            tested,
            repeat,
            curve: SizeCurve::Pending,
        }
    }

    pub async fn compute_curve(&self, pace: &impl Pace) -> SizeCurve {
        let observation_count: u64 = self.tested.sizes.iter().sum();
        let replicate_limit =
            (CURVE_WORK_LIMIT / observation_count).clamp(MIN_CURVE_REPLICATE_COUNT, MAX_CURVE_REPLICATE_COUNT);
        let config = MonteCarloConfig {
            replicate_count: self.params.monte_carlo.replicate_count.min(replicate_limit),
            ..self.params.monte_carlo
        };
        let mut size_sets = Vec::from(CURVE_SIZE_RATIOS.map(|size_ratio| scale_sizes(&self.tested, size_ratio)));
        size_sets.dedup();
        size_sets.retain(|sizes| *sizes != self.repeat.sizes);
        let mut points = compute_repeats(&self.tested, size_sets, config, pace).await;
        points.push(self.repeat.clone());
        points.sort_by_key(RepeatOutcome::total_size);
        SizeCurve::Done(points)
    }
}

fn scale_sizes(tested: &TestedData, size_ratio: f64) -> Vec<u64> {
    let scale_size = |&size: &u64| ((size as f64 * size_ratio).round() as u64).max(1);
    tested.sizes.iter().map(scale_size).collect()
}

/// `size_sets` ascend.
async fn compute_repeats(
    tested: &TestedData,
    size_sets: Vec<Vec<u64>>,
    config: MonteCarloConfig,
    pace: &impl Pace,
) -> Vec<RepeatOutcome> {
    let mut bootstraps = Vec::new();
    if let PreparedTest::T(test) = &tested.test {
        bootstraps = run_npi_bootstrap(test, &size_sets, config, pace).await;
    }
    let set_count = size_sets.len();
    let mut outcomes = Vec::new();
    for (index, sizes) in size_sets.into_iter().enumerate() {
        let stage = StagePace::new(pace, index, set_count);
        let rp = match &tested.test {
            PreparedTest::Binomial(test) => test.compute_rp(sizes[0], &stage).await.map(RepeatRp::Bounds),
            PreparedTest::Fisher(test) => test.compute_rp(sizes[0], sizes[1], &stage).await.map(RepeatRp::Bounds),
            PreparedTest::Rank(test) => test.compute_rp(&sizes, config, &stage).await.map(RepeatRp::Bounds),
            PreparedTest::T(test) => bootstraps[index]
                .take()
                .map(|repeats| summarise_bootstrap(test, repeats)),
        };
        outcomes.push(RepeatOutcome {
            sizes,
            rp: rp.unwrap_or(RepeatRp::TooSmallToReject),
        });
    }
    outcomes
}

fn summarise_bootstrap(test: &TTest, repeats: BootstrapRepeats) -> RepeatRp {
    let critical_value = test.find_critical_value(repeats.mean_df);
    let replicate_count = repeats.statistics.len() as u64;
    RepeatRp::Bootstrap {
        probability: repeats.agreement_count as f64 / replicate_count as f64,
        replicate_count,
        histogram: build_statistic_histogram(repeats, critical_value),
    }
}

fn build_statistic_histogram(repeats: BootstrapRepeats, critical_value: f64) -> Option<StatisticHistogram> {
    let mut statistics = repeats.statistics;
    let proportion = (statistics.len() as f64).recip();
    statistics.retain(|statistic| statistic.is_finite());
    let last_index = statistics.len().checked_sub(1)?;
    let tail_count = (HISTOGRAM_TAIL * statistics.len() as f64) as usize;
    let low = *statistics.select_nth_unstable_by(tail_count, f64::total_cmp).1;
    let high = *statistics
        .select_nth_unstable_by(last_index - tail_count, f64::total_cmp)
        .1;
    let bin_width = (high - low) / HISTOGRAM_BIN_COUNT as f64;
    if !bin_width.is_normal() {
        return None;
    }
    let mut bars: Vec<(f64, f64)> = (0..HISTOGRAM_BIN_COUNT)
        .map(|index| (low + (index as f64 + 0.5) * bin_width, 0.0))
        .collect();
    for statistic in statistics
        .into_iter()
        .filter(|statistic| (low..=high).contains(statistic))
    {
        let index = ((statistic - low) / bin_width) as usize;
        bars[index.min(HISTOGRAM_BIN_COUNT - 1)].1 += proportion;
    }
    Some(StatisticHistogram {
        bars,
        bin_width,
        critical_value,
    })
}
