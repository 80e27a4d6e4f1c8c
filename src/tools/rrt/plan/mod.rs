//! `rrt/plan`: how many respondents a survey needs.

mod arms;
mod details;
pub mod figures;
pub mod params;
mod protocol;
mod summary;
mod sweep;
mod test_plan;
mod width;

use self::params::{ArmPageParams, PlanPageParams, PlanRequest, read_params};
use self::protocol::{Protocol, add_protocol, read_statement};
use super::hypotheses::{format_plan_error, format_plan_error_with_advice};
use super::test_link::create_test_link;
use crate::analysis::rrt::design::ConfiguredDesign;
use crate::analysis::rrt::plan::{Aim, PlanError, PlanOutput, compute_arm_plan, compute_plan, sweep_plans};
use crate::form::{Form, FormError, FormResult};
use crate::link::Link;
use crate::report::Report;
use crate::runtime::{Example, RunContext, Tool};

pub const TOOL: Tool = Tool {
    route: "rrt/plan",
    name: "Sample size",
    question: "How many people does this survey need?",
    examples: &[
        Example::new("A die", "design=forced&forced_yes=1/6&forced_no=1/6&pi0=0.1&pi1=0.2"),
        Example::new(
            "Alghamdi et al., Table 7",
            "design=greenberg&gamma=0.7&pi_b=0.3&pi0=0.7&pi1=0.9&power=0.9&vary=pi_b&from=0&to=0.6",
        ),
        Example::new(
            "Aim for reproducibility",
            "design=forced&pi0=0.1&pi1=0.2&aim=reproducibility&aumrp=0.9",
        ),
        Example::new(
            "Some do not comply",
            "design=forced&pi0=0.1&pi1=0.2&cheating=0.1&nonresponse=0.2",
        ),
        Example::new(
            "Crosswise against direct",
            "design=crosswise&aim=difference&pi1=0.3&pi2=0.1",
        ),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

async fn run(form: &Form, context: &RunContext) -> FormResult<Report> {
    let request = read_params(form);
    let statement = read_statement(form)?;
    match request? {
        PlanRequest::OneArm(params) => run_one_arm_plan(form, context, params, &statement).await,
        PlanRequest::TwoArms(params) => run_two_arm_plan(form, params, &statement),
    }
}

async fn run_one_arm_plan(
    form: &Form,
    context: &RunContext,
    params: PlanPageParams,
    statement: &str,
) -> FormResult<Report> {
    let search_pace = context.progress_scope("Searching the sample sizes", 0, 1);
    let curve_pace = context.progress_scope("Drawing", 0, 1);
    let output = compute_plan(&params.plan, &search_pace, &curve_pace)
        .await
        .map_err(|error| set_plan_error(form, params.plan.aim, error))?;
    let link = form.link();
    let mut report = build_report(&output, &params.sweep.design, &link);
    let test_link = create_test_link(&link).with("n", output.get_planned_size());
    let protocol = Protocol::from_plan(&params.plan, &params.sweep.design, test_link);
    add_protocol(&mut report, protocol, &params.sweep.design, statement);
    if !output.has_test() {
        return Ok(report);
    }

    // The sweep takes longest, so the rest of the report is shown while it runs.
    report.add_heading(match params.plan.aim {
        Aim::Power => "How the plan changes with one input",
        Aim::Reproducibility(_) | Aim::Width(_) => "For comparison: plans for the target power, as one input changes",
    });
    let sweep_pace = context
        .progress_scope("Filling the table", 0, 1)
        .with_partial_report(|| report.clone());
    let rows = sweep_plans(&params.sweep, &sweep_pace).await;
    report.add_table(sweep::build_sweep_table(&params.sweep, &rows, &link));
    Ok(report)
}

fn run_two_arm_plan(form: &Form, params: ArmPageParams, statement: &str) -> FormResult<Report> {
    let output = compute_arm_plan(&params.plan).map_err(|error| arms::set_arm_error(form, error))?;
    let mut report = arms::build_arm_report(&output, &params.design);
    let protocol = Protocol::from_arms(&output, &params.design);
    add_protocol(&mut report, protocol, &params.design, statement);
    Ok(report)
}

fn build_report(output: &PlanOutput, design: &ConfiguredDesign, link: &Link) -> Report {
    match output {
        PlanOutput::Test(output) => test_plan::build_test_report(output, design, link),
        PlanOutput::Width(output) => width::build_width_report(output, design, link),
    }
}

/// Records `error` at the field that causes it.
fn set_plan_error(form: &Form, aim: Aim, error: PlanError) -> FormError {
    match error {
        PlanError::Hypotheses(cause) => form.set_error("pi1", format_plan_error(cause)),
        PlanError::Aim(cause) => match aim {
            Aim::Power => form.set_error("pi1", format_plan_error(cause)),
            Aim::Reproducibility(_) => form.set_error("aumrp", format_plan_error(cause)),
            Aim::Width(_) => {
                let advice = "Allow a wider interval, or a lower confidence level.";
                form.set_error("width", format_plan_error_with_advice(cause, advice))
            }
        },
    }
}
