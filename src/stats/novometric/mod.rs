//! The novometric bootstrap of a classifier against chance, and optimal cut-points.
//!
//! Source: Rhodes, *Assessing Reproducibility of Novometric Bootstrap Confidence Interval Analysis
//! Using Multiple Seed Numbers*. ESS, the effect strength for sensitivity, is in percent throughout.

mod bootstrap;
mod confusion;
mod criterion;
mod cutpoint;
mod cutpoint_bootstrap;
mod error_rates;
mod ess_distribution;
mod ess_quantile;
mod measures;
mod permutation;
mod replay;
mod replicates;
mod roc;
mod separation;
mod separation_curve;
mod simulation;

pub use bootstrap::BootstrapConfig;
pub use confusion::{Confusion, Strength};
pub use criterion::{CutCriterion, EqualScoreSide};
pub use cutpoint::{Cut, Direction, ScoreFrequency, Scores};
pub use cutpoint_bootstrap::ResampledCut;
pub use error_rates::{FalsePositiveRates, compute_novoboot_false_positive_rates};
pub use ess_distribution::EssLaw;
pub use measures::{ClassifierMetrics, IntervalEstimate};
pub use permutation::PermutationTest;
pub use replay::{NovobootEmulator, RSampler};
pub use replicates::{BootstrapRun, Replicates};
pub use roc::{AucEstimate, AucInterval, PairedAucTest};
pub use separation::Separation;
pub use separation_curve::compute_separation_curve;
pub use simulation::Simulator;
