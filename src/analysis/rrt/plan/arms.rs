//! The plan for a comparison of two arms.

use super::params::count_invitations;
use crate::stats::rrt::{ArmComparison, ArmSizes, Design, Plan, PlannedArm};
use crate::stats::{Level, Probability};

/// A smaller difference of expected estimates is rounding error.
const MIN_DIFFERENCE: f64 = 1e-12;
/// A product that exceeds an integer by less than this floating-point error is not rounded up.
const SIZE_TOLERANCE: f64 = 1e-9;

/// How the second arm is asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SecondArm {
    Direct,
    SameDesign,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ArmPlanParams {
    pub design: Design,
    pub second_arm: SecondArm,
    pub first_prevalence: Probability,
    /// Under direct questioning, the proportion who admit the trait.
    pub second_prevalence: Probability,
    pub alpha: Level,
    pub power: Level,
    pub design_effect: f64,
    /// Below 1.
    pub nonresponse: f64,
    /// The proportion who give the safe answer in each arm that uses `design`.
    pub cheating: Probability,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ArmPlanOutput {
    pub params: ArmPlanParams,
    pub sizes: ArmSizes,
    /// `None` if there is no non-response.
    pub invitations: Option<ArmSizes>,
    /// The expected difference of the estimates, given `cheating`.
    pub expected_difference: f64,
    /// The probability of rejecting when π₁ equals π₂. `None` unless `cheating` biases the difference then.
    pub biased_rejection_rate: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ArmPlanError {
    EqualPrevalences,
    /// Safe answers cancel or reverse the difference.
    DifferenceLost {
        expected_difference: f64,
    },
    /// The total exceeds [`Plan::MAX_SAMPLE_SIZE`].
    ExceedsSizeLimit,
}

fn build_comparison(params: &ArmPlanParams, cheating: Probability) -> ArmComparison {
    let build_arm = |prevalence| PlannedArm {
        design: params.design,
        yes_probability: params.design.yes_probability_with_cheating(prevalence, cheating),
    };
    let second = match params.second_arm {
        SecondArm::Direct => PlannedArm {
            design: Design::DIRECT,
            yes_probability: params.second_prevalence,
        },
        SecondArm::SameDesign => build_arm(params.second_prevalence),
    };
    ArmComparison {
        first: build_arm(params.first_prevalence),
        second,
        alpha: params.alpha,
    }
}

/// Finds the sizes that reach the target power both with and without non-compliance.
///
/// # Errors
/// If no difference is expected, or if the total exceeds the limit.
pub fn compute_arm_plan(params: &ArmPlanParams) -> Result<ArmPlanOutput, ArmPlanError> {
    let compliant = build_comparison(params, Probability::ZERO);
    let noncompliant = build_comparison(params, params.cheating);
    let true_difference = compliant.compute_difference();
    let expected_difference = noncompliant.compute_difference();
    if true_difference.abs() < MIN_DIFFERENCE {
        return Err(ArmPlanError::EqualPrevalences);
    }
    if expected_difference * true_difference.signum() < MIN_DIFFERENCE {
        return Err(ArmPlanError::DifferenceLost { expected_difference });
    }
    let max_total = (Plan::MAX_SAMPLE_SIZE as f64 / params.design_effect) as u64;
    let find_sizes = |comparison: ArmComparison| {
        comparison
            .find_sizes(params.power, max_total)
            .ok_or(ArmPlanError::ExceedsSizeLimit)
    };
    let compliant_sizes = find_sizes(compliant)?;
    let noncompliant_sizes = find_sizes(noncompliant)?;
    let apply_design_effect = |n: u64| (n as f64 * params.design_effect - SIZE_TOLERANCE).ceil() as u64;
    let effective_sizes = ArmSizes {
        first: compliant_sizes.first.max(noncompliant_sizes.first),
        second: compliant_sizes.second.max(noncompliant_sizes.second),
    };
    let sizes = ArmSizes {
        first: apply_design_effect(effective_sizes.first),
        second: apply_design_effect(effective_sizes.second),
    };
    let null_params = ArmPlanParams {
        first_prevalence: params.second_prevalence,
        ..*params
    };
    let null_comparison = build_comparison(&null_params, params.cheating);
    let is_biased = null_comparison.compute_difference().abs() >= MIN_DIFFERENCE;
    let invitations = ArmSizes {
        first: count_invitations(sizes.first, params.nonresponse),
        second: count_invitations(sizes.second, params.nonresponse),
    };
    Ok(ArmPlanOutput {
        params: *params,
        sizes,
        invitations: (invitations != sizes).then_some(invitations),
        expected_difference,
        biased_rejection_rate: is_biased.then(|| null_comparison.approximate_power(effective_sizes)),
    })
}
