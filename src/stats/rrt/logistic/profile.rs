//! Profile-likelihood intervals of the slopes. They assume independent rows of weight 1.

use nalgebra::{DMatrix, DVector};

use super::fit::LogisticFit;
use super::likelihood::{InformationKind, WeightedAnswer};
use super::maximum::LogisticMaximum;
use super::newton::NewtonSolver;
use crate::stats::dist::normal_inverse_sf;
use crate::stats::pace::{FixedProgress, Pace};
use crate::stats::regression::{Observations, ScaledDesignMatrix};
use crate::stats::{Bounds, Level};

/// From this many rows, the likelihood is usually so close to quadratic that the chord method converges.
const MIN_CHORD_ROW_COUNT: usize = 5000;
const MAX_CHORD_STEP_COUNT: usize = 6;
/// The chord method has converged once a step is shorter than this many standard errors.
const CHORD_TOLERANCE: f64 = 1e-4;
/// Enough to double the distance 50 times, and then to find the root.
const MAX_REFIT_COUNT: usize = 100;
/// A Newton step from a root deviance this close to the critical value leaves an error of about its square.
const ROOT_TOLERANCE: f64 = 1e-5;
/// A gain in log-likelihood above this is more than the solver's error.
const MIN_HIGHER_LIKELIHOOD: f64 = 1e-4;
/// The profile has levelled off if doubling the distance changes it by less than this.
const PLATEAU_TOLERANCE: f64 = 1e-8;

/// Why a profile-likelihood interval was not found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ProfileFailure {
    /// The fit was only a local maximum.
    #[error("the profile reaches a higher log-likelihood than the fit")]
    HigherLikelihood,
    /// The fit has no maximum to start from, or the search reached its iteration limit.
    #[error("the search for a profile limit did not converge")]
    NotConverged,
}

impl LogisticMaximum {
    /// The interval of the slope of the covariate `column`. A limit that the profile never reaches is infinite.
    ///
    /// If the fit is [`LogisticFit::OnBoundary`], `column` must be the only covariate that diverges.
    ///
    /// # Formula
    /// The values at which the log-likelihood, maximised over the other coefficients, is within z²/2 of its maximum.
    ///
    /// # Errors
    /// A [`ProfileFailure`] if either limit is not found.
    pub async fn find_profile_interval(
        &self,
        data: &(impl Observations + ?Sized),
        answers: &[WeightedAnswer],
        column: usize,
        confidence: Level,
        pace: &impl Pace,
    ) -> Result<Bounds, ProfileFailure> {
        let index = column + 1;
        let search = ProfileSearch {
            maximum: self,
            answers,
            matrix: ScaledDesignMatrix::with_scales(data, self.scales.clone()),
            covariance: self.invert_information(),
            index,
            critical_value: normal_inverse_sf(confidence.tail_probability()),
        };
        if search.covariance.is_none() && self.fit != LogisticFit::OnBoundary(vec![column]) {
            return Err(ProfileFailure::NotConverged);
        }
        let lower = search.find_limit(-1.0, &FixedProgress { pace, fraction: 0.0 }).await?;
        let upper = search.find_limit(1.0, &FixedProgress { pace, fraction: 0.5 }).await?;
        Ok(Bounds { lower, upper }.map(|limit| limit / self.scales[index].half_range))
    }
}

struct ProfileSearch<'a, O: ?Sized> {
    maximum: &'a LogisticMaximum,
    answers: &'a [WeightedAnswer],
    matrix: ScaledDesignMatrix<'a, O>,
    /// `None` on the boundary.
    covariance: Option<DMatrix<f64>>,
    /// The index of the coefficient.
    index: usize,
    critical_value: f64,
}

