//! A shared link keeps its meaning. These numbers come from the app itself; the other tests show that they are right.
//!
//! To pin one more link, add it to the fixture with empty values and run with `REPRISE_PIN=1`. Pinned values never change.

use serde_json::{Map, Value, json};

use crate::support::*;

const FIXTURE_NAME: &str = "pinned";
/// Allows for a different order of floating-point operations, and for nothing that a page displays.
const RELATIVE_TOLERANCE: f64 = 1e-9;

fn has_values(case: &Value) -> bool {
    case["values"] != json!({})
}

fn compute_case(link: &str) -> Value {
    let mut values = Map::new();
    for (key, number) in run_link(link).keys() {
        if number.get().is_finite() {
            values.insert(key, json!(number.to_full_precision_string()));
        }
    }
    json!({ "link": link, "values": values })
}

/// Fills in the cases that have no values yet.
fn pin_new_cases() {
    let mut lines = Vec::new();
    for case in as_items(&load_fixture(FIXTURE_NAME)) {
        if has_values(case) {
            lines.push(case.to_string());
        } else {
            lines.push(compute_case(as_text(&case["link"])).to_string());
        }
    }
    let path = format!("tests/fixtures/{FIXTURE_NAME}.json");
    std::fs::write(path, format!("[\n{}\n]\n", lines.join(",\n"))).unwrap();
}

#[test]
fn pinned_links_keep_their_numbers() {
    if std::env::var_os("REPRISE_PIN").is_some() {
        pin_new_cases();
    }
    for case in as_items(&load_fixture(FIXTURE_NAME)) {
        assert!(
            has_values(case),
            "{} has no values; run with REPRISE_PIN=1",
            case["link"]
        );
    }
    assert_fixture_links(FIXTURE_NAME, RELATIVE_TOLERANCE);
}
