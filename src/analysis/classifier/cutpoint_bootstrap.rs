//! The summary of a bootstrapped cut-point search: where the cuts fall, and how they classify out-of-bag cases.

use super::roc::CONFIDENCE_LEVEL;
use crate::stats::Bounds;
use crate::stats::novometric::{Confusion, Direction, ResampledCut};

const HISTOGRAM_BIN_COUNT: usize = 40;

/// Means over the resamples that have a cut and out-of-bag cases of both classes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OutOfBagAccuracy {
    pub replicate_count: u64,
    pub ess: f64,
    pub sensitivity: f64,
    pub specificity: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CutpointHistogram {
    /// The points (bin centre, proportion of the cuts).
    pub bars: Vec<(f64, f64)>,
    pub bin_width: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CutpointBootstrap {
    pub out_of_bag: OutOfBagAccuracy,
    /// The percentile interval of the cut-points. Its limits are equal if nearly all resamples chose one cut.
    pub interval: Bounds,
    /// `None` if every resample chose the same cut-point.
    pub histogram: Option<CutpointHistogram>,
    /// The proportion of the cuts whose direction is opposite to that of the whole sample.
    pub reversed_proportion: f64,
}

impl CutpointBootstrap {
    /// `direction` is that of the whole sample. Returns `None` if no cut has out-of-bag cases of both classes.
    pub fn summarise_cuts(cuts: &[ResampledCut], direction: Direction) -> Option<Self> {
        let out_of_bag = compute_out_of_bag_accuracy(cuts)?;
        let mut points: Vec<f64> = cuts.iter().map(|cut| cut.point).collect();
        points.sort_unstable_by(f64::total_cmp);
        // Order statistics, so that each limit is a cut-point that some resample chose.
        let tail_count = (CONFIDENCE_LEVEL.tail_probability() * (points.len() - 1) as f64) as usize;
        let reversed_count = cuts.iter().filter(|cut| cut.direction != direction).count();
        Some(Self {
            out_of_bag,
            interval: Bounds::between(points[tail_count], points[points.len() - 1 - tail_count]),
            histogram: compute_histogram(&points),
            reversed_proportion: reversed_count as f64 / cuts.len() as f64,
        })
    }
}

fn compute_out_of_bag_accuracy(cuts: &[ResampledCut]) -> Option<OutOfBagAccuracy> {
    let tables: Vec<Confusion> = cuts.iter().filter_map(|cut| cut.out_of_bag).collect();
    if tables.is_empty() {
        return None;
    }
    let compute_mean = |measure: fn(&Confusion) -> f64| tables.iter().map(measure).sum::<f64>() / tables.len() as f64;
    Some(OutOfBagAccuracy {
        replicate_count: tables.len() as u64,
        ess: compute_mean(|table| table.ess()),
        sensitivity: compute_mean(|table| table.sensitivity()),
        specificity: compute_mean(|table| table.specificity()),
    })
}

/// The first and last bins are centred on the extremes of `sorted_points`.
fn compute_histogram(sorted_points: &[f64]) -> Option<CutpointHistogram> {
    let min = *sorted_points.first()?;
    let max = *sorted_points.last()?;
    let bin_width = (max - min) / (HISTOGRAM_BIN_COUNT - 1) as f64;
    if !bin_width.is_normal() {
        return None;
    }
    let compute_bin_index = |point: f64| ((point - min) / bin_width).round();
    let bars = sorted_points
        .chunk_by(|&a, &b| compute_bin_index(a) == compute_bin_index(b))
        .map(|bin| {
            let centre = min + compute_bin_index(bin[0]) * bin_width;
            (centre, bin.len() as f64 / sorted_points.len() as f64)
        })
        .collect();
    Some(CutpointHistogram { bars, bin_width })
}
