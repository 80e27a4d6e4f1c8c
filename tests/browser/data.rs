//! Files and pasted text in the browser.

use serde_json::json;

use crate::driver::Browser;

/// y on x has F = 27 here, and the classes part at x = 2.5.
pub const FILE: &str =
    "class;x;y\r\n<img src=x onerror=alert(1)>;1,0;2\r\n<img src=x onerror=alert(1)>;2,0;4\r\nill;3,0;5\r\n";

#[test]
fn a_text_file_serves_every_page_and_loads_no_other_reader() {
    let browser = Browser::from_link("evidence/models?response=y&entering=x");
    let list_fetched_modules = || {
        browser.evaluate(
            "performance.getEntriesByType('resource').flatMap(entry => entry.name.match(/worker-\\w+(?=_bg)/) ?? [])",
        )
    };
    assert!(browser.text("[role=alert]").contains("no column “y”"));
    browser.upload(&browser.write_file("trial.CSV", FILE));
    browser.assert_values(&[("f", "27.00"), ("n_used", "3")]);
    assert_eq!(list_fetched_modules(), json!(["worker-full"]));
    assert!(browser.text(".preview").contains("<img src=x") && browser.evaluate("document.images.length") == 0);

    browser.navigate("classifier/cutpoint");
    browser.choose("class", "class");
    browser.choose("score", "x");
    assert!(browser.text("[role=alert]").contains("Choose the positive class"));
    browser.choose("positive", "ill");
    browser.assert_values(&[("cutpoint", "2.5"), ("ess", "100")]);
    browser.follow("Bootstrap the optimised table");
    assert!(browser.field("tn") == "2" && browser.field("tp") == "1");

    browser.navigate("evidence/models?response=y&entering=x");
    browser.upload(&browser.write_file("torn.csv", "x,y\n1,2\n3,4,5\n6,7\n"));
    assert!(
        browser.state() == "invalid"
            && browser.text("[role=alert]").contains("Row 3")
            && browser.field("response") == "y"
    );
}

#[test]
fn cells_can_be_pasted_or_dropped_and_the_example_saved() {
    let browser = Browser::from_link("rrt/survey");
    let (estimate, template) = (
        browser.value("estimate"),
        browser.download("Download as a template", "reprise-rrt-survey-template.csv"),
    );
    let send = |fill: &str, event: &str| {
        browser.run_and_wait_for_result(|| {
            _ = browser.evaluate(&format!(
                "(data => {{ {fill}; document.querySelector('.drop-zone input[type=text]').dispatchEvent(new {event}); }})(new DataTransfer())"
            ))
        });
    };
    let file = format!(
        "data.items.add(new File([{}], 'mine.csv'))",
        json!(String::from_utf8(template).unwrap())
    );
    send(&file, "DragEvent('drop', { dataTransfer: data, bubbles: true })");
    browser.choose("yes_means", "yes");
    assert_eq!(browser.value("estimate"), estimate);
    browser.follow(".toggles button:nth-child(3)");
    assert!(browser.value("coef:age").is_some());

    browser.navigate("rrt/survey?design=direct&answer=said&yes_means=yes");
    send(
        "data.setData('text/plain', 'id\\tsaid\\n1\\tYes\\n2\\tno\\n3\\tno\\n4\\tno')",
        "ClipboardEvent('paste', { clipboardData: data, bubbles: true })",
    );
    browser.assert_values(&[("estimate", "0.25")]);
    browser.follow("Test against π₀ = 0.1, and see if a repeat would agree");
    assert!(browser.field("n") == "4" && browser.value("rp_lower").is_some());
}

#[test]
fn pasted_text_stays_out_of_the_address_and_survives_a_visit_elsewhere() {
    let browser = Browser::from_link("evidence/results");
    let text = "Secret <b>words</b>, t(30) = 2.0, p < .05";
    browser.fill("text", text);
    browser.wait_for_script("document.querySelector('[data-key=found]')?.dataset.value == 1 && /rounding/.test(document.querySelector('tbody').textContent)");
    browser.assert_values(&[("p:1", "0.0546")]);
    assert!(browser.text(".annotated-text").contains("<b>words</b>") && !browser.text(".methods").contains("Secret"));
    browser.follow("[data-table=findings] td a");
    browser.run_and_wait_for_result(|| browser.block_on(browser.client.back()));
    assert!(browser.field("text") == text && !browser.evaluate("location.href").to_string().contains("Secret"));
}

#[test]
fn prose_pasted_beside_the_box_joins_the_text_that_is_there() {
    let browser = Browser::from_link("evidence/results");
    for text in ["First, t(30) = 2.0, p < .05", "Then, z = 1.96, p = .05"] {
        let script = format!(
            "(data => {{ data.setData('text/plain', '{text}');
                document.body.dispatchEvent(new ClipboardEvent('paste', {{ clipboardData: data, bubbles: true }})); }})(new DataTransfer())"
        );
        browser.run_and_wait_for_result(|| _ = browser.evaluate(&script));
    }
    browser.assert_values(&[("found", "2"), ("p:1", "0.0546"), ("p:2", "0.0500")]);
    assert_eq!(
        browser.field("text"),
        "First, t(30) = 2.0, p < .05\n\nThen, z = 1.96, p = .05"
    );
}

#[test]
fn the_readers_warm_up_during_the_file_dialog_and_leave_the_page_alone() {
    let browser = Browser::from_link("evidence/models?response=y&entering=x");
    browser.evaluate(
        "void (window.threadNames = [], window.Worker = class extends Worker {
            constructor(source, options) { super(source, options); threadNames.push(options.name); }
        })",
    );
    browser.evaluate("Object.assign(document.querySelector('input[type=file]'), { onclick: () => false }).click()");
    browser.wait_for_script("threadNames.includes('warm-up:evidence/models')");
    assert!(browser.text("[role=alert]").contains("no column “y”"));
    browser.upload(&browser.write_file("trial.csv", FILE));
    browser.assert_values(&[("f", "27.00"), ("n_used", "3")]);
    assert_eq!(browser.take_console_errors(), [""; 0]);
}
