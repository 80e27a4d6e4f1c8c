//! Sentences about cells, excluded rows and failed fits.

use crate::analysis::columns::ColumnHandle;
use crate::analysis::design_matrix::{DesignMatrix, FailedFit, FitError, MAX_TERM_COUNT};
use crate::analysis::row_selection::{Exclusion, ExclusionReason, RowSelection};
use crate::report::{Metric, Number};
use crate::stats::Error;
use crate::tools::common::errors::explain_error;
use crate::tools::common::format::{format_count, format_list, quote_text};

/// More names than this would bury the rest of an error message.
const MAX_LISTED_NAME_COUNT: usize = 8;

/// Quotes and lists the first names, and ends in "and more" if there are others.
pub(super) fn format_first_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut items = Vec::new();
    for name in names {
        if items.len() == MAX_LISTED_NAME_COUNT {
            items.push("more".to_owned());
            break;
        }
        items.push(quote_text(name.as_ref()));
    }
    format_list(&items)
}

/// For example, "Row 7 of “age” has “n/k”".
pub fn describe_cell(column: &ColumnHandle, row: usize) -> String {
    format!(
        "Row {} of {} has {}",
        column.get_row_number(row),
        quote_text(&column.name),
        quote_text(&column.text(row))
    )
}

/// For example, "Left out: 3 with no “age”."
pub fn describe_exclusions(rows: &RowSelection) -> String {
    if rows.exclusions().is_empty() {
        return "No case was left out.".to_owned();
    }
    let phrases: Vec<String> = rows.exclusions().iter().map(describe_exclusion).collect();
    format!("Left out: {}.", format_list(&phrases))
}

fn describe_exclusion(exclusion: &Exclusion) -> String {
    let count = Number::Count(exclusion.row_count);
    match &exclusion.reason {
        ExclusionReason::BlankRow => format!("{count} with every cell empty"),
        ExclusionReason::FilteredOut { column_name } => format!("{count} filtered out by {}", quote_text(column_name)),
        ExclusionReason::MissingValue { column_name } => format!("{count} with no {}", quote_text(column_name)),
        ExclusionReason::NeitherGroup => format!("{count} in neither group"),
    }
}

/// The metrics `n_used` and `n_missing`.
pub fn build_row_metrics(rows: &RowSelection) -> Vec<Metric> {
    vec![
        Metric::new("Rows used", "n_used", Number::Count(rows.row_count() as u64)),
        Metric::new(
            "Rows with a missing value",
            "n_missing",
            Number::Count(rows.missing_count()),
        )
        .remark(describe_exclusions(rows)),
    ]
}

/// Explains why a regression failed, with the names of the columns at fault.
pub fn describe_fit_error(failure: &FailedFit) -> String {
    let matrix = &failure.matrix;
    let term_count = matrix.terms.len();
    let FitError::Stats(error) = &failure.error else {
        return format!("This makes {term_count} terms, and the limit is {MAX_TERM_COUNT}.");
    };
    match error {
        Error::Collinear { column, on } => describe_collinearity(matrix, *column, on),
        Error::ColumnRangeTooSmall { column } => format!(
            "{}: {}",
            quote_text(matrix.terms[*column].column_name()),
            explain_error(error)
        ),
        Error::TooFewObservations { .. } => format!(
            "With {}, there are too few to fit {} coefficients. {}",
            format_count(matrix.rows.row_count() as u64, "complete row"),
            term_count + 1,
            describe_exclusions(&matrix.rows)
        ),
        _ => explain_error(error),
    }
}

fn describe_collinearity(matrix: &DesignMatrix, term_index: usize, other_term_indices: &[usize]) -> String {
    let name = quote_text(matrix.terms[term_index].column_name());
    let mut other_names: Vec<String> = other_term_indices
        .iter()
        .map(|&index| quote_text(matrix.terms[index].column_name()))
        .filter(|other_name| *other_name != name)
        .collect();
    other_names.dedup();
    if other_names.is_empty() {
        return format!("{name} is constant in the rows used, so it is collinear with the intercept. Take it out.");
    }
    format!(
        "{name} is collinear with {}: it follows from the rest. Take one of them out.",
        format_list(&other_names)
    )
}
