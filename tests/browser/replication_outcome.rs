//! The page on whether a finished replication confirms the original.

use crate::driver::Browser;

#[test]
fn the_criteria_follow_the_inputs_and_lead_to_the_forecast() {
    let browser = Browser::from_link("replication/outcome");
    browser.fill("estimate2", "0.24");
    // The replication's z is 2, and Φ(−2) = 0.02275.
    browser.assert_values(&[("p_two_trials", "0.02275")]);
    browser.follow("Forecast a repeat from the original alone");
    // The original's z is 3.
    browser.assert_values(&[("p_value", "0.00270")]);
}
