//! What every page shares, seen on `rrt/test`.

use crate::driver::{Browser, BrowserKind};

const ARROW_RIGHT: &str = "\u{e014}";
const ENTER: &str = "\u{e007}";

fn assert_main_path_works(kind: BrowserKind) {
    let browser = Browser::new(kind);
    browser.open("rrt/test");
    browser.assert_values(&[
        ("reject_at_least", "23"),
        ("size", "0.0269"),
        ("power", "0.3676"),
        ("rp_lower", "0.7340"),
    ]);

    browser.choose("design", "warner");
    browser.fill("gamma", "0,5");
    assert_eq!(browser.state(), "invalid");
    assert!(browser.text("[role=alert]").contains("no information"));
    assert_eq!(
        browser.evaluate("document.querySelectorAll('[data-key], .export[aria-disabled=false]').length"),
        0
    );
    assert_eq!(
        (browser.field("gamma"), browser.field("n")),
        ("0,5".into(), "30".into())
    );

    browser.fill("gamma", "70%");
    browser.fill("yes", "6");
    assert_eq!(browser.evaluate("document.activeElement.name"), "yes");
    browser.assert_values(&[("estimate", "0.000"), ("ci_high", "0.214")]);
    browser.reload();
    browser.assert_values(&[("ci_high", "0.214")]);
    assert_eq!(browser.field("gamma"), "70%");

    let csv =
        String::from_utf8(browser.download("[data-table=rp] [name=export_table]", "reprise-rrt-test-rp.csv")).unwrap();
    let lower: f64 = csv.lines().nth(7).unwrap().split(',').nth(2).unwrap().parse().unwrap();
    assert_eq!(csv.lines().count(), 32);
    assert!((lower - browser.value("rp_lower").unwrap()).abs() < 1e-14);
    let svg =
        String::from_utf8(browser.download("[data-figure=rp] [aria-label^=SVG]", "reprise-rrt-test-rp.svg")).unwrap();
    assert_eq!(
        roxmltree::Document::parse(&svg)
            .unwrap()
            .root_element()
            .attribute("width"),
        Some("720")
    );
    assert!(
        browser
            .download("[data-figure=rp] [aria-label^=PNG]", "reprise-rrt-test-rp.png")
            .starts_with(b"\x89PNG")
    );
}

#[test]
fn typing_recovering_reloading_and_exporting_in_chromium() {
    assert_main_path_works(BrowserKind::Chromium);
}

#[test]
fn typing_recovering_reloading_and_exporting_in_firefox() {
    assert_main_path_works(BrowserKind::Firefox);
}

#[test]
fn back_forward_and_an_unknown_page() {
    let browser = Browser::from_link("rrt/test");
    browser.fill("yes", "24");
    browser.follow("Alghamdi et al., Table 1");
    browser.assert_values(&[("reject_at_least", "22"), ("size", "0.0622")]);
    browser.run_and_wait_for_result(|| browser.block_on(browser.client.back()));
    assert_eq!(browser.field("yes"), "24");
    browser.run_and_wait_for_result(|| browser.block_on(browser.client.forward()));
    assert_eq!(browser.field("threshold"), "22");
    browser.navigate("rrt/<b>nothing");
    assert!(browser.text("[role=alert]").contains("no page called"));
    browser.navigate("rrt/test?n=30&yes=25");
    browser.assert_values(&[("rp_upper", "0.8333")]);
}

#[test]
fn the_copied_link_spells_out_every_input() {
    let browser = Browser::from_link("rrt/test?n=30&yes=12&utm_source=lms");
    browser.evaluate("void (navigator.clipboard.writeText = async text => { window.copied = text; })");
    browser.click("Copy link");
    browser.wait_for_script("window.copied");
    let copied = browser.evaluate("copied").as_str().unwrap().to_owned();
    assert!(copied.contains("design=greenberg&gamma=0.7&pi_b=0.3&n=30&yes=12&pi0=0.7") && !copied.contains("utm"));
    assert!(browser.text(".methods").contains(&copied) && browser.text(".methods").contains("Alghamdi"));
    assert_eq!(
        browser.evaluate("document.querySelectorAll('.disclosure math').length > 3"),
        true
    );
}

#[test]
fn keyboard_reads_a_figure_and_only_the_slider_changes_the_count() {
    let browser = Browser::from_link("rrt/test?n=30&yes=16");
    browser.send_keys("[data-figure=rp] canvas", ARROW_RIGHT);
    browser.send_keys("[data-figure=rp] canvas", ARROW_RIGHT);
    assert!(browser.text(".tooltip").contains("Yes answers: 17"));
    browser.send_keys("[data-figure=rp] canvas", ENTER);
    assert_eq!(browser.field("yes"), "16");
    browser.run_and_wait_for_result(|| browser.send_keys("[name=yes] + [type=range]", ARROW_RIGHT));
    assert!(
        browser
            .text(".headline")
            .starts_with("17 yes answers of 30 do not reject")
    );
    browser.click("First");
    browser.wait_for_script("document.querySelector('[data-table=rp] td').textContent === '0'");
}

/// In WebAssembly the browser parses the digits, and JavaScript accepts more notations than Rust.
#[test]
fn a_browser_accepts_the_same_numbers_as_the_native_parser() {
    let browser = Browser::from_link("evidence/p-value");
    for text in [
        ".05",
        "5e-2",
        "+5E-2",
        "0,05",
        "5%25",
        "1/20",
        "0.04999999999999999999999999",
    ] {
        browser.navigate(&format!("evidence/p-value?n=10&p={}", text.replace('+', "%2B")));
        // 1 / (1 + 1 / (−e p ln p)) at p = 0.05.
        browser.assert_values(&[("posterior_bound", "0.28935")]);
    }
    for text in ["0x1", "0.5e", "0.1.2", ".", "-", "e-2", "Infinity", "0.5_0"] {
        browser.navigate(&format!("evidence/p-value?p={text}"));
        assert!(browser.text("[role=alert]").contains("not a number"), "{text}");
    }
}
