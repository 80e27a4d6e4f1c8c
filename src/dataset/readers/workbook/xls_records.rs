//! The hidden rows and percent cells of an xls sheet, which `calamine` does not report.
//!
//! The records are those of [MS-XLS], section 2.4.

use std::collections::HashMap;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use cfb::CompoundFile;

use super::structure::{CellBlock, SheetStructure};
use super::values::is_percentage_format;

/// Excel 5 and 95 use the second name.
const STREAM_NAMES: [&str; 2] = ["Workbook", "Book"];
const EOF_RECORD: u16 = 0x000a;
/// `BoundSheet8`. It starts with the offset of its sheet's records.
const SHEET_RECORD: u16 = 0x0085;
/// `Row`. It starts with the row's index.
const ROW_RECORD: u16 = 0x0208;
const ROW_FLAGS_OFFSET: usize = 12;
/// `fDyZero`.
const HIDDEN_FLAG: u8 = 0x20;
/// `Format`. It has the index of a number format, and its code.
const FORMAT_RECORD: u16 = 0x041e;
/// `XF`. It has the indices of a font and of a number format.
const STYLE_RECORD: u16 = 0x00e0;
/// `0%` and `0.00%`.
const BUILT_IN_PERCENT_FORMATS: [u16; 2] = [9, 10];
/// `Formula`, `Number` and `RK`. Each starts with the indices of its row, column and style.
const NUMBER_RECORDS: [u16; 3] = [0x0006, 0x0203, 0x027e];
/// `MulRk`. After the indices of its row and first column, it has a style index and a value for each cell.
const NUMBER_RUN_RECORD: u16 = 0x00bd;
const CELLS_OFFSET: usize = 4;
const RUN_CELL_BYTES: usize = 6;

/// What the records before the first sheet declare.
#[derive(Default)]
struct WorkbookGlobals {
    sheet_offsets: Vec<u32>,
    /// The index of each style's number format.
    format_by_style: Vec<u16>,
    is_percentage_by_format: HashMap<u16, bool>,
}

impl WorkbookGlobals {
    /// `None` if the record is too short.
    fn visit_record(&mut self, record_type: u16, content: &[u8], has_unicode: bool) -> Option<()> {
        match record_type {
            SHEET_RECORD => self.sheet_offsets.push(u32::from_le_bytes(*content.first_chunk()?)),
            STYLE_RECORD => self.format_by_style.push(get_u16(content, 2)?),
            FORMAT_RECORD => {
                let code = decode_format_code(content.get(2..)?, has_unicode)?;
                self.is_percentage_by_format
                    .insert(get_u16(content, 0)?, is_percentage_format(&code));
            }
            _ => {}
        }
        Some(())
    }

    fn is_percentage(&self, style_index: u16) -> bool {
        self.format_by_style
            .get(usize::from(style_index))
            .is_some_and(|format| {
                let is_declared_percentage = self.is_percentage_by_format.get(format).copied();
                is_declared_percentage.unwrap_or(BUILT_IN_PERCENT_FORMATS.contains(format))
            })
    }
}

/// Adds the hidden rows and percent cells of the sheet at `sheet_index` to `structure`.
pub(super) fn scan_xls(file: impl Read + Seek, sheet_index: usize, structure: &mut SheetStructure) -> io::Result<()> {
    let mut container = CompoundFile::open(file)?;
    let name = STREAM_NAMES.into_iter().find(|name| container.is_stream(name));
    let mut stream = BufReader::new(container.open_stream(name.ok_or(io::ErrorKind::NotFound)?)?);
    let has_unicode = name == Some(STREAM_NAMES[0]);
    let mut globals = WorkbookGlobals::default();
    visit_records(&mut stream, |record_type, content| {
        globals.visit_record(record_type, content, has_unicode);
    })?;
    let offset = globals
        .sheet_offsets
        .get(sheet_index)
        .ok_or(io::ErrorKind::InvalidData)?;
    stream.seek(SeekFrom::Start((*offset).into()))?;
    visit_records(&mut stream, |record_type, content| {
        visit_sheet_record(record_type, content, &globals, structure);
    })?;
    structure.hidden_rows.sort_by_key(|range| range.start);
    structure
        .percentage_blocks
        .sort_by_key(|block| (block.rows.start, block.columns.start));
    Ok(())
}

/// `None` if the record is too short.
fn visit_sheet_record(
    record_type: u16,
    content: &[u8],
    globals: &WorkbookGlobals,
    structure: &mut SheetStructure,
) -> Option<()> {
    let row = u32::from(get_u16(content, 0)?);
    let cell_count = match record_type {
        ROW_RECORD if content.get(ROW_FLAGS_OFFSET)? & HIDDEN_FLAG != 0 => {
            structure.hidden_rows.push(row..row + 1);
            0
        }
        NUMBER_RUN_RECORD => content.len().checked_sub(CELLS_OFFSET)? / RUN_CELL_BYTES,
        _ => usize::from(NUMBER_RECORDS.contains(&record_type)),
    };
    for (index, column) in (0..cell_count).zip(u32::from(get_u16(content, 2)?)..) {
        if globals.is_percentage(get_u16(content, CELLS_OFFSET + index * RUN_CELL_BYTES)?) {
            structure.percentage_blocks.push(CellBlock {
                rows: row..row + 1,
                columns: column..column + 1,
            });
        }
    }
    Some(())
}

/// `string` is an `XLUnicodeString`, or before Excel 97 a length byte and the characters.
fn decode_format_code(string: &[u8], has_unicode: bool) -> Option<String> {
    let characters = string.get(if has_unicode { 3 } else { 1 }..)?;
    let is_utf16 = has_unicode && string[2] & 1 != 0;
    Some(if is_utf16 {
        String::from_utf16le_lossy(characters)
    } else {
        characters.iter().copied().map(char::from).collect()
    })
}

/// Calls `visit` with the type and the content of each record, up to the end of the current substream.
fn visit_records(stream: &mut impl Read, mut visit: impl FnMut(u16, &[u8])) -> io::Result<()> {
    let mut content = Vec::new();
    loop {
        let record_type = read_u16(stream)?;
        if record_type == EOF_RECORD {
            return Ok(());
        }
        content.resize(read_u16(stream)?.into(), 0);
        stream.read_exact(&mut content)?;
        visit(record_type, &content);
    }
}

fn get_u16(content: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*content.get(offset..)?.first_chunk()?))
}

fn read_u16(stream: &mut impl Read) -> io::Result<u16> {
    let mut bytes = [0; size_of::<u16>()];
    stream.read_exact(&mut bytes)?;
    Ok(u16::from_le_bytes(bytes))
}
