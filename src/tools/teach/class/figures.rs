//! The figures of `class`: the likelihood of the prevalence, and the simulated classes.

use crate::analysis::teach::class_simulation::ClassSimulationOutput;
use crate::analysis::teach::class_survey::CountedClass;
use crate::report::{Axis, ColourRole, Figure, Point, Shape};
use crate::tools::rrt::figures::{build_count_axis, shade_rejection_region};

/// Leaves room for labels above the highest point.
const Y_AXIS_HEADROOM: f64 = 1.15;
/// Keeps the axis from rescaling with each of the first few classes.
const MIN_HISTOGRAM_HEIGHT: f64 = 8.0;
/// With more classes, stacked dots would overlap, so bars replace them.
const MAX_CLASS_COUNT_WITH_MARKERS: u64 = 150;
/// With fewer classes, the expected counts lie too close to the axis to read.
const MIN_CLASS_COUNT_WITH_EXPECTATION: u64 = 20;

pub fn build_likelihood_figure(counted: &CountedClass) -> Figure {
    let estimate = &counted.estimate;
    let interval = estimate
        .interval
        .map(|interval| Shape::Span(interval.lower, interval.upper));
    let x_axis = Axis::unit("Share of true yeses");
    let y_axis = Axis::linear("Relative likelihood").spanning(0.0, Y_AXIS_HEADROOM);
    let caption = "The higher the curve, the more often that share would give this very count. \
                   It treats the class as a sample of such students.";
    Figure::new("likelihood", "Which shares fit the count", x_axis, y_axis)
        .mark("95% interval", ColourRole::Guide, interval)
        .mark("Fit", ColourRole::Result, Shape::Line(counted.likelihood_curve.clone()))
        .mark(
            "Estimate",
            ColourRole::UserValue,
            Shape::Marker((estimate.prevalence.get(), 1.0)),
        )
        .caption(caption)
}

pub fn build_simulation_figure(simulation: &ClassSimulationOutput, title: String) -> Figure {
    let class_count = simulation.params.class_count;
    let mut max_height = MIN_HISTOGRAM_HEIGHT;
    for bin in &simulation.histogram {
        max_height = max_height.max(bin.class_count as f64).max(bin.expected_class_count);
    }
    let x_axis = build_count_axis("Hands up", &simulation.range);
    let y_axis = Axis::counts("Classes").spanning(0.0, Y_AXIS_HEADROOM * max_height);
    let axes = Figure::new("classes", title, x_axis, y_axis);
    let mut figure = shade_rejection_region(axes, simulation.region)
        .mark("Agrees", ColourRole::Result, build_histogram_shape(simulation, true))
        .mark(
            "Disagrees",
            ColourRole::Alternative,
            build_histogram_shape(simulation, false),
        );
    if class_count >= MIN_CLASS_COUNT_WITH_EXPECTATION {
        let bins = simulation.histogram.iter();
        let points = bins
            .map(|bin| (bin.hand_count as f64, bin.expected_class_count))
            .collect();
        figure = figure.dashed("Expected", ColourRole::Guide, Shape::Line(points));
    }
    let observed_line = simulation
        .answers
        .map(|answers| Shape::VerticalLine(answers.yes() as f64));
    figure = figure.mark("Our class", ColourRole::UserValue, observed_line);
    if class_count <= MAX_CLASS_COUNT_WITH_MARKERS {
        figure = figure.mark(
            "Latest",
            ColourRole::UserValue,
            find_latest_dot(simulation).map(Shape::Marker),
        );
    }
    figure.caption(
        "Each simulated class lands on its count of hands. The same seed gives the same classes on every device.",
    )
}

/// The bins whose agreement equals `agrees`, as stacks of dots or as bars.
fn build_histogram_shape(simulation: &ClassSimulationOutput, agrees: bool) -> Shape {
    let bins = simulation.histogram.iter().filter(|bin| bin.agrees == agrees);
    if simulation.params.class_count > MAX_CLASS_COUNT_WITH_MARKERS {
        let bars = bins.map(|bin| (bin.hand_count as f64, bin.class_count as f64));
        return Shape::Bars(bars.collect(), 1.0);
    }
    let mut dots = Vec::new();
    for bin in bins {
        for height in 1..=bin.class_count {
            dots.push((bin.hand_count as f64, height as f64));
        }
    }
    Shape::Dots(dots)
}

/// The last simulated class is the top dot of its stack.
fn find_latest_dot(simulation: &ClassSimulationOutput) -> Option<Point> {
    let hand_count = *simulation.hand_counts.last()?;
    let bin = simulation.histogram.iter().find(|bin| bin.hand_count == hand_count)?;
    Some((hand_count as f64, bin.class_count as f64))
}
