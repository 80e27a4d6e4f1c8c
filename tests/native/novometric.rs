//! The numbers of the novometric bootstrap, against oracles and published values.

use reprise::analysis::classifier::bootstrap::{BootstrapParams, run_bootstrap};
use reprise::analysis::classifier::sampling::{BootstrapSampler, OverlapVerdict, SamplingParams, TableOrigin};
use reprise::analysis::classifier::seeds::{SeedSweepOutput, SeedSweepParams, run_seed_sweep};
use reprise::report::Cell;
use reprise::stats::novometric::{BootstrapConfig, Confusion, RSampler};
use reprise::stats::pace::{Unpaced, finish};
use reprise::stats::{Level, Probability};
use serde_json::Value;

use crate::support::*;

const DEFAULT_REPLICATE_COUNT: u64 = 25_000;

fn create_sampling_params(cells: [u64; 4], replicate_count: u64, sampler: BootstrapSampler) -> SamplingParams {
    let table = Confusion::new(cells).unwrap();
    let confidence = Level::NINETY_FIVE_PERCENT;
    let config = BootstrapConfig::new(table, Probability::HALF, confidence, replicate_count).unwrap();
    SamplingParams {
        origin: TableOrigin::Prespecified,
        config,
        confidence,
        sampler,
    }
}

fn sweep_seeds(sampling: SamplingParams, seed_count: u64) -> SeedSweepOutput {
    let params = SeedSweepParams {
        sampling,
        first_seed: 1,
        seed_count,
    };
    finish(run_seed_sweep(&params, &Unpaced))
}

/// The `counts` of a fixture as a link's inputs.
fn format_cell_inputs(counts: &Value) -> String {
    format!(
        "tn={}&fp={}&fn={}&tp={}",
        counts["tn"], counts["fp"], counts["fn"], counts["tp"]
    )
}

fn run_bootstrap_link(inputs: &str) -> RunResult {
    run_link(&format!("classifier/bootstrap?{inputs}"))
}

/// Replays one row of Rhodes's Table 2.
fn replay_table_2_row(row: &Value, sampler: &str) -> RunResult {
    let correct_count = 50 + row["ess"].as_u64().unwrap() / 2;
    let error_count = 100 - correct_count;
    let cells = format!("tn={correct_count}&fp={error_count}&fn={error_count}&tp={correct_count}");
    run_bootstrap_link(&format!("{cells}&sampler={sampler}&seed={}", row["seed"]))
}

#[track_caller]
fn assert_table_2_replay_matches_novoboot(sampler: &str, fixture_key: &str) {
    for row in as_items(&load_fixture("novometric-published")["table2"]) {
        let result = replay_table_2_row(row, sampler);
        let expected = &row[fixture_key];
        assert_close(result.get("model_low"), as_number(&expected["model_2.5"]), 1e-10);
        assert_close(result.get("chance_high"), as_number(&expected["chance_97.5"]), 1e-10);
    }
}

/// Asserts that the seed matters for `cells`, and that a sweep is within four standard errors of the probability.
#[track_caller]
fn assert_sweep_matches_probability(cells: [u64; 4], replicate_count: u64) {
    const SEED_COUNT: u64 = 10_000;
    let output = sweep_seeds(
        create_sampling_params(cells, replicate_count, BootstrapSampler::Standard),
        SEED_COUNT,
    );
    let probability = output.separation.get().unwrap().probability;
    assert!(probability > 0.001 && probability < 0.999, "probability {probability}");
    let proportion = output.separated_count() as f64 / SEED_COUNT as f64;
    let standard_error = (probability * (1.0 - probability) / SEED_COUNT as f64).sqrt();
    assert!(
        (proportion - probability).abs() < 4.0 * standard_error,
        "proportion {proportion}, probability {probability}"
    );
}

#[test]
fn limits_and_measures_match_the_oracle() {
    assert_fixture_links("novometric", 1e-7);
}

