//! `rrt/plan`: the sizes for two arms, the questionnaire and the protocol.

use reprise::report::Cell;
use reprise::stats::dist::{Binomial, Discrete, clopper_pearson};

use crate::support::*;

const ARM_PLAN: &str = "rrt/plan?aim=difference&design=crosswise&gamma=0.25&pi1=0.3&pi2=0.1";

/// A possible result of one arm, on the scale of the prevalence.
struct ArmOutcome {
    probability: f64,
    estimate: f64,
    lower: f64,
    upper: f64,
}

fn list_outcomes(n: f64, yes_if_trait: f64, yes_if_not: f64, yes_probability: f64) -> Vec<ArmOutcome> {
    let n = n as u64;
    let distribution = Binomial::new(n, to_probability(yes_probability));
    let transform = |proportion: f64| (proportion - yes_if_not) / (yes_if_trait - yes_if_not);
    let build_outcome = |count: u64| {
        let bounds = clopper_pearson(count, n - count, to_level(0.95));
        ArmOutcome {
            probability: distribution.pmf(count).get(),
            estimate: transform(count as f64 / n as f64),
            lower: transform(bounds.lower).min(transform(bounds.upper)),
            upper: transform(bounds.lower).max(transform(bounds.upper)),
        }
    };
    (0..=n).map(build_outcome).collect()
}

/// Asserts that the 95% MOVER interval lies above 0 with a probability near 0.8, by enumerating both counts.
#[track_caller]
fn assert_exact_power(first_outcomes: &[ArmOutcome], second_outcomes: &[ArmOutcome]) {
    let mut power = 0.0;
    for first in first_outcomes {
        for second in second_outcomes {
            let margin = (first.estimate - first.lower).hypot(second.upper - second.estimate);
            if first.estimate - second.estimate > margin {
                power += first.probability * second.probability;
            }
        }
    }
    assert!((power - 0.8).abs() < 0.015, "exact power is {power}");
}

fn format_report(link: &str) -> String {
    format!("{:?}", run_link(link).report())
}

#[test]
fn sizes_against_direct_questioning_have_the_target_power_and_neyman_allocation() {
    let result = run_link(ARM_PLAN);
    let first_size = result.get("n_arm1");
    let second_size = result.get("n_arm2");
    assert_exact_power(
        &list_outcomes(first_size, 0.25, 0.75, 0.6),
        &list_outcomes(second_size, 1.0, 0.0, 0.1),
    );
    // σ₁ = √0.24 / 0.5 and σ₂ = 0.3.
    assert_close(first_size / second_size, 0.24_f64.sqrt() / 0.5 / 0.3, 0.02);
}

#[test]
fn sizes_for_two_groups_have_the_target_power_under_noncompliance() {
    let result =
        run_link("rrt/plan?aim=difference&versus=group&design=triangular&pi_b=0.25&pi1=0.3&pi2=0.1&cheating=0.1");
    assert_exact_power(
        &list_outcomes(result.get("n_arm1"), 1.0, 0.25, 0.9 * 0.475),
        &list_outcomes(result.get("n_arm2"), 1.0, 0.25, 0.9 * 0.325),
    );
}

#[test]
fn the_design_effect_and_nonresponse_multiply_the_sizes() {
    let total = run_link(ARM_PLAN).get("n_total");
    let result = run_link(&format!("{ARM_PLAN}&deff=2&nonresponse=0.5"));
    assert_eq!(result.get("n_total"), 2.0 * total);
    assert_eq!(result.get("n_invite"), 4.0 * total);
}

#[test]
fn an_undetectable_difference_is_an_error() {
    run_link("rrt/plan?aim=difference&pi1=0.2&pi2=0.2").assert_field_error("pi2", "no difference");
    run_link("rrt/plan?aim=difference&pi1=0.2&pi2=0.19999").assert_field_error("pi2", "needs more than");
    run_link(&format!("{ARM_PLAN}&cheating=0.5")).assert_field_error("cheating", "true direction");
}

#[test]
fn each_questionnaire_has_the_probabilities_of_its_design() {
    for (design, expected) in [
        ("crosswise", "January to March"),
        ("crosswise", "answer “same”"),
        ("forced", "On 1: Answer “yes”, whatever"),
        ("forced", "On 6: Answer “no”, whatever"),
        ("forced&forced_yes=1/12&forced_no=1/4", "On 10 to 12: Answer “no”"),
        ("greenberg", "On 1 to 7: Answer “yes” if B is true"),
        ("greenberg", "are below 30."),
        ("warner", "On 8 to 10: Answer “yes” if the statement is false"),
        (
            "warner&gamma=0.7123",
            "to below 0.7123: Answer “yes” if the statement is true",
        ),
        ("mangat", "On 1 to 3: Answer “yes”, whatever"),
        ("kuk", "10 cards, red or black. Red cards: 8 in deck 1, and 2 in deck 2"),
    ] {
        let text = format_report(&format!("rrt/plan?aim=difference&design={design}"));
        assert!(text.contains(expected), "{design}: no “{expected}” in {text}");
    }
}

#[test]
fn the_protocol_states_the_disclosure_and_the_hypotheses() {
    let text = format_report("rrt/plan?design=triangular&pi_b=0.25&pi0=0.1&pi1=0.2&statement=I+cheated.");
    // By Bayes' rule, 0.2 / (0.2 + 0.8 × 0.25) = 0.5.
    for expected in [
        "B: I cheated.",
        "answer yes, it is true for 50",
        "A no then shows that it is false",
        "H₁: π > 0.1",
    ] {
        assert!(text.contains(expected), "no “{expected}”");
    }
}

#[test]
fn the_analysis_link_applies_the_design_of_each_arm() {
    let rows = run_link(&format!("{ARM_PLAN}&alpha=0.1")).rows("analysis");
    let Cell::Link(action) = &rows[0].cells[0] else {
        panic!("expected a link in {rows:?}")
    };
    let file = "arm,answer\n".to_owned()
        + &"randomised,1\n".repeat(60)
        + &"randomised,0\n".repeat(40)
        + &"direct,1\n".repeat(10)
        + &"direct,0\n".repeat(90);
    let link = action
        .link
        .clone()
        .with("answer", "answer")
        .with("yes_means", 1)
        .to_string();
    run_link_with_file(link.trim_start_matches("#/"), file)
        .assert_values(&[("estimate:randomised", "0.300"), ("difference:randomised", "0.200")]);
}

#[test]
fn the_plan_gives_the_rejection_rate_that_safe_answers_cause_under_the_null() {
    // At equal prevalences the bias is −0.06, which is 5.6 standard errors, and Φ(5.6 − 1.96) = 0.99986.
    let link = "rrt/plan?design=crosswise&aim=difference&pi1=0.2&pi2=0.1&cheating=0.1";
    let result = run_link(link);
    result.assert_text_contains("0.9999, not α = 0.05");
    assert!(result.report().headline.contains("the test is not valid"));
    assert_eq!(run_link(&format!("{link}&versus=group")).report().notes().count(), 0);
}

#[test]
fn a_revealing_answer_is_not_called_protected() {
    let text = format_report("rrt/plan?design=forced&forced_yes=0.001&forced_no=0.2&pi0=0.2&pi1=0.3");
    assert!(text.contains("so a yes all but reveals"), "{text}");
}
