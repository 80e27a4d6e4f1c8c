//! The regularised incomplete beta and gamma functions, as logarithms of both tails.

use super::saddle::{ln_binomial_pmf, ln_poisson_pmf};
use crate::stats::LnProbability;

/// A shape s needs up to about 10 ∛s terms, which is 3 × 10⁷ for the largest `u64`.
const MAX_FRACTION_TERM_COUNT: u32 = 100_000_000;
/// Replaces a zero denominator in Lentz's method (Thompson and Barnett 1986).
const LENTZ_FLOOR: f64 = 1e-300;
/// A term below this proportion of a sum does not change it.
const SERIES_TOLERANCE: f64 = 1e-17;

/// The probabilities on either side of a point. Each keeps its relative accuracy when it is small.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tails {
    /// The probability below the point.
    pub lower: LnProbability,
    /// The probability above the point.
    pub upper: LnProbability,
}

impl Tails {
    pub(super) fn from_lower(lower: LnProbability) -> Self {
        Self {
            lower,
            upper: lower.complement(),
        }
    }

    pub(super) fn from_upper(upper: LnProbability) -> Self {
        Self {
            lower: upper.complement(),
            upper,
        }
    }
}

/// The partial numerator aₘ and partial denominator bₘ of a continued fraction.
struct FractionTerm {
    numerator: f64,
    denominator: f64,
}

/// Evaluates b₀ + a₁ / (b₁ + a₂ / (b₂ + …)) by Lentz's method, where b₀ is `leading_term`. NaN propagates.
///
/// # Panics
///
/// If the fraction has not converged after `max_term_count` terms.
fn evaluate_continued_fraction(
    leading_term: f64,
    max_term_count: u32,
    compute_term: impl Fn(f64) -> FractionTerm,
) -> f64 {
    let replace_zero = |x: f64| if x == 0.0 { LENTZ_FLOOR } else { x };
    let mut value = replace_zero(leading_term);
    let mut c = value;
    let mut d = 0.0;
    for index in 1..=max_term_count {
        let term = compute_term(f64::from(index));
        d = replace_zero(term.denominator + term.numerator * d).recip();
        c = replace_zero(term.denominator + term.numerator / c);
        let factor = c * d;
        value *= factor;
        if (factor - 1.0).abs() <= f64::EPSILON || value.is_nan() {
            return value;
        }
    }
    panic!("the continued fraction with leading_term = {leading_term:e} did not converge in {max_term_count} terms");
}

/// ln(xᵃ yᵇ / B(a, b)), where y = 1 − x.
pub fn ln_beta_kernel(a: f64, b: f64, x: f64, y: f64) -> f64 {
    ln_binomial_pmf(a, b, x, y) + (a * b / (a + b)).ln()
}

/// The tails of Beta(a, b) at x = 1 − y. Taking both `x` and `y` keeps the digits of whichever is small.
pub fn compute_beta_tails(a: f64, b: f64, x: f64, y: f64) -> Tails {
    let is_below_mean = b * x <= a * y;
    if is_below_mean {
        Tails::from_lower(compute_beta_lower_tail(a, b, x, y))
    } else {
        Tails::from_upper(compute_beta_lower_tail(b, a, y, x))
    }
}

/// Iₓ(a, b) by the continued fraction of DiDonato and Morris (1992), for `x` at most the mean.
fn compute_beta_lower_tail(a: f64, b: f64, x: f64, y: f64) -> LnProbability {
    if x == 0.0 {
        return LnProbability::ZERO;
    }
    let lambda_plus_one = a * y - b * x + 1.0;
    let compute_term = |m: f64| {
        let lower_divisor = a + 2.0 * m - 1.0;
        let upper_divisor = a + 2.0 * m + 1.0;
        let common_factor = m * (b - m) * x / lower_divisor;
        FractionTerm {
            numerator: common_factor * (a + m - 1.0) * (a + b + m - 1.0) * x / lower_divisor,
            denominator: m + common_factor + (a + m) * (lambda_plus_one + m * (1.0 + y)) / upper_divisor,
        }
    };
    let leading_term = a * lambda_plus_one / (a + 1.0);
    let fraction = evaluate_continued_fraction(leading_term, MAX_FRACTION_TERM_COUNT, compute_term);
    LnProbability::from_ln(ln_beta_kernel(a, b, x, y) - fraction.ln())
}

