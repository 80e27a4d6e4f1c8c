//! Parses short decimals with four bytes of text in each integer (Lemire 2021, section 4).
//!
//! The arithmetic has no branch, so a loop over many texts uses SIMD.

use std::num::NonZeroU32;

use super::{
    COMMA_BIT, MANTISSA_SHIFT, MAX_DECIMAL_COUNT, MAX_MANTISSA, NEGATIVE_BIT, NO_INTEGER_PART_BIT, ShortDecimal,
};

const WORD_BYTES: usize = size_of::<u64>();
/// How many bytes [`DecimalBatch::load`] reads from the start of a field, whatever its length.
pub const LOOKAHEAD_BYTES: usize = 1 + WORD_BYTES;
/// The most texts in a [`DecimalBatch`].
pub const MAX_BATCH_LENGTH: usize = 128;

/// XOR with this maps a digit to its value, and every other byte to more than 9.
const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; WORD_BYTES]);
const POINT: u32 = (b'.' ^ b'0') as u32;
const COMMA: u32 = (b',' ^ b'0') as u32;
/// Adding this sets the high bit of each byte from 10 to 127.
const NON_DIGIT_OFFSETS: u32 = u32::from_le_bytes([0x80 - 10; 4]);
const LOW_BITS: u32 = u32::from_le_bytes([1; 4]);

/// A text without its sign, XORed with [`ASCII_ZEROS`] and right-aligned in 8 little-endian bytes.
#[derive(Clone, Copy)]
struct AlignedText {
    leading_half: u32,
    trailing_half: u32,
    /// Its low byte is the first of the text.
    prefix: u32,
    /// The halves hold the text only if this is from 1 to 8.
    length: u32,
    is_negative: u32,
}

impl AlignedText {
    /// `word` starts with the `length` bytes that follow the sign.
    #[inline(always)]
    fn new(word: u64, length: u32, is_negative: bool) -> Self {
        let values = word ^ ASCII_ZEROS;
        let aligned = values.wrapping_shl((WORD_BYTES as u32).wrapping_sub(length).wrapping_mul(8));
        Self {
            leading_half: aligned as u32,
            trailing_half: (aligned >> 32) as u32,
            prefix: values as u32,
            length,
            is_negative: is_negative.into(),
        }
    }

    #[inline(always)]
    fn parse(self) -> Option<ShortDecimal> {
        let (leading, trailing) = (self.leading_half, self.trailing_half);
        let (leading_marks, trailing_marks) = (mark_non_digits(leading), mark_non_digits(trailing));
        let separator_count = sum_bytes(leading_marks + trailing_marks);
        let separator = sum_bytes(select_bytes(leading, leading_marks) | select_bytes(trailing, trailing_marks));

        // The masks cover the bytes up to and including the separator, and nothing if there is none.
        let leading_mask = (leading_marks << 8).wrapping_sub(separator_count);
        let trailing_mask = (trailing_marks << 8).wrapping_sub(u32::from(trailing_marks != 0));
        let masked_count = sum_bytes((leading_mask & LOW_BITS) + (trailing_mask & LOW_BITS));
        let decimal_count = masked_count.wrapping_neg() % WORD_BYTES as u32;
        let integer_length = self.length.wrapping_sub(decimal_count + separator_count);

        // The integer part moves up by one byte, into the position of the separator.
        let leading_digits = (leading & !leading_mask) | ((leading << 8) & leading_mask);
        let trailing_digits = (trailing & !trailing_mask) | ((trailing << 8 | leading >> 24) & trailing_mask);
        let mantissa = 10_000 * combine_digits(leading_digits) + combine_digits(trailing_digits);

        let has_valid_separator = (separator_count == 1)
            & ((separator == POINT) | (separator == COMMA))
            & (decimal_count.wrapping_sub(1) < MAX_DECIMAL_COUNT as u32);
        let is_padded = (self.prefix << 24 == 0) & (integer_length > 1);
        let is_valid = (self.length.wrapping_sub(1) < WORD_BYTES as u32)
            & ((separator_count == 0) | has_valid_separator)
            & (mantissa <= MAX_MANTISSA)
            & !is_padded;
        let flags = (self.is_negative * NEGATIVE_BIT)
            | (u32::from(separator == COMMA) * COMMA_BIT)
            | (u32::from(integer_length == 0) * NO_INTEGER_PART_BIT);
        let bits = mantissa << MANTISSA_SHIFT | flags | (decimal_count + 1);
        NonZeroU32::new(if is_valid { bits } else { 0 }).map(ShortDecimal)
    }
}

