//! The probability that one Beta variable exceeds another, independent one.

use crate::stats::LnProbability;
use crate::stats::dist::ln_beta;

/// The series stops at a term this small relative to the sum. Its terms decrease monotonically.
const RELATIVE_TOLERANCE: f64 = 1e-19;

/// The shape parameters of a Beta distribution.
#[derive(Debug, Clone, Copy)]
pub(super) struct BetaShape {
    pub a: f64,
    pub b: f64,
}

/// P(X > Y) for independent X ~ Beta(`x`) and Y ~ Beta(`y`).
pub(super) fn compute_exceedance(x: BetaShape, y: BetaShape) -> LnProbability {
    let is_mean_lower = x.a * y.b <= x.b * y.a;
    if is_mean_lower {
        sum_exceedance_series(x, y)
    } else {
        sum_exceedance_series(y, x).complement()
    }
}

/// P(X > Y) where E[X] ≤ E[Y], as a sum of positive terms, so that a tiny probability keeps its digits.
///
/// With h = B(x.a + y.a, x.b + y.b) / (B(x.a, x.b) B(y.a, y.b)), adding 1 to `x.b` lowers P(X > Y) by h / x.b, and
/// adding 1 to `y.a` lowers it by h / y.a. Doing both repeatedly takes it to 0, so it is the sum of those decrements.
/// The number of terms is O(√(sum of the shapes)).
fn sum_exceedance_series(mut x: BetaShape, mut y: BetaShape) -> LnProbability {
    let ln_first_h = ln_beta(x.a + y.a, x.b + y.b) - ln_beta(x.a, x.b) - ln_beta(y.a, y.b);
    let mut relative_h = 1.0;
    let mut sum = 0.0;
    loop {
        let x_term = relative_h / x.b;
        relative_h *= (x.b + y.b) / (x.a + x.b + y.a + y.b) * (x.a + x.b) / x.b;
        x.b += 1.0;
        let y_term = relative_h / y.a;
        relative_h *= (x.a + y.a) / (x.a + x.b + y.a + y.b) * (y.a + y.b) / y.a;
        y.a += 1.0;
        sum += x_term + y_term;
        if x_term + y_term <= RELATIVE_TOLERANCE * sum || sum.is_nan() {
            return LnProbability::from_ln(ln_first_h + f64::ln(sum));
        }
    }
}
