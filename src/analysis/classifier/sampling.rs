//! What the bootstrap and the seed sweep share: their parameters, and the simulation of one seed.

use std::rc::Rc;

use crate::stats::Level;
use crate::stats::novometric::{BootstrapConfig, BootstrapRun, NovobootEmulator, RSampler, Simulator};
use crate::stats::pace::Pace;

/// The result of one stage of an analysis that reports while it runs.
#[derive(Debug, Clone, PartialEq)]
pub enum StageResult<T> {
    Pending,
    ExceedsSizeLimit,
    Done(T),
}

impl<T> StageResult<T> {
    /// The value, if the stage is done.
    pub fn get(&self) -> Option<&T> {
        match self {
            Self::Done(value) => Some(value),
            Self::Pending | Self::ExceedsSizeLimit => None,
        }
    }
}

/// How the replicates are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BootstrapSampler {
    /// From the whole table.
    Standard,
    /// As NOVOboot does, on R's random stream.
    Novoboot(RSampler),
}

/// How the rule behind a confusion matrix was chosen. It changes no number, only what the numbers can show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableOrigin {
    /// Without these cases.
    Prespecified,
    /// By a search for the best cut-point on these cases.
    Search,
    /// For each case, by a search on the other cases.
    LeaveOneOut,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SamplingParams {
    pub config: BootstrapConfig,
    /// The level that `config` was created with.
    pub confidence: Level,
    pub sampler: BootstrapSampler,
    pub origin: TableOrigin,
}

impl SamplingParams {
    pub fn is_replay(&self) -> bool {
        self.sampler != BootstrapSampler::Standard
    }
}

/// Runs the bootstrap for any seed.
pub enum SeedRunner {
    Standard(Rc<Simulator>),
    Novoboot(NovobootEmulator),
}

impl SeedRunner {
    /// Awaits `simulator` for the standard sampler only. Returns `None` if a replay exceeds its size limit.
    pub async fn new(params: &SamplingParams, simulator: impl Future<Output = Rc<Simulator>>) -> Option<Self> {
        match params.sampler {
            BootstrapSampler::Standard => Some(Self::Standard(simulator.await)),
            BootstrapSampler::Novoboot(sampler) => {
                NovobootEmulator::new(params.config, sampler).ok().map(Self::Novoboot)
            }
        }
    }

    /// As [`Self::new`], for a caller that has no cached simulator.
    pub async fn prepare(params: &SamplingParams, pace: &impl Pace) -> Option<Self> {
        Self::new(params, async { Rc::new(Simulator::new(&params.config, pace).await) }).await
    }

    /// A replay uses the low 32 bits of `seed`.
    pub async fn run_seed(&self, seed: u64, pace: &impl Pace) -> BootstrapRun {
        match self {
            Self::Standard(simulator) => simulator.run_seed(seed, pace).await,
            Self::Novoboot(emulator) => emulator.run_seed(seed as u32, pace).await,
        }
    }
}

/// Whether the model's interval lies above chance's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OverlapVerdict {
    Separate,
    Overlap,
    /// No replicate of the model, or none of chance, has an ESS.
    NoInterval,
}

/// The limits that one seed gave. A limit is `None` if no replicate has an ESS.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SeedOutcome {
    pub seed: u64,
    pub model_lower: Option<f64>,
    pub chance_upper: Option<f64>,
    pub verdict: OverlapVerdict,
}

impl SeedOutcome {
    pub fn new(seed: u64, run: &BootstrapRun) -> Self {
        let verdict = if run.model.limit.is_none() || run.chance.limit.is_none() {
            OverlapVerdict::NoInterval
        } else if run.separates() {
            OverlapVerdict::Separate
        } else {
            OverlapVerdict::Overlap
        };
        Self {
            seed,
            model_lower: run.model.limit,
            chance_upper: run.chance.limit,
            verdict,
        }
    }

    pub fn separates(&self) -> bool {
        self.verdict == OverlapVerdict::Separate
    }
}
