//! CSV, TSV and pasted cells.

use csv_core::ReadRecordResult;

use crate::dataset::builder::GridBuilder;
use crate::dataset::cell::RawCell;
use crate::dataset::error::ReadError;
use crate::dataset::inference::dialect::{SAMPLE_BYTES, detect_delimiter, detect_delimiter_in_quoted_lines};
use crate::dataset::inference::layout::TextSourceKind;
use crate::dataset::inference::text_filter::TextFilter;
use crate::dataset::options::{Delimiter, Dialect, ReadOptions};
use crate::dataset::source::ByteSource;
use crate::dataset::table::Dataset;
use crate::dataset::text_decoder::TextDecoder;
use crate::dataset::text_rows::{TextFields, TextRows};
use crate::stats::pace::Pace;

/// Bounds the memory for one record. Only an unclosed quote or a file that is no table comes near it.
const MAX_RECORD_BYTES: usize = 16 << 20;
/// How much one call of [`RecordParser::parse_piece`] reads. A browser optimizes a function only between calls.
const PIECE_BYTES: usize = 1 << 14;

pub(super) async fn read(
    source: &dyn ByteSource,
    options: &ReadOptions,
    pace: &impl Pace,
) -> Result<Dataset, ReadError> {
    let mut decoder = TextDecoder::new(source, options.encoding);
    let first_chunk = decoder.read_chunk().await?;
    let sample = &first_chunk[..first_chunk.len().min(SAMPLE_BYTES)];
    check_is_text(sample)?;
    let quoted_delimiter = detect_delimiter_in_quoted_lines(sample);
    let delimiter = options
        .delimiter
        .or(quoted_delimiter)
        .or_else(|| detect_delimiter(sample));
    let has_quoted_lines = quoted_delimiter.is_some() && quoted_delimiter == delimiter;
    let parser_delimiter = delimiter.unwrap_or(Delimiter::Tab);

    let mut filter = TextFilter::new(parser_delimiter, has_quoted_lines);
    let mut parser = RecordParser::new(parser_delimiter);
    let first_text = filter.apply(&first_chunk);
    parser.builder.starts_with_quote = first_text.starts_with(b"\"");
    parser.parse_chunk(&first_text)?;
    parser.builder.store.reserve_remaining_rows(decoder.fraction_read());
    while !decoder.is_finished() {
        pace.yield_progress(decoder.fraction_read()).await;
        parser.parse_chunk(&filter.apply(&decoder.read_chunk().await?))?;
    }
    let builder = parser.finish()?;

    let dialect = Dialect {
        encoding: decoder.encoding(),
        delimiter,
    };
    let mut dataset = builder.finish(
        TextSourceKind::Delimited(parser_delimiter),
        options,
        describe_dialect(dialect),
    )?;
    if has_quoted_lines {
        dataset
            .import_notes
            .push("The quotes around each whole line were removed.".to_owned());
    }
    if filter.nul_count > 0 {
        dataset
            .import_notes
            .push(format!("NUL characters read as spaces: {}.", filter.nul_count));
    }
    dataset.dialect = Some(dialect);
    Ok(dataset)
}

/// Rejects a binary file. Text may have stray NUL characters, as databases export them, but no other control codes.
fn check_is_text(sample: &[u8]) -> Result<(), ReadError> {
    if sample.starts_with(b"%PDF") {
        return Err(ReadError::NotATable);
    }
    if !sample.contains(&0) {
        return Ok(());
    }
    let has_control_code = sample.iter().any(|byte| matches!(byte, 1..=8 | 14..=25 | 28..=31));
    if has_control_code || !sample.iter().any(is_line_break) {
        return Err(ReadError::NotATable);
    }
    let (code_units, _) = sample.as_chunks::<2>();
    let ascii_unit_count = code_units
        .iter()
        .filter(|unit| matches!(unit, [0, 1..=255] | [1..=255, 0]))
        .count();
    if 2 * ascii_unit_count > code_units.len() {
        return Err(ReadError::UnmarkedUtf16);
    }
    Ok(())
}

fn describe_dialect(dialect: Dialect) -> String {
    let layout = match dialect.delimiter {
        None => "one column",
        Some(Delimiter::Tab) => "cells between tabs",
        Some(Delimiter::Semicolon) => "cells between semicolons",
        Some(Delimiter::Pipe) => "cells between bars",
        Some(Delimiter::Comma) => "cells between commas",
        Some(Delimiter::Space) => "cells between spaces",
    };
    format!("Read as {} text, with {layout}.", dialect.encoding.name())
}

/// Feeds chunks to `csv_core`, numbers the records, and rejects unclosed quotes.
struct RecordParser {
    reader: csv_core::Reader,
    delimiter: u8,
    builder: GridBuilder,
    /// The records that the builder has yet to take. Its open row is the current record.
    batch: TextRows,
    /// The input of the current record that earlier chunks held.
    partial_input: Vec<u8>,
    /// The number of the last row, counting empty lines.
    row_number: u32,
    /// Whether the last byte before the current record was a carriage return.
    follows_carriage_return: bool,
}

impl RecordParser {
    fn new(delimiter: Delimiter) -> Self {
        Self {
            reader: csv_core::ReaderBuilder::new().delimiter(delimiter.to_byte()).build(),
            delimiter: delimiter.to_byte(),
            builder: GridBuilder::default(),
            batch: TextRows::new(),
            partial_input: Vec::new(),
            row_number: 0,
            follows_carriage_return: false,
        }
    }

