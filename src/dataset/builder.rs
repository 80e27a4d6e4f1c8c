//! Builds a dataset from the rows that a reader emits.

use std::sync::Arc;

use super::cell::RawCell;
use super::cell_store::CellStore;
use super::column::Column;
use super::conversion::Converter;
use super::error::ReadError;
use super::inference::header::make_names_unique;
use super::inference::layout::{TextSourceKind, extract_table, find_empty_unnamed_columns};
use super::limits::MAX_ROW_COUNT;
use super::metadata::ColumnMetadata;
use super::options::{Delimiter, ReadOptions};
use super::table::Dataset;

/// Builds the dataset of a format that declares its names and types. Every row of `store` is data.
///
/// `names` and `metadata` have one element for each column.
///
/// # Errors
/// If `store` has no rows, or more than [`MAX_ROW_COUNT`].
pub fn build_typed_dataset(
    store: CellStore,
    names: &[String],
    metadata: Vec<ColumnMetadata>,
    options: &ReadOptions,
) -> Result<Dataset, ReadError> {
    let checksum = store.compute_checksum();
    let converter = Arc::new(Converter::new(store, None, options));
    let mut columns = Vec::new();
    for (index, (name, metadata)) in make_names_unique(names).into_iter().zip(metadata).enumerate() {
        columns.push(Column::new(name, metadata, Arc::clone(&converter), index));
    }
    Dataset::new(converter, columns, checksum)
}

/// Collects the rows of a text file or sheet, whose header, extent and types must be inferred.
///
/// A row number that is never pushed counts as an empty row.
#[derive(Default)]
pub(super) struct GridBuilder {
    pub store: CellStore,
    /// The numbers of the rows that have delimiters and nothing else.
    blank_row_numbers: Vec<u32>,
    /// The numbers of the rows that the reader left out although they have cells, in ascending order.
    pub hidden_row_numbers: Vec<u32>,
    /// Whether the text of a delimited file starts with a quote, as R's does.
    pub starts_with_quote: bool,
}

impl GridBuilder {
    pub fn push_row<'a>(
        &mut self,
        row_number: u32,
        cells: impl Iterator<Item = RawCell<'a>> + Clone,
    ) -> Result<(), ReadError> {
        if cells.clone().all(RawCell::is_blank) {
            return Ok(());
        }
        self.store.push_row(row_number, cells)
    }

    /// Records a row of a text file that has delimiters and nothing else.
    pub fn push_blank_row(&mut self, row_number: u32) {
        if self.blank_row_numbers.len() < MAX_ROW_COUNT {
            self.blank_row_numbers.push(row_number);
        }
    }

    /// `format_note` is a sentence on how the bytes became cells.
    pub fn finish(
        mut self,
        origin: TextSourceKind,
        options: &ReadOptions,
        format_note: String,
    ) -> Result<Dataset, ReadError> {
        let checksum = self.store.compute_checksum();
        let mut layout = extract_table(&mut self.store, origin, self.starts_with_quote, options)?;
        layout.discount_hidden_rows(&self.hidden_row_numbers);
        let is_omitted = find_empty_unnamed_columns(&self.store, &layout.names);
        let converter = Arc::new(Converter::new(self.store, Some(origin), options));
        let mut columns = Vec::new();
        for (index, name) in make_names_unique(&layout.names).into_iter().enumerate() {
            if !is_omitted[index] {
                let metadata = ColumnMetadata {
                    label: layout.labels.get(index).filter(|label| !label.is_empty()).cloned(),
                    ..ColumnMetadata::default()
                };
                columns.push(Column::new(name, metadata, Arc::clone(&converter), index));
            }
        }
        let mut dataset = Dataset::new(converter, columns, checksum)?;
        dataset.import_notes.push(format_note);
        dataset.import_notes.extend(layout.describe());

        let extent = dataset.get_row_number(0)..dataset.get_row_number(dataset.row_count() - 1) + 1;
        // A sheet, or a file of one column, has no delimiters to mark a blank row with.
        dataset.blank_rows = if origin == TextSourceKind::Spreadsheet || layout.names.len() == 1 {
            let omitted_row_numbers = self
                .hidden_row_numbers
                .iter()
                .chain(&layout.summary_row_numbers)
                .chain(&layout.note_row_numbers);
            let omitted_count = omitted_row_numbers
                .filter(|row_number| extent.contains(row_number))
                .count();
            extent.len() - dataset.row_count() - omitted_count
        } else {
            self.blank_row_numbers
                .iter()
                .filter(|row_number| extent.contains(row_number))
                .count()
        };
        Ok(dataset)
    }
}

impl Dataset {
    /// An example dataset. It is read as its downloadable CSV template is, so that both give the same result.
    pub fn generated<const N: usize>(names: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Self {
        let options = ReadOptions {
            header: Some(1),
            last_row: Some(u32::MAX),
            ..ReadOptions::default()
        };
        let mut builder = GridBuilder::default();
        let header = names.map(str::to_owned);
        for (row_number, row) in (1..).zip(std::iter::once(header).chain(rows)) {
            let cells = row.iter().map(|text| RawCell::Text(text.as_bytes()));
            builder
                .push_row(row_number, cells)
                .expect("an example is within the size limits");
        }
        let origin = TextSourceKind::Delimited(Delimiter::Comma);
        builder
            .finish(origin, &options, "Simulated.".to_owned())
            .expect("an example has a header and rows")
    }
}
