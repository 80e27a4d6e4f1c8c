//! Detects summary rows by their labels and their numbers, and the notes under a table.

use super::case_profile::{CaseProfile, SAMPLE_ROW_COUNT};
use super::cell_value::{CellValue, classify_cell};
use super::row_statistics::{ColumnNumbers, ColumnSummary, Statistic};
use super::summary_labels::{parse_label, read_label};
use crate::dataset::cell::RawCell;
use crate::dataset::cell_store::CellStore;
use crate::dataset::error::ReadError;

/// More summary rows than a table of descriptive statistics has.
pub const MAX_SUMMARY_ROW_COUNT: usize = 12;
const MAX_NOTE_ROW_COUNT: usize = 50;
/// The sum of a long column exceeds its sampled values by at least this factor.
const MIN_SUM_RATIO: f64 = 5.0;
/// Even a total that no longer adds up exceeds every case by this factor, which a new maximum seldom does.
pub const MIN_CLEAR_SUM_RATIO: f64 = 2.0;
/// Shorter labels, such as SD, SE, N and Max, are also states, regions and names.
const MIN_UNAMBIGUOUS_LABEL_BYTES: usize = 4;

/// How strongly a row appears to be a summary.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    None,
    /// Enough only beside another summary row.
    Weak,
    /// The user must be asked.
    Unclear,
    /// A label that is no plausible case, with numbers that cannot be reproduced.
    Labelled,
    Verified,
}

/// The rows below the data, as indices. Those that are not summaries are notes.
pub struct TrailingRows {
    pub data_row_count: usize,
    pub summary_rows: Vec<usize>,
}

/// A numeric column in the first rows of a long table.
struct SampleColumn {
    column: usize,
    summary: ColumnSummary,
}

/// One of the last rows of the table.
struct SummaryRowCandidate {
    row: usize,
    /// The statistic that its first filled cell names, unless that text is a value above.
    statistic: Option<Statistic>,
    has_unambiguous_label: bool,
    /// Whether it follows the table's first empty row, or lacks the first cell that every case has.
    is_set_apart: bool,
    /// Whether a cell after its first holds a category of the rows above.
    has_category: bool,
}

impl SummaryRowCandidate {
    fn new(store: &CellStore, row: usize) -> Self {
        let column = find_first_filled_column(store, row);
        let label = read_label(store, row, column);
        let statistic = parse_label(&label).filter(|_| is_first_occurrence(store, row, column));
        let lacks_first_cell =
            column > 0 && (0..row.min(SAMPLE_ROW_COUNT)).all(|above| !store.get_cell(above, 0).is_blank());
        let sample_end = row.min(SAMPLE_ROW_COUNT);
        let follows_first_gap = follows_gap(store, row) && !(0..sample_end).any(|above| follows_gap(store, above));
        Self {
            row,
            statistic,
            has_unambiguous_label: statistic.is_some()
                && (label.len() >= MIN_UNAMBIGUOUS_LABEL_BYTES || label == "sum"),
            is_set_apart: lacks_first_cell || follows_first_gap,
            has_category: (column + 1..store.get_cell_count(row)).any(|later| repeats_category(store, row, later)),
        }
    }

    /// Whether the row differs from the first rows enough to justify a pass over a long table.
    fn is_unusual(&self, store: &CellStore, sample_columns: &[SampleColumn]) -> bool {
        if self.statistic.is_some() || self.is_set_apart {
            return true;
        }
        sample_columns.iter().any(|SampleColumn { column, summary }| {
            let cell = classify_cell(store.get_cell(self.row, *column));
            let (CellValue::Number { value, .. } | CellValue::Ambiguous { value, .. }) = cell else {
                return false;
            };
            // The previous row is included because an ID or a time grows with the row.
            let previous = classify_cell(store.get_cell(self.row - 1, *column));
            let is_jump = !matches!(previous, CellValue::Number { value: other, .. } if value.abs() <= MIN_SUM_RATIO * other.abs());
            summary.is_unusual(value, is_jump.then_some(MIN_SUM_RATIO))
        })
    }

