//! The novometric bootstrap of one table: exact limits, and simulated limits for two seeds.

use std::rc::Rc;

use super::accuracy::TableAccuracy;
use super::histogram::{EssHistogram, EssHistogramParams, compute_ess_histogram};
use super::sampling::{SamplingParams, SeedRunner, StageResult};
use crate::analysis::stage::{MultiPassPace, StagePace};
use crate::stats::novometric::{BootstrapConfig, BootstrapRun, Confusion, EssLaw};
use crate::stats::pace::Pace;
use crate::stats::{Alternative, Bounds, Level, LnProbability, random};

/// The random stream of the single resamples. The simulator uses streams 0 and 1.
const SINGLE_RESAMPLE_STREAM: u64 = 2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BootstrapParams {
    pub sampling: SamplingParams,
    pub primary_seed: u64,
    pub confirming_seed: u64,
    /// For the predictive values. `None` takes that of the table.
    pub prevalence: Option<Level>,
    /// How many resamples to draw and show one at a time.
    pub single_resample_count: u64,
}

impl BootstrapParams {
    /// The seeds in the order of [`BootstrapOutput::runs`].
    pub fn seeds(&self) -> [u64; 2] {
        [self.primary_seed, self.confirming_seed]
    }
}

/// One resample of the model.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SingleResample {
    /// TN, FP, FN and TP.
    pub cells: [u64; 4],
    /// `None` if the resample lacks an actual class.
    pub ess: Option<f64>,
}

pub struct BootstrapOutput {
    pub params: BootstrapParams,
    /// Two-sided.
    pub fisher_p: LnProbability,
    pub accuracy: TableAccuracy,
    pub single_resamples: Vec<SingleResample>,
    pub exact_limits: StageResult<ExactLimits>,
    pub histogram: StageResult<Rc<EssHistogram>>,
    /// The finished runs, the primary seed's first.
    pub runs: Vec<BootstrapRun>,
    /// Whether `runs` stays empty because a replay would take too long.
    pub replay_exceeds_size_limit: bool,
}

impl BootstrapOutput {
    /// Computes the quick results, and leaves the slow stages pending.
    pub fn new(params: BootstrapParams) -> Self {
        let table = params.sampling.config.table();
        let single_resamples = (0..params.single_resample_count)
            .map(|index| draw_single_resample(&params, index))
            .collect();
        Self {
            params,
            fisher_p: table.as_proportions().fisher_p(Alternative::TwoSided),
            accuracy: TableAccuracy::new(table, params.sampling.confidence, params.prevalence),
            single_resamples,
            exact_limits: StageResult::Pending,
            histogram: StageResult::Pending,
            runs: Vec::new(),
            replay_exceeds_size_limit: false,
        }
    }
}

/// Runs every stage, for a caller that needs no cache or partial result.
pub async fn run_bootstrap(params: &BootstrapParams, pace: &impl Pace) -> BootstrapOutput {
    let sampling = &params.sampling;
    let mut output = BootstrapOutput::new(*params);
    let exact_limits = compute_exact_limits(&ExactLimitsParams::new(&sampling.config), pace).await;
    output.exact_limits = StageResult::Done(exact_limits);
    let histogram = compute_ess_histogram(&EssHistogramParams::new(sampling), pace).await;
    output.histogram = StageResult::Done(Rc::new(histogram));
    let Some(runner) = SeedRunner::prepare(sampling, pace).await else {
        output.replay_exceeds_size_limit = true;
        return output;
    };
    for seed in params.seeds() {
        output.runs.push(runner.run_seed(seed, pace).await);
    }
    output
}

fn draw_single_resample(params: &BootstrapParams, index: u64) -> SingleResample {
    let mut rng = random::create_seeded_rng(params.primary_seed, &[SINGLE_RESAMPLE_STREAM, index]);
    let cells = params.sampling.config.model_distribution().draw(&mut rng);
    SingleResample {
        cells,
        ess: Confusion::new(cells).ok().map(Confusion::ess),
    }
}

/// The part of a [`BootstrapConfig`] that the exact limits depend on, which excludes the replicate count.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ExactLimitsParams {
    model: EssLaw,
    chance: EssLaw,
    levels: Bounds,
}

impl ExactLimitsParams {
    pub fn new(config: &BootstrapConfig) -> Self {
        Self {
            model: config.model_distribution(),
            chance: config.chance_distribution(),
            levels: config.levels(),
        }
    }
}

/// Exact bootstrap quantiles of ESS.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ExactLimits {
    pub model_lower: f64,
    pub model_upper: f64,
    pub chance_upper: f64,
}

impl ExactLimits {
    pub fn separates(&self) -> bool {
        self.model_lower > self.chance_upper
    }
}

pub async fn compute_exact_limits(params: &ExactLimitsParams, pace: &impl Pace) -> ExactLimits {
    const QUANTILE_COUNT: usize = 3;
    let pace_at = |index| MultiPassPace::new(StagePace::new(pace, index, QUANTILE_COUNT));
    ExactLimits {
        model_lower: params.model.quantile(params.levels.lower, &pace_at(0)).await,
        model_upper: params.model.quantile(params.levels.upper, &pace_at(1)).await,
        chance_upper: params.chance.quantile(params.levels.upper, &pace_at(2)).await,
    }
}
