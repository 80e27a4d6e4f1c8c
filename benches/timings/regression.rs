//! The regression of the hidden trait on a large file that is already open.

use std::time::Duration;

use rand::RngExt;
use rand_distr::StandardNormal;
use reprise::stats::random::create_seeded_rng;
use serde_json::json;

use crate::baselines::Baselines;
use crate::driver::Browser;
use crate::instruments::{compute_median, time_action, time_link};

const JOB: &str = "regression, 200,000 rows by 30 covariates";
const ROW_COUNT: usize = 200_000;
const COVARIATE_COUNT: usize = 30;
const COEFFICIENT: f64 = 0.1;
const RUN_COUNT: usize = 5;
/// Less than a user takes to choose covariates. The idle worker converts their columns meanwhile.
const PAUSE_AFTER_LOAD: Duration = Duration::from_secs(1);
const BASE_LINK: &str = "rrt/survey?source=file&design=forced&answer=answer&yes_means=1";

/// Sets `estimateTime` when the first coefficient is in the page.
const OBSERVER_SCRIPT: &str = r#"const linkTime = performance.now();
    new MutationObserver((_, observer) => {
        if (!document.querySelector('[data-key^="coef:"]')) return;
        observer.disconnect();
        window.estimateTime = performance.now() - linkTime;
    }).observe(document.querySelector('main'), { childList: true, subtree: true })"#;

/// Forced response with a die, and standard normal covariates.
fn generate_file(names: &[String]) -> String {
    let mut rng = create_seeded_rng(1, &[]);
    let mut text = format!("{},answer\n", names.join(","));
    for _ in 0..ROW_COUNT {
        let mut log_odds = COEFFICIENT;
        for _ in names {
            let value: f64 = rng.sample(StandardNormal);
            log_odds += COEFFICIENT * value;
            text += &format!("{value:.5},");
        }
        let yes_probability = (1.0 + 4.0 / (1.0 + (-log_odds).exp())) / 6.0;
        text += if rng.random_bool(yes_probability) { "1\n" } else { "0\n" };
    }
    text
}

pub fn time_regression(browser: &Browser, baselines: &Baselines) {
    let mut names: Vec<String> = (0..COVARIATE_COUNT).map(|index| format!("x{index}")).collect();
    let path = browser.write_file("regression.csv", generate_file(&names));
    browser.open(BASE_LINK);
    time_action(browser, "", || {
        browser.send_keys("input[type=file]", path.to_str().unwrap())
    });
    std::thread::sleep(PAUSE_AFTER_LOAD);
    let mut estimate_times = Vec::new();
    let mut profile_times = Vec::new();
    for _ in 0..RUN_COUNT {
        // Another order of the covariates misses the cache.
        names.rotate_left(1);
        let hash = json!(format!("#/{BASE_LINK}&covariates={}", names.join(",")));
        profile_times.push(time_action(
            browser,
            &format!("{OBSERVER_SCRIPT}; location.hash = {hash}"),
            || {},
        ));
        estimate_times.push(browser.evaluate("estimateTime").as_f64().unwrap());
        time_link(browser, BASE_LINK);
    }
    let first_time = estimate_times[0];
    let estimate_time = compute_median(estimate_times);
    let baseline_time = baselines.get_milliseconds(JOB);
    println!(
        "\n| Job | First estimates, ms | Later estimates, ms | With profile intervals, ms | NumPy, ms |\n|---|--:|--:|--:|--:|"
    );
    println!(
        "| {JOB} | {first_time:.0} ({:.2}×) | {estimate_time:.0} ({:.2}×) | {:.0} | {baseline_time:.0} |",
        baseline_time / first_time,
        baseline_time / estimate_time,
        compute_median(profile_times)
    );
}
