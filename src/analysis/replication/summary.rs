//! A result as a paper summarises it, and the z or t test that it amounts to.

use crate::stats::replication::{OriginalResult, convert_p_to_statistic};
use crate::stats::{Bounds, Level, LnProbability};

/// The scale of an estimate. Inference is on a transformed scale, where the null value is 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SummaryScale {
    Difference,
    /// Analysed as its logarithm.
    Ratio,
    /// Analysed as Fisher's z.
    Correlation,
    /// The summary has no estimate, so the unit is the original's standard error.
    StandardErrors,
}

impl SummaryScale {
    fn transform(self, value: f64) -> f64 {
        match self {
            Self::Difference | Self::StandardErrors => value,
            Self::Ratio => value.ln(),
            Self::Correlation => value.atanh(),
        }
    }

    pub fn back_transform(self, value: f64) -> f64 {
        match self {
            Self::Difference | Self::StandardErrors => value,
            Self::Ratio => value.exp(),
            Self::Correlation => value.tanh(),
        }
    }
}

/// A `df` of `None` stands for a normally distributed estimate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ResultSummary {
    T {
        t: f64,
        df: f64,
    },
    Z {
        z: f64,
    },
    Correlation {
        r: f64,
        df: f64,
    },
    /// With one numerator degree of freedom.
    F {
        f: f64,
        df: f64,
    },
    /// With one degree of freedom.
    ChiSquared {
        value: f64,
    },
    /// Two-sided.
    PValue(LnProbability),
    /// For a ratio, `se` is that of its logarithm.
    Estimate {
        estimate: f64,
        se: f64,
        scale: SummaryScale,
        df: Option<f64>,
    },
    Interval(IntervalSummary),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct IntervalSummary {
    pub estimate: Option<f64>,
    pub low: f64,
    pub high: f64,
    pub confidence: Level,
    pub scale: SummaryScale,
    pub df: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SummaryError {
    PerfectCorrelation,
    NonPositiveEstimate { estimate: f64 },
    NonPositiveLimit { low: f64 },
    EmptyInterval { low: f64, high: f64 },
    EstimateOutsideInterval { estimate: f64, low: f64, high: f64 },
}

/// An estimate and its standard error, on the transformed scale.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SummaryEffect {
    pub value: f64,
    pub se: f64,
    pub df: Option<f64>,
    pub scale: SummaryScale,
}

impl SummaryEffect {
    pub fn to_original(self) -> OriginalResult {
        OriginalResult::from_statistic(self.value / self.se, self.df)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SummaryTest {
    pub original: OriginalResult,
    pub effect: SummaryEffect,
    /// Whether an interval's midpoint replaced its estimate, which contradicted the interval on significance.
    pub uses_midpoint: bool,
}

impl SummaryTest {
    fn from_effect(effect: SummaryEffect) -> Self {
        Self {
            original: effect.to_original(),
            effect,
            uses_midpoint: false,
        }
    }

    fn from_statistic(statistic: f64, df: Option<f64>) -> Self {
        Self::from_effect(SummaryEffect {
            value: statistic,
            se: 1.0,
            df,
            scale: SummaryScale::StandardErrors,
        })
    }
}

impl ResultSummary {
    /// # Errors
    ///
    /// [`SummaryError`] if the figures describe no test.
    pub fn to_test(self) -> Result<SummaryTest, SummaryError> {
        match self {
            Self::T { t, df } => Ok(SummaryTest::from_statistic(t, Some(df))),
            Self::Z { z } => Ok(SummaryTest::from_statistic(z, None)),
            Self::F { f, df } => Ok(SummaryTest::from_statistic(f.sqrt(), Some(df))),
            Self::ChiSquared { value } => Ok(SummaryTest::from_statistic(value.sqrt(), None)),
            Self::PValue(p) => {
                let original = OriginalResult::from_p(p);
                Ok(SummaryTest {
                    original,
                    ..SummaryTest::from_statistic(original.statistic(), None)
                })
            }
            Self::Correlation { r, df } => convert_correlation(r, df),
            Self::Estimate {
                estimate,
                se,
                scale,
                df,
            } => {
                if scale == SummaryScale::Ratio && estimate <= 0.0 {
                    return Err(SummaryError::NonPositiveEstimate { estimate });
                }
                let value = scale.transform(estimate);
                Ok(SummaryTest::from_effect(SummaryEffect { value, se, df, scale }))
            }
            Self::Interval(interval) => convert_interval(interval),
        }
    }
}

/// The test is t = r √(df/(1 − r²)). Fisher's z has the variance 1/(n − 3), where n = df + 2.
fn convert_correlation(r: f64, df: f64) -> Result<SummaryTest, SummaryError> {
    if r.abs() >= 1.0 {
        return Err(SummaryError::PerfectCorrelation);
    }
    Ok(SummaryTest {
        original: OriginalResult::from_t(r * (df / (1.0 - r * r)).sqrt(), df),
        effect: SummaryEffect {
            value: r.atanh(),
            se: (df - 1.0).max(1.0).sqrt().recip(),
            df: None,
            scale: SummaryScale::Correlation,
        },
        uses_midpoint: false,
    })
}

/// SE = width/(2 × quantile), on the transformed scale.
fn convert_interval(interval: IntervalSummary) -> Result<SummaryTest, SummaryError> {
    let IntervalSummary {
        low, high, scale, df, ..
    } = interval;
    if scale == SummaryScale::Ratio && low <= 0.0 {
        return Err(SummaryError::NonPositiveLimit { low });
    }
    if scale == SummaryScale::Correlation && low.abs().max(high.abs()) >= 1.0 {
        return Err(SummaryError::PerfectCorrelation);
    }
    let limits = Bounds::between(scale.transform(low), scale.transform(high));
    let quantile = convert_p_to_statistic(LnProbability::from_ln((-interval.confidence.get()).ln_1p()), df);
    let se = limits.width() / (2.0 * quantile);
    if low >= high || !se.is_normal() {
        return Err(SummaryError::EmptyInterval { low, high });
    }
    let mut value = limits.lower.midpoint(limits.upper);
    let mut uses_midpoint = false;
    if let Some(estimate) = interval.estimate {
        if !(low..=high).contains(&estimate) {
            return Err(SummaryError::EstimateOutsideInterval { estimate, low, high });
        }
        // Rounding, or an interval that is not a Wald interval, can put estimate/SE on the other side of the quantile.
        let excludes_null = limits.lower >= 0.0 || limits.upper <= 0.0;
        let transformed = scale.transform(estimate);
        uses_midpoint = excludes_null != (transformed.abs() >= quantile * se) && transformed != value;
        if !uses_midpoint {
            value = transformed;
        }
    }
    Ok(SummaryTest {
        uses_midpoint,
        ..SummaryTest::from_effect(SummaryEffect { value, se, df, scale })
    })
}
