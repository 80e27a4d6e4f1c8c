//! The AUC and its variance against their pairwise definitions, and the ROC curve on `classifier/cutpoint`.

use rand::RngExt;
use reprise::stats::dist::normal_cdf;
use reprise::stats::novometric::{Direction, Scores};
use reprise::stats::random::SeededRng;

use crate::support::*;

const LINK: &str = "classifier/cutpoint?class=truth&positive=ill&score=x&permutations=99";

/// Few distinct values, so that most scores are tied.
fn generate_scores(rng: &mut SeededRng, case_count: usize) -> Vec<f64> {
    (0..case_count).map(|_| f64::from(rng.random_range(0..6))).collect()
}

/// A row for each positive and a column for each negative: 1 if ordered correctly, ½ if tied, and 0 otherwise.
fn compare_pairs(negatives: &[f64], positives: &[f64], direction: Direction) -> Vec<Vec<f64>> {
    let compare_pair = |positive: f64, negative: f64| {
        if positive == negative {
            return 0.5;
        }
        f64::from((positive > negative) == (direction == Direction::Above))
    };
    positives
        .iter()
        .map(|&positive| {
            negatives
                .iter()
                .map(|&negative| compare_pair(positive, negative))
                .collect()
        })
        .collect()
}

fn compute_mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// DeLong's variance of the mean of `pairs`, from its row means and column means.
fn compute_pairwise_variance(pairs: &[Vec<f64>]) -> f64 {
    let mean = compute_mean(&pairs.concat());
    let row_means: Vec<f64> = pairs.iter().map(|row| compute_mean(row)).collect();
    let column_means: Vec<f64> = (0..pairs[0].len())
        .map(|index| pairs.iter().map(|row| row[index]).sum::<f64>() / pairs.len() as f64)
        .collect();
    let compute_term = |means: &[f64]| {
        let square_sum: f64 = means.iter().map(|value| (value - mean).powi(2)).sum();
        square_sum / (means.len() * (means.len() - 1)) as f64
    };
    compute_term(&row_means) + compute_term(&column_means)
}

#[test]
fn auc_and_variance_match_the_pairwise_definition() {
    for_each_seed(300, |rng| {
        let negative_count = rng.random_range(2..15);
        let positive_count = rng.random_range(2..15);
        let negatives = generate_scores(rng, negative_count);
        let positives = generate_scores(rng, positive_count);
        let direction = choose_option(rng, &[Direction::Above, Direction::Below]);
        let pairs = compare_pairs(&negatives, &positives, direction);
        let Ok(scores) = Scores::new(negatives, positives, None) else {
            return;
        };
        let auc = scores.estimate_auc(direction, to_level(0.95));
        assert!((auc.value - compute_mean(&pairs.concat())).abs() < 1e-12, "{pairs:?}");
        assert!(
            (auc.variance.unwrap() - compute_pairwise_variance(&pairs)).abs() < 1e-12,
            "{pairs:?}"
        );
    });
}

#[test]
fn delong_interval_is_clamped_to_one() {
    // Both classes have placements 2/3, 1 and 1: the AUC is 8/9 and its variance is 2/81.
    run_link_with_file(LINK, "truth,x\nwell,1\nwell,2\nwell,4\nill,3\nill,5\nill,6\n").assert_values(&[
        ("auc", "0.888889"),
        ("auc_low", "0.5809"),
        ("auc_high", "1.000000"),
    ]);
}

#[test]
fn perfect_separation_has_an_interval_of_positive_width() {
    // Two independent pairs: √0.025 = 0.158114.
    let file = "truth,x\nwell,1\nwell,2\nwell,3\nill,5\nill,6\n";
    run_link_with_file(LINK, file).assert_values(&[("auc_low", "0.158114"), ("auc_high", "1.000000")]);
    run_link_with_file(&format!("{LINK}&direction=below"), file)
        .assert_values(&[("auc_low", "0.000000"), ("auc_high", "0.841886")]);
}

#[test]
fn class_with_one_case_has_no_interval() {
    let result = run_link_with_file(LINK, "truth,x\nwell,1\nwell,2\nwell,4\nill,3\n");
    result.assert_values(&[("auc", "0.6667")]);
    assert!(result.report().methods.contains("no interval"));
    assert!(!result.keys().contains_key("auc_low"));
}

#[test]
fn roc_caption_classifies_a_score_equal_to_the_cutpoint() {
    for (direction, expected) in [("above", "counts as negative."), ("below", "counts as positive.")] {
        let result = run_link(&format!("classifier/cutpoint?permutations=99&direction={direction}"));
        let figure = result.report().figures().find(|figure| figure.id == "roc").unwrap();
        assert!(figure.caption.contains("Youden's J"), "{}", figure.caption);
        assert!(figure.caption.ends_with(expected), "{}", figure.caption);
        assert!(render_figure(figure).contains("Cut-point"));
    }
}

