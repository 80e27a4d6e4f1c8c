//! The fields that every tool with a dataset shares: its source, its columns and its rows.
//!
//! A tool calls [`DataInput::open`] first, then the `read_*` methods for its columns, and
//! [`DataInput::read_row_filter`] last.

mod category_fields;
mod column_fields;
mod content_fields;
mod identity;
mod input;
mod messages;
mod preview;
mod row_fields;
mod sheet_fields;
pub mod simulated;
mod source;
mod substitutions;

pub use category_fields::BinaryFields;
pub use input::{DataInput, mark_as_example};
pub use messages::{build_row_metrics, describe_cell, describe_exclusions, describe_fit_error};
pub use source::{EXAMPLE, FILE, Source};
