//! Compares a reported p-value with the one recomputed from its statistic.

use std::f64::consts::LN_2;

use super::number::Relation;
use super::p_value::{LN_TOLERANCE, QualifiedPValue, ReportedPValue};
use super::statistic::{ReportedStatistic, Test};
use crate::stats::{Bounds, Level, LnProbability};

/// What a report says about the sides of its test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sidedness {
    /// Stated to be two-sided, or not stated.
    TwoSided,
    /// Stated to be one-sided.
    OneSided,
    /// Some tests of the text are one-sided, and this may be one of them.
    PossiblyOneSided,
}

impl Sidedness {
    /// The tails that a p-value of `test` may measure, the likeliest first.
    fn list_tails(self, test: Test) -> &'static [Tail] {
        match self {
            Self::TwoSided => &[Tail::Both],
            _ if test.effect_df() != 1.0 => &[Tail::Both],
            // "One-tailed" may mean the upper tail of F or χ², or half of it.
            _ if !test.is_signed() => &[Tail::Both, Tail::Observed],
            Self::OneSided => &[Tail::Observed, Tail::Opposite],
            Self::PossiblyOneSided => &[Tail::Observed, Tail::Both, Tail::Opposite],
        }
    }
}

/// The tail area that a p-value measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tail {
    /// Both tails of t, z or r, which is the upper tail of F or χ².
    Both,
    /// One tail, in the direction of the observed effect.
    Observed,
    /// One tail, against the direction of the observed effect.
    Opposite,
}

impl Tail {
    fn convert_p(self, two_sided: LnProbability) -> LnProbability {
        match self {
            Self::Both => two_sided,
            Self::Observed => LnProbability::from_ln(two_sided.ln() - LN_2),
            Self::Opposite => LnProbability::from_ln((-two_sided.get() / 2.0).ln_1p()),
        }
    }
}

/// What a check found, from the least to the most serious.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Consistency {
    /// There is a p-value or a statistic, but not both.
    Unchecked,
    /// Some statistic that rounds to the printed one gives the printed p.
    Consistent,
    /// Consistent, but whether it is significant or within its bound depends on digits that were not printed.
    DependsOnRounding,
    /// Consistent only if the test was one-sided.
    OneSided,
    /// No rounding explains it.
    Inconsistent,
    /// Inconsistent, and the recomputed p lies on the other side of α.
    DecisionError,
    /// Such as a p above 1, a negative F, or no degrees of freedom.
    Impossible,
}

/// The p-values of all statistics that round to the printed one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PValueRange {
    /// The smallest.
    pub min: LnProbability,
    /// The largest.
    pub max: LnProbability,
}

impl PValueRange {
    /// Whether the range, divided by exp(`ln_divisor`), meets the logarithms `allowed`.
    pub(super) fn overlaps(self, allowed: Bounds, ln_divisor: f64) -> bool {
        self.min.ln() - ln_divisor <= allowed.upper + LN_TOLERANCE
            && allowed.lower <= self.max.ln() - ln_divisor + LN_TOLERANCE
    }
}

/// The outcome of checking one report.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ConsistencyCheck {
    /// What was found.
    pub verdict: Consistency,
    /// The recomputed p-value or, without a statistic, the reported one. `None` if there is no possible value.
    pub p: Option<QualifiedPValue>,
    /// Present if the p-value was recomputed.
    pub range: Option<PValueRange>,
    /// The tail that `p` measures.
    pub tail: Tail,
}

impl ConsistencyCheck {
    /// The outcome for a p-value that has no statistic. `None` stands for one that could not be read.
    pub fn unchecked(p: Option<QualifiedPValue>) -> Self {
        Self {
            verdict: Consistency::Unchecked,
            p,
            range: None,
            tail: Tail::Both,
        }
    }

    /// Checks `reported_p` against `statistic`, as a two-sided test. Either may be absent.
    pub fn new(statistic: Option<ReportedStatistic>, reported_p: Option<ReportedPValue>, alpha: Level) -> Self {
        Self::compare_with_sidedness(statistic, reported_p, Sidedness::TwoSided, alpha)
    }

    /// Checks each tail that `sidedness` allows. Returns the first that is consistent, or else the likeliest.
    pub fn compare_with_sidedness(
        statistic: Option<ReportedStatistic>,
        reported_p: Option<ReportedPValue>,
        sidedness: Sidedness,
        alpha: Level,
    ) -> Self {
        let reported_p = reported_p.map(|p| p.narrow_bare_zero(alpha));
        let impossible = Self {
            verdict: Consistency::Impossible,
            ..Self::unchecked(None)
        };
        let Some(statistic) = statistic else {
            return match reported_p {
                Some(p) if p.compute_ln_bounds(alpha).is_some() => Self::unchecked(Some(p.to_qualified(alpha))),
                _ => impossible,
            };
        };
        if !statistic.is_possible() {
            return impossible;
        }
        let tails = sidedness.list_tails(statistic.test);
        let likeliest = Self::compare_in_tail(statistic, reported_p, tails[0], alpha);
        if likeliest.verdict <= Consistency::DependsOnRounding {
            return likeliest;
        }
        for &tail in &tails[1..] {
            // Any bound such as "ns" holds in the opposite tail, so only an exact p is evidence of that tail.
            if tail == Tail::Opposite && !reported_p.is_some_and(ReportedPValue::is_exact) {
                continue;
            }
            let check = Self::compare_in_tail(statistic, reported_p, tail, alpha);
            if check.verdict <= Consistency::DependsOnRounding {
                return check;
            }
        }
        likeliest
    }

