//! Splits pasted text into four counts and the labels of their rows and columns.

use super::lowercase::convert_to_lowercase;
use crate::number_parser::{self, ParseNumberError};

/// Any other number before a row's two counts is a third count, not a class label.
const CLASS_CODES: [&str; 5] = ["0", "1", "2", "-1", "+1"];

#[derive(Default)]
pub struct PastedAxis {
    /// Text that applies to both classes, such as a merged header cell.
    pub title: String,
    pub labels: Option<[String; 2]>,
}

impl PastedAxis {
    fn extend_title(&mut self, text: &str) {
        self.title.push(' ');
        self.title.push_str(text);
    }
}

pub struct PastedTable {
    pub rows: PastedAxis,
    pub columns: PastedAxis,
    /// Indexed by row, then by column.
    pub counts: [[String; 2]; 2],
}

/// Fractions and negative numbers pass, so that their field reports the error.
fn is_number(cell: &str) -> bool {
    cell.contains(|character: char| character.is_ascii_digit())
        && number_parser::parse_count(cell) != Err(ParseNumberError::NotANumber)
}

/// Whether `cell` is a number that cannot be a class label.
fn is_count(cell: &str) -> bool {
    is_number(cell) && !CLASS_CODES.contains(&cell)
}

fn is_total(cell: &str) -> bool {
    let is_keyword = |word: &str| ["total", "totals", "sum", "all"].contains(&word);
    convert_to_lowercase(cell).split_whitespace().any(is_keyword)
}

fn detect_delimiter(lines: &[&str]) -> char {
    let text = lines.join("\n");
    if let Some(delimiter) = ['\t', ';'].into_iter().find(|&delimiter| text.contains(delimiter)) {
        return delimiter;
    }
    let starts_with_digit_group = |part: &str| part.bytes().take_while(u8::is_ascii_digit).count() == 3;
    let has_spaces = lines.iter().all(|line| line.trim().contains(' '));
    let are_commas_grouping = has_spaces && text.split(',').skip(1).all(starts_with_digit_group);
    if text.contains(',') && !are_commas_grouping {
        ','
    } else {
        ' '
    }
}

/// The non-empty cells of a line.
fn split_cells(line: &str, delimiter: &str) -> Vec<String> {
    let cells = line.split(delimiter).map(|cell| cell.trim().trim_matches('"').trim());
    cells.filter(|cell| !cell.is_empty()).map(str::to_owned).collect()
}

/// The cells of a line that holds counts. "Test positive 57, 33" has no delimiter after its label.
fn split_data_row(line: &str, delimiter: &str) -> Vec<String> {
    let cells = split_cells(line, delimiter);
    if let [first, last] = &cells[..]
        && !is_number(first)
        && let Some((label, count)) = first.rsplit_once(' ')
    {
        return vec![label.to_owned(), count.to_owned(), last.clone()];
    }
    cells
}

/// Whether a row has a label, and ends in two counts and their sum.
fn ends_with_sum(row: &[String]) -> bool {
    let [_, .., first, second, sum] = row else { return false };
    match (
        number_parser::parse_count(first),
        number_parser::parse_count(second),
        number_parser::parse_count(sum),
    ) {
        (Ok(first), Ok(second), Ok(sum)) => first.checked_add(second) == Some(sum),
        _ => false,
    }
}

/// The corner cells and the two column labels. Under a space delimiter, a label may be several words.
fn split_header(line: &str, delimiter: &str, rows: &PastedAxis) -> Vec<String> {
    let split_without_total = |delimiter: &str| {
        let mut cells = split_cells(line, delimiter);
        cells.pop_if(|cell| is_total(cell));
        cells
    };
    let cells = split_without_total(delimiter);
    if delimiter != " " || cells.len() <= 2 {
        return cells;
    }
    let last_two = &cells[cells.len() - 2..];
    if rows
        .labels
        .as_ref()
        .is_some_and(|labels| labels.iter().all(|label| last_two.contains(label)))
    {
        return cells;
    }
    let (left, right) = cells.split_at(cells.len() / 2);
    if left.len() == right.len() && left[0] == right[0] {
        return vec![left.join(" "), right.join(" ")];
    }
    split_without_total("  ")
}

