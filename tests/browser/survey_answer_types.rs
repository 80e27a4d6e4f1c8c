//! The survey's other types of answer, and its reference category, through the controls.

use crate::driver::Browser;

#[test]
fn the_controls_select_a_reference_category_and_each_type_of_answer() {
    let browser = Browser::from_link("rrt/survey");
    let coefficient = browser.value("coef:employed").unwrap();
    // The name is part of a CSS selector, where a colon needs quotation marks.
    browser.choose(r#""reference:employed""#, "yes");
    assert!((browser.value("coef:employed").unwrap() + coefficient).abs() < 1e-9);

    browser.choose("answer_type", "categories");
    browser.upload(&browser.write_file("answers.csv", "answer\n1\n1\n1\n1\n1\n2\n2\n2\n3\n3\n"));
    for category in 1..=3 {
        browser.fill(&format!(r#""forced:{category}""#), "0.1");
    }
    // (0.5 − 0.1) / 0.7.
    browser.assert_values(&[("estimate:1", "0.5714")]);

    browser.choose("answer_type", "quantity");
    browser.choose("scrambling", "multiplicative");
    browser.fill("scrambler_mean", "2");
    browser.assert_values(&[("estimate", "0.85")]);
}
