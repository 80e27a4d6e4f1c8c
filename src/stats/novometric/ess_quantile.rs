//! Exact quantiles of ESS: bracket the level with the CDF, then list the tables inside the bracket.

use super::EssLaw;
use super::ess_distribution::CdfPoint;
use crate::stats::Bounds;
use crate::stats::dist::normal_inverse_sf;
use crate::stats::pace::Pace;

/// A CDF this close to a level counts as reaching it, since a sum of doubles cannot equal one exactly.
const CDF_TOLERANCE: f64 = 1e-13;
/// Just outside the values that ESS can take.
const ESS_SEARCH_BOUND: f64 = 100.001;
/// Gives the first bracket a width when the distribution is a point mass.
const MIN_BRACKET_MARGIN: f64 = 1e-6;
/// The factor by which a bracket that excludes its level widens.
const BRACKET_GROWTH: f64 = 3.0;
/// Listing this many tables, plus one per case, costs about as much as another evaluation of the CDF.
const BASE_LISTED_TABLE_COUNT: u64 = 20_000;
/// A narrower bracket holds one attainable value, which may be shared by any number of tables.
const MIN_BRACKET_WIDTH: f64 = 1e-12;
/// The half-width of the next bracket, relative to the current one, after a secant step that succeeded.
const MIN_RELATIVE_HALF_WIDTH: f64 = 0.004;
/// The factor by which that half-width grows after a step that failed: two failures lead to trisection.
const HALF_WIDTH_GROWTH: f64 = 6.5;
/// About a sixth, so that a centred step trisects the bracket.
const MAX_RELATIVE_HALF_WIDTH: f64 = 0.17;
/// From this half-width on, the step is centred and the secant is ignored.
const TRISECTION_THRESHOLD: f64 = 0.16;
/// The half-width as a fraction of the listable tables. Below a half, it allows for their uneven density.
const LISTABLE_HALF_WIDTH: f64 = 0.4;
/// Keeps the probit finite.
const MIN_PROBIT_TAIL: f64 = 1e-16;

/// Two points of the CDF on either side of the quantiles that are sought.
#[derive(Debug, Clone, Copy)]
pub(super) struct CdfBracket {
    low: CdfPoint,
    high: CdfPoint,
}

impl CdfBracket {
    pub fn table_count(&self) -> u64 {
        self.high.table_count - self.low.table_count
    }

    fn width(&self) -> f64 {
        self.high.ess - self.low.ess
    }

    /// The position of `level` from 0 to 1, by a secant on the probit scale. NaN if the secant is degenerate.
    fn interpolate_position(&self, level: f64) -> f64 {
        let low_probit = compute_probit(self.low.cdf);
        ((compute_probit(level) - low_probit) / (compute_probit(self.high.cdf) - low_probit)).clamp(0.0, 1.0)
    }
}

/// An attainable value of ESS with the CDF there.
#[derive(Debug, Clone, Copy)]
pub(super) struct CdfStep {
    pub ess: f64,
    pub cdf: f64,
}

/// The CDF on an interval of ESS.
#[derive(Debug, Clone)]
pub(super) struct CdfSegment {
    /// The probability below the interval.
    pub start_cdf: f64,
    /// Every attainable value in the interval, ascending.
    pub steps: Vec<CdfStep>,
}

impl CdfSegment {
    /// The smallest value whose CDF reaches `level`, or the nearest one in the segment.
    pub fn quantile(&self, level: f64) -> f64 {
        let index = self.steps.partition_point(|step| step.cdf < level - CDF_TOLERANCE);
        self.steps[index.min(self.steps.len() - 1)].ess
    }
}