#[test]
fn paired_test_matches_the_pairwise_definition() {
    const NEGATIVE_COUNT: usize = 12;
    const CASE_COUNT: usize = 21;
    for_each_seed(20, |rng| {
        let first = generate_scores(rng, CASE_COUNT);
        let second = generate_scores(rng, CASE_COUNT);
        // The last row lacks the second marker, so it must be left out of both curves.
        let mut file = "truth,x,y\n".to_owned();
        for (index, (x, y)) in first.iter().zip(&second).enumerate() {
            let class = if index < NEGATIVE_COUNT { "well" } else { "ill" };
            file.push_str(&format!("{class},{x},{y}\n"));
        }
        file.push_str("ill,0,\n");
        let compare_classes =
            |scores: &[f64]| compare_pairs(&scores[..NEGATIVE_COUNT], &scores[NEGATIVE_COUNT..], Direction::Below);
        let second_pairs = compare_classes(&second);
        let differences: Vec<Vec<f64>> = compare_classes(&first)
            .iter()
            .zip(&second_pairs)
            .map(|(first_row, second_row)| first_row.iter().zip(second_row).map(|(a, b)| a - b).collect())
            .collect();
        let z = compute_mean(&differences.concat()) / compute_pairwise_variance(&differences).sqrt();

        let result = run_link_with_file(&format!("{LINK}&score2=y&direction=below&replicates=100"), file);
        assert_close(result.get("auc2"), compute_mean(&second_pairs.concat()), 1e-9);
        assert_close(result.get("p_auc_difference"), 2.0 * normal_cdf(-z.abs()), 1e-9);
    });
}

#[test]
fn markers_with_the_same_ranking_have_no_paired_test() {
    let file = "truth,x,y\nwell,1,-1\nwell,2,-4\nwell,4,-16\nill,3,-9\nill,5,-25\nill,6,-36\n";
    let result = run_link_with_file(&format!("{LINK}&score2=y"), file);
    result
        .assert_values(&[("auc2", "0.888889")])
        .assert_text_contains("does not apply");
    assert!(!result.keys().contains_key("p_auc_difference"));
}

#[test]
fn an_increasing_transformation_changes_no_rate() {
    const KEYS: [&str; 11] = [
        "auc",
        "auc_low",
        "auc_high",
        "ess",
        "sensitivity",
        "specificity",
        "lr_positive",
        "ess_oob",
        "sensitivity_oob",
        "specificity_oob",
        "p_permutation",
    ];
    for_each_seed(12, |rng| {
        let mut file = "truth,x,y\n".to_owned();
        for index in 0..40 {
            let score = f64::from(rng.random_range(0..50) + 15 * (index % 2));
            let class = if index % 2 == 1 { "ill" } else { "well" };
            file += &format!("{class},{score},{}\n", (score / 4.0).exp());
        }
        let criterion = choose_option(rng, &["ess", "sensitivity", "specificity"]);
        let link = format!("{LINK}&replicates=100&criterion={criterion}");
        let original = run_link_with_file(&link, file.clone());
        let transformed = run_link_with_file(&link.replace("score=x", "score=y"), file);
        for key in KEYS {
            assert_eq!(transformed.get(key), original.get(key), "{key}");
        }
    });
}

/// The negatives are 1 to 5, and the positives 3 to 7.
const OVERLAPPING_FILE: &str = "truth,x\nwell,1\nwell,2\nwell,3\nwell,4\nwell,5\nill,3\nill,4\nill,5\nill,6\nill,7\n";

#[test]
fn a_fixed_cut_has_ordinary_intervals_and_no_search() {
    // The interval of 4 in 5 is from R's binom.test.
    let result = run_link_with_file(&format!("{LINK}&cut=3"), OVERLAPPING_FILE);
    result.assert_values(&[
        ("sensitivity", "0.8000"),
        ("sensitivity_low", "0.28358"),
        ("sensitivity_high", "0.99495"),
        ("specificity", "0.6000"),
        ("lr_positive", "2.000"),
    ]);
    for key in ["ess_oob", "ess_loo", "p_permutation", "cutpoint_low"] {
        assert!(!result.keys().contains_key(key), "{key}");
    }
    run_link_with_file(&format!("{LINK}&cut=3&equal=above"), OVERLAPPING_FILE)
        .assert_values(&[("sensitivity", "1.0000"), ("specificity", "0.4000")])
        .assert_text_contains("is at least 3");
}

#[test]
fn every_tied_cut_is_listed() {
    // The cuts 2.5 to 5.5 each have an ESS of 40.
    assert_eq!(run_link_with_file(LINK, OVERLAPPING_FILE).rows("ties").len(), 4);
}

#[test]
fn a_minimum_rate_selects_its_cut_or_is_an_error() {
    run_link_with_file(
        &format!("{LINK}&criterion=sensitivity&min_specificity=0.8"),
        OVERLAPPING_FILE,
    )
    .assert_values(&[("cutpoint", "4.500"), ("sensitivity", "0.6000")]);
    run_link_with_file(
        &format!("{LINK}&criterion=specificity&min_sensitivity=0.9"),
        OVERLAPPING_FILE,
    )
    .assert_values(&[("cutpoint", "2.500"), ("specificity", "0.4000")]);
    run_link_with_file(
        &format!("{LINK}&criterion=specificity&min_sensitivity=1&direction=below"),
        OVERLAPPING_FILE,
    )
    .assert_field_error("min_sensitivity", "Lower the minimum");
}

#[test]
fn both_pages_give_predictive_values_at_a_prevalence() {
    // A sensitivity of 0.8 and a specificity of 0.6: 0.08 / (0.08 + 0.36), and 0.54 / (0.54 + 0.02).
    let expected = [("ppv", "0.181818"), ("npv", "0.964286")];
    run_link_with_file(&format!("{LINK}&cut=3&prevalence=0.1"), OVERLAPPING_FILE).assert_values(&expected);
    run_link("classifier/bootstrap?tn=3&fp=2&fn=1&tp=4&prevalence=0.1").assert_values(&expected);
}
