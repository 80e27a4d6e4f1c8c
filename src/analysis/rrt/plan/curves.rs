//! Power, reproducibility and interval width as functions of the sample size.

use std::ops::RangeInclusive;

use crate::analysis::grid::{downsample_range, generate_log_count_grid, merge_sorted_unique};
use crate::stats::pace::Pace;
use crate::stats::rrt::{ExactSizes, IntervalPlan, Plan};

/// A curve over a wide range of n is evaluated at about this many sizes.
const CURVE_POINT_COUNT: u64 = 300;
/// Added to the end of a linear range, so that a very small plan still has a curve.
const RANGE_PADDING: u64 = 10;
/// Limits on the unit of the saw-tooth's margins: a few teeth are visible, and the point count is bounded.
const MIN_SAW_TOOTH_MARGIN: u64 = 12;
const MAX_SAW_TOOTH_MARGIN: u64 = 50_000;
const MAX_SAW_TOOTH_POINT_COUNT: u64 = 2_000_000;
/// The reproducibility curve spans n / 300 to 4n + 20, which includes both arms of its U shape.
const LOG_RANGE_DIVISOR: u64 = 300;
const LOG_RANGE_FACTOR: u64 = 4;
const LOG_RANGE_PADDING: u64 = 20;
/// From this planned size on, AUMRP is expensive, and its curve has half as many points.
const MIN_COARSE_GRID_SIZE: u64 = 2000;
const FINE_GRID_POINT_COUNT: u32 = 90;
const COARSE_GRID_POINT_COUNT: u32 = 45;

/// A power or a width at the sample size `n`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CurvePoint {
    pub n: u64,
    pub value: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ReproducibilityPoint {
    pub n: u64,
    pub lower_aumrp: f64,
    pub power: f64,
}

/// Evaluates `function` on a subset of `range` that includes `planned_size`.
fn sample_curve(range: RangeInclusive<u64>, planned_size: u64, function: impl Fn(u64) -> f64) -> Vec<CurvePoint> {
    let grid: Vec<u64> = downsample_range(&range, CURVE_POINT_COUNT).collect();
    let sizes = merge_sorted_unique(&grid, &[planned_size]);
    sizes
        .into_iter()
        .map(|n| CurvePoint { n, value: function(n) })
        .collect()
}

/// The exact power at every sample size around `sizes`.
pub(super) fn compute_saw_tooth(plan: &Plan, sizes: ExactSizes) -> Vec<CurvePoint> {
    let margin = 2 * (sizes.stable - sizes.first).clamp(MIN_SAW_TOOTH_MARGIN, MAX_SAW_TOOTH_MARGIN);
    let start = sizes.first.saturating_sub(margin).max(1);
    let end = sizes.stable + margin;
    let point_count = (end - start + 1).min(MAX_SAW_TOOTH_POINT_COUNT);
    plan.start_power_curve(start)
        .take(point_count as usize)
        .map(|(n, value)| CurvePoint { n, value })
        .collect()
}

/// The exact power from 1 to a third beyond `planned_size`.
pub(super) fn compute_power_overview(plan: &Plan, planned_size: u64) -> Vec<CurvePoint> {
    let end = planned_size + planned_size / 3 + RANGE_PADDING;
    sample_curve(1..=end, planned_size, |n| plan.power(n))
}

/// The interval's width from half of `planned_size` to half beyond it.
pub(super) fn compute_width_curve(plan: &IntervalPlan, planned_size: u64) -> Vec<CurvePoint> {
    let start = (planned_size / 2).max(1);
    let end = planned_size + planned_size / 2 + RANGE_PADDING;
    sample_curve(start..=end, planned_size, |n| plan.compute_width(n))
}

/// The lower AUMRP and the power under H₁, on a logarithmic grid that includes `planned_size`.
pub async fn compute_reproducibility_curve(
    plan: &Plan,
    planned_size: u64,
    pace: &impl Pace,
) -> Vec<ReproducibilityPoint> {
    let start = (planned_size / LOG_RANGE_DIVISOR).max(1);
    let end = LOG_RANGE_FACTOR * planned_size + LOG_RANGE_PADDING;
    let point_count = if planned_size < MIN_COARSE_GRID_SIZE {
        FINE_GRID_POINT_COUNT
    } else {
        COARSE_GRID_POINT_COUNT
    };
    let sizes = merge_sorted_unique(&generate_log_count_grid(start, end, point_count), &[planned_size]);
    let mut points = Vec::new();
    for (index, &n) in sizes.iter().enumerate() {
        pace.yield_progress(index as f64 / sizes.len() as f64).await;
        points.push(ReproducibilityPoint {
            n,
            lower_aumrp: plan.aumrp(n).lower,
            power: plan.power(n),
        });
    }
    points
}
