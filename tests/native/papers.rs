//! The `papers` page against an independent audit of every printed cell.

use std::collections::HashMap;

use reprise::report::{Block, Cell, Number, Row};
use serde_json::Value;

use crate::support::*;

fn words(row: &Row, column: usize) -> &str {
    if let Cell::Text(text) = &row.cells[column] {
        text
    } else {
        panic!("{row:?}")
    }
}

/// The recomputed and the corrected value.
fn values(row: &Row) -> [f64; 2] {
    let at = |column: usize| {
        if let Cell::Number(reading) = &row.cells[column] {
            Some(reading.number.get())
        } else {
            None
        }
    };
    [at(2).unwrap(), at(3).or(at(2)).unwrap()]
}

#[test]
fn every_cell_of_tables_1_to_10_has_its_audited_status() {
    let (shown, published) = (run_link("papers?source=rrt"), load_fixture("rrt-published"));
    let order = [
        "lower", "upper", "z", "mrp", "n", "c", "p0", "p1", "var", "power", "aumrp0", "aumrp1",
    ];
    for (id, table) in published["tables"].as_object().unwrap() {
        let cells: Vec<&Value> = as_items(&table["rows"])
            .iter()
            .flat_map(|row| order.iter().filter_map(|name| row.get(name)))
            .collect();
        let rows = shown.rows(&format!("table-{id}"));
        assert_eq!(rows.len(), cells.len());
        for (row, cell) in rows.iter().zip(cells) {
            let status = [
                ("reproduced", "Match"),
                ("convention", "Match by convention"),
                ("misprint", "Misprint"),
            ]
            .iter()
            .find(|pair| cell["status"] == pair.0)
            .unwrap()
            .1;
            assert_eq!(
                (words(row, 1), words(row, 4)),
                (as_text(&cell["printed"]), status),
                "Table {id}: {row:?}"
            );
            assert!(
                cell.get("under_convention")
                    .is_none_or(|value| (values(row)[0] - as_number(value)).abs() < 1e-7),
                "{row:?}"
            );
            assert!(
                status == "Match"
                    || cell
                        .get("as_defined")
                        .is_none_or(|value| (values(row)[1] - as_number(value)).abs() < 5e-5),
                "{row:?}"
            );
        }
    }
}

#[test]
fn every_cell_of_perez_2022_is_reproduced_but_two() {
    let (shown, tables) = (
        run_link("papers?source=evidence"),
        &load_fixture("evidence-published")["tables"],
    );
    for (id, names) in [
        ("adaptive-level", &["alpha_n"][..]),
        ("reference-sizes", &["anova_reference_sizes"]),
        ("anova", &["anova_linear"]),
        ("anova-2014", &["anova_pp2014"]),
        (
            "calibrations",
            &["calibration_minimal", "calibration_simple", "calibration_pbic"],
        ),
        (
            "false-discoveries",
            &["false_discovery_unadjusted", "false_discovery_pbic"],
        ),
        ("car-mileage", &["car_mileage"]),
    ] {
        let (rows, cells): (_, Vec<_>) = (
            shown.rows(id),
            names.iter().flat_map(|name| as_items(&tables[name]["cells"])).collect(),
        );
        assert_eq!(rows.len(), cells.len());
        for (row, cell) in rows.iter().zip(cells) {
            assert_eq!(words(row, 1), as_text(&cell["printed"]));
            assert_eq!(
                words(row, 4) == "Unexplained",
                cell["status"] == "not reproduced",
                "{row:?}"
            );
            let [recomputed, corrected] = values(row);
            let value = if cell["convention"] == "truncated" {
                corrected
            } else {
                recomputed
            };
            assert_close(
                value,
                as_number(cell.get("value_under_convention").unwrap_or(&cell["value"])),
                1e-7,
            );
            assert!(
                cell.get("recommended_unit_free")
                    .is_none_or(|value| relative_error(corrected, as_number(value)) < 1e-7),
                "{row:?}"
            );
        }
    }
    shown.assert_values(&[("unexplained", "2")]);
}

#[test]
fn the_claims_have_their_audited_figures() {
    for (source, figures) in [
        (
            "rrt",
            &[
                "0.0516 to 0.084",
                "misses it in 27 and eq. 48 in 9",
                "0.819 and 0.873",
                "0.79 and 0.929",
                "0.771 and 0.746",
            ][..],
        ),
        (
            "evidence",
            &[
                "is 0.0148",
                "eq. 11 gives 0.101",
                "reaches 0.147",
                "P(H₀) = 0.0108",
                "0.00675, 0.00923 and 0.00525",
            ],
        ),
        ("novometric", &["30.00, and the largest chance value 37.76"]),
    ] {
        let shown = run_link(&format!("papers?source={source}"));
        let findings: String = shown.rows("claims").iter().map(|row| words(row, 2)).collect();
        assert!(figures.iter().all(|figure| findings.contains(figure)), "{findings}");
    }
}

