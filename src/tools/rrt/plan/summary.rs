//! The sentences, metrics and actions that the plans for all aims share.

use crate::analysis::rrt::plan::{PlanParams, RequiredSize};
use crate::link::Link;
use crate::report::{Action, Metric, Number};
use crate::stats::Probability;
use crate::stats::rrt::Design;
use crate::tools::common::format::{format_count, format_input};
use crate::tools::rrt::test_link::create_test_link;

/// A larger proportion is shown with all its digits, so that it never rounds to 100%.
const MAX_ROUNDED_PROPORTION: f64 = 0.99;

/// An input proportion as a percentage: "10%".
pub fn format_proportion(proportion: f64) -> String {
    let percentage = 100.0 * proportion;
    if proportion > MAX_ROUNDED_PROPORTION {
        format!("{:.12}%", Number::Real(percentage))
    } else {
        format!("{}%", format_input(percentage))
    }
}

/// "10% giving the safe answer".
pub fn format_cheating(cheating: Probability) -> String {
    format!("{} giving the safe answer", format_proportion(cheating.get()))
}

/// "the estimate centres on 0.155, not 0.2".
pub fn format_bias(params: &PlanParams, estimate_mean: f64) -> String {
    let prevalence = Number::Real(params.goal.hypotheses.alternative_prevalence.get());
    let mean = Number::Real(estimate_mean).format_distinct(prevalence, 3);
    let prevalence = prevalence.format_distinct(Number::Real(estimate_mean), 3);
    if mean == prevalence {
        return format!("the estimate still centres on {mean}");
    }
    format!("the estimate centres on {mean}, not {prevalence}")
}

/// "You need 291 respondents, so invite 364."
pub fn format_requirement(n: u64, invitation_count: Option<u64>) -> String {
    let invitation_clause = invitation_count.map_or_default(|count| format!(", so invite {}", Number::Count(count)));
    format!("You need {}{invitation_clause}.", format_count(n, "respondent"))
}

/// The methods sentence on non-response, with a leading space. Empty if there is no `invitation_count`.
pub fn format_invitation_method(params: &PlanParams, invitation_count: Option<u64>) -> String {
    let Some(count) = invitation_count else {
        return String::new();
    };
    format!(
        " Allowing for {} non-response, {} people are to be invited.",
        format_proportion(params.nonresponse),
        Number::Count(count)
    )
}

/// The sentence on direct questioning, with a leading space. Empty if that is the planned design.
pub fn format_direct_size(params: &PlanParams, direct_size: RequiredSize) -> String {
    match direct_size.get() {
        Some(size) if params.design != Design::DIRECT => {
            format!(
                " Asking directly would take {}, if all told the truth.",
                Number::Count(size)
            )
        }
        _ => String::new(),
    }
}

pub fn build_invitation_metric(params: &PlanParams, invitation_count: u64) -> Metric {
    Metric::new("People to invite", "n_invite", Number::Count(invitation_count))
        .remark(format!("if {} do not respond", format_proportion(params.nonresponse)))
}

pub fn build_direct_metric(params: &PlanParams, compliant_size: u64, direct_size: u64) -> Metric {
    let metric = Metric::new("Asking directly", "n_direct", Number::Count(direct_size));
    if params.has_cheating() {
        return metric.remark("if all tell the truth");
    }
    if compliant_size <= direct_size {
        return metric;
    }
    let ratio = Number::Real(compliant_size as f64 / direct_size as f64);
    metric.remark(format!(
        "privacy costs {}× as many",
        ratio.format_distinct(Number::Real(1.0), 2)
    ))
}

pub fn build_test_action(params: &PlanParams, n: u64, link: &Link) -> Action {
    let caveat = if params.has_cheating() {
        ", with full compliance"
    } else {
        ""
    };
    Action::new(
        format!("Open this plan as a test{caveat}"),
        create_test_link(link).with("n", n),
    )
}
