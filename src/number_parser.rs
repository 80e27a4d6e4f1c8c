//! Parses numbers as people type them, independently of the locale.
//!
//! The rules for decimal and thousands separators are declared here, for form fields and data files alike.

use std::f64::consts::LN_10;
use std::ops::Range;

/// Characters that separate thousands in every locale that uses them: spaces and apostrophes.
pub const THOUSANDS_SEPARATORS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// The minus sign and the en dash, which word processors substitute for a hyphen.
const TYPOGRAPHIC_MINUS_SIGNS: [char; 2] = ['−', '–'];
const EXPONENT_MARKERS: [char; 2] = ['e', 'E'];
/// Just below 2⁵³, up to which a double holds every integer.
const MAX_EXACT_COUNT: f64 = 9e15;
/// Magnitudes outside this range are written with an exponent.
const POSITIONAL_RANGE: Range<f64> = 1e-5..1e16;

/// Why a text is not a number of the expected kind. The messages are shown at a form field.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseNumberError {
    #[error("This is empty.")]
    Empty,
    #[error("This is not a number.")]
    NotANumber,
    #[error("This is not a whole number.")]
    Fractional,
    #[error("This is negative.")]
    Negative,
    #[error("This is too large.")]
    TooLarge,
    #[error("This is too close to 0 to compute with.")]
    TooSmall,
    #[error("The “{0}” could mark decimals or thousands. Leave out thousands marks, and use a point for decimals.")]
    Ambiguous(char),
}

/// Parses digits with an optional sign, decimal point and exponent, and rounds correctly.
pub fn parse_plain_decimal(text: &str) -> Option<f64> {
    let is_numeral_byte = |byte: u8| byte.is_ascii_digit() || b"+-.eE".contains(&byte);
    if text.is_empty() || !text.bytes().all(is_numeral_byte) {
        return None;
    }
    cfg_select! {
        // On these bytes JavaScript has the same grammar, and its parser saves 13 kB of each module after gzip.
        all(feature = "browser", target_arch = "wasm32") => {
            Some(wasm_bindgen::JsValue::from_str(text).unchecked_into_f64()).filter(|value| !value.is_nan())
        }
        _ => { text.parse().ok() }
    }
}

/// Parses `text` with `decimal_mark`, which is `.` or `,`. The other of the two may separate thousands.
pub fn parse_with_decimal_mark(text: &str, decimal_mark: char) -> Option<f64> {
    let grouping_mark = if decimal_mark == '.' { ',' } else { '.' };
    let text = text.trim().replace(TYPOGRAPHIC_MINUS_SIGNS, "-");
    let unsigned = text.trim_prefix(['-', '+']);
    let sign = &text[..text.len() - unsigned.len()];
    let integer_length = unsigned.find([decimal_mark, 'e', 'E']).unwrap_or(unsigned.len());
    let (integer_part, suffix) = unsigned.split_at(integer_length);
    let groups: Vec<&str> = integer_part
        .split(|character| character == grouping_mark || THOUSANDS_SEPARATORS.contains(&character))
        .collect();
    if groups.len() > 1 && (!is_valid_grouping(&groups) || suffix.contains(EXPONENT_MARKERS)) {
        return None;
    }
    let digits = groups.concat();
    if suffix.contains(grouping_mark) || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let suffix = suffix.replace(decimal_mark, ".");
    parse_plain_decimal(&format!("{sign}{digits}{suffix}"))
}

/// Whether two or more digit `groups` follow the Western pattern, 1,000,000, or the Indian one, 10,00,000.
fn is_valid_grouping(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else {
        return false;
    };
    let is_western = middle.iter().all(|group| group.len() == 3);
    let is_indian = middle.iter().all(|group| group.len() == 2);
    let is_first_valid = (1..=3).contains(&first.len()) && !first.starts_with('0');
    is_first_valid && last.len() == 3 && (is_western || is_indian)
}

/// Parses one number with either decimal mark.
///
/// Where the marks give different values, a text with `ambiguous_mark` is rejected. Otherwise the point is decimal.
fn parse_decimal(text: &str, ambiguous_mark: char) -> Result<f64, ParseNumberError> {
    if text.trim().is_empty() {
        return Err(ParseNumberError::Empty);
    }
    let point_value = parse_with_decimal_mark(text, '.');
    let comma_value = parse_with_decimal_mark(text, ',');
    let value = point_value.or(comma_value).ok_or(ParseNumberError::NotANumber)?;
    if comma_value.is_some_and(|comma_value| comma_value != value) && text.contains(ambiguous_mark) {
        return Err(ParseNumberError::Ambiguous(ambiguous_mark));
    }
    if value.is_infinite() {
        return Err(ParseNumberError::TooLarge);
    }
    if !value.is_normal() && has_nonzero_mantissa(text) {
        return Err(ParseNumberError::TooSmall);
    }
    Ok(value)
}

fn has_nonzero_mantissa(text: &str) -> bool {
    text.chars()
        .take_while(|character| !EXPONENT_MARKERS.contains(character))
        .any(|character| matches!(character, '1'..='9'))
}

/// Parses a real number: `0.05`, `.05`, `0,05`, `5%`, `1/20`, `5e-2` or `1,200.5`.
///
/// # Errors
///
/// If `text` is not a number, is outside the range of normal doubles, or is ambiguous, as `1,200` is.
pub fn parse_real(text: &str) -> Result<f64, ParseNumberError> {
    if let Some(percent_text) = text.trim().strip_suffix('%') {
        let percent = parse_decimal(percent_text, ',')?;
        // Shifting the exponent in the text makes 7% the same double as 0.07, which dividing by 100 would not.
        let quotient = parse_plain_decimal(&format!("{percent}e-2")).ok_or(ParseNumberError::NotANumber)?;
        return validate_quotient(percent, quotient);
    }
    if let Some((numerator_text, denominator_text)) = text.split_once('/') {
        let numerator = parse_decimal(numerator_text, ',').or(Err(ParseNumberError::NotANumber))?;
        let denominator = parse_decimal(denominator_text, ',').or(Err(ParseNumberError::NotANumber))?;
        return validate_quotient(numerator, numerator / denominator);
    }
    parse_decimal(text, ',')
}

