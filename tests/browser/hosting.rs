//! The app on restrictive hosts: shared URLs, offline use, sandboxed frames, older browsers and the security policy.

use std::fs;
use std::sync::atomic::Ordering;

use serde_json::json;

use crate::data::FILE;
use crate::driver::{Browser, BrowserKind};
use crate::server::{StaticServer, get_dist_directory};
use crate::teaching::decode_qr_code;

const QR_BUTTON: &str = "[aria-label='QR code of this link']";
const ENTER_KEY: &str = "\u{e007}";

fn copy_link(browser: &Browser) -> String {
    browser.evaluate(
        "void (window.copied = null, navigator.clipboard.writeText = async text => { window.copied = text; })",
    );
    browser.click("Copy link");
    browser.wait_for_script("window.copied");
    browser.evaluate("copied").as_str().unwrap().to_owned()
}

fn enter_hosted_url(browser: &Browser, container: &str, url: &str) {
    let selector = format!("{container} .hosted-copy input");
    browser.evaluate(&format!(
        "(input => {{ input.focus(); input.select(); }})(document.querySelector('{selector}'))"
    ));
    browser.send_keys(&selector, &format!("{url}{ENTER_KEY}"));
}

fn inject_script(browser: &Browser, source: &str) {
    browser.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }));
}

fn disconnect_host(browser: &Browser) {
    *browser.host.root_directory.lock().unwrap() = None;
}

#[test]
fn shared_urls_omit_the_query_and_credentials_and_the_address_bar_keeps_the_query() {
    let browser = Browser::new(BrowserKind::Chromium);
    let base_url = browser.host.url();
    browser.load(&format!(
        "{}?token=secret#/rrt/test",
        base_url.replace("//", "//user:secret@")
    ));
    browser.fill("n", "40");
    browser.wait_for_script("location.hash.includes('n=40')");
    assert_eq!(browser.evaluate("location.search"), "?token=secret");

    let copied = copy_link(&browser);
    assert!(copied.starts_with(&format!("{base_url}#/rrt/test?")), "{copied}");
    assert!(browser.text(".methods").contains(&format!("({copied})")));
    browser.click(QR_BUTTON);
    browser.wait_for_script("document.querySelector('dialog[open] path')");
    assert_eq!(decode_qr_code(&browser, "dialog"), copied);
    browser.click("Close");
    browser.navigate("class");
    assert!(decode_qr_code(&browser, ".invitation").starts_with(&format!("{base_url}#/class/respond")));
}

#[test]
fn on_localhost_a_valid_hosted_url_is_stored_and_used() {
    let browser = Browser::from_link("class");
    assert!(browser.text(".hosted-copy").contains("Phones cannot open"));
    for invalid_url in [
        "javascript:void(0)",
        "file:///reprise.html",
        "example.org",
        "http://localhost/",
    ] {
        enter_hosted_url(&browser, ".invitation", invalid_url);
        browser.wait_for_script("document.querySelector('.hosted-copy [role=alert]')");
        assert!(
            decode_qr_code(&browser, ".invitation").starts_with(&browser.host.url()),
            "{invalid_url}"
        );
    }
    enter_hosted_url(
        &browser,
        ".invitation",
        "https://user:secret@example.org/app/?token=secret#/papers",
    );
    browser.wait_for_script("!document.querySelector('.unshareable, .hosted-copy [role=alert]')");
    assert!(decode_qr_code(&browser, ".invitation").starts_with("https://example.org/app/#/class/respond"));
    browser.open("rrt/test");
    assert!(copy_link(&browser).starts_with("https://example.org/app/#/rrt/test?"));
}

#[test]
fn a_file_path_is_never_shared() {
    let browser = Browser::new(BrowserKind::Chromium);
    let file = browser.write_file(
        "private.html",
        fs::read(get_dist_directory().join("reprise.html")).unwrap(),
    );
    browser.load(&format!("file://{}#/rrt/test", file.display()));
    assert!(browser.text(".methods").contains("(#/rrt/test?"));
    browser.click("Copy link");
    browser.wait_for_script("document.querySelector('dialog[open] .unshareable')");
    assert!(
        !browser.text("dialog").contains("private") && browser.evaluate("document.querySelector('.qr-code')").is_null()
    );
    enter_hosted_url(&browser, "dialog", "https://example.org/app/");
    browser.wait_for_script("document.querySelector('dialog[open] path')");
    assert!(decode_qr_code(&browser, "dialog").starts_with("https://example.org/app/#/rrt/test?"));
    assert!(
        browser
            .text(".methods")
            .contains("(https://example.org/app/#/rrt/test?")
    );
}

#[test]
fn a_student_page_reloads_offline_without_the_larger_workers() {
    let browser = Browser::from_link("class/respond?question=Ever");
    browser.wait_for_script("navigator.serviceWorker.controller");
    let requests = browser.host.requests.lock().unwrap().clone();
    assert!(
        !requests
            .iter()
            .any(|path| path.contains("/worker-") && !path.contains("/worker-core")),
        "{requests:?}"
    );
    disconnect_host(&browser);
    browser.reload();
    browser.click("[name=roll]");
    browser.wait_for_script("document.querySelector('[data-instruction]')");

    // Any other page stores the rest of the release.
    *browser.host.root_directory.lock().unwrap() = Some(get_dist_directory());
    browser.navigate("rrt/test");
    browser.wait_for_script("navigator.serviceWorker.controller.scriptURL.endsWith('/sw.js')");
    assert!(browser.evaluate("document.querySelector('.update')").is_null());
    disconnect_host(&browser);
    browser.open("rrt/plan");
    browser.assert_values(&[("n_stable", "291")]);
}