    fn weigh_evidence(&self, columns: &[ColumnNumbers], summaries: &[Option<ColumnSummary>]) -> Evidence {
        let cells: Vec<(f64, &ColumnSummary)> = columns
            .iter()
            .zip(summaries)
            .filter_map(|(numbers, summary)| numbers.get_value(self.row).zip(summary.as_ref()))
            .collect();
        let count_matches = |statistic| {
            cells
                .iter()
                .filter(|(value, summary)| summary.matches(statistic, *value))
                .count()
        };
        let count_distinctive = |statistic| {
            cells
                .iter()
                .filter(|(value, summary)| summary.matches_distinctively(statistic, *value))
                .count()
        };
        if let Some(statistic) = self.statistic {
            let is_match = !cells.is_empty() && 2 * count_matches(statistic) >= cells.len();
            let is_exact_match = is_match && count_matches(statistic) == cells.len();
            let is_marked = self.has_unambiguous_label || self.is_set_apart;
            if (is_exact_match && is_marked) || (is_match && count_distinctive(statistic) > 0) {
                return Evidence::Verified;
            }
            if self.has_unambiguous_label {
                let is_unlike_cases =
                    |(value, summary): &(f64, &ColumnSummary)| summary.is_far_from(*value, MIN_CLEAR_SUM_RATIO);
                let resembles_case = !cells.is_empty() && !cells.iter().any(is_unlike_cases);
                let is_unclear = (resembles_case || self.has_category) && !self.is_set_apart;
                return if is_unclear {
                    Evidence::Unclear
                } else {
                    Evidence::Labelled
                };
            }
            // "M" and "N" are too common as values for a match with the mean or count to count alone.
            if is_exact_match && (cells.len() > 1 || self.row > MAX_SUMMARY_ROW_COUNT) {
                return Evidence::Unclear;
            }
        }
        let mut evidence = if self.statistic.is_some() {
            Evidence::Weak
        } else {
            Evidence::None
        };
        let is_coarse = cells.iter().all(|(_, summary)| summary.is_coarse());
        for statistic in Statistic::ALL {
            let match_count = count_matches(statistic);
            let distinctive_count = count_distinctive(statistic);
            let is_exact_match = match_count > 0 && match_count == cells.len();
            let signal_count = distinctive_count + usize::from(self.is_set_apart);
            evidence = evidence.max(match distinctive_count {
                1.. if is_exact_match && signal_count > 1 => Evidence::Verified,
                1.. if is_exact_match => Evidence::Unclear,
                // Some columns may be summed and others averaged.
                2.. if 2 * match_count >= cells.len() => Evidence::Unclear,
                _ if is_exact_match && self.is_set_apart && match_count > 1 && !is_coarse => Evidence::Unclear,
                _ if is_exact_match => Evidence::Weak,
                _ => Evidence::None,
            });
        }
        evidence
    }
}

/// Finds where the data end. `width` is the table's column count.
///
/// # Errors
/// [`ReadError::AmbiguousLastRow`] if a row may be either a summary or a case.
pub fn find_trailing_rows(store: &CellStore, width: usize) -> Result<TrailingRows, ReadError> {
    let last_rows = (1..store.row_count())
        .rev()
        .take(MAX_SUMMARY_ROW_COUNT + MAX_NOTE_ROW_COUNT);
    let mut rows: Vec<usize> = last_rows
        .filter(|&row| !is_lone_text(store, row, width))
        .take(MAX_SUMMARY_ROW_COUNT)
        .collect();
    rows.reverse();
    let first_lone_text_row = rows.last().map_or(1, |row| row + 1);
    let candidates: Vec<SummaryRowCandidate> = rows.iter().map(|&row| SummaryRowCandidate::new(store, row)).collect();
    let summary_rows = rows.split_off(find_first_summary(store, &candidates)?);
    if summary_rows.is_empty() {
        check_detached_rows(store, &rows)?;
    }
    let data_end = summary_rows.first().copied().unwrap_or(store.row_count());
    // Notes may also stand between the data and the summary rows.
    let notes_start = if summary_rows.is_empty() {
        first_lone_text_row
    } else {
        rows.last().map_or(data_end, |row| row + 1)
    };
    let first_note = (notes_start..data_end).find(|&row| is_note(store, row, width));
    Ok(TrailingRows {
        data_row_count: first_note.unwrap_or(data_end),
        summary_rows,
    })
}

