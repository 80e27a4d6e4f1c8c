//! Plans for a target power over several values of one input, as in the paper's Tables 7 to 10.

use crate::analysis::rrt::design::ConfiguredDesign;
use crate::analysis::rrt::hypotheses::PowerGoal;
use crate::analysis::stage::StagePace;
use crate::stats::pace::Pace;
use crate::stats::rrt::{Plan, RejectionRegion};
use crate::stats::{Bounds, Error, Level, Probability};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SweptInput {
    NullPrevalence,
    AlternativePrevalence,
    Alpha,
    Power,
    /// The design's parameter with this index.
    DesignParameter(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub struct PlanSweepParams {
    pub design: ConfiguredDesign,
    pub goal: PowerGoal,
    /// The proportion of respondents who give the safe answer.
    pub cheating: Probability,
    pub input: SweptInput,
    pub values: Vec<Probability>,
}

/// The test at the size `n` from which it holds the target power, both with and without the non-compliance.
#[derive(Debug, Clone, Copy)]
pub struct SweptPlan {
    pub n: u64,
    pub region: RejectionRegion,
    pub power: f64,
    pub null_aumrp: Bounds,
    pub alternative_aumrp: Bounds,
    /// The estimator's variance under H₀, with full compliance.
    pub variance: f64,
    /// The privacy measure Δ.
    pub delta: f64,
}

impl SweptPlan {
    fn new(plan: &Plan, n: u64) -> Self {
        let test = plan.test();
        Self {
            n,
            region: test.region(n),
            power: plan.power(n),
            null_aumrp: plan.null_aumrp(n),
            alternative_aumrp: plan.aumrp(n),
            variance: test.design.unit_variance(test.null_prevalence) / n as f64,
            delta: test.design.delta(),
        }
    }
}

#[derive(Debug, Clone)]
pub enum SweepOutcome {
    Planned(SweptPlan),
    /// Safe answers cancel or reverse the effect.
    Undetectable,
    Failed(Error),
}

#[derive(Debug, Clone)]
pub struct PlanSweepRow {
    pub value: Probability,
    pub outcome: SweepOutcome,
}

/// Computes one row for each of `params.values`.
pub async fn sweep_plans(params: &PlanSweepParams, pace: &impl Pace) -> Vec<PlanSweepRow> {
    let mut rows = Vec::new();
    for (index, &value) in params.values.iter().enumerate() {
        let row_pace = StagePace::new(pace, index, params.values.len());
        let outcome = compute_outcome(params, value, &row_pace)
            .await
            .unwrap_or_else(SweepOutcome::Failed);
        rows.push(PlanSweepRow { value, outcome });
    }
    rows
}

async fn compute_outcome(
    params: &PlanSweepParams,
    value: Probability,
    pace: &impl Pace,
) -> Result<SweepOutcome, Error> {
    let mut goal = params.goal;
    let mut design = params.design.design;
    match params.input {
        SweptInput::NullPrevalence => goal.hypotheses.null_prevalence = value,
        SweptInput::AlternativePrevalence => goal.hypotheses.alternative_prevalence = value,
        SweptInput::Alpha => goal.hypotheses.alpha = Level::new(value.get())?,
        SweptInput::Power => goal.power = Level::new(value.get())?,
        SweptInput::DesignParameter(index) => design = params.design.with_setting(index, value)?.design,
    }
    let compliant_plan = goal.create_plan(design)?;
    let true_plan = compliant_plan.with_cheating(params.cheating);
    if !true_plan.is_detectable() {
        return Ok(SweepOutcome::Undetectable);
    }
    let mut n = compliant_plan.exact_sizes(goal.power, pace).await?.stable;
    if params.cheating > Probability::ZERO {
        n = n.max(true_plan.exact_sizes(goal.power, pace).await?.stable);
    }
    Ok(SweepOutcome::Planned(SweptPlan::new(&true_plan, n)))
}
