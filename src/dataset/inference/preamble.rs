//! Recognizes the headers that R and Qualtrics write.

use hashbrown::HashSet;

use super::cell_value::classify_cell;
use crate::dataset::cell::RawCell;
use crate::dataset::cell_store::CellStore;
use crate::dataset::options::Delimiter;

const SAMPLE_ROW_COUNT: usize = 1000;
/// Qualtrics labels these columns with their names, written with spaces.
const QUALTRICS_NAMES: [&str; 4] = ["ResponseId", "StartDate", "EndDate", "RecordedDate"];

/// Whether `store` is one name above rows that R's `write.table` numbered from 1.
pub fn is_single_r_column(store: &CellStore) -> bool {
    store.row_count() > 1
        && store.get_cell_count(0) == 1
        && store.get_cell_count(1) == 2
        && store.get_cell(1, 0).to_text() == "1"
}

/// Whether every row has one more cell than `header_row`, and starts with a unique name.
pub fn has_row_names(store: &CellStore, header_row: usize, delimiter: Delimiter, starts_with_quote: bool) -> bool {
    let width = store.get_cell_count(header_row) + 1;
    let rows = (header_row + 1..store.row_count()).take(SAMPLE_ROW_COUNT);
    let mut row_names = HashSet::new();
    let is_named_row = |row: usize| {
        store.get_cell_count(row) == width
            && !store.get_cell(row, 0).is_blank()
            && row_names.insert(store.get_cell(row, 0).to_text())
    };
    // A delimiter at the end of each row adds a cell too.
    if !rows.clone().all(is_named_row) || rows.clone().all(|row| store.get_cell(row, width - 1).is_blank()) {
        return false;
    }
    if starts_with_quote || matches!(delimiter, Delimiter::Tab | Delimiter::Semicolon | Delimiter::Pipe) {
        return true;
    }
    // So does an unquoted decimal comma, or a name such as "Lee, Ann". Row numbers and decimal points rule those out.
    let is_numbered = rows
        .clone()
        .all(|row| store.get_cell(row, 0).to_text().parse::<u32>().is_ok());
    let has_point = |cell: RawCell<'_>| cell.to_text().contains('.');
    is_numbered && (delimiter == Delimiter::Space || rows.flat_map(|row| store.iter_row(row)).any(has_point))
}

/// Counts the rows that Qualtrics adds under `header_row`: the questions and, in a text export, the import IDs.
pub fn count_qualtrics_rows(store: &CellStore, header_row: usize) -> usize {
    let label_row = header_row + 1;
    let import_row = header_row + 2;
    let is_import_id = |cell: RawCell<'_>| cell.to_text().starts_with("{\"ImportId\"");
    if import_row < store.row_count() && store.iter_row(import_row).any(is_import_id) {
        return 2;
    }
    if label_row >= store.row_count() {
        return 0;
    }
    let has_standard_label = store
        .iter_row(header_row)
        .zip(store.iter_row(label_row))
        .any(|(name, label)| {
            let name = name.to_text();
            QUALTRICS_NAMES.contains(&&*name) && label.to_text().replace(' ', "").eq_ignore_ascii_case(&name)
        });
    usize::from(has_standard_label)
}

/// Whether `row` is the second row of a SurveyMonkey export, which has each question's type and no respondent ID.
pub fn is_survey_monkey_row(store: &CellStore, row: usize) -> bool {
    let is_question_type = |cell: RawCell<'_>| matches!(&*cell.to_text(), "Response" | "Open-Ended Response");
    let has_number = store.iter_row(row).any(|cell| classify_cell(cell).is_number());
    store.get_cell(row, 0).is_blank() && !has_number && store.iter_row(row).any(is_question_type)
}
