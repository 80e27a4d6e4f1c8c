//! Compares the numbers of one row with the statistics of other rows.

use std::ops::Range;

use super::cell_value::{CellValue, classify_cell};
use crate::dataset::cell_store::CellStore;

/// A summary row agrees with its table in every column, so the first few suffice.
const MAX_COMPARED_COLUMN_COUNT: usize = 12;
/// Beyond this, decimals are floating-point noise.
const MAX_DECIMAL_COUNT: i32 = 9;
const RELATIVE_TOLERANCE: f64 = 1e-12;
/// With fewer rows, a case often equals a sum or a mean by chance.
const MIN_DISTINCTIVE_ROW_COUNT: usize = 3;
/// The range of a precise value's column spans this many units of its last digit.
const MIN_PRECISE_STEP_COUNT: f64 = 30.0;
/// That of a rating scale from 1 to 5, or less.
const MAX_COARSE_RANGE: f64 = 4.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Statistic {
    Sum,
    Mean,
    StandardDeviation,
    StandardError,
    Variance,
    Median,
    Minimum,
    Maximum,
    Range,
    Count,
}

impl Statistic {
    pub const ALL: [Self; 10] = [
        Self::Sum,
        Self::Mean,
        Self::StandardDeviation,
        Self::StandardError,
        Self::Variance,
        Self::Median,
        Self::Minimum,
        Self::Maximum,
        Self::Range,
        Self::Count,
    ];
}

/// The numbers of one column, in a range of rows.
pub struct ColumnNumbers {
    column: usize,
    first_row: usize,
    /// NaN where a cell has no number.
    values: Vec<f64>,
}

impl ColumnNumbers {
    /// Reads `rows` in the first columns where one of `candidate_rows` has a number.
    pub fn collect(store: &CellStore, rows: Range<usize>, candidate_rows: &[usize]) -> Vec<Self> {
        let mut columns = Vec::new();
        for &row in candidate_rows {
            let cells = store.iter_row(row).enumerate();
            let numeric_cells = cells.filter(|&(_, cell)| classify_cell(cell).is_number());
            columns.extend(numeric_cells.map(|(column, _)| column).take(MAX_COMPARED_COLUMN_COUNT));
        }
        columns.sort_unstable();
        columns.dedup();
        columns.truncate(MAX_COMPARED_COLUMN_COUNT);
        columns
            .into_iter()
            .map(|column| Self::new(store, column, rows.clone()))
            .collect()
    }

    fn new(store: &CellStore, column: usize, rows: Range<usize>) -> Self {
        let first_row = rows.start;
        let cells: Vec<CellValue> = rows.map(|row| classify_cell(store.get_cell(row, column))).collect();
        let has_plain_number = cells.iter().any(|cell| matches!(cell, CellValue::Number { .. }));
        let proven_separator = cells.iter().find_map(|cell| match cell {
            CellValue::Number { separator, .. } => *separator,
            _ => None,
        });
        let values = cells.iter().map(|&cell| match cell {
            CellValue::Ambiguous { value, separator } if has_plain_number && proven_separator != Some(separator) => {
                (value * 1000.0).round()
            }
            CellValue::Number { value, .. } | CellValue::Ambiguous { value, .. } => value,
            CellValue::Missing | CellValue::Text => f64::NAN,
        });
        Self {
            column,
            first_row,
            values: values.collect(),
        }
    }

    pub fn get_value(&self, row: usize) -> Option<f64> {
        Some(self.values[row - self.first_row]).filter(|value| !value.is_nan())
    }

    /// `None` if `rows` have no number.
    pub fn summarize(&self, rows: Range<usize>) -> Option<ColumnSummary> {
        let mut values: Vec<f64> = rows.filter_map(|row| self.get_value(row)).collect();
        let minimum = values.iter().copied().reduce(f64::min)?;
        let maximum = values.iter().copied().reduce(f64::max)?;
        let count = values.len();
        let sum: f64 = values.iter().sum();
        let mean = sum / count as f64;
        let lower_median = *values.select_nth_unstable_by((count - 1) / 2, f64::total_cmp).1;
        let upper_median = *values.select_nth_unstable_by(count / 2, f64::total_cmp).1;
        Some(ColumnSummary {
            count,
            sum,
            sum_of_squares: values.iter().map(|value| (value - mean).powi(2)).sum(),
            median: lower_median.midpoint(upper_median),
            minimum,
            maximum,
            decimal_count: values.iter().map(|&value| count_decimals(value)).max().unwrap_or(0),
        })
    }

    pub fn column_index(&self) -> usize {
        self.column
    }
}

