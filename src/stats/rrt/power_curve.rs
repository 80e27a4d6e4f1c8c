//! Exact power at consecutive sample sizes, in constant time for each.

use super::ExactTest;
use crate::stats::dist::{Binomial, Discrete};
use crate::stats::{Alternative, Probability};

/// Rounding errors accumulate, so the tails are recomputed at every multiple of this sample size.
const RECOMPUTE_INTERVAL: u64 = 4096;
/// A running tail within this relative distance of its level is recomputed before it decides the critical value.
const RECOMPUTE_TOLERANCE: f64 = 1e-8;
/// A subtraction that leaves less than this fraction of a tail has lost too many digits to cancellation.
const CANCELLATION_RATIO: f64 = 1e-3;
/// A smaller mass is flushed to 0: subnormal arithmetic is slow, and the mass no longer affects the tail.
const MIN_MASS: f64 = 1e-305;

/// The upper tail of one binomial distribution, from a critical value c.
#[derive(Clone, Copy)]
struct RunningTail {
    success_probability: f64,
    /// P(Y ≥ c).
    probability: f64,
    /// P(Y = c − 1).
    boundary_mass: f64,
}

impl RunningTail {
    fn new(n: u64, success_probability: Probability, critical_value: u64) -> Self {
        let distribution = Binomial::new(n, success_probability);
        Self {
            success_probability: success_probability.get(),
            probability: distribution.at_least(critical_value).ln().exp(),
            boundary_mass: distribution.pmf(critical_value - 1).ln().exp(),
        }
    }

    /// P(Y ≥ c) after one more trial, which adds p P(Y = c − 1).
    fn next_probability(&self) -> f64 {
        self.probability + self.success_probability * self.boundary_mass
    }

    fn scale_boundary_mass(&mut self, factor: f64) {
        let mass = self.boundary_mass * factor;
        self.boundary_mass = if mass < MIN_MASS { 0.0 } else { mass };
    }
}

/// One side of a rejection region. A lower tail is stored as the upper tail of the no answers.
#[derive(Clone, Copy)]
struct RejectionTail {
    critical_value: u64,
    null: RunningTail,
    alternative: RunningTail,
}

impl RejectionTail {
    fn new(n: u64, critical_value: u64, null: Probability, alternative: Probability) -> Self {
        Self {
            critical_value,
            null: RunningTail::new(n, null, critical_value),
            alternative: RunningTail::new(n, alternative, critical_value),
        }
    }

    /// Advances from `n` − 1 to `n` trials. The critical value increases by 1 if the null tail would exceed `level`.
    ///
    /// Returns whether rounding error requires a recomputation.
    fn advance_to(&mut self, n: u64, level: f64) -> bool {
        let null_probability = self.null.next_probability();
        let is_near_level = (null_probability - level).abs() < RECOMPUTE_TOLERANCE * level;
        if null_probability > level {
            self.increment_critical_value(n);
            let has_cancellation =
                self.critical_value <= n && self.null.probability < CANCELLATION_RATIO * null_probability;
            return is_near_level || has_cancellation;
        }
        let coefficient_ratio = n as f64 / (n as f64 + 1.0 - self.critical_value as f64);
        for tail in [&mut self.null, &mut self.alternative] {
            tail.probability = tail.next_probability();
            tail.scale_boundary_mass(coefficient_ratio * (1.0 - tail.success_probability));
        }
        is_near_level
    }

    /// Advances to `n` trials and the next critical value.
    fn increment_critical_value(&mut self, n: u64) {
        let coefficient_ratio = n as f64 / self.critical_value as f64;
        self.critical_value += 1;
        let is_empty = self.critical_value > n;
        for tail in [&mut self.null, &mut self.alternative] {
            let probability = tail.next_probability();
            tail.scale_boundary_mass(coefficient_ratio * tail.success_probability);
            tail.probability = if is_empty {
                0.0
            } else {
                probability - tail.boundary_mass
            };
        }
    }
}

/// An infinite iterator over (n, power) at consecutive sample sizes n.
pub struct PowerCurve {
    test: ExactTest,
    /// P(yes) under H₁.
    yes_probability: Probability,
    tail_level: f64,
    n: u64,
    tails: Vec<RejectionTail>,
}

impl PowerCurve {
    /// The power of `test` at the true `prevalence`, from sample size `n`. An `n` of 0 is treated as 1.
    pub fn starting_at(n: u64, test: ExactTest, prevalence: Probability) -> Self {
        Self::from_yes_probability(n, test, test.design.yes_probability(prevalence))
    }

    /// As [`Self::starting_at`], when each answer is a yes with `yes_probability`.
    pub(super) fn from_yes_probability(n: u64, test: ExactTest, yes_probability: Probability) -> Self {
        let mut curve = Self {
            test,
            yes_probability,
            tail_level: test.tail_level(),
            n: n.max(1),
            tails: Vec::new(),
        };
        curve.recompute_tails();
        curve
    }

    #[inline(never)]
    fn recompute_tails(&mut self) {
        let count_alternative = self.test.count_alternative();
        let acceptance_region = self.test.region(self.n).acceptance_region();
        let null = self.test.null_yes_probability();
        let alternative = self.yes_probability;
        self.tails.clear();
        if count_alternative != Alternative::Less {
            self.tails
                .push(RejectionTail::new(self.n, acceptance_region.end, null, alternative));
        }
        if count_alternative != Alternative::Greater {
            let critical_no_count = self.n + 1 - acceptance_region.start;
            self.tails.push(RejectionTail::new(
                self.n,
                critical_no_count,
                null.complement(),
                alternative.complement(),
            ));
        }
    }

    fn advance(&mut self) {
        self.n += 1;
        let mut needs_recomputation = self.n.is_multiple_of(RECOMPUTE_INTERVAL);
        for tail in &mut self.tails {
            needs_recomputation |= tail.advance_to(self.n, self.tail_level);
        }
        if needs_recomputation {
            self.recompute_tails();
        }
    }
}

impl Iterator for PowerCurve {
    type Item = (u64, f64);

    fn next(&mut self) -> Option<(u64, f64)> {
        let power: f64 = self.tails.iter().map(|tail| tail.alternative.probability).sum();
        let point = (self.n, power.clamp(0.0, 1.0));
        self.advance();
        Some(point)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::PowerCurve;
    use crate::stats::rrt::exact_test::tests::{sample_item, sample_test};
    use crate::stats::testing::{assert_within, for_each_seed, to_probability};

    #[test]
    fn running_power_equals_direct_computation() {
        for_each_seed(60, |rng| {
            let test = sample_test(rng);
            let prevalence = to_probability(rng.random());
            let start = sample_item(rng, &[1, 1, 900_000]);
            for (n, power) in PowerCurve::starting_at(start, test, prevalence).take(5000).step_by(37) {
                assert_within(power, test.power(test.region(n), prevalence).get(), 1e-11);
            }
        });
    }
}
