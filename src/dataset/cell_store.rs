//! The unconverted cells of a file, with random access, in about as many bytes as a CSV file.
//!
//! A row is stored as one length byte for each cell, followed by the cells' encodings:
//!
//! | Cell | Encoding |
//! |---|---|
//! | Missing | No bytes |
//! | Text of up to 255 bytes | Its UTF-8 |
//! | Longer text | [`LONG_TEXT_TAG`] and an index into `long_texts` |
//! | Number | [`NUMBER_TAG`] and the big-endian `f64` without its trailing zero bytes |
//! | A cell that [`PackedColumns`] holds | No bytes, or its text, which is then ignored |

use std::ops::Range;

use xxhash_rust::xxh3::Xxh3Default;

use super::batches::BATCH_ROW_COUNT;
use super::cell::RawCell;
use super::error::ReadError;
use super::limits::{MAX_COLUMN_COUNT, MAX_PACKED_WIDTH, MAX_ROW_COUNT, MAX_UNPACKED_BYTES};
use super::packed_columns::{PACKING_SAMPLE_ROW_COUNT, PackedColumns};
use super::row_numbers::RowNumbers;
use super::short_decimal::{MAX_BATCH_LENGTH, ShortDecimal};
use super::sparse_vec::SparseVec;
use super::text_row_encoding::{MAX_INLINE_BYTES, RowKind, encode_text_row, find_first_run};
use super::text_rows::{TextRow, TextRows};

/// Neither tag occurs in UTF-8.
const NUMBER_TAG: u8 = 0xff;
const LONG_TEXT_TAG: u8 = 0xfe;
/// Blocks are never reallocated, because WebAssembly memory does not shrink after a growing buffer is copied.
const MIN_BLOCK_BYTES: usize = 1 << 18;
/// Later blocks take a quarter of the size so far, since each growth of that memory is a call to the host.
const MAX_BLOCK_BYTES: usize = 1 << 22;
/// Titles, notes and totals are stored too, and only later excluded from the row count.
const MAX_STORED_ROW_COUNT: usize = MAX_ROW_COUNT + 10_000;

/// The encodings of one column in consecutive rows.
pub(super) type EncodingBatch<'a> = [&'a [u8]; BATCH_ROW_COUNT];

#[derive(Debug, Clone, Copy)]
struct RowLocation {
    offset: u32,
    block_index: u16,
    cell_count: u16,
}

impl RowLocation {
    #[inline]
    fn new(block_index: usize, offset: usize, cell_count: usize) -> Self {
        Self {
            offset: offset as u32,
            block_index: block_index as u16,
            cell_count: cell_count as u16,
        }
    }
}

/// Rows are addressed by index. A row number is what a spreadsheet shows, from 1.
#[derive(Debug, Default)]
pub struct CellStore {
    blocks: Vec<Vec<u8>>,
    /// A row has no location if it has a cell in each packed column and no other.
    rows: SparseVec<RowLocation>,
    row_numbers: RowNumbers,
    long_texts: Vec<Box<[u8]>>,
    packed_columns: PackedColumns,
    /// The size of `blocks` and `long_texts`.
    byte_count: u64,
    /// The encodings of the row that is being pushed, kept to reuse the allocation.
    row_buffer: Vec<u8>,
}

