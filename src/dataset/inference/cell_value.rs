//! Classifies one cell as missing, text or a number.

use crate::dataset::cell::RawCell;
use crate::dataset::options::DecimalSeparator;
use crate::dataset::short_decimal::ShortDecimal;
use crate::dataset::text::{fold_full_width, trim_field};
use crate::number_parser;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CellValue {
    Missing,
    Text,
    /// `separator` is the decimal separator that the text proves, if any.
    Number {
        value: f64,
        separator: Option<DecimalSeparator>,
    },
    /// A text such as `1,200`. `value` takes `separator` as the decimal one; otherwise it is 1,000 times as large.
    Ambiguous {
        value: f64,
        separator: DecimalSeparator,
    },
}

impl CellValue {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Number { .. } | Self::Ambiguous { .. })
    }
}

impl From<ShortDecimal> for CellValue {
    #[inline(always)]
    fn from(decimal: ShortDecimal) -> Self {
        let value = decimal.value();
        match decimal.separator() {
            Some(separator) if decimal.is_ambiguous() => Self::Ambiguous { value, separator },
            separator => Self::Number { value, separator },
        }
    }
}

/// As written by R, pandas, Stata, SAS, SPSS, Weka and databases, in lower case.
const MISSING_MARKERS: [&str; 18] = [
    "", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "\\n", ".", "._", "..", "-", "–", "—", "?",
    "missing",
];
const SPREADSHEET_ERRORS: [&str; 8] = [
    "#n/a", "#null!", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#nv",
];
const CURRENCY_SIGNS: [char; 4] = ['$', '€', '£', '¥'];
/// A longer text is prose or a whole line of a table, which would be slow to try as a number.
const MAX_FORMATTED_NUMBER_BYTES: usize = 100;

#[inline(always)]
pub fn classify_cell(cell: RawCell<'_>) -> CellValue {
    match cell {
        RawCell::Missing => CellValue::Missing,
        RawCell::Number(value) if value.is_finite() => CellValue::Number { value, separator: None },
        RawCell::Number(_) => CellValue::Text,
        RawCell::Decimal(decimal) => decimal.into(),
        RawCell::Text(text) => classify_text(text),
    }
}

/// Classifies untrimmed UTF-8.
// Inlined, it would have the browser optimize each function that samples some rows.
#[inline(never)]
pub fn classify_text(text: &[u8]) -> CellValue {
    let text = trim_field(text);
    match ShortDecimal::parse(text) {
        Some(decimal) => decimal.into(),
        None => classify_other_text(text),
    }
}

#[inline(never)]
fn classify_other_text(text: &[u8]) -> CellValue {
    if let Some(number) = parse_ungrouped_number(text) {
        return number;
    }
    let text = &*fold_full_width(str::from_utf8(text).unwrap_or_default());
    if is_missing_marker(text) {
        return CellValue::Missing;
    }
    // With two parts it may be a ratio, which only its column can tell.
    if text.matches(':').count() == 2
        && let Some(value) = parse_duration(text)
    {
        return CellValue::Number { value, separator: None };
    }
    parse_formatted_number(text).unwrap_or(CellValue::Text)
}

/// The seconds of `h:mm:ss` or `m:ss`, which may have a sign and decimals.
pub fn parse_duration(text: &str) -> Option<f64> {
    const BASE: f64 = 60.0;
    let unsigned = text.trim_prefix('-');
    let (whole, decimals) = unsigned.split_once(['.', ',']).unwrap_or((unsigned, "0"));
    let parts: Vec<&str> = whole.splitn(4, ':').collect();
    let is_digits = |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if !(2..=3).contains(&parts.len()) || !parts.iter().chain([&decimals]).all(is_digits) {
        return None;
    }
    let mut seconds = f64::from(parts[0].parse::<u32>().ok()?);
    for part in &parts[1..] {
        let value = part
            .parse::<f64>()
            .ok()
            .filter(|&value| part.len() == 2 && value < BASE)?;
        seconds = seconds * BASE + value;
    }
    let seconds: f64 = format!("{seconds}.{decimals}").parse().ok()?;
    Some(if unsigned.len() < text.len() { -seconds } else { seconds })
}

