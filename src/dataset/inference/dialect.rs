//! Detects the delimiter from the start of a text.

use csv::ByteRecord;

use super::cell_value::{CellValue, classify_text};
use super::text_filter::TextFilter;
use crate::dataset::options::Delimiter;
use crate::dataset::text::trim_field;

/// The length of the sample that [`detect_delimiter`] needs.
pub const SAMPLE_BYTES: usize = 1 << 18;
const SAMPLE_ROW_COUNT: usize = 200;

/// In order of preference: the later ones are likelier to occur for other reasons.
const CANDIDATES: [Delimiter; 5] = [
    Delimiter::Tab,
    Delimiter::Semicolon,
    Delimiter::Pipe,
    Delimiter::Comma,
    Delimiter::Space,
];
pub const PUNCTUATION_DELIMITERS: &[u8] = b"\t;|,";
/// Phrases such as "70 kg" and "p = .03" have up to this many words.
const MAX_PHRASE_WORD_COUNT: usize = 3;
/// A preferred delimiter wins if its consistency is at least this share of the best.
const CONSISTENCY_RATIO: f64 = 0.8;
/// A floor on the best consistency, so that a character in a few rows is no delimiter.
const MIN_BEST_CONSISTENCY: f64 = 0.25;

/// A sample as one delimiter splits it.
struct Split {
    delimiter: Delimiter,
    records: Vec<ByteRecord>,
    /// The commonest field count above one, or 0 if there is none.
    width: usize,
}

impl Split {
    fn new(sample: &[u8], delimiter: Delimiter) -> Self {
        let text = TextFilter::new(delimiter, false).apply(sample);
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter.to_byte())
            .from_reader(&*text);
        let records: Vec<ByteRecord> = reader
            .into_byte_records()
            .flatten()
            .filter(|record| !trim_field(record.as_slice()).is_empty())
            .take(SAMPLE_ROW_COUNT)
            .collect();
        let mut field_counts: Vec<usize> = records.iter().map(ByteRecord::len).filter(|&count| count > 1).collect();
        field_counts.sort_unstable();
        let mode = field_counts.chunk_by(usize::eq).max_by_key(|run| run.len());
        Self {
            delimiter,
            width: mode.map_or(0, |run| run[0]),
            records,
        }
    }

    fn is_regular(&self, index: usize) -> bool {
        self.records
            .get(index)
            .is_some_and(|record| record.len() == self.width && !record.iter().any(is_cut_inside_quotes))
    }

    fn iter_regular_indices(&self) -> impl Iterator<Item = usize> {
        (0..self.records.len()).filter(|&index| self.is_regular(index))
    }

    /// The share of the rows that are regular.
    fn compute_consistency(&self) -> f64 {
        self.iter_regular_indices().count() as f64 / self.records.len().max(1) as f64
    }

    /// Whether this also splits the header that `other` does not, as when `other` is a character inside one column.
    fn has_header_above(&self, other: &Self) -> bool {
        let Some(index @ 1..) = other.iter_regular_indices().next() else {
            return false;
        };
        self.is_regular(index - 1)
            && self.is_regular(index)
            && self.compute_consistency() >= other.compute_consistency()
    }

    /// Whether a split at spaces gives columns, and not the words of a phrase or the digit groups of a number.
    fn is_space_separated_table(&self, has_quoted_header: bool) -> bool {
        let indices: Vec<usize> = self.iter_regular_indices().collect();
        let [first_index, .., last_index] = indices[..] else {
            return false;
        };
        let ends_in_punctuation = |field: &[u8]| field.last().is_some_and(|byte| PUNCTUATION_DELIMITERS.contains(byte));
        let last_record = &self.records[last_index];
        if last_record.as_slice().contains(&b'\t') || last_record.iter().any(ends_in_punctuation) {
            return false;
        }
        if has_quoted_header {
            return true;
        }
        let has_number = |index: usize| self.records[index].iter().any(|field| classify_text(field).is_number());
        if 2 * indices.iter().filter(|&&index| has_number(index)).count() < indices.len() {
            return false;
        }
        if self.width > MAX_PHRASE_WORD_COUNT {
            let has_row_names = first_index == 1 && self.records[0].len() + 1 == self.width;
            let is_numeric = last_record.iter().all(|field| classify_text(field) != CellValue::Text);
            return !has_number(first_index) || has_row_names || is_numeric;
        }
        let has_constant_word = (0..self.width).any(|column| {
            let word = &last_record[column];
            classify_text(word) == CellValue::Text
                && indices[1..].iter().all(|&index| self.records[index][column] == *word)
        });
        let is_grouped_number = last_record.iter().skip(1).all(|field| {
            field.iter().take_while(|byte| byte.is_ascii_digit()).count() == 3 && last_record[0].len() <= 3
        });
        let has_one_name = first_index > 0 && has_number(first_index) && self.records[first_index - 1].len() == 1;
        let has_varied_width = self.records[first_index..].iter().any(|record| record.len() == 1);
        !(has_constant_word || has_one_name || (is_grouped_number && (has_varied_width || has_number(first_index))))
    }
}

