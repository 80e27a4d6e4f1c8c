//! The report of `classifier/bootstrap`, complete or partial.

use super::figures::build_bootstrap_figure;
use crate::analysis::classifier::bootstrap::{BootstrapOutput, ExactLimits};
use crate::analysis::classifier::sampling::{OverlapVerdict, SeedOutcome, TableOrigin};
use crate::link::Link;
use crate::report::{Action, Cell, Metric, Number, Report, Row, Table};
use crate::row;
use crate::stats::Level;
use crate::stats::novometric::BootstrapRun;
use crate::tools::classifier::measures::{
    build_measures_table, create_ess_metric, describe_predictive_values, format_cells, round_ess,
};
use crate::tools::classifier::sampling_text::{
    RoundedLimits, add_replay_size_warning, add_sampling_warnings, build_sibling_link, describe_comparison,
    describe_sampler, format_verdict,
};
use crate::tools::common::format::{format_equation, format_percent, format_qualified};
use crate::tools::common::p_value::create_linked_p_value;

/// More dots than this would merge on the axis. "Draw one resample" then starts again from 1.
pub const MAX_SINGLE_RESAMPLE_COUNT: u64 = 500;

/// The label and result keys of one seed's row.
struct SeedRole {
    label: &'static str,
    model_key: &'static str,
    chance_key: &'static str,
}

const SEED_ROLES: [SeedRole; 2] = [
    SeedRole {
        label: "Primary",
        model_key: "model_low",
        chance_key: "chance_high",
    },
    SeedRole {
        label: "Confirming",
        model_key: "model_low2",
        chance_key: "chance_high2",
    },
];

/// The levels of the limits as text, such as "2.5%" and "97.5%".
struct LevelLabels {
    lower: String,
    upper: String,
}

impl LevelLabels {
    fn new(output: &BootstrapOutput) -> Self {
        let levels = output.params.sampling.config.levels();
        Self {
            lower: format_percent(Level::new_clamped(levels.lower)),
            upper: format_percent(Level::new_clamped(levels.upper)),
        }
    }
}

pub fn build_report(output: &BootstrapOutput, link: &Link) -> Report {
    let sampling = &output.params.sampling;
    let mut report = build_summary(output);
    report.add_metrics(build_metrics(output));
    add_sampling_warnings(&mut report, sampling, link);
    if output.replay_exceeds_size_limit {
        add_replay_size_warning(&mut report);
    }
    if let Some(figure) = build_bootstrap_figure(output) {
        report.add_figure(figure);
        let next_count = output.params.single_resample_count % MAX_SINGLE_RESAMPLE_COUNT + 1;
        let action = Action::new("Draw one resample", link.clone().with("drawn", next_count));
        report.add_note(describe_single_resample(output), Some(action));
    }
    if !output.runs.is_empty() {
        report.add_table(build_runs_table(output));
    }
    let sweep_link = build_sibling_link(link, "classifier/seeds", &["seed", "seed2", "drawn", "prevalence"]);
    report.add_actions([Action::new("Next: try a thousand seeds", sweep_link)]);
    report.add_table(build_measures_table(
        &output.accuracy,
        "These intervals use all the cases, whatever the resampled fraction.",
    ));
    let predictive_values = describe_predictive_values(&output.accuracy);
    report.detail += &predictive_values;
    report.methods = format_methods_text(output) + &predictive_values;
    report
}

fn round_exact_limits(limits: &ExactLimits) -> RoundedLimits {
    RoundedLimits::new(limits.model_lower, limits.chance_upper)
}

