//! A report as a document to keep: self-contained HTML, or plain text.

mod content;
mod html;
mod html_table;
mod references;
mod text;

pub use content::{Document, MAX_COMPLETE_ROW_COUNT, build_file_stem, format_methods};
pub use html::render_html;
pub use html_table::render_table_html;
pub use text::{render_table_text, render_text};
