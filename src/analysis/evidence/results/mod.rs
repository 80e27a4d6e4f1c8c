//! Checks every result of a text, or every p-value of a column.

mod column;
pub mod finding;
pub mod scanner;

use std::sync::Arc;

pub use self::column::{ColumnFindings, InvalidCellError, PValueColumns};
use self::finding::{Caveat, Finding};
use self::scanner::Scanner;
use super::curves::compute_bound_curve;
use crate::stats::evidence::reported::{Consistency, Relation};
use crate::stats::evidence::{find_max_p_value, robust_lower_bound};
use crate::stats::pace::Pace;
use crate::stats::{Level, LnProbability};

/// A significant finding counts as weak if P(H₀ | data) must exceed this.
pub const WEAK_EVIDENCE_POSTERIOR: f64 = 0.1;
/// Smaller p-values are plotted here, since the bound is indistinguishable from 0 below it.
const MIN_PLOTTED_P: f64 = 1e-6;
/// More dots would only overlap.
const MAX_PLOTTED_COUNT: usize = 400;
const ROWS_PER_YIELD: usize = 4096;

#[derive(Debug, Clone, PartialEq)]
pub struct ResultsParams {
    pub source: ResultsSource,
    pub alpha: Level,
    /// The prior probability of H₀.
    pub prior: Level,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ResultsSource {
    Text(Arc<str>),
    Columns(PValueColumns),
}

pub enum Findings {
    /// The spans of `findings` refer to `text`.
    Text {
        text: Arc<str>,
        findings: Vec<Finding>,
    },
    Column(ColumnFindings),
}

impl Findings {
    /// # Panics
    /// If `index` is not below [`FindingCounts::found`].
    pub fn get_finding(&self, index: usize) -> Finding {
        self.check_finding(index).expect("`check_results` accepted every cell")
    }

    fn check_finding(&self, index: usize) -> Result<Finding, InvalidCellError> {
        match self {
            Self::Text { findings, .. } => Ok(findings[index].clone()),
            Self::Column(findings) => findings.check_row(index),
        }
    }

    fn count(&self) -> usize {
        match self {
            Self::Text { findings, .. } => findings.len(),
            Self::Column(findings) => findings.rows.row_count(),
        }
    }
}

pub struct ResultsOutput {
    pub params: ResultsParams,
    pub findings: Arc<Findings>,
    pub counts: FindingCounts,
    /// An even sample of the exact p-values, in ascending order, each with its lower bound on P(H₀ | data).
    pub plotted_findings: Vec<(f64, f64)>,
    pub min_plotted_p: LnProbability,
    pub bound_curve: Vec<(f64, f64)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FindingCounts {
    pub found: u64,
    /// Compared with a statistic.
    pub checked: u64,
    /// Includes the decision errors, and those that only a one-sided test explains.
    pub inconsistent: u64,
    pub decision_errors: u64,
    pub depends_on_rounding: u64,
    pub impossible: u64,
    pub unreadable: u64,
    pub significant: u64,
    /// Significant with an exact p, but leaving H₀ a probability above [`WEAK_EVIDENCE_POSTERIOR`].
    pub weak: u64,
}

pub async fn check_results(params: ResultsParams, pace: &impl Pace) -> Result<ResultsOutput, InvalidCellError> {
    let findings = match &params.source {
        ResultsSource::Text(text) => Findings::Text {
            text: Arc::clone(text),
            findings: check_text(text, params.alpha, pace).await,
        },
        ResultsSource::Columns(columns) => Findings::Column(ColumnFindings::new(columns, params.alpha)),
    };
    let counts = count_findings(&findings, &params, pace).await?;
    let plotted_p_values = sample_exact_p_values(&findings);
    let min_plotted_p = plotted_p_values.first().copied().unwrap_or(LnProbability::ONE);
    let to_point = |p: LnProbability| (p.get(), robust_lower_bound(p, 1.0).posterior(params.prior).get());
    Ok(ResultsOutput {
        counts,
        findings: Arc::new(findings),
        plotted_findings: plotted_p_values.into_iter().map(to_point).collect(),
        min_plotted_p,
        bound_curve: compute_bound_curve(min_plotted_p, 1.0, params.prior),
        params,
    })
}

async fn check_text(text: &str, alpha: Level, pace: &impl Pace) -> Vec<Finding> {
    let mut scanner = Scanner::new(text);
    let mut findings = Vec::new();
    while let Some(report) = scanner.next() {
        findings.push(Finding::from_report(&report, alpha));
        pace.yield_progress(scanner.progress()).await;
    }
    findings
}

async fn count_findings(
    findings: &Findings,
    params: &ResultsParams,
    pace: &impl Pace,
) -> Result<FindingCounts, InvalidCellError> {
    let max_strong_p = find_max_p_value(Level::new_clamped(WEAK_EVIDENCE_POSTERIOR), |p| {
        robust_lower_bound(p, 1.0).posterior(params.prior)
    });
    let mut counts = FindingCounts {
        found: findings.count() as u64,
        ..FindingCounts::default()
    };
    for index in 0..findings.count() {
        if index % ROWS_PER_YIELD == ROWS_PER_YIELD - 1 {
            pace.yield_progress(index as f64 / findings.count() as f64).await;
        }
        let finding = findings.check_finding(index)?;
        counts.checked += u64::from(finding.is_checked());
        counts.unreadable += u64::from(finding.caveat == Some(Caveat::Unreadable));
        match finding.check.verdict {
            Consistency::Unchecked | Consistency::Consistent => {}
            Consistency::DependsOnRounding => counts.depends_on_rounding += 1,
            Consistency::OneSided | Consistency::Inconsistent => counts.inconsistent += 1,
            Consistency::DecisionError => {
                counts.inconsistent += 1;
                counts.decision_errors += 1;
            }
            Consistency::Impossible => counts.impossible += 1,
        }
        if let Some(p) = finding.check.p
            && p.is_significant(params.alpha)
        {
            counts.significant += 1;
            let is_weak = p.relation == Relation::Equal && max_strong_p.is_some_and(|max_p| p.value > max_p);
            counts.weak += u64::from(is_weak);
        }
    }
    Ok(counts)
}

fn sample_exact_p_values(findings: &Findings) -> Vec<LnProbability> {
    let stride = findings.count() / MAX_PLOTTED_COUNT + 1;
    let exact_p_values = (0..findings.count())
        .step_by(stride)
        .filter_map(|index| findings.get_finding(index).check.p?.exact());
    let mut p_values: Vec<LnProbability> = exact_p_values
        .map(|p| LnProbability::from_ln(p.ln().max(MIN_PLOTTED_P.ln())))
        .collect();
    p_values.sort_by(|a, b| a.ln().total_cmp(&b.ln()));
    p_values
}
