//! Bins of ESS for the model and for chance, with the exact probability of each bin.

use super::sampling::SamplingParams;
use crate::stats::novometric::{EssLaw, Replicates};
use crate::stats::pace::Pace;

/// ESS lies between −100 and 100.
pub const MAX_ESS: f64 = 100.0;
/// Above this resample size the exact curves would take seconds.
const MAX_EXACT_CURVE_RESAMPLE_SIZE: u64 = 40_000;
/// Enough bins to show the shape, and few enough to keep the bars smooth.
const BINS_PER_STANDARD_DEVIATION: f64 = 4.5;
/// Standard deviations covered on each side of the mean. No visible bin lies further out.
const HALF_RANGE: f64 = 5.5;
/// The same for a replay's model replicates, which can centre a few standard deviations from the mean.
const REPLAY_HALF_RANGE: f64 = 8.0;
/// Keeps an edge off the simple fractions that ESS takes, where rounding would decide the bin.
const EDGE_OFFSET: f64 = 1e-9;
/// A bin with a smaller proportion is less than a pixel high, and is trimmed from the ends.
const MIN_VISIBLE_PROPORTION: f64 = 2e-5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EssHistogramParams {
    model: EssLaw,
    chance: EssLaw,
    is_replay: bool,
}

impl EssHistogramParams {
    pub fn new(sampling: &SamplingParams) -> Self {
        Self {
            model: sampling.config.model_distribution(),
            chance: sampling.config.chance_distribution(),
            is_replay: sampling.is_replay(),
        }
    }
}

pub struct EssHistogram {
    pub model: EssBins,
    pub chance: EssBins,
}

/// The bins of one distribution.
pub struct EssBins {
    pub width: f64,
    edges: Vec<f64>,
    /// The exact CDF at each edge.
    cdf: EdgeCdf,
}

enum EdgeCdf {
    Exact(Vec<f64>),
    ExceedsSizeLimit,
}

/// The grid that both distributions' bins lie on.
struct BinGrid {
    /// The larger standard deviation of the two.
    standard_deviation: f64,
    width: f64,
    /// One of the edges.
    anchor: f64,
}

impl BinGrid {
    /// ESS clusters at multiples of 100 over a class's size. A bin spans a whole number of those steps, with its
    /// edges between clusters, so that no bin gets an extra cluster.
    fn new(model: &EssLaw, chance: &EssLaw) -> Self {
        let standard_deviation = model
            .approximate_standard_deviation()
            .max(chance.approximate_standard_deviation())
            .max(MAX_ESS / model.size() as f64);
        let positive_count = model.expected_positive_count().round();
        let negative_count = model.expected_negative_count().round();
        let coarse_step = MAX_ESS / positive_count.min(negative_count);
        let step = if coarse_step < standard_deviation {
            coarse_step
        } else {
            MAX_ESS / positive_count.max(negative_count)
        };
        let steps_per_bin = (standard_deviation / BINS_PER_STANDARD_DEVIATION / step).round();
        Self {
            standard_deviation,
            width: step * steps_per_bin.max(1.0),
            // The bin that holds the model's nearer end of the scale has its centre at or inside that end.
            anchor: (MAX_ESS + step / 2.0).copysign(model.mean()),
        }
    }

    fn find_bin_index(&self, ess: f64) -> i64 {
        ((ess.clamp(-MAX_ESS, MAX_ESS) - self.anchor) / self.width).floor() as i64
    }

    async fn compute_bins(&self, distribution: &EssLaw, half_range: f64, pace: &impl Pace) -> EssBins {
        let margin = half_range * self.standard_deviation;
        let first_index = self.find_bin_index(distribution.mean() - margin);
        let last_index = self.find_bin_index(distribution.mean() + margin);
        let edges: Vec<f64> = (first_index..=last_index + 1)
            .map(|index| index as f64 * self.width + self.anchor - EDGE_OFFSET)
            .collect();
        let cdf = if distribution.size() <= MAX_EXACT_CURVE_RESAMPLE_SIZE {
            EdgeCdf::Exact(distribution.cdf(&edges, pace).await)
        } else {
            EdgeCdf::ExceedsSizeLimit
        };
        EssBins {
            width: self.width,
            edges,
            cdf,
        }
    }
}

pub async fn compute_ess_histogram(params: &EssHistogramParams, pace: &impl Pace) -> EssHistogram {
    let grid = BinGrid::new(&params.model, &params.chance);
    let model_half_range = if params.is_replay {
        REPLAY_HALF_RANGE
    } else {
        HALF_RANGE
    };
    EssHistogram {
        model: grid.compute_bins(&params.model, model_half_range, pace).await,
        chance: grid.compute_bins(&params.chance, HALF_RANGE, pace).await,
    }
}

impl EssBins {
    pub fn has_exact_curve(&self) -> bool {
        matches!(self.cdf, EdgeCdf::Exact(_))
    }

    /// The points (bin centre, exact probability). Empty without [`Self::has_exact_curve`].
    pub fn exact_curve(&self) -> Vec<(f64, f64)> {
        let probabilities = self.cdf_values().windows(2).map(|pair| (pair[1] - pair[0]).max(0.0));
        self.to_visible_points(probabilities)
    }

    /// The points (bin centre, proportion of the replicates that have an ESS).
    pub fn count_proportions(&self, replicates: &Replicates) -> Vec<(f64, f64)> {
        let counts = replicates.histogram(&self.edges, self.cdf_values());
        let defined_count = replicates.defined_count as f64;
        self.to_visible_points(counts.into_iter().map(|count| count as f64 / defined_count))
    }

    fn cdf_values(&self) -> &[f64] {
        match &self.cdf {
            EdgeCdf::Exact(values) => values,
            EdgeCdf::ExceedsSizeLimit => &[],
        }
    }

    fn to_visible_points(&self, proportions: impl Iterator<Item = f64>) -> Vec<(f64, f64)> {
        let to_centre = |edge: &f64| (edge + self.width / 2.0).clamp(-MAX_ESS, MAX_ESS);
        let points: Vec<(f64, f64)> = self.edges.iter().map(to_centre).zip(proportions).collect();
        let is_visible = |point: &(f64, f64)| point.1 > MIN_VISIBLE_PROPORTION;
        let start = points.iter().position(is_visible).unwrap_or(0);
        let end = points.iter().rposition(is_visible).map_or(0, |index| index + 1);
        points[start..end].to_vec()
    }
}
