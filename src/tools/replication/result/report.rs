//! The report of `replication/result`.

use super::figures::{build_power_figure, build_repeats_figure, get_estimate_name};
use super::inputs::MAX_REPEAT_COUNT;
use super::text::{ForecastAnswer, PREDICTIVE_LABEL, SHRUNK_LABEL, describe_required_size, write_methods};
use super::track_record::{TRACK_RECORD, TRACK_RECORD_CREDIT, build_track_record_table};
use crate::analysis::replication::result::{
    ESTIMATE_COVERAGE, ForecastOutput, ModelForecast, P_VALUE_COVERAGE, RequiredRepeatSize,
};
use crate::link::Link;
use crate::report::{Action, Block, Classroom, Metric, Number, PlayerStep, Report};
use crate::stats::Level;
use crate::stats::replication::EffectModel;
use crate::tools::common::format::{format_equation, format_input, format_percent};
use crate::tools::common::p_value::{build_calibration_link, build_posterior_bound_metric};
use crate::tools::evidence::significance::Significance;

/// One model's forecast, with its label and the suffix of its keys.
struct LabelledForecast<'a> {
    label: &'static str,
    key_suffix: &'static str,
    forecast: &'a ModelForecast,
}

impl LabelledForecast<'_> {
    fn build_key(&self, prefix: &str) -> String {
        format!("{prefix}_{}", self.key_suffix)
    }
}

/// The lead model's forecast comes first.
fn list_forecasts(output: &ForecastOutput) -> Vec<LabelledForecast<'_>> {
    let mut forecasts = vec![
        LabelledForecast {
            label: SHRUNK_LABEL,
            key_suffix: "shrunk",
            forecast: &output.shrunk,
        },
        LabelledForecast {
            label: PREDICTIVE_LABEL,
            key_suffix: "predictive",
            forecast: &output.predictive,
        },
    ];
    if output.params.lead_model != EffectModel::Shrunk {
        forecasts.reverse();
    }
    forecasts
}

pub fn build_report(output: &ForecastOutput, warnings: &[String]) -> Report {
    let answer = ForecastAnswer::from_output(output);
    let mut report = Report::new(answer.write_headline(), answer.write_detail());
    for warning in warnings {
        report.add_warning(warning, None);
    }
    let forecasts = list_forecasts(output);
    let agreement_metrics = forecasts
        .iter()
        .map(|labelled| build_agreement_metric(labelled, output));
    let size_metrics = forecasts.iter().map(|labelled| build_size_metric(labelled, output));
    report.add_metrics(agreement_metrics.chain(size_metrics));
    report.add_note(format!("{TRACK_RECORD} {TRACK_RECORD_CREDIT}"), None);
    report.add_figure(build_power_figure(output));
    report.add_paragraph(describe_sizes(output));
    add_range_section(&mut report, output, &forecasts);
    add_evidence_section(&mut report, output);
    add_simulation_section(&mut report, output);
    report.add_collapsible("The plug-in forecast, and how each forecast has fared", |section| {
        let plug_in = Metric::new("Plug-in probability", "rp_plugin", output.plug_in_agreement.into());
        section.add_metrics([plug_in.remark("treats the estimate as the true effect; not recommended")]);
        section.add_table(build_track_record_table());
    });
    report.add_actions([Action::new(
        "Lesson: why p = 0.05 repeats half of the time or less",
        Link::new("lesson/replication"),
    )]);
    report.methods = write_methods(output);
    report
}

fn build_agreement_metric(labelled: &LabelledForecast, output: &ForecastOutput) -> Metric {
    let remark = if output.is_significant {
        "significant in the same direction"
    } else {
        "again not significant"
    };
    let label = format!("Agrees, {}", labelled.label.to_lowercase());
    Metric::new(label, &labelled.build_key("rp"), labelled.forecast.agreement.into()).remark(remark)
}

fn build_size_metric(labelled: &LabelledForecast, output: &ForecastOutput) -> Metric {
    let target = format_percent(output.params.target_power);
    let metric = Metric::labelled(format!("Size for {target} power"));
    let model = labelled.label.to_lowercase();
    let RequiredRepeatSize::Attainable {
        ratio,
        participant_count,
    } = labelled.forecast.required_size
    else {
        return metric.remark(format!("no size reaches it, {model}"));
    };
    let ratio_key = labelled.build_key("size_ratio");
    let ratio = Number::Real(ratio).round_up();
    match participant_count {
        Some(count) => metric
            .with_number("", &labelled.build_key("n"), Number::Count(count))
            .with_number("≈ n ×", &ratio_key, ratio)
            .remark(format!("participants, {model}")),
        None => metric
            .with_number("", &ratio_key, ratio)
            .remark(format!("times the original, {model}")),
    }
}

