//! What the regressions share: observations that are read in blocks, and their QR factorisation.

use std::ops::{Range, RangeInclusive};

use nalgebra::DMatrix;

use super::Error;
use super::elementwise::update_each;
use super::extremes::Extremes;
use super::householder::append_rows;
use super::pace::{Pace, run_outlined};

/// Enough rows to amortise the update of the R factor, and few enough to stay in the CPU cache.
pub(super) const ROWS_PER_BLOCK: usize = 512;
/// A column is collinear if at most this fraction of its norm lies outside the span of the earlier ones, as in R's `lm`.
const RANK_TOLERANCE: f64 = 1e-7;
/// A column that contributes less than this fraction of a collinear column's norm does so by rounding error only.
const MIN_COLLINEAR_CONTRIBUTION: f64 = 1e-5;

/// A table of finite numbers that is read in blocks, so that it need not be copied whole.
pub trait Observations {
    /// The number of rows.
    fn row_count(&self) -> usize;
    /// The number of columns.
    fn column_count(&self) -> usize;
    /// Fills `values` from the column with index `column`, starting at the row with index `first_row`.
    fn fill(&self, column: usize, first_row: usize, values: &mut [f64]);

    /// The values of `column` in `rows`, if they lie in memory as they are. It saves the copy of [`Self::fill`].
    fn get_slice(&self, _column: usize, _rows: Range<usize>) -> Option<&[f64]> {
        None
    }

    /// From the least to the greatest value of `column`, if that is known without reading it.
    fn get_range(&self, _column: usize) -> Option<RangeInclusive<f64>> {
        None
    }
}

/// Each vector is a column. All must have the same length.
impl Observations for [Vec<f64>] {
    fn row_count(&self) -> usize {
        self.first().map_or(0, Vec::len)
    }

    fn column_count(&self) -> usize {
        self.len()
    }

    fn fill(&self, column: usize, first_row: usize, values: &mut [f64]) {
        values.copy_from_slice(&self[column][first_row..first_row + values.len()]);
    }

    fn get_slice(&self, column: usize, rows: Range<usize>) -> Option<&[f64]> {
        Some(&self[column][rows])
    }
}

/// The map x ↦ (x − `centre`) / `half_range`, which takes a column onto [−1, 1].
#[derive(Debug, Clone, Copy)]
pub(super) struct ColumnScale {
    pub centre: f64,
    /// 1 for a constant column.
    pub half_range: f64,
}

impl ColumnScale {
    const IDENTITY: Self = Self {
        centre: 0.0,
        half_range: 1.0,
    };

    fn from_column(data: &(impl Observations + ?Sized), column: usize) -> Self {
        let range = data.get_range(column).unwrap_or_else(|| find_range(data, column));
        let (min, max) = range.into_inner();
        Self {
            centre: min.midpoint(max),
            // Halving first prevents overflow.
            half_range: if min < max { max / 2.0 - min / 2.0 } else { 1.0 },
        }
    }
}

fn find_range(data: &(impl Observations + ?Sized), column: usize) -> RangeInclusive<f64> {
    let mut buffer = [0.0; ROWS_PER_BLOCK];
    let mut extremes = Extremes::EMPTY;
    for rows in split_into_blocks(data.row_count()) {
        let values = &mut buffer[..rows.len()];
        data.fill(column, rows.start, values);
        extremes = extremes.include(values);
    }
    extremes.min..=extremes.max
}

fn split_into_blocks(row_count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..row_count)
        .step_by(ROWS_PER_BLOCK)
        .map(move |first_row| first_row..row_count.min(first_row + ROWS_PER_BLOCK))
}

/// An intercept, then each column of the data scaled onto [−1, 1], so that no unit causes overflow or cancellation.
pub(super) struct ScaledDesignMatrix<'a, O: ?Sized> {
    data: &'a O,
    /// One for each column, starting with the intercept.
    pub scales: Vec<ColumnScale>,
}

impl<'a, O: Observations + ?Sized> ScaledDesignMatrix<'a, O> {
    pub fn new(data: &'a O) -> Self {
        let mut scales = vec![ColumnScale::IDENTITY];
        scales.extend((0..data.column_count()).map(|column| ColumnScale::from_column(data, column)));
        Self { data, scales }
    }

    /// Scales `data` by the `scales` of another matrix with the same columns.
    pub fn with_scales(data: &'a O, scales: Vec<ColumnScale>) -> Self {
        Self { data, scales }
    }

    pub fn row_count(&self) -> usize {
        self.data.row_count()
    }

    /// Passes the row indices of each block to `visit`, and reports progress through `progress_range`.
    pub async fn for_each_block(
        &self,
        pace: &impl Pace,
        progress_range: Range<f64>,
        mut visit: impl FnMut(Range<usize>),
    ) {
        run_outlined(async {
            for rows in split_into_blocks(self.row_count()) {
                let fraction = rows.end as f64 / self.row_count() as f64;
                visit(rows);
                pace.yield_progress(progress_range.start + (progress_range.end - progress_range.start) * fraction)
                    .await;
            }
        })
        .await;
    }

