//! The report's section on the logistic regression of the hidden trait.

use std::cell::RefCell;

use super::design_fields::set_row_design_error;
use super::regression_fields::format_reference_field;
use super::regression_figure::build_odds_ratio_figure;
use super::regression_terms::{TermName, build_coefficient_table, build_estimate_table, collect_term_names};
use super::sampling_fields::{describe_sampling_design, set_sampling_error};
use crate::analysis::columns::Variable;
use crate::analysis::design_matrix::TermCoding;
use crate::analysis::rrt::survey::data::ItemLayout;
use crate::analysis::rrt::survey::regression::{
    CoefficientErrors, LeverageCell, TraitRegressionError, TraitRegressionOutput, TraitRegressionParams,
    fit_trait_regression,
};
use crate::analysis::rrt::survey::regression_inference::{
    ProfileIntervals, SlopeIntervalMethod, profile_slopes, summarise_coefficients,
};
use crate::analysis::rrt::survey::regression_table::{Covariate, RegressionTable};
use crate::form::{Form, FormError, FormResult};
use crate::report::{Action, Metric, Number, Report};
use crate::runtime::RunContext;
use crate::stats::regression::Observations;
use crate::stats::rrt::{LogisticFit, ProfileFailure};
use crate::stats::{Bounds, Level};
use crate::tools::common::format::{format_count, format_list, format_percent, quote_text};
use crate::tools::data::{build_row_metrics, describe_cell, describe_fit_error};

const SECTION_TITLE: &str = "What goes with the hidden trait?";
const FIT_TASK: &str = "Fitting the regression";
const PROFILE_TASK: &str = "Computing profile-likelihood intervals";
/// A table with fewer cells is profiled so soon that showing its estimates first would only flicker.
const MIN_STAGED_CELL_COUNT: usize = 20_000;
const MAX_NAMED_COVARIATE_COUNT: usize = 3;

/// The cache key of the profile intervals.
#[derive(Clone, PartialEq)]
struct ProfileKey {
    params: TraitRegressionParams,
    confidence: Level,
}

/// Fits the regression, and appends its section and the metrics `n_used` and `n_missing` to `report`.
pub async fn run_regression(
    form: &Form,
    context: &RunContext,
    params: &TraitRegressionParams,
    confidence: Level,
    mut report: Report,
) -> FormResult<Report> {
    report.detail += &describe_covariates(params);
    let partial_report = RefCell::new(report.clone());
    let fit_pace = context
        .progress_scope(FIT_TASK, 0, 1)
        .with_partial_report(|| partial_report.borrow().clone());
    let leverage_pace = context.progress_scope("Checking for extreme values", 0, 1);
    let publish_estimates = async |table: &RegressionTable, estimates: Vec<f64>| {
        let mut report = report.clone();
        report.add_heading(SECTION_TITLE);
        report.add_table(build_estimate_table(&collect_term_names(table), &estimates));
        partial_report.replace(report.clone());
        context.publish_partial_report(FIT_TASK, report).await;
    };
    let computation = fit_trait_regression(params, &fit_pace, &leverage_pace, publish_estimates);
    let result = context.cache.get_or_compute(params, computation).await;
    let output = match result.as_ref() {
        Ok(output) => output,
        Err(error) => return Err(set_regression_error(form, error)),
    };
    let build_report = |profile: &ProfileIntervals| {
        let mut report = report.clone();
        add_regression_section(form, &mut report, output, profile, confidence);
        report
    };
    let profiling = async {
        let cell_count = output.table.row_count().saturating_mul(output.table.column_count());
        if cell_count >= MIN_STAGED_CELL_COUNT && output.errors == CoefficientErrors::ModelBased {
            context
                .publish_partial_report(PROFILE_TASK, build_report(&ProfileIntervals::Pending))
                .await;
        }
        let pace = context
            .progress_scope(PROFILE_TASK, 0, 1)
            .with_partial_report(|| build_report(&ProfileIntervals::Pending));
        profile_slopes(output, confidence, &pace).await
    };
    let key = ProfileKey {
        params: params.clone(),
        confidence,
    };
    let profile = context.cache.get_or_compute(&key, profiling).await;
    Ok(build_report(&profile))
}

/// A sentence for the answer, with a leading space, since the regression is far down the page.
fn describe_covariates(params: &TraitRegressionParams) -> String {
    let quote_name = |covariate: &Covariate| quote_text(&covariate.predictor.column().name);
    let covariates = if params.covariates.len() > MAX_NAMED_COVARIATE_COUNT {
        format_count(params.covariates.len() as u64, "covariate")
    } else {
        format_list(&params.covariates.iter().map(quote_name).collect::<Vec<_>>())
    };
    format!(" The regression on {covariates} is below.")
}

