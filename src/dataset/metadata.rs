//! What a file declares about a column.

use std::ops::RangeInclusive;

use super::text::{format_category_key, normalize_name};

/// The declarations of a statistical package's file. Text files and spreadsheets have none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ColumnMetadata {
    /// A description, such as the wording of a question.
    pub label: Option<String>,
    pub value_labels: Vec<ValueLabel>,
    /// Values that count as missing.
    pub missing_values: Vec<DeclaredValue>,
    /// Intervals of numbers that count as missing.
    pub missing_ranges: Vec<RangeInclusive<f64>>,
    /// Whether this is the file's weight variable.
    pub is_weight: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum DeclaredValue {
    Number(f64),
    Text(String),
}

impl DeclaredValue {
    /// The comparison key of the category that has this value.
    pub(super) fn to_key(&self) -> String {
        match self {
            Self::Number(number) => format_category_key(*number),
            Self::Text(text) => normalize_name(text),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct ValueLabel {
    pub value: DeclaredValue,
    pub label: String,
}
