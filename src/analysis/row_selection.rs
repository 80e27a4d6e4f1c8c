//! The rows that an analysis uses, and the reasons why it excludes the others.

use std::sync::Arc;

use super::columns::{CategoricalColumn, DatasetHandle, Variable};

/// The rows that the user admits to an analysis.
#[derive(Debug, Clone, PartialEq)]
pub struct RowFilter {
    pub dataset: DatasetHandle,
    /// A row must satisfy all of them.
    pub conditions: Vec<RowCondition>,
}

/// Holds for the rows whose category in `column` is one of `category_indices`.
#[derive(Debug, Clone, PartialEq)]
pub struct RowCondition {
    pub column: CategoricalColumn,
    pub category_indices: Vec<usize>,
}

impl RowFilter {
    pub fn select_rows(&self) -> RowSelection {
        let mut rows = RowSelection {
            indices: self.dataset.list_row_indices(),
            exclusions: Vec::new(),
        };
        rows.record_exclusion(ExclusionReason::BlankRow, self.dataset.blank_rows);
        for condition in &self.conditions {
            let column_name = condition.column.column().name.clone();
            let categories = condition.column.categories();
            rows.exclude(ExclusionReason::FilteredOut { column_name }, |row| {
                let category = categories.of(row);
                category.is_none_or(|index| !condition.category_indices.contains(&index))
            });
        }
        rows
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ExclusionReason {
    /// Every cell of the row is empty.
    BlankRow,
    /// The row fails a [`RowCondition`].
    FilteredOut {
        column_name: String,
    },
    MissingValue {
        column_name: String,
    },
    /// The row belongs to neither of two compared groups.
    NeitherGroup,
}

/// The rows excluded for one reason. A row counts only for the first reason that applies to it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exclusion {
    pub reason: ExclusionReason,
    /// At least 1.
    pub row_count: u64,
}

/// A subset of a dataset's rows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RowSelection {
    /// Clones share it until one of them excludes rows.
    indices: Arc<Vec<u32>>,
    exclusions: Vec<Exclusion>,
}

impl RowSelection {
    /// The indices of the selected rows, in ascending order.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.indices.iter().map(|&row| row as usize)
    }

    pub fn row_count(&self) -> usize {
        self.indices.len()
    }

    /// The exclusions, in the order in which they were applied.
    pub fn exclusions(&self) -> &[Exclusion] {
        &self.exclusions
    }

    /// The number of rows that were excluded as blank or for a missing value.
    pub fn missing_count(&self) -> u64 {
        let is_missing = |exclusion: &&Exclusion| {
            matches!(
                exclusion.reason,
                ExclusionReason::BlankRow | ExclusionReason::MissingValue { .. }
            )
        };
        let exclusions = self.exclusions.iter().filter(is_missing);
        exclusions.map(|exclusion| exclusion.row_count).sum()
    }

    /// Removes the rows for which `is_excluded` holds.
    // A browser optimises a WebAssembly function only between calls, so this loop stays out of its caller.
    #[inline(never)]
    pub fn exclude(&mut self, reason: ExclusionReason, is_excluded: impl Fn(usize) -> bool) {
        if !self.iter().any(&is_excluded) {
            return;
        }
        let previous_count = self.indices.len();
        Arc::make_mut(&mut self.indices).retain(|&row| !is_excluded(row as usize));
        self.record_exclusion(reason, previous_count - self.indices.len());
    }

    /// Removes the rows in which `variable` is missing.
    #[must_use]
    pub fn drop_missing(mut self, variable: &impl Variable) -> Self {
        if variable.may_have_missing() {
            let column_name = variable.column().name.clone();
            self.exclude(ExclusionReason::MissingValue { column_name }, |row| {
                variable.is_missing(row)
            });
        }
        self
    }

    /// Removes the rows in which any of `variables` is missing (listwise deletion).
    #[must_use]
    pub fn drop_incomplete(self, variables: &[impl Variable]) -> Self {
        variables.iter().fold(self, Self::drop_missing)
    }

    fn record_exclusion(&mut self, reason: ExclusionReason, row_count: usize) {
        if row_count > 0 {
            self.exclusions.push(Exclusion {
                reason,
                row_count: row_count as u64,
            });
        }
    }
}
