//! The report on a design that gives two groups different devices, to estimate a nuisance parameter.

use super::answers::build_tally_metrics;
use super::figures::build_two_group_figure;
use super::sampling_fields::add_simple_sampling_note;
use crate::analysis::rrt::survey::two_groups::TwoGroupSurveyOutput;
use crate::report::{Metric, Number, Report, Table};
use crate::row;
use crate::stats::rrt::TwoGroupKind;
use crate::tools::common::format::{
    create_interval_metric, format_at_least, format_input, format_percent, format_qualified,
};

pub const TWO_GROUP_KINDS: [TwoGroupKind; 3] = [
    TwoGroupKind::UnrelatedQuestion,
    TwoGroupKind::CheaterDetection,
    TwoGroupKind::LieDetector,
];

/// What the form and the report say about a two-group design.
pub struct TwoGroupDesignText {
    pub id: &'static str,
    pub name: &'static str,
    pub gamma_label: &'static str,
    pub procedure: &'static str,
    nuisance_label: &'static str,
    nuisance_key: &'static str,
    /// Completes "An estimated 20% …".
    nuisance_predicate: &'static str,
    citation: &'static str,
}

pub fn get_design_text(kind: TwoGroupKind) -> TwoGroupDesignText {
    match kind {
        TwoGroupKind::UnrelatedQuestion => TwoGroupDesignText {
            id: "unrelated-unknown",
            name: "Two groups: unrelated question, πB unknown",
            gamma_label: "Probability of the sensitive question",
            procedure: "A device gives a share γ of each group the sensitive question. The rest answer an unrelated one, \
                        whose yes rate is not known.",
            nuisance_label: "Yes rate of the unrelated question, πB",
            nuisance_key: "pi_b",
            nuisance_predicate: "would say yes to the unrelated question",
            citation: "the unrelated-question design (Greenberg and others 1969)",
        },
        TwoGroupKind::CheaterDetection => TwoGroupDesignText {
            id: "cheater-detection",
            name: "Two groups: cheater detection",
            gamma_label: "Probability of a forced yes",
            procedure: "A device tells a share γ of each group to say yes, and the rest to tell the truth. Cheaters \
                        say no whatever it tells them.",
            nuisance_label: "Share of cheaters",
            nuisance_key: "cheaters",
            nuisance_predicate: "say no whatever they are told, and any of them could have the trait too",
            citation: "the cheater-detection design (Clark and Desharnais 1998)",
        },
        TwoGroupKind::LieDetector => TwoGroupDesignText {
            id: "lie-detector",
            name: "Two groups: stochastic lie detector",
            gamma_label: "Probability of a truthful no",
            procedure: "People with the trait are told to say yes, and a share t of them do. A device lets a share γ \
                        of the others say no, and tells the rest to say yes.",
            nuisance_label: "Honesty of those with the trait, t",
            nuisance_key: "t",
            nuisance_predicate: "of those with the trait admit it",
            citation: "the stochastic lie detector (Moshagen, Musch and Erdfelder 2012)",
        },
    }
}

pub fn build_two_group_report(output: &TwoGroupSurveyOutput) -> Report {
    let headline = format!("The estimated prevalence is {}.", format_prevalence(output));
    let mut report = Report::new(headline, describe_nuisance(output));
    report.add_metrics(build_fit_metrics(output));
    if output.fit.is_on_boundary {
        report.add_warning(
            "The fit lies on the boundary: no possible values give exactly these shares of yes answers. These are the \
             likeliest values, and standard errors do not apply. If the miss is large, check which group had which \
             device.",
            None,
        );
    }
    report.add_figure(build_two_group_figure(output));
    report.add_table(build_group_table(output));
    add_simple_sampling_note(&mut report);
    report.add_metrics(build_tally_metrics(&output.tally));
    report.methods = format_methods(output);
    report
}

fn format_prevalence(output: &TwoGroupSurveyOutput) -> String {
    let prevalence = Number::Percentage(output.fit.prevalence.get());
    // Any cheater may have the trait too, so that design gives only a lower bound.
    if output.params.kind == TwoGroupKind::CheaterDetection {
        return format_at_least(prevalence, 1);
    }
    format_qualified("", prevalence)
}

fn describe_nuisance(output: &TwoGroupSurveyOutput) -> String {
    let Some(nuisance) = output.fit.nuisance else {
        return String::new();
    };
    let predicate = get_design_text(output.params.kind).nuisance_predicate;
    format!("An estimated {} {predicate}.", Number::Percentage(nuisance.get()))
}

fn build_fit_metrics(output: &TwoGroupSurveyOutput) -> Vec<Metric> {
    let fit = &output.fit;
    let text = get_design_text(output.params.kind);
    let mut metrics = vec![Metric::new("Prevalence estimate", "estimate", fit.prevalence.into())];
    if let Some(interval) = output.interval {
        let label = format!("Approximate {} interval", format_percent(output.params.confidence));
        metrics.push(create_interval_metric(label, ["ci_low", "ci_high"], interval));
    }
    if let Some(standard_error) = fit.prevalence_standard_error {
        metrics.push(Metric::new("Standard error", "se", Number::Real(standard_error)));
    }
    if let Some(nuisance) = fit.nuisance {
        metrics.push(Metric::new(text.nuisance_label, text.nuisance_key, nuisance.into()));
    }
    if let Some(standard_error) = fit.nuisance_standard_error {
        let key = format!("se_{}", text.nuisance_key);
        metrics.push(Metric::new("Its standard error", &key, Number::Real(standard_error)));
    }
    metrics
}

fn build_group_table(output: &TwoGroupSurveyOutput) -> Table {
    let rows = output
        .tally
        .groups
        .iter()
        .zip(output.params.gammas)
        .map(|(group, gamma)| {
            row![
                group.name.as_str(),
                Number::from(gamma),
                Number::Count(group.answers.total()),
                Number::Count(group.answers.yes()),
                Number::Probability(group.answers.share())
            ]
        });
    let gamma_label = get_design_text(output.params.kind).gamma_label;
    Table::new(
        "groups",
        "The two groups",
        &["Group", gamma_label, "Answers", "Yes", "Share of yes"],
    )
    .rows(rows)
}

fn format_methods(output: &TwoGroupSurveyOutput) -> String {
    let first = output.tally.groups[0].answers;
    let second = output.tally.groups[1].answers;
    let boundary_note = if output.fit.is_on_boundary {
        " The fit lies on the boundary of the parameter space."
    } else {
        ""
    };
    format!(
        "We used {} with γ₁ = {} and γ₂ = {}. Yes answers were {} of {} and {} of {}. By maximum likelihood, the \
         estimated prevalence is {}.{boundary_note} {}",
        get_design_text(output.params.kind).citation,
        format_input(output.params.gammas[0].get()),
        format_input(output.params.gammas[1].get()),
        first.yes(),
        first.total(),
        second.yes(),
        second.total(),
        format_prevalence(output),
        describe_nuisance(output),
    )
}
