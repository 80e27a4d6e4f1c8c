//! The weights, strata and clusters of a sample, and the variance of a total under them.

use std::collections::HashMap;

use nalgebra::{DMatrix, DVector};

/// How one row entered the sample.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SampledUnit {
    /// Finite and non-negative. Only the ratios of weights matter.
    pub weight: f64,
    /// Any label.
    pub stratum: u32,
    /// Any label, nested in the stratum. `None` makes the row its own cluster.
    pub cluster: Option<u32>,
}

impl SampledUnit {
    /// A row of a simple random sample.
    pub const SIMPLE: Self = Self {
        weight: 1.0,
        stratum: 0,
        cluster: None,
    };
}

/// A weight that is negative, infinite or NaN.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[error("weight = {weight} in row {row} must be finite and non-negative")]
pub struct InvalidWeight {
    /// The index of the row.
    pub row: usize,
    /// The value at fault.
    pub weight: f64,
}

/// A population that is smaller than its stratum's sample, or that differs within the stratum.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[error(
    "population = {population} in row {row} must be constant in its stratum, and a fraction or at least the sample's size"
)]
pub struct InvalidPopulation {
    /// The index of the row.
    pub row: usize,
    /// The value at fault.
    pub population: f64,
}

/// A sample with weights, strata and clusters.
///
/// Each method takes a domain: `rows` holds the indices of the rows to analyse. Clusters with no row in the domain
/// still count towards the variance, and rows of weight 0 are outside every domain.
#[derive(Debug, Clone, PartialEq)]
pub struct ComplexSample {
    weights: Vec<f64>,
    /// For each row, the index of its cluster. The clusters of a stratum have consecutive indices.
    clusters: Vec<u32>,
    /// The index of each stratum's first cluster, and then the number of clusters.
    stratum_starts: Vec<u32>,
    /// Empty for sampling with replacement.
    sampling_fraction_by_stratum: Vec<f64>,
}

impl ComplexSample {
    /// `units` has one item for each row. `None` is a row outside the sample, which gets weight 0.
    ///
    /// # Errors
    /// [`InvalidWeight`] for the first weight that is negative or not finite.
    pub fn new(units: impl IntoIterator<Item = Option<SampledUnit>>) -> Result<Self, InvalidWeight> {
        let units = units.into_iter();
        let mut weights = Vec::with_capacity(units.size_hint().0);
        let mut clusters = Vec::with_capacity(units.size_hint().0);
        let mut strata = Vec::with_capacity(units.size_hint().0);
        let mut cluster_count_by_stratum: Vec<u32> = Vec::new();
        let mut stratum_by_label = HashMap::new();
        let mut cluster_by_labels = HashMap::new();
        for (row, unit) in units.enumerate() {
            let Some(unit) = unit else {
                weights.push(0.0);
                clusters.push(0);
                strata.push(0);
                continue;
            };
            let weight = unit.weight;
            if !weight.is_finite() || weight < 0.0 {
                return Err(InvalidWeight { row, weight });
            }
            let stratum = *stratum_by_label.entry(unit.stratum).or_insert_with(|| {
                cluster_count_by_stratum.push(0);
                cluster_count_by_stratum.len() as u32 - 1
            });
            let cluster_count = &mut cluster_count_by_stratum[stratum as usize];
            let cluster = match unit.cluster {
                Some(label) => *cluster_by_labels.entry((stratum, label)).or_insert(*cluster_count),
                None => *cluster_count,
            };
            if cluster == *cluster_count {
                *cluster_count += 1;
            }
            weights.push(weight);
            clusters.push(cluster);
            strata.push(stratum);
        }
        let mut stratum_starts = vec![0];
        for (stratum, cluster_count) in cluster_count_by_stratum.into_iter().enumerate() {
            stratum_starts.push(stratum_starts[stratum] + cluster_count);
        }
        for (cluster, stratum) in clusters.iter_mut().zip(strata) {
            *cluster += stratum_starts[stratum as usize];
        }
        normalise_weights(&mut weights);
        Ok(Self {
            weights,
            clusters,
            stratum_starts,
            sampling_fraction_by_stratum: Vec::new(),
        })
    }

    /// Declares sampling without replacement. For a row, `get_population` returns the number of clusters in its
    /// stratum's population or, if that is at most 1, the sampling fraction.
    ///
    /// # Errors
    /// [`InvalidPopulation`] for the first row with a positive weight whose value is impossible.
    pub fn with_populations(mut self, get_population: impl Fn(usize) -> f64) -> Result<Self, InvalidPopulation> {
        let mut fractions = vec![None; self.stratum_starts.len() - 1];
        for row in (0..self.weights.len()).filter(|&row| self.weights[row] > 0.0) {
            let stratum = self.find_stratum(row);
            let population = get_population(row);
            let fraction = if population > 1.0 {
                f64::from(self.count_clusters(stratum)) / population
            } else {
                population
            };
            if !(0.0..=1.0).contains(&fraction) || *fractions[stratum].get_or_insert(fraction) != fraction {
                return Err(InvalidPopulation { row, population });
            }
        }
        self.sampling_fraction_by_stratum = fractions.into_iter().map(Option::unwrap_or_default).collect();
        Ok(self)
    }

