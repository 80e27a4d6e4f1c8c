//! The numbers of the evidence tools. `papers` checks every cell of the tables of Pérez et al. (2022).

use reprise::analysis::evidence::p_value::{PValueParams, RequiredPValue, calibrate_p_value};
use reprise::stats::LnProbability;
use serde_json::Value;

use crate::support::*;

fn load_published_cells(table_name: &str) -> Vec<Value> {
    as_items(&load_fixture("evidence-published")["tables"][table_name]["cells"]).to_vec()
}

/// Asserts that `key` matches the oracle for each cell, and rounds to the published text if the cell is reproduced.
#[track_caller]
fn assert_published_table(table_name: &str, key: &str, build_link: impl Fn(&Value) -> String) {
    for cell in load_published_cells(table_name) {
        let actual = run_link(&build_link(&cell)).get(key);
        assert_close(actual, as_number(&cell["value"]), 1e-9);
        let is_reproduced = rounds_to(actual, as_text(&cell["printed"]));
        assert_eq!(is_reproduced, cell["status"] == "reproduced", "{table_name}: {cell}");
    }
}

#[track_caller]
fn unwrap_required_p(required_p: RequiredPValue) -> LnProbability {
    match required_p {
        RequiredPValue::AtMost(p) => p,
        RequiredPValue::Any => panic!("expected an upper limit on p"),
    }
}

fn create_p_value_params() -> PValueParams {
    PValueParams {
        p: to_level(0.05).into(),
        sample_size: Some(400),
        parameter_count: 2,
        pbic_constant: 0.0,
        xi0: 1.0,
        prior: to_level(0.7),
        target_posterior: to_level(0.02),
    }
}

#[test]
fn results_match_the_oracle_to_seven_digits() {
    assert_fixture_links("evidence", 1e-7);
}

#[test]
fn adaptive_levels_match_the_published_table() {
    assert_published_table("alpha_n", "alpha_adaptive", |cell| {
        format!("evidence/alpha?n0=10&n={}", cell["n"])
    });
}

#[test]
fn anova_reference_sizes_match_the_published_table() {
    assert_published_table("anova_reference_sizes", "r0", |cell| {
        format!("evidence/anova?f=0.25&power=0.8&k={}", cell["k"])
    });
}

#[test]
fn anova_anchored_levels_match_the_published_table() {
    assert_published_table("anova_linear", "alpha_anchored", |cell| {
        format!("evidence/anova?k={}&r={}", cell["k"], cell["r"])
    });
}

#[test]
fn anova_simple_levels_match_the_published_table() {
    assert_published_table("calibration_simple", "alpha_simple", |cell| {
        format!("evidence/anova?k=2&r={}", cell["r"])
    });
}

#[test]
fn simulated_false_discovery_rate_agrees_with_the_exact_rate() {
    for cell in load_published_cells("false_discovery_unadjusted") {
        let result = run_link(&format!("evidence/false-discoveries?seed=7&r={}", cell["r"]));
        let expected_percentage = as_number(&cell["value"]);
        assert_close(100.0 * result.get("share_exact"), expected_percentage, 1e-9);
        let simulation_error = (100.0 * result.get("share_simulated") - expected_percentage).abs();
        assert!(
            simulation_error < 4.0 * as_number(&cell["monte_carlo_sd_of_median"]),
            "{cell}"
        );
    }
}

#[test]
fn p_value_accepts_either_decimal_separator() {
    for p in ["0.001", "0,001"] {
        run_link(&format!("evidence/p-value?p={p}")).assert_values(&[("posterior_bound", "0.018431")]);
    }
}

#[test]
fn p_value_near_one_is_no_evidence_against_the_null() {
    let result = run_link("evidence/p-value?p=0.99996");
    result.assert_values(&[("posterior_bound", "0.500000")]);
    assert!(result.get("posterior_adaptive") >= 0.5);
}

