//! The ROC curve and the AUC in the report of `classifier/cutpoint`.

use super::figures::build_distribution_figure;
use super::rule::describe_equal_score;
use crate::analysis::classifier::cutpoint::CutpointOutput;
use crate::analysis::classifier::marker_comparison::MarkerComparison;
use crate::analysis::classifier::roc::{CONFIDENCE_LEVEL, RocCurve, get_roc_point};
use crate::analysis::row_selection::RowSelection;
use crate::report::{Axis, ColourRole, Figure, Metric, Number, Report, Shape};
use crate::stats::Bounds;
use crate::stats::novometric::{AucInterval, Direction};
use crate::tools::common::format::{format_count, format_equation, format_percent, quote_text, truncate_text};

const NO_PAIRED_TEST_TEXT: &str = "DeLong's paired test does not apply, as the variance of the difference between the \
                                   AUCs is 0 or cannot be estimated.";

fn build_roc_figure(output: &CutpointOutput, comparison: Option<&MarkerComparison>) -> Figure {
    let best = output.search.best;
    let score_name = truncate_text(&output.params.search.score.column.name);
    let diagonal = Shape::Line(vec![(0.0, 0.0), (1.0, 1.0)]);
    let curve = Shape::Line(output.search.roc.points.clone());
    let cut_label = format!("Cut-point {}", Number::Precise(best.point));
    let mut figure = Figure::new(
        "roc",
        "ROC curve",
        Axis::unit("1 − specificity"),
        Axis::unit("Sensitivity"),
    )
    .dashed("Chance", ColourRole::Null, diagonal)
    .mark(score_name, ColourRole::Alternative, curve);
    if let Some(comparison) = comparison {
        let second_curve = Shape::Line(comparison.roc.points.clone());
        figure = figure.mark(truncate_text(&comparison.name), ColourRole::Result, second_curve);
    }
    figure
        .mark(cut_label, ColourRole::UserValue, Shape::Marker(get_roc_point(best)))
        .caption(format!(
            "The curve's height above the diagonal is Youden's J, and ESS is J in percent. {}",
            describe_equal_score(output)
        ))
}

/// `key` is the result key of the AUC, and the prefix of the keys of its limits.
pub fn create_auc_metric(label: &str, key: &str, curve: &RocCurve) -> Metric {
    let metric = Metric::new(label, key, Number::Probability(curve.auc.value));
    let level = format_percent(CONFIDENCE_LEVEL);
    let add_interval = |metric: Metric, bounds: Bounds| {
        metric
            .with_number("CI", &format!("{key}_low"), Number::Probability(bounds.lower))
            .with_number("to", &format!("{key}_high"), Number::Probability(bounds.upper))
    };
    match curve.auc.interval {
        AucInterval::DeLong(bounds) => add_interval(metric, bounds).remark(format!("DeLong's {level} interval")),
        AucInterval::Separated(bounds) => add_interval(metric, bounds).remark(format!(
            "a conservative {level} interval, as the classes do not overlap"
        )),
        AucInterval::SingleCase => metric.remark("no interval, as a class has a single case"),
    }
}

/// For example, "0.7314 (high scores positive; 95% CI 0.6301 to 0.8326 by DeLong's method)".
fn describe_auc(curve: &RocCurve) -> String {
    let format_interval = |bounds: Bounds, method: &str| {
        format!(
            "{} CI {} to {} by {method}",
            format_percent(CONFIDENCE_LEVEL),
            Number::Probability(bounds.lower),
            Number::Probability(bounds.upper)
        )
    };
    let interval = match curve.auc.interval {
        AucInterval::DeLong(bounds) => format_interval(bounds, "the method of DeLong et al. 1988"),
        AucInterval::Separated(bounds) => format_interval(bounds, "a binomial bound on independent pairs"),
        AucInterval::SingleCase => "no interval, as a class has a single case".to_owned(),
    };
    format!(
        "{} ({}; {interval})",
        Number::Probability(curve.auc.value),
        describe_direction(curve.direction)
    )
}

/// Adds the ROC curve, the distributions of the score, and the AUC of any second marker.
pub fn add_discrimination(report: &mut Report, output: &CutpointOutput, comparison: Option<&MarkerComparison>) {
    report.add_figure(build_roc_figure(output, comparison).half());
    if let Some(figure) = build_distribution_figure(output) {
        report.add_figure(figure.half());
    }
    if let Some(comparison) = comparison {
        add_marker_comparison(report, comparison);
    }
}

/// The methods sentences on the AUC and on any second marker.
pub fn describe_discrimination(output: &CutpointOutput, comparison: Option<&MarkerComparison>) -> String {
    let sentence = format!(
        "On {}, the area under the ROC curve (AUC) was {}.",
        describe_cases(&output.params.search.rows),
        describe_auc(&output.search.roc)
    );
    match comparison {
        Some(comparison) => format!("{sentence} {}", describe_marker_comparison(comparison)),
        None => sentence,
    }
}

fn describe_cases(rows: &RowSelection) -> String {
    let cases = format_count(rows.row_count() as u64, "case");
    match rows.missing_count() {
        0 => cases,
        count => format!(
            "{cases}, after excluding {} with a missing value",
            format_count(count, "row")
        ),
    }
}

/// A sentence for the answer, which starts with a space. It is empty without a second marker.
pub fn summarise_comparison(output: &CutpointOutput, comparison: Option<&MarkerComparison>) -> String {
    comparison.map_or_default(|comparison| {
        let test = comparison
            .p_value
            .map_or_default(|p| format!(" (DeLong's {})", format_equation("p", Number::from(p))));
        format!(
            " The AUC is {}, against {} for {}{test}.",
            Number::Probability(output.search.roc.auc.value),
            Number::Probability(comparison.roc.auc.value),
            quote_text(&comparison.name)
        )
    })
}

fn add_marker_comparison(report: &mut Report, comparison: &MarkerComparison) {
    let label = format!("AUC of {}", quote_text(&comparison.name));
    let mut metrics = vec![create_auc_metric(&label, "auc2", &comparison.roc)];
    if let Some(p_value) = comparison.p_value {
        let metric = Metric::new("p-value for equal AUCs", "p_auc_difference", Number::from(p_value));
        metrics.push(metric.remark("DeLong's paired test, two-sided"));
    }
    report.add_metrics(metrics);
    if comparison.p_value.is_none() {
        report.add_note(NO_PAIRED_TEST_TEXT, None);
    }
}

/// The methods sentences on the second marker.
fn describe_marker_comparison(comparison: &MarkerComparison) -> String {
    let test = match comparison.p_value {
        Some(p_value) => format!(
            "DeLong's paired test of equal AUCs gave a two-sided {}.",
            format_equation("p", Number::from(p_value))
        ),
        None => NO_PAIRED_TEST_TEXT.to_owned(),
    };
    format!(
        "On the same cases, the AUC of {} was {}. {test}",
        quote_text(&comparison.name),
        describe_auc(&comparison.roc)
    )
}

fn describe_direction(direction: Direction) -> &'static str {
    match direction {
        Direction::Above => "high scores positive",
        Direction::Below => "low scores positive",
    }
}
