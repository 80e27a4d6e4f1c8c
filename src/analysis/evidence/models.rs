//! Compares nested linear models by the F test, adaptive levels and a Bayes factor.
//!
//! [`fit_nested_models`] makes the passes over the data. [`compare_models`] is quick, and alone depends on α.

use std::ops::Range;

use crate::analysis::columns::{NumericColumn, Predictor};
use crate::analysis::design_matrix::{DesignMatrix, FailedFit, FitError, ResponseVariable, Term, TermCoding};
use crate::analysis::row_selection::{RowFilter, RowSelection};
use crate::stats::evidence::{AdaptiveBayesFactor, Addition, BayesFactor, Coding};
use crate::stats::pace::Pace;
use crate::stats::{Error, Level, LnProbability};

/// ξ₀ = 1 gives the Bayes factor of a p-value that is uniform under H₀.
const UNIFORM_XI0: f64 = 1.0;

#[derive(Debug, Clone, PartialEq)]
pub struct NestedModelParams {
    pub response: NumericColumn,
    /// The predictors of both models.
    pub kept: Vec<Predictor>,
    /// The predictors of the larger model only. There is at least one.
    pub entering: Vec<Predictor>,
    pub row_filter: RowFilter,
}

#[derive(Debug, Clone)]
pub struct NestedModelOutput {
    pub params: NestedModelParams,
    pub rows: RowSelection,
    pub terms: Vec<Term>,
    /// All entering predictors, added together.
    pub joint_addition: Addition,
    /// Each entering predictor, added alone. Empty if there is only one.
    pub single_additions: Vec<Addition>,
}

/// The evidence for each addition of a [`NestedModelOutput`].
#[derive(Debug, Clone)]
pub struct ModelComparisonOutput<'a> {
    pub models: &'a NestedModelOutput,
    pub alpha: Level,
    /// The prior probability of the smaller model.
    pub prior: Level,
    pub joint: AdditionEvidence,
    /// One for each of `models.single_additions`.
    pub singles: Vec<AdditionEvidence>,
}

#[derive(Debug, Clone)]
pub struct AdditionEvidence {
    pub addition: Addition,
    pub p_value: LnProbability,
    pub pbic_level: Result<LnProbability, Error>,
    pub simple_level: Result<LnProbability, Error>,
    /// The simple level as published, which depends on the predictors' units.
    pub published_level: Result<LnProbability, Error>,
    pub bayes_factor: BayesFactor,
    /// The posterior probability of the smaller model.
    pub posterior: LnProbability,
}

/// Fits the models to the rows that are complete in all their columns.
///
/// # Errors
/// If there are too many terms, or [`Addition::fit`] rejects the design matrix, whose predictors are `kept` and then
/// `entering`.
pub async fn fit_nested_models(
    params: &NestedModelParams,
    pace: &impl Pace,
) -> Result<NestedModelOutput, Box<FailedFit>> {
    let predictors = [params.kept.as_slice(), params.entering.as_slice()].concat();
    let rows = params
        .row_filter
        .select_rows()
        .drop_missing(&params.response)
        .drop_incomplete(&predictors);
    let matrix = DesignMatrix::new(&predictors, ResponseVariable::Numeric(params.response.clone()), rows);
    match fit_additions(&matrix, params.kept.len(), pace).await {
        Ok(mut additions) => Ok(NestedModelOutput {
            params: params.clone(),
            rows: matrix.rows,
            terms: matrix.terms,
            joint_addition: additions.remove(0),
            single_additions: additions,
        }),
        Err(error) => Err(Box::new(FailedFit { matrix, error })),
    }
}

/// Returns the joint addition and then, if there are several entering predictors, the addition of each.
async fn fit_additions(
    matrix: &DesignMatrix,
    kept_predictor_count: usize,
    pace: &impl Pace,
) -> Result<Vec<Addition>, FitError> {
    matrix.check_term_count()?;
    let kept_term_count = matrix
        .terms
        .partition_point(|term| term.predictor_index < kept_predictor_count);
    let entering_terms = &matrix.terms[kept_term_count..];
    let codings: Vec<Coding> = entering_terms
        .iter()
        .map(|term| match term.coding {
            TermCoding::Numeric(_) => Coding::Measured,
            TermCoding::Indicator(_) => Coding::Indicator,
        })
        .collect();
    let mut term_ranges: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    for terms in entering_terms.chunk_by(|a, b| a.predictor_index == b.predictor_index) {
        term_ranges.push(start..start + terms.len());
        start += terms.len();
    }
    if term_ranges.len() > 1 {
        term_ranges.insert(0, 0..entering_terms.len());
    }
    Addition::fit(matrix, kept_term_count, &codings, &term_ranges, pace)
        .await
        .map_err(FitError::Stats)
}

pub fn compare_models(models: &NestedModelOutput, alpha: Level, prior: Level) -> ModelComparisonOutput<'_> {
    let evaluate = |addition: &Addition| evaluate_addition(*addition, alpha, prior);
    ModelComparisonOutput {
        models,
        alpha,
        prior,
        joint: evaluate(&models.joint_addition),
        singles: models.single_additions.iter().map(evaluate).collect(),
    }
}

fn evaluate_addition(addition: Addition, alpha: Level, prior: Level) -> AdditionEvidence {
    let p_value = addition.p_value();
    let bayes_factor = AdaptiveBayesFactor::new(addition.pbic_penalty(), UNIFORM_XI0).evaluate(p_value);
    AdditionEvidence {
        addition,
        p_value,
        pbic_level: addition.pbic_penalty().adaptive_level(alpha),
        simple_level: addition.simple_penalty().adaptive_level(alpha),
        published_level: addition.published_penalty().adaptive_level(alpha),
        bayes_factor,
        posterior: bayes_factor.posterior(prior),
    }
}
