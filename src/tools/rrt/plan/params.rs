//! The fields of `rrt/plan`.

use super::arms::{read_arm_params, read_cheating, read_nonresponse};
use super::sweep::read_sweep_range;
use crate::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};
use crate::analysis::rrt::plan::{Aim, ArmPlanParams, PlanParams, PlanSweepParams, WidthTarget};
use crate::form::{Choice, Form, FormResult};
use crate::stats::Level;
use crate::tools::common::fields::read_confidence;
use crate::tools::rrt::MAX_RESPONDENT_COUNT;
use crate::tools::rrt::designs::read_design;
use crate::tools::rrt::hypotheses::{read_power_goal, read_power_goal_for_interval};

#[derive(Clone, Copy, PartialEq)]
enum AimKind {
    Power,
    Reproducibility,
    Width,
}

#[derive(Clone, Copy, PartialEq)]
enum PlanKind {
    OneArm(AimKind),
    TwoArms,
}

const AIM_CHOICES: [Choice<PlanKind>; 4] = [
    Choice::new("power", "Power", PlanKind::OneArm(AimKind::Power)),
    Choice::new(
        "reproducibility",
        "Reproducibility",
        PlanKind::OneArm(AimKind::Reproducibility),
    ),
    Choice::new("width", "A narrow interval", PlanKind::OneArm(AimKind::Width)),
    Choice::new("difference", "A difference between two arms", PlanKind::TwoArms),
];

pub enum PlanRequest {
    OneArm(PlanPageParams),
    TwoArms(ArmPageParams),
}

pub struct PlanPageParams {
    pub plan: PlanParams,
    pub sweep: PlanSweepParams,
}

pub struct ArmPageParams {
    pub design: ConfiguredDesign,
    pub plan: ArmPlanParams,
}

pub fn read_params(form: &Form) -> FormResult<PlanRequest> {
    form.begin_group("Survey");
    let design = read_design(form, DesignTemplate::Forced);
    form.begin_group("Aim");
    let plan_kind = form.select("aim", "Plan for", &AIM_CHOICES).read_with_default("power");
    let aim_kind = match plan_kind {
        Ok(PlanKind::TwoArms) => {
            let plan = read_arm_params(form, &design)?;
            return Ok(PlanRequest::TwoArms(ArmPageParams { design: design?, plan }));
        }
        Ok(PlanKind::OneArm(aim_kind)) => Ok(aim_kind),
        Err(error) => Err(error),
    };
    read_one_arm_params(form, design, aim_kind).map(PlanRequest::OneArm)
}

/// The fields are declared even if `design` or `aim_kind` is invalid, so that they stay on the page.
fn read_one_arm_params(
    form: &Form,
    design: FormResult<ConfiguredDesign>,
    aim_kind: FormResult<AimKind>,
) -> FormResult<PlanPageParams> {
    let aim = aim_kind.and_then(|kind| read_aim(form, kind));
    let goal = if aim_kind == Ok(AimKind::Width) {
        read_power_goal_for_interval(form)
    } else {
        read_power_goal(form)
    };

    form.begin_collapsed_group("Fieldwork");
    let nonresponse = read_nonresponse(form);
    let cheating = read_cheating(form);
    let affordable_size = form
        .count("n", "Respondents you can afford", 1..=MAX_RESPONDENT_COUNT)
        .log_slider(10, 100_000)
        .read_optional("as planned");

    // The fields of this group depend on the design and the hypotheses.
    form.begin_collapsed_group("Table of plans");
    let design = design?;
    let goal = goal?;
    let range = read_sweep_range(form, &design, goal.hypotheses)?;

    let plan = PlanParams {
        design: design.design,
        goal,
        aim: aim?,
        nonresponse: nonresponse?,
        cheating: cheating?,
        affordable_size: affordable_size?,
    };
    let sweep = PlanSweepParams {
        design,
        goal,
        cheating: plan.cheating,
        input: range.input,
        values: range.list_values(),
    };
    Ok(PlanPageParams { plan, sweep })
}

fn read_aim(form: &Form, kind: AimKind) -> FormResult<Aim> {
    match kind {
        AimKind::Power => Ok(Aim::Power),
        AimKind::Reproducibility => {
            let target = form
                .real("aumrp", "Lower AUMRP under H₁", 0.7..=0.9999)
                .slider(0.7, 0.99, 0.01)
                .read_with_default(0.9)?;
            Ok(Aim::Reproducibility(Level::new_clamped(target)))
        }
        AimKind::Width => {
            let width = form
                .level("width", "Width of the interval")
                .ratio_slider(0.01, 0.5)
                .read_with_default(0.1);
            let confidence = read_confidence(form);
            Ok(Aim::Width(WidthTarget {
                width: width?,
                confidence: confidence?,
            }))
        }
    }
}
