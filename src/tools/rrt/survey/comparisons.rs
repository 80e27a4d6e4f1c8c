//! The wording of comparisons between groups or arms.

use crate::analysis::rrt::survey::homogeneity::{HomogeneityMethod, HomogeneityTest};
use crate::analysis::rrt::survey::prevalence::PrevalenceDifference;
use crate::report::{Metric, Number};
use crate::stats::rrt::FreemanHaltonTest;
use crate::stats::{Bounds, Level};
use crate::tools::common::format::{format_equation, format_list, format_percent, quote_text};

/// Enough for 25 items in four arms on one page.
pub const ROWS_PER_PAGE: u64 = 100;
/// For the caption of a table by group.
pub const UNGROUPED_ANSWERS_TEXT: &str = "Answers that have no group are used only in the estimates above.";

/// For example, "the groups “a” and “b”". `names` is not empty.
pub fn format_groups(names: &[&str]) -> String {
    const MAX_NAMED_GROUP_COUNT: usize = 3;
    match names {
        [name] => format!("the group {}", quote_text(name)),
        _ if names.len() > MAX_NAMED_GROUP_COUNT => format!("{} groups", names.len()),
        _ => {
            let quoted_names: Vec<String> = names.iter().map(|name| quote_text(name)).collect();
            format!("the groups {}", format_list(&quoted_names))
        }
    }
}

pub fn format_test_name(test: HomogeneityTest) -> String {
    let name = match test.method {
        HomogeneityMethod::FisherExact => "Fisher's exact test",
        HomogeneityMethod::ChiSquared => "the χ² test",
        HomogeneityMethod::FreemanHaltonExact => "the exact Fisher–Freeman–Halton test",
        HomogeneityMethod::FreemanHaltonMonteCarlo => {
            let draw_count = Number::Count(FreemanHaltonTest::DRAW_COUNT);
            return format!("the Fisher–Freeman–Halton test (Monte Carlo, {draw_count} tables, fixed seed)");
        }
        HomogeneityMethod::LikelihoodRatio => "the likelihood-ratio test",
        HomogeneityMethod::Welch => "Welch's test",
        HomogeneityMethod::AdjustedWald => "the design-based Wald F test",
    };
    name.to_owned()
}

/// For example, "For a difference between the 3 groups, the χ² test gives p = 0.02."
pub fn describe_test(test: HomogeneityTest, plural_noun: &str) -> String {
    format!(
        "For a difference between the {} {plural_noun}, {} gives {}.",
        test.degrees_of_freedom + 1,
        format_test_name(test),
        format_equation("p", Number::from(test.p_value))
    )
}

/// The sentence on `test` for a methods paragraph.
pub fn format_group_methods(test: HomogeneityTest) -> String {
    let equation = format_equation("p", Number::from(test.p_value));
    format!("Groups were compared by {}, {equation}.", format_test_name(test))
}

/// The metrics of the group `second_name` minus the group `first_name`.
pub fn build_difference_metrics(
    first_name: &str,
    second_name: &str,
    difference: PrevalenceDifference,
    confidence: Level,
) -> Vec<Metric> {
    let [estimate, interval] = build_contrast_metrics(
        first_name,
        second_name,
        difference.estimate,
        difference.interval,
        confidence,
    );
    vec![estimate.remark("of the unconstrained estimates"), interval]
}

/// As [`build_difference_metrics`], for any `estimate` with an approximate `interval`.
pub fn build_contrast_metrics(
    first_name: &str,
    second_name: &str,
    estimate: f64,
    interval: Bounds,
    confidence: Level,
) -> [Metric; 2] {
    let label = format!("{} minus {}", quote_text(second_name), quote_text(first_name));
    let interval_label = format!("Approximate {} interval", format_percent(confidence));
    let lower = Number::Real(interval.lower).round_down();
    let upper = Number::Real(interval.upper).round_up();
    [
        Metric::new(label, "difference", Number::Real(estimate)),
        Metric::new(interval_label, "difference_low", lower).with_number("to", "difference_high", upper),
    ]
}
