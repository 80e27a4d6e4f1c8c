//! A form as plain data, which the UI thread renders.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::column_search::ColumnDescription;
use super::file_usage::{DATA_INPUT, FileStatus, FileUsage};
use super::range::FieldRange;
use super::slider::Slider;
use crate::link::Link;
use crate::report::Block;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct FormState {
    pub groups: Vec<FieldGroup>,
    /// The data that the inputs refer to.
    pub preview: Vec<Block>,
    /// Every column of the dataset. The controls of a wide one list only the first.
    pub columns: Arc<Vec<ColumnDescription>>,
    pub file_usage: Option<Box<FileUsage>>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct FieldGroup {
    pub title: String,
    pub is_collapsed: bool,
    pub fields: Vec<FieldState>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FieldState {
    /// The input's name in a link.
    pub name: String,
    pub label: String,
    pub hint: String,
    pub control: Control,
    /// The accepted values, for a numeric field.
    pub range: Option<FieldRange>,
    /// The text in force: the link's, or else the default.
    pub text: String,
    /// What an empty field means, if it may be empty.
    pub placeholder: String,
    pub is_default: bool,
    /// Whether the link's text no longer applies and `text` replaces it.
    pub is_reset: bool,
    pub error: Option<String>,
    /// A text that resolves `error`, with the label of its button.
    pub correction: Option<SelectOption>,
    /// Whether the text names columns of [`FormState::columns`].
    pub selects_columns: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Control {
    Number(Option<Slider>),
    /// A drop-down list.
    Select(Vec<SelectOption>),
    /// A whole number, with a button that draws a new one.
    Seed,
    /// One of the four counts of a confusion matrix, which make up their group.
    Cell,
    /// A single line of text.
    TextInput,
    /// A long text. It is the user's data, so it never enters a link.
    TextArea,
    /// Any of these names, as [`super::list`] writes them.
    MultiSelect(Vec<String>),
    /// Where a file is chosen, dropped or pasted. The label names the open one.
    File,
    /// Not an input: the label is shown as a remark.
    Remark,
}

/// One option of a [`Control::Select`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SelectOption {
    /// Its text in a link.
    pub value: String,
    pub label: String,
}

impl SelectOption {
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self {
            value: value.into(),
            label: label.into(),
        }
    }
}

impl FieldState {
    pub(super) fn new(name: &str, label: &str, control: Control) -> Self {
        Self {
            name: name.to_owned(),
            label: label.to_owned(),
            hint: String::new(),
            control,
            range: None,
            text: String::new(),
            placeholder: String::new(),
            is_default: true,
            is_reset: false,
            error: None,
            correction: None,
            selects_columns: false,
        }
    }
}

impl FormState {
    pub fn fields(&self) -> impl Iterator<Item = &FieldState> {
        self.groups.iter().flat_map(|group| &group.fields)
    }

    pub(super) fn find_field_mut(&mut self, name: &str) -> Option<&mut FieldState> {
        let mut fields = self.groups.iter_mut().flat_map(|group| &mut group.fields);
        fields.find(|field| field.name == name)
    }

    /// Each field that has an error, with its message.
    pub fn errors(&self) -> impl Iterator<Item = (&FieldState, &str)> {
        self.fields().filter_map(|field| Some((field, field.error.as_deref()?)))
    }

    /// `None` unless the source is the user's file.
    pub fn get_file_status(&self) -> Option<&FileStatus> {
        self.file_usage.as_ref().map(|usage| &usage.status)
    }

    /// Discards what describes the previous file, and names the one that is loading.
    pub fn reset_file(&mut self, file_name: &str) {
        self.preview.clear();
        self.file_usage = Some(Box::default());
        for field in self.groups.iter_mut().flat_map(|group| &mut group.fields) {
            field.error = None;
            field.correction = None;
            if field.control == Control::File {
                file_name.clone_into(&mut field.text);
            }
        }
    }

    /// Writes the text of each reset field into `link`. Returns whether `link` changed.
    pub fn apply_resets(&self, link: &mut Link) -> bool {
        let mut is_changed = false;
        for field in self.fields().filter(|field| field.is_reset) {
            is_changed |= link.get(&field.name) != Some(&field.text);
            link.set(&field.name, field.text.clone());
        }
        is_changed
    }

    /// `link` without the text of any text area, which the UI adds for the worker alone.
    pub fn remove_private_inputs(&self, link: Link) -> Link {
        let private_fields = self.fields().filter(|field| field.control == Control::TextArea);
        private_fields.fold(link, |link, field| link.without(&field.name))
    }

    /// The link to `route` with every input explicit, so that it keeps its meaning if a default changes.
    pub fn link(&self, route: &str) -> Link {
        let mut link = Link::new(route);
        for field in self.fields() {
            let is_user_data = matches!(field.control, Control::TextArea | Control::File);
            let is_unset = field.text.is_empty() && field.is_default;
            if !is_user_data && !is_unset {
                link.set(&field.name, field.text.clone());
            }
        }
        if let Some(FileStatus::Loaded { fingerprint }) = self.get_file_status() {
            link.set(DATA_INPUT, fingerprint.clone());
        }
        link
    }
}
