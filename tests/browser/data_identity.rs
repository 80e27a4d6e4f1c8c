//! One dataset is never shown in place of another, and wide files are usable.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::driver::{Browser, BrowserKind, has_webkit_driver};
use crate::server::get_dist_directory;

const MODEL_LINK: &str = "evidence/models?response=y&kept=&entering=x";
/// y on x has F = 27.
const COHORT_A: &str = "y,x\n2,1\n4,2\n5,3\n";
const COHORT_B: &str = "y,x\n2,1\n4,2\n5,3\n9,4\n";
const ENTER: &str = "\u{e007}";

fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/two-files")
        .join(name)
}

#[track_caller]
fn assert_no_result(browser: &Browser, expected_notice: &str) {
    let notice = browser.text(".data-notice");
    assert!(notice.contains(expected_notice), "{notice}");
    assert_eq!(browser.state(), "invalid");
    assert_eq!(browser.text(".result").trim(), "");
}

/// Uploads two files and a damaged one, on a page that is open on `MODEL_LINK` with `decimal=comma`.
fn assert_uploads_work(browser: &Browser) {
    browser.upload(&get_fixture_path("first-german.csv"));
    assert_eq!(browser.field("decimal"), "comma");
    browser.assert_values(&[("n_used", "5")]);
    browser.upload(&get_fixture_path("second-points.csv"));
    browser.assert_values(&[("p_value", "0.0000119103")]);

    let workbook = std::fs::read(get_fixture_path("two-sheets.xlsx")).unwrap();
    browser.upload(&browser.write_file("truncated.xlsx", &workbook[..workbook.len() / 2]));
    assert!(browser.text("[role=alert]").contains("“truncated.xlsx” was not loaded"));
    assert_eq!(browser.text(".result, .preview").trim(), "");
    assert!(browser.field("response") == "y" && browser.field("entering") == "x");
    browser.upload(&browser.write_file("a.csv", COHORT_A));
    browser.assert_values(&[("f", "27.00")]);
}

fn assert_hosted_uploads_work(browser: &Browser) {
    browser.open(&format!("{MODEL_LINK}&decimal=comma"));
    assert_uploads_work(browser);
}

#[test]
fn uploads_work_in_chromium() {
    assert_hosted_uploads_work(&Browser::new(BrowserKind::Chromium));
}

#[test]
fn uploads_work_in_firefox() {
    assert_hosted_uploads_work(&Browser::new(BrowserKind::Firefox));
}

#[test]
fn webkit_computes_and_reads_files_when_hosted_and_from_disk() {
    if !has_webkit_driver() {
        return;
    }
    let browser = Browser::new(BrowserKind::WebKit);
    browser.open("rrt/test");
    browser.assert_values(&[("rp_lower", "0.7340")]);
    browser.fill("yes", "6");
    assert!(browser.state() == "ready" && browser.field("yes") == "6");
    assert_hosted_uploads_work(&browser);

    let single_file = std::path::absolute(get_dist_directory().join("reprise.html")).unwrap();
    browser.load(&format!("file://{}#/{MODEL_LINK}&decimal=comma", single_file.display()));
    assert_uploads_work(&browser);
}

#[test]
fn the_sheet_follows_its_workbook_through_the_menu() {
    let browser = Browser::from_link("rrt/survey?design=forced&answer=answer&yes_means=yes");
    browser.upload(&get_fixture_path("two-sheets.xlsx"));
    browser.assert_values(&[("estimate", "0.500")]);
    browser.navigate(MODEL_LINK);
    browser.choose("sheet", "Main");
    browser.click("All tools");
    browser.follow("#menu a[href^='#/rrt/survey']");
    browser.assert_values(&[("estimate", "0.125")]);

    browser.follow("Open with counts only");
    browser.reload();
    browser.assert_values(&[("estimate", "0.125")]);
}

#[test]
fn back_and_reload_announce_the_data_that_an_entry_needs() {
    let browser = Browser::from_link(MODEL_LINK);
    let cohort_a = browser.write_file("a.csv", COHORT_A);
    browser.upload(&cohort_a);
    browser.navigate(&format!("{MODEL_LINK}&alpha=0.01"));
    browser.upload(&browser.write_file("b.csv", COHORT_B));
    browser.run_and_wait_for_result(|| browser.block_on(browser.client.back()));
    assert_no_result(&browser, "made from other data: a file with 3 rows");
    browser.upload(&cohort_a);
    browser.assert_values(&[("f", "27.00")]);

    browser.run_and_wait_for_result(|| browser.block_on(browser.client.forward()));
    assert_no_result(&browser, "The open file has 3 rows");
    browser.follow("Use the open file");
    browser.assert_values(&[("f", "27.00")]);

    browser.reload();
    assert_no_result(&browser, "needs a data file with 3 rows and the columns “y” and “x”");
}

#[test]
fn a_stray_paste_keeps_the_file_and_unknown_columns_are_removed_with_a_click() {
    let browser = Browser::from_link("evidence/models?response=y&kept=&entering=age,x");
    browser.upload(&browser.write_file("a.csv", COHORT_A));
    browser.follow(".correction");
    browser.evaluate(&format!(
        "(data => {{ data.setData('text/plain', {});
            document.body.dispatchEvent(new ClipboardEvent('paste', {{ clipboardData: data, bubbles: true }})); }})(new DataTransfer())",
        json!(COHORT_B)
    ));
    browser.wait_for_script("document.querySelector('.ignored-paste').textContent");
    browser.assert_values(&[("f", "27.00")]);
}

#[test]
fn stopping_a_load_leaves_the_page_on_the_new_file() {
    let browser = Browser::from_link(MODEL_LINK);
    browser.upload(&browser.write_file("a.csv", COHORT_A));
    let rows: String = (0..900_000).map(|row| format!("{},{}\n", row % 7, row % 11)).collect();
    let path = browser.write_file("large.csv", format!("y,x\n{rows}"));
    browser.evaluate(
        "new MutationObserver((_, observer) => {
            const button = document.querySelector('[name=stop]');
            if (button) { observer.disconnect(); button.click(); }
        }).observe(document.body, { childList: true, subtree: true })",
    );
    browser.upload(&path);
    let text = browser.text("main");
    assert!(text.contains("Stopped") && text.contains("large.csv") && !text.contains("a.csv"));
    browser.follow("Run again");
    browser.assert_values(&[("n_used", "900000")]);
}

#[test]
fn any_of_ten_thousand_columns_is_selected_by_keyboard() {
    let names: Vec<String> = (1..=9998).map(|number| format!("q{number}")).collect();
    let padding = "0,".repeat(names.len());
    let text = format!("{},y,Ξx\n{padding}2,1\n{padding}4,2\n{padding}5,3\n", names.join(","));
    let browser = Browser::from_link("evidence/models?source=file");
    browser.upload(&browser.write_file("wide.csv", text));
    browser.run_and_wait_for_result(|| browser.send_keys("[data-search=response]", &format!("Y{ENTER}")));
    browser.run_and_wait_for_result(|| browser.send_keys("[data-search=entering]", &format!("ξx{ENTER}")));
    browser.assert_values(&[("f", "27.00")]);
    assert_eq!(browser.field("response"), "y");
}
