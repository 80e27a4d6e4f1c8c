//! Formats numbers, lists and users' text for sentences.

use std::fmt::Display;

use crate::number_parser;
use crate::report::{Metric, Number};
use crate::stats::{Bounds, Level, LnProbability, Probability};

/// An input displays with this many significant digits, unless it would then round to 1.
const INPUT_DIGIT_COUNT: usize = 4;
/// Enough significant digits to distinguish any two doubles.
const MAX_DIGIT_COUNT: usize = 17;
/// The characters of a user's text that fit in a sentence or on an axis.
const MAX_TEXT_LENGTH: usize = 40;

impl From<Probability> for Number {
    fn from(probability: Probability) -> Self {
        Self::Probability(probability.get())
    }
}

impl From<Level> for Number {
    fn from(level: Level) -> Self {
        Self::Probability(level.get())
    }
}

impl From<LnProbability> for Number {
    fn from(probability: LnProbability) -> Self {
        Self::LnProbability(probability.ln())
    }
}

/// Formats an input for a sentence. Only 1 displays as "1".
pub fn format_input(value: f64) -> String {
    let digits = (INPUT_DIGIT_COUNT..MAX_DIGIT_COUNT)
        .find(|&digits| (number_parser::format_significant(value, digits) == "1") == (value == 1.0))
        .unwrap_or(MAX_DIGIT_COUNT);
    format!("{:.digits$}", Number::Real(value))
}

/// "95%".
pub fn format_percent(level: Level) -> String {
    format!("{:.12}%", Number::Real(100.0 * level.get()))
}

/// "1 answer", "1,200 answers".
pub fn format_count(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", Number::Count(count), if count == 1 { "" } else { "s" })
}

/// "p = 0.03", or "p > 0.9999" where the text of `value` has its own relation.
pub fn format_equation(symbol: &str, value: impl Display) -> String {
    let text = value.to_string();
    if text.starts_with(['<', '>']) {
        format!("{symbol} {text}")
    } else {
        format!("{symbol} = {text}")
    }
}

/// `value` after a qualifier such as "about", or "above 0.9999" where the text of `value` has its own relation.
pub fn format_qualified(qualifier: &str, value: impl Display) -> String {
    let text = value.to_string();
    if let Some(limit) = text.strip_prefix("> ") {
        return format!("above {limit}");
    }
    if let Some(limit) = text.strip_prefix("< ") {
        return format!("below {limit}");
    }
    format!("{qualifier} {text}").trim_start().to_owned()
}

/// "at least 0.12" for 0.1261. `precision` is the format precision of [`Number`].
pub fn format_at_least(bound: Number, precision: usize) -> String {
    let text = format!("{:.precision$}", bound.round_down());
    // "< 0.01%" says nothing about a lower limit.
    format_qualified("at least", if text.starts_with('<') { "0" } else { &text })
}

/// "at most 0.13" for 0.1241. `precision` is the format precision of [`Number`].
pub fn format_at_most(bound: Number, precision: usize) -> String {
    let text = format!("{:.precision$}", bound.round_up());
    if text.starts_with('>') {
        // "> 0.9999" says nothing about an upper limit.
        return format!("at most {}", if text.ends_with('%') { "100%" } else { "1" });
    }
    format_qualified("at most", text)
}

/// "95%" for α = 0.05.
pub fn format_coverage(alpha: Level) -> String {
    format_percent(Level::new_clamped(1.0 - alpha.get()))
}

/// Ends "with probability …" for a pair of bounds, rounded outward to two decimals.
pub fn format_bounds(bounds: Bounds) -> String {
    format_between(bounds, 2)
}

/// "between 0.7312 and 0.8301": a pair of probabilities, rounded outward to `decimals`.
pub fn format_between(bounds: Bounds, decimals: usize) -> String {
    let lower = Number::Probability(bounds.lower);
    let upper = Number::Probability(bounds.upper);
    if bounds.lower == bounds.upper {
        let qualifier = if bounds.lower.fract() == 0.0 { "" } else { "about" };
        return format_qualified(qualifier, format!("{lower:.decimals$}"));
    }
    let lower_text = format!("{:.decimals$}", lower.round_down());
    let upper_text = format!("{:.decimals$}", upper.round_up());
    if lower_text.starts_with('>') || upper_text.starts_with('>') {
        return format_at_least(lower, decimals);
    }
    if lower_text.starts_with('<') || upper_text.starts_with('<') {
        return format_at_most(upper, decimals);
    }
    if lower_text == upper_text {
        return format!("about {lower_text}");
    }
    format!("between {lower_text} and {upper_text}")
}

/// "a, b and c".
pub fn format_list(items: &[impl AsRef<str>]) -> String {
    let texts: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match texts.as_slice() {
        [] => "nothing".to_owned(),
        [only] => (*only).to_owned(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

/// A pair of probabilities as one key number, rounded outward.
pub fn create_interval_metric(label: impl Into<String>, [lower_key, upper_key]: [&str; 2], bounds: Bounds) -> Metric {
    let lower = Number::Probability(bounds.lower).round_down();
    let upper = Number::Probability(bounds.upper).round_up();
    Metric::new(label, lower_key, lower).with_number("to", upper_key, upper)
}

/// Truncates a user's text to [`MAX_TEXT_LENGTH`] characters and an ellipsis.
pub fn truncate_text(text: &str) -> String {
    match text.char_indices().nth(MAX_TEXT_LENGTH) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Truncates a user's text, and puts it in quotation marks.
pub fn quote_text(text: &str) -> String {
    format!("“{}”", truncate_text(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_in_a_sentence_round_outward() {
        assert_eq!(format_bounds(Bounds::between(0.7361, 0.8312)), "between 0.73 and 0.84");
        assert_eq!(format_at_least(Number::Probability(0.1261), 2), "at least 0.12");
        assert_eq!(format_at_most(Number::Probability(0.1241), 2), "at most 0.13");
        assert_eq!(format_bounds(Bounds::between(1.0, 1.0)), "1");
    }

    #[test]
    fn a_relation_is_written_once() {
        assert_eq!(format_equation("p", Number::Probability(0.99999)), "p > 0.9999");
        assert_eq!(format_equation("p", Number::Probability(0.25)), "p = 0.2500");
        assert_eq!(format_between(Bounds::between(0.99998, 0.99999), 4), "above 0.9999");
        assert_eq!(format_between(Bounds::between(0.5, 0.99999), 4), "at least 0.5000");
        assert_eq!(format_at_most(Number::Probability(0.99999), 2), "at most 1");
    }
}
