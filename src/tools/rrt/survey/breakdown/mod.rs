//! The report on a survey with arms, several items, designs from columns, or a sampling design.

mod cells;
mod figure;
mod tables;
mod text;

use self::cells::{EstimateCell, list_arm_cells, list_group_cells};
use self::figure::build_forest_plot;
use self::tables::{build_difference_table, build_estimate_table, build_group_test_table, build_pool_table};
use self::text::{describe_inference, format_detail, format_headline, format_methods, get_interval_kind};
use super::comparisons::build_difference_metrics;
use super::sampling_fields::{add_sampling_warnings, add_simple_sampling_note};
use crate::analysis::rrt::survey::breakdown::{ArmResult, BreakdownOutput, BreakdownParams, ItemResult};
use crate::analysis::rrt::survey::domain::DomainInference;
use crate::report::{Action, Block, Metric, Number, Report};
use crate::tools::common::format::{
    create_interval_metric, format_count, format_input, format_list, format_percent, quote_text,
};
use crate::tools::data::build_row_metrics;
use crate::tools::rrt::prevalence::build_prevalence_metric;

/// More names than this would bury the rest of a warning.
const MAX_LISTED_CELL_COUNT: usize = 8;

/// `arms_action` follows a table by group.
pub fn build_breakdown_report(output: &BreakdownOutput, arms_action: Option<Action>) -> Report {
    let arm_cells = list_arm_cells(output);
    let group_cells = list_group_cells(output);
    let mut report = Report::new(format_headline(output, &arm_cells), format_detail(output));
    let only_cell = match arm_cells.as_slice() {
        [cell] => Some(cell),
        _ => None,
    };
    if let Some(cell) = only_cell {
        report.add_metrics(build_estimate_metrics(&output.params, cell));
    } else if let [item] = output.items.as_slice() {
        report.add_metrics(build_pool_metrics(&output.params, item));
    }
    let all_cells: Vec<EstimateCell<'_>> = arm_cells.iter().chain(&group_cells).copied().collect();
    add_warnings(&mut report, output, &all_cells);
    report.add_figure(build_forest_plot(
        output,
        if only_cell.is_some() { &all_cells } else { &arm_cells },
    ));
    if let Some(cell) = only_cell {
        let label = format!(
            "Test against π₀ = {}",
            format_input(output.params.null_prevalence.get())
        );
        report.add_actions([cell.build_test_action(&label, &output.params)]);
    }
    if arm_cells.iter().any(|cell| !cell.format_key_suffix().is_empty()) {
        report.add_table(build_estimate_table(output, "estimates", &arm_cells));
    }
    if let Some(table) = build_difference_table(output, &arm_cells) {
        report.add_table(table);
    }
    if output.items.len() > 1
        && let Some(table) = build_pool_table(output)
    {
        report.add_table(table);
    }
    if !group_cells.is_empty() {
        report.add_table(build_estimate_table(output, "groups", &group_cells));
        report.add_actions([arms_action]);
        match only_cell {
            Some(cell) => report.add_metrics(build_group_metrics(&output.params, cell.arm)),
            None => report.add_table(build_group_test_table(&arm_cells)),
        }
    }
    if let Some(text) = describe_inference(output, &arm_cells) {
        report.add_note(text, None);
    }
    if output.sampling.is_none() {
        add_simple_sampling_note(&mut report);
    }
    report.blocks.retain(|block| !is_empty_row(block));
    report.methods = format_methods(output, &all_cells);
    report
}

fn is_empty_row(block: &Block) -> bool {
    match block {
        Block::Metrics(metrics) => metrics.is_empty(),
        Block::Actions(actions) => actions.is_empty(),
        _ => false,
    }
}

/// The metrics `n_used` and, for a dataset, `n_missing`. With several columns of answers, they count answers.
pub fn build_count_metrics(output: &BreakdownOutput) -> Vec<Metric> {
    if let [rows] = output.selections.as_slice() {
        return build_row_metrics(rows);
    }
    let answer_count = list_arm_cells(output)
        .iter()
        .map(|cell| cell.estimate.answers.total())
        .sum();
    let mut metrics = vec![Metric::new("Answers used", "n_used", Number::Count(answer_count))];
    if !output.selections.is_empty() {
        let missing_count = output.selections.iter().map(|rows| rows.missing_count()).sum();
        let remark = "each item uses every row that answers it";
        metrics.push(Metric::new("Answers missing", "n_missing", Number::Count(missing_count)).remark(remark));
    }
    metrics
}

