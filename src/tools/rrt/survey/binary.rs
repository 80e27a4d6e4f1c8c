//! Runs the analysis of yes-or-no answers.

use super::answers::{build_tally_metrics, set_tally_error};
use super::breakdown::{build_breakdown_report, build_count_metrics};
use super::counts_link::offer_counts_link;
use super::design_fields::{build_arms_action, set_row_design_error};
use super::item_fields::warn_of_pooled_items;
use super::params::{BreakdownSurveyParams, OneDesignParams, SurveyParams, read_params};
use super::regression::run_regression;
use super::report::build_report;
use super::sampling_fields::set_sampling_error;
use super::two_groups::build_two_group_report;
use crate::analysis::rrt::survey::breakdown::{BreakdownError, estimate_breakdown};
use crate::analysis::rrt::survey::prevalence::estimate_prevalence;
use crate::analysis::rrt::survey::two_groups::{TwoGroupSurveyError, fit_two_group_survey};
use crate::form::{Form, FormError, FormResult};
use crate::report::Report;
use crate::runtime::RunContext;
use crate::tools::common::format::quote_text;
use crate::tools::data::{DataInput, describe_exclusions};

pub async fn run_binary_survey(form: &Form, context: &RunContext, data: &DataInput<'_>) -> FormResult<Report> {
    match read_params(form, data)? {
        SurveyParams::OneDesign(params) => run_one_design(form, context, data, *params).await,
        SurveyParams::Breakdown(params) => run_breakdown(form, context, data, *params).await,
        SurveyParams::TwoGroups(params) => match fit_two_group_survey(*params) {
            Ok(output) => {
                let mut report = data.annotate_report(build_two_group_report(&output));
                offer_counts_link(form, data, &output.tally, &mut report);
                Ok(report)
            }
            Err(TwoGroupSurveyError::Tally(error)) => Err(set_tally_error(form, &error)),
            Err(TwoGroupSurveyError::Design(error)) => Err(form.set_error("gamma2", error)),
        },
    }
}

async fn run_one_design(
    form: &Form,
    context: &RunContext,
    data: &DataInput<'_>,
    params: OneDesignParams,
) -> FormResult<Report> {
    let pace = context.progress_scope("Comparing the groups", 0, 1);
    let computation = estimate_prevalence(params.prevalence.clone(), &pace);
    let result = context.cache.get_or_compute(&params.prevalence, computation).await;
    let output = result.as_ref().as_ref().map_err(|error| set_tally_error(form, error))?;
    let mut report = data.annotate_report(build_report(output, params.null_prevalence, build_arms_action(form)));
    warn_of_pooled_items(form, data, &mut report);
    let Some(regression) = params.regression else {
        report.add_metrics(build_tally_metrics(&output.tally));
        offer_counts_link(form, data, &output.tally, &mut report);
        return Ok(report);
    };
    run_regression(form, context, &regression, output.params.confidence, report).await
}

async fn run_breakdown(
    form: &Form,
    context: &RunContext,
    data: &DataInput<'_>,
    params: BreakdownSurveyParams,
) -> FormResult<Report> {
    let pace = context.progress_scope("Estimating the prevalences", 0, 1);
    let computation = estimate_breakdown(&params.breakdown, &pace);
    let result = context.cache.get_or_compute(&params.breakdown, computation).await;
    let output = result
        .as_ref()
        .as_ref()
        .map_err(|error| set_breakdown_error(form, error))?;
    let has_arms = output.items[0].arms[0].name.is_some();
    let arms_action = (!has_arms).then(|| build_arms_action(form));
    let mut report = data.annotate_report(build_breakdown_report(output, arms_action));
    warn_of_pooled_items(form, data, &mut report);
    let Some(regression) = params.regression else {
        report.add_metrics(build_count_metrics(output));
        return Ok(report);
    };
    run_regression(form, context, &regression, output.params.confidence, report).await
}

fn set_breakdown_error(form: &Form, error: &BreakdownError) -> FormError {
    match error {
        BreakdownError::NoAnswers { column_name, rows } => {
            let message = format!(
                "No answers are left in {}. {}",
                quote_text(column_name),
                describe_exclusions(rows)
            );
            form.set_error("answer", message)
        }
        BreakdownError::Design(error) => set_row_design_error(form, error),
        BreakdownError::Sampling(error) => set_sampling_error(form, error),
    }
}