    /// Whether [`Self::with_populations`] was applied.
    pub fn has_finite_population(&self) -> bool {
        !self.sampling_fraction_by_stratum.is_empty()
    }

    /// The sampling fraction of the stratum of `row`, which is 0 for sampling with replacement.
    pub fn get_sampling_fraction(&self, row: usize) -> f64 {
        let stratum = self.find_stratum(row);
        self.sampling_fraction_by_stratum.get(stratum).copied().unwrap_or(0.0)
    }

    /// A simple random sample of `row_count` rows.
    pub fn simple(row_count: usize) -> Self {
        Self {
            weights: vec![1.0; row_count],
            clusters: (0..row_count as u32).collect(),
            stratum_starts: vec![0, row_count as u32],
            sampling_fraction_by_stratum: Vec::new(),
        }
    }

    /// The weight of `row`, scaled so that the positive weights of the sample average 1.
    pub fn get_weight(&self, row: usize) -> f64 {
        self.weights[row]
    }

    /// The number of clusters minus the number of strata, counting those that have a row in the domain.
    pub fn count_degrees_of_freedom(&self, rows: &[u32]) -> u64 {
        let domain = SortedDomain::new(self, rows);
        let cluster_count = domain.split_clusters(&domain.positions).count();
        (cluster_count - domain.split_strata().count()) as u64
    }

    /// One row of the domain from each stratum that has a single cluster in the whole sample.
    pub fn find_single_cluster_strata(&self, rows: &[u32]) -> Vec<usize> {
        let mut first_rows = Vec::new();
        for (stratum, positions) in SortedDomain::new(self, rows).split_strata() {
            if self.count_clusters(stratum) == 1 {
                first_rows.push(rows[positions[0] as usize] as usize);
            }
        }
        first_rows
    }

    /// The variance of a sum of scalar scores. `get_score` takes an index into `rows`.
    ///
    /// See [`Self::estimate_covariance`].
    pub fn estimate_variance(&self, rows: &[u32], get_score: impl Fn(usize) -> f64) -> f64 {
        self.estimate_covariance(rows, 1, |position, score| score[0] = get_score(position))[(0, 0)]
    }

    /// The covariance matrix of a sum of score vectors of length `dimension`.
    ///
    /// `write_score` takes an index into `rows` and a zeroed vector to fill. The scores must already include
    /// [`Self::get_weight`], and sum to 0 over the domain.
    ///
    /// # Formula
    /// V = Σₕ m/(m − 1) Σ (U − Ūₕ)(U − Ūₕ)′, where U is a cluster's sum of scores and stratum h has m clusters.
    /// A stratum with one cluster adds UU′, which centres it at the grand mean.
    pub fn estimate_covariance(
        &self,
        rows: &[u32],
        dimension: usize,
        mut write_score: impl FnMut(usize, &mut [f64]),
    ) -> DMatrix<f64> {
        let mut covariance = DMatrix::zeros(dimension, dimension);
        let mut score = DVector::zeros(dimension);
        let mut deviation = DVector::zeros(dimension);
        let mut mean = DVector::zeros(dimension);
        let domain = SortedDomain::new(self, rows);
        for (stratum, positions) in domain.split_strata() {
            let cluster_count = f64::from(self.count_clusters(stratum));
            let correction = cluster_count / (cluster_count - 1.0).max(1.0);
            let mut visited_count = 0.0;
            mean.fill(0.0);
            // Welford's update, which needs no storage for the clusters' sums.
            for cluster in domain.split_clusters(positions) {
                deviation.copy_from(&mean);
                deviation.neg_mut();
                for &position in cluster {
                    score.fill(0.0);
                    write_score(position as usize, score.as_mut_slice());
                    deviation += &score;
                }
                visited_count += 1.0;
                mean.axpy(1.0 / visited_count, &deviation, 1.0);
                let factor = correction * (visited_count - 1.0) / visited_count;
                covariance.syger(factor, &deviation, &deviation, 1.0);
            }
            // The clusters outside the domain have U = 0.
            let factor = if cluster_count == 1.0 {
                1.0
            } else {
                correction * visited_count * (cluster_count - visited_count) / cluster_count
            };
            covariance.syger(factor, &mean, &mean, 1.0);
        }
        covariance.fill_upper_triangle_with_lower_triangle();
        covariance
    }

    fn find_stratum(&self, row: usize) -> usize {
        self.stratum_starts
            .partition_point(|&start| start <= self.clusters[row])
            - 1
    }

