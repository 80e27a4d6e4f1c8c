//! The standard bootstrap for a seed.
//!
//! A replicate is the exact quantile function at a uniform variate. A limit depends on two neighbouring order
//! statistics only, so those are drawn first, from Beta distributions. The other replicates are uniform on either side
//! of them, and are drawn only for a histogram. A sweep over seeds and a single run therefore agree exactly.

use rand_distr::{Beta, Distribution};

use super::ess_quantile::CdfSegment;
use super::replicates::{OrderStatistics, Type7Position};
use super::{BootstrapConfig, BootstrapRun, Confusion, EssLaw, Replicates};
use crate::stats::Bounds;
use crate::stats::pace::Pace;
use crate::stats::random::{self, SeededRng};

/// Listing this many tables near a limit takes 32 MB. With more, the replicates are drawn one by one.
const MAX_LISTED_TABLE_COUNT: u64 = 2_000_000;
/// Above this resample size there are nearly always too many tables, so they are not counted.
const MAX_LISTED_RESAMPLE_SIZE: u64 = 20_000;
/// About a millisecond of work.
const REPLICATES_PER_YIELD: u64 = 4096;
const MODEL_STREAM: u64 = 0;
const CHANCE_STREAM: u64 = 1;

/// The number of replicates without an ESS stays within this many standard deviations of its mean.
const UNDEFINED_COUNT_MARGIN: f64 = 8.0;
/// An order statistic stays within this many standard deviations: the normal tail beyond is 3e-14.
const ORDER_STATISTIC_MARGIN: f64 = 7.5;
/// The extra ranks that cover the exponential tail of an extreme order statistic: e⁻³⁵ is 6e-16.
const ORDER_STATISTIC_RANK_MARGIN: f64 = 35.0;

/// The levels between which the uniform order statistics of a limit lie, except with probability below 1e-13.
pub(super) fn compute_order_statistic_bounds(distribution: &EssLaw, level: f64, replicate_count: u64) -> Bounds {
    let mean_undefined_count = replicate_count as f64 * distribution.undefined_probability();
    let min_defined_count =
        (replicate_count as f64 - mean_undefined_count - UNDEFINED_COUNT_MARGIN * mean_undefined_count.sqrt()).max(1.0);
    let standard_deviation = (level * (1.0 - level) / min_defined_count).sqrt();
    let margin = ORDER_STATISTIC_MARGIN * standard_deviation + ORDER_STATISTIC_RANK_MARGIN / min_defined_count;
    Bounds {
        lower: (level - margin).max(0.0),
        upper: (level + margin).min(1.0),
    }
}

/// Simulates one limit: the model's or chance's.
pub(super) struct LimitSampler {
    pub distribution: EssLaw,
    pub level: f64,
    pub replicate_count: u64,
    /// The part of the CDF where the limit can fall, unless it has too many tables to list.
    pub segment: Option<CdfSegment>,
}

impl LimitSampler {
    async fn new(distribution: EssLaw, level: f64, replicate_count: u64, pace: &impl Pace) -> Self {
        let mut segment = None;
        if distribution.size() <= MAX_LISTED_RESAMPLE_SIZE {
            let levels = compute_order_statistic_bounds(&distribution, level, replicate_count);
            let bracket = distribution.bracket_quantiles(levels, pace).await;
            if bracket.table_count() <= MAX_LISTED_TABLE_COUNT {
                segment = Some(distribution.compute_cdf_segment(bracket, pace).await);
            }
        }
        Self {
            distribution,
            level,
            replicate_count,
            segment,
        }
    }

    async fn draw_replicates(&self, rng: SeededRng, pace: &impl Pace) -> Replicates {
        match &self.segment {
            Some(segment) => self.draw_order_statistics(segment, rng),
            None => self.draw_every_replicate(rng, pace).await,
        }
    }

    async fn draw_every_replicate(&self, mut rng: SeededRng, pace: &impl Pace) -> Replicates {
        let mut values = Vec::with_capacity(self.replicate_count as usize);
        for index in 0..self.replicate_count {
            if index.is_multiple_of(REPLICATES_PER_YIELD) {
                pace.yield_progress(index as f64 / self.replicate_count as f64).await;
            }
            if let Ok(table) = Confusion::new(self.distribution.draw(&mut rng)) {
                values.push(table.ess());
            }
        }
        Replicates::from_values(values, self.level)
    }

    fn draw_order_statistics(&self, segment: &CdfSegment, mut rng: SeededRng) -> Replicates {
        let undefined_probability = self.distribution.undefined_probability();
        let undefined_count = random::sample_binomial(&mut rng, self.replicate_count, undefined_probability);
        let defined_count = self.replicate_count - undefined_count;
        if defined_count == 0 {
            return Replicates::from_values(Vec::new(), self.level);
        }
        let position = Type7Position::new(defined_count, self.level);
        let rank = position.rank;
        let uniform = sample_beta(&mut rng, rank, defined_count - rank + 1);
        let next_uniform = uniform + (1.0 - uniform) * sample_beta(&mut rng, 1, defined_count - rank);
        let limit = position.interpolate(segment.quantile(uniform), segment.quantile(next_uniform));
        let statistics = OrderStatistics {
            rank,
            uniform,
            next_uniform,
            rng,
        };
        Replicates::from_order_statistics(statistics, defined_count, limit)
    }
}

