//! Power, reproducibility and interval width against the sample size.

use crate::analysis::rrt::plan::{CurvePoint, PowerSeries, RequiredSize, TestPlanOutput, WidthPlanOutput};
use crate::report::{Axis, ColourRole, Figure, Number, Shape};

const SIZE_AXIS_TITLE: &str = "Sample size, n";

fn build_line(curve: &[CurvePoint]) -> Shape {
    Shape::Line(curve.iter().map(|point| (point.n as f64, point.value)).collect())
}

fn build_marker(n: u64, value: f64) -> Shape {
    Shape::Marker((n as f64, value))
}

pub fn build_power_figure(output: &TestPlanOutput) -> Figure {
    let target = Shape::HorizontalLine(output.params.goal.power.get());
    let size_axis = Axis::counts(SIZE_AXIS_TITLE);
    match &output.power_series {
        PowerSeries::SawTooth { curve, first, stable } => {
            let first_marker = if first.n < stable.n {
                Some(build_marker(first.n, first.value))
            } else {
                None
            };
            Figure::new("power", "Exact power is a saw-tooth", size_axis, Axis::linear("Power"))
                .mark("Exact power", ColourRole::Alternative, build_line(curve))
                .dashed("Target", ColourRole::Guide, target)
                .mark(
                    format!("First at {}", Number::Count(first.n)),
                    ColourRole::Guide,
                    first_marker,
                )
                .mark(
                    format!("Holds from {}", Number::Count(stable.n)),
                    ColourRole::UserValue,
                    build_marker(stable.n, stable.value),
                )
                .caption(
                    "Power drops each time the threshold moves up by a whole count, \
                     so one more respondent can lose the target again.",
                )
        }
        PowerSeries::WithCheating {
            true_curve,
            compliant_curve,
        } => {
            let planned = output.planned;
            Figure::new("power", "Power with non-compliance", size_axis, Axis::unit("Power"))
                .mark("True power", ColourRole::Alternative, build_line(true_curve))
                .mark("If all comply", ColourRole::Guide, build_line(compliant_curve))
                .dashed("Target", ColourRole::Guide, target)
                .mark(
                    format!("n = {}", Number::Count(planned.n)),
                    ColourRole::UserValue,
                    build_marker(planned.n, planned.power),
                )
                .caption("The test keeps its threshold, while safe answers pull the estimated prevalence down.")
        }
    }
}

pub fn build_reproducibility_figure(output: &TestPlanOutput) -> Figure {
    let curve = &output.reproducibility_curve;
    let aumrp_line = Shape::Line(curve.iter().map(|point| (point.n as f64, point.lower_aumrp)).collect());
    let power_line = Shape::Line(curve.iter().map(|point| (point.n as f64, point.power)).collect());
    let target = output
        .params
        .aim
        .aumrp_target()
        .map(|target| Shape::HorizontalLine(target.get()));
    let title = if output.required_size == RequiredSize::Undetectable {
        "Reproducibility with non-compliance"
    } else {
        "Reproducibility is U-shaped"
    };
    let n = output.planned.n;
    Figure::new(
        "reproducibility",
        title,
        Axis::log(SIZE_AXIS_TITLE),
        Axis::unit("Probability under H₁"),
    )
    .mark("Lower AUMRP", ColourRole::Result, aumrp_line)
    .mark("Power", ColourRole::Alternative, power_line)
    .dashed("Target", ColourRole::Guide, target)
    .mark(
        format!("n = {}", Number::Count(n)),
        ColourRole::UserValue,
        build_marker(n, output.details.aumrp.lower),
    )
    .caption(
        "A tiny study is reproducible because it reliably misses the effect. \
             Reproducibility is worth having only where power is high.",
    )
}

pub fn build_width_figure(output: &WidthPlanOutput) -> Figure {
    let planned = output.planned;
    Figure::new(
        "width",
        "Width against the sample size",
        Axis::counts(SIZE_AXIS_TITLE),
        Axis::linear("Width of the interval"),
    )
    .mark("Width", ColourRole::Result, build_line(&output.curve))
    .dashed(
        "Target",
        ColourRole::Guide,
        Shape::HorizontalLine(output.target.width.get()),
    )
    .mark(
        format!("Holds from {}", Number::Count(planned.n)),
        ColourRole::UserValue,
        build_marker(planned.n, planned.value),
    )
    .caption(
        "The width at the expected count of yes answers, before the interval is cut to lie within 0 and 1. \
             Another count gives another width.",
    )
}