/// A corner cell names the rows, or both axes as "rows \ columns". One with arrows or "columns" is not interpreted.
fn read_corner(corner: &str, table: &mut PastedTable) {
    if corner.contains(['→', '↓', '>']) || convert_to_lowercase(corner).contains("col") {
        return;
    }
    let (row_title, column_title) = corner.split_once(['\\', '/']).unwrap_or((corner, ""));
    table.rows.extend_title(row_title);
    table.columns.extend_title(column_title);
}

/// Reads the lines above the counts. `None` unless they hold exactly two column labels.
fn read_header(lines: &[&str], delimiter: &str, table: &mut PastedTable) -> Option<()> {
    // pandas prints the name of the rows on a line of its own, and the name of the columns in the corner.
    let row_title = lines
        .last()
        .filter(|line| lines.len() > 1 && split_cells(line, delimiter).len() == 1);
    let lines = &lines[..lines.len() - usize::from(row_title.is_some())];
    let (label_line, upper_lines) = lines.split_last()?;
    let cells = split_header(label_line, delimiter, &table.rows);
    let [corner @ .., left, right] = &cells[..] else {
        return None;
    };
    if left == right || is_count(left) || is_count(right) {
        return None;
    }
    table.columns.labels = Some([left.clone(), right.clone()]);
    match row_title {
        Some(row_title) => {
            table.rows.extend_title(row_title);
            table.columns.extend_title(&corner.join(" "));
        }
        None => read_corner(&corner.join(" "), table),
    }
    for line in upper_lines {
        let (first_cell, other_cells) = line.split_once(delimiter).unwrap_or((line, ""));
        // Text that starts at the left margin and has no cell beside it is the table's caption.
        let is_caption = !first_cell.is_empty() && (delimiter == " " || split_cells(other_cells, delimiter).is_empty());
        if !is_caption {
            read_corner(first_cell, table);
            table.columns.extend_title(other_cells);
        }
    }
    Some(())
}

/// `None` unless `lines` end in a 2×2 table, with or without totals.
pub fn parse_table(lines: &[&str]) -> Option<PastedTable> {
    let delimiter = &detect_delimiter(lines).to_string();
    let has_total_row = split_cells(lines.last()?, delimiter)
        .first()
        .is_some_and(|cell| is_total(cell));
    let [header_lines @ .., top, bottom] = &lines[..lines.len() - usize::from(has_total_row)] else {
        return None;
    };
    let mut data_rows = [top, bottom].map(|line| split_data_row(line, delimiter));
    let has_total_label = header_lines
        .iter()
        .any(|line| matches!(&split_cells(line, delimiter)[..], [_, .., last] if is_total(last)));
    let has_total_column = has_total_label || data_rows.iter().all(|row| ends_with_sum(row));

    let mut table = PastedTable {
        rows: PastedAxis::default(),
        columns: PastedAxis::default(),
        counts: Default::default(),
    };
    let mut row_labels = <[String; 2]>::default();
    for (index, row) in data_rows.iter_mut().enumerate() {
        if has_total_column {
            row.pop();
        }
        let [label_cells @ .., left, right] = &row[..] else {
            return None;
        };
        let has_third_count = label_cells.iter().any(|cell| is_count(cell));
        if !is_number(left) || !is_number(right) || has_third_count {
            return None;
        }
        table.counts[index] = [left.clone(), right.clone()];
        row_labels[index] = label_cells.join(" ");
        // A merged cell to the left of the row labels is pasted once, beside the first.
        if let [title, label] = label_cells
            && delimiter != " "
        {
            table.rows.extend_title(title);
            row_labels[index] = label.clone();
        }
    }
    if row_labels.iter().any(|label| !label.is_empty()) {
        if row_labels[0] == row_labels[1] || row_labels.iter().any(String::is_empty) {
            return None;
        }
        table.rows.labels = Some(row_labels);
    }
    if !header_lines.is_empty() {
        read_header(header_lines, delimiter, &mut table)?;
    }
    Some(table)
}
