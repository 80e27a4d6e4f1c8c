//! What text files and spreadsheets do not declare: the dialect, the extent of the table, and what a text means.

mod case_profile;
pub(super) mod cell_value;
pub(super) mod decimal;
pub(super) mod dialect;
mod group_summaries;
pub(super) mod header;
pub(super) mod layout;
mod preamble;
mod row_statistics;
mod subtotal_rows;
mod summary_labels;
pub(super) mod text_filter;
mod trailing_rows;
