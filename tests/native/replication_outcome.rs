//! `replication/outcome`, and the effect sizes and forecasts that the other pages show.

use rand::RngExt;
use reprise::link::Link;

use crate::support::*;

/// Runs the page for the statistics `z` and `replication_z`, and the variance ratio c.
fn run_outcome(z: f64, replication_z: f64, variance_ratio: f64) -> RunResult {
    let se = variance_ratio.sqrt().recip();
    run_link(&format!(
        "replication/outcome?estimate1={z}&se1=1&estimate2={}&se2={se}",
        replication_z * se
    ))
}

fn find_forecast_link(link: &str) -> Option<Link> {
    let result = run_link(link);
    let action = result.report().metrics().find_map(|metric| metric.extra_links.first());
    action.map(|action| action.link.clone())
}

#[test]
fn criteria_and_effect_sizes_match_the_oracle() {
    assert_fixture_links("outcome", 1e-6);
}

#[test]
fn criteria_match_published_values() {
    // The tests and the vignette of the R package ReplicationSuccess 1.3.3.
    assert_close(
        run_outcome(2.0, -2.0, 0.5).get("p_sceptical"),
        0.974_240_027_800_631,
        1e-10,
    );
    assert_close(
        run_outcome(4.0, 2.0, 0.5).get("p_sceptical"),
        0.008_602_308_363_123_71,
        1e-10,
    );
    run_link("replication/outcome?estimate1=2&se1=1&estimate2=1&se2=0.5")
        .assert_values(&[("prediction_low", "-0.191306"), ("prediction_high", "4.191306")]);
    // Morewedge et al. (2010). The Bayes factor is that of the R package BayesRep.
    run_outcome(2.631_251_875_775_825, 3.438_663_401_708_123, 2.965_517_241_379_31)
        .assert_values(&[("p_sceptical", "0.01086314"), ("bf01", "0.00626432")]);
    run_outcome(3.133_431_204_212_731, 0.754_330_492_201_809, 3.5).assert_values(&[("bf01", "28.972826")]);
}

#[test]
fn the_headline_covers_each_pattern_of_significance() {
    for (z, replication_z, expected) in [
        (3.0, 2.5, "It replicated"),
        (-3.0, -2.5, "It replicated"),
        (3.0, 1.0, "the original is significant, and the replication is not"),
        (3.0, -2.5, "opposite direction"),
        (1.0, 2.5, "Only the replication"),
        (0.0, 0.0, "Neither study"),
    ] {
        run_outcome(z, replication_z, 1.0).assert_text_contains(expected);
    }
}

#[test]
fn a_ratio_with_its_interval_equals_its_logarithm_with_a_standard_error() {
    let ratio = run_link(
        "replication/outcome?scale=ratio&uncertainty=interval&estimate1=2&low1=1&high1=4&estimate2=3&low2=1&high2=9",
    );
    let quantile = 1.959_963_984_540_054;
    let ln_first = 2_f64.ln();
    let ln_second = 3_f64.ln();
    let logarithm = run_link(&format!(
        "replication/outcome?estimate1={ln_first}&se1={}&estimate2={ln_second}&se2={}",
        ln_first / quantile,
        ln_second / quantile
    ));
    for key in ["p_two_trials", "p_sceptical", "p_q", "bf01"] {
        assert_close(ratio.get(key), logarithm.get(key), 1e-9);
    }
}

#[test]
fn an_invalid_interval_gets_an_error_that_names_the_cause() {
    let run_intervals = |query: &str| run_link(&format!("replication/outcome?uncertainty=interval&{query}"));
    run_intervals("estimate1=2").assert_field_error("estimate1", "excludes this estimate");
    run_intervals("low2=1&high2=0").assert_field_error("high2", "must exceed the lower limit");
    run_intervals("scale=ratio&low1=0").assert_field_error("low1", "A ratio is above 0");
}

#[test]
fn negating_both_estimates_changes_no_criterion() {
    for_each_seed(50, |rng| {
        let z = rng.random_range(-6.0..6.0);
        let replication_z = rng.random_range(-6.0..6.0);
        let variance_ratio = rng.random_range(0.1..10.0);
        let mirrored = run_outcome(-z, -replication_z, variance_ratio);
        run_outcome(z, replication_z, variance_ratio)
            .assert_same_values(&mirrored, &["prediction_low", "prediction_high"]);
    });
}

#[test]
fn the_forecast_link_gives_the_probability_that_its_page_shows() {
    for link in [
        "evidence/means",
        "evidence/means?variances=unequal&sd2=2&alpha=0.01",
        "evidence/means?variances=known",
        "evidence/proportions",
        "evidence/proportions?alternative=greater",
    ] {
        let forecast = run_link(&find_forecast_link(link).unwrap().to_string());
        for key in ["rp_predictive", "rp_shrunk"] {
            assert_close(run_link(link).get(key), forecast.get(key), 1e-8);
        }
    }
}

#[test]
fn a_one_sided_test_is_linked_with_twice_its_p_and_its_level() {
    for link in [
        "evidence/proportions?alternative=greater",
        "rrt/test?n=30&yes=25&alternative=greater",
    ] {
        let forecast_link = find_forecast_link(link).unwrap();
        let linked_p: f64 = forecast_link.get("value").unwrap().parse().unwrap();
        assert_close(linked_p, 2.0 * run_link(link).get("p_value"), 1e-10);
        assert_eq!(forecast_link.get("alpha"), Some("0.1"));
    }
    assert_eq!(find_forecast_link("evidence/proportions?alternative=less"), None);
}

#[test]
fn only_a_test_of_one_parameter_is_linked() {
    let link = "evidence/models?source=example&response=yield&kept=fertiliser&entering=rain";
    assert!(find_forecast_link(link).is_some());
    assert_eq!(find_forecast_link(&format!("{link},soil")), None);
}
