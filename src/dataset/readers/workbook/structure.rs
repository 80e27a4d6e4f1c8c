//! What `calamine` does not report about a sheet: hidden rows, merged ranges, percent cells and uncomputed formulas.

use std::io::{self, Read, Seek};
use std::ops::Range;

use zip::ZipArchive;

use super::xml_tags::{Tag, XmlEvent, visit_events, visit_tags};
use crate::stats::pace::Pace;

/// Indices from 0. The order is that of a sheet's cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(super) struct CellPosition {
    pub row: u32,
    pub column: u32,
}

impl CellPosition {
    /// Parses a reference such as `AB12`.
    fn parse(reference: &str) -> Option<Self> {
        let (letters, digits) = reference.split_at(reference.find(|character: char| character.is_ascii_digit())?);
        let mut column_number = 0_u32;
        for letter in letters.chars() {
            column_number = column_number.checked_mul(26)?.checked_add(letter.to_digit(36)? - 9)?;
        }
        Some(Self {
            row: digits.parse::<u32>().ok()?.checked_sub(1)?,
            column: column_number.checked_sub(1)?,
        })
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct MergedRange {
    pub start: CellPosition,
    pub last_row: u32,
}

#[derive(Debug, Clone)]
pub(super) struct CellBlock {
    pub rows: Range<u32>,
    pub columns: Range<u32>,
}

#[derive(Debug, Default)]
pub(super) struct SheetStructure {
    /// Ascending ranges of row indices.
    pub hidden_rows: Vec<Range<u32>>,
    /// The ranges that span several rows, in order of their first cell.
    pub merged_ranges: Vec<MergedRange>,
    /// Ascending.
    pub uncomputed_formulas: Vec<CellPosition>,
    /// The percent cells of an xls or ods sheet, in order. Two blocks have the same rows or share none.
    pub percentage_blocks: Vec<CellBlock>,
}

impl SheetStructure {
    pub fn is_percentage(&self, CellPosition { row, column }: CellPosition) -> bool {
        let precedes_cell =
            |block: &CellBlock| block.rows.end <= row || (block.rows.contains(&row) && block.columns.end <= column);
        let block = self
            .percentage_blocks
            .get(self.percentage_blocks.partition_point(precedes_cell));
        block.is_some_and(|block| block.rows.contains(&row) && block.columns.contains(&column))
    }

    pub fn is_row_hidden(&self, row: u32) -> bool {
        let index = self.hidden_rows.partition_point(|range| range.end <= row);
        self.hidden_rows.get(index).is_some_and(|range| range.contains(&row))
    }

    pub fn set_merged_ranges(&mut self, mut ranges: Vec<MergedRange>) {
        ranges.retain(|range| range.last_row > range.start.row);
        ranges.sort_by_key(|range| range.start);
        self.merged_ranges = ranges;
    }
}

/// Scans the sheet at `sheet_index` of an xlsx workbook.
pub(super) async fn scan_xlsx(
    archive: &mut ZipArchive<impl Read + Seek>,
    sheet_index: usize,
    pace: &impl Pace,
) -> io::Result<SheetStructure> {
    let mut workbook_path = "xl/workbook.xml".to_owned();
    // `calamine` also reads a package with no root relationships.
    _ = visit_tags(archive, "_rels/.rels", pace, |tag| {
        let is_workbook = tag
            .get_attribute("Type")
            .is_some_and(|uri| uri.ends_with("/officeDocument"));
        if is_workbook && let Some(target) = tag.get_attribute("Target") {
            workbook_path = target.trim_start_matches('/').to_owned();
        }
    })
    .await;
    let (directory, file_name) = workbook_path.split_at(workbook_path.rfind('/').map_or(0, |index| index + 1));

    let mut relationship_ids = Vec::new();
    let mut needs_calculation = false;
    visit_tags(archive, &find_part(archive, &workbook_path), pace, |tag| {
        match tag.name() {
            "sheet" => relationship_ids.extend(tag.get_attribute("id").map(String::from)),
            "calcPr" => needs_calculation |= tag.has_flag("fullCalcOnLoad"),
            _ => {}
        }
    })
    .await?;

    let sheet_id = relationship_ids.get(sheet_index).map(String::as_str);
    let relationships_path = find_part(archive, &format!("{directory}_rels/{file_name}.rels"));
    let mut sheet_path = String::new();
    visit_tags(archive, &relationships_path, pace, |tag| {
        if tag.get_attribute("Id").as_deref() == sheet_id
            && let Some(target) = tag.get_attribute("Target")
        {
            sheet_path = match target.strip_prefix('/') {
                Some(absolute_path) => absolute_path.to_owned(),
                None => format!("{directory}{}", target.trim_prefix(directory)),
            };
        }
    })
    .await?;

    let mut scanner = XlsxScanner::default();
    visit_events(archive, &find_part(archive, &sheet_path), pace, |event| {
        scanner.visit(event)
    })
    .await?;
    Ok(scanner.finish(needs_calculation))
}

/// The archive's spelling of `path`. Part names ignore case, and some writers separate them with backslashes.
fn find_part(archive: &ZipArchive<impl Read + Seek>, path: &str) -> String {
    let mut names = archive.file_names().flatten();
    let name = names.find(|name| name.replace('\\', "/").eq_ignore_ascii_case(path));
    name.map_or_else(|| path.to_owned(), |name| name.to_string())
}

#[derive(Default)]
struct XlsxScanner {
    structure: SheetStructure,
    merged_ranges: Vec<MergedRange>,
    position: CellPosition,
    next_position: CellPosition,
    /// Whether the cell has a formula whose value has not been seen.
    has_pending_formula: bool,
    is_in_formula_value: bool,
    /// Whether the cell's type is a formula's text, for which an empty value is a result.
    is_text_result: bool,
    /// The formulas whose value is 0, until one has another value.
    zero_formulas: Vec<CellPosition>,
    has_nonzero_formula: bool,
}

impl XlsxScanner {
    fn visit(&mut self, event: XmlEvent<'_>) {
        match event {
            XmlEvent::Start(tag) => self.visit_start(&tag),
            XmlEvent::Text(value) if self.is_in_formula_value => self.visit_formula_value(value),
            XmlEvent::End("v") if self.is_in_formula_value => self.visit_formula_value(""),
            XmlEvent::End("c") if self.has_pending_formula => {
                self.has_pending_formula = false;
                self.structure.uncomputed_formulas.push(self.position);
            }
            _ => {}
        }
    }

    fn visit_start(&mut self, tag: &Tag<'_>) {
        match tag.name() {
            "row" => {
                let row = tag
                    .get_integer("r")
                    .map_or(self.next_position.row, |number| number.saturating_sub(1));
                self.position.row = row;
                self.next_position = CellPosition {
                    row: row.saturating_add(1),
                    column: 0,
                };
                if tag.has_flag("hidden") {
                    self.structure.hidden_rows.push(row..self.next_position.row);
                }
            }
            "c" => {
                self.position.column = self.next_position.column;
                self.position = tag
                    .get_attribute("r")
                    .as_deref()
                    .and_then(CellPosition::parse)
                    .unwrap_or(self.position);
                self.next_position.column = self.position.column.saturating_add(1);
                self.is_text_result = tag.get_attribute("t").as_deref() == Some("str");
            }
            "f" => self.has_pending_formula = true,
            "is" => self.has_pending_formula = false,
            "v" => self.is_in_formula_value = self.has_pending_formula,
            "mergeCell" => self
                .merged_ranges
                .extend(tag.get_attribute("ref").as_deref().and_then(parse_merged_range)),
            _ => {}
        }
    }

    fn visit_formula_value(&mut self, value: &str) {
        self.is_in_formula_value = false;
        if value.is_empty() && !self.is_text_result {
            return;
        }
        self.has_pending_formula = false;
        self.has_nonzero_formula |= value != "0";
        if !self.has_nonzero_formula {
            self.zero_formulas.push(self.position);
        }
    }

    /// Some libraries store 0 for every formula, and set `needs_calculation` for the program that opens the file.
    fn finish(mut self, needs_calculation: bool) -> SheetStructure {
        if needs_calculation && !self.has_nonzero_formula {
            self.structure.uncomputed_formulas.append(&mut self.zero_formulas);
        }
        self.structure.uncomputed_formulas.sort();
        self.structure.set_merged_ranges(self.merged_ranges);
        self.structure
    }
}

fn parse_merged_range(reference: &str) -> Option<MergedRange> {
    let (start, end) = reference.split_once(':')?;
    Some(MergedRange {
        start: CellPosition::parse(start)?,
        last_row: CellPosition::parse(end)?.row,
    })
}

/// Scans the sheet at `sheet_index` of an ods workbook.
pub(super) async fn scan_ods(
    archive: &mut ZipArchive<impl Read + Seek>,
    sheet_index: usize,
    pace: &impl Pace,
) -> io::Result<SheetStructure> {
    let mut structure = SheetStructure::default();
    let mut merged_ranges = Vec::new();
    let mut table_count = 0;
    let mut rows = 0..0_u32;
    let mut column = 0_u32;
    visit_tags(archive, "content.xml", pace, |tag| match tag.name() {
        "table" if tag.get_attribute("name").is_some() => table_count += 1,
        _ if table_count != sheet_index + 1 => {}
        "table-row" => {
            let repeat_count = tag.get_integer("number-rows-repeated").unwrap_or(1);
            rows = rows.end..rows.end.saturating_add(repeat_count);
            column = 0;
            if matches!(tag.get_attribute("visibility").as_deref(), Some("filter" | "collapse")) {
                structure.hidden_rows.push(rows.clone());
            }
        }
        "table-cell" | "covered-table-cell" => {
            let start = CellPosition {
                row: rows.start,
                column,
            };
            if let Some(row_span) = tag.get_integer("number-rows-spanned") {
                let last_row = rows.start.saturating_add(row_span.saturating_sub(1));
                merged_ranges.push(MergedRange { start, last_row });
            }
            column = column.saturating_add(tag.get_integer("number-columns-repeated").unwrap_or(1));
            if tag.get_attribute("value-type").as_deref() == Some("percentage") {
                structure.percentage_blocks.push(CellBlock {
                    rows: rows.clone(),
                    columns: start.column..column,
                });
            }
        }
        _ => {}
    })
    .await?;
    structure.set_merged_ranges(merged_ranges);
    Ok(structure)
}
