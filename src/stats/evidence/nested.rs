//! Two nested linear models: the F test, and what the adaptive levels need from the design.

use std::ops::Range;

use nalgebra::DMatrix;

use super::{Pbic, Penalty};
use crate::stats::dist::FisherF;
use crate::stats::extremes::Extremes;
use crate::stats::householder::subtract_multiple;
use crate::stats::pace::Pace;
use crate::stats::regression::{Observations, ROWS_PER_BLOCK, ScaledDesignMatrix, check_rank, compute_centred_norm};
use crate::stats::{Bounds, Error, Level, LnProbability};

/// A fit is perfect if its residual norm is at most this fraction of the response's, which is rounding error.
const PERFECT_FIT_TOLERANCE: f64 = 1e-12;
/// A smaller R² is the rounding error of 1 − 1, and is reported as 0.
const MIN_R_SQUARED: f64 = 1e-14;
/// The progress after the first of the two passes over the data, in rough proportion to its cost.
const PROGRESS_AFTER_QR: f64 = 0.6;

/// Whether a column's scale is a matter of choice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coding {
    /// A measurement in some unit.
    Measured,
    /// 1 for the members of a category, and otherwise 0.
    Indicator,
}

/// What some columns add to a model with an intercept and the kept columns.
///
/// ```
/// use reprise::stats::evidence::{Addition, Coding};
/// use reprise::stats::pace::{Unpaced, finish};
/// let columns = [vec![1.0, 2.0, 3.0, 4.0], vec![1.0, 3.0, 2.0, 4.0]];
/// let fits = finish(Addition::fit(&columns[..], 0, &[Coding::Measured], &[0..1], &Unpaced))?;
/// assert_eq!(format!("{:.3} {:.3}", fits[0].f, fits[0].p_value().get()), "3.556 0.200");
/// # Ok::<(), reprise::stats::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Addition {
    /// The number of rows, n.
    pub row_count: u64,
    /// The number of coefficients of the larger model, j, including the intercept.
    pub coefficient_count: u64,
    /// The number of entering columns, q.
    pub q: u64,
    /// The F statistic.
    pub f: f64,
    /// The proportion of the response's variance that the smaller model explains.
    pub kept_r_squared: f64,
    /// The proportion of the response's variance that the larger model explains.
    pub r_squared: f64,
    /// ln b in the data's own units, where b = det(EᵀE) for the entering columns' residuals E.
    pub ln_b: f64,
    /// ln b once each measured column has standard deviation 1.
    pub ln_b_unit_free: f64,
    /// The effective sample size, nᵉ: the reciprocal of the largest leverage in E.
    pub effective_size: f64,
    /// The slope of the entering column, or `None` if there are several.
    pub slope: Option<f64>,
    /// The standard error of [`Self::slope`].
    pub slope_standard_error: Option<f64>,
}

impl Addition {
    /// Fits one addition for each of `sets`.
    ///
    /// `data` holds `kept_count` columns, then a column for each of `entering`, then the response. Each of `sets` is a
    /// range of indices into `entering`, whose columns alone are added to the kept ones.
    ///
    /// # Errors
    /// These refer to the model with all columns:
    /// - [`Error::TooFewObservations`] unless there are more rows than coefficients.
    /// - [`Error::Collinear`] if a column is constant or a linear combination of earlier ones.
    /// - [`Error::ConstantResponse`] or [`Error::PerfectFit`] if there is no residual variance.
    pub async fn fit(
        data: &(impl Observations + ?Sized),
        kept_count: usize,
        entering: &[Coding],
        sets: &[Range<usize>],
        pace: &impl Pace,
    ) -> Result<Vec<Self>, Error> {
        let predictor_count = kept_count + entering.len();
        let coefficient_count = predictor_count + 1;
        if data.row_count() <= coefficient_count {
            return Err(Error::TooFewObservations {
                parameter: "row_count",
                count: data.row_count() as u64,
                minimum: coefficient_count as u64 + 1,
            });
        }
        let matrix = ScaledDesignMatrix::new(data);
        let r = matrix.compute_r_factor(pace, PROGRESS_AFTER_QR).await;
        check_rank(&r, predictor_count)?;
        let model = FactoredModel {
            matrix,
            r,
            base_count: kept_count + 1,
            entering,
        };
        model.check_residual_variance()?;
        let factored_sets: Vec<FactoredSet> = sets.iter().map(|set| model.factor_set(set)).collect();
        let max_leverages = model.compute_max_leverages(&factored_sets, pace).await;
        let additions = factored_sets
            .iter()
            .zip(max_leverages)
            .map(|(set, max_leverage)| model.build_addition(set, max_leverage));
        Ok(additions.collect())
    }

