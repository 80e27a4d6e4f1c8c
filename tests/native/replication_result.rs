//! `replication/result`, the home page and the replication lesson.

use reprise::link::Link;
use reprise::report::Block;
use reprise::stats::replication::{EffectModel, OriginalResult, RepeatForecast};

use crate::support::*;

fn run_query(query: &str) -> RunResult {
    run_link(&format!("replication/result?{query}"))
}

fn run_printed(text: &str) -> RunResult {
    run_link(&Link::new("replication/result").with("result", text).to_string())
}

#[test]
fn forecasts_match_scipy() {
    assert_fixture_links("replication-result", 1e-6);
}

#[test]
fn forecasts_match_the_replication_success_package() {
    for case in as_items(&load_fixture("replication-result-published")) {
        let model = if case["model"] == "plug-in" {
            EffectModel::PlugIn
        } else {
            EffectModel::Predictive
        };
        let original = OriginalResult::from_z(as_number(&case["z"]));
        let forecast = RepeatForecast::new(original, model, to_level(as_number(&case["alpha"])));
        let printed = &case["printed"];
        match as_text(&case["quantity"]) {
            "power" => assert_close(
                forecast.power(as_number(&case["size_ratio"])).get(),
                as_number(printed),
                1e-9,
            ),
            "size_ratio" => {
                let ratio = forecast.find_size_ratio(to_level(as_number(&case["power"]))).unwrap();
                assert_close(ratio.unwrap(), as_number(printed), 1e-6);
            }
            _ => {
                let interval = forecast
                    .predict_estimate(as_number(&case["size_ratio"]), to_level(0.95))
                    .unwrap();
                assert_close(interval.lower, as_number(&printed[0]), 1e-8);
                assert_close(interval.upper, as_number(&printed[1]), 1e-8);
            }
        }
    }
}

#[test]
fn familiar_results_have_their_reference_values() {
    for (p, predictive, shrunk) in [
        ("0.05", "0.5000", "0.2939"),
        ("0.01", "0.6684", "0.4495"),
        ("0.001", "0.8266", "0.6479"),
    ] {
        run_query(&format!("statistic=p&value={p}"))
            .assert_values(&[("rp_predictive", predictive), ("rp_shrunk", shrunk)]);
    }
    run_query("statistic=t&value=2.5&df=18").assert_values(&[("rp_predictive", "0.602471"), ("rp_plugin", "0.657319")]);
    // Cumming (2008) gives this 80% interval.
    run_query("statistic=p&value=0.05")
        .assert_values(&[("p_low_predictive", "0.00008"), ("p_high_predictive", "0.44")]);
    // The ratios 1.679 and 5.207, times 100, rounded up.
    run_query("statistic=p&value=0.01&n=100").assert_values(&[("n_predictive", "168"), ("n_shrunk", "521")]);
}

#[test]
fn a_printed_result_equals_its_typed_figures() {
    for (text, query) in [
        ("t(28) = 2.4, p = .023", "statistic=t&value=2.4&df=28"),
        ("F(1, 40) = 6.1, p < .05", "statistic=f&value=6.1&df=40"),
        ("χ²(1, N = 90) = 7.3", "statistic=chi2&value=7.3&n=90"),
        ("r(58) = −.35", "statistic=r&value=-0.35&n=60"),
        ("p = .02, one-tailed", "statistic=p&value=0.04"),
        ("b = 0.50, SE = 0.20", "statistic=estimate&value=0.5&se=0.2"),
        (
            "OR 1.8, 95% CI 1.1 to 2.9",
            "statistic=interval&scale=ratio&value=1.8&low=1.1&high=2.9",
        ),
    ] {
        run_printed(text).assert_same_values(&run_query(query), &[]);
    }
}

#[test]
fn the_origin_selects_the_headline() {
    assert!(run_query("statistic=p&value=0.05").report().headline.ends_with("0.29."));
    assert!(
        run_query("statistic=p&value=0.05&origin=planned")
            .report()
            .headline
            .ends_with("0.50.")
    );
    run_query("statistic=p&value=0.3").assert_text_contains("again not be significant");
}

#[test]
fn invalid_results_get_a_message_with_the_cause() {
    for (text, expected) in [
        ("p < .05", "only a bound"),
        ("p = .000", "only a bound"),
        ("F(2, 30) = 5.1", "2 parameters"),
        ("a large effect", "No result"),
    ] {
        run_printed(text).assert_field_error("result", expected);
    }
    run_query("statistic=p&value=<.05").assert_field_error("value", "only a bound");
    run_query("statistic=interval&value=4&low=1&high=3").assert_field_error("value", "excludes its own estimate");
    run_query("statistic=interval&low=3&high=1").assert_field_error("low", "must be below");
    run_query("statistic=interval&scale=ratio&low=-1&high=3").assert_field_error("low", "above 0");
    run_query("statistic=t&value=3&df=8&size_ratio=0.1").assert_field_error("size_ratio", "never reject");
}

#[test]
fn a_contradiction_in_the_figures_is_reported() {
    run_printed("t(28) = 1.2, p = .02").assert_text_contains("does not match");
    run_query("statistic=interval&scale=ratio&value=1.5&low=1.01&high=2.4")
        .assert_text_contains("midpoint")
        .assert_text_contains("significant again");
}

#[test]
fn extreme_results_give_probabilities() {
    for query in [
        "statistic=z&value=0",
        "statistic=t&value=0&df=1",
        "statistic=t&value=1e100&df=1&size_ratio=1e6",
        "statistic=t&value=40&df=1e10&alpha=1e-300",
        "statistic=p&value=1e-100000&n=1000000000",
        "statistic=estimate&scale=ratio&value=1e100&se=1e-100",
    ] {
        let result = run_query(&format!("{query}&repeats=5"));
        for key in ["rp_predictive", "rp_shrunk", "rp_plugin"] {
            assert!((0.0..=1.0).contains(&result.get(key)), "{query}: {key}");
        }
    }
}

#[test]
fn the_home_page_forecasts_a_result_and_keeps_its_survey_link() {
    run_link("?result=p = .01")
        .assert_text_contains("probability 0.45")
        .assert_text_contains("it is 0.67");
    run_link("?yes=59").assert_text_contains("59 of 100 is a significant majority");
}

#[test]
fn the_lesson_states_the_reference_values() {
    let result = run_link("lesson/replication?step=all&answer=shown");
    for expected in ["is 0.50, not 0.95", "is 0.67", "Less: 0.29", "participants"] {
        let contains_expected = |block: &Block| matches!(block, Block::Paragraph(text) if text.contains(expected));
        assert!(result.report().blocks.iter().any(contains_expected), "{expected}");
    }
}
