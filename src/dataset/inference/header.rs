//! Finds the column names among the first rows.

use hashbrown::HashMap;

use super::cell_value::{CellValue, classify_cell};
use crate::dataset::batches::filter_in_batches;
use crate::dataset::cell::RawCell;
use crate::dataset::cell_store::CellStore;
use crate::dataset::error::ReadError;
use crate::dataset::text::trim_field;

const SAMPLE_ROW_COUNT: usize = 100;
/// Notes such as "Year, 2024" can be mistaken for the rows of a table of up to this width.
const MAX_NARROW_WIDTH: usize = 3;
/// The greatest row index at which a narrow table is looked for below such notes.
const MAX_NARROW_TABLE_START: usize = 7;
/// In a single column, more lines of text than this above the first number are data and not titles.
const MAX_SINGLE_COLUMN_TITLE_COUNT: usize = 4;

/// The first row of the table.
pub struct TableStart {
    pub row: usize,
    pub is_header: bool,
}

/// The classified cells of one row.
struct RowProfile {
    row_number: u32,
    filled_count: usize,
    number_count: usize,
    is_text: Vec<bool>,
    is_number: Vec<bool>,
    is_units: bool,
}

impl RowProfile {
    fn new(store: &CellStore, row: usize) -> Self {
        let values: Vec<CellValue> = store.iter_row(row).map(classify_cell).collect();
        Self {
            row_number: store.get_row_number(row),
            filled_count: values.iter().filter(|&&value| value != CellValue::Missing).count(),
            number_count: values.iter().filter(|value| value.is_number()).count(),
            is_text: values.iter().map(|&value| value == CellValue::Text).collect(),
            is_number: values.iter().map(|value| value.is_number()).collect(),
            is_units: is_units_row(store, row),
        }
    }
}

struct DialectSample {
    rows: Vec<RowProfile>,
    /// The most filled cells in a row of the second half, which is below any titles.
    width: usize,
}

impl DialectSample {
    fn new(store: &CellStore) -> Self {
        let row_count = store.row_count().min(SAMPLE_ROW_COUNT);
        let rows: Vec<RowProfile> = (0..row_count).map(|row| RowProfile::new(store, row)).collect();
        let width = rows[row_count / 2..]
            .iter()
            .map(|row| row.filled_count)
            .max()
            .unwrap_or(0);
        Self { rows, width }
    }

    fn is_wide(&self, row: usize) -> bool {
        2 * self.rows[row].filled_count > self.width
    }

    fn is_data(&self, row: usize) -> bool {
        self.is_wide(row) && self.rows[row].number_count > 0
    }

    fn is_header_candidate(&self, row: usize) -> bool {
        self.is_wide(row) && self.rows[row].number_count == 0 && (row == 0 || !self.rows[row].is_units)
    }

    fn has_text_above_number(&self, row: usize) -> bool {
        let Some(next_row) = self.rows.get(row + 1) else {
            return false;
        };
        let mut pairs = self.rows[row].is_text.iter().zip(&next_row.is_number);
        pairs.any(|(&is_text, &is_number)| is_text && is_number)
    }

    /// The header of a narrow table that an empty row separates from notes above it.
    fn find_header_after_notes(&self) -> Option<usize> {
        if self.width > MAX_NARROW_WIDTH {
            return None;
        }
        (1..self.rows.len().min(MAX_NARROW_TABLE_START + 1)).find(|&row| {
            let follows_empty_row = self.rows[row].row_number > self.rows[row - 1].row_number + 1;
            let follows_table = row > 2 && self.is_data(row - 1) && self.is_data(row - 2);
            follows_empty_row
                && !follows_table
                && self.is_header_candidate(row)
                && self.rows[row].filled_count >= self.width
                && self.has_text_above_number(row)
        })
    }

    fn find_first_table_row(&self) -> usize {
        let start = self.find_header_after_notes().unwrap_or(0);
        let data_row = (start..self.rows.len()).find(|&row| self.is_data(row));
        let end = data_row.unwrap_or(self.rows.len());
        let candidates: Vec<usize> = (start..end).filter(|&row| self.is_header_candidate(row)).collect();
        let find_candidate = |max_absent_count: usize| {
            candidates
                .iter()
                .find(|&&row| self.rows[row].filled_count + max_absent_count >= self.width)
        };
        // One name may be absent, as above the row labels that R and pandas write.
        let find_partial_header = || find_candidate(usize::from(self.width > 2)).or(candidates.first());
        let header_row = match data_row {
            // In a single column, a title is as wide as the name below it.
            Some(row) if self.width == 1 && row <= MAX_SINGLE_COLUMN_TITLE_COUNT => candidates.last(),
            Some(_) => find_candidate(0).or_else(find_partial_header),
            None => find_partial_header(),
        };
        header_row.copied().or(data_row).unwrap_or(0)
    }
}

