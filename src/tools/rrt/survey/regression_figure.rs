//! The figure of the regression's odds ratios.

use super::figures::{MAX_ROW_COUNT, format_whisker_label};
use crate::analysis::rrt::survey::regression_inference::RegressionInference;
use crate::report::{Axis, ColourRole, Figure, Shape, Whisker};
use crate::tools::common::format::truncate_text;

/// Keeps an odds ratio, and the logarithmic axis around it, within the range of `f64`.
const MAX_LOG_ODDS_RATIO: f64 = 200.0;

/// `term_labels` has one label for each coefficient after the intercept. Returns `None` if no interval is finite.
pub fn build_odds_ratio_figure(term_labels: &[String], inference: &RegressionInference) -> Option<Figure> {
    let to_odds_ratio = |coefficient: f64| coefficient.clamp(-MAX_LOG_ODDS_RATIO, MAX_LOG_ODDS_RATIO).exp();
    let mut whiskers = Vec::new();
    let mut has_unbounded_interval = false;
    for (row, slope) in inference.coefficients[1..].iter().take(MAX_ROW_COUNT).enumerate() {
        let Some(uncertainty) = slope.uncertainty else {
            continue;
        };
        let interval = uncertainty.interval;
        if interval.width().is_infinite() {
            has_unbounded_interval = true;
            continue;
        }
        whiskers.push(Whisker {
            row: row as f64,
            low: to_odds_ratio(interval.lower),
            middle: to_odds_ratio(slope.estimate),
            high: to_odds_ratio(interval.upper),
        });
    }
    if whiskers.is_empty() {
        return None;
    }
    let mut caption =
        "Each ratio holds the other covariates fixed. For a number it is per unit, so its size depends on the unit."
            .to_owned();
    if has_unbounded_interval {
        caption += " A term whose interval lacks a limit is only in the table.";
    }
    if term_labels.len() > MAX_ROW_COUNT {
        caption += " The table has the other terms.";
    }
    let names = term_labels
        .iter()
        .take(MAX_ROW_COUNT)
        .map(|label| truncate_text(label))
        .collect();
    let figure = Figure::new(
        "odds-ratios",
        "Odds ratios of having the trait",
        Axis::log("Odds ratio"),
        Axis::rows(names),
    )
    .dashed("No association", ColourRole::Null, Shape::VerticalLine(1.0))
    .mark(
        format_whisker_label(inference.confidence),
        ColourRole::Result,
        Shape::Whiskers(whiskers),
    )
    .caption(caption);
    Some(figure)
}
