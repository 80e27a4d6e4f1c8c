//! Loads a tool's dataset from the user's file or from the simulated example.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::preview::build_preview;
use super::sheet_fields::read_sheet_options;
use crate::analysis::columns::DatasetHandle;
use crate::dataset::{Dataset, DecimalSeparator, Delimiter, ReadError, ReadOptions, SheetSummary};
use crate::form::{Choice, Control, Form, FormError, FormResult, SelectOption};
use crate::runtime::{InputFile, RunContext};

/// Where a tool's data come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Example,
    File,
    /// The page's own fields, such as counts or a text. There is no dataset.
    Typed,
}

pub const EXAMPLE: Choice<Source> = Choice::new("example", "A simulated example", Source::Example);
pub const FILE: Choice<Source> = Choice::new("file", "My file", Source::File);

const DELIMITERS: [Choice<Option<Delimiter>>; 6] = [
    Choice::new("", "As the file shows", None),
    Choice::new("comma", "Comma", Some(Delimiter::Comma)),
    Choice::new("semicolon", "Semicolon", Some(Delimiter::Semicolon)),
    Choice::new("tab", "Tab", Some(Delimiter::Tab)),
    Choice::new("pipe", "Bar: |", Some(Delimiter::Pipe)),
    Choice::new("space", "Spaces", Some(Delimiter::Space)),
];

/// The encodings that the list offers. A link may give any other WHATWG label.
const ENCODINGS: [Choice<()>; 15] = [
    Choice::new("", "As the file shows", ()),
    Choice::new("utf-8", "UTF-8", ()),
    Choice::new("utf-16le", "UTF-16, little-endian", ()),
    Choice::new("utf-16be", "UTF-16, big-endian", ()),
    Choice::new("windows-1252", "Western (windows-1252)", ()),
    Choice::new("macintosh", "Western (Mac Roman)", ()),
    Choice::new("windows-1250", "Central European (windows-1250)", ()),
    Choice::new("windows-1251", "Cyrillic (windows-1251)", ()),
    Choice::new("windows-1253", "Greek (windows-1253)", ()),
    Choice::new("windows-1254", "Turkish (windows-1254)", ()),
    Choice::new("windows-1256", "Arabic (windows-1256)", ()),
    Choice::new("shift_jis", "Japanese (Shift JIS)", ()),
    Choice::new("gbk", "Simplified Chinese (GBK)", ()),
    Choice::new("big5", "Traditional Chinese (Big5)", ()),
    Choice::new("euc-kr", "Korean (EUC-KR)", ()),
];

const DECIMAL_SEPARATORS: [Choice<Option<DecimalSeparator>>; 3] = [
    Choice::new("", "As the file shows", None),
    Choice::new("point", "Point: 1,234.5", Some(DecimalSeparator::Point)),
    Choice::new("comma", "Comma: 1.234,5", Some(DecimalSeparator::Comma)),
];

/// Far more rows than any title block above a header has.
const MAX_HEADER_ROW: u64 = 1000;

/// The outcome of loading a dataset.
pub(super) struct LoadedDataset {
    pub dataset: FormResult<DatasetHandle>,
    /// Whether the fields of [`read_file_options`] have yet to be added to the form.
    pub has_pending_options: bool,
}

/// The cache key of a simulated example.
#[derive(Clone, PartialEq)]
struct ExampleKey {
    route: String,
    /// Distinguishes the examples of one route.
    generator_address: usize,
}

pub(super) async fn load_example(form: &Form, context: &RunContext, simulate: fn() -> Dataset) -> LoadedDataset {
    let key = ExampleKey {
        route: form.link().route().to_owned(),
        generator_address: simulate as usize,
    };
    let dataset = context.cache.get_or_compute(&key, async { Arc::new(simulate()) }).await;
    form.set_preview(build_preview(&dataset, None));
    LoadedDataset {
        dataset: Ok(DatasetHandle::new(Arc::clone(&dataset))),
        has_pending_options: false,
    }
}

pub(super) async fn load_file(form: &Form, context: &RunContext, file: Option<&InputFile>) -> LoadedDataset {
    let Some(file) = file else {
        return LoadedDataset {
            dataset: Err(form.set_error("file", "Open the file to use. A link never holds the data.")),
            has_pending_options: false,
        };
    };
    // These fields come last in the form, where they are read again and show their errors.
    let options = match read_file_options(&form.scratch()) {
        Ok(options) => options,
        Err(error) => {
            return LoadedDataset {
                dataset: Err(error),
                has_pending_options: true,
            };
        }
    };
    let progress = context.progress_scope("Reading the file", 0, 1);
    let loaded = context.files.load(file, &options, &progress).await;
    if loaded.sheets.len() > 1 || matches!(loaded.dataset, Err(ReadError::NoSuchSheet(_))) {
        add_sheet_field(form, &loaded.sheets, &loaded.sheet.unwrap_or_default());
    }
    _ = read_sheet_options(form, loaded.sheet_summary);
    match loaded.dataset {
        Ok(dataset) => {
            convert_linked_columns(form, &dataset);
            let idle_dataset = Arc::clone(&dataset);
            context.set_idle_task(move || idle_dataset.convert_next_columns());
            form.set_preview(build_preview(&dataset, Some(&file.name)));
            LoadedDataset {
                dataset: Ok(DatasetHandle::new(dataset)),
                has_pending_options: true,
            }
        }
        Err(error) => LoadedDataset {
            dataset: Err(set_read_error(form, file, &error)),
            has_pending_options: get_correcting_option(&error).is_none(),
        },
    }
}

