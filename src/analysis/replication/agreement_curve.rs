//! The probability that a repeat of the same size agrees, against the original's p-value.

use crate::analysis::grid::generate_log_grid;
use crate::stats::replication::{Agreement, OriginalResult, predict_agreement};
use crate::stats::{Level, LnProbability};

/// The curve extends at least down to this p-value.
const DEFAULT_MIN_P: f64 = 1e-4;
/// The curve extends no further down than this p-value.
const MIN_P: f64 = 1e-12;
/// The number of segments on each side of α.
const SEGMENT_COUNT: u32 = 12;
/// The curve jumps at α, so its upper branch starts at α times this.
const JUMP_RATIO: f64 = 1.0001;

#[derive(Debug, Clone, PartialEq)]
pub struct AgreementCurve {
    pub original: OriginalResult,
    pub agreement: Agreement,
    /// The smallest p-value of the curve.
    pub min_p: f64,
    /// Points (p, probability) at face value.
    pub predictive: Vec<(f64, f64)>,
    /// Points (p, probability) after shrinkage.
    pub shrunk: Vec<(f64, f64)>,
}

/// The curve for tests with the degrees of freedom of `original`.
pub fn compute_agreement_curve(original: OriginalResult, alpha: Level) -> AgreementCurve {
    let min_p = (original.p_value().get() / 2.0)
        .clamp(MIN_P, DEFAULT_MIN_P)
        .min(alpha.get());
    let mut curve = AgreementCurve {
        original,
        agreement: predict_agreement(original, alpha),
        min_p,
        predictive: Vec::new(),
        shrunk: Vec::new(),
    };
    let significant_grid = generate_log_grid(min_p, alpha.get(), SEGMENT_COUNT);
    for p in significant_grid.chain(generate_log_grid(alpha.get() * JUMP_RATIO, 1.0, SEGMENT_COUNT)) {
        let agreement = predict_agreement(original.with_p_value(LnProbability::from_ln(p.ln())), alpha);
        curve.predictive.push((p, agreement.predictive.get()));
        curve.shrunk.push((p, agreement.shrunk.get()));
    }
    curve
}
