//! Times the first result of a visit, and measures what it downloads.

use crate::driver::Browser;
use crate::instruments::repeat_for_median;
use crate::server::get_dist_directory;

const RUN_COUNT: usize = 5;

pub fn time_startup(browser: &Browser) {
    println!("\n| Start-up | First result, ms | Fetched, kB gzipped |\n|---|--:|--:|");
    for route in ["", "rrt/test", "class/respond", "classifier/bootstrap"] {
        time_first_result(
            browser,
            &format!("`#/{route}`"),
            &format!("{}#/{route}", browser.host.url()),
        );
    }
    let single_file = get_dist_directory().join("reprise.html");
    time_first_result(
        browser,
        "The single file",
        &format!("file://{}#/rrt/test", single_file.display()),
    );
}

fn time_first_result(browser: &Browser, name: &str, url: &str) {
    let elapsed = repeat_for_median(RUN_COUNT, |_| {
        browser.load(url);
        browser.evaluate("firstResult").as_f64().unwrap()
    });
    println!("| {name} | {elapsed:.0} | {} |", browser.gzipped_bytes() / 1000);
}
