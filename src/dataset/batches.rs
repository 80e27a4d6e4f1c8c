//! Splits passes over many rows into short calls, because a browser optimizes a function only between calls.

use std::ops::Range;

/// A few microseconds of work. It is no power of two, so that arrays of this length fall in different cache sets.
pub(super) const BATCH_ROW_COUNT: usize = 200;

pub(super) fn split_into_batches(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = rows.end;
    rows.step_by(BATCH_ROW_COUNT)
        .map(move |start| start..end.min(start + BATCH_ROW_COUNT))
}

/// The `rows` that satisfy `predicate`, which should hold for few.
pub(super) fn filter_in_batches(
    mut rows: Range<usize>,
    predicate: impl Fn(usize) -> bool,
) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let row = find_in_batches(rows.clone(), &predicate)?;
        rows.start = row + 1;
        Some(row)
    })
}

// Inlined, this loop would have the browser optimize its large callers, ahead of the code that needs it.
#[inline(never)]
fn find_in_batches(rows: Range<usize>, predicate: &impl Fn(usize) -> bool) -> Option<usize> {
    split_into_batches(rows).find_map(|batch| find_in_batch(batch, predicate))
}

#[inline(never)]
fn find_in_batch(mut batch: Range<usize>, predicate: &impl Fn(usize) -> bool) -> Option<usize> {
    batch.find(|&row| predicate(row))
}
