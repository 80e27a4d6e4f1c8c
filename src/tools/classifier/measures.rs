//! A classifier's measures of accuracy, as text, metrics and a table.

use crate::analysis::classifier::accuracy::TableAccuracy;
use crate::form::{Form, FormResult};
use crate::report::{Cell, Metric, Number, Row, Table};
use crate::row;
use crate::stats::Level;
use crate::stats::novometric::{Confusion, IntervalEstimate, Strength};
use crate::tools::common::format::format_percent;

/// The ESS of a perfectly wrong, a chance and a perfect classifier, and the boundaries of [`Strength`].
const ESS_THRESHOLDS: [f64; 7] = [-100.0, 0.0, 25.0, 50.0, 75.0, 90.0, 100.0];
/// The precision with which ESS is published.
pub const MIN_DECIMALS: u8 = 2;
/// [`Number::Decimals`] switches to significant digits above this.
pub const MAX_DECIMALS: u8 = 6;

/// For example, "TN 74, FP 26, FN 26, TP 74".
pub fn format_cells(cells: [u64; 4]) -> String {
    let [tn, fp, fn_, tp] = cells.map(Number::Count);
    format!("TN {tn}, FP {fp}, FN {fn_}, TP {tp}")
}

/// The table's ESS to two decimals, or more where two would round it onto a threshold that it does not equal.
pub fn round_ess(table: Confusion) -> Number {
    let ess = table.ess();
    let is_distinct = |decimals: &u8| {
        let half_unit = 0.5 * 10_f64.powi(-i32::from(*decimals));
        ESS_THRESHOLDS
            .iter()
            .all(|&threshold| ess == threshold || (ess - threshold).abs() > half_unit)
    };
    let decimals = (MIN_DECIMALS..MAX_DECIMALS).find(is_distinct);
    Number::Decimals(ess, decimals.unwrap_or(MAX_DECIMALS))
}

pub fn create_ess_metric(label: &str, key: &str, table: Confusion) -> Metric {
    Metric::new(label, key, round_ess(table)).remark(describe_strength(table))
}

fn describe_strength(table: Confusion) -> &'static str {
    if table.ess() == 0.0 {
        return "no better than chance";
    }
    match table.strength() {
        Strength::WorseThanChance => "worse than chance",
        Strength::RelativelyWeak => "relatively weak",
        Strength::Moderate => "moderate",
        Strength::RelativelyStrong => "relatively strong",
        Strength::Strong => "strong",
        Strength::VeryStrong => "very strong",
    }
}

/// Reads the prevalence at which the predictive values are given, as a group of its own.
pub fn read_prevalence(form: &Form) -> FormResult<Option<Level>> {
    form.begin_collapsed_group("Predictive values");
    form.level("prevalence", "Prevalence where the test is used")
        .hint("A proportion, such as 0.05. Set it if the cases were sampled by class.")
        .read_optional("as here")
}

/// A sentence that starts with a space. It is empty unless the user gave a prevalence, and both values are defined.
pub fn describe_predictive_values(accuracy: &TableAccuracy) -> String {
    let metrics = accuracy.metrics;
    if let Some(prevalence) = accuracy.prevalence
        && let Some(positive) = metrics.positive_predictive_value
        && let Some(negative) = metrics.negative_predictive_value
    {
        return format!(
            " At a prevalence of {}, the observed rates give a positive predictive value of {} and a negative one of {}.",
            format_percent(prevalence),
            Number::Probability(positive.value),
            Number::Probability(negative.value)
        );
    }
    String::new()
}

/// `caveat` is a sentence for the caption.
pub fn build_measures_table(accuracy: &TableAccuracy, caveat: &str) -> Table {
    let TableAccuracy {
        table,
        confidence,
        prevalence,
        metrics,
    } = *accuracy;
    let proportion_row = |name, key, estimate, meaning| build_row(name, key, estimate, Number::Probability, meaning);
    let ratio_row = |name, key, estimate, meaning| build_row(name, key, estimate, Number::Real, meaning);
    let rows = [
        build_ess_row(table, metrics.ess),
        proportion_row(
            "Sensitivity",
            "sensitivity",
            metrics.sensitivity,
            "Actual positives that are predicted positive",
        ),
        proportion_row(
            "Specificity",
            "specificity",
            metrics.specificity,
            "Actual negatives that are predicted negative",
        ),
        proportion_row(
            "Balanced accuracy",
            "mean_pac",
            Some(metrics.mean_pac),
            "The mean of those two (mean PAC)",
        ),
        proportion_row(
            "Positive predictive value",
            "ppv",
            metrics.positive_predictive_value,
            "Positive predictions that are right",
        ),
        proportion_row(
            "Negative predictive value",
            "npv",
            metrics.negative_predictive_value,
            "Negative predictions that are right",
        ),
        ratio_row(
            "Positive likelihood ratio",
            "lr_positive",
            metrics.positive_likelihood_ratio,
            "Sensitivity / (1 − specificity)",
        ),
        ratio_row(
            "Negative likelihood ratio",
            "lr_negative",
            metrics.negative_likelihood_ratio,
            "(1 − sensitivity) / specificity",
        ),
        ratio_row("Odds ratio", "odds_ratio", metrics.odds_ratio, "TP × TN / (FP × FN)"),
        ratio_row(
            "Risk ratio",
            "risk_ratio",
            metrics.risk_ratio,
            "Risk after a positive prediction over that after a negative one, in this sample",
        ),
    ];
    let level = format_percent(confidence);
    let columns = [
        "Measure",
        "Value",
        &format!("{level} CI lower"),
        &format!("{level} CI upper"),
        "Meaning",
    ];
    let prevalence_text = match prevalence {
        Some(prevalence) => format!("your prevalence of {}", format_percent(prevalence)),
        None => {
            let proportion = table.positive_count() as f64 / table.total() as f64;
            format!("the prevalence among these cases, {}", Number::Percentage(proportion))
        }
    };
    let prevalence_remark = prevalence
        .map_or_default(|_| " The limits of the predictive values follow from those of the likelihood ratios.");
    let caption = format!(
        "The predictive values are for {prevalence_text}. {caveat} The intervals are exact for the observed rates (Clopper \
         and Pearson 1934) and the odds ratio, and score intervals for ESS (Newcombe 1998) and the other ratios (Koopman \
         1984).{prevalence_remark}"
    );
    Table::new("measures", "Measures of accuracy", &columns)
        .rows(rows)
        .caption(caption)
}

/// The estimate has no key here, since a metric of the report already has the key `ess`.
fn build_ess_row(table: Confusion, estimate: IntervalEstimate) -> Row {
    let lower = Cell::keyed("ess_low", Number::Fixed(estimate.interval.lower).round_down());
    let upper = Cell::keyed("ess_high", Number::Fixed(estimate.interval.upper).round_up());
    row![
        "ESS, %",
        round_ess(table),
        lower,
        upper,
        "Youden's J × 100: 0 is chance, 100 perfect"
    ]
}

fn build_row(
    name: &str,
    key: &str,
    estimate: Option<IntervalEstimate>,
    to_number: fn(f64) -> Number,
    meaning: &str,
) -> Row {
    let Some(IntervalEstimate { value, interval }) = estimate else {
        return row![
            name,
            Number::Undefined,
            "",
            "",
            "Every case has the same prediction, so this is 0/0"
        ];
    };
    let value = Cell::keyed(key, to_number(value));
    let lower = Cell::keyed(&format!("{key}_low"), to_number(interval.lower).round_down());
    let upper = Cell::keyed(&format!("{key}_high"), to_number(interval.upper).round_up());
    row![name, value, lower, upper, meaning]
}
