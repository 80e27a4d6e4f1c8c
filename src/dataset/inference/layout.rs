//! Separates the data rows of a grid from its titles, header, notes and totals.

use std::ops::Range;

use super::cell_value::{CellValue, classify_cell, classify_text};
use super::dialect::PUNCTUATION_DELIMITERS;
use super::group_summaries::find_group_summaries;
use super::header::{TableStart, find_repeated_headers, find_table_start, is_units_row};
use super::preamble::{count_qualtrics_rows, has_row_names, is_single_r_column, is_survey_monkey_row};
use super::subtotal_rows::find_subtotal_rows;
use super::trailing_rows::find_trailing_rows;
use crate::dataset::batches::filter_in_batches;
use crate::dataset::cell::RawCell;
use crate::dataset::cell_store::CellStore;
use crate::dataset::error::ReadError;
use crate::dataset::options::{Delimiter, ReadOptions};

/// How many characters of a cell an error quotes.
const MAX_QUOTED_CHARACTERS: usize = 40;

/// The kind of file that a grid of undeclared cells came from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TextSourceKind {
    Delimited(Delimiter),
    Spreadsheet,
}

/// Where the table was found, and what was left out of it.
#[derive(Debug, Default)]
pub struct Layout {
    /// One for each column. A name may be empty or duplicated.
    pub names: Vec<String>,
    /// The variable labels of the first columns, if the file has a row of them.
    pub labels: Vec<String>,
    header_row_number: Option<u32>,
    last_row_number: u32,
    has_row_names: bool,
    title_row_count: usize,
    empty_row_count: usize,
    /// The row numbers in which `empty_row_count` was counted.
    scanned_row_numbers: Range<u32>,
    note_row_count: usize,
    pub summary_row_numbers: Vec<u32>,
    /// The rows of notes, units or repeated names that were not at the end.
    pub note_row_numbers: Vec<u32>,
    short_row_count: usize,
    /// The first line that another delimiter would make a row of the table.
    other_delimiter_row_number: Option<u32>,
    truncated_row_count: usize,
}

impl Layout {
    /// Sentences for the user.
    pub fn describe(&self) -> Vec<String> {
        let mut sentences = vec![match self.header_row_number {
            Some(row_number) => format!("The column names are in row {row_number}."),
            None => "There are no column names.".to_owned(),
        }];
        if self.has_row_names {
            sentences.push("The first column has no name, and holds row names as R writes them.".to_owned());
        }
        if !self.labels.is_empty() {
            sentences.push("The row under the names holds the variable labels of a Qualtrics export.".to_owned());
        }
        sentences.push(format!("The data end in row {}.", self.last_row_number));
        if let Some(first) = self.summary_row_numbers.iter().min() {
            let count = self.summary_row_numbers.len();
            sentences.push(format!("Summary rows left out: {count}. The first is row {first}."));
        }
        let mut describe_count = |description: &str, count: usize| {
            if count > 0 {
                sentences.push(format!("{description}: {count}."));
            }
        };
        describe_count("Title rows left out above the table", self.title_row_count);
        describe_count("Empty rows left out", self.empty_row_count);
        describe_count(
            "Lines of notes, units, repeated names or import IDs left out",
            self.note_row_count,
        );
        describe_count("Rows left out below the last row", self.truncated_row_count);
        describe_count(
            "Rows that end early, whose last cells count as missing",
            self.short_row_count,
        );
        sentences
    }

    /// Rows that the reader left out are absent from the store, as empty ones are, but are reported apart.
    pub fn discount_hidden_rows(&mut self, hidden_row_numbers: &[u32]) {
        let is_counted = |row_number: &&u32| self.scanned_row_numbers.contains(row_number);
        self.empty_row_count -= hidden_row_numbers.iter().filter(is_counted).count();
    }

    fn remove_summaries(&mut self, store: &mut CellStore, rows: Vec<usize>) {
        if rows.is_empty() {
            return;
        }
        self.summary_row_numbers
            .extend(rows.iter().map(|&row| store.get_row_number(row)));
        store.remove_rows(&rows);
    }