/// The tails of Gamma(`shape`, 1) at `x`: the power series below `shape` + 1, and Legendre's fraction from there on.
pub fn compute_gamma_tails(shape: f64, x: f64) -> Tails {
    if x <= 0.0 {
        return Tails::from_lower(LnProbability::ZERO);
    }
    if x == f64::INFINITY {
        return Tails::from_upper(LnProbability::ZERO);
    }
    let ln_kernel = ln_poisson_pmf(shape, x);
    if x < shape + 1.0 {
        return Tails::from_lower(LnProbability::from_ln(ln_kernel + sum_gamma_series(shape, x).ln()));
    }
    let leading_term = x + 1.0 - shape;
    let fraction = evaluate_continued_fraction(leading_term, MAX_FRACTION_TERM_COUNT, |m| FractionTerm {
        numerator: m * (shape - m),
        denominator: leading_term + 2.0 * m,
    });
    Tails::from_upper(LnProbability::from_ln(ln_kernel + (shape / fraction).ln()))
}

/// Σ xᵏ / ((shape + 1) ⋯ (shape + k)). The terms decrease, because `x` < `shape` + 1.
fn sum_gamma_series(shape: f64, x: f64) -> f64 {
    let mut sum = 1.0;
    let mut term = 1.0;
    let mut divisor = shape;
    while term > sum * SERIES_TOLERANCE {
        divisor += 1.0;
        term *= x / divisor;
        sum += term;
    }
    sum
}

#[cfg(test)]
mod tests {
    use std::f64::consts::SQRT_2;

    use rand::RngExt;

    use super::*;
    use crate::stats::testing::{assert_close, for_each_seed};

    /// √2 = 1 + 1 / (2 + 1 / (2 + …)).
    fn evaluate_square_root_of_two(max_term_count: u32) -> f64 {
        evaluate_continued_fraction(1.0, max_term_count, |_| FractionTerm {
            numerator: 1.0,
            denominator: 2.0,
        })
    }

    #[test]
    fn a_continued_fraction_converges_to_its_limit() {
        assert_close(evaluate_square_root_of_two(100), SQRT_2, 1e-14);
    }

    #[test]
    #[should_panic(expected = "did not converge in 5 terms")]
    fn an_unconverged_fraction_panics() {
        evaluate_square_root_of_two(5);
    }

    #[test]
    fn a_symmetric_beta_has_median_one_half_at_large_shapes() {
        for shape in [0.5, 1e3, 1e9, 1e12, 1e15] {
            assert_close(compute_beta_tails(shape, shape, 0.5, 0.5).lower.get(), 0.5, 1e-7);
        }
    }

    #[test]
    fn fractions_converge_for_extreme_arguments() {
        for_each_seed(3000, |rng| {
            let a = 10_f64.powf(rng.random_range(-1.0..12.0));
            let b = 10_f64.powf(rng.random_range(-1.0..12.0));
            let max_exponent = if rng.random_bool(0.5) { 1.0 } else { 280.0 };
            let scale = 10_f64.powf(rng.random_range(-max_exponent..max_exponent));
            let odds = scale * a / b;
            let beta_tails = compute_beta_tails(a, b, odds / (1.0 + odds), 1.0 / (1.0 + odds));
            assert_close(beta_tails.lower.get() + beta_tails.upper.get(), 1.0, 1e-14);
            let gamma_tails = compute_gamma_tails(a, scale * a);
            assert_close(gamma_tails.lower.get() + gamma_tails.upper.get(), 1.0, 1e-14);
        });
    }

    #[test]
    fn the_exponential_tail_is_exact_up_to_the_largest_double() {
        // Near the largest double, 1 / x is subnormal and has fewer digits. χ² passes at most half of that double.
        for step in 1..=1000 {
            let x = f64::MAX / 2000.0 * f64::from(step);
            assert_close(compute_gamma_tails(1.0, x).upper.ln(), -x, 1e-14);
        }
    }
}
