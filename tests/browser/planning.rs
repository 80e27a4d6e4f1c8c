//! The plan, compare and papers pages.

use crate::driver::Browser;

#[test]
fn a_plan_opens_as_a_test() {
    let browser = Browser::from_link("rrt/plan");
    browser.assert_values(&[("n_first", "273"), ("n_stable", "291")]);
    browser.follow("Suppose that 10% do");
    browser.assert_values(&[("bias", "-0.045"), ("n_restored", "903")]);
    browser.follow("Open this plan as a test, with full compliance");
    assert!(browser.field("n") == "903" && browser.value("power").unwrap() >= 0.8);
}

#[test]
fn changing_a_design_resets_the_choices_that_no_longer_apply() {
    let browser = Browser::from_link("rrt/compare");
    browser.choose("design2", "triangular");
    browser.assert_values(&[("b2", "0.25")]);
    assert_eq!(browser.field("match2"), "none");
    browser.wait_for_script("location.hash.includes('match2=none')");
    browser.navigate("rrt/plan?design=greenberg&vary=pi_b&from=0&to=0.6");
    browser.choose("design", "warner");
    assert_eq!(browser.field("vary"), "pi1");
    assert_eq!(browser.field("to"), "");
}

#[test]
fn designs_match_in_privacy_and_the_papers_lead_to_their_cases() {
    let browser = Browser::from_link("rrt/compare");
    browser.assert_values(&[("epsilon1", "1.6094"), ("epsilon2", "1.6094")]);
    browser.choose("designs", "3");
    browser.choose("match3", "epsilon:gamma");
    browser.assert_values(&[("a3", "0.8333"), ("n3", "291")]);
    browser.navigate("papers");
    browser.assert_values(&[("unexplained", "2")]);
    browser.follow("[data-table=table-1] td a");
    browser.assert_values(&[("size", "0.0622")]);
}