    /// The distribution of F under H₀.
    pub fn null_distribution(&self) -> FisherF {
        FisherF {
            numerator_df: self.q as f64,
            denominator_df: (self.row_count - self.coefficient_count) as f64,
        }
    }

    /// The F test's p-value.
    pub fn p_value(&self) -> LnProbability {
        self.null_distribution().tails(self.f).upper
    }

    /// The t interval of [`Self::slope`] with coverage 1 − `alpha`. `None` also if the units make the slope overflow.
    pub fn slope_interval(&self, alpha: Level) -> Option<Bounds> {
        let (slope, standard_error) = self.slope.zip(self.slope_standard_error)?;
        // With one entering column, F is the square of t.
        let half_width = standard_error * self.null_distribution().inverse_sf(alpha.into()).sqrt();
        slope.is_finite().then_some(Bounds {
            lower: slope - half_width,
            upper: slope + half_width,
        })
    }

    /// The inputs of PBIC for this test.
    pub fn pbic(&self) -> Pbic {
        Pbic {
            q: self.q,
            wald: self.q as f64 * self.f,
            effective_size: self.effective_size,
        }
    }

    /// Eq. 7 with C = 0, free of units.
    pub fn simple_penalty(&self) -> Penalty {
        Penalty::of_determinant(self.q, self.ln_b_unit_free).in_linear_model(self.row_count, self.coefficient_count)
    }

    /// Eq. 7 with C = 0 as published, which depends on units.
    pub fn published_penalty(&self) -> Penalty {
        Penalty::of_determinant(self.q, self.ln_b).in_linear_model(self.row_count, self.coefficient_count)
    }

    /// Eq. 7 with PBIC's penalty.
    pub fn pbic_penalty(&self) -> Penalty {
        self.pbic()
            .penalty()
            .in_linear_model(self.row_count, self.coefficient_count)
    }
}

/// The model with all columns, and the R factor of its scaled matrix.
struct FactoredModel<'a, O: ?Sized> {
    matrix: ScaledDesignMatrix<'a, O>,
    r: DMatrix<f64>,
    /// The number of coefficients of the smaller model, which is also the index of the first entering column.
    base_count: usize,
    entering: &'a [Coding],
}

/// Some entering columns, with the R factor of their residuals and the response's on the smaller model.
struct FactoredSet {
    indices: Range<usize>,
    r: DMatrix<f64>,
}

impl FactoredSet {
    /// The inverse of the part of `r` that belongs to the entering columns.
    fn invert_r(&self) -> DMatrix<f64> {
        let q = self.indices.len();
        self.r
            .view((0, 0), (q, q))
            .solve_upper_triangular(&DMatrix::identity(q, q))
            .expect("the rank was checked")
    }

    /// `residuals` has `row_count` rows of each entering column in turn. `inverse` is the result of [`Self::invert_r`].
    // A browser optimises a WebAssembly function only between calls, so the loops stay out of the caller.
    #[inline(never)]
    fn compute_max_leverage(&self, residuals: &[f64], row_count: usize, inverse: &DMatrix<f64>) -> f64 {
        let residuals = &residuals[self.indices.start * row_count..];
        let mut leverages = [0.0; ROWS_PER_BLOCK];
        for index in 0..self.indices.len() {
            // This is a column of −E R⁻¹, whose sign the square removes.
            let mut orthonormal = [0.0; ROWS_PER_BLOCK];
            for (earlier_index, column) in (0..=index).zip(residuals.chunks_exact(row_count)) {
                subtract_multiple(&mut orthonormal, inverse[(earlier_index, index)], column);
            }
            for (leverage, value) in leverages.iter_mut().zip(&orthonormal) {
                *leverage += value * value;
            }
        }
        Extremes::EMPTY.include(&leverages).max
    }
}

