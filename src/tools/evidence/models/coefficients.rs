//! The coefficients of the entering columns, with their standard errors and confidence intervals.

use super::figures::LabelledEvidence;
use crate::analysis::columns::Variable;
use crate::analysis::design_matrix::{Term, TermCoding};
use crate::analysis::evidence::models::NestedModelOutput;
use crate::report::{Cell, Number, Table};
use crate::row;
use crate::stats::Level;
use crate::stats::evidence::Addition;
use crate::tools::common::format::{format_coverage, quote_text};

/// The limits are rounded outward.
struct CoefficientNumbers {
    estimate: Number,
    standard_error: Number,
    lower: Number,
    upper: Number,
}

impl CoefficientNumbers {
    /// `None` if several terms enter.
    fn new(addition: &Addition, alpha: Level) -> Option<Self> {
        let interval = addition.slope_interval(alpha)?;
        Some(Self {
            estimate: Number::Real(addition.slope?),
            standard_error: Number::Real(addition.slope_standard_error?),
            lower: Number::Real(interval.lower).round_down(),
            upper: Number::Real(interval.upper).round_up(),
        })
    }
}

/// As in "“male” against “female”". `None` unless the column `name` enters as categories.
fn describe_contrast(terms: &[Term], name: &str) -> Option<String> {
    let term = terms.iter().find(|term| term.column_name() == name)?;
    let TermCoding::Indicator(indicator) = &term.coding else {
        return None;
    };
    Some(format!(
        "{} against {}",
        quote_text(indicator.category_name()),
        quote_text(indicator.reference_name())
    ))
}

/// A sentence that starts with a space. It is empty if several terms enter.
pub fn describe_coefficient(models: &NestedModelOutput, alpha: Level) -> String {
    let contrast = describe_contrast(&models.terms, &models.params.entering[0].column().name);
    let qualifier = contrast.map_or_default(|contrast| format!(", for {contrast},"));
    CoefficientNumbers::new(&models.joint_addition, alpha).map_or_default(|numbers| {
        format!(
            " The added coefficient{qualifier} was {} (SE {}; {} CI {} to {}).",
            numbers.estimate,
            numbers.standard_error,
            format_coverage(alpha),
            numbers.lower,
            numbers.upper
        )
    })
}

/// `None` if no column enters as a single term.
pub fn build_coefficients_table(
    additions: &[LabelledEvidence<'_>],
    terms: &[Term],
    alpha: Level,
    page_size: u64,
) -> Option<Table> {
    let mut rows = Vec::new();
    for &LabelledEvidence { label, evidence } in additions {
        if let Some(numbers) = CoefficientNumbers::new(&evidence.addition, alpha) {
            let create_cell = |key: &str, number| Cell::keyed(&format!("{key}:{label}"), number);
            let contrast = describe_contrast(terms, label).map_or_default(|contrast| format!(": {contrast}"));
            rows.push(row![
                format!("{label}{contrast}"),
                create_cell("coef", numbers.estimate),
                create_cell("coef_se", numbers.standard_error),
                create_cell("coef_low", numbers.lower),
                create_cell("coef_high", numbers.upper),
            ]);
        }
    }
    if rows.is_empty() {
        return None;
    }
    let coverage = format_coverage(alpha);
    let headers = [
        "Entering",
        "Coefficient",
        "SE",
        &format!("{coverage} CI lower"),
        &format!("{coverage} CI upper"),
    ];
    let caption = "Each row adds its column to the kept ones, without the other entering columns. A column of more \
                   than two categories has no row.";
    let table = Table::new("coefficients", "Coefficients", &headers);
    Some(table.in_pages(page_size, rows).caption(caption))
}