#[test]
fn exact_limits_of_the_published_tables_match_the_oracle() {
    for matrix in as_items(&load_fixture("novometric-published")["matrices"]) {
        let cells = format_cell_inputs(&matrix["counts"]);
        for (expected, fraction) in as_items(&matrix["exact"]).iter().zip([0.5, 1.0]) {
            let result = run_bootstrap_link(&format!("{cells}&fraction={fraction}"));
            let get_expected = |name: &str| as_number(&expected[name]["value"]);
            assert_close(result.get("exact_model_low"), get_expected("model_2.5"), 1e-14);
            assert_close(result.get("exact_model_high"), get_expected("model_97.5"), 1e-14);
            assert_close(result.get("exact_chance_high"), get_expected("chance_97.5"), 1e-14);
        }
    }
}

#[test]
fn rounding_replay_matches_novoboot() {
    assert_table_2_replay_matches_novoboot("oda-old", "novoboot_rounding");
}

#[test]
fn rejection_replay_matches_novoboot() {
    assert_table_2_replay_matches_novoboot("oda", "novoboot_rejection");
}

#[test]
fn rounding_replay_reproduces_published_table_2() {
    for row in as_items(&load_fixture("novometric-published")["table2"]) {
        let result = replay_table_2_row(row, "oda-old");
        let published = &row["printed"];
        assert!(
            (result.get("model_low") - as_number(&published["model_2.5"])).abs() <= 0.005,
            "{row}"
        );
        assert!(
            (result.get("chance_high") - as_number(&published["chance_97.5"])).abs() <= 0.005,
            "{row}"
        );
    }
}

#[test]
fn rounding_replay_overlaps_first_at_seeds_38_60_and_86() {
    let sampler = BootstrapSampler::Novoboot(RSampler::Rounding);
    let output = sweep_seeds(
        create_sampling_params([74, 26, 26, 74], DEFAULT_REPLICATE_COUNT, sampler),
        86,
    );
    let overlapping_seeds: Vec<u64> = output
        .outcomes
        .iter()
        .filter(|outcome| outcome.verdict == OverlapVerdict::Overlap)
        .map(|outcome| outcome.seed)
        .collect();
    assert_eq!(overlapping_seeds, [38, 60, 86]);
}

#[test]
fn separation_probability_and_sweep_match_the_oracle() {
    const SEED_COUNT: f64 = 4000.0;
    for case in as_items(&load_fixture("novometric-published")["borderline_resample_100"]) {
        let cells = format_cell_inputs(&case["counts"]);
        let result = run_link(&format!("classifier/seeds?{cells}&seeds={SEED_COUNT}"));
        let expected = as_number(&case["p_no_overlap"]);
        let probability = result.get("p_separated");
        assert!((probability - expected).abs() < 1e-8, "{case}: {probability}");
        let standard_deviation = (SEED_COUNT * expected * (1.0 - expected)).sqrt();
        let separated_count = result.get("separated");
        assert!(
            (separated_count - SEED_COUNT * expected).abs() <= 4.0 * standard_deviation + 1.0,
            "{case}: {separated_count}"
        );
    }
}

#[test]
fn sweep_matches_probability_with_few_replicates() {
    assert_sweep_matches_probability([69, 31, 31, 69], 3);
}

#[test]
fn sweep_matches_probability_with_a_rare_class() {
    assert_sweep_matches_probability([95, 3, 1, 6], 60);
}

#[test]
fn sweep_matches_probability_with_merged_cdf_steps() {
    assert_sweep_matches_probability([293, 207, 206, 294], DEFAULT_REPLICATE_COUNT);
}

#[test]
fn link_to_a_seed_reproduces_its_limits() {
    for inputs in [
        "tn=69&fp=31&fn=31&tp=69",
        "tn=180&fp=17&fn=1&tp=2",
        "tn=30000&fp=9000&fn=8000&tp=7000&replicates=500",
        "sampler=oda&replicates=300",
    ] {
        for row in run_link(&format!("classifier/seeds?{inputs}&first_seed=40&seeds=3")).rows("seeds") {
            let [_, Cell::Number(model), Cell::Number(chance), _, Cell::Link(action)] = &row.cells[..] else {
                panic!("{inputs}: a row lacks its limits or its link")
            };
            let result = run_link(&action.link.to_string());
            assert_eq!(result.get("model_low"), model.number.get(), "{inputs}");
            assert_eq!(result.get("chance_high"), chance.number.get(), "{inputs}");
        }
    }
}

