//! Differences between the means of domains that may share clusters.

use nalgebra::{DMatrix, DVector};

use super::{ComplexSample, DomainMean};
use crate::stats::LnProbability;
use crate::stats::dist::FisherF;

/// A squared Cholesky pivot below this fraction of its variance means that the covariance matrix is singular.
const SINGULARITY_TOLERANCE: f64 = 1e-10;

/// The values of one domain.
#[derive(Debug, Clone, Copy)]
pub struct DomainValues<'a> {
    /// Indices into the sample.
    pub rows: &'a [u32],
    /// One for each of `rows`.
    pub values: &'a [f64],
}

/// The rows of several domains, one domain after another.
#[derive(Debug, Clone)]
pub struct DomainUnion {
    /// Indices into the sample.
    pub rows: Vec<u32>,
    /// For each domain, the index of its first row in `rows`.
    start_positions: Vec<usize>,
}

impl DomainUnion {
    /// Joins the rows of `domains`.
    pub fn new<'a>(domains: impl Iterator<Item = &'a [u32]> + Clone) -> Self {
        let mut rows = Vec::with_capacity(domains.clone().map(<[u32]>::len).sum());
        let mut start_positions = Vec::new();
        for domain_rows in domains {
            start_positions.push(rows.len());
            rows.extend(domain_rows);
        }
        Self { rows, start_positions }
    }

    /// For an index into `rows`, returns the index of its domain and its index among that domain's rows.
    pub fn locate_row(&self, position: usize) -> (usize, usize) {
        let domain_index = self.start_positions.partition_point(|&start| start <= position) - 1;
        (domain_index, position - self.start_positions[domain_index])
    }
}

/// Each domain's mean minus that of the first.
#[derive(Debug, Clone, PartialEq)]
pub struct DomainDifferences {
    /// One for each domain after the first.
    pub estimates: DVector<f64>,
    /// The covariance matrix of `estimates`.
    pub covariance: DMatrix<f64>,
    /// Of the union of the domains.
    pub degrees_of_freedom: u64,
}

impl DomainDifferences {
    /// Returns `None` if there are fewer than two `domains`, or one has no weight or no degrees of freedom.
    pub fn estimate(sample: &ComplexSample, domains: &[DomainValues<'_>]) -> Option<Self> {
        if domains.len() < 2 {
            return None;
        }
        let mut means = Vec::new();
        for domain in domains {
            let mean = DomainMean::estimate(sample, domain.rows, |position| domain.values[position])?;
            if mean.degrees_of_freedom == 0 {
                return None;
            }
            means.push(mean);
        }
        let union = DomainUnion::new(domains.iter().map(|domain| domain.rows));
        let rows = &union.rows;
        let dimension = domains.len() - 1;
        let covariance = sample.estimate_covariance(rows, dimension, |position, vector| {
            let (domain_index, domain_position) = union.locate_row(position);
            let mean = &means[domain_index];
            let value = domains[domain_index].values[domain_position];
            let score = sample.get_weight(rows[position] as usize) / mean.weight_sum * (value - mean.estimate);
            if domain_index == 0 {
                vector.fill(-score);
            } else {
                vector[domain_index - 1] = score;
            }
        });
        Some(Self {
            estimates: DVector::from_fn(dimension, |index, _| means[index + 1].estimate - means[0].estimate),
            covariance,
            degrees_of_freedom: sample.count_degrees_of_freedom(rows),
        })
    }

    /// The adjusted Wald test of equal means. `None` if the covariance matrix is singular, or df < q.
    ///
    /// # Formula
    /// For q differences d with covariance C, F = d′C⁻¹d (df − q + 1)/(q df), on q and df − q + 1 degrees of freedom.
    pub fn compute_p_value(&self) -> Option<LnProbability> {
        let numerator_df = self.estimates.len() as f64;
        let design_df = self.degrees_of_freedom as f64;
        if design_df < numerator_df {
            return None;
        }
        let cholesky = self.covariance.clone().cholesky()?;
        let squared_pivots = cholesky.l().diagonal().map(|pivot| pivot * pivot);
        let variances = self.covariance.diagonal();
        let mut pairs = squared_pivots.iter().zip(variances.iter());
        if pairs.any(|(pivot, variance)| *pivot <= SINGULARITY_TOLERANCE * variance) {
            return None;
        }
        let wald_statistic = self.estimates.dot(&cholesky.solve(&self.estimates));
        let denominator_df = design_df - numerator_df + 1.0;
        let distribution = FisherF {
            numerator_df,
            denominator_df,
        };
        Some(
            distribution
                .tails(wald_statistic * denominator_df / (numerator_df * design_df))
                .upper,
        )
    }
}
