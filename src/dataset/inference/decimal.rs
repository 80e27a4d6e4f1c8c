//! Infers the decimal separator for cells such as `1,200` from their column, or else from their file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::cell_value::{CellValue, classify_cell};
use super::layout::TextSourceKind;
use crate::dataset::batches::filter_in_batches;
use crate::dataset::cell::RawCell;
use crate::dataset::cell_store::CellStore;
use crate::dataset::options::{DecimalSeparator, Delimiter};

/// How many rows decide whether a column is numeric enough to be evidence for other columns.
const TYPE_SAMPLE_ROW_COUNT: usize = 1000;
/// Those from 997 on are likelier to be missing-value codes.
const THREE_DIGIT_INTEGERS: Range<f64> = 100.0..997.0;

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct SeparatorSet {
    has_point: bool,
    has_comma: bool,
}

impl SeparatorSet {
    #[inline]
    fn insert(&mut self, separator: DecimalSeparator) {
        match separator {
            DecimalSeparator::Point => self.has_point = true,
            DecimalSeparator::Comma => self.has_comma = true,
        }
    }

    fn contains(self, separator: DecimalSeparator) -> bool {
        match separator {
            DecimalSeparator::Point => self.has_point,
            DecimalSeparator::Comma => self.has_comma,
        }
    }

    pub fn is_empty(self) -> bool {
        !self.has_point && !self.has_comma
    }

    /// The element of a set that has exactly one.
    pub fn get_single(self) -> Option<DecimalSeparator> {
        match (self.has_point, self.has_comma) {
            (true, false) => Some(DecimalSeparator::Point),
            (false, true) => Some(DecimalSeparator::Comma),
            _ => None,
        }
    }
}

/// What the numbers of a column show about its decimal separator.
#[derive(Debug, Default, Clone, Copy)]
pub struct DecimalEvidence {
    proven: SeparatorSet,
    pub ambiguous: SeparatorSet,
    has_number_without_separator: bool,
    /// Whether one such number has three digits, as those just below 1.000 would.
    has_three_digit_integer: bool,
    /// Whether an ambiguous number has one digit before its separator, as those just above 999 would.
    has_small_ambiguous_number: bool,
    pub has_text: bool,
}

impl DecimalEvidence {
    /// Whether the column has numbers on both sides of 1,000 if its separator groups thousands, as 978 and 1.194 are.
    fn suggests_thousands(&self) -> bool {
        self.has_three_digit_integer && self.has_small_ambiguous_number
    }

    /// Whether the values of the numbers can affect the inference, and not only the way in which they are written.
    pub fn depends_on_values(&self) -> bool {
        self.proven.is_empty() && self.has_number_without_separator && !self.ambiguous.is_empty()
    }

    #[inline]
    pub fn record(&mut self, value: CellValue) {
        match value {
            CellValue::Number {
                separator: Some(separator),
                ..
            } => self.proven.insert(separator),
            CellValue::Number { separator: None, value } => {
                self.has_number_without_separator = true;
                self.has_three_digit_integer |= THREE_DIGIT_INTEGERS.contains(&value);
            }
            CellValue::Ambiguous { separator, value } => {
                self.ambiguous.insert(separator);
                self.has_small_ambiguous_number |= value < 10.0;
            }
            CellValue::Text => self.has_text = true,
            CellValue::Missing => {}
        }
    }
}

/// Which separators the mostly numeric columns of a file prove. Each is searched for at most once.
#[derive(Debug, Default)]
pub struct FileSeparators {
    has_point: OnceLock<bool>,
    has_comma: OnceLock<bool>,
    /// What each converted column proves, by its index. A search skips those that cannot contribute.
    proven_by_column: Mutex<BTreeMap<usize, SeparatorSet>>,
}

impl FileSeparators {
    pub fn record_column(&self, column: usize, evidence: DecimalEvidence) {
        let mut proven_by_column = self.proven_by_column.lock().unwrap_or_else(PoisonError::into_inner);
        proven_by_column.insert(column, evidence.proven);
    }

    fn is_proven(&self, store: &CellStore, separator: DecimalSeparator) -> bool {
        let result = match separator {
            DecimalSeparator::Point => &self.has_point,
            DecimalSeparator::Comma => &self.has_comma,
        };
        *result.get_or_init(|| self.has_proving_cell(store, separator))
    }

    /// Whether a number in a mostly numeric column has `separator` as its only possible decimal mark.
    fn has_proving_cell(&self, store: &CellStore, separator: DecimalSeparator) -> bool {
        let mut is_skipped = find_text_columns(store);
        let proven_by_column = self.proven_by_column.lock().unwrap_or_else(PoisonError::into_inner);
        for (column, is_skipped) in is_skipped.iter_mut().enumerate() {
            *is_skipped |= proven_by_column
                .get(&column)
                .is_some_and(|proven| !proven.contains(separator));
        }
        // If every column is skipped, no row needs to be read.
        let skipped_prefix_length = is_skipped.iter().take_while(|&&is_skipped| is_skipped).count();
        let is_proof = |row| {
            store.get_cell_count(row) > skipped_prefix_length && is_proven_in_row(store, row, separator, &is_skipped)
        };
        filter_in_batches(0..store.row_count(), is_proof).next().is_some()
    }
}

