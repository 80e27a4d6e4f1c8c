//! The report's section on the mean of a scrambled quantity in each group.

use super::comparisons::{
    ROWS_PER_PAGE, UNGROUPED_ANSWERS_TEXT, build_contrast_metrics, describe_test, format_group_methods, format_groups,
};
use super::figures::{MAX_ROW_COUNT, format_whisker_label};
use crate::analysis::rrt::survey::groups::{GroupOutput, find_group_names};
use crate::analysis::rrt::survey::quantity::{MeanEstimate, QuantityGroups};
use crate::report::{Axis, Cell, ColourRole, Figure, Metric, Number, Report, Row, Shape, Table, Whisker};
use crate::row;
use crate::stats::Level;
use crate::tools::common::format::{format_count, format_percent, truncate_text};

/// `answer_count` includes the answers that have no group.
pub fn add_group_section(report: &mut Report, output: &QuantityGroups, answer_count: u64, confidence: Level) {
    let groups = &output.groups;
    if let Some(figure) = build_figure(groups, confidence) {
        report.add_figure(figure);
    }
    report.add_table(build_table(groups, answer_count, confidence));
    let Some(comparison) = &output.comparison else {
        report.detail += &format!(" {}", explain_missing_comparison(groups));
        return;
    };
    report.detail += &format!(" {}", describe_test(comparison.test, "groups"));
    report.methods += &format!(" {}", format_group_methods(comparison.test));
    let grouped_count = count_grouped_answers(groups);
    if grouped_count < answer_count {
        report.methods += &format!(
            " That test used the {} with a group.",
            format_count(grouped_count, "answer")
        );
    }
    let mut metrics = vec![Metric::new(
        "Groups differ, p-value",
        "p_groups",
        comparison.test.p_value.into(),
    )];
    if let (Some(difference), [first, second]) = (comparison.difference, groups.as_slice()) {
        metrics.extend(build_contrast_metrics(
            &first.name,
            &second.name,
            difference.estimate,
            difference.interval,
            confidence,
        ));
    }
    report.add_metrics(metrics);
}

fn count_grouped_answers(groups: &[GroupOutput<MeanEstimate>]) -> u64 {
    groups.iter().map(|group| group.output.mean.row_count).sum()
}

fn explain_missing_comparison(groups: &[GroupOutput<MeanEstimate>]) -> String {
    if groups.len() < 2 {
        return "Fewer than two groups have answers, so there is nothing to compare.".to_owned();
    }
    let names = find_group_names(groups, |estimate| estimate.interval.is_none());
    if names.is_empty() {
        return "The sample has too few clusters to compare this many groups.".to_owned();
    }
    format!(
        "The groups are not compared, because there is no standard error for {}. Use “Only where” to leave out a \
         group that is too small.",
        format_groups(&names)
    )
}

/// Returns `None` if no group has an interval.
fn build_figure(groups: &[GroupOutput<MeanEstimate>], confidence: Level) -> Option<Figure> {
    let mut names = Vec::new();
    let mut whiskers = Vec::new();
    for group in groups.iter().take(MAX_ROW_COUNT) {
        if let Some(interval) = group.output.interval {
            whiskers.push(Whisker {
                row: names.len() as f64,
                low: interval.lower,
                middle: group.output.mean.estimate,
                high: interval.upper,
            });
            names.push(truncate_text(&group.name));
        }
    }
    if whiskers.is_empty() {
        return None;
    }
    let mut caption = "Each dot is an estimate, and its line is the t interval.".to_owned();
    if names.len() < groups.len() {
        caption += " The table has the other groups.";
    }
    let figure = Figure::new(
        "means",
        "The mean in each group",
        Axis::linear("Mean of the hidden quantity"),
        Axis::rows(names),
    )
    .mark(
        format_whisker_label(confidence),
        ColourRole::Result,
        Shape::Whiskers(whiskers),
    )
    .caption(caption);
    Some(figure)
}

fn build_table(groups: &[GroupOutput<MeanEstimate>], answer_count: u64, confidence: Level) -> Table {
    let level = format_percent(confidence);
    let lower_header = format!("{level} CI lower");
    let upper_header = format!("{level} CI upper");
    let headers = ["Group", "Mean", &lower_header, &upper_header, "SE", "Answers", "df"];
    let mut caption = "Every group is taken to have had the scrambling that is stated above.".to_owned();
    let skewed_names = find_group_names(groups, |estimate| estimate.excessive_skewness.is_some());
    if !skewed_names.is_empty() {
        caption += &format!(
            " In {}, the answers are too skewed for their number, so the interval is likely to miss too often.",
            format_groups(&skewed_names)
        );
    }
    if groups.iter().any(|group| group.output.interval.is_none()) {
        caption += " A group has no interval if it has one answer or one cluster, or all its answers are equal.";
    }
    if count_grouped_answers(groups) < answer_count {
        caption += &format!(" {UNGROUPED_ANSWERS_TEXT}");
    }
    Table::new("groups", "By group", &headers)
        .in_pages(ROWS_PER_PAGE, groups.iter().map(build_row).collect())
        .caption(caption)
}

fn build_row(group: &GroupOutput<MeanEstimate>) -> Row {
    let create_cell = |key: &str, number: Number| Cell::keyed(&format!("{key}:{}", group.name), number);
    let mean = group.output.mean;
    let interval = group.output.interval;
    row![
        group.name.as_str(),
        create_cell("estimate", Number::Real(mean.estimate)),
        interval.map(|interval| create_cell("ci_low", Number::Real(interval.lower).round_down())),
        interval.map(|interval| create_cell("ci_high", Number::Real(interval.upper).round_up())),
        interval.map(|_| create_cell("se", Number::Real(mean.variance.sqrt()))),
        Number::Count(mean.row_count),
        Number::Count(mean.degrees_of_freedom)
    ]
}
