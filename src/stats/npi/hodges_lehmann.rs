//! Order statistics of Walsh averages or of pairwise differences, in O(n) memory (Hodges and Lehmann 1963).

use super::ranked_data::RankDesign;
use crate::stats::solve::find_partition_point;

const SIGN_BIT: u64 = 1 << 63;

/// The sums of a term from each of two ascending lists.
pub(super) struct PairwiseSums {
    design: RankDesign,
    left: Vec<f64>,
    right: Vec<f64>,
}

impl PairwiseSums {
    /// Each of `samples` is in ascending order.
    pub fn new(design: RankDesign, samples: &[Vec<f64>]) -> Self {
        match design {
            RankDesign::SignedRank => {
                let halves: Vec<f64> = samples[0].iter().map(|value| value / 2.0).collect();
                Self {
                    design,
                    left: halves.clone(),
                    right: halves,
                }
            }
            RankDesign::MannWhitney => Self {
                design,
                left: samples[0].clone(),
                right: samples[1].iter().rev().map(|value| -value).collect(),
            },
        }
    }

    fn count_at_most(&self, limit: f64) -> u64 {
        let mut count = 0;
        let mut end = self.right.len();
        for (index, left) in self.left.iter().enumerate() {
            while end > 0 && left + self.right[end - 1] > limit {
                end -= 1;
            }
            let start = if self.design == RankDesign::SignedRank {
                index
            } else {
                0
            };
            count += end.saturating_sub(start) as u64;
        }
        count
    }

    /// The `rank`-th smallest sum, from 1, by bisection over the doubles in their numerical order.
    pub fn find_order_statistic(&self, rank: u64) -> f64 {
        let decode = |key: u64| f64::from_bits(if key >= SIGN_BIT { key - SIGN_BIT } else { !key });
        let keys = !f64::MIN.to_bits()..f64::MAX.to_bits() + SIGN_BIT;
        // Adding 0 turns −0 into 0.
        decode(find_partition_point(keys, |key| {
            self.count_at_most(decode(key)) >= rank
        })) + 0.0
    }
}
