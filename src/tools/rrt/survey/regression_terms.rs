//! The names of the regression's terms, and the table of their coefficients.

use crate::analysis::design_matrix::{DesignMatrix, Term, TermCoding};
use crate::analysis::evidence::forecast_input::ForecastInput;
use crate::analysis::rrt::survey::regression_inference::{
    CoefficientSummary, RegressionInference, SlopeIntervalMethod,
};
use crate::analysis::rrt::survey::regression_table::RegressionTable;
use crate::report::{Action, Cell, Number, Row, Table, remove_empty_columns};
use crate::row;
use crate::stats::{Alternative, Level};
use crate::tools::common::forecast::build_forecast_action;
use crate::tools::common::format::{format_count, format_percent};
use crate::tools::common::p_value::build_calibration_link;

const INTERCEPT_KEY: &str = "(Intercept)";

pub struct TermName {
    pub label: String,
    /// The term's part of a result key.
    pub key: String,
    pub column_name: String,
}

/// One name for each slope.
pub fn collect_term_names(table: &RegressionTable) -> Vec<TermName> {
    let mut names = Vec::new();
    let item_names = table.get_item_names();
    for item_name in item_names.iter().skip(1) {
        names.push(TermName {
            label: format!("Item: {item_name} against {}", item_names[0]),
            key: format!("(Item)={item_name}"),
            column_name: (*item_name).to_owned(),
        });
    }
    for term in &table.matrix.terms {
        names.push(TermName {
            label: format_term_label(term),
            key: format_term_key(&table.matrix, term),
            column_name: term.column_name().to_owned(),
        });
    }
    names
}

fn format_term_label(term: &Term) -> String {
    let name = term.column_name();
    match &term.coding {
        TermCoding::Numeric(_) => name.to_owned(),
        TermCoding::Indicator(indicator) => format!(
            "{name}: {} against {}",
            indicator.category_name(),
            indicator.reference_name()
        ),
    }
}

/// The term's part of a result key. It names the category only if the predictor has several terms.
fn format_term_key(matrix: &DesignMatrix, term: &Term) -> String {
    let predictor_terms = matrix
        .terms
        .iter()
        .filter(|other| other.predictor_index == term.predictor_index);
    if let TermCoding::Indicator(indicator) = &term.coding
        && predictor_terms.count() > 1
    {
        return format!("{}={}", term.column_name(), indicator.category_name());
    }
    term.column_name().to_owned()
}

/// The coefficients alone, while their standard errors are computed. `estimates` start with the intercept.
pub fn build_estimate_table(names: &[TermName], estimates: &[f64]) -> Table {
    let summaries: Vec<CoefficientSummary> = estimates
        .iter()
        .map(|&estimate| CoefficientSummary {
            estimate,
            uncertainty: None,
        })
        .collect();
    // Without intervals, the table has no column that names the confidence level.
    build_table(names, &summaries, "", None).caption("The standard errors have not been computed yet.")
}

pub fn build_coefficient_table(names: &[TermName], inference: &RegressionInference, row_count: u64) -> Table {
    // The pages that the rows link to take the size of a simple random sample.
    let is_model_based = matches!(
        inference.method,
        SlopeIntervalMethod::Profile | SlopeIntervalMethod::Wald
    );
    let caption = match inference.method {
        SlopeIntervalMethod::Profile => "Intervals are from the profile likelihood. Standard errors and p-values are \
             from the observed information; where a p-value and its interval disagree, trust the interval."
            .to_owned(),
        SlopeIntervalMethod::Wald => {
            "Intervals and p-values are Wald approximations, from the observed information.".to_owned()
        }
        SlopeIntervalMethod::Sandwich { degrees_of_freedom } => format!(
            "Standard errors are cluster-robust (sandwich). Intervals and p-values use t on {} of freedom. A profile \
             likelihood does not apply to weighted or dependent answers.",
            format_count(degrees_of_freedom, "degree")
        ),
        SlopeIntervalMethod::Unavailable => "There are too few clusters for standard errors.".to_owned(),
    };
    let confidence = format_percent(inference.confidence);
    build_table(
        names,
        &inference.coefficients,
        &confidence,
        is_model_based.then_some(row_count),
    )
    .caption(caption)
}

fn build_table(
    names: &[TermName],
    summaries: &[CoefficientSummary],
    confidence: &str,
    sample_size: Option<u64>,
) -> Table {
    let mut rows = vec![build_coefficient_row(
        "Intercept",
        INTERCEPT_KEY,
        &summaries[0],
        sample_size,
    )];
    for (name, summary) in names.iter().zip(&summaries[1..]) {
        rows.push(build_coefficient_row(&name.label, &name.key, summary, sample_size));
    }
    let lower_header = format!("Odds ratio, {confidence} CI lower");
    let upper_header = format!("Odds ratio, {confidence} CI upper");
    let mut headers = vec![
        "Term",
        "Coefficient (log odds)",
        "SE",
        "Odds ratio",
        &lower_header,
        &upper_header,
        "Wald p",
        "Evidence",
        "Replication",
    ];
    remove_empty_columns(&mut headers, &mut rows);
    Table::new("coefficients", "Logistic regression", &headers).rows(rows)
}

fn build_coefficient_row(label: &str, key: &str, summary: &CoefficientSummary, sample_size: Option<u64>) -> Row {
    let create_cell = |prefix: &str, number: Number| Cell::keyed(&format!("{prefix}:{key}"), number);
    let create_limit_cell = |prefix: &str, number: Number, limit: f64, absence_text: &str| {
        if limit.is_finite() {
            create_cell(prefix, number)
        } else {
            absence_text.into()
        }
    };
    // The intercept gives odds, not a ratio.
    let is_slope = key != INTERCEPT_KEY;
    let uncertainty = summary.uncertainty;
    let interval = uncertainty.filter(|_| is_slope).map(|uncertainty| uncertainty.interval);
    let p_value = uncertainty.map(|uncertainty| uncertainty.p_value);
    let calibration_link = p_value
        .zip(sample_size)
        .and_then(|(p_value, size)| build_calibration_link(p_value, size, 1));
    let forecast_input =
        p_value.and_then(|p_value| ForecastInput::from_p_value(p_value, Alternative::TwoSided, Level::FIVE_PERCENT));
    row![
        label,
        create_cell("coef", Number::Real(summary.estimate)),
        uncertainty.map(|uncertainty| create_cell("coef_se", Number::Real(uncertainty.standard_error))),
        is_slope.then_some(Number::LnReal(summary.estimate)),
        interval.map(|interval| {
            let number = Number::LnReal(interval.lower).round_down();
            create_limit_cell("or_low", number, interval.lower, "no lower limit")
        }),
        interval.map(|interval| {
            let number = Number::LnReal(interval.upper).round_up();
            create_limit_cell("or_high", number, interval.upper, "no upper limit")
        }),
        p_value.map(Number::from),
        calibration_link.map(|link| Action::new("Calibrate", link)),
        build_forecast_action(forecast_input, sample_size)
    ]
}
