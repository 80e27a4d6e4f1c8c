//! The figures of a test: the distributions of the count, RP at each count, and MRP.

use std::ops::RangeInclusive;

use crate::analysis::rrt::exact_test::ExactTestOutput;
use crate::analysis::rrt::test_curves::RpCurve;
use crate::report::{Axis, BandPoint, ColourRole, Figure, Point, Shape};
use crate::stats::rrt::{Bound, RejectionRegion};
use crate::tools::common::format::format_input;

/// Over a longer range of counts, the markers of neighbouring counts would overlap.
const MAX_RANGE_LENGTH_WITH_MARKERS: u64 = 40;
/// A bar is at least 1/500 of the axis wide, about one pixel, so that a narrow distribution stays visible.
const MAX_BARS_PER_AXIS: f64 = 500.0;
/// Leaves room above RP = 1 for the label of the rejection region.
const RP_AXIS_MAX: f64 = 1.12;

/// An axis with a unit-wide interval centred on each count of `range`.
pub fn build_count_axis(title: &str, range: &RangeInclusive<u64>) -> Axis {
    Axis::counts(title).spanning(*range.start() as f64 - 0.5, *range.end() as f64 + 0.5)
}

pub fn shade_rejection_region(figure: Figure, region: RejectionRegion) -> Figure {
    let lower_tail = region
        .lower_critical_value()
        .map(|count| Shape::Span(f64::NEG_INFINITY, count as f64 + 0.5));
    let upper_tail = region
        .upper_critical_value()
        .map(|count| Shape::Span(count as f64 - 0.5, f64::INFINITY));
    figure
        .mark("Reject H₀", ColourRole::Guide, lower_tail)
        .mark("Reject H₀", ColourRole::Guide, upper_tail)
}

pub fn build_count_figure(output: &ExactTestOutput) -> Figure {
    let distributions = &output.count_distributions;
    let range = &distributions.range;
    let null_bars = build_bars(&distributions.null_masses, range);
    let alternative_bars = build_bars(&distributions.alternative_masses, range);
    let observed_line = output
        .params
        .sample
        .yes_count()
        .map(|count| Shape::VerticalLine(count as f64));
    let x_axis = build_count_axis("Yes answers", range);
    let y_axis = Axis::linear("Probability").starting_at(0.0);
    let figure = Figure::new("counts", "Which counts to expect", x_axis, y_axis);
    shade_rejection_region(figure, output.region)
        .mark("If H₀ holds", ColourRole::Null, null_bars)
        .mark("If H₁ holds", ColourRole::Alternative, alternative_bars)
        .mark("Observed", ColourRole::UserValue, observed_line)
        .caption(
            "The shaded counts reject H₀. They hold the true size of the H₀ distribution, and the power of the H₁ one.",
        )
}

fn build_bars(masses: &[Point], axis_range: &RangeInclusive<u64>) -> Shape {
    let spacing = match masses {
        [first, second, ..] => second.0 - first.0,
        _ => 1.0,
    };
    let min_width = (axis_range.end() - axis_range.start()) as f64 / MAX_BARS_PER_AXIS;
    Shape::Bars(masses.to_vec(), spacing.max(min_width))
}

pub fn build_rp_figure(curve: &RpCurve) -> Figure {
    let get_points = |bound: Bound| -> Vec<Point> {
        let points = curve.points.iter();
        points
            .map(|point| (point.yes_count as f64, bound.of(point.rp)))
            .collect()
    };
    let band = curve
        .points
        .iter()
        .map(|point| BandPoint {
            x: point.yes_count as f64,
            low: point.rp.lower,
            high: point.rp.upper,
        })
        .collect();
    let x_axis = build_count_axis("Yes answers", &curve.range);
    let y_axis = Axis::linear("Probability of the same decision").spanning(0.0, RP_AXIS_MAX);
    let axes = Figure::new("rp", "Would a repeat agree?", x_axis, y_axis);
    let mut figure = shade_rejection_region(axes, curve.region)
        .mark("", ColourRole::Result, Shape::Band(band))
        .mark("Lower RP", ColourRole::Result, Shape::Line(get_points(Bound::Lower)))
        .dashed("Upper RP", ColourRole::Result, Shape::Line(get_points(Bound::Upper)));
    if curve.range.end() - curve.range.start() <= MAX_RANGE_LENGTH_WITH_MARKERS {
        figure = figure.mark("", ColourRole::Result, Shape::Dots(get_points(Bound::Lower)));
    }
    let observed_marker = curve
        .observed
        .map(|point| Shape::Marker((point.yes_count as f64, point.rp.lower)));
    figure
        .mark("Observed", ColourRole::UserValue, observed_marker)
        .caption("The reproducibility probability (RP) is least where the test only just decides.")
}

/// A figure with the axes of MRP curves, and no marks.
pub fn build_mrp_axes(title: &str) -> Figure {
    let x_axis = Axis::unit("Reproducibility demanded, z");
    let y_axis = Axis::unit("MRP(z): chance that RP ≥ z");
    Figure::new("mrp", title, x_axis, y_axis)
}

pub fn build_mrp_figure(output: &ExactTestOutput) -> Figure {
    let null = &output.under_null;
    let alternative = &output.under_alternative;
    let z = output.params.mrp_threshold.get();
    let build_steps = |corners: &[Point]| Shape::Steps(corners.to_vec());
    let caption = "Each curve gives the chance that the survey ends with an RP of at least z. \
                   The area under it, AUMRP, is the average RP.";
    build_mrp_axes("How reproducible the study will be, before it is run")
        .mark("H₀, lower", ColourRole::Null, build_steps(&null.lower_mrp_curve))
        .dashed("H₀, upper", ColourRole::Null, build_steps(&null.upper_mrp_curve))
        .mark(
            "H₁, lower",
            ColourRole::Alternative,
            build_steps(&alternative.lower_mrp_curve),
        )
        .dashed(
            "H₁, upper",
            ColourRole::Alternative,
            build_steps(&alternative.upper_mrp_curve),
        )
        .mark(
            format!("z = {}", format_input(z)),
            ColourRole::UserValue,
            Shape::VerticalLine(z),
        )
        .caption(caption)
}