    fn count_clusters(&self, stratum: usize) -> u32 {
        self.stratum_starts[stratum + 1] - self.stratum_starts[stratum]
    }
}

/// The rows of a domain that have a positive weight, in the order of their clusters.
struct SortedDomain<'a> {
    sample: &'a ComplexSample,
    rows: &'a [u32],
    /// Indices into `rows`.
    positions: Vec<u32>,
}

impl<'a> SortedDomain<'a> {
    fn new(sample: &'a ComplexSample, rows: &'a [u32]) -> Self {
        let iter_clusters = || {
            let weighted_rows = (0_u32..)
                .zip(rows)
                .filter(|&(_, &row)| sample.weights[row as usize] > 0.0);
            weighted_rows.map(|(position, &row)| (position, sample.clusters[row as usize] as usize))
        };
        // A counting sort is stable, and needs no buffer as long as the rows unless the clusters are as many.
        let cluster_count = sample.stratum_starts.last().copied().unwrap_or(0);
        let mut next_indices = vec![0_u32; cluster_count as usize];
        for (_, cluster) in iter_clusters() {
            next_indices[cluster] += 1;
        }
        let mut position_count = 0;
        for index in &mut next_indices {
            let cluster_size = std::mem::replace(index, position_count);
            position_count += cluster_size;
        }
        let mut positions = vec![0; position_count as usize];
        for (position, cluster) in iter_clusters() {
            positions[next_indices[cluster] as usize] = position;
            next_indices[cluster] += 1;
        }
        Self {
            sample,
            rows,
            positions,
        }
    }

    fn get_cluster(&self, position: u32) -> u32 {
        self.sample.clusters[self.rows[position as usize] as usize]
    }

    /// The index of each stratum that has a row, with its part of `self.positions`.
    fn split_strata(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let mut remaining = self.positions.as_slice();
        std::iter::from_fn(move || {
            let first_row = self.rows[*remaining.first()? as usize];
            let stratum = self.sample.find_stratum(first_row as usize);
            let cluster_end = self.sample.stratum_starts[stratum + 1];
            let count = remaining.partition_point(|&position| self.get_cluster(position) < cluster_end);
            Some((stratum, remaining.split_off(..count)?))
        })
    }

    /// `positions` is a part of `self.positions`.
    fn split_clusters<'b>(&self, positions: &'b [u32]) -> impl Iterator<Item = &'b [u32]> {
        positions.chunk_by(|&left, &right| self.get_cluster(left) == self.get_cluster(right))
    }
}

fn normalise_weights(weights: &mut [f64]) {
    let max_weight = weights.iter().copied().fold(0.0, f64::max);
    if max_weight == 0.0 {
        return;
    }
    // Dividing by the maximum first keeps the sum finite.
    let relative_sum: f64 = weights.iter().map(|weight| weight / max_weight).sum();
    let positive_count = weights.iter().filter(|&&weight| weight > 0.0).count();
    for weight in weights {
        *weight = *weight / max_weight * (positive_count as f64 / relative_sum);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::assert_close;

    fn create_unit(stratum: u32, cluster: u32) -> Option<SampledUnit> {
        Some(SampledUnit {
            weight: 1.0,
            stratum,
            cluster: Some(cluster),
        })
    }

    #[test]
    fn clusters_outside_the_domain_count_towards_the_variance() {
        let sample = ComplexSample::new([0, 0, 1, 2].map(|cluster| create_unit(0, cluster))).unwrap();
        let scores = [1.0, 2.0, -3.0];
        // The clusters' sums are 3, −3 and 0.
        let variance = sample.estimate_variance(&[0, 1, 2], |position| scores[position]);
        assert_close(variance, 1.5 * 18.0, 1e-14);
        assert_eq!(sample.count_degrees_of_freedom(&[0, 1, 2]), 1);
    }

    #[test]
    fn a_single_cluster_is_centred_at_the_grand_mean() {
        // The label 1 names a different cluster in each stratum.
        let sample = ComplexSample::new([create_unit(7, 1), create_unit(7, 2), create_unit(9, 1)]).unwrap();
        let scores = [[1.0, 0.0], [3.0, 1.0], [-4.0, -1.0]];
        let covariance = sample.estimate_covariance(&[0, 1, 2], 2, |position, score| {
            score.copy_from_slice(&scores[position]);
        });
        assert_eq!(covariance.as_slice(), [4.0 + 16.0, 2.0 + 4.0, 2.0 + 4.0, 1.0 + 1.0]);
        assert_eq!(sample.find_single_cluster_strata(&[0, 1, 2]), [2]);
    }

    #[test]
    fn a_negative_weight_is_an_error() {
        let units = [1.0, -2.0].map(|weight| {
            Some(SampledUnit {
                weight,
                ..SampledUnit::SIMPLE
            })
        });
        assert_eq!(ComplexSample::new(units), Err(InvalidWeight { row: 1, weight: -2.0 }));
    }
}
