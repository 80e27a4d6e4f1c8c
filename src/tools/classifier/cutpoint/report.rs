//! The report of a search for a cut-point.

use super::figures::build_cutpoint_figure;
use super::resampling::{
    add_cutpoint_distribution, add_unstable_cut_warning, create_interval_metric, create_out_of_bag_metrics,
    describe_bootstrap,
};
use super::roc::{add_discrimination, create_auc_metric, describe_discrimination, summarise_comparison};
use super::rule::{describe_equal_score, describe_rule};
use super::tables::{
    build_classification_row, build_classification_table, build_cuts_table, build_ties_table, create_bootstrap_action,
};
use crate::analysis::classifier::cutpoint::CutpointOutput;
use crate::analysis::classifier::marker_comparison::MarkerComparison;
use crate::report::{Metric, Number, Report};
use crate::stats::novometric::{CutCriterion, Direction};
use crate::stats::{Alternative, Level};
use crate::tools::classifier::measures::{
    build_measures_table, create_ess_metric, describe_predictive_values, format_cells, round_ess,
};
use crate::tools::common::format::{format_equation, format_input};
use crate::tools::common::p_value::create_directional_p_value;
use crate::tools::data::build_row_metrics;

const OPTIMISM_CAVEAT: &str = "The cut was chosen to look good on these cases, so these values are optimistic, and their \
                               intervals do not allow for the search.";

pub fn build_cutpoint_report(
    output: &CutpointOutput,
    criterion: CutCriterion,
    comparison: Option<&MarkerComparison>,
) -> Report {
    let params = &output.params.search;
    let search = &output.search;
    let detail = describe_permutation_result(output)
        + &summarise_comparison(output, comparison)
        + &describe_predictive_values(&output.accuracy);
    let mut report = Report::new(format_headline(output, criterion), detail.trim_start());
    let mut metrics = Vec::new();
    if let Some(bootstrap) = output.get_bootstrap() {
        metrics.extend(create_out_of_bag_metrics(bootstrap));
    }
    metrics.push(create_auc_metric("AUC", "auc", &search.roc));
    report.add_metrics(metrics);
    if search.best.table.ess() <= 0.0 {
        report.add_warning(describe_failure(output, criterion), None);
    }
    add_unstable_cut_warning(&mut report, output);
    add_discrimination(&mut report, output, comparison);
    report.add_heading("Would another sample choose this cut?");
    report.add_metrics([Some(create_cutpoint_metric(output)), create_interval_metric(output)]);
    add_cutpoint_distribution(&mut report, output);
    report.add_figure(build_cutpoint_figure(output).half());
    if let Some(table) = build_ties_table(search, get_maximised_name(criterion)) {
        report.add_table(table);
    }
    add_apparent_accuracy(&mut report, output);
    report.add_metrics(build_row_metrics(&params.rows));
    report.add_table(build_cuts_table(search));
    report.methods = format_methods_text(output, criterion, comparison);
    report
}

fn add_apparent_accuracy(report: &mut Report, output: &CutpointOutput) {
    let search = &output.search;
    let prevalence = output.params.prevalence;
    report.add_heading("How does the cut do on these cases?");
    report.add_metrics(build_apparent_metrics(output));
    report.add_table(build_measures_table(&output.accuracy, OPTIMISM_CAVEAT));
    let mut rows = vec![build_classification_row("At the chosen cut", search.best.table)];
    rows.extend(
        search
            .leave_one_out
            .map(|table| build_classification_row("Leave-one-out", table)),
    );
    report.add_table(build_classification_table(rows));
    report.add_actions([
        Some(create_bootstrap_action(
            "Bootstrap the optimised table",
            search.best.table,
            "search",
            prevalence,
        )),
        search
            .leave_one_out
            .map(|table| create_bootstrap_action("Bootstrap the leave-one-out table", table, "loo", prevalence)),
    ]);
}

fn get_maximised_name(criterion: CutCriterion) -> &'static str {
    match criterion {
        CutCriterion::Ess => "ESS",
        CutCriterion::SensitivityAtSpecificity(_) => "sensitivity",
        CutCriterion::SpecificityAtSensitivity(_) => "specificity",
    }
}

fn describe_failure(output: &CutpointOutput, criterion: CutCriterion) -> &'static str {
    if criterion != CutCriterion::Ess {
        "This cut-point does no better than chance."
    } else if output.params.search.direction.is_some() {
        "No cut-point does better than chance in the chosen direction."
    } else {
        "No cut-point does better than chance."
    }
}

