//! A preview of a dataset, in which the user can check how it was read.

use std::ops::Range;
use std::sync::Arc;

use super::messages::format_first_names;
use crate::dataset::{Column, ColumnType, Dataset, parse_duration};
use crate::report::{Block, Cell, Number, Row, Table};
use crate::row;
use crate::tools::common::format::{format_count, quote_text, truncate_text};

/// A wider table would stall the page, and nobody would scroll to its end.
const MAX_PREVIEW_COLUMN_COUNT: usize = 40;
/// More category names would not fit in one line of a table.
const MAX_LISTED_CATEGORY_COUNT: usize = 5;
/// How many rows are searched for a number that shows how its column was read.
const EXAMPLE_SEARCH_ROW_COUNT: usize = 200;
/// A variable label follows its name.
const LABEL_CELL_INDEX: usize = 1;
const COLUMNS_PER_TABLE_PAGE: u64 = 12;
/// Converting more cells for the table of columns would delay the result, so the table is filled in afterwards.
const MAX_EAGER_CELL_COUNT: usize = 100_000;
const ROWS_PER_TABLE_PAGE: u64 = 5;

/// `file_name` is `None` for the simulated example.
pub fn build_preview(dataset: &Arc<Dataset>, file_name: Option<&str>) -> Vec<Block> {
    let size = format!(
        "{} and {}.",
        format_count(dataset.row_count() as u64, "row"),
        format_count(dataset.columns.len() as u64, "column")
    );
    let mut blocks = Vec::new();
    if let Some(name) = file_name {
        let notes = dataset.import_notes.join(" ");
        blocks.push(Block::Heading(format!("Your data: {name}")));
        blocks.push(Block::Paragraph(format!(
            "{size} {notes} The file stays on this device."
        )));
    } else {
        blocks.push(Block::Heading("The simulated example".to_owned()));
        blocks.push(Block::Paragraph(format!(
            "{size} No real person or thing is behind them."
        )));
    }
    blocks.push(build_column_table(Arc::clone(dataset)));
    blocks.push(build_row_table(Arc::clone(dataset), file_name.is_none()));
    blocks
}

fn build_column_table(dataset: Arc<Dataset>) -> Block {
    let column_count = dataset.columns.len() as u64;
    let has_labels = dataset.columns.iter().any(|column| column.metadata.label.is_some());
    let mut headers = vec!["Name", "Type", "Missing", "Values", "Read as"];
    if has_labels {
        headers.insert(LABEL_CELL_INDEX, "Label");
    }
    let table = Table::new("columns", "Columns", &headers);
    let first_columns = &dataset.columns[..column_count.min(COLUMNS_PER_TABLE_PAGE) as usize];
    let unconverted_count = first_columns.iter().filter(|column| !column.is_converted()).count();
    let is_slow = unconverted_count * dataset.row_count() > MAX_EAGER_CELL_COUNT;
    let placeholder_rows = first_columns
        .iter()
        .map(|column| build_placeholder_row(column, headers.len()))
        .collect();
    let compute_rows = move |indices: Range<u64>| {
        dataset.convert_columns(|index| indices.contains(&(index as u64)));
        let summarize = |index| build_column_summary(&dataset, &dataset.columns[index as usize], has_labels);
        indices.map(summarize).collect()
    };
    let table = if is_slow {
        table.with_deferred_rows(column_count, placeholder_rows, compute_rows)
    } else {
        table.paged(column_count, COLUMNS_PER_TABLE_PAGE, 0, compute_rows)
    };
    Block::Table(table.into())
}

fn build_placeholder_row(column: &Column, cell_count: usize) -> Row {
    let mut row = row![column.name.as_str()];
    row.cells.resize(cell_count, Cell::from("…"));
    row
}

