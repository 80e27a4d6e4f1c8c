//! How much the verdict of the novometric bootstrap depends on the seed.

use std::ops::Range;

use super::sampling::{SamplingParams, SeedOutcome, SeedRunner, StageResult};
use crate::stats::Bounds;
use crate::stats::novometric::{Separation, compute_separation_curve};
use crate::stats::pace::Pace;

/// The seed matters where the probability of separation is at least this far from both 0 and 1.
const NEGLIGIBLE_PROBABILITY: f64 = 0.001;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SeedSweepParams {
    pub sampling: SamplingParams,
    pub first_seed: u64,
    pub seed_count: u64,
}

impl SeedSweepParams {
    pub fn seeds(&self) -> Range<u64> {
        self.first_seed..self.first_seed + self.seed_count
    }
}

/// The probability of separation against ESS, under the standard sampler.
#[derive(Debug, Clone, PartialEq)]
pub struct SeparationCurve {
    /// The points (ESS, probability) in ascending order. They include the observed table if its probability is known.
    pub points: Vec<(f64, f64)>,
    /// The highest ESS that the curve's own search evaluated.
    pub max_sampled_ess: f64,
    /// The range of ESS outside which the verdict is practically certain. `None` if no table separates, or all do.
    pub uncertain_range: Option<Bounds>,
}

pub struct SeedSweepOutput {
    pub params: SeedSweepParams,
    /// The probability that one seed separates the intervals, under the standard sampler.
    pub separation: StageResult<Separation>,
    /// The finished seeds, in order.
    pub outcomes: Vec<SeedOutcome>,
    /// Whether `outcomes` stays empty because a replay would take too long.
    pub replay_exceeds_size_limit: bool,
    pub curve: StageResult<SeparationCurve>,
}

impl SeedSweepOutput {
    /// An output whose stages are all pending.
    pub fn new(params: SeedSweepParams) -> Self {
        Self {
            params,
            separation: StageResult::Pending,
            outcomes: Vec::new(),
            replay_exceeds_size_limit: false,
            curve: StageResult::Pending,
        }
    }

    /// Stores the result of [`Separation::compute`].
    pub fn set_separation(&mut self, separation: Option<Separation>) {
        self.separation = separation.map_or(StageResult::ExceedsSizeLimit, StageResult::Done);
    }

    /// Stores the result of [`compute_separation_curve`]. Call it after [`Self::set_separation`].
    pub fn set_curve(&mut self, sampled_points: Option<&[(f64, f64)]>) {
        let Some(sampled_points) = sampled_points else {
            self.curve = StageResult::ExceedsSizeLimit;
            return;
        };
        let ess = self.params.sampling.config.table().ess();
        let mut points = sampled_points.to_vec();
        // The curve samples a range of tables, and may skip the observed one.
        if let StageResult::Done(separation) = self.separation {
            points.retain(|point| point.0 != ess);
            let index = points.partition_point(|point| point.0 < ess);
            points.insert(index, (ess, separation.probability));
        }
        self.curve = StageResult::Done(SeparationCurve {
            max_sampled_ess: sampled_points.last().map_or(ess, |point| point.0),
            uncertain_range: find_uncertain_range(&points),
            points,
        });
    }

    pub fn finished_count(&self) -> u64 {
        self.outcomes.len() as u64
    }

    pub fn separated_count(&self) -> u64 {
        self.outcomes.iter().filter(|outcome| outcome.separates()).count() as u64
    }

    pub fn has_all_seeds(&self) -> bool {
        self.finished_count() == self.params.seed_count
    }
}

/// Runs every stage, for a caller that needs no cache or partial result.
pub async fn run_seed_sweep(params: &SeedSweepParams, pace: &impl Pace) -> SeedSweepOutput {
    let config = &params.sampling.config;
    let mut output = SeedSweepOutput::new(*params);
    output.set_separation(Separation::compute(config, pace).await);
    if let Some(runner) = SeedRunner::prepare(&params.sampling, pace).await {
        for seed in params.seeds() {
            let run = runner.run_seed(seed, pace).await;
            output.outcomes.push(SeedOutcome::new(seed, &run));
        }
    } else {
        output.replay_exceeds_size_limit = true;
    }
    output.set_curve(compute_separation_curve(config, pace).await.as_deref());
    output
}

/// The range extends to the neighbouring points, since the tables between them were not evaluated.
fn find_uncertain_range(points: &[(f64, f64)]) -> Option<Bounds> {
    let first_index = points.iter().position(|point| point.1 >= NEGLIGIBLE_PROBABILITY)?;
    let last_index = points
        .iter()
        .rposition(|point| point.1 <= 1.0 - NEGLIGIBLE_PROBABILITY)?;
    Some(Bounds {
        lower: points[first_index.saturating_sub(1)].0,
        upper: points[(last_index + 1).min(points.len() - 1)].0,
    })
}
