//! Stata datasets (.dta), streamed a row at a time.

use std::borrow::Cow;
use std::io::{BufRead, Seek};

use dta::stata::dta::characteristic_reader::CharacteristicReader;
use dta::stata::dta::dta_error::DtaError;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::long_string_table::LongStringTable;
use dta::stata::dta::value::Value;
use dta::stata::dta::value_label_table::ValueLabelTable;
use dta::stata::dta::variable::Variable;
use dta::stata::temporal::{TemporalKind, conversion};
use encoding_rs::Encoding;

use super::declarations::{MILLISECONDS_PER_DAY, build_labelled_dataset, check_dimensions, format_timestamp};
use crate::dataset::cell::RawCell;
use crate::dataset::cell_store::CellStore;
use crate::dataset::error::ReadError;
use crate::dataset::metadata::{ColumnMetadata, DeclaredValue, ValueLabel};
use crate::dataset::options::ReadOptions;
use crate::dataset::source::{ByteSource, open_stream, read_range};
use crate::dataset::table::Dataset;
use crate::stats::pace::Pace;

/// A few milliseconds of parsing for a wide file.
const ROWS_PER_YIELD: usize = 128;
/// Greater keys of a value label stand for the missing values `.` to `.z`.
const MAX_LABEL_KEY: i32 = 2_147_483_620;
/// The characteristic in which `svyset` stores the name of the weight variable.
const WEIGHT_CHARACTERISTIC: &str = "_svy_wvar";
const OPENING_TAG: &[u8] = b"<stata_dta>";
const CLOSING_TAG: &[u8] = b"</stata_dta>";
/// How far from the end of the file [`CLOSING_TAG`] may be, to allow for padding.
const TAIL_BYTES: usize = 4096;
/// The days since 1970 that began after a leap second (IERS Bulletin C).
const LEAP_SECOND_DAYS: [i64; 27] = [
    912, 1096, 1461, 1826, 2191, 2557, 2922, 3287, 3652, 4199, 4564, 4929, 5660, 6574, 7305, 7670, 8217, 8582, 8947,
    9496, 10043, 10592, 13149, 14245, 15522, 16617, 17167,
];

impl From<DtaError> for ReadError {
    fn from(error: DtaError) -> Self {
        Self::Damaged {
            format: "Stata",
            cause: error.to_string(),
        }
    }
}

pub(in crate::dataset::readers) async fn read(
    source: &dyn ByteSource,
    options: &ReadOptions,
    pace: &impl Pace,
) -> Result<Dataset, ReadError> {
    check_closing_tag(source)?;
    let mut builder = DtaReader::new();
    if let Some(encoding) = options.encoding {
        builder = builder.encoding(encoding);
    }
    let schema_reader = builder.from_reader(open_stream(source)).read_header()?;
    let row_count = schema_reader.header().observation_count();
    check_dimensions(row_count, schema_reader.header().variable_count() as usize)?;
    let mut characteristic_reader = schema_reader.read_schema()?;
    let encoding = characteristic_reader.encoding();
    let variables = characteristic_reader.schema().variables().to_vec();
    let weight_name = find_weight_name(&mut characteristic_reader)?;

    // Long strings and value labels follow the rows, which refer to them.
    let mut long_strings = LongStringTable::for_reading();
    let mut long_string_reader = characteristic_reader.seek_long_strings()?;
    long_string_reader.read_remaining_into(&mut long_strings)?;
    let mut label_sets = ValueLabelTable::new();
    let mut label_reader = long_string_reader.seek_value_labels()?;
    label_reader.read_remaining_into(&mut label_sets)?;

    let temporal_kinds: Vec<Option<TemporalKind>> = variables.iter().map(get_temporal_kind).collect();
    let mut record_reader = label_reader.seek_records()?;
    let mut store = CellStore::default();
    while let Some(record) = record_reader.read_record()? {
        let mut row = Vec::with_capacity(variables.len());
        for (value, &temporal_kind) in record.values().iter().zip(&temporal_kinds) {
            row.push(decode_value(value, temporal_kind, &long_strings, encoding));
        }
        store.push_row(store.row_count() as u32 + 1, row.iter().map(DecodedValue::to_cell))?;
        if store.row_count().is_multiple_of(ROWS_PER_YIELD) {
            pace.yield_progress(store.row_count() as f64 / row_count as f64).await;
        }
    }

    let names: Vec<String> = variables.iter().map(|variable| variable.name().to_owned()).collect();
    let metadata = variables
        .iter()
        .map(|variable| build_metadata(variable, &label_sets, weight_name.as_deref()))
        .collect();
    let note = format!("Read as a Stata file in {}, with its labels.", encoding.name());
    build_labelled_dataset(store, &names, metadata, options, note)
}

/// `dta` takes the end of a truncated file for the end of its value labels.
fn check_closing_tag(source: &dyn ByteSource) -> Result<(), ReadError> {
    let is_tagged = read_range(source, 0, OPENING_TAG.len())? == OPENING_TAG;
    let tail = read_range(source, source.size().saturating_sub(TAIL_BYTES as u64), TAIL_BYTES)?;
    if is_tagged && memchr::memmem::find(&tail, CLOSING_TAG).is_none() {
        return Err(ReadError::Damaged {
            format: "Stata",
            cause: "its closing tag is missing".to_owned(),
        });
    }
    Ok(())
}

