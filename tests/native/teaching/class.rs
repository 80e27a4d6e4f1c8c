//! The results on the lecturer's page.

use reprise::report::{Block, Metric};

use super::{assert_contains, get_paragraphs};
use crate::support::*;

/// The test that each class of 60 performs under the defaults of `class`.
const TEST_LINK: &str = "rrt/test?design=forced&n=60&yes=25&pi0=0.1&pi1=0.3";

#[track_caller]
fn assert_agreement_probability(hand_count: u64, expected: f64) {
    let result = run_link(&format!("class?design=forced&n=60&yes={hand_count}&classes=100000"));
    assert_close(result.get("agree_exact"), expected, 1e-12);
    let max_standard_error = (0.25_f64 / 1e5).sqrt();
    assert!((result.get("agree_simulated") - expected).abs() < 4.0 * max_standard_error);
}

#[test]
fn agreement_with_a_rejection_equals_the_power() {
    assert_agreement_probability(25, run_link(TEST_LINK).get("power"));
}

#[test]
fn agreement_with_a_non_rejection_equals_the_type_ii_error() {
    assert_agreement_probability(12, 1.0 - run_link(TEST_LINK).get("power"));
}

#[test]
fn the_npi_bounds_ignore_the_assumed_prevalence() {
    let result = run_link("class?design=forced&n=60&yes=25&prevalence=0.9");
    assert_eq!(result.get("rp_lower"), run_link(TEST_LINK).get("rp_lower"));
}

#[test]
fn a_small_class_gets_a_warning() {
    run_link("class?design=forced&n=20&yes=10").assert_text_contains("too small to tell much");
}

#[test]
fn hands_can_be_counted_before_students() {
    run_link("class?yes=12").assert_text_contains("12 hands so far");
}

#[test]
fn more_hands_than_students_is_an_error() {
    run_link("class?yes=31&n=30").assert_field_error("yes", "31 hands up but only 30 students");
    run_link("class?question_1=A&yes_1=2&n_1=1").assert_field_error("yes_1", "2 hands up but only 1 student.");
}

fn get_posterior_metric(link: &str) -> Metric {
    let result = run_link(link);
    let Block::Metrics(metrics) = &result.report().blocks[0] else {
        panic!("expected metrics as the first block of {link}")
    };
    metrics[2].clone()
}

#[test]
fn the_posterior_names_the_assumed_prevalence_before_a_count() {
    assert_contains(
        &get_posterior_metric("class?prevalence=0.125").label,
        "if the share is 12.5%",
    );
}

#[test]
fn the_posterior_uses_the_estimate_after_a_count() {
    // At a prevalence of 1/2, the likelihoods 5/6 and 1/6 give odds of five to one.
    run_link("class?design=forced&n=20&yes=10").assert_values(&[("trait_if_yes", "0.8333")]);
}

#[test]
fn an_estimate_of_zero_bounds_the_posterior_at_the_upper_limit() {
    // SciPy's upper limit for 3 of 34 is 0.23678, so π ≤ 0.10516, and 5π / (1 + 4π) ≤ 0.3701.
    for link in ["class?yes=3&n=34", "class?yes=3&n=34&prevalence=0.9"] {
        run_link(link)
            .assert_values(&[("estimate", "0.000"), ("trait_if_yes", "0.370")])
            .assert_text_contains("from 0% to 11%");
        assert_eq!(get_posterior_metric(link).numbers[0].prefix, "at most");
    }
}

#[test]
fn an_estimate_within_rounding_error_of_a_boundary_bounds_the_posterior() {
    assert_eq!(get_posterior_metric("class?yes=5&n=30").numbers[0].prefix, "at most");
    assert_eq!(get_posterior_metric("class?yes=25&n=30").numbers[0].prefix, "at least");
}

#[test]
fn a_count_that_contradicts_the_design_has_no_posterior() {
    assert!(!run_link("class?yes=0&n=100").keys().contains_key("trait_if_yes"));
}

#[test]
fn the_agreement_criterion_quotes_the_inputs_unrounded() {
    let text = get_paragraphs("class?yes=25&n=60&pi0=0.125&alpha=0.01");
    assert_contains(&text, "1% level, that the share is above 12.5%");
}

#[test]
fn every_class_agrees_if_none_can_reject() {
    assert_contains(&get_paragraphs("class?yes=1&n=2"), "every class agrees with ours");
}

#[test]
fn a_lowered_hand_gets_its_posterior_where_it_is_the_revealing_answer() {
    // 60 of 100 at γ = 0.25 gives π = 0.3, and 0.3 × 0.75 / (0.3 × 0.75 + 0.7 × 0.25) = 0.5625.
    run_link("class?design=crosswise&gamma=0.25&n=100&yes=60")
        .assert_values(&[("trait_if_no", "0.5625"), ("trait_if_yes", "0.1250")]);
    assert!(
        !run_link("class?design=forced&n=100&yes=60")
            .keys()
            .contains_key("trait_if_no")
    );
}
