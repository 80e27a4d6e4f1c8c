//! Fields that hold one of several options.

use super::{Control, Field, Form, SelectOption};

/// One option of a field.
#[derive(Debug, Clone, Copy)]
pub struct Choice<'a, T> {
    /// Its text in a link.
    pub id: &'a str,
    pub label: &'a str,
    pub value: T,
}

impl<'a, T> Choice<'a, T> {
    pub const fn new(id: &'a str, label: &'a str, value: T) -> Self {
        Self { id, label, value }
    }
}

impl Form {
    /// A field whose text is the `id` of one of `choices`.
    pub fn select<'a, T: Clone>(&'a self, name: &str, label: &str, choices: &'a [Choice<T>]) -> Field<'a, T> {
        let options = choices
            .iter()
            .map(|choice| SelectOption::new(choice.id, choice.label))
            .collect();
        self.field(name, label, Control::Select(options), |text| {
            match choices.iter().find(|choice| choice.id == text) {
                Some(choice) => Ok(choice.value.clone()),
                None => Err(format!("“{text}” is not one of the choices. Choose one from the list.")),
            }
        })
    }

    /// A [`Self::select`] whose `choices` depend on other inputs. A text outside `choices` resets to the default.
    pub fn dependent_select<'a, T: Clone>(&'a self, name: &str, label: &str, choices: &'a [Choice<T>]) -> Field<'a, T> {
        let text = self.raw_value(name);
        if !choices.iter().any(|choice| Some(choice.id) == text) {
            self.reset_input(name);
        }
        self.select(name, label, choices)
    }
}
