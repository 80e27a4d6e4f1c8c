//! The false discovery rate of two-sample t tests, exact and simulated.

use crate::analysis::grid::{generate_log_count_grid, merge_sorted_unique};
use crate::stats::evidence::Penalty;
use crate::stats::evidence::false_discovery::{Experiments, PValueInterval, compute_median_false_discovery_rate};
use crate::stats::pace::Pace;
use crate::stats::{Level, LnProbability};

/// The group sizes that Pérez et al. (2022) tabulate.
pub const PUBLISHED_GROUP_SIZES: [u64; 5] = [10, 50, 100, 500, 1000];

/// The curves span at least this range of group sizes.
const CURVE_MIN_SIZE: u64 = 5;
const CURVE_MAX_SIZE: u64 = 2000;
const CURVE_STEP_COUNT: u32 = 36;

const RULE_COUNT: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DiscoveriesParams {
    pub experiments: Experiments,
    /// The open lower end of the window of p-values.
    pub min_p: LnProbability,
    /// The closed upper end of the window, and the base of the adaptive levels.
    pub alpha: Level,
    /// The number of true nulls in a batch, and also of real effects.
    pub pair_count: u64,
    pub batch_count: u64,
    pub seed: u64,
}

impl DiscoveriesParams {
    pub fn group_size(&self) -> u64 {
        self.experiments.design().per_group()
    }

    pub fn with_group_size(&self, group_size: u64) -> Self {
        Self {
            experiments: self.experiments.resized(group_size),
            ..*self
        }
    }

    /// The sizes to simulate: that of these parameters first, then the other published ones.
    pub fn list_simulated_sizes(&self) -> Vec<u64> {
        let mut sizes = vec![self.group_size()];
        sizes.extend(PUBLISHED_GROUP_SIZES.iter().filter(|&&size| size != self.group_size()));
        sizes
    }
}

/// Which p-values count as discoveries. A PBIC level above α is replaced by α.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiscoveryRule {
    /// `min_p` < p ≤ α.
    Window,
    /// `min_p` < p ≤ the PBIC level.
    WindowBelowPbic,
    BelowAlpha,
    BelowPbic,
    /// p ≤ the PBIC level as Pérez et al. (2022) compute it.
    BelowPublishedPbic,
}

impl DiscoveryRule {
    const ALL: [Self; RULE_COUNT] = [
        Self::Window,
        Self::WindowBelowPbic,
        Self::BelowAlpha,
        Self::BelowPbic,
        Self::BelowPublishedPbic,
    ];

    fn compute_interval(self, params: &DiscoveriesParams) -> PValueInterval {
        let design = params.experiments.design();
        let low = match self {
            Self::Window | Self::WindowBelowPbic => params.min_p,
            Self::BelowAlpha | Self::BelowPbic | Self::BelowPublishedPbic => LnProbability::ZERO,
        };
        let high = match self {
            Self::Window | Self::BelowAlpha => params.alpha.into(),
            Self::WindowBelowPbic | Self::BelowPbic => compute_capped_level(design.pbic_penalty(), params.alpha),
            Self::BelowPublishedPbic => compute_capped_level(design.published_pbic_penalty(), params.alpha),
        };
        PValueInterval { low, high }
    }

    fn compute_exact_rate(self, params: &DiscoveriesParams) -> Option<f64> {
        let rate = params.experiments.false_discovery_rate(self.compute_interval(params));
        rate.map(LnProbability::get)
    }
}

/// The false discovery rate under each rule.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FalseDiscoveryRates([Option<f64>; RULE_COUNT]);

