//! The sample sizes for a comparison of two prevalences, each measured under its own design.

use super::Design;
use crate::stats::dist::{clopper_pearson, normal_cdf, normal_inverse_sf};
use crate::stats::{Level, Probability};

/// The normal approximation is not used for a smaller arm.
const MIN_ARM_SIZE: u64 = 10;
/// The search multiplies the total size by this factor at each step.
const SIZE_GROWTH_FACTOR: f64 = 1.005;

/// An arm's design, and the probability of a yes that is expected in it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlannedArm {
    /// How the arm is asked.
    pub design: Design,
    /// P, the probability of a yes.
    pub yes_probability: Probability,
}

impl PlannedArm {
    /// The expectation of the unbiased estimator of the prevalence.
    pub fn compute_mean(self) -> f64 {
        self.design.unconstrained_prevalence(self.yes_probability.get())
    }

    /// σ = √(P (1 − P)) / |a − b|.
    fn compute_unit_sd(self) -> f64 {
        let p = self.yes_probability.get();
        (p * (1.0 - p)).sqrt() / self.design.slope().abs()
    }

    /// The distance from the estimate to its exact limit at the expected count, on the side of the sign of `direction`.
    fn compute_margin(self, n: u64, confidence: Level, direction: f64) -> f64 {
        let yes_count = (n as f64 * self.yes_probability.get()).round() as u64;
        let bounds = clopper_pearson(yes_count, n - yes_count, confidence);
        let limit = if direction * self.design.slope() > 0.0 {
            bounds.upper
        } else {
            bounds.lower
        };
        ((limit - yes_count as f64 / n as f64) / self.design.slope()).abs()
    }
}

/// The number of respondents in each arm.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ArmSizes {
    /// n₁.
    pub first: u64,
    /// n₂.
    pub second: u64,
}

impl ArmSizes {
    /// n₁ + n₂.
    pub fn total(self) -> u64 {
        self.first + self.second
    }
}

/// A two-sided test that rejects if the MOVER interval of the difference excludes 0, under simple random sampling.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ArmComparison {
    /// The minuend of the difference.
    pub first: PlannedArm,
    /// The subtrahend of the difference.
    pub second: PlannedArm,
    /// The two-sided significance level.
    pub alpha: Level,
}

impl ArmComparison {
    /// The expected difference of the estimates, δ.
    pub fn compute_difference(self) -> f64 {
        self.first.compute_mean() - self.second.compute_mean()
    }

    /// Φ((|δ| − m) / SE), where m is the interval's margin towards 0 at the expected counts.
    pub fn approximate_power(self, sizes: ArmSizes) -> f64 {
        let difference = self.compute_difference();
        let confidence = Level::new_clamped(1.0 - self.alpha.get());
        let first_margin = self.first.compute_margin(sizes.first, confidence, -difference);
        let second_margin = self.second.compute_margin(sizes.second, confidence, difference);
        let first_se = self.first.compute_unit_sd() / (sizes.first as f64).sqrt();
        let second_se = self.second.compute_unit_sd() / (sizes.second as f64).sqrt();
        normal_cdf((difference.abs() - first_margin.hypot(second_margin)) / first_se.hypot(second_se))
    }

    /// The sizes for `power` with Neyman's allocation, n₁ / n₂ = σ₁ / σ₂. `None` if the total exceeds `max_total`.
    ///
    /// The search ascends from the Wald test's total, ((z₁₋α/₂ + z₁₋β) (σ₁ + σ₂) / δ)².
    pub fn find_sizes(self, power: Level, max_total: u64) -> Option<ArmSizes> {
        let first_sd = self.first.compute_unit_sd();
        let sd_sum = first_sd + self.second.compute_unit_sd();
        let first_fraction = first_sd / sd_sum;
        let z_sum = normal_inverse_sf(self.alpha.get() / 2.0) + normal_inverse_sf(1.0 - power.get());
        let mut total = (z_sum * sd_sum / self.compute_difference()).powi(2).max(1.0);
        while total <= max_total as f64 {
            let sizes = ArmSizes {
                first: ((total * first_fraction).ceil() as u64).max(MIN_ARM_SIZE),
                second: ((total * (1.0 - first_fraction)).ceil() as u64).max(MIN_ARM_SIZE),
            };
            if self.approximate_power(sizes) >= power.get() {
                return Some(sizes);
            }
            total *= SIZE_GROWTH_FACTOR;
        }
        None
    }
}
