//! The converted numbers of one column.

use std::ops::Range;
use std::sync::Arc;

use super::batches::split_into_batches;
use super::cell_store::CellStore;
use super::short_decimal::ShortDecimal;
use crate::stats::extremes::Extremes;

/// The value of a missing cell.
pub(super) const MISSING_SENTINEL: f64 = f64::NAN;
/// The value of a cell that holds text.
pub(super) const TEXT_SENTINEL: f64 = f64::INFINITY;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnType {
    Empty,
    Numbers,
    /// At least as many numbers as texts. `row` is the index of the first text.
    MostlyNumbers {
        row: usize,
    },
    Text,
}

/// Maps rows to entries, each of which is converted once.
#[derive(Debug)]
pub(super) enum EntryIndex {
    /// Each row is an entry.
    Dense { row_count: usize },
    /// Each distinct cell is an entry, in order of first occurrence. There are at most 256.
    Dictionary {
        entry_by_row: Vec<u8>,
        first_rows: Vec<usize>,
    },
}

impl EntryIndex {
    pub fn row_count(&self) -> usize {
        match self {
            Self::Dense { row_count } => *row_count,
            Self::Dictionary { entry_by_row, .. } => entry_by_row.len(),
        }
    }

    #[inline]
    pub fn get_entry(&self, row: usize) -> usize {
        match self {
            Self::Dense { .. } => row,
            Self::Dictionary { entry_by_row, .. } => entry_by_row[row].into(),
        }
    }

    #[inline]
    pub fn get_first_row(&self, entry: usize) -> usize {
        match self {
            Self::Dense { .. } => entry,
            Self::Dictionary { first_rows, .. } => first_rows[entry],
        }
    }
}

/// Each entry's number, or a sentinel.
#[derive(Debug)]
pub(super) enum EntryValues {
    Converted(Vec<f64>),
    /// A packed column of `store`, whose other cells are all missing. Its index is dense.
    Packed {
        store: Arc<CellStore>,
        column: usize,
    },
}

impl EntryValues {
    #[inline]
    pub fn get(&self, entry: usize) -> f64 {
        match self {
            Self::Converted(values) => values[entry],
            Self::Packed { store, column } => ShortDecimal::decode_value(get_packed_cells(store, *column)[entry]),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Converted(values) => values.len(),
            Self::Packed { store, .. } => store.row_count(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = f64> {
        (0..self.len()).map(|entry| self.get(entry))
    }

    /// Fills `output` with the values from `first_entry` on.
    pub fn copy_to(&self, first_entry: usize, output: &mut [f64]) {
        let entries = first_entry..first_entry + output.len();
        match self {
            Self::Converted(values) => output.copy_from_slice(&values[entries]),
            Self::Packed { store, column } => {
                ShortDecimal::decode_values(&get_packed_cells(store, *column)[entries], output)
            }
        }
    }
}

#[inline(always)]
fn get_packed_cells(store: &CellStore, column: usize) -> &[Option<ShortDecimal>] {
    store.get_packed_column(column).expect("the column is packed")
}

#[derive(Debug)]
pub(super) struct ColumnValues {
    pub index: EntryIndex,
    pub entries: EntryValues,
    pub column_type: ColumnType,
    pub missing_count: usize,
    pub min: f64,
    pub max: f64,
    pub ambiguous_row: Option<usize>,
}

/// The extremes and counts of a column's values, while they are collected.
#[derive(Clone, Copy)]
pub(super) struct ValueSummary {
    extremes: Extremes,
    pub missing_count: usize,
    text_count: usize,
    first_text_row: Option<usize>,
}

impl ValueSummary {
    pub const EMPTY: Self = Self {
        extremes: Extremes::EMPTY,
        missing_count: 0,
        text_count: 0,
        first_text_row: None,
    };

    /// Includes `values`, which are numbers or missing. Returns `None` if one is a text.
    // A browser optimizes a function between calls, so the hot code must return often.
    #[inline(never)]
    pub fn include_numbers(mut self, values: &[f64]) -> Option<Self> {
        self.extremes = self.extremes.include(values);
        self.missing_count += values.iter().filter(|value| value.is_nan()).count();
        (self.extremes.max != TEXT_SENTINEL).then_some(self)
    }

    #[inline(never)]
    fn include(mut self, rows: Range<usize>, index: &EntryIndex, entries: &[f64]) -> Self {
        if let EntryIndex::Dense { .. } = index
            && let Some(summary) = self.include_numbers(&entries[rows.clone()])
        {
            return summary;
        }
        for row in rows {
            let value = entries[index.get_entry(row)];
            if value.is_finite() {
                self.extremes = self.extremes.include_value(value);
            } else if value == TEXT_SENTINEL {
                self.text_count += 1;
                self.first_text_row.get_or_insert(row);
            } else {
                self.missing_count += 1;
            }
        }
        self
    }
}

impl ColumnValues {
    // Inlined, this loop would have the browser optimize its large caller.
    #[inline(never)]
    pub fn new(index: EntryIndex, entries: Vec<f64>, ambiguous_row: Option<usize>) -> Self {
        let mut summary = ValueSummary::EMPTY;
        for rows in split_into_batches(0..index.row_count()) {
            summary = summary.include(rows, &index, &entries);
        }
        Self::from_summary(index, EntryValues::Converted(entries), summary, ambiguous_row)
    }

    pub fn from_summary(
        index: EntryIndex,
        entries: EntryValues,
        summary: ValueSummary,
        ambiguous_row: Option<usize>,
    ) -> Self {
        let ValueSummary {
            extremes: Extremes { min, max },
            missing_count,
            text_count,
            first_text_row,
        } = summary;
        let number_count = index.row_count() - missing_count - text_count;
        let column_type = match first_text_row {
            None if number_count == 0 => ColumnType::Empty,
            None => ColumnType::Numbers,
            Some(row) if number_count >= text_count => ColumnType::MostlyNumbers { row },
            Some(_) => ColumnType::Text,
        };
        Self {
            index,
            entries,
            column_type,
            missing_count,
            min,
            max,
            ambiguous_row,
        }
    }

    pub fn count_bytes(&self) -> u64 {
        let index_bytes = match &self.index {
            EntryIndex::Dense { .. } => 0,
            EntryIndex::Dictionary { entry_by_row, .. } => entry_by_row.len(),
        };
        let entry_bytes = match &self.entries {
            EntryValues::Converted(values) => size_of_val(values.as_slice()),
            EntryValues::Packed { .. } => 0,
        };
        (index_bytes + entry_bytes) as u64
    }

    #[inline]
    pub fn get_value(&self, row: usize) -> f64 {
        self.entries.get(self.index.get_entry(row))
    }
}