/// The index of the first of `candidates` that summarizes the rows above it, or their count if none does.
fn find_first_summary(store: &CellStore, candidates: &[SummaryRowCandidate]) -> Result<usize, ReadError> {
    // In a long table, only an unusual row has its numbers compared.
    let is_long = store.row_count() > SAMPLE_ROW_COUNT + MAX_SUMMARY_ROW_COUNT + MAX_NOTE_ROW_COUNT;
    let rows: Vec<usize> = candidates.iter().map(|candidate| candidate.row).collect();
    let mut starts: Vec<usize> = (0..candidates.len()).collect();
    if is_long {
        let sample_columns = summarize_sample(store, &rows);
        starts.retain(|&index| candidates[index].is_unusual(store, &sample_columns));
    }
    if starts.is_empty() {
        return Ok(candidates.len());
    }
    let columns = ColumnNumbers::collect(store, 0..store.row_count(), &rows);
    let blocks = starts.into_iter().map(|start| {
        let summaries: Vec<_> = columns
            .iter()
            .map(|numbers| numbers.summarize(0..rows[start]))
            .collect();
        let evidence = candidates[start..]
            .iter()
            .map(|candidate| candidate.weigh_evidence(&columns, &summaries));
        SummaryBlock {
            start,
            evidence: evidence.collect(),
        }
    });
    let Some(block) = blocks
        .filter(SummaryBlock::is_plausible)
        .max_by_key(SummaryBlock::compute_rank)
    else {
        return Ok(candidates.len());
    };
    if block.is_certain() {
        return Ok(block.start);
    }
    Err(create_ambiguity_error(store, &rows, block.start))
}

/// The error that asks whether the data end before `rows[index]`. `rows` are the last ones that are not notes.
fn create_ambiguity_error(store: &CellStore, rows: &[usize], index: usize) -> ReadError {
    let row = rows[index];
    // Notes may stand between the last case and `row`.
    let previous_row = rows[..index].last().copied().unwrap_or(row - 1);
    ReadError::AmbiguousLastRow {
        row: store.get_row_number(row),
        previous_row: store.get_row_number(previous_row),
        last_row: store.get_row_number(store.row_count() - 1),
    }
}

/// Asks about `rows` below the table's first empty row that count its cases, or that are all unlike them.
fn check_detached_rows(store: &CellStore, rows: &[usize]) -> Result<(), ReadError> {
    let (Some(&first_row), Some(&last_row)) = (rows.first(), rows.last()) else {
        return Ok(());
    };
    let Some(start) = (first_row..=last_row).find(|&row| follows_gap(store, row)) else {
        return Ok(());
    };
    let index = rows.partition_point(|&row| row < start);
    let detached_rows = &rows[index..];
    let sample = 0..start.min(SAMPLE_ROW_COUNT);
    if start <= 2 * detached_rows.len() || sample.clone().any(|row| follows_gap(store, row)) {
        return Ok(());
    }
    // An ID or a time grows with the row, so the last cases are compared.
    let cases = CaseProfile::new(store, start - sample.len()..start);
    let could_count = |&row: &usize| {
        let mut cells = store.iter_row(row).enumerate();
        cells.any(|(column, cell)| classify_cell(cell).is_number() || repeats_category(store, row, column))
    };
    let is_unlike_cases =
        |&row: &usize| cases.is_set_apart(store, row) || cases.is_exceeded(store, row, MIN_CLEAR_SUM_RATIO);
    let is_other_table = detached_rows.iter().all(is_unlike_cases) && detached_rows.iter().any(could_count);
    if is_other_table || is_tally(store, detached_rows, start) {
        return Err(create_ambiguity_error(store, rows, index));
    }
    Ok(())
}

/// Whether, in some column, the numbers of two or more `rows` add up to `case_count`. A total may follow them.
fn is_tally(store: &CellStore, rows: &[usize], case_count: usize) -> bool {
    let columns = ColumnNumbers::collect(store, case_count..store.row_count(), rows);
    columns.iter().any(|numbers| {
        let counts: Vec<f64> = rows.iter().filter_map(|&row| numbers.get_value(row)).collect();
        let total = case_count as f64;
        let counts = counts.strip_suffix(&[total]).unwrap_or(&counts);
        counts.len() > 1 && counts.iter().sum::<f64>() == total
    })
}

