//! Links that a report offers.

use serde::{Deserialize, Serialize};

use crate::link::Link;

/// A labelled link: an example, a next step, or a change to this page's inputs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub label: String,
    pub link: Link,
}

impl Action {
    pub fn new(label: impl Into<String>, link: Link) -> Self {
        Self {
            label: label.into(),
            link,
        }
    }
}
