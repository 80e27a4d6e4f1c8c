//! Both estimates in one plot, with the prediction interval.

use crate::analysis::replication::outcome::OutcomeOutput;
use crate::report::{Axis, ColourRole, Figure, Shape, Whisker};
use crate::stats::Bounds;
use crate::stats::evidence::reported::ReportedScale;
use crate::tools::common::format::format_coverage;

/// Log ratios are clamped to this, so that their exponentials stay finite.
const MAX_PLOTTED_LN_RATIO: f64 = 200.0;

pub fn build_estimates_figure(output: &OutcomeOutput) -> Figure {
    let params = output.params;
    let to_axis_value = |value: f64| match params.scale {
        ReportedScale::Difference => value,
        ReportedScale::Ratio => value.clamp(-MAX_PLOTTED_LN_RATIO, MAX_PLOTTED_LN_RATIO).exp(),
    };
    let create_whisker = |row: f64, estimate: f64, interval: Bounds| Whisker {
        row,
        low: to_axis_value(interval.lower),
        middle: to_axis_value(estimate),
        high: to_axis_value(interval.upper),
    };
    let original = params.studies.original;
    let replication = params.studies.replication;
    let study_whiskers = vec![
        create_whisker(0.0, original.estimate, original.compute_interval(params.alpha)),
        create_whisker(2.0, replication.estimate, replication.compute_interval(params.alpha)),
    ];
    let prediction_whisker = create_whisker(1.0, original.estimate, output.prediction_interval);
    let x_axis = match params.scale {
        ReportedScale::Difference => Axis::linear("Estimate"),
        ReportedScale::Ratio => Axis::log("Ratio"),
    };
    let y_axis = Axis::rows(["Original", "Predicted", "Replication"].map(str::to_owned).into());
    let coverage = format_coverage(params.alpha);
    let position = if output.is_within_prediction_interval {
        "inside"
    } else {
        "outside"
    };
    Figure::new("estimates", "The two estimates", x_axis, y_axis)
        .dashed("No effect", ColourRole::Null, Shape::VerticalLine(to_axis_value(0.0)))
        .mark(
            format!("Estimate, {coverage} confidence interval"),
            ColourRole::UserValue,
            Shape::Whiskers(study_whiskers),
        )
        .mark(
            format!("{coverage} prediction interval"),
            ColourRole::Result,
            Shape::Whiskers(vec![prediction_whisker]),
        )
        .caption(format!(
            "The prediction interval is where the original study expects the estimate of a replication of this \
             precision, if both measure the same effect. The replication's estimate lies {position} it."
        ))
}
