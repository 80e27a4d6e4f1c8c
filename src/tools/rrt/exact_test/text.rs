//! The headline, detail and methods paragraph of `rrt/test`.

use crate::analysis::rrt::adaptive::{LevelRule, RuleDecision};
use crate::analysis::rrt::exact_test::{ExactTestOutput, ObservedTest};
use crate::report::Number;
use crate::stats::Alternative;
use crate::tools::common::format::{
    format_between, format_bounds, format_count, format_equation, format_input, format_percent,
};
use crate::tools::rrt::SOURCE;
use crate::tools::rrt::hypotheses::format_region;

/// The label of a decision in a table.
pub fn format_decision(decision: RuleDecision) -> &'static str {
    if decision.rejects { "Reject H₀" } else { "Retain H₀" }
}

pub fn format_headline(output: &ExactTestOutput) -> String {
    let sample_size = output.region.n();
    if output.region.is_empty() {
        return format!(
            "A sample of {} is too small ever to reject H₀.",
            Number::Count(sample_size)
        );
    }
    let Some(observed) = &output.observed else {
        let respondents = format_count(sample_size, "respondent");
        return format!(
            "With {respondents}, {} yes answers reject H₀.",
            format_region(output.region)
        );
    };
    let yes_count = observed.answers.yes();
    let is_singular = yes_count == 1;
    let verb = match (observed.decision.rejects, is_singular) {
        (true, true) => "rejects",
        (true, false) => "reject",
        (false, true) => "does not reject",
        (false, false) => "do not reject",
    };
    let yes_answers = format_count(yes_count, "yes answer");
    format!("{yes_answers} of {} {verb} H₀.", Number::Count(sample_size))
}

pub fn format_detail(output: &ExactTestOutput) -> String {
    let repeat_size = output.repeat_region.n();
    let subject = if repeat_size == output.region.n() {
        "A repeat survey".to_owned()
    } else {
        format!("A repeat with {}", format_count(repeat_size, "respondent"))
    };
    let Some(observed) = &output.observed else {
        let aumrp = format_bounds(output.under_alternative.aumrp);
        let prevalence = format_input(output.hypotheses.alternative_prevalence.get());
        return format!(
            "{subject} would agree with probability {aumrp} on average, if the prevalence is {prevalence}."
        );
    };
    let predicate = if observed.decision.rejects {
        "reject it again"
    } else {
        "also not reject it"
    };
    format!(
        "{subject} would {predicate} with probability {}.",
        format_bounds(observed.decision.rp)
    )
}

pub fn format_methods(output: &ExactTestOutput) -> String {
    let respondents = format_count(output.region.n(), "respondent");
    let design = output.params.design.format_methods_text();
    let mut test = output.hypotheses.format_methods_text();
    if output.params.level_rule == LevelRule::Adaptive {
        test.push_str(" (the PBIC adaptive level of Pérez, Pericchi and Vélez)");
    }
    let region = format_region(output.region);
    let threshold_clause = if output.params.manual_threshold.is_some() {
        "threshold set by hand; "
    } else {
        ""
    };
    let size = Number::Probability(output.size);
    let power = Number::from(output.power);
    let prevalence = format_input(output.hypotheses.alternative_prevalence.get());
    let mut text = format!(
        "The prevalence π was measured in {respondents} by {design}. We used {test}, rejecting H₀ at {region} yes \
         answers ({threshold_clause}true size {size}; power {power} at π = {prevalence}). \
         Reproducibility was bounded by nonparametric predictive inference, following {SOURCE}."
    );
    if output.hypotheses.alternative == Alternative::TwoSided {
        text.push_str(
            " As there, a repeat that rejects in either tail agrees with a rejection, whatever its direction.",
        );
    }
    if let Some(observed) = &output.observed {
        text.push(' ');
        text.push_str(&format_observed_result(output, observed));
        if let Some(interval) = observed.estimate.interval {
            text.push_str(&format!(
                " The estimated prevalence was {} (exact {} CI {} to {}; Clopper and Pearson 1934).",
                Number::from(observed.estimate.prevalence),
                format_percent(output.params.confidence),
                Number::Probability(interval.lower).round_down(),
                Number::Probability(interval.upper).round_up(),
            ));
        }
    }
    text
}

fn format_observed_result(output: &ExactTestOutput, observed: &ObservedTest) -> String {
    let yes_answers = format_count(observed.answers.yes(), "yes answer");
    let p_value = format_equation(
        "p",
        format_p_value(observed.p_value.into(), output.hypotheses.alpha.into()),
    );
    let decision = if observed.decision.rejects {
        "rejected"
    } else {
        "not rejected"
    };
    let repeat_size = Number::Count(output.repeat_region.n());
    let rp = format_between(observed.decision.rp, 3);
    format!(
        "With {yes_answers} ({p_value}), H₀ was {decision}. \
         The probability that a repeat of size {repeat_size} reaches the same decision is {rp}."
    )
}

/// Formats `p_value` with enough digits to differ from `alpha`.
fn format_p_value(p_value: Number, alpha: Number) -> String {
    if p_value.to_string() == alpha.to_string() {
        p_value.format_distinct(alpha, 4)
    } else {
        p_value.to_string()
    }
}
