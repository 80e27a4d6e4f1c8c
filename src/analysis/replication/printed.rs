//! Reads one result, as a paper prints it, with the checker's scanner.

use std::ops::RangeInclusive;

use super::summary::{IntervalSummary, ResultSummary, SummaryScale};
use crate::analysis::evidence::results::scanner::{Scanner, TestReport};
use crate::stats::evidence::reported::{
    Consistency, ConsistencyCheck, Relation, ReportedEstimate, ReportedScale, ReportedStatistic, ReportedUncertainty,
    Tail, Test,
};
use crate::stats::{Level, LnProbability};

/// The degrees of freedom that a forecast supports.
const SUPPORTED_DF: RangeInclusive<f64> = 1.0..=1e10;
const SUPPORTED_SAMPLE_SIZES: RangeInclusive<f64> = 2.0..=1e9;
/// The scanner resolves sidedness only beside a statistic, so a lone p-value is qualified by these.
const ONE_SIDED_PHRASES: [&str; 6] = ["one-sided", "one sided", "1-sided", "one-tail", "one tail", "1-tail"];
/// The level that "ns" refers to. It affects only the kind of an inconsistency, which is not reported here.
const CHECK_LEVEL: Level = Level::FIVE_PERCENT;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PrintedResult {
    pub summary: ResultSummary,
    /// The sample size, if the text states it.
    pub sample_size: Option<u64>,
    /// Whether the printed p-value contradicts the figures of `summary`.
    pub is_inconsistent: bool,
    /// Whether the printed p-value is one-sided. `summary` is two-sided regardless.
    pub is_one_sided: bool,
    pub has_other_results: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PrintedError {
    NoResult,
    /// Such as p < .05, "ns" or F < 1.
    OnlyBound,
    /// An F or χ² test with `df` numerator degrees of freedom.
    SeveralParameters {
        df: f64,
    },
    Unreadable,
    Impossible,
}

/// Reads the first result of `text` that has a statistic or an estimate, or else its first p-value.
///
/// # Errors
///
/// [`PrintedError`] if that result gives no forecast.
pub fn parse_printed_result(text: &str) -> Result<PrintedResult, PrintedError> {
    let reports: Vec<TestReport> = Scanner::new(text).collect();
    let report = reports
        .iter()
        .find(|report| report.statistic.is_some() || report.estimate.is_some())
        .or(reports.first())
        .ok_or(PrintedError::NoResult)?;
    if report.is_unreadable {
        return Err(PrintedError::Unreadable);
    }
    let mut result = match (report.statistic, report.estimate) {
        (Some(statistic), _) if statistic.relation == Relation::Equal => read_statistic(statistic, report)?,
        (Some(_), _) if report.p_value.is_none() => return Err(PrintedError::OnlyBound),
        (None, Some(estimate)) => read_estimate(estimate, report)?,
        _ => read_p_value(report, text)?,
    };
    result.has_other_results = reports.len() > 1;
    result.sample_size = report
        .sample_size
        .filter(|size| SUPPORTED_SAMPLE_SIZES.contains(size))
        .map(|size| size.round() as u64);
    Ok(result)
}

fn create_result(summary: ResultSummary, check: ConsistencyCheck) -> PrintedResult {
    PrintedResult {
        summary,
        sample_size: None,
        is_inconsistent: check.verdict >= Consistency::Inconsistent,
        is_one_sided: check.tail != Tail::Both || check.verdict == Consistency::OneSided,
        has_other_results: false,
    }
}

fn read_statistic(statistic: ReportedStatistic, report: &TestReport) -> Result<PrintedResult, PrintedError> {
    let value = statistic.value.to_f64();
    let check =
        ConsistencyCheck::compare_with_sidedness(Some(statistic), report.p_value, report.sidedness, CHECK_LEVEL);
    if check.p.is_none() || !value.is_finite() {
        return Err(PrintedError::Impossible);
    }
    let summary = match statistic.test {
        Test::F { numerator_df: df, .. } | Test::ChiSquared { df } if df != 1.0 => {
            return Err(PrintedError::SeveralParameters { df });
        }
        Test::T { df } | Test::R { df } | Test::F { denominator_df: df, .. } if !SUPPORTED_DF.contains(&df) => {
            return Err(PrintedError::Impossible);
        }
        Test::T { df } => ResultSummary::T { t: value, df },
        Test::R { df } => ResultSummary::Correlation { r: value, df },
        Test::F { denominator_df: df, .. } => ResultSummary::F { f: value, df },
        Test::ChiSquared { .. } => ResultSummary::ChiSquared { value },
        Test::Z => ResultSummary::Z { z: value },
    };
    let mut result = create_result(summary, check);
    result.is_inconsistent &= !report.is_adjusted && !report.is_ambiguous;
    Ok(result)
}

fn read_estimate(reported: ReportedEstimate, report: &TestReport) -> Result<PrintedResult, PrintedError> {
    let outcome = reported.check_p_value(report.p_value, report.sidedness, CHECK_LEVEL);
    let check = outcome.check;
    // A p-value from a t or an exact test says more about significance than the Wald approximation does.
    if outcome.needs_other_method
        && check.verdict == Consistency::Consistent
        && check.tail == Tail::Both
        && let Some(p) = check.p.and_then(|p| p.exact())
    {
        return Ok(create_result(ResultSummary::PValue(p), check));
    }
    let estimate = reported.value.to_f64();
    let scale = match reported.scale {
        ReportedScale::Difference => SummaryScale::Difference,
        ReportedScale::Ratio => SummaryScale::Ratio,
    };
    let summary = match reported.uncertainty {
        ReportedUncertainty::StandardError(se) => {
            let se = se.to_f64();
            if !(se > 0.0 && se.is_finite()) {
                return Err(PrintedError::Impossible);
            }
            ResultSummary::Estimate {
                estimate,
                se,
                scale,
                df: None,
            }
        }
        ReportedUncertainty::Interval { low, high, confidence } => ResultSummary::Interval(IntervalSummary {
            estimate: Some(estimate),
            low: low.to_f64(),
            high: high.to_f64(),
            confidence,
            scale,
            df: None,
        }),
    };
    if !estimate.is_finite() {
        return Err(PrintedError::Impossible);
    }
    let mut result = create_result(summary, check);
    result.is_inconsistent &= !report.is_adjusted && !report.is_ambiguous;
    Ok(result)
}

fn read_p_value(report: &TestReport, text: &str) -> Result<PrintedResult, PrintedError> {
    let check = ConsistencyCheck::new(None, report.p_value, CHECK_LEVEL);
    let qualified = check.p.ok_or(PrintedError::Impossible)?;
    let p = qualified.exact().ok_or(PrintedError::OnlyBound)?;
    let lowercase_text = text.to_ascii_lowercase();
    if !ONE_SIDED_PHRASES.iter().any(|phrase| lowercase_text.contains(phrase)) {
        return Ok(create_result(ResultSummary::PValue(p), check));
    }
    let smaller_tail = LnProbability::from_ln(p.ln().min(p.complement().ln()));
    if smaller_tail == LnProbability::ZERO {
        return Err(PrintedError::OnlyBound);
    }
    Ok(PrintedResult {
        is_one_sided: true,
        ..create_result(ResultSummary::PValue(smaller_tail.doubled()), check)
    })
}
