//! Key numbers, and the keys under which scripts find them.

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::number::Number;
use crate::link::Link;

/// A number, with the key under which scripts find it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KeyedNumber {
    pub key: Option<String>,
    pub number: Number,
    /// Text before the number, such as "to" or "≥".
    pub prefix: String,
}

impl KeyedNumber {
    /// An empty `key` means that the number has none.
    pub fn new(key: &str, number: Number) -> Self {
        Self {
            key: if key.is_empty() { None } else { Some(key.to_owned()) },
            number,
            prefix: String::new(),
        }
    }
}

/// A key number, or a few that belong together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Metric {
    pub label: String,
    pub numbers: Vec<KeyedNumber>,
    pub remark: String,
    /// The target of the remark, if it is a hyperlink.
    pub link: Option<Link>,
    /// Further hyperlinks, each on a line under the remark.
    pub extra_links: Vec<Action>,
}

impl Metric {
    /// A metric with no numbers yet.
    pub fn labelled(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            numbers: Vec::new(),
            remark: String::new(),
            link: None,
            extra_links: Vec::new(),
        }
    }

    pub fn new(label: impl Into<String>, key: &str, number: Number) -> Self {
        Self::labelled(label).with_number("", key, number)
    }

    /// Adds a number after the text `prefix`.
    pub fn with_number(mut self, prefix: &str, key: &str, number: Number) -> Self {
        // "> 0.9999 to > 0.9999" is no range, but both ends do satisfy the relation.
        let starts_with_relation = |number: Number| number.to_string().starts_with(['<', '>']);
        let repeats_relation = prefix == "to"
            && starts_with_relation(number)
            && self
                .numbers
                .last()
                .is_some_and(|last| last.number.to_string() == number.to_string());
        let prefix = if repeats_relation { "and" } else { prefix };
        self.numbers.push(KeyedNumber {
            prefix: prefix.to_owned(),
            ..KeyedNumber::new(key, number)
        });
        self
    }

    /// The remark, unless it is only the text of a hyperlink.
    pub fn plain_remark(&self) -> &str {
        if self.link.is_some() { "" } else { &self.remark }
    }

    /// Sets the small text under the numbers.
    pub fn remark(self, remark: impl Into<String>) -> Self {
        Self {
            remark: remark.into(),
            ..self
        }
    }

    /// Adds a hyperlink under the remark, or nothing for `None`.
    pub fn with_extra_link(mut self, action: Option<Action>) -> Self {
        self.extra_links.extend(action);
        self
    }

    /// Sets a remark that is a hyperlink to `link`.
    pub fn with_link(self, remark: impl Into<String>, link: Link) -> Self {
        Self {
            link: Some(link),
            ..self.remark(remark)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_ends_with_the_same_relation_are_not_shown_as_a_range() {
        let metric = Metric::new("RP", "", Number::Probability(0.99998));
        assert_eq!(
            metric.with_number("to", "", Number::Probability(0.99999)).numbers[1].prefix,
            "and"
        );
    }
}
