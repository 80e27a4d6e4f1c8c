//! A report as plain text, for a terminal or the clipboard.

use super::content::{
    Document, format_cell, format_methods, format_metric_value, format_table_caption, iter_printed_blocks,
    prepare_links_for_print,
};
use crate::report::{Block, Metric, Table};

const COLUMN_GAP: &str = "  ";

/// `table` with tabs between its cells, as spreadsheets paste it.
pub fn render_table_text(table: &Table) -> String {
    let lines: Vec<String> = list_cell_texts(table).iter().map(|cells| cells.join("\t")).collect();
    lines.join("\n")
}

pub fn render_text(document: &Document<'_>) -> String {
    let report = document.report;
    let mut paragraphs = vec![format!("{} {}", report.headline, report.detail)];
    let data_notes = document.list_data_notes();
    paragraphs.push(data_notes.join("\n"));
    paragraphs.extend(iter_printed_blocks(&report.blocks).map(|block| render_block(block, document.base_url)));
    if !report.methods.is_empty() {
        paragraphs.push(format!("Methods: {}", format_methods(report, &document.build_url())));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    // A user's text must not reach a terminal as an escape sequence.
    paragraphs
        .join("\n\n")
        .replace(|c: char| c.is_control() && c != '\n', " ")
        + "\n"
}

/// The header, then each row, with no tab or line break inside a cell.
fn list_cell_texts(table: &Table) -> Vec<Vec<String>> {
    let mut lines = vec![table.columns.clone()];
    lines.extend(table.rows.iter().map(|row| row.cells.iter().map(format_cell).collect()));
    for text in lines.iter_mut().flatten() {
        *text = text.replace(char::is_control, " ");
    }
    lines
}

fn render_block(block: &Block, base_url: &str) -> String {
    match block {
        Block::Heading(text) => format!("# {text}"),
        Block::Paragraph(text) => text.clone(),
        Block::Metrics(metrics) => metrics.iter().map(render_metric).collect::<Vec<_>>().join("\n"),
        Block::Note(note) if note.is_warning => format!("Caution: {}", note.text),
        Block::Note(note) => note.text.clone(),
        Block::Table(table) => render_aligned_table(&prepare_links_for_print(table, base_url)),
        Block::Collapsible(section) => {
            let mut paragraphs = vec![format!("# {}", section.title)];
            let texts = section.blocks.iter().map(|block| render_block(block, base_url));
            paragraphs.extend(texts.filter(|text| !text.is_empty()));
            paragraphs.join("\n\n")
        }
        Block::Figure(_) | Block::AnnotatedText(_) | Block::Actions(_) | Block::Classroom(_) => String::new(),
    }
}

fn render_metric(metric: &Metric) -> String {
    let line = format!("{}: {}", metric.label, format_metric_value(metric));
    match metric.plain_remark() {
        "" => line,
        remark => format!("{line} ({remark})"),
    }
}

fn render_aligned_table(table: &Table) -> String {
    let cell_texts = list_cell_texts(table);
    let mut widths = vec![0; table.columns.len()];
    for cells in &cell_texts {
        for (width, text) in widths.iter_mut().zip(cells) {
            *width = text.chars().count().max(*width);
        }
    }
    let is_numeric: Vec<bool> = (0..widths.len()).map(|index| table.is_numeric_column(index)).collect();
    let mut lines = vec![table.title.clone()];
    for cells in &cell_texts {
        let mut line = String::new();
        for ((text, &width), &is_right_aligned) in cells.iter().zip(&widths).zip(&is_numeric) {
            line += &if is_right_aligned {
                format!("{text:>width$}")
            } else {
                format!("{text:<width$}")
            };
            line += COLUMN_GAP;
        }
        lines.push(line.trim_end().to_owned());
    }
    lines.push(format_table_caption(table));
    lines.join("\n").trim_end().to_owned()
}
