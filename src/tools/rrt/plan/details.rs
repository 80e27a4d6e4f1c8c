//! The sections on the test's power, and on non-compliance.

use super::summary::{format_cheating, format_proportion};
use crate::analysis::rrt::plan::{Detection, MethodSize, PlanParams, SizeMethod, TestDetails};
use crate::link::Link;
use crate::report::{Action, Cell, Metric, Number, Report, Row, Table};
use crate::row;
use crate::stats::Level;
use crate::tools::common::format::{format_count, format_input};

/// The sizes for the target power, and the AUMRP at the planned size.
pub fn build_power_metrics(params: &PlanParams, details: &TestDetails) -> Vec<Metric> {
    let sizes = details.exact_sizes;
    let stable_remark = if params.has_cheating() {
        "if all comply".to_owned()
    } else {
        format!("power {}", Number::Probability(details.stable_power))
    };
    let first_remark = if params.has_cheating() {
        "if all comply"
    } else if sizes.first < sizes.stable {
        "but a larger n can fall short"
    } else {
        "and never lost"
    };
    let stable_label = format!("Power holds {} from", format_input(params.goal.power.get()));
    let aumrp = Number::Probability(details.aumrp.lower).round_down();
    vec![
        Metric::new(stable_label, "n_stable", Number::Count(sizes.stable)).remark(stable_remark),
        Metric::new("First reached at", "n_first", Number::Count(sizes.first)).remark(first_remark),
        Metric::new("Lower AUMRP under H₁", "aumrp1_lower", aumrp).remark(format!(
            "mean reproducibility probability at n = {}",
            Number::Count(details.planned_size)
        )),
    ]
}

/// Adds the detectable difference, and the table of approximations.
pub fn add_power_sections(report: &mut Report, params: &PlanParams, details: &TestDetails) {
    let condition = if params.has_cheating() {
        "have if all comply"
    } else {
        "really have"
    };
    let title = format!("Sizes by each method, and the power they {condition}");
    let columns = ["Method", "n", "Approximate power", "Exact power", "Target"];
    let table = Table::new("methods", title, &columns).rows(details.method_sizes.iter().map(build_method_row));
    add_detection_section(report, params, details.detection);
    report.add_collapsible("Normal approximations of the sample size", |section| {
        section.add_table(table)
    });
}

fn build_method_row(size: &MethodSize) -> Row {
    let name = match size.method {
        SizeMethod::Normal => "Normal approximation",
        SizeMethod::ContinuityCorrected => "With continuity correction",
        SizeMethod::ExactFirst => "Exact, first reached",
        SizeMethod::ExactStable => "Exact, held from",
    };
    let key = match size.method {
        SizeMethod::Normal => "n_normal",
        SizeMethod::ContinuityCorrected => "n_corrected",
        // The metrics hold the keys of the exact sizes.
        SizeMethod::ExactFirst | SizeMethod::ExactStable => "",
    };
    let n = Cell::keyed(key, Number::Count(size.n));
    let approximate_power = Number::from(Level::new_clamped(size.approximate_power));
    let exact_power = Number::Probability(size.exact_power);
    if size.reaches_target {
        row![name, n, approximate_power, exact_power, "Reached"]
    } else {
        // A power that misses the target must not round up to it.
        row![name, n, approximate_power, exact_power.round_down(), "Missed"]
    }
}

fn add_detection_section(report: &mut Report, params: &PlanParams, detection: Detection) {
    let condition = if params.has_cheating() {
        format!(", with {}", format_cheating(params.cheating))
    } else {
        String::new()
    };
    report.add_heading(format!(
        "What can {} detect{condition}?",
        format_count(detection.n, "respondent")
    ));
    let Some(prevalence) = detection.prevalence else {
        report.add_paragraph(
            "No prevalence on this side of π₀ is detected with the target power, however far away it is.",
        );
        return;
    };
    let null_prevalence = params.goal.hypotheses.null_prevalence;
    let difference = Number::Real((prevalence.get() - null_prevalence.get()).abs()).round_up();
    let bound = if prevalence > null_prevalence {
        Number::from(prevalence).round_up()
    } else {
        Number::from(prevalence).round_down()
    };
    report.add_metrics([
        Metric::new("Smallest difference", "detectable", difference)
            .remark(format!("with power {}", format_input(params.goal.power.get()))),
        Metric::new("That is a prevalence of", "detectable_prevalence", bound)
            .remark(format!("against π₀ = {}", format_input(null_prevalence.get()))),
        Metric::new("Power at π₁", "power_at_n", Number::Probability(detection.power))
            .remark("set another size under “Fieldwork”"),
    ]);
}

/// Adds the effects of safe answers. `test` is `None` if the plan has no test.
pub fn add_compliance_section(
    report: &mut Report,
    params: &PlanParams,
    estimate_mean: f64,
    test: Option<&TestDetails>,
    link: &Link,
) {
    let safe_answer = if params.design.slope() > 0.0 { "no" } else { "yes" };
    report.add_heading("What if people do not follow the device?");
    if !params.has_cheating() {
        let text = format!(
            "The plan assumes that everybody does. In validation studies, some say {safe_answer} whatever they are told."
        );
        let action = Action::new("Suppose that 10% do", link.clone().with("cheating", 0.1));
        report.add_note(text, Some(action));
        return;
    }
    report.add_paragraph(format!(
        "Suppose that {} give the safe answer, {safe_answer}, and the analysis does not know. \
         No sample size removes a bias.",
        format_proportion(params.cheating.get())
    ));
    let bias = estimate_mean - params.goal.hypotheses.alternative_prevalence.get();
    let mut metrics = vec![
        Metric::new("Bias of the estimate", "bias", Number::Real(bias))
            .remark(format!("it centres on {:.3}", Number::Real(estimate_mean))),
    ];
    if let Some(test) = test {
        let n = Number::Count(test.compliant.n);
        let build_metric = |label: &str, key: &str, actual: f64, compliant: f64| {
            Metric::new(format!("{label} at n = {n}"), key, Number::Probability(actual))
                .remark(format!("{} if all comply", Number::Probability(compliant)))
        };
        metrics.push(build_metric(
            "True size",
            "size_cheating",
            test.noncompliant.size,
            test.compliant.size,
        ));
        metrics.push(build_metric(
            "True power",
            "power_cheating",
            test.noncompliant.power,
            test.compliant.power,
        ));
    }
    report.add_metrics(metrics);
}
