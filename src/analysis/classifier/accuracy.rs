//! A confusion matrix's measures of accuracy, for the sample or for a population with another prevalence.

use crate::stats::novometric::{ClassifierMetrics, Confusion};
use crate::stats::{Alternative, Level, LnProbability};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TableAccuracy {
    pub table: Confusion,
    pub confidence: Level,
    /// `None` if the predictive values are those of the sample.
    pub prevalence: Option<Level>,
    pub metrics: ClassifierMetrics,
}

impl TableAccuracy {
    pub fn new(table: Confusion, confidence: Level, prevalence: Option<Level>) -> Self {
        let metrics = ClassifierMetrics::new(table, confidence);
        Self {
            table,
            confidence,
            prevalence,
            metrics: prevalence.map_or(metrics, |prevalence| metrics.at_prevalence(prevalence)),
        }
    }

    /// Two-sided. It is valid only for a rule that was fixed in advance.
    pub fn compute_fisher_p(&self) -> LnProbability {
        self.table.as_proportions().fisher_p(Alternative::TwoSided)
    }
}