    /// Fills `values` from the column `index`, which is not the intercept, starting at the row `first_row`.
    #[inline(never)]
    pub fn fill_column(&self, index: usize, first_row: usize, values: &mut [f64]) {
        let ColumnScale { centre, half_range } = self.scales[index];
        // A product is faster than a quotient, but the reciprocal of an extreme range overflows or loses digits.
        let factor = half_range.recip();
        if factor.is_normal() {
            self.map_column(index, first_row, values, |value| (value - centre) * factor);
        } else {
            self.map_column(index, first_row, values, |value| (value - centre) / half_range);
        }
    }

    #[inline]
    fn map_column(&self, index: usize, first_row: usize, values: &mut [f64], scale: impl Fn(f64) -> f64) {
        if let Some(source) = self.data.get_slice(index - 1, first_row..first_row + values.len()) {
            update_each(values, source, |_, unscaled| scale(unscaled));
            return;
        }
        self.data.fill(index - 1, first_row, values);
        for value in values {
            *value = scale(*value);
        }
    }

    /// Returns `rows` of the matrix.
    pub fn read_block(&self, rows: &Range<usize>) -> DMatrix<f64> {
        self.read_leading_columns(rows, self.scales.len())
    }

    /// Returns `rows` of the first `column_count` columns.
    #[inline(never)]
    pub fn read_leading_columns(&self, rows: &Range<usize>, column_count: usize) -> DMatrix<f64> {
        let mut block = DMatrix::zeros(rows.len(), column_count);
        for (index, values) in block.as_mut_slice().chunks_mut(rows.len()).enumerate() {
            if index == 0 {
                values.fill(1.0);
                continue;
            }
            self.fill_column(index, rows.start, values);
        }
        block
    }

    /// The R factor of the matrix's QR factorisation, by sequential TSQR (Demmel and others 2012).
    ///
    /// Reports progress from 0 to `final_progress`.
    pub async fn compute_r_factor(&self, pace: &impl Pace, final_progress: f64) -> DMatrix<f64> {
        let column_count = self.scales.len();
        let mut r = DMatrix::zeros(column_count, column_count);
        let append_block = |rows| append_rows(&mut r, self.read_block(&rows));
        self.for_each_block(pace, 0.0..final_progress, append_block).await;
        r
    }
}

/// The norm of a column about its mean, from the R factor `r` of a [`ScaledDesignMatrix`].
pub(super) fn compute_centred_norm(r: &DMatrix<f64>, column: usize) -> f64 {
    r.view((1, column), (column, 1)).norm()
}

/// Checks the first `predictor_count` columns after the intercept, given the R factor `r`.
///
/// # Errors
/// [`Error::Collinear`] for the first that is constant or a linear combination of earlier ones.
pub(super) fn check_rank(r: &DMatrix<f64>, predictor_count: usize) -> Result<(), Error> {
    for column in 1..=predictor_count {
        if r[(column, column)].abs() <= RANK_TOLERANCE * compute_centred_norm(r, column) {
            return Err(Error::Collinear {
                column: column - 1,
                on: find_contributing_predictors(r, column),
            });
        }
    }
    Ok(())
}

/// The indices, not counting the intercept, of the earlier columns that the collinear `column` depends on.
fn find_contributing_predictors(r: &DMatrix<f64>, column: usize) -> Vec<usize> {
    let earlier_columns = r.view((0, 0), (column, column));
    let Some(weights) = earlier_columns.solve_upper_triangular(&r.view((0, column), (column, 1))) else {
        return Vec::new();
    };
    let min_contribution = MIN_COLLINEAR_CONTRIBUTION * compute_centred_norm(r, column);
    (1..column)
        .filter(|&other| weights[other].abs() * compute_centred_norm(r, other) > min_contribution)
        .map(|other| other - 1)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::pace::{Unpaced, finish};
    use crate::stats::testing::assert_close;

    #[test]
    fn the_blockwise_r_factor_reproduces_the_cross_products() {
        let row_count = 2 * ROWS_PER_BLOCK + 7;
        let columns = [
            (0..row_count).map(|row| row as f64).collect(),
            (0..row_count).map(|row| (row * row) as f64).collect(),
        ];
        let matrix = ScaledDesignMatrix::new(&columns[..]);
        let r = finish(matrix.compute_r_factor(&Unpaced, 1.0));
        let x = matrix.read_block(&(0..row_count));
        assert_close(r.tr_mul(&r)[(1, 2)], x.tr_mul(&x)[(1, 2)], 1e-12);
        assert_close(r.tr_mul(&r)[(2, 2)], x.tr_mul(&x)[(2, 2)], 1e-12);
    }

    #[test]
    fn a_collinear_column_names_only_the_columns_that_it_depends_on() {
        let a = vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
        let unrelated = vec![7.0, 1.0, 2.0, 9.0, 4.0, 4.0];
        let b = vec![2.0, 1.0, 5.0, 3.0, 9.0, 2.0];
        let sum = a.iter().zip(&b).map(|(a, b)| a + b).collect();
        let columns = [a, unrelated, b, sum];
        let r = finish(ScaledDesignMatrix::new(&columns[..]).compute_r_factor(&Unpaced, 1.0));
        assert_eq!(check_rank(&r, 3), Ok(()));
        assert_eq!(
            check_rank(&r, 4),
            Err(Error::Collinear {
                column: 3,
                on: vec![0, 2]
            })
        );
    }
}
