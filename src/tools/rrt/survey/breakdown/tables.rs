//! The tables of a breakdown.

use super::cells::EstimateCell;
use crate::analysis::rrt::survey::breakdown::{ArmResult, BreakdownOutput};
use crate::analysis::rrt::survey::domain::DomainInference;
use crate::analysis::rrt::survey::homogeneity::HomogeneityTest;
use crate::report::{Cell, Number, Row, Table, remove_empty_columns};
use crate::row;
use crate::stats::Bounds;
use crate::tools::common::format::{format_input, format_percent};
use crate::tools::rrt::survey::comparisons::{ROWS_PER_PAGE, UNGROUPED_ANSWERS_TEXT, format_test_name};
use crate::tools::rrt::survey::design_fields::describe_design_source;

/// Builds the cells of one row, whose keys end in `suffix`.
struct KeyedCells {
    suffix: String,
}

impl KeyedCells {
    fn build_number(&self, key: &str, number: impl Into<Option<Number>>) -> Cell {
        let number: Option<Number> = number.into();
        number
            .map(|number| Cell::keyed(&format!("{key}{}", self.suffix), number))
            .into()
    }

    /// The cells with the keys `<prefix>_low` and `<prefix>_high`, rounded outward.
    fn build_interval(&self, prefix: &str, interval: Option<Bounds>, to_number: fn(f64) -> Number) -> [Cell; 2] {
        let lower = interval.map(|interval| to_number(interval.lower).round_down());
        let upper = interval.map(|interval| to_number(interval.upper).round_up());
        [
            self.build_number(&format!("{prefix}_low"), lower),
            self.build_number(&format!("{prefix}_high"), upper),
        ]
    }

    fn build_p_value(&self, key: &str, test: Option<HomogeneityTest>) -> Cell {
        self.build_number(key, test.map(|test| Number::from(test.p_value)))
    }
}

