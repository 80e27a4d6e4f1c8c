//! The fields and the report of a plan for a comparison of two arms.

use super::summary::{format_cheating, format_proportion, format_requirement};
use crate::analysis::rrt::design::ConfiguredDesign;
use crate::analysis::rrt::plan::{ArmPlanError, ArmPlanOutput, ArmPlanParams, SecondArm};
use crate::form::{Choice, Form, FormError, FormResult};
use crate::report::{Metric, Number, Report};
use crate::stats::rrt::{ArmSizes, Plan};
use crate::stats::{Level, Probability};
use crate::tools::common::fields::create_alpha_field;
use crate::tools::common::format::{format_input, format_qualified};
use crate::tools::rrt::hypotheses::read_target_power;

const MAX_DESIGN_EFFECT: f64 = 100.0;
const SECOND_ARM_CHOICES: [Choice<SecondArm>; 2] = [
    Choice::new("direct", "Direct questioning", SecondArm::Direct),
    Choice::new("group", "Another group, same design", SecondArm::SameDesign),
];

pub fn read_nonresponse(form: &Form) -> FormResult<f64> {
    form.real("nonresponse", "Non-response rate", 0.0..=0.99)
        .slider(0.0, 0.9, 0.01)
        .read_with_default(0)
}

pub fn read_cheating(form: &Form) -> FormResult<Probability> {
    form.probability("cheating", "Non-compliance rate")
        .hint("The proportion who ignore the device, and give the safe answer: the one that suggests no trait.")
        .read_with_default(0)
}

pub fn read_arm_params(form: &Form, design: &FormResult<ConfiguredDesign>) -> FormResult<ArmPlanParams> {
    let second_arm = form
        .select("versus", "Compare with", &SECOND_ARM_CHOICES)
        .read_with_default("direct");
    form.begin_group("Hypotheses");
    let second_label = if second_arm == Ok(SecondArm::SameDesign) {
        "Prevalence in arm 2, π₂"
    } else {
        "Prevalence when asked directly, π₂"
    };
    let first_prevalence = form.level("pi1", "Prevalence in arm 1, π₁").read_with_default(0.3);
    let second_prevalence = form.level("pi2", second_label).read_with_default(0.1);
    let alpha = create_alpha_field(form, "Two-sided level, α").read_with_default(0.05);
    let power = read_target_power(form);
    form.begin_collapsed_group("Fieldwork");
    let design_effect = form
        .real("deff", "Design effect", 1.0..=MAX_DESIGN_EFFECT)
        .hint("The factor by which clusters and weights multiply the variance.")
        .read_with_default(1);
    let nonresponse = read_nonresponse(form);
    let cheating = read_cheating(form);
    let convert_level = |level: Level| Probability::new_clamped(level.get());
    let params = ArmPlanParams {
        design: design.clone()?.design,
        second_arm: second_arm?,
        first_prevalence: convert_level(first_prevalence?),
        second_prevalence: convert_level(second_prevalence?),
        alpha: alpha?,
        power: power?,
        design_effect: design_effect?,
        nonresponse: nonresponse?,
        cheating: cheating?,
    };
    if params.power <= params.alpha {
        let message = format!("The target power must exceed α = {}.", format_input(params.alpha.get()));
        return Err(form.set_error("power", message));
    }
    Ok(params)
}

/// Records `error` at the field that causes it.
pub fn set_arm_error(form: &Form, error: ArmPlanError) -> FormError {
    match error {
        ArmPlanError::EqualPrevalences => {
            form.set_error("pi2", "π₂ equals π₁, so there is no difference to detect.".to_owned())
        }
        ArmPlanError::DifferenceLost { expected_difference } => {
            let difference = Number::Real(expected_difference);
            let message = format!(
                "Safe answers move the expected difference to {difference:.3}, so no sample size detects π₁ − π₂ in its true direction."
            );
            form.set_error("cheating", message)
        }
        ArmPlanError::ExceedsSizeLimit => {
            let limit = Number::Count(Plan::MAX_SAMPLE_SIZE);
            let message =
                format!("This needs more than {limit} respondents. Aim for a larger difference, or a lower target.");
            form.set_error("pi2", message)
        }
    }
}

fn format_allocation(sizes: ArmSizes) -> String {
    format!(
        "{} in arm 1 and {} in arm 2",
        Number::Count(sizes.first),
        Number::Count(sizes.second)
    )
}

/// `None` unless safe answers raise the probability of a type I error above α.
pub fn describe_bias(output: &ArmPlanOutput) -> Option<String> {
    let params = &output.params;
    let rate = output.biased_rejection_rate.filter(|&rate| rate > params.alpha.get())?;
    Some(format!(
        "Safe answers bias the test itself. If both prevalences were {}, its probability of rejecting would be {}, \
         not α = {}, and it would report a lower prevalence in arm 1.",
        format_proportion(params.second_prevalence.get()),
        format_qualified("about", format!("{:.2}", Number::Probability(rate))),
        format_input(params.alpha.get())
    ))
}

pub fn build_arm_report(output: &ArmPlanOutput, design: &ConfiguredDesign) -> Report {
    let params = &output.params;
    let sizes = output.sizes;
    let second_method = match params.second_arm {
        SecondArm::Direct => "direct questioning",
        SecondArm::SameDesign => "the same design",
    };
    let mut detail = format!(
        "With {}, a two-sided test at α = {} has a power of about {} to tell {} from {}. Arm 2 uses {second_method}.",
        format_allocation(sizes),
        format_input(params.alpha.get()),
        format_input(params.power.get()),
        format_proportion(params.first_prevalence.get()),
        format_proportion(params.second_prevalence.get()),
    );
    if params.cheating > Probability::ZERO {
        detail += &format!(
            " The sizes allow for {}, but the estimated difference then centres on {:.3}, at any size.",
            format_cheating(params.cheating),
            Number::Real(output.expected_difference)
        );
    }
    let bias_warning = describe_bias(output);
    let mut headline = format_requirement(sizes.total(), output.invitations.map(ArmSizes::total));
    if bias_warning.is_some() {
        headline += " But with this non-compliance the test is not valid: it rejects a true H₀ too often.";
    }
    let mut report = Report::new(headline, &detail);
    report.methods = format!(
        "We planned to compare the prevalence in two independent arms, the first measured by {}. {detail} \
         The sizes use Neyman's allocation, a normal approximation to the power of the MOVER interval, \
         and a design effect of {}.",
        design.format_methods_text(),
        format_input(params.design_effect)
    );
    let mut metrics = vec![
        Metric::new("Arm 1", "n_arm1", Number::Count(sizes.first)).remark(design.template.short_name()),
        Metric::new("Arm 2", "n_arm2", Number::Count(sizes.second)).remark(second_method),
        Metric::new("Both arms", "n_total", Number::Count(sizes.total()))
            .remark(format!("design effect {}", format_input(params.design_effect))),
    ];
    if let Some(invitations) = output.invitations {
        let allocation = format_allocation(invitations);
        report.methods += &format!(
            " Allowing for {} non-response, invitations number {allocation}.",
            format_proportion(params.nonresponse)
        );
        metrics
            .push(Metric::new("People to invite", "n_invite", Number::Count(invitations.total())).remark(allocation));
    }
    report.add_metrics(metrics);
    if let Some(warning) = bias_warning {
        report.methods += &format!(" {warning}");
        report.add_warning(warning, None);
    }
    report
}
