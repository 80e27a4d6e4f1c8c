//! Reduces typeset text to the few plain characters that the patterns know.

use std::ops::Range;

/// More decimals than any report has, which bounds the search for a decimal point.
const MAX_DECIMAL_COUNT: usize = 20;

pub struct NormalizedText {
    pub text: String,
    /// For each byte of `text`, and for its end, the offset in the original.
    original_offsets: Vec<u32>,
}

fn normalize_character(c: char) -> char {
    let shift = |from: char, to: char| char::from_u32(c as u32 - from as u32 + to as u32).unwrap_or(c);
    match c {
        '−' | '–' | '‐' | '‑' | '‒' | '—' | '⁻' => '-',
        // Some publishers' fonts put = where ¼ belongs.
        '¼' => '=',
        '≤' | '⩽' | '≦' => '<',
        '≥' | '⩾' | '≧' => '>',
        '×' | '⋅' | '∙' => 'x',
        'χ' | 'Χ' | '𝜒' | '𝛘' | '𝝌' => 'X',
        '¹' => '1',
        '²' => '2',
        '³' => '3',
        '⁰' | '⁴'..='⁹' => shift('⁰', '0'),
        '₀'..='₉' => shift('₀', '0'),
        '！'..='～' => shift('！', '!'),
        // The mathematical alphabets, each A to Z and then a to z.
        '𝐀'..='𝚣' => match ((c as u32 - '𝐀' as u32) % 52) as u8 {
            upper @ ..26 => char::from(b'A' + upper),
            lower => char::from(b'a' + lower - 26),
        },
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

/// Whether `text` ends with a decimal fraction, and at most one full stop after it.
fn ends_with_decimal(text: &str) -> bool {
    let text = text.strip_suffix('.').unwrap_or(text);
    let mut last_bytes = text.bytes().rev().take(MAX_DECIMAL_COUNT);
    text.ends_with(|last: char| last.is_ascii_digit()) && last_bytes.find(|byte| !byte.is_ascii_digit()) == Some(b'.')
}

impl NormalizedText {
    pub fn new(original: &str) -> Self {
        let mut normalized = Self {
            text: String::with_capacity(original.len()),
            original_offsets: Vec::with_capacity(original.len() + 1),
        };
        for (offset, c) in original.char_indices() {
            // Invisible characters, and the marks of Markdown and TeX. An asterisk after a digit may mean "times".
            let is_markup = matches!(
                c,
                '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' | '_' | '$' | '{' | '}' | '\\'
            ) || (c == '*' && !original[offset + 1..].trim_start().starts_with("10"));
            let is_footnote_mark =
                matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹') && ends_with_decimal(&normalized.text);
            let c = normalize_character(c);
            if !is_markup && !is_footnote_mark && (c != ' ' || !normalized.text.ends_with(' ')) {
                normalized.text.push(c);
                normalized.original_offsets.resize(normalized.text.len(), offset as u32);
            }
        }
        normalized.original_offsets.push(original.len() as u32);
        normalized
    }

    pub fn to_original_span(&self, span: &Range<usize>) -> Range<usize> {
        self.original_offsets[span.start] as usize..self.original_offsets[span.end] as usize
    }
}
