//! One sheet of an xlsx, xls or ods workbook. An xlsx sheet is streamed a cell at a time.

mod sheet_builder;
mod structure;
mod values;
mod xls_records;
mod xml_tags;

use std::collections::BTreeMap;
use std::io::BufReader;
use std::sync::Arc;

use calamine::{Ods, OdsError, Reader, SheetType, SheetVisible, Sheets, Style, Xls, XlsError, Xlsx, XlsxError};
use zip::ZipArchive;

use self::sheet_builder::SheetBuilder;
use self::structure::{CellPosition, MergedRange, SheetStructure, scan_ods, scan_xlsx};
use self::values::is_percentage_format;
use self::xls_records::scan_xls;
use crate::dataset::column_values::ColumnType;
use crate::dataset::error::ReadError;
use crate::dataset::limits::MAX_UNPACKED_BYTES;
use crate::dataset::options::ReadOptions;
use crate::dataset::sheet_options::SheetSummary;
use crate::dataset::source::{ByteSource, SourceCursor, open_stream};
use crate::dataset::table::{Dataset, ReadResult};
use crate::dataset::text::normalize_name;
use crate::stats::pace::Pace;

/// A few milliseconds of parsing.
const CELLS_PER_YIELD: usize = 4096;
/// A single column of text with more rows is taken for data.
const MAX_COVER_SHEET_ROW_COUNT: usize = 9;

type Stream<'a> = BufReader<SourceCursor<'a>>;

pub(super) struct Workbook<'a> {
    source: &'a dyn ByteSource,
    sheets: Sheets<Stream<'a>>,
}

fn to_workbook_error(cause: impl ToString) -> ReadError {
    ReadError::Workbook(cause.to_string())
}

fn open_archive(source: &dyn ByteSource) -> Result<ZipArchive<Stream<'_>>, ReadError> {
    ZipArchive::new(open_stream(source)).map_err(to_workbook_error)
}

impl<'a> Workbook<'a> {
    /// Opens an xlsx or ods file.
    pub fn open_zip(source: &'a dyn ByteSource) -> Result<Self, ReadError> {
        let mut archive = open_archive(source)?;
        let mut unpacked_bytes = 0_u64;
        for index in 0..archive.len() {
            let part_bytes = archive.by_index_raw(index).map_or(0, |part| part.size());
            unpacked_bytes = unpacked_bytes.saturating_add(part_bytes);
        }
        if unpacked_bytes > MAX_UNPACKED_BYTES {
            return Err(ReadError::UnpacksTooLarge);
        }
        // LibreOffice can encrypt a whole ods package into one part.
        if archive.index_for_name("encrypted-package").is_some() {
            return Err(ReadError::Encrypted);
        }
        let sheets = if archive.index_for_name("content.xml").is_some() {
            Sheets::Ods(Ods::new(open_stream(source)).map_err(|error| match error {
                OdsError::Password => ReadError::Encrypted,
                error => to_workbook_error(error),
            })?)
        } else {
            Sheets::Xlsx(Xlsx::new(open_stream(source)).map_err(to_workbook_error)?)
        };
        Ok(Self { source, sheets })
    }

    /// Opens an xls file. An encrypted xlsx file has the same container.
    pub fn open_compound_file(source: &'a dyn ByteSource) -> Result<Self, ReadError> {
        match Xls::new(open_stream(source)) {
            Ok(xls) => Ok(Self {
                source,
                sheets: Sheets::Xls(xls),
            }),
            Err(XlsError::Password) => Err(ReadError::Encrypted),
            Err(_) if matches!(Xlsx::new(open_stream(source)), Err(XlsxError::Password)) => Err(ReadError::Encrypted),
            Err(error) => Err(to_workbook_error(error)),
        }
    }

    /// Reads `options.sheet`, or else the first visible worksheet that holds a table.
    pub async fn read(mut self, options: &ReadOptions, pace: &impl Pace) -> ReadResult {
        let mut sheets = self.sheets.sheets_metadata().to_vec();
        sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
        let mut result = ReadResult::from(Err(options
            .sheet
            .clone()
            .map_or(ReadError::Empty, ReadError::NoSuchSheet)));
        result.sheets = sheets.into_iter().map(|sheet| sheet.name).collect();
        let requested_key = options.sheet.as_deref().map(normalize_name);
        for name in &result.sheets {
            if requested_key.as_ref().is_some_and(|key| *key != normalize_name(name)) {
                continue;
            }
            let mut summary = SheetSummary::default();
            let dataset = self.read_sheet(name, options, &mut summary, pace).await;
            // Excluding hidden rows must not select another sheet.
            let is_cover = is_cover_sheet(&dataset) && summary.hidden_row_count == 0;
            // A workbook's unused sheets must not hide why an earlier one has no table.
            let is_unused = result.sheet.is_some() && matches!(dataset, Err(ReadError::Empty));
            if !is_cover || (result.dataset.is_err() && !is_unused) {
                result.sheet = Some(name.clone());
                result.sheet_summary = summary;
                result.dataset = dataset.map(Arc::new);
            }
            if !is_cover {
                break;
            }
        }
        result
    }

