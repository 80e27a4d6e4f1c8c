//! The figures of `rrt/survey`.

use crate::analysis::rrt::survey::prevalence::PrevalenceOutput;
use crate::analysis::rrt::survey::two_groups::TwoGroupSurveyOutput;
use crate::report::{Axis, ColourRole, Figure, Shape, Whisker};
use crate::stats::Level;
use crate::tools::common::format::{format_percent, truncate_text};

/// A figure with more groups or terms than this has no room for their names.
pub(super) const MAX_ROW_COUNT: usize = 16;
/// The ratio of the end of the prevalence axis to the highest upper bound.
const AXIS_MARGIN_FACTOR: f64 = 1.15;
/// The prevalence axis reaches at least this far, so that a rare trait looks rare.
const MIN_AXIS_END: f64 = 0.1;

pub fn build_prevalence_figure(output: &PrevalenceOutput) -> Figure {
    let groups = &output.tally.groups;
    let mut names = vec!["Overall".to_owned()];
    names.extend(
        groups
            .iter()
            .take(MAX_ROW_COUNT)
            .map(|group| truncate_text(&group.name)),
    );
    let estimates = std::iter::once(&output.estimate).chain(output.group_estimates.iter().take(MAX_ROW_COUNT));
    let mut whiskers = Vec::new();
    for (row, estimate) in estimates.enumerate() {
        if let Some(interval) = estimate.interval {
            whiskers.push(Whisker {
                row: row as f64,
                low: interval.lower,
                middle: estimate.prevalence.get(),
                high: interval.upper,
            });
        }
    }
    let mut caption =
        "Each dot is an estimate, and its line is the exact interval. A group whose answers contradict the design is not drawn."
            .to_owned();
    if groups.len() > MAX_ROW_COUNT {
        caption += " The table has the other groups.";
    }
    let x_axis = create_prevalence_axis(&whiskers);
    Figure::new(
        "prevalence",
        "The prevalence of the hidden trait",
        x_axis,
        Axis::rows(names),
    )
    .mark(
        format_whisker_label(output.params.confidence),
        ColourRole::Result,
        Shape::Whiskers(whiskers),
    )
    .caption(caption)
}

pub(super) fn create_prevalence_axis<'a>(whiskers: impl IntoIterator<Item = &'a Whisker>) -> Axis {
    let ends = whiskers.into_iter().map(|whisker| AXIS_MARGIN_FACTOR * whisker.high);
    Axis::linear("Prevalence").spanning(0.0, ends.fold(MIN_AXIS_END, f64::max).min(1.0))
}

pub fn build_two_group_figure(output: &TwoGroupSurveyOutput) -> Figure {
    let prevalence = output.fit.prevalence.get();
    // A fit on the boundary can lie outside the interval of the unconstrained estimate.
    let whiskers = output.interval.map(|interval| {
        Shape::Whiskers(vec![Whisker {
            row: 0.0,
            low: interval.lower.min(prevalence),
            middle: prevalence,
            high: interval.upper.max(prevalence),
        }])
    });
    let mut points = Vec::new();
    for (index, group) in output.tally.groups.iter().enumerate() {
        points.push((group.answers.share(), (index + 1) as f64));
    }
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let names = ["Prevalence", "Yes answers, group 1", "Yes answers, group 2"].map(str::to_owned);
    Figure::new(
        "prevalence",
        "The prevalence, and the answers behind it",
        Axis::unit("Share"),
        Axis::rows(names.into()),
    )
    .mark("Estimate and interval", ColourRole::Result, whiskers)
    .mark("Observed", ColourRole::UserValue, Shape::Dots(points))
    .caption("The two groups' devices differ, so their two shares of yes answers fix both unknowns.")
}

pub(super) fn format_whisker_label(confidence: Level) -> String {
    format!("Estimate and {} interval", format_percent(confidence))
}