impl<O: Observations + ?Sized> FactoredModel<'_, O> {
    fn response_index(&self) -> usize {
        self.base_count + self.entering.len()
    }

    fn check_residual_variance(&self) -> Result<(), Error> {
        let response = self.response_index();
        let total_norm = compute_centred_norm(&self.r, response);
        if total_norm == 0.0 {
            return Err(Error::ConstantResponse {
                row_count: self.matrix.row_count(),
            });
        }
        if self.r[(response, response)].abs() <= PERFECT_FIT_TOLERANCE * total_norm {
            return Err(Error::PerfectFit {
                predictor_count: response - 1,
            });
        }
        Ok(())
    }

    fn factor_set(&self, indices: &Range<usize>) -> FactoredSet {
        let size = self.entering.len() + 1;
        let residuals = self.r.view((self.base_count, self.base_count), (size, size));
        let mut columns: Vec<usize> = indices.clone().collect();
        columns.push(self.entering.len());
        FactoredSet {
            indices: indices.clone(),
            r: residuals.select_columns(&columns).qr().unpack_r(),
        }
    }

    /// The largest leverage of each set. A row's leverage in E = QR is the squared norm of its row of E R⁻¹.
    async fn compute_max_leverages(&self, sets: &[FactoredSet], pace: &impl Pace) -> Vec<f64> {
        let base_count = self.base_count;
        let entering_count = self.entering.len();
        // The coefficients of each entering column's regression on the smaller model.
        let coefficients = self
            .r
            .view((0, 0), (base_count, base_count))
            .solve_upper_triangular(&self.r.view((0, base_count), (base_count, entering_count)))
            .expect("the rank was checked");
        let inverses: Vec<DMatrix<f64>> = sets.iter().map(FactoredSet::invert_r).collect();
        let mut max_leverages = vec![0.0_f64; sets.len()];
        let include_block = |rows: Range<usize>| {
            let mut block = self.matrix.read_leading_columns(&rows, self.response_index());
            let (base_columns, residuals) = block.as_mut_slice().split_at_mut(base_count * rows.len());
            subtract_fitted_values(residuals, base_columns, &coefficients);
            for (index, set) in sets.iter().enumerate() {
                let leverage = set.compute_max_leverage(residuals, rows.len(), &inverses[index]);
                max_leverages[index] = max_leverages[index].max(leverage);
            }
        };
        self.matrix
            .for_each_block(pace, PROGRESS_AFTER_QR..1.0, include_block)
            .await;
        max_leverages
    }

    fn build_addition(&self, set: &FactoredSet, max_leverage: f64) -> Addition {
        let q = set.indices.len();
        let row_count = self.matrix.row_count();
        let coefficient_count = self.base_count + q;
        let explained_sum_of_squares = set.r.view((0, q), (q, 1)).norm_squared();
        let residual_sum_of_squares = set.r[(q, q)].powi(2);
        let residual_variance = residual_sum_of_squares / (row_count - coefficient_count) as f64;
        Addition {
            row_count: row_count as u64,
            coefficient_count: coefficient_count as u64,
            q: q as u64,
            f: explained_sum_of_squares / q as f64 / residual_variance,
            kept_r_squared: self.compute_r_squared(explained_sum_of_squares + residual_sum_of_squares),
            r_squared: self.compute_r_squared(residual_sum_of_squares),
            ln_b: compute_ln_determinant(set, |index| self.get_half_range(index).ln()),
            ln_b_unit_free: compute_ln_determinant(set, |index| self.compute_unit_free_ln_scale(index)),
            effective_size: max_leverage.recip(),
            slope: self.unscale_slope(set, set.r[(0, 1)] / set.r[(0, 0)]),
            slope_standard_error: self.unscale_slope(set, residual_variance.sqrt() / set.r[(0, 0)].abs()),
        }
    }

    /// The half-range of the entering column `index`.
    fn get_half_range(&self, index: usize) -> f64 {
        self.matrix.scales[self.base_count + index].half_range
    }

    /// ln of the factor that standardises the scaled entering column `index`, or restores it if it is an indicator.
    fn compute_unit_free_ln_scale(&self, index: usize) -> f64 {
        match self.entering[index] {
            Coding::Indicator => self.get_half_range(index).ln(),
            Coding::Measured => {
                let norm = compute_centred_norm(&self.r, self.base_count + index);
                let standard_deviation = norm / ((self.matrix.row_count() - 1) as f64).sqrt();
                -standard_deviation.ln()
            }
        }
    }

    fn compute_r_squared(&self, residual_sum_of_squares: f64) -> f64 {
        let total_sum_of_squares = compute_centred_norm(&self.r, self.response_index()).powi(2);
        let r_squared = 1.0 - residual_sum_of_squares / total_sum_of_squares;
        if r_squared < MIN_R_SQUARED { 0.0 } else { r_squared }
    }

    /// Converts `scaled_slope` to the data's units. `None` unless `set` has one column.
    fn unscale_slope(&self, set: &FactoredSet, scaled_slope: f64) -> Option<f64> {
        if set.indices.len() != 1 {
            return None;
        }
        let response_half_range = self.matrix.scales[self.response_index()].half_range;
        Some(scaled_slope * response_half_range / self.get_half_range(set.indices.start))
    }
}

