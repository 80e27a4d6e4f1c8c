//! `rrt/test`: the exact test of a prevalence and its reproducibility.

use reprise::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};
use reprise::analysis::rrt::exact_test::{ExactTestOutput, ExactTestParams, SurveySample, analyse_exact_test};
use reprise::analysis::rrt::hypotheses::Hypotheses;
use reprise::report::Cell;
use reprise::stats::rrt::{Answers, Mrp, RejectionRegion, Reproducibility};
use reprise::stats::{Alternative, Level};
use serde_json::Value;

use crate::support::*;

/// Half a unit in the fourth decimal, to which the paper rounds.
const PUBLISHED_TOLERANCE: f64 = 5e-5;
/// The fixture's recomputed values have at least eight decimals.
const RECOMPUTED_TOLERANCE: f64 = 1e-8;

#[track_caller]
fn assert_within(actual: f64, expected: f64, tolerance: f64, context: impl std::fmt::Display) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{context}: actual {actual}, expected {expected}"
    );
}

/// Analyses `yes_count` of `sample_size` under the design and hypotheses of the paper's example.
fn analyse_paper_example(yes_count: u64, sample_size: u64) -> ExactTestOutput {
    let settings = vec![to_probability(0.7), to_probability(0.3)];
    let design = ConfiguredDesign::new(DesignTemplate::Greenberg, settings).unwrap();
    let hypotheses = Hypotheses {
        null_prevalence: to_probability(0.7),
        alternative_prevalence: to_probability(0.9),
        alternative: Alternative::Greater,
        alpha: Level::FIVE_PERCENT,
    };
    let sample = SurveySample::Observed(Answers::new(yes_count, sample_size).unwrap());
    analyse_exact_test(&ExactTestParams::new(design, hypotheses, sample))
}

#[test]
fn the_analysis_reproduces_the_paper_example() {
    let output = analyse_paper_example(25, 30);
    let decision = output.observed.unwrap().decision;
    assert_eq!(output.region.upper_critical_value(), Some(23));
    assert!(decision.rejects);
    assert_within(output.size, 0.0269, PUBLISHED_TOLERANCE, "size");
    assert_within(output.power.get(), 0.3676, PUBLISHED_TOLERANCE, "power");
    assert_within(decision.rp.lower, 0.7340, PUBLISHED_TOLERANCE, "lower RP");
    assert_within(decision.rp.upper, 0.8333, PUBLISHED_TOLERANCE, "upper RP");
}

#[test]
fn the_page_reports_the_paper_example() {
    run_link("rrt/test?design=greenberg&gamma=0.7&pi_b=0.3&n=30&pi0=0.7&pi1=0.9&alpha=0.05&yes=25")
        .assert_values(&[
            ("reject_at_least", "23"),
            ("size", "0.0269"),
            ("power", "0.3676"),
            ("rp_lower", "0.7340"),
            ("rp_upper", "0.8333"),
        ])
        .assert_text_contains("between 0.73 and 0.84");
}

#[test]
fn results_match_the_oracle_to_nine_digits() {
    assert_fixture_links("rrt-test", 1e-9);
}

/// Calls `check_row(link, table, row)` for each row of the paper's Tables 1 to 4.
fn for_each_published_rp_row(check_row: impl Fn(&str, &Value, &Value)) {
    let published = load_fixture("rrt-published");
    let greenberg = "design=greenberg&gamma=0.7&pi_b=0.3";
    let forced = "design=forced&forced_yes=0.1&forced_no=0.15";
    for (table_id, design) in [("1", greenberg), ("2", greenberg), ("3", forced), ("4", forced)] {
        let table = &published["tables"][table_id];
        let alpha = as_text(&table["parameters"]["alpha"]);
        for row in as_items(&table["rows"]) {
            let link = format!("rrt/test?{design}&n=30&pi0=0.7&alpha={alpha}&yes={}", row["y"]);
            check_row(&link, table, row);
        }
    }
}

#[test]
fn the_published_thresholds_reproduce_tables_1_to_4() {
    for_each_published_rp_row(|link, table, row| {
        let result = run_link(&format!("{link}&threshold={}", table["c_printed"]));
        for bound in ["lower", "upper"] {
            let expected = as_number(&row[bound]["printed"]);
            assert_within(result.get(&format!("rp_{bound}")), expected, PUBLISHED_TOLERANCE, link);
        }
        assert_close(result.get("size"), as_number(&table["size_printed_c"]), 1e-5);
    });
}

#[test]
fn the_thresholds_from_alpha_match_the_recomputed_tables_1_to_4() {
    for_each_published_rp_row(|link, _, row| {
        let result = run_link(link);
        for bound in ["lower", "upper"] {
            let expected = as_number(&row[bound]["as_defined"]);
            assert_within(result.get(&format!("rp_{bound}")), expected, RECOMPUTED_TOLERANCE, link);
        }
    });
}

fn parse_fraction(text: &str) -> f64 {
    let (numerator, denominator) = text.split_once('/').unwrap();
    numerator.parse::<f64>().unwrap() / denominator.parse::<f64>().unwrap()
}

