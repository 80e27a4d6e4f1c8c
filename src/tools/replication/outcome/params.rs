//! The inputs of `replication/outcome`.

use crate::analysis::replication::outcome::OutcomeParams;
use crate::form::{Choice, Form, FormResult};
use crate::stats::evidence::reported::ReportedScale;
use crate::stats::replication::{StudyEstimate, StudyPair};
use crate::stats::{Bounds, Level};
use crate::tools::common::fields::{create_alpha_field, read_confidence};
use crate::tools::common::format::format_input;

/// With these limits, the products of z², y² and c in the sceptical p-value stay finite.
const MAX_MAGNITUDE: f64 = 1e15;
const MIN_STANDARD_ERROR: f64 = 1e-15;
/// An estimate further than this fraction of the width from the midpoint is not that of a rounded Wald interval.
const MAX_RELATIVE_ASYMMETRY: f64 = 0.1;

const SCALE_CHOICES: [Choice<ReportedScale>; 2] = [
    Choice::new("difference", "A difference or slope", ReportedScale::Difference),
    Choice::new("ratio", "A ratio (odds, risk, hazard)", ReportedScale::Ratio),
];

#[derive(Clone, Copy, PartialEq)]
enum UncertaintyInput {
    StandardError,
    Interval,
}

const UNCERTAINTY_CHOICES: [Choice<UncertaintyInput>; 2] = [
    Choice::new("se", "Standard errors", UncertaintyInput::StandardError),
    Choice::new("interval", "Confidence intervals", UncertaintyInput::Interval),
];

/// The fields of one study, and their default values.
struct StudyFields {
    title: &'static str,
    number: u8,
    standard_error: f64,
    difference: IntervalDefaults,
    ratio: IntervalDefaults,
}

struct IntervalDefaults {
    estimate: f64,
    low: f64,
    high: f64,
}

const ORIGINAL_FIELDS: StudyFields = StudyFields {
    title: "Original study",
    number: 1,
    standard_error: 0.2,
    difference: IntervalDefaults {
        estimate: 0.6,
        low: 0.21,
        high: 0.99,
    },
    ratio: IntervalDefaults {
        estimate: 1.82,
        low: 1.23,
        high: 2.7,
    },
};

const REPLICATION_FIELDS: StudyFields = StudyFields {
    title: "Replication",
    number: 2,
    standard_error: 0.12,
    difference: IntervalDefaults {
        estimate: 0.35,
        low: 0.11,
        high: 0.59,
    },
    ratio: IntervalDefaults {
        estimate: 1.42,
        low: 1.12,
        high: 1.8,
    },
};

/// A study as it was typed, on the log scale for a ratio.
enum StudyInput {
    Complete(StudyEstimate),
    /// Its standard error depends on the confidence level, which is read later.
    Interval {
        estimate: f64,
        interval: Bounds,
    },
}

impl StudyInput {
    fn into_estimate(self, confidence: FormResult<Level>) -> FormResult<StudyEstimate> {
        match self {
            Self::Complete(estimate) => Ok(estimate),
            Self::Interval { estimate, interval } => Ok(StudyEstimate::from_interval(estimate, interval, confidence?)),
        }
    }
}

pub fn read_params(form: &Form) -> FormResult<OutcomeParams> {
    form.begin_group("What was reported");
    let scale = form
        .select("scale", "Effect", &SCALE_CHOICES)
        .read_with_default("difference");
    let uncertainty = form
        .select("uncertainty", "Given with", &UNCERTAINTY_CHOICES)
        .read_with_default("se");
    let shown_scale = scale.unwrap_or(ReportedScale::Difference);
    let shown_uncertainty = uncertainty.unwrap_or(UncertaintyInput::StandardError);
    let original = read_study(form, &ORIGINAL_FIELDS, shown_scale, shown_uncertainty);
    let replication = read_study(form, &REPLICATION_FIELDS, shown_scale, shown_uncertainty);
    form.begin_collapsed_group("More options");
    let alpha = create_alpha_field(form, "Two-sided level, α").read_with_default(0.05);
    let confidence = match shown_uncertainty {
        UncertaintyInput::Interval => read_confidence(form),
        UncertaintyInput::StandardError => Ok(Level::new_clamped(0.95)),
    };
    uncertainty?;
    Ok(OutcomeParams {
        studies: StudyPair {
            original: original?.into_estimate(confidence)?,
            replication: replication?.into_estimate(confidence)?,
        },
        scale: scale?,
        alpha: alpha?,
    })
}

fn read_study(
    form: &Form,
    fields: &StudyFields,
    scale: ReportedScale,
    uncertainty: UncertaintyInput,
) -> FormResult<StudyInput> {
    form.begin_group(fields.title);
    let format_name = |prefix: &str| format!("{prefix}{}", fields.number);
    let is_ratio = scale == ReportedScale::Ratio;
    let defaults = if is_ratio { &fields.ratio } else { &fields.difference };
    let read_value = |prefix: &str, label: &str, default: f64| {
        let name = format_name(prefix);
        let value = form
            .real(&name, label, -MAX_MAGNITUDE..=MAX_MAGNITUDE)
            .read_with_default(default)?;
        if is_ratio && value <= 0.0 {
            return Err(form.set_error(&name, "A ratio is above 0. For a log ratio, choose a difference."));
        }
        Ok(value)
    };
    let estimate = read_value("estimate", "Estimate", defaults.estimate);
    if uncertainty == UncertaintyInput::StandardError {
        let label = if is_ratio {
            "Standard error of its logarithm"
        } else {
            "Standard error"
        };
        let standard_error = form
            .real(&format_name("se"), label, MIN_STANDARD_ERROR..=MAX_MAGNITUDE)
            .ratio_slider(0.01, 10.0)
            .read_with_default(fields.standard_error);
        return Ok(StudyInput::Complete(StudyEstimate {
            estimate: scale.transform_value(estimate?),
            standard_error: standard_error?,
        }));
    }
    let low = read_value("low", "Lower limit", defaults.low);
    let high = read_value("high", "Upper limit", defaults.high);
    let limits = Bounds {
        lower: low?,
        upper: high?,
    };
    let interval = limits.map(|limit| scale.transform_value(limit));
    if limits.lower >= limits.upper || interval.width() < MIN_STANDARD_ERROR {
        let message = format!(
            "The upper limit must exceed the lower limit, {}.",
            format_input(limits.lower)
        );
        return Err(form.set_error(&format_name("high"), message));
    }
    if !limits.contains(estimate?) {
        let message = format!(
            "The interval from {} to {} excludes this estimate. Check the three numbers.",
            format_input(limits.lower),
            format_input(limits.upper)
        );
        return Err(form.set_error(&format_name("estimate"), message));
    }
    let estimate = scale.transform_value(estimate?);
    let midpoint = interval.lower.midpoint(interval.upper);
    if (estimate - midpoint).abs() > MAX_RELATIVE_ASYMMETRY * interval.width() {
        let remark = if is_ratio {
            "On the log scale, this is far from the middle of its interval, so the standard error is only approximate."
        } else {
            "This is far from the middle of its interval. If it is a ratio, choose that above."
        };
        form.add_remark(&format_name("estimate"), remark);
    }
    Ok(StudyInput::Interval { estimate, interval })
}
