//! The report on a plan for an interval of a given width.

use super::details::{add_compliance_section, add_power_sections, build_power_metrics};
use super::figures::build_width_figure;
use super::summary::{
    build_direct_metric, build_invitation_metric, build_test_action, format_bias, format_cheating, format_direct_size,
    format_invitation_method, format_requirement,
};
use crate::analysis::rrt::design::ConfiguredDesign;
use crate::analysis::rrt::hypotheses::PowerGoal;
use crate::analysis::rrt::plan::{CurvePoint, WidthPlanOutput};
use crate::link::Link;
use crate::report::{Metric, Number, Report};
use crate::stats::{Alternative, Error};
use crate::tools::common::format::{format_count, format_input, format_percent};
use crate::tools::rrt::hypotheses::format_plan_error;

pub fn build_width_report(output: &WidthPlanOutput, design: &ConfiguredDesign, link: &Link) -> Report {
    let params = &output.params;
    let mut report = build_summary(output, design);
    report.add_metrics(build_metrics(output));
    report.add_figure(build_width_figure(output));
    let test_action = build_test_action(params, output.planned.n, link);
    match &output.test {
        Ok(details) => {
            let null_prevalence = format_input(params.goal.hypotheses.null_prevalence.get());
            report.add_heading(format!("If you also test H₀: π = {null_prevalence}"));
            report.add_metrics(build_power_metrics(params, details));
            report.add_actions([test_action]);
            add_power_sections(&mut report, params, details);
        }
        Err(error) => {
            report.add_note(format_missing_test(params.goal, error), None);
            report.add_actions([test_action]);
        }
    }
    add_compliance_section(
        &mut report,
        params,
        output.estimate_mean,
        output.test.as_ref().ok(),
        link,
    );
    report
}

/// Explains why the report has no sections on power.
fn format_missing_test(goal: PowerGoal, error: &Error) -> String {
    let expected = format_input(goal.hypotheses.alternative_prevalence.get());
    let null = format_input(goal.hypotheses.null_prevalence.get());
    let reason = match error {
        Error::EqualHypotheses { .. } => {
            format!("The expected prevalence equals π₀ = {null}, so there is nothing to detect.")
        }
        Error::PrevalenceNotInAlternative { alternative, .. } => {
            let side = if *alternative == Alternative::Less {
                "below"
            } else {
                "above"
            };
            format!("H₁ says that the prevalence is {side} π₀ = {null}, but you expect {expected}.")
        }
        _ => format_plan_error(error.clone()),
    };
    format!(
        "The width needs no test, and no power is shown for one. {reason} \
         To plan a test too, change the fields under “If you also test a hypothesis”."
    )
}

/// The headline, the detail and the methods paragraph.
fn build_summary(output: &WidthPlanOutput, design: &ConfiguredDesign) -> Report {
    let params = &output.params;
    let n = output.planned.n;
    let claim = format!(
        "the exact {} interval is at most {} wide at the count expected for a prevalence of {}",
        format_percent(output.target.confidence),
        format_input(output.target.width.get()),
        format_input(params.goal.hypotheses.alternative_prevalence.get()),
    );
    let bias = if params.has_cheating() {
        format!(
            " With {}, {}.",
            format_cheating(params.cheating),
            format_bias(params, output.estimate_mean)
        )
    } else {
        String::new()
    };
    let headline = format!("{}{bias}", format_requirement(n, output.invitation_count));
    let detail = format!(
        "From {} on, {claim}.{}",
        Number::Count(n),
        format_direct_size(params, output.direct_size)
    );
    let mut report = Report::new(headline, detail);
    report.methods = format!(
        "We planned to estimate the prevalence π by {}, with an interval after Clopper and Pearson (1934). \
         From {} on, {claim}.{bias}{}",
        design.format_methods_text(),
        format_count(n, "respondent"),
        format_invitation_method(params, output.invitation_count),
    );
    report
}

fn build_metrics(output: &WidthPlanOutput) -> Vec<Metric> {
    let params = &output.params;
    let aim_label = if params.has_cheating() {
        "If all comply"
    } else {
        "For your aim"
    };
    let mut metrics = vec![Metric::new(aim_label, "n_aim", Number::Count(output.compliant_size))];
    if output.planned.n > output.compliant_size {
        metrics.push(Metric::new(
            "With non-compliance",
            "n_restored",
            Number::Count(output.planned.n),
        ));
    }
    if let Some(count) = output.invitation_count {
        metrics.push(build_invitation_metric(params, count));
    }
    metrics.push(build_width_metric("width_planned", output.planned));
    if let Some(point) = output.affordable {
        metrics.push(build_width_metric("width_at_n", point).remark("the size you can afford"));
    }
    if let Some(direct_size) = output.direct_size.get() {
        metrics.push(build_direct_metric(params, output.compliant_size, direct_size));
    }
    metrics
}

fn build_width_metric(key: &str, point: CurvePoint) -> Metric {
    Metric::new(
        format!("Width at n = {}", Number::Count(point.n)),
        key,
        Number::Real(point.value).round_up(),
    )
}
