//! Converts the captures of a pattern to numbers.

use std::f64::consts::LN_10;

use regex_lite::Captures;

use super::patterns::{INTEGER_FRAGMENT, NUMBER_FRAGMENT};
use crate::number_parser::parse_plain_decimal;
use crate::stats::evidence::reported::{Relation, ReportedPValue, RoundedNumber};

/// Keeps the logarithm of an absurd power of ten finite.
const MAX_EXPONENT: f64 = 1e9;
/// A middle dot is the decimal mark of some medical journals.
pub const DECIMAL_MARKS: [char; 3] = ['.', ',', '·'];

/// The text of the group `name`, or "" if it did not match.
pub fn get_group<'a>(captures: &Captures<'a>, name: &str) -> &'a str {
    captures.name(name).map_or("", |group| group.as_str())
}

/// Parses a number whose commas and spaces separate thousands.
pub fn parse_grouped_number(text: &str) -> Option<f64> {
    parse_plain_decimal(&text.replace([',', ' '], ""))
}

/// Whether `digits` has a comma that could separate thousands, as in 1,234.
pub fn may_have_thousands_separator(digits: &str) -> bool {
    let Some((head, tail)) = digits.split_once(',') else {
        return false;
    };
    (1..=3).contains(&head.len()) && !head.starts_with('0') && (tail.len() == 3 || tail.contains(['.', ',']))
}

pub fn parse_exponent(captures: &Captures<'_>, name: &str) -> Option<f64> {
    let exponent = parse_grouped_number(get_group(captures, name))?;
    Some(exponent.clamp(-MAX_EXPONENT, MAX_EXPONENT))
}

pub fn parse_rounded_number(captures: &Captures<'_>, has_decimal_commas: bool) -> Option<RoundedNumber> {
    let digits = get_group(captures, "digits");
    if digits.is_empty() {
        // A bare power of ten, as in p < 10⁻⁵.
        let ln_scale = parse_exponent(captures, "bare")? * LN_10;
        return Some(RoundedNumber {
            mantissa: 1.0,
            half_step: 0.5,
            ln_scale,
        });
    }
    let separates_thousands = may_have_thousands_separator(digits) && (digits.contains('.') || !has_decimal_commas);
    let digits = digits
        .replace(',', if separates_thousands { "" } else { "." })
        .replace('·', ".");
    let decimal_count = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let sign = if captures.name("sign").is_some() { -1.0 } else { 1.0 };
    let exponent = parse_exponent(captures, "e")
        .or(parse_exponent(captures, "power"))
        .unwrap_or(0.0);
    Some(RoundedNumber {
        mantissa: sign * parse_plain_decimal(&digits)?,
        half_step: 0.5 * 0.1_f64.powi(decimal_count as i32),
        ln_scale: exponent * LN_10,
    })
}

pub fn parse_relation(captures: &Captures<'_>) -> Relation {
    let sign = get_group(captures, "relation");
    if sign.contains('<') {
        Relation::Below
    } else if sign.contains('>') {
        Relation::Above
    } else {
        Relation::Equal
    }
}

pub fn parse_reported_p(captures: &Captures<'_>) -> Option<ReportedPValue> {
    // A p-value never has a thousands separator.
    let mut value = parse_rounded_number(captures, true)?;
    if captures.name("percent").is_some() {
        value.ln_scale -= 2.0 * LN_10;
    }
    Some(ReportedPValue::Stated(parse_relation(captures), value))
}

/// The length of the fragment at the start of `following_text`, if it continues the number in `captures`.
pub fn find_fragment_length(captures: &Captures<'_>, following_text: &str) -> Option<usize> {
    let is_integer = !captures.name("digits")?.as_str().contains(DECIMAL_MARKS);
    let fragment = match NUMBER_FRAGMENT.captures(following_text) {
        None if is_integer => INTEGER_FRAGMENT.captures(following_text)?,
        fragment => fragment?,
    };
    // "95% CI" starts a new item.
    if fragment.name("percent").is_some() {
        return None;
    }
    Some(fragment["fragment"].trim_end_matches('.').len())
}
