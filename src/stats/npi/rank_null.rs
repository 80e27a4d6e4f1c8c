//! The permutation distribution of 2W or 2U, given the ties.

use super::decision::{CriticalValues, DecisionRule, OneSidedPValues};
use super::ranked_data::{RankDesign, RankedData};
use crate::stats::LnProbability;
use crate::stats::dist::ChiSquared;
use crate::stats::solve::find_partition_point;

/// The exact distribution takes about n³/3 additions.
const MAX_EXACT_DIFFERENCE_COUNT: u64 = 400;
/// The limit on the total size times the smaller group's size. The exact distribution takes about its square.
const MAX_EXACT_SIZE_PRODUCT: u64 = 12_800;

/// The doubled midranks of a sample.
pub(super) struct Midranks {
    /// Ascending, without those of zero differences.
    doubled: Vec<u64>,
    zero_count: u64,
}

impl Midranks {
    pub fn without_ties(size: u64) -> Self {
        Self {
            doubled: (1..=size).map(|rank| 2 * rank).collect(),
            zero_count: 0,
        }
    }

    /// The midranks of `size` values, of which each tie of `data` takes the same proportion as in `data`.
    pub fn rescale(data: &RankedData, size: u64) -> Self {
        let observed_size: u64 = data.groups.iter().map(|group| group.size()).sum();
        let rescale_count = |count: u64| (2 * count * size + observed_size) / (2 * observed_size);
        let mut observed_count = data.groups[0].size();
        let zero_count = rescale_count(observed_count);
        let mut doubled = Vec::new();
        for group in &data.groups[1..] {
            let start = rescale_count(observed_count);
            observed_count += group.size();
            let end = rescale_count(observed_count);
            let is_tied = group.size() > 1;
            doubled.extend((start..end).map(|index| if is_tied { start + end + 1 } else { 2 * (index + 1) }));
        }
        Self { doubled, zero_count }
    }
}

#[derive(Debug, Clone)]
enum NullShape {
    /// The probability of each value of the statistic, from 0.
    Exact(Vec<f64>),
    /// The normal approximation, with tie and continuity corrections.
    Normal { standard_deviation: f64 },
}

#[derive(Debug, Clone)]
pub(super) struct RankNull {
    /// The statistic's largest value without ties, which is twice its mean.
    max: u64,
    shape: NullShape,
}

impl RankNull {
    /// `sizes` holds the size of each sample.
    pub fn new(design: RankDesign, ranks: &Midranks, sizes: &[u64]) -> Self {
        match design {
            RankDesign::SignedRank => Self {
                max: sizes[0] * (sizes[0] + 1),
                shape: compute_signed_rank_shape(ranks, sizes[0]),
            },
            RankDesign::MannWhitney => Self {
                max: 2 * sizes[0] * sizes[1],
                shape: compute_mann_whitney_shape(ranks, sizes[0], sizes[1]),
            },
        }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.shape, NullShape::Exact(_))
    }

    pub fn compute_p_values(&self, statistic: u64) -> OneSidedPValues {
        match &self.shape {
            NullShape::Exact(masses) => {
                let sum_masses = |masses: &[f64]| LnProbability::from_ln(masses.iter().sum::<f64>().ln());
                OneSidedPValues {
                    lower: sum_masses(&masses[..=statistic as usize]),
                    upper: sum_masses(&masses[statistic as usize..]),
                }
            }
            NullShape::Normal { standard_deviation } => {
                let deviation = statistic as f64 - self.max as f64 / 2.0;
                let compute_tails = |continuity_correction: f64| {
                    let z = (deviation + continuity_correction) / standard_deviation;
                    OneSidedPValues::from_symmetric(ChiSquared { df: 1.0 }.tails(z * z).upper, z)
                };
                OneSidedPValues {
                    lower: compute_tails(1.0).lower,
                    upper: compute_tails(-1.0).upper,
                }
            }
        }
    }

    pub fn find_critical_values(&self, rule: DecisionRule) -> CriticalValues {
        let range = 0..self.max + 1;
        CriticalValues {
            low_end: find_partition_point(range.clone(), |value| {
                !rule.rejects_low(self.compute_p_values(value).lower)
            }),
            high_start: find_partition_point(range, |value| rule.rejects_high(self.compute_p_values(value).upper)),
            max: self.max,
        }
    }
}

/// Adds `source` to `target` element by element, as far as the shorter one reaches.
#[inline]
pub(super) fn add_elementwise(target: &mut [f64], source: &[f64]) {
    for (sum, term) in target.iter_mut().zip(source) {
        *sum += term;
    }
}

fn normalise_counts(mut counts: Vec<f64>) -> NullShape {
    let total: f64 = counts.iter().sum();
    for count in &mut counts {
        *count /= total;
    }
    NullShape::Exact(counts)
}

/// A floor on the variance keeps z finite when every value is tied.
fn create_normal_shape(variance: f64) -> NullShape {
    NullShape::Normal {
        standard_deviation: variance.max(1.0).sqrt(),
    }
}

fn compute_signed_rank_shape(ranks: &Midranks, size: u64) -> NullShape {
    if size > MAX_EXACT_DIFFERENCE_COUNT {
        return create_normal_shape(ranks.doubled.iter().map(|&rank| (rank as f64).powi(2) / 4.0).sum());
    }
    let mut counts = vec![0.0; (size * (size + 1) + 1) as usize];
    let mut max_sum = (ranks.zero_count * (ranks.zero_count + 1) / 2) as usize;
    counts[max_sum] = 1.0;
    for &rank in &ranks.doubled {
        for sum in (0..=max_sum).rev() {
            counts[sum + rank as usize] += counts[sum];
        }
        max_sum += rank as usize;
    }
    normalise_counts(counts)
}

fn compute_mann_whitney_shape(ranks: &Midranks, first_size: u64, second_size: u64) -> NullShape {
    let total_size = first_size + second_size;
    let smaller_size = first_size.min(second_size);
    if total_size * smaller_size > MAX_EXACT_SIZE_PRODUCT {
        let total = total_size as f64;
        let square_sum: f64 = ranks
            .doubled
            .iter()
            .map(|&rank| (rank as f64 - total - 1.0).powi(2))
            .sum();
        return create_normal_shape(square_sum * (first_size * second_size) as f64 / (total * (total - 1.0)));
    }
    // Row k counts the subsets of size k by their doubled rank sum.
    let mut rows: Vec<Vec<f64>> = (0..=smaller_size)
        .map(|subset_size| vec![0.0; (subset_size * (2 * total_size - subset_size + 1) + 1) as usize])
        .collect();
    rows[0][0] = 1.0;
    for (index, &rank) in ranks.doubled.iter().enumerate() {
        for subset_size in (1..=(smaller_size as usize).min(index + 1)).rev() {
            let (smaller_rows, larger_rows) = rows.split_at_mut(subset_size);
            let source = &smaller_rows[subset_size - 1];
            let min_sum = (subset_size - 1) * subset_size;
            let max_sum = ((subset_size - 1) * rank as usize).min(source.len() - 1);
            add_elementwise(
                &mut larger_rows[0][rank as usize + min_sum..],
                &source[min_sum..=max_sum],
            );
        }
    }
    let mut counts = rows[smaller_size as usize].split_off((smaller_size * (smaller_size + 1)) as usize);
    if first_size > second_size {
        counts.reverse();
    }
    normalise_counts(counts)
}
