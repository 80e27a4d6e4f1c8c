//! The choice of a design: `rrt/compare`.

use crate::rrt_plan::assert_input_resets;
use crate::support::*;

const EXAMPLE_6: &str = "rrt/compare?design1=greenberg&gamma1=0.5554&pi_b1=0.4&design2=forced&forced_yes2=0.2&forced_no2=0.1&pi0=0.6&pi1=0.9";
const TRIANGULAR_COMPARISON: &str = "rrt/compare?design1=triangular&pi0=0.1&pi1=0.2";

#[test]
fn matching_delta_gives_the_published_design() {
    run_link(&format!("{EXAMPLE_6}&match2=delta:forced_yes")).assert_values(&[
        ("b2", "0.2083"),
        ("delta2", "1.224"),
        ("epsilon1", "1.417"),
        ("epsilon2", "2.069"),
    ]);
}

#[test]
fn matching_epsilon_gives_equal_epsilons() {
    let result = run_link(&format!("{EXAMPLE_6}&match2=epsilon:forced_no&forced_yes2=0.3"));
    assert_close(result.get("epsilon2"), result.get("epsilon1"), 1e-7);
}

#[test]
fn aumrp_at_equal_n_matches_the_reference() {
    run_link(&format!("{EXAMPLE_6}&basis=n&n=85&forced_yes2=0.20829"))
        .assert_values(&[("aumrp1_lower1", "0.790"), ("aumrp1_lower2", "0.929")]);
}

#[test]
fn a_warning_appears_when_delta_and_epsilon_disagree() {
    run_link("rrt/compare?design1=forced&forced_yes1=0.5&forced_no1=0&design2=warner")
        .assert_text_contains("Δ misleads");
}

#[test]
fn an_impossible_match_is_rejected_with_its_reason() {
    run_link("rrt/compare?design2=triangular&match2=epsilon:pi_b").assert_field_error("match2", "No value of πB");
    run_link(&format!(
        "{TRIANGULAR_COMPARISON}&design2=forced&match2=epsilon:forced_yes"
    ))
    .assert_field_error("match2", "ε = ∞");
}

#[test]
fn a_choice_of_a_parameter_that_the_design_lacks_resets() {
    assert_input_resets("rrt/compare?design2=triangular&match2=epsilon:gamma", "match2", "none");
    assert_input_resets("rrt/compare?design1=warner&sweep=forced_no1", "sweep", "gamma1");
}

#[test]
fn the_ranking_uses_the_protected_answer() {
    run_link(TRIANGULAR_COMPARISON).assert_text_contains("design B: Greenberg gives away least");
    // ln(1 / 0.25) and ln(0.79 / 0.09).
    run_link(&format!("{TRIANGULAR_COMPARISON}&protect=incriminating"))
        .assert_values(&[("epsilon_incriminating1", "1.386"), ("epsilon_incriminating2", "2.172")])
        .assert_text_contains("design A: Triangular gives away least, with ε = 1.386 for the incriminating answer");
}

#[test]
fn matching_uses_the_protected_answer_and_keeps_the_typed_value() {
    // (γ + 0.3 (1 − γ)) / (0.3 (1 − γ)) = 4 at γ = 9/19.
    let result = run_link(&format!(
        "{TRIANGULAR_COMPARISON}&protect=incriminating&match2=epsilon:gamma"
    ));
    result
        .assert_text_contains("They protect people equally")
        .assert_values(&[("epsilon_incriminating2", "1.38629")]);
    let gamma_field = result.form_state.fields().find(|field| field.name == "gamma2").unwrap();
    assert!(
        gamma_field.label.contains("γ = 0.4737, solved"),
        "{}",
        gamma_field.label
    );
    assert_eq!(result.form_state.link("rrt/compare").get("gamma2"), Some("0.7"));
}

#[test]
fn every_tied_design_is_named() {
    let link = "rrt/compare?design1=forced&design2=warner&gamma2=5/6&pi0=0.1&pi1=0.2";
    run_link(link).assert_text_contains("the designs need the same number of people, 291");
    run_link(&format!("{link}&basis=n")).assert_text_contains("the designs have the same power");
    run_link(&format!("{link}&designs=3"))
        .assert_text_contains("designs A: Forced response and B: Warner need the fewest people, 291");
    run_link(&format!("{link}&designs=3&design3=direct"))
        .assert_text_contains("designs A: Forced response and B: Warner give away least");
}

#[test]
fn a_die_is_recommended_for_a_budget_just_above_its_epsilon() {
    // A die with one face for each forced answer has ε = ln 5.
    run_link("rrt/compare?budget=1.61&pi0=0.1&pi1=0.2")
        .assert_text_contains("Roll a die in private. On 1, say yes. On 6, say no.")
        .assert_values(&[("n_rounded", "291")]);
}

#[test]
fn a_rounded_device_shows_its_own_probabilities() {
    run_link("rrt/compare?budget=1.62&pi0=0.1&pi1=0.2")
        .assert_text_contains("Roll a die in private. On 1, say yes. On 6, say no.")
        .assert_values(&[("a_rounded", "0.83333"), ("b_rounded", "0.16667")]);
}
