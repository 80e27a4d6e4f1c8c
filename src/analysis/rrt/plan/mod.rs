//! The sample size of a survey, for a target power, reproducibility or interval width.

mod arms;
mod curves;
mod params;
mod sweep;
mod test_plan;
mod width;

pub use arms::{ArmPlanError, ArmPlanOutput, ArmPlanParams, SecondArm, compute_arm_plan};
pub use curves::{CurvePoint, ReproducibilityPoint, compute_reproducibility_curve};
pub use params::{Aim, PlanError, PlanParams, WidthTarget};
pub use sweep::{PlanSweepParams, PlanSweepRow, SweepOutcome, SweptInput, SweptPlan, sweep_plans};
pub use test_plan::{
    Detection, MethodSize, OperatingCharacteristics, PowerSeries, RequiredSize, SizeMethod, TestDetails, TestPlanOutput,
};
pub use width::WidthPlanOutput;

use crate::stats::pace::Pace;

/// The plan for the aim of its [`PlanParams`].
#[derive(Debug, Clone)]
pub enum PlanOutput {
    Test(TestPlanOutput),
    Width(WidthPlanOutput),
}

impl PlanOutput {
    pub fn get_planned_size(&self) -> u64 {
        match self {
            Self::Test(output) => output.planned.n,
            Self::Width(output) => output.planned.n,
        }
    }

    /// Whether the hypotheses admit a test plan. A plan for a width is valid without one.
    pub fn has_test(&self) -> bool {
        match self {
            Self::Test(_) => true,
            Self::Width(output) => output.test.is_ok(),
        }
    }
}

/// Finds the sample size that meets `params.aim`. `search_pace` paces the searches, and `curve_pace` the figure data.
pub async fn compute_plan(
    params: &PlanParams,
    search_pace: &impl Pace,
    curve_pace: &impl Pace,
) -> Result<PlanOutput, PlanError> {
    Ok(match params.aim {
        Aim::Width(target) => PlanOutput::Width(width::compute_width_plan(params, target, search_pace).await?),
        Aim::Power | Aim::Reproducibility(_) => {
            PlanOutput::Test(test_plan::compute_test_plan(params, search_pace, curve_pace).await?)
        }
    })
}
