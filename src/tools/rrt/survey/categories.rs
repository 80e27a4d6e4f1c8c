//! The report on a survey whose answers are one of several categories.

use super::category_fields::{read_category_params, set_category_error};
use super::comparisons::{ROWS_PER_PAGE, UNGROUPED_ANSWERS_TEXT, format_groups};
use super::figures::{MAX_ROW_COUNT, create_prevalence_axis, format_whisker_label};
use super::sampling_fields::{
    add_sampling_warnings, add_simple_sampling_note, describe_sampling_design, set_sampling_error,
};
use crate::analysis::rrt::survey::categories::{
    CategoryAnalysisError, CategoryFit, CategoryOutput, CategoryParams, CategorySource, estimate_categories,
};
use crate::analysis::rrt::survey::groups::{GroupOutput, find_group_names};
use crate::form::{Form, FormResult};
use crate::report::{Axis, Cell, ColourRole, Figure, Metric, Number, Report, Row, Shape, Table, Whisker};
use crate::row;
use crate::runtime::RunContext;
use crate::tools::common::format::{
    format_count, format_input, format_list, format_percent, format_qualified, quote_text, truncate_text,
};
use crate::tools::data::{DataInput, build_row_metrics, describe_exclusions};

/// A headline that lists more categories than this is no longer one readable sentence.
const MAX_HEADLINE_CATEGORY_COUNT: usize = 5;

pub async fn run_category_survey(form: &Form, context: &RunContext, data: &DataInput<'_>) -> FormResult<Report> {
    let params = read_category_params(form, data)?;
    let names = params.names.clone();
    let set_error = |error| match error {
        CategoryAnalysisError::NoAnswers(Some(rows)) => {
            form.set_error("answer", format!("No answers are left. {}", describe_exclusions(&rows)))
        }
        CategoryAnalysisError::NoAnswers(None) => {
            form.set_error(&format!("count:{}", names[0]), "At least one count must be above 0.")
        }
        CategoryAnalysisError::Sampling(error) => set_sampling_error(form, &error),
        CategoryAnalysisError::Fit(error) => set_category_error(form, &names, error),
    };
    let pace = context.progress_scope("Estimating each group", 0, 1);
    let output = estimate_categories(params, &pace).await.map_err(set_error)?;
    Ok(data.annotate_report(build_report(&output)))
}

fn build_report(output: &CategoryOutput) -> Report {
    let answer_count = output.overall.count_answers();
    let answers_text = format_count(answer_count, "answer");
    let design_text = describe_design(&output.params);
    let detail = format!("That follows from {answers_text} under {design_text}.");
    let mut report = Report::new(format_headline(output), detail);
    add_warnings(&mut report, output);
    report.add_figure(build_figure(output));
    report.add_table(build_table(output));
    if !output.groups.is_empty() {
        report.add_table(build_group_table(output));
    }
    let mut metrics = match &output.rows {
        Some(rows) => build_row_metrics(rows),
        None => vec![Metric::new("Answers", "n_used", Number::Count(answer_count))],
    };
    match &output.sampling {
        Some(sampling) => metrics.push(Metric::new(
            "Degrees of freedom",
            "df",
            Number::Count(sampling.degrees_of_freedom),
        )),
        None => add_simple_sampling_note(&mut report),
    }
    report.add_metrics(metrics);
    report.methods = format!(
        "The proportions of {} categories were estimated from {answers_text} under {design_text}, by maximum \
         likelihood (van den Hout and van der Heijden 2002). The {} intervals are {}, each for one category.",
        output.overall.estimates.len(),
        format_percent(output.params.confidence),
        describe_intervals(output)
    );
    if let (CategorySource::Dataset(data), Some(_)) = (&output.params.source, &output.sampling) {
        report.methods += &format!(" The analysis allows for {}.", describe_sampling_design(&data.sampling));
    }
    if output.groups.len() > 1 {
        report.methods += &format!(" {}", describe_group_estimates(&output.groups));
    }
    report
}

