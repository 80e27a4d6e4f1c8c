//! The bootstrap and seeds pages.

use crate::driver::Browser;

fn paste_table(browser: &Browser, text: &str) {
    browser.evaluate(&format!(
        "(data => {{ data.setData('text/plain', {text:?});
        document.querySelector('[name=fp]').dispatchEvent(new ClipboardEvent('paste', {{ clipboardData: data, bubbles: true }})); }})(new DataTransfer())"
    ));
}

#[test]
fn a_labelled_paste_is_oriented_and_an_ambiguous_paste_asks() {
    let browser = Browser::from_link("classifier/bootstrap");
    let get_cells = || ["tn", "fp", "fn", "tp"].map(|name| browser.field(name));
    let labelled = "\tActual positive\tActual negative\nTest positive\t57\t33\nTest negative\t21\t120";
    browser.run_and_wait_for_result(|| paste_table(&browser, labelled));
    assert_eq!(get_cells(), ["120", "33", "21", "57"]);

    paste_table(&browser, "\t0\t1\n0\t54\t10\n1\t6\t30");
    browser.wait_for_script("document.querySelectorAll('.paste-choice button').length === 2");
    assert_eq!(get_cells(), ["120", "33", "21", "57"]);
    assert!(
        browser
            .text(".paste-choice button:last-child")
            .contains("Rows are the predictions")
    );
    browser.run_and_wait_for_result(|| {
        _ = browser.evaluate("document.querySelector('.paste-choice button:last-child').click()")
    });
    assert_eq!(get_cells(), ["54", "6", "10", "30"]);
    browser.wait_for_script("!document.querySelector('.paste-choice')");
}

#[test]
fn a_pasted_matrix_is_bootstrapped_and_a_new_seed_goes_into_the_link() {
    let browser = Browser::from_link("classifier/bootstrap");
    browser.run_and_wait_for_result(|| paste_table(&browser, "62\t38\r\n38\t62\r\n"));
    browser.assert_values(&[
        ("ess", "24.00"),
        ("exact_model_low", "4.487"),
        ("exact_chance_high", "19.872"),
        ("fisher_p", "0.0011"),
    ]);
    browser.follow("Draw one resample");
    assert!(browser.text(".note").contains("Resample 1 drew TN"));
    browser.choose("sampler", "oda-old");
    browser.assert_values(&[("model_low", "10.87"), ("model_low2", "-7.34")]);
    browser.follow("New seed");
    assert!(
        browser
            .evaluate("location.hash")
            .as_str()
            .unwrap()
            .contains(&format!("seed={}", browser.field("seed").as_str().unwrap()))
    );
}

#[test]
fn a_replay_streams_in_can_be_stopped_and_its_seeds_open() {
    let browser = Browser::from_link("classifier/seeds");
    browser.assert_values(&[("p_separated", "0.1113")]);
    browser.evaluate(
        "location.hash = '#/classifier/seeds?tn=62&fp=38&fn=38&tp=62&sampler=oda-old&first_seed=1234&seeds=10000'",
    );
    browser.wait_for_script("document.querySelector('.headline').textContent.startsWith('So far') && document.querySelector('progress')?.checkVisibility({ visibilityProperty: true })");
    browser.follow("Stop");
    assert!(browser.text("[role=alert]").contains("Stopped early") && browser.value("separated").is_none());
    browser.follow("Open seed 1234");
    browser.assert_values(&[("model_low", "10.87"), ("chance_high", "19.81")]);
}

#[test]
fn a_cut_is_chosen_by_each_criterion_through_the_controls() {
    let browser = Browser::from_link("classifier/cutpoint?class=truth&positive=ill&score=x");
    let file = "truth,x\nwell,1\nwell,2\nwell,3\nwell,4\nwell,5\nill,3\nill,4\nill,5\nill,6\nill,7\n";
    browser.upload(&browser.write_file("scores.csv", file));
    browser.assert_values(&[("cutpoint", "2.5"), ("auc", "0.82")]);
    browser.choose("criterion", "sensitivity");
    browser.assert_values(&[("cutpoint", "5.5"), ("specificity", "1.00")]);
    browser.choose("criterion", "fixed");
    browser.fill("cut", "3");
    browser.assert_values(&[("sensitivity", "0.80"), ("specificity", "0.60")]);
    browser.follow("Bootstrap this table");
    assert!(browser.field("tp") == "4" && browser.field("origin") == "fixed");
}
