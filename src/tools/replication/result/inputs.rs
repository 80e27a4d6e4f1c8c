//! The form of `replication/result`.

use std::ops::RangeInclusive;

use super::printed::{BOUND_MESSAGE, get_lead_model, list_test_warnings, read_origin, read_printed_result};
use super::text::explain_summary_error;
use crate::analysis::replication::result::ForecastParams;
use crate::analysis::replication::summary::{IntervalSummary, ResultSummary, SummaryError, SummaryScale, SummaryTest};
use crate::form::{Choice, Control, Field, Form, FormResult};
use crate::stats::Error;
use crate::tools::common::fields::{create_alpha_field, read_confidence, read_seed};
use crate::tools::common::p_value::MAX_SAMPLE_SIZE;
use crate::tools::common::replication_link::{MAX_DF, MAX_MAGNITUDE};
use crate::tools::evidence::fields::read_prior;

/// More dots would only overlap in the figure.
pub const MAX_REPEAT_COUNT: u64 = 1000;
const SIGNED_RANGE: RangeInclusive<f64> = -MAX_MAGNITUDE..=MAX_MAGNITUDE;
const DEFAULT_DF: u64 = 28;

#[derive(Clone, Copy, PartialEq, Eq)]
enum SummaryKind {
    Printed,
    T,
    Z,
    Correlation,
    F,
    ChiSquared,
    PValue,
    Estimate,
    Interval,
}

const KIND_CHOICES: [Choice<SummaryKind>; 9] = [
    Choice::new("printed", "Text, as printed", SummaryKind::Printed),
    Choice::new("t", "t", SummaryKind::T),
    Choice::new("z", "z", SummaryKind::Z),
    Choice::new("r", "Correlation, r", SummaryKind::Correlation),
    Choice::new("f", "F, 1 numerator df", SummaryKind::F),
    Choice::new("chi2", "χ², 1 df", SummaryKind::ChiSquared),
    Choice::new("p", "Exact p-value", SummaryKind::PValue),
    Choice::new("estimate", "Estimate and SE", SummaryKind::Estimate),
    Choice::new("interval", "Confidence interval", SummaryKind::Interval),
];

const SCALE_CHOICES: [Choice<SummaryScale>; 2] = [
    Choice::new("difference", "Difference or slope", SummaryScale::Difference),
    Choice::new("ratio", "Ratio (OR, RR, HR)", SummaryScale::Ratio),
];

pub struct ForecastInputs {
    pub params: ForecastParams,
    /// What the reader must know of how the result was read.
    pub warnings: Vec<String>,
}

/// The fields that describe the original result.
struct OriginalInputs {
    summary: ResultSummary,
    test: SummaryTest,
    sample_size: Option<u64>,
    warnings: Vec<String>,
}

pub fn read_inputs(form: &Form) -> FormResult<ForecastInputs> {
    form.begin_group("Your result");
    let original = read_original(form);
    let origin = read_origin(form);
    form.begin_group("The repeat");
    let size_ratio = form
        .real("size_ratio", "Size, relative to the original", 1e-6..=1e6)
        .ratio_slider(0.25, 16.0)
        .read_with_default(1);
    let target_power = form
        .level("power", "Target power")
        .slider(0.5, 0.99, 0.01)
        .read_with_default(0.8);
    form.begin_collapsed_group("More options");
    let alpha = create_alpha_field(form, "Two-sided level, α").read_with_default(0.05);
    let prior = read_prior(form);
    let repeat_count = form
        .count("repeats", "Repeats drawn", 0..=MAX_REPEAT_COUNT)
        .read_with_default(0);
    let seed = read_seed(form, "seed", "Seed", 1);
    let original = original?;
    let params = ForecastParams {
        summary: original.summary,
        test: original.test,
        sample_size: original.sample_size,
        alpha: alpha?,
        size_ratio: size_ratio?,
        target_power: target_power?,
        lead_model: get_lead_model(origin?),
        prior: prior?,
        repeat_count: repeat_count?,
        seed: seed?,
    };
    if params.target_power <= params.alpha {
        let error = Error::PowerBelowLevel {
            power: params.target_power.get(),
            alpha: params.alpha.get(),
        };
        return Err(form.set_error("power", error));
    }
    Ok(ForecastInputs {
        params,
        warnings: original.warnings,
    })
}

fn read_original(form: &Form) -> FormResult<OriginalInputs> {
    let kind = form
        .select("statistic", "Given as", &KIND_CHOICES)
        .read_with_default("printed")?;
    let summary = match kind {
        SummaryKind::Printed => return read_printed_original(form),
        SummaryKind::T => read_t(form),
        SummaryKind::Z => create_statistic_field(form, "z")
            .read_with_default(2.4)
            .map(|z| ResultSummary::Z { z }),
        SummaryKind::Correlation => read_correlation(form),
        SummaryKind::F => read_f(form),
        SummaryKind::ChiSquared => create_squared_statistic_field(form, "χ²")
            .read_with_default(5.8)
            .map(|value| ResultSummary::ChiSquared { value }),
        SummaryKind::PValue => read_p_value(form),
        SummaryKind::Estimate => read_estimate(form),
        SummaryKind::Interval => read_interval(form),
    };
    let sample_size = read_sample_size(form);
    let summary = summary?;
    let test = summary.to_test().map_err(|error| {
        let field_name = match error {
            SummaryError::NonPositiveLimit { .. } | SummaryError::EmptyInterval { .. } => "low",
            _ => "value",
        };
        form.set_error(field_name, explain_summary_error(error))
    })?;
    Ok(OriginalInputs {
        summary,
        test,
        sample_size: sample_size?.or(get_implied_size(summary)),
        warnings: list_test_warnings(test),
    })
}