impl ShortDecimal {
    /// `None` if `text` has another form, more than 6 decimals, or digits that amount to 2²⁶ or more.
    #[inline(always)]
    pub(in crate::dataset) fn parse(text: &[u8]) -> Option<Self> {
        let is_negative = *text.first()? == b'-';
        let unsigned = &text[usize::from(is_negative)..];
        AlignedText::new(load_word(unsigned)?, unsigned.len() as u32, is_negative).parse()
    }
}

/// Many [`AlignedText`]s, with one array for each field, as SIMD needs them.
#[derive(Debug)]
pub struct DecimalBatch {
    leading_halves: [u32; MAX_BATCH_LENGTH],
    trailing_halves: [u32; MAX_BATCH_LENGTH],
    prefixes: [u32; MAX_BATCH_LENGTH],
    lengths: [u32; MAX_BATCH_LENGTH],
    signs: [u32; MAX_BATCH_LENGTH],
}

impl DecimalBatch {
    pub const EMPTY: Self = Self {
        leading_halves: [0; MAX_BATCH_LENGTH],
        trailing_halves: [0; MAX_BATCH_LENGTH],
        prefixes: [0; MAX_BATCH_LENGTH],
        lengths: [0; MAX_BATCH_LENGTH],
        signs: [0; MAX_BATCH_LENGTH],
    };

    /// Loads `fields` from `first_index` on. Each is the offset and the length of a text in `buffer`.
    ///
    /// `buffer` must have [`LOOKAHEAD_BYTES`] from each offset on.
    #[inline(never)]
    pub fn load(&mut self, first_index: usize, buffer: &[u8], fields: impl Iterator<Item = (usize, usize)>) {
        let max_offset = buffer
            .len()
            .checked_sub(LOOKAHEAD_BYTES)
            .expect("the buffer has its lookahead");
        for (index, (offset, length)) in (first_index..MAX_BATCH_LENGTH).zip(fields) {
            assert!(offset <= max_offset);
            let bytes = &buffer[offset..offset + LOOKAHEAD_BYTES];
            let is_negative = bytes[0] == b'-';
            let word_bytes = bytes[usize::from(is_negative)..].first_chunk();
            let word = u64::from_le_bytes(*word_bytes.expect("the lookahead holds a sign and a word"));
            // If the field is empty, the sign is that of the next one, and the length wraps to an invalid one.
            let length = (length as u32).wrapping_sub(is_negative.into());
            let aligned = AlignedText::new(word, length, is_negative);
            self.leading_halves[index] = aligned.leading_half;
            self.trailing_halves[index] = aligned.trailing_half;
            self.prefixes[index] = aligned.prefix;
            self.lengths[index] = aligned.length;
            self.signs[index] = aligned.is_negative;
        }
    }

    /// Appends to `decimals` what [`ShortDecimal::parse`] returns for each of the first `count` texts.
    #[inline(never)]
    pub fn parse_into(&self, count: usize, decimals: &mut Vec<Option<ShortDecimal>>) {
        decimals.extend((0..count.min(MAX_BATCH_LENGTH)).map(|index| {
            let aligned = AlignedText {
                leading_half: self.leading_halves[index],
                trailing_half: self.trailing_halves[index],
                prefix: self.prefixes[index],
                length: self.lengths[index],
                is_negative: self.signs[index],
            };
            aligned.parse()
        }));
    }
}

