//! The exact binomial test, and the sign and McNemar tests that reduce to it.

use super::decision::{
    CriticalValues, DecisionRule, ExtremeRates, NpiBounds, OneSidedPValues, PointEstimate, TestResult,
};
use super::urn::{PolyaUrn, SuccessCount};
use crate::stats::Probability;
use crate::stats::dist::{Binomial, Discrete, clopper_pearson};
use crate::stats::pace::Pace;
use crate::stats::solve::find_partition_point;

/// The signs of paired differences. For McNemar's test, the concordant pairs are the tied ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SignCounts {
    /// The number of differences above 0.
    pub positive: u64,
    /// The number of differences below 0.
    pub negative: u64,
    /// The number of differences equal to 0.
    pub tied: u64,
}

/// The exact test of one proportion. Tied trials belong to the sample, but the test omits them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BinomialTest {
    count: SuccessCount,
    tied_count: u64,
    null_proportion: Probability,
    rule: DecisionRule,
}

impl BinomialTest {
    /// Tests `count` against `null_proportion`.
    pub fn new(count: SuccessCount, null_proportion: Probability, rule: DecisionRule) -> Self {
        Self {
            count,
            tied_count: 0,
            null_proportion,
            rule,
        }
    }

    /// The sign test, which is also McNemar's exact test.
    pub fn from_signs(signs: SignCounts, rule: DecisionRule) -> Self {
        let count = SuccessCount {
            successes: signs.positive,
            failures: signs.negative,
        };
        Self {
            tied_count: signs.tied,
            ..Self::new(count, Probability::HALF, rule)
        }
    }

    /// Runs the test on the observed counts.
    pub fn compute_result(&self) -> TestResult {
        let null = Binomial::new(self.count.total(), self.null_proportion);
        self.rule
            .evaluate(OneSidedPValues::from_discrete(&null, self.count.successes))
    }

    /// The proportion of successes among untied trials, with its Clopper–Pearson interval.
    pub fn compute_estimate(&self) -> PointEstimate {
        let SuccessCount { successes, failures } = self.count;
        PointEstimate {
            value: self.count.proportion(),
            interval: Some(clopper_pearson(successes, failures, self.rule.confidence())),
        }
    }

    /// RP for `repeat_size` future trials, or `None` if they are too few to reject.
    ///
    /// The number of untied trials in the repeat is beta-binomial. Given that number, the bounds are those without ties.
    pub async fn compute_rp(&self, repeat_size: u64, pace: &impl Pace) -> Option<NpiBounds> {
        let original = self.compute_result().decision;
        let full_critical = self.find_critical_values(repeat_size);
        if !full_critical.is_informative(original) {
            return None;
        }
        let untied_urn = PolyaUrn {
            success_weight: self.count.total() + 1,
            failure_weight: self.tied_count,
            draw_count: repeat_size,
        };
        let untied_pmf = untied_urn.compute_pmf();
        let mut rates = ExtremeRates::default();
        for (index, (untied_count, mass)) in untied_pmf.iter().enumerate() {
            let critical = self.find_critical_values(untied_count);
            let minimum = self.count.create_minimum_urn(untied_count);
            let maximum = self.count.create_maximum_urn(untied_count);
            rates
                .minimum
                .add_weighted(minimum.compute_rejection_rates(critical), mass);
            rates
                .maximum
                .add_weighted(maximum.compute_rejection_rates(critical), mass);
            pace.yield_progress(index as f64 / untied_pmf.masses.len() as f64).await;
        }
        if self.tied_count == 0 {
            rates.both_tails = Some(self.count.compute_span_probability(full_critical));
        }
        Some(rates.to_bounds(original))
    }

    fn find_critical_values(&self, trial_count: u64) -> CriticalValues {
        let null = Binomial::new(trial_count, self.null_proportion);
        CriticalValues {
            low_end: find_partition_point(0..trial_count + 1, |count| !self.rule.rejects_low(null.cdf(count))),
            high_start: find_partition_point(0..trial_count + 1, |count| self.rule.rejects_high(null.at_least(count))),
            max: trial_count,
        }
    }
}