/// The fields would convert the columns that they name one by one, with a pass over the file for each.
fn convert_linked_columns(form: &Form, dataset: &Dataset) {
    let names = form.list_linked_names();
    dataset.convert_columns(|index| names.contains(&dataset.columns[index].name));
}

fn add_sheet_field(form: &Form, sheets: &[String], default_sheet: &str) {
    let options = sheets.iter().map(|sheet| SelectOption::new(sheet, sheet)).collect();
    let field = form.field("sheet", "Sheet", Control::Select(options), |_| Ok(()));
    _ = field.read_with_default(default_sheet);
}

/// The input under "Reading the file" that resolves `error`.
fn get_correcting_option(error: &ReadError) -> Option<&'static str> {
    match error {
        ReadError::AmbiguousHeader(_) | ReadError::NoSuchHeader(_) => Some("header"),
        ReadError::AmbiguousLastRow { .. } | ReadError::NoSuchLastRow(_) => Some("last_row"),
        ReadError::UnmarkedUtf16 => Some("encoding"),
        _ => None,
    }
}

/// Records `error` at the field that can correct it.
fn set_read_error(form: &Form, file: &InputFile, error: &ReadError) -> FormError {
    if let Some(field) = get_correcting_option(error) {
        // The user must set an option, so the options appear next to the file.
        _ = read_file_options(form);
        return form.set_error(field, error.to_string());
    }
    if matches!(error, ReadError::NoSuchSheet(_)) {
        return form.set_error("sheet", error.to_string());
    }
    form.set_error("file", format!("“{}” was not loaded. {error}", file.name))
}

/// Reads the fields under "Reading the file".
pub(super) fn read_file_options(form: &Form) -> FormResult<ReadOptions> {
    let delimiter = form.select("delimiter", "Delimiter", &DELIMITERS).read_with_default("");
    let encoding = read_encoding(form);
    let header = form
        .count("header", "Row of the column names", 0..=MAX_HEADER_ROW)
        .read_optional("find it");
    let last_row = form
        .count("last_row", "Last row of data", 1..=u32::MAX.into())
        .read_optional("find it");
    let decimal = form
        .select("decimal", "Decimal mark", &DECIMAL_SEPARATORS)
        .read_with_default("");
    let parse_codes = |text: &str| Ok(split_missing_codes(text));
    let missing = form
        .field("missing", "More codes for missing", Control::TextInput, parse_codes)
        .hint("In every column, besides empty cells, NA, NaN, a dot, a dash and #N/A.")
        .read_optional("such as 99, -1");
    let not_missing = form
        .field(
            "not_missing",
            "Texts that are not missing",
            Control::TextInput,
            parse_codes,
        )
        .hint("In every column, as when NA stands for North America.")
        .read_optional("such as NA");
    let sheet = form.raw_value("sheet").filter(|sheet| !sheet.is_empty());
    Ok(ReadOptions {
        sheet: sheet.map(str::to_owned),
        sheet_options: read_sheet_options(form, SheetSummary::default())?,
        header: header?.map(|row| row as u32),
        last_row: last_row?.map(|row| row as u32),
        delimiter: delimiter?,
        encoding: encoding?,
        decimal: decimal?,
        not_missing: not_missing?.unwrap_or_default(),
        missing: missing?.unwrap_or_default(),
    })
}

fn read_encoding(form: &Form) -> FormResult<Option<&'static Encoding>> {
    let options = ENCODINGS
        .iter()
        .map(|choice| SelectOption::new(choice.id, choice.label));
    let field = form.field("encoding", "Encoding", Control::Select(options.collect()), |label| {
        if label.trim().is_empty() {
            return Ok(None);
        }
        match Encoding::for_label_no_replacement(label.as_bytes()) {
            Some(encoding) => Ok(Some(encoding)),
            None => Err("Choose a listed encoding, or give a WHATWG label such as windows-1252.".to_owned()),
        }
    });
    field.read_with_default("")
}

fn split_missing_codes(text: &str) -> Vec<String> {
    text.split([',', ';'])
        .map(str::trim)
        .filter(|code| !code.is_empty())
        .map(str::to_owned)
        .collect()
}