impl EssLaw {
    /// The smallest attainable ESS whose CDF reaches `level`, for a level from 1e-9 to 1 − 1e-9.
    pub async fn quantile(&self, level: f64, pace: &impl Pace) -> f64 {
        let levels = Bounds {
            lower: level,
            upper: level,
        };
        let mut bracket = self.bracket_quantiles(levels, pace).await;
        let max_table_count = BASE_LISTED_TABLE_COUNT + self.size();
        let mut min_half_width = MIN_RELATIVE_HALF_WIDTH;
        while bracket.table_count() > max_table_count && bracket.width() > MIN_BRACKET_WIDTH {
            let secant_position = bracket.interpolate_position(level);
            let uses_secant = min_half_width < TRISECTION_THRESHOLD && secant_position.is_finite();
            let centre = if uses_secant { secant_position } else { 0.5 };
            let half_width =
                min_half_width.max(LISTABLE_HALF_WIDTH * max_table_count as f64 / bracket.table_count() as f64);
            let to_ess = |position: f64| bracket.low.ess + position.clamp(0.0, 1.0) * bracket.width();
            let trial = self
                .evaluate_bracket(to_ess(centre - half_width), to_ess(centre + half_width), pace)
                .await;

            let is_below_level = |point: CdfPoint| point.cdf < level - CDF_TOLERANCE;
            if is_below_level(trial.low) != is_below_level(trial.high) {
                bracket = trial;
                min_half_width = MIN_RELATIVE_HALF_WIDTH;
                continue;
            }
            if is_below_level(trial.high) {
                bracket.low = trial.high;
            } else {
                bracket.high = trial.low;
            }
            min_half_width = (min_half_width * HALF_WIDTH_GROWTH).min(MAX_RELATIVE_HALF_WIDTH);
        }
        self.compute_cdf_segment(bracket, pace).await.quantile(level)
    }

    /// The normal approximation to a quantile.
    pub(super) fn approximate_quantile(&self, level: f64) -> f64 {
        self.mean() + self.approximate_standard_deviation() * compute_probit(level)
    }

    /// Brackets the quantiles of both `levels`, by widening the normal approximation.
    pub(super) async fn bracket_quantiles(&self, levels: Bounds, pace: &impl Pace) -> CdfBracket {
        // The normal approximation is off by about the skewness, which falls with the square root of the size.
        let initial_margin = self.approximate_standard_deviation() * 2.0 / (self.size() as f64).sqrt();
        let mut margin = initial_margin.max(MIN_BRACKET_MARGIN);
        let clamp_ess = |ess: f64| ess.clamp(-ESS_SEARCH_BOUND, ESS_SEARCH_BOUND);
        let mut low = None;
        let mut high = None;
        loop {
            let low_ess = clamp_ess(self.approximate_quantile(levels.lower) - margin);
            let high_ess = clamp_ess(self.approximate_quantile(levels.upper) + margin);
            let trial = self.evaluate_bracket(low_ess, high_ess, pace).await;
            if trial.low.cdf < levels.lower - CDF_TOLERANCE || trial.low.table_count == 0 {
                low.get_or_insert(trial.low);
            }
            if (trial.high.cdf >= levels.upper && trial.high.table_count > 0) || high_ess == ESS_SEARCH_BOUND {
                high.get_or_insert(trial.high);
            }
            if let Some(low) = low
                && let Some(high) = high
            {
                return CdfBracket { low, high };
            }
            margin *= BRACKET_GROWTH;
        }
    }

    pub(super) async fn compute_cdf_segment(&self, bracket: CdfBracket, pace: &impl Pace) -> CdfSegment {
        let mut masses = self.list_tables(bracket.low, bracket.high, pace).await;
        masses.sort_unstable_by(|a, b| a.ess.total_cmp(&b.ess));
        masses.dedup_by(|next, previous| {
            let is_duplicate = next.ess == previous.ess;
            if is_duplicate {
                previous.probability += next.probability;
            }
            is_duplicate
        });
        let start_cdf = bracket.low.cdf;
        let mut cumulative_probability = 0.0;
        // `into_iter` lets the steps reuse the allocation.
        let steps = masses.into_iter().map(|mass| {
            cumulative_probability += mass.probability;
            CdfStep {
                ess: mass.ess,
                cdf: (start_cdf + cumulative_probability).min(1.0),
            }
        });
        CdfSegment {
            start_cdf,
            steps: steps.collect(),
        }
    }

    async fn evaluate_bracket(&self, low_ess: f64, high_ess: f64, pace: &impl Pace) -> CdfBracket {
        let points = self.compute_cdf_points(&[low_ess, high_ess], pace).await;
        CdfBracket {
            low: points[0],
            high: points[1],
        }
    }
}

fn compute_probit(level: f64) -> f64 {
    -normal_inverse_sf(level.clamp(MIN_PROBIT_TAIL, 1.0 - MIN_PROBIT_TAIL))
}
