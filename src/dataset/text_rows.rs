//! Rows of a text file between the CSV parser and the store, which takes many at once and so can parse by column.

use std::ops::Range;

use super::limits::MAX_PACKED_WIDTH;
use super::short_decimal::{DecimalBatch, LOOKAHEAD_BYTES, MAX_BATCH_LENGTH};

/// A row can thus have more fields than the column limit, since a spreadsheet may pad it with 16,384 empty ones.
const OFFSET_CAPACITY: usize = 1 << 16;
const INITIAL_TEXT_BYTES: usize = 1 << 16;
/// Rows with this many fields and bytes make a full batch, which then stays in the CPU cache.
const MAX_BATCH_SIZE: usize = 1 << 14;

/// The fields of one row.
#[derive(Clone, Copy)]
pub(super) struct TextFields<'a> {
    /// The fields, concatenated.
    pub text: &'a [u8],
    /// 0, and then the offset in `text` at which each field ends.
    offsets: &'a [usize],
}

impl<'a> TextFields<'a> {
    #[inline]
    pub fn len(self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = &'a [u8]> {
        self.offsets
            .array_windows()
            .map(move |&[start, end]| &self.text[start..end])
    }

    #[inline]
    pub fn iter_lengths(self) -> impl Iterator<Item = usize> {
        self.offsets.array_windows().map(|[start, end]| end - start)
    }

    #[inline(never)]
    pub fn find_max_length(self) -> usize {
        self.iter_lengths().fold(0, usize::max)
    }

    /// The range of a field in [`Self::text`].
    #[inline]
    pub fn locate_field(self, column: usize) -> Range<usize> {
        self.offsets[column]..self.offsets[column + 1]
    }
}

/// Where a row lies in the buffers of [`TextRows`].
#[derive(Clone, Copy, Default)]
pub(super) struct TextRow {
    pub number: u32,
    pub field_count: usize,
    pub text_length: usize,
    text_start: usize,
    offsets_start: usize,
}

impl TextRow {
    #[inline]
    fn get_text_range(&self) -> Range<usize> {
        self.text_start..self.text_start + self.text_length
    }

    #[inline]
    fn get_offsets_range(&self) -> Range<usize> {
        self.offsets_start..self.offsets_start + 1 + self.field_count
    }
}

/// A batch of complete rows, followed by the open row that the parser is writing.
pub(super) struct TextRows {
    /// Its last [`LOOKAHEAD_BYTES`] are never written.
    text: Vec<u8>,
    /// What [`TextFields::offsets`] holds, for each row in turn.
    offsets: Vec<usize>,
    rows: Vec<TextRow>,
    open_row: TextRow,
}

impl TextRows {
    pub fn new() -> Self {
        Self {
            text: vec![0; INITIAL_TEXT_BYTES + LOOKAHEAD_BYTES],
            // The padding lets a stride begin at any column of the last row.
            offsets: vec![0; OFFSET_CAPACITY + MAX_PACKED_WIDTH],
            rows: Vec::with_capacity(MAX_BATCH_LENGTH),
            open_row: TextRow::default(),
        }
    }

    /// The space for more text of the open row, and for the ends of more fields.
    #[inline]
    pub fn get_spare_buffers(&mut self) -> (&mut [u8], &mut [usize]) {
        let text_capacity = self.text.len() - LOOKAHEAD_BYTES;
        (
            &mut self.text[self.open_row.get_text_range().end..text_capacity],
            &mut self.offsets[self.open_row.get_offsets_range().end..OFFSET_CAPACITY],
        )
    }

    /// Adds to the open row what has been written to the spare buffers.
    #[inline]
    pub fn extend_open_row(&mut self, byte_count: usize, field_count: usize) {
        self.open_row.text_length += byte_count;
        self.open_row.field_count += field_count;
    }

    pub fn double_text_capacity(&mut self) {
        self.text.resize(2 * self.text.len(), 0);
    }

    /// The text includes a last field that has not ended yet.
    #[inline]
    pub fn get_open_row(&self) -> TextFields<'_> {
        self.get_fields(&self.open_row)
    }

    #[inline]
    pub fn close_row(&mut self, number: u32) {
        let row = TextRow {
            number,
            ..self.open_row
        };
        self.rows.push(row);
        self.open_row_at(row.get_text_range().end, row.get_offsets_range().end);
    }

    pub fn discard_open_row(&mut self) {
        self.open_row_at(self.open_row.text_start, self.open_row.offsets_start);
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.rows.len() == MAX_BATCH_LENGTH || self.open_row.text_start + self.open_row.offsets_start >= MAX_BATCH_SIZE
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.open_row_at(0, 0);
    }

    #[inline]
    fn open_row_at(&mut self, text_start: usize, offsets_start: usize) {
        self.open_row = TextRow {
            text_start,
            offsets_start,
            ..TextRow::default()
        };
        self.offsets[offsets_start] = 0;
    }

    /// The complete rows.
    pub fn rows(&self) -> &[TextRow] {
        &self.rows
    }

    /// Loads the fields of `column` from `rows`, which are consecutive and have equally many fields.
    #[inline(always)]
    pub fn load_column(&self, rows: &[TextRow], column: usize, decimals: &mut DecimalBatch, first_index: usize) {
        let Some(first_row) = rows.first().filter(|row| column < row.field_count) else {
            return decimals.load(first_index, &self.text, rows.iter().map(|_| (0, 0)));
        };
        let stride = (first_row.field_count + 1).max(2);
        let offsets = self.offsets[first_row.offsets_start + column..].chunks_exact(stride);
        let locate_field =
            |(row, offsets): (&TextRow, &[usize])| (row.text_start + offsets[0], offsets[1] - offsets[0]);
        decimals.load(first_index, &self.text, rows.iter().zip(offsets).map(locate_field));
    }

    #[inline]
    pub fn get_fields(&self, row: &TextRow) -> TextFields<'_> {
        TextFields {
            text: &self.text[row.get_text_range()],
            offsets: &self.offsets[row.get_offsets_range()],
        }
    }
}
