//! The proportions of several sensitive categories.

use super::groups::{GroupOutput, split_by_category};
use super::sampling::{InvalidSamplingCell, SamplingDesign};
use crate::analysis::columns::CategoricalColumn;
use crate::analysis::row_selection::{RowFilter, RowSelection};
use crate::stats::pace::Pace;
use crate::stats::rrt::{Answers, CategoryDesign, CategoryError, DesignBasedPrevalence, DesignResponse, Estimate};
use crate::stats::survey::{ComplexSample, DomainMean, compute_t_interval};
use crate::stats::{Bounds, Level};

#[derive(Debug, Clone, PartialEq)]
pub struct CategoryParams {
    /// At least two, in the order of `design`.
    pub names: Vec<String>,
    pub design: CategoryDesign,
    pub source: CategorySource,
    pub confidence: Level,
}

#[derive(Debug, Clone, PartialEq)]
pub enum CategorySource {
    /// One for each name.
    Counts(Vec<u64>),
    Dataset(Box<CategoryData>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct CategoryData {
    pub column: CategoricalColumn,
    /// For each category of `column`, the index of its name. `None` only for a missing-value code.
    pub name_indices: Vec<Option<usize>>,
    pub group: Option<CategoricalColumn>,
    pub sampling: SamplingDesign,
    pub row_filter: RowFilter,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CategoryOutput {
    pub params: CategoryParams,
    pub overall: CategoryFit,
    /// Empty unless `params` has a column of groups.
    pub groups: Vec<GroupOutput<CategoryFit>>,
    /// `None` for [`CategorySource::Counts`].
    pub rows: Option<RowSelection>,
    /// `None` for a simple random sample.
    pub sampling: Option<CategorySampling>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CategoryFit {
    /// One for each name.
    pub estimates: Vec<CategoryEstimate>,
    /// Whether a moment estimate is negative, so that the maximum-likelihood estimates differ from them.
    pub is_on_boundary: bool,
}

impl CategoryFit {
    pub fn count_answers(&self) -> u64 {
        self.estimates.iter().map(|estimate| estimate.answer_count).sum()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct CategorySampling {
    pub degrees_of_freedom: u64,
    pub single_cluster_strata: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CategoryEstimate {
    pub answer_count: u64,
    /// By maximum likelihood.
    pub proportion: f64,
    pub moment_estimate: f64,
    /// Of `moment_estimate`. `None` if there are no degrees of freedom.
    pub standard_error: Option<f64>,
    /// `None` if the precision cannot be estimated, or `contradicts_design`.
    pub interval: Option<Bounds>,
    /// Whether the unconstrained interval lies wholly outside [0, 1].
    pub contradicts_design: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum CategoryAnalysisError {
    /// Holds the rows that were left, for a dataset.
    NoAnswers(Option<RowSelection>),
    Sampling(Box<InvalidSamplingCell>),
    Fit(CategoryError),
}

/// The answers of a complex sample.
struct SampledAnswers<'a> {
    sample: &'a ComplexSample,
    rows: &'a [u32],
    /// The index of the name that each of `rows` gave.
    answers: Vec<usize>,
}

/// # Errors
/// A [`CategoryAnalysisError`] if there are no answers, a weight is invalid, or the fit does not converge.
pub async fn estimate_categories(
    params: CategoryParams,
    pace: &impl Pace,
) -> Result<CategoryOutput, CategoryAnalysisError> {
    let data = match &params.source {
        CategorySource::Dataset(data) => data,
        CategorySource::Counts(counts) if counts.iter().all(|&count| count == 0) => {
            return Err(CategoryAnalysisError::NoAnswers(None));
        }
        CategorySource::Counts(counts) => {
            return Ok(CategoryOutput {
                overall: fit_counts(&params, counts, None)?,
                groups: Vec::new(),
                rows: None,
                sampling: None,
                params,
            });
        }
    };
    let rows = data.row_filter.select_rows().drop_missing(&data.column);
    let rows = data.sampling.drop_missing(rows);
    let sample = data
        .sampling
        .build_sample(data.row_filter.dataset.row_count())
        .map_err(|error| CategoryAnalysisError::Sampling(Box::new(error)))?;
    let sample = sample.as_ref();
    if rows.row_count() == 0 {
        return Err(CategoryAnalysisError::NoAnswers(Some(rows)));
    }
    let overall = fit_rows(&params, data, sample, rows.indices())?;
    let partitions = data
        .group
        .as_ref()
        .map_or_default(|column| split_by_category(rows.indices(), column));
    let mut groups = Vec::new();
    for partition in &partitions {
        pace.yield_progress(groups.len() as f64 / partitions.len() as f64).await;
        groups.push(GroupOutput {
            name: partition.name.clone(),
            output: fit_rows(&params, data, sample, &partition.rows)?,
        });
    }
    let sampling = sample.map(|sample| CategorySampling {
        degrees_of_freedom: sample.count_degrees_of_freedom(rows.indices()),
        single_cluster_strata: data.sampling.find_single_cluster_strata(sample, rows.indices()),
    });
    Ok(CategoryOutput {
        params,
        overall,
        groups,
        rows: Some(rows),
        sampling,
    })
}

/// `sample` is `None` for a simple random sample. `rows` is not empty, and each has an answer.
fn fit_rows(
    params: &CategoryParams,
    data: &CategoryData,
    sample: Option<&ComplexSample>,
    rows: &[u32],
) -> Result<CategoryFit, CategoryAnalysisError> {
    let get_answer = |row: u32| data.name_indices[data.column.get_category(row as usize)?];
    let answers: Vec<usize> = rows
        .iter()
        .map(|&row| get_answer(row).expect("every answer that is not missing has a name"))
        .collect();
    let mut counts = vec![0; params.names.len()];
    for &answer in &answers {
        counts[answer] += 1;
    }
    let sampled = sample.map(|sample| SampledAnswers { sample, rows, answers });
    fit_counts(params, &counts, sampled.as_ref())
}

/// At least one of `counts` is positive.
fn fit_counts(
    params: &CategoryParams,
    counts: &[u64],
    sampled: Option<&SampledAnswers<'_>>,
) -> Result<CategoryFit, CategoryAnalysisError> {
    let estimate_category = |category| match sampled {
        Some(sampled) => estimate_from_sample(params, sampled, counts, category),
        None => estimate_from_counts(params, counts, category),
    };
    let mut estimates: Vec<CategoryEstimate> = (0..counts.len()).map(estimate_category).collect();
    let boundary_fit = params
        .design
        .fit_boundary(&compute_shares(counts, sampled))
        .map_err(CategoryAnalysisError::Fit)?;
    for (estimate, &proportion) in estimates.iter_mut().zip(boundary_fit.iter().flatten()) {
        estimate.proportion = proportion.min(1.0);
    }
    Ok(CategoryFit {
        estimates,
        is_on_boundary: boundary_fit.is_some(),
    })
}

/// The weighted share of each answer.
fn compute_shares(counts: &[u64], sampled: Option<&SampledAnswers<'_>>) -> Vec<f64> {
    let mut totals: Vec<f64> = counts.iter().map(|&count| count as f64).collect();
    if let Some(sampled) = sampled {
        totals.fill(0.0);
        for (&row, &answer) in sampled.rows.iter().zip(&sampled.answers) {
            totals[answer] += sampled.sample.get_weight(row as usize);
        }
    }
    let sum: f64 = totals.iter().sum();
    totals.iter().map(|total| total / sum).collect()
}

fn estimate_from_counts(params: &CategoryParams, counts: &[u64], category: usize) -> CategoryEstimate {
    let total_count: u64 = counts.iter().sum();
    if let Some(design) = params.design.get_binary_design(category) {
        let answers = Answers::new(counts[category], total_count).expect("total_count is positive and includes it");
        return convert_binary_estimate(counts[category], Estimate::new(design, answers, params.confidence));
    }
    let get_value = |answer: usize| params.design.transform_answer(category, answer);
    let get_share = |answer: usize| counts[answer] as f64 / total_count as f64;
    let mean: f64 = (0..counts.len())
        .map(|answer| get_share(answer) * get_value(answer))
        .sum();
    let population_variance: f64 = (0..counts.len())
        .map(|answer| get_share(answer) * (get_value(answer) - mean).powi(2))
        .sum();
    let degrees_of_freedom = total_count - 1;
    let variance = population_variance / degrees_of_freedom as f64;
    build_t_estimate(counts[category], mean, variance, degrees_of_freedom, params.confidence)
}

fn estimate_from_sample(
    params: &CategoryParams,
    sampled: &SampledAnswers<'_>,
    counts: &[u64],
    category: usize,
) -> CategoryEstimate {
    if let Some(design) = params.design.get_binary_design(category) {
        let get_response = |position: usize| DesignResponse {
            is_yes: sampled.answers[position] == category,
            design,
        };
        let prevalence = DesignBasedPrevalence::new(sampled.sample, sampled.rows, get_response);
        let prevalence = prevalence.expect("a selected row has a positive weight");
        return convert_binary_estimate(counts[category], prevalence.to_estimate(params.confidence));
    }
    let get_value = |position: usize| params.design.transform_answer(category, sampled.answers[position]);
    let mean = DomainMean::estimate(sampled.sample, sampled.rows, get_value);
    let mean = mean.expect("a selected row has a positive weight");
    build_t_estimate(
        counts[category],
        mean.estimate,
        mean.variance,
        mean.degrees_of_freedom,
        params.confidence,
    )
}

fn convert_binary_estimate(answer_count: u64, estimate: Estimate) -> CategoryEstimate {
    CategoryEstimate {
        answer_count,
        proportion: estimate.prevalence.get(),
        moment_estimate: estimate.unconstrained,
        standard_error: estimate.standard_error(),
        interval: estimate.interval,
        contradicts_design: estimate.interval.is_none() && estimate.standard_error().is_some(),
    }
}

fn build_t_estimate(
    answer_count: u64,
    mean: f64,
    variance: f64,
    degrees_of_freedom: u64,
    confidence: Level,
) -> CategoryEstimate {
    let standard_error = (degrees_of_freedom > 0).then(|| variance.sqrt());
    // Identical answers have a variance of 0, which says nothing about the precision.
    let interval = standard_error
        .filter(|&error| error > 0.0)
        .map(|error| compute_t_interval(mean, error, degrees_of_freedom as f64, confidence));
    let contradicts_design = interval.is_some_and(|interval| interval.upper <= 0.0 || interval.lower >= 1.0);
    CategoryEstimate {
        answer_count,
        contradicts_design,
        proportion: mean.clamp(0.0, 1.0),
        moment_estimate: mean,
        standard_error,
        interval: interval
            .filter(|_| !contradicts_design)
            .map(|interval| interval.map(|limit| limit.clamp(0.0, 1.0))),
    }
}
