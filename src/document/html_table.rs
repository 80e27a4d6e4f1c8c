//! Tables as HTML. Word processors ignore most style sheets, so the formatting is in attributes.

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::content::{format_cell, format_table_caption};
use crate::report::{Cell, Table};

pub const TABLE_START: &str =
    r##"<table width="100%" border="1" cellspacing="0" cellpadding="4" bordercolor="#c8ccd0">"##;

/// `table` with its title and caption. `base_url` precedes the fragment of each link.
pub fn render_table_html(table: &Table, base_url: &str) -> String {
    let mut html = format!(
        "<p class=\"title\"><b>{}</b></p>\n{TABLE_START}\n<thead><tr>",
        encode_text(&table.title)
    );
    let alignments: Vec<&str> = (0..table.columns.len())
        .map(|index| {
            if table.is_numeric_column(index) {
                "right"
            } else {
                "left"
            }
        })
        .collect();
    for (header, alignment) in table.columns.iter().zip(&alignments) {
        html += &format!(
            "<th align=\"{alignment}\" bgcolor=\"#f1f2f4\">{}</th>",
            encode_text(header)
        );
    }
    html += "</tr></thead>\n<tbody>\n";
    for row in &table.rows {
        html += "<tr>";
        for (cell, alignment) in row.cells.iter().zip(&alignments) {
            let content = render_cell(cell, base_url);
            let content = if row.is_marked {
                format!("<b>{content}</b>")
            } else {
                content
            };
            html += &format!("<td align=\"{alignment}\">{content}</td>");
        }
        html += "</tr>\n";
    }
    html + "</tbody></table>\n" + &render_caption(&format_table_caption(table))
}

fn render_cell(cell: &Cell, base_url: &str) -> String {
    match cell {
        Cell::Link(action) if !base_url.is_empty() => {
            render_hyperlink(&action.label, &format!("{base_url}{}", action.link))
        }
        _ => encode_text(&format_cell(cell)).into_owned(),
    }
}

pub fn render_hyperlink(text: &str, url: &str) -> String {
    format!(
        "<a href=\"{}\">{}</a>",
        encode_double_quoted_attribute(url),
        encode_text(text)
    )
}

pub fn render_caption(caption: &str) -> String {
    if caption.is_empty() {
        return String::new();
    }
    format!("<p class=\"caption\">{}</p>\n", encode_text(caption))
}
