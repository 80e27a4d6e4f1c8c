//! A self-contained HTML document, with no script and no request.

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::{encode_double_quoted_attribute, encode_text};

use super::content::{Document, format_methods, format_metric_value, iter_printed_blocks, prepare_links_for_print};
use super::html_table::{TABLE_START, render_caption, render_hyperlink, render_table_html};
use super::references::find_references;
use crate::plot::{create_export_options, render_svg};
use crate::report::{Block, Figure, Metric};

/// Fits the text width of A4 and US Letter pages, in CSS pixels.
const FIGURE_WIDTH: f64 = 600.0;
/// LibreOffice wraps each cell in a paragraph, which inherits no style from its table. The rule for `td p` is for that.
const HEAD: &str = r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { max-width: 46em; margin: 2em auto; padding: 0 1em; font-family: Georgia, serif; line-height: 1.45; color: #1b2129; background: #fff; }
h1 { font-size: 20pt; line-height: 1.2; }
h2 { font-size: 14pt; margin-top: 1.6em; }
h3 { font-size: 13pt; }
h4 { font-size: 11.5pt; font-style: italic; }
h2, h3, h4, p.title { break-after: avoid; }
table { border-collapse: collapse; margin: 0.8em 0; font-family: Helvetica, Arial, sans-serif; font-size: 9.5pt; }
td p, th p { margin: 0; font-family: Helvetica, Arial, sans-serif; font-size: 9pt; line-height: 100%; }
tr, img { break-inside: avoid; }
img { max-width: 100%; height: auto; }
p.answer { font-size: 13pt; }
p.caption { font-size: 9.5pt; color: #58616d; }
p, a { overflow-wrap: anywhere; }
@media print { body { margin: 0; } }
</style>
"#;

/// `measure` returns the width of a text in ems, for the layout of the figures.
pub fn render_html(document: &Document<'_>, measure: &dyn Fn(&str) -> f64) -> String {
    let report = document.report;
    let title = encode_text(document.title);
    let mut html = format!("{HEAD}<title>{title}</title>\n</head>\n<body>\n<h1>{title}</h1>\n");
    html += &format!(
        "<p class=\"answer\"><b>{}</b> {}</p>\n",
        encode_text(&report.headline),
        encode_text(&report.detail)
    );
    html += &render_inputs(document);
    let data_notes = document.list_data_notes();
    if !data_notes.is_empty() {
        html += "<h2>How the data were read</h2>\n";
        html.extend(data_notes.into_iter().map(render_paragraph));
    }
    html += "<h2>Results</h2>\n";
    for block in iter_printed_blocks(&report.blocks) {
        html += &render_block(block, "h3", document.base_url, measure);
    }
    html +=
        &render_caption("Limits are rounded outwards, so their last digit may differ between the text and a table.");
    let url = document.build_url();
    if !report.methods.is_empty() {
        html += "<h2>Methods</h2>\n";
        html += &render_paragraph(&format_methods(report, &url));
    }
    let mut citing_text = report.methods.clone();
    for table in report.tables().filter(|table| !table.has_data_rows) {
        citing_text += &table.caption;
    }
    let references = find_references(&citing_text);
    if !references.is_empty() {
        html += "<h2>References</h2>\n";
        html.extend(references.iter().map(|reference| render_paragraph(reference)));
    }
    let link = if document.base_url.is_empty() {
        encode_text(&url).into_owned()
    } else {
        render_hyperlink(&url, &url)
    };
    let version = env!("CARGO_PKG_VERSION");
    html + &format!("<h2>Version and link</h2>\n<p>Reprise {version}: {link}</p>\n</body>\n</html>\n")
}

fn render_paragraph(text: &str) -> String {
    format!("<p>{}</p>\n", encode_text(text))
}

fn render_inputs(document: &Document<'_>) -> String {
    let mut html = format!("<h2>Inputs</h2>\n{TABLE_START}\n");
    let mut previous_group = None;
    for input in document.list_inputs() {
        if previous_group != Some(input.group) {
            html += &format!(
                "<tr><th colspan=\"2\" align=\"left\" bgcolor=\"#f1f2f4\">{}</th></tr>\n",
                encode_text(input.group)
            );
            previous_group = Some(input.group);
        }
        html += &format!(
            "<tr><td>{}</td><td>{}</td></tr>\n",
            encode_text(input.label),
            encode_text(input.value)
        );
    }
    html + "</table>\n"
}

fn render_block(block: &Block, heading_tag: &str, base_url: &str, measure: &dyn Fn(&str) -> f64) -> String {
    match block {
        Block::Heading(text) => format!("<{heading_tag}>{}</{heading_tag}>\n", encode_text(text)),
        Block::Paragraph(text) => render_paragraph(text),
        Block::Metrics(metrics) => render_metrics(metrics),
        Block::Note(note) if note.is_warning => format!("<p><b>Caution.</b> {}</p>\n", encode_text(&note.text)),
        Block::Note(note) => render_paragraph(&note.text),
        Block::Figure(figure) => render_figure(figure, measure),
        Block::Table(table) if !table.has_data_rows => {
            render_table_html(&prepare_links_for_print(table, base_url), base_url)
        }
        Block::Collapsible(section) => {
            let mut html = format!("<h3>{}</h3>\n", encode_text(&section.title));
            html.extend(
                section
                    .blocks
                    .iter()
                    .map(|block| render_block(block, "h4", base_url, measure)),
            );
            html
        }
        // These are controls, or the user's own data.
        Block::Table(_) | Block::AnnotatedText(_) | Block::Actions(_) | Block::Classroom(_) => String::new(),
    }
}

fn render_metrics(metrics: &[Metric]) -> String {
    if metrics.is_empty() {
        return String::new();
    }
    let mut html = format!("{TABLE_START}\n");
    for metric in metrics {
        html += &format!(
            "<tr><td>{}</td><td align=\"right\"><b>{}</b></td><td>{}</td></tr>\n",
            encode_text(&metric.label),
            encode_text(&format_metric_value(metric)),
            encode_text(metric.plain_remark()),
        );
    }
    // Word processors merge tables that no paragraph separates.
    html + "</table>\n<p></p>\n"
}

/// Word processors drop inline SVG, but load it as an image.
fn render_figure(figure: &Figure, measure: &dyn Fn(&str) -> f64) -> String {
    let options = create_export_options(figure, measure);
    let height = (options.height * FIGURE_WIDTH / options.width).round();
    let image = BASE64_STANDARD.encode(render_svg(figure, options));
    format!(
        "<p><img src=\"data:image/svg+xml;base64,{image}\" width=\"{FIGURE_WIDTH}\" height=\"{height}\" alt=\"{}\"></p>\n{}",
        encode_double_quoted_attribute(&figure.title),
        render_caption(&figure.caption),
    )
}
