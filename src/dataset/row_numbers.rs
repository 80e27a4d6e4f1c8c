//! Maps the index of a stored row to its number in the file, in little memory if few rows were skipped.

/// Consecutive rows with consecutive numbers.
#[derive(Debug, Clone, Copy)]
struct Run {
    first_row: u32,
    first_number: u32,
}

#[derive(Debug, Default)]
pub(super) struct RowNumbers {
    runs: Vec<Run>,
}

impl RowNumbers {
    /// Records the number of `row`, and so of the rows after it until the next call. `row` ascends from 0.
    #[inline]
    pub fn set_from(&mut self, row: usize, number: u32) {
        let first_row = row as u32;
        let continues_run = |run: &Run| number - run.first_number == first_row - run.first_row;
        if !self.runs.last().is_some_and(continues_run) {
            self.runs.push(Run {
                first_row,
                first_number: number,
            });
        }
    }

    /// Records the `numbers`, which ascend, of the rows from `first_row` on.
    #[inline]
    pub fn extend(
        &mut self,
        first_row: usize,
        numbers: impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + Clone,
    ) {
        let span = numbers.clone().next().zip(numbers.clone().next_back());
        let is_one_run = span.is_some_and(|(first, last)| (last - first) as usize + 1 == numbers.len());
        let recorded_count = if is_one_run { 1 } else { numbers.len() };
        for (row, number) in (first_row..).zip(numbers.take(recorded_count)) {
            self.set_from(row, number);
        }
    }

    pub fn get(&self, row: usize) -> u32 {
        let run = self.runs[self.runs.partition_point(|run| run.first_row as usize <= row) - 1];
        run.first_number + (row as u32 - run.first_row)
    }

    /// The numbers that remain once `removed_rows`, which ascend, are removed.
    pub fn remove_rows(&self, removed_rows: &[usize]) -> Self {
        let mut run_starts: Vec<usize> = self.runs.iter().map(|run| run.first_row as usize).collect();
        run_starts.extend(removed_rows.iter().map(|row| row + 1));
        run_starts.sort_unstable();
        let mut remaining = Self::default();
        for row in run_starts {
            if let Err(earlier_removed_count) = removed_rows.binary_search(&row) {
                remaining.set_from(row - earlier_removed_count, self.get(row));
            }
        }
        remaining
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::random::create_seeded_rng;

    #[test]
    fn numbers_match_a_plain_list_after_removals() {
        let mut rng = create_seeded_rng(1, &[]);
        for _ in 0..200 {
            let mut expected: Vec<u32> = (1..60).filter(|_| rng.random_bool(0.7)).collect();
            let mut numbers = RowNumbers::default();
            for (row, &number) in expected.iter().enumerate() {
                numbers.set_from(row, number);
            }
            for _ in 0..3 {
                let removed_rows: Vec<usize> = (0..expected.len()).filter(|_| rng.random_bool(0.3)).collect();
                numbers = numbers.remove_rows(&removed_rows);
                for &row in removed_rows.iter().rev() {
                    expected.remove(row);
                }
                let actual: Vec<u32> = (0..expected.len()).map(|row| numbers.get(row)).collect();
                assert_eq!(actual, expected);
            }
        }
    }
}
