//! Extracts one or two samples from columns in long or wide form.

use std::collections::BTreeMap;

use super::params::{NpiTestKind, OutcomeColumn, SampleColumns, SampleLayout};
use crate::analysis::columns::{BinaryColumn, ColumnHandle, Variable};
use crate::analysis::row_selection::{ExclusionReason, RowSelection};

/// Subtraction leaves noise beyond this many significant digits of the larger operand.
const DIFFERENCE_DIGIT_COUNT: i32 = 14;

pub struct ExtractedSamples {
    /// Two independent groups, or one sample of differences from which the null value has been subtracted.
    pub samples: Vec<Vec<f64>>,
    pub rows: RowSelection,
    /// The rows of `rows` that are unused because the other row of their pair is absent.
    pub unpaired_count: u64,
}

/// `row` has the same identifier and group as an earlier row.
#[derive(Debug, Clone, PartialEq)]
pub struct DuplicatePairMember {
    pub id: ColumnHandle,
    pub row: usize,
}

pub fn extract_samples(columns: &SampleColumns, kind: NpiTestKind) -> Result<ExtractedSamples, DuplicatePairMember> {
    let outcome = &columns.outcome;
    let mut rows = columns.rows.clone();
    let mut unpaired_count = 0;
    let samples = match &columns.layout {
        SampleLayout::OneSample => {
            rows = rows.drop_missing(outcome);
            vec![
                rows.iter()
                    .map(|row| subtract_decimals(outcome.get_value(row), 0.0, columns.null_value))
                    .collect(),
            ]
        }
        // Independent columns may differ in length, so a missing value does not remove the other column's.
        SampleLayout::Wide { second } if kind.has_independent_groups() => {
            let column_name = outcome.column().name.clone();
            rows.exclude(ExclusionReason::MissingValue { column_name }, |row| {
                outcome.is_missing(row) && second.is_missing(row)
            });
            let collect_values = |column: &OutcomeColumn| {
                let present_rows = rows.iter().filter(|&row| !column.is_missing(row));
                present_rows.map(|row| column.get_value(row)).collect()
            };
            vec![collect_values(outcome), collect_values(second)]
        }
        SampleLayout::Wide { second } => {
            rows = rows.drop_missing(outcome).drop_missing(second);
            let subtract_row =
                |row| subtract_decimals(outcome.get_value(row), second.get_value(row), columns.null_value);
            vec![rows.iter().map(subtract_row).collect()]
        }
        SampleLayout::LongGroups { group } => {
            rows = select_grouped_rows(rows, group).drop_missing(outcome);
            let collect_values = |is_first: bool| {
                let group_rows = rows.iter().filter(|&row| group.get_value(row) == Some(is_first));
                group_rows.map(|row| outcome.get_value(row)).collect()
            };
            vec![collect_values(true), collect_values(false)]
        }
        SampleLayout::LongPairs { group, id } => {
            rows = select_grouped_rows(rows, group).drop_missing(outcome).drop_missing(id);
            let differences = match_pairs(columns, &rows, group, id)?;
            unpaired_count = (rows.row_count() - 2 * differences.len()) as u64;
            vec![differences]
        }
    };
    Ok(ExtractedSamples {
        samples,
        rows,
        unpaired_count,
    })
}

fn select_grouped_rows(rows: RowSelection, group: &BinaryColumn) -> RowSelection {
    let mut rows = rows.drop_missing(group.column());
    rows.exclude(ExclusionReason::NeitherGroup, |row| group.is_missing(row));
    rows
}

#[derive(Default)]
struct PairValues {
    first: Option<f64>,
    second: Option<f64>,
}

/// The difference of each complete pair.
fn match_pairs(
    columns: &SampleColumns,
    rows: &RowSelection,
    group: &BinaryColumn,
    id: &ColumnHandle,
) -> Result<Vec<f64>, DuplicatePairMember> {
    let mut pairs = BTreeMap::<String, PairValues>::new();
    for row in rows.iter() {
        let pair = pairs.entry(id.text(row).trim().to_owned()).or_default();
        let member = if group.get_value(row) == Some(true) {
            &mut pair.first
        } else {
            &mut pair.second
        };
        if member.replace(columns.outcome.get_value(row)).is_some() {
            return Err(DuplicatePairMember { id: id.clone(), row });
        }
    }
    let subtract_pair = |pair: &PairValues| Some(subtract_decimals(pair.first?, pair.second?, columns.null_value));
    Ok(pairs.values().filter_map(subtract_pair).collect())
}

/// `first` − `second` − `offset`, rounded so that equal decimal differences, such as 1.3 − 1.1 and 2.5 − 2.3, are tied.
fn subtract_decimals(first: f64, second: f64, offset: f64) -> f64 {
    let difference = first - second - offset;
    let is_exact = [first, second, offset].iter().all(|value| value.fract() == 0.0);
    if is_exact || (second == 0.0 && offset == 0.0) {
        return difference;
    }
    let magnitude = first.abs().max(second.abs()).max(offset.abs());
    let decimals = (DIFFERENCE_DIGIT_COUNT - magnitude.log10().ceil() as i32).max(0) as usize;
    format!("{difference:.decimals$}").parse().unwrap_or(difference)
}
