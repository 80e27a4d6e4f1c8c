//! The verdict on a p-value against the base level and an adaptive level.

use crate::report::{Metric, Number, Report};
use crate::stats::dist::TIE_TOLERANCE;
use crate::stats::{Error, Level, LnProbability};
use crate::tools::common::errors::explain_error;
use crate::tools::common::format::format_equation;

/// The minimum number of significant digits of a p-value or a level in a verdict.
const MIN_DIGIT_COUNT: usize = 3;

/// An adaptive level, the base level that it adapts, and the p-value to judge, if there is one.
///
/// An adaptive level can exceed the base level. A p-value passes only if it is at most both.
#[derive(Clone, Copy)]
pub struct Significance<'a> {
    pub p: Option<LnProbability>,
    pub level: &'a Result<LnProbability, Error>,
    pub alpha: Level,
}

/// `value` ≤ `limit`, allowing for floating-point error: Fisher's p can be exactly 0.05.
fn is_at_most(value: LnProbability, limit: LnProbability) -> bool {
    value.ln() <= limit.ln() + TIE_TOLERANCE
}

/// Two numbers that a sentence compares, with enough digits to differ.
struct ComparisonText {
    value: String,
    limit: String,
}

fn format_comparison(value: LnProbability, limit: LnProbability) -> ComparisonText {
    let value_number = Number::from(value);
    let limit_number = Number::from(limit);
    let value = value_number.format_distinct(limit_number, MIN_DIGIT_COUNT);
    let limit = limit_number.format_distinct(value_number, MIN_DIGIT_COUNT);
    ComparisonText { value, limit }
}

impl Significance<'_> {
    /// "p = 0.02 passes the base level of 0.05 but not the adaptive level of 0.00577", or `None` without a p-value.
    pub fn describe(self) -> Option<String> {
        let p = self.p?;
        let with_alpha = format_comparison(p, self.alpha.into());
        let base_level = format!("the base level of {}", with_alpha.limit);
        if !is_at_most(p, self.alpha.into()) {
            let equation = format_equation("p", with_alpha.value);
            return Some(format!("{equation} is not significant at {base_level}"));
        }
        let Ok(level) = *self.level else {
            let equation = format_equation("p", with_alpha.value);
            return Some(format!(
                "{equation} passes {base_level}, and there is no adaptive level"
            ));
        };
        let with_level = format_comparison(p, level);
        let adaptive_level = format!("the adaptive level of {}", with_level.limit);
        if !is_at_most(level, self.alpha.into()) {
            let equation = format_equation("p", with_alpha.value);
            return Some(format!(
                "{equation} passes {base_level}, which is stricter than {adaptive_level}"
            ));
        }
        if is_at_most(p, level) {
            let equation = format_equation("p", with_level.value);
            return Some(format!("{equation} survives {adaptive_level}"));
        }
        // The sentence compares p with both levels, so it needs the digits of the closer comparison.
        let p_text = std::cmp::max_by_key(with_alpha.value, with_level.value, String::len);
        let equation = format_equation("p", p_text);
        Some(format!("{equation} passes {base_level} but not {adaptive_level}"))
    }

    /// The adaptive level, with the verdict as its remark. `None` if the level does not exist.
    pub fn build_metric(self, label: &str, key: &str) -> Option<Metric> {
        let level = *self.level.as_ref().ok()?;
        let metric = Metric::new(label, key, level.into());
        match self.p {
            Some(p) => Some(metric.remark(describe_comparison(p, level, self.alpha))),
            None => Some(metric),
        }
    }

    /// Warns of a level that does not exist, or exceeds the base level.
    pub fn add_warning(self, report: &mut Report, level_name: &str) {
        match self.level {
            Err(error) => report.add_warning(format!("There is no {level_name} here. {}", explain_error(error)), None),
            Ok(level) if is_at_most(*level, self.alpha.into()) => {}
            Ok(level) => {
                let text = format_comparison(*level, self.alpha.into());
                let warning = format!(
                    "The {level_name}, {}, is looser than the base level of {}, so a p-value must pass the base level \
                     instead.",
                    text.value, text.limit
                );
                report.add_warning(warning, None);
            }
        }
    }
}

/// The remark of an adaptive level, for the p-value `p`.
fn describe_comparison(p: LnProbability, level: LnProbability, alpha: Level) -> String {
    if is_at_most(p, level) {
        if is_at_most(p, alpha.into()) {
            return "p survives it".to_owned();
        }
        return "p fails the stricter base level".to_owned();
    }
    let is_displayed_equal = Number::from(p).to_string() == Number::from(level).to_string();
    if is_displayed_equal {
        let text = format_comparison(p, level);
        return format!("p does not survive it: {} exceeds {}", text.value, text.limit);
    }
    "p does not survive it".to_owned()
}