#[test]
fn the_service_worker_installs_without_a_directory_index_and_refills_its_cache() {
    let browser = Browser::new(BrowserKind::Chromium);
    browser.host.has_directory_index.store(false, Ordering::Relaxed);
    let page_url = format!("{}index.html", browser.host.url());
    browser.load(&format!("{page_url}#/rrt/test"));
    browser.wait_for_script("navigator.serviceWorker.controller");
    browser.evaluate("caches.keys().then(names => Promise.all(names.map(name => caches.delete(name))))");
    browser.reload();
    // The page is the last entry to be stored.
    crate::driver::wait_until("the refill", || {
        (browser.evaluate("caches.match('./').then(Boolean)") == true).then_some(())
    });
    disconnect_host(&browser);
    browser.load(&format!("{page_url}#/rrt/plan"));
    browser.assert_values(&[("n_stable", "291")]);
}

/// Opens `path` of the app in a sandboxed frame that `embedder` serves, and switches to that frame.
fn open_in_sandbox(browser: &Browser, embedder: &StaticServer, path: &str) {
    let source_url = format!("{}{path}", browser.host.url());
    let html = format!(r#"<iframe sandbox="allow-scripts" width="1200" height="700" src="{source_url}"></iframe>"#);
    browser.write_file("index.html", html);
    *embedder.root_directory.lock().unwrap() = Some(browser.temp_directory.path().to_owned());
    browser.block_on(browser.client.goto(&embedder.url()));
    browser.block_on(browser.client.enter_frame(0));
    // A script fails if the frame navigates to reprise.html while it runs.
    crate::driver::wait_until("a result in the frame", || {
        let script = "return Boolean(document.querySelector('main[data-state=ready]'))";
        let result = browser.block_on(async { Ok::<_, ()>(browser.client.execute(script, Vec::new()).await.ok()) });
        result.filter(|is_ready| *is_ready == true)
    });
}

#[test]
fn the_app_runs_in_a_sandboxed_frame() {
    for kind in [BrowserKind::Chromium, BrowserKind::Firefox] {
        let browser = Browser::new(kind);
        let embedder = StaticServer::new();
        for allows_cors in [false, true] {
            browser.host.allows_cors.store(allows_cors, Ordering::Relaxed);
            open_in_sandbox(&browser, &embedder, "#/rrt/test");
            browser.assert_values(&[("rp_lower", "0.7340")]);
            assert_eq!(
                browser.evaluate("location.pathname.endsWith('reprise.html')"),
                !allows_cors
            );
            browser.navigate("evidence/models?response=y&entering=x");
            browser.upload(&browser.write_file("trial.csv", FILE));
            browser.assert_values(&[("f", "27.00")]);
        }
    }
}

#[test]
fn a_blocked_copy_download_or_print_is_reported() {
    let browser = Browser::new(BrowserKind::Chromium);
    let embedder = StaticServer::new();
    open_in_sandbox(&browser, &embedder, "reprise.html#/rrt/test");
    for (button, expected_text) in [
        ("Copy link", "#/rrt/test?design="),
        ("[data-table=rp] [name=export_table]", ",0.73"),
        ("[data-figure=rp] [aria-label^=SVG]", "</svg>"),
    ] {
        browser.click(button);
        browser.wait_for_script("document.activeElement.matches('.blocked[open] textarea')");
        let selected = browser
            .evaluate("(field => field.value.slice(field.selectionStart, field.selectionEnd))(document.activeElement)");
        assert!(
            selected.as_str().unwrap().contains(expected_text),
            "{button}: {selected}"
        );
        browser.click(".blocked button");
        browser.wait_for_script("!document.querySelector('.blocked p')");
    }
    browser.navigate("class/respond");
    browser
        .evaluate("[...document.querySelectorAll('button')].find(button => /^Print/.test(button.textContent)).click()");
    browser.wait_for_script("document.querySelector('.blocked[open]')?.textContent.includes('blocks printing')");
}

#[test]
fn the_menu_and_colours_need_no_feature_newer_than_safari_16_4() {
    let browser = Browser::new(BrowserKind::Chromium);
    inject_script(
        &browser,
        "for (const name of ['popover', 'hidePopover']) delete HTMLElement.prototype[name]",
    );
    browser.open("rrt/test");
    browser.evaluate("document.querySelector('#menu').removeAttribute('popover')");
    let is_menu_visible = || browser.evaluate("document.querySelector('#menu').checkVisibility()") == true;
    assert!(!is_menu_visible());
    browser.click("All tools");
    assert!(is_menu_visible());
    browser.follow("#menu a[href^='#/rrt/plan']");
    assert!(!is_menu_visible());

    let stylesheet = browser.evaluate("fetch(document.styleSheets[0].href).then(response => response.text())");
    assert!(!stylesheet.as_str().unwrap().contains("light-dark(#"));
    assert_eq!(
        browser.evaluate("getComputedStyle(document.body).backgroundColor"),
        "rgb(246, 245, 241)"
    );
    browser.click("Dark");
    browser.wait_for_script("getComputedStyle(document.body).backgroundColor === 'rgb(18, 22, 27)'");
}

#[test]
fn no_page_violates_the_content_security_policy() {
    let browser = Browser::new(BrowserKind::Chromium);
    inject_script(
        &browser,
        "window.violations = [];
        addEventListener('securitypolicyviolation', event => violations.push(`${location.hash} ${event.violatedDirective}`))",
    );
    browser.open("rrt/test?n=9");
    for listing in reprise::tools::list_tool_metadata() {
        browser.navigate(&listing.route);
    }
    assert_eq!(browser.evaluate("violations"), json!([]));
    // The listener does detect an inline style.
    browser.evaluate("document.body.setAttribute('style', 'order: 1')");
    browser.wait_for_script("violations.length > 0");
}