fn set_regression_error(form: &Form, error: &TraitRegressionError) -> FormError {
    match error {
        TraitRegressionError::Sampling(error) => set_sampling_error(form, error),
        TraitRegressionError::Design(error) => set_row_design_error(form, error),
        TraitRegressionError::AbsentReference(column_name) => form.set_error(
            &format_reference_field(column_name),
            "No complete row is in this category. Choose another as the reference.",
        ),
        TraitRegressionError::CollinearWithItems(column_name) => {
            let name = quote_text(column_name);
            form.set_error(
                "covariates",
                format!("{name} is collinear with the item that was answered. Take it out."),
            )
        }
        TraitRegressionError::Fit(failure) => form.set_error("covariates", describe_fit_error(failure)),
    }
}

fn add_regression_section(
    form: &Form,
    report: &mut Report,
    output: &TraitRegressionOutput,
    profile: &ProfileIntervals,
    confidence: Level,
) {
    report.add_heading(SECTION_TITLE);
    for cell in &output.leverage_cells {
        report.add_warning(describe_leverage(cell), None);
    }
    let inference = summarise_coefficients(output, profile, confidence);
    let names = collect_term_names(&output.table);
    let mut metrics = build_row_metrics(&output.table.matrix.rows);
    match &output.maximum.fit {
        LogisticFit::Fitted { log_likelihood, .. } => {
            add_interval_notes(report, profile, inference.method);
            let labels: Vec<String> = names.iter().map(|name| name.label.clone()).collect();
            if let Some(figure) = build_odds_ratio_figure(&labels, &inference) {
                report.add_figure(figure);
            }
            report.add_table(build_coefficient_table(
                &names,
                &inference,
                output.table.row_count() as u64,
            ));
            add_assumption_notes(report, &output.params);
            match inference.method {
                SlopeIntervalMethod::Profile | SlopeIntervalMethod::Wald => {
                    metrics.push(Metric::new(
                        "Log-likelihood",
                        "log_likelihood",
                        Number::Decimals(*log_likelihood, 3),
                    ));
                }
                SlopeIntervalMethod::Sandwich { degrees_of_freedom } => {
                    metrics.push(Metric::new(
                        "Residual degrees of freedom",
                        "coef_df",
                        Number::Count(degrees_of_freedom),
                    ));
                }
                SlopeIntervalMethod::Unavailable => {}
            }
        }
        LogisticFit::OnBoundary(columns) => {
            report.add_warning(
                describe_boundary(&names, columns),
                build_group_action(form, output, columns),
            );
            if let ProfileIntervals::Diverging { column, interval } = profile {
                metrics.insert(0, build_finite_limit_metric(&names[*column], *interval, confidence));
            }
        }
        LogisticFit::NotConverged => report.add_warning(
            "The regression did not converge, so it has no coefficients to show. Try fewer covariates.",
            None,
        ),
    }
    report.add_metrics(metrics);
    report.methods += &format!(" {}", format_methods(output, inference.method));
}

/// Says why the intervals are not from the profile likelihood, where the table's caption does not.
fn add_interval_notes(report: &mut Report, profile: &ProfileIntervals, method: SlopeIntervalMethod) {
    match profile {
        ProfileIntervals::Failed(ProfileFailure::HigherLikelihood) => report.add_warning(
            "These data cannot support this model: far from these coefficients the likelihood is higher still, so \
             they are only a local maximum. Do not rely on them or on their intervals. Try fewer covariates.",
            None,
        ),
        ProfileIntervals::Failed(ProfileFailure::NotConverged) => report.add_warning(
            "The likelihood is too irregular to profile, so the Wald intervals shown here may be far too narrow.",
            None,
        ),
        ProfileIntervals::TooLarge => {
            report.add_note(
                "This model is too large to profile, so its intervals are Wald intervals.",
                None,
            );
        }
        _ => {}
    }
    if method == SlopeIntervalMethod::Unavailable {
        report.add_warning(
            "The clusters minus the strata must outnumber the model's slopes. They do not, so the coefficients have \
             no standard errors. Try fewer covariates.",
            None,
        );
    }
}

fn add_assumption_notes(report: &mut Report, params: &TraitRegressionParams) {
    if !matches!(params.survey.items, ItemLayout::Single(_)) {
        let text = "Each item has its own intercept, and each covariate has one odds ratio for all items. For items \
                    that may depend on the covariates differently, fit one at a time.";
        report.add_note(text, None);
    }
    let Some(arm) = params.survey.designs.arm_column() else {
        return;
    };
    let arm_name = &arm.column().name;
    if !params
        .covariates
        .iter()
        .any(|covariate| covariate.predictor.column().name == *arm_name)
    {
        let text = format!(
            "Each answer is modelled under its own arm's design, and every arm is assumed to measure the same \
             prevalence. Add {} to the covariates to let the arms differ.",
            quote_text(arm_name)
        );
        report.add_note(text, None);
    }
}

