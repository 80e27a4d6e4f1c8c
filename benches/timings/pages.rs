//! Times a change of input on each page.

use std::time::{Duration, Instant};

use reprise::link::Link;
use reprise::runtime::{RunContext, Scheduler};
use reprise::tools::CATALOGUE;

use crate::baselines::Baselines;
use crate::driver::Browser;
use crate::instruments::{compute_median, drag_slider, measure_worker_megabytes, time_link, time_native};
use crate::page_cases::{CASES, PageCase};

const MIN_RUN_COUNT: u64 = 3;
const MAX_RUN_COUNT: u64 = 15;
/// A slow case stops after this, once it has the minimum number of runs.
const CASE_TIME_LIMIT: Duration = Duration::from_secs(4);
/// Lets the browser paint the previous result.
const PAUSE_BETWEEN_RUNS: Duration = Duration::from_millis(60);

pub fn time_pages(browser: &Browser, baselines: &Baselines, filter: &str) {
    println!(
        "| Page and input | First change, ms | Median, ms | Native, ms | Slider, results/s | Worker, MB | Against NumPy |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for case in CASES.iter().filter(|case| case.name.contains(filter)) {
        time_page(browser, baselines, case);
    }
}

fn time_page(browser: &Browser, baselines: &Baselines, case: &PageCase) {
    // Every link is new, so that no result comes from the cache.
    let build_link = |index: u64| case.link.replace("{}", &(case.first_value + index).to_string());
    browser.open(&build_link(0));
    let start = Instant::now();
    let mut browser_times = Vec::new();
    let mut native_times = Vec::new();
    for index in 1..=MAX_RUN_COUNT {
        if index > MIN_RUN_COUNT && start.elapsed() > CASE_TIME_LIMIT {
            break;
        }
        std::thread::sleep(PAUSE_BETWEEN_RUNS);
        let link = build_link(index);
        browser_times.push(time_link(browser, &link));
        native_times.push(time_native(|| {
            Scheduler::new(CATALOGUE, RunContext::new(|| 0.0)).run_to_completion(Link::parse(&link))
        }));
    }
    let first_time = browser_times[0];
    let median_time = compute_median(browser_times);
    let native_time = compute_median(native_times);
    let slider = case
        .slider
        .map_or_default(|input| drag_slider(browser, input).to_string());
    let memory = measure_worker_megabytes(browser);
    let ratio = case.baseline.map_or_default(|baseline| {
        let baseline_time = baseline.repeat_count * baselines.get_milliseconds(baseline.job);
        format!("{:.1}× ({baseline_time:.0} ms)", baseline_time / median_time)
    });
    println!(
        "| {} | {first_time:.1} | {median_time:.1} | {native_time:.2} | {slider} | {memory:.0} | {ratio} |",
        case.name
    );
}
