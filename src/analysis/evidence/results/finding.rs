//! One reported result, checked and weighed as evidence.

use std::ops::Range;

use super::scanner::TestReport;
use crate::analysis::evidence::forecast_input::{ForecastInput, ForecastStatistic};
use crate::stats::evidence::reported::{
    Consistency, ConsistencyCheck, Relation, ReportedEstimate, ReportedPValue, ReportedStatistic, Sidedness, Tail, Test,
};
use crate::stats::evidence::{Pbic, robust_lower_bound};
use crate::stats::{Alternative, Level, LnProbability};

/// Where a finding was reported.
#[derive(Debug, Clone, PartialEq)]
pub enum FindingOrigin {
    /// Boxed, since it is many times larger than a cell's.
    Text(Box<TextOrigin>),
    /// A cell, by the number that a spreadsheet shows for its row.
    Cell { row_number: u32 },
}

#[derive(Debug, Clone, PartialEq)]
pub struct TextOrigin {
    /// Byte offsets into the text.
    pub span: Range<usize>,
    /// `None` also for a statistic that is impossible or unreadable.
    pub statistic: Option<ReportedStatistic>,
    /// `None` also for an estimate that is impossible, or that may not belong to the p-value.
    pub estimate: Option<ReportedEstimate>,
    pub sidedness: Sidedness,
}

/// What qualifies the verdict of a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caveat {
    OneSided,
    /// The p-value is adjusted for multiplicity, and so cannot be recomputed.
    Adjusted,
    /// The p-value differs from the Wald p-value by no more than another test explains.
    OtherMethod,
    /// The p-value does not match, but the text allows a reading in which it need not.
    Ambiguous,
    IntervalExcludesEstimate,
    PrintedAsZero,
    Unreadable,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub check: ConsistencyCheck,
    pub origin: FindingOrigin,
    pub caveat: Option<Caveat>,
    /// The stated sample size, or the one that the degrees of freedom imply.
    pub sample_size: Option<u32>,
}

impl Finding {
    pub fn from_report(report: &TestReport, alpha: Level) -> Self {
        let mut origin = TextOrigin {
            span: report.span.clone(),
            statistic: None,
            estimate: None,
            sidedness: report.sidedness,
        };
        let mut finding = Self {
            check: ConsistencyCheck::unchecked(None),
            origin: FindingOrigin::Text(Box::new(origin.clone())),
            caveat: Some(Caveat::Unreadable),
            sample_size: None,
        };
        if report.is_unreadable {
            return finding;
        }
        finding.check_report(report, alpha);
        if finding.check.p.is_none() || finding.caveat == Some(Caveat::Ambiguous) {
            return finding;
        }
        origin.statistic = report.statistic;
        origin.estimate = report.estimate.filter(|estimate| estimate.is_possible());
        finding.origin = FindingOrigin::Text(Box::new(origin));
        finding.sample_size = report
            .statistic
            .and_then(|statistic| statistic.test.sample_size(report.sample_size))
            .and_then(|size| size.try_into().ok());
        finding
    }

    fn check_report(&mut self, report: &TestReport, alpha: Level) {
        if let Some(estimate) = report.estimate {
            self.check_estimate(estimate, report, alpha);
        } else {
            self.check_statistic(report, alpha);
        }
        if report.is_ambiguous && self.is_flagged() {
            self.check = ConsistencyCheck::new(None, report.p_value, alpha);
            self.caveat = Some(Caveat::Ambiguous);
        }
    }

    fn check_estimate(&mut self, estimate: ReportedEstimate, report: &TestReport, alpha: Level) {
        let result = estimate.check_p_value(report.p_value, report.sidedness, alpha);
        self.check = result.check;
        self.caveat = result.needs_other_method.then_some(Caveat::OtherMethod);
        if !estimate.is_possible() {
            self.caveat = Some(Caveat::IntervalExcludesEstimate);
        } else if report.is_adjusted
            && self.is_flagged()
            && let Some(reported) = self.check.p
            && self.check.range.is_some_and(|range| reported.value > range.max)
        {
            self.check = ConsistencyCheck::unchecked(Some(reported));
            self.caveat = Some(Caveat::Adjusted);
        }
    }

