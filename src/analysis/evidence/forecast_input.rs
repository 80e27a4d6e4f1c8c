//! A test of one parameter, restated as the two-sided test that a replication forecast needs.

use crate::stats::evidence::reported::Test;
use crate::stats::replication::{Agreement, EffectModel, OriginalResult, RepeatForecast, predict_agreement};
use crate::stats::{Alternative, Level, LnProbability, Probability};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ForecastStatistic {
    T {
        t: f64,
        df: f64,
    },
    Z(f64),
    /// Two-sided.
    PValue(LnProbability),
}

impl ForecastStatistic {
    /// The t or z that is equivalent to `value`. `None` if `test` has several numerator df, or fewer than 1 error df.
    pub fn from_test(test: Test, value: f64) -> Option<Self> {
        let statistic = match test {
            Test::T { df } => Self::T { t: value, df },
            Test::R { df } => Self::T {
                t: value * (df / (1.0 - value * value)).sqrt(),
                df,
            },
            Test::F {
                numerator_df: 1.0,
                denominator_df,
            } => Self::T {
                t: value.sqrt(),
                df: denominator_df,
            },
            Test::Z => Self::Z(value),
            Test::ChiSquared { df: 1.0 } => Self::Z(value.sqrt()),
            Test::F { .. } | Test::ChiSquared { .. } => return None,
        };
        let is_valid = match statistic {
            Self::T { t, df } => t.is_finite() && df >= 1.0,
            Self::Z(_) | Self::PValue(_) => value.is_finite(),
        };
        is_valid.then_some(statistic)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ForecastInput {
    pub statistic: ForecastStatistic,
    /// Two-sided.
    pub alpha: Level,
}

impl ForecastInput {
    /// A one-sided test at `alpha` has the critical value of a two-sided test at 2 × `alpha`. `None` if that is no level.
    pub fn from_one_sided_test(statistic: ForecastStatistic, alpha: Level) -> Option<Self> {
        let alpha = Level::new(2.0 * alpha.get()).ok()?;
        Some(Self { statistic, alpha })
    }

    /// `None` for a one-sided `p` above 1/2, whose doubling gives no two-sided p-value.
    pub fn from_p_value(p: LnProbability, alternative: Alternative, alpha: Level) -> Option<Self> {
        if alternative == Alternative::TwoSided {
            let statistic = ForecastStatistic::PValue(p);
            return Some(Self { statistic, alpha });
        }
        if p.get() > 0.5 {
            return None;
        }
        Self::from_one_sided_test(ForecastStatistic::PValue(p.doubled()), alpha)
    }

    fn to_original_result(self) -> OriginalResult {
        match self.statistic {
            ForecastStatistic::T { t, df } => OriginalResult::from_t(t, df),
            ForecastStatistic::Z(z) => OriginalResult::from_z(z),
            ForecastStatistic::PValue(p) => OriginalResult::from_p(p),
        }
    }

    pub fn is_significant(self) -> bool {
        self.to_original_result().is_significant(self.alpha)
    }

    /// The probability that a repeat of the same size agrees, at face value and after shrinkage.
    pub fn predict_agreement(self) -> Agreement {
        predict_agreement(self.to_original_result(), self.alpha)
    }

    /// The second of these alone, which needs no numerical integration.
    pub fn predict_shrunk_agreement(self) -> Probability {
        RepeatForecast::new(self.to_original_result(), EffectModel::Shrunk, self.alpha).agreement(1.0)
    }
}