/// A report with only its headline and detail.
fn build_summary(output: &BootstrapOutput) -> Report {
    let table = output.params.sampling.config.table();
    let ess = round_ess(table).to_string();
    let ess = ess.trim_end_matches('0').trim_end_matches('.');
    let Some(limits) = output.exact_limits.get() else {
        return Report::new(
            format!("The classifier has an ESS of {ess}%."),
            "The exact limits have not been computed yet.",
        );
    };
    let p = format_qualified("", Number::from(output.fisher_p));
    let RoundedLimits {
        model_lower,
        chance_upper,
    } = round_exact_limits(limits);
    let create_summary = |conclusion: &str, advice: String| {
        let relation = if limits.separates() { "above" } else { "not above" };
        Report::new(
            format!("With an ESS of {ess}%, the classifier {conclusion}."),
            format!(
                "The overlap rule asks that its bootstrap interval lie wholly above that of chance. Its lower limit, \
                     {model_lower}, is {relation} chance's upper limit, {chance_upper}. {advice}"
            ),
        )
    };
    if output.params.sampling.origin != TableOrigin::Prespecified {
        let conclusion = if limits.separates() {
            "passes the overlap rule, which ignores the search for its cut-point"
        } else {
            "does not pass the overlap rule, which ignores the search for its cut-point"
        };
        let advice = "The rule is far stricter than a test at 5%. Whether the score beats chance is answered by the \
                      permutation p on the cut-point page, which repeats the search.";
        create_summary(conclusion, advice.to_owned())
    } else if limits.separates() {
        create_summary(
            "stands clear of chance",
            format!("The limits are exact, so no seed affects them. Fisher's p is {p}."),
        )
    } else if table.ess() < 0.0 {
        create_summary(
            "does worse than chance on these cases",
            format!("Fisher's p is {p}. It is two-sided, so here a small value counts against the classifier."),
        )
    } else if table.ess() == 0.0 {
        create_summary(
            "does no better than chance on these cases",
            format!("Fisher's p is {p}."),
        )
    } else {
        create_summary(
            "does not pass the strict overlap rule",
            format!("Real effects often fail this rule, so weigh Fisher's p too: {p}."),
        )
    }
}

fn build_metrics(output: &BootstrapOutput) -> Vec<Metric> {
    let table = output.params.sampling.config.table();
    let mut metrics = vec![create_ess_metric("ESS, %", "ess", table)];
    if let Some(limits) = output.exact_limits.get() {
        let levels = LevelLabels::new(output);
        let rounded = round_exact_limits(limits);
        let model_metric = Metric::new("Model, exact limits", "exact_model_low", rounded.model_lower)
            .with_number("to", "exact_model_high", Number::Fixed(limits.model_upper))
            .remark(format!("{} and {} points", levels.lower, levels.upper));
        let chance_metric = Metric::new("Chance, exact limit", "exact_chance_high", rounded.chance_upper)
            .remark(format!("{} point", levels.upper));
        metrics.extend([model_metric, chance_metric]);
    }
    if output.params.sampling.origin == TableOrigin::Prespecified {
        metrics.push(create_linked_p_value(
            "Fisher's p, two-sided",
            "fisher_p",
            output.fisher_p,
            table.total(),
            1,
        ));
    }
    metrics
}

/// Describes the latest single resample or, before the first, what a resample is.
fn describe_single_resample(output: &BootstrapOutput) -> String {
    let sampling = &output.params.sampling;
    let Some(latest) = output.single_resamples.last() else {
        let subject = if sampling.is_replay() {
            "Each resample of the standard bootstrap"
        } else {
            "Each resample"
        };
        let size = Number::Count(sampling.config.resample_size());
        return format!("{subject} draws {size} of your cases with replacement, and has its own ESS.");
    };
    let outcome = match latest.ess {
        Some(ess) => format!("Its ESS is {}.", Number::Fixed(ess)),
        None => "It lacks a class, so it has no ESS.".to_owned(),
    };
    let cells = format_cells(latest.cells);
    format!("Resample {} drew {cells}. {outcome}", output.single_resamples.len())
}

fn build_runs_table(output: &BootstrapOutput) -> Table {
    let mut rows = Vec::new();
    for (index, run) in output.runs.iter().enumerate() {
        rows.push(build_run_row(output, index, run));
    }
    if let Some(limits) = output.exact_limits.get() {
        rows.push(build_exact_row(limits));
    }
    let levels = LevelLabels::new(output);
    let columns = [
        "Run",
        &format!("Model {}", levels.lower),
        &format!("Chance {}", levels.upper),
        "Intervals",
        "Undefined resamples",
        "Model drawn from",
    ];
    Table::new("seeds", "The same check with two seeds", &columns)
        .rows(rows)
        .caption(describe_agreement(output))
}