fn describe_sizes(output: &ForecastOutput) -> String {
    let mut text = format!(
        "After shrinkage, a power of {} {}. At face value it {}.",
        format_percent(output.params.target_power),
        describe_required_size(output.shrunk.required_size),
        describe_required_size(output.predictive.required_size)
    );
    if output.params.sample_size.is_none() {
        text += " Enter n to see sizes in participants.";
    }
    text
}

fn add_range_section(report: &mut Report, output: &ForecastOutput, forecasts: &[LabelledForecast]) {
    report.add_heading("What might the repeat find?");
    let effect = output.params.test.effect;
    report.add_paragraph(format!(
        "These are prediction intervals: {} for the repeat's estimate, where the original's is {}, and {} for its \
         p-value. That p-value is one-sided, in the direction of the original, so it is significant up to {}.",
        format_percent(ESTIMATE_COVERAGE),
        Number::Real(effect.scale.back_transform(effect.value)),
        format_percent(Level::new_clamped(P_VALUE_COVERAGE)),
        format_input(output.params.alpha.get() / 2.0),
    ));
    for labelled in forecasts {
        let estimates = labelled.forecast.estimate_interval;
        let ln_p_values = labelled.forecast.ln_p_interval;
        let build_interval_metric = |label: &str, name: &str, lower: Number, upper: Number| {
            Metric::new(label, &labelled.build_key(&format!("{name}_low")), lower.round_down())
                .with_number("to", &labelled.build_key(&format!("{name}_high")), upper.round_up())
                .remark(labelled.label.to_lowercase())
        };
        report.add_metrics([
            build_interval_metric(
                get_estimate_name(effect.scale),
                "estimate",
                Number::Real(estimates.lower),
                Number::Real(estimates.upper),
            ),
            build_interval_metric(
                "p-value, one-sided",
                "p",
                Number::LnProbability(ln_p_values.lower),
                Number::LnProbability(ln_p_values.upper),
            ),
        ]);
    }
}

fn add_evidence_section(report: &mut Report, output: &ForecastOutput) {
    let params = &output.params;
    let p = params.test.original.p_value();
    report.add_heading("How strong is the evidence itself?");
    let mut p_metric = Metric::new("p-value, two-sided", "p_value", p.into());
    let adaptive_sample_size = output.adaptive_level.as_ref().map(|adaptive| adaptive.sample_size);
    if let Some(link) = build_calibration_link(p, params.sample_size.or(adaptive_sample_size), 1) {
        p_metric = p_metric.with_link("calibrate this p-value", link.with("prior", params.prior.get()));
    }
    let mut metrics = vec![p_metric, build_posterior_bound_metric(output.bound, params.prior)];
    let Some(adaptive) = &output.adaptive_level else {
        metrics.push(Metric::labelled("Adaptive level, PBIC").remark("enter n to see whether p passes it"));
        report.add_metrics(metrics);
        return;
    };
    let significance = Significance {
        p: Some(p),
        level: &adaptive.level,
        alpha: params.alpha,
    };
    metrics.extend(significance.build_metric("Adaptive level, PBIC", "alpha_pbic"));
    report.add_metrics(metrics);
    if let Some(verdict) = significance.describe() {
        let source = if params.sample_size.is_some() {
            ""
        } else {
            ", as the degrees of freedom imply for two groups"
        };
        report.add_paragraph(format!(
            "With n = {}{source}, {verdict}.",
            Number::Count(adaptive.sample_size)
        ));
    }
    significance.add_warning(report, "adaptive level");
}

fn add_simulation_section(report: &mut Report, output: &ForecastOutput) {
    report.add_heading("Draw repeats, one at a time");
    let create_step = |label: &str, target| PlayerStep {
        label: label.to_owned(),
        target,
    };
    report.blocks.push(Block::Classroom(Classroom::Player {
        input: "repeats".to_owned(),
        steps: vec![
            create_step("One more repeat", None),
            create_step("20 repeats", Some(20)),
            create_step("500 repeats", Some(MAX_REPEAT_COUNT / 2)),
            create_step("Clear", Some(0)),
        ],
    }));
    let repeats = &output.simulation.repeats;
    let Some(latest) = repeats.last() else {
        return;
    };
    let agreeing_count = repeats.iter().filter(|repeat| repeat.agrees).count() as u64;
    let direction = if latest.statistic > 0.0 { "same" } else { "opposite" };
    let verdict = if latest.agrees { "agrees" } else { "does not agree" };
    report.add_metrics([
        Metric::new("Latest repeat's p, two-sided", "p_latest", latest.p.into())
            .remark(format!("{direction} direction; {verdict}")),
        Metric::new("Repeats that agree", "repeats_agreeing", Number::Count(agreeing_count))
            .with_number("of", "repeats_drawn", Number::Count(repeats.len() as u64))
            .remark(format_equation(
                "long-run share",
                Number::from(output.get_lead_forecast().agreement),
            )),
    ]);
    report.add_figure(build_repeats_figure(&output.simulation));
}
