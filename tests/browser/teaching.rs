//! The classroom, the lessons and the home page.

use std::collections::HashSet;

use crate::driver::{Browser, BrowserKind};

/// What a scanner reads in the QR code under `selector`.
pub fn decode_qr_code(browser: &Browser, selector: &str) -> String {
    let path = browser.evaluate(&format!("document.querySelector('{selector} path').getAttribute('d')"));
    let module = |step: &str| {
        step.split_once('h')?
            .0
            .split_once(' ')
            .map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()))
    };
    let dark: HashSet<(usize, usize)> = path.as_str().unwrap().split('M').filter_map(module).collect();
    let side = 4 * (dark.iter().map(|module| module.0).max().unwrap() + 5);
    let mut image = rqrr::PreparedImage::prepare_from_bitmap(side, side, |x, y| dark.contains(&(x / 4, y / 4)));
    image.detect_grids()[0].decode().unwrap().1
}

fn read_instruction(browser: &Browser) -> Option<String> {
    browser
        .evaluate("document.querySelector('[data-instruction]')?.dataset.instruction")
        .as_str()
        .map(str::to_owned)
}

fn assert_class_survey_works(kind: BrowserKind) {
    let browser = Browser::new(kind);
    browser.open("class?question=%3Cimg+src%3Dx%3E+%C3%A9%3F&design=warner&gamma=0.7");
    assert!(browser.text(".headline").starts_with("<img src=x> é?") && browser.evaluate("document.images.length") == 0);
    let phone = decode_qr_code(&browser, ".invitation");

    browser.follow("[aria-label='Hands up: one more']");
    browser.run_and_wait_for_result(|| browser.send_keys("[name=undo]", &"h".repeat(6)));
    browser.follow("[name=undo]");
    browser.fill("n", "30");
    browser.assert_values(&[("estimate", "0.000"), ("ci_high", "0.214")]);
    // Far more writes than a browser lets the address bar have in this time.
    browser.evaluate(
        "void [...Array(270)].forEach(() => document.querySelector('[aria-label=\"Students: one more\"]').click())",
    );
    browser.reload();
    assert!(browser.field("n") == "300" && browser.field("yes") == "6");

    // A student has another device, without the inputs that the lecturer's tab has stored.
    let browser = Browser::new(kind);
    browser.load(&phone);
    assert!(browser.text(".headline").starts_with("<img src=x> é?") && read_instruction(&browser).is_none());
    browser.click("[name=roll]");
    browser.wait_for_script("document.querySelector('[data-instruction]')");
    let first = read_instruction(&browser).unwrap();
    assert!(["truth", "opposite"].contains(&first.as_str()));
    for _ in 0..6 {
        browser.click("[data-instruction]");
        browser.wait_for_script("!document.querySelector('[data-instruction]')");
        browser.click("[name=roll]");
        browser.wait_for_script("document.querySelector('[data-instruction]')");
        assert_eq!(read_instruction(&browser).unwrap(), first);
    }
    assert!(
        browser.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0
            && browser.evaluate("location.href") == *phone
    );
}

#[test]
fn a_class_is_counted_and_a_student_rolls_in_chromium() {
    assert_class_survey_works(BrowserKind::Chromium);
}

#[test]
fn a_class_is_counted_and_a_student_rolls_in_firefox() {
    assert_class_survey_works(BrowserKind::Firefox);
}

#[test]
fn rolls_follow_the_design() {
    let browser = Browser::from_link("class/respond?design=forced&forced_yes=0.2&forced_no=0.1");
    // Each new question has a roll of its own.
    let counts = browser.evaluate(
        "(async () => {
            const counts = { yes: 0, no: 0, truth: 0 }, tick = () => new Promise(resolve => setTimeout(resolve));
            for (let index = 0; index < 400; index++) {
                const run = document.querySelector('main').dataset.run;
                const field = document.querySelector('[name=question]');
                field.value = `Question ${index}`;
                field.dispatchEvent(new Event('input', { bubbles: true }));
                while (document.querySelector('main').dataset.run === run) await tick();
                document.querySelector('[name=roll]').click();
                await tick();
                counts[document.querySelector('[data-instruction]').dataset.instruction]++;
            }
            return counts;
        })()",
    );
    for (name, chance) in [("yes", 0.2), ("no", 0.1), ("truth", 0.7_f64)] {
        // These rolls have no seed. Five standard errors fail about once in 500,000 runs.
        assert!(
            (counts[name].as_f64().unwrap() / 400.0 - chance).abs() < 5.0 * (chance * (1.0 - chance) / 400.0).sqrt(),
            "{counts}"
        );
    }
}

#[test]
fn simulated_classes_are_animated_in_sequence() {
    let browser = Browser::from_link("class?n=60&yes=25");
    browser.follow("One more class");
    assert_eq!(browser.field("classes"), "1");
    browser.evaluate("void (window.seen = new Set(), setInterval(() => seen.add(document.querySelector('[name=classes]').value), 20))");
    browser.click("100 classes");
    browser.wait_for_script("document.querySelector('[name=classes]').value == 100 && document.querySelector('main').dataset.state == 'ready'");
    assert!(browser.evaluate("seen.size").as_u64().unwrap() > 3);
    let played = browser.value("agree_simulated");
    browser.open("class?n=60&yes=25&classes=100");
    assert_eq!(browser.value("agree_simulated"), played);
}

