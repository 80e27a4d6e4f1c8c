//! The bootstrap of the search in the report of `classifier/cutpoint`.

use crate::analysis::classifier::cutpoint::CutpointOutput;
use crate::analysis::classifier::cutpoint_bootstrap::CutpointBootstrap;
use crate::analysis::classifier::roc::CONFIDENCE_LEVEL;
use crate::report::{Axis, ColourRole, Figure, Metric, Number, Report, Shape};
use crate::tools::common::format::{format_percent, truncate_text};

/// A direction that this proportion of the resamples reverses gets a warning.
const MIN_REVERSED_PROPORTION_FOR_WARNING: f64 = 0.05;
/// Optimism lowers an out-of-bag rate. One that is higher by this much comes from other cuts than the chosen one.
const MIN_RATE_GAIN_FOR_WARNING: f64 = 0.05;

pub fn create_out_of_bag_metrics(bootstrap: &CutpointBootstrap) -> [Metric; 3] {
    const REMARK: &str = "mean over resampled cuts";
    let accuracy = bootstrap.out_of_bag;
    let sensitivity = Number::Probability(accuracy.sensitivity);
    let specificity = Number::Probability(accuracy.specificity);
    [
        Metric::new("ESS, out-of-bag", "ess_oob", Number::Fixed(accuracy.ess)).remark(REMARK),
        Metric::new("Sensitivity, out-of-bag", "sensitivity_oob", sensitivity).remark(REMARK),
        Metric::new("Specificity, out-of-bag", "specificity_oob", specificity).remark(REMARK),
    ]
}

/// Warns if the out-of-bag rates describe other cuts than the chosen one.
pub fn add_unstable_cut_warning(report: &mut Report, output: &CutpointOutput) {
    let Some(bootstrap) = output.get_bootstrap() else {
        return;
    };
    let table = output.search.best.table;
    let sensitivity_gain = bootstrap.out_of_bag.sensitivity - table.sensitivity();
    let specificity_gain = bootstrap.out_of_bag.specificity - table.specificity();
    if sensitivity_gain.max(specificity_gain) >= MIN_RATE_GAIN_FOR_WARNING {
        let text = format!(
            "Many resamples chose a very different cut, so the out-of-bag rates describe the search and not this cut. \
             On these cases, this cut has a sensitivity of {} and a specificity of {}.",
            Number::Probability(table.sensitivity()),
            Number::Probability(table.specificity())
        );
        report.add_warning(text, None);
    }
}

/// `None` until the bootstrap has an interval of positive width.
pub fn create_interval_metric(output: &CutpointOutput) -> Option<Metric> {
    let interval = output.get_bootstrap()?.interval;
    let label = format!("Cut-point, {} interval", format_percent(CONFIDENCE_LEVEL));
    let metric = Metric::new(label, "cutpoint_low", Number::Precise(interval.lower))
        .with_number("to", "cutpoint_high", Number::Precise(interval.upper))
        .remark("bootstrap percentiles");
    (interval.width() > 0.0).then_some(metric)
}

/// Adds the histogram of the resamples' cut-points, once the bootstrap has a result.
pub fn add_cutpoint_distribution(report: &mut Report, output: &CutpointOutput) {
    let Some(result) = output.bootstrap.get() else {
        return;
    };
    let Some(bootstrap) = result else {
        report.add_note(
            "There are too few cases for an out-of-bag estimate, or for an interval of the cut-point.",
            None,
        );
        return;
    };
    if bootstrap.interval.width() == 0.0 {
        report.add_note(describe_interval(bootstrap), None);
    }
    if bootstrap.reversed_proportion >= MIN_REVERSED_PROPORTION_FOR_WARNING {
        let percentage = Number::Percentage(bootstrap.reversed_proportion);
        report.add_warning(
            format!(
                "{percentage} of the resampled cuts have the opposite direction, so even the direction is uncertain."
            ),
            None,
        );
    }
    let Some(histogram) = &bootstrap.histogram else {
        return;
    };
    let score_name = truncate_text(&output.params.search.score.column.name);
    let x_axis = Axis::linear(format!("Cut-point on {score_name}"));
    let y_axis = Axis::linear("Proportion of resamples").starting_at(0.0);
    let bars = Shape::Bars(histogram.bars.clone(), histogram.bin_width);
    let figure = Figure::new("resampled-cuts", "The best cut in each resample", x_axis, y_axis)
        .mark("Resamples", ColourRole::Result, bars)
        .mark(
            "Chosen cut",
            ColourRole::UserValue,
            Shape::VerticalLine(output.search.best.point),
        )
        .caption(
            "Each resample draws the cases of each class with replacement and repeats the whole search. Its cut is \
             then tested on the cases that it did not draw, which are out-of-bag.",
        );
    report.add_figure(figure.half());
}

/// The methods sentences on the bootstrap.
pub fn describe_bootstrap(output: &CutpointOutput) -> String {
    let Some(result) = output.bootstrap.get() else {
        return "The bootstrap has not been completed.".to_owned();
    };
    let Some(bootstrap) = result else {
        return "There are too few cases for an out-of-bag estimate.".to_owned();
    };
    let accuracy = bootstrap.out_of_bag;
    format!(
        "The search was repeated on {} bootstrap resamples, stratified by class (seed {}). Over the {} with a cut and \
         out-of-bag cases of both classes, the mean out-of-bag ESS was {}, sensitivity {} and specificity {}. An \
         out-of-bag score in the gap at a cut was classified by its rank in that gap. {}",
        Number::Count(output.params.replicate_count),
        output.params.seed,
        Number::Count(accuracy.replicate_count),
        Number::Fixed(accuracy.ess),
        Number::Probability(accuracy.sensitivity),
        Number::Probability(accuracy.specificity),
        describe_interval(bootstrap)
    )
}

fn describe_interval(bootstrap: &CutpointBootstrap) -> String {
    let level = format_percent(CONFIDENCE_LEVEL);
    let lower = Number::Precise(bootstrap.interval.lower);
    let upper = Number::Precise(bootstrap.interval.upper);
    if bootstrap.interval.width() > 0.0 {
        return format!("The {level} percentile interval of the cut-point was {lower} to {upper}.");
    }
    format!(
        "At least {level} of the resampled cuts were at {lower}. No interval is given, as these data cannot locate the \
         cut between two neighbouring scores."
    )
}