/// Turns the first of `columns` into their residuals on `base_columns`, given a column of `coefficients` for each.
///
/// Both slices hold whole columns in turn.
fn subtract_fitted_values(columns: &mut [f64], base_columns: &[f64], coefficients: &DMatrix<f64>) {
    let row_count = base_columns.len() / coefficients.nrows();
    for (index, column) in (0..coefficients.ncols()).zip(columns.chunks_exact_mut(row_count)) {
        for (base_index, base_column) in base_columns.chunks_exact(row_count).enumerate() {
            subtract_multiple(column, coefficients[(base_index, index)], base_column);
        }
    }
}

/// ln det(EᵀE) for the residuals E of `set`, with the entering column `index` multiplied by e^`get_ln_scale(index)`.
fn compute_ln_determinant(set: &FactoredSet, get_ln_scale: impl Fn(usize) -> f64) -> f64 {
    let mut ln_determinant = 0.0;
    for (position, index) in set.indices.clone().enumerate() {
        ln_determinant += 2.0 * (set.r[(position, position)].abs().ln() + get_ln_scale(index));
    }
    ln_determinant
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::pace::{Unpaced, finish};
    use crate::stats::testing::assert_close;

    /// Regresses `response` on x = 1, 2, 3, 4, whose centred sum of squares is 5.
    fn fit_line(response: [f64; 4]) -> Result<Addition, Error> {
        let columns = [vec![1.0, 2.0, 3.0, 4.0], response.to_vec()];
        let set = 0..1;
        let additions = finish(Addition::fit(&columns[..], 0, &[Coding::Measured], &[set], &Unpaced))?;
        Ok(additions[0])
    }

    #[test]
    fn one_predictor_matches_the_formulas_of_simple_regression() {
        // Sxy = 4 and Syy = 5.
        let addition = fit_line([1.0, 3.0, 2.0, 4.0]).unwrap();
        assert_close(addition.slope.unwrap(), 0.8, 1e-12);
        // The residual variance is 0.9, and t(0.975) is 4.302653 on 2 df.
        assert_close(addition.slope_standard_error.unwrap(), (0.9_f64 / 5.0).sqrt(), 1e-12);
        let interval = addition.slope_interval(Level::new(0.05).unwrap()).unwrap();
        assert_close(interval.upper, 0.8 + 4.302653 * 0.18_f64.sqrt(), 1e-6);
        assert_close(interval.lower, 0.8 - 4.302653 * 0.18_f64.sqrt(), 1e-6);
        assert_close(addition.r_squared, 0.64, 1e-12);
        assert_eq!(addition.kept_r_squared, 0.0);
        assert_close(addition.f, 2.0 * 0.64 / 0.36, 1e-12);
        assert_close(addition.ln_b.exp(), 5.0, 1e-12);
        assert_close(addition.ln_b_unit_free.exp(), 3.0, 1e-12);
        assert_close(addition.effective_size, 5.0 / 2.25, 1e-12);
    }

    #[test]
    fn a_response_without_residual_variance_is_rejected() {
        assert_eq!(fit_line([2.0; 4]), Err(Error::ConstantResponse { row_count: 4 }));
        assert_eq!(
            fit_line([3.0, 5.0, 7.0, 9.0]),
            Err(Error::PerfectFit { predictor_count: 1 })
        );
    }
}
