//! A test statistic as it was reported.

use std::ops::RangeInclusive;

use super::number::{Relation, RoundedNumber};
use crate::stats::LnProbability;
use crate::stats::dist::{ChiSquared, FisherF, student_t_two_sided_p_value};
use crate::stats::evidence::{Pbic, Penalty};

/// Keeps the Wald statistic finite for a huge report, or for r = 1.
const MAX_WALD_STATISTIC: f64 = 1e300;
/// Corrections for sphericity give fractional degrees of freedom, but none outside this range.
const POSSIBLE_DF: RangeInclusive<f64> = 0.1..=1e10;
/// Below 2⁵³, where doubles still hold every integer.
const MAX_SAMPLE_SIZE: f64 = 1e15;

/// A kind of test, with its degrees of freedom. t, z and r are two-sided.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Test {
    /// Student's t.
    T {
        /// The degrees of freedom.
        df: f64,
    },
    /// Fisher's F.
    F {
        /// The degrees of freedom of the effect.
        numerator_df: f64,
        /// The degrees of freedom of the error.
        denominator_df: f64,
    },
    /// Pearson's χ², or a likelihood ratio.
    ChiSquared {
        /// The degrees of freedom.
        df: f64,
    },
    /// A standard normal statistic.
    Z,
    /// A correlation coefficient.
    R {
        /// The degrees of freedom, n − 2.
        df: f64,
    },
}

impl Test {
    pub(super) fn effect_df(self) -> f64 {
        match self {
            Self::T { .. } | Self::R { .. } | Self::Z => 1.0,
            Self::F { numerator_df, .. } => numerator_df,
            Self::ChiSquared { df } => df,
        }
    }

    fn error_df(self) -> Option<f64> {
        match self {
            Self::T { df } | Self::R { df } => Some(df),
            Self::F { denominator_df, .. } => Some(denominator_df),
            Self::ChiSquared { .. } | Self::Z => None,
        }
    }

    /// Whether the statistic has a sign, and so a direction.
    pub(super) fn is_signed(self) -> bool {
        !matches!(self, Self::F { .. } | Self::ChiSquared { .. })
    }

    /// The statistic on the scale of χ²: t², q F or z².
    fn compute_wald_statistic(self, magnitude: f64) -> f64 {
        let wald = match self {
            Self::T { .. } | Self::Z => magnitude * magnitude,
            Self::R { df } => df * magnitude * magnitude / (1.0 - magnitude * magnitude).max(0.0),
            Self::F { numerator_df, .. } => numerator_df * magnitude,
            Self::ChiSquared { .. } => magnitude,
        };
        wald.min(MAX_WALD_STATISTIC)
    }

    /// The p-value of a statistic whose absolute value is `magnitude`.
    pub fn p_value(self, magnitude: f64) -> LnProbability {
        if matches!(self, Self::R { .. }) && magnitude >= 1.0 {
            return LnProbability::ZERO;
        }
        let wald = self.compute_wald_statistic(magnitude);
        let numerator_df = self.effect_df();
        let Some(denominator_df) = self.error_df() else {
            return ChiSquared { df: numerator_df }.tails(wald).upper;
        };
        if numerator_df == 1.0 {
            return student_t_two_sided_p_value(wald.sqrt(), denominator_df);
        }
        FisherF {
            numerator_df,
            denominator_df,
        }
        .tails(wald / numerator_df)
        .upper
    }

    /// `stated_size`, or else the sample size that the degrees of freedom imply for independent groups.
    pub fn sample_size(self, stated_size: Option<f64>) -> Option<u64> {
        let implied_size = self.error_df().map(|error_df| error_df + self.effect_df() + 1.0);
        let size = stated_size.or(implied_size)?;
        if (2.0..MAX_SAMPLE_SIZE).contains(&size) {
            Some(size.round() as u64)
        } else {
            None
        }
    }

    /// The number of parameters tested.
    pub fn parameters(self) -> u64 {
        (self.effect_df().round() as u64).max(1)
    }

    /// PBIC's penalty for `n` observations in a balanced design, where nᵉ = n/q.
    pub fn penalty(self, statistic: RoundedNumber, n: u64) -> Penalty {
        let q = self.parameters();
        let wald = self.compute_wald_statistic(statistic.ln_magnitude().exp());
        let penalty = Pbic {
            q,
            wald,
            effective_size: n as f64 / q as f64,
        }
        .penalty();
        if self.error_df().is_some() && n > q + 1 {
            penalty.in_linear_model(n, q + 1)
        } else {
            penalty
        }
    }
}

/// A report such as t(28) = 2.20.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ReportedStatistic {
    /// The kind of test.
    pub test: Test,
    /// How the true statistic relates to `value`.
    pub relation: Relation,
    /// The printed number.
    pub value: RoundedNumber,
}

impl ReportedStatistic {
    /// Whether the value and the degrees of freedom lie in their ranges.
    pub(super) fn is_possible(self) -> bool {
        let is_value_in_range = match self.test {
            Test::F { .. } | Test::ChiSquared { .. } => self.value.mantissa >= 0.0,
            Test::R { .. } => self.value.ln_magnitude() <= 0.0,
            Test::T { .. } | Test::Z => true,
        };
        is_value_in_range
            && self.value.mantissa.is_finite()
            && POSSIBLE_DF.contains(&self.test.effect_df())
            && self.test.error_df().is_none_or(|df| POSSIBLE_DF.contains(&df))
    }
}
