//! Fields that hold a number. Each takes its validation and its error message from one [`FieldRange`].

use std::ops::RangeInclusive;

use super::range::format_limit;
use super::{Control, Field, FieldRange, Form, Slider};
use crate::number_parser::{parse_count, parse_ln, parse_real};
use crate::stats::{Level, LnProbability, Probability};

/// The logarithm of the smallest p-value that can be typed, 10^−1,000,000.
pub const MIN_LN_P: f64 = -1e6 * std::f64::consts::LN_10;

impl Form {
    pub fn count(&self, name: &str, label: &str, range: RangeInclusive<u64>) -> Field<'_, u64> {
        let min = *range.start();
        let max = *range.end();
        self.create_numeric_field(name, label, FieldRange::Count { min, max }, move |text| {
            let count = parse_count(text).map_err(|error| error.to_string())?;
            if count < min {
                return Err(format!("{} is too small.", format_limit(count as f64)));
            }
            if count > max {
                return Err(format!("{} is too large.", format_limit(count as f64)));
            }
            Ok(count)
        })
    }

    pub fn real(&self, name: &str, label: &str, range: RangeInclusive<f64>) -> Field<'_, f64> {
        let field_range = FieldRange::Real {
            min: *range.start(),
            max: *range.end(),
        };
        self.create_numeric_field(name, label, field_range, move |text| {
            parse_in_range(text, |value| range.contains(&value).then_some(value))
        })
    }

    pub fn probability(&self, name: &str, label: &str) -> Field<'_, Probability> {
        let parse = |text: &str| parse_in_range(text, |value| Probability::new(value).ok());
        self.create_numeric_field(name, label, FieldRange::Probability, parse)
            .slider(0.0, 1.0, 0.01)
    }

    /// A probability strictly between 0 and 1.
    pub fn level(&self, name: &str, label: &str) -> Field<'_, Level> {
        let parse = |text: &str| parse_in_range(text, |value| Level::new(value).ok());
        self.create_numeric_field(name, label, FieldRange::Level, parse)
            .slider(0.01, 0.99, 0.01)
    }

    /// A p-value, which may be smaller than any double.
    pub fn p_value(&self, name: &str, label: &str) -> Field<'_, LnProbability> {
        let slider = Slider::Log {
            low: 0.0001,
            high: 1.0,
            is_whole: false,
        };
        self.create_numeric_field(name, label, FieldRange::PValue, parse_p_value)
            .control(Control::Number(Some(slider)))
    }

    /// `parse` states the cause of an error, and the accepted `range` is appended to it.
    fn create_numeric_field<'a, T>(
        &'a self,
        name: &str,
        label: &str,
        range: FieldRange,
        parse: impl Fn(&str) -> Result<T, String> + 'a,
    ) -> Field<'a, T> {
        let append_range = move |cause: String| match range.examples() {
            Some(examples) => format!("{cause} Enter {range}, such as {examples}."),
            None => format!("{cause} Enter {range}."),
        };
        self.field(name, label, Control::Number(None), move |text| {
            parse(text).map_err(append_range)
        })
        .with_range(range)
    }
}

/// Parses a real number. `convert` returns `None` for one that is out of range.
fn parse_in_range<T>(text: &str, convert: impl Fn(f64) -> Option<T>) -> Result<T, String> {
    let value = parse_real(text).map_err(|error| error.to_string())?;
    convert(value).ok_or_else(|| format!("{} is out of range.", format_limit(value)))
}

fn parse_p_value(text: &str) -> Result<LnProbability, String> {
    let ln = parse_ln(text).map_err(|error| error.to_string())?;
    if ln == f64::NEG_INFINITY {
        return Err("A p-value is never exactly 0; if yours was printed as 0.000, 0.0005 is safe.".to_owned());
    }
    if ln > 0.0 {
        return Err("A p-value cannot exceed 1.".to_owned());
    }
    if ln < MIN_LN_P {
        return Err("This is below 1e-1000000.".to_owned());
    }
    Ok(LnProbability::from_ln(ln))
}
