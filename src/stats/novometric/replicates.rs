//! The replicates that one seed gives, and their type 7 quantile.

use crate::stats::Bounds;
use crate::stats::random::{self, SeededRng};

/// Where a type 7 quantile (Hyndman and Fan, 1996; R's default) lies among sorted values.
#[derive(Debug, Clone, Copy)]
pub(super) struct Type7Position {
    /// The 1-based rank of the value at or below the quantile.
    pub rank: u64,
    /// The weight of the next value.
    fraction: f64,
}

impl Type7Position {
    pub fn new(value_count: u64, level: f64) -> Self {
        let position = 1.0 + (value_count - 1) as f64 * level;
        Self {
            rank: position as u64,
            fraction: position.fract(),
        }
    }

    /// Interpolates as R does, which returns two equal values unchanged.
    pub fn interpolate(self, value: f64, next_value: f64) -> f64 {
        if value == next_value {
            return value;
        }
        (1.0 - self.fraction) * value + self.fraction * next_value
    }
}

/// The two uniform order statistics that decide a limit. The other replicates are drawn only for a histogram.
#[derive(Debug, Clone)]
pub(super) struct OrderStatistics {
    pub rank: u64,
    /// The uniform variate of rank `rank`.
    pub uniform: f64,
    /// The uniform variate of rank `rank` + 1.
    pub next_uniform: f64,
    /// The generator of the other replicates.
    pub rng: SeededRng,
}

impl OrderStatistics {
    /// Adds `replicate_count` replicates to `counts`, where `counts[i]` is the bin that ends at the level `cdf[i]`.
    fn add_to_histogram(&self, replicate_count: u64, cdf: &[f64], counts: &mut [u64]) {
        counts[cdf.partition_point(|&level| level < self.uniform)] += 1;
        if self.rank < replicate_count {
            counts[cdf.partition_point(|&level| level < self.next_uniform)] += 1;
        }
        let mut rng = self.rng.clone();
        let lower_interval = Bounds {
            lower: 0.0,
            upper: self.uniform,
        };
        let upper_interval = Bounds {
            lower: self.next_uniform,
            upper: 1.0,
        };
        add_uniform_draws(self.rank - 1, lower_interval, cdf, counts, &mut rng);
        add_uniform_draws(
            replicate_count.saturating_sub(self.rank + 1),
            upper_interval,
            cdf,
            counts,
            &mut rng,
        );
    }
}

/// Distributes `draw_count` uniform draws from `interval` over the bins, with one conditional binomial per bin.
fn add_uniform_draws(draw_count: u64, interval: Bounds, cdf: &[f64], counts: &mut [u64], rng: &mut SeededRng) {
    let mut remaining_count = draw_count;
    let mut bin_start = interval.lower;
    for (count, &level) in counts.iter_mut().zip(cdf) {
        let bin_end = level.clamp(bin_start, interval.upper);
        let bin_count = if bin_end < interval.upper {
            random::sample_binomial(
                rng,
                remaining_count,
                (bin_end - bin_start) / (interval.upper - bin_start),
            )
        } else {
            remaining_count
        };
        *count += bin_count;
        remaining_count -= bin_count;
        bin_start = bin_end;
    }
}

#[derive(Debug, Clone)]
enum ReplicateStorage {
    Values(Vec<f64>),
    OrderStatistics(OrderStatistics),
}

/// The replicates of the model, or those of chance, for one seed.
#[derive(Debug, Clone)]
pub struct Replicates {
    /// The type 7 quantile at the limit's level. `None` if no replicate has an ESS.
    pub limit: Option<f64>,
    /// The number of replicates that have an ESS.
    pub defined_count: u64,
    storage: ReplicateStorage,
}

impl Replicates {
    pub(super) fn from_values(mut values: Vec<f64>, level: f64) -> Self {
        Self {
            limit: select_quantile(&mut values, level),
            defined_count: values.len() as u64,
            storage: ReplicateStorage::Values(values),
        }
    }

    pub(super) fn from_order_statistics(statistics: OrderStatistics, defined_count: u64, limit: f64) -> Self {
        Self {
            limit: Some(limit),
            defined_count,
            storage: ReplicateStorage::OrderStatistics(statistics),
        }
    }

    /// The minimum and the maximum of the replicates, if they were drawn one by one.
    pub fn extremes(&self) -> Option<Bounds> {
        let ReplicateStorage::Values(values) = &self.storage else {
            return None;
        };
        Some(Bounds {
            lower: values.iter().copied().reduce(f64::min)?,
            upper: values.iter().copied().reduce(f64::max)?,
        })
    }

    /// Counts the replicates between each two neighbouring `edges`, which must be ascending.
    ///
    /// `cdf` holds the exact CDF at those edges. It is not used when [`Replicates::extremes`] exist.
    pub fn histogram(&self, edges: &[f64], cdf: &[f64]) -> Vec<u64> {
        // The first and the last count are of the replicates outside the edges.
        let mut counts = vec![0; edges.len() + 1];
        match &self.storage {
            ReplicateStorage::Values(values) => {
                for value in values {
                    counts[edges.partition_point(|edge| edge < value)] += 1;
                }
            }
            ReplicateStorage::OrderStatistics(statistics) => {
                statistics.add_to_histogram(self.defined_count, cdf, &mut counts);
            }
        }
        counts[1..edges.len()].to_vec()
    }
}

/// The type 7 quantile of `values`, which it reorders.
fn select_quantile(values: &mut [f64], level: f64) -> Option<f64> {
    if values.is_empty() {
        return None;
    }
    let position = Type7Position::new(values.len() as u64, level);
    let (_, &mut value, larger_values) = values.select_nth_unstable_by(position.rank as usize - 1, f64::total_cmp);
    let next_value = larger_values.iter().copied().reduce(f64::min).unwrap_or(value);
    Some(position.interpolate(value, next_value))
}

/// The bootstrap of one seed.
#[derive(Debug, Clone)]
pub struct BootstrapRun {
    /// The model's replicates, with their lower limit.
    pub model: Replicates,
    /// Chance's replicates, with their upper limit.
    pub chance: Replicates,
    /// TN, FP, FN and TP of the subsample that NOVOboot drew the model from. `None` if it was drawn from all cases.
    pub subsample_cells: Option<[u64; 4]>,
}

impl BootstrapRun {
    /// Whether both limits exist, and the model's lower limit exceeds chance's upper limit.
    pub fn separates(&self) -> bool {
        self.model
            .limit
            .zip(self.chance.limit)
            .is_some_and(|(model_limit, chance_limit)| model_limit > chance_limit)
    }
}
