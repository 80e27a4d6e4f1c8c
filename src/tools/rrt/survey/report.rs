//! The report on the prevalence under one design, overall and by group.

use super::comparisons::{build_difference_metrics, describe_test, format_group_methods};
use super::design_fields::describe_design_source;
use super::figures::build_prevalence_figure;
use super::sampling_fields::add_simple_sampling_note;
use crate::analysis::rrt::design::ConfiguredDesign;
use crate::analysis::rrt::survey::prevalence::PrevalenceOutput;
use crate::analysis::rrt::survey::row_designs::DesignSource;
use crate::analysis::rrt::survey::tally::UngroupedAnswers;
use crate::link::Link;
use crate::report::{Action, Cell, Metric, Number, Report, Table};
use crate::row;
use crate::stats::rrt::Answers;
use crate::stats::{Level, Probability};
use crate::tools::common::format::{format_count, format_input, format_percent, format_qualified, quote_text};
use crate::tools::common::p_value::create_linked_p_value;
use crate::tools::rrt::prevalence::{add_contradiction_warning, build_estimate_metrics};
use crate::tools::rrt::{MAX_RESPONDENT_COUNT, SOURCE};

const ROWS_PER_TABLE_PAGE: u64 = 25;

/// `null_prevalence` is the π₀ of the links to `rrt/test`. `arms_action` follows the table by group.
pub fn build_report(output: &PrevalenceOutput, null_prevalence: Probability, arms_action: Action) -> Report {
    let headline = format!("The estimated prevalence is {}.", format_estimate(output));
    let mut report = Report::new(headline, format_detail(output));
    report.add_metrics(build_main_metrics(output));
    add_contradiction_warning(&mut report, output.params.design.design, &output.estimate);
    report.add_figure(build_prevalence_figure(output));
    let label = format!(
        "Test against π₀ = {}, and see if a repeat would agree",
        format_input(null_prevalence.get())
    );
    report.add_actions([build_test_action(&label, output, output.tally.overall, null_prevalence)]);
    if !output.tally.groups.is_empty() {
        report.add_table(build_group_table(output, null_prevalence));
        report.add_actions([arms_action]);
    }
    if let Some(difference) = output.difference {
        let groups = &output.tally.groups;
        report.add_metrics(build_difference_metrics(
            &groups[0].name,
            &groups[1].name,
            difference,
            output.params.confidence,
        ));
    }
    add_simple_sampling_note(&mut report);
    report.methods = format_methods(output);
    report
}

fn format_estimate(output: &PrevalenceOutput) -> String {
    let prevalence = format_qualified("", Number::Percentage(output.estimate.prevalence.get()));
    let Some(interval) = output.estimate.interval else {
        return prevalence;
    };
    format!(
        "{prevalence}, with an exact {} interval from {} to {}",
        format_percent(output.params.confidence),
        format_qualified("", Number::Percentage(interval.lower).round_down()),
        format_qualified("", Number::Percentage(interval.upper).round_up())
    )
}

fn format_answer_counts(answers: Answers) -> String {
    format!(
        "{} of {}",
        format_count(answers.yes(), "yes answer"),
        Number::Count(answers.total())
    )
}

fn format_detail(output: &PrevalenceOutput) -> String {
    let mut detail = format!("That follows from {}.", format_answer_counts(output.tally.overall));
    if let Some(test) = output.homogeneity {
        detail += &format!(" {}", describe_test(test, "groups"));
    }
    detail
}

fn format_methods(output: &PrevalenceOutput) -> String {
    let interval_method = if output.estimate.interval.is_some() {
        "the interval of Clopper and Pearson 1934 for the probability of a yes, mapped to the prevalence"
    } else {
        "the answers contradict the design, so no interval exists"
    };
    let mut methods = format!(
        "Under {} and simple random sampling, {} gave an estimated prevalence of {} ({interval_method}; for the design's notation see {SOURCE}).",
        output.params.design.format_methods_text(),
        format_answer_counts(output.tally.overall),
        format_estimate(output)
    );
    if let Some(test) = output.homogeneity {
        methods += &format!(" {}", format_group_methods(test));
    }
    methods
}

fn build_main_metrics(output: &PrevalenceOutput) -> Vec<Metric> {
    let mut metrics = build_estimate_metrics(&output.estimate, output.params.confidence);
    if let Some(test) = output.homogeneity {
        let sample_size = output.tally.overall.total();
        metrics.push(create_linked_p_value(
            "Groups differ, p-value",
            "p_groups",
            test.p_value,
            sample_size,
            test.degrees_of_freedom,
        ));
    }
    metrics
}

/// Returns a link to the test of `answers`, or `None` if they exceed that page's limit.
pub fn build_test_link(
    design: &ConfiguredDesign,
    answers: Answers,
    null_prevalence: Probability,
    confidence: Level,
) -> Option<Link> {
    if answers.total() > MAX_RESPONDENT_COUNT {
        return None;
    }
    let link = design
        .add_to_link(Link::new("rrt/test"))
        .with("n", answers.total())
        .with("yes", answers.yes())
        .with("pi0", null_prevalence.get())
        .with("confidence", confidence.get());
    Some(link)
}

fn build_test_action(
    label: &str,
    output: &PrevalenceOutput,
    answers: Answers,
    null_prevalence: Probability,
) -> Option<Action> {
    let link = build_test_link(
        &output.params.design,
        answers,
        null_prevalence,
        output.params.confidence,
    )?;
    Some(Action::new(label, link))
}

fn build_group_table(output: &PrevalenceOutput, null_prevalence: Probability) -> Table {
    let action_label = format!("Test π₀ = {}", format_input(null_prevalence.get()));
    let design = describe_design_source(&DesignSource::Fixed(output.params.design.clone()));
    let level = format_percent(output.params.confidence);
    let mut rows = Vec::new();
    for (group, estimate) in output.tally.groups.iter().zip(&output.group_estimates) {
        let build_cell = |key: &str, number: Number| Cell::keyed(&format!("{key}:{}", group.name), number);
        let lower = estimate
            .interval
            .map(|interval| Number::Probability(interval.lower).round_down());
        let upper = estimate
            .interval
            .map(|interval| Number::Probability(interval.upper).round_up());
        rows.push(row![
            group.name.as_str(),
            Number::Count(group.answers.total()),
            Number::Count(group.answers.yes()),
            build_cell("estimate", estimate.prevalence.into()),
            estimate
                .standard_error()
                .map(|error| build_cell("se", Number::Real(error))),
            lower.map(|number| build_cell("ci_low", number)),
            upper.map(|number| build_cell("ci_high", number)),
            design.as_str(),
            build_test_action(&action_label, output, group.answers, null_prevalence),
        ]);
    }
    let headers = [
        "Group",
        "Answers",
        "Yes",
        "Estimate",
        "SE",
        &format!("{level} CI lower"),
        &format!("{level} CI upper"),
        "Design",
        "Test",
    ];
    Table::new("groups", "By group", &headers)
        .in_pages(ROWS_PER_TABLE_PAGE, rows)
        .caption(
            output
                .tally
                .ungrouped
                .as_ref()
                .map_or_default(describe_ungrouped_answers),
        )
}

fn describe_ungrouped_answers(ungrouped: &UngroupedAnswers) -> String {
    format!(
        "With no {}, and counted only in the overall estimate: {}.",
        quote_text(&ungrouped.group_column_name),
        format_count(ungrouped.count, "answer")
    )
}
