//! SPSS system files (.sav and .zsav), read in batches of rows.

use ambers::{MissingSpec, SpssMetadata, Value};
use arrow::array::{Array, AsArray, Float64Array, RecordBatch, StringViewArray};
use arrow::datatypes::{DataType, Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType};

use super::declarations::{MILLISECONDS_PER_DAY, build_labelled_dataset, check_dimensions, format_timestamp};
use crate::dataset::cell::RawCell;
use crate::dataset::cell_store::CellStore;
use crate::dataset::error::ReadError;
use crate::dataset::metadata::{ColumnMetadata, DeclaredValue, ValueLabel};
use crate::dataset::options::ReadOptions;
use crate::dataset::source::{ByteSource, open_stream, read_range};
use crate::dataset::table::Dataset;
use crate::stats::pace::Pace;

/// A batch of the widest permitted file then takes 20 MB.
const BATCH_ROW_COUNT: usize = 256;
/// The offset of the header's layout code, an `i32` that is 2 or 3 in the file's byte order.
const LAYOUT_CODE_OFFSET: u64 = 64;
/// SPSS counts seconds from 14 October 1582.
const UNIX_EPOCH_SECONDS: f64 = 12_219_379_200.0;
const SECONDS_PER_DAY: f64 = 86_400.0;
const MICROSECONDS_PER_SECOND: f64 = 1e6;

pub(in crate::dataset::readers) async fn read(
    source: &dyn ByteSource,
    options: &ReadOptions,
    pace: &impl Pace,
) -> Result<Dataset, ReadError> {
    check_byte_order(source)?;
    let mut scanner = ambers::scan_sav_from_reader(open_stream(source), BATCH_ROW_COUNT).map_err(to_read_error)?;
    let names = scanner.metadata().variable_names.clone();
    // A header that does not declare its row count holds −1.
    let declared_row_count = scanner.metadata().number_rows.unwrap_or(0).max(0) as u64;
    check_dimensions(declared_row_count, names.len())?;
    let metadata: Vec<ColumnMetadata> = names
        .iter()
        .map(|name| build_metadata(scanner.metadata(), name))
        .collect();

    let mut store = CellStore::default();
    while let Some(batch) = scanner.next_batch().map_err(to_read_error)? {
        push_batch(&mut store, &batch, &metadata)?;
        let fraction = store.row_count() as f64 / declared_row_count.max(1) as f64;
        pace.yield_progress(fraction.min(1.0)).await;
    }
    // `ambers` reports truncation only as a warning.
    if let Some(warning) = scanner.metadata().warnings.first() {
        return Err(to_read_error(warning));
    }
    let mut note = "Read as an SPSS file, with its labels and declared missing values.".to_owned();
    let schema = scanner.schema();
    let mut data_types = schema.fields().iter().map(|field| field.data_type());
    if data_types.any(|data_type| matches!(data_type, DataType::Duration(_))) {
        note += " Times and durations are in seconds.";
    }
    build_labelled_dataset(store, &names, metadata, options, note)
}

fn to_read_error(cause: impl ToString) -> ReadError {
    ReadError::Damaged {
        format: "SPSS",
        cause: cause.to_string(),
    }
}

/// `ambers` returns wrong numbers for a big-endian file, without an error.
fn check_byte_order(source: &dyn ByteSource) -> Result<(), ReadError> {
    match read_range(source, LAYOUT_CODE_OFFSET, size_of::<i32>())?[..] {
        [2 | 3, 0, 0, 0] => Ok(()),
        [0, 0, 0, 2 | 3] => Err(ReadError::BigEndianSpss),
        _ => Err(to_read_error("the header has no valid layout code")),
    }
}

