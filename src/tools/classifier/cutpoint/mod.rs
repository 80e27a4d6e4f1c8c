//! `classifier/cutpoint`: the best cut-point on a score, or the accuracy of a column of predictions.

pub mod figures;
pub mod params;
mod prespecified;
mod report;
mod resampling;
mod roc;
mod rule;
mod tables;

use self::params::{ClassifierColumnParams, read_params};
use self::prespecified::{build_fixed_cut_report, build_prediction_report};
use self::report::build_cutpoint_report;
use crate::analysis::classifier::cutpoint::{
    CutSelection, CutpointError, CutpointOutput, CutpointParams, CutpointSearchParams, search_cutpoints,
};
use crate::analysis::classifier::marker_comparison::compare_markers;
use crate::analysis::classifier::predictions::tabulate_predictions;
use crate::analysis::classifier::sampling::StageResult;
use crate::analysis::row_selection::RowSelection;
use crate::form::{Form, FormError, FormResult};
use crate::report::Report;
use crate::runtime::{Example, RunContext, Tool};
use crate::stats::Error;
use crate::stats::novometric::CutCriterion;
use crate::tools::data::{self, DataInput, simulated};

pub const TOOL: Tool = Tool {
    route: "classifier/cutpoint",
    name: "ROC curve and cut-point",
    question: "Where should I cut a score, and does the cut hold up?",
    examples: &[
        Example::new(
            "A marker that works",
            "source=example&class=status&positive=ill&score=marker",
        ),
        Example::new(
            "90% specificity",
            "source=example&class=status&positive=ill&score=marker&criterion=sensitivity&prevalence=0.05",
        ),
        Example::new(
            "Two markers",
            "source=example&class=status&positive=ill&score=marker&score2=noise",
        ),
        Example::new("Pure noise", "source=example&class=status&positive=ill&score=noise"),
        Example::new(
            "Predicted classes",
            "source=example&class=status&positive=ill&score=verdict",
        ),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

pub async fn open_data<'a>(form: &'a Form, context: &RunContext) -> DataInput<'a> {
    DataInput::open(
        form,
        context,
        &[data::EXAMPLE, data::FILE],
        "example",
        simulated::simulate_screening,
    )
    .await
}

async fn run(form: &Form, context: &RunContext) -> FormResult<Report> {
    let data = open_data(form, context).await;
    match read_params(form, &data)? {
        ClassifierColumnParams::Scores(params) => run_cutpoint_search(params, form, context, &data).await,
        ClassifierColumnParams::Predictions(params) => {
            let output =
                tabulate_predictions(&params).map_err(|error| set_analysis_error(form, &error, &params.rows))?;
            Ok(data.annotate_report(build_prediction_report(&output)))
        }
    }
}

/// Caches the search apart from the permutation test, so that a new seed does not sort the scores again.
async fn run_cutpoint_search(
    params: CutpointParams,
    form: &Form,
    context: &RunContext,
    data: &DataInput<'_>,
) -> FormResult<Report> {
    let pace = context.progress_scope("Searching the cut-points", 0, 1);
    let search = context
        .cache
        .get_or_compute(&params.search, search_cutpoints(&params.search, &pace))
        .await;
    let mut output = match &*search {
        Ok(search) => CutpointOutput::new(params, search.clone()),
        Err(CutpointError::Scores(error)) => return Err(set_analysis_error(form, error, &params.search.rows)),
        Err(CutpointError::Infeasible) => return Err(set_infeasible_error(form, params.search.selection)),
    };
    let mut comparison = None;
    if let Some(second_score) = &output.params.second_score {
        let pace = context.progress_scope("Comparing the markers", 0, 1);
        let result = compare_markers(&output.params.search, &output.search, second_score, &pace).await;
        comparison = Some(form.check("score2", result)?);
    }
    let CutSelection::Search(criterion) = output.params.search.selection else {
        return Ok(data.annotate_report(build_fixed_cut_report(&output, comparison.as_ref())));
    };
    let build_report =
        |output: &CutpointOutput| data.annotate_report(build_cutpoint_report(output, criterion, comparison.as_ref()));
    let pace = context
        .progress_scope("Bootstrapping the search", 0, 1)
        .with_partial_report(|| build_report(&output));
    let bootstrap_key = BootstrapKey {
        search: output.params.search.clone(),
        replicate_count: output.params.replicate_count,
        seed: output.params.seed,
    };
    let bootstrap = context
        .cache
        .get_or_compute(&bootstrap_key, output.compute_bootstrap(criterion, &pace))
        .await;
    output.bootstrap = StageResult::Done((*bootstrap).clone());
    let pace = context
        .progress_scope("Permuting the classes", 0, 1)
        .with_partial_report(|| build_report(&output));
    output.permutation_test = StageResult::Done(output.compute_permutation_test(&pace).await);
    Ok(build_report(&output))
}

/// What the bootstrap depends on, so that a new prevalence does not repeat it.
#[derive(Clone, PartialEq)]
struct BootstrapKey {
    search: CutpointSearchParams,
    replicate_count: u64,
    seed: u64,
}

fn set_infeasible_error(form: &Form, selection: CutSelection) -> FormError {
    let rate = match selection {
        CutSelection::Search(CutCriterion::SpecificityAtSensitivity(_)) => "sensitivity",
        _ => "specificity",
    };
    let message = format!("No cut-point between two of these scores has so high a {rate}. Lower the minimum.");
    form.set_error(&format!("min_{rate}"), message)
}

fn set_analysis_error(form: &Form, error: &Error, rows: &RowSelection) -> FormError {
    match error {
        Error::EmptyClass { .. } => {
            let exclusions = data::describe_exclusions(rows);
            form.set_error(
                "class",
                format!("The rows used do not have cases of both classes. {exclusions}"),
            )
        }
        Error::ConstantScore { .. } => {
            form.set_error("score", "Every case has the same score, so there is nowhere to cut.")
        }
        error => form.set_error("score", error),
    }
}
