//! Log densities in saddle-point form (Loader 2000), which avoids subtracting large log-gammas.

use std::f64::consts::TAU;

/// From this argument on, five terms of Stirling's series reach the precision of a double.
const MIN_STIRLING_ARGUMENT: f64 = 15.0;
/// Below this |x − mean| / (x + mean), the closed form of the deviance cancels (Loader 2000).
const DEVIANCE_SERIES_THRESHOLD: f64 = 0.1;
/// Each term of the deviance series is at most 1/100 of the previous one, so nine reach the precision of a double.
const DEVIANCE_TERM_COUNT: u32 = 9;

/// ln Γ(x + 1) − ln(√(2πx) (x/e)^x), for x > 0.
fn compute_stirling_error(mut x: f64) -> f64 {
    let mut recurrence_sum = 0.0;
    while x < MIN_STIRLING_ARGUMENT {
        recurrence_sum += (x + 0.5) * x.recip().ln_1p() - 1.0;
        x += 1.0;
    }
    let r = (x * x).recip();
    let series = 1.0 / 12.0 - r * (1.0 / 360.0 - r * (1.0 / 1260.0 - r * (1.0 / 1680.0 - r / 1188.0)));
    recurrence_sum + series / x
}

/// x ln(x / mean) + mean − x.
fn compute_deviance(x: f64, mean: f64) -> f64 {
    let v = (x - mean) / (x + mean);
    if v.abs() >= DEVIANCE_SERIES_THRESHOLD {
        let ratio = x / mean;
        let ln_ratio = if ratio.is_normal() {
            ratio.ln()
        } else {
            x.ln() - mean.ln()
        };
        return x * ln_ratio + mean - x;
    }
    let mut series = 0.0;
    for index in (1..=DEVIANCE_TERM_COUNT).rev() {
        series = (series + 1.0 / f64::from(2 * index + 1)) * v * v;
    }
    (x - mean) * v + 2.0 * x * v * series
}

/// `exponent` × ln `base`, where `complement` = 1 − `base`. The smaller of the two has the more accurate digits.
fn ln_power(base: f64, complement: f64, exponent: f64) -> f64 {
    if exponent == 0.0 {
        0.0
    } else if complement < 0.5 {
        exponent * (-complement).ln_1p()
    } else {
        exponent * base.ln()
    }
}

/// The binomial log PMF at success probability `p` = 1 − `q`. The counts need not be integers.
pub fn ln_binomial_pmf(successes: f64, failures: f64, p: f64, q: f64) -> f64 {
    if successes == 0.0 {
        return ln_power(q, p, failures);
    }
    if failures == 0.0 {
        return ln_power(p, q, successes);
    }
    let n = successes + failures;
    let stirling_error =
        compute_stirling_error(n) - compute_stirling_error(successes) - compute_stirling_error(failures);
    let exponent = stirling_error - compute_deviance(successes, n * p) - compute_deviance(failures, n * q);
    exponent + 0.5 * (n / (TAU * successes * failures)).ln()
}

/// The Poisson log PMF, ln(mean^x e^(−mean) / Γ(x + 1)). `x` need not be an integer.
pub fn ln_poisson_pmf(x: f64, mean: f64) -> f64 {
    if x == 0.0 {
        return -mean;
    }
    -compute_stirling_error(x) - compute_deviance(x, mean) - 0.5 * (TAU * x).ln()
}

/// ln B(a, b), for a, b > 0.
pub fn ln_beta(a: f64, b: f64) -> f64 {
    let n = a + b;
    let stirling_error = compute_stirling_error(a) + compute_stirling_error(b) - compute_stirling_error(n);
    stirling_error - a * (b / a).ln_1p() - b * (a / b).ln_1p() + 0.5 * (TAU * n / (a * b)).ln()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;
    use crate::stats::testing::assert_close;

    #[test]
    fn ln_beta_matches_closed_forms() {
        assert_close(ln_beta(0.5, 0.5), PI.ln(), 1e-13);
        assert_close(ln_beta(2.0, 3.0), -12_f64.ln(), 1e-13);
        assert_close(ln_beta(1e9, 1.0), -1e9_f64.ln(), 1e-13);
    }

    #[test]
    fn ln_poisson_pmf_matches_the_definition() {
        assert_close(ln_poisson_pmf(3.0, 2.0), (8.0_f64 / 6.0).ln() - 2.0, 1e-13);
        assert_eq!(ln_poisson_pmf(0.0, 2.0), -2.0);
    }
}
