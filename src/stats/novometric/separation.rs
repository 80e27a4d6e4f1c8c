//! The probability that one seed separates the model from chance.

use super::ess_distribution::EssMass;
use super::ess_quantile::{CdfSegment, CdfStep};
use super::replicates::Type7Position;
use super::simulation::{LimitSampler, compute_order_statistic_bounds};
use super::{BootstrapConfig, Simulator};
use crate::stats::Probability;
use crate::stats::dist::{Binomial, Discrete};
use crate::stats::pace::Pace;
use crate::stats::probability::clamp_to_open_unit_interval;

/// A CDF segment with more steps than this is merged into this many, since the work is quadratic at worst.
const MAX_STEP_COUNT: f64 = 6000.0;
/// A limit lies between two steps, which can be far apart with few replicates. More pairs than this halve the steps.
const MAX_PAIR_COUNT: usize = 2_000_000;
/// The number of replicates with an ESS is random. More values of it than this are merged into groups.
const MAX_COUNT_GROUP_COUNT: usize = 60;
/// Values of that number that are rarer than this, relative to the mode, are omitted.
const COUNT_TRUNCATION_THRESHOLD: f64 = 1e-13;
/// A probability that cannot change a sum of doubles near 1.
const NEGLIGIBLE_PROBABILITY: f64 = 1e-17;
/// Keeps a threshold off the simple fractions that ESS takes.
const THRESHOLD_OFFSET: f64 = 1e-7;

/// The probability that a seed's intervals do not overlap, under the standard bootstrap.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Separation {
    /// The probability, which is never exactly 0 or 1.
    pub probability: f64,
    /// Whether it is accurate to 1e-12. Otherwise neighbouring values were merged, and it is an approximation.
    pub is_exact: bool,
}

impl Separation {
    /// Computes the probability. Returns `None` if the limits are close and their distributions too large to list.
    pub async fn compute(config: &BootstrapConfig, pace: &impl Pace) -> Option<Self> {
        Self::compute_with_resolution(config, MAX_STEP_COUNT, pace).await
    }

    /// The probability that two independent seeds reach different verdicts.
    pub fn disagreement(self) -> f64 {
        clamp_to_open_unit_interval(2.0 * self.probability * (1.0 - self.probability))
    }

    pub(super) async fn compute_with_resolution(
        config: &BootstrapConfig,
        max_step_count: f64,
        pace: &impl Pace,
    ) -> Option<Self> {
        if let Some(separates) = find_certain_verdict(config, pace).await {
            let probability = if separates { 1.0 } else { 0.0 };
            return Some(Self {
                probability: clamp_to_open_unit_interval(probability),
                is_exact: true,
            });
        }
        let simulator = Simulator::new(config, pace).await;
        let model = compute_limit_distribution(&simulator.model, max_step_count, pace).await?;
        let chance = compute_limit_distribution(&simulator.chance, max_step_count, pace).await?;
        let mut chance_masses = chance.masses.iter().peekable();
        let mut chance_cdf = 0.0;
        let mut probability = 0.0;
        for model_mass in &model.masses {
            let mut increment = 0.0;
            while let Some(chance_mass) = chance_masses.next_if(|chance_mass| chance_mass.ess < model_mass.ess) {
                increment += chance_mass.probability;
            }
            chance_cdf += increment;
            probability += model_mass.probability * chance_cdf;
        }
        Some(Self {
            probability: clamp_to_open_unit_interval(probability),
            is_exact: model.is_exact && chance.is_exact,
        })
    }
}

/// Whether the intervals separate, if one value of each CDF proves that the seed cannot matter.
async fn find_certain_verdict(config: &BootstrapConfig, pace: &impl Pace) -> Option<bool> {
    let model = config.model_distribution();
    let chance = config.chance_distribution();
    let levels = config.levels();
    let model_limit = model.approximate_quantile(levels.lower);
    let chance_limit = chance.approximate_quantile(levels.upper);
    let threshold = model_limit.midpoint(chance_limit) + THRESHOLD_OFFSET;
    let model_cdf = model.cdf(&[threshold], pace).await[0];
    let chance_cdf = chance.cdf(&[threshold], pace).await[0];
    let model_bounds = compute_order_statistic_bounds(&model, levels.lower, config.replicate_count());
    let chance_bounds = compute_order_statistic_bounds(&chance, levels.upper, config.replicate_count());
    if model_cdf < model_bounds.lower && chance_cdf > chance_bounds.upper {
        return Some(true);
    }
    if model_cdf > model_bounds.upper && chance_cdf < chance_bounds.lower {
        return Some(false);
    }
    None
}

/// The distribution of a simulated limit over seeds.
struct LimitDistribution {
    /// In ascending order of ESS.
    masses: Vec<EssMass>,
    is_exact: bool,
}

/// A number of replicates that have an ESS, with its probability.
#[derive(Clone, Copy)]
struct DefinedCount {
    count: u64,
    probability: f64,
}