/// Whether `field` has an unmatched quote beside another delimiter, as in `5,"Price`.
fn is_cut_inside_quotes(field: &[u8]) -> bool {
    let quote_count = memchr::memchr_iter(b'"', field).count();
    let opens_quote = |pair: &[u8]| PUNCTUATION_DELIMITERS.contains(&pair[0]) && pair[1] == b'"';
    !quote_count.is_multiple_of(2) && field.windows(2).any(opens_quote)
}

/// The delimiter that splits the header and most rows of `sample` equally. `None` means one column.
pub fn detect_delimiter(sample: &[u8]) -> Option<Delimiter> {
    let mut splits = Vec::new();
    for delimiter in CANDIDATES {
        // The filter reads NUL as a space.
        if delimiter != Delimiter::Space && memchr::memchr(delimiter.to_byte(), sample).is_none() {
            continue;
        }
        let split = Split::new(sample, delimiter);
        let is_plausible = match delimiter {
            Delimiter::Comma => !is_decimal_comma_column(sample),
            Delimiter::Space => split.is_space_separated_table(sample.starts_with(b"\"")),
            _ => true,
        };
        if !is_plausible {
            continue;
        }
        let splits_every_row = split.compute_consistency() == 1.0;
        splits.push(split);
        // No later candidate can be more consistent, or split a header that this one does not.
        if splits_every_row {
            break;
        }
    }
    let consistencies = splits.iter().map(Split::compute_consistency);
    let best = consistencies.fold(MIN_BEST_CONSISTENCY, f64::max);
    splits.retain(|split| split.compute_consistency() >= CONSISTENCY_RATIO * best);
    let chosen = splits.into_iter().reduce(|preferred, candidate| {
        if candidate.has_header_above(&preferred) {
            candidate
        } else {
            preferred
        }
    });
    chosen.map(|split| split.delimiter)
}

/// The delimiter within lines that are quoted as a whole, as a spreadsheet saves a table that it took for one column.
pub fn detect_delimiter_in_quoted_lines(sample: &[u8]) -> Option<Delimiter> {
    let mut lines: Vec<&[u8]> = iter_lines(sample).collect();
    if sample.len() == SAMPLE_BYTES {
        // The sample may end within a line.
        lines.pop();
    }
    let is_quoted_line = |line: &&[u8]| {
        let inner = line.strip_circumfix(b"\"", b"\"");
        inner.is_some_and(|inner| {
            inner
                .chunk_by(u8::eq)
                .all(|run| run[0] != b'"' || run.len().is_multiple_of(2))
        })
    };
    if !lines.iter().all(is_quoted_line) {
        return None;
    }
    let unquoted = TextFilter::new(Delimiter::Comma, true).apply(sample);
    let delimiter = detect_delimiter(&unquoted).filter(|&delimiter| delimiter != Delimiter::Space)?;
    let split = Split::new(&unquoted, delimiter);
    let header = split.records.first()?;
    // In prose, such as "Yes, often", a space follows the punctuation.
    let is_header = header.len() > 1
        && !header[1].starts_with(b" ")
        && header.iter().any(|field| classify_text(field) == CellValue::Text);
    is_header.then_some(delimiter)
}

fn iter_lines(sample: &[u8]) -> impl Iterator<Item = &[u8]> {
    sample
        .split(|byte| matches!(byte, b'\r' | b'\n'))
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty())
        .take(SAMPLE_ROW_COUNT)
}

/// Under a single name, lines such as `0,035` are numbers and not pairs of fields.
fn is_decimal_comma_column(sample: &[u8]) -> bool {
    let mut lines = iter_lines(sample).map(trim_field).peekable();
    let starts_with_one_field = lines
        .peek()
        .is_some_and(|line| !line.contains(&b',') || line.starts_with(b"0,0"));
    starts_with_one_field
        && lines.all(|line| !line.contains(&b',') || classify_text(line.trim_prefix(b"<")) != CellValue::Text)
}
