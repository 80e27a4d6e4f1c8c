//! Reading changes no input, and moving between pages loses none.

use serde_json::json;

use crate::driver::Browser;

const FIRST_RP_CELL: &str = "document.querySelector('[data-table=rp] td')?.textContent";

fn follow_tab(browser: &Browser, page: &str) {
    // The tabs are hidden at narrow widths, where the menu has the same links.
    let tab = format!("document.querySelector('.tabs :is([href=\"#/{page}\"], [href^=\"#/{page}?\"])')");
    browser.run_and_wait_for_result(|| _ = browser.evaluate(&format!("{tab}.click()")));
}

fn go_back(browser: &Browser) {
    browser.run_and_wait_for_result(|| browser.block_on(browser.client.back()));
}

fn is_presenting(browser: &Browser) -> bool {
    browser.evaluate("document.querySelector('main').classList.contains('presenting')") == true
}

#[test]
fn clicks_on_figures_and_tables_change_no_input() {
    let browser = Browser::from_link("glossary?term=none");
    let script = "(async () => {
        const main = document.querySelector('main');
        const readState = () => [location.hash, main.dataset.run, main.dataset.state].join(' ');
        const before = readState();
        const targets = main.querySelectorAll('canvas, td');
        for (const target of targets) {
            const { left, top, width, height } = target.getBoundingClientRect();
            const options = { bubbles: true, clientX: left + width / 2, clientY: top + height / 2 };
            for (const type of ['pointermove', 'click', 'click', 'dblclick']) target.dispatchEvent(new PointerEvent(type, options));
            target.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
        }
        await new Promise(resolve => setTimeout(resolve));
        return { before, after: readState(), targetCount: targets.length };
    })()";
    let mut target_count = 0;
    for listing in reprise::tools::list_tool_metadata() {
        browser.navigate(&listing.route);
        let outcome = browser.evaluate(script);
        assert_eq!(outcome["after"], outcome["before"]);
        target_count += outcome["targetCount"].as_u64().unwrap();
    }
    assert!(target_count > 100, "only {target_count} figures and cells were clicked");
}

#[test]
fn the_menu_keeps_the_class_count_and_students_never_receive_it() {
    let browser = Browser::from_link("class?question=Do+you+cycle%3F&design=warner&gamma=0.8&n=34&yes=13");
    let student_link = browser.evaluate("document.querySelector('.invitation a').hash");
    assert!(!student_link.as_str().unwrap().contains("34") && !student_link.as_str().unwrap().contains("13"));
    assert_eq!(
        browser.evaluate("document.querySelector('.top-bar [href^=\"#/class/respond\"]') === null"),
        true
    );
    browser.navigate(student_link.as_str().unwrap().trim_start_matches("#/"));
    assert_eq!(
        browser.evaluate("location.hash"),
        "#/class/respond?question=Do+you+cycle%3F&design=warner&gamma=0.8"
    );
    browser.reload();
    browser.click("All tools");
    browser.follow("#menu [href^='#/class?']");
    let values = ["question", "design", "gamma", "n", "yes"].map(|name| browser.field(name));
    assert_eq!(values, ["Do you cycle?", "warner", "0.8", "34", "13"]);
}

#[test]
fn tabs_and_menu_carry_the_latest_shared_inputs() {
    let browser = Browser::from_link("evidence/proportions?s1=20&xi0=1.2");
    browser.fill("prior", "0.9");
    browser.click("All tools");
    browser.follow("#menu [href^='#/evidence/p-value']");
    assert_eq!(["prior", "xi0"].map(|name| browser.field(name)), ["0.9", "1.2"]);
    browser.fill("prior", "0.8");
    follow_tab(&browser, "evidence/proportions");
    assert_eq!(["prior", "s1"].map(|name| browser.field(name)), ["0.8", "20"]);

    browser.navigate("classifier/bootstrap?tn=9&fp=2&fn=3&tp=8&confidence=0.9&replicates=100");
    follow_tab(&browser, "classifier/seeds");
    assert_eq!(
        ["tn", "fp", "fn", "tp", "confidence"].map(|name| browser.field(name)),
        ["9", "2", "3", "8", "0.9"]
    );
}

#[test]
fn back_forward_and_reload_restore_scroll_position_and_table_page() {
    let browser = Browser::from_link("rrt/test?n=100&yes=60");
    browser.click("First");
    browser.wait_for_script(&format!("{FIRST_RP_CELL} === '0'"));
    browser.evaluate("scrollTo(0, 500)");
    browser.navigate("evidence/anova");
    assert_eq!(browser.evaluate("scrollY"), 0);
    browser.evaluate("document.querySelectorAll('.disclosure').forEach(fold => fold.open = true)");
    let bottom = browser.evaluate("(scrollTo(0, document.body.scrollHeight), scrollY)");

    go_back(&browser);
    browser.wait_for_script(&format!("{FIRST_RP_CELL} === '0'"));
    assert_eq!(browser.evaluate("scrollY"), 500);
    browser.run_and_wait_for_result(|| browser.block_on(browser.client.forward()));
    assert_eq!(browser.evaluate("scrollY"), bottom);
    go_back(&browser);
    browser.reload();
    browser.wait_for_script(&format!("{FIRST_RP_CELL} === '0'"));
    assert_eq!(browser.evaluate("scrollY"), 500);

    // New inputs show the page of the table that holds the observed count.
    browser.fill("yes", "70");
    assert_eq!(browser.evaluate(FIRST_RP_CELL), json!("65"));
}

#[test]
fn presentation_view_changes_only_by_its_button_or_a_new_link() {
    let browser = Browser::from_link("rrt/test");
    browser.click("[name=present]");
    browser.reload();
    assert!(is_presenting(&browser));
    assert_eq!(browser.field("yes"), "25");
    browser.navigate("evidence/p-value?p=0.01");
    browser.fill("p", "0.02");
    browser.reload();
    assert!(is_presenting(&browser));

    browser.click("[name=present]");
    browser.reload();
    assert!(!is_presenting(&browser));
    assert_eq!(browser.field("p"), "0.02");
    go_back(&browser);
    assert!(!is_presenting(&browser));
    browser.reload();
    assert!(!is_presenting(&browser));
    browser.navigate("class?view=present");
    assert!(is_presenting(&browser));
}

#[test]
fn each_page_shows_its_own_method_whichever_worker_runs_it() {
    let browser = Browser::from_link("");
    let pages = [
        ("rrt/test", "Alghamdi"),
        ("evidence/anova", "Minimal design"),
        ("class", "NPI"),
    ];
    for (route, expected_text) in pages {
        browser.navigate(route);
        let text = browser.evaluate("document.querySelector('.disclosure .prose').textContent");
        assert!(text.as_str().unwrap().contains(expected_text), "{route}: {text}");
    }
}