impl CellStore {
    /// Appends a row. `row_number` must exceed that of the previous row.
    ///
    /// # Errors
    /// If the row takes the store past a limit on rows, columns or bytes.
    pub fn push_row<'a>(
        &mut self,
        row_number: u32,
        cells: impl IntoIterator<Item = RawCell<'a>>,
    ) -> Result<(), ReadError> {
        let mut encodings = std::mem::take(&mut self.row_buffer);
        encodings.clear();
        let cells = cells.into_iter();
        let mut lengths = Vec::with_capacity(cells.size_hint().0);
        for cell in cells {
            if lengths.len() < MAX_COLUMN_COUNT {
                let start = encodings.len();
                self.encode_cell(cell, &mut encodings);
                lengths.push((encodings.len() - start) as u8);
            } else if !cell.is_blank() {
                return Err(ReadError::TooManyColumns(row_number));
            }
        }
        let block_index = self.allocate_rows(1, lengths.len() + encodings.len())?;
        let block = &mut self.blocks[block_index];
        self.row_numbers.set_from(self.rows.len(), row_number);
        let location = RowLocation::new(block_index, block.len(), lengths.len());
        self.rows.extend_present(std::iter::once(location));
        block.extend_from_slice(&lengths);
        block.extend_from_slice(&encodings);
        self.byte_count += (lengths.len() + encodings.len()) as u64;
        self.row_buffer = encodings;
        Ok(())
    }

    /// A faster [`Self::push_row`] for the complete rows of `batch`. A store takes all its rows by one of the two.
    pub(super) fn push_text_rows(&mut self, batch: &TextRows) -> Result<(), ReadError> {
        let mut rows = batch.rows();
        if let Some(remaining_sample_count) = PACKING_SAMPLE_ROW_COUNT.checked_sub(self.row_count())
            && remaining_sample_count < rows.len()
        {
            let sample_rows;
            (sample_rows, rows) = rows.split_at(remaining_sample_count);
            self.pack_text_rows(batch, sample_rows)?;
            self.select_packed_columns();
        }
        self.pack_text_rows(batch, rows)
    }

    #[inline(never)]
    fn pack_text_rows(&mut self, batch: &TextRows, rows: &[TextRow]) -> Result<(), ReadError> {
        let mut packed_masks = [0; MAX_BATCH_LENGTH];
        self.packed_columns.push_rows(batch, rows, &mut packed_masks);
        let width = self.packed_columns.width();
        let mut remaining_rows = rows;
        let mut remaining_masks = &packed_masks[..rows.len()];
        while let Some((kind, length)) = find_first_run(batch, remaining_rows, remaining_masks, width) {
            let (run, masks);
            (run, remaining_rows) = remaining_rows.split_at(length);
            (masks, remaining_masks) = remaining_masks.split_at(length);
            match kind {
                RowKind::FullyPacked => self.push_fully_packed_rows(run)?,
                RowKind::Inline => self.push_inline_rows(batch, run, masks)?,
                RowKind::Oversized => {
                    for row in run {
                        self.push_row(row.number, batch.get_fields(row).iter().map(RawCell::Text))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn push_fully_packed_rows(&mut self, rows: &[TextRow]) -> Result<(), ReadError> {
        self.check_row_count(rows.len())?;
        self.row_numbers
            .extend(self.rows.len(), rows.iter().map(|row| row.number));
        self.rows.extend_absent(rows.len());
        Ok(())
    }

    /// Each of `packed_masks` has a bit for each field of its row that is already in a packed column.
    #[inline(never)]
    fn push_inline_rows(&mut self, batch: &TextRows, rows: &[TextRow], packed_masks: &[u64]) -> Result<(), ReadError> {
        let max_bytes = rows.iter().map(|row| row.field_count + row.text_length).sum();
        let block_index = self.allocate_rows(rows.len(), max_bytes)?;
        self.row_numbers
            .extend(self.rows.len(), rows.iter().map(|row| row.number));
        let block = &mut self.blocks[block_index];
        let start = block.len();
        block.resize(start + max_bytes, 0);
        let mut end = start;
        self.rows
            .extend_present(rows.iter().zip(packed_masks).map(|(row, &packed_mask)| {
                let location = RowLocation::new(block_index, end, row.field_count);
                end += encode_text_row(batch.get_fields(row), packed_mask, &mut block[end..]);
                location
            }));
        block.truncate(end);
        self.byte_count += (end - start) as u64;
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn select_packed_columns(&mut self) {
        let rows = 0..self.row_count();
        let width = rows.clone().map(|row| self.get_cell_count(row)).fold(0, usize::max);
        if width > MAX_PACKED_WIDTH {
            return;
        }
        let parse_column = |column| rows.clone().map(|row| self.parse_decimal(row, column)).collect();
        self.packed_columns = PackedColumns::from_sample((0..width).map(parse_column));
        self.reserve_rows(self.rows.capacity());
    }

    #[inline(never)]
    fn parse_decimal(&self, row: usize, column: usize) -> Option<ShortDecimal> {
        // A short text is its own encoding, and the tags of other cells are not digits.
        ShortDecimal::parse(self.get_encoding(row, column))
    }

    /// Returns the index of a block with space for `row_count` rows that take `max_bytes` in all.
    #[inline]
    fn allocate_rows(&mut self, row_count: usize, max_bytes: usize) -> Result<usize, ReadError> {
        if self.byte_count + max_bytes as u64 > MAX_UNPACKED_BYTES {
            return Err(ReadError::UnpacksTooLarge);
        }
        self.check_row_count(row_count)?;
        if self
            .blocks
            .last()
            .is_none_or(|block| block.capacity() - block.len() < max_bytes)
        {
            self.add_block(max_bytes);
        }
        Ok(self.blocks.len() - 1)
    }

    fn check_row_count(&self, additional_count: usize) -> Result<(), ReadError> {
        if self.rows.len() + additional_count > MAX_STORED_ROW_COUNT {
            return Err(ReadError::TooManyRows);
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn add_block(&mut self, min_bytes: usize) {
        let block_bytes = (self.byte_count as usize / 4).clamp(MIN_BLOCK_BYTES, MAX_BLOCK_BYTES);
        self.blocks.push(Vec::with_capacity(min_bytes.max(block_bytes)));
    }

    #[inline]
    fn encode_cell(&mut self, cell: RawCell<'_>, output: &mut Vec<u8>) {
        match cell {
            RawCell::Missing => {}
            RawCell::Number(number) if number.is_nan() => {}
            RawCell::Number(number) => {
                let omitted_length = number.to_bits().trailing_zeros() as usize / 8;
                output.push(NUMBER_TAG);
                // A copy of fixed length is a single store, where WebAssembly would otherwise call the host.
                output.extend_from_slice(&number.to_be_bytes());
                output.truncate(output.len() - omitted_length);
            }
            RawCell::Decimal(decimal) => output.extend_from_slice(decimal.to_string().as_bytes()),
            RawCell::Text(text) if text.len() <= MAX_INLINE_BYTES => output.extend_from_slice(text),
            RawCell::Text(text) => {
                output.push(LONG_TEXT_TAG);
                output.extend_from_slice(&(self.long_texts.len() as u32).to_be_bytes());
                self.long_texts.push(text.into());
                self.byte_count += text.len() as u64;
            }
        }
    }

    #[inline(always)]
    pub(super) fn decode_cell<'a>(&'a self, encoding: &'a [u8]) -> RawCell<'a> {
        match *encoding {
            [] => RawCell::Missing,
            [NUMBER_TAG, ref leading_bytes @ ..] => {
                let bits = leading_bytes.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                let omitted_bit_count = u64::BITS - 8 * leading_bytes.len() as u32;
                RawCell::Number(f64::from_bits(bits.unbounded_shl(omitted_bit_count)))
            }
            [LONG_TEXT_TAG, first, second, third, fourth] => {
                let index = u32::from_be_bytes([first, second, third, fourth]);
                RawCell::Text(&self.long_texts[index as usize])
            }
            _ => RawCell::Text(encoding),
        }
    }

    pub(super) fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn byte_count(&self) -> u64 {
        self.byte_count + self.packed_columns.count_bytes()
    }

    /// `None` unless `column` is packed. Where an element is `Some`, the encoding in its row does not apply.
    #[inline(always)]
    pub(super) fn get_packed_column(&self, column: usize) -> Option<&[Option<ShortDecimal>]> {
        self.packed_columns.get_column(column)
    }

    pub(super) fn get_row_number(&self, row: usize) -> u32 {
        self.row_numbers.get(row)
    }

    #[inline(always)]
    pub(super) fn get_cell_count(&self, row: usize) -> usize {
        let location = self.rows.get(row);
        location.map_or(self.packed_columns.width(), |location| location.cell_count.into())
    }

    /// A cell past the end of its row is missing.
    #[inline(always)]
    fn get_encoding(&self, row: usize, column: usize) -> &[u8] {
        let (lengths, encodings) = self.get_row_bytes(row);
        let Some(&length) = lengths.get(column) else {
            return &[];
        };
        &encodings[sum_lengths(&lengths[..column])..][..length.into()]
    }

    /// Fills one of `batches` for each of `columns`, which ascend, with the encodings in `rows`.
    #[inline(never)]
    pub(super) fn collect_encodings<'a>(
        &'a self,
        rows: Range<usize>,
        columns: &[usize],
        batches: &mut [EncodingBatch<'a>],
    ) {
        for (index, row) in (0..BATCH_ROW_COUNT).zip(rows) {
            let (lengths, mut remaining) = self.get_row_bytes(row);
            let mut next_column = 0;
            for (&column, batch) in columns.iter().zip(&mut *batches) {
                let Some(&length) = lengths.get(column) else {
                    batch[index] = &[];
                    continue;
                };
                if next_column < column {
                    remaining = &remaining[sum_lengths(&lengths[next_column..column])..];
                }
                (batch[index], remaining) = remaining.split_at(length.into());
                next_column = column + 1;
            }
        }
    }

    /// Takes time in proportion to `column`. To visit a whole row, use [`Self::iter_row`].
    #[inline(always)]
    pub(super) fn get_cell(&self, row: usize, column: usize) -> RawCell<'_> {
        match self.packed_columns.get_cell(row, column) {
            Some(decimal) => RawCell::Decimal(decimal),
            None => self.decode_cell(self.get_encoding(row, column)),
        }
    }

    pub(super) fn iter_row(&self, row: usize) -> impl Iterator<Item = RawCell<'_>> {
        let (lengths, encodings) = self.get_row_bytes(row);
        let mut end = 0;
        lengths.iter().enumerate().map(move |(column, &length)| {
            let start = end;
            end += usize::from(length);
            match self.packed_columns.get_cell(row, column) {
                Some(decimal) => RawCell::Decimal(decimal),
                None => self.decode_cell(&encodings[start..end]),
            }
        })
    }

    /// The length bytes of `row`, and the bytes from its first encoding to the end of its block.
    #[inline(always)]
    fn get_row_bytes(&self, row: usize) -> (&[u8], &[u8]) {
        let Some(location) = self.rows.get(row) else {
            return (&[0; MAX_PACKED_WIDTH][..self.packed_columns.width()], &[]);
        };
        let block = &self.blocks[usize::from(location.block_index)];
        block[location.offset as usize..].split_at(location.cell_count.into())
    }

    /// Removes the rows with these indices, which ascend.
    pub(super) fn remove_rows(&mut self, rows: &[usize]) {
        self.rows.remove(rows);
        self.packed_columns.remove_rows(rows);
        self.row_numbers = self.row_numbers.remove_rows(rows);
    }

    pub(super) fn truncate_rows(&mut self, row_count: usize) {
        self.rows.truncate(row_count);
        self.packed_columns.truncate_rows(row_count);
    }

    /// Reserves space for the rows of a whole file, of which `fraction` has been pushed.
    pub(super) fn reserve_remaining_rows(&mut self, fraction: f64) {
        const SAFETY_FACTOR: f64 = 1.1;
        let expected_count = (SAFETY_FACTOR * self.row_count() as f64 / fraction) as usize;
        self.reserve_rows(expected_count.min(MAX_STORED_ROW_COUNT));
    }

    fn reserve_rows(&mut self, total_count: usize) {
        let additional_count = total_count - self.row_count();
        self.rows.reserve(additional_count);
        self.packed_columns.reserve_rows(additional_count);
    }

    /// Hashes every cell. Call it before rows are removed, so that it does not depend on the reading options.
    #[inline(never)]
    pub(super) fn compute_checksum(&self) -> u32 {
        const CHUNK_BYTES: usize = 1 << 15;
        let mut hasher = Xxh3Default::new();
        for chunk in self.blocks.iter().flat_map(|block| block.chunks(CHUNK_BYTES)) {
            hash_chunk(&mut hasher, chunk);
        }
        for text in &self.long_texts {
            hash_chunk(&mut hasher, text);
        }
        for cells in self.packed_columns.iter() {
            for chunk in cells.chunks(CHUNK_BYTES / size_of::<ShortDecimal>()) {
                hash_decimals(&mut hasher, chunk);
            }
        }
        if !self.rows.is_dense() {
            let masks: Vec<[u8; 8]> = self.rows.iter_masks().map(u64::to_le_bytes).collect();
            hash_chunk(&mut hasher, masks.as_flattened());
        }
        hasher.digest() as u32
    }
}

// A browser optimizes a function between calls, so the hot code must return often.
#[inline(never)]
fn hash_chunk(hasher: &mut Xxh3Default, chunk: &[u8]) {
    hasher.update(chunk);
}

#[inline(never)]
fn hash_decimals(hasher: &mut Xxh3Default, decimals: &[Option<ShortDecimal>]) {
    let serialize = |&decimal| ShortDecimal::to_bits(decimal).to_le_bytes();
    let words: Vec<[u8; 4]> = decimals.iter().map(serialize).collect();
    hash_chunk(hasher, words.as_flattened());
}

#[inline(always)]
fn sum_lengths(lengths: &[u8]) -> usize {
    lengths.iter().map(|&length| u32::from(length)).sum::<u32>() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_round_trip_across_blocks() {
        let inline_text = [b'a'; MAX_INLINE_BYTES];
        let long_text = [b'b'; MAX_INLINE_BYTES + 1];
        let cells = [
            RawCell::Number(0.0),
            RawCell::Text(&long_text),
            RawCell::Missing,
            RawCell::Number(-0.1),
            RawCell::Text(&inline_text),
            RawCell::Number(3.0),
        ];
        let mut store = CellStore::default();
        for row_number in 1..=2000 {
            store.push_row(row_number, cells).unwrap();
        }
        assert!(store.blocks.len() > 1);
        for row in 0..store.row_count() {
            assert!(store.iter_row(row).eq(cells));
            assert!((0..cells.len()).map(|column| store.get_cell(row, column)).eq(cells));
            assert_eq!(store.get_cell(row, cells.len()), RawCell::Missing);
        }
    }
}