fn build_metadata(file: &SpssMetadata, name: &str) -> ColumnMetadata {
    let mut metadata = ColumnMetadata {
        label: file.label(name).filter(|label| !label.is_empty()).map(str::to_owned),
        is_weight: file.weight_variable.as_deref() == Some(name),
        ..ColumnMetadata::default()
    };
    for (value, label) in file.value_labels(name).into_iter().flatten() {
        let value = match value {
            Value::Numeric(number) => DeclaredValue::Number(*number),
            Value::String(text) => DeclaredValue::Text(text.clone()),
        };
        let label = trim_partial_character(label).to_owned();
        metadata.value_labels.push(ValueLabel { value, label });
    }
    for missing in file.variable_missing_values.get(name).into_iter().flatten() {
        match missing {
            MissingSpec::Value(number) => metadata.missing_values.push(DeclaredValue::Number(*number)),
            MissingSpec::StringValue(text) => metadata.missing_values.push(DeclaredValue::Text(text.clone())),
            MissingSpec::Range { lo, hi } => metadata.missing_ranges.push(*lo..=*hi),
        }
    }
    metadata
}

/// SPSS truncates a string at a byte count, which may fall within a character.
fn trim_partial_character(text: &str) -> &str {
    text.trim_end_matches(char::REPLACEMENT_CHARACTER)
}

/// One column of a batch.
enum BatchColumn {
    Numbers(Float64Array),
    Texts(StringViewArray),
}

impl BatchColumn {
    fn from_array(array: &dyn Array, metadata: &ColumnMetadata) -> Result<Self, ReadError> {
        Ok(match array.data_type() {
            DataType::Float64 => Self::Numbers(array.as_primitive::<Float64Type>().clone()),
            DataType::Utf8View => Self::Texts(array.as_string_view().clone()),
            DataType::Duration(_) => {
                let durations = array.as_primitive::<DurationMicrosecondType>();
                Self::Numbers(durations.unary(|microseconds| microseconds as f64 / MICROSECONDS_PER_SECOND))
            }
            DataType::Date32 => {
                let to_days = |seconds: f64| (seconds / SECONDS_PER_DAY - UNIX_EPOCH_SECONDS / SECONDS_PER_DAY) as i64;
                let dates = array.as_primitive::<Date32Type>().iter().map(|days| {
                    let days = Some(i64::from(days?)).filter(|&days| !is_missing_date(days, metadata, to_days))?;
                    format_timestamp(days * MILLISECONDS_PER_DAY)
                });
                Self::Texts(dates.collect())
            }
            DataType::Timestamp(..) => {
                let to_microseconds = |seconds: f64| ((seconds - UNIX_EPOCH_SECONDS) * MICROSECONDS_PER_SECOND) as i64;
                let timestamps = array.as_primitive::<TimestampMicrosecondType>().iter().map(|time| {
                    let microseconds = time.filter(|&time| !is_missing_date(time, metadata, to_microseconds))?;
                    format_timestamp((microseconds as f64 / 1e3).round() as i64)
                });
                Self::Texts(timestamps.collect())
            }
            other => return Err(to_read_error(format!("a variable has the unexpected type {other}"))),
        })
    }

    fn get_cell(&self, row: usize) -> RawCell<'_> {
        match self {
            Self::Numbers(numbers) if numbers.is_valid(row) => RawCell::Number(numbers.value(row)),
            Self::Texts(texts) if texts.is_valid(row) => {
                RawCell::Text(trim_partial_character(texts.value(row)).as_bytes())
            }
            _ => RawCell::Missing,
        }
    }
}

/// Whether `date` is a declared missing value. `convert` maps SPSS seconds to the unit of `date`, as `ambers` does.
fn is_missing_date(date: i64, metadata: &ColumnMetadata, convert: impl Fn(f64) -> i64) -> bool {
    let mut values = metadata.missing_values.iter();
    let mut ranges = metadata.missing_ranges.iter();
    values.any(|value| matches!(value, DeclaredValue::Number(seconds) if convert(*seconds) == date))
        || ranges.any(|range| (convert(*range.start())..=convert(*range.end())).contains(&date))
}

fn push_batch(store: &mut CellStore, batch: &RecordBatch, metadata: &[ColumnMetadata]) -> Result<(), ReadError> {
    let mut columns = Vec::new();
    for (array, metadata) in batch.columns().iter().zip(metadata) {
        columns.push(BatchColumn::from_array(array, metadata)?);
    }
    for row in 0..batch.num_rows() {
        let row_number = store.row_count() as u32 + 1;
        store.push_row(row_number, columns.iter().map(|column| column.get_cell(row)))?;
    }
    Ok(())
}
