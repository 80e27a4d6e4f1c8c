//! The settings of a bootstrap.

use super::{Confusion, EssLaw};
use crate::stats::{Bounds, Error, Level, Probability};

/// A resample needs a case of each actual class to have an ESS.
const MIN_RESAMPLE_SIZE: u64 = 2;
/// The tail probability is rounded to 14 decimals, because (1 − 0.95)/2 is 0.025000000000000022 in doubles.
const TAIL_ROUNDING_SCALE: f64 = 1e14;

/// The settings of one novometric bootstrap.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BootstrapConfig {
    table: Confusion,
    resample_size: u64,
    tail_probability: f64,
    replicate_count: u64,
}

impl BootstrapConfig {
    /// Creates a bootstrap whose resamples hold `fraction` × N cases, rounded with ties to even.
    ///
    /// # Errors
    ///
    /// - [`Error::ZeroCount`] if `replicate_count` is 0.
    /// - [`Error::ResampleTooSmall`] if a resample would have fewer than two cases.
    pub fn new(
        table: Confusion,
        fraction: Probability,
        confidence: Level,
        replicate_count: u64,
    ) -> Result<Self, Error> {
        if replicate_count == 0 {
            return Err(Error::ZeroCount {
                parameter: "replicate_count",
            });
        }
        let resample_size = (fraction.get() * table.total() as f64).round_ties_even() as u64;
        if resample_size < MIN_RESAMPLE_SIZE {
            return Err(Error::ResampleTooSmall {
                fraction: fraction.get(),
                size: resample_size,
            });
        }
        Ok(Self {
            table,
            resample_size,
            tail_probability: (confidence.tail_probability() * TAIL_ROUNDING_SCALE).round() / TAIL_ROUNDING_SCALE,
            replicate_count,
        })
    }

    /// The same settings for another table of the same total.
    pub(super) fn with_table(self, table: Confusion) -> Self {
        Self { table, ..self }
    }

    /// The observed table.
    pub fn table(&self) -> Confusion {
        self.table
    }

    /// The number of cases in a resample.
    pub fn resample_size(&self) -> u64 {
        self.resample_size
    }

    /// The number of replicates of the model, which is also that of chance.
    pub fn replicate_count(&self) -> u64 {
        self.replicate_count
    }

    /// The distribution of ESS in resamples of whole cases.
    pub fn model_distribution(&self) -> EssLaw {
        EssLaw::model(self.table, self.resample_size)
    }

    /// The distribution of ESS when the actual and the predicted labels are resampled independently.
    pub fn chance_distribution(&self) -> EssLaw {
        EssLaw::chance(self.table, self.resample_size)
    }

    /// The quantile levels of the model's lower limit and of chance's upper limit, such as 0.025 and 0.975.
    pub fn levels(&self) -> Bounds {
        Bounds {
            lower: self.tail_probability,
            upper: 1.0 - self.tail_probability,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_config(cells: [u64; 4]) -> Result<BootstrapConfig, Error> {
        BootstrapConfig::new(
            Confusion::new(cells)?,
            Probability::HALF,
            Level::NINETY_FIVE_PERCENT,
            100,
        )
    }

    #[test]
    fn resample_size_rounds_ties_to_even() {
        assert_eq!(create_config([2, 1, 1, 1]).unwrap().resample_size(), 2);
        assert_eq!(create_config([2, 2, 2, 1]).unwrap().resample_size(), 4);
    }

    #[test]
    fn resample_of_one_case_is_rejected() {
        assert!(matches!(
            create_config([1, 0, 0, 1]),
            Err(Error::ResampleTooSmall { size: 1, .. })
        ));
    }

    #[test]
    fn lower_level_has_no_rounding_error() {
        assert_eq!(create_config([5, 5, 5, 5]).unwrap().levels().lower, 0.025);
    }
}
