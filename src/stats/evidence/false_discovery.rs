//! The false discovery rate of t tests, after Sellke, Bayarri and Berger (2001).

use std::ops::Range;

use rand_distr::{ChiSquared, Distribution, StandardNormal};

use super::Anova;
use crate::stats::{Error, LnProbability, random};

/// The p-values with `low` < p ≤ `high`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PValueInterval {
    /// The open lower end.
    pub low: LnProbability,
    /// The closed upper end.
    pub high: LnProbability,
}

/// Two-group t tests, half of which have a true null.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Experiments {
    design: Anova,
    effect: f64,
}

/// The numbers of results in a batch whose p-value fell in an interval.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct DiscoveryCounts {
    /// Those whose null is true.
    pub false_discoveries: u64,
    /// Those with a real effect.
    pub true_discoveries: u64,
}

impl Experiments {
    /// Creates tests of two groups of `group_size`, whose means differ by 0 or by `effect` standard deviations.
    ///
    /// # Errors
    ///
    /// [`Error::TooFewObservations`] if `group_size` is below 2.
    pub fn new(group_size: u64, effect: f64) -> Result<Self, Error> {
        let design = Anova::new(2, group_size)?;
        Ok(Self { design, effect })
    }

    /// The difference of means under H₁, in standard deviations.
    pub fn effect(self) -> f64 {
        self.effect
    }

    /// The layout of one experiment.
    pub fn design(self) -> Anova {
        self.design
    }

    /// Returns these experiments with `group_size` observations per group, or 2 if `group_size` is smaller.
    pub fn resized(self, group_size: u64) -> Self {
        Self {
            design: self.design.resized(group_size),
            ..self
        }
    }

    /// The probability that a real effect gives a p-value in `interval`.
    pub fn power(self, interval: PValueInterval) -> f64 {
        let cohens_f = self.effect / 2.0;
        let at_low = self.design.power(cohens_f, interval.low);
        let at_high = self.design.power(cohens_f, interval.high);
        // Subtracting the smaller pair of tails limits cancellation.
        let difference = if at_high.upper < at_low.lower {
            at_high.upper.get() - at_low.upper.get()
        } else {
            at_low.lower.get() - at_high.lower.get()
        };
        difference.max(0.0)
    }

    /// The exact proportion of true nulls among the results in `interval`, or `None` if `interval` is empty.
    pub fn false_discovery_rate(self, interval: PValueInterval) -> Option<LnProbability> {
        let null_probability = interval.high.ln().exp() - interval.low.ln().exp();
        if null_probability <= 0.0 {
            return None;
        }
        let true_discovery_odds = self.power(interval).max(f64::MIN_POSITIVE) / null_probability;
        Some(LnProbability::from_ln(-true_discovery_odds.ln_1p()))
    }

    /// Prepares a simulation that counts the results in each of `intervals`.
    ///
    /// The returned function takes `batch_index` and `pair_count`, and simulates `pair_count` true nulls and as many
    /// real effects. It samples the sufficient statistics, so its cost does not depend on the group size.
    pub fn simulation<const N: usize>(
        self,
        intervals: [PValueInterval; N],
        seed: u64,
    ) -> impl Fn(u64, u64) -> [DiscoveryCounts; N] {
        let group_size = self.design.per_group();
        let ratio_ranges = intervals.map(|interval| self.compute_ratio_range(interval));
        let residual_df = self.design.null_distribution().denominator_df;
        let residuals = ChiSquared::new(residual_df).expect("residual_df is at least 2");
        let noncentrality = self.effect * (group_size as f64 / 2.0).sqrt();
        move |batch_index, pair_count| {
            let mut rng = random::create_seeded_rng(seed, &[group_size, batch_index]);
            let mut sample_ratio = |mean: f64| {
                let noise: f64 = StandardNormal.sample(&mut rng);
                (mean + noise).powi(2) / residuals.sample(&mut rng)
            };
            let mut batch_counts = [DiscoveryCounts::default(); N];
            for _ in 0..pair_count {
                let null_ratio = sample_ratio(0.0);
                let effect_ratio = sample_ratio(noncentrality);
                for (counts, range) in batch_counts.iter_mut().zip(&ratio_ranges) {
                    counts.false_discoveries += u64::from(range.contains(&null_ratio));
                    counts.true_discoveries += u64::from(range.contains(&effect_ratio));
                }
            }
            batch_counts
        }
    }

    /// The ratios of the between-group to the residual sum of squares that give a p-value in `interval`.
    fn compute_ratio_range(self, interval: PValueInterval) -> Range<f64> {
        let distribution = self.design.null_distribution();
        let compute_ratio = |p| distribution.inverse_sf(p) / distribution.denominator_df;
        compute_ratio(interval.high)..compute_ratio(interval.low)
    }
}

/// The median proportion of false discoveries over the `batches` that made a discovery, or `None` if none did.
pub fn compute_median_false_discovery_rate(batches: impl Iterator<Item = DiscoveryCounts>) -> Option<f64> {
    let mut rates = Vec::new();
    for counts in batches {
        let discovery_count = counts.false_discoveries + counts.true_discoveries;
        if discovery_count > 0 {
            rates.push(counts.false_discoveries as f64 / discovery_count as f64);
        }
    }
    if rates.is_empty() {
        return None;
    }
    rates.sort_by(f64::total_cmp);
    let lower_median = rates[(rates.len() - 1) / 2];
    let upper_median = rates[rates.len() / 2];
    Some(upper_median.midpoint(lower_median))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_counts(false_discoveries: u64, true_discoveries: u64) -> DiscoveryCounts {
        DiscoveryCounts {
            false_discoveries,
            true_discoveries,
        }
    }

    #[test]
    fn median_ignores_batches_without_discoveries() {
        let batches = [create_counts(3, 1), create_counts(0, 0), create_counts(0, 4)];
        assert_eq!(compute_median_false_discovery_rate(batches.into_iter()), Some(0.375));
        assert_eq!(
            compute_median_false_discovery_rate([create_counts(0, 0)].into_iter()),
            None
        );
    }
}
