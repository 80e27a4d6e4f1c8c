//! A second marker on the cases of a cut-point search, with DeLong's paired test of the two AUCs.

use super::cutpoint::{CutpointSearch, CutpointSearchParams, sort_scores};
use super::roc::RocCurve;
use crate::analysis::columns::NumericColumn;
use crate::stats::novometric::PairedAucTest;
use crate::stats::pace::Pace;
use crate::stats::{Error, LnProbability};

/// A few milliseconds of binary searches.
const ROWS_PER_YIELD: usize = 8192;

#[derive(Debug, Clone, PartialEq)]
pub struct MarkerComparison {
    pub name: String,
    /// In the direction of the second marker's own best cut.
    pub roc: RocCurve,
    /// Two-sided. `None` if the variance of the difference is 0 or undefined.
    pub p_value: Option<LnProbability>,
}

/// `search` is the result for `params`, whose rows all have a `second_score`. Fails if `second_score` is constant.
pub async fn compare_markers(
    params: &CutpointSearchParams,
    search: &CutpointSearch,
    second_score: &NumericColumn,
    pace: &impl Pace,
) -> Result<MarkerComparison, Error> {
    let second_scores = sort_scores(params, second_score)?;
    pace.yield_progress(0.0).await;
    let roc = RocCurve::new(&second_scores, second_scores.best());
    let mut test = PairedAucTest::new(search.roc.auc.value - roc.auc.value);
    for (index, row) in params.rows.iter().enumerate() {
        if index % ROWS_PER_YIELD == 0 {
            pace.yield_progress(index as f64 / params.rows.row_count() as f64).await;
        }
        let is_positive = params.class.get_value(row) == Some(true);
        let first_value = params.score.column.number(row);
        let first_placement = search
            .scores
            .find_placement(first_value, is_positive, search.roc.direction);
        let second_placement =
            second_scores.find_placement(second_score.column.number(row), is_positive, roc.direction);
        test.add_case(is_positive, first_placement - second_placement);
    }
    Ok(MarkerComparison {
        name: second_score.column.name.clone(),
        roc,
        p_value: test.compute_p_value(),
    })
}
