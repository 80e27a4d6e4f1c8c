//! The data behind the figures of a test: the distributions of the count, RP at each count, and MRP.

use std::ops::RangeInclusive;

use crate::analysis::grid::{downsample_range, merge_sorted_unique};
use crate::stats::Bounds;
use crate::stats::dist::{Binomial, Discrete};
use crate::stats::rrt::{Bound, Mrp, RejectionRegion, Reproducibility};

/// Counts less probable than this fraction of the mode's probability are too small to see, so an axis may omit them.
const AXIS_MASS_RATIO: f64 = 1e-3;
/// Bars extend further than their own axis range, because another distribution may widen the axis.
const BAR_MASS_RATIO: f64 = 1e-5;
/// More bars than this would be narrower than a few pixels.
const MAX_BAR_COUNT: u64 = 240;
/// Up to this sample size, the RP curve covers every count.
const MAX_SIZE_FOR_FULL_RANGE: u64 = 40;
/// Enough points for a smooth line at the width of a figure.
const MAX_RP_POINT_COUNT: u64 = 300;
/// RP is indistinguishable from 1 at this many standard deviations from a critical value.
const RP_MARGIN_SD_COUNT: f64 = 4.0;
/// Keeps some counts in view where the standard deviation is near 0.
const RP_MARGIN_PADDING: u64 = 5;
/// Below this range length, one cumulative sum over the range is cheaper than a tail sum for each plotted count.
const MAX_CUMULATIVE_SUM_LENGTH: u64 = 100_000;

/// The counts at which `distribution` has visible mass.
pub fn compute_visible_range(distribution: &Binomial) -> RangeInclusive<u64> {
    distribution.truncated_pmf(AXIS_MASS_RATIO).range()
}

/// The smallest range that contains `range` and all of `counts`.
pub fn extend_range(range: RangeInclusive<u64>, counts: impl IntoIterator<Item = u64>) -> RangeInclusive<u64> {
    let mut start = *range.start();
    let mut end = *range.end();
    for count in counts {
        start = start.min(count);
        end = end.max(count);
    }
    start..=end
}

/// The distributions of the count of yes answers under H₀ and H₁, as points (count, probability).
#[derive(Debug, Clone, PartialEq)]
pub struct CountDistributions {
    /// The counts to display.
    pub range: RangeInclusive<u64>,
    pub null_masses: Vec<(f64, f64)>,
    pub alternative_masses: Vec<(f64, f64)>,
}

impl CountDistributions {
    pub fn new(null: &Binomial, alternative: &Binomial, observed_count: Option<u64>) -> Self {
        let alternative_range = compute_visible_range(alternative);
        let alternative_ends = [*alternative_range.start(), *alternative_range.end()];
        let range = extend_range(compute_visible_range(null), alternative_ends);
        Self {
            range: extend_range(range, observed_count),
            null_masses: compute_masses(null),
            alternative_masses: compute_masses(alternative),
        }
    }
}

fn compute_masses(distribution: &Binomial) -> Vec<(f64, f64)> {
    let range = distribution.truncated_pmf(BAR_MASS_RATIO).range();
    downsample_range(&range, MAX_BAR_COUNT)
        .map(|count| (count as f64, distribution.pmf(count).get()))
        .collect()
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RpPoint {
    pub yes_count: u64,
    pub rp: Bounds,
}

/// RP as a function of the count of yes answers.
#[derive(Debug, Clone, PartialEq)]
pub struct RpCurve {
    /// The rejection region of the original survey.
    pub region: RejectionRegion,
    /// The counts to display.
    pub range: RangeInclusive<u64>,
    /// In ascending order of count.
    pub points: Vec<RpPoint>,
    pub observed: Option<RpPoint>,
}

impl RpCurve {
    pub fn new(reproducibility: &Reproducibility, observed_count: Option<u64>) -> Self {
        let region = reproducibility.original();
        let range = compute_rp_range(reproducibility, observed_count);
        let grid: Vec<u64> = downsample_range(&range, MAX_RP_POINT_COUNT).collect();
        let mut required_counts = Vec::from_iter(observed_count);
        // The curve has a cusp at each critical value, which downsampling must not skip.
        for critical_value in list_critical_values(region) {
            required_counts.extend(critical_value.saturating_sub(1)..=region.n().min(critical_value + 1));
        }
        let counts = merge_sorted_unique(&grid, &required_counts);

        let compute_point = |yes_count| RpPoint {
            yes_count,
            rp: reproducibility.at(yes_count),
        };
        let points = if range.end() - range.start() < MAX_CUMULATIVE_SUM_LENGTH {
            let bounds = reproducibility.over(range.clone());
            let get_point = |yes_count: u64| RpPoint {
                yes_count,
                rp: bounds[(yes_count - range.start()) as usize],
            };
            counts.into_iter().map(get_point).collect()
        } else {
            counts.into_iter().map(compute_point).collect()
        };
        Self {
            region,
            range,
            points,
            observed: observed_count.map(compute_point),
        }
    }
}

fn list_critical_values(region: RejectionRegion) -> Vec<u64> {
    let critical_values = [region.lower_critical_value(), region.upper_critical_value()];
    critical_values.into_iter().flatten().collect()
}

/// RP falls below 1 only near a critical value, on the scale of the difference between two surveys' counts.
fn compute_rp_range(reproducibility: &Reproducibility, observed_count: Option<u64>) -> RangeInclusive<u64> {
    let n = reproducibility.original().n();
    let repeat_size = reproducibility.repeat().n();
    let critical_values = list_critical_values(reproducibility.original());
    if n <= MAX_SIZE_FOR_FULL_RANGE || critical_values.is_empty() {
        return 0..=n;
    }
    let mut range = critical_values[0]..=critical_values[0];
    for count in critical_values {
        let variance = (count * (n - count)) as f64 / n as f64 * (1.0 + n as f64 / repeat_size as f64);
        let margin = (RP_MARGIN_SD_COUNT * variance.sqrt()) as u64 + RP_MARGIN_PADDING;
        range = extend_range(range, [count.saturating_sub(margin), n.min(count + margin)]);
    }
    extend_range(range, observed_count)
}

/// The corners (z, MRP(z)) of one bound's step function, up to z = 1.
pub fn compute_mrp_curve(mrp: &Mrp, bound: Bound) -> Vec<(f64, f64)> {
    let mut corners = mrp.steps(bound);
    // Beyond the largest RP the curve is 0.
    if corners.last().is_some_and(|&(z, _)| z < 1.0) {
        corners.push((1.0, 0.0));
    }
    corners
}