#[test]
fn uncached_analysis_matches_the_tool() {
    let params = BootstrapParams {
        prevalence: None,
        sampling: create_sampling_params([60, 25, 9, 16], DEFAULT_REPLICATE_COUNT, BootstrapSampler::Standard),
        primary_seed: 5,
        confirming_seed: 6,
        single_resample_count: 0,
    };
    let output = finish(run_bootstrap(&params, &Unpaced));
    let result = run_bootstrap_link("tn=60&fp=25&fn=9&tp=16&seed=5&seed2=6");
    assert_eq!(
        output.exact_limits.get().unwrap().model_lower,
        result.get("exact_model_low")
    );
    assert_eq!(output.runs[0].model.limit, Some(result.get("model_low")));
    assert_eq!(output.runs[1].chance.limit, Some(result.get("chance_high2")));
}

#[test]
fn asymmetric_table_keeps_sensitivity_and_specificity_apart() {
    run_bootstrap_link("tp=30&fn=10&fp=6&tn=54").assert_values(&[
        ("sensitivity", "0.750"),
        ("specificity", "0.900"),
        ("ess", "65.00"),
    ]);
}

#[test]
fn rare_class_reports_the_proportion_of_undefined_resamples() {
    // (1 − 3/200)^100 = 0.2206.
    run_bootstrap_link("tn=180&fp=17&fn=1&tp=2").assert_text_contains("22.1% of resamples");
}

#[test]
fn odds_ratio_interval_of_a_small_table_contains_the_estimate() {
    let result = run_bootstrap_link("tn=4&fp=1&fn=1&tp=4");
    result.assert_values(&[("odds_ratio", "16.000")]);
    assert!(result.get("odds_ratio_low") < 16.0);
    assert!(result.get("odds_ratio_high") > 16.0);
}

#[test]
fn odds_ratio_of_a_large_table_does_not_overflow() {
    run_bootstrap_link("tn=47000&fp=3000&fn=3000&tp=47000&replicates=100").assert_values(&[("odds_ratio", "245.44")]);
}

#[test]
fn perfect_classifier_has_infinite_ratios() {
    run_bootstrap_link("tn=5&fp=0&fn=0&tp=5").assert_values(&[("odds_ratio", "inf"), ("risk_ratio", "inf")]);
}

#[test]
fn positive_predictive_value_is_absent_without_positive_predictions() {
    assert!(!run_bootstrap_link("tn=5&fp=0&fn=5&tp=0").keys().contains_key("ppv"));
}

#[test]
fn weak_effect_that_fails_the_rule_refers_to_fisher_p() {
    run_bootstrap_link("tn=62&fp=38&fn=38&tp=62")
        .assert_values(&[("fisher_p", "0.0011")])
        .assert_text_contains("Real effects often fail");
}

#[test]
fn invalid_counts_are_field_errors() {
    run_bootstrap_link("tn=0&fp=0").assert_field_error("tn", "no cases");
    run_bootstrap_link("tn=2.5").assert_field_error("tn", "not a whole number");
    run_bootstrap_link("fp=-1").assert_field_error("fp", "negative");
}

#[test]
fn score_intervals_match_published_examples() {
    // Newcombe (1998): 56/70 − 48/80 has 0.0524 to 0.3339. Koopman (1984): 36/40 over 16/80 has 2.94 to 7.15.
    run_bootstrap_link("tp=56&fn=14&fp=48&tn=32").assert_values(&[("ess_low", "5.24"), ("ess_high", "33.39")]);
    run_bootstrap_link("tp=36&fp=4&fn=16&tn=64")
        .assert_values(&[("risk_ratio_low", "2.94"), ("risk_ratio_high", "7.15")]);
}
