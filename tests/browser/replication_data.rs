//! `replication/data`, through its controls.

use crate::driver::Browser;

#[test]
fn counts_give_bounds_that_lead_to_the_forecast() {
    let browser = Browser::from_link("replication/data");
    assert!(browser.value("rp_bootstrap").is_some());
    browser.choose("source", "counts");
    browser.choose("test", "fisher");
    browser.assert_values(&[("rp_lower", "0.564588"), ("rp_upper", "0.744602")]);
    browser.fill("s1", "12");
    browser.fill("s2", "8");
    browser.assert_values(&[("rp_lower", "0.695580"), ("rp_upper", "0.836320")]);
    let p_value = browser.value("p_value").unwrap();
    browser.follow("See the forecast after shrinkage");
    assert!(browser.value("rp_shrunk").is_some());
    assert!((browser.value("p_value").unwrap() - p_value).abs() < 1e-9);
}
