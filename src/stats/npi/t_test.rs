//! The one-sample, Student and Welch t tests on raw data.

use super::decision::{DecisionRule, OneSidedPValues, PointEstimate, TestResult};
use crate::stats::dist::{FisherF, student_t_two_sided_p_value};
use crate::stats::{Bounds, Error, LnProbability};

/// The size, mean and variance of one sample.
#[derive(Debug, Clone, Copy)]
pub(super) struct SampleMoments {
    size: f64,
    mean: f64,
    variance: f64,
}

/// Sums deviations from the first value, so that a constant sample has a variance of exactly 0.
pub(super) struct MomentSums {
    first: f64,
    size: usize,
    sum: f64,
    square_sum: f64,
}

impl MomentSums {
    pub fn new(first: f64) -> Self {
        Self {
            first,
            size: 1,
            sum: 0.0,
            square_sum: 0.0,
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub fn add_value(&mut self, value: f64) {
        let deviation = value - self.first;
        self.size += 1;
        self.sum += deviation;
        self.square_sum += deviation * deviation;
    }

    pub fn to_moments(&self) -> SampleMoments {
        let size = self.size as f64;
        SampleMoments {
            size,
            mean: self.first + self.sum / size,
            variance: (self.square_sum - self.sum * self.sum / size).max(0.0) / (size - 1.0),
        }
    }
}

fn compute_sample_moments(values: &[f64]) -> SampleMoments {
    let mut sums = MomentSums::new(values[0]);
    for &value in &values[1..] {
        sums.add_value(value);
    }
    sums.to_moments()
}

/// A t statistic with its degrees of freedom.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TStatistic {
    /// The statistic. It is 0 if both the difference and its standard error are.
    pub t: f64,
    /// The degrees of freedom.
    pub df: f64,
    difference: f64,
    standard_error: f64,
}

impl TStatistic {
    pub(super) fn compute_p_values(self) -> OneSidedPValues {
        OneSidedPValues::from_symmetric(student_t_two_sided_p_value(self.t, self.df), self.t)
    }
}

/// A t test of one mean against 0, or of the difference between two means.
#[derive(Debug, Clone)]
pub struct TTest {
    /// Sorted, and divided by `scale`, so that no square overflows or underflows.
    pub(super) samples: Vec<Vec<f64>>,
    scale: f64,
    pools_variances: bool,
    pub(super) rule: DecisionRule,
}

impl TTest {
    /// Tests one or two `samples` of finite values. For two, `pools_variances` selects Student's test over Welch's.
    ///
    /// # Errors
    ///
    /// - [`Error::TooFewObservations`] if a sample has fewer than 2 values.
    /// - [`Error::NoVariance`] if a sample is constant.
    pub fn new(samples: &[Vec<f64>], pools_variances: bool, rule: DecisionRule) -> Result<Self, Error> {
        let scale = samples
            .iter()
            .flatten()
            .fold(f64::MIN_POSITIVE, |max, value| value.abs().max(max));
        let mut scaled_samples = Vec::new();
        for sample in samples {
            if sample.len() < 2 {
                return Err(Error::TooFewObservations {
                    parameter: "size",
                    count: sample.len() as u64,
                    minimum: 2,
                });
            }
            let mut values: Vec<f64> = sample.iter().map(|value| value / scale).collect();
            values.sort_unstable_by(f64::total_cmp);
            if values.first() == values.last() {
                return Err(Error::NoVariance { max_sd: 0.0 });
            }
            scaled_samples.push(values);
        }
        Ok(Self {
            samples: scaled_samples,
            scale,
            pools_variances,
            rule,
        })
    }

    /// The observed statistic.
    pub fn compute_statistic(&self) -> TStatistic {
        let moments: Vec<SampleMoments> = self
            .samples
            .iter()
            .map(|sample| compute_sample_moments(sample))
            .collect();
        self.combine_moments(&moments)
    }

    /// Runs the test on the observed data.
    pub fn compute_result(&self) -> TestResult {
        self.rule.evaluate(self.compute_statistic().compute_p_values())
    }

    /// The mean, or the first mean minus the second, with its t interval.
    pub fn compute_estimate(&self) -> PointEstimate {
        let statistic = self.compute_statistic();
        let value = statistic.difference * self.scale;
        let margin = self.find_critical_value(statistic.df) * statistic.standard_error * self.scale;
        PointEstimate {
            value,
            interval: Some(Bounds {
                lower: value - margin,
                upper: value + margin,
            }),
        }
    }

    /// The positive t whose upper tail is the rule's tail level.
    pub fn find_critical_value(&self, df: f64) -> f64 {
        let distribution = FisherF {
            numerator_df: 1.0,
            denominator_df: df,
        };
        distribution
            .inverse_sf(LnProbability::from_ln((2.0 * self.rule.tail_level()).ln()))
            .sqrt()
    }

    pub(super) fn combine_moments(&self, moments: &[SampleMoments]) -> TStatistic {
        let first = moments[0];
        let mut difference = first.mean;
        let mut variance = first.variance / first.size;
        let mut df = first.size - 1.0;
        if let Some(second) = moments.get(1) {
            let second_df = second.size - 1.0;
            let second_variance = second.variance / second.size;
            difference -= second.mean;
            if self.pools_variances || variance + second_variance == 0.0 {
                let pooled_variance = (df * first.variance + second_df * second.variance) / (df + second_df);
                variance = pooled_variance * (first.size.recip() + second.size.recip());
                df += second_df;
            } else {
                let first_share = variance / (variance + second_variance);
                variance += second_variance;
                df = (first_share.powi(2) / df + (1.0 - first_share).powi(2) / second_df).recip();
            }
        }
        let standard_error = variance.sqrt();
        let t = if difference == 0.0 {
            0.0
        } else {
            difference / standard_error
        };
        TStatistic {
            t,
            df,
            difference,
            standard_error,
        }
    }
}
