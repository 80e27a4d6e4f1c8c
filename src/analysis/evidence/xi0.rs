//! Estimates of ξ₀, which measures how conservative Fisher's p-value is under H₀.

use crate::stats::evidence::FisherPValueDistribution;
use crate::stats::pace::Pace;
use crate::stats::{Alternative, Error, Probability};

/// The grid of common success rates divides (0, 1) into this many steps: 0.05, 0.10, …, 0.95.
const RATE_STEP_COUNT: u32 = 20;

/// The observed successes are not parameters, so one search serves every table with these sizes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Xi0SearchParams {
    pub first_size: u64,
    pub second_size: u64,
    pub alternative: Alternative,
}

pub struct Xi0SearchOutput {
    distribution: FisherPValueDistribution,
    /// The largest ξ₀ that is valid at every rate of the grid. Infinite if no rate constrains it.
    max_valid_on_grid: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Xi0Estimates {
    /// The fit at the pooled rate. `None` if p is always 1.
    pub fitted: Option<f64>,
    /// The largest ξ₀ that is valid at the pooled rate and at every rate of the grid.
    pub max_valid: f64,
}

/// # Errors
///
/// Those of [`FisherPValueDistribution::new`].
pub async fn search_valid_xi0(params: &Xi0SearchParams, pace: &impl Pace) -> Result<Xi0SearchOutput, Error> {
    let distribution = FisherPValueDistribution::new([params.first_size, params.second_size], params.alternative)?;
    let mut max_valid_on_grid = f64::INFINITY;
    for step in 1..RATE_STEP_COUNT {
        let rate = f64::from(step) / f64::from(RATE_STEP_COUNT);
        pace.yield_progress(rate).await;
        if let Some(xi0) = distribution.largest_valid_xi(Probability::new_clamped(rate)) {
            max_valid_on_grid = max_valid_on_grid.min(xi0);
        }
    }
    Ok(Xi0SearchOutput {
        distribution,
        max_valid_on_grid,
    })
}

impl Xi0SearchOutput {
    pub fn estimate_xi0(&self, pooled_rate: Probability) -> Xi0Estimates {
        let max_valid_at_rate = self.distribution.largest_valid_xi(pooled_rate).unwrap_or(f64::INFINITY);
        let max_valid = self.max_valid_on_grid.min(max_valid_at_rate);
        Xi0Estimates {
            fitted: self.distribution.fitted_xi(pooled_rate),
            max_valid: if max_valid.is_finite() { max_valid } else { 1.0 },
        }
    }
}
