//! A systematic subsample of a large table, which proves its rank and gives a start close to its maximum.

use nalgebra::{DMatrix, DVector};

use super::fit::LogisticFit;
use super::likelihood::{InformationKind, WeightedAnswer};
use super::newton::{NewtonSolver, compute_step_tolerance};
use crate::stats::pace::{FixedProgress, Pace};
use crate::stats::regression::{ColumnScale, Observations, ScaledDesignMatrix};

/// The subsample takes this many consecutive rows…
const RUN_LENGTH: usize = 32;
/// …from each period of this many. It is prime, so that it is not in phase with a file's own pattern.
const PERIOD: usize = 521;
/// A smaller table is fitted quickly without a subsample.
const MIN_ROW_COUNT: usize = 20_000;
/// With fewer rows for each coefficient, the subsample's fit is too noisy to start from.
const MIN_ROWS_PER_COEFFICIENT: usize = 1000;
/// A column whose residuals in the subsample have this root mean square is far from collinear in the whole table.
const MIN_RESIDUAL_RMS: f64 = 1e-3;
/// Newton's method takes over after this many steps with a fixed information matrix.
const MAX_REFINEMENT_COUNT: usize = 8;

pub struct CloseStart {
    pub beta: DVector<f64>,
    /// Whether `beta` is within the solver's tolerance of the maximum.
    pub has_converged: bool,
}

pub struct Subsample {
    columns: Vec<Vec<f64>>,
    answers: Vec<WeightedAnswer>,
    /// The R factor of `columns`, on the scales of the whole table.
    pub r: DMatrix<f64>,
}

impl Subsample {
    /// Returns `None` if `data` is small, or the subsample leaves its rank in doubt.
    pub async fn draw(
        data: &(impl Observations + ?Sized),
        answers: &[WeightedAnswer],
        scales: &[ColumnScale],
        pace: &impl Pace,
    ) -> Option<Self> {
        let coefficient_count = data.column_count();
        if data.row_count() < MIN_ROW_COUNT.max(MIN_ROWS_PER_COEFFICIENT * coefficient_count) {
            return None;
        }
        let row_count = data.row_count() / PERIOD * RUN_LENGTH;
        let sample_column = |index| read_runs(data, index, row_count);
        let columns: Vec<Vec<f64>> = (0..coefficient_count).map(sample_column).collect();
        let matrix = ScaledDesignMatrix::with_scales(&columns[..], scales.to_vec());
        let r = matrix.compute_r_factor(pace, 0.0).await;
        let min_residual_norm = MIN_RESIDUAL_RMS * (row_count as f64).sqrt();
        if !(0..coefficient_count).all(|index| r[(index, index)].abs() > min_residual_norm) {
            return None;
        }
        let answers = select_runs(answers);
        Some(Self { columns, answers, r })
    }

    /// Fits the subsample from `null_start`, then approaches the maximum of `solver` by the chord method.
    ///
    /// Only one pass over the whole table computes an information matrix. Returns `None` if any stage fails.
    pub async fn find_start(
        &self,
        solver: &NewtonSolver<'_, impl Observations + ?Sized>,
        null_start: DVector<f64>,
        pace: &impl Pace,
        progress: f64,
    ) -> Option<CloseStart> {
        let subsample_solver = NewtonSolver {
            answers: &self.answers,
            matrix: &ScaledDesignMatrix::with_scales(&self.columns[..], solver.matrix.scales.clone()),
            r: &self.r,
            fixed_index: None,
        };
        let fixed_pace = FixedProgress {
            pace,
            fraction: progress,
        };
        let candidate = subsample_solver.maximise(null_start, &fixed_pace, 0.0..1.0).await;
        if !matches!(candidate.fit, LogisticFit::Fitted { .. }) {
            return None;
        }
        let expansion_factor = solver.answers.len() as f64 / self.answers.len() as f64;
        let mut cholesky = (candidate.iterate.information * expansion_factor).cholesky()?;
        let mut beta = candidate.iterate.beta;
        let mut previous_log_likelihood = f64::NEG_INFINITY;
        let mut previous_length = 0.0;
        for index in 0..MAX_REFINEMENT_COUNT {
            // After one step, `beta` is so close to the maximum that its information matrix serves to the end.
            let kind = if index == 1 {
                InformationKind::Observed
            } else {
                InformationKind::Omitted
            };
            let iterate = solver.evaluate(beta, kind, pace, progress).await;
            if iterate.log_likelihood.is_nan() || iterate.log_likelihood < previous_log_likelihood - 1.0 {
                return None;
            }
            if kind == InformationKind::Observed {
                cholesky = iterate.information.cholesky()?;
            }
            let step = cholesky.solve(&iterate.score);
            let length = step.amax();
            beta = iterate.beta + step;
            // Convergence is linear, at about twice the rate that the first Newton step shows.
            if 2.0 * length * length < previous_length * compute_step_tolerance(&beta) {
                return Some(CloseStart {
                    beta,
                    has_converged: true,
                });
            }
            previous_log_likelihood = iterate.log_likelihood;
            previous_length = length;
        }
        Some(CloseStart {
            beta,
            has_converged: false,
        })
    }
}

// A browser optimises a WebAssembly function only between calls, so these loops stay out of the fit.
#[inline(never)]
fn read_runs(data: &(impl Observations + ?Sized), column: usize, row_count: usize) -> Vec<f64> {
    let mut values = vec![0.0; row_count];
    for (run_index, run) in values.chunks_mut(RUN_LENGTH).enumerate() {
        data.fill(column, run_index * PERIOD, run);
    }
    values
}

#[inline(never)]
fn select_runs(answers: &[WeightedAnswer]) -> Vec<WeightedAnswer> {
    let periods = answers.as_chunks::<PERIOD>().0.iter();
    periods.flat_map(|period| &period[..RUN_LENGTH]).copied().collect()
}
