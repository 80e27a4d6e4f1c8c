//! The decision of a test, and the RP bounds that follow from the extremes of its statistic.

use crate::stats::dist::{Discrete, TIE_TOLERANCE};
use crate::stats::{Alternative, Bounds, Level, LnProbability};

/// The outcome of a test, in ascending order of the statistic.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestDecision {
    /// Rejection in the lower tail.
    RejectLow,
    /// No rejection.
    Retain,
    /// Rejection in the upper tail.
    RejectHigh,
}

/// When a test rejects. A two-sided test gives each tail α/2.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DecisionRule {
    /// The tails in which the test can reject.
    pub alternative: Alternative,
    /// The significance level, below 1/2.
    pub alpha: Level,
}

/// The one-sided p-values of a statistic.
#[derive(Debug, Clone, Copy)]
pub(super) struct OneSidedPValues {
    pub lower: LnProbability,
    pub upper: LnProbability,
}

impl OneSidedPValues {
    pub fn from_discrete(distribution: &impl Discrete, count: u64) -> Self {
        Self {
            lower: distribution.cdf(count),
            upper: distribution.at_least(count),
        }
    }

    /// For a symmetric distribution, from the two-sided p-value of `statistic`.
    pub fn from_symmetric(two_sided: LnProbability, statistic: f64) -> Self {
        let tail = LnProbability::from_ln(two_sided.ln() - std::f64::consts::LN_2);
        let rest = tail.complement();
        if statistic < 0.0 {
            Self {
                lower: tail,
                upper: rest,
            }
        } else {
            Self {
                lower: rest,
                upper: tail,
            }
        }
    }
}

impl DecisionRule {
    /// The level of each tail that can reject.
    pub fn tail_level(self) -> f64 {
        if self.alternative == Alternative::TwoSided {
            self.alpha.get() / 2.0
        } else {
            self.alpha.get()
        }
    }

    /// The level of the central interval whose tails equal [`Self::tail_level`].
    pub fn confidence(self) -> Level {
        Level::new_clamped(1.0 - 2.0 * self.tail_level())
    }

    /// The tolerance makes a p-value that equals the level reject, whatever its rounding error.
    fn is_significant(self, tail: LnProbability) -> bool {
        tail.ln() <= self.tail_level().ln() + TIE_TOLERANCE
    }

    pub(super) fn rejects_low(self, lower_tail: LnProbability) -> bool {
        self.alternative != Alternative::Greater && self.is_significant(lower_tail)
    }

    pub(super) fn rejects_high(self, upper_tail: LnProbability) -> bool {
        self.alternative != Alternative::Less && self.is_significant(upper_tail)
    }

    pub(super) fn decide(self, p_values: OneSidedPValues) -> TestDecision {
        if self.rejects_high(p_values.upper) {
            TestDecision::RejectHigh
        } else if self.rejects_low(p_values.lower) {
            TestDecision::RejectLow
        } else {
            TestDecision::Retain
        }
    }

    pub(super) fn evaluate(self, p_values: OneSidedPValues) -> TestResult {
        let min_ln_tail = p_values.lower.ln().min(p_values.upper.ln());
        let two_sided_p_value = LnProbability::from_ln(min_ln_tail + std::f64::consts::LN_2);
        TestResult {
            p_value: match self.alternative {
                Alternative::Greater => p_values.upper,
                Alternative::Less => p_values.lower,
                Alternative::TwoSided => two_sided_p_value,
            },
            two_sided_p_value,
            decision: self.decide(p_values),
        }
    }
}

/// The result of a test on the observed data.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TestResult {
    /// The p-value for the rule's alternative.
    pub p_value: LnProbability,
    /// Twice the smaller tail, at most 1.
    pub two_sided_p_value: LnProbability,
    /// The decision under the rule.
    pub decision: TestDecision,
}

/// An estimate with its confidence interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PointEstimate {
    /// The estimate.
    pub value: f64,
    /// `None` if the sample is too small for a finite interval at the confidence level.
    pub interval: Option<Bounds>,
}

/// The settings of a simulation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MonteCarloConfig {
    /// The number of simulated repeats, at least 1.
    pub replicate_count: u64,
    /// The seed of the random stream.
    pub seed: u64,
}

/// The number of random draws between two yields, which is a few milliseconds of work.
const DRAWS_PER_YIELD: u64 = 500_000;

/// The number of replicates between two yields, if each takes `draw_count` random draws.
pub(super) fn compute_yield_period(draw_count: u64) -> u64 {
    (DRAWS_PER_YIELD / draw_count.max(1)).max(1)
}

/// The rejection region of a test whose statistic is an integer from 0 to `max`.
#[derive(Debug, Clone, Copy)]
pub(super) struct CriticalValues {
    /// The test rejects low below this value.
    pub low_end: u64,
    /// The test rejects high from this value on.
    pub high_start: u64,
    pub max: u64,
}

impl CriticalValues {
    pub fn decide(self, statistic: u64) -> TestDecision {
        if statistic >= self.high_start {
            TestDecision::RejectHigh
        } else if statistic < self.low_end {
            TestDecision::RejectLow
        } else {
            TestDecision::Retain
        }
    }

    /// Whether the repeat can reject in the direction of `original`, or in any direction if that is a retention.
    pub fn is_informative(self, original: TestDecision) -> bool {
        let can_reject_low = self.low_end > 0;
        let can_reject_high = self.high_start <= self.max;
        match original {
            TestDecision::RejectLow => can_reject_low,
            TestDecision::RejectHigh => can_reject_high,
            TestDecision::Retain => can_reject_low || can_reject_high,
        }
    }
}

/// The probabilities that a repeat rejects in each tail.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RejectionRates {
    pub low: f64,
    pub high: f64,
}

impl RejectionRates {
    pub fn add_weighted(&mut self, rates: Self, weight: f64) {
        self.low += weight * rates.low;
        self.high += weight * rates.high;
    }
}

/// The rejection rates at the minimum and at the maximum statistic of an ordering.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ExtremeRates {
    pub minimum: RejectionRates,
    pub maximum: RejectionRates,
    /// P(the minimum rejects low and the maximum rejects high), or `None` if it was not computed.
    pub both_tails: Option<f64>,
}

impl ExtremeRates {
    pub fn to_bounds(self, original: TestDecision) -> NpiBounds {
        let Self { minimum, maximum, .. } = self;
        let (lower, upper) = match original {
            TestDecision::RejectHigh => (minimum.high, maximum.high),
            TestDecision::RejectLow => (maximum.low, minimum.low),
            TestDecision::Retain => (
                1.0 - minimum.low - maximum.high + self.both_tails.unwrap_or(0.0),
                1.0 - maximum.low - minimum.high,
            ),
        };
        // Rounding must not turn a bound into a claim of certainty.
        let upper = upper.clamp(f64::MIN_POSITIVE, 1.0);
        let lower = lower.clamp(0.0, upper.min(1.0_f64.next_down()));
        let has_two_tails = minimum.low > 0.0 && maximum.high > 0.0;
        NpiBounds {
            bounds: Bounds { lower, upper },
            replicate_count: None,
            is_conservative: original == TestDecision::Retain && has_two_tails && self.both_tails.is_none(),
        }
    }
}

/// The lower and upper RP.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NpiBounds {
    /// The two probabilities.
    pub bounds: Bounds,
    /// The number of sampled orderings, or `None` if all orderings were counted.
    pub replicate_count: Option<u64>,
    /// Whether the lower bound subtracts twice the orderings that allow a rejection in both tails.
    pub is_conservative: bool,
}
