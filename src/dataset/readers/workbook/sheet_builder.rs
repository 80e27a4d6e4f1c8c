//! Assembles the cells of a sheet into rows, under the [`SheetOptions`].

use std::collections::BTreeMap;

use calamine::Data;

use super::structure::{CellPosition, SheetStructure};
use super::values::{format_date, format_percentage, get_seconds, parse_typed_percentage, to_cell};
use crate::dataset::builder::GridBuilder;
use crate::dataset::error::ReadError;
use crate::dataset::inference::layout::TextSourceKind;
use crate::dataset::limits::MAX_COLUMN_COUNT;
use crate::dataset::options::ReadOptions;
use crate::dataset::sheet_options::{HiddenRows, MergedCells, SheetOptions, SheetSummary, UncomputedFormulas};
use crate::dataset::short_decimal::ShortDecimal;
use crate::dataset::table::Dataset;

/// Stands for the value of an uncomputed formula, so that an error about its cell names the cause.
const UNCOMPUTED_FORMULA_TEXT: &str = "formula with no stored value";
/// Keeps arithmetic on the row numbers of a damaged file from overflowing.
const MAX_ROW_INDEX: u32 = u32::MAX - 2;

/// A merged range that reaches the current row.
struct ActiveRange {
    column: usize,
    last_row: u32,
    value: Data,
}

/// The kinds of number that a column holds.
#[derive(Clone, Copy, Default)]
struct NumberKinds {
    has_formatted_percentage: bool,
    has_typed_percentage: bool,
    has_plain_number: bool,
    /// Such a number is probably a percentage that was typed without its sign.
    has_plain_number_above_one: bool,
}

/// What becomes of the percentages in a column that also has cells of another kind.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PercentageRule {
    /// Typed percentages become numbers, like the percent cells beside them.
    ToNumber,
    /// Percent cells become texts such as `12%`, to which the rules of a CSV file apply.
    ToText,
}

pub(super) struct SheetBuilder<'a> {
    structure: &'a SheetStructure,
    options: SheetOptions,
    /// By column index.
    percentage_rules: BTreeMap<usize, PercentageRule>,
    grid: GridBuilder,
    row: Vec<Data>,
    row_index: u32,
    active_ranges: Vec<ActiveRange>,
    next_range_index: usize,
    number_kinds: Vec<NumberKinds>,
    hidden_row_count: usize,
    has_duration: bool,
}

impl<'a> SheetBuilder<'a> {
    pub fn new(
        structure: &'a SheetStructure,
        options: SheetOptions,
        percentage_rules: BTreeMap<usize, PercentageRule>,
    ) -> Self {
        Self {
            structure,
            options,
            percentage_rules,
            grid: GridBuilder::default(),
            row: Vec::new(),
            row_index: 0,
            active_ranges: Vec::new(),
            next_range_index: 0,
            number_kinds: vec![NumberKinds::default(); MAX_COLUMN_COUNT],
            hidden_row_count: 0,
            has_duration: false,
        }
    }

    /// Cells must arrive in ascending order of row. `is_percentage` says whether the cell has a percent format.
    pub fn push_cell(&mut self, position: CellPosition, mut value: Data, is_percentage: bool) -> Result<(), ReadError> {
        if self.structure.uncomputed_formulas.binary_search(&position).is_ok() {
            value = match self.options.uncomputed_formulas {
                UncomputedFormulas::Text => Data::String(UNCOMPUTED_FORMULA_TEXT.to_owned()),
                UncomputedFormulas::Missing => Data::Empty,
            };
        }
        if matches!(value, Data::Empty) {
            return Ok(());
        }
        let row_index = position.row.min(MAX_ROW_INDEX);
        if row_index < self.row_index {
            let cause = format!("row {} follows row {}", row_index + 1, self.row_index + 1);
            return Err(ReadError::Workbook(cause));
        }
        if row_index > self.row_index {
            self.flush_row()?;
            self.row_index = row_index;
        }
        let column = position.column as usize;
        if column >= MAX_COLUMN_COUNT {
            return Err(ReadError::TooManyColumns(row_index + 1));
        }
        let value = self.convert_value(column, value, is_percentage);
        set_value(&mut self.row, column, value);
        Ok(())
    }

