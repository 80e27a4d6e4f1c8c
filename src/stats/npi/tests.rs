//! Checks the recurrences against enumeration of all orderings, and seeded properties of the bounds.

use rand::RngExt;

use super::decision::CriticalValues;
use super::rank_null::{Midranks, RankNull};
use super::ranked_data::{RankDesign, RankedData};
use super::{BinomialTest, DecisionRule, FisherTest, MonteCarloConfig, RankTest, SignCounts, SuccessCount};
use crate::stats::pace::{Unpaced, finish};
use crate::stats::random::SeededRng;
use crate::stats::testing::{assert_within, for_each_seed, to_level};
use crate::stats::{Alternative, Bounds};

const CONFIG: MonteCarloConfig = MonteCarloConfig {
    replicate_count: 2000,
    seed: 1,
};

fn sample_rule(rng: &mut SeededRng) -> DecisionRule {
    let alternatives = [Alternative::Greater, Alternative::Less, Alternative::TwoSided];
    DecisionRule {
        alternative: alternatives[rng.random_range(0..3_u32) as usize],
        alpha: to_level(rng.random_range(0.15..0.4)),
    }
}

fn sample_sorted_values(rng: &mut SeededRng, size: usize) -> Vec<f64> {
    let shift = rng.random_range(-1.0..1.0);
    let mut values: Vec<f64> = (0..size).map(|_| shift + rng.random_range(-1.0..1.0)).collect();
    values.sort_by(f64::total_cmp);
    values
}

/// The range of each future value, in every ordering of `repeat_size` future values among the sorted `values`.
fn enumerate_orderings(values: &[f64], repeat_size: u32) -> Vec<Vec<Bounds>> {
    let edges = [&[f64::NEG_INFINITY], values, &[f64::INFINITY]].concat();
    let position_count = values.len() as u32 + repeat_size;
    let list_ranges = |mask: u32| {
        let positions = (0..position_count as usize).filter(|position| mask >> position & 1 == 1);
        let indices = positions.enumerate().map(|(rank, position)| position - rank);
        indices
            .map(|index| Bounds {
                lower: edges[index],
                upper: edges[index + 1],
            })
            .collect()
    };
    (0..1_u32 << position_count)
        .filter(|mask| mask.count_ones() == repeat_size)
        .map(list_ranges)
        .collect()
}

fn find_critical_values(design: RankDesign, sizes: &[u64], rule: DecisionRule) -> CriticalValues {
    RankNull::new(design, &Midranks::without_ties(sizes.iter().sum()), sizes).find_critical_values(rule)
}

/// Compares RP with that from `orderings`, each of which lists the range of every Walsh sum or pairwise difference.
fn assert_matches_enumeration(test: &RankTest, sizes: &[u64], critical: CriticalValues, orderings: &[Vec<Bounds>]) {
    let original = test.compute_result().decision;
    let mut forcing_count = 0.0;
    let mut allowing_count = 0.0;
    for terms in orderings {
        let minimum = critical.decide(2 * terms.iter().filter(|term| term.lower > 0.0).count() as u64);
        let maximum = critical.decide(2 * terms.iter().filter(|term| term.upper > 0.0).count() as u64);
        forcing_count += f64::from(minimum == original && maximum == original);
        allowing_count += f64::from(minimum <= original && original <= maximum);
    }
    let rp = finish(test.compute_rp(sizes, CONFIG, &Unpaced)).unwrap();
    let expected_lower = forcing_count / orderings.len() as f64;
    assert_eq!(rp.replicate_count, None);
    assert_within(rp.bounds.upper, allowing_count / orderings.len() as f64, 1e-12);
    if rp.is_conservative {
        assert!(rp.bounds.lower <= expected_lower + 1e-12);
    } else {
        assert_within(rp.bounds.lower, expected_lower, 1e-12);
    }
}

#[test]
fn signed_rank_recurrence_matches_enumeration() {
    for_each_seed(30, |rng| {
        let rule = sample_rule(rng);
        let values = sample_sorted_values(rng, 6);
        let list_walsh_sums = |ranges: Vec<Bounds>| {
            let mut sums = Vec::new();
            for (index, left) in ranges.iter().enumerate() {
                for right in &ranges[index..] {
                    sums.push(Bounds {
                        lower: left.lower + right.lower,
                        upper: left.upper + right.upper,
                    });
                }
            }
            sums
        };
        let orderings: Vec<_> = enumerate_orderings(&values, 5)
            .into_iter()
            .map(list_walsh_sums)
            .collect();
        let critical = find_critical_values(RankDesign::SignedRank, &[5], rule);
        assert_matches_enumeration(
            &RankTest::signed_rank(&values, rule).unwrap(),
            &[5],
            critical,
            &orderings,
        );
    });
}