fn format_headline(output: &CategoryOutput) -> String {
    let mut phrases = Vec::new();
    for (name, estimate) in output.params.names.iter().zip(&output.overall.estimates) {
        let percentage = format_qualified("", Number::Percentage(estimate.proportion));
        phrases.push(format!("{percentage} for {}", quote_text(name)));
    }
    if phrases.len() <= MAX_HEADLINE_CATEGORY_COUNT {
        return format!("The estimated proportions are {}.", format_list(&phrases));
    }
    let get_proportion = |index: &usize| output.overall.estimates[*index].proportion;
    let largest_index = (0..phrases.len()).max_by(|a, b| get_proportion(a).total_cmp(&get_proportion(b)));
    let largest = &phrases[largest_index.expect("there are at least two categories")];
    format!("The largest of {} estimated proportions is {largest}.", phrases.len())
}

fn is_forced_response(params: &CategoryParams) -> bool {
    params.design.get_binary_design(0).is_some()
}

fn describe_design(params: &CategoryParams) -> String {
    let size = params.names.len();
    if !is_forced_response(params) {
        return format!("a {size} × {size} matrix of answer probabilities");
    }
    let probabilities: Vec<String> = (0..size)
        .map(|answer| format_input(params.design.get_probability(answer, (answer + 1) % size)))
        .collect();
    format!(
        "forced response, with the answers forced with probabilities {}",
        format_list(&probabilities)
    )
}

fn describe_intervals(output: &CategoryOutput) -> &'static str {
    if !is_forced_response(&output.params) {
        return "approximate t intervals around the moment estimates";
    }
    match output.sampling {
        None => "exact (Clopper and Pearson 1934)",
        Some(_) => "design-based and approximate (Korn and Graubard 1998)",
    }
}

fn add_warnings(report: &mut Report, output: &CategoryOutput) {
    if let Some(sampling) = &output.sampling {
        add_sampling_warnings(report, &sampling.single_cluster_strata, sampling.degrees_of_freedom);
    }
    let mut contradicting_names = Vec::new();
    for (name, estimate) in output.params.names.iter().zip(&output.overall.estimates) {
        if estimate.contradicts_design {
            contradicting_names.push(quote_text(name));
        }
    }
    if !contradicting_names.is_empty() {
        let text = format!(
            "The answers contradict the design: no proportion from 0 to 1 fits them for {}. Check the design's \
             probabilities, and whether people followed the instructions.",
            format_list(&contradicting_names)
        );
        report.add_warning(text, None);
    }
    if let Some(subject) = format_contradicting_groups(&output.groups) {
        let text = format!(
            "The answers of {subject} contradict the design. Their impossible intervals are blank, and their others \
             are too narrow to trust. Check whether every group had the same design. Among many groups, this also \
             happens by chance."
        );
        report.add_warning(text, None);
    }
    if output.overall.is_on_boundary {
        let text = "Solving the design's equations gives a negative proportion, so the estimates are the most likely \
                    ones that are not negative. Standard errors apply only to the unconstrained (moment) estimates.";
        report.add_note(text, None);
    }
}

/// The groups whose answers contradict the design, in words. `None` if there are none.
fn format_contradicting_groups(groups: &[GroupOutput<CategoryFit>]) -> Option<String> {
    let names = find_group_names(groups, |fit| {
        fit.estimates.iter().any(|estimate| estimate.contradicts_design)
    });
    (!names.is_empty()).then(|| format_groups(&names))
}

fn count_grouped_answers(groups: &[GroupOutput<CategoryFit>]) -> u64 {
    groups.iter().map(|group| group.output.count_answers()).sum()
}

fn describe_group_estimates(groups: &[GroupOutput<CategoryFit>]) -> String {
    let mut methods = format!(
        "The proportions were also estimated within each of {} groups, from {}.",
        groups.len(),
        format_count(count_grouped_answers(groups), "answer")
    );
    if let Some(subject) = format_contradicting_groups(groups) {
        methods += &format!(" The answers of {subject} contradicted the design.");
    }
    methods
}

