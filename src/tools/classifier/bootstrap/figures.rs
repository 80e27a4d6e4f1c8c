//! The histogram of the model's and chance's replicates, under their exact distributions.

use crate::analysis::classifier::bootstrap::{BootstrapOutput, SingleResample};
use crate::analysis::classifier::histogram::{EssBins, MAX_ESS};
use crate::report::{Axis, ColourRole, Figure, Shape};
use crate::stats::novometric::Replicates;
use crate::tools::common::format::format_count;

/// The marks of the model, or those of chance.
struct HistogramSeries<'a> {
    name: &'static str,
    limit_name: &'static str,
    colour: ColourRole,
    bins: &'a EssBins,
    replicates: Option<&'a Replicates>,
    exact_limit: Option<f64>,
}

/// Shows the primary seed's run. Returns `None` while there is neither a run nor an exact curve.
pub fn build_bootstrap_figure(output: &BootstrapOutput) -> Option<Figure> {
    let histogram = output.histogram.get()?;
    let run = output.runs.first();
    let has_exact_curve = histogram.model.has_exact_curve();
    if run.is_none() && !has_exact_curve {
        return None;
    }
    let sampling = &output.params.sampling;
    let title = if run.is_some() {
        let resamples = format_count(sampling.config.replicate_count(), "resample");
        format!("Model and chance in {resamples}, seed {}", output.params.primary_seed)
    } else {
        "The exact distributions of model and chance".to_owned()
    };
    let exact_limits = output.exact_limits.get();
    let chance = HistogramSeries {
        name: "Chance",
        limit_name: "Chance's upper limit",
        colour: ColourRole::Null,
        bins: &histogram.chance,
        replicates: run.map(|run| &run.chance),
        exact_limit: exact_limits.map(|limits| limits.chance_upper),
    };
    let model = HistogramSeries {
        name: "Model",
        limit_name: "Model's lower limit",
        colour: ColourRole::Alternative,
        bins: &histogram.model,
        replicates: run.map(|run| &run.model),
        exact_limit: exact_limits.map(|limits| limits.model_lower),
    };
    let y_axis = Axis::linear("Share of resamples").starting_at(0.0);
    let mut figure = Figure::new("bootstrap", title, Axis::linear("ESS, %"), y_axis);
    figure = add_series(figure, &chance);
    figure = add_series(figure, &model);
    clip_ess_axis(&mut figure);
    figure = add_single_resamples(figure, &output.single_resamples);

    let curve_note = if !has_exact_curve {
        "The exact curves are not computed at this size."
    } else if sampling.is_replay() {
        "Curves are the exact distributions of the standard bootstrap."
    } else {
        "Curves are the exact distributions."
    };
    Some(figure.caption(format!(
        "The rule asks that the model's dashed limit lie to the right of chance's. {curve_note}"
    )))
}

fn add_series(mut figure: Figure, series: &HistogramSeries) -> Figure {
    let bins = series.bins;
    if let Some(replicates) = series.replicates
        && replicates.defined_count > 0
    {
        let bars = Shape::Bars(bins.count_proportions(replicates), bins.width);
        figure = figure.mark(series.name, series.colour, bars);
    }
    if bins.has_exact_curve() {
        let curve = Shape::Line(bins.exact_curve());
        figure = figure.mark(format!("{}, exact", series.name), series.colour, curve);
    }
    let limit = series
        .replicates
        .map_or(series.exact_limit, |replicates| replicates.limit);
    figure.dashed(series.limit_name, series.colour, limit.map(Shape::VerticalLine))
}

fn add_single_resamples(figure: Figure, resamples: &[SingleResample]) -> Figure {
    let Some((latest, earlier)) = resamples.split_last() else {
        return figure;
    };
    let to_point = |resample: &SingleResample| resample.ess.map(|ess| (ess, 0.0));
    let dots = Shape::Dots(earlier.iter().filter_map(to_point).collect());
    let marker = to_point(latest).map(Shape::Marker);
    figure.mark("", ColourRole::UserValue, dots).mark(
        format!("Resample {}", resamples.len()),
        ColourRole::UserValue,
        marker,
    )
}

/// Ends the axis at ±100 where a bar would extend past it.
fn clip_ess_axis(figure: &mut Figure) {
    for mark in &figure.marks {
        let Shape::Bars(bars, width) = &mark.shape else {
            continue;
        };
        if bars.first().is_some_and(|bar| bar.0 - width / 2.0 < -MAX_ESS) {
            figure.x.low = Some(-MAX_ESS);
        }
        if bars.last().is_some_and(|bar| bar.0 + width / 2.0 > MAX_ESS) {
            figure.x.high = Some(MAX_ESS);
        }
    }
}
