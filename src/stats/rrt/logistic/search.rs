//! The multi-start search for the global maximum of the likelihood.

use nalgebra::{DMatrix, DVector};

use super::fit::LogisticFit;
use super::likelihood::{InformationKind, WeightedAnswer};
use super::maximum::{LogisticMaximum, unscale_estimates};
use super::newton::{Candidate, NewtonSolver};
use super::starts::{build_outlier_starts, build_step_starts};
use super::subsample::Subsample;
use crate::stats::Error;
use crate::stats::outliers::{Fences, WithoutOutliers};
use crate::stats::pace::{FixedProgress, Pace};
use crate::stats::regression::{ColumnScale, Observations, ScaledDesignMatrix, check_rank};

/// Coefficients and their standard errors are divided by a covariate's half-range, and must stay finite.
const MIN_HALF_RANGE: f64 = 1e-280;
/// The first start's prevalence is clamped to these bounds, beyond which the likelihood is too flat to start from.
const MIN_START_PREVALENCE: f64 = 0.05;
const MAX_START_PREVALENCE: f64 = 0.95;
/// Step starts are tried up to this many rows × coefficients. A step can beat the smooth fit only in small samples.
const MAX_STEP_SEARCH_CELLS: usize = 20_000;
/// Limits the covariates that get starts of their own, so that the cost stays a fixed multiple of one fit.
const MAX_SEARCHED_COVARIATES: usize = 6;
/// Setting a slope with this Wald statistic to nearly 0 costs about 50 in log-likelihood, so a large file skips it.
const DECISIVE_Z_SCORE: f64 = 10.0;
/// Two starts whose log-likelihoods differ by less than this have reached the same maximum.
const MIN_IMPROVEMENT: f64 = 1e-6;

/// The progress that is reported at the end of each stage, in rough proportion to its cost.
const PROGRESS_AFTER_QR: f64 = 0.15;
const PROGRESS_AFTER_FIRST_START: f64 = 0.4;
const PROGRESS_AFTER_INLIER_FIT: f64 = 0.6;

impl LogisticMaximum {
    /// Fits the regression to `data`, which holds the covariates and then a response column. The likelihood is that
    /// of `answers`, which has one item for each row.
    ///
    /// The likelihood is not concave, so this returns the best result of Newton's method from several deterministic
    /// starts.
    ///
    /// # Errors
    /// - [`Error::TooFewObservations`] unless there are more rows than coefficients.
    /// - [`Error::Collinear`] if a covariate is constant or a linear combination of earlier ones.
    /// - [`Error::ColumnRangeTooSmall`] if a covariate's range is so small that its coefficient would overflow.
    pub async fn find(
        data: &(impl Observations + ?Sized),
        answers: &[WeightedAnswer],
        pace: &impl Pace,
    ) -> Result<Self, Error> {
        Self::find_with_early_estimates(data, answers, pace, async |_| {}).await
    }

    /// As [`Self::find`]. If the estimates of a large table converge one pass before its standard errors are known,
    /// `on_estimates` receives them: the intercept, then one for each covariate.
    ///
    /// # Errors
    /// As [`Self::find`].
    pub async fn find_with_early_estimates(
        data: &(impl Observations + ?Sized),
        answers: &[WeightedAnswer],
        pace: &impl Pace,
        on_estimates: impl AsyncFnOnce(Vec<f64>),
    ) -> Result<Self, Error> {
        // The intercept takes the place of the answers in the count.
        let coefficient_count = data.column_count();
        if data.row_count() <= coefficient_count {
            return Err(Error::TooFewObservations {
                parameter: "row_count",
                count: data.row_count() as u64,
                minimum: coefficient_count as u64 + 1,
            });
        }
        let matrix = ScaledDesignMatrix::new(data);
        let covariate_scales = &matrix.scales[1..coefficient_count];
        let fences = find_outlier_fences(data, covariate_scales);
        let mut subsample = None;
        // An outlier outside the subsample could give the whole table a different maximum.
        if fences.iter().all(Option::is_none) {
            subsample = Subsample::draw(data, answers, &matrix.scales, pace).await;
        }
        let r = match &subsample {
            Some(subsample) => subsample.r.clone(),
            None => matrix.compute_r_factor(pace, PROGRESS_AFTER_QR).await,
        };
        check_rank(&r, coefficient_count - 1)?;
        if let Some(column) = covariate_scales
            .iter()
            .position(|scale| scale.half_range < MIN_HALF_RANGE)
        {
            return Err(Error::ColumnRangeTooSmall { column });
        }
        let search = MultiStartSearch {
            answers,
            data,
            null_start: build_null_start(answers, coefficient_count),
            fences,
            subsample,
            matrix,
            r,
        };
        Ok(search.run(pace, on_estimates).await)
    }
}

