//! Parses one pasted result, such as "t(28) = 2.4, p = .023" or "OR 1.8, 95% CI 1.1 to 2.9".

use std::fmt;

use super::{Scanner, TestReport};
use crate::stats::evidence::reported::{
    ConsistencyCheck, Relation, ReportedScale, ReportedUncertainty, Sidedness, Test,
};
use crate::stats::{Level, LnProbability};

/// The most informative part of a report: its statistic, or else its estimate, or else its exact p-value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PastedResult {
    /// `test` may have several numerator df. `sample_size` is present only if the text states it.
    Statistic {
        test: Test,
        value: f64,
        sample_size: Option<f64>,
    },
    Estimate {
        estimate: f64,
        standard_error: f64,
    },
    /// The estimate and the limits are as printed, also for a ratio. `confidence` is a fraction, such as 0.95.
    Interval {
        estimate: f64,
        low: f64,
        high: f64,
        scale: ReportedScale,
        confidence: Level,
    },
    /// The p-value as printed. `is_one_sided` if the text mentions a one-sided test.
    PValue {
        p: LnProbability,
        is_one_sided: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PastedResultError {
    NotFound,
    SeveralResults {
        count: usize,
    },
    /// Such as "p < .05", "ns", "p = .000" or "F < 1".
    BoundOnly,
    Unreadable,
    OutOfRange,
    IntervalExcludesEstimate,
}

impl fmt::Display for PastedResultError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self {
            Self::NotFound => {
                "No result was found. Write it like t(28) = 2.4, or p = .023, or b = 0.5, SE = 0.2, or OR 1.8, 95% CI \
                 1.1 to 2.9."
            }
            Self::SeveralResults { count } => {
                return write!(formatter, "This text has {count} results. Paste one at a time.");
            }
            Self::BoundOnly => {
                "This is only a bound, and the forecast depends on the exact value. Give the test statistic, the exact \
                 p-value, or the estimate with its interval."
            }
            Self::Unreadable => "A number is split or has lost a character. Compare it with the original.",
            Self::OutOfRange => "The statistic, its degrees of freedom or the p-value lies outside its possible range.",
            Self::IntervalExcludesEstimate => "The interval excludes its own estimate. Check the three numbers.",
        };
        formatter.write_str(message)
    }
}

impl std::error::Error for PastedResultError {}

/// Parses a `text` that reports exactly one result.
pub fn parse_single_result(text: &str) -> Result<PastedResult, PastedResultError> {
    let reports: Vec<TestReport> = Scanner::new(text).collect();
    match &reports[..] {
        [] => Err(PastedResultError::NotFound),
        [report] => convert_report(report),
        _ => Err(PastedResultError::SeveralResults { count: reports.len() }),
    }
}

fn convert_report(report: &TestReport) -> Result<PastedResult, PastedResultError> {
    if report.is_unreadable {
        return Err(PastedResultError::Unreadable);
    }
    if let Some(statistic) = report
        .statistic
        .filter(|statistic| statistic.relation == Relation::Equal)
    {
        if ConsistencyCheck::new(Some(statistic), None, Level::FIVE_PERCENT)
            .p
            .is_none()
        {
            return Err(PastedResultError::OutOfRange);
        }
        return Ok(PastedResult::Statistic {
            test: statistic.test,
            value: statistic.value.to_f64(),
            sample_size: report.sample_size,
        });
    }
    if let Some(estimate) = report.estimate {
        return match estimate.uncertainty {
            ReportedUncertainty::StandardError(standard_error) => Ok(PastedResult::Estimate {
                estimate: estimate.value.to_f64(),
                standard_error: standard_error.to_f64(),
            }),
            ReportedUncertainty::Interval { .. } if !estimate.is_possible() => {
                Err(PastedResultError::IntervalExcludesEstimate)
            }
            ReportedUncertainty::Interval { low, high, confidence } => Ok(PastedResult::Interval {
                estimate: estimate.value.to_f64(),
                low: low.to_f64(),
                high: high.to_f64(),
                scale: estimate.scale,
                confidence,
            }),
        };
    }
    let reported_p = report.p_value.ok_or(PastedResultError::BoundOnly)?;
    let check = ConsistencyCheck::new(None, Some(reported_p), Level::FIVE_PERCENT);
    let p = check.p.ok_or(PastedResultError::OutOfRange)?;
    Ok(PastedResult::PValue {
        p: p.exact().ok_or(PastedResultError::BoundOnly)?,
        is_one_sided: report.sidedness != Sidedness::TwoSided,
    })
}
