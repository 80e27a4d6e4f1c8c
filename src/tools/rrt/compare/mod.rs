//! `rrt/compare`: designs side by side.

mod best;
mod designs;
pub mod figures;
mod labels;
mod params;
mod summary;
mod table;

use self::params::read_params;
use super::hypotheses::format_plan_error;
use crate::analysis::rrt::compare::{
    CompareError, CompareOutput, PrivacySweep, compare_designs, find_best_design, sweep_privacy_cost,
};
use crate::form::{Form, FormError, FormResult};
use crate::link::Link;
use crate::report::Report;
use crate::runtime::{Example, RunContext, Tool};

pub const TOOL: Tool = Tool {
    route: "rrt/compare",
    name: "Design comparison",
    question: "Which design protects people at the least cost?",
    examples: &[
        Example::new(
            "At equal ε",
            "design1=forced&design2=greenberg&gamma2=0.7&pi_b2=0.25&match2=epsilon:gamma&pi0=0.1&pi1=0.2",
        ),
        Example::new(
            "Alghamdi et al., Example 6",
            "design1=greenberg&gamma1=0.5554&pi_b1=0.4&design2=forced&forced_yes2=0.2&forced_no2=0.1&match2=delta:forced_yes&pi0=0.6&pi1=0.9&power=0.9",
        ),
        Example::new(
            "Δ = 0 can expose",
            "design1=forced&forced_yes1=0.5&forced_no1=0&design2=warner&pi0=0.1&pi1=0.2",
        ),
        Example::new(
            "Four at equal n",
            "designs=4&design1=forced&design2=crosswise&design3=triangular&design4=direct&pi0=0.1&pi1=0.2&basis=n",
        ),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

async fn run(form: &Form, context: &RunContext) -> FormResult<Report> {
    let params = read_params(form)?;
    let start_task = |task: &'static str| context.progress_scope(task, 0, 1);
    let output = compare_designs(&params.comparison, &start_task("Searching the sample sizes"))
        .await
        .map_err(|error| set_compare_error(form, error))?;
    let sweep = match params.swept_parameter {
        Some(parameter) => Some(sweep_privacy_cost(&output, parameter, &start_task("Sweeping")).await),
        None => None,
    };
    let best_params = best::create_best_design_params(&output, params.budget);
    let ideal_pace = start_task("Finding the best design");
    let rounding_pace = start_task("Rounding the best design");
    let best_design = find_best_design(&best_params, &ideal_pace, &rounding_pace).await;

    let link = form.link();
    let mut report = build_report(&output, sweep.as_ref(), &link);
    best::add_budget_heading(&mut report, best_params.budget);
    match best_design {
        Ok(best_design) => best::add_best_design(&mut report, &best_design, output.designs[0].required_size, &link),
        Err(error) => report.add_paragraph(format_plan_error(error)),
    }
    Ok(report)
}

/// `sweep` is `None` if no design has a parameter.
fn build_report(output: &CompareOutput, sweep: Option<&PrivacySweep>, link: &Link) -> Report {
    let mut report = summary::build_summary(output);
    report.add_figure(figures::build_cost_figure(output, sweep).half());
    report.add_figure(figures::build_mrp_comparison_figure(output).half());
    report.add_table(table::build_comparison_table(output, link));
    if let Some(sweep) = sweep
        && !sweep.costs.is_empty()
    {
        report.add_table(table::build_cost_table(output, sweep));
    }
    report
}

fn set_compare_error(form: &Form, error: CompareError) -> FormError {
    match error {
        CompareError::Hypotheses(cause) => form.set_error("pi1", format_plan_error(cause)),
        CompareError::Design { index, cause } => {
            form.set_error(&format!("design{}", index + 1), format_plan_error(cause))
        }
    }
}
