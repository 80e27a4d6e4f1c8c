//! Link text ⇄ fields ⇄ validated values, with an error at each field.
//!
//! A tool declares a field by reading it. The read records how the field is shown, parses its text,
//! and returns a [`FormError`] if it recorded an error.

mod choice;
mod column_search;
mod error;
mod field;
mod file_usage;
pub mod list;
mod lowercase;
pub mod matrix;
mod matrix_labels;
mod matrix_parser;
mod near_miss;
mod numeric;
mod range;
mod slider;
mod state;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

pub use choice::Choice;
pub use column_search::{ColumnDescription, search_columns};
pub use error::{FormError, FormResult, UserMessage};
pub use field::Field;
pub use file_usage::{DATA_INPUT, FILE_SOURCE_ID, FileStatus, FileUsage, PASTED_TEXT_ID, SOURCE_INPUT};
pub use near_miss::{NearMiss, find_nearest_name};
pub use numeric::MIN_LN_P;
pub use range::FieldRange;
pub use slider::Slider;
pub use state::{Control, FieldGroup, FieldState, FormState, SelectOption};

use crate::link::Link;
use crate::report::Block;

/// The inputs of one run, and the record of how a tool has read them.
pub struct Form {
    link: Link,
    state: RefCell<FormState>,
    /// The inputs whose text in `link` no longer applies.
    reset_names: RefCell<Vec<String>>,
    /// Whether the inputs that are being read are options of the file.
    is_file_scope: Cell<bool>,
}

impl Form {
    pub fn new(link: Link) -> Self {
        Self {
            link,
            state: RefCell::default(),
            reset_names: RefCell::default(),
            is_file_scope: Cell::new(false),
        }
    }

    /// The fields read so far.
    pub fn state(&self) -> FormState {
        let mut state = self.state.borrow().clone();
        state.groups.retain(|group| !group.fields.is_empty());
        state
    }

    /// The same inputs, in an empty form, for reading a field before its position in this one.
    pub fn scratch(&self) -> Self {
        Self::new(self.link.clone())
    }

    /// Every name in the link's inputs, whether or not a field has read them. An input may list several.
    pub fn list_linked_names(&self) -> BTreeSet<String> {
        let names = self.link.inputs().flat_map(|(_, text)| list::split_names(text, &[]));
        names.collect()
    }

    /// The text that the link gives for an input.
    pub fn raw_value(&self, name: &str) -> Option<&str> {
        self.update_file_usage(|usage| {
            let is_option = self.is_file_scope.get() || usage.is_option(name);
            if is_option && !usage.option_names.iter().any(|option| option == name) {
                usage.option_names.push(name.to_owned());
            }
        });
        self.link.get(name).filter(|_| !self.is_reset(name))
    }

    /// Declares that the run's source is the user's file.
    pub fn begin_file_usage(&self) {
        self.state.borrow_mut().file_usage = Some(Box::default());
    }

    /// Does nothing before [`Self::begin_file_usage`].
    pub fn update_file_usage(&self, update: impl FnOnce(&mut FileUsage)) {
        if let Some(usage) = &mut self.state.borrow_mut().file_usage {
            update(usage);
        }
    }

    /// While `is_file_scope` holds, each input that is read belongs to the open file and never applies to another.
    pub fn set_file_scope(&self, is_file_scope: bool) {
        self.is_file_scope.set(is_file_scope);
    }

    /// Sets the columns that the fields marked with [`Field::selects_columns`] search.
    pub fn set_columns(&self, columns: Vec<ColumnDescription>) {
        self.state.borrow_mut().columns = Arc::new(columns);
    }

    /// Offers a button at the field `name` that replaces its text with `correction.value`.
    pub fn offer_correction(&self, name: &str, correction: SelectOption) {
        if let Some(field) = self.state.borrow_mut().find_field_mut(name) {
            field.correction = Some(correction);
        }
    }

    /// Discards the link's text for `name`, so that the field takes its default. Call it before reading the field.
    pub fn reset_input(&self, name: &str) {
        if self.raw_value(name).is_some() {
            self.reset_names.borrow_mut().push(name.to_owned());
        }
    }

    /// Whether the link's text for `name` was discarded.
    pub fn is_reset(&self, name: &str) -> bool {
        self.reset_names.borrow().iter().any(|reset_name| reset_name == name)
    }

    /// The link to this route, with every input read so far explicit.
    pub fn link(&self) -> Link {
        self.state.borrow().link(self.link.route())
    }

    /// A link to `route`, with those of this form's inputs whose names satisfy `is_included`.
    pub fn link_to(&self, route: &str, is_included: impl Fn(&str) -> bool) -> Link {
        self.link()
            .inputs()
            .filter(|(name, _)| is_included(name))
            .fold(Link::new(route), |link, (name, text)| link.with(name, text))
    }

    /// Starts a group of fields.
    pub fn begin_group(&self, title: &str) {
        self.state.borrow_mut().groups.push(FieldGroup {
            title: title.to_owned(),
            ..FieldGroup::default()
        });
    }

    /// Starts a group of rarely used fields, which starts collapsed.
    pub fn begin_collapsed_group(&self, title: &str) {
        self.state.borrow_mut().groups.push(FieldGroup {
            title: title.to_owned(),
            is_collapsed: true,
            ..FieldGroup::default()
        });
    }

    /// Adds text between the fields. `name` must differ from every other in the form.
    pub fn add_remark(&self, name: &str, text: impl Into<String>) {
        self.add_field(FieldState::new(name, &text.into(), Control::Remark));
    }

    /// Shows `text` instead of the control of `name`, a field that has been read. The input stays in the link.
    pub fn replace_with_remark(&self, name: &str, text: String) {
        if let Some(field) = self.state.borrow_mut().find_field_mut(name) {
            field.control = Control::Remark;
            field.label = text;
        }
    }

    /// Shows the data that the inputs refer to, whether or not there is a result.
    pub fn set_preview(&self, blocks: Vec<Block>) {
        self.state.borrow_mut().preview = blocks;
    }

    /// Records `message` at the field `name`, unless that field already has an error.
    pub fn set_error(&self, name: &str, message: impl UserMessage) -> FormError {
        let is_declared = self.state.borrow().fields().any(|field| field.name == name);
        debug_assert!(is_declared, "no field is named {name}");
        if !is_declared {
            // The message must reach the user even if a tool misnames the field.
            self.add_field(FieldState::new(name, name, Control::TextInput));
        }
        if let Some(field) = self.state.borrow_mut().find_field_mut(name) {
            field.error.get_or_insert_with(|| message.to_user_message());
        }
        FormError(())
    }

    /// Passes on the value of `result`, or records its error at the field `name`.
    pub fn check<T>(&self, name: &str, result: Result<T, impl UserMessage>) -> FormResult<T> {
        result.map_err(|error| self.set_error(name, error))
    }

    fn add_field(&self, field: FieldState) {
        let groups = &mut self.state.borrow_mut().groups;
        match groups.last_mut() {
            Some(group) => group.fields.push(field),
            None => groups.push(FieldGroup {
                fields: vec![field],
                ..FieldGroup::default()
            }),
        }
    }
}
