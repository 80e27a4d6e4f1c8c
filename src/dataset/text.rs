//! Trimming and normalization of the text of cells and names.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::number_parser;

/// Removes the whitespace around a UTF-8 `field`, and quotes that the whitespace hid from the CSV parser.
#[inline]
pub(super) fn trim_field(field: &[u8]) -> &[u8] {
    // Printable ASCII from `#` on is neither whitespace nor a quote.
    if matches!(field, [b'#'..=b'~', .., b'#'..=b'~'] | [b'#'..=b'~'] | []) {
        return field;
    }
    trim_unicode_field(field)
}

#[inline(never)]
fn trim_unicode_field(field: &[u8]) -> &[u8] {
    let text = str::from_utf8(field).unwrap_or_default();
    let is_padding = |character: char| character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}');
    let trimmed = text.trim_matches(is_padding);
    if trimmed.len() < text.len()
        && let Some(unquoted) = trimmed.strip_circumfix('"', '"')
    {
        return unquoted.trim().as_bytes();
    }
    trimmed.as_bytes()
}

/// Converts to Unicode NFC, so that names match however their accents were encoded.
pub(super) fn normalize_unicode(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(&text) {
        return text;
    }
    text.nfc().collect()
}

/// Replaces the full-width forms of East Asian keyboards, such as `１` and `Ｙ`, with their ASCII characters.
///
/// Other compatibility forms stay, since `2²` is not 22.
pub(super) fn fold_full_width(text: &str) -> Cow<'_, str> {
    const OFFSET: u32 = '！' as u32 - '!' as u32;
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let fold = |character: char| match character {
        '！'..='～' => char::from((u32::from(character) - OFFSET) as u8),
        _ => character,
    };
    text.chars().map(fold).collect()
}

/// The comparison key of a name: lower case, with single spaces and no final full stop.
pub fn normalize_name(text: &str) -> String {
    let text = fold_full_width(text);
    let words: Vec<&str> = text.trim().trim_end_matches('.').split_whitespace().collect();
    words.join(" ").to_lowercase()
}

/// The comparison key of a category, so that `1`, `1.0` and ` 1` are equal, as are `Yes` and `YES`.
pub fn normalize_category(text: &str) -> String {
    let text = &fold_full_width(text);
    match number_parser::parse_real(text) {
        Ok(number) if !text.contains('/') => format_category_key(number),
        _ => normalize_name(text),
    }
}

pub(super) fn format_category_key(number: f64) -> String {
    // Adding 0 turns −0 into 0.
    (number + 0.0).to_string()
}
