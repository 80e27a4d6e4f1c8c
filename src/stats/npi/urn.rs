//! The NPI distributions of a future count of successes, which are those of a Pólya urn.

use super::decision::{CriticalValues, RejectionRates};
use crate::stats::Error;
use crate::stats::dist::{Discrete, NegativeHypergeometric, TruncatedPmf, ln_gamma};

/// Probabilities below this proportion of the largest one are omitted from sums.
pub(super) const NEGLIGIBLE_PROBABILITY: f64 = 1e-16;

/// The beta-binomial distribution with integer weights, of which one may be 0.
#[derive(Debug, Clone, Copy)]
pub(super) struct PolyaUrn {
    pub success_weight: u64,
    pub failure_weight: u64,
    pub draw_count: u64,
}

impl PolyaUrn {
    /// `None` if a weight is 0, so that the count is constant.
    fn to_distribution(self) -> Option<NegativeHypergeometric> {
        let boundary_count = self.success_weight + self.failure_weight - 1;
        NegativeHypergeometric::new(boundary_count, self.draw_count, self.success_weight).ok()
    }

    fn get_constant_count(self) -> u64 {
        if self.success_weight == 0 { 0 } else { self.draw_count }
    }

    pub fn compute_pmf(self) -> TruncatedPmf {
        match self.to_distribution() {
            Some(distribution) => distribution.truncated_pmf(NEGLIGIBLE_PROBABILITY),
            None => TruncatedPmf {
                start: self.get_constant_count(),
                masses: vec![1.0],
            },
        }
    }

    /// P(X < `count`).
    fn compute_lower_tail(self, count: u64) -> f64 {
        match self.to_distribution() {
            Some(distribution) => distribution.cdf_exclusive(count).ln().exp(),
            None => f64::from(self.get_constant_count() < count),
        }
    }

    /// P(X ≥ `count`).
    fn compute_upper_tail(self, count: u64) -> f64 {
        match self.to_distribution() {
            Some(distribution) => distribution.at_least(count).ln().exp(),
            None => f64::from(self.get_constant_count() >= count),
        }
    }

    pub fn compute_rejection_rates(self, critical: CriticalValues) -> RejectionRates {
        RejectionRates {
            low: self.compute_lower_tail(critical.low_end),
            high: self.compute_upper_tail(critical.high_start),
        }
    }
}

/// The observed successes and failures of one group.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SuccessCount {
    /// s.
    pub successes: u64,
    /// n − s.
    pub failures: u64,
}

impl SuccessCount {
    /// `successes` of `total` trials.
    ///
    /// # Errors
    ///
    /// [`Error::CountExceedsTotal`] if `successes` exceeds `total`.
    pub fn new(successes: u64, total: u64) -> Result<Self, Error> {
        let failures = total.checked_sub(successes).ok_or(Error::CountExceedsTotal {
            parameter: "successes",
            count: successes,
            total,
        })?;
        Ok(Self { successes, failures })
    }

    /// n.
    pub fn total(self) -> u64 {
        self.successes + self.failures
    }

    /// s / n.
    pub fn proportion(self) -> f64 {
        self.successes as f64 / self.total() as f64
    }

    /// The distribution of L, the minimum count of successes in `repeat_size` future trials.
    pub(super) fn create_minimum_urn(self, repeat_size: u64) -> PolyaUrn {
        PolyaUrn {
            success_weight: self.successes,
            failure_weight: self.failures + 1,
            draw_count: repeat_size,
        }
    }

    /// The distribution of U, the maximum count.
    pub(super) fn create_maximum_urn(self, repeat_size: u64) -> PolyaUrn {
        PolyaUrn {
            success_weight: self.successes + 1,
            failure_weight: self.failures,
            draw_count: repeat_size,
        }
    }

    /// P(L < `low_end` and U ≥ `high_start`) for a repeat of size `max`.
    ///
    /// For a < b, P(L ≤ a, U ≥ b) = C(s + a, a) C(n − s + m − b, m − b) / C(n + m, n).
    pub(super) fn compute_span_probability(self, critical: CriticalValues) -> f64 {
        let CriticalValues {
            low_end,
            high_start,
            max,
        } = critical;
        if low_end == 0 || high_start > max {
            return 0.0;
        }
        if low_end > high_start {
            return self.create_minimum_urn(max).compute_lower_tail(low_end)
                - self.create_maximum_urn(max).compute_lower_tail(high_start);
        }
        let ln_count =
            ln_ordering_count(self.successes, low_end - 1) + ln_ordering_count(self.failures, max - high_start);
        (ln_count - ln_ordering_count(self.total(), max)).exp()
    }
}

/// ln C(n + m, n).
fn ln_ordering_count(observed_count: u64, future_count: u64) -> f64 {
    let ln_factorial = |count: u64| ln_gamma(count as f64 + 1.0);
    ln_factorial(observed_count + future_count) - ln_factorial(observed_count) - ln_factorial(future_count)
}