fn find_weight_name(reader: &mut CharacteristicReader<impl BufRead + Seek>) -> Result<Option<String>, DtaError> {
    let mut weight_name = None;
    while let Some(characteristic) = reader.read_characteristic()? {
        if characteristic.name() == WEIGHT_CHARACTERISTIC {
            weight_name = Some(characteristic.value().trim_matches(['\0', ' ']).to_owned());
        }
    }
    Ok(weight_name)
}

fn build_metadata(variable: &Variable, label_sets: &ValueLabelTable, weight_name: Option<&str>) -> ColumnMetadata {
    let mut metadata = ColumnMetadata {
        label: Some(variable.label().to_owned()).filter(|label| !label.is_empty()),
        is_weight: weight_name == Some(variable.name()),
        ..ColumnMetadata::default()
    };
    if let Some(label_set) = label_sets.get(variable.value_label_name()) {
        for entry in label_set.entries() {
            if entry.value() <= MAX_LABEL_KEY {
                metadata.value_labels.push(ValueLabel {
                    value: DeclaredValue::Number(entry.value().into()),
                    label: entry.label().to_owned(),
                });
            }
        }
    }
    metadata
}

fn get_temporal_kind(variable: &Variable) -> Option<TemporalKind> {
    // `dta` does not recognise a left-aligned format, such as `%-td`.
    TemporalKind::from_format(&variable.format().replacen("%-", "%", 1))
}

enum DecodedValue<'a> {
    Missing,
    Number(f64),
    Text(Cow<'a, str>),
}

impl DecodedValue<'_> {
    fn to_cell(&self) -> RawCell<'_> {
        match self {
            Self::Missing => RawCell::Missing,
            Self::Number(number) => RawCell::Number(*number),
            Self::Text(text) => RawCell::Text(text.as_bytes()),
        }
    }
}

fn decode_value<'a>(
    value: &'a Value<'_>,
    temporal_kind: Option<TemporalKind>,
    long_strings: &LongStringTable,
    encoding: &'static Encoding,
) -> DecodedValue<'a> {
    let number = match value {
        Value::Byte(number) => number.present().map(f64::from),
        Value::Int(number) => number.present().map(f64::from),
        Value::Long(number) => number.present().map(f64::from),
        Value::Float(number) => number.present().map(widen_float),
        Value::Double(number) => number.present(),
        Value::String(text) => return DecodedValue::Text(Cow::Borrowed(text)),
        Value::LongStringRef(reference) => {
            // The reference of an empty string has no entry.
            let Some(long_string) = long_strings.get(reference) else {
                return DecodedValue::Missing;
            };
            let (text, _) = encoding.decode_without_bom_handling(long_string.data());
            return DecodedValue::Text(Cow::Owned(text.trim_end_matches('\0').to_owned()));
        }
    };
    let Some(number) = number else {
        return DecodedValue::Missing;
    };
    match temporal_kind.and_then(|kind| format_temporal(number, kind)) {
        Some(text) => DecodedValue::Text(Cow::Owned(text)),
        None => DecodedValue::Number(number),
    }
}

/// The shortest decimal that rounds to `number`, so that a `float` entered as 0.1 is not 0.10000000149.
fn widen_float(number: f32) -> f64 {
    if number.fract() == 0.0 {
        return number.into();
    }
    number.to_string().parse().unwrap_or(number.into())
}

/// Formats a count of periods since 1960. `None` for a year, which is a plain number, or a date out of range.
fn format_temporal(number: f64, kind: TemporalKind) -> Option<String> {
    let period_count = number.floor() as i32;
    let format_period = |(year, period): (i32, u8), unit: char| Some(format!("{year}{unit}{period}"));
    match kind {
        TemporalKind::Date => {
            format_timestamp(i64::from(conversion::td_days_to_unix_days(period_count)?) * MILLISECONDS_PER_DAY)
        }
        TemporalKind::DateTime => format_timestamp(conversion::tc_millis_to_unix_millis(number)?),
        TemporalKind::DateTimeLeap => {
            format_timestamp(remove_leap_seconds(conversion::tc_millis_to_unix_millis(number)?))
        }
        TemporalKind::Week => format_period(conversion::tw_weeks_to_year_week(period_count), 'w'),
        TemporalKind::Month => format_period(conversion::tm_months_to_year_month(period_count), 'm'),
        TemporalKind::Quarter => format_period(conversion::tq_quarters_to_year_quarter(period_count), 'q'),
        TemporalKind::HalfYear => format_period(conversion::th_halves_to_year_half(period_count), 'h'),
        _ => None,
    }
}

fn remove_leap_seconds(mut milliseconds: i64) -> i64 {
    for day in LEAP_SECOND_DAYS {
        if milliseconds >= day * MILLISECONDS_PER_DAY {
            milliseconds -= 1000;
        }
    }
    milliseconds
}
