//! Expectations over a unimodal density on the real line.

/// The substituted variable covers ±this. sinh 4.5 = 45 scales, past which ln χ²(1) has a mass below 10⁻¹³.
const HALF_RANGE: f64 = 4.5;
/// The initial panels are narrow enough that the mode cannot fall between their nodes.
const PANEL_COUNT: u32 = 18;
/// The absolute error allowed in each accepted panel.
const PANEL_TOLERANCE: f64 = 1e-11;
/// A bounded integrand contributes less than [`PANEL_TOLERANCE`] over a panel that was halved this often.
const MAX_DEPTH: u32 = 40;

/// The trapezoid rule starts with this many steps, which are each about half of the density's width.
const MIN_STEP_COUNT: u32 = 16;
/// An integrand that needs more steps has a near jump, for which adaptive panels are cheaper.
const MAX_STEP_COUNT: u32 = 512;
/// The change allowed when the step is halved. For a smooth integrand the error that remains is about its square.
const TRAPEZOID_TOLERANCE: f64 = 1e-9;

/// An interval with the integrand's values at its ends and its midpoint.
#[derive(Clone, Copy)]
struct Panel {
    start: f64,
    end: f64,
    start_value: f64,
    middle_value: f64,
    end_value: f64,
}

impl Panel {
    fn new(start: f64, end: f64, start_value: f64, end_value: f64, integrand: &dyn Fn(f64) -> f64) -> Self {
        Self {
            start,
            end,
            start_value,
            middle_value: integrand(start.midpoint(end)),
            end_value,
        }
    }

    fn apply_simpson_rule(self) -> f64 {
        (self.end - self.start) * (self.start_value + 4.0 * self.middle_value + self.end_value) / 6.0
    }

    fn integrate(self, integrand: &dyn Fn(f64) -> f64, depth: u32) -> f64 {
        let middle = self.start.midpoint(self.end);
        let left = Self::new(self.start, middle, self.start_value, self.middle_value, integrand);
        let right = Self::new(middle, self.end, self.middle_value, self.end_value, integrand);
        let refined = left.apply_simpson_rule() + right.apply_simpson_rule();
        // Richardson's estimate of the error of `refined`.
        let error = (refined - self.apply_simpson_rule()) / 15.0;
        if error.abs() > PANEL_TOLERANCE && depth < MAX_DEPTH {
            return left.integrate(integrand, depth + 1) + right.integrate(integrand, depth + 1);
        }
        refined + error
    }
}

/// ∫ `integrand`(y) dy, to about 10⁻⁹, for a density with its mode at 0 and a width of `scale`, times a probability.
///
/// The substitution y = `scale` sinh u concentrates the nodes at the mode, and still reaches exponential tails.
pub fn integrate_around_zero(scale: f64, integrand: &dyn Fn(f64) -> f64) -> f64 {
    let substituted = |u: f64| integrand(scale * u.sinh()) * scale * u.cosh();
    apply_trapezoid_rule(&substituted).unwrap_or_else(|| apply_adaptive_simpson_rule(&substituted))
}

/// The rule converges geometrically for an analytic integrand that vanishes at both ends. `None` if it has not.
fn apply_trapezoid_rule(integrand: &dyn Fn(f64) -> f64) -> Option<f64> {
    let mut step_count = MIN_STEP_COUNT;
    let mut step = 2.0 * HALF_RANGE / f64::from(step_count);
    let sum_nodes = |first: f64, step: f64, count: u32| -> f64 {
        (0..count).map(|index| integrand(first + f64::from(index) * step)).sum()
    };
    let mut estimate = step * sum_nodes(step - HALF_RANGE, step, step_count - 1);
    while step_count < MAX_STEP_COUNT {
        let refined = estimate.midpoint(step * sum_nodes(step / 2.0 - HALF_RANGE, step, step_count));
        if (refined - estimate).abs() <= TRAPEZOID_TOLERANCE {
            return Some(refined);
        }
        estimate = refined;
        step /= 2.0;
        step_count *= 2;
    }
    None
}

fn apply_adaptive_simpson_rule(integrand: &dyn Fn(f64) -> f64) -> f64 {
    let width = 2.0 * HALF_RANGE / f64::from(PANEL_COUNT);
    let mut total = 0.0;
    for index in 0..PANEL_COUNT {
        let start = f64::from(index) * width - HALF_RANGE;
        let end = start + width;
        total += Panel::new(start, end, integrand(start), integrand(end), integrand).integrate(integrand, 0);
    }
    total
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use rand::RngExt;

    use super::*;
    use crate::stats::dist::normal_cdf;
    use crate::stats::testing::{assert_within, for_each_seed};

    /// E Φ(a + bZ) = Φ(a / √(1 + b²)). A large b makes the integrand nearly jump.
    #[test]
    fn smooth_and_steep_integrands_match_a_closed_form() {
        for_each_seed(200, |rng| {
            let slope = 10_f64.powf(rng.random_range(-1.0..6.0));
            let intercept = slope * rng.random_range(-4.0..4.0);
            let integrand = |z: f64| (-z * z / 2.0).exp() / TAU.sqrt() * normal_cdf(intercept + slope * z);
            let expected = normal_cdf(intercept / slope.hypot(1.0));
            assert_within(integrate_around_zero(1.0, &integrand), expected, 1e-8);
        });
    }
}
