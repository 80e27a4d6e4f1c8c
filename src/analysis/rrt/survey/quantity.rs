//! The mean of a sensitive quantity, from scrambled answers.

use super::groups::{GroupOutput, MeanComparison, compare_domain_means, compare_independent_means, split_by_category};
use super::sampling::{InvalidSamplingCell, SamplingDesign};
use crate::analysis::columns::{CategoricalColumn, NumericColumn};
use crate::analysis::row_selection::{RowFilter, RowSelection};
use crate::stats::pace::Pace;
use crate::stats::rrt::Scrambling;
use crate::stats::survey::{ComplexSample, DomainMean, DomainValues};
use crate::stats::{Bounds, Level};

/// Cochran's rule: the t interval needs more rows than this times the squared skewness.
const MIN_ROWS_PER_SQUARED_SKEWNESS: f64 = 25.0;

#[derive(Debug, Clone, PartialEq)]
pub struct QuantityParams {
    pub answer: NumericColumn,
    pub scrambling: Scrambling,
    pub group: Option<CategoricalColumn>,
    pub sampling: SamplingDesign,
    pub row_filter: RowFilter,
    pub confidence: Level,
}

impl QuantityParams {
    fn transform_answers(&self, rows: &[u32]) -> Vec<f64> {
        let transform_row = |&row: &u32| {
            self.scrambling
                .transform_answer(self.answer.column.number(row as usize))
        };
        rows.iter().map(transform_row).collect()
    }
}

pub struct QuantityOutput {
    pub params: QuantityParams,
    pub rows: RowSelection,
    pub overall: MeanEstimate,
    /// `None` unless `params` has a column of groups.
    pub groups: Option<QuantityGroups>,
    pub is_simple_sample: bool,
    pub single_cluster_strata: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MeanEstimate {
    /// Of the transformed answers.
    pub mean: DomainMean,
    /// `None` if there are no degrees of freedom, or the variance is 0.
    pub interval: Option<Bounds>,
    /// The skewness of the transformed answers, if it is too large for their number.
    pub excessive_skewness: Option<f64>,
}

pub struct QuantityGroups {
    pub groups: Vec<GroupOutput<MeanEstimate>>,
    /// `None` for fewer than two groups, or if their variances cannot be estimated.
    pub comparison: Option<MeanComparison>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum QuantityError {
    /// Holds the rows that were left.
    NoAnswers(RowSelection),
    Sampling(Box<InvalidSamplingCell>),
    /// The squares of the transformed answers exceed the range of doubles.
    Overflow,
}

/// # Errors
/// A [`QuantityError`] if there are no answers, a weight is invalid, or the answers overflow.
pub async fn estimate_quantity(params: QuantityParams, pace: &impl Pace) -> Result<QuantityOutput, QuantityError> {
    let rows = params.row_filter.select_rows().drop_missing(&params.answer);
    let rows = params.sampling.drop_missing(rows);
    let sample = params
        .sampling
        .build_sample(params.row_filter.dataset.row_count())
        .map_err(|error| QuantityError::Sampling(Box::new(error)))?;
    let sample = sample.as_ref();
    if rows.row_count() == 0 {
        return Err(QuantityError::NoAnswers(rows));
    }
    let values = params.transform_answers(rows.indices());
    if !values.iter().map(|value| value * value).sum::<f64>().is_finite() {
        return Err(QuantityError::Overflow);
    }
    let overall = estimate_mean(sample, rows.indices(), &values, params.confidence);
    drop(values);
    let groups = match &params.group {
        Some(column) => Some(estimate_groups(&params, sample, &rows, column, pace).await),
        None => None,
    };
    Ok(QuantityOutput {
        single_cluster_strata: sample
            .map_or_default(|sample| params.sampling.find_single_cluster_strata(sample, rows.indices())),
        is_simple_sample: sample.is_none(),
        overall,
        groups,
        rows,
        params,
    })
}

/// `sample` is `None` for a simple random sample. `rows` is not empty, and `values` has one for each.
fn estimate_mean(sample: Option<&ComplexSample>, rows: &[u32], values: &[f64], confidence: Level) -> MeanEstimate {
    let get_value = |position: usize| values[position];
    let mean = match sample {
        Some(sample) => DomainMean::estimate(sample, rows, get_value),
        None => {
            // The rows that were left out have no part in the variance.
            let positions: Vec<u32> = (0..rows.len() as u32).collect();
            DomainMean::estimate(&ComplexSample::simple(rows.len()), &positions, get_value)
        }
    };
    let mean = mean.expect("a selected row has a positive weight");
    let is_excessive = |skewness: &f64| MIN_ROWS_PER_SQUARED_SKEWNESS * skewness * skewness > values.len() as f64;
    MeanEstimate {
        mean,
        interval: mean.compute_t_interval(confidence).filter(|_| mean.variance > 0.0),
        excessive_skewness: mean
            .design_effect
            .map(|_| compute_skewness(values))
            .filter(is_excessive),
    }
}

async fn estimate_groups(
    params: &QuantityParams,
    sample: Option<&ComplexSample>,
    rows: &RowSelection,
    column: &CategoricalColumn,
    pace: &impl Pace,
) -> QuantityGroups {
    let partitions = split_by_category(rows.indices(), column);
    let values: Vec<Vec<f64>> = partitions
        .iter()
        .map(|partition| params.transform_answers(&partition.rows))
        .collect();
    let mut domains = Vec::new();
    let mut groups = Vec::new();
    for (partition, values) in partitions.iter().zip(&values) {
        pace.yield_progress(groups.len() as f64 / partitions.len() as f64).await;
        let rows = &partition.rows;
        domains.push(DomainValues { rows, values });
        groups.push(GroupOutput {
            name: partition.name.clone(),
            output: estimate_mean(sample, rows, values, params.confidence),
        });
    }
    let comparison = match sample {
        Some(sample) => compare_domain_means(sample, &domains, params.confidence),
        None => {
            let means: Vec<DomainMean> = groups.iter().map(|group| group.output.mean).collect();
            compare_independent_means(&means, params.confidence)
        }
    };
    QuantityGroups { groups, comparison }
}

/// `values` are not all equal.
fn compute_skewness(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
    let standard_deviation = variance.sqrt();
    values
        .iter()
        .map(|value| ((value - mean) / standard_deviation).powi(3))
        .sum::<f64>()
        / count
}
