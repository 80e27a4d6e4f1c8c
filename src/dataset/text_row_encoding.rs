//! Turns rows of text fields into the rows of a [`super::CellStore`], without looking at each cell where it can.

use super::limits::MAX_COLUMN_COUNT;
use super::text_rows::{TextFields, TextRow, TextRows};

/// A longer text has no length byte, and is stored outside its row.
pub(super) const MAX_INLINE_BYTES: usize = u8::MAX as usize;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowKind {
    /// It has a cell in each packed column and no other, and so needs no bytes.
    FullyPacked,
    /// Each field is its own encoding.
    Inline,
    /// It has a long text, or fields past the limit on columns.
    Oversized,
}

#[inline(always)]
fn classify_row(batch: &TextRows, row: &TextRow, packed_mask: u64, packed_width: usize) -> RowKind {
    if row.field_count == packed_width && packed_mask.count_ones() as usize == packed_width {
        return RowKind::FullyPacked;
    }
    let has_long_text =
        row.text_length > MAX_INLINE_BYTES && batch.get_fields(row).find_max_length() > MAX_INLINE_BYTES;
    if has_long_text || row.field_count > MAX_COLUMN_COUNT {
        return RowKind::Oversized;
    }
    RowKind::Inline
}

/// The kind of the first of `rows`, and how many in succession have it. Each has one of `packed_masks`.
#[inline(never)]
pub(super) fn find_first_run(
    batch: &TextRows,
    rows: &[TextRow],
    packed_masks: &[u64],
    packed_width: usize,
) -> Option<(RowKind, usize)> {
    let pairs = rows.iter().zip(packed_masks);
    let mut kinds = pairs.map(|(row, &packed_mask)| classify_row(batch, row, packed_mask, packed_width));
    let first_kind = kinds.next()?;
    Some((first_kind, 1 + kinds.take_while(|&kind| kind == first_kind).count()))
}

/// Writes a row to the start of `output`, without the fields that have a bit in `packed_mask`. Returns its size.
#[inline(never)]
pub(super) fn encode_text_row(fields: TextFields<'_>, mut packed_mask: u64, output: &mut [u8]) -> usize {
    let (lengths, encodings) = output.split_at_mut(fields.len());
    for (stored_length, length) in lengths.iter_mut().zip(fields.iter_lengths()) {
        *stored_length = length as u8;
    }
    let mut encoded_length = 0;
    let mut append_text = |text: &[u8]| {
        // A copy is a call to the host, even if it is empty.
        if !text.is_empty() {
            encodings[encoded_length..][..text.len()].copy_from_slice(text);
            encoded_length += text.len();
        }
    };
    let mut unpacked_start = 0;
    while packed_mask != 0 {
        let column = packed_mask.trailing_zeros() as usize;
        packed_mask &= packed_mask - 1;
        lengths[column] = 0;
        let field = fields.locate_field(column);
        append_text(&fields.text[unpacked_start..field.start]);
        unpacked_start = field.end;
    }
    append_text(&fields.text[unpacked_start..]);
    fields.len() + encoded_length
}