fn build_column_summary(dataset: &Dataset, column: &Column, has_labels: bool) -> Row {
    let type_name = match column.column_type() {
        ColumnType::Empty => "empty",
        ColumnType::Numbers => "numbers",
        ColumnType::MostlyNumbers { .. } => "numbers and text",
        ColumnType::Text => "text",
    };
    let missing_count = Number::Count((column.missing_count() + dataset.blank_rows) as u64);
    let mut summary = row![
        column.name.as_str(),
        type_name,
        missing_count,
        describe_values(dataset, column),
        describe_conversion(dataset, column)
    ];
    if has_labels {
        let label = column.metadata.label.as_deref().unwrap_or_default();
        summary.cells.insert(LABEL_CELL_INDEX, Cell::from(label));
    }
    summary
}

fn describe_values(dataset: &Dataset, column: &Column) -> String {
    match column.column_type() {
        ColumnType::Empty => String::new(),
        ColumnType::Numbers => format_range(column),
        ColumnType::MostlyNumbers { row } => format!(
            "{}; “{}” in row {}",
            format_range(column),
            truncate_text(&column.text(row)),
            dataset.get_row_number(row)
        ),
        ColumnType::Text => format_first_categories(column),
    }
}

/// Shows the guesses behind a column's numbers: an example of its decimal mark or unit, and its missing codes.
fn describe_conversion(dataset: &Dataset, column: &Column) -> String {
    let mut phrases = Vec::new();
    let is_rewritten = |&row: &usize| {
        let number = column.number(row);
        let text = column.text(row);
        number.is_finite() && text.contains([',', '.', ':', '%']) && text.parse() != Ok(number)
    };
    let example_row = (0..dataset.row_count().min(EXAMPLE_SEARCH_ROW_COUNT)).find(is_rewritten);
    if let Some(row) = example_row.filter(|_| column.ambiguous_row().is_none()) {
        let text = column.text(row);
        let unit = if parse_duration(&text).is_some() {
            " seconds"
        } else {
            ""
        };
        phrases.push(format!("“{}” is {}{unit}", truncate_text(&text), column.number(row)));
    }
    let missing_texts = column.list_missing_texts();
    if !missing_texts.is_empty() {
        phrases.push(format!("missing: {}", format_first_names(missing_texts)));
    }
    phrases.join("; ")
}

fn format_range(column: &Column) -> String {
    let range = column.range();
    format!("{} to {}", Number::Real(*range.start()), Number::Real(*range.end()))
}

fn format_first_categories(column: &Column) -> String {
    let Some(categories) = column.categories() else {
        return "many different values".to_owned();
    };
    let first_names = categories.names.iter().take(MAX_LISTED_CATEGORY_COUNT);
    let mut items: Vec<String> = first_names.map(|name| format_category(name)).collect();
    if categories.names.len() > items.len() {
        items.push("…".to_owned());
    }
    items.join(", ")
}

/// Quotes a name that the commas of a list would split.
fn format_category(name: &str) -> String {
    if name.contains(',') {
        quote_text(name)
    } else {
        truncate_text(name)
    }
}

fn build_row_table(dataset: Arc<Dataset>, is_template: bool) -> Block {
    let column_count = dataset.columns.len().min(MAX_PREVIEW_COLUMN_COUNT);
    let title = if column_count < dataset.columns.len() {
        format!("Rows, in the first {column_count} columns")
    } else {
        "Rows".to_owned()
    };
    let headers: Vec<&str> = dataset.columns[..column_count]
        .iter()
        .map(|column| column.name.as_str())
        .collect();
    let id = if is_template { "template" } else { "data" };
    let mut table = Table::new(id, title, &headers);
    table.is_template = is_template;
    let table = table.paged(dataset.row_count() as u64, ROWS_PER_TABLE_PAGE, 0, move |rows| {
        rows.map(|row| build_data_row(&dataset.columns[..column_count], row as usize))
            .collect()
    });
    Block::Table(table.into())
}

fn build_data_row(columns: &[Column], row: usize) -> Row {
    Row {
        cells: columns.iter().map(|column| Cell::from(&*column.text(row))).collect(),
        is_marked: false,
    }
}
