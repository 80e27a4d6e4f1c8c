//! The table of designs side by side, and the table of the sweep.

use super::labels::{format_basis, format_design_name, format_swept_parameter, get_epsilon_title};
use crate::analysis::rrt::compare::{CompareOutput, ComparedDesign, PrivacyCost, PrivacySweep};
use crate::link::Link;
use crate::report::{Action, Cell, Number, Row, Table};
use crate::row;
use crate::stats::Probability;
use crate::stats::rrt::Design;
use crate::tools::rrt::test_link::create_test_link;

const SWEEP_PAGE_SIZE: u64 = 8;

/// A row with one cell for each design.
fn build_row<C: Into<Cell>>(designs: &[ComparedDesign], label: &str, build_cell: impl Fn(&ComparedDesign) -> C) -> Row {
    let mut row = row![label];
    row.cells.extend(designs.iter().map(|design| build_cell(design).into()));
    row
}

/// As [`build_row`], with result keys of `key_prefix` followed by each design's number.
fn build_keyed_row(
    designs: &[ComparedDesign],
    label: &str,
    key_prefix: &str,
    get_number: impl Fn(&ComparedDesign) -> Number,
) -> Row {
    let mut row = row![label];
    for (index, design) in designs.iter().enumerate() {
        row.cells
            .push(Cell::keyed(&format!("{key_prefix}{}", index + 1), get_number(design)));
    }
    row
}

fn build_settings_cell(design: &ComparedDesign) -> Cell {
    if design.configuration.settings.is_empty() {
        "None".into()
    } else {
        design.configuration.format_settings().into()
    }
}

fn build_posterior_cell(posterior: Option<Probability>) -> Cell {
    match posterior {
        Some(probability) => Number::from(probability).into(),
        None => "Nobody gives it".into(),
    }
}

fn build_privacy_rows(designs: &[ComparedDesign]) -> Vec<Row> {
    let build_design_row = |label: &str, key_prefix: &str, get_number: fn(Design) -> Number| {
        build_keyed_row(designs, label, key_prefix, |design| {
            get_number(design.configuration.design)
        })
    };
    vec![
        build_row(designs, "Settings", build_settings_cell),
        build_design_row("P(yes | trait)", "a", |design| design.yes_if_trait().into()),
        build_design_row("P(yes | no trait)", "b", |design| design.yes_if_not().into()),
        build_design_row("ε of both answers", "epsilon", |design| Number::Real(design.epsilon())),
        build_design_row("ε of the incriminating answer", "epsilon_incriminating", |design| {
            Number::Real(design.incriminating_epsilon())
        }),
        build_design_row("Privacy measure, Δ", "delta", |design| Number::Real(design.delta())),
        build_row(designs, "Probability of the trait after a yes", |design| {
            build_posterior_cell(design.trait_posterior.by_yes)
        }),
        build_row(designs, "Probability of the trait after a no", |design| {
            build_posterior_cell(design.trait_posterior.by_no)
        }),
    ]
}

fn build_performance_rows(designs: &[ComparedDesign], link: &Link) -> Vec<Row> {
    vec![
        build_row(designs, "n × variance", |design| Number::Real(design.unit_variance)),
        build_keyed_row(designs, "n needed for the target power", "n_stable", |design| {
            Number::Count(design.required_size)
        }),
        build_row(designs, "n compared at", |design| Number::Count(design.n)),
        build_row(designs, "Power", |design| Number::Probability(design.power)),
        build_row(designs, "Lower AUMRP under H₀", |design| {
            Number::Probability(design.null_aumrp.lower).round_down()
        }),
        build_keyed_row(designs, "Lower AUMRP under H₁", "aumrp1_lower", |design| {
            Number::Probability(design.alternative_aumrp.lower).round_down()
        }),
        build_row(designs, "Test", |design| {
            let test_link = design.configuration.add_to_link(create_test_link(link));
            Action::new("Open", test_link.with("n", design.n))
        }),
    ]
}

pub fn build_comparison_table(output: &CompareOutput, link: &Link) -> Table {
    let mut columns = vec!["Figure".to_owned()];
    columns.extend((0..output.designs.len()).map(|index| format_design_name(output, index)));
    let mut rows = build_privacy_rows(&output.designs);
    rows.extend(build_performance_rows(&output.designs, link));
    let title = format!("Side by side, {}", format_basis(&output.params));
    Table::new("designs", title, &columns).rows(rows).caption(
        "Variances and what an answer reveals are taken at π₀. \
         At equal power, a lower variance buys a smaller sample and about the same AUMRP. \
         At equal n it buys power, which raises AUMRP when power is high and lowers it when power is low.",
    )
}

pub fn build_cost_table(output: &CompareOutput, sweep: &PrivacySweep) -> Table {
    let label = format_swept_parameter(&output.params.designs, sweep.parameter);
    let columns = [
        &label,
        get_epsilon_title(output.params.protection),
        "Δ",
        "Respondents needed",
    ];
    let rows = sweep.costs.iter().map(build_cost_row).collect();
    Table::new("sweep", format!("The sweep of {label}"), &columns).in_pages(SWEEP_PAGE_SIZE, rows)
}

fn build_cost_row(cost: &PrivacyCost) -> Row {
    row![
        Number::Real(cost.value.get()),
        Number::Real(cost.epsilon),
        Number::Real(cost.delta),
        Number::Count(cost.required_size)
    ]
}
