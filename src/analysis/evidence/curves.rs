//! Curves of P(H₀ | data) against the p-value, and of a significance level against the sample size.

use crate::analysis::grid::generate_log_grid;
use crate::stats::evidence::{BayesFactor, robust_lower_bound};
use crate::stats::{Error, Level, LnProbability};

/// The smallest probability on a logarithmic axis. It leaves a margin above the underflow of `f64`.
pub const MIN_PLOTTED_PROBABILITY: f64 = 1e-300;

/// Every p-value axis extends down to this value, so that it shows the conventional levels.
const DEFAULT_MIN_P: f64 = 1e-4;

/// An axis extends by this factor below the observed p-value, so that its marker is clear of the edge.
const AXIS_MARGIN_FACTOR: f64 = 3.0;

/// The grid below [`DEFAULT_MIN_P`] stops here, so that rounding cannot duplicate that point.
const MAX_TAIL_P: f64 = 0.99e-4;

/// The curves are nearly flat below [`DEFAULT_MIN_P`], and need fewer steps there than above it.
const TAIL_STEP_COUNT: u32 = 20;
const BODY_STEP_COUNT: u32 = 72;

/// The lower end of a p-value axis that must show `observed_p`.
pub fn compute_min_plotted_p(observed_p: LnProbability) -> f64 {
    (observed_p.get() / AXIS_MARGIN_FACTOR).clamp(MIN_PLOTTED_PROBABILITY, DEFAULT_MIN_P)
}

/// Ascending p-values that span that axis.
pub fn generate_p_value_grid(observed_p: LnProbability) -> impl Iterator<Item = LnProbability> {
    let min_p = compute_min_plotted_p(observed_p);
    let tail = generate_log_grid(min_p, DEFAULT_MIN_P, TAIL_STEP_COUNT).filter(|&p| p < MAX_TAIL_P);
    let body = generate_log_grid(DEFAULT_MIN_P, 1.0, BODY_STEP_COUNT);
    tail.chain(body).map(|p| LnProbability::from_ln(p.ln()))
}

/// The point (p, P(H₀ | data)).
pub fn compute_posterior_point(p: LnProbability, factor: BayesFactor, prior: Level) -> (f64, f64) {
    (p.get(), factor.posterior(prior).get())
}

/// Points (p, P(H₀ | data)) over the axis that shows `observed_p`.
pub fn compute_posterior_curve(
    observed_p: LnProbability,
    prior: Level,
    compute_factor: impl Fn(LnProbability) -> BayesFactor,
) -> Vec<(f64, f64)> {
    generate_p_value_grid(observed_p)
        .map(|p| compute_posterior_point(p, compute_factor(p), prior))
        .collect()
}

/// The [`compute_posterior_curve`] of the robust lower bound.
pub fn compute_bound_curve(observed_p: LnProbability, xi0: f64, prior: Level) -> Vec<(f64, f64)> {
    compute_posterior_curve(observed_p, prior, |p| robust_lower_bound(p, xi0))
}

/// Points (size, level). A NaN leaves a gap in the line where the level does not exist or is too small to plot.
pub fn compute_level_curve(
    sizes: &[u64],
    compute_level: impl Fn(u64) -> Result<LnProbability, Error>,
) -> Vec<(f64, f64)> {
    let compute_point = |&size: &u64| match compute_level(size) {
        Ok(level) if level.get() > MIN_PLOTTED_PROBABILITY => (size as f64, level.get()),
        _ => (size as f64, f64::NAN),
    };
    sizes.iter().map(compute_point).collect()
}
