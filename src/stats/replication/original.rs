//! The test result that a forecast starts from.

use crate::stats::dist::{ChiSquared, FisherF, student_t_two_sided_p_value};
use crate::stats::{Level, LnProbability};

/// Larger statistics are clamped to this, so that their squares stay finite. No forecast changes.
const MAX_STATISTIC: f64 = 1e100;
/// A p-value within this relative distance of α equals α. It covers the round trip from p to a statistic and back.
const LEVEL_TOLERANCE: f64 = 1e-9;

/// A repeat's degrees of freedom are clamped to this, where t and z probabilities differ by about 10⁻⁹.
const MAX_REPEAT_DF: f64 = 1e9;

/// A two-sided z or t test. The sign of the statistic is dropped: "the same direction" is that of the original.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OriginalResult {
    statistic: f64,
    df: Option<f64>,
    /// n − df, which a repeat of any size shares.
    parameter_count: f64,
    p: LnProbability,
}

impl OriginalResult {
    /// From a standard normal statistic, such as an estimate over its standard error. `z` must not be NaN.
    pub fn from_z(z: f64) -> Self {
        let statistic = z.abs().min(MAX_STATISTIC);
        Self {
            statistic,
            df: None,
            parameter_count: 0.0,
            p: ChiSquared { df: 1.0 }.tails(statistic * statistic).upper,
        }
    }

    /// From Student's t, with `df` ≥ 1. The design is taken to have two parameters, as two groups or a correlation do.
    pub fn from_t(t: f64, df: f64) -> Self {
        let statistic = t.abs().min(MAX_STATISTIC);
        Self {
            statistic,
            df: Some(df),
            parameter_count: 2.0,
            p: student_t_two_sided_p_value(statistic, df),
        }
    }

    /// From a t statistic with `df` degrees of freedom, or from a z statistic if `df` is `None`.
    pub fn from_statistic(statistic: f64, df: Option<f64>) -> Self {
        match df {
            Some(df) => Self::from_t(statistic, df),
            None => Self::from_z(statistic),
        }
    }

    /// From a two-sided p-value, which is read as that of a z test.
    pub fn from_p(p: LnProbability) -> Self {
        Self {
            statistic: convert_p_to_statistic(p, None),
            df: None,
            parameter_count: 0.0,
            p,
        }
    }

    /// Marks a t test as one of a single sample or of pairs, if `sample_size` is df + 1.
    pub fn with_sample_size(mut self, sample_size: u64) -> Self {
        if self.df == Some(sample_size as f64 - 1.0) {
            self.parameter_count = 1.0;
        }
        self
    }

    /// The result of the same test that has the two-sided p-value `p`.
    pub fn with_p_value(self, p: LnProbability) -> Self {
        Self {
            statistic: convert_p_to_statistic(p, self.df),
            p,
            ..self
        }
    }

    /// |z| or |t|.
    pub fn statistic(self) -> f64 {
        self.statistic
    }

    /// The degrees of freedom of a t test.
    pub fn df(self) -> Option<f64> {
        self.df
    }

    /// The two-sided p-value.
    pub fn p_value(self) -> LnProbability {
        self.p
    }

    /// The |z| with the same p-value.
    pub fn equivalent_z(self) -> f64 {
        match self.df {
            Some(_) => convert_p_to_statistic(self.p, None),
            None => self.statistic,
        }
    }

    /// Whether p ≤ `alpha`.
    pub fn is_significant(self, alpha: Level) -> bool {
        self.p.ln() <= alpha.get().ln() + LEVEL_TOLERANCE
    }

    /// The degrees of freedom of a t test on `size_ratio` times as many observations, and at least 1.
    pub fn repeat_df(self, size_ratio: f64) -> Option<f64> {
        let df = self.df?;
        Some((size_ratio * (df + self.parameter_count) - self.parameter_count).clamp(1.0, MAX_REPEAT_DF))
    }

    /// The size ratio that leaves a t test one degree of freedom. It is 0 for a z test.
    pub fn min_size_ratio(self) -> f64 {
        self.df
            .map_or(0.0, |df| (1.0 + self.parameter_count) / (df + self.parameter_count))
    }
}

/// The |t| with `df` degrees of freedom, or the |z| if `df` is `None`, whose two-sided p-value is `p`.
pub fn convert_p_to_statistic(p: LnProbability, df: Option<f64>) -> f64 {
    let square = match df {
        Some(denominator_df) => FisherF {
            numerator_df: 1.0,
            denominator_df,
        }
        .inverse_sf(p),
        None => ChiSquared { df: 1.0 }.inverse_sf(p),
    };
    square.sqrt().min(MAX_STATISTIC)
}