/// Offers the prevalences by the first categorical covariate that diverges, unless the page has them already.
fn build_group_action(form: &Form, output: &TraitRegressionOutput, diverging_columns: &[usize]) -> Option<Action> {
    let table = &output.table;
    let term = diverging_columns
        .iter()
        .filter_map(|column| column.checked_sub(table.item_term_count()))
        .map(|index| &table.matrix.terms[index])
        .find(|term| matches!(term.coding, TermCoding::Indicator(_)))?;
    let name = term.column_name();
    let link = form.link();
    if ["group", "arm", "item"]
        .iter()
        .any(|field| link.get(field) == Some(name))
    {
        return None;
    }
    let label = format!("Show the prevalence by {}", quote_text(name));
    Some(Action::new(label, link.with("group", name)))
}

/// The one finite profile limit of a slope that diverges.
fn build_finite_limit_metric(name: &TermName, interval: Bounds, confidence: Level) -> Metric {
    let label = format!("Odds ratio of {}, {} CI", name.label, format_percent(confidence));
    if interval.upper.is_finite() {
        let limit = Number::LnReal(interval.upper).round_up();
        return Metric::new(format!("{label} upper"), &format!("or_high:{}", name.key), limit)
            .remark("profile likelihood; no lower limit");
    }
    let limit = Number::LnReal(interval.lower).round_down();
    Metric::new(format!("{label} lower"), &format!("or_low:{}", name.key), limit)
        .remark("profile likelihood; no upper limit")
}

fn format_methods(output: &TraitRegressionOutput, method: SlopeIntervalMethod) -> String {
    let survey = &output.params.survey;
    let covariates = output.params.covariates.iter();
    let mut names: Vec<String> = covariates
        .map(|covariate| quote_text(&covariate.predictor.column().name))
        .collect();
    if output.table.item_term_count() > 0 {
        names.push("the item".to_owned());
    }
    let names = format_list(&names);
    match output.maximum.fit {
        LogisticFit::Fitted { .. } => {}
        LogisticFit::OnBoundary(_) => {
            return format!(
                "A logistic regression of the hidden trait on {names} had no finite maximum-likelihood estimate."
            );
        }
        LogisticFit::NotConverged => {
            return format!("A logistic regression of the hidden trait on {names} did not converge.");
        }
    }
    let is_weighted = survey.sampling.weights.is_some() && output.errors != CoefficientErrors::ModelBased;
    let estimator = if is_weighted {
        "weighted maximum likelihood"
    } else {
        "maximum likelihood"
    };
    let design_text = if survey.designs.as_fixed().is_some() {
        ""
    } else {
        " and each row's own design"
    };
    let interval_text = match method {
        SlopeIntervalMethod::Profile => {
            "Intervals are from the profile likelihood, and standard errors and Wald tests \
             from the observed information."
                .to_owned()
        }
        SlopeIntervalMethod::Wald => "Wald intervals are from the observed information.".to_owned(),
        SlopeIntervalMethod::Sandwich { degrees_of_freedom } => format!(
            "Sandwich standard errors (Binder 1983) allow for {}, with t intervals on {} of freedom.",
            describe_dependence(&output.params),
            format_count(degrees_of_freedom, "degree")
        ),
        SlopeIntervalMethod::Unavailable => "There were too few clusters for standard errors.".to_owned(),
    };
    format!(
        "The hidden trait was regressed on {names} in {} complete rows by {estimator}, with a logistic \
         link{design_text} (Scheers and Dayton 1988). {interval_text}",
        Number::Count(output.table.matrix.rows.row_count() as u64)
    )
}

fn describe_dependence(params: &TraitRegressionParams) -> String {
    let sampling_text = describe_sampling_design(&params.survey.sampling);
    if !matches!(params.survey.items, ItemLayout::Wide(_)) {
        return sampling_text;
    }
    if sampling_text.is_empty() {
        return "several answers per person".to_owned();
    }
    format!("several answers per person, and for {sampling_text}")
}

fn describe_leverage(cell: &LeverageCell) -> String {
    let subject = match cell.outlier_count {
        1 => "This row alone makes".to_owned(),
        count => format!("This row and {} make", format_count(count - 1, "other outlier")),
    };
    format!(
        "{}, which gives it extreme leverage. {subject} up {:.0} of the column's variance, and can determine its \
         coefficient. The fit includes it, so check it for a typing error or a missing-value code.",
        describe_cell(&cell.column, cell.row),
        Number::Percentage(cell.variance_proportion),
    )
}

fn describe_boundary(term_names: &[TermName], diverging_columns: &[usize]) -> String {
    let mut names: Vec<String> = diverging_columns
        .iter()
        .map(|&column| quote_text(&term_names[column].column_name))
        .collect();
    names.dedup();
    let mut text = "The regression lies on the boundary: the answers fit best with a prevalence of exactly 0 or 1 for \
                    some people, so no finite coefficients exist and none are shown."
        .to_owned();
    if !names.is_empty() {
        text += &format!(" Try it without {}, or merge small categories.", format_list(&names));
    }
    text
}
