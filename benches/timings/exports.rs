//! Times each export, from the click to the download.

use serde_json::json;

use crate::driver::Browser;
use crate::instruments::repeat_for_median;

const RUN_COUNT: usize = 3;

pub fn time_exports(browser: &Browser) {
    println!("\n| Export | ms |\n|---|--:|");
    time_export(browser, "CSV, 61 rows", 60, "[data-table=rp] [aria-label^=CSV]");
    time_export(
        browser,
        "CSV, 1,000,001 rows",
        1_000_000,
        "[data-table=rp] [aria-label^=CSV]",
    );
    time_export(browser, "SVG", 1_000_000, "[aria-label^=SVG]");
    time_export(browser, "PNG", 1_000_000, "[aria-label^=PNG]");
}

fn time_export(browser: &Browser, name: &str, sample_size: u64, button_selector: &str) {
    browser.open(&format!("rrt/test?n={sample_size}"));
    let script = format!(
        "new Promise(resolve => {{
            const start = performance.now();
            HTMLAnchorElement.prototype.click = () => resolve(performance.now() - start);
            document.querySelector({}).click();
        }})",
        json!(button_selector)
    );
    let elapsed = repeat_for_median(RUN_COUNT, |_| browser.evaluate(&script).as_f64().unwrap());
    println!("| {name} | {elapsed:.0} |");
}