#[test]
fn a_newcomer_goes_from_home_to_a_result_a_term_and_a_lesson() {
    let browser = Browser::from_link("?yes=59");
    browser.follow("Explore this result");
    browser.assert_values(&[("rp_lower", "0.5000")]);
    browser.click("[aria-label='QR code of this link']");
    browser.wait_for_script("document.querySelector('dialog[open] path')");
    assert!(browser.text(".methods").contains(&decode_qr_code(&browser, "dialog")));
    browser.click("Close");
    browser.follow("Power");
    browser.wait_for_script("document.activeElement.querySelector('dt')?.textContent === 'Power'");

    browser.navigate("lesson/evidence?view=present");
    browser.follow("Open the tool");
    let visible = "[...document.querySelectorAll('.blocks > *')].filter(block => block.offsetHeight).map(block => block.tagName).join()";
    assert!(
        browser.evaluate(visible) == "FIGURE"
            && browser.evaluate("parseFloat(getComputedStyle(document.querySelector('.headline')).fontSize) > 23")
                == true
    );
    browser.run_and_wait_for_result(|| browser.block_on(browser.client.back()));
    browser.follow("Show the answer");
    assert!(browser.text(".paragraph").contains("At least 0.28"));
}

fn count_visible(browser: &Browser, selector: &str) -> u64 {
    let script = format!("[...document.querySelectorAll({selector:?})].filter(one => one.checkVisibility()).length");
    browser.evaluate(&script).as_u64().unwrap()
}

#[test]
fn questions_keep_separate_counts_through_undo_and_reload() {
    let browser = Browser::from_link("class?question=First&n=20&yes=9");
    browser.follow("[aria-label='Hands up: one more']");
    browser.fill("question", "Second");
    browser.click("[name=undo]");
    assert!(browser.field("yes") == "" && browser.field("n") == "");

    // Counting the students after the hands passes through an error, and the buttons must still work.
    browser.follow("[aria-label='Hands up: one more']");
    browser.follow("[aria-label='Hands up: one more']");
    browser.follow("[aria-label='Students: one more']");
    assert!(browser.state() == "invalid" && browser.text("[role=alert]").contains("only 1 student"));
    browser.follow("[aria-label='Students: one more']");
    assert_eq!(browser.state(), "ready");

    browser.follow("First");
    browser.assert_values(&[("estimate", "0.500")]);
    browser.follow("[name=undo]");
    assert!(browser.field("yes") == "9" && browser.field("n") == "20");
    browser.reload();
    browser.follow("Second");
    assert!(browser.field("yes") == "2" && browser.field("n") == "2");

    browser.fill("question", "Second?");
    browser.follow("Use that count here");
    assert!(browser.field("question") == "Second?" && browser.field("yes") == "2");
    browser.follow("Next question");
    browser.wait_for_script("document.activeElement.value === 'Question 3'");
    assert_eq!(count_visible(&browser, "[data-table=questions] tbody tr"), 2);
}

#[test]
fn present_shows_controls_and_assumptions() {
    let browser = Browser::from_link("class?yes=3&n=34&view=present");
    assert_eq!(count_visible(&browser, ".counters .hint"), 1);
    assert_eq!(
        count_visible(&browser, ".metric-note"),
        browser.text(".metric-note").split('\n').count() as u64
    );
    browser.navigate("class/respond?view=present");
    assert_eq!(count_visible(&browser, "button.print, .first-roll"), 2);
    browser.navigate("rrt/survey?source=example&view=present");
    assert_eq!(count_visible(&browser, ".drop-zone .button"), 1);
}

#[test]
fn lesson_buttons_keep_keyboard_focus() {
    const ENTER: &str = "\u{e007}";
    let browser = Browser::from_link("lesson/survey");
    let get_focused_text = || browser.evaluate("document.activeElement.textContent");
    browser.run_and_wait_for_result(|| browser.send_keys("Show the answer", ENTER));
    assert_eq!(get_focused_text(), "Hide the answer");
    for _ in 0..2 {
        browser.run_and_wait_for_result(|| browser.send_keys("Next step", ENTER));
        assert_eq!(get_focused_text(), "Next step");
    }
    for _ in 0..2 {
        browser.run_and_wait_for_result(|| browser.send_keys("Previous step", ENTER));
        assert_eq!(get_focused_text(), "Previous step");
    }
}

#[test]
fn a_printed_lesson_has_an_address_a_code_and_prediction_space_for_each_step() {
    let browser = Browser::from_link("lesson/survey?step=all");
    browser.devtools("Emulation.setEmulatedMedia", serde_json::json!({ "media": "print" }));
    for selector in [".prediction", ".exercise .url", ".exercise .qr-code"] {
        assert_eq!(count_visible(&browser, selector), 4, "{selector}");
    }
    for number in 1..=4 {
        let exercise = format!(".exercise:nth-of-type({number})");
        let address = browser.text(&format!("{exercise} .url"));
        assert_eq!(decode_qr_code(&browser, &exercise), address);
        assert_eq!(
            browser.evaluate(&format!("document.querySelector('{exercise} a').href")),
            address
        );
    }
}

#[test]
fn no_input_group_is_split_across_columns_in_the_presentation_view() {
    let browser = Browser::from_link("class?question=Q2&n=30&yes=12&question_1=Q1&n_1=5&yes_1=2&view=present");
    // A box that is split across columns has one client rectangle for each fragment.
    let max_fragment_count = browser.evaluate(
        "Math.max(...[...document.querySelectorAll('.inputs :is(fieldset, details)')]
            .map(group => group.getClientRects().length))",
    );
    assert_eq!(max_fragment_count, 1);
}
