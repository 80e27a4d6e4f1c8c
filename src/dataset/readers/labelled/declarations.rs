//! What the SPSS and Stata readers share.

use arrow::temporal_conversions::timestamp_ms_to_datetime;

use crate::dataset::builder::build_typed_dataset;
use crate::dataset::cell_store::CellStore;
use crate::dataset::error::ReadError;
use crate::dataset::limits::{MAX_COLUMN_COUNT, MAX_ROW_COUNT};
use crate::dataset::metadata::ColumnMetadata;
use crate::dataset::options::ReadOptions;
use crate::dataset::table::Dataset;
use crate::dataset::text::normalize_name;

pub(super) const MILLISECONDS_PER_DAY: i64 = 86_400_000;

/// Refuses a file from the dimensions in its header, before its rows are read.
pub(super) fn check_dimensions(row_count: u64, column_count: usize) -> Result<(), ReadError> {
    if row_count > MAX_ROW_COUNT as u64 {
        return Err(ReadError::TooManyRows);
    }
    if column_count > MAX_COLUMN_COUNT {
        return Err(ReadError::TooManyColumns(1));
    }
    if column_count == 0 {
        return Err(ReadError::Empty);
    }
    Ok(())
}

/// Formats milliseconds since 1970 as ISO 8601, without a time of midnight. `None` if the year is out of range.
pub(super) fn format_timestamp(unix_milliseconds: i64) -> Option<String> {
    let date_time = timestamp_ms_to_datetime(unix_milliseconds)?;
    if unix_milliseconds % MILLISECONDS_PER_DAY == 0 {
        return Some(date_time.date().to_string());
    }
    Some(date_time.to_string())
}

/// `format_note` is a sentence on how the bytes became cells.
pub(super) fn build_labelled_dataset(
    store: CellStore,
    names: &[String],
    mut metadata: Vec<ColumnMetadata>,
    options: &ReadOptions,
    format_note: String,
) -> Result<Dataset, ReadError> {
    // `options.missing` may name a value by its label.
    let missing_keys: Vec<String> = options.missing.iter().map(|text| normalize_name(text)).collect();
    for column in &mut metadata {
        for value_label in &column.value_labels {
            let is_code = value_label.label.trim().parse::<f64>().is_ok();
            if !is_code && missing_keys.contains(&normalize_name(&value_label.label)) {
                column.missing_values.push(value_label.value.clone());
            }
        }
    }
    let mut dataset = build_typed_dataset(store, names, metadata, options)?;
    dataset.import_notes.push(format_note);
    if let Some(column) = dataset.columns.iter().find(|column| column.metadata.is_weight) {
        dataset.import_notes.push(format!(
            "The file declares “{}” as its weight variable. A result is unweighted unless it says otherwise.",
            column.name
        ));
    }
    Ok(dataset)
}
