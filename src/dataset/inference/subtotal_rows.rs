//! Detects the rows that a spreadsheet's Subtotal command inserts, such as "North Count", by their "Grand Count".

use std::collections::BTreeSet;

use super::group_summaries::iter_end_rows;
use super::summary_labels::LABEL_COLUMN_COUNT;
use crate::dataset::batches::filter_in_batches;
use crate::dataset::cell::RawCell;
use crate::dataset::cell_store::CellStore;

/// The functions of Excel's command, as it writes them in a label.
const FUNCTION_NAMES: [&str; 10] = [
    "Total", "Count", "Average", "Max", "Min", "Product", "StdDev", "StdDevp", "Var", "Varp",
];

/// A label such as "North Total".
struct SubtotalLabel<'a> {
    group: &'a [u8],
    function_name: &'static str,
}

fn parse_subtotal_label(cell: RawCell<'_>) -> Option<SubtotalLabel<'_>> {
    let RawCell::Text(text) = cell else {
        return None;
    };
    let space_index = text.iter().rposition(|&byte| byte == b' ')?;
    let (group, last_word) = (&text[..space_index], &text[space_index + 1..]);
    let function_name = FUNCTION_NAMES.into_iter().find(|name| name.as_bytes() == last_word)?;
    Some(SubtotalLabel { group, function_name })
}

/// Whether the nearest value above or below `row`, in `column`, is the group of its `label`. "Colgate Total" is a case.
fn names_adjacent_group(store: &CellStore, row: usize, column: usize, label: &SubtotalLabel<'_>) -> bool {
    let is_value = |cell: &RawCell<'_>| {
        let is_other_function =
            |other: SubtotalLabel<'_>| other.group == label.group && other.function_name != label.function_name;
        !cell.is_blank() && !parse_subtotal_label(*cell).is_some_and(is_other_function)
    };
    let get_cell = |row| store.get_cell(row, column);
    let above = (0..row).rev().map(get_cell).find(is_value);
    let below = (row + 1..store.row_count()).map(get_cell).find(is_value);
    above
        .into_iter()
        .chain(below)
        .any(|cell| cell.to_text().as_bytes() == label.group)
}

/// Returns the indices of the groups' rows and the grand rows, in ascending order, whatever their numbers.
pub fn find_subtotal_rows(store: &CellStore) -> Vec<usize> {
    let mut grand_rows = Vec::new();
    let mut function_names = BTreeSet::new();
    let mut columns: BTreeSet<usize> = (0..LABEL_COLUMN_COUNT).collect();
    for row in iter_end_rows(store) {
        let mut labels = store.iter_row(row).map(parse_subtotal_label).enumerate();
        if let Some((column, Some(label))) = labels.find(|(_, label)| label.is_some())
            && label.group == b"Grand"
        {
            grand_rows.push(row);
            function_names.insert(label.function_name);
            columns.insert(column);
        }
    }
    if grand_rows.is_empty() {
        return Vec::new();
    }
    let has_label = |row: usize, column: usize| {
        parse_subtotal_label(store.get_cell(row, column)).is_some_and(|label| {
            function_names.contains(label.function_name) && names_adjacent_group(store, row, column, &label)
        })
    };
    let is_subtotal = |row: usize| columns.iter().any(|&column| has_label(row, column));
    let mut rows: BTreeSet<usize> = filter_in_batches(0..store.row_count(), is_subtotal).collect();
    if !rows.is_empty() {
        rows.extend(grand_rows);
    }
    rows.into_iter().collect()
}