fn is_missing_marker(text: &str) -> bool {
    // Stata and SAS write `.a` to `.z`.
    if matches!(text.as_bytes(), [b'.', letter] if letter.is_ascii_alphabetic()) {
        return true;
    }
    let mut markers = MISSING_MARKERS.iter().chain(&SPREADSHEET_ERRORS);
    markers.any(|marker| marker.eq_ignore_ascii_case(text))
}

/// The fast path for a number with many digits or an exponent.
fn parse_ungrouped_number(text: &[u8]) -> Option<CellValue> {
    // `+1.200` is ambiguous, which only `parse_formatted_number` detects.
    if !matches!(text, [b'0'..=b'9' | b'-' | b'.' | b',', ..]) {
        return None;
    }
    let (value, separator) = if let Ok(value) = fast_float2::parse::<f64, _>(text) {
        (value, text.contains(&b'.').then_some(DecimalSeparator::Point))
    } else {
        let index = text.iter().position(|&byte| byte == b',')?;
        let mut with_point = text.to_vec();
        with_point[index] = b'.';
        (fast_float2::parse(with_point).ok()?, Some(DecimalSeparator::Comma))
    };
    value.is_finite().then_some(CellValue::Number { value, separator })
}

/// Parses a number that may have thousands separators, a typographic minus, or a currency or percent sign.
fn parse_formatted_number(text: &str) -> Option<CellValue> {
    if text.len() > MAX_FORMATTED_NUMBER_BYTES || text.starts_with(char::is_alphabetic) {
        return None;
    }
    let divisor = if text.ends_with('%') { 100.0 } else { 1.0 };
    let text = text.trim_suffix('%').replace(CURRENCY_SIGNS, "");
    let parse = |separator| {
        let number = number_parser::parse_with_decimal_mark(&text, separator)?;
        Some(number / divisor).filter(|value| value.is_finite())
    };
    let point = DecimalSeparator::Point;
    let comma = DecimalSeparator::Comma;
    Some(match (parse('.'), parse(',')) {
        (Some(value), Some(other)) if value == other => CellValue::Number { value, separator: None },
        (Some(value), Some(_)) if text.contains('.') => CellValue::Ambiguous {
            value,
            separator: point,
        },
        (Some(_), Some(value)) => CellValue::Ambiguous {
            value,
            separator: comma,
        },
        (Some(value), None) => CellValue::Number {
            value,
            separator: Some(point),
        },
        (None, Some(value)) => CellValue::Number {
            value,
            separator: Some(comma),
        },
        (None, None) => return None,
    })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::random::create_seeded_rng;

    #[test]
    fn the_fast_paths_agree_with_the_standard_parser_and_the_separator_rules() {
        const ALPHABET: &[u8] = b"01234567890123456789.,-e/:\0";
        let mut rng = create_seeded_rng(1, &[]);
        let mut short_count = 0;
        let mut long_count = 0;
        for _ in 0..400_000 {
            let length = rng.random_range(0..=18_u32);
            let text: String = (0..length)
                .map(|_| char::from(ALPHABET[rng.random_range(0..ALPHABET.len() as u32) as usize]))
                .collect();
            let short = ShortDecimal::parse(text.as_bytes());
            if let Some(short) = short {
                assert_eq!(short.to_string(), text);
            }
            let parsed = short
                .map(CellValue::from)
                .or_else(|| parse_ungrouped_number(text.as_bytes()));
            let Some(CellValue::Number { value, .. } | CellValue::Ambiguous { value, .. }) = parsed else {
                continue;
            };
            let expected: f64 = text.replace(',', ".").parse().unwrap();
            assert_eq!(value.to_bits(), expected.to_bits(), "{text}");
            assert_eq!(parsed, parse_formatted_number(&text), "{text}");
            short_count += usize::from(short.is_some());
            long_count += usize::from(short.is_none());
        }
        assert!(
            short_count > 50_000 && long_count > 10_000,
            "{short_count}, {long_count}"
        );
    }

    #[test]
    fn no_other_byte_passes_for_a_digit_or_a_separator() {
        for byte in (0..=u8::MAX).filter(|byte| !b"0123456789.,-".contains(byte)) {
            for length in 1..=8 {
                for index in 0..length {
                    let mut text = b"12345678"[..length].to_vec();
                    text[index] = byte;
                    assert!(ShortDecimal::parse(&text).is_none(), "{text:?}");
                }
            }
        }
    }
}