/// `cells` is not empty, and holds either arms or groups.
pub fn build_estimate_table(output: &BreakdownOutput, id: &str, cells: &[EstimateCell<'_>]) -> Table {
    let level = format_percent(output.params.confidence);
    let null_prevalence = format_input(output.params.null_prevalence.get());
    let mut headers = cells[0].list_name_headers();
    let title = format!("By {}", headers.join(" and ").to_lowercase());
    headers.extend([
        "Estimate".to_owned(),
        format!("{level} CI lower"),
        format!("{level} CI upper"),
    ]);
    headers.extend(["SE", "Answers", "Yes", "df", "Design effect"].map(str::to_owned));
    headers.extend([
        format!("p, against π₀ = {null_prevalence}"),
        "Design".to_owned(),
        format!("Test of π₀ = {null_prevalence}"),
    ]);
    let mut sentences = Vec::new();
    if output.sampling.is_some() {
        sentences.push("The counts are unweighted.");
    }
    if cells.iter().any(|cell| cell.get_degrees_of_freedom().is_some()) {
        sentences.push("The p-values are approximate and two-sided.");
    }
    if cells[0].group_name.is_some()
        && output
            .items
            .iter()
            .flat_map(|item| &item.arms)
            .any(has_ungrouped_answers)
    {
        sentences.push(UNGROUPED_ANSWERS_TEXT);
    }
    let mut rows: Vec<Row> = cells.iter().map(|cell| build_estimate_row(output, cell)).collect();
    remove_empty_columns(&mut headers, &mut rows);
    Table::new(id, title, &headers)
        .in_pages(ROWS_PER_PAGE, rows)
        .caption(sentences.join(" "))
}

fn has_ungrouped_answers(arm: &ArmResult) -> bool {
    let grouped_count: u64 = arm.groups.iter().map(|group| group.estimate.answers.total()).sum();
    grouped_count < arm.estimate.answers.total()
}

/// Returns `None` if no arm has a direct arm to compare with.
pub fn build_difference_table(output: &BreakdownOutput, arm_cells: &[EstimateCell<'_>]) -> Option<Table> {
    let mut rows = Vec::new();
    for cell in arm_cells {
        let Some(difference) = cell.arm.difference else {
            continue;
        };
        let keyed = KeyedCells {
            suffix: cell.format_key_suffix(),
        };
        let mut row = create_named_row(cell);
        row.cells
            .push(keyed.build_number("difference", Number::Real(difference.estimate)));
        row.cells
            .extend(keyed.build_interval("difference", Some(difference.interval), Number::Real));
        rows.push(row);
    }
    if rows.is_empty() {
        return None;
    }
    let level = format_percent(output.params.confidence);
    let mut headers = arm_cells[0].list_name_headers();
    headers.extend([
        "Difference".to_owned(),
        format!("{level} CI lower"),
        format!("{level} CI upper"),
    ]);
    let table = Table::new("differences", "Difference from direct questioning", &headers);
    let caption = "Differences are between unconstrained estimates, and their intervals are approximate.";
    Some(table.in_pages(ROWS_PER_PAGE, rows).caption(caption))
}

fn create_named_row(cell: &EstimateCell<'_>) -> Row {
    Row {
        cells: cell.list_names().into_iter().map(Cell::from).collect(),
        is_marked: false,
    }
}

fn build_estimate_row(output: &BreakdownOutput, cell: &EstimateCell<'_>) -> Row {
    let keyed = KeyedCells {
        suffix: cell.format_key_suffix(),
    };
    let answers = cell.estimate.answers;
    let estimate = cell.estimate.estimate;
    let mut row = create_named_row(cell);
    row.cells
        .push(keyed.build_number("estimate", Number::from(estimate.prevalence)));
    row.cells
        .extend(keyed.build_interval("ci", estimate.interval, Number::Probability));
    let has_sampling = output.sampling.is_some();
    let degrees_of_freedom = cell.get_degrees_of_freedom().filter(|_| has_sampling);
    let design_effect = cell.get_design_effect().filter(|_| has_sampling);
    let p_value = match cell.estimate.inference {
        DomainInference::Exact(_) => None,
        DomainInference::DesignBased { p_value, .. } => p_value,
    };
    row.cells.extend([
        keyed.build_number("se", estimate.standard_error().map(Number::Real)),
        Number::Count(answers.total()).into(),
        Number::Count(answers.yes()).into(),
        keyed.build_number("df", degrees_of_freedom.map(Number::Count)),
        keyed.build_number("deff", design_effect.map(Number::Real)),
        keyed.build_number("p_value", p_value.map(Number::from)),
        describe_design_source(&cell.arm.design).into(),
        cell.build_test_action("Exact test", &output.params).into(),
    ]);
    row
}

/// Returns `None` if no item has arms to compare.
pub fn build_pool_table(output: &BreakdownOutput) -> Option<Table> {
    let mut rows = Vec::new();
    for item in output
        .items
        .iter()
        .filter(|item| item.pool.is_some() || item.all_arms_test.is_some())
    {
        let name = item.name.as_deref().unwrap_or_default();
        let keyed = KeyedCells {
            suffix: format!(":{name}"),
        };
        let pool = item.pool.as_ref();
        let [lower, upper] = keyed.build_interval(
            "pooled",
            pool.and_then(|pool| pool.estimate.interval),
            Number::Probability,
        );
        rows.push(row![
            name,
            pool.map(|pool| Number::Count(pool.arm_count as u64)),
            keyed.build_number("pooled", pool.map(|pool| Number::from(pool.estimate.prevalence))),
            lower,
            upper,
            keyed.build_p_value("p_homogeneity", pool.and_then(|pool| pool.homogeneity)),
            keyed.build_p_value("p_arms", item.all_arms_test),
        ]);
    }
    if rows.is_empty() {
        return None;
    }
    let level = format_percent(output.params.confidence);
    let lower_header = format!("{level} CI lower");
    let upper_header = format!("{level} CI upper");
    let mut headers = vec![
        "Item",
        "Arms pooled",
        "Pooled estimate",
        &lower_header,
        &upper_header,
        "Pooled arms differ, p",
        "With the direct arm, p",
    ];
    remove_empty_columns(&mut headers, &mut rows);
    let caption = if output.items.iter().any(|item| item.pool.is_some()) {
        "A small p-value means that the arms disagree, and that one pooled estimate does not describe them."
    } else {
        "A small p-value means that the arms disagree."
    };
    Some(
        Table::new("pooled", "Each item over its arms", &headers)
            .in_pages(ROWS_PER_PAGE, rows)
            .caption(caption),
    )
}

/// One row for each of `arm_cells`, which is not empty.
pub fn build_group_test_table(arm_cells: &[EstimateCell<'_>]) -> Table {
    let mut headers = arm_cells[0].list_name_headers();
    headers.extend(["Groups differ, p", "Method"].map(str::to_owned));
    let mut rows = Vec::new();
    for cell in arm_cells {
        let keyed = KeyedCells {
            suffix: cell.format_key_suffix(),
        };
        let test = cell.arm.group_test;
        let mut row = create_named_row(cell);
        row.cells.push(keyed.build_p_value("p_groups", test));
        row.cells.push(
            test.map_or_else(|| "too few groups or clusters".to_owned(), format_test_name)
                .into(),
        );
        rows.push(row);
    }
    Table::new("group-tests", "Do the groups differ?", &headers).in_pages(ROWS_PER_PAGE, rows)
}