/// Returns `None` if the sampler has no CDF segment.
async fn compute_limit_distribution(
    sampler: &LimitSampler,
    max_step_count: f64,
    pace: &impl Pace,
) -> Option<LimitDistribution> {
    let segment = sampler.segment.as_ref()?;
    let defined_counts = list_defined_counts(sampler);
    let group_size = defined_counts.len().div_ceil(MAX_COUNT_GROUP_COUNT).max(1);
    let groups: Vec<DefinedCount> = defined_counts.chunks(group_size).map(merge_defined_counts).collect();
    let mut step_count = max_step_count / (groups.len() as f64).sqrt();
    let mut masses = Vec::new();
    loop {
        let merged_segment = merge_steps(segment, step_count);
        for &group in &groups {
            pace.yield_progress(0.5).await;
            add_limit_masses(&mut masses, &merged_segment, group, sampler.level);
            if masses.len() > MAX_PAIR_COUNT {
                break;
            }
        }
        if masses.len() <= MAX_PAIR_COUNT {
            masses.sort_unstable_by(|a, b| a.ess.total_cmp(&b.ess));
            let is_exact = groups.len() == defined_counts.len() && merged_segment.steps.len() == segment.steps.len();
            return Some(LimitDistribution { masses, is_exact });
        }
        step_count /= 2.0;
        masses.clear();
    }
}

/// The positive numbers of replicates with an ESS, descending.
fn list_defined_counts(sampler: &LimitSampler) -> Vec<DefinedCount> {
    let undefined_probability = Probability::new_clamped(sampler.distribution.undefined_probability());
    Binomial::new(sampler.replicate_count, undefined_probability)
        .truncated_pmf(COUNT_TRUNCATION_THRESHOLD)
        .iter()
        .map(|(undefined_count, probability)| DefinedCount {
            count: sampler.replicate_count - undefined_count,
            probability,
        })
        .filter(|defined| defined.count > 0)
        .collect()
}

/// Represents `group` by its middle count.
fn merge_defined_counts(group: &[DefinedCount]) -> DefinedCount {
    DefinedCount {
        count: group[group.len() / 2].count,
        probability: group.iter().map(|defined| defined.probability).sum(),
    }
}

/// Merges neighbouring steps into about `max_step_count` steps of equal probability, if there are more than that.
fn merge_steps(segment: &CdfSegment, max_step_count: f64) -> CdfSegment {
    if segment.steps.len() as f64 <= max_step_count {
        return segment.clone();
    }
    let total_probability = segment.steps.last().map_or(1.0, |step| step.cdf) - segment.start_cdf;
    let to_group_index = |step: &CdfStep| ((step.cdf - segment.start_cdf) / total_probability * max_step_count) as u64;
    let steps = segment
        .steps
        .chunk_by(|a, b| to_group_index(a) == to_group_index(b))
        .map(|group| CdfStep {
            ess: group[(group.len() - 1) / 2].ess,
            cdf: group[group.len() - 1].cdf,
        })
        .collect();
    CdfSegment {
        start_cdf: segment.start_cdf,
        steps,
    }
}

/// For each step, the probability that `draw_count` draws above the previous step are all above this one too.
fn compute_survival_ratios(segment: &CdfSegment, draw_count: u64) -> Vec<f64> {
    let previous_cdfs = std::iter::once(segment.start_cdf).chain(segment.steps.iter().map(|step| step.cdf));
    previous_cdfs
        .zip(&segment.steps)
        .map(|(previous_cdf, step)| {
            ((1.0 - step.cdf) / (1.0 - previous_cdf))
                .max(0.0)
                .powf(draw_count as f64)
        })
        .collect()
}

/// Adds the distribution of the type 7 quantile of n = `defined.count` draws, weighted by `defined.probability`.
///
/// The quantile interpolates the order statistics k and k + 1. For steps i < j with CDF F,
/// P(X(k) = i, X(k + 1) = j) = C(n, k) (F(i)^k − F(i − 1)^k) ((1 − F(j − 1))^(n − k) − (1 − F(j))^(n − k)).
#[inline(never)]
fn add_limit_masses(masses: &mut Vec<EssMass>, segment: &CdfSegment, defined: DefinedCount, level: f64) {
    let n = defined.count;
    let weight = defined.probability;
    let position = Type7Position::new(n, level);
    let k = position.rank;
    let count_draws_below = |cdf: f64| Binomial::new(n, Probability::new_clamped(cdf));
    let survival_ratios = compute_survival_ratios(segment, n - k);
    let mut cdf = segment.start_cdf;
    // P(X(k) ≤ the current step).
    let mut order_statistic_cdf = count_draws_below(cdf).at_least(k).get();
    for (index, step) in segment.steps.iter().enumerate() {
        let previous_cdf = cdf;
        let previous_order_statistic_cdf = order_statistic_cdf;
        cdf = step.cdf;
        order_statistic_cdf = count_draws_below(cdf).at_least(k).get();
        let step_probability = order_statistic_cdf - previous_order_statistic_cdf;
        if weight * step_probability <= NEGLIGIBLE_PROBABILITY || masses.len() > MAX_PAIR_COUNT {
            continue;
        }
        // P(X(k) = this step < X(k + 1)).
        let untied_probability = if k < n {
            count_draws_below(cdf).pmf(k).ln().exp() * (1.0 - (previous_cdf / cdf).powf(k as f64))
        } else {
            0.0
        };
        masses.push(EssMass {
            ess: step.ess,
            probability: weight * (step_probability - untied_probability).max(0.0),
        });

        let mut tail_probability = weight * untied_probability;
        for (next_step, survival_ratio) in segment.steps.iter().zip(&survival_ratios).skip(index + 1) {
            if tail_probability <= NEGLIGIBLE_PROBABILITY {
                break;
            }
            let next_tail_probability = tail_probability * survival_ratio;
            let probability = tail_probability - next_tail_probability;
            if probability > NEGLIGIBLE_PROBABILITY {
                masses.push(EssMass {
                    ess: position.interpolate(step.ess, next_step.ess),
                    probability,
                });
            }
            tail_probability = next_tail_probability;
        }
    }
}