    fn parse_chunk(&mut self, chunk: &[u8]) -> Result<(), ReadError> {
        chunk.chunks(PIECE_BYTES).try_for_each(|piece| self.parse_piece(piece))
    }

    fn finish(mut self) -> Result<GridBuilder, ReadError> {
        // Empty input tells the reader to flush a last record that has no line break.
        self.parse_piece(&[])?;
        self.flush_batch()?;
        Ok(self.builder)
    }

    /// Consumes all of `input`, which may begin or end within a record.
    #[inline(never)]
    fn parse_piece(&mut self, mut input: &[u8]) -> Result<(), ReadError> {
        let is_end_of_file = input.is_empty();
        let mut joined_input;
        loop {
            let (text, ends) = self.batch.get_spare_buffers();
            let (status, consumed_length, text_length, field_count) = self.reader.read_record(input, text, ends);
            self.batch.extend_open_row(text_length, field_count);
            let (mut consumed, remaining) = input.split_at(consumed_length);
            match status {
                ReadRecordResult::Record => {
                    if !self.partial_input.is_empty() {
                        self.extend_partial_input(consumed);
                        joined_input = std::mem::take(&mut self.partial_input);
                        consumed = &joined_input;
                    }
                    self.push_record(consumed, is_end_of_file)?;
                }
                ReadRecordResult::InputEmpty => self.extend_partial_input(consumed),
                ReadRecordResult::OutputFull => {
                    self.extend_partial_input(consumed);
                    self.grow_text_buffer()?;
                }
                ReadRecordResult::OutputEndsFull => return Err(ReadError::TooManyColumns(self.row_number + 1)),
                ReadRecordResult::End => {}
            }
            if remaining.is_empty() {
                return Ok(());
            }
            input = remaining;
        }
    }

    #[cold]
    fn extend_partial_input(&mut self, input: &[u8]) {
        self.partial_input.extend_from_slice(input);
    }

    #[cold]
    #[inline(never)]
    fn grow_text_buffer(&mut self) -> Result<(), ReadError> {
        let fields = self.batch.get_open_row();
        if fields.text.len() < MAX_RECORD_BYTES {
            self.batch.double_text_capacity();
            return Ok(());
        }
        let column = fields.len() + 1;
        if !fields.text.iter().any(is_line_break) {
            return Err(ReadError::NotATable);
        }
        let record_input = std::mem::take(&mut self.partial_input);
        self.skip_empty_lines(&record_input);
        Err(ReadError::OpenQuote {
            row: self.row_number + 1,
            column,
        })
    }

    /// `input` is the record as written, with the empty lines before it.
    #[inline(always)]
    fn push_record(&mut self, input: &[u8], is_end_of_file: bool) -> Result<(), ReadError> {
        let input = self.skip_empty_lines(input);
        self.row_number += 1;
        self.follows_carriage_return = input.ends_with(b"\r");
        let fields = self.batch.get_open_row();
        // Without quotes, the input is the fields, each followed by a delimiter or a line break.
        let may_have_quotes = input.len() > fields.text.len() + fields.len() || is_end_of_file;
        if may_have_quotes && let Some(index) = find_unclosed_quote(input, fields, self.delimiter) {
            return Err(ReadError::OpenQuote {
                row: self.row_number,
                column: index + 1,
            });
        }
        if is_blank_row(fields) {
            if fields.len() > 1 {
                self.builder.push_blank_row(self.row_number);
            }
            self.batch.discard_open_row();
            return Ok(());
        }
        self.batch.close_row(self.row_number);
        if self.batch.is_full() {
            self.flush_batch()?;
        }
        Ok(())
    }

    #[inline(never)]
    fn flush_batch(&mut self) -> Result<(), ReadError> {
        self.builder.store.push_text_rows(&self.batch)?;
        self.batch.clear();
        Ok(())
    }

    /// Counts the empty lines at the start of `input` as rows, and returns the rest.
    #[inline]
    fn skip_empty_lines<'a>(&mut self, mut input: &'a [u8]) -> &'a [u8] {
        while let [byte @ (b'\r' | b'\n'), rest @ ..] = input {
            if *byte == b'\r' || !self.follows_carriage_return {
                self.row_number += 1;
            }
            self.follows_carriage_return = *byte == b'\r';
            input = rest;
        }
        input
    }
}

#[inline(always)]
fn is_blank_row(fields: TextFields<'_>) -> bool {
    // The first byte settles nearly every row.
    !fields.text.first().is_some_and(u8::is_ascii_alphanumeric) && has_only_blank_fields(fields)
}

#[inline(never)]
fn has_only_blank_fields(fields: TextFields<'_>) -> bool {
    fields.iter().all(|field| RawCell::Text(field).is_blank())
}

fn is_line_break(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// The index of a field that spans lines, if no quote closes it where a field may end.
#[inline(never)]
fn find_unclosed_quote(input: &[u8], fields: TextFields<'_>, delimiter: u8) -> Option<usize> {
    memchr::memchr2(b'\r', b'\n', fields.text)?;
    let field_index = fields.iter().position(|field| field.iter().any(is_line_break))?;
    let input = input.trim_ascii_end();
    let last_line = &input[input.iter().rposition(is_line_break).unwrap_or(0)..];
    let has_closing_quote = last_line.ends_with(b"\"") || last_line.windows(2).any(|pair| pair == [b'"', delimiter]);
    let quote_count = memchr::memchr_iter(b'"', input).count();
    if has_closing_quote && quote_count.is_multiple_of(2) {
        return None;
    }
    Some(field_index)
}
