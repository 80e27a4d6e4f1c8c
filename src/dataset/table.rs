//! The result of reading a file.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::column::Column;
use super::conversion::Converter;
use super::error::ReadError;
use super::limits::MAX_ROW_COUNT;
use super::options::Dialect;
use super::sheet_options::SheetSummary;
use super::text::normalize_name;

#[derive(Debug)]
pub struct Dataset {
    pub columns: Vec<Column>,
    /// The count of rows within the table in which every cell is empty. They are not stored.
    pub blank_rows: usize,
    /// How the file was read and what was left out, in sentences.
    pub import_notes: Vec<String>,
    /// `None` unless the file is delimited text.
    pub dialect: Option<Dialect>,
    converter: Arc<Converter>,
    checksum: u32,
    row_indices: Mutex<Weak<Vec<u32>>>,
}

impl Dataset {
    /// `converter` holds the data rows and no others.
    pub(super) fn new(converter: Arc<Converter>, columns: Vec<Column>, checksum: u32) -> Result<Self, ReadError> {
        let store = &converter.store;
        if store.row_count() == 0 {
            return Err(ReadError::NoRows);
        }
        if store.row_count() > MAX_ROW_COUNT {
            return Err(ReadError::TooManyRows);
        }
        Ok(Self {
            columns,
            blank_rows: 0,
            import_notes: Vec::new(),
            dialect: None,
            converter,
            checksum,
            row_indices: Mutex::default(),
        })
    }

    pub fn row_count(&self) -> usize {
        self.converter.store.row_count()
    }

    /// The index of every row. All callers share one vector for as long as any of them holds it.
    pub fn list_row_indices(&self) -> Arc<Vec<u32>> {
        let mut shared = self.row_indices.lock().unwrap_or_else(PoisonError::into_inner);
        let indices = shared
            .upgrade()
            .unwrap_or_else(|| Arc::new((0..self.row_count() as u32).collect()));
        *shared = Arc::downgrade(&indices);
        indices
    }

    /// The number in the file of the row with index `row`, as a spreadsheet shows it.
    pub fn get_row_number(&self, row: usize) -> u32 {
        self.converter.store.get_row_number(row)
    }

    /// The column named `name` or, failing that, the only one whose name differs from it in case or spacing.
    pub fn column(&self, name: &str) -> Option<&Column> {
        if let Some(column) = self.columns.iter().find(|column| column.name == name) {
            return Some(column);
        }
        let key = normalize_name(name);
        let mut matches = self.columns.iter().filter(|column| normalize_name(&column.name) == key);
        let column = matches.next()?;
        if matches.next().is_some() {
            return None;
        }
        Some(column)
    }

    /// Converts in one pass the columns for whose index `is_needed` holds, ahead of their first use.
    pub fn convert_columns(&self, is_needed: impl Fn(usize) -> bool) {
        // This bounds the scanner's buffers, whatever the width of the file.
        const MAX_COLUMNS_PER_PASS: usize = 64;
        let indices = (0..self.columns.len()).filter(|&index| is_needed(index));
        let columns = indices.map(|index| &self.columns[index]);
        let unconverted: Vec<&Column> = columns.filter(|column| !column.is_converted()).collect();
        unconverted
            .chunks(MAX_COLUMNS_PER_PASS)
            .for_each(Column::convert_together);
    }

    /// Converts a few more columns that no analysis has asked for, and returns whether it did.
    ///
    /// It leaves a wide file alone, and stops before the numbers take much more memory than the stored cells.
    pub fn convert_next_columns(&self) -> bool {
        const MAX_COLUMN_COUNT: usize = 64;
        /// About 25 ms of work, which a new request may have to wait for.
        const MAX_CELL_COUNT: usize = 1_000_000;
        const MAX_TOTAL_BYTES: u64 = 64 << 20;
        const MAX_BYTES_PER_STORED_BYTE: f64 = 1.25;
        if self.columns.len() > MAX_COLUMN_COUNT {
            return false;
        }
        let proportional_bytes = MAX_BYTES_PER_STORED_BYTE * self.converter.store.byte_count() as f64;
        let used_bytes: u64 = self.columns.iter().map(Column::count_converted_bytes).sum();
        let available_bytes = MAX_TOTAL_BYTES
            .min(proportional_bytes as u64)
            .saturating_sub(used_bytes);
        let cell_count = MAX_CELL_COUNT.min(available_bytes as usize / size_of::<f64>());
        let unconverted = self.columns.iter().filter(|column| !column.is_converted());
        let columns: Vec<&Column> = unconverted.take(cell_count / self.row_count()).collect();
        Column::convert_together(&columns);
        !columns.is_empty()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint {
            checksum: self.checksum,
            row_count: self.row_count(),
        }
    }
}

/// Identifies a dataset. It is displayed as in `09c4e1f7-120`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint {
    /// A hash of the cells of the file or sheet. Encoding, delimiter, quoting and line endings do not affect it.
    pub checksum: u32,
    pub row_count: usize,
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:08x}-{}", self.checksum, self.row_count)
    }
}

/// A workbook lists its sheets even if the chosen one cannot be read.
#[derive(Debug, Clone)]
pub struct ReadResult {
    pub sheets: Vec<String>,
    /// The sheet that `dataset` was read from.
    pub sheet: Option<String>,
    pub sheet_summary: SheetSummary,
    pub dataset: Result<Arc<Dataset>, ReadError>,
}

impl From<Result<Dataset, ReadError>> for ReadResult {
    fn from(dataset: Result<Dataset, ReadError>) -> Self {
        Self {
            sheets: Vec::new(),
            sheet: None,
            sheet_summary: SheetSummary::default(),
            dataset: dataset.map(Arc::new),
        }
    }
}