fn format_headline(output: &CutpointOutput, criterion: CutCriterion) -> String {
    let rule = describe_rule(output);
    let table = output.search.best.table;
    let out_of_bag = output.get_bootstrap().map(|bootstrap| bootstrap.out_of_bag);
    if criterion == CutCriterion::Ess {
        let ess = round_ess(table);
        return match out_of_bag {
            Some(accuracy) => format!(
                "Predict {rule}: an estimated ESS (Youden's J × 100) of {} on new cases, and {ess} on these.",
                Number::Fixed(accuracy.ess)
            ),
            None => format!("Predict {rule}: an ESS (Youden's J × 100) of {ess} on these cases."),
        };
    }
    let format_rates = |sensitivity: f64, specificity: f64| {
        format!(
            "sensitivity {} and specificity {}",
            Number::Percentage(sensitivity),
            Number::Percentage(specificity)
        )
    };
    let apparent_rates = format_rates(table.sensitivity(), table.specificity());
    match out_of_bag {
        Some(accuracy) => format!(
            "Predict {rule}: an estimated {} on new cases, and {apparent_rates} on these.",
            format_rates(accuracy.sensitivity, accuracy.specificity)
        ),
        None => format!("Predict {rule}: {apparent_rates} on these cases."),
    }
}

fn describe_permutation_result(output: &CutpointOutput) -> String {
    output.permutation_test.get().map_or_default(|test| {
        format!(
            "With the classes permuted at random, {} of {} searches reached the highest ESS of these data ({}).",
            Number::Count(test.exceedance_count),
            Number::Count(test.permutation_count),
            format_equation("p", Number::from(test.p_value))
        )
    })
}

fn create_cutpoint_metric(output: &CutpointOutput) -> Metric {
    let search = &output.search;
    let remark = match search.tied_cuts.len() {
        1 => "midway between two scores".to_owned(),
        tie_count => format!("one of {} that tie, listed below", Number::Count(tie_count as u64)),
    };
    Metric::new("Cut-point", "cutpoint", Number::Precise(search.best.point)).remark(remark)
}

fn build_apparent_metrics(output: &CutpointOutput) -> Vec<Metric> {
    let search = &output.search;
    let best = search.best;
    let mut metrics = vec![create_ess_metric("ESS, on the same cases", "ess", best.table)];
    if let Some(table) = search.leave_one_out {
        metrics.push(
            create_ess_metric("ESS, leave-one-out", "ess_loo", table)
                .remark("as in optimal data analysis; unreliable for coarse scores"),
        );
    }
    if let Some(test) = output.permutation_test.get() {
        let direction = output.params.search.direction;
        metrics.push(create_directional_p_value(
            "Permutation p-value",
            "p_permutation",
            test.p_value,
            best.table.total(),
            direction.map_or(Alternative::TwoSided, |_| Alternative::Greater),
            Level::FIVE_PERCENT,
        ));
    }
    metrics
}

fn describe_criterion(criterion: CutCriterion) -> String {
    match criterion {
        CutCriterion::Ess => "the highest ESS, taking the lowest cut-point of any that tied".to_owned(),
        CutCriterion::SensitivityAtSpecificity(minimum) => format!(
            "the highest sensitivity at a specificity of at least {}, taking the most specific of any that tied",
            format_input(minimum.get())
        ),
        CutCriterion::SpecificityAtSensitivity(minimum) => format!(
            "the highest specificity at a sensitivity of at least {}, taking the most sensitive of any that tied",
            format_input(minimum.get())
        ),
    }
}

fn format_methods_text(
    output: &CutpointOutput,
    criterion: CutCriterion,
    comparison: Option<&MarkerComparison>,
) -> String {
    let search_scope = match output.params.search.direction {
        None => "in either direction",
        Some(Direction::Above) => "with high scores predicting the positive class",
        Some(Direction::Below) => "with low scores predicting the positive class",
    };
    let permutation_test = match output.permutation_test.get() {
        Some(test) => format!(
            "A permutation test of the highest ESS, which repeated the search on {} permutations (seed {}), gave {}.",
            Number::Count(test.permutation_count),
            output.params.seed,
            format_equation("p", Number::from(test.p_value))
        ),
        None => "The permutation test has not been completed, so there is no p-value.".to_owned(),
    };
    let leave_one_out = output
        .search
        .leave_one_out
        .map_or_default(|table| format!(" The leave-one-out ESS was {}.", round_ess(table)));
    let table = output.search.best.table;
    format!(
        "{} The effect strength for sensitivity (ESS) is Youden's J in percent. Searching {search_scope}, we chose the \
         cut-point with {}. {} Predicting {} gave a sensitivity of {}, a specificity of {} and ESS = {} ({}).{}{leave_one_out} \
         {} {permutation_test}",
        describe_discrimination(output, comparison),
        describe_criterion(criterion),
        describe_equal_score(output),
        describe_rule(output),
        Number::Probability(table.sensitivity()),
        Number::Probability(table.specificity()),
        round_ess(table),
        format_cells(table.cells()),
        describe_predictive_values(&output.accuracy),
        describe_bootstrap(output),
    )
}