fn build_figure(output: &CategoryOutput) -> Figure {
    let mut whiskers = Vec::new();
    let mut points = Vec::new();
    for (row, estimate) in output.overall.estimates.iter().take(MAX_ROW_COUNT).enumerate() {
        let proportion = estimate.proportion;
        match estimate.interval {
            // A fit on the boundary can lie outside the interval of the moment estimate.
            Some(interval) => whiskers.push(Whisker {
                row: row as f64,
                low: interval.lower.min(proportion),
                middle: proportion,
                high: interval.upper.max(proportion),
            }),
            None => points.push((proportion, row as f64)),
        }
    }
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let x_axis = if points.is_empty() {
        create_prevalence_axis(&whiskers)
    } else {
        Axis::unit("Prevalence")
    };
    let names = output.params.names.iter().take(MAX_ROW_COUNT);
    let y_axis = Axis::rows(names.map(|name| truncate_text(name)).collect());
    let mut caption = "Each interval is for one category, not for all at once.".to_owned();
    if output.overall.estimates.len() > MAX_ROW_COUNT {
        caption += " The table has the other categories.";
    }
    let whiskers = (!whiskers.is_empty()).then_some(Shape::Whiskers(whiskers));
    let points = (!points.is_empty()).then_some(Shape::Dots(points));
    Figure::new("prevalence", "The proportion in each category", x_axis, y_axis)
        .mark(
            format_whisker_label(output.params.confidence),
            ColourRole::Result,
            whiskers,
        )
        .mark("Estimate without an interval", ColourRole::UserValue, points)
        .caption(caption)
}

fn build_table(output: &CategoryOutput) -> Table {
    let headers = list_headers(output, output.overall.is_on_boundary);
    Table::new("categories", "By category", &headers)
        .rows(build_rows(
            &output.params.names,
            &output.overall,
            "",
            output.overall.is_on_boundary,
        ))
        .caption(format!("Intervals are {}.", describe_intervals(output)))
}

fn build_group_table(output: &CategoryOutput) -> Table {
    let groups = &output.groups;
    let shows_moments = groups.iter().any(|group| group.output.is_on_boundary);
    let mut headers = list_headers(output, shows_moments);
    headers.insert(0, "Group".to_owned());
    let mut rows = Vec::new();
    for group in groups {
        for mut row in build_rows(
            &output.params.names,
            &group.output,
            &format!("/{}", group.name),
            shows_moments,
        ) {
            row.cells.insert(0, group.name.as_str().into());
            rows.push(row);
        }
    }
    let mut caption = format!("Every group is taken to have had {}.", describe_design(&output.params));
    let mut estimates = groups.iter().flat_map(|group| &group.output.estimates);
    if estimates.any(|estimate| estimate.interval.is_none() && !estimate.contradicts_design) {
        caption +=
            " An interval is blank where the group has one cluster, or too few distinct answers, to estimate it from.";
    }
    if count_grouped_answers(groups) < output.overall.count_answers() {
        caption += &format!(" {UNGROUPED_ANSWERS_TEXT}");
    }
    Table::new("groups", "By group and category", &headers)
        .in_pages(ROWS_PER_PAGE, rows)
        .caption(caption)
}

fn list_headers(output: &CategoryOutput, shows_moments: bool) -> Vec<String> {
    let confidence = format_percent(output.params.confidence);
    let mut headers = vec![
        "Category".to_owned(),
        "Answers".to_owned(),
        "Proportion".to_owned(),
        format!("{confidence} CI lower"),
        format!("{confidence} CI upper"),
    ];
    if shows_moments {
        headers.extend(["Moment estimate".to_owned(), "SE of moment estimate".to_owned()]);
    } else {
        headers.push("SE".to_owned());
    }
    headers
}

/// One row for each category. Its result keys end in the category's name and `key_suffix`.
fn build_rows(names: &[String], fit: &CategoryFit, key_suffix: &str, shows_moments: bool) -> Vec<Row> {
    let mut rows = Vec::new();
    for (name, estimate) in names.iter().zip(&fit.estimates) {
        let create_cell = |key: &str, number: Number| Cell::keyed(&format!("{key}:{name}{key_suffix}"), number);
        let create_error_cell = |key: &str| {
            estimate
                .standard_error
                .map(|error| create_cell(key, Number::Real(error)))
        };
        let interval = estimate.interval;
        let mut row = row![
            name.as_str(),
            Number::Count(estimate.answer_count),
            create_cell("estimate", Number::Probability(estimate.proportion)),
            interval.map(|interval| create_cell("ci_low", Number::Probability(interval.lower).round_down())),
            interval.map(|interval| create_cell("ci_high", Number::Probability(interval.upper).round_up())),
        ];
        if shows_moments {
            row.cells
                .push(create_cell("moment", Number::Real(estimate.moment_estimate)));
            row.cells.push(create_error_cell("moment_se").into());
        } else {
            row.cells.push(create_error_cell("se").into());
        }
        rows.push(row);
    }
    rows
}