impl<O: Observations + ?Sized> ProfileSearch<'_, O> {
    fn create_solver(&self, fixed_index: Option<usize>) -> NewtonSolver<'_, O> {
        NewtonSolver {
            answers: self.answers,
            matrix: &self.matrix,
            r: &self.maximum.r,
            fixed_index,
        }
    }

    /// The scaled limit below the estimate if `sign` is −1, and above it if `sign` is 1.
    async fn find_limit(&self, sign: f64, pace: &impl Pace) -> Result<f64, ProfileFailure> {
        let beta = &self.maximum.iterate.beta;
        let Some(covariance) = &self.covariance else {
            if sign * beta[self.index] > 0.0 {
                return Ok(sign * f64::INFINITY);
            }
            let direction = beta / beta[self.index] * sign;
            return self.trace_profile(direction, beta[self.index].abs() / 2.0, pace).await;
        };
        if self.answers.len() >= MIN_CHORD_ROW_COUNT
            && let Some(limit) = self.solve_by_chords(covariance, sign, pace).await
        {
            return Ok(limit);
        }
        let variance = covariance[(self.index, self.index)];
        let direction = covariance.column(self.index) / variance * sign;
        // Near a boundary the standard error is huge, so the first step also changes the slope by a bounded amount.
        let distance = variance.sqrt().min(beta[self.index].abs().max(1.0));
        self.trace_profile(direction, distance, pace).await
    }

    /// The iteration of Venzon and Moolgavkar (1988), with the information matrix fixed at the maximum.
    async fn solve_by_chords(&self, covariance: &DMatrix<f64>, sign: f64, pace: &impl Pace) -> Option<f64> {
        let solver = self.create_solver(None);
        let maximum = &self.maximum.iterate;
        let target = maximum.log_likelihood - self.critical_value.powi(2) / 2.0;
        let mut iterate = maximum.clone();
        for _ in 0..MAX_CHORD_STEP_COUNT {
            let newton_step = covariance * &iterate.score;
            let excess = 2.0 * (iterate.log_likelihood - target) + newton_step.dot(&iterate.score);
            if excess.is_nan() || excess < 0.0 {
                return None;
            }
            let multiplier = sign * (excess / covariance[(self.index, self.index)]).sqrt();
            let step = newton_step + covariance.column(self.index) * multiplier;
            let beta = iterate.beta + &step;
            if (&maximum.information * &step).dot(&step) < CHORD_TOLERANCE.powi(2) {
                return Some(beta[self.index]);
            }
            iterate = solver.evaluate(beta, InformationKind::Omitted, pace, 0.0).await;
        }
        None
    }

    /// Refits at growing distances along `direction`, whose component at `index` is ±1, from the last point inside
    /// the interval. Newton's method on the root deviance then locates the limit.
    async fn trace_profile(
        &self,
        mut direction: DVector<f64>,
        mut distance: f64,
        pace: &impl Pace,
    ) -> Result<f64, ProfileFailure> {
        let solver = self.create_solver(Some(self.index));
        let sign = direction[self.index];
        let maximum = &self.maximum.iterate;
        let mut inner = maximum.clone();
        let mut is_expanding = false;
        for _ in 0..MAX_REFIT_COUNT {
            let start = &inner.beta + &direction * distance;
            let refit = solver.maximise(start, pace, 0.0..1.0).await.iterate;
            let loss = maximum.log_likelihood - refit.log_likelihood;
            if loss < -MIN_HIGHER_LIKELIHOOD {
                return Err(ProfileFailure::HigherLikelihood);
            }
            let root_deviance = if loss < 0.0 { 0.0 } else { (2.0 * loss).sqrt() };
            // The derivative of the profile is the score of the fixed coefficient.
            let derivative = -sign * refit.score[self.index] / root_deviance;
            let correction = (self.critical_value - root_deviance) / derivative;
            if (root_deviance - self.critical_value).abs() < ROOT_TOLERANCE && correction.is_finite() {
                return Ok(refit.beta[self.index] + sign * correction);
            }
            if root_deviance.is_nan() || root_deviance > self.critical_value {
                let is_bracketed = correction < 0.0 && distance + correction > 0.0;
                distance = if is_bracketed {
                    distance + correction
                } else {
                    distance / 2.0
                };
                is_expanding = false;
                continue;
            }
            let is_level = (inner.log_likelihood - refit.log_likelihood).abs() < PLATEAU_TOLERANCE;
            if is_expanding && is_level && self.covariance.is_some() {
                return Ok(sign * f64::INFINITY);
            }
            direction = (&refit.beta - &inner.beta) / distance;
            direction[self.index] = sign;
            let max_distance = (refit.beta[self.index] - maximum.beta[self.index]).abs();
            is_expanding = !(correction > 0.0 && correction < max_distance);
            distance = if is_expanding { max_distance } else { correction };
            inner = refit;
        }
        Err(ProfileFailure::NotConverged)
    }
}
