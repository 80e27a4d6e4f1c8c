//! The headline, metrics and methods: which designs need the fewest people, and which protect them best.

use super::labels::{format_basis, format_design_name};
use crate::analysis::rrt::compare::{CompareOutput, ComparisonBasis, DesignRanking};
use crate::report::{Metric, Number, Report};
use crate::stats::rrt::Protection;
use crate::tools::common::format::{format_count, format_input, format_list, format_qualified};
use crate::tools::rrt::SOURCE;

/// A higher power would round to 1 at four digits, so it is shown as a bound.
const MAX_ROUNDED_POWER: f64 = 0.9999;

pub fn build_summary(output: &CompareOutput) -> Report {
    let verdict = match output.params.basis {
        ComparisonBasis::EqualPower => format_size_verdict(output),
        ComparisonBasis::EqualSize(_) => format_power_verdict(output),
    };
    let headline = format!("Compared {}, {verdict}.", format_basis(&output.params));
    let mut report = Report::new(headline, format_privacy_verdict(output));
    report.methods = format_methods(output);
    report.add_metrics((0..output.designs.len()).map(|index| build_design_metric(output, index)));
    if !output.by_delta.shares_leader_with(&output.by_epsilon) {
        report.add_warning(format_delta_warning(output), None);
    }
    report
}

fn build_design_metric(output: &CompareOutput, index: usize) -> Metric {
    let design = &output.designs[index];
    let number = index + 1;
    let metric = Metric::labelled(format_design_name(output, index)).remark(format!(
        "ε = {}, lower AUMRP under H₁ {:.3}",
        Number::Real(design.epsilon),
        Number::Probability(design.alternative_aumrp.lower).round_down()
    ));
    match output.params.basis {
        ComparisonBasis::EqualPower => metric.with_number("n =", &format!("n{number}"), Number::Count(design.n)),
        ComparisonBasis::EqualSize(_) => {
            metric.with_number("power", &format!("power{number}"), Number::Probability(design.power))
        }
    }
}

/// "design A: Warner", or "designs A: Warner and B: Kuk".
fn format_leaders(output: &CompareOutput, ranking: &DesignRanking) -> String {
    let names: Vec<String> = ranking
        .leader_indices
        .iter()
        .map(|&index| format_design_name(output, index))
        .collect();
    let noun = if names.len() == 1 { "design" } else { "designs" };
    format!("{noun} {}", format_list(&names))
}

/// The leaders, followed by the verb form that agrees with them.
fn format_clause(output: &CompareOutput, ranking: &DesignRanking, singular_verb: &str, plural_verb: &str) -> String {
    let verb = if ranking.leader_indices.len() == 1 {
        singular_verb
    } else {
        plural_verb
    };
    format!("{} {verb}", format_leaders(output, ranking))
}

fn format_size_verdict(output: &CompareOutput) -> String {
    let ranking = &output.by_required_size;
    let size = Number::Count(ranking.best_score as u64);
    if ranking.next_score.is_none() {
        return format!("the designs need the same number of people, {size}");
    }
    format!(
        "{} the fewest people, {size}",
        format_clause(output, ranking, "needs", "need")
    )
}

fn format_power_verdict(output: &CompareOutput) -> String {
    let ranking = &output.by_power;
    let power = Number::Probability(ranking.best_score);
    let Some(next_power) = ranking.next_score else {
        return format!(
            "the designs have the same power, {}",
            format_qualified("", format!("{power:.2}"))
        );
    };
    let power_text = if ranking.best_score > MAX_ROUNDED_POWER {
        format_qualified("", power)
    } else {
        power.format_distinct(Number::Probability(next_power), 2)
    };
    format!(
        "{} the most power, {power_text}",
        format_clause(output, ranking, "has", "have")
    )
}

fn format_privacy_verdict(output: &CompareOutput) -> String {
    let ranking = &output.by_epsilon;
    let protection = output.params.protection;
    let scope = match protection {
        Protection::BothAnswers => "",
        Protection::IncriminatingAnswer => " for the incriminating answer",
    };
    let disclosure = match protection {
        Protection::BothAnswers => "some answer proves the truth about a person",
        Protection::IncriminatingAnswer => "the incriminating answer proves that a person has the trait",
    };
    let epsilon = Number::Real(ranking.best_score);
    match ranking.next_score {
        None if ranking.best_score.is_infinite() => format!("In every one, {disclosure}."),
        None => format!("They protect people equally, with ε = {epsilon}{scope}."),
        Some(next_epsilon) => format!(
            "They do not protect equally: {} away least, with ε = {}{scope}.",
            format_clause(output, ranking, "gives", "give"),
            epsilon.format_distinct(Number::Real(next_epsilon), 4)
        ),
    }
}

fn format_delta_warning(output: &CompareOutput) -> String {
    let subject = match output.params.protection {
        Protection::BothAnswers => "an answer",
        Protection::IncriminatingAnswer => "the incriminating answer",
    };
    format!(
        "Δ misleads here: it is smallest for {}, where {subject} can reveal more than in {}. Go by ε.",
        format_leaders(output, &output.by_delta),
        format_leaders(output, &output.by_epsilon)
    )
}

fn format_methods(output: &CompareOutput) -> String {
    let mut descriptions = Vec::new();
    for design in &output.designs {
        let respondents = format_count(design.n, "respondent");
        descriptions.push(format!(
            "{}, with {respondents}",
            design.configuration.format_methods_text()
        ));
    }
    let measure = match output.params.protection {
        Protection::BothAnswers => "local differential privacy (ε)",
        Protection::IncriminatingAnswer => "the log likelihood ratio of the incriminating answer (ε)",
    };
    let hypotheses = output.params.goal.hypotheses;
    format!(
        "We compared {} {}, for {} and π = {} under H₁. Privacy was measured by {measure}, and reproducibility \
         by nonparametric predictive inference ({SOURCE}).",
        format_list(&descriptions),
        format_basis(&output.params),
        hypotheses.format_methods_text(),
        format_input(hypotheses.alternative_prevalence.get()),
    )
}