pub struct ColumnSummary {
    count: usize,
    sum: f64,
    sum_of_squares: f64,
    median: f64,
    minimum: f64,
    maximum: f64,
    /// The most decimals that a value has.
    decimal_count: i32,
}

impl ColumnSummary {
    pub fn contains(&self, value: f64) -> bool {
        (self.minimum..=self.maximum).contains(&value)
    }

    /// Whether `value` lies outside the range, and either has more decimals or is beyond an end by the factor `ratio`.
    pub fn is_far_from(&self, value: f64, ratio: f64) -> bool {
        !self.contains(value) && (self.is_unusual(value, Some(ratio)) || ratio * value.abs() < self.minimum)
    }

    /// Whether the column is so coarse that a case often equals its extremes, or its rounded mean, by chance.
    pub fn is_coarse(&self) -> bool {
        self.decimal_count == 0 && self.maximum - self.minimum <= MAX_COARSE_RANGE
    }

    /// Whether `value` has more decimals than the column, or exceeds its magnitude by the factor `sum_ratio`.
    pub fn is_unusual(&self, value: f64, sum_ratio: Option<f64>) -> bool {
        let magnitude = self.minimum.abs().max(self.maximum.abs());
        count_decimals(value) > self.decimal_count || sum_ratio.is_some_and(|ratio| value.abs() > ratio * magnitude)
    }

    /// How far a sheet's sum may be from that of the rounded values that it exports. Integers are taken to be exact.
    fn compute_sum_tolerance(&self) -> f64 {
        if self.decimal_count == 0 {
            return 0.0;
        }
        // A rounding error is uniform over one unit, so this is about three standard deviations of the errors' sum.
        0.9 * (self.count as f64).sqrt() * 10_f64.powi(-self.decimal_count)
    }

    /// Whether `value` has so many digits, for the column's range, that a case seldom equals a statistic by chance.
    pub fn is_precise(&self, value: f64) -> bool {
        (self.maximum - self.minimum) * 10_f64.powi(count_decimals(value)) >= MIN_PRECISE_STEP_COUNT
    }

    /// Whether `statistic` rounds to `value`. A variance may have either divisor.
    pub fn matches(&self, statistic: Statistic, value: f64) -> bool {
        let mut decimal_count = count_decimals(value);
        if statistic == Statistic::Sum {
            // A sum has the precision of its terms, even if it ends in zeros. A large one may be shown to one decimal.
            let max_assumed_count = if self.contains(value) { 2 } else { 1 };
            decimal_count = decimal_count.max(self.decimal_count.min(max_assumed_count));
        }
        let tolerance = 0.5 * 10_f64.powi(-decimal_count) + RELATIVE_TOLERANCE * value.abs();
        let is_close = |expected: f64| (expected - value).abs() <= tolerance;
        let count = self.count as f64;
        let sum_tolerance = self.compute_sum_tolerance();
        let variances = [self.sum_of_squares / (count - 1.0), self.sum_of_squares / count];
        match statistic {
            Statistic::Sum => (self.sum - value).abs() <= tolerance + sum_tolerance,
            Statistic::Mean => (self.sum / count - value).abs() <= tolerance + sum_tolerance / count,
            Statistic::StandardDeviation => variances.map(f64::sqrt).into_iter().any(is_close),
            Statistic::StandardError => is_close((variances[0] / count).sqrt()),
            Statistic::Variance => variances.into_iter().any(is_close),
            Statistic::Median => is_close(self.median),
            Statistic::Minimum => value == self.minimum,
            Statistic::Maximum => value == self.maximum,
            Statistic::Range => is_close(self.maximum - self.minimum),
            Statistic::Count => value == count,
        }
    }

    /// Whether `value` matches `statistic` and is unlike a case: a sum outside the range, or a number with more decimals.
    pub fn matches_distinctively(&self, statistic: Statistic, value: f64) -> bool {
        let is_unlike_cases = match statistic {
            Statistic::Sum => !self.contains(value),
            Statistic::Minimum | Statistic::Maximum | Statistic::Range | Statistic::Count => false,
            _ => count_decimals(value) > self.decimal_count,
        };
        self.count >= MIN_DISTINCTIVE_ROW_COUNT && is_unlike_cases && self.matches(statistic, value)
    }
}

fn count_decimals(value: f64) -> i32 {
    let is_integer = |scaled: f64| (scaled - scaled.round()).abs() <= RELATIVE_TOLERANCE * scaled.abs();
    (0..MAX_DECIMAL_COUNT)
        .find(|&count| is_integer(value * 10_f64.powi(count)))
        .unwrap_or(MAX_DECIMAL_COUNT)
}
