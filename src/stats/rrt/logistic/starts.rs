//! Deterministic starting points for a likelihood that is not concave.
//!
//! An answer costs a bounded amount of log-likelihood however wrong its fitted prevalence is. So an outlier makes a local
//! maximum on each side of the logistic curve, and a small sample can favour a curve that is nearly a step.

use nalgebra::{DMatrix, DVector};

use super::likelihood::WeightedAnswer;

/// Log odds at which a prevalence is within 2% of 0 or 1.
const SATURATED_LOG_ODDS: f64 = 4.0;
/// The slope of a steep start, in log odds for each standard deviation along its direction.
const STEEP_SLOPE: f64 = 5.0;
/// The log odds of the two rows next to the cut of a step start: a prevalence within 10⁻⁵ of 0 or 1.
const STEP_LOG_ODDS: f64 = 12.0;
/// The interquartile range of a normal distribution, in standard deviations.
const NORMAL_INTERQUARTILE_RANGE: f64 = 1.35;
/// Stands for the probability of an answer that the design rules out, so that sums of log ratios stay finite.
const MIN_PROBABILITY: f64 = 1e-100;

/// Returns `base` with the slope at `index` set so that `extreme_value` of that covariate saturates the curve at each end.
pub fn build_outlier_starts(base: &DVector<f64>, index: usize, extreme_value: f64) -> [DVector<f64>; 2] {
    [-SATURATED_LOG_ODDS, SATURATED_LOG_ODDS].map(|log_odds| {
        let mut start = base.clone();
        start[index] = (log_odds - base[0]) / extreme_value;
        start
    })
}

struct ProjectedRow {
    position: f64,
    /// The weight times ln P(answer | trait) − ln P(answer | no trait).
    log_ratio: f64,
}

/// Returns a steep curve and a step, both increasing along `direction`, at the cut where a step has the highest likelihood.
/// `rows` starts with the intercept and the covariates. The result is empty if all rows project to one position.
pub fn build_step_starts(
    answers: &[WeightedAnswer],
    rows: &DMatrix<f64>,
    direction: &DVector<f64>,
) -> Vec<DVector<f64>> {
    let get_log_ratio = |with: f64, without: f64| with.max(MIN_PROBABILITY).ln() - without.max(MIN_PROBABILITY).ln();
    let positions = rows.columns(0, direction.len()) * direction;
    let mut projected: Vec<ProjectedRow> = positions
        .iter()
        .zip(answers)
        .map(|(&position, &answer)| ProjectedRow {
            position,
            log_ratio: answer.weight * get_log_ratio(answer.probability_if_trait, answer.probability_if_not),
        })
        .collect();
    projected.sort_by(|a, b| b.position.total_cmp(&a.position));

    let mut gain = 0.0;
    let mut best_gain = f64::NEG_INFINITY;
    let mut best_pair = None;
    for pair in projected.windows(2) {
        gain += pair[0].log_ratio;
        if pair[0].position > pair[1].position && gain > best_gain {
            best_gain = gain;
            best_pair = Some(pair);
        }
    }
    let Some([above, below]) = best_pair else {
        return Vec::new();
    };
    let cut = above.position.midpoint(below.position);
    // Unlike the standard deviation, the interquartile range is not inflated by outliers.
    let interquartile_range = projected[projected.len() / 4].position - projected[projected.len() * 3 / 4].position;
    let slopes = [
        STEEP_SLOPE * NORMAL_INTERQUARTILE_RANGE / interquartile_range,
        STEP_LOG_ODDS / (above.position - cut),
    ];
    let build_start = |slope: f64| {
        let mut start = direction * slope;
        start[0] -= slope * cut;
        start
    };
    slopes
        .into_iter()
        .filter(|slope| slope.is_finite())
        .map(build_start)
        .collect()
}
