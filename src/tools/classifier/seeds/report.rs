//! The report of `classifier/seeds`, complete or partial.

use super::figures::{build_limits_figure, build_separation_figure};
use crate::analysis::classifier::sampling::{SeedOutcome, StageResult};
use crate::analysis::classifier::seeds::SeedSweepOutput;
use crate::link::Link;
use crate::report::{Action, Metric, Number, Report, Row, Table};
use crate::row;
use crate::tools::classifier::measures::create_ess_metric;
use crate::tools::classifier::sampling_text::{
    RoundedLimits, add_replay_size_warning, add_sampling_warnings, build_sibling_link, describe_comparison,
    describe_sampler, format_verdict,
};
use crate::tools::common::format::{format_count, format_qualified};

/// Below this probability that two seeds disagree, the report says that the seed does not matter.
const NEGLIGIBLE_DISAGREEMENT: f64 = 1e-4;
const ROWS_PER_PAGE: u64 = 10;

pub fn build_report(output: &SeedSweepOutput, link: &Link) -> Report {
    let sampling = &output.params.sampling;
    let has_outcomes = !output.outcomes.is_empty();
    let mut report = Report::new(format_headline(output), describe_separation(output));
    report.add_metrics(build_metrics(output));
    add_sampling_warnings(&mut report, sampling, link);
    if output.replay_exceeds_size_limit {
        add_replay_size_warning(&mut report);
    }
    if has_outcomes {
        report.add_figure(build_limits_figure(output));
    }
    match &output.curve {
        StageResult::Done(curve) => report.add_figure(build_separation_figure(sampling, curve)),
        StageResult::ExceedsSizeLimit => {
            report.add_note(
                "The curve of separation against ESS is not computed at this size.",
                None,
            );
        }
        StageResult::Pending => {}
    }
    if has_outcomes {
        report.add_table(build_outcomes_table(output, link));
    }
    report.methods = format!(
        "{} {}",
        describe_comparison(sampling, has_outcomes),
        describe_sweep(output)
    );
    report
}

fn format_headline(output: &SeedSweepOutput) -> String {
    if output.replay_exceeds_size_limit {
        return "The seeds cannot be replayed at this size.".to_owned();
    }
    if output.outcomes.is_empty() {
        return "The seeds have yet to run.".to_owned();
    }
    let subject = if output.has_all_seeds() {
        "The intervals"
    } else {
        "So far the intervals"
    };
    let separated_count = Number::Count(output.separated_count());
    let seeds = format_count(output.finished_count(), "seed");
    format!("{subject} separate for {separated_count} of {seeds}.")
}

fn describe_separation(output: &SeedSweepOutput) -> String {
    let separation = match output.separation {
        StageResult::Pending => return String::new(),
        StageResult::ExceedsSizeLimit => return "The exact probability is not computed at this size.".to_owned(),
        StageResult::Done(separation) => separation,
    };
    let subject = if output.params.sampling.is_replay() {
        "With the standard bootstrap, one"
    } else {
        "One"
    };
    if separation.disagreement() < NEGLIGIBLE_DISAGREEMENT {
        let verdict = if separation.probability > 0.5 {
            "separates them"
        } else {
            "leaves them overlapping"
        };
        return format!("{subject} seed is as good as another: practically every seed {verdict}.");
    }
    let qualifier = if separation.is_exact { "" } else { "about" };
    let format_probability =
        |probability| format_qualified(qualifier, format!("{:.3}", Number::Probability(probability)));
    format!(
        "{subject} seed separates them with probability {}, and two seeds disagree with probability {}.",
        format_probability(separation.probability),
        format_probability(separation.disagreement()),
    )
}

fn build_metrics(output: &SeedSweepOutput) -> Vec<Metric> {
    let sampling = &output.params.sampling;
    let mut metrics = Vec::new();
    if !output.outcomes.is_empty() {
        let key = if output.has_all_seeds() { "separated" } else { "" };
        let metric = Metric::new("Seeds that separate", key, Number::Count(output.separated_count()));
        metrics.push(metric.remark(format!("of {}", Number::Count(output.finished_count()))));
    }
    if let Some(separation) = output.separation.get() {
        let precision = if separation.is_exact { "exact" } else { "approximate" };
        let scope = if sampling.is_replay() {
            ", standard bootstrap"
        } else {
            ""
        };
        let create_metric = |label: &str, key: &str, probability: f64| {
            // These probabilities do not describe a replay, so there they have no result key.
            let key = if sampling.is_replay() { "" } else { key };
            Metric::new(label, key, Number::Percentage(probability)).remark(format!("{precision}{scope}"))
        };
        metrics.push(create_metric(
            "Chance that one separates",
            "p_separated",
            separation.probability,
        ));
        metrics.push(create_metric(
            "Chance that two disagree",
            "p_disagree",
            separation.disagreement(),
        ));
    }
    metrics.push(create_ess_metric("ESS, %", "ess", sampling.config.table()));
    metrics
}

/// The methods sentences on the seeds whose runs have finished.
fn describe_sweep(output: &SeedSweepOutput) -> String {
    if output.replay_exceeds_size_limit {
        return "No seed was run, as this size is above the limit for a replay.".to_owned();
    }
    let sampler = describe_sampler(&output.params.sampling);
    let text = match &output.outcomes[..] {
        [] => return "No seed has been run.".to_owned(),
        [only] => {
            let verdict = if only.separates() {
                "separated"
            } else {
                "did not separate"
            };
            format!(
                "The bootstrap was run for seed {}, with {sampler}. The intervals {verdict}.",
                only.seed
            )
        }
        [first, ..] => format!(
            "The bootstrap was repeated for {} from {}, each with {sampler}. The intervals separated for {} of them.",
            format_count(output.finished_count(), "consecutive seed"),
            first.seed,
            Number::Count(output.separated_count()),
        ),
    };
    if output.has_all_seeds() {
        return text;
    }
    let planned_seeds = format_count(output.params.seed_count, "seed");
    format!("{text} This is a partial result: {planned_seeds} were planned.")
}

fn build_outcomes_table(output: &SeedSweepOutput, link: &Link) -> Table {
    let outcomes = output.outcomes.clone();
    let bootstrap_link = build_sibling_link(link, "classifier/bootstrap", &["first_seed", "seeds"]);
    let columns = [
        "Seed",
        "Model's lower limit",
        "Chance's upper limit",
        "Intervals",
        "Bootstrap page",
    ];
    Table::new("seeds", "Every seed", &columns).paged(output.finished_count(), ROWS_PER_PAGE, 0, move |indices| {
        indices
            .map(|index| build_outcome_row(&outcomes[index as usize], &bootstrap_link))
            .collect()
    })
}

fn build_outcome_row(outcome: &SeedOutcome, bootstrap_link: &Link) -> Row {
    let seed = outcome.seed;
    let limits = RoundedLimits::from_outcome(outcome);
    let action = Action::new(format!("Open seed {seed}"), bootstrap_link.clone().with("seed", seed));
    row![
        seed.to_string(),
        limits.model_lower,
        limits.chance_upper,
        format_verdict(outcome.verdict),
        action
    ]
}
