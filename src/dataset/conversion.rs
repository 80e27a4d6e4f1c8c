//! Converts stored cells to numbers, with the rules that depend on a whole column.

use std::borrow::Cow;
use std::sync::Arc;

use super::cell_store::CellStore;
use super::column_scanner::{ColumnEntries, is_percentage, scan_columns};
use super::column_values::{ColumnValues, MISSING_SENTINEL, TEXT_SENTINEL};
use super::inference::cell_value::{CellValue, parse_duration};
use super::inference::decimal::{DecimalEvidence, FileSeparators, infer_decimal_separator};
use super::inference::layout::TextSourceKind;
use super::metadata::{ColumnMetadata, DeclaredValue};
use super::options::{DecimalSeparator, ReadOptions};
use super::packed_scanner::{PackedScan, scan_packed_column};
use super::recoding::{Recoding, parse_censored_value};
use super::text::{normalize_category, normalize_name};

/// A column of signs has few distinct texts, so a column of free text need not be scanned.
const MAX_SIGN_SAMPLE_COUNT: usize = 20;

/// The data rows of a file, with the rules for converting them. Its columns share it.
#[derive(Debug)]
pub(super) struct Converter {
    pub store: Arc<CellStore>,
    /// `None` if the format declares types, so that text is never parsed.
    text_origin: Option<TextSourceKind>,
    decimal: Option<DecimalSeparator>,
    /// The user's missing codes, as category keys.
    missing_keys: Vec<String>,
    not_missing_keys: Vec<String>,
    file_separators: FileSeparators,
}

/// A column to convert.
#[derive(Clone, Copy)]
pub(super) struct ConversionRequest<'a> {
    /// The index of its cell in a stored row.
    pub column: usize,
    pub metadata: &'a ColumnMetadata,
    pub recoding: Recoding,
}

impl<'a> ColumnEntries<'a> {
    /// Turns the missing entries whose lower-case text satisfies `is_value` into text.
    fn restore_texts(&mut self, is_value: impl Fn(&str) -> bool) {
        for entry in 0..self.values.len() {
            if self.values[entry].is_nan() && is_value(&self.get_cell(entry).to_text().to_lowercase()) {
                self.values[entry] = TEXT_SENTINEL;
            }
        }
    }

    fn iter_texts(&self) -> impl Iterator<Item = Cow<'a, str>> {
        let text_entries = (0..self.values.len()).filter(|&entry| self.values[entry] == TEXT_SENTINEL);
        text_entries.map(|entry| self.get_cell(entry).to_text())
    }
}

impl Converter {
    pub fn new(store: CellStore, text_origin: Option<TextSourceKind>, options: &ReadOptions) -> Self {
        Self {
            store: Arc::new(store),
            text_origin,
            decimal: options.decimal,
            missing_keys: options.missing.iter().map(|code| normalize_category(code)).collect(),
            not_missing_keys: options.not_missing.iter().map(|text| text.to_lowercase()).collect(),
            file_separators: FileSeparators::default(),
        }
    }