    fn check_statistic(&mut self, report: &TestReport, alpha: Level) {
        self.check =
            ConsistencyCheck::compare_with_sidedness(report.statistic, report.p_value, report.sidedness, alpha);
        self.caveat = None;
        if self.check.tail != Tail::Both {
            self.caveat = Some(Caveat::OneSided);
        }
        if report.statistic.is_none() && report.p_value.is_some_and(ReportedPValue::is_zero) {
            self.caveat = Some(Caveat::PrintedAsZero);
        }
        if report.is_adjusted
            && matches!(
                self.check.verdict,
                Consistency::Inconsistent | Consistency::DecisionError
            )
        {
            // An adjustment raises p, so it explains only a reported value above the recomputed one.
            let as_reported = ConsistencyCheck::new(None, report.p_value, alpha);
            if let Some(reported) = as_reported.p
                && let Some(recomputed) = self.check.p
                && reported.value > recomputed.value
            {
                self.check = as_reported;
                self.caveat = Some(Caveat::Adjusted);
            }
        }
    }

    /// Whether a reported p-value was compared with a recomputed one.
    pub fn is_checked(&self) -> bool {
        !matches!(self.check.verdict, Consistency::Unchecked | Consistency::Impossible)
    }

    pub fn is_flagged(&self) -> bool {
        self.check.verdict > Consistency::Consistent
    }

    pub fn statistic(&self) -> Option<ReportedStatistic> {
        match &self.origin {
            FindingOrigin::Text(origin) => origin.statistic,
            FindingOrigin::Cell { .. } => None,
        }
    }

    pub fn estimate(&self) -> Option<ReportedEstimate> {
        match &self.origin {
            FindingOrigin::Text(origin) => origin.estimate,
            FindingOrigin::Cell { .. } => None,
        }
    }

    /// The number of parameters tested, q.
    pub fn parameter_count(&self) -> u64 {
        self.statistic().map_or(1, |statistic| statistic.test.parameters())
    }

    /// The test from which a repeat is forecast. `None` for a bound, an adjusted p, or a test with several df.
    pub fn to_forecast_input(&self, alpha: Level) -> Option<ForecastInput> {
        let p = self.check.p?;
        if matches!(self.caveat, Some(Caveat::Adjusted | Caveat::IntervalExcludesEstimate)) {
            return None;
        }
        if let Some(reported) = self.statistic() {
            p.exact()?;
            let statistic = ForecastStatistic::from_test(reported.test, reported.value.to_f64())?;
            return match self.check.tail {
                Tail::Both => Some(ForecastInput { statistic, alpha }),
                Tail::Observed => ForecastInput::from_one_sided_test(statistic, alpha),
                Tail::Opposite => None,
            };
        }
        let is_two_sided = match &self.origin {
            FindingOrigin::Text(origin) => origin.sidedness == Sidedness::TwoSided,
            FindingOrigin::Cell { .. } => true,
        };
        if !is_two_sided {
            return None;
        }
        if let Some(exact_p) = p.exact() {
            return ForecastInput::from_p_value(exact_p, Alternative::TwoSided, alpha);
        }
        // Beside a bound on p, the estimate supplies the value, provided that it meets the bound.
        let z = self.estimate()?.compute_z()?;
        let wald_p = Test::Z.p_value(z.abs());
        let meets_bound = (wald_p <= p.value) == (p.relation == Relation::Below);
        meets_bound.then_some(ForecastInput {
            statistic: ForecastStatistic::Z(z),
            alpha,
        })
    }

    /// The lower bound on P(H₀ | data) at the finding's p-value, or at its bound.
    pub fn compute_posterior_bound(&self, prior: Level) -> Option<LnProbability> {
        Some(robust_lower_bound(self.check.p?.value, 1.0).posterior(prior))
    }

    /// PBIC's adaptive level. `None` if the sample size is unknown or too small for it.
    pub fn compute_adaptive_level(&self, alpha: Level) -> Option<LnProbability> {
        let sample_size = u64::from(self.sample_size?);
        let penalty = match self.statistic() {
            Some(statistic) => statistic.test.penalty(statistic.value, sample_size),
            // With only a p-value, the effect is unknown, and PBIC's loosest level applies.
            None => Pbic {
                q: 1,
                wald: 0.0,
                effective_size: sample_size as f64,
            }
            .penalty(),
        };
        penalty.adaptive_level(alpha).ok()
    }
}
