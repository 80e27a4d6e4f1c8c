//! The weighted mean of a domain.

use super::ComplexSample;
use crate::stats::dist::FisherF;
use crate::stats::{Bounds, Level, LnProbability};

/// A variance below this fraction of the squared mean is rounding error.
const RELATIVE_VARIANCE_TOLERANCE: f64 = 1e-24;

/// The t quantile that multiplies a standard error in a two-sided interval. `degrees_of_freedom` is at least 1.
pub fn compute_t_multiplier(degrees_of_freedom: u64, confidence: Level) -> f64 {
    compute_fractional_t_multiplier(degrees_of_freedom as f64, confidence)
}

/// The two-sided t interval around `estimate`. `degrees_of_freedom` is at least 1, and need not be whole.
pub fn compute_t_interval(estimate: f64, standard_error: f64, degrees_of_freedom: f64, confidence: Level) -> Bounds {
    let margin = compute_fractional_t_multiplier(degrees_of_freedom, confidence) * standard_error;
    Bounds::between(estimate - margin, estimate + margin)
}

fn compute_fractional_t_multiplier(degrees_of_freedom: f64, confidence: Level) -> f64 {
    let distribution = FisherF {
        numerator_df: 1.0,
        denominator_df: degrees_of_freedom,
    };
    let tail = LnProbability::from_ln((-confidence.get()).ln_1p());
    distribution.inverse_sf(tail).sqrt()
}

/// A weighted (Hájek) mean with its design-based variance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DomainMean {
    /// Σ wy / Σ w.
    pub estimate: f64,
    /// By linearisation. It is not a valid estimate if `degrees_of_freedom` is 0.
    pub variance: f64,
    /// Clusters minus strata.
    pub degrees_of_freedom: u64,
    /// `variance` over that of a simple random sample of the same size. `None` if the values are constant.
    pub design_effect: Option<f64>,
    /// The number of rows with a positive weight.
    pub row_count: u64,
    /// Σ w, of the weights that [`ComplexSample::get_weight`] returns.
    pub weight_sum: f64,
}

impl DomainMean {
    /// `get_value` takes an index into `rows`. Returns `None` if no row has a positive weight.
    pub fn estimate(sample: &ComplexSample, rows: &[u32], get_value: impl Fn(usize) -> f64) -> Option<Self> {
        let get_weight = |position: usize| sample.get_weight(rows[position] as usize);
        let positions = || (0..rows.len()).filter(|&position| get_weight(position) > 0.0);
        let row_count = positions().count() as u64;
        if row_count == 0 {
            return None;
        }
        let weight_sum: f64 = positions().map(get_weight).sum();
        let get_share = |position: usize| get_weight(position) / weight_sum;
        let weighted_sum: f64 = positions()
            .map(|position| get_weight(position) * get_value(position))
            .sum();
        let estimate = weighted_sum / weight_sum;
        let get_residual = |position: usize| get_value(position) - estimate;
        let population_variance: f64 = positions()
            .map(|position| get_share(position) * get_residual(position).powi(2))
            .sum();
        let is_constant = population_variance <= RELATIVE_VARIANCE_TOLERANCE * estimate * estimate;
        let mut variance = 0.0;
        let mut design_effect = None;
        if !is_constant {
            variance = sample.estimate_variance(rows, |position| get_share(position) * get_residual(position));
            design_effect = Some(variance * (row_count - 1) as f64 / population_variance);
        }
        Some(Self {
            estimate,
            variance,
            degrees_of_freedom: sample.count_degrees_of_freedom(rows),
            design_effect,
            row_count,
            weight_sum,
        })
    }

    /// Applies the finite population correction of `sample`. The arguments are those of [`Self::estimate`].
    ///
    /// `get_randomisation_variance` estimates the variance that a row's value has apart from sampling.
    ///
    /// # Formula
    /// Each stratum's term is multiplied by 1 − f. Randomisation does not shrink with f, so Σ f s² v is added back,
    /// where s is a row's share of the weights and v its randomisation variance.
    #[must_use]
    pub fn correct_for_finite_population(
        self,
        sample: &ComplexSample,
        rows: &[u32],
        get_value: impl Fn(usize) -> f64,
        get_randomisation_variance: impl Fn(usize) -> f64,
    ) -> Self {
        if !sample.has_finite_population() || self.variance == 0.0 {
            return self;
        }
        let get_share = |position: usize| sample.get_weight(rows[position] as usize) / self.weight_sum;
        let get_fraction = |position: usize| sample.get_sampling_fraction(rows[position] as usize);
        let sampling_term = sample.estimate_variance(rows, |position| {
            (1.0 - get_fraction(position)).sqrt() * get_share(position) * (get_value(position) - self.estimate)
        });
        let randomisation_term: f64 = (0..rows.len())
            .map(|position| get_fraction(position) * get_share(position).powi(2) * get_randomisation_variance(position))
            .sum();
        let variance = sampling_term + randomisation_term;
        Self {
            variance,
            design_effect: self.design_effect.map(|effect| effect * variance / self.variance),
            ..self
        }
    }

    /// The t interval. `None` if there are no degrees of freedom.
    pub fn compute_t_interval(&self, confidence: Level) -> Option<Bounds> {
        if self.degrees_of_freedom == 0 {
            return None;
        }
        Some(compute_t_interval(
            self.estimate,
            self.variance.sqrt(),
            self.degrees_of_freedom as f64,
            confidence,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::assert_close;

    #[test]
    fn a_simple_random_sample_gives_the_textbook_t_interval() {
        let values = [1.0, 2.0, 3.0, 6.0];
        let mean = DomainMean::estimate(&ComplexSample::simple(4), &[0, 1, 2, 3], |index| values[index]).unwrap();
        assert_close(mean.variance, 14.0 / 3.0 / 4.0, 1e-14);
        assert_close(mean.design_effect.unwrap(), 1.0, 1e-14);
        let interval = mean.compute_t_interval(Level::NINETY_FIVE_PERCENT).unwrap();
        assert_close(interval.upper, 3.0 + 3.182_446_305 * mean.variance.sqrt(), 1e-9);
    }
}