#[test]
fn bound_is_stated_as_maximum_odds() {
    let result = run_link("evidence/p-value?p=0.01");
    result.assert_values(&[("rlb", "0.125182")]);
    assert!(format!("{:?}", result.report()).contains("favours H₁ by 7.99 to 1, at most"));
}

#[test]
fn p_value_below_the_smallest_double_keeps_its_digits() {
    let bound = run_link("evidence/p-value?p=1e-400").keys()["rlb"].to_full_precision_string();
    assert!(bound.starts_with("2.5036"), "{bound}");
}

#[test]
fn required_p_values_attain_the_target_posterior() {
    let result = run_link("evidence/p-value?n=400&q=2&prior=0.7&target=0.02");
    let run_at_p = |key| run_link(&format!("evidence/p-value?n=400&q=2&prior=0.7&p={}", result.get(key)));
    assert_close(run_at_p("p_needed_bound").get("posterior_bound"), 0.02, 1e-9);
    assert_close(run_at_p("p_needed_adaptive").get("posterior_adaptive"), 0.02, 1e-9);
}

#[test]
fn sample_size_makes_the_required_p_value_smaller() {
    let output = calibrate_p_value(&create_p_value_params());
    let by_bound = unwrap_required_p(output.required_p_by_bound);
    let at_sample_size = unwrap_required_p(output.adaptive.unwrap().required_p);
    assert!(at_sample_size < by_bound, "{at_sample_size:?}, {by_bound:?}");
}

#[test]
fn bound_requires_no_p_value_if_the_prior_meets_the_target() {
    let params = PValueParams {
        prior: to_level(0.02),
        ..create_p_value_params()
    };
    assert_eq!(calibrate_p_value(&params).required_p_by_bound, RequiredPValue::Any);
}

#[test]
fn largest_valid_xi0_matches_the_reference_value() {
    run_link("evidence/proportions?s1=7&n1=10&s2=3&n2=10&alternative=greater").assert_values(&[("xi0_valid", "1.11")]);
}

#[test]
fn table_above_the_xi0_size_limit_still_has_a_p_value() {
    let result = run_link("evidence/proportions?s1=550&n1=1000&s2=450&n2=1000");
    result.assert_values(&[("p_value", "9.4e-6")]);
    assert!(!result.keys().contains_key("xi0_valid"));
}

#[test]
fn effective_size_follows_the_smaller_group() {
    run_link("evidence/means?n1=10&n2=1000").assert_values(&[("n_effective", "10.1")]);
}

#[test]
fn exact_factor_favours_the_hypothesis_that_fits_the_table() {
    run_link("evidence/proportions?s1=25&n1=25&s2=0&n2=25").assert_values(&[("bf01", "1.0e-13")]);
    run_link("evidence/proportions?s1=13&n1=25&s2=12&n2=25").assert_values(&[("bf01", "2.84")]);
}

#[test]
fn anova_omits_a_level_that_reaches_one() {
    let result = run_link("evidence/anova?k=10&r=2");
    result.assert_text_contains("1 or more");
    assert!(!result.keys().contains_key("alpha_anchored"));
}

#[test]
fn level_above_the_base_level_has_a_warning() {
    run_link("evidence/alpha?n=5&n0=10").assert_text_contains("looser than the base level");
}

#[test]
fn invalid_input_has_an_error_at_its_field() {
    run_link("evidence/alpha?n=2&n0=5000&q=4").assert_field_error("n", "1 or more");
    run_link("evidence/anova?power=0.01").assert_field_error("power", "must exceed α");
    run_link("evidence/p-value?p=1.2").assert_field_error("p", "cannot exceed 1");
    run_link("evidence/proportions?s1=26&n1=25").assert_field_error("s1", "more successes than trials");
    run_link("evidence/means?sd1=0&sd2=0").assert_field_error("sd1", "no variance");
    run_link("evidence/means?n2=1").assert_field_error("n2", "no standard deviation");
}
