//! A column, which converts its cells on first use.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, OnceLock};

use super::batches::filter_in_batches;
use super::categories::Categories;
use super::column_values::{ColumnType, ColumnValues, EntryIndex, EntryValues};
use super::conversion::{ConversionRequest, Converter};
use super::metadata::ColumnMetadata;
use super::missing_codes::find_suspected_codes;
use super::recoding::{Recoding, TextProfile};

/// Enough to show the user which texts count as missing.
const MAX_MISSING_TEXT_COUNT: usize = 8;

/// The fields and [`Self::text`] are cheap. Every other method converts the whole column, once.
#[derive(Debug)]
pub struct Column {
    pub name: String,
    pub metadata: ColumnMetadata,
    converter: Arc<Converter>,
    /// The index of this column's cell in a stored row.
    cell_index: usize,
    recoding: Recoding,
    values: OnceLock<ColumnValues>,
    categories: OnceLock<Option<Categories>>,
    suspected_codes: OnceLock<Vec<f64>>,
}

impl Column {
    pub(super) fn new(name: String, metadata: ColumnMetadata, converter: Arc<Converter>, cell_index: usize) -> Self {
        Self {
            name,
            metadata,
            converter,
            cell_index,
            recoding: Recoding::default(),
            values: OnceLock::new(),
            categories: OnceLock::new(),
            suspected_codes: OnceLock::new(),
        }
    }

    #[inline]
    fn values(&self) -> &ColumnValues {
        self.values
            .get_or_init(|| self.converter.convert_columns(&[self.build_request()]).remove(0))
    }

    fn build_request(&self) -> ConversionRequest<'_> {
        ConversionRequest {
            column: self.cell_index,
            metadata: &self.metadata,
            recoding: self.recoding,
        }
    }

    pub fn is_converted(&self) -> bool {
        self.values.get().is_some()
    }

    /// The memory of the numbers, which is 0 before conversion.
    pub(super) fn count_converted_bytes(&self) -> u64 {
        self.values.get().map_or(0, ColumnValues::count_bytes)
    }

    /// Converts `columns`, which are distinct, in file order and of one dataset. It is faster than using each in turn.
    pub(super) fn convert_together(columns: &[&Self]) {
        let Some(first) = columns.first() else { return };
        let requests: Vec<_> = columns.iter().map(|column| column.build_request()).collect();
        for (column, values) in columns.iter().zip(first.converter.convert_columns(&requests)) {
            _ = column.values.set(values);
        }
    }

    /// The same cells, converted with `recoding`.
    pub fn recode(&self, recoding: Recoding) -> Self {
        let converter = Arc::clone(&self.converter);
        Self {
            recoding,
            ..Self::new(self.name.clone(), self.metadata.clone(), converter, self.cell_index)
        }
    }

    pub fn recoding(&self) -> Recoding {
        self.recoding
    }

    pub fn collect_text_profile(&self) -> TextProfile {
        TextProfile::collect(self.values(), |row| self.text(row))
    }

    /// The first distinct texts that count as missing, apart from the empty one.
    pub fn list_missing_texts(&self) -> Vec<String> {
        let values = self.values();
        let mut texts: Vec<String> = Vec::new();
        if values.missing_count == 0 {
            return texts;
        }
        for entry in filter_in_batches(0..values.entries.len(), |entry| values.entries.get(entry).is_nan()) {
            let text = self.text(values.index.get_first_row(entry));
            if !text.is_empty() && texts.len() < MAX_MISSING_TEXT_COUNT && !texts.iter().any(|other| *other == text) {
                texts.push(text.into_owned());
            }
        }
        texts
    }

    pub fn row_count(&self) -> usize {
        self.converter.store.row_count()
    }

    pub fn column_type(&self) -> ColumnType {
        self.values().column_type
    }

    pub fn missing_count(&self) -> usize {
        self.values().missing_count
    }

    /// From the least to the greatest number. It is empty if the column has no numbers.
    pub fn range(&self) -> RangeInclusive<f64> {
        self.values().min..=self.values().max
    }

    /// The first row whose number depends on a decimal separator that the file does not determine.
    pub fn ambiguous_row(&self) -> Option<usize> {
        self.values().ambiguous_row
    }

    /// The cell as written, trimmed.
    pub fn text(&self, row: usize) -> Cow<'_, str> {
        self.converter.store.get_cell(row, self.cell_index).to_text()
    }

    /// NaN if the cell is missing, and infinite if it holds text.
    #[inline]
    pub fn number(&self, row: usize) -> f64 {
        self.values().get_value(row)
    }

    #[inline]
    pub fn is_missing(&self, row: usize) -> bool {
        self.number(row).is_nan()
    }

    /// The entries of `rows`, which ascend, if both are consecutive.
    fn find_entry_range(&self, rows: &[u32]) -> Option<Range<usize>> {
        let entries = *rows.first()? as usize..*rows.last()? as usize + 1;
        (matches!(self.values().index, EntryIndex::Dense { .. }) && entries.len() == rows.len()).then_some(entries)
    }

    /// The numbers of `rows`, which ascend, if they lie in memory as they are.
    pub fn get_slice(&self, rows: &[u32]) -> Option<&[f64]> {
        match &self.values().entries {
            EntryValues::Converted(numbers) => Some(&numbers[self.find_entry_range(rows)?]),
            EntryValues::Packed { .. } => None,
        }
    }

    /// Fills `output` with the numbers of `rows`, which ascend and are as many.
    pub fn gather(&self, rows: &[u32], output: &mut [f64]) {
        let values = self.values();
        if let Some(entries) = self.find_entry_range(rows) {
            values.entries.copy_to(entries.start, output);
            return;
        }
        for (number, &row) in output.iter_mut().zip(rows) {
            *number = values.get_value(row as usize);
        }
    }

    /// `None` if there are more than [`Categories::MAX_COUNT`].
    pub fn categories(&self) -> Option<&Categories> {
        self.categories
            .get_or_init(|| Categories::collect(self.values(), &self.metadata.value_labels, |row| self.text(row)))
            .as_ref()
    }

    /// The common missing-value codes, such as 99, that lie far from the column's other numbers.
    pub fn suspected_codes(&self) -> &[f64] {
        self.suspected_codes
            .get_or_init(|| find_suspected_codes(self.values(), &self.metadata.value_labels))
    }
}
