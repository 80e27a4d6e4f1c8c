//! Fisher's exact test of two proportions. The two-sided p-value is twice the smaller tail.

use super::decision::{
    CriticalValues, DecisionRule, ExtremeRates, NpiBounds, OneSidedPValues, TestDecision, TestResult,
};
use super::urn::{NEGLIGIBLE_PROBABILITY, PolyaUrn, SuccessCount};
use crate::stats::dist::{Discrete, Hypergeometric};
use crate::stats::pace::Pace;
use crate::stats::solve::find_partition_point;

/// The test of the first group's proportion against the second's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FisherTest {
    /// The group whose higher proportion is the upper tail.
    pub first: SuccessCount,
    /// The reference group.
    pub second: SuccessCount,
    /// When the test rejects.
    pub rule: DecisionRule,
}

/// The test in a repeat with the given group sizes.
struct FisherRepeat {
    first_size: u64,
    second_size: u64,
    rule: DecisionRule,
}

impl FisherRepeat {
    /// The critical values of the first count. Both rise with `second_count`, so the search starts at `previous`.
    fn find_critical_values(&self, second_count: u64, previous: Option<CriticalValues>) -> CriticalValues {
        let create_null = |count: u64| {
            Hypergeometric::of_table([
                [count, self.first_size - count],
                [second_count, self.second_size - second_count],
            ])
        };
        let end = self.first_size + 1;
        let low_start = previous.map_or(0, |critical| critical.low_end);
        let high_start = previous.map_or(0, |critical| critical.high_start);
        CriticalValues {
            low_end: search_exponentially(low_start, end, |count| {
                !self.rule.rejects_low(create_null(count).cdf(count))
            }),
            high_start: search_exponentially(high_start, end, |count| {
                self.rule.rejects_high(create_null(count).at_least(count))
            }),
            max: self.first_size,
        }
    }

    fn is_informative(&self, original: TestDecision) -> bool {
        let widest = CriticalValues {
            low_end: self.find_critical_values(self.second_size, None).low_end,
            ..self.find_critical_values(0, None)
        };
        widest.is_informative(original)
    }
}

/// As [`find_partition_point`] on `start..end`, in time logarithmic in the distance of the result from `start`.
fn search_exponentially(mut start: u64, end: u64, predicate: impl Fn(u64) -> bool) -> u64 {
    let mut probe = start;
    let mut step = 1;
    while probe < end && !predicate(probe) {
        start = probe + 1;
        probe += step;
        step *= 2;
    }
    find_partition_point(start..probe.min(end), predicate)
}

impl FisherTest {
    /// Runs the test on the observed counts.
    pub fn compute_result(&self) -> TestResult {
        let table = [self.first, self.second].map(|group| [group.successes, group.failures]);
        let null = Hypergeometric::of_table(table);
        self.rule
            .evaluate(OneSidedPValues::from_discrete(&null, self.first.successes))
    }

    /// RP for a repeat with groups of `first_size` and `second_size`, or `None` if they are too small to reject.
    ///
    /// The statistic is at its minimum for L₁ and U₂, and at its maximum for U₁ and L₂.
    pub async fn compute_rp(&self, first_size: u64, second_size: u64, pace: &impl Pace) -> Option<NpiBounds> {
        let repeat = FisherRepeat {
            first_size,
            second_size,
            rule: self.rule,
        };
        let original = self.compute_result().decision;
        if !repeat.is_informative(original) {
            return None;
        }
        let first_minimum = self.first.create_minimum_urn(first_size);
        let first_maximum = self.first.create_maximum_urn(first_size);
        let second_minimum = self.second.create_minimum_urn(second_size).compute_pmf();
        let second_maximum = self.second.create_maximum_urn(second_size).compute_pmf();
        let start = second_minimum.start;
        let end = *second_maximum.range().end();

        let mut rates = ExtremeRates::default();
        let mut both_tails = 0.0;
        let mut critical_values: Vec<CriticalValues> = Vec::new();
        for count in start..=end {
            let critical = repeat.find_critical_values(count, critical_values.last().copied());
            critical_values.push(critical);
            let minimum_rates = first_minimum.compute_rejection_rates(critical);
            let maximum_rates = first_maximum.compute_rejection_rates(critical);
            rates.minimum.add_weighted(minimum_rates, second_maximum.get(count));
            rates.maximum.add_weighted(maximum_rates, second_minimum.get(count));
            if original == TestDecision::Retain {
                both_tails += second_maximum.get(count) * self.compute_both_tails(count, &critical_values);
            }
            pace.yield_progress((count - start) as f64 / (end - start + 1) as f64)
                .await;
        }
        rates.both_tails = Some(both_tails);
        Some(rates.to_bounds(original))
    }

    /// P(the minimum rejects low and the maximum rejects high | U₂ = `upper_count`).
    ///
    /// `critical_values` are those of consecutive counts of the second group, up to `upper_count`.
    fn compute_both_tails(&self, upper_count: u64, critical_values: &[CriticalValues]) -> f64 {
        let gap_urn = PolyaUrn {
            success_weight: 1,
            failure_weight: self.second.successes,
            draw_count: upper_count,
        };
        let last_index = critical_values.len() - 1;
        let low_end = critical_values[last_index].low_end;
        let mut probability = 0.0;
        // The gap is U₂ − L₂. The span probability rises with it, so the sum runs downwards until it is negligible.
        let gap_pmf = gap_urn.compute_pmf();
        for gap in gap_pmf.range().rev().filter(|&gap| gap <= last_index as u64) {
            let critical = CriticalValues {
                low_end,
                ..critical_values[last_index - gap as usize]
            };
            let span_probability = self.first.compute_span_probability(critical);
            if span_probability < NEGLIGIBLE_PROBABILITY {
                break;
            }
            probability += gap_pmf.get(gap) * span_probability;
        }
        probability
    }
}
