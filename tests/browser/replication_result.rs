//! From the home page's box to `replication/result`.

use crate::driver::Browser;

#[test]
fn a_pasted_result_is_forecast_sized_and_simulated() {
    let browser = Browser::from_link("");
    browser.fill("result", "p = .01");
    assert!(browser.text(".headline").contains("0.45"));
    browser.follow("Explore this result");
    browser.assert_values(&[("rp_predictive", "0.6684"), ("rp_shrunk", "0.4495")]);
    browser.fill("n", "100");
    browser.assert_values(&[("n_shrunk", "521")]);
    browser.choose("origin", "planned");
    assert!(browser.text(".headline").contains("0.67"));
    browser.follow("One more repeat");
    browser.assert_values(&[("repeats_drawn", "1")]);
}
