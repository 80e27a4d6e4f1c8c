//! A column of p-values as findings.

use std::ops::Range;

use super::finding::{Caveat, Finding, FindingOrigin};
use super::scanner::parse_p_value_cell;
use crate::analysis::columns::{ColumnHandle, NumericColumn, Variable};
use crate::analysis::row_selection::{RowFilter, RowSelection};
use crate::dataset::ColumnType;
use crate::stats::evidence::reported::{ConsistencyCheck, QualifiedPValue, Relation, ReportedPValue};
use crate::stats::{Level, LnProbability};

/// The sample sizes that have an adaptive level and fit a `u32`.
const VALID_SAMPLE_SIZES: Range<f64> = 2.0..4e9;

#[derive(Debug, Clone, PartialEq)]
pub struct PValueColumns {
    pub p_values: ColumnHandle,
    pub sample_sizes: Option<NumericColumn>,
    pub filter: RowFilter,
}

/// A cell of the column of p-values holds other text.
#[derive(Debug, Clone, PartialEq)]
pub struct InvalidCellError {
    pub column: ColumnHandle,
    pub row: usize,
}

/// Each finding is derived from its cell on demand, since a million would take many times the memory of their file.
pub struct ColumnFindings {
    columns: PValueColumns,
    pub rows: RowSelection,
    alpha: Level,
}

impl ColumnFindings {
    pub(super) fn new(columns: &PValueColumns, alpha: Level) -> Self {
        Self {
            columns: columns.clone(),
            rows: columns.filter.select_rows().drop_missing(&columns.p_values),
            alpha,
        }
    }

    /// `index` refers to `rows`.
    pub(super) fn check_row(&self, index: usize) -> Result<Finding, InvalidCellError> {
        check_cell(&self.columns, self.rows.indices()[index] as usize, self.alpha)
    }
}

fn check_cell(columns: &PValueColumns, row: usize, alpha: Level) -> Result<Finding, InvalidCellError> {
    let column = &columns.p_values;
    let number = column.number(row);
    let mut caveat = None;
    let check = if number.is_normal() && (0.0..=1.0).contains(&number) {
        let value = LnProbability::from_ln(number.ln());
        ConsistencyCheck::unchecked(Some(QualifiedPValue {
            relation: Relation::Equal,
            value,
        }))
    } else {
        // Only the text tells a bound, the decimals of a zero, or a value below the smallest double.
        let reported_p = parse_p_value_cell(&column.text(row));
        if reported_p.is_none() && column.column_type() != ColumnType::Numbers {
            return Err(InvalidCellError {
                column: column.clone(),
                row,
            });
        }
        if reported_p.is_some_and(ReportedPValue::is_zero) {
            caveat = Some(Caveat::PrintedAsZero);
        }
        ConsistencyCheck::new(None, reported_p, alpha)
    };
    let origin = FindingOrigin::Cell {
        row_number: column.get_row_number(row),
    };
    let sample_size = columns
        .sample_sizes
        .as_ref()
        .and_then(|sizes| get_sample_size(sizes, row));
    Ok(Finding {
        check,
        origin,
        caveat,
        sample_size,
    })
}

fn get_sample_size(sizes: &NumericColumn, row: usize) -> Option<u32> {
    let size = sizes.column.number(row);
    if sizes.is_missing(row) || !VALID_SAMPLE_SIZES.contains(&size) {
        return None;
    }
    Some(size.round() as u32)
}