#[test]
fn tables_5_and_6_list_the_probability_of_strictly_exceeding_z() {
    let published = load_fixture("rrt-published");
    let reproducibility = Reproducibility::of(RejectionRegion::new(30, None, Some(22)));
    for (table_id, yes_probability) in [("5", 0.58), ("6", 0.72)] {
        let mrp = Mrp::new(&reproducibility, to_probability(yes_probability));
        for row in as_items(&published["tables"][table_id]["rows"]) {
            let z = parse_fraction(as_text(&row["z"]["exact"]));
            let cell = &row["mrp"];
            let expected_strict = as_number(cell.get("right_value").unwrap_or(&cell["printed"]));
            let expected_weak = as_number(&cell["printed_c_weak"]);
            assert_within(
                mrp.at(to_probability(z + 1e-9)).lower,
                expected_strict,
                PUBLISHED_TOLERANCE,
                row,
            );
            assert_within(
                mrp.at(to_probability(z)).lower,
                expected_weak,
                RECOMPUTED_TOLERANCE,
                row,
            );
        }
    }
}

#[test]
fn each_template_gives_its_response_probabilities() {
    for (design, yes_if_trait, yes_if_not) in [
        ("greenberg&gamma=0.6&pi_b=0.25", 0.7, 0.1),
        ("forced&forced_yes=0.1&forced_no=0.2", 0.8, 0.1),
        ("warner&gamma=0.3", 0.3, 0.7),
        ("crosswise&gamma=0.25", 0.25, 0.75),
        ("triangular&pi_b=0.2", 1.0, 0.2),
        ("mangat&gamma=0.8", 1.0, 0.2),
        ("kuk&red_if_trait=0.9&red_if_not=0.3", 0.9, 0.3),
        ("direct", 1.0, 0.0),
    ] {
        let result = run_link(&format!("rrt/test?design={design}&n=100&yes=45"));
        let expected = (0.45 - yes_if_not) / (yes_if_trait - yes_if_not);
        assert_close(result.get("estimate"), expected, 1e-12);
    }
}

#[test]
fn a_negative_estimate_is_reported_as_zero() {
    run_link("rrt/test?design=warner&gamma=0.7&n=30&yes=6").assert_values(&[
        ("estimate", "0.000"),
        ("ci_low", "0.000"),
        ("ci_high", "0.214"),
    ]);
}

#[test]
fn answers_that_contradict_the_design_get_a_warning_and_no_interval() {
    let result = run_link("rrt/test?design=warner&gamma=0.7&n=30&yes=2");
    result.assert_text_contains("contradict the design");
    assert!(!result.keys().contains_key("ci_high"));
}

#[test]
fn an_empty_region_has_zero_size_and_power() {
    let result = run_link("rrt/test?n=3&yes=3");
    result.assert_text_contains("too small ever to reject");
    assert_eq!(result.get("size"), 0.0);
    assert_eq!(result.get("power"), 0.0);
}

#[test]
fn a_tail_that_equals_a_fractional_alpha_rejects() {
    run_link("rrt/test?design=direct&n=4&pi0=0.5&alpha=1/16")
        .assert_values(&[("reject_at_least", "4"), ("size", "0.062500000000000")]);
}

#[test]
fn an_invalid_design_is_an_error_at_its_setting() {
    run_link("rrt/test?design=warner&gamma=0.5").assert_field_error("gamma", "no information");
    run_link("rrt/test?design=forced&forced_yes=0.7&forced_no=0.3").assert_field_error("forced_no", "below 1");
}

#[test]
fn a_count_out_of_range_is_an_error() {
    run_link("rrt/test?n=30&yes=31").assert_field_error("yes", "0 to n, which is 30");
    run_link("rrt/test?n=10000001").assert_field_error("n", "too large");
}

#[test]
fn each_highlighted_row_has_the_decision_of_the_headline() {
    for rule in [
        "",
        "&level=adaptive",
        "&threshold=22",
        "&threshold=26&level=adaptive",
        "&threshold=22&m=60",
    ] {
        for yes_count in 20..=27 {
            let result = run_link(&format!("rrt/test?n=30&yes={yes_count}{rule}"));
            let expected = if result.report().headline.contains("not reject") {
                "Retain H₀"
            } else {
                "Reject H₀"
            };
            for table_id in ["levels", "rp"] {
                let highlighted: Vec<_> = result.rows(table_id).into_iter().filter(|row| row.is_marked).collect();
                assert_eq!(highlighted.len(), 1);
                assert!(
                    highlighted[0].cells.contains(&Cell::from(expected)),
                    "{rule}: {highlighted:?}"
                );
            }
        }
    }
}

#[test]
fn the_methods_paragraph_writes_values_near_one_as_inequalities() {
    let result = run_link("rrt/test?n=300&yes=100");
    let methods = &result.report().methods;
    assert!(methods.contains("(p > 0.9999)"), "{methods}");
    assert!(methods.contains("is above 0.9999."), "{methods}");
}

#[test]
fn a_size_close_to_alpha_has_enough_digits_to_differ() {
    // SciPy's binom.sf(22, 30, 0.58) is 0.0268549.
    run_link("rrt/test?n=30&threshold=23&alpha=0.02685").assert_text_contains("0.026855, above α = 0.02685");
}

#[test]
fn a_finite_delta_with_an_infinite_epsilon_gets_a_note() {
    run_link("rrt/test?design=triangular&pi_b=0.25")
        .assert_text_contains("Δ is finite although one answer proves the truth");
}
