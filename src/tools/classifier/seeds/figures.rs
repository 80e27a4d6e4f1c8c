//! The figures of `classifier/seeds`.

use crate::analysis::classifier::histogram::MAX_ESS;
use crate::analysis::classifier::sampling::{SamplingParams, SeedOutcome};
use crate::analysis::classifier::seeds::{SeedSweepOutput, SeparationCurve};
use crate::report::{Axis, ColourRole, Figure, Number, Shape};

/// The ESS axis extends to this multiple of the curve's end, so that the plateau at 1 shows.
const CURVE_END_AXIS_FACTOR: f64 = 1.5;
/// It also extends to this multiple of the observed ESS, which keeps that line off the frame.
const OBSERVED_ESS_AXIS_FACTOR: f64 = 1.1;
/// Leaves room for labels above a probability of 1.
const PROBABILITY_AXIS_END: f64 = 1.12;

/// Both limits at each finished seed.
pub fn build_limits_figure(output: &SeedSweepOutput) -> Figure {
    let create_dots = |get_limit: fn(&SeedOutcome) -> Option<f64>| {
        let to_point = |outcome: &SeedOutcome| Some((outcome.seed as f64, get_limit(outcome)?));
        Shape::Dots(output.outcomes.iter().filter_map(to_point).collect())
    };
    let seeds = output.params.seeds();
    let x_axis = Axis::counts("Seed").spanning(seeds.start as f64 - 1.0, seeds.end as f64);
    Figure::new("limits", "Both limits at each seed", x_axis, Axis::linear("ESS, %"))
        .mark(
            "Model's lower limit",
            ColourRole::Alternative,
            create_dots(|outcome| outcome.model_lower),
        )
        .mark(
            "Chance's upper limit",
            ColourRole::Null,
            create_dots(|outcome| outcome.chance_upper),
        )
        .caption("A seed separates the intervals when its model dot lies above its chance dot.")
        .half()
}

/// The probability of separation against ESS.
pub fn build_separation_figure(sampling: &SamplingParams, curve: &SeparationCurve) -> Figure {
    let ess = sampling.config.table().ess();
    let first = curve.points.first().copied().unwrap_or((ess, 0.0));
    let last = curve.points.last().copied().unwrap_or((ess, 0.0));
    let axis_start = first.0.min(ess).min(0.0);
    let axis_end = (CURVE_END_AXIS_FACTOR * curve.max_sampled_ess)
        .max(OBSERVED_ESS_AXIS_FACTOR * ess)
        .max(last.0)
        .min(MAX_ESS);
    let mut line = vec![(axis_start, first.1)];
    line.extend(&curve.points);
    line.push((axis_end, last.1));

    let x_axis = Axis::linear("ESS, %").spanning(axis_start, axis_end);
    let y_axis = Axis::linear("Chance that a seed separates").spanning(0.0, PROBABILITY_AXIS_END);
    let span = curve.uncertain_range.map(|range| Shape::Span(range.lower, range.upper));
    Figure::new("band", "Where the seed matters", x_axis, y_axis)
        .mark("", ColourRole::Guide, span)
        .mark("Standard bootstrap", ColourRole::Result, Shape::Line(line))
        .dashed("Your ESS", ColourRole::UserValue, Shape::VerticalLine(ess))
        .caption(describe_curve(sampling, curve))
        .half()
}

fn describe_curve(sampling: &SamplingParams, curve: &SeparationCurve) -> String {
    let finding = match curve.uncertain_range {
        Some(range) => format!(
            "the seed matters between an ESS of about {:.3} and {:.3}",
            Number::Real(range.lower).round_down(),
            Number::Real(range.upper).round_up()
        ),
        None => "the seed hardly matters at any ESS".to_owned(),
    };
    let scope = if sampling.is_replay() {
        "For those tables and the standard bootstrap"
    } else {
        "For those tables"
    };
    format!(
        "The curve raises or lowers your sensitivity and specificity together. {scope}, {finding}. \
         Another balance of the two gives another curve."
    )
}