    async fn read_sheet(
        &mut self,
        name: &str,
        options: &ReadOptions,
        summary: &mut SheetSummary,
        pace: &impl Pace,
    ) -> Result<Dataset, ReadError> {
        let structure = self.scan_structure(name, pace).await?;
        let mut builder = SheetBuilder::new(&structure, options.sheet_options, BTreeMap::new());
        self.push_cells(name, &structure, &mut builder, pace).await?;
        let percentage_rules = builder.find_percentage_rules();
        if !percentage_rules.is_empty() {
            builder = SheetBuilder::new(&structure, options.sheet_options, percentage_rules);
            self.push_cells(name, &structure, &mut builder, pace).await?;
        }
        builder.finish(name, options, summary)
    }

    async fn scan_structure(&self, name: &str, pace: &impl Pace) -> Result<SheetStructure, ReadError> {
        let sheets = self.sheets.sheets_metadata();
        let sheet_index = sheets.iter().take_while(|sheet| sheet.name != name).count();
        let structure = match &self.sheets {
            Sheets::Xls(xls) => {
                let mut structure = get_xls_structure(xls, name)?;
                scan_xls(open_stream(self.source), sheet_index, &mut structure).map(|()| structure)
            }
            Sheets::Ods(_) => scan_ods(&mut open_archive(self.source)?, sheet_index, pace).await,
            _ => scan_xlsx(&mut open_archive(self.source)?, sheet_index, pace).await,
        };
        structure.map_err(to_workbook_error)
    }

    async fn push_cells(
        &mut self,
        name: &str,
        structure: &SheetStructure,
        builder: &mut SheetBuilder<'_>,
        pace: &impl Pace,
    ) -> Result<(), ReadError> {
        let range = match &mut self.sheets {
            Sheets::Xlsx(xlsx) => return push_xlsx_cells(xlsx, name, builder, pace).await,
            Sheets::Xls(xls) => xls.worksheet_range(name).map_err(to_workbook_error)?,
            Sheets::Ods(ods) => ods.worksheet_range(name).map_err(to_workbook_error)?,
            Sheets::Xlsb(_) => unreachable!("no constructor opens an xlsb file"),
        };
        let (first_row, first_column) = range.start().unwrap_or_default();
        for (index, (row, column, value)) in range.used_cells().enumerate() {
            if index.is_multiple_of(CELLS_PER_YIELD) {
                pace.yield_progress(row as f64 / range.height() as f64).await;
            }
            let position = CellPosition {
                row: first_row + row as u32,
                column: first_column + column as u32,
            };
            builder.push_cell(position, value.clone(), structure.is_percentage(position))?;
        }
        Ok(())
    }
}

/// Whether a sheet is empty, or has only a few lines of text.
fn is_cover_sheet(dataset: &Result<Dataset, ReadError>) -> bool {
    match dataset {
        Ok(dataset) => {
            dataset.row_count() <= MAX_COVER_SHEET_ROW_COUNT
                && matches!(&dataset.columns[..], [column] if column.column_type() != ColumnType::Numbers)
        }
        Err(error) => matches!(error, ReadError::Empty | ReadError::NoRows),
    }
}

fn get_xls_structure(xls: &Xls<Stream<'_>>, name: &str) -> Result<SheetStructure, ReadError> {
    let mut ranges = Vec::new();
    for dimensions in xls.merge_cells_by_sheet_name(name).map_err(to_workbook_error)? {
        let (row, column) = dimensions.start;
        ranges.push(MergedRange {
            start: CellPosition { row, column },
            last_row: dimensions.end.0,
        });
    }
    let mut structure = SheetStructure::default();
    structure.set_merged_ranges(ranges);
    Ok(structure)
}

async fn push_xlsx_cells(
    xlsx: &mut Xlsx<Stream<'_>>,
    name: &str,
    builder: &mut SheetBuilder<'_>,
    pace: &impl Pace,
) -> Result<(), ReadError> {
    let mut reader = xlsx.worksheet_cells_reader(name).map_err(to_workbook_error)?;
    let last_row = f64::from(reader.dimensions().end.0.max(1));
    let is_percentage_by_style: Vec<bool> = reader.styles().iter().map(is_percentage_style).collect();
    let mut cell_count = 0_usize;
    while let Some((cell, style_index)) = reader.next_cell_with_style_id().map_err(to_workbook_error)? {
        let (row, column) = cell.get_position();
        cell_count += 1;
        if cell_count.is_multiple_of(CELLS_PER_YIELD) {
            pace.yield_progress((f64::from(row) / last_row).min(1.0)).await;
        }
        let is_percentage = is_percentage_by_style.get(style_index) == Some(&true);
        builder.push_cell(
            CellPosition { row, column },
            cell.get_value().clone().into(),
            is_percentage,
        )?;
    }
    Ok(())
}

fn is_percentage_style(style: &Style) -> bool {
    let format = style.number_format.as_ref();
    format.is_some_and(|format| is_percentage_format(&format.format_code))
}
