//! The pass over the stored rows that gives each cell of some columns its first value.

use hashbrown::HashMap;

use super::batches::{BATCH_ROW_COUNT, split_into_batches};
use super::cell::RawCell;
use super::cell_store::{CellStore, EncodingBatch};
use super::column_values::{EntryIndex, MISSING_SENTINEL, TEXT_SENTINEL};
use super::inference::cell_value::{CellValue, classify_cell};
use super::inference::decimal::DecimalEvidence;
use super::recoding::{Recoding, parse_censored_value};
use super::short_decimal::ShortDecimal;
use super::text::trim_field;

/// One column during conversion.
pub(super) struct ColumnEntries<'a> {
    store: &'a CellStore,
    pub column: usize,
    pub recoding: Recoding,
    /// False if the format declares types, so that text is never parsed.
    parses_text: bool,
    entry_by_encoding: HashMap<&'a [u8], u8>,
    pub index: EntryIndex,
    /// Each entry's number, or a sentinel.
    pub values: Vec<f64>,
    pub evidence: DecimalEvidence,
    pub has_percentage: bool,
}

/// Fills `columns`, which are distinct and in ascending order, from one pass over `store`.
///
/// A pass for each column would miss the CPU cache at every row of a wide table.
// Inlined, this loop would have the browser optimize its large caller.
#[inline(never)]
pub(super) fn scan_columns<'a>(store: &'a CellStore, columns: &mut [ColumnEntries<'a>]) {
    let column_indices: Vec<usize> = columns.iter().map(|entries| entries.column).collect();
    let mut batches: Vec<EncodingBatch<'a>> = vec![[&[]; BATCH_ROW_COUNT]; columns.len()];
    for rows in split_into_batches(0..store.row_count()) {
        store.collect_encodings(rows.clone(), &column_indices, &mut batches);
        for (entries, batch) in columns.iter_mut().zip(&batches) {
            entries.append_rows(rows.start, &batch[..rows.len()]);
        }
    }
}

impl<'a> ColumnEntries<'a> {
    pub fn new(store: &'a CellStore, column: usize, recoding: Recoding, parses_text: bool) -> Self {
        Self {
            store,
            column,
            recoding,
            parses_text,
            entry_by_encoding: HashMap::new(),
            index: EntryIndex::Dictionary {
                entry_by_row: Vec::with_capacity(store.row_count()),
                first_rows: Vec::new(),
            },
            values: Vec::new(),
            evidence: DecimalEvidence::default(),
            has_percentage: false,
        }
    }

    pub fn get_cell(&self, entry: usize) -> RawCell<'a> {
        self.store.get_cell(self.index.get_first_row(entry), self.column)
    }

    /// A censored value that is to be replaced is classified as its limit.
    pub fn classify(&self, cell: RawCell<'_>) -> CellValue {
        let value = classify_cell(cell);
        if value == CellValue::Text && self.recoding.substitution.is_some() {
            return parse_censored_value(cell).map_or(value, |censored| censored.limit);
        }
        value
    }

    fn append_rows(&mut self, first_row: usize, encodings: &[&'a [u8]]) {
        let packed_cells = self.store.get_packed_column(self.column);
        // The encodings of a packed column do not identify its cells.
        let indexed_count = packed_cells.map_or_else(|| self.append_to_dictionary(encodings), |_| 0);
        if indexed_count == encodings.len() {
            return;
        }
        if let EntryIndex::Dictionary { entry_by_row, .. } = &self.index {
            let mut values = Vec::with_capacity(self.store.row_count());
            values.extend(entry_by_row.iter().map(|&entry| self.values[usize::from(entry)]));
            self.values = values;
            self.index = EntryIndex::Dense {
                row_count: self.store.row_count(),
            };
        }
        match packed_cells {
            Some(cells) => self.append_values(encodings, cells[first_row..].iter().copied()),
            None => self.parse_values(&encodings[indexed_count..]),
        }
    }

    /// Returns how many of `encodings` were appended before the dictionary was full.
    #[inline(never)]
    fn append_to_dictionary(&mut self, encodings: &[&'a [u8]]) -> usize {
        for (count, &encoding) in encodings.iter().enumerate() {
            let EntryIndex::Dictionary {
                entry_by_row,
                first_rows,
            } = &mut self.index
            else {
                return count;
            };
            if let Some(&entry) = self.entry_by_encoding.get(encoding) {
                entry_by_row.push(entry);
                continue;
            }
            let Ok(entry) = u8::try_from(first_rows.len()) else {
                return count;
            };
            first_rows.push(entry_by_row.len());
            entry_by_row.push(entry);
            self.entry_by_encoding.insert(encoding, entry);
            self.parse_values(&[encoding]);
        }
        encodings.len()
    }

    fn parse_values(&mut self, encodings: &[&[u8]]) {
        let parses_text = self.parses_text;
        // A short text is its own encoding, and the tags of other cells are not digits.
        let parse = |encoding: &&[u8]| parses_text.then(|| ShortDecimal::parse(encoding))?;
        self.append_values(encodings, encodings.iter().map(parse));
    }

    /// `decimals` has an element for each of `encodings`, which it replaces unless it is `None`.
    #[inline(never)]
    fn append_values(&mut self, encodings: &[&[u8]], decimals: impl Iterator<Item = Option<ShortDecimal>>) {
        let start = self.values.len();
        let mut values = std::mem::take(&mut self.values);
        values.resize(start + encodings.len(), MISSING_SENTINEL);
        for ((value, encoding), decimal) in values[start..].iter_mut().zip(encodings).zip(decimals) {
            if let Some(decimal) = decimal {
                self.evidence.record(decimal.into());
                *value = decimal.value();
            } else {
                *value = self.convert_other_cell(encoding);
            }
        }
        self.values = values;
    }

    #[cold]
    #[inline(never)]
    fn convert_other_cell(&mut self, encoding: &[u8]) -> f64 {
        let cell = self.store.decode_cell(encoding);
        if !self.parses_text {
            return match cell {
                RawCell::Number(number) if number.is_finite() => number,
                cell if cell.is_blank() => MISSING_SENTINEL,
                _ => TEXT_SENTINEL,
            };
        }
        self.has_percentage |= is_percentage(cell);
        let value = self.classify(cell);
        self.evidence.record(value);
        match value {
            CellValue::Missing => MISSING_SENTINEL,
            CellValue::Text => TEXT_SENTINEL,
            CellValue::Number { value, .. } | CellValue::Ambiguous { value, .. } => value,
        }
    }
}

pub(super) fn is_percentage(cell: RawCell<'_>) -> bool {
    matches!(cell, RawCell::Text(text) if trim_field(text).ends_with(b"%"))
}
