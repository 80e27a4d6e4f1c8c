//! Writes a table as CSV in full precision, in chunks so that millions of rows need little memory.

use std::borrow::Cow;
use std::sync::Arc;

use crate::number_parser::parse_plain_decimal;
use crate::report::{Cell, Table};

/// About a megabyte of text, which the worker writes without delaying a newer request.
const ROWS_PER_CHUNK: u64 = 20_000;
/// Tells Excel that the file is UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// The prefixes that are exported with their number. Without one, a bound would look like an exact value.
const RELATION_PREFIXES: [&str; 4] = ["<", ">", "≤", "≥"];

/// An export in progress.
pub struct CsvExport {
    table: Arc<Table>,
    /// What precedes the fragment of each link.
    base_url: String,
    written_row_count: u64,
}

impl CsvExport {
    pub fn new(table: Arc<Table>, base_url: String) -> Self {
        Self {
            table,
            base_url,
            written_row_count: 0,
        }
    }

    pub fn table_id(&self) -> &str {
        &self.table.id
    }

    pub fn is_complete(&self) -> bool {
        self.written_row_count == self.table.row_count
    }

    /// The proportion of the rows written, which is 1 for an empty table.
    pub fn progress(&self) -> f64 {
        if self.is_complete() {
            return 1.0;
        }
        self.written_row_count as f64 / self.table.row_count as f64
    }

    /// Returns the text of the next rows. The first chunk starts with the header.
    pub fn write_next_chunk(&mut self) -> String {
        let mut text = String::new();
        if self.written_row_count == 0 {
            text.push_str(BYTE_ORDER_MARK);
            write_record(
                &mut text,
                self.table.columns.iter().map(|column| escape_formula(column)),
            );
        }
        let end = self.table.row_count.min(self.written_row_count + ROWS_PER_CHUNK);
        for row in self.table.slice(self.written_row_count..end) {
            write_record(
                &mut text,
                row.cells.iter().map(|cell| format_cell(cell, &self.base_url)),
            );
        }
        self.written_row_count = end;
        text
    }
}

/// Follows RFC 4180. The writer of `csv` links a float parser, and so would add 17 kB to a first visit after gzip.
fn write_record<'a>(text: &mut String, fields: impl ExactSizeIterator<Item = Cow<'a, str>>) {
    let has_one_field = fields.len() == 1;
    for (index, field) in fields.enumerate() {
        if index > 0 {
            text.push(',');
        }
        // Without its quotes, a lone empty field would be a blank line, which readers skip.
        if field.contains(['"', ',', '\r', '\n']) || (has_one_field && field.is_empty()) {
            text.extend(["\"", &field.replace('"', "\"\""), "\""]);
        } else {
            text.push_str(&field);
        }
    }
    text.push('\n');
}

fn format_cell<'a>(cell: &'a Cell, base_url: &str) -> Cow<'a, str> {
    match cell {
        Cell::Text(text) => escape_formula(text),
        Cell::Number(keyed) if RELATION_PREFIXES.contains(&keyed.prefix.as_str()) => {
            format!("{}{}", keyed.prefix, keyed.number.to_full_precision_string()).into()
        }
        Cell::Number(keyed) => keyed.number.to_full_precision_string().into(),
        Cell::Link(action) => format!("{base_url}{}", action.link).into(),
    }
}

/// Prefixes an apostrophe to a `text` that a spreadsheet would evaluate as a formula.
pub fn escape_formula(text: &str) -> Cow<'_, str> {
    let has_formula_prefix = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if has_formula_prefix && parse_plain_decimal(text).is_none() {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::row;
    use crate::stats::testing::for_each_seed;

    #[test]
    fn a_record_is_written_as_the_csv_crate_writes_it() {
        const PIECES: [&str; 8] = ["", "a", " ", "é", "\"", ",", "\r", "\n"];
        for_each_seed(500, |rng| {
            let fields: Vec<String> = (0..rng.random_range(1..4))
                .map(|_| (0..2).map(|_| *PIECES.choose(rng).unwrap()).collect())
                .collect();
            let mut actual = String::new();
            write_record(&mut actual, fields.iter().map(Cow::from));
            let mut writer = csv::Writer::from_writer(Vec::new());
            writer.write_record(&fields).unwrap();
            assert_eq!(actual.into_bytes(), writer.into_inner().unwrap());
        });
    }

    #[test]
    fn formulas_are_escaped_and_signed_numbers_are_not() {
        let table = Table::new("id", "", &["=name", "value"]).rows([row![" @SUM(A1)", "-1.5"]]);
        let mut export = CsvExport::new(Arc::new(table), String::new());
        assert_eq!(export.write_next_chunk(), "\u{feff}'=name,value\n' @SUM(A1),-1.5\n");
        assert!(export.is_complete());
    }
}
