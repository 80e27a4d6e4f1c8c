//! A vector of optional elements in which an absent one takes two bits, with access in constant time.

const GROUP_LENGTH: usize = u64::BITS as usize;

#[derive(Debug, Clone, Copy)]
struct Group {
    /// A bit for each present element.
    mask: u64,
    /// The number of present elements in the earlier groups.
    preceding_count: usize,
}

#[derive(Debug)]
pub(super) struct SparseVec<T> {
    present: Vec<T>,
    groups: Vec<Group>,
    length: usize,
}

impl<T> Default for SparseVec<T> {
    fn default() -> Self {
        Self {
            present: Vec::new(),
            groups: Vec::new(),
            length: 0,
        }
    }
}

impl<T: Copy> SparseVec<T> {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_dense(&self) -> bool {
        self.present.len() == self.length
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<T> {
        if self.is_dense() {
            return Some(self.present[index]);
        }
        self.is_present(index)
            .then(|| self.present[self.count_present_before(index)])
    }

    /// The words whose bits tell which elements are present.
    pub fn iter_masks(&self) -> impl Iterator<Item = u64> {
        self.groups.iter().map(|group| group.mask)
    }

    pub fn reserve(&mut self, additional_count: usize) {
        self.present.reserve(additional_count);
    }

    pub fn capacity(&self) -> usize {
        self.present.capacity()
    }

    #[inline]
    pub fn extend_present(&mut self, elements: impl Iterator<Item = T>) {
        let previous_count = self.present.len();
        self.present.extend(elements);
        self.push_bits(self.present.len() - previous_count, |_| u64::MAX);
    }

    pub fn extend_absent(&mut self, count: usize) {
        self.push_bits(count, |_| 0);
    }

    pub fn truncate(&mut self, length: usize) {
        if length >= self.length {
            return;
        }
        self.present.truncate(self.count_present_before(length));
        self.groups.truncate(length / GROUP_LENGTH + 1);
        self.groups[length / GROUP_LENGTH].mask &= get_low_bits(length % GROUP_LENGTH);
        self.length = length;
    }

    /// Removes the elements at `indices`, which ascend.
    pub fn remove(&mut self, indices: &[usize]) {
        let present_indices: Vec<usize> = indices
            .iter()
            .filter(|&&index| self.is_present(index))
            .map(|&index| self.count_present_before(index))
            .collect();
        let mut previous = std::mem::take(self);
        self.present = std::mem::take(&mut previous.present);
        remove_elements(&mut self.present, &present_indices);
        let mut run_start = 0;
        for run_end in indices.iter().copied().chain([previous.length]) {
            self.push_bits(run_end - run_start, |offset| previous.read_bits(run_start + offset));
            run_start = run_end + 1;
        }
    }

    #[inline(always)]
    fn is_present(&self, index: usize) -> bool {
        self.groups[index / GROUP_LENGTH].mask >> (index % GROUP_LENGTH) & 1 == 1
    }

    #[inline(always)]
    fn count_present_before(&self, index: usize) -> usize {
        let group = self.groups[index / GROUP_LENGTH];
        group.preceding_count + (group.mask & get_low_bits(index % GROUP_LENGTH)).count_ones() as usize
    }

    /// The bits of the elements from `index` on.
    fn read_bits(&self, index: usize) -> u64 {
        let get_mask = |group_index: usize| self.groups.get(group_index).map_or(0, |group| group.mask);
        let (group_index, shift) = (index / GROUP_LENGTH, (index % GROUP_LENGTH) as u32);
        get_mask(group_index) >> shift | get_mask(group_index + 1).unbounded_shl(u64::BITS - shift)
    }

    /// Appends `count` bits. `get_bits` returns those from an offset on.
    fn push_bits(&mut self, count: usize, get_bits: impl Fn(usize) -> u64) {
        let mut offset = 0;
        while offset < count {
            let (group_index, shift) = (self.length / GROUP_LENGTH, self.length % GROUP_LENGTH);
            if group_index == self.groups.len() {
                let count_present = |group: &Group| group.preceding_count + group.mask.count_ones() as usize;
                self.groups.push(Group {
                    mask: 0,
                    preceding_count: self.groups.last().map_or(0, count_present),
                });
            }
            let bit_count = (count - offset).min(GROUP_LENGTH - shift);
            self.groups[group_index].mask |= (get_bits(offset) & get_low_bits(bit_count)) << shift;
            self.length += bit_count;
            offset += bit_count;
        }
    }
}

#[inline(always)]
fn get_low_bits(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}

/// Removes the elements at `indices`, which ascend, by moving the runs between them.
pub(super) fn remove_elements<T: Copy>(elements: &mut Vec<T>, indices: &[usize]) {
    for (removed_count, &index) in indices.iter().enumerate() {
        let run_end = indices.get(removed_count + 1).copied().unwrap_or(elements.len());
        elements.copy_within(index + 1..run_end, index - removed_count);
    }
    elements.truncate(elements.len() - indices.len());
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::random::create_seeded_rng;

    #[test]
    fn any_sequence_of_edits_matches_a_plain_vector() {
        let mut rng = create_seeded_rng(1, &[]);
        for _ in 0..200 {
            let mut actual = SparseVec::default();
            let mut expected: Vec<Option<u32>> = Vec::new();
            for _ in 0..20 {
                let count = rng.random_range(0..150_u32) as usize;
                match rng.random_range(0..4_u32) {
                    0 => {
                        let elements: Vec<u32> = (0..count).map(|_| rng.random()).collect();
                        actual.extend_present(elements.iter().copied());
                        expected.extend(elements.into_iter().map(Some));
                    }
                    1 => {
                        actual.extend_absent(count);
                        expected.resize(expected.len() + count, None);
                    }
                    2 => {
                        actual.truncate(2 * count);
                        expected.truncate(2 * count);
                    }
                    _ => {
                        let indices: Vec<usize> = (0..expected.len()).filter(|_| rng.random_bool(0.02)).collect();
                        actual.remove(&indices);
                        for &index in indices.iter().rev() {
                            expected.remove(index);
                        }
                    }
                }
                assert!(
                    (0..actual.len())
                        .map(|index| actual.get(index))
                        .eq(expected.iter().copied())
                );
            }
        }
    }
}
