//! The probability of separation as a function of ESS.

use super::{BootstrapConfig, Confusion, Separation};
use crate::stats::pace::Pace;
use crate::stats::solve;

/// The resolution of each point's CDF segments. A plotted probability needs three digits only.
const MAX_STEP_COUNT: f64 = 300.0;
/// The curve ends where the probability leaves this range.
const MIN_PROBABILITY: f64 = 0.001;
const MAX_PROBABILITY: f64 = 0.999;
/// The standard deviation of a 2.5% quantile of B draws is about this over √B, times that of one draw.
const QUANTILE_STANDARD_ERROR_FACTOR: f64 = 2.7;
/// With more points than this, the normal approximation misplaced the crossing, and the stride grows.
const MAX_POINT_COUNT_AT_INITIAL_STRIDE: usize = 12;
/// Rounds the two classes' counts in opposite directions at a tie, so that they change at different indices.
const ROUNDING_OFFSET: f64 = 0.01;

#[derive(Clone, Copy, PartialEq)]
enum SearchDirection {
    Descending,
    Ascending,
}

/// Tables with the observed class sizes, indexed from N to 3N. Index 2N is the observed table, and each increment
/// corrects about one prediction.
struct TableFamily {
    config: BootstrapConfig,
    case_count: u64,
}

/// Computes the points (ESS, probability of separation) in ascending order, where the probability rises.
///
/// The tables differ from the observed one by correct predictions added to, or taken from, both classes in
/// proportion. Returns `None` if [`Separation::compute`] would for one of them.
pub async fn compute_separation_curve(config: &BootstrapConfig, pace: &impl Pace) -> Option<Vec<(f64, f64)>> {
    let family = TableFamily {
        config: *config,
        case_count: config.table().total(),
    };
    let crossing_index = family.find_crossing_index();
    let stride = family.compute_stride(crossing_index);
    let next_index = (crossing_index + stride).min(family.last_index());
    let mut points = Vec::new();
    family
        .extend_curve(&mut points, crossing_index, stride, SearchDirection::Descending, pace)
        .await?;
    family
        .extend_curve(&mut points, next_index, stride, SearchDirection::Ascending, pace)
        .await?;
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points.dedup();
    Some(points)
}

impl TableFamily {
    fn first_index(&self) -> u64 {
        self.case_count
    }

    fn last_index(&self) -> u64 {
        3 * self.case_count
    }

    fn create_config(&self, index: u64) -> BootstrapConfig {
        let observed = self.config.table();
        let accuracy_shift = (index as f64 - 2.0 * self.case_count as f64) / self.case_count as f64;
        let shift_count = |correct_count: u64, class_size: u64, offset: f64| {
            let shifted_count = correct_count as f64 + accuracy_shift * class_size as f64 + offset;
            shifted_count.round().clamp(0.0, class_size as f64) as u64
        };
        let tn = shift_count(observed.tn, observed.negative_count(), ROUNDING_OFFSET);
        let tp = shift_count(observed.tp, observed.positive_count(), -ROUNDING_OFFSET);
        self.config.with_table(Confusion {
            tn,
            fp: observed.negative_count() - tn,
            fn_: observed.positive_count() - tp,
            tp,
        })
    }

    /// The first index at which the limits separate under the normal approximation.
    fn find_crossing_index(&self) -> u64 {
        let levels = self.config.levels();
        solve::find_partition_point(self.first_index()..self.last_index(), |index| {
            let config = self.create_config(index);
            let model_limit = config.model_distribution().approximate_quantile(levels.lower);
            let chance_limit = config.chance_distribution().approximate_quantile(levels.upper);
            model_limit > chance_limit
        })
    }

    /// The number of indices that changes ESS by one standard deviation of a simulated limit.
    fn compute_stride(&self, index: u64) -> u64 {
        let ess_deviation = self
            .create_config(index)
            .chance_distribution()
            .approximate_standard_deviation();
        let limit_deviation =
            QUANTILE_STANDARD_ERROR_FACTOR * ess_deviation / (self.config.replicate_count() as f64).sqrt();
        // N indices span the whole range of ESS, which is 200.
        (limit_deviation / 200.0 * self.case_count as f64).max(1.0) as u64
    }

    /// Appends points from `index` on, until the verdict is practically certain or the tables end.
    async fn extend_curve(
        &self,
        points: &mut Vec<(f64, f64)>,
        mut index: u64,
        mut stride: u64,
        direction: SearchDirection,
        pace: &impl Pace,
    ) -> Option<()> {
        loop {
            let config = self.create_config(index);
            let probability = Separation::compute_with_resolution(&config, MAX_STEP_COUNT, pace)
                .await?
                .probability;
            points.push((config.table().ess(), probability));
            let is_finished = match direction {
                SearchDirection::Descending => probability < MIN_PROBABILITY || index == self.first_index(),
                SearchDirection::Ascending => probability > MAX_PROBABILITY || index == self.last_index(),
            };
            if is_finished {
                return Some(());
            }
            if points.len() > MAX_POINT_COUNT_AT_INITIAL_STRIDE {
                stride += stride.div_ceil(2);
            }
            index = match direction {
                SearchDirection::Descending => index.saturating_sub(stride).max(self.first_index()),
                SearchDirection::Ascending => (index + stride).min(self.last_index()),
            };
        }
    }
}