#[test]
fn mann_whitney_recurrence_matches_enumeration() {
    for_each_seed(30, |rng| {
        let rule = sample_rule(rng);
        let first = sample_sorted_values(rng, 3);
        let second = sample_sorted_values(rng, 4);
        let mut orderings = Vec::new();
        for first_ranges in enumerate_orderings(&first, 4) {
            for second_ranges in enumerate_orderings(&second, 3) {
                let mut differences = Vec::new();
                for x in &first_ranges {
                    for y in &second_ranges {
                        differences.push(Bounds {
                            lower: x.lower - y.upper,
                            upper: x.upper - y.lower,
                        });
                    }
                }
                orderings.push(differences);
            }
        }
        let critical = find_critical_values(RankDesign::MannWhitney, &[4, 3], rule);
        let test = RankTest::mann_whitney(&first, &second, rule).unwrap();
        assert_matches_enumeration(&test, &[4, 3], critical, &orderings);
    });
}

#[test]
fn an_increasing_transformation_changes_no_mann_whitney_bound() {
    for_each_seed(10, |rng| {
        let rule = sample_rule(rng);
        let samples = [8, 11].map(|size| sample_sorted_values(rng, size));
        // The coarse grid produces ties, so that the orderings are sampled.
        for grid_size in [1e9, 3.0] {
            let compute_rp = |transform: fn(f64) -> f64| {
                let transform_value = |value: &f64| transform((value * grid_size).round() / grid_size);
                let [first, second]: [Vec<f64>; 2] = samples
                    .each_ref()
                    .map(|values| values.iter().map(transform_value).collect());
                let test = RankTest::mann_whitney(&first, &second, rule).unwrap();
                finish(test.compute_rp(&[8, 11], CONFIG, &Unpaced))
            };
            assert_eq!(compute_rp(|value| value), compute_rp(f64::exp));
        }
    });
}

#[test]
fn rescaled_midranks_keep_the_proportion_of_each_tie() {
    let rule = DecisionRule {
        alternative: Alternative::Greater,
        alpha: to_level(0.1),
    };
    let compute_high_start = |values: Vec<f64>| {
        let ranks = Midranks::rescale(&RankedData::new(RankDesign::SignedRank, &[values]), 12);
        RankNull::new(RankDesign::SignedRank, &ranks, &[12])
            .find_critical_values(rule)
            .high_start
    };
    let values = [0.0, 0.0, 1.0, 1.0, 2.0, 2.0];
    let doubled_values = values.iter().flat_map(|&value| [value, value]).collect();
    assert_eq!(compute_high_start(values.to_vec()), compute_high_start(doubled_values));
}

#[test]
fn swapping_the_sides_of_a_count_test_changes_no_bound() {
    for_each_seed(40, |rng| {
        let rule = sample_rule(rng);
        let reversed_rule = DecisionRule {
            alternative: rule.alternative.reversed(),
            ..rule
        };
        let [first, second] = [25, 40].map(|size| SuccessCount::new(rng.random_range(0..=size), size).unwrap());
        let fisher = FisherTest { first, second, rule };
        let swapped_fisher = FisherTest {
            first: second,
            second: first,
            rule: reversed_rule,
        };
        let signs = SignCounts {
            positive: first.successes + 1,
            negative: second.successes,
            tied: first.failures,
        };
        let swapped_signs = SignCounts {
            positive: signs.negative,
            negative: signs.positive,
            ..signs
        };
        let rp_pairs = [
            [
                finish(fisher.compute_rp(30, 12, &Unpaced)),
                finish(swapped_fisher.compute_rp(12, 30, &Unpaced)),
            ],
            [
                finish(BinomialTest::from_signs(signs, rule).compute_rp(30, &Unpaced)),
                finish(BinomialTest::from_signs(swapped_signs, reversed_rule).compute_rp(30, &Unpaced)),
            ],
        ];
        for pair in rp_pairs {
            let [bounds, swapped_bounds] = pair.map(|rp| rp.unwrap().bounds);
            assert!(bounds.lower <= bounds.upper);
            assert_within(bounds.lower, swapped_bounds.lower, 1e-10);
            assert_within(bounds.upper, swapped_bounds.upper, 1e-10);
        }
    });
}
