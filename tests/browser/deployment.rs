//! The release: offline, updated, in one file, confined and small.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::data::FILE;
use crate::driver::{Browser, BrowserKind};
use crate::server::{SUB_PATH, get_dist_directory};

fn set_served_directory(browser: &Browser, directory: Option<&Path>) {
    *browser.host.root_directory.lock().unwrap() = directory.map(Path::to_owned);
}

fn get_release_id(browser: &Browser) -> String {
    browser
        .evaluate("document.querySelector('[data-release]').getAttribute('src').split('/')[0]")
        .as_str()
        .unwrap()
        .to_owned()
}

fn assert_file_analysis_works(browser: &Browser) {
    browser.navigate("evidence/models?response=y&entering=x");
    browser.upload(&browser.write_file("trial.csv", FILE));
    browser.assert_values(&[("f", "27.00")]);
}

#[test]
fn after_one_visit_everything_works_offline() {
    let browser = Browser::from_link("rrt/test");
    browser.wait_for_script("navigator.serviceWorker.controller");
    set_served_directory(&browser, None);
    browser.open("rrt/plan");
    browser.assert_values(&[("n_stable", "291")]);
    assert_file_analysis_works(&browser);
}

/// Another release, made by the project's own script from the same build with one more style.
fn build_next_release(browser: &Browser) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let site = browser.temp_directory.path().join("site");
    let out = browser.temp_directory.path().join("next");
    fs::create_dir(&site).unwrap();
    for file in fs::read_dir(root.join("target/site")).unwrap().flatten() {
        fs::copy(file.path(), site.join(file.file_name())).unwrap();
    }
    writeln!(
        fs::File::options().append(true).open(site.join("print.css")).unwrap(),
        "body {{ order: 7; }}"
    )
    .unwrap();
    assert!(
        std::process::Command::new(root.join("scripts/package.sh"))
            .args([&site, &out])
            .status()
            .unwrap()
            .success()
    );
    out
}

#[test]
fn a_new_release_replaces_the_old_one_whole_or_not_at_all() {
    let browser = Browser::from_link("rrt/test");
    browser.wait_for_script("navigator.serviceWorker.controller");
    let old = get_release_id(&browser);
    let next = build_next_release(&browser);
    let new = fs::read_dir(&next)
        .unwrap()
        .flatten()
        .find(|entry| entry.path().is_dir())
        .unwrap()
        .file_name()
        .into_string()
        .unwrap();
    let update = "navigator.serviceWorker.getRegistration().then(async registration => {
        await registration.update();
        while (registration.installing) await new Promise(resolve => setTimeout(resolve, 20));
    })";
    let is_loaded_from = |release: &str| {
        browser.evaluate(&format!("performance.getEntriesByType('resource').every(entry => !entry.name.startsWith('http') || entry.name.includes('/{release}/'))")) == true
    };

    // An upload that is not finished changes nothing.
    let missing_file = next.join(&new).join("worker-full_bg.wasm");
    let moved_file = next.join("moved");
    fs::rename(&missing_file, &moved_file).unwrap();
    set_served_directory(&browser, Some(&next));
    browser.evaluate(update);
    browser.open("rrt/test");
    assert_eq!(get_release_id(&browser), old);

    // A tab that is open goes on with its own release, which the host no longer has.
    fs::rename(&moved_file, &missing_file).unwrap();
    // The page load above starts an update of its own. If that is still failing, `update()` joins it, so it is repeated.
    crate::driver::wait_until("the update button", || {
        browser.evaluate(update);
        (browser.evaluate("document.querySelector('.update') !== null") == true).then_some(())
    });
    assert_file_analysis_works(&browser);
    assert!(is_loaded_from(&old));

    set_served_directory(&browser, None);
    browser.open("rrt/plan");
    browser.assert_values(&[("n_stable", "291")]);
    assert!(
        get_release_id(&browser) == new
            && is_loaded_from(&new)
            && browser.evaluate("getComputedStyle(document.body).order") == "7"
    );
    browser.reload();
    crate::driver::wait_until("one cache", || {
        (browser.evaluate("caches.keys().then(names => names.length)") == 1).then_some(())
    });
}

#[test]
fn the_single_file_opens_from_a_disk() {
    for kind in [BrowserKind::Chromium, BrowserKind::Firefox] {
        let browser = Browser::new(kind);
        let file = browser.write_file(
            "alone.html",
            fs::read(get_dist_directory().join("reprise.html")).unwrap(),
        );
        browser.load(&format!("file://{}#/rrt/test", file.display()));
        browser.assert_values(&[("rp_lower", "0.7340")]);
        assert_eq!(
            browser.evaluate("getComputedStyle(document.querySelector('main')).display"),
            "grid"
        );
        assert_file_analysis_works(&browser);
    }
}

#[test]
fn first_result_is_small_and_requests_stay_in_the_app_directory() {
    let browser = Browser::from_link("rrt/test");
    let bytes = browser.gzipped_bytes();
    assert!((200_000..=500_000).contains(&bytes), "{bytes}");

    assert_eq!(
        browser.evaluate("fetch('../elsewhere').then(() => 'sent', () => 'refused')"),
        "refused"
    );
    assert_file_analysis_works(&browser);
    let requests = browser.host.requests.lock().unwrap();
    assert!(requests.iter().all(|path| path.starts_with(SUB_PATH)), "{requests:?}");
}

#[test]
fn the_first_result_of_the_home_page_is_small() {
    let bytes = Browser::from_link("").gzipped_bytes();
    assert!((200_000..=500_000).contains(&bytes), "{bytes}");
}

#[test]
fn a_browser_without_wasm_is_told_so() {
    let browser = Browser::new(BrowserKind::Chromium);
    browser.devtools(
        "Page.addScriptToEvaluateOnNewDocument",
        serde_json::json!({ "source": "delete window.WebAssembly" }),
    );
    browser.open("rrt/test");
    assert!(
        browser.text("[role=alert]").contains("no WebAssembly")
            && browser.text("main").contains("Would this result hold")
    );
}
