//! The log-likelihood of the regression, with its gradient and information matrix.

use nalgebra::{DMatrix, DVector};

use super::block::{BLOCK_ROW_COUNT, BlockColumn, RowBlock};
use crate::stats::pace::{Pace, run_outlined};
use crate::stats::regression::{Observations, ScaledDesignMatrix};
use crate::stats::rrt::Design;

/// What one row contributes to the likelihood: the probability of its answer under its own design, and its weight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WeightedAnswer {
    pub(super) probability_if_trait: f64,
    pub(super) probability_if_not: f64,
    pub(super) weight: f64,
}

impl WeightedAnswer {
    /// `weight` is positive. The weights of a sample should average about 1, which the solver's tolerances assume.
    pub fn new(design: Design, is_yes: bool, weight: f64) -> Self {
        let to_answer_probability = |yes_probability: f64| if is_yes { yes_probability } else { 1.0 - yes_probability };
        Self {
            probability_if_trait: to_answer_probability(design.yes_if_trait().get()),
            probability_if_not: to_answer_probability(design.yes_if_not().get()),
            weight,
        }
    }

    /// The derivative of the answer's probability with respect to the prevalence.
    pub(super) fn slope(self) -> f64 {
        self.probability_if_trait - self.probability_if_not
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InformationKind {
    /// The negative Hessian of the log-likelihood.
    Observed,
    /// The sum of the outer products of the rows' scores, which is never indefinite.
    OuterProduct,
    /// The information matrix stays 0, which saves most of the time.
    Omitted,
}

/// The likelihood and its derivatives at the scaled coefficients `beta`.
#[derive(Debug, Clone)]
pub struct NewtonIterate {
    pub beta: DVector<f64>,
    pub log_likelihood: f64,
    pub score: DVector<f64>,
    pub information: DMatrix<f64>,
}

/// One row's likelihood, and the derivatives of its weighted logarithm with respect to the row's log odds.
pub struct RowContribution {
    likelihood: f64,
    pub score: f64,
    information: f64,
}

/// Evaluates the likelihood of `answers`, one for each row of `matrix`, while reporting a constant `progress`.
pub async fn evaluate_likelihood(
    answers: &[WeightedAnswer],
    matrix: &ScaledDesignMatrix<'_, impl Observations + ?Sized>,
    beta: DVector<f64>,
    kind: InformationKind,
    pace: &impl Pace,
    progress: f64,
) -> NewtonIterate {
    let mut block = RowBlock::new(beta.len());
    let mut iterate = NewtonIterate {
        log_likelihood: 0.0,
        score: DVector::zeros(beta.len()),
        information: DMatrix::zeros(beta.len(), beta.len()),
        beta,
    };
    run_outlined(async {
        for (block_index, block_answers) in answers.chunks(BLOCK_ROW_COUNT).enumerate() {
            let first_row = block_index * BLOCK_ROW_COUNT;
            block.load_rows(matrix, first_row..first_row + block_answers.len());
            add_block(&mut iterate, block_answers, &mut block, kind);
            pace.yield_progress(progress).await;
        }
    })
    .await;
    iterate.information.fill_upper_triangle_with_lower_triangle();
    iterate
}

/// Adds the rows of `block` to `iterate`. It updates only the lower triangle of the information matrix.
#[inline(never)]
fn add_block(iterate: &mut NewtonIterate, answers: &[WeightedAnswer], block: &mut RowBlock, kind: InformationKind) {
    let log_odds = block.compute_log_odds(&iterate.beta);
    let mut scores: BlockColumn = [0.0; BLOCK_ROW_COUNT];
    let mut weights: BlockColumn = [0.0; BLOCK_ROW_COUNT];
    let mut log_likelihood = 0.0;
    // One logarithm serves many rows of weight 1.
    let mut product = 1.0;
    for (row, &answer) in answers.iter().enumerate() {
        let contribution = evaluate_row(answer, log_odds[row], kind);
        scores[row] = contribution.score;
        weights[row] = contribution.information;
        let next_product = product * contribution.likelihood;
        if answer.weight == 1.0 && next_product >= f64::MIN_POSITIVE {
            product = next_product;
        } else {
            log_likelihood += answer.weight * contribution.likelihood.ln();
        }
    }
    iterate.log_likelihood += log_likelihood + product.ln();
    block.add_score(&scores, &mut iterate.score);
    if kind != InformationKind::Omitted {
        block.add_information(&weights, &mut iterate.information);
    }
}

#[inline]
pub fn evaluate_row(answer: WeightedAnswer, log_odds: f64, kind: InformationKind) -> RowContribution {
    // The odds of the rarer state cannot overflow, and give both probabilities without cancellation.
    let odds = (-log_odds.abs()).exp();
    let larger = 1.0 / (1.0 + odds);
    let smaller = odds * larger;
    let prevalence = if log_odds > 0.0 { larger } else { smaller };
    let complement = if log_odds > 0.0 { smaller } else { larger };

    let likelihood = answer.probability_if_trait * prevalence + answer.probability_if_not * complement;
    let score = answer.slope() * prevalence * complement / likelihood;
    let curvature = match kind {
        InformationKind::Observed => complement - prevalence,
        InformationKind::OuterProduct | InformationKind::Omitted => 0.0,
    };
    RowContribution {
        likelihood,
        score: answer.weight * score,
        information: answer.weight * score * (score - curvature),
    }
}