    /// Records a `row` below the header, and returns whether it is data.
    fn accept_row(&mut self, store: &CellStore, row: usize, origin: TextSourceKind) -> Result<bool, ReadError> {
        let width = self.names.len();
        let follows_header = self.header_row_number == Some(store.get_row_number(row) - 1);
        if follows_header && width > 1 && (is_units_row(store, row) || is_survey_monkey_row(store, row)) {
            return Ok(false);
        }
        let cell_count = store.get_cell_count(row);
        if cell_count == width {
            return Ok(true);
        }
        if origin == TextSourceKind::Spreadsheet {
            // A sheet has no delimiters to misplace, so extra cells are in unnamed columns.
            self.names.resize(width.max(cell_count), String::new());
            return Ok(true);
        }
        if cell_count > width {
            check_extra_cells(store, row, width)?;
            return Ok(true);
        }
        if cell_count == 1 && classify_cell(store.get_cell(row, 0)) == CellValue::Text {
            self.check_delimiter(store, row)?;
            return Ok(false);
        }
        if origin == TextSourceKind::Delimited(Delimiter::Space) {
            if !store.iter_row(row).any(|cell| classify_cell(cell).is_number()) {
                return Ok(false);
            }
            let row = store.get_row_number(row);
            return Err(ReadError::ShortRow { row, cell_count, width });
        }
        self.short_row_count += 1;
        Ok(true)
    }

    /// Rejects a `row` of one cell that another delimiter would make a row of the table. One odd line may be a note.
    fn check_delimiter(&mut self, store: &CellStore, row: usize) -> Result<(), ReadError> {
        let RawCell::Text(line) = store.get_cell(row, 0) else {
            return Ok(());
        };
        let row_number = store.get_row_number(row);
        if is_list_of_numbers(line) {
            return Err(ReadError::MixedDelimiters(
                self.other_delimiter_row_number.unwrap_or(row_number),
            ));
        }
        let Some(fields) = split_at_other_delimiter(line, self.names.len()) else {
            return Ok(());
        };
        match self.other_delimiter_row_number.replace(row_number) {
            Some(first_row_number) => Err(ReadError::MixedDelimiters(first_row_number)),
            None if has_types_of_adjacent_row(store, row, &fields) => Err(ReadError::MixedDelimiters(row_number)),
            None => Ok(()),
        }
    }
}

/// Removes every row of `store` that is not data. `starts_with_quote` refers to the text of a delimited file.
pub fn extract_table(
    store: &mut CellStore,
    origin: TextSourceKind,
    starts_with_quote: bool,
    options: &ReadOptions,
) -> Result<Layout, ReadError> {
    if store.row_count() == 0 {
        return Err(ReadError::Empty);
    }
    let start = if options.header.is_none() && starts_with_quote && is_single_r_column(store) {
        TableStart {
            row: 0,
            is_header: true,
        }
    } else {
        find_table_start(store, options.header)?
    };
    let mut layout = Layout {
        title_row_count: start.row,
        ..Layout::default()
    };
    if start.is_header {
        layout.header_row_number = Some(store.get_row_number(start.row));
        layout.names = read_texts(store, start.row);
        if let TextSourceKind::Delimited(delimiter) = origin {
            layout.has_row_names = has_row_names(store, start.row, delimiter, starts_with_quote);
        }
        if layout.has_row_names {
            layout.names.insert(0, String::new());
        }
    } else {
        layout.names = vec![String::new(); store.get_cell_count(start.row)];
    }
    let mut first_data_row = start.row + usize::from(start.is_header);
    if start.is_header
        && let qualtrics_row_count @ 1.. = count_qualtrics_rows(store, start.row)
    {
        layout.labels = read_texts(store, first_data_row);
        layout.note_row_count = qualtrics_row_count - 1;
        first_data_row += qualtrics_row_count;
    }
    if let Some(row_number) = options.last_row {
        let is_beyond = |&row: &usize| store.get_row_number(row) > row_number;
        layout.truncated_row_count = (0..store.row_count()).rev().take_while(is_beyond).count();
        store.truncate_rows(store.row_count() - layout.truncated_row_count);
        if store.row_count() <= first_data_row {
            return Err(match layout.truncated_row_count {
                0 => ReadError::NoRows,
                _ => ReadError::NoSuchLastRow(row_number),
            });
        }
    }
    let last_row = store.row_count() - 1;
    layout.scanned_row_numbers = store.get_row_number(start.row)..store.get_row_number(last_row);
    layout.empty_row_count = layout.scanned_row_numbers.len() - (last_row - start.row);

    let mut excluded_rows: Vec<usize> = (0..first_data_row).collect();
    let width = layout.names.len();
    let repeated_headers = if start.is_header && width > 1 {
        find_repeated_headers(store, start.row)
    } else {
        Vec::new()
    };
    let repeats_header = |row| repeated_headers.binary_search(&row).is_ok();
    let needs_check = |row| row == first_data_row || store.get_cell_count(row) != width || repeats_header(row);
    for row in filter_in_batches(first_data_row..store.row_count(), needs_check) {
        if repeats_header(row) || !layout.accept_row(store, row, origin)? {
            layout.note_row_count += 1;
            layout.note_row_numbers.push(store.get_row_number(row));
            excluded_rows.push(row);
        }
    }
    store.remove_rows(&excluded_rows);
    let keeps_every_row = options.last_row.is_some() && layout.truncated_row_count == 0;
    if !keeps_every_row {
        let subtotal_rows = find_subtotal_rows(store);
        layout.remove_summaries(store, subtotal_rows);
        let summary_rows = find_group_summaries(store);
        layout.remove_summaries(store, summary_rows);
    }
    if options.last_row.is_none() {
        let trailing = find_trailing_rows(store, layout.names.len())?;
        layout.note_row_count += store.row_count() - trailing.data_row_count - trailing.summary_rows.len();
        layout.remove_summaries(store, trailing.summary_rows);
        store.truncate_rows(trailing.data_row_count);
    }
    let last_row = store.row_count().checked_sub(1).ok_or(ReadError::NoRows)?;
    layout.last_row_number = store.get_row_number(last_row);
    Ok(layout)
}