/// `store` is not empty. `header_override` is [`crate::dataset::ReadOptions::header`].
pub fn find_table_start(store: &CellStore, header_override: Option<u32>) -> Result<TableStart, ReadError> {
    if let Some(row_number @ 1..) = header_override {
        let row = (0..store.row_count()).find(|&row| store.get_row_number(row) == row_number);
        let row = row.ok_or(ReadError::NoSuchHeader(row_number))?;
        return Ok(TableStart { row, is_header: true });
    }
    let sample = DialectSample::new(store);
    let row = sample.find_first_table_row();
    let profile = &sample.rows[row];
    if header_override == Some(0) {
        return Ok(TableStart { row, is_header: false });
    }
    if profile.number_count == 0 || sample.has_text_above_number(row) {
        return Ok(TableStart { row, is_header: true });
    }
    if profile.number_count == profile.filled_count {
        return Ok(TableStart { row, is_header: false });
    }
    Err(ReadError::AmbiguousHeader(profile.row_number))
}

/// Whether every filled cell of `row` is in brackets, as in "(kg)".
pub fn is_units_row(store: &CellStore, row: usize) -> bool {
    store.iter_row(row).all(|cell| match cell {
        RawCell::Missing => true,
        RawCell::Number(_) | RawCell::Decimal(_) => false,
        RawCell::Text(text) => matches!(trim_field(text), [] | [b'(' | b'[', .., b')' | b']']),
    })
}

/// Adds the spreadsheet column letters to names that are empty or duplicated.
pub fn make_names_unique(names: &[String]) -> Vec<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    let mut unique_names = Vec::new();
    for (index, name) in names.iter().enumerate() {
        if name.is_empty() {
            unique_names.push(format!("Column {}", format_column_letters(index)));
        } else if counts[name.as_str()] > 1 {
            unique_names.push(format!("{name} ({})", format_column_letters(index)));
        } else {
            unique_names.push(name.clone());
        }
    }
    unique_names
}

fn format_column_letters(index: usize) -> String {
    const LETTER_COUNT: usize = 26;
    let mut letters = String::new();
    if index >= LETTER_COUNT {
        letters = format_column_letters(index / LETTER_COUNT - 1);
    }
    letters.push(char::from(b'A' + (index % LETTER_COUNT) as u8));
    letters
}

/// The rows that repeat `header_row`, as batches do that were pasted one under another.
///
/// There are none if a name is also a value in its column, as in a table of yes and no that has no names.
pub fn find_repeated_headers(store: &CellStore, header_row: usize) -> Vec<usize> {
    let rows = header_row + 1..store.row_count();
    // A packed cell is a number, so most rows of a long file need not be read.
    let packed_cells = (0..store.get_cell_count(header_row)).find_map(|column| store.get_packed_column(column));
    // The first name may follow the byte-order mark of a joined file.
    let second_name = store.get_cell(header_row, 1);
    let is_repeat = |row: usize| {
        packed_cells.is_none_or(|cells| cells[row] == cells[header_row])
            && store.get_cell(row, 1) == second_name
            && are_rows_equal(store, row, header_row)
    };
    let repeats: Vec<usize> = filter_in_batches(rows.clone(), is_repeat).collect();
    let holds_name = |row: usize| {
        let mut pairs = store.iter_row(row).zip(store.iter_row(header_row));
        pairs.any(|(cell, name)| cell == name && !name.is_blank())
    };
    if repeats.is_empty() || rows.filter(|row| repeats.binary_search(row).is_err()).any(holds_name) {
        return Vec::new();
    }
    repeats
}

#[inline(never)]
fn are_rows_equal(store: &CellStore, row: usize, other: usize) -> bool {
    let iter_texts = |row| store.iter_row(row).map(RawCell::to_text);
    iter_texts(row).eq(iter_texts(other))
}
