//! A survey with arms and a sampling design, through the controls.

use crate::driver::Browser;

#[test]
fn groups_become_arms_and_take_a_sampling_design() {
    let browser = Browser::from_link("rrt/survey");
    browser.upload(&browser.write_file("survey.csv", include_str!("../fixtures/survey-synthetic.csv")));
    browser.choose("yes_means", "1");
    browser.choose("group", "arm");
    browser.follow("Set a design for each group");
    assert!(browser.text("[role=alert]").contains("has no design"));
    browser.choose("\"design:direct\"", "direct");
    browser.choose("\"design:crosswise\"", "crosswise");
    browser.choose("\"design:forced\"", "forced");
    browser.fill("\"forced_yes:forced\"", "0.15");
    browser.fill("\"forced_no:forced\"", "0.1");
    browser.assert_values(&[("estimate:crosswise", "0.3219"), ("estimate:forced", "0.2262")]);

    browser.click("Sampling design");
    browser.choose("weight", "weight");
    browser.choose("stratum", "stratum");
    browser.choose("cluster", "psu");
    browser.assert_values(&[
        ("estimate:forced", "0.2633"),
        ("se:forced", "0.06398"),
        ("df:forced", "20"),
    ]);
}
