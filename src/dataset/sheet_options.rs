//! The features of a worksheet that can be read in two ways, and the choice for each.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct SheetOptions {
    pub hidden_rows: HiddenRows,
    pub merged_cells: MergedCells,
    pub uncomputed_formulas: UncomputedFormulas,
}

/// The treatment of rows that were hidden by a filter or by hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum HiddenRows {
    #[default]
    Include,
    Exclude,
}

/// Which rows of a merged range have its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum MergedCells {
    #[default]
    EveryRow,
    FirstRow,
}

/// The treatment of formulas with no stored value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum UncomputedFormulas {
    /// They are text that names the cause, which stops an analysis that needs their numbers.
    #[default]
    Text,
    Missing,
}

/// How much of a sheet each of the [`SheetOptions`] affects.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct SheetSummary {
    /// Excludes empty rows.
    pub hidden_row_count: usize,
    /// Counts the ranges that span several rows.
    pub merged_range_count: usize,
    pub uncomputed_formula_count: usize,
}
