//! A field that is being declared.

use super::{Control, FieldRange, FieldState, Form, FormResult, Slider};
use crate::stats::{Level, Probability};

type Parser<'a, T> = Box<dyn Fn(&str) -> Result<T, String> + 'a>;

/// A builder for one field. A `read_*` method adds the field to the form and parses its text.
#[must_use]
pub struct Field<'a, T> {
    form: &'a Form,
    state: FieldState,
    parse: Parser<'a, T>,
}

impl Form {
    /// A field of any kind. `parse` returns the value of a text, or the message to show at the field.
    pub fn field<'a, T>(
        &'a self,
        name: &str,
        label: &str,
        control: Control,
        parse: impl Fn(&str) -> Result<T, String> + 'a,
    ) -> Field<'a, T> {
        Field {
            form: self,
            state: FieldState::new(name, label, control),
            parse: Box::new(parse),
        }
    }
}

impl<T> Field<'_, T> {
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.state.hint = hint.into();
        self
    }

    pub fn control(mut self, control: Control) -> Self {
        self.state.control = control;
        self
    }

    /// Marks the field as naming columns, so that the UI can search them.
    pub fn selects_columns(mut self) -> Self {
        self.state.selects_columns = true;
        self
    }

    pub fn slider(self, low: f64, high: f64, step: f64) -> Self {
        self.control(Control::Number(Some(Slider::Linear { low, high, step })))
    }

    pub(super) fn with_range(mut self, range: FieldRange) -> Self {
        self.state.range = Some(range);
        self
    }

    /// Reads the field, with `default` as its text if the link has none.
    pub fn read_with_default(self, default: impl ToString) -> FormResult<T> {
        let text = self.register(default.to_string());
        self.form.check(&self.state.name, (self.parse)(&text))
    }

    /// Reads a field that may be empty. `placeholder` tells the user what an empty field means.
    pub fn read_optional(self, placeholder: &str) -> FormResult<Option<T>> {
        self.read_optional_with_default(placeholder, "")
    }

    /// As [`Self::read_optional`], with `default` as its text if the link has none. Only `name=` is then empty.
    pub fn read_optional_with_default(mut self, placeholder: &str, default: impl ToString) -> FormResult<Option<T>> {
        self.state.placeholder = placeholder.to_owned();
        let text = self.register(default.to_string());
        if text.trim().is_empty() {
            return Ok(None);
        }
        self.form.check(&self.state.name, (self.parse)(&text)).map(Some)
    }

    /// Adds the field to the form, and returns the text in force.
    fn register(&self, default: String) -> String {
        let text = self.form.raw_value(&self.state.name).unwrap_or(&default).to_owned();
        let mut state = self.state.clone();
        state.is_default = text == default;
        state.is_reset = self.form.is_reset(&state.name);
        // A long text need not travel back to the UI thread, which sent it.
        state.text = if state.control == Control::TextArea {
            default
        } else {
            text.clone()
        };
        self.form.add_field(state);
        text
    }
}

impl Field<'_, u64> {
    pub fn log_slider(self, low: u64, high: u64) -> Self {
        let slider = Slider::Log {
            low: low as f64,
            high: high as f64,
            is_whole: true,
        };
        self.control(Control::Number(Some(slider)))
    }
}

impl<T: Continuous> Field<'_, T> {
    pub fn ratio_slider(self, low: f64, high: f64) -> Self {
        self.control(Control::Number(Some(Slider::Log {
            low,
            high,
            is_whole: false,
        })))
    }
}

/// The value types that need not be integers.
pub trait Continuous {}
impl Continuous for f64 {}
impl Continuous for Level {}
impl Continuous for Probability {}
