//! The bootstrap of the cut-point search, against plain resampling and on `classifier/cutpoint`.

use rand::RngExt;
use reprise::analysis::classifier::cutpoint_bootstrap::CutpointBootstrap;
use reprise::stats::novometric::{Confusion, CutCriterion, Direction, ResampledCut, Scores};
use reprise::stats::pace::{Unpaced, finish};
use reprise::stats::random::{SeededRng, create_seeded_rng};

use crate::support::*;

const LINK: &str = "classifier/cutpoint?class=truth&positive=ill&score=x&permutations=99&replicates=200";

struct PlainResample {
    drawn: Vec<f64>,
    out_of_bag: Vec<f64>,
}

fn generate_sorted_scores(rng: &mut SeededRng, value_count: u32) -> Vec<f64> {
    let mut scores: Vec<f64> = (0..rng.random_range(1..15))
        .map(|_| f64::from(rng.random_range(0..value_count)))
        .collect();
    scores.sort_by(f64::total_cmp);
    scores
}

fn draw_resample(rng: &mut SeededRng, scores: &[f64]) -> PlainResample {
    let indices: Vec<usize> = (0..scores.len())
        .map(|_| rng.random_range(0..scores.len() as u32) as usize)
        .collect();
    PlainResample {
        drawn: indices.iter().map(|&index| scores[index]).collect(),
        out_of_bag: (0..scores.len())
            .filter(|index| !indices.contains(index))
            .map(|index| scores[index])
            .collect(),
    }
}

/// Sorts and searches the drawn scores afresh, and classifies the others one by one.
fn search_resample(
    negatives: PlainResample,
    positives: PlainResample,
    direction: Option<Direction>,
    criterion: CutCriterion,
) -> Option<ResampledCut> {
    let mut drawn_scores = [&negatives.drawn[..], &positives.drawn].concat();
    drawn_scores.sort_by(f64::total_cmp);
    let mut all_scores = [&drawn_scores[..], &negatives.out_of_bag, &positives.out_of_bag].concat();
    all_scores.sort_by(f64::total_cmp);
    all_scores.dedup();
    let scores = Scores::new(negatives.drawn, positives.drawn, direction).ok()?;
    let best = match criterion {
        CutCriterion::Ess => scores.best(),
        _ => *scores.find_best_cuts(criterion).first()?,
    };
    // An out-of-bag score is compared with the cut by rank.
    let get_rank = |score: f64| all_scores.iter().position(|&other| other == score).unwrap();
    let next_index = drawn_scores.partition_point(|&score| score < best.point);
    let doubled_cut_rank = get_rank(drawn_scores[next_index - 1]) + get_rank(drawn_scores[next_index]);
    let predict_class =
        |score: f64| usize::from((2 * get_rank(score) >= doubled_cut_rank) == (best.direction == Direction::Above));
    let mut cells = [0; 4];
    for score in negatives.out_of_bag {
        cells[predict_class(score)] += 1;
    }
    for score in positives.out_of_bag {
        cells[2 + predict_class(score)] += 1;
    }
    Some(ResampledCut {
        point: best.point,
        direction: best.direction,
        out_of_bag: Confusion::new(cells).ok(),
    })
}

#[test]
fn bootstrap_matches_plain_resampling() {
    const REPLICATE_COUNT: u64 = 20;
    for_each_seed(900, |rng| {
        let value_count = choose_option(rng, &[2, 5, 12, 1000]);
        let negatives = generate_sorted_scores(rng, value_count);
        let positives = generate_sorted_scores(rng, value_count);
        let direction = choose_option(rng, &[None, Some(Direction::Above), Some(Direction::Below)]);
        let Ok(scores) = Scores::new(negatives.clone(), positives.clone(), direction) else {
            return;
        };
        let criteria = [
            CutCriterion::Ess,
            CutCriterion::SensitivityAtSpecificity(to_probability(0.8)),
            CutCriterion::SpecificityAtSensitivity(to_probability(0.7)),
        ];
        let criterion = choose_option(rng, &criteria);
        let seed = rng.random();
        let mut stream = create_seeded_rng(seed, &[u64::MAX]);
        let mut expected = Vec::new();
        for _ in 0..REPLICATE_COUNT {
            let negative_resample = draw_resample(&mut stream, &negatives);
            let positive_resample = draw_resample(&mut stream, &positives);
            expected.extend(search_resample(
                negative_resample,
                positive_resample,
                direction,
                criterion,
            ));
        }
        let actual = finish(scores.bootstrap_search(criterion, REPLICATE_COUNT, seed, &Unpaced));
        assert_eq!(actual, expected, "{negatives:?} {positives:?}");
    });
}

#[test]
fn summary_has_percentiles_and_out_of_bag_means() {
    let cuts: Vec<ResampledCut> = (0..200)
        .map(|index| ResampledCut {
            point: f64::from(index),
            direction: if index < 50 { Direction::Below } else { Direction::Above },
            out_of_bag: Confusion::new(if index < 100 { [1, 1, 0, 2] } else { [4, 0, 3, 1] }).ok(),
        })
        .collect();
    let summary = CutpointBootstrap::summarise_cuts(&cuts, Direction::Above).unwrap();
    assert_eq!(summary.interval.lower, 4.0);
    assert_eq!(summary.interval.upper, 195.0);
    assert_eq!(summary.reversed_proportion, 0.25);
    assert_close(summary.out_of_bag.sensitivity, 0.625, 1e-12);
    assert_close(summary.out_of_bag.specificity, 0.75, 1e-12);
    assert_close(summary.out_of_bag.ess, 37.5, 1e-12);
    assert_close(
        summary.histogram.unwrap().bars.iter().map(|bar| bar.1).sum(),
        1.0,
        1e-12,
    );
}

#[test]
fn out_of_bag_ess_of_noise_is_below_the_optimised_ess() {
    let result = run_link("classifier/cutpoint?score=noise&permutations=99&replicates=200");
    assert!(result.get("ess_oob") < result.get("ess"));
    assert!(result.get("cutpoint_low") < result.get("cutpoint_high"));
    assert_eq!(result.report().keyed_numbers().next().unwrap().0, "ess_oob");
}

#[test]
fn identical_cuts_give_a_message_and_no_interval() {
    let result = run_link_with_file(LINK, format!("truth,x\n{}", "well,1\nill,3\n".repeat(5)));
    result.assert_text_contains("No interval is given");
    assert!(!result.keys().contains_key("cutpoint_low"));
}

#[test]
fn class_with_one_case_has_no_out_of_bag_estimate() {
    let result = run_link_with_file(LINK, "truth,x\nwell,1\nwell,2\nill,3\n");
    assert!(
        result
            .report()
            .methods
            .contains("too few cases for an out-of-bag estimate")
    );
    assert!(!result.keys().contains_key("ess_oob"));
}
