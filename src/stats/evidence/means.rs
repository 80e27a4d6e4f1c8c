//! Two means, from summary statistics.

use super::{BayesFactor, Pbic, Penalty};
use crate::stats::dist::{ChiSquared, FisherF, student_t_two_sided_p_value};
use crate::stats::{Error, LnProbability};

/// The statistic is squared, and this limit keeps that far from overflow.
const MAX_STATISTIC: f64 = 1e100;

/// The summary statistics of one group.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sample {
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The number of observations.
    pub size: u64,
}

/// What is assumed of the two variances.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variances {
    /// The variances are unknown but equal: Student's t test.
    Equal,
    /// The variances are unknown and may differ: Welch's t test.
    Unequal,
    /// The standard deviations are those of the populations: the z test.
    Known,
}

/// One group of a test.
#[derive(Debug, Clone, Copy, PartialEq)]
struct ScaledGroup {
    /// In units of the larger standard deviation of the two groups, so that no square overflows.
    variance: f64,
    size: u64,
}

impl ScaledGroup {
    fn new(sample: Sample, max_sd: f64) -> Self {
        Self {
            variance: (sample.sd / max_sd).powi(2),
            size: sample.size,
        }
    }

    fn variance_of_mean(self) -> f64 {
        self.variance / self.size as f64
    }

    fn df(self) -> f64 {
        self.size as f64 - 1.0
    }
}

/// The two-sided test of equal means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TwoMeans {
    /// t or z, for the first mean minus the second.
    pub statistic: f64,
    first: ScaledGroup,
    second: ScaledGroup,
    df: Option<f64>,
}

impl TwoMeans {
    /// Tests whether the two `samples` have equal population means.
    ///
    /// # Errors
    ///
    /// - [`Error::TooFewObservations`] if a sample is empty, or has one observation and an unknown variance.
    /// - [`Error::NoVariance`] if neither standard deviation is positive.
    /// - [`Error::StatisticOverflow`] if the standard error is negligible beside the difference.
    pub fn new(samples: [Sample; 2], variances: Variances) -> Result<Self, Error> {
        let minimum = if variances == Variances::Known { 1 } else { 2 };
        let count = samples[0].size.min(samples[1].size);
        if count < minimum {
            return Err(Error::TooFewObservations {
                parameter: "size",
                count,
                minimum,
            });
        }
        let max_sd = samples[0].sd.max(samples[1].sd);
        if max_sd <= 0.0 {
            return Err(Error::NoVariance { max_sd });
        }
        let mut first = ScaledGroup::new(samples[0], max_sd);
        let mut second = ScaledGroup::new(samples[1], max_sd);
        let df = match variances {
            Variances::Equal => {
                let pooled_df = first.df() + second.df();
                let pooled_variance = (first.df() * first.variance + second.df() * second.variance) / pooled_df;
                first.variance = pooled_variance;
                second.variance = pooled_variance;
                Some(pooled_df)
            }
            Variances::Unequal => Some(compute_welch_df(first, second)),
            Variances::Known => None,
        };
        let standard_error = (first.variance_of_mean() + second.variance_of_mean()).sqrt();
        let statistic = (samples[0].mean - samples[1].mean) / max_sd / standard_error;
        if statistic.is_nan() || statistic.abs() >= MAX_STATISTIC {
            return Err(Error::StatisticOverflow { statistic });
        }
        Ok(Self {
            statistic,
            first,
            second,
            df,
        })
    }

    /// Returns a test with the same sizes and variances, and the given `statistic`.
    pub fn with_statistic(self, statistic: f64) -> Self {
        Self { statistic, ..self }
    }

    /// The degrees of freedom, or `None` for known variances.
    pub fn df(self) -> Option<f64> {
        self.df
    }

    /// The standard error of the difference, in units of the larger standard deviation.
    pub(super) fn compute_scaled_standard_error(self) -> f64 {
        (self.first.variance_of_mean() + self.second.variance_of_mean()).sqrt()
    }

    /// The two-sided p-value.
    pub fn p_value(self) -> LnProbability {
        match self.df {
            Some(df) => student_t_two_sided_p_value(self.statistic, df),
            None => ChiSquared { df: 1.0 }.tails(self.statistic * self.statistic).upper,
        }
    }

    /// The positive statistic whose two-sided p-value is `p`.
    pub fn critical_value(self, p: LnProbability) -> f64 {
        let Some(df) = self.df else {
            return ChiSquared { df: 1.0 }.inverse_sf(p).sqrt();
        };
        let distribution = FisherF {
            numerator_df: 1.0,
            denominator_df: df,
        };
        distribution.inverse_sf(p).sqrt()
    }

    /// The effective sample size and PBIC's constant.
    pub fn pbic(self) -> Pbic {
        let variances = [self.first.variance, self.second.variance];
        Pbic::of_difference(self.statistic.powi(2), variances, [self.first.size, self.second.size])
    }

    /// The penalty of eqs. 7 and 12.
    pub fn penalty(self) -> Penalty {
        let penalty = self.pbic().penalty();
        if self.df.is_some() {
            penalty.in_linear_model(self.first.size + self.second.size, 2)
        } else {
            penalty
        }
    }

    /// The Bayes factor for a difference with prior N(0, σ²/τ₀), where σ² is the mean of the two variances.
    ///
    /// With κ = 1 + σ²/(τ₀ d), BF₀₁ = √κ ((t²/κ + ν)/(t² + ν))^((ν + 1)/2). It is exact for equal and for
    /// known variances. With Welch's t and ν it is an approximation.
    pub fn bayes_factor(self, tau0: f64) -> BayesFactor {
        let squared_statistic = self.statistic.powi(2);
        let mean_variance = self.first.variance.midpoint(self.second.variance);
        let difference_variance = self.first.variance_of_mean() + self.second.variance_of_mean();
        // κ − 1, kept apart from the 1 so that a small value keeps its digits.
        let variance_ratio = mean_variance / (tau0 * difference_variance);
        let kappa = 1.0 + variance_ratio;
        let shrunk_square = squared_statistic * variance_ratio / kappa;
        let deviance = match self.df {
            Some(df) => (df + 1.0) * (shrunk_square / (squared_statistic / kappa + df)).ln_1p(),
            None => shrunk_square,
        };
        BayesFactor {
            ln_01: (variance_ratio.ln_1p() - deviance) / 2.0,
        }
    }
}

/// The Welch–Satterthwaite degrees of freedom.
fn compute_welch_df(first: ScaledGroup, second: ScaledGroup) -> f64 {
    let numerator = (first.variance_of_mean() + second.variance_of_mean()).powi(2);
    let denominator = first.variance_of_mean().powi(2) / first.df() + second.variance_of_mean().powi(2) / second.df();
    numerator / denominator
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::assert_close;

    #[test]
    fn critical_value_inverts_the_p_value() {
        let first = Sample {
            mean: 54.0,
            sd: 4.0,
            size: 12,
        };
        let second = Sample {
            mean: 49.0,
            sd: 11.0,
            size: 60,
        };
        for variances in [Variances::Equal, Variances::Unequal, Variances::Known] {
            let test = TwoMeans::new([first, second], variances).unwrap();
            assert_close(test.critical_value(test.p_value()), test.statistic, 1e-9);
        }
    }
}