/// 1 in each byte that is no digit. A byte above 137 may also mark its successor, and the text is invalid anyway.
#[inline(always)]
fn mark_non_digits(values: u32) -> u32 {
    (values.wrapping_add(NON_DIGIT_OFFSETS) | values) >> 7 & LOW_BITS
}

/// The bytes of `values` at which `marks` has a 1.
#[inline(always)]
fn select_bytes(values: u32, marks: u32) -> u32 {
    values & (marks << 8).wrapping_sub(marks)
}

/// The sum of the four bytes, if it is below 256.
#[inline(always)]
fn sum_bytes(bytes: u32) -> u32 {
    bytes.wrapping_mul(LOW_BITS) >> 24
}

/// The number whose 4 decimal digits are the bytes of `digits`. Each step merges adjacent groups.
#[inline(always)]
fn combine_digits(digits: u32) -> u32 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff;
    pairs.wrapping_mul(100 << 16 | 1) >> 16
}

/// `bytes` in the low end of a word, from overlapping loads. `None` unless there are 1 to 8.
#[inline(always)]
fn load_word(bytes: &[u8]) -> Option<u64> {
    let length = bytes.len();
    if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let load_half = |half| u64::from(u32::from_le_bytes(half));
        return (length <= WORD_BYTES).then(|| load_half(head) | load_half(tail) << (8 * (length - 4)));
    }
    let load_byte = |index: usize| Some(u64::from(*bytes.get(index)?) << (8 * index));
    Some(load_byte(0)? | load_byte(length / 2)? | load_byte(length - 1)?)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use regex_lite::Regex;

    use super::*;
    use crate::stats::random::create_seeded_rng;

    #[test]
    fn a_batch_accepts_the_texts_of_the_grammar_whatever_follows_them() {
        const ALPHABET: &[u8] = b"00011234567899..,-- e\xc3\xff";
        let grammar = Regex::new(r"^-?((0|[1-9]\d*)([.,]\d{1,6})?|[.,]\d{1,6})$").unwrap();
        let is_short_decimal = |text: &str| {
            let unsigned = text.trim_prefix('-');
            grammar.is_match(text)
                && unsigned.len() <= 8
                && unsigned.replace(['.', ','], "").parse::<u32>().unwrap() < 1 << 26
        };
        let mut rng = create_seeded_rng(1, &[]);
        let mut batch = DecimalBatch::EMPTY;
        let mut accepted_count = 0;
        for _ in 0..500 {
            let mut end = 0;
            let fields: Vec<_> = (0..rng.random_range(1..=MAX_BATCH_LENGTH as u32))
                .map(|_| {
                    let start = end;
                    end += rng.random_range(0..=10_u32) as usize;
                    start..end
                })
                .collect();
            let text: Vec<u8> = (0..end + LOOKAHEAD_BYTES)
                .map(|_| ALPHABET[rng.random_range(0..ALPHABET.len() as u32) as usize])
                .collect();
            let mut decimals = Vec::new();
            batch.load(0, &text, fields.iter().map(|field| (field.start, field.len())));
            batch.parse_into(fields.len(), &mut decimals);
            assert_eq!(decimals.len(), fields.len());
            for (field, decimal) in fields.into_iter().zip(decimals) {
                let field_text = String::from_utf8_lossy(&text[field.clone()]).into_owned();
                let expected = is_short_decimal(&field_text).then_some(&field_text);
                assert_eq!(decimal.map(|decimal| decimal.to_string()).as_ref(), expected);
                assert_eq!(decimal, ShortDecimal::parse(&text[field]));
                accepted_count += usize::from(decimal.is_some());
            }
        }
        assert!(accepted_count > 3000, "{accepted_count}");
    }
}