#[test]
fn the_long_checks() {
    let findings: String = run_link("papers?source=novometric&long=yes")
        .rows("claims")
        .iter()
        .map(|row| words(row, 2))
        .collect();
    for figure in [
        "for 1000 of",
        "for 937 of",
        "for 12 of",
        "5.47\u{202f}×\u{202f}10⁻⁵ to 9.22\u{202f}×\u{202f}10⁻⁷",
    ] {
        assert!(findings.contains(figure), "{findings}");
    }
}

/// Returns the value of `number`, or that of its text if it rounds outward, because its last digit can then differ.
fn get_displayed_value(number: Number) -> f64 {
    if matches!(number, Number::Bound { .. }) {
        number.to_string().replace('−', "-").parse().unwrap_or(f64::NAN)
    } else {
        number.get()
    }
}

/// Returns the numbers of the tiles and visible table rows at `link`, and its number of respondents if it states one.
fn collect_numbers(link: &str) -> Vec<f64> {
    let shown = run_link(link);
    let mut numbers = Vec::new();
    for block in &shown.report().blocks {
        if let Block::Metrics(values) = block {
            numbers.extend(
                values
                    .iter()
                    .flat_map(|value| &value.numbers)
                    .map(|reading| get_displayed_value(reading.number)),
            );
        }
    }
    for cell in shown
        .report()
        .tables()
        .flat_map(|table| &table.rows)
        .flat_map(|row| &row.cells)
    {
        if let Cell::Number(reading) = cell {
            numbers.push(get_displayed_value(reading.number));
        }
    }
    let sample_size = shown
        .report()
        .headline
        .strip_prefix("With ")
        .and_then(|text| text.split_once(" respondents"));
    numbers.extend(sample_size.and_then(|(count, _)| count.parse::<f64>().ok()));
    numbers
}

/// Asserts that each link of a table shows the number in its label, which is a number of its row. Returns the link count.
fn follow_links(shown: &RunResult, table_id: &str) -> usize {
    let mut pages = HashMap::new();
    let mut link_count = 0;
    for row in shown.rows(table_id) {
        let Some(Cell::Link(action)) = row.cells.last() else {
            continue;
        };
        let Some(label) = action.label.strip_prefix("Show ") else {
            assert_eq!(words(&row, 1), "Not run");
            continue;
        };
        let link = action.link.to_string();
        let numbers = pages.entry(link.clone()).or_insert_with(|| collect_numbers(&link));
        let is_shown = if table_id == "claims" {
            assert!(words(&row, 2).contains(label), "{row:?}");
            numbers.iter().any(|&number| rounds_to(number, &label.replace(',', "")))
        } else {
            let column = if label.starts_with("corrected ") { 3 } else { 2 };
            let Cell::Number(reading) = &row.cells[column] else {
                panic!("{row:?}")
            };
            assert_eq!(
                label.trim_start_matches("corrected "),
                reading.number.to_string(),
                "{row:?}"
            );
            let scale = if words(&row, 0).ends_with('%') { 100.0 } else { 1.0 };
            // Without a Corrected cell, the two values agree to the printed digits but need not agree beyond them.
            let is_single_value = !matches!(row.cells[3], Cell::Number(_));
            numbers.iter().any(|&number| {
                relative_error(scale * number, reading.number.get()) < 1e-7
                    || number.to_string() == label
                    || is_single_value && rounds_to(scale * number, words(&row, 1))
            })
        };
        assert!(is_shown, "{link} does not show {label}: {row:?}");
        link_count += 1;
    }
    link_count
}

#[test]
fn every_link_shows_the_number_of_its_cell() {
    for source in ["rrt", "evidence", "novometric"] {
        let shown = run_link(&format!("papers?source={source}"));
        for table in shown.report().tables() {
            let link_count = follow_links(&shown, &table.id);
            assert_eq!(
                link_count == 0,
                ["tally", "car-mileage"].contains(&table.id.as_str()),
                "{}",
                table.id
            );
        }
    }
}

#[test]
fn every_link_of_table_7_is_labelled_with_the_printed_number() {
    let rows = run_link("papers?source=rrt").rows("table-7");
    assert_eq!(rows.len(), 42);
    for row in rows {
        let Some(Cell::Link(action)) = row.cells.last() else {
            panic!("{row:?}")
        };
        assert_eq!(action.label, format!("Show {}", words(&row, 1)));
    }
}