    /// Returns the values of each of `requests`, whose columns are distinct and in ascending order.
    pub fn convert_columns(&self, requests: &[ConversionRequest<'_>]) -> Vec<ColumnValues> {
        let scans: Vec<Option<PackedScan>> = requests.iter().map(|request| self.scan_packed(request)).collect();
        let other_requests: Vec<ConversionRequest<'_>> = requests
            .iter()
            .zip(&scans)
            .filter_map(|(&request, scan)| scan.is_none().then_some(request))
            .collect();
        let mut other_values = self.convert_cells(&other_requests).into_iter();
        let select_values = |(&request, scan): (&ConversionRequest<'_>, Option<PackedScan>)| match scan {
            Some(scan) if self.has_only_decimal_separators(&scan.evidence) => Some(scan.values),
            Some(_) => self.convert_cells(&[request]).pop(),
            None => other_values.next(),
        };
        requests.iter().zip(scans).filter_map(select_values).collect()
    }

    /// `None` if the column is not packed, or a rule other than that for separators may apply to it.
    fn scan_packed(&self, request: &ConversionRequest<'_>) -> Option<PackedScan> {
        if request.recoding != Recoding::default() || !self.missing_keys.is_empty() || !self.not_missing_keys.is_empty()
        {
            return None;
        }
        let scan = scan_packed_column(&self.store, request.column)?;
        self.file_separators.record_column(request.column, scan.evidence);
        Some(scan)
    }

    /// Gives each cell of `requests` a number of its own, and applies every rule.
    fn convert_cells(&self, requests: &[ConversionRequest<'_>]) -> Vec<ColumnValues> {
        if requests.is_empty() {
            return Vec::new();
        }
        let parses_text = self.text_origin.is_some();
        let mut columns: Vec<ColumnEntries<'_>> = requests
            .iter()
            .map(|request| ColumnEntries::new(&self.store, request.column, request.recoding, parses_text))
            .collect();
        scan_columns(&self.store, &mut columns);
        for entries in &columns {
            self.file_separators.record_column(entries.column, entries.evidence);
        }
        let mut converted = Vec::new();
        for (mut entries, request) in columns.into_iter().zip(requests) {
            let ambiguous_row = self.text_origin.and_then(|_| self.apply_text_rules(&mut entries));
            self.apply_missing_codes(&mut entries, request.metadata);
            apply_recoding(&mut entries);
            converted.push(ColumnValues::new(entries.index, entries.values, ambiguous_row));
        }
        converted
    }

    /// Returns the first row whose number depends on an undetermined decimal separator.
    fn apply_text_rules(&self, entries: &mut ColumnEntries<'_>) -> Option<usize> {
        let ambiguous_row = self.resolve_ambiguous_numbers(entries);
        if entries.has_percentage {
            reject_mixed_percentages(entries);
        }
        if entries.has_percentage || entries.evidence.has_text {
            convert_short_durations(entries);
            mark_none_as_missing(entries);
            restore_minus_signs(entries);
        }
        if !self.not_missing_keys.is_empty() {
            entries.restore_texts(|text| self.not_missing_keys.iter().any(|key| key == text));
        }
        if entries.recoding.keeps_na {
            entries.restore_texts(|text| text == "na");
        }
        ambiguous_row
    }

    /// `None` if the user must be asked.
    fn find_decimal_separator(&self, evidence: &DecimalEvidence) -> Option<DecimalSeparator> {
        self.decimal
            .or_else(|| infer_decimal_separator(evidence, self.text_origin?, &self.store, &self.file_separators))
    }

    /// Whether no separator in a column with this `evidence` groups thousands or is undetermined.
    fn has_only_decimal_separators(&self, evidence: &DecimalEvidence) -> bool {
        let is_decimal = |separator| self.find_decimal_separator(evidence) == Some(separator);
        evidence.ambiguous.is_empty() || evidence.ambiguous.get_single().is_some_and(is_decimal)
    }

    fn resolve_ambiguous_numbers(&self, entries: &mut ColumnEntries<'_>) -> Option<usize> {
        if self.has_only_decimal_separators(&entries.evidence) {
            return None;
        }
        let decimal = self.find_decimal_separator(&entries.evidence);
        for entry in 0..entries.values.len() {
            let CellValue::Ambiguous { value, separator } = entries.classify(entries.get_cell(entry)) else {
                continue;
            };
            if decimal.is_none() {
                return Some(entries.index.get_first_row(entry));
            }
            if decimal != Some(separator) {
                // The separator groups thousands. The product has at most two decimals, as in 1,234%.
                entries.values[entry] = (value * 1e5).round() / 100.0;
            }
        }
        None
    }

    /// Applies the user's missing codes and those that the file declares.
    fn apply_missing_codes(&self, entries: &mut ColumnEntries<'_>, metadata: &ColumnMetadata) {
        let mut numbers: Vec<f64> = self.missing_keys.iter().filter_map(|key| key.parse().ok()).collect();
        let mut texts = self.missing_keys.clone();
        for declared in &metadata.missing_values {
            match declared {
                DeclaredValue::Number(number) => numbers.push(*number),
                DeclaredValue::Text(text) => texts.push(normalize_name(text)),
            }
        }
        if numbers.is_empty() && texts.is_empty() && metadata.missing_ranges.is_empty() {
            return;
        }
        for entry in 0..entries.values.len() {
            let value = entries.values[entry];
            let is_missing = if value == TEXT_SENTINEL {
                texts.contains(&normalize_name(&entries.get_cell(entry).to_text()))
            } else {
                numbers.contains(&value) || metadata.missing_ranges.iter().any(|range| range.contains(&value))
            };
            if is_missing {
                entries.values[entry] = MISSING_SENTINEL;
            }
        }
    }
}

fn apply_recoding(entries: &mut ColumnEntries<'_>) {
    if entries.recoding == Recoding::default() {
        return;
    }
    for entry in 0..entries.values.len() {
        let value = entries.values[entry];
        let censored = parse_censored_value(entries.get_cell(entry)).filter(|_| !value.is_nan());
        if let Some((substitution, censored)) = entries.recoding.substitution.zip(censored) {
            entries.values[entry] = substitution.apply(value, censored.side);
        } else if entries.recoding.is_text_missing && value == TEXT_SENTINEL {
            entries.values[entry] = MISSING_SENTINEL;
        }
    }
}

/// Reads `m:ss` as seconds, unless the texts are ratios such as the titres 1:20 and 1:40, or stray cells.
fn convert_short_durations(entries: &mut ColumnEntries<'_>) {
    let mut texts_with_digits = entries
        .iter_texts()
        .filter(|text| text.contains(|character: char| character.is_ascii_digit()));
    if !texts_with_digits.all(|text| parse_duration(&text).is_some()) {
        return;
    }
    drop(texts_with_digits);
    let is_titre = |text: &str| matches!(text, "1:10" | "1:16" | "1:20" | "1:25" | "1:32" | "1:40" | "1:50");
    if entries.iter_texts().all(|text| is_titre(&text) || !text.contains(':')) {
        return;
    }
    if are_durations_outliers(entries) {
        return;
    }
    for entry in 0..entries.values.len() {
        if entries.values[entry] == TEXT_SENTINEL
            && let Some(seconds) = parse_duration(&entries.get_cell(entry).to_text())
        {
            entries.values[entry] = seconds;
        }
    }
}

/// Whether the column is mostly plain numbers, all far below its shortest duration. Swimming times around 1:00 are not.
fn are_durations_outliers(entries: &ColumnEntries<'_>) -> bool {
    const MIN_OUTLIER_RATIO: f64 = 3.0;
    let durations: Vec<f64> = entries.iter_texts().filter_map(|text| parse_duration(&text)).collect();
    let numbers = || entries.values.iter().filter(|value| value.is_finite());
    let max_number = numbers().copied().fold(0.0, f64::max);
    numbers().count() > durations.len()
        && durations
            .iter()
            .all(|&seconds| seconds > MIN_OUTLIER_RATIO * max_number)
}

/// Beside `+`, a dash is the negative result and not a missing value.
fn restore_minus_signs(entries: &mut ColumnEntries<'_>) {
    let is_plus =
        |text: Cow<'_, str>| text.starts_with('+') && text.chars().all(|sign| matches!(sign, '+' | '/' | '-'));
    if entries.iter_texts().take(MAX_SIGN_SAMPLE_COUNT).any(is_plus) {
        entries.restore_texts(|text| matches!(text, "-" | "–" | "—"));
    }
}

/// Beside plain numbers, 12% could be 12 or 0.12, so the rarer of the two kinds counts as text. A 0 fits both.
fn reject_mixed_percentages(entries: &mut ColumnEntries<'_>) {
    let is_percent = |entry: usize| is_percentage(entries.get_cell(entry));
    let is_plain =
        |entry: usize| entries.values[entry].is_finite() && entries.values[entry] != 0.0 && !is_percent(entry);
    let entry_indices = 0..entries.values.len();
    let is_plain_by_entry: Vec<bool> = entry_indices.clone().map(is_plain).collect();
    let is_percent_by_entry: Vec<bool> = entry_indices.map(is_percent).collect();
    let count_rows = |flags: &[bool]| {
        let rows = 0..entries.index.row_count();
        rows.filter(|&row| flags[entries.index.get_entry(row)]).count()
    };
    let is_rejected_by_entry = if count_rows(&is_plain_by_entry) < count_rows(&is_percent_by_entry) {
        is_plain_by_entry
    } else {
        is_percent_by_entry
    };
    for (value, is_rejected) in entries.values.iter_mut().zip(is_rejected_by_entry) {
        if is_rejected {
            *value = TEXT_SENTINEL;
        }
    }
}

/// Python's `None` is a missing number, but in a column without numbers it is a category.
fn mark_none_as_missing(entries: &mut ColumnEntries<'_>) {
    if !entries.values.iter().any(|value| value.is_finite()) {
        return;
    }
    for entry in 0..entries.values.len() {
        if entries.values[entry] == TEXT_SENTINEL && entries.get_cell(entry).to_text() == "None" {
            entries.values[entry] = MISSING_SENTINEL;
        }
    }
}
