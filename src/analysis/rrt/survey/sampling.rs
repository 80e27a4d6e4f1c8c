//! The columns that describe how a survey's rows were sampled.

use std::collections::HashMap;

use crate::analysis::columns::{ColumnHandle, NumericColumn, Variable};
use crate::analysis::row_selection::{ExclusionReason, RowSelection};
use crate::dataset::normalize_name;
use crate::stats::survey::{ComplexSample, SampledUnit};

/// The default is simple random sampling.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SamplingDesign {
    pub weights: Option<WeightColumn>,
    pub stratum: Option<ColumnHandle>,
    pub cluster: Option<ColumnHandle>,
    /// Each stratum's population size or sampling fraction, for the finite population correction.
    pub population: Option<NumericColumn>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct WeightColumn {
    pub values: NumericColumn,
    pub kind: WeightKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WeightKind {
    SamplingWeight,
    /// The reciprocal of a sampling weight.
    InclusionProbability,
}

#[derive(Debug, Clone, PartialEq)]
pub struct InvalidSamplingCell {
    pub column: ColumnHandle,
    pub row: usize,
    pub role: SamplingRole,
}

/// What an invalid cell was to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SamplingRole {
    Weight(WeightKind),
    Population,
}

impl WeightColumn {
    /// NaN for an inclusion probability above 1.
    fn get_weight(&self, row: usize) -> f64 {
        let value = self.values.column.number(row);
        match self.kind {
            WeightKind::SamplingWeight => value,
            WeightKind::InclusionProbability if value > 1.0 => f64::NAN,
            WeightKind::InclusionProbability => value.recip(),
        }
    }
}

impl SamplingDesign {
    /// Removes the rows that lack a weight, a stratum or a cluster. A weight of 0 counts as lacking.
    #[must_use]
    pub fn drop_missing(&self, mut rows: RowSelection) -> RowSelection {
        if let Some(weights) = &self.weights {
            let column_name = weights.values.column.name.clone();
            rows.exclude(ExclusionReason::MissingValue { column_name }, |row| {
                weights.values.is_missing(row) || weights.get_weight(row) == 0.0
            });
        }
        self.stratum
            .iter()
            .chain(&self.cluster)
            .fold(rows, RowSelection::drop_missing)
    }

    /// The sample of all `row_count` rows of the dataset, of which [`RowSelection::indices`] is a domain.
    ///
    /// Returns `None` for a simple random sample: no strata, no clusters, and equal weights.
    ///
    /// # Errors
    /// [`InvalidSamplingCell`] for the first invalid weight or population size in the dataset.
    pub fn build_sample(&self, row_count: usize) -> Result<Option<ComplexSample>, InvalidSamplingCell> {
        if *self == Self::default() {
            return Ok(None);
        }
        let mut strata = LabelEncoder::default();
        let mut clusters = LabelEncoder::default();
        let units = (0..row_count).map(|row| {
            let mut unit = SampledUnit::SIMPLE;
            if let Some(weights) = &self.weights {
                if weights.values.is_missing(row) {
                    return None;
                }
                unit.weight = weights.get_weight(row);
            }
            if let Some(column) = &self.stratum {
                unit.stratum = strata.encode_cell(column, row)?;
            }
            if let Some(column) = &self.cluster {
                unit.cluster = Some(clusters.encode_cell(column, row)?);
            }
            Some(unit)
        });
        let sample = ComplexSample::new(units).map_err(|error| {
            let weights = self.weights.as_ref().expect("a weight of 1 is valid");
            InvalidSamplingCell {
                column: weights.values.column.clone(),
                row: error.row,
                role: SamplingRole::Weight(weights.kind),
            }
        })?;
        if let Some(population) = &self.population {
            let result = sample.with_populations(|row| population.column.number(row));
            return result.map(Some).map_err(|error| InvalidSamplingCell {
                column: population.column.clone(),
                row: error.row,
                role: SamplingRole::Population,
            });
        }
        if self.stratum.is_none() && self.cluster.is_none() && has_equal_weights(&sample, row_count) {
            return Ok(None);
        }
        Ok(Some(sample))
    }

    /// The names of the strata of `rows` that have a single cluster.
    pub fn find_single_cluster_strata(&self, sample: &ComplexSample, rows: &[u32]) -> Vec<String> {
        let Some(column) = &self.stratum else {
            return Vec::new();
        };
        let first_rows = sample.find_single_cluster_strata(rows);
        first_rows
            .into_iter()
            .map(|row| column.text(row).into_owned())
            .collect()
    }
}

fn has_equal_weights(sample: &ComplexSample, row_count: usize) -> bool {
    let mut weights = (0..row_count)
        .map(|row| sample.get_weight(row))
        .filter(|&weight| weight > 0.0);
    let first = weights.next();
    weights.all(|weight| Some(weight) == first)
}

#[derive(PartialEq, Eq, Hash)]
enum LabelKey {
    NumberBits(u64),
    Text(String),
}

/// Numbers the distinct values of a column. Unlike `Categories`, it has no limit on their count.
#[derive(Default)]
struct LabelEncoder {
    index_by_key: HashMap<LabelKey, u32>,
}

impl LabelEncoder {
    /// Doubles hold every integer below this, so a longer identifier is compared as text.
    const MAX_EXACT_INTEGER: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

    /// `None` if the cell is missing.
    fn encode_cell(&mut self, column: &ColumnHandle, row: usize) -> Option<u32> {
        let number = column.number(row);
        if number.is_nan() {
            return None;
        }
        let key = if number.abs() < Self::MAX_EXACT_INTEGER {
            LabelKey::NumberBits(number.to_bits())
        } else {
            LabelKey::Text(normalize_name(&column.text(row)))
        };
        let next_index = self.index_by_key.len() as u32;
        Some(*self.index_by_key.entry(key).or_insert(next_index))
    }
}
