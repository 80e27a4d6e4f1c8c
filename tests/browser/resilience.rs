//! Whatever happens to a long job, an old result is never shown as current, and no input is lost.

use serde_json::json;

use crate::data::FILE;
use crate::driver::Browser;

const LONG_RUN_LINK: &str = "classifier/seeds?tn=710&fp=290&fn=240&tp=750&sampler=oda&seeds=1000";

fn start_long_run(browser: &Browser) {
    browser.evaluate(&format!("location.hash = {}", json!(format!("#/{LONG_RUN_LINK}"))));
    browser.wait_for_script("document.querySelector('progress') && document.querySelector('[name=seeds]')");
    assert_eq!(browser.state(), "busy");
}

#[test]
fn during_rapid_edits_ready_always_means_current() {
    let browser = Browser::from_link("rrt/test");
    start_long_run(&browser);
    browser.fill("seeds", "2");
    browser.wait_for_script("document.querySelector('main').dataset.state === 'ready' && /\\b2 seeds/.test(document.querySelector('.headline').textContent)");

    browser.navigate("rrt/test?n=9000000&yes=1");
    let wrong = browser.evaluate(
        "(async () => {
            const [main, field, wrong] = [document.querySelector('main'), document.querySelector('[name=yes]'), []];
            const check = () => {
                const text = document.querySelector('.headline').textContent;
                if (main.dataset.state === 'ready' && !text.startsWith(`${field.value} yes`)) wrong.push([field.value, text]);
            };
            for (let yes = 2; yes < 150; yes++) {
                field.value = yes;
                field.dispatchEvent(new Event('input', { bubbles: true }));
                await new Promise(resolve => setTimeout(resolve, yes % 7 * 6));
                check();
            }
            return wrong;
        })()",
    );
    assert_eq!(wrong, json!([]));
    browser.wait_for_script("document.querySelector('main').dataset.state === 'ready'");
    assert!(browser.text(".headline").starts_with("149 yes") && browser.field("yes") == "149");
}

#[test]
fn leaving_or_stopping_a_long_run_leaves_nothing_of_it_behind() {
    let browser = Browser::from_link("rrt/test");
    start_long_run(&browser);
    browser.navigate("evidence/p-value?p=0.001");
    std::thread::sleep(std::time::Duration::from_millis(400));
    browser.assert_values(&[("posterior_bound", "0.018431")]);
    assert_eq!(
        browser.evaluate("document.querySelectorAll('progress, [data-key=separated]').length"),
        0
    );

    start_long_run(&browser);
    browser.run_and_wait_for_result(|| _ = browser.evaluate("document.querySelector('[name=stop]').click()"));
    assert!(browser.text("[role=alert]").starts_with("Stopped") && browser.field("seeds") == "1000");
}

#[test]
fn a_worker_that_dies_loses_neither_the_inputs_nor_the_file() {
    let browser = Browser::from_link("glossary");
    browser
        .evaluate("void (spawn => window.spawnWorker = async name => window.worker = await spawn(name))(spawnWorker)");
    browser.navigate("evidence/models?response=y&entering=x");
    browser.upload(&browser.write_file("trial.csv", FILE));
    start_long_run(&browser);
    browser.run_and_wait_for_result(|| {
        _ = browser.evaluate("void (worker.terminate(), worker.dispatchEvent(new ErrorEvent('error')))")
    });
    assert!(
        browser.state() == "invalid"
            && browser.text("[role=alert]").contains("inputs are kept")
            && browser.field("tn") == "710"
    );
    assert_eq!(browser.evaluate("document.querySelectorAll('[data-key]').length"), 0);
    browser.navigate("evidence/models?response=y&entering=x");
    browser.assert_values(&[("f", "27.00")]);
}

#[test]
fn pinned_links_give_the_native_numbers_in_wasm() {
    let pinned: serde_json::Value = serde_json::from_str(include_str!("../fixtures/pinned.json")).unwrap();
    let browser = Browser::from_link("glossary");
    for case in pinned.as_array().unwrap() {
        browser.navigate(case["link"].as_str().unwrap());
        let shown = browser.evaluate("Object.fromEntries([...document.querySelectorAll('[data-key]')].map(one => [one.dataset.key, one.dataset.value]))");
        for (key, expected) in case["values"].as_object().unwrap() {
            let [actual, expected] =
                [&shown[key], expected].map(|text| text.as_str().and_then(|text| text.parse::<f64>().ok()).expect(key));
            assert!(
                actual == expected || (actual / expected - 1.0).abs() < 1e-9,
                "{}: {key} is {actual}",
                case["link"]
            );
        }
    }
}

/// A script that enters `text` in the field `name`, as one keystroke does.
fn build_edit_script(name: &str, text: &str) -> String {
    format!(
        "Object.assign(document.querySelector('[name={name}]'), {{ value: '{text}' }})
            .dispatchEvent(new Event('input', {{ bubbles: true }}))"
    )
}

#[test]
fn an_edit_is_in_the_url_with_its_result_and_survives_an_earlier_reload() {
    let browser = Browser::from_link("rrt/test?n=60&yes=20");
    let fragment = browser.evaluate(&format!(
        "new Promise(resolve => {{
            new MutationObserver(() => resolve(location.hash))
                .observe(document.querySelector('main'), {{ attributeFilter: ['data-run'] }});
            {};
        }})",
        build_edit_script("yes", "21")
    ));
    assert_eq!(fragment, "#/rrt/test?n=60&yes=21");

    // The reload then comes before this edit has a result or is written.
    browser.evaluate(&format!(
        "(Worker.prototype.postMessage = History.prototype.replaceState = () => {{}}, {})",
        build_edit_script("yes", "22")
    ));
    browser.reload();
    assert_eq!(browser.field("yes"), "22");
}

#[test]
fn the_slider_of_an_emptied_field_is_as_on_a_fresh_page() {
    let get_position = "document.querySelector('[name=yes] + [type=range]').valueAsNumber";
    let browser = Browser::from_link("rrt/test?n=400&yes=390");
    let filled_position = browser.evaluate(get_position);
    browser.run_and_wait_for_result(|| _ = browser.evaluate(&build_edit_script("yes", "")));
    let emptied_position = browser.evaluate(get_position);
    assert_ne!(emptied_position, filled_position);
    browser.reload();
    assert_eq!(browser.evaluate(get_position), emptied_position);
}
