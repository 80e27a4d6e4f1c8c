//! The report on a plan for a target power or a target reproducibility.

use super::details::{add_compliance_section, add_power_sections, build_power_metrics};
use super::figures::{build_power_figure, build_reproducibility_figure};
use super::summary::{
    build_direct_metric, build_invitation_metric, build_test_action, format_bias, format_cheating, format_direct_size,
    format_invitation_method, format_requirement,
};
use crate::analysis::rrt::design::ConfiguredDesign;
use crate::analysis::rrt::plan::{PlanParams, RequiredSize, TestPlanOutput};
use crate::link::Link;
use crate::report::{Action, Metric, Number, Report};
use crate::stats::rrt::Plan;
use crate::stats::{Alternative, Level};
use crate::tools::common::format::{format_between, format_count, format_input, format_qualified};
use crate::tools::rrt::SOURCE;
use crate::tools::rrt::hypotheses::format_region;

/// Below this power, the test misses the effect more often than it finds it.
const LOW_POWER_THRESHOLD: f64 = 0.5;
/// A higher power would round to 1 at three digits, so it is shown as a bound.
const MAX_ROUNDED_POWER: f64 = 0.999;

pub fn build_test_report(output: &TestPlanOutput, design: &ConfiguredDesign, link: &Link) -> Report {
    let params = &output.params;
    let aumrp_target = params.aim.aumrp_target();
    let mut report = Report::new(format_headline(output), format_detail(output));
    report.methods = format_methods(output, design);
    report.add_metrics(build_metrics(output));
    if output.required_size.get().is_some() && output.planned.power < LOW_POWER_THRESHOLD {
        let action = aumrp_target.map(|_| Action::new("Plan for power", link.clone().with("aim", "power")));
        report.add_warning(
            "At this size the test would more often miss the effect than find it.",
            action,
        );
    }
    let power_figure = build_power_figure(output).half();
    let reproducibility_figure = build_reproducibility_figure(output).half();
    if aumrp_target.is_some() {
        report.add_figure(reproducibility_figure);
        report.add_figure(power_figure);
    } else {
        report.add_figure(power_figure);
        report.add_figure(reproducibility_figure);
    }
    report.add_actions([build_test_action(params, output.planned.n, link)]);
    add_power_sections(&mut report, params, &output.details);
    add_compliance_section(&mut report, params, output.estimate_mean, Some(&output.details), link);
    report
}

/// "exact power stays at or above 0.8".
fn format_aim(params: &PlanParams) -> String {
    match params.aim.aumrp_target() {
        Some(target) => format!(
            "the average lower RP under H₁ stays at or above {}",
            format_input(target.get())
        ),
        None => format!(
            "exact power stays at or above {}",
            format_input(params.goal.power.get())
        ),
    }
}

/// Formats `probability` with enough digits to differ from `target`.
fn format_against_target(probability: f64, target: Level) -> String {
    Number::Probability(probability).format_distinct(target.into(), 3)
}

/// "With 10% giving the safe answer, the power at n = 291 is 0.396".
fn format_true_power(output: &TestPlanOutput) -> String {
    let params = &output.params;
    let power = output.details.noncompliant.power;
    let power_text = if power > MAX_ROUNDED_POWER {
        format_qualified("", Number::Probability(power))
    } else {
        format_against_target(power, params.goal.power)
    };
    let aumrp_clause = params.aim.aumrp_target().map_or_default(|target| {
        format!(
            " and the average lower RP is {}",
            format_against_target(output.noncompliant_aumrp.lower, target)
        )
    });
    format!(
        "With {}, the power at n = {} is {power_text}{aumrp_clause}",
        format_cheating(params.cheating),
        Number::Count(output.compliant_size)
    )
}

/// The reason why no size meets the aim under non-compliance, to follow "and".
fn format_unreachable_aim(output: &TestPlanOutput) -> String {
    if output.required_size == RequiredSize::ExceedsSizeLimit {
        format!(
            "no sample of up to {} restores the target",
            Number::Count(Plan::MAX_SAMPLE_SIZE)
        )
    } else if output.params.goal.hypotheses.alternative == Alternative::TwoSided {
        "no sample size restores the power to detect the effect in its true direction".to_owned()
    } else {
        "no sample size restores the power".to_owned()
    }
}