/// Returns `None` if the user must be asked. `store` is searched only if the column proves nothing.
pub fn infer_decimal_separator(
    evidence: &DecimalEvidence,
    origin: TextSourceKind,
    store: &CellStore,
    file_separators: &FileSeparators,
) -> Option<DecimalSeparator> {
    // A sheet's numeric cells prove nothing about its numbers that are stored as text.
    let TextSourceKind::Delimited(delimiter) = origin else {
        return None;
    };
    // Beside 11.833, the cell 13,107 may be a thousand times larger, or written with the other mark.
    evidence.ambiguous.get_single()?;
    if !evidence.proven.is_empty() {
        return evidence.proven.get_single();
    }
    let is_proven = |separator| file_separators.is_proven(store, separator);
    let conventional = find_conventional_separator(evidence, delimiter);
    // Only a proof of the other separator overrules the convention, and few cells could be one.
    if conventional.is_some_and(|separator| !is_proven(get_other_separator(separator))) {
        return conventional;
    }
    let proven = SeparatorSet {
        has_point: is_proven(DecimalSeparator::Point),
        has_comma: is_proven(DecimalSeparator::Comma),
    };
    let Some(separator) = proven.get_single() else {
        return conventional;
    };
    // Beside "3,1", which may be two ticked options, an unquoted 2.345 in a CSV file is not surely 2345.
    let is_ambiguous =
        delimiter == Delimiter::Comma && separator == DecimalSeparator::Comma && evidence.ambiguous.has_point;
    // Beside 978, another column's decimals are too little to make 1.194 a thousand times smaller.
    let is_implausible = evidence.suggests_thousands() && evidence.ambiguous.contains(separator);
    (!is_ambiguous && !is_implausible).then_some(separator)
}

fn get_other_separator(separator: DecimalSeparator) -> DecimalSeparator {
    match separator {
        DecimalSeparator::Point => DecimalSeparator::Comma,
        DecimalSeparator::Comma => DecimalSeparator::Point,
    }
}

/// The separator that goes with `delimiter`, if the column's ambiguous numbers have it.
fn find_conventional_separator(evidence: &DecimalEvidence, delimiter: Delimiter) -> Option<DecimalSeparator> {
    // Beside numbers with no separator, as in 950 and 1.200, the separator may well group thousands.
    if evidence.suggests_thousands() || (delimiter != Delimiter::Comma && evidence.has_number_without_separator) {
        return None;
    }
    let conventional = if delimiter == Delimiter::Semicolon {
        DecimalSeparator::Comma
    } else {
        DecimalSeparator::Point
    };
    evidence
        .ambiguous
        .get_single()
        .filter(|&separator| separator == conventional)
}

#[inline(never)]
fn is_proven_in_row(store: &CellStore, row: usize, separator: DecimalSeparator, is_skipped: &[bool]) -> bool {
    store.iter_row(row).enumerate().any(|(column, cell)| {
        is_skipped.get(column) != Some(&true)
            && may_prove(cell, separator)
            && matches!(classify_cell(cell), CellValue::Number { separator: Some(proven), .. } if proven == separator)
            && !is_option_list(&cell.to_text())
    })
}

/// A quick necessary test. Without `separator` itself, only two thousands marks prove it, as in `1,234,567`.
#[inline]
fn may_prove(cell: RawCell<'_>, separator: DecimalSeparator) -> bool {
    const MIN_TWO_GROUP_BYTES: usize = "1,234,567".len();
    let byte = if separator == DecimalSeparator::Point {
        b'.'
    } else {
        b','
    };
    match cell {
        RawCell::Missing | RawCell::Number(_) => false,
        RawCell::Text(text) => text.len() >= MIN_TWO_GROUP_BYTES || text.contains(&byte),
        RawCell::Decimal(decimal) => decimal.separator() == Some(separator),
    }
}

/// Whether `text` could be the ascending codes of a multiple-choice answer, as in `1,2`.
fn is_option_list(text: &str) -> bool {
    let parse_code = |code: &str| code.parse::<u8>().ok().filter(|_| !code.starts_with('0'));
    let codes = text
        .split_once(',')
        .and_then(|(first, second)| parse_code(first).zip(parse_code(second)));
    codes.is_some_and(|(first, second)| first < second)
}

/// For each column, whether its first rows have text, and no more numbers than texts.
fn find_text_columns(store: &CellStore) -> Vec<bool> {
    #[derive(Default, Clone)]
    struct Counts {
        texts: usize,
        numbers: usize,
    }
    let mut counts = Vec::new();
    for row in 0..store.row_count().min(TYPE_SAMPLE_ROW_COUNT) {
        counts.resize(counts.len().max(store.get_cell_count(row)), Counts::default());
        for (count, cell) in counts.iter_mut().zip(store.iter_row(row)) {
            let value = classify_cell(cell);
            count.texts += usize::from(value == CellValue::Text);
            count.numbers += usize::from(value.is_number());
        }
    }
    counts
        .iter()
        .map(|count| count.texts > 0 && count.texts >= count.numbers)
        .collect()
}
