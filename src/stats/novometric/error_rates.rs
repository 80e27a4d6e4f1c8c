//! How often NOVOboot declares an effect that is not there.

use super::{Confusion, EssLaw};
use crate::stats::Probability;
use crate::stats::dist::{Binomial, Discrete, Hypergeometric, TruncatedPmf};
use crate::stats::pace::Pace;

/// The quantile levels of NOVOboot's 95% intervals.
const MODEL_LEVEL: f64 = 0.025;
const CHANCE_LEVEL: f64 = 0.975;
/// Class splits of a subsample that are rarer than this, relative to the even split, are omitted.
const MIN_RELATIVE_SPLIT_PROBABILITY: f64 = 1e-9;
/// Subsamples rarer than this are omitted. The rates themselves are of the order of 1e-6.
const MIN_SUBSAMPLE_PROBABILITY: f64 = 1e-14;

/// The probabilities that NOVOboot's intervals separate when there is no effect.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FalsePositiveRates {
    /// For one seed.
    pub one_seed: f64,
    /// For two seeds that must both separate.
    pub two_seeds: f64,
}

/// The tables of `class_size` cases per class, under the null hypothesis.
struct NullTables {
    class_size: u64,
    /// The distribution of the positive predictions among n cases, indexed by n.
    prediction_counts: Vec<TruncatedPmf>,
    /// Chance's upper limit, indexed by the number of positive predictions, on which alone it depends.
    chance_limits: Vec<f64>,
    /// P(the table, and a subsample that separates), indexed by TP × (`class_size` + 1) + FP.
    joint_probabilities: Vec<f64>,
}

/// Computes NOVOboot's false-positive rates in the limit of infinitely many replicates.
///
/// Each class has `class_size` cases, and every prediction is positive with probability ½. A seed's verdict depends
/// only on the half of the data that it selects, so the sum runs over all tables and all their halves.
pub async fn compute_novoboot_false_positive_rates(class_size: u64, pace: &impl Pace) -> FalsePositiveRates {
    let mut tables = NullTables::new(class_size, pace).await;
    let smaller_half = class_size / 2;
    let larger_half = class_size - smaller_half;
    let splits = Hypergeometric::of_table([[smaller_half, larger_half], [larger_half, smaller_half]])
        .truncated_pmf(MIN_RELATIVE_SPLIT_PROBABILITY);
    for (index, (positive_count, split_probability)) in splits.iter().enumerate() {
        let negative_count = class_size - positive_count;
        let true_positives = create_prediction_count_pmf(positive_count);
        let false_positives = create_prediction_count_pmf(negative_count);
        for (tp, tp_probability) in true_positives.iter() {
            pace.yield_progress(index as f64 / splits.masses.len() as f64).await;
            for (fp, fp_probability) in false_positives.iter() {
                let subsample = Confusion {
                    tn: negative_count - fp,
                    fp,
                    fn_: positive_count - tp,
                    tp,
                };
                let probability = split_probability * tp_probability * fp_probability;
                tables.add_subsample(subsample, probability, pace).await;
            }
        }
    }
    tables.sum_rates()
}

fn create_prediction_count_pmf(case_count: u64) -> TruncatedPmf {
    Binomial::new(case_count, Probability::HALF).truncated_pmf(0.0)
}

impl NullTables {
    async fn new(class_size: u64, pace: &impl Pace) -> Self {
        let mut chance_limits = Vec::new();
        for predicted_positive_count in 0..=2 * class_size {
            let tp = predicted_positive_count / 2;
            let fp = predicted_positive_count - tp;
            let table = Confusion {
                tn: class_size - fp,
                fp,
                fn_: class_size - tp,
                tp,
            };
            chance_limits.push(EssLaw::chance(table, class_size).quantile(CHANCE_LEVEL, pace).await);
        }
        Self {
            class_size,
            prediction_counts: (0..=class_size).map(create_prediction_count_pmf).collect(),
            chance_limits,
            joint_probabilities: vec![0.0; (class_size as usize + 1).pow(2)],
        }
    }

    /// Adds `probability` to each table that contains `subsample` and whose limit of chance the subsample exceeds.
    async fn add_subsample(&mut self, subsample: Confusion, probability: f64, pace: &impl Pace) {
        // A lower limit is below its estimate, so a weaker subsample cannot exceed any probable limit of chance.
        if probability < MIN_SUBSAMPLE_PROBABILITY || subsample.ess() < self.chance_limits[self.class_size as usize] {
            return;
        }
        let model_limit = EssLaw::model(subsample, self.class_size)
            .quantile(MODEL_LEVEL, pace)
            .await;
        let row_length = self.class_size as usize + 1;
        // The other half has as many positives as the subsample has negatives, and conversely.
        let remaining_true_positives = &self.prediction_counts[subsample.negative_count() as usize];
        let remaining_false_positives = &self.prediction_counts[subsample.positive_count() as usize];
        for (remaining_tp, tp_probability) in remaining_true_positives.iter() {
            let tp = (subsample.tp + remaining_tp) as usize;
            for (remaining_fp, fp_probability) in remaining_false_positives.iter() {
                let fp = (subsample.fp + remaining_fp) as usize;
                if model_limit > self.chance_limits[tp + fp] {
                    self.joint_probabilities[tp * row_length + fp] += probability * tp_probability * fp_probability;
                }
            }
        }
    }

    /// Given the table, seeds are independent, so two both separate with the square of the conditional probability.
    fn sum_rates(&self) -> FalsePositiveRates {
        let row_length = self.class_size as usize + 1;
        let count_probabilities = &self.prediction_counts[self.class_size as usize].masses;
        let mut rates = FalsePositiveRates {
            one_seed: 0.0,
            two_seeds: 0.0,
        };
        for (index, joint_probability) in self.joint_probabilities.iter().enumerate() {
            let table_probability = count_probabilities[index / row_length] * count_probabilities[index % row_length];
            rates.one_seed += joint_probability;
            rates.two_seeds += joint_probability * joint_probability / table_probability;
        }
        rates
    }
}