/// Rejects a `quotient` that is not finite, or that underflowed from a nonzero `numerator`.
fn validate_quotient(numerator: f64, quotient: f64) -> Result<f64, ParseNumberError> {
    if !quotient.is_finite() {
        return Err(ParseNumberError::NotANumber);
    }
    if !quotient.is_normal() && numerator != 0.0 {
        return Err(ParseNumberError::TooSmall);
    }
    Ok(quotient)
}

/// Parses a number and returns its natural logarithm. The number may be too small for a double, as `1e-400` is.
///
/// # Errors
///
/// If the number is negative, and otherwise as [`parse_real`].
pub fn parse_ln(text: &str) -> Result<f64, ParseNumberError> {
    let result = parse_real(text);
    if result == Err(ParseNumberError::TooSmall)
        && !text.contains(['/', '%'])
        && let Some((mantissa, exponent)) = text.split_once(EXPONENT_MARKERS)
    {
        return Ok(parse_ln(mantissa)? + parse_real(exponent)? * LN_10);
    }
    let value = result?;
    if value < 0.0 {
        return Err(ParseNumberError::Negative);
    }
    Ok(value.ln())
}

/// Parses a count: `1200`, `1,200`, `1 200` or `1e6`.
///
/// # Errors
///
/// If `text` is not a non-negative integer, is too large to be exact, or is ambiguous, as `1.200` is.
pub fn parse_count(text: &str) -> Result<u64, ParseNumberError> {
    if let Ok(count) = text.trim().parse() {
        return Ok(count);
    }
    let value = parse_decimal(text, '.')?;
    if value < 0.0 {
        return Err(ParseNumberError::Negative);
    }
    if value.fract() != 0.0 {
        return Err(ParseNumberError::Fractional);
    }
    if value > MAX_EXACT_COUNT {
        return Err(ParseNumberError::TooLarge);
    }
    Ok(value as u64)
}

/// Formats `value` as the shortest text that parses to the same double.
pub fn format_shortest(value: f64) -> String {
    if value == 0.0 || POSITIONAL_RANGE.contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// Rounds `value` to `digit_count` significant digits, and formats it for [`parse_real`].
pub fn format_significant(value: f64, digit_count: usize) -> String {
    let rounded = parse_plain_decimal(&format!("{value:.*e}", digit_count - 1)).unwrap_or(value);
    format_shortest(rounded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_of_a_probability_gives_the_same_double() {
        for text in [
            "0.07", ".07", "0,07", "7%", "7 %", "7/100", "7e-2", " 0.070 ", "0,070", "+0.07",
        ] {
            assert_eq!(parse_real(text), Ok(0.07), "{text}");
        }
    }

    #[test]
    fn reals_accept_either_decimal_mark() {
        assert_eq!(parse_real("0,001"), Ok(0.001));
        assert_eq!(parse_real("1,200.5"), Ok(1200.5));
        assert_eq!(parse_real("1.200,5"), Ok(1200.5));
        assert_eq!(parse_real("−1.200"), Ok(-1.2));
    }

    #[test]
    fn counts_accept_thousands_separators() {
        for text in [
            "1200",
            "1,200",
            "1 200",
            "1\u{202f}200",
            "1'200",
            "1.2e3",
            "1.200e3",
            "1200.0",
        ] {
            assert_eq!(parse_count(text), Ok(1200), "{text}");
        }
        assert_eq!(parse_count("1.000.000"), Ok(1_000_000));
        assert_eq!(parse_count("10,00,000"), Ok(1_000_000));
    }

    #[test]
    fn underflow_in_a_fraction_or_a_percentage_is_an_error() {
        for text in ["1/+1,200e308", "1e-300/1e300", "1e-307%", "1e-400%"] {
            assert_eq!(parse_real(text), Err(ParseNumberError::TooSmall), "{text}");
            assert_eq!(parse_ln(text), Err(ParseNumberError::TooSmall), "{text}");
        }
        assert_eq!(parse_real("0/5"), Ok(0.0));
        assert_eq!(parse_real("0%"), Ok(0.0));
    }

    #[test]
    fn an_ambiguous_separator_is_named_in_the_error() {
        assert_eq!(parse_real("1,200"), Err(ParseNumberError::Ambiguous(',')));
        assert_eq!(parse_count("1.200"), Err(ParseNumberError::Ambiguous('.')));
    }

    #[test]
    fn a_number_of_the_wrong_kind_is_rejected_with_its_cause() {
        assert_eq!(parse_count("2.5"), Err(ParseNumberError::Fractional));
        assert_eq!(parse_count("-3"), Err(ParseNumberError::Negative));
        assert_eq!(parse_real("1e-400"), Err(ParseNumberError::TooSmall));
        assert_eq!(parse_real("1e400"), Err(ParseNumberError::TooLarge));
    }

    #[test]
    fn malformed_text_is_not_a_number() {
        for text in ["NaN", "inf", "1/0", "0/0", "1 2", "--1", "1,2,3", "e5", "."] {
            assert_eq!(parse_real(text), Err(ParseNumberError::NotANumber), "{text}");
        }
    }
}
