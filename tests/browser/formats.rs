//! Binary formats in the browser.

use std::path::Path;

use crate::driver::Browser;

fn upload_fixture(browser: &Browser, name: &str) {
    browser.upload(
        &Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures/files")
            .join(name),
    );
}

fn has_fetched_labelled_worker(browser: &Browser) -> bool {
    let script = "performance.getEntriesByType('resource').some(entry => entry.name.includes('worker-labelled'))";
    browser.evaluate(script) == true
}

#[test]
fn hidden_rows_are_excluded_through_their_field() {
    let browser = Browser::from_link("evidence/models?response=y&kept=&entering=x");
    upload_fixture(&browser, "filtered.xlsx");
    browser.assert_values(&[("n_used", "20")]);
    browser.choose("hidden_rows", "exclude");
    browser.assert_values(&[("n_used", "13")]);
    assert!(!has_fetched_labelled_worker(&browser));
}

#[test]
fn spss_and_stata_files_load_their_own_worker() {
    for name in ["zlib.zsav", "v14.dta"] {
        let browser = Browser::from_link("rrt/survey?source=file&design=direct&answer=answer");
        upload_fixture(&browser, name);
        assert!(has_fetched_labelled_worker(&browser));
        browser.choose("yes_means", "Nein");
        browser.assert_values(&[("n_used", "3"), ("estimate", "0.333")]);
    }
}
