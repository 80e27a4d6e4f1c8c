//! The sample size of a survey: `rrt/plan` and its analysis.
//!
//! Expected values with non-compliance, or for a width, come from SciPy's `binom` and `beta` at every n up to 60,000.

use reprise::analysis::rrt::hypotheses::{Hypotheses, PowerGoal};
use reprise::analysis::rrt::plan::{Aim, PlanOutput, PlanParams, RequiredSize, compute_plan};
use reprise::link::Link;
use reprise::report::{Block, Number};
use reprise::stats::Alternative;
use reprise::stats::pace::{Unpaced, finish};
use reprise::stats::rrt::Design;

use crate::support::*;

const DIE_PLAN: &str = "rrt/plan?design=forced&forced_yes=1/6&forced_no=1/6&pi0=0.1&pi1=0.2&alpha=0.05&power=0.8";

/// The required size for the inputs of [`DIE_PLAN`], when the proportion `cheating` gives the safe answer.
fn compute_required_size(cheating: f64) -> RequiredSize {
    let sixth = to_probability(1.0 / 6.0);
    let hypotheses = Hypotheses {
        null_prevalence: to_probability(0.1),
        alternative_prevalence: to_probability(0.2),
        alternative: Alternative::Greater,
        alpha: to_level(0.05),
    };
    let params = PlanParams {
        design: Design::forced(sixth, sixth).unwrap(),
        goal: PowerGoal {
            hypotheses,
            power: to_level(0.8),
        },
        aim: Aim::Power,
        nonresponse: 0.0,
        cheating: to_probability(cheating),
        affordable_size: None,
    };
    match finish(compute_plan(&params, &Unpaced, &Unpaced)).unwrap() {
        PlanOutput::Test(output) => output.required_size,
        PlanOutput::Width(_) => panic!("Aim::Power must give a test plan"),
    }
}

/// `varied_column` is the fixture's name for the input `varied_input`.
fn assert_published_sizes(table_id: &str, inputs: &str, varied_column: &str, varied_input: &str) {
    let published = load_fixture("rrt-published");
    for row in as_items(&published["tables"][table_id]["rows"]) {
        let value = as_text(&row[varied_column]);
        let result = run_link(&format!("rrt/plan?{inputs}&{varied_input}={value}&pi1=0.9&power=0.9"));
        let assert_size = |key: &str, reference_key: &str| {
            assert_eq!(
                result.get(key),
                as_number(&row["reference"][reference_key]),
                "Table {table_id}, {key} at {value}"
            );
        };
        assert_size("n_normal", "n_eq46");
        assert_size("n_corrected", "n_eq48");
        assert_size("n_first", "n_exact_first");
        assert_size("n_stable", "n_exact_stable");
    }
}

/// Asserts that running `stale_link` resets the input `name` to `expected`, without changing the results.
#[track_caller]
pub fn assert_input_resets(stale_link: &str, name: &str, expected: &str) {
    let result = run_link(stale_link);
    let mut link = Link::parse(stale_link);
    assert!(result.form_state.apply_resets(&mut link));
    assert_eq!(link.get(name), Some(expected));
    assert_eq!(run_link(&link.to_string()).keys(), result.keys());
    assert_eq!(
        result.form_state.link(link.route()).get(name).unwrap_or_default(),
        expected
    );
}

fn run_width_plan_with_cheating() -> RunResult {
    run_link(&format!(
        "{DIE_PLAN}&aim=width&width=0.08&n=500&nonresponse=0.25&cheating=0.1"
    ))
}

fn run_test_page(inputs: &str) -> RunResult {
    run_link(&format!("rrt/test?design=forced&pi0=0.1&{inputs}"))
}

#[test]
fn exact_sizes_match_the_oracle() {
    run_link(DIE_PLAN).assert_values(&[("n_first", "273"), ("n_stable", "291")]);
    assert_fixture_links("rrt-plan", 0.0);
}

#[test]
fn sizes_match_the_references_for_tables_7_to_10() {
    assert_published_sizes("7", "design=greenberg&gamma=0.7&pi0=0.7", "pi_b", "pi_b");
    assert_published_sizes("8", "design=forced&forced_no=0.1&pi0=0.7", "gamma1", "forced_yes");
    assert_published_sizes("9", "design=greenberg&gamma=0.5554&pi_b=0.4", "pi0", "pi0");
    assert_published_sizes("10", "design=forced&forced_yes=0.20829&forced_no=0.1", "pi0", "pi0");
}

#[test]
fn the_planned_width_holds_on_the_test_page() {
    let compute_width = |n: f64| {
        let result = run_test_page(&format!("n={n}&yes={}", (0.3 * n).round()));
        result.get("ci_high") - result.get("ci_low")
    };
    let result = run_width_plan_with_cheating();
    let n = result.get("n_aim");
    assert!(compute_width(n) <= 0.08);
    assert!(compute_width(n - 1.0) > 0.08);
    assert_eq!(result.get("n_invite"), (n * 4.0 / 3.0).ceil());
}

#[test]
fn the_detectable_prevalence_has_the_target_power_on_the_test_page() {
    // With 10% safe answers, P(yes) = 0.9 (1/6 + 2π/3), as for a compliant prevalence of 0.9π − 0.025.
    let apparent_prevalence = 0.9 * run_width_plan_with_cheating().get("detectable_prevalence") - 0.025;
    assert_close(
        run_test_page(&format!("n=500&pi1={apparent_prevalence}")).get("power"),
        0.8,
        1e-9,
    );
}

