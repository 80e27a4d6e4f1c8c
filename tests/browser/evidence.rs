//! The evidence pages, and their tie to the survey test.

use crate::driver::Browser;

#[test]
fn each_page_answers_and_follows_its_inputs() {
    let browser = Browser::from_link("evidence/p-value");
    browser.fill("p", "0,001");
    browser.assert_values(&[("posterior_bound", "0.018431")]);
    browser.navigate("evidence/alpha?n0=10&n=500");
    browser.assert_values(&[("alpha_adaptive", "0.0055")]);
    browser.follow("Use a base level of 0.005");
    assert_eq!(browser.field("alpha"), "0.005");
    browser.navigate("evidence/anova");
    browser.fill("k", "10");
    browser.assert_values(&[("r0", "26")]);
    browser.navigate("evidence/means?n1=10");
    browser.fill("n2", "1 000");
    browser.assert_values(&[("n_effective", "10.1")]);
    browser.navigate("evidence/proportions?s1=13&n1=25&s2=12&n2=25&alternative=greater");
    browser.assert_values(&[("bf01", "2.33"), ("xi0_fitted", "1.30"), ("xi0_valid", "1.05")]);
    browser.follow("Use the fitted ξ₀");
    assert_eq!(
        format!("{:.2}", browser.field("xi0").as_str().unwrap().parse::<f64>().unwrap()),
        "1.30"
    );
    browser.navigate("evidence/false-discoveries?r=1000");
    browser.assert_values(&[("share_exact", "0.9717")]);
    browser.follow("New seed");
    let simulated = browser.value("share_simulated");
    browser.reload();
    assert_eq!(browser.value("share_simulated"), simulated);
}

#[test]
fn a_survey_adopts_the_adaptive_level_and_leads_to_its_calibration() {
    let browser = Browser::from_link("rrt/test?n=30&yes=25");
    let bound = browser.value("posterior_bound").unwrap();
    browser.follow("Adopt the adaptive level");
    // The level is 0.0066, and P(Y ≥ 24) = 0.0099, so the region starts at 25, where RP has its floor.
    browser.assert_values(&[("reject_at_least", "25"), ("rp_lower", "0.5000")]);
    browser.follow(".metric-note a[href*='p-value']");
    assert!((browser.value("posterior_bound").unwrap() - bound).abs() < 1e-12);
}
