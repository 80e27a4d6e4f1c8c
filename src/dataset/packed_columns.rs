//! The columns of measurements in a long text file, which are stored by column at four bytes a cell.
//!
//! Fresh memory costs a browser about as much time as parsing does, and a packed column needs none for its numbers.

use hashbrown::HashSet;

use super::short_decimal::{DecimalBatch, ShortDecimal};
use super::sparse_vec::remove_elements;
use super::text_rows::{TextRow, TextRows};

/// How many rows decide which columns are packed.
pub(super) const PACKING_SAMPLE_ROW_COUNT: usize = 1000;
/// A column with fewer distinct cells is converted to a dictionary, at one byte a row.
const MIN_DISTINCT_COUNT: usize = 257;

/// For each row, its cell if that is a short decimal. Any other cell stays in its row.
pub(super) type PackedCells = Vec<Option<ShortDecimal>>;

#[derive(Debug, Default)]
pub(super) struct PackedColumns {
    /// By column index. It is empty if no column is packed.
    columns: Vec<Option<PackedCells>>,
    /// How many leading cells of each column belong to removed rows. Moving the others would take milliseconds.
    removed_count: usize,
}

impl PackedColumns {
    /// Packs those of the `sample` columns that have many distinct numbers.
    pub fn from_sample(sample: impl Iterator<Item = PackedCells>) -> Self {
        let mut columns: Vec<Option<PackedCells>> = sample
            .map(|cells| Some(cells).filter(|cells| is_varied(cells)))
            .collect();
        while columns.pop_if(|cells| cells.is_none()).is_some() {}
        Self {
            columns,
            removed_count: 0,
        }
    }

    /// The number of columns up to the last packed one.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    #[inline(always)]
    pub fn get_column(&self, column: usize) -> Option<&[Option<ShortDecimal>]> {
        Some(&self.columns.get(column)?.as_ref()?[self.removed_count..])
    }

    #[inline(always)]
    pub fn get_cell(&self, row: usize, column: usize) -> Option<ShortDecimal> {
        self.get_column(column)?[row]
    }

    /// Appends the cells of `rows`, which belong to `batch`.
    ///
    /// Sets the bit of each packed cell's column in the element of `packed_masks` that has the index of its row.
    #[inline(never)]
    pub fn push_rows(&mut self, batch: &TextRows, rows: &[TextRow], packed_masks: &mut [u64]) {
        if self.columns.is_empty() {
            return;
        }
        let runs: Vec<&[TextRow]> = rows.chunk_by(|row, next| row.field_count == next.field_count).collect();
        let mut decimals = DecimalBatch::EMPTY;
        for (column, cells) in self.iter_mut() {
            let first_row = cells.len();
            let mut first_index = 0;
            for run in &runs {
                batch.load_column(run, column, &mut decimals, first_index);
                first_index += run.len();
            }
            decimals.parse_into(rows.len(), cells);
            mark_packed_cells(packed_masks, &cells[first_row..], column);
        }
    }

    /// Removes the rows with these indices, which ascend.
    pub fn remove_rows(&mut self, rows: &[usize]) {
        let leading_count = (0..rows.len()).take_while(|&index| rows[index] == index).count();
        let indices: Vec<usize> = rows[leading_count..]
            .iter()
            .map(|row| self.removed_count + row)
            .collect();
        self.removed_count += leading_count;
        for (_, cells) in self.iter_mut() {
            remove_elements(cells, &indices);
        }
    }

    pub fn truncate_rows(&mut self, row_count: usize) {
        let cell_count = self.removed_count + row_count;
        for (_, cells) in self.iter_mut() {
            cells.truncate(cell_count);
        }
    }

    pub fn reserve_rows(&mut self, additional_count: usize) {
        for (_, cells) in self.iter_mut() {
            cells.reserve(additional_count);
        }
    }

    /// The packed columns with their indices, in ascending order.
    fn iter_mut(&mut self) -> impl Iterator<Item = (usize, &mut PackedCells)> {
        let columns = self.columns.iter_mut().enumerate();
        columns.filter_map(|(column, cells)| Some((column, cells.as_mut()?)))
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Option<ShortDecimal>]> {
        (0..self.width()).filter_map(|column| self.get_column(column))
    }

    pub fn count_bytes(&self) -> u64 {
        self.iter().map(|cells| size_of_val(cells) as u64).sum()
    }
}

/// Sets the bit `column` in each of `masks` whose element of `cells` is present.
#[inline(never)]
fn mark_packed_cells(masks: &mut [u64], cells: &[Option<ShortDecimal>], column: usize) {
    let column_bit = 1 << column;
    for (mask, cell) in masks.iter_mut().zip(cells) {
        *mask |= if cell.is_some() { column_bit } else { 0 };
    }
}

#[inline(never)]
fn is_varied(cells: &[Option<ShortDecimal>]) -> bool {
    let mut distinct_cells = HashSet::with_capacity(MIN_DISTINCT_COUNT);
    let mut decimals = cells.iter().flatten();
    decimals.any(|decimal| distinct_cells.insert(decimal) && distinct_cells.len() == MIN_DISTINCT_COUNT)
}