#[test]
fn the_power_with_cheating_is_that_of_the_biased_prevalence() {
    let result = run_width_plan_with_cheating();
    // P(yes) falls from 0.3 to 0.27, which corresponds to a prevalence of 0.155.
    assert_close(result.get("bias"), -0.045, 1e-12);
    let expected = run_test_page(&format!("n={}&pi1=0.155", result.get("n_aim"))).get("power");
    assert_close(result.get("power_cheating"), expected, 1e-9);
}

#[test]
fn impossible_plans_are_rejected_with_their_reason() {
    run_link("rrt/plan?pi0=0.1&pi1=0.1").assert_field_error("pi1", "the same");
    run_link("rrt/plan?pi0=0.3&pi1=0.1").assert_field_error("pi1", "wrong side");
    run_link("rrt/plan?design=direct&pi0=0.5&pi1=0.5001").assert_field_error("pi1", "about 155,000,000");
    run_link("rrt/plan?aim=width&width=0.0001").assert_field_error("width", "Allow a wider interval");
}

#[test]
fn a_varied_input_that_the_design_lacks_resets_with_its_range() {
    let stale_link = "rrt/plan?design=warner&vary=pi_b&from=0&to=0.6";
    assert_input_resets(stale_link, "vary", "pi1");
    assert_input_resets(stale_link, "to", "");
}

#[test]
fn the_required_size_increases_with_cheating_until_the_effect_is_undetectable() {
    assert_eq!(compute_required_size(0.0), RequiredSize::Found(291));
    assert_eq!(compute_required_size(0.1), RequiredSize::Found(903));
    assert_eq!(compute_required_size(0.2), RequiredSize::Found(25_396));
    assert_eq!(compute_required_size(0.25), RequiredSize::Undetectable);
}

#[test]
fn every_section_allows_for_cheating() {
    let result = run_link(&format!("{DIE_PLAN}&cheating=0.1&nonresponse=0.2"));
    result.assert_values(&[
        ("n_stable", "291"),
        ("power_cheating", "0.39580"),
        ("n_restored", "903"),
        ("n_invite", "1129"),
        ("power_at_n", "0.80126"),
    ]);
    let report = result.report();
    for expected in ["0.396", "903", "1,129"] {
        assert!(report.headline.contains(expected), "{}", report.headline);
        assert!(report.methods.contains(expected), "{}", report.methods);
    }
    assert_eq!(result.rows("plans")[0].cells[1], Number::Count(903).into());
}

#[test]
fn no_size_restores_an_effect_that_safe_answers_cancel() {
    let result = run_link(&format!("{DIE_PLAN}&cheating=0.25&nonresponse=0.2"));
    result.assert_text_contains("is 0.0192, and no sample size restores the power");
    assert!(result.report().methods.contains("no sample size restores"));
    assert!(!result.keys().contains_key("n_restored"));
    assert!(!result.keys().contains_key("n_invite"));
    run_link(&format!("{DIE_PLAN}&cheating=0.5&alternative=two-sided")).assert_text_contains("in its true direction");
    run_link(&format!("{DIE_PLAN}&cheating=1&aim=reproducibility")).assert_text_contains("no sample size restores");
}

#[test]
fn safe_answers_that_favour_the_alternative_inflate_the_size() {
    run_link("rrt/plan?pi0=0.3&pi1=0.2&alternative=less&cheating=0.1")
        .assert_values(&[("n_restored", "336"), ("size_cheating", "0.39359")])
        .assert_text_contains("rejects a true H₀ with probability 0.394, above α = 0.05");
}

#[test]
fn the_size_for_a_width_is_independent_of_the_hypotheses() {
    for inputs in [
        "pi1=0.02",
        "pi1=0.02&pi0=0.02",
        "pi1=0.02&pi0=0.01",
        "pi1=0.02&power=0.01",
        "pi1=0.98",
    ] {
        let result = run_link(&format!("rrt/plan?design=direct&aim=width&width=0.05&{inputs}"));
        result.assert_values(&[("n_aim", "180")]);
        assert!(!result.report().methods.contains("H₀"));
    }
}

#[test]
fn the_test_link_includes_the_confidence_level() {
    let result = run_link("rrt/plan?design=direct&aim=width&pi1=0.01&width=0.03&confidence=0.9");
    let link = result.report().blocks.iter().find_map(|block| match block {
        Block::Actions(actions) => Some(&actions[0].link),
        _ => None,
    });
    assert_eq!(link.unwrap().get("confidence"), Some("0.9"));
    assert_eq!(link.unwrap().get("n"), Some("196"));
}

#[test]
fn a_width_plan_without_a_test_explains_why_it_shows_no_power() {
    let run_width_plan = |inputs: &str| run_link(&format!("rrt/plan?design=direct&aim=width&{inputs}"));
    run_width_plan("pi1=0.02").assert_text_contains("the prevalence is above π₀ = 0.1, but you expect 0.02");
    run_width_plan("pi1=0.2&alternative=less").assert_text_contains("is below π₀ = 0.1, but you expect 0.2");
    run_width_plan("pi1=0.1").assert_text_contains("The expected prevalence equals π₀ = 0.1");
    run_width_plan("pi1=0.2&power=0.01").assert_text_contains("The power must exceed α");
    run_width_plan("pi1=0.10001").assert_text_contains("and the limit is 10,000,000");
}
