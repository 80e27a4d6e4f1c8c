//! Values far outside the rest of their column, which can dominate a regression.

use super::regression::{Observations, ROWS_PER_BLOCK};

/// The deciles come from at most this many evenly spaced rows, so that their cost does not grow with the data.
const MAX_SAMPLE_SIZE: usize = 1024;
/// The fences are this many interdecile ranges outside the deciles: 6.4 standard deviations from a normal mean.
const FENCE_FACTOR: f64 = 2.0;
/// A leverage above 0.2 is risky (Huber 1981, "Robust Statistics", section 7.2).
const EXTREME_LEVERAGE: f64 = 0.2;
/// Several outliers mask one another's leverage, so they are also reported when they hold this share of the variance.
const EXTREME_VARIANCE_SHARE: f64 = 0.9;

/// The limits outside which a value of one column is an outlier.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fences {
    low: f64,
    high: f64,
    median: f64,
}

impl Fences {
    /// Returns `None` for a column without spread, such as a constant or a rare indicator.
    pub fn estimate(data: &(impl Observations + ?Sized), column: usize) -> Option<Self> {
        let stride = data.row_count().div_ceil(MAX_SAMPLE_SIZE).max(1);
        let mut sample = vec![0.0; data.row_count().div_ceil(stride)];
        for (index, cell) in sample.chunks_mut(1).enumerate() {
            data.fill(column, index * stride, cell);
        }
        sample.sort_unstable_by(f64::total_cmp);
        let median = *sample.get(sample.len() / 2)?;
        let get_decile = |sorted: &[f64], decile: usize| sorted[(sorted.len() - 1) * decile / 10];
        if get_decile(&sample, 1) == get_decile(&sample, 9) {
            // One value fills most rows, as 0 does in a count, so the scale comes from the distinct values.
            sample.dedup();
        }
        let first_decile = get_decile(&sample, 1);
        let last_decile = get_decile(&sample, 9);
        let margin = FENCE_FACTOR * (last_decile - first_decile);
        (margin > 0.0).then_some(Self {
            low: first_decile - margin,
            high: last_decile + margin,
            median,
        })
    }

    pub fn is_outlier(self, value: f64) -> bool {
        value < self.low || value > self.high
    }
}

/// `data` with each outlier replaced by its column's median.
pub(super) struct WithoutOutliers<'a, O: ?Sized> {
    pub data: &'a O,
    /// Indexed by column. A column without an entry is unchanged.
    pub fences: &'a [Option<Fences>],
}

impl<O: Observations + ?Sized> Observations for WithoutOutliers<'_, O> {
    fn row_count(&self) -> usize {
        self.data.row_count()
    }

    fn column_count(&self) -> usize {
        self.data.column_count()
    }

    fn fill(&self, column: usize, first: usize, out: &mut [f64]) {
        self.data.fill(column, first, out);
        let Some(Some(fences)) = self.fences.get(column) else {
            return;
        };
        for value in out.iter_mut().filter(|value| fences.is_outlier(**value)) {
            *value = fences.median;
        }
    }
}

/// The most extreme row of a covariate whose outliers can determine its coefficient.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LeveragePoint {
    /// The index of the row, from 0.
    pub row: usize,
    /// The number of outliers in the column, including this one.
    pub outlier_count: u64,
    /// The outliers' share of the column's sum of squares about its mean.
    pub variance_share: f64,
}

impl LeveragePoint {
    /// Returns `None` if `column` has no outlier of extreme leverage.
    pub fn find(data: &(impl Observations + ?Sized), column: usize) -> Option<Self> {
        let fences = Fences::estimate(data, column)?;
        let row_count = data.row_count() as f64;
        let mut mean = 0.0;
        let mut outlier_count = 0;
        let mut extreme_row = 0;
        let mut extreme_value = fences.median;
        visit_values(data, column, |row, value| {
            mean += value / row_count;
            if !fences.is_outlier(value) {
                return;
            }
            outlier_count += 1;
            if (value - fences.median).abs() > (extreme_value - fences.median).abs() {
                extreme_row = row;
                extreme_value = value;
            }
        });
        if outlier_count == 0 {
            return None;
        }
        // Deviations are in units of the extreme one, so that their squares cannot overflow.
        let mut total_squares = 0.0;
        let mut outlier_squares = 0.0;
        visit_values(data, column, |_, value| {
            let square = ((value - mean) / (extreme_value - mean)).powi(2);
            total_squares += square;
            if fences.is_outlier(value) {
                outlier_squares += square;
            }
        });
        // The hat value with this covariate alone. Further covariates can only raise it.
        let leverage = 1.0 / row_count + 1.0 / total_squares;
        let variance_share = outlier_squares / total_squares;
        let is_extreme = leverage > EXTREME_LEVERAGE || variance_share > EXTREME_VARIANCE_SHARE;
        is_extreme.then_some(Self {
            row: extreme_row,
            outlier_count,
            variance_share,
        })
    }
}

/// Calls `visit` with the index and value of each row of `column`.
fn visit_values(data: &(impl Observations + ?Sized), column: usize, mut visit: impl FnMut(usize, f64)) {
    let mut buffer = [0.0; ROWS_PER_BLOCK];
    for first_row in (0..data.row_count()).step_by(ROWS_PER_BLOCK) {
        let values = &mut buffer[..ROWS_PER_BLOCK.min(data.row_count() - first_row)];
        data.fill(column, first_row, values);
        for (offset, &value) in values.iter().enumerate() {
            visit(first_row + offset, value);
        }
    }
}
