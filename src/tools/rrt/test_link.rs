//! The link from a planning page to the test page.

use super::hypotheses::is_test_input;
use crate::link::Link;

/// A link to `rrt/test`, with the inputs of `source` that both pages read.
pub fn create_test_link(source: &Link) -> Link {
    let mut link = Link::new("rrt/test");
    for (name, text) in source.inputs() {
        if is_test_input(name) {
            link.set(name, text.to_owned());
        }
    }
    link
}
