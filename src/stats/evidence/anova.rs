//! The balanced one-way layout.

use super::{Pbic, Penalty};
use crate::stats::dist::{FisherF, Tails};
use crate::stats::{Error, Level, LnProbability, solve};

/// An F test needs two groups to compare, and two observations in each to estimate the variance.
const MIN_GROUP_COUNT: u64 = 2;
const MIN_GROUP_SIZE: u64 = 2;

/// A one-way layout of k groups with r observations each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Anova {
    group_count: u64,
    group_size: u64,
}

impl Anova {
    /// The largest group size that [`Self::find_group_size_for_power`] tries.
    pub const MAX_GROUP_SIZE: u64 = 1_000_000_000;

    /// Creates a layout of `group_count` groups with `group_size` observations each.
    ///
    /// # Errors
    ///
    /// [`Error::TooFewObservations`] if either argument is below 2.
    pub fn new(group_count: u64, group_size: u64) -> Result<Self, Error> {
        if group_count < MIN_GROUP_COUNT {
            return Err(Error::TooFewObservations {
                parameter: "group_count",
                count: group_count,
                minimum: MIN_GROUP_COUNT,
            });
        }
        if group_size < MIN_GROUP_SIZE {
            return Err(Error::TooFewObservations {
                parameter: "group_size",
                count: group_size,
                minimum: MIN_GROUP_SIZE,
            });
        }
        Ok(Self {
            group_count,
            group_size,
        })
    }

    /// Returns this layout with `group_size` observations per group, or 2 if `group_size` is smaller.
    pub fn resized(self, group_size: u64) -> Self {
        Self {
            group_size: group_size.max(MIN_GROUP_SIZE),
            ..self
        }
    }

    /// The number of groups, k.
    pub fn group_count(self) -> u64 {
        self.group_count
    }

    /// The number of observations in each group, r.
    pub fn per_group(self) -> u64 {
        self.group_size
    }

    fn total_size(self) -> u64 {
        self.group_count * self.group_size
    }

    /// The distribution of the F statistic under H₀.
    pub fn null_distribution(self) -> FisherF {
        FisherF {
            numerator_df: (self.group_count - 1) as f64,
            denominator_df: (self.total_size() - self.group_count) as f64,
        }
    }

    /// The power (`upper`) and the type II error rate (`lower`) of the test at `level`. `effect_size` is Cohen's f.
    pub fn power(self, effect_size: f64, level: LnProbability) -> Tails {
        let distribution = self.null_distribution();
        let noncentrality = self.total_size() as f64 * effect_size * effect_size;
        distribution.noncentral_tails(distribution.inverse_sf(level), noncentrality)
    }

    /// Returns this layout with the smallest group size that detects Cohen's f = `effect_size` with `power` at `alpha`.
    ///
    /// # Errors
    ///
    /// [`Error::EffectTooSmall`] if [`Self::MAX_GROUP_SIZE`] does not reach `power`.
    pub fn find_group_size_for_power(self, power: Level, effect_size: f64, alpha: Level) -> Result<Self, Error> {
        let has_power = |size: u64| self.resized(size).power(effect_size, alpha.into()).upper.get() >= power.get();
        let mut max_size = MIN_GROUP_SIZE;
        while !has_power(max_size) {
            if max_size == Self::MAX_GROUP_SIZE {
                return Err(Error::EffectTooSmall {
                    effect_size,
                    max_group_size: Self::MAX_GROUP_SIZE,
                });
            }
            max_size = (2 * max_size).min(Self::MAX_GROUP_SIZE);
        }
        let min_size = (max_size / 2).max(MIN_GROUP_SIZE);
        Ok(self.resized(solve::find_partition_point(min_size..max_size, has_power)))
    }

    /// The penalty with b = r^(k − 1)/k, from groups coded 0 and 1.
    pub fn penalty(self) -> Penalty {
        let parameter_count = self.group_count - 1;
        let ln_b = parameter_count as f64 * (self.group_size as f64).ln() - (self.group_count as f64).ln();
        Penalty::of_determinant(parameter_count, ln_b).in_linear_model(self.total_size(), self.group_count)
    }

    /// PBIC before any data are observed, with nᵉ = kr/(k − 1).
    fn planning_pbic(self) -> Pbic {
        let parameter_count = self.group_count - 1;
        Pbic {
            q: parameter_count,
            wald: 0.0,
            effective_size: self.total_size() as f64 / parameter_count as f64,
        }
    }

    /// The planning penalty of PBIC: (k − 1)(ln(1 + nᵉ) + ln 2).
    pub fn pbic_penalty(self) -> Penalty {
        self.planning_pbic()
            .penalty()
            .in_linear_model(self.total_size(), self.group_count)
    }

    /// The penalty of Pérez et al. (2022), which adds PBIC's constant to ln b. It depends on the coding of the groups.
    pub fn published_pbic_penalty(self) -> Penalty {
        self.penalty().with_constant(self.planning_pbic().constant())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::to_level;

    #[test]
    fn group_sizes_for_a_medium_effect_match_the_standard_power_analysis() {
        for (group_count, expected_size) in [(2, 64), (5, 40), (10, 26)] {
            let layout = Anova::new(group_count, 2).unwrap();
            let reference = layout.find_group_size_for_power(to_level(0.8), 0.25, Level::FIVE_PERCENT);
            assert_eq!(reference.unwrap().per_group(), expected_size);
        }
    }

    #[test]
    fn zero_effect_never_reaches_the_power() {
        let layout = Anova::new(2, 2).unwrap();
        let result = layout.find_group_size_for_power(to_level(0.8), 0.0, Level::FIVE_PERCENT);
        assert!(matches!(result, Err(Error::EffectTooSmall { .. })), "{result:?}");
    }
}
