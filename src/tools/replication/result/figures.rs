//! The figures of a forecast.

use super::text::{PREDICTIVE_LABEL, SHRUNK_LABEL};
use crate::analysis::replication::agreement_curve::AgreementCurve;
use crate::analysis::replication::result::{ForecastOutput, ModelForecast, RepeatSimulation};
use crate::analysis::replication::summary::SummaryScale;
use crate::report::{Axis, ColourRole, Figure, Point, Shape};
use crate::stats::replication::EffectModel;
use crate::tools::common::format::format_percent;

/// The axis of simulated repeats has room for at least this many, so that it stays still for the first draws.
const MIN_REPEAT_AXIS_LENGTH: usize = 20;

/// Adds a line for each model. The lead model's is solid.
fn add_model_lines(figure: Figure, lead_model: EffectModel, predictive: &[Point], shrunk: &[Point]) -> Figure {
    let predictive = Shape::Line(predictive.to_vec());
    let shrunk = Shape::Line(shrunk.to_vec());
    if lead_model == EffectModel::Shrunk {
        return figure.mark(SHRUNK_LABEL, ColourRole::Result, shrunk).dashed(
            PREDICTIVE_LABEL,
            ColourRole::Alternative,
            predictive,
        );
    }
    figure
        .mark(PREDICTIVE_LABEL, ColourRole::Result, predictive)
        .dashed(SHRUNK_LABEL, ColourRole::Alternative, shrunk)
}

pub fn build_agreement_figure(curve: &AgreementCurve, lead_model: EffectModel) -> Figure {
    let p = curve.original.p_value().get();
    let agreement = if lead_model == EffectModel::Shrunk {
        curve.agreement.shrunk
    } else {
        curve.agreement.predictive
    };
    let marker = (p >= curve.min_p).then_some(Shape::Marker((p, agreement.get())));
    let figure = Figure::new(
        "agreement",
        "How often a repeat of the same size agrees",
        Axis::log("p-value of the original").spanning(curve.min_p, 1.0),
        Axis::unit("Probability of agreement"),
    );
    add_model_lines(figure, lead_model, &curve.predictive, &curve.shrunk)
        .mark("Your result", ColourRole::UserValue, marker)
        .caption(
            "A result that only just passes the test repeats half of the time or less. Right of the jump the original \
             is not significant, so agreement means a non-significant repeat.",
        )
}

pub fn build_power_figure(output: &ForecastOutput) -> Figure {
    let params = &output.params;
    let x_title = match params.sample_size {
        Some(_) => "Participants in the repeat",
        None => "Size of the repeat, relative to the original",
    };
    let unit = params.sample_size.map_or(1.0, |size| size as f64);
    let scale_curve = |forecast: &ModelForecast| -> Vec<Point> {
        forecast
            .power_curve
            .iter()
            .map(|&(ratio, power)| (ratio * unit, power))
            .collect()
    };
    let figure = Figure::new(
        "power",
        "Power against the size of the repeat",
        Axis::log(x_title),
        Axis::unit("Power"),
    );
    let target_label = format!("Target, {}", format_percent(params.target_power));
    add_model_lines(
        figure,
        params.lead_model,
        &scale_curve(&output.predictive),
        &scale_curve(&output.shrunk),
    )
    .dashed(
        target_label,
        ColourRole::Guide,
        Shape::HorizontalLine(params.target_power.get()),
    )
    .dashed(
        "Your repeat",
        ColourRole::UserValue,
        Shape::VerticalLine(params.size_ratio * unit),
    )
    .caption(
        "Power is the probability that the repeat is significant in the direction of the original estimate. It \
             levels off at the probability that the true effect has that direction.",
    )
}

pub fn get_estimate_name(scale: SummaryScale) -> &'static str {
    match scale {
        SummaryScale::Difference => "Estimate",
        SummaryScale::Ratio => "Ratio",
        SummaryScale::Correlation => "Correlation",
        SummaryScale::StandardErrors => "Estimate, in SEs of the original",
    }
}

pub fn build_repeats_figure(simulation: &RepeatSimulation) -> Figure {
    let select_dots = |agrees: bool| {
        let numbered = (1_u32..).zip(&simulation.repeats);
        let selected = numbered.filter(|(_, repeat)| repeat.agrees == agrees);
        Shape::Dots(
            selected
                .map(|(number, repeat)| (f64::from(number), repeat.statistic))
                .collect(),
        )
    };
    let axis_length = simulation.repeats.len().max(MIN_REPEAT_AXIS_LENGTH) + 1;
    let statistic_name = if simulation.df.is_some() { "t" } else { "z" };
    Figure::new(
        "repeats",
        "Simulated repeats",
        Axis::counts("Repeat").spanning(0.0, axis_length as f64),
        Axis::linear(format!("{statistic_name}, in the original's direction")),
    )
    .mark("Agrees", ColourRole::Result, select_dots(true))
    .mark("Does not agree", ColourRole::Alternative, select_dots(false))
    .dashed(
        "Significant above",
        ColourRole::Guide,
        Shape::HorizontalLine(simulation.critical_value),
    )
    .dashed(
        "Significant below",
        ColourRole::Guide,
        Shape::HorizontalLine(-simulation.critical_value),
    )
    .caption("Each repeat draws a true effect that is plausible given the original, and then a study of that effect.")
}
