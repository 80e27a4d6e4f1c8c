//! A user's file or paste as typed columns.
//!
//! A reader streams a [`ByteSource`] into a [`CellStore`]. Text and spreadsheets then go through `inference`, which
//! finds the table among the rows. A [`Column`] converts its cells on first use. docs/data-files.md states the rules.

mod batches;
mod builder;
mod categories;
mod cell;
mod cell_store;
mod column;
mod column_scanner;
mod column_values;
mod conversion;
mod error;
mod inference;
mod limits;
mod metadata;
mod missing_codes;
mod options;
mod packed_columns;
mod packed_scanner;
mod readers;
mod recoding;
mod row_numbers;
mod sheet_options;
mod short_decimal;
mod source;
mod sparse_vec;
mod table;
mod text;
mod text_decoder;
mod text_row_encoding;
mod text_rows;

pub use builder::build_typed_dataset;
pub use categories::Categories;
pub use cell::RawCell;
pub use cell_store::CellStore;
pub use column::Column;
pub use column_values::ColumnType;
pub use error::ReadError;
pub use inference::cell_value::parse_duration;
pub use limits::{MAX_COLUMN_COUNT, MAX_FILE_BYTES, MAX_ROW_COUNT, MAX_UNPACKED_BYTES};
pub use metadata::{ColumnMetadata, DeclaredValue, ValueLabel};
pub use options::{DecimalSeparator, Delimiter, Dialect, ReadOptions};
pub use readers::{ProgressHandle, ReadFuture, Reader, read, read_text};
pub use recoding::{Recoding, Substitution, TextProfile};
pub use sheet_options::{HiddenRows, MergedCells, SheetOptions, SheetSummary, UncomputedFormulas};
pub use short_decimal::ShortDecimal;
pub use source::ByteSource;
pub use table::{Dataset, Fingerprint, ReadResult};
pub use text::{normalize_category, normalize_name};