    fn compare_in_tail(
        statistic: ReportedStatistic,
        reported_p: Option<ReportedPValue>,
        tail: Tail,
        alpha: Level,
    ) -> Self {
        let recomputed = RecomputedPValue::new(statistic, tail);
        let may_be_one_sided = tail == Tail::Both && statistic.test.is_signed();
        let verdict = match reported_p {
            Some(reported_p) => recomputed.compare(reported_p, may_be_one_sided, alpha),
            None => Consistency::Unchecked,
        };
        Self {
            verdict,
            p: Some(recomputed.p),
            range: Some(recomputed.range),
            tail,
        }
    }
}

struct RecomputedPValue {
    p: QualifiedPValue,
    range: PValueRange,
}

impl RecomputedPValue {
    fn new(statistic: ReportedStatistic, tail: Tail) -> Self {
        let ReportedStatistic { test, relation, value } = statistic;
        let two_sided_p = test.p_value(value.ln_magnitude().exp());
        // p falls as the magnitude rises, and "t < −2" bounds the magnitude from below, as "t > 2" does.
        let p_relation = if value.mantissa < 0.0 {
            relation
        } else {
            relation.reversed()
        };
        let two_sided_range = match p_relation {
            Relation::Equal => PValueRange {
                min: test.p_value(value.ln_max_magnitude().exp()),
                max: test.p_value(value.ln_min_magnitude().exp()),
            },
            Relation::Below => PValueRange {
                min: LnProbability::ZERO,
                max: two_sided_p,
            },
            Relation::Above => PValueRange {
                min: two_sided_p,
                max: LnProbability::ONE,
            },
        };
        let mut p = QualifiedPValue {
            relation: p_relation,
            value: tail.convert_p(two_sided_p),
        };
        let mut range = PValueRange {
            min: tail.convert_p(two_sided_range.min),
            max: tail.convert_p(two_sided_range.max),
        };
        if tail == Tail::Opposite {
            // 1 − p/2 decreases in p.
            p.relation = p.relation.reversed();
            range = PValueRange {
                min: range.max,
                max: range.min,
            };
        }
        Self { p, range }
    }

    fn compare(&self, reported_p: ReportedPValue, may_be_one_sided: bool, alpha: Level) -> Consistency {
        let Some(allowed) = reported_p.compute_ln_bounds(alpha) else {
            return Consistency::Impossible;
        };
        let ln_alpha = alpha.get().ln();
        if self.range.overlaps(allowed, 0.0) {
            let is_upper_bound = allowed.lower == f64::NEG_INFINITY && !reported_p.is_exact();
            let is_lower_bound = allowed.upper == 0.0;
            let depends_on_rounding = if is_upper_bound || is_lower_bound {
                self.straddles(allowed.lower) || self.straddles(allowed.upper)
            } else {
                self.straddles(ln_alpha)
            };
            return if depends_on_rounding {
                Consistency::DependsOnRounding
            } else {
                Consistency::Consistent
            };
        }
        if may_be_one_sided && self.range.overlaps(allowed, LN_2) {
            return Consistency::OneSided;
        }
        let is_significant = self.p.value.ln() <= ln_alpha;
        if reported_p.to_qualified(alpha).is_significant(alpha) != is_significant {
            return Consistency::DecisionError;
        }
        Consistency::Inconsistent
    }

    /// Whether the rounding of the statistic leaves p on either side of exp(`ln_threshold`).
    fn straddles(&self, ln_threshold: f64) -> bool {
        self.p.relation == Relation::Equal && self.range.min.ln() < ln_threshold && ln_threshold < self.range.max.ln()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::evidence::reported::RoundedNumber;

    fn create_number(mantissa: f64, half_step: f64) -> RoundedNumber {
        RoundedNumber {
            mantissa,
            half_step,
            ln_scale: 0.0,
        }
    }

    /// Checks t(18) = 1.86, whose two-sided p is 0.0793 by SciPy, against a p with three decimals.
    fn check_t_report(p: f64, sidedness: Sidedness) -> Consistency {
        let statistic = ReportedStatistic {
            test: Test::T { df: 18.0 },
            relation: Relation::Equal,
            value: create_number(1.86, 0.005),
        };
        let reported_p = ReportedPValue::Stated(Relation::Equal, create_number(p, 0.0005));
        ConsistencyCheck::compare_with_sidedness(Some(statistic), Some(reported_p), sidedness, Level::FIVE_PERCENT)
            .verdict
    }

    #[test]
    fn the_two_sided_p_is_consistent() {
        assert_eq!(check_t_report(0.079, Sidedness::TwoSided), Consistency::Consistent);
    }

    #[test]
    fn half_of_it_needs_a_one_sided_test() {
        assert_eq!(check_t_report(0.040, Sidedness::TwoSided), Consistency::OneSided);
        assert_eq!(check_t_report(0.040, Sidedness::OneSided), Consistency::Consistent);
    }

    #[test]
    fn a_wrong_p_is_a_decision_error_only_across_alpha() {
        assert_eq!(check_t_report(0.010, Sidedness::TwoSided), Consistency::DecisionError);
        assert_eq!(check_t_report(0.200, Sidedness::TwoSided), Consistency::Inconsistent);
    }
}
