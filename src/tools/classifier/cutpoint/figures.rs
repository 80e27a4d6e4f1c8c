//! The figures on the scale of the score, for `classifier/cutpoint`.

use crate::analysis::classifier::cutpoint::CutpointOutput;
use crate::analysis::classifier::score_distribution::ScoreBin;
use crate::report::{Axis, ColourRole, Figure, Number, Shape};
use crate::tools::common::format::truncate_text;

/// With fewer cut-points, a line would suggest values between them.
const MIN_POINT_COUNT_FOR_LINE: usize = 12;

/// ESS against the cut-point.
pub fn build_cutpoint_figure(output: &CutpointOutput) -> Figure {
    let points = output.search.ess_curve.clone();
    let curve = if points.len() < MIN_POINT_COUNT_FOR_LINE {
        Shape::Dots(points)
    } else {
        Shape::Line(points)
    };
    let best = output.search.best;
    let score_name = truncate_text(&output.params.search.score.column.name);
    let x_axis = Axis::linear(format!("Cut-point on {score_name}"));
    Figure::new("cuts", "ESS at every cut-point", x_axis, Axis::linear("ESS, %"))
        .dashed("Chance", ColourRole::Null, Shape::HorizontalLine(0.0))
        .mark("ESS", ColourRole::Alternative, curve)
        .mark(
            "Chosen cut",
            ColourRole::UserValue,
            Shape::Marker((best.point, best.table.ess())),
        )
        .caption(
            "ESS is sensitivity plus specificity minus 100%. A broad, flat top means that other data would move the \
             cut a long way.",
        )
}

/// A histogram of each class, side by side in each bin.
pub fn build_distribution_figure(output: &CutpointOutput) -> Option<Figure> {
    let distribution = output.search.distribution.as_ref()?;
    let params = &output.params.search;
    let bar_width = distribution.bin_width / 2.0;
    let build_bars = |offset: f64, get_proportion: fn(&ScoreBin) -> f64| {
        let bins = distribution.bins.iter();
        Shape::Bars(
            bins.map(|bin| (bin.centre + offset, get_proportion(bin))).collect(),
            bar_width,
        )
    };
    let positive_name = truncate_text(params.class.true_name());
    let point = output.search.best.point;
    let x_axis = Axis::linear(truncate_text(&params.score.column.name));
    let y_axis = Axis::linear("Proportion of the class").starting_at(0.0);
    let mut caption = "The less the two classes overlap, the better a cut can separate them.".to_owned();
    if distribution.has_pooled_tail {
        caption += " The outermost bars include any scores beyond them.";
    }
    let figure = Figure::new("distributions", "Scores in each class", x_axis, y_axis)
        .mark(
            "Negative class",
            ColourRole::Null,
            build_bars(-bar_width / 2.0, |bin| bin.negative_proportion),
        )
        .mark(
            format!("Positive: {positive_name}"),
            ColourRole::Alternative,
            build_bars(bar_width / 2.0, |bin| bin.positive_proportion),
        )
        .mark(
            format!("Cut-point {}", Number::Precise(point)),
            ColourRole::UserValue,
            Shape::VerticalLine(distribution.cut_position),
        );
    Some(figure.caption(caption))
}
