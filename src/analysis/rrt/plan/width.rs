//! The plan for an interval of a given width, which needs no hypotheses.

use super::curves::{CurvePoint, compute_width_curve};
use super::params::{PlanError, PlanParams, WidthTarget};
use super::test_plan::{RequiredSize, TestDetails, TestPlanner};
use crate::stats::pace::Pace;
use crate::stats::rrt::{Design, IntervalPlan};
use crate::stats::{Error, Probability};

#[derive(Debug, Clone)]
pub struct WidthPlanOutput {
    pub params: PlanParams,
    pub target: WidthTarget,
    /// Meets the target with full compliance.
    pub compliant_size: u64,
    /// The size that meets the target both with and without the non-compliance, and the width there.
    pub planned: CurvePoint,
    /// The width at `params.affordable_size`.
    pub affordable: Option<CurvePoint>,
    /// Meets the target by direct questioning.
    pub direct_size: RequiredSize,
    /// The invitations for `planned.n` responses, if some people do not respond.
    pub invitation_count: Option<u64>,
    /// The expectation of the estimator at π₁, given the non-compliance.
    pub estimate_mean: f64,
    pub curve: Vec<CurvePoint>,
    /// The results for a test of `params.goal`, or the reason why it has no plan.
    pub test: Result<TestDetails, Error>,
}

pub(super) async fn compute_width_plan(
    params: &PlanParams,
    target: WidthTarget,
    pace: &impl Pace,
) -> Result<WidthPlanOutput, PlanError> {
    let prevalence = params.goal.hypotheses.alternative_prevalence;
    let build_plan = |design: Design, cheating: Probability| IntervalPlan {
        design,
        yes_probability: design.yes_probability_with_cheating(prevalence, cheating),
        confidence: target.confidence,
    };
    let find_size = |plan: IntervalPlan| plan.find_stable_size(target.width).map_err(PlanError::Aim);
    let true_plan = build_plan(params.design, params.cheating);
    let compliant_size = find_size(build_plan(params.design, Probability::ZERO))?;
    let planned_size = find_size(true_plan)?.max(compliant_size);
    let direct_size = find_size(build_plan(Design::DIRECT, Probability::ZERO));
    let planner = TestPlanner::new(params, pace).await;

    let compute_point = |n: u64| CurvePoint {
        n,
        value: true_plan.compute_width(n),
    };
    Ok(WidthPlanOutput {
        params: *params,
        target,
        compliant_size,
        planned: compute_point(planned_size),
        affordable: params.affordable_size.map(compute_point),
        direct_size: direct_size.map_or(RequiredSize::ExceedsSizeLimit, RequiredSize::Found),
        invitation_count: params.count_invitations(planned_size),
        estimate_mean: params.compute_estimate_mean(),
        curve: compute_width_curve(&true_plan, planned_size),
        test: planner.map(|planner| planner.compute_details(compliant_size, planned_size)),
    })
}
