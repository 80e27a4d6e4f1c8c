//! Carries inputs along a link from one page to another that reads them with the same meaning.

use serde::{Deserialize, Serialize};

use crate::form::{FieldState, FormState};
use crate::link::Link;

/// The inputs that one page shares with others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SharedInputs {
    pub route: String,
    pub groups: Vec<SharedGroup>,
}

/// A page's membership of a group of inputs that are carried together or not at all.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SharedGroup {
    /// Equal on every page that shares the group.
    pub id: String,
    /// The input names, without `suffix`.
    pub names: Vec<String>,
    /// What this page appends to each name.
    pub suffix: String,
    /// The values of the first name that every member page accepts. Empty if there is no restriction.
    pub common_choices: Vec<String>,
    /// Whether this page's other inputs were observed under the group's values, and so do not apply under others.
    pub describes_data: bool,
}

/// The values that the open page has for one group.
#[derive(Debug, Clone, PartialEq)]
pub struct GroupValues {
    id: String,
    inputs: Vec<InputValue>,
}

#[derive(Debug, Clone, PartialEq)]
struct InputValue {
    /// Without a suffix.
    name: String,
    text: String,
}

/// The text in force. `link` has priority, since it is ahead of the form state while a run is in flight.
fn get_text<'a>(field: &'a FieldState, link: &'a Link) -> &'a str {
    link.get(&field.name).unwrap_or(&field.text)
}

impl SharedGroup {
    /// The name of an input of the group on this page.
    pub fn add_suffix(&self, name: &str) -> String {
        format!("{name}{}", self.suffix)
    }

    fn find_field<'a>(&self, name: &str, form_state: &'a FormState) -> Option<&'a FieldState> {
        let full_name = self.add_suffix(name);
        form_state.fields().find(|field| field.name == full_name)
    }

    /// `None` if a value is empty, invalid or not accepted by the other member pages.
    fn read_values(&self, link: &Link, form_state: &FormState) -> Option<GroupValues> {
        let mut inputs = Vec::new();
        for (index, name) in self.names.iter().enumerate() {
            let Some(field) = self.find_field(name, form_state) else {
                continue;
            };
            let text = get_text(field, link).to_owned();
            let is_restricted = index == 0 && !self.common_choices.is_empty();
            if text.trim().is_empty()
                || field.error.is_some()
                || (is_restricted && !self.common_choices.contains(&text))
            {
                return None;
            }
            inputs.push(InputValue {
                name: name.clone(),
                text,
            });
        }
        Some(GroupValues {
            id: self.id.clone(),
            inputs,
        })
    }
}

impl SharedInputs {
    /// The shared values of this page, when it shows `form_state` for `link`.
    pub fn read_shared_values(&self, link: &Link, form_state: &FormState) -> Vec<GroupValues> {
        self.groups
            .iter()
            .filter_map(|group| group.read_values(link, form_state))
            .collect()
    }

    /// `link` with the defaults of its shared inputs written out, for use as a later `previous_link`.
    pub fn add_shared_defaults(&self, link: &Link, form_state: &FormState) -> Link {
        let mut explicit_link = link.clone();
        for group in &self.groups {
            for field in group.names.iter().filter_map(|name| group.find_field(name, form_state)) {
                explicit_link.set(&field.name, get_text(field, link).to_owned());
            }
        }
        explicit_link
    }

    /// The link to this page from a page that has `source_values`.
    ///
    /// The other inputs come from `previous_link`, this page's last visit, unless they were observed under other values.
    pub fn build_link(&self, source_values: &[GroupValues], previous_link: Option<Link>) -> Link {
        let mut link = previous_link.unwrap_or_else(|| Link::new(&self.route));
        let mut carried_link = Link::new(&self.route);
        let mut is_data_outdated = false;
        for group in &self.groups {
            let Some(values) = source_values.iter().find(|values| values.id == group.id) else {
                continue;
            };
            for input in &values.inputs {
                let name = group.add_suffix(&input.name);
                is_data_outdated |= group.describes_data && link.get(&name) != Some(&input.text);
                link.set(&name, input.text.clone());
                carried_link.set(&name, input.text.clone());
            }
        }
        if is_data_outdated { carried_link } else { link }
    }
}