    fn convert_value(&mut self, column: usize, value: Data, is_percentage: bool) -> Data {
        let kinds = &mut self.number_kinds[column];
        let number = match value {
            Data::Float(number) => Some(number),
            Data::Int(integer) => Some(integer as f64),
            _ => None,
        };
        if let Some(number) = number {
            kinds.has_formatted_percentage |= is_percentage;
            kinds.has_plain_number |= !is_percentage && number != 0.0;
            kinds.has_plain_number_above_one |= !is_percentage && number.abs() > 1.0;
            if is_percentage && self.percentage_rules.get(&column) == Some(&PercentageRule::ToText) {
                return Data::String(format_percentage(number));
            }
            return value;
        }
        if let Data::String(text) = &value
            && let Some(decimal) = ShortDecimal::parse(text.trim().as_bytes())
        {
            kinds.has_plain_number_above_one |= decimal.value().abs() > 1.0;
        }
        if let Some(seconds) = get_seconds(&value) {
            self.has_duration = true;
            return Data::Float(seconds);
        }
        if let Some(fraction) = parse_typed_percentage(&value) {
            kinds.has_typed_percentage = true;
            if self.percentage_rules.get(&column) == Some(&PercentageRule::ToNumber) {
                return Data::Float(fraction);
            }
        }
        format_date(value)
    }

    /// The rules that a second pass over the sheet must apply, by column index.
    pub fn find_percentage_rules(&self) -> BTreeMap<usize, PercentageRule> {
        let mut rules = BTreeMap::new();
        for (column, kinds) in self.number_kinds.iter().enumerate() {
            if kinds.has_formatted_percentage && kinds.has_plain_number_above_one {
                rules.insert(column, PercentageRule::ToText);
            } else if kinds.has_formatted_percentage && kinds.has_typed_percentage && !kinds.has_plain_number {
                rules.insert(column, PercentageRule::ToNumber);
            }
        }
        rules
    }

    /// A row with no value of its own is never pushed, so a title or header that is merged downwards is not repeated.
    fn flush_row(&mut self) -> Result<(), ReadError> {
        if self.row.is_empty() {
            return Ok(());
        }
        if self.options.merged_cells == MergedCells::EveryRow {
            self.fill_merged_cells();
        }
        let is_hidden = self.structure.is_row_hidden(self.row_index);
        self.hidden_row_count += usize::from(is_hidden);
        if !is_hidden || self.options.hidden_rows == HiddenRows::Include {
            self.grid.push_row(self.row_index + 1, self.row.iter().map(to_cell))?;
        } else {
            self.grid.hidden_row_numbers.push(self.row_index + 1);
        }
        self.row.clear();
        Ok(())
    }

    fn fill_merged_cells(&mut self) {
        self.active_ranges.retain(|range| range.last_row >= self.row_index);
        for range in &self.active_ranges {
            set_value(&mut self.row, range.column, range.value.clone());
        }
        while let Some(range) = self.structure.merged_ranges.get(self.next_range_index)
            && range.start.row <= self.row_index
        {
            self.next_range_index += 1;
            let column = range.start.column as usize;
            if range.start.row == self.row_index
                && let Some(value) = self.row.get(column)
            {
                self.active_ranges.push(ActiveRange {
                    column,
                    last_row: range.last_row,
                    value: value.clone(),
                });
            }
        }
    }

    /// Sets `summary` even if the rows are not a table, since another option may make them one.
    pub fn finish(
        mut self,
        sheet_name: &str,
        options: &ReadOptions,
        summary: &mut SheetSummary,
    ) -> Result<Dataset, ReadError> {
        self.flush_row()?;
        *summary = SheetSummary {
            hidden_row_count: self.hidden_row_count,
            merged_range_count: self.structure.merged_ranges.len(),
            uncomputed_formula_count: self.structure.uncomputed_formulas.len(),
        };
        let format_note = format!("Read from the sheet “{sheet_name}”.");
        let mut dataset = self.grid.finish(TextSourceKind::Spreadsheet, options, format_note)?;
        dataset.import_notes.extend(describe_summary(summary, self.options));
        if self.has_duration {
            dataset
                .import_notes
                .push("Times and durations are in seconds.".to_owned());
        }
        Ok(dataset)
    }
}

fn set_value(row: &mut Vec<Data>, column: usize, value: Data) {
    if column >= row.len() {
        row.resize(column + 1, Data::Empty);
    }
    row[column] = value;
}

fn describe_summary(summary: &SheetSummary, options: SheetOptions) -> Vec<String> {
    let mut notes = Vec::new();
    let mut add_note = |subject: &str, count: usize, treatment: &str| {
        if count > 0 {
            notes.push(format!("{subject} ({count}) {treatment}."));
        }
    };
    let treatment = match options.hidden_rows {
        HiddenRows::Include => "are included",
        HiddenRows::Exclude => "are left out",
    };
    add_note("The sheet's hidden rows", summary.hidden_row_count, treatment);
    let treatment = match options.merged_cells {
        MergedCells::EveryRow => "give their value to each of their rows",
        MergedCells::FirstRow => "are missing below their first row",
    };
    add_note("Merged ranges", summary.merged_range_count, treatment);
    let treatment = match options.uncomputed_formulas {
        UncomputedFormulas::Text => "count as text. To compute them, open and save the file in a spreadsheet",
        UncomputedFormulas::Missing => "count as missing",
    };
    add_note(
        "Formulas with no stored value",
        summary.uncomputed_formula_count,
        treatment,
    );
    notes
}
