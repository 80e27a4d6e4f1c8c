//! The reports of a rule that was not searched for: a cut-point fixed in advance, or a column of predicted classes.

use super::roc::{add_discrimination, create_auc_metric, describe_discrimination, summarise_comparison};
use super::rule::{describe_equal_score, describe_rule};
use super::tables::{build_classification_row, build_classification_table, create_bootstrap_action};
use crate::analysis::classifier::accuracy::TableAccuracy;
use crate::analysis::classifier::cutpoint::CutpointOutput;
use crate::analysis::classifier::marker_comparison::MarkerComparison;
use crate::analysis::classifier::predictions::PredictedClassOutput;
use crate::analysis::columns::Variable;
use crate::report::{Metric, Number, Report};
use crate::stats::LnProbability;
use crate::stats::novometric::IntervalEstimate;
use crate::tools::classifier::measures::{
    build_measures_table, create_ess_metric, describe_predictive_values, format_cells, round_ess,
};
use crate::tools::common::format::{format_equation, format_percent, format_qualified, quote_text};
use crate::tools::common::p_value::create_linked_p_value;
use crate::tools::data::build_row_metrics;

const VALIDITY_CAVEAT: &str = "The intervals hold only if the rule was not tuned to these cases.";

pub fn build_fixed_cut_report(output: &CutpointOutput, comparison: Option<&MarkerComparison>) -> Report {
    let accuracy = &output.accuracy;
    let table = accuracy.table;
    let fisher_p = accuracy.compute_fisher_p();
    let rule = describe_rule(output);
    let mut report = Report::new(
        format!(
            "Predicting {rule} has a sensitivity of {} and a specificity of {}.",
            Number::Percentage(table.sensitivity()),
            Number::Percentage(table.specificity())
        ),
        format!(
            "The cut-point was not searched for, so ordinary intervals apply.{}{}",
            summarise_comparison(output, comparison),
            describe_predictive_values(accuracy)
        ),
    );
    let mut metrics = vec![
        Metric::new("Cut-point", "cutpoint", Number::Precise(output.search.best.point)).remark("fixed in advance"),
    ];
    metrics.extend(create_table_metrics(accuracy, fisher_p));
    metrics.push(create_auc_metric("AUC", "auc", &output.search.roc));
    report.add_metrics(metrics);
    if table.sensitivity() * (1.0 - table.sensitivity()) == 0.0 && table.ess() == 0.0 {
        report.add_warning("Every score lies on one side of this cut-point. Check its units.", None);
    }
    add_discrimination(&mut report, output, comparison);
    let mut direction_text = "";
    if output.params.search.direction.is_none() {
        direction_text = " Which side is positive was taken from the data.";
        report.add_note(
            "Which side is positive was taken from these data. To fix that too, set “Predict positive”.",
            None,
        );
    }
    add_table_results(&mut report, accuracy, "At the fixed cut");
    report.add_metrics(build_row_metrics(&output.params.search.rows));
    report.methods = format!(
        "{} The cut-point was fixed in advance.{direction_text} {} Predicting {rule} gave {}",
        describe_discrimination(output, comparison),
        describe_equal_score(output),
        describe_accuracy(accuracy, fisher_p)
    );
    report
}

pub fn build_prediction_report(output: &PredictedClassOutput) -> Report {
    let params = &output.params;
    let accuracy = &output.accuracy;
    let fisher_p = accuracy.compute_fisher_p();
    let mut report = Report::new(
        format!(
            "{} predicts {} with ESS {}.",
            quote_text(&params.prediction.column().name),
            quote_text(params.class.true_name()),
            round_ess(accuracy.table)
        ),
        format!(
            "Fisher's p is {}, which holds only if the predictions were not tuned to these cases.",
            format_qualified("", Number::from(fisher_p))
        ),
    );
    report.add_metrics(create_table_metrics(accuracy, fisher_p));
    add_table_results(&mut report, accuracy, "The predictions");
    report.add_metrics(build_row_metrics(&params.rows));
    report.methods = format!("The predictions gave {}", describe_accuracy(accuracy, fisher_p));
    report
}

fn create_table_metrics(accuracy: &TableAccuracy, fisher_p: LnProbability) -> [Metric; 2] {
    [
        create_ess_metric("ESS (Youden's J × 100)", "ess", accuracy.table),
        create_linked_p_value("Fisher's p-value", "fisher_p", fisher_p, accuracy.table.total(), 1),
    ]
}

fn add_table_results(report: &mut Report, accuracy: &TableAccuracy, row_name: &str) {
    let table = accuracy.table;
    if table.ess() < 0.0 {
        report.add_warning(
            "These predictions are worse than chance, so a small two-sided p counts against them. Check which \
             prediction is positive.",
            None,
        );
    }
    report.add_table(build_measures_table(accuracy, VALIDITY_CAVEAT));
    report.add_table(build_classification_table(vec![build_classification_row(
        row_name, table,
    )]));
    report.add_actions([create_bootstrap_action(
        "Bootstrap this table",
        table,
        "fixed",
        accuracy.prevalence,
    )]);
}

/// Completes a sentence that ends in "gave".
fn describe_accuracy(accuracy: &TableAccuracy, fisher_p: LnProbability) -> String {
    let format_rate = |rate: Option<IntervalEstimate>| {
        let IntervalEstimate { value, interval } = rate.expect("both classes have cases");
        format!(
            "{} ({} to {})",
            Number::Probability(value),
            Number::Probability(interval.lower).round_down(),
            Number::Probability(interval.upper).round_up()
        )
    };
    format!(
        "a sensitivity of {} and a specificity of {}, with Clopper–Pearson {} intervals, and an effect strength for \
         sensitivity (ESS, which is Youden's J in percent) of {} ({}; Fisher's two-sided {}).{}",
        format_rate(accuracy.metrics.sensitivity),
        format_rate(accuracy.metrics.specificity),
        format_percent(accuracy.confidence),
        round_ess(accuracy.table),
        format_cells(accuracy.table.cells()),
        format_equation("p", Number::from(fisher_p)),
        describe_predictive_values(accuracy)
    )
}
