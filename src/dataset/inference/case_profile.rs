//! What a table's cases have in common, and a summary row or a tally often does not.

use super::cell_value::{CellValue, classify_cell};
use super::summary_labels::{LABEL_COLUMN_COUNT, parse_group_label, parse_label, read_label};
use crate::dataset::cell::RawCell;
use crate::dataset::cell_store::CellStore;

/// How many rows show what a column usually holds.
pub const SAMPLE_ROW_COUNT: usize = 1000;

#[derive(Clone, Copy, Default)]
struct ColumnProfile {
    filled_count: usize,
    /// The greatest absolute value.
    max_magnitude: f64,
}

pub struct CaseProfile {
    case_count: usize,
    columns: Vec<ColumnProfile>,
}

impl CaseProfile {
    /// `rows` are the indices of some cases.
    pub fn new(store: &CellStore, rows: impl Iterator<Item = usize>) -> Self {
        let mut case_count = 0;
        let mut columns: Vec<ColumnProfile> = Vec::new();
        for row in rows {
            case_count += 1;
            columns.resize(columns.len().max(store.get_cell_count(row)), ColumnProfile::default());
            for (column, cell) in columns.iter_mut().zip(store.iter_row(row)) {
                column.filled_count += usize::from(!cell.is_blank());
                column.max_magnitude = column.max_magnitude.max(read_magnitude(cell));
            }
        }
        Self { case_count, columns }
    }

    /// Takes those of the first rows for cases that have no summary's label.
    pub fn from_unlabelled_rows(store: &CellStore) -> Self {
        let has_label = |row: usize, column: usize| {
            // "M" and "N" are far more often a case's sex or answer than a mean or a count.
            let label = read_label(store, row, column);
            parse_group_label(store.get_cell(row, column)).is_some()
                || (label.len() > 1 && parse_label(&label).is_some())
        };
        let rows = 0..store.row_count().min(SAMPLE_ROW_COUNT);
        Self::new(
            store,
            rows.filter(|&row| !(0..LABEL_COLUMN_COUNT).any(|column| has_label(row, column))),
        )
    }

    /// Whether `row` lacks a cell that every case has.
    pub fn is_set_apart(&self, store: &CellStore, row: usize) -> bool {
        let cells = store.iter_row(row).chain(std::iter::repeat(RawCell::Missing));
        cells
            .zip(&self.columns)
            .any(|(cell, column)| column.filled_count == self.case_count && cell.is_blank())
    }

    /// Whether `row` has a number that is beyond every case's, or too precise to be a sum by chance.
    pub fn is_unlike(&self, store: &CellStore, row: usize) -> bool {
        self.is_exceeded(store, row, 1.0) || store.iter_row(row).any(|cell| read_magnitude(cell).fract() > 0.0)
    }

    /// Whether a number of `row` is more than `ratio` times the greatest that a case has in its column.
    pub fn is_exceeded(&self, store: &CellStore, row: usize, ratio: f64) -> bool {
        let mut cells = store.iter_row(row).zip(&self.columns);
        cells.any(|(cell, column)| read_magnitude(cell) > ratio * column.max_magnitude)
    }
}

/// The absolute value of `cell`, or 0 if it is no number.
fn read_magnitude(cell: RawCell<'_>) -> f64 {
    match classify_cell(cell) {
        CellValue::Number { value, .. } | CellValue::Ambiguous { value, .. } => value.abs(),
        CellValue::Missing | CellValue::Text => 0.0,
    }
}
