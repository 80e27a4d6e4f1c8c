//! `evidence/models`: whether adding some predictors improves a linear model.

mod coefficients;
mod figures;
mod params;
mod report;

use self::params::read_params;
use self::report::build_report;
use crate::analysis::design_matrix::{FailedFit, FitError};
use crate::analysis::evidence::models::{compare_models, fit_nested_models};
use crate::form::{Form, FormError, FormResult};
use crate::report::Report;
use crate::runtime::{Example, RunContext, Tool};
use crate::stats::Error;
use crate::tools::data::{self, DataInput, describe_fit_error, simulated};

pub const TOOL: Tool = Tool {
    route: "evidence/models",
    name: "Regression",
    question: "Does a predictor improve my regression?",
    examples: &[
        Example::new(
            "A borderline predictor",
            "source=example&response=yield&kept=fertiliser&entering=rain",
        ),
        Example::new(
            "Four candidates",
            "source=example&response=yield&kept=&entering=fertiliser,rain,sun,soil",
        ),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

async fn run(form: &Form, context: &RunContext) -> FormResult<Report> {
    let data = DataInput::open(
        form,
        context,
        &[data::EXAMPLE, data::FILE],
        "example",
        simulated::simulate_field_trial,
    )
    .await;
    let params = read_params(form, &data)?;
    let pace = context.progress_scope("Fitting the models", 0, 1);
    let fit = context
        .cache
        .get_or_compute(&params.models, fit_nested_models(&params.models, &pace))
        .await;
    let models = match fit.as_ref() {
        Ok(models) => models,
        Err(failure) => return Err(set_fit_error(form, failure, params.models.kept.len())),
    };
    let output = compare_models(models, params.alpha, params.prior);
    Ok(data.annotate_report(build_report(&output, form)))
}

/// Records `failure` at the field that holds the column at fault.
fn set_fit_error(form: &Form, failure: &FailedFit, kept_predictor_count: usize) -> FormError {
    let is_kept = |term_index: usize| failure.matrix.terms[term_index].predictor_index < kept_predictor_count;
    let field = match failure.error {
        FitError::Stats(Error::ConstantResponse { .. } | Error::PerfectFit { .. }) => "response",
        FitError::Stats(Error::Collinear { column, .. }) if is_kept(column) => "kept",
        _ => "entering",
    };
    form.set_error(field, describe_fit_error(failure))
}