/// The moment estimate of the intercept, with every slope 0.
fn build_null_start(answers: &[WeightedAnswer], coefficient_count: usize) -> DVector<f64> {
    let mut weighted_sum = 0.0;
    let mut weight_sum = 0.0;
    for answer in answers {
        weighted_sum += answer.weight * (1.0 - answer.probability_if_not) / answer.slope();
        weight_sum += answer.weight;
    }
    let prevalence = (weighted_sum / weight_sum).clamp(MIN_START_PREVALENCE, MAX_START_PREVALENCE);
    let mut start = DVector::zeros(coefficient_count);
    start[0] = (prevalence / (1.0 - prevalence)).ln();
    start
}

/// The fences of each covariate, or `None` for one that has no outlier.
fn find_outlier_fences(data: &(impl Observations + ?Sized), covariate_scales: &[ColumnScale]) -> Vec<Option<Fences>> {
    let find_fences = |(column, scale): (usize, &ColumnScale)| {
        let min = scale.centre - scale.half_range;
        let max = scale.centre + scale.half_range;
        Fences::estimate(data, column).filter(|fences| fences.is_outlier(min) || fences.is_outlier(max))
    };
    covariate_scales.iter().enumerate().map(find_fences).collect()
}

struct MultiStartSearch<'a, O: ?Sized> {
    answers: &'a [WeightedAnswer],
    subsample: Option<Subsample>,
    data: &'a O,
    matrix: ScaledDesignMatrix<'a, O>,
    r: DMatrix<f64>,
    null_start: DVector<f64>,
    fences: Vec<Option<Fences>>,
}

/// A fit to the data without their outliers. Slopes are well conditioned on its scales.
struct InlierFit {
    scales: Vec<ColumnScale>,
    r: DMatrix<f64>,
    beta: DVector<f64>,
}

