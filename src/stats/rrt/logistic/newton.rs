//! Newton's method with step halving, from one start.

use std::ops::Range;

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::fit::LogisticFit;
use super::likelihood::{InformationKind, NewtonIterate, WeightedAnswer, evaluate_likelihood};
use super::maximum::unscale_coefficients;
use crate::stats::pace::Pace;
use crate::stats::regression::{Observations, ScaledDesignMatrix};

/// Convergence is quadratic near a maximum, and a boundary shows within a few dozen iterations.
const MAX_ITERATION_COUNT: u32 = 200;
/// After this many halvings a step has shrunk by 10⁹, so its direction does not ascend.
const MAX_HALVING_COUNT: u32 = 30;
/// A Newton step below this, relative to the coefficients, leaves an error of about its square once it is taken.
const STEP_TOLERANCE: f64 = 1e-7;
/// Towards a boundary the predicted gain in log-likelihood falls below this…
const MAX_BOUNDARY_GAIN: f64 = 1e-10;
/// …while the step stays longer than this.
const MIN_BOUNDARY_STEP: f64 = 0.01;
/// A coefficient diverges if it has more than this fraction of the largest component of the direction of divergence.
const MIN_DIVERGING_FRACTION: f64 = 0.05;
/// A step may always change the log odds by this root mean square. Longer steps can overshoot into a flat region.
const MIN_TRUST_RADIUS: f64 = 2.0;
/// The trust radius grows as this fraction of the log odds, so that a boundary is approached geometrically.
const RELATIVE_TRUST_RADIUS: f64 = 0.5;
/// A step may lower the log-likelihood by this fraction, which is the rounding error of its sum.
const LIKELIHOOD_TOLERANCE: f64 = 1e-13;
/// The iteration count is unknown in advance, so each iteration leaves this fraction of the remaining progress.
const PROGRESS_DECAY: f64 = 0.75;

/// The result of Newton's method from one start.
pub struct Candidate {
    pub fit: LogisticFit,
    /// The last iterate, on the scale of the matrix.
    pub iterate: NewtonIterate,
}

impl Candidate {
    fn new(fit: LogisticFit, iterate: NewtonIterate) -> Self {
        Self { fit, iterate }
    }
}

/// The largest component of a Newton step from `beta` that counts as convergence.
pub fn compute_step_tolerance(beta: &DVector<f64>) -> f64 {
    STEP_TOLERANCE * beta.amax().max(1.0)
}

pub struct NewtonSolver<'a, O: ?Sized> {
    pub answers: &'a [WeightedAnswer],
    pub matrix: &'a ScaledDesignMatrix<'a, O>,
    /// The R factor that measures the length of a step.
    pub r: &'a DMatrix<f64>,
    /// The index of a coefficient that keeps its starting value.
    pub fixed_index: Option<usize>,
}

impl<O: Observations + ?Sized> NewtonSolver<'_, O> {
    pub async fn maximise(&self, start: DVector<f64>, pace: &impl Pace, progress_range: Range<f64>) -> Candidate {
        let mut iterate = self
            .evaluate(start, InformationKind::Observed, pace, progress_range.start)
            .await;
        for iteration in 1..=MAX_ITERATION_COUNT {
            let remaining_fraction = PROGRESS_DECAY.powf(iteration.into());
            let progress = progress_range.end - (progress_range.end - progress_range.start) * remaining_fraction;
            let mut free_score = iterate.score.clone();
            if let Some(index) = self.fixed_index {
                free_score[index] = 0.0;
            }
            let step = if let Some(cholesky) = self.factorise_information(iterate.information.clone()) {
                let step = cholesky.solve(&free_score);
                if step.amax() < compute_step_tolerance(&iterate.beta) {
                    let fit = LogisticFit::Fitted {
                        coefficients: unscale_coefficients(
                            &self.matrix.scales,
                            &(&iterate.beta + step),
                            &cholesky.inverse(),
                        ),
                        log_likelihood: iterate.log_likelihood,
                    };
                    return Candidate::new(fit, iterate);
                }
                step
            } else {
                // The observed information is not positive definite here, so take a BHHH step.
                let fallback = self
                    .evaluate(iterate.beta.clone(), InformationKind::OuterProduct, pace, progress)
                    .await;
                let Some(cholesky) = self.factorise_information(fallback.information) else {
                    return Candidate::new(LogisticFit::OnBoundary(find_diverging_terms(&iterate.beta)), iterate);
                };
                cholesky.solve(&free_score)
            };
            if step.dot(&iterate.score) < MAX_BOUNDARY_GAIN && step.amax() > MIN_BOUNDARY_STEP {
                return Candidate::new(LogisticFit::OnBoundary(find_diverging_terms(&step)), iterate);
            }
            match self.search_line(&iterate, step, pace, progress).await {
                Some(next) => iterate = next,
                None => break,
            }
        }
        Candidate::new(LogisticFit::NotConverged, iterate)
    }

    /// Factorises `information` after decoupling the fixed coefficient, whose step is then 0.
    fn factorise_information(&self, mut information: DMatrix<f64>) -> Option<Cholesky<f64, Dyn>> {
        if let Some(index) = self.fixed_index {
            information.fill_row(index, 0.0);
            information.fill_column(index, 0.0);
            information[(index, index)] = 1.0;
        }
        information.cholesky()
    }

    /// Limits `step` to the trust radius, then halves it until the likelihood does not fall.
    async fn search_line(
        &self,
        iterate: &NewtonIterate,
        mut step: DVector<f64>,
        pace: &impl Pace,
        progress: f64,
    ) -> Option<NewtonIterate> {
        let trust_radius = MIN_TRUST_RADIUS.max(RELATIVE_TRUST_RADIUS * self.compute_rms_log_odds(&iterate.beta));
        step *= (trust_radius / self.compute_rms_log_odds(&step)).min(1.0);
        let min_log_likelihood = iterate.log_likelihood - LIKELIHOOD_TOLERANCE * iterate.log_likelihood.abs();
        for _ in 0..=MAX_HALVING_COUNT {
            let next = self
                .evaluate(&iterate.beta + &step, InformationKind::Observed, pace, progress)
                .await;
            if next.log_likelihood >= min_log_likelihood {
                return Some(next);
            }
            step /= 2.0;
        }
        None
    }

    pub async fn evaluate(
        &self,
        beta: DVector<f64>,
        kind: InformationKind,
        pace: &impl Pace,
        progress: f64,
    ) -> NewtonIterate {
        evaluate_likelihood(self.answers, self.matrix, beta, kind, pace, progress).await
    }

    /// The root mean square of Xβ over the rows, which is ‖Rβ‖ / √n.
    fn compute_rms_log_odds(&self, beta: &DVector<f64>) -> f64 {
        (self.r.view((0, 0), (beta.len(), beta.len())) * beta).norm() / self.r[(0, 0)].abs()
    }
}

/// The indices, not counting the intercept, of the large components of `direction`.
fn find_diverging_terms(direction: &DVector<f64>) -> Vec<usize> {
    let threshold = MIN_DIVERGING_FRACTION * direction.amax();
    (1..direction.len())
        .filter(|&index| direction[index].abs() > threshold)
        .map(|index| index - 1)
        .collect()
}
