//! What the reports of a hidden quantity share.

use crate::form::{Form, FormError};
use crate::report::{Metric, Number};
use crate::stats::survey::DomainMean;
use crate::stats::{Bounds, Level};
use crate::tools::common::format::format_percent;

pub struct QuantitySummary {
    /// For example, "2.5, with an approximate 95% interval from 1 to 4".
    pub estimate_text: String,
    pub metrics: Vec<Metric>,
}

impl QuantitySummary {
    pub fn new(mean: DomainMean, interval: Option<Bounds>, confidence: Level) -> Self {
        let confidence = format_percent(confidence);
        let mut estimate_text = Number::Real(mean.estimate).to_string();
        let mut metrics = vec![Metric::new("Estimated mean", "estimate", Number::Real(mean.estimate))];
        if let Some(interval) = interval {
            let lower = Number::Real(interval.lower).round_down();
            let upper = Number::Real(interval.upper).round_up();
            estimate_text += &format!(", with an approximate {confidence} interval from {lower} to {upper}");
            metrics.push(
                Metric::new(format!("{confidence} t interval"), "ci_low", lower).with_number("to", "ci_high", upper),
            );
        }
        if mean.degrees_of_freedom > 0 {
            metrics.push(Metric::new("Standard error", "se", Number::Real(mean.variance.sqrt())));
            metrics.push(Metric::new(
                "Degrees of freedom",
                "df",
                Number::Count(mean.degrees_of_freedom),
            ));
        }
        Self { estimate_text, metrics }
    }

    pub fn format_headline(&self) -> String {
        format!("The estimated mean of the hidden quantity is {}.", self.estimate_text)
    }
}

pub fn set_overflow_error(form: &Form) -> FormError {
    form.set_error(
        "answer",
        "The answers are too large to square. Divide them by a power of ten.",
    )
}
