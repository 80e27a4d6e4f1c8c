//! The inputs that `classifier/bootstrap` and `classifier/seeds` share.

use std::rc::Rc;

use crate::analysis::classifier::sampling::{BootstrapSampler, SamplingParams, TableOrigin};
use crate::form::{Choice, Control, Form, FormResult};
use crate::link::Link;
use crate::report::Number;
use crate::runtime::RunContext;
use crate::stats::novometric::{BootstrapConfig, Confusion, RSampler, Simulator};
use crate::stats::pace::Pace;

/// The exact limits take a few seconds at this size.
const MAX_CASE_COUNT: u64 = 1_000_000;
const MAX_REPLICATE_COUNT: u64 = 1_000_000;
/// The exact distribution's tails are truncated, so more extreme quantiles lose precision.
const MAX_CONFIDENCE: f64 = 0.999_999;

const SAMPLER_CHOICES: [Choice<BootstrapSampler>; 3] = [
    Choice::new("standard", "Standard bootstrap", BootstrapSampler::Standard),
    Choice::new(
        "oda",
        "Replay NOVOboot, R ≥ 3.6",
        BootstrapSampler::Novoboot(RSampler::Rejection),
    ),
    Choice::new(
        "oda-old",
        "Replay NOVOboot, R < 3.6",
        BootstrapSampler::Novoboot(RSampler::Rounding),
    ),
];

const ORIGIN_CHOICES: [Choice<TableOrigin>; 3] = [
    Choice::new("fixed", "A rule fixed in advance", TableOrigin::Prespecified),
    Choice::new("search", "A search on these cases", TableOrigin::Search),
    Choice::new("loo", "A search, leave-one-out", TableOrigin::LeaveOneOut),
];

/// Sets the inputs of the confusion matrix to `cells`, which are TN, FP, FN and TP.
pub fn with_cells(link: Link, cells: [u64; 4]) -> Link {
    let [tn, fp, fn_, tp] = cells;
    link.with("tn", tn).with("fp", fp).with("fn", fn_).with("tp", tp)
}

/// Reads the confusion matrix and the bootstrap's settings. Fields that are read next join the group "Bootstrap".
pub fn read_sampling_params(form: &Form) -> FormResult<SamplingParams> {
    let table = read_table(form);
    form.begin_group("Bootstrap");
    let origin = form
        .select("origin", "The table comes from", &ORIGIN_CHOICES)
        .read_with_default("fixed");
    let confidence = form
        .level("confidence", "Confidence level")
        .slider(0.5, 0.995, 0.005)
        .read_with_default(0.95);
    let fraction = form
        .probability("fraction", "Resampled fraction")
        .slider(0.05, 1.0, 0.05)
        .read_with_default(0.5);
    let replicate_count = form
        .count("replicates", "Replicates", 1..=MAX_REPLICATE_COUNT)
        .log_slider(100, MAX_REPLICATE_COUNT)
        .read_with_default(25_000);
    let sampler = form
        .select("sampler", "Sampler", &SAMPLER_CHOICES)
        .read_with_default("standard");

    let confidence = confidence?;
    if confidence.get() > MAX_CONFIDENCE {
        let message = format!("The exact limits go up to a confidence of {MAX_CONFIDENCE}.");
        return Err(form.set_error("confidence", message));
    }
    let config = BootstrapConfig::new(table?, fraction?, confidence, replicate_count?).map_err(|_| {
        form.set_error(
            "fraction",
            "A resample needs at least two cases, one for each class. Raise the fraction, or enter more cases.",
        )
    })?;
    Ok(SamplingParams {
        config,
        confidence,
        sampler: sampler?,
        origin: origin?,
    })
}

fn read_table(form: &Form) -> FormResult<Confusion> {
    form.begin_group("Confusion matrix");
    let read_cell = |name: &str, label: &str, default: u64| {
        form.count(name, label, 0..=MAX_CASE_COUNT)
            .control(Control::Cell)
            .read_with_default(default)
    };
    let tn = read_cell("tn", "True negatives", 74);
    let fp = read_cell("fp", "False positives", 26);
    let fn_ = read_cell("fn", "False negatives", 26);
    let tp = read_cell("tp", "True positives", 74);

    let cells = [tn?, fp?, fn_?, tp?];
    if cells.iter().sum::<u64>() > MAX_CASE_COUNT {
        let message = format!(
            "The four counts together may be at most {}.",
            Number::Count(MAX_CASE_COUNT)
        );
        return Err(form.set_error("tp", message));
    }
    let empty_class_field = if tn? + fp? == 0 { "tn" } else { "tp" };
    Confusion::new(cells).map_err(|_| {
        form.set_error(
            empty_class_field,
            "This actual class has no cases, so there is no ESS. Each row needs at least one.",
        )
    })
}

/// Returns the simulator for `config`. Both tools share its cache entry.
pub async fn get_simulator(context: &RunContext, config: &BootstrapConfig, pace: &impl Pace) -> Rc<Simulator> {
    context.cache.get_or_compute(config, Simulator::new(config, pace)).await
}
