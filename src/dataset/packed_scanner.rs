//! The pass over a packed column, whose cells serve as its numbers unless a rule would change them.

use std::ops::Range;
use std::sync::Arc;

use super::batches::{BATCH_ROW_COUNT, split_into_batches};
use super::cell::RawCell;
use super::cell_store::CellStore;
use super::column_values::{ColumnValues, EntryIndex, EntryValues, ValueSummary};
use super::inference::cell_value::{CellValue, classify_cell};
use super::inference::decimal::DecimalEvidence;
use super::short_decimal::ShortDecimal;

pub(super) struct PackedScan {
    /// They take each separator as the decimal one.
    pub values: ColumnValues,
    pub evidence: DecimalEvidence,
}

/// `None` unless `column` is packed, and each of its cells is a short decimal or missing.
// Inlined, this loop would have the browser optimize its large caller.
#[inline(never)]
pub(super) fn scan_packed_column(store: &Arc<CellStore>, column: usize) -> Option<PackedScan> {
    let cells = store.get_packed_column(column)?;
    let entries = EntryValues::Packed {
        store: Arc::clone(store),
        column,
    };
    let mut summary = ValueSummary::EMPTY;
    let mut buffer = [0.0; BATCH_ROW_COUNT];
    for rows in split_into_batches(0..cells.len()) {
        if let Some(extremes) = ShortDecimal::find_extremes(&cells[rows.clone()]) {
            summary = summary.include_numbers(&extremes)?;
            continue;
        }
        let values = &mut buffer[..rows.len()];
        entries.copy_to(rows.start, values);
        let previous_missing_count = summary.missing_count;
        summary = summary.include_numbers(values)?;
        if summary.missing_count > previous_missing_count && !are_unpacked_cells_missing(store, column, rows) {
            return None;
        }
    }
    let index = EntryIndex::Dense { row_count: cells.len() };
    Some(PackedScan {
        values: ColumnValues::from_summary(index, entries, summary, None),
        evidence: collect_evidence(cells),
    })
}

#[inline(never)]
fn collect_evidence(cells: &[Option<ShortDecimal>]) -> DecimalEvidence {
    let mut evidence = DecimalEvidence::default();
    let mut recorded_kinds = 0;
    for batch in cells.chunks(BATCH_ROW_COUNT) {
        let kinds = find_kinds(batch);
        if kinds & !recorded_kinds != 0 {
            record_batch(&mut evidence, batch);
            recorded_kinds |= kinds;
        }
    }
    if evidence.depends_on_values() {
        for batch in cells.chunks(BATCH_ROW_COUNT) {
            record_batch(&mut evidence, batch);
        }
    }
    evidence
}

// A browser optimizes a function between calls, so the hot code must return often.
#[inline(never)]
fn find_kinds(cells: &[Option<ShortDecimal>]) -> u32 {
    cells
        .iter()
        .fold(0, |kinds, &cell| kinds | ShortDecimal::get_kind_bit(cell))
}

#[inline(never)]
fn record_batch(evidence: &mut DecimalEvidence, cells: &[Option<ShortDecimal>]) {
    for &decimal in cells.iter().flatten() {
        evidence.record(decimal.into());
    }
}

#[inline(never)]
fn are_unpacked_cells_missing(store: &CellStore, column: usize, rows: Range<usize>) -> bool {
    rows.map(|row| store.get_cell(row, column))
        .all(|cell| matches!(cell, RawCell::Decimal(_)) || classify_cell(cell) == CellValue::Missing)
}