impl<O: Observations + ?Sized> MultiStartSearch<'_, O> {
    async fn run(&self, pace: &impl Pace, on_estimates: impl AsyncFnOnce(Vec<f64>)) -> LogisticMaximum {
        // A direct question gives ordinary logistic regression, whose likelihood is concave.
        let is_concave = self.answers.iter().all(|answer| answer.slope().abs() == 1.0);
        let needs_restarts = !is_concave && (self.has_outliers() || self.is_small());
        let final_progress = if needs_restarts {
            PROGRESS_AFTER_FIRST_START
        } else {
            1.0
        };
        let solver = NewtonSolver {
            answers: self.answers,
            fixed_index: None,
            matrix: &self.matrix,
            r: &self.r,
        };
        let suggests_trait = |answer: &WeightedAnswer| answer.slope() > 0.0;
        if self.answers.iter().all(suggests_trait) || !self.answers.iter().any(suggests_trait) {
            let candidate = Candidate {
                fit: LogisticFit::OnBoundary(Vec::new()),
                iterate: solver
                    .evaluate(self.null_start.clone(), InformationKind::Omitted, pace, 1.0)
                    .await,
            };
            return self.create_maximum(candidate, &self.matrix.scales, &self.r);
        }
        let mut start = self.null_start.clone();
        if let Some(subsample) = &self.subsample
            && let Some(close_start) = subsample
                .find_start(&solver, start.clone(), pace, PROGRESS_AFTER_QR)
                .await
        {
            start = close_start.beta;
            if close_start.has_converged && !needs_restarts {
                on_estimates(unscale_estimates(&self.matrix.scales, &start)).await;
            }
        }
        let first = solver.maximise(start, pace, PROGRESS_AFTER_QR..final_progress).await;
        if needs_restarts {
            return self.restart(first, pace).await;
        }
        self.create_maximum(first, &self.matrix.scales, &self.r)
    }

    fn create_maximum(&self, candidate: Candidate, scales: &[ColumnScale], r: &DMatrix<f64>) -> LogisticMaximum {
        LogisticMaximum {
            fit: candidate.fit,
            outlier_columns: (0..self.fences.len())
                .filter(|&column| self.fences[column].is_some())
                .collect(),
            iterate: candidate.iterate,
            scales: scales.to_vec(),
            r: r.clone(),
        }
    }

    fn has_outliers(&self) -> bool {
        self.fences.iter().any(Option::is_some)
    }

    fn is_small(&self) -> bool {
        self.data.row_count() * self.null_start.len() <= MAX_STEP_SEARCH_CELLS
    }

    /// Returns the best of `first` and the results from the other starts.
    async fn restart(&self, first: Candidate, pace: &impl Pace) -> LogisticMaximum {
        let inlier_fit = self.fit_inliers(&first, pace).await;
        let matrix = ScaledDesignMatrix::with_scales(self.data, inlier_fit.scales.clone());
        let mut starts = self.collect_outlier_starts(&first.fit, &inlier_fit);
        if self.is_small() {
            starts.extend(self.collect_step_starts(&matrix, &inlier_fit.beta));
        }
        let solver = NewtonSolver {
            answers: self.answers,
            fixed_index: None,
            matrix: &matrix,
            r: &inlier_fit.r,
        };
        let progress_step = (1.0 - PROGRESS_AFTER_INLIER_FIT) / starts.len() as f64;
        let mut best = self.create_maximum(first, &self.matrix.scales, &self.r);
        for (index, start) in starts.into_iter().enumerate() {
            let progress = PROGRESS_AFTER_INLIER_FIT + progress_step * index as f64;
            let candidate = solver.maximise(start, pace, progress..progress + progress_step).await;
            if self.is_improvement(&candidate, &best) {
                best = self.create_maximum(candidate, &inlier_fit.scales, &inlier_fit.r);
            }
        }
        best
    }

    async fn fit_inliers(&self, first: &Candidate, pace: &impl Pace) -> InlierFit {
        if !self.has_outliers() {
            return InlierFit {
                scales: self.matrix.scales.clone(),
                r: self.r.clone(),
                beta: first.iterate.beta.clone(),
            };
        }
        let inliers = WithoutOutliers {
            data: self.data,
            fences: &self.fences,
        };
        let matrix = ScaledDesignMatrix::new(&inliers);
        let fixed_pace = FixedProgress {
            pace,
            fraction: PROGRESS_AFTER_FIRST_START,
        };
        let r = matrix.compute_r_factor(&fixed_pace, 1.0).await;
        let solver = NewtonSolver {
            answers: self.answers,
            fixed_index: None,
            matrix: &matrix,
            r: &r,
        };
        let progress_range = PROGRESS_AFTER_FIRST_START..PROGRESS_AFTER_INLIER_FIT;
        let candidate = solver.maximise(self.null_start.clone(), pace, progress_range).await;
        InlierFit {
            scales: matrix.scales,
            r,
            beta: candidate.iterate.beta,
        }
    }

    /// The inlier fit itself, then two starts for each covariate with an outlier. Empty if there is no outlier.
    fn collect_outlier_starts(&self, first_fit: &LogisticFit, inlier_fit: &InlierFit) -> Vec<DVector<f64>> {
        if !self.has_outliers() {
            return Vec::new();
        }
        let mut starts = vec![inlier_fit.beta.clone()];
        let outlier_indices = (1..self.null_start.len()).filter(|&index| self.fences[index - 1].is_some());
        for index in outlier_indices.take(MAX_SEARCHED_COVARIATES) {
            if !self.is_small()
                && let LogisticFit::Fitted { coefficients, .. } = first_fit
                && coefficients[index].z_score().abs() > DECISIVE_Z_SCORE
            {
                continue;
            }
            let scale = self.matrix.scales[index];
            let inlier_scale = inlier_fit.scales[index];
            let offset = scale.centre - inlier_scale.centre;
            let extreme_value = (offset + scale.half_range.copysign(offset)) / inlier_scale.half_range;
            starts.extend(build_outlier_starts(&inlier_fit.beta, index, extreme_value));
        }
        starts
    }

    /// Step starts in both senses along each covariate's axis and, with several covariates, along `fitted_beta`.
    fn collect_step_starts(&self, matrix: &ScaledDesignMatrix<'_, O>, fitted_beta: &DVector<f64>) -> Vec<DVector<f64>> {
        let coefficient_count = fitted_beta.len();
        let build_axis = |index: usize| DVector::from_fn(coefficient_count, |row, _| f64::from(row == index));
        let mut directions: Vec<_> = (1..coefficient_count)
            .take(MAX_SEARCHED_COVARIATES)
            .map(build_axis)
            .collect();
        if coefficient_count > 2 {
            directions.push(fitted_beta.clone());
        }
        let rows = matrix.read_block(&(0..matrix.row_count()));
        let mut starts = Vec::new();
        for direction in directions {
            starts.extend(build_step_starts(self.answers, &rows, &direction));
            starts.extend(build_step_starts(self.answers, &rows, &-direction));
        }
        starts
    }

    fn is_improvement(&self, candidate: &Candidate, best: &LogisticMaximum) -> bool {
        let gain = candidate.iterate.log_likelihood - best.iterate.log_likelihood;
        // A very large outlier leaves the first start so ill conditioned that it takes a maximum for a boundary.
        let resolves_tie = self.has_outliers()
            && gain > -MIN_IMPROVEMENT
            && matches!(candidate.fit, LogisticFit::Fitted { .. })
            && !matches!(best.fit, LogisticFit::Fitted { .. });
        gain > MIN_IMPROVEMENT || resolves_tie
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::pace::{Unpaced, finish};
    use crate::stats::rrt::Design;
    use crate::stats::testing::{assert_close, to_probability};

    /// Fits one indicator to two groups of 100, who answered by forced response with a die.
    fn fit_two_groups(first_yes_count: usize, second_yes_count: usize) -> LogisticFit {
        let design = Design::new(to_probability(5.0 / 6.0), to_probability(1.0 / 6.0)).unwrap();
        let mut indicators = Vec::new();
        let mut answers = Vec::new();
        for (group, yes_count) in [first_yes_count, second_yes_count].into_iter().enumerate() {
            indicators.extend([group as f64; 100]);
            answers.extend((0..100).map(|row| f64::from(row < yes_count)));
        }
        let create_answer = |&answer: &f64| WeightedAnswer::new(design, answer == 1.0, 1.0);
        let weighted_answers: Vec<WeightedAnswer> = answers.iter().map(create_answer).collect();
        finish(LogisticMaximum::find(
            &[indicators, answers][..],
            &weighted_answers,
            &Unpaced,
        ))
        .unwrap()
        .fit
    }

    #[test]
    fn one_indicator_gives_the_closed_form_estimates() {
        let LogisticFit::Fitted { coefficients, .. } = fit_two_groups(45, 18) else {
            panic!("the fit has no coefficients");
        };
        // The groups' moment estimates are 0.425 and 0.02.
        let compute_log_odds = |prevalence: f64| (prevalence / (1.0 - prevalence)).ln();
        assert_close(coefficients[0].estimate, compute_log_odds(0.425), 1e-9);
        assert_close(
            coefficients[1].estimate,
            compute_log_odds(0.02) - compute_log_odds(0.425),
            1e-9,
        );
    }

    #[test]
    fn a_group_with_fewer_yes_answers_than_are_forced_lies_on_the_boundary() {
        assert_eq!(fit_two_groups(45, 10), LogisticFit::OnBoundary(vec![0]));
    }
}
