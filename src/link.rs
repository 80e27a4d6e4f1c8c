//! `#/<route>?name=value&…`: the whole state of the app, as raw text.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A route and its inputs, in order. Its `Display` text is a URL fragment.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Link {
    route: String,
    inputs: Vec<LinkInput>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct LinkInput {
    name: String,
    text: String,
}

impl Link {
    /// A link to `route` with no inputs.
    pub fn new(route: &str) -> Self {
        Self {
            route: route.to_owned(),
            inputs: Vec::new(),
        }
    }

    /// Parses a URL fragment, with or without its leading `#/`. If a name is repeated, its last value applies.
    pub fn parse(fragment: &str) -> Self {
        let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        let mut link = Self::new(path.trim_start_matches(['#', '/']).trim_end_matches('/'));
        for (name, text) in form_urlencoded::parse(query.as_bytes()) {
            link.set(&name, text.into_owned());
        }
        link
    }

    pub fn route(&self) -> &str {
        &self.route
    }

    /// The text of the input `name`.
    pub fn get(&self, name: &str) -> Option<&str> {
        let input = self.inputs.iter().find(|input| input.name == name)?;
        Some(&input.text)
    }

    /// The name and text of each input.
    pub fn inputs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.inputs
            .iter()
            .map(|input| (input.name.as_str(), input.text.as_str()))
    }

    /// Replaces the text of the input `name`, or appends the input.
    pub fn set(&mut self, name: &str, text: String) {
        match self.inputs.iter_mut().find(|input| input.name == name) {
            Some(input) => input.text = text,
            None => self.inputs.push(LinkInput {
                name: name.to_owned(),
                text,
            }),
        }
    }

    /// The builder form of [`Self::set`].
    pub fn with(mut self, name: &str, text: impl ToString) -> Self {
        self.set(name, text.to_string());
        self
    }

    /// Removes the input `name`.
    pub fn without(mut self, name: &str) -> Self {
        self.inputs.retain(|input| input.name != name);
        self
    }
}

impl fmt::Display for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#/{}", self.route)?;
        if self.inputs.is_empty() {
            return Ok(());
        }
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(self.inputs())
            .finish();
        write!(formatter, "?{query}")
    }
}

#[cfg(test)]
mod tests {
    use super::Link;

    #[test]
    fn the_last_value_of_a_repeated_name_applies() {
        assert_eq!(
            Link::parse("#/rrt/test/?n=1&yes=2&n=3").to_string(),
            "#/rrt/test?n=3&yes=2"
        );
    }
}