fn build_estimate_metrics(params: &BreakdownParams, cell: &EstimateCell<'_>) -> Vec<Metric> {
    let estimate = &cell.estimate.estimate;
    let mut metrics = vec![build_prevalence_metric(estimate)];
    if let Some(interval) = estimate.interval {
        let label = format!("{} interval", format_percent(params.confidence));
        let metric = create_interval_metric(label, ["ci_low", "ci_high"], interval);
        metrics.push(metric.remark(get_interval_kind(cell.estimate)));
    }
    if let Some(standard_error) = estimate.standard_error() {
        metrics.push(Metric::new("Standard error", "se", Number::Real(standard_error)));
    }
    let DomainInference::DesignBased { mean, p_value } = cell.estimate.inference else {
        metrics.push(Metric::new(
            "Degrees of freedom",
            "df",
            Number::Count(cell.estimate.answers.total() - 1),
        ));
        metrics.push(Metric::new("Design effect", "deff", Number::Real(1.0)));
        return metrics;
    };
    metrics.push(Metric::new(
        "Degrees of freedom",
        "df",
        Number::Count(mean.degrees_of_freedom),
    ));
    if let Some(design_effect) = cell.get_design_effect() {
        let mut metric = Metric::new("Design effect", "deff", Number::Real(design_effect));
        let effective_size = mean.row_count as f64 / design_effect;
        if effective_size.is_finite() {
            metric = metric.remark(format!(
                "effective sample size {}",
                Number::Count(effective_size.round() as u64)
            ));
        }
        metrics.push(metric);
    }
    if let Some(p_value) = p_value {
        let label = format!("p-value against π₀ = {}", format_input(params.null_prevalence.get()));
        metrics.push(Metric::new(label, "p_value", p_value.into()).remark("two-sided, approximate"));
    }
    metrics
}

fn build_pool_metrics(params: &BreakdownParams, item: &ItemResult) -> Vec<Metric> {
    let mut metrics = Vec::new();
    if let Some(pool) = &item.pool {
        let metric = Metric::new("Pooled prevalence", "pooled", pool.estimate.prevalence.into());
        metrics.push(metric.remark(format_count(pool.arm_count as u64, "arm")));
        if let Some(interval) = pool.estimate.interval {
            let label = format!("{} interval", format_percent(params.confidence));
            metrics.push(create_interval_metric(label, ["pooled_low", "pooled_high"], interval));
        }
        if let Some(test) = pool.homogeneity {
            metrics.push(Metric::new(
                "Pooled arms differ, p-value",
                "p_homogeneity",
                test.p_value.into(),
            ));
        }
    }
    if let Some(test) = item.all_arms_test {
        let metric = Metric::new("Any arms differ, p-value", "p_arms", test.p_value.into());
        metrics.push(metric.remark("including direct questioning"));
    }
    metrics
}

fn build_group_metrics(params: &BreakdownParams, arm: &ArmResult) -> Vec<Metric> {
    let mut metrics = Vec::new();
    if let Some(test) = arm.group_test {
        metrics.push(Metric::new("Groups differ, p-value", "p_groups", test.p_value.into()));
    }
    if let (Some(difference), [first, second]) = (arm.group_difference, arm.groups.as_slice()) {
        metrics.extend(build_difference_metrics(
            &first.name,
            &second.name,
            difference,
            params.confidence,
        ));
    }
    metrics
}

fn add_warnings(report: &mut Report, output: &BreakdownOutput, cells: &[EstimateCell<'_>]) {
    for name in &output.empty_arm_names {
        let text = format!(
            "The arm {} is absent from these results, because none of its rows has a usable answer. Check that it codes \
             yes and no as the other arms do.",
            quote_text(name)
        );
        report.add_warning(text, None);
    }
    let mut names = Vec::new();
    for cell in cells {
        if cell.estimate.unconstrained_interval.is_some() && cell.estimate.estimate.interval.is_none() {
            names.push(cell.format_quoted_name());
        }
    }
    if !names.is_empty() {
        if names.len() > MAX_LISTED_CELL_COUNT {
            names.truncate(MAX_LISTED_CELL_COUNT);
            names.push("more".to_owned());
        }
        let text = format!(
            "The answers of {} contradict their design: no prevalence from 0 to 1 fits them, so they have no \
             interval. Check the design's probabilities, which answer counts as yes, and whether people followed \
             the instructions.",
            format_list(&names)
        );
        report.add_warning(text, None);
    }
    if let Some(sampling) = &output.sampling {
        let degrees_of_freedom = cells.iter().filter_map(EstimateCell::get_degrees_of_freedom).min();
        add_sampling_warnings(report, &sampling.single_cluster_strata, degrees_of_freedom.unwrap_or(0));
    }
}