fn build_run_row(output: &BootstrapOutput, index: usize, run: &BootstrapRun) -> Row {
    let role = &SEED_ROLES[index];
    let outcome = SeedOutcome::new(output.params.seeds()[index], run);
    let limits = RoundedLimits::from_outcome(&outcome);
    let undefined_count = output.params.sampling.config.replicate_count() - run.model.defined_count;
    row![
        format!("{}, seed {}", role.label, outcome.seed),
        create_limit_cell(role.model_key, limits.model_lower),
        create_limit_cell(role.chance_key, limits.chance_upper),
        format_verdict(outcome.verdict),
        Number::Count(undefined_count),
        run.subsample_cells.map_or("All cases".to_owned(), format_cells)
    ]
}

/// A missing limit gets no result key.
fn create_limit_cell(key: &str, limit: Number) -> Cell {
    let key = if limit == Number::Undefined { "" } else { key };
    Cell::keyed(key, limit)
}

fn build_exact_row(limits: &ExactLimits) -> Row {
    let rounded = round_exact_limits(limits);
    let verdict = if limits.separates() {
        OverlapVerdict::Separate
    } else {
        OverlapVerdict::Overlap
    };
    row![
        "Exact, no seed",
        rounded.model_lower,
        rounded.chance_upper,
        format_verdict(verdict),
        "",
        "All cases"
    ]
    .marked(true)
}

fn describe_agreement(output: &BootstrapOutput) -> &'static str {
    if output.params.primary_seed == output.params.confirming_seed {
        return "Both runs have the same seed, so the second repeats the first and confirms nothing. Choose another \
                confirming seed.";
    }
    let [primary, confirming] = &output.runs[..] else {
        return "The run with the confirming seed has not been completed.";
    };
    if primary.separates() != confirming.separates() {
        return "The two seeds disagree. Go by the exact row.";
    }
    if primary.separates() != output.exact_limits.get().is_some_and(ExactLimits::separates) {
        return "The two seeds agree with each other, but not with the exact row. Go by the exact row.";
    }
    "The two seeds agree. The exact row is what the standard bootstrap tends to with ever more replicates."
}

fn format_methods_text(output: &BootstrapOutput) -> String {
    let sampling = &output.params.sampling;
    let Some(limits) = output.exact_limits.get() else {
        return describe_comparison(sampling, false);
    };
    let levels = LevelLabels::new(output);
    let rounded = round_exact_limits(limits);
    let fisher_test = if sampling.origin == TableOrigin::Prespecified {
        format!(
            " (two-sided Fisher's {})",
            format_equation("p", Number::from(output.fisher_p))
        )
    } else {
        String::new()
    };
    format!(
        "{} The bootstrap distribution was computed exactly: the model's {} point was {} and chance's {} point \
         {}{fisher_test}. {}",
        describe_comparison(sampling, true),
        levels.lower,
        rounded.model_lower,
        levels.upper,
        rounded.chance_upper,
        describe_simulation(output),
    )
}

/// The methods sentence on the simulated limits. It names only the seeds whose runs have finished.
fn describe_simulation(output: &BootstrapOutput) -> String {
    if output.replay_exceeds_size_limit {
        return "NOVOboot was not replayed, as this size is above the limit for a replay.".to_owned();
    }
    if output.runs.is_empty() {
        return "No simulation has been completed.".to_owned();
    }
    let primary = output.params.primary_seed;
    let confirming = output.params.confirming_seed;
    let seeds = if primary == confirming {
        format!("seed {primary} only")
    } else if output.runs.len() == 1 {
        format!("seed {primary}; the run with the confirming seed has not been completed")
    } else {
        format!("seeds {primary} and {confirming}")
    };
    format!(
        "Simulated limits used {} ({seeds}).",
        describe_sampler(&output.params.sampling)
    )
}
