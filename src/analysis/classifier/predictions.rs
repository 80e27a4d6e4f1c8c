//! The confusion matrix of a column of predicted classes.

use super::accuracy::TableAccuracy;
use super::roc::CONFIDENCE_LEVEL;
use crate::analysis::columns::BinaryColumn;
use crate::analysis::row_selection::RowSelection;
use crate::stats::novometric::Confusion;
use crate::stats::{Error, Level};

#[derive(Debug, Clone, PartialEq)]
pub struct PredictedClassParams {
    pub class: BinaryColumn,
    pub prediction: BinaryColumn,
    /// Rows that have both a class and a prediction.
    pub rows: RowSelection,
    /// For the predictive values. `None` takes that of the sample.
    pub prevalence: Option<Level>,
}

pub struct PredictedClassOutput {
    pub params: PredictedClassParams,
    pub accuracy: TableAccuracy,
}

/// Fails with [`Error::EmptyClass`] if the rows lack an actual class.
pub fn tabulate_predictions(params: &PredictedClassParams) -> Result<PredictedClassOutput, Error> {
    // TN, FP, FN and TP.
    let mut cells = [0; 4];
    for row in params.rows.iter() {
        let is_actual_positive = params.class.get_value(row) == Some(true);
        let is_predicted_positive = params.prediction.get_value(row) == Some(true);
        cells[2 * usize::from(is_actual_positive) + usize::from(is_predicted_positive)] += 1;
    }
    let table = Confusion::new(cells)?;
    Ok(PredictedClassOutput {
        params: params.clone(),
        accuracy: TableAccuracy::new(table, CONFIDENCE_LEVEL, params.prevalence),
    })
}