impl FalseDiscoveryRates {
    /// `None` if `rule` makes no discoveries, so that its rate is undefined.
    pub fn get(&self, rule: DiscoveryRule) -> Option<f64> {
        self.0[rule as usize]
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SimulatedRates {
    Pending,
    /// The medians over the batches.
    Complete(FalseDiscoveryRates),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct GroupSizeRates {
    pub group_size: u64,
    pub exact: FalseDiscoveryRates,
    pub simulated: SimulatedRates,
}

/// Points (group size, exact false discovery rate).
#[derive(Debug, Clone, PartialEq)]
pub struct DiscoveryCurves {
    pub window: Vec<(f64, f64)>,
    pub below_alpha: Vec<(f64, f64)>,
    pub below_pbic: Vec<(f64, f64)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct DiscoveriesOutput {
    pub params: DiscoveriesParams,
    /// The smaller of the PBIC level and α.
    pub pbic_level: LnProbability,
    pub power_at_alpha: f64,
    pub power_at_pbic_level: f64,
    pub curves: DiscoveryCurves,
    /// In ascending order of group size. It includes the size of `params`.
    rows: Vec<GroupSizeRates>,
}

impl DiscoveriesOutput {
    pub fn rows(&self) -> &[GroupSizeRates] {
        &self.rows
    }

    /// The row for the group size of the parameters.
    pub fn selected_row(&self) -> &GroupSizeRates {
        let index = self
            .rows
            .partition_point(|row| row.group_size < self.params.group_size());
        &self.rows[index]
    }

    pub fn list_pending_sizes(&self) -> Vec<u64> {
        let pending_rows = self.rows.iter().filter(|row| row.simulated == SimulatedRates::Pending);
        pending_rows.map(|row| row.group_size).collect()
    }

    /// Records the result of [`simulate_false_discovery_rates`] at `group_size`.
    pub fn set_simulated_rates(&mut self, group_size: u64, rates: FalseDiscoveryRates) {
        if let Some(row) = self.rows.iter_mut().find(|row| row.group_size == group_size) {
            row.simulated = SimulatedRates::Complete(rates);
        }
    }
}

/// Computes the exact rates. Every simulation in the output is pending.
pub fn compute_false_discovery_rates(params: &DiscoveriesParams) -> DiscoveriesOutput {
    let compute_row = |group_size| {
        let resized = params.with_group_size(group_size);
        GroupSizeRates {
            group_size,
            exact: FalseDiscoveryRates(DiscoveryRule::ALL.map(|rule| rule.compute_exact_rate(&resized))),
            simulated: SimulatedRates::Pending,
        }
    };
    let table_sizes = merge_sorted_unique(&PUBLISHED_GROUP_SIZES, &[params.group_size()]);
    let alpha_interval = DiscoveryRule::BelowAlpha.compute_interval(params);
    let pbic_interval = DiscoveryRule::BelowPbic.compute_interval(params);
    DiscoveriesOutput {
        params: *params,
        pbic_level: pbic_interval.high,
        power_at_alpha: params.experiments.power(alpha_interval),
        power_at_pbic_level: params.experiments.power(pbic_interval),
        curves: DiscoveryCurves {
            window: compute_rate_curve(params, DiscoveryRule::Window),
            below_alpha: compute_rate_curve(params, DiscoveryRule::BelowAlpha),
            below_pbic: compute_rate_curve(params, DiscoveryRule::BelowPbic),
        },
        rows: table_sizes.into_iter().map(compute_row).collect(),
    }
}

/// Simulates the experiments at the group size of `params`, and returns the median rates over the batches.
pub async fn simulate_false_discovery_rates(params: &DiscoveriesParams, pace: &impl Pace) -> FalseDiscoveryRates {
    let intervals = DiscoveryRule::ALL.map(|rule| rule.compute_interval(params));
    let simulate_batch = params.experiments.simulation(intervals, params.seed);
    let mut batches = Vec::new();
    for batch_index in 0..params.batch_count {
        pace.yield_progress(batch_index as f64 / params.batch_count as f64)
            .await;
        batches.push(simulate_batch(batch_index, params.pair_count));
    }
    let compute_median = |rule| compute_median_false_discovery_rate(batches.iter().map(|batch| batch[rule as usize]));
    FalseDiscoveryRates(DiscoveryRule::ALL.map(compute_median))
}

/// The adaptive level, or `alpha` if that level is larger or does not exist.
fn compute_capped_level(penalty: Penalty, alpha: Level) -> LnProbability {
    match penalty.adaptive_level(alpha) {
        Ok(level) if level < alpha.into() => level,
        _ => alpha.into(),
    }
}

fn compute_rate_curve(params: &DiscoveriesParams, rule: DiscoveryRule) -> Vec<(f64, f64)> {
    let min_size = params.group_size().min(CURVE_MIN_SIZE);
    let max_size = params.group_size().max(CURVE_MAX_SIZE);
    let mut points = Vec::new();
    for size in generate_log_count_grid(min_size, max_size, CURVE_STEP_COUNT) {
        if let Some(rate) = rule.compute_exact_rate(&params.with_group_size(size)) {
            points.push((size as f64, rate));
        }
    }
    points
}
