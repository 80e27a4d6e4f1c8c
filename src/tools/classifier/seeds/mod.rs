//! `classifier/seeds`: how much the verdict depends on the seed.

pub mod figures;
mod report;

use self::report::build_report;
use super::setup::{get_simulator, read_sampling_params};
use crate::analysis::classifier::sampling::{SeedOutcome, SeedRunner};
use crate::analysis::classifier::seeds::{SeedSweepOutput, SeedSweepParams};
use crate::form::{Form, FormResult};
use crate::report::Report;
use crate::runtime::{Example, RunContext, Tool};
use crate::stats::novometric::{Separation, compute_separation_curve};

pub const TOOL: Tool = Tool {
    route: "classifier/seeds",
    name: "Seed sensitivity",
    question: "Does the verdict depend on the seed?",
    examples: &[
        Example::new("On the edge", "tn=69&fp=31&fn=31&tp=69"),
        Example::new("Weak", "tn=62&fp=38&fn=38&tp=62"),
        Example::new("Moderate", "tn=74&fp=26&fn=26&tp=74"),
        Example::new("Strong", "tn=86&fp=14&fn=14&tp=86"),
        Example::new("Replay NOVOboot", "tn=74&fp=26&fn=26&tp=74&sampler=oda-old&seeds=100"),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

const MAX_SEED_COUNT: u64 = 10_000;
/// Every seed of a sweep must fit the 32 bits that R's generator takes.
const MAX_FIRST_SEED: u64 = u32::MAX as u64 - MAX_SEED_COUNT;

/// Runs the stages one by one, so that each has its own cache entry and Stop leaves the finished ones on the page.
async fn run(form: &Form, context: &RunContext) -> FormResult<Report> {
    let params = read_params(form)?;
    let config = &params.sampling.config;
    let link = form.link();
    let mut output = SeedSweepOutput::new(params);

    let pace = context
        .progress_scope("Computing the exact probability", 0, 1)
        .with_partial_report(|| build_report(&output, &link));
    let separation = context
        .cache
        .get_or_compute(config, Separation::compute(config, &pace))
        .await;
    output.set_separation(*separation);

    let pace = context
        .progress_scope("Preparing", 0, 1)
        .with_partial_report(|| build_report(&output, &link));
    let runner = SeedRunner::new(&params.sampling, get_simulator(context, config, &pace)).await;
    if let Some(runner) = runner {
        for seed in params.seeds() {
            let pace = context
                .progress_scope("Running the seeds", output.finished_count(), params.seed_count)
                .with_partial_report(|| build_report(&output, &link));
            let run = runner.run_seed(seed, &pace).await;
            output.outcomes.push(SeedOutcome::new(seed, &run));
        }
    } else {
        output.replay_exceeds_size_limit = true;
    }

    let pace = context
        .progress_scope("Finding where the seed matters", 0, 1)
        .with_partial_report(|| build_report(&output, &link));
    let curve = context
        .cache
        .get_or_compute(config, compute_separation_curve(config, &pace))
        .await;
    output.set_curve(curve.as_deref());
    Ok(build_report(&output, &link))
}

pub fn read_params(form: &Form) -> FormResult<SeedSweepParams> {
    let sampling = read_sampling_params(form);
    let first_seed = form
        .count("first_seed", "First seed", 0..=MAX_FIRST_SEED)
        .read_with_default(1);
    let seed_count = form
        .count("seeds", "Number of seeds", 1..=MAX_SEED_COUNT)
        .log_slider(10, MAX_SEED_COUNT)
        .read_with_default(1000);
    Ok(SeedSweepParams {
        sampling: sampling?,
        first_seed: first_seed?,
        seed_count: seed_count?,
    })
}