/// The sentence on a type I error rate that non-compliance raises above α, with a leading space. Otherwise empty.
fn format_size_inflation(output: &TestPlanOutput) -> String {
    let alpha = output.params.goal.hypotheses.alpha;
    if !output.params.has_cheating() || output.planned.size <= alpha.get() {
        return String::new();
    }
    let size = Number::Probability(output.planned.size).format_distinct(Number::from(alpha), 3);
    let alpha = Number::from(alpha).format_distinct(Number::Probability(output.planned.size), 3);
    format!(
        " But at n = {} the test rejects a true H₀ with probability {size}, above α = {alpha}.",
        Number::Count(output.planned.n)
    )
}

fn format_headline(output: &TestPlanOutput) -> String {
    if !output.params.has_cheating() {
        return format_requirement(output.compliant_size, output.invitation_count);
    }
    let true_power = format_true_power(output);
    let inflation = format_size_inflation(output);
    match output.required_size.get() {
        Some(n) => format!(
            "{true_power}. {}{inflation}",
            format_requirement(n, output.invitation_count)
        ),
        None => format!("{true_power}, and {}.{inflation}", format_unreachable_aim(output)),
    }
}

fn format_detail(output: &TestPlanOutput) -> String {
    let params = &output.params;
    let aim = format_aim(params);
    let compliant_size = Number::Count(output.compliant_size);
    if !params.has_cheating() {
        return format!(
            "From {compliant_size} on, {aim}.{}",
            format_direct_size(params, output.direct_size)
        );
    }
    let bias = format_bias(params, output.estimate_mean);
    match output.required_size.get() {
        Some(n) => format!("From {} on, {aim}. At any size, {bias}.", Number::Count(n)),
        None => format!("If all complied, {compliant_size} would be enough. As it is, {bias}."),
    }
}

fn format_methods(output: &TestPlanOutput, design: &ConfiguredDesign) -> String {
    let params = &output.params;
    let hypotheses = params.goal.hypotheses;
    let aim = format_aim(params);
    let condition = if params.has_cheating() {
        " and full compliance"
    } else {
        ""
    };
    let mut text = format!(
        "We planned to measure the prevalence π by {}, with {}. With π = {} under H₁{condition}, {aim} from {} on.",
        design.format_methods_text(),
        hypotheses.format_methods_text(),
        format_input(hypotheses.alternative_prevalence.get()),
        format_count(output.compliant_size, "respondent"),
    );
    if params.has_cheating() {
        let outcome = match output.required_size.get() {
            Some(n) => format!("; {aim} from {} on", format_count(n, "respondent")),
            None => format!(", and {}", format_unreachable_aim(output)),
        };
        text += &format!(" {}{outcome}.", format_true_power(output));
    }
    if output.required_size.get().is_none() {
        return text;
    }
    text += &format!(
        " H₀ is then rejected at {} yes answers (true size {}, power {}), and the expected reproducibility probability \
         under H₁ is {} ({SOURCE}).",
        format_region(output.planned.region),
        Number::Probability(output.planned.size),
        Number::Probability(output.planned.power),
        format_between(output.details.aumrp, 4),
    );
    text + &format_size_inflation(output) + &format_invitation_method(params, output.invitation_count)
}

fn build_metrics(output: &TestPlanOutput) -> Vec<Metric> {
    let params = &output.params;
    let format_power = |power: f64| format!("power {}", Number::Probability(power));
    let mut metrics = Vec::new();
    if params.has_cheating()
        && let Some(n) = output.required_size.get()
    {
        let metric = Metric::new("With non-compliance", "n_restored", Number::Count(n));
        metrics.push(metric.remark(format_power(output.planned.power)));
    }
    if params.aim.aumrp_target().is_some() {
        let label = if params.has_cheating() {
            "For your aim, if all comply"
        } else {
            "For your aim"
        };
        let metric = Metric::new(label, "n_aim", Number::Count(output.compliant_size));
        metrics.push(metric.remark(format_power(output.details.compliant.power)));
    }
    if let Some(count) = output.invitation_count {
        metrics.push(build_invitation_metric(params, count));
    }
    metrics.extend(build_power_metrics(params, &output.details));
    if let Some(direct_size) = output.direct_size.get() {
        metrics.push(build_direct_metric(params, output.compliant_size, direct_size));
    }
    metrics
}