/// Whether the cell is a text that one of the first rows has too.
fn repeats_category(store: &CellStore, row: usize, column: usize) -> bool {
    const COMPARED_ROW_COUNT: usize = 50;
    const MAX_COMPARED_COLUMN: usize = 100;
    if column >= MAX_COMPARED_COLUMN || classify_cell(store.get_cell(row, column)) != CellValue::Text {
        return false;
    }
    let cell = store.get_cell(row, column);
    (0..row.min(COMPARED_ROW_COUNT)).any(|above| store.get_cell(above, column) == cell)
}

/// Summarizes the columns in which `candidate_rows` have numbers.
fn summarize_sample(store: &CellStore, candidate_rows: &[usize]) -> Vec<SampleColumn> {
    let summarize = |numbers: &ColumnNumbers| {
        Some(SampleColumn {
            column: numbers.column_index(),
            summary: numbers.summarize(0..SAMPLE_ROW_COUNT)?,
        })
    };
    let columns = ColumnNumbers::collect(store, 0..SAMPLE_ROW_COUNT, candidate_rows);
    columns.iter().filter_map(summarize).collect()
}

/// The candidates from index `start` on, as summaries of the rows above that one.
struct SummaryBlock {
    start: usize,
    evidence: Vec<Evidence>,
}

impl SummaryBlock {
    fn count_verified(&self) -> usize {
        self.evidence
            .iter()
            .filter(|&&evidence| evidence == Evidence::Verified)
            .count()
    }

    fn is_plausible(&self) -> bool {
        let is_complete = !self.evidence.contains(&Evidence::None);
        match self.evidence[0] {
            Evidence::None => false,
            Evidence::Weak => is_complete && self.count_verified() > 0,
            Evidence::Unclear => is_complete,
            Evidence::Labelled | Evidence::Verified => true,
        }
    }

    fn is_certain(&self) -> bool {
        let has_proof = self.count_verified() > 0 || self.evidence[0] == Evidence::Labelled;
        has_proof && !self.evidence.contains(&Evidence::None)
    }

    /// Prefers more verified rows, then a start that is not weak, then a longer block.
    fn compute_rank(&self) -> impl Ord + use<> {
        (
            self.count_verified(),
            self.evidence[0] > Evidence::Weak,
            self.evidence.len(),
        )
    }
}

fn find_first_filled_column(store: &CellStore, row: usize) -> usize {
    store.iter_row(row).position(|cell| !cell.is_blank()).unwrap_or(0)
}

fn is_first_occurrence(store: &CellStore, row: usize, column: usize) -> bool {
    let cell = store.get_cell(row, column);
    (0..row).all(|above| store.get_cell(above, column) != cell)
}

fn follows_gap(store: &CellStore, row: usize) -> bool {
    row > 0 && store.get_row_number(row) > store.get_row_number(row - 1) + 1
}

/// Whether `row` has one filled cell, which is text. In a table of one column, it must also be a phrase.
fn is_lone_text(store: &CellStore, row: usize, width: usize) -> bool {
    let mut cells = store.iter_row(row).filter(|cell| !cell.is_blank());
    let (Some(cell), None) = (cells.next(), cells.next()) else {
        return false;
    };
    classify_cell(cell) == CellValue::Text && (width > 1 || is_phrase(cell))
}

/// Whether `cell` has at least two words, so that it is neither an ID nor a result such as "p < .05".
fn is_phrase(cell: RawCell<'_>) -> bool {
    let text = cell.to_text();
    let words = text
        .split_whitespace()
        .filter(|word| word.chars().filter(|letter| letter.is_alphabetic()).count() > 1);
    words.count() > 1 || text.contains(": ") || text.ends_with(':')
}

/// Whether a `row` for which [`is_lone_text`] holds is a note, and not a case with one answer.
fn is_note(store: &CellStore, row: usize, width: usize) -> bool {
    let column = find_first_filled_column(store, row);
    let cell = store.get_cell(row, column);
    let is_marked = follows_gap(store, row) || cell.to_text().contains(": ");
    if !is_phrase(cell) || (width == 1 && !is_marked) {
        return false;
    }
    // Every row of a column of prose comes here, so the passes over earlier rows come last and end early.
    let mut values = (0..row.min(SAMPLE_ROW_COUNT)).map(|above| classify_cell(store.get_cell(above, column)));
    let is_under_numbers = values.clone().all(|value| value != CellValue::Text) && values.any(CellValue::is_number);
    let is_labelled = width > 1 && is_marked && column == 0;
    (is_under_numbers || is_labelled) && is_first_occurrence(store, row, column)
}