/// Returns 0 if `beta` is 0, which is when the last order statistic has no successor.
fn sample_beta(rng: &mut SeededRng, alpha: u64, beta: u64) -> f64 {
    Beta::new(alpha as f64, beta as f64).map_or(0.0, |distribution| distribution.sample(rng))
}

/// A bootstrap that is prepared once and then run for any number of seeds.
pub struct Simulator {
    pub(super) model: LimitSampler,
    pub(super) chance: LimitSampler,
}

impl Simulator {
    /// Lists the parts of both distributions where a limit can fall.
    pub async fn new(config: &BootstrapConfig, pace: &impl Pace) -> Self {
        let levels = config.levels();
        let replicate_count = config.replicate_count();
        Self {
            model: LimitSampler::new(config.model_distribution(), levels.lower, replicate_count, pace).await,
            chance: LimitSampler::new(config.chance_distribution(), levels.upper, replicate_count, pace).await,
        }
    }

    /// Runs the bootstrap. Equal seeds give equal results on every platform.
    pub async fn run_seed(&self, seed: u64, pace: &impl Pace) -> BootstrapRun {
        let model_rng = random::create_seeded_rng(seed, &[MODEL_STREAM]);
        let chance_rng = random::create_seeded_rng(seed, &[CHANCE_STREAM]);
        BootstrapRun {
            model: self.model.draw_replicates(model_rng, pace).await,
            chance: self.chance.draw_replicates(chance_rng, pace).await,
            subsample_cells: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::pace::{Unpaced, finish};
    use crate::stats::{Level, Probability};

    /// Under the true distribution, the Kolmogorov statistic exceeds this with probability below 0.001.
    const KOLMOGOROV_CRITICAL_VALUE: f64 = 2.0;

    fn create_config() -> BootstrapConfig {
        let table = Confusion::new([60, 25, 9, 16]).unwrap();
        BootstrapConfig::new(table, Probability::HALF, Level::NINETY_FIVE_PERCENT, 25_000).unwrap()
    }

    /// Edges that cover the range of ESS, and avoid its attainable values.
    fn create_edges() -> Vec<f64> {
        (-51..=51).map(|step| 2.0 * f64::from(step) + 1e-6).collect()
    }

    fn find_bin_index(edges: &[f64], ess: f64) -> usize {
        edges.partition_point(|&edge| edge < ess) - 1
    }

    /// The largest distance between the empirical and the exact CDF, times the square root of the sample size.
    fn compute_kolmogorov_statistic(counts: &[u64], cdf: &[f64]) -> f64 {
        let total = counts.iter().sum::<u64>() as f64;
        let compute_distance = |end: usize| (counts[..end].iter().sum::<u64>() as f64 / total - cdf[end]).abs();
        (1..=counts.len()).map(compute_distance).fold(0.0, f64::max) * total.sqrt()
    }

    #[test]
    fn histogram_follows_the_exact_distribution_and_contains_the_limit() {
        // 2.5% of 25,000 replicates.
        const LIMIT_RANK: u64 = 625;
        let config = create_config();
        let edges = create_edges();
        let cdf = finish(config.model_distribution().cdf(&edges, &Unpaced));
        let simulator = finish(Simulator::new(&config, &Unpaced));
        for seed in 0..20 {
            let replicates = finish(simulator.run_seed(seed, &Unpaced)).model;
            let counts = replicates.histogram(&edges, &cdf);
            assert_eq!(counts.iter().sum::<u64>(), replicates.defined_count, "seed {seed}");
            assert!(
                compute_kolmogorov_statistic(&counts, &cdf) < KOLMOGOROV_CRITICAL_VALUE,
                "seed {seed}"
            );
            let limit_index = find_bin_index(&edges, replicates.limit.unwrap());
            assert!(counts[..limit_index].iter().sum::<u64>() <= LIMIT_RANK, "seed {seed}");
            assert!(counts[..=limit_index].iter().sum::<u64>() >= LIMIT_RANK, "seed {seed}");
        }
    }

    #[test]
    fn single_draws_follow_the_exact_distribution() {
        let distribution = create_config().model_distribution();
        let edges = create_edges();
        let mut rng = random::create_seeded_rng(1, &[]);
        let mut counts = vec![0; edges.len() - 1];
        for _ in 0..50_000 {
            if let Ok(table) = Confusion::new(distribution.draw(&mut rng)) {
                counts[find_bin_index(&edges, table.ess())] += 1;
            }
        }
        let cdf = finish(distribution.cdf(&edges, &Unpaced));
        assert!(compute_kolmogorov_statistic(&counts, &cdf) < KOLMOGOROV_CRITICAL_VALUE);
    }
}
