//! The mean of a sensitive quantity from two groups, when the mean of the unrelated quantity is unknown.

use crate::analysis::columns::{BinaryColumn, NumericColumn};
use crate::analysis::row_selection::{RowFilter, RowSelection};
use crate::stats::rrt::{UnrelatedSample, estimate_from_unrelated_samples};
use crate::stats::survey::{ComplexSample, DomainMean};
use crate::stats::{Level, Probability};

#[derive(Debug, Clone, PartialEq)]
pub struct UnrelatedQuantityParams {
    pub answer: NumericColumn,
    /// True for the first group.
    pub group: BinaryColumn,
    pub first_truth_probability: Probability,
    pub second_truth_probability: Probability,
    pub row_filter: RowFilter,
    pub confidence: Level,
}

#[derive(Debug, Clone, PartialEq)]
pub struct UnrelatedQuantityOutput {
    pub params: UnrelatedQuantityParams,
    pub rows: RowSelection,
    pub mean: DomainMean,
}

#[derive(Debug, Clone, PartialEq)]
pub enum UnrelatedQuantityError {
    /// Holds the rows that were left.
    EmptyGroup(RowSelection),
    EqualProbabilities,
    /// The variance exceeds the range of doubles.
    Overflow,
}

/// # Errors
/// An [`UnrelatedQuantityError`] if a group has no answers, the probabilities are equal, or the answers overflow.
pub fn estimate_unrelated_quantity(
    params: UnrelatedQuantityParams,
) -> Result<UnrelatedQuantityOutput, UnrelatedQuantityError> {
    let rows = params
        .row_filter
        .select_rows()
        .drop_missing(&params.answer)
        .drop_missing(&params.group);
    let summarise_group = |is_first: bool, truth_probability: Probability| {
        let group_rows = rows.iter().filter(|&row| params.group.get_value(row) == Some(is_first));
        let values: Vec<f64> = group_rows.map(|row| params.answer.column.number(row)).collect();
        let domain: Vec<u32> = (0..values.len() as u32).collect();
        let mean = DomainMean::estimate(&ComplexSample::simple(values.len()), &domain, |position| {
            values[position]
        })
        .ok_or_else(|| UnrelatedQuantityError::EmptyGroup(rows.clone()))?;
        if !values.iter().map(|value| value * value).sum::<f64>().is_finite() {
            return Err(UnrelatedQuantityError::Overflow);
        }
        Ok(UnrelatedSample {
            truth_probability,
            mean,
        })
    };
    let first = summarise_group(true, params.first_truth_probability)?;
    let second = summarise_group(false, params.second_truth_probability)?;
    let mean =
        estimate_from_unrelated_samples(first, second).map_err(|_| UnrelatedQuantityError::EqualProbabilities)?;
    Ok(UnrelatedQuantityOutput { params, rows, mean })
}
