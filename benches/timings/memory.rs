//! Looks for leaks, by comparing the memory before and after many changes.

use serde_json::json;

use crate::driver::Browser;
use crate::instruments::measure_worker_megabytes;

const WARM_UP_CHANGE_COUNT: u32 = 300;
const MEASURED_CHANGE_COUNT: u32 = 1000;
/// Finalisers free further objects, so one collection is not enough.
const GARBAGE_COLLECTION_COUNT: u32 = 3;
/// Chromium ignores navigations past 20 a second, hence the timeout.
const CHANGE_PAGE_SCRIPT: &str = "await new Promise(resolve => setTimeout(resolve, 50));
    location.replace('#/' + ['rrt/test', 'class', 'evidence/models'][step % 3] + '?unused=' + Date.now())";

struct MemoryUsage {
    javascript_megabytes: f64,
    page_megabytes: f64,
    worker_megabytes: f64,
    node_count: u64,
}

pub fn measure_leaks(browser: &Browser) {
    println!("\n| After 300 changes, then 1,000 more | JavaScript, MB | Page's wasm, MB | Worker, MB | DOM nodes |");
    println!("|---|--:|--:|--:|--:|");
    measure_leak(browser, "rrt/test", "rrt/test", &build_typing_script("n"));
    measure_leak(
        browser,
        "classifier/bootstrap",
        "classifier/bootstrap",
        &build_typing_script("tp"),
    );
    measure_leak(browser, "From page to page", "glossary", CHANGE_PAGE_SCRIPT);
}

fn build_typing_script(input: &str) -> String {
    format!(
        "Object.assign(document.querySelector('[name={input}]'), {{ value: 60 + step % 50 }})
            .dispatchEvent(new Event('input', {{ bubbles: true }}))"
    )
}

fn measure_leak(browser: &Browser, name: &str, link: &str, change_script: &str) {
    browser.open(link);
    let before = measure_after_changes(browser, change_script, WARM_UP_CHANGE_COUNT);
    let after = measure_after_changes(browser, change_script, MEASURED_CHANGE_COUNT);
    println!(
        "| {name} | {:.1} → {:.1} | {:.1} → {:.1} | {:.1} → {:.1} | {} → {} |",
        before.javascript_megabytes,
        after.javascript_megabytes,
        before.page_megabytes,
        after.page_megabytes,
        before.worker_megabytes,
        after.worker_megabytes,
        before.node_count,
        after.node_count,
    );
}

fn measure_after_changes(browser: &Browser, change_script: &str, change_count: u32) -> MemoryUsage {
    browser.evaluate(&format!(
        "(async () => {{
            const main = document.querySelector('main');
            // Counting down, both rounds end in the same state.
            for (let step = {change_count}; step > 0; step--) {{
                const run = main.dataset.run;
                {change_script};
                while (main.dataset.run === run) await new Promise(requestAnimationFrame);
            }}
        }})()"
    ));
    for _ in 0..GARBAGE_COLLECTION_COUNT {
        browser.devtools("HeapProfiler.collectGarbage", json!({}));
    }
    let read_megabytes = |byte_count: &str| browser.evaluate(byte_count).as_f64().unwrap() / 1e6;
    MemoryUsage {
        node_count: browser.devtools("Memory.getDOMCounters", json!({}))["nodes"]
            .as_u64()
            .unwrap(),
        javascript_megabytes: read_megabytes("performance.memory.usedJSHeapSize"),
        page_megabytes: read_megabytes("page.exports.memory.buffer.byteLength"),
        worker_megabytes: measure_worker_megabytes(browser),
    }
}
