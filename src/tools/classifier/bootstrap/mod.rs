//! `classifier/bootstrap`: does a classifier beat chance by the novometric rule?

pub mod figures;
mod report;

use self::report::{MAX_SINGLE_RESAMPLE_COUNT, build_report};
use super::measures::read_prevalence;
use super::setup::{get_simulator, read_sampling_params};
use crate::analysis::classifier::bootstrap::{
    BootstrapOutput, BootstrapParams, ExactLimitsParams, compute_exact_limits,
};
use crate::analysis::classifier::histogram::{EssHistogramParams, compute_ess_histogram};
use crate::analysis::classifier::sampling::{SeedRunner, StageResult};
use crate::form::{Form, FormResult};
use crate::report::Report;
use crate::runtime::{Example, RunContext, Tool};
use crate::tools::common::fields::read_seed;

pub const TOOL: Tool = Tool {
    route: "classifier/bootstrap",
    name: "Accuracy of a 2×2 table",
    question: "Does this classifier beat chance?",
    examples: &[
        Example::new("Moderate", "tn=74&fp=26&fn=26&tp=74"),
        Example::new("Weak", "tn=62&fp=38&fn=38&tp=62"),
        Example::new("Strong", "tn=86&fp=14&fn=14&tp=86"),
        Example::new("Rare class", "tn=180&fp=17&fn=1&tp=2"),
        Example::new("Replay Rhodes (2020)", "tn=62&fp=38&fn=38&tp=62&sampler=oda-old"),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

/// Runs the stages one by one, so that each has its own cache entry and Stop leaves the finished ones on the page.
async fn run(form: &Form, context: &RunContext) -> FormResult<Report> {
    let params = read_params(form)?;
    let link = form.link();
    let mut output = BootstrapOutput::new(params);

    let limits_params = ExactLimitsParams::new(&params.sampling.config);
    let pace = context
        .progress_scope("Computing the exact limits", 0, 1)
        .with_partial_report(|| build_report(&output, &link));
    let limits = compute_exact_limits(&limits_params, &pace);
    output.exact_limits = StageResult::Done(*context.cache.get_or_compute(&limits_params, limits).await);

    let histogram_params = EssHistogramParams::new(&params.sampling);
    let pace = context
        .progress_scope("Computing the exact curves", 0, 1)
        .with_partial_report(|| build_report(&output, &link));
    let histogram = compute_ess_histogram(&histogram_params, &pace);
    output.histogram = StageResult::Done(context.cache.get_or_compute(&histogram_params, histogram).await);

    let pace = context
        .progress_scope("Preparing", 0, 1)
        .with_partial_report(|| build_report(&output, &link));
    let simulator = get_simulator(context, &params.sampling.config, &pace);
    let Some(runner) = SeedRunner::new(&params.sampling, simulator).await else {
        output.replay_exceeds_size_limit = true;
        return Ok(build_report(&output, &link));
    };
    let seeds = params.seeds();
    for (index, seed) in (0..).zip(seeds) {
        let pace = context
            .progress_scope("Resampling", index, seeds.len() as u64)
            .with_partial_report(|| build_report(&output, &link));
        let run = runner.run_seed(seed, &pace).await;
        output.runs.push(run);
    }
    Ok(build_report(&output, &link))
}

pub fn read_params(form: &Form) -> FormResult<BootstrapParams> {
    let sampling = read_sampling_params(form);
    let primary_seed = read_seed(form, "seed", "Primary seed", 1234);
    let confirming_seed = read_seed(form, "seed2", "Confirming seed", 4321);
    let prevalence = read_prevalence(form);
    form.begin_collapsed_group("Teaching");
    let single_resample_count = form
        .count("drawn", "Single resamples drawn", 0..=MAX_SINGLE_RESAMPLE_COUNT)
        .read_with_default(0);
    Ok(BootstrapParams {
        sampling: sampling?,
        primary_seed: primary_seed?,
        confirming_seed: confirming_seed?,
        prevalence: prevalence?,
        single_resample_count: single_resample_count?,
    })
}
