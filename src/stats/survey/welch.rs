//! Compares the means of independent groups whose variances may differ (Welch 1951).

use super::DomainMean;
use crate::stats::LnProbability;
use crate::stats::dist::FisherF;

/// Welch's analysis of variance. For two groups it is the square of his t test.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WelchAnova {
    /// The F statistic.
    pub statistic: f64,
    /// Its approximate distribution if the means are equal.
    pub distribution: FisherF,
}

impl WelchAnova {
    /// Returns `None` for fewer than two `means`, or if one has no variance or no degrees of freedom.
    ///
    /// # Formula
    /// With w = 1/variance and Λ = Σ (1 − w/Σw)²/df over k groups, F = Σ w (m − m̄)² / (k − 1) / (1 + 2(k − 2)Λ/(k² − 1)),
    /// on k − 1 and (k² − 1)/(3Λ) degrees of freedom.
    pub fn new(means: &[DomainMean]) -> Option<Self> {
        if means.len() < 2
            || means
                .iter()
                .any(|mean| mean.variance == 0.0 || mean.degrees_of_freedom == 0)
        {
            return None;
        }
        let group_count = means.len() as f64;
        let weight_sum: f64 = means.iter().map(|mean| mean.variance.recip()).sum();
        let get_share = |mean: &DomainMean| mean.variance.recip() / weight_sum;
        let grand_mean: f64 = means.iter().map(|mean| get_share(mean) * mean.estimate).sum();
        let mut sum_of_squares = 0.0;
        let mut lambda = 0.0;
        for mean in means {
            sum_of_squares += (mean.estimate - grand_mean).powi(2) / mean.variance;
            lambda += (1.0 - get_share(mean)).powi(2) / mean.degrees_of_freedom as f64;
        }
        let scaled_lambda = lambda / (group_count * group_count - 1.0);
        Some(Self {
            statistic: sum_of_squares / (group_count - 1.0) / (1.0 + 2.0 * (group_count - 2.0) * scaled_lambda),
            distribution: FisherF {
                numerator_df: group_count - 1.0,
                denominator_df: (3.0 * scaled_lambda).recip(),
            },
        })
    }

    /// The probability of a larger statistic if the means are equal.
    pub fn p_value(&self) -> LnProbability {
        self.distribution.tails(self.statistic).upper
    }
}