fn read_printed_original(form: &Form) -> FormResult<OriginalInputs> {
    let printed = read_printed_result(form);
    let sample_size = read_sample_size(form);
    let printed = printed?;
    Ok(OriginalInputs {
        summary: printed.summary,
        test: printed.test,
        sample_size: sample_size?
            .or(printed.sample_size)
            .or(get_implied_size(printed.summary)),
        warnings: printed.warnings,
    })
}

/// Only a correlation's degrees of freedom determine the sample size. Those of t or F depend on the design.
fn get_implied_size(summary: ResultSummary) -> Option<u64> {
    match summary {
        ResultSummary::Correlation { df, .. } => Some(df.round() as u64 + 2),
        _ => None,
    }
}

fn read_sample_size(form: &Form) -> FormResult<Option<u64>> {
    form.count("n", "Total sample size, n", 2..=MAX_SAMPLE_SIZE)
        .read_optional("optional")
}

fn create_statistic_field<'a>(form: &'a Form, label: &str) -> Field<'a, f64> {
    form.real("value", label, SIGNED_RANGE).slider(0.0, 6.0, 0.05)
}

fn create_squared_statistic_field<'a>(form: &'a Form, label: &str) -> Field<'a, f64> {
    form.real("value", label, 0.0..=MAX_MAGNITUDE).slider(0.0, 30.0, 0.1)
}

fn create_df_field<'a>(form: &'a Form, label: &str) -> Field<'a, f64> {
    form.real("df", label, 1.0..=MAX_DF)
}

fn read_optional_df(form: &Form) -> FormResult<Option<f64>> {
    create_df_field(form, "Degrees of freedom").read_optional("large")
}

fn read_t(form: &Form) -> FormResult<ResultSummary> {
    let t = create_statistic_field(form, "t").read_with_default(2.4);
    let df = create_df_field(form, "Degrees of freedom").read_with_default(DEFAULT_DF);
    Ok(ResultSummary::T { t: t?, df: df? })
}

fn read_f(form: &Form) -> FormResult<ResultSummary> {
    let f = create_squared_statistic_field(form, "F").read_with_default(5.8);
    let df = create_df_field(form, "Denominator df").read_with_default(DEFAULT_DF);
    Ok(ResultSummary::F { f: f?, df: df? })
}

fn read_correlation(form: &Form) -> FormResult<ResultSummary> {
    let r = form
        .real("value", "r", -1.0..=1.0)
        .slider(-0.99, 0.99, 0.01)
        .read_with_default(0.4);
    let df = create_df_field(form, "Degrees of freedom").read_optional("n − 2");
    let r = r?;
    if let Some(df) = df? {
        return Ok(ResultSummary::Correlation { r, df });
    }
    match read_sample_size(&form.scratch()) {
        Ok(Some(sample_size)) if sample_size > 2 => Ok(ResultSummary::Correlation {
            r,
            df: sample_size as f64 - 2.0,
        }),
        _ => Err(form.set_error(
            "df",
            "A correlation needs its degrees of freedom, or a sample size of at least 3.",
        )),
    }
}

fn read_p_value(form: &Form) -> FormResult<ResultSummary> {
    const LABEL: &str = "p-value, two-sided";
    if form
        .raw_value("value")
        .is_some_and(|text| text.contains(['<', '>', '≤', '≥']))
    {
        // The numeric parser would report a bound only as text that is not a number.
        let reject_bound = |_: &str| Err(BOUND_MESSAGE.to_owned());
        return form
            .field("value", LABEL, Control::Number(None), reject_bound)
            .read_with_default("");
    }
    form.p_value("value", LABEL)
        .read_with_default(0.02)
        .map(ResultSummary::PValue)
}

fn read_scale(form: &Form) -> FormResult<SummaryScale> {
    form.select("scale", "Scale", &SCALE_CHOICES)
        .read_with_default("difference")
}

fn read_estimate(form: &Form) -> FormResult<ResultSummary> {
    let scale = read_scale(form);
    let estimate = form.real("value", "Estimate", SIGNED_RANGE).read_with_default(1.8);
    let is_ratio = matches!(scale, Ok(SummaryScale::Ratio));
    let se_label = if is_ratio {
        "SE of the log ratio"
    } else {
        "Standard error"
    };
    let se = form
        .real("se", se_label, MAX_MAGNITUDE.recip()..=MAX_MAGNITUDE)
        .read_with_default(0.75);
    let df = read_optional_df(form);
    Ok(ResultSummary::Estimate {
        estimate: estimate?,
        se: se?,
        scale: scale?,
        df: df?,
    })
}

fn read_interval(form: &Form) -> FormResult<ResultSummary> {
    let scale = read_scale(form);
    let estimate = form.real("value", "Estimate", SIGNED_RANGE).read_optional("midpoint");
    let low = form.real("low", "Lower limit", SIGNED_RANGE).read_with_default(1.1);
    let high = form.real("high", "Upper limit", SIGNED_RANGE).read_with_default(2.9);
    let confidence = read_confidence(form);
    let df = read_optional_df(form);
    Ok(ResultSummary::Interval(IntervalSummary {
        estimate: estimate?,
        low: low?,
        high: high?,
        confidence: confidence?,
        scale: scale?,
        df: df?,
    }))
}
