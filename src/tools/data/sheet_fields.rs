//! The reading options of a worksheet.

use crate::dataset::{HiddenRows, MergedCells, SheetOptions, SheetSummary, UncomputedFormulas};
use crate::form::{Choice, Form, FormResult};
use crate::report::Number;

/// The first choice of each list is the default.
const HIDDEN_ROWS: [Choice<HiddenRows>; 2] = [
    Choice::new("include", "Include them", HiddenRows::Include),
    Choice::new("exclude", "Leave them out", HiddenRows::Exclude),
];
const MERGED_CELLS: [Choice<MergedCells>; 2] = [
    Choice::new("fill", "Each row has the value", MergedCells::EveryRow),
    Choice::new("first", "Only the first row has it", MergedCells::FirstRow),
];
const UNCOMPUTED_FORMULAS: [Choice<UncomputedFormulas>; 2] = [
    Choice::new("text", "Ask if their numbers are needed", UncomputedFormulas::Text),
    Choice::new("missing", "Count them as missing", UncomputedFormulas::Missing),
];

/// Reads the options. `form` gets the field of each one that affects the sheet of `summary`, or that is invalid.
pub(super) fn read_sheet_options(form: &Form, summary: SheetSummary) -> FormResult<SheetOptions> {
    let hidden_rows = read_option(
        form,
        "hidden_rows",
        "Hidden rows",
        summary.hidden_row_count,
        &HIDDEN_ROWS,
    );
    let merged_cells = read_option(
        form,
        "merged_cells",
        "Merged ranges",
        summary.merged_range_count,
        &MERGED_CELLS,
    );
    let uncomputed_formulas = read_option(
        form,
        "formulas",
        "Formulas with no stored value",
        summary.uncomputed_formula_count,
        &UNCOMPUTED_FORMULAS,
    );
    Ok(SheetOptions {
        hidden_rows: hidden_rows?,
        merged_cells: merged_cells?,
        uncomputed_formulas: uncomputed_formulas?,
    })
}

fn read_option<T: Clone>(form: &Form, name: &str, label: &str, count: usize, choices: &[Choice<T>]) -> FormResult<T> {
    let default_id = choices[0].id;
    if count > 0 {
        let label = format!("{label} ({})", Number::Count(count as u64));
        return form.select(name, &label, choices).read_with_default(default_id);
    }
    let read_field = |form: &Form| form.select(name, label, choices).read_with_default(default_id);
    read_field(&form.scratch()).or_else(|_| read_field(form))
}
