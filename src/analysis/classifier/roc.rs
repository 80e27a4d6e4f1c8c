//! The ROC curve of a score, with its area.

use crate::analysis::grid::downsample_range;
use crate::stats::Level;
use crate::stats::novometric::{AucEstimate, Cut, Direction, Scores};

/// More points than a figure has pixels across.
const MAX_CURVE_POINT_COUNT: u64 = 4000;
/// The level of the intervals for the AUC and the cut-point.
pub const CONFIDENCE_LEVEL: Level = Level::NINETY_FIVE_PERCENT;

#[derive(Debug, Clone, PartialEq)]
pub struct RocCurve {
    /// The side of a cut-point that is predicted positive.
    pub direction: Direction,
    /// The points (1 − specificity, sensitivity), from (0, 0) to (1, 1).
    pub points: Vec<(f64, f64)>,
    pub auc: AucEstimate,
}

impl RocCurve {
    /// The curve in the direction of `best`, which it passes through.
    pub fn new(scores: &Scores, best: Cut) -> Self {
        let mut points: Vec<(f64, f64)> = sample_cuts(scores, best)
            .map(get_roc_point)
            .chain([(0.0, 0.0), (1.0, 1.0)])
            .collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        points.dedup();
        Self {
            direction: best.direction,
            points,
            auc: scores.estimate_auc(best.direction, CONFIDENCE_LEVEL),
        }
    }
}

pub fn get_roc_point(cut: Cut) -> (f64, f64) {
    (1.0 - cut.table.specificity(), cut.table.sensitivity())
}

/// Enough cuts in the direction of `best` to draw a curve, followed by `best`.
pub(super) fn sample_cuts(scores: &Scores, best: Cut) -> impl Iterator<Item = Cut> {
    let indices = 0..=scores.cut_count() as u64 - 1;
    let mut cuts: Vec<Cut> = downsample_range(&indices, MAX_CURVE_POINT_COUNT)
        .map(|index| scores.cut(index as usize, best.direction))
        .collect();
    cuts.push(best);
    cuts.into_iter()
}
