//! What a document holds, whatever its format.

use crate::form::{Control, FieldState, FormState};
use crate::link::Link;
use crate::report::{Block, Cell, KeyedNumber, Metric, Number, Report, Table, remove_empty_columns};

/// A longer table appears in a document with its visible rows only. Its CSV export has all of them.
pub const MAX_COMPLETE_ROW_COUNT: u64 = 200;

pub struct Document<'a> {
    /// The question of the tool.
    pub title: &'a str,
    pub form_state: &'a FormState,
    pub report: &'a Report,
    /// The link with every input explicit.
    pub link: &'a Link,
    /// What precedes the fragment of a link. Empty if the app has no public address.
    pub base_url: &'a str,
}

/// An input as the form showed it.
pub(super) struct InputLine<'a> {
    pub group: &'a str,
    pub label: &'a str,
    pub value: &'a str,
}

impl Document<'_> {
    pub fn build_url(&self) -> String {
        format!("{}{}", self.base_url, self.link)
    }

    pub(super) fn list_inputs(&self) -> Vec<InputLine<'_>> {
        let mut lines = Vec::new();
        for group in &self.form_state.groups {
            for field in &group.fields {
                if let Some(value) = get_displayed_value(field) {
                    lines.push(InputLine {
                        group: &group.title,
                        label: &field.label,
                        value,
                    });
                }
            }
        }
        lines
    }

    /// The sentences on how the data were read. The preview's tables are left out, since they show the data.
    pub(super) fn list_data_notes(&self) -> Vec<&str> {
        let mut notes = Vec::new();
        for block in &self.form_state.preview {
            match block {
                Block::Heading(text) | Block::Paragraph(text) => notes.push(text.as_str()),
                Block::Note(note) => notes.push(note.text.as_str()),
                _ => {}
            }
        }
        notes
    }
}

/// `None` for a field that is not an input, is unset, or holds the user's data.
fn get_displayed_value(field: &FieldState) -> Option<&str> {
    if matches!(field.control, Control::Remark | Control::TextArea) {
        return None;
    }
    if let Control::Select(options) = &field.control
        && let Some(option) = options.iter().find(|option| option.value == field.text)
    {
        return Some(&option.label);
    }
    if field.text.trim().is_empty() {
        None
    } else {
        Some(&field.text)
    }
}

/// The methods paragraph of `report`, with the version and the `url` that repeat the result.
pub fn format_methods(report: &Report, url: &str) -> String {
    format!(
        "{} Computations used Reprise {} ({url}).",
        report.methods,
        env!("CARGO_PKG_VERSION")
    )
}

/// The name of the file for `part` of the page at `route`, such as `reprise-rrt-test-rp`.
pub fn build_file_stem(route: &str, part: &str) -> String {
    let words = format!("reprise {route} {part}");
    let words: Vec<&str> = words
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    words.join("-")
}

pub(super) fn format_keyed_number(keyed: &KeyedNumber) -> String {
    format!("{} {}", keyed.prefix, keyed.number).trim_start().to_owned()
}

pub(super) fn format_metric_value(metric: &Metric) -> String {
    metric
        .numbers
        .iter()
        .map(format_keyed_number)
        .collect::<Vec<_>>()
        .join(" ")
}

pub(super) fn format_cell(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => text.clone(),
        Cell::Number(keyed) => format_keyed_number(keyed),
        Cell::Link(action) => action.label.clone(),
    }
}

/// The caption of `table`, after a notice if only some of its rows are present.
pub(super) fn format_table_caption(table: &Table) -> String {
    let shown_count = table.rows.len() as u64;
    if shown_count == table.row_count {
        return table.caption.clone();
    }
    let first = Number::Count(table.start + 1);
    let last = Number::Count(table.start + shown_count);
    format!(
        "Rows {first} to {last} of {}. {}",
        Number::Count(table.row_count),
        table.caption
    )
    .trim_end()
    .to_owned()
}

/// A link beside numbers is removed, as they need its width, and so is a row of links.
/// A link in the only column shows its address.
pub(super) fn prepare_links_for_print(table: &Table, base_url: &str) -> Table {
    let mut table = table.clone();
    let is_link = |cell: &Cell| matches!(cell, Cell::Link(_));
    let row_count = table.rows.len();
    table
        .rows
        .retain(|row| row.cells.len() < 3 || !row.cells[1..].iter().all(is_link));
    table.row_count -= (row_count - table.rows.len()) as u64;
    for cell in table.rows.iter_mut().flat_map(|row| &mut row.cells) {
        match cell {
            Cell::Link(action) if table.columns.len() == 1 => action.label = format!("{base_url}{}", action.link),
            Cell::Link(_) => *cell = Cell::Text(String::new()),
            Cell::Text(_) | Cell::Number(_) => {}
        }
    }
    if !table.rows.is_empty() {
        remove_empty_columns(&mut table.columns, &mut table.rows);
    }
    table
}

/// `blocks` without the headings of controls, which a document cannot hold.
pub(super) fn iter_printed_blocks(blocks: &[Block]) -> impl Iterator<Item = &Block> {
    let heads_control = |index: usize| matches!(blocks[index..], [Block::Heading(_), Block::Classroom(_), ..]);
    (0..blocks.len())
        .filter(move |&index| !heads_control(index))
        .map(|index| &blocks[index])
}

#[cfg(test)]
mod tests {
    use super::build_file_stem;

    #[test]
    fn a_file_stem_holds_the_route_and_no_path_separator() {
        assert_eq!(build_file_stem("rrt/test", "rp"), "reprise-rrt-test-rp");
        assert_eq!(build_file_stem("", "../a b"), "reprise-a-b");
    }
}
