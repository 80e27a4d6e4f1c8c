//! The histogram of the repeat's t, and RP against the repeat's size.

use super::text::{describe_sizes, get_size_noun};
use crate::analysis::replication::data::repeat::{DataReplicationOutput, RepeatOutcome, RepeatRp, StatisticHistogram};
use crate::report::{Axis, BandPoint, ColourRole, Figure, Number, Shape, Table};
use crate::row;
use crate::stats::Alternative;

pub fn build_histogram_figure(histogram: &StatisticHistogram, observed_t: f64, alternative: Alternative) -> Figure {
    let upper_line = (alternative != Alternative::Less).then_some(Shape::VerticalLine(histogram.critical_value));
    let lower_line = (alternative != Alternative::Greater).then_some(Shape::VerticalLine(-histogram.critical_value));
    let y_axis = Axis::linear("Proportion of repeats").starting_at(0.0);
    Figure::new(
        "repeat-statistic",
        "The t statistic of simulated repeats",
        Axis::linear("t in the repeat"),
        y_axis,
    )
    .mark(
        "Repeats",
        ColourRole::Result,
        Shape::Bars(histogram.bars.clone(), histogram.bin_width),
    )
    .dashed("Critical t", ColourRole::Null, upper_line)
    .dashed("Critical t", ColourRole::Null, lower_line)
    .mark("Your t", ColourRole::UserValue, Shape::VerticalLine(observed_t))
    .caption(
        "A repeat beyond a critical value is significant. The spread includes both sampling error and uncertainty \
             about the population. The most extreme 1% of repeats are not drawn.",
    )
    .half()
}

pub fn build_size_figure(output: &DataReplicationOutput, points: &[RepeatOutcome]) -> Figure {
    let mut lower_points = Vec::new();
    let mut upper_points = Vec::new();
    let mut band = Vec::new();
    for point in points {
        if let Some(bounds) = point.rp.get_bounds() {
            let size = point.total_size() as f64;
            lower_points.push((size, bounds.lower));
            upper_points.push((size, bounds.upper));
            band.push(BandPoint {
                x: size,
                low: bounds.lower,
                high: bounds.upper,
            });
        }
    }
    let x_axis = Axis::counts(format!("Total {}s in the repeat", get_size_noun(&output.params.test))).starting_at(0.0);
    let figure = Figure::new(
        "rp-by-size",
        "Reproducibility against the repeat's size",
        x_axis,
        Axis::unit("Reproducibility (RP)"),
    );
    let figure = if points
        .iter()
        .any(|point| matches!(point.rp, RepeatRp::Bootstrap { .. }))
    {
        figure.mark("RP", ColourRole::Result, Shape::Line(lower_points)).half()
    } else {
        figure
            .mark("", ColourRole::Result, Shape::Band(band))
            .dashed("Upper RP", ColourRole::Result, Shape::Line(upper_points))
            .mark("Lower RP", ColourRole::Result, Shape::Line(lower_points))
    };
    let mut caption = "Lines join the sizes that were computed; sizes too small to reject are left out.".to_owned();
    if let Some(error) = points
        .iter()
        .filter_map(|point| point.rp.compute_monte_carlo_error())
        .reduce(f64::max)
    {
        caption += &format!(
            " The Monte Carlo error is at most ±{:.2}.",
            Number::Real(error).round_up()
        );
    }
    let size_line = Shape::VerticalLine(output.repeat.total_size() as f64);
    figure
        .mark("Your repeat", ColourRole::UserValue, size_line)
        .caption(caption)
}

pub fn build_size_table(output: &DataReplicationOutput, points: &[RepeatOutcome]) -> Table {
    let is_bootstrap = points
        .iter()
        .any(|point| matches!(point.rp, RepeatRp::Bootstrap { .. }));
    let build_row = |point: &RepeatOutcome| {
        let sizes = describe_sizes(&output.params.test, &point.sizes);
        let method = match &point.rp {
            RepeatRp::TooSmallToReject => "Too small to reject",
            RepeatRp::Bounds(rp) if rp.is_conservative => "Exact upper, conservative lower",
            RepeatRp::Bounds(rp) if rp.replicate_count.is_none() => "Exact",
            RepeatRp::Bounds(_) => "Sampled orderings",
            RepeatRp::Bootstrap { .. } => "NPI bootstrap",
        };
        let bounds = point.rp.get_bounds();
        let error = point
            .rp
            .compute_monte_carlo_error()
            .map(|error| Number::Probability(error).round_up());
        let row = if is_bootstrap {
            row![
                sizes,
                bounds.map(|bounds| to_simulated_probability(bounds.lower)),
                method,
                error
            ]
        } else {
            let lower = bounds.map(|bounds| Number::Probability(bounds.lower).round_down());
            let upper = bounds.map(|bounds| Number::Probability(bounds.upper).round_up());
            row![sizes, lower, upper, method, error]
        };
        row.marked(point.sizes == output.repeat.sizes)
    };
    let columns: &[&str] = if is_bootstrap {
        &["Repeat", "RP", "Method", "Monte Carlo error"]
    } else {
        &["Repeat", "Lower RP", "Upper RP", "Method", "Monte Carlo error"]
    };
    Table::new("rp-sizes", "RP at each size", columns).rows(points.iter().map(build_row))
}

/// Agreement in every replicate does not make it certain, so the proportion never displays as 1.
pub fn to_simulated_probability(proportion: f64) -> Number {
    Number::Probability(proportion.min(1.0_f64.next_down()))
}