/// Whether `line` has only numbers between spaces or punctuation marks, which no note does.
fn is_list_of_numbers(line: &[u8]) -> bool {
    let fields = line.split(|byte| *byte == b' ' || PUNCTUATION_DELIMITERS.contains(byte));
    let mut values = fields.filter(|field| !field.is_empty()).map(classify_text);
    values.clone().count() > 1 && values.all(CellValue::is_number)
}

/// The `width` fields into which a punctuation mark splits `line`, if one is a number and they are not as in prose.
fn split_at_other_delimiter(line: &[u8], width: usize) -> Option<Vec<CellValue>> {
    PUNCTUATION_DELIMITERS.iter().find_map(|&delimiter| {
        let fields = || line.split(|&byte| byte == delimiter);
        if fields().count() != width || fields().any(|field| field.starts_with(b" ")) {
            return None;
        }
        let values: Vec<CellValue> = fields().map(classify_text).collect();
        values.iter().any(|value| value.is_number()).then_some(values)
    })
}

/// Whether `fields` has a number or a text wherever the full row above or below `row` has, unless one is missing.
fn has_types_of_adjacent_row(store: &CellStore, row: usize, fields: &[CellValue]) -> bool {
    let is_compatible = |(cell, &field): (CellValue, &CellValue)| {
        cell == CellValue::Missing || field == CellValue::Missing || cell.is_number() == field.is_number()
    };
    [row.saturating_sub(1), row + 1].into_iter().any(|other| {
        other < store.row_count()
            && store.get_cell_count(other) == fields.len()
            && store.iter_row(other).map(classify_cell).zip(fields).all(is_compatible)
    })
}

fn read_texts(store: &CellStore, row: usize) -> Vec<String> {
    store
        .iter_row(row)
        .map(|cell| cell.to_text().replace(['\r', '\n'], " "))
        .collect()
}

fn check_extra_cells(store: &CellStore, row: usize, width: usize) -> Result<(), ReadError> {
    for (index, cell) in store.iter_row(row).enumerate().skip(width) {
        if !cell.is_blank() {
            return Err(ReadError::ExtraCell {
                row: store.get_row_number(row),
                column: index + 1,
                text: cell.to_text().chars().take(MAX_QUOTED_CHARACTERS).collect(),
                width,
            });
        }
    }
    Ok(())
}

/// For each of `names`, whether it is empty and its column has only missing cells.
pub fn find_empty_unnamed_columns(store: &CellStore, names: &[String]) -> Vec<bool> {
    let mut is_empty: Vec<bool> = names.iter().map(String::is_empty).collect();
    let mut empty_count = is_empty.iter().filter(|&&is_empty| is_empty).count();
    for row in 0..store.row_count() {
        if empty_count == 0 {
            break;
        }
        for (is_empty, cell) in is_empty.iter_mut().zip(store.iter_row(row)) {
            if *is_empty && classify_cell(cell) != CellValue::Missing {
                *is_empty = false;
                empty_count -= 1;
            }
        }
    }
    is_empty
}
