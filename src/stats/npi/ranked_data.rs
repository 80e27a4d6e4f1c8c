//! The data of a rank test, reduced to counts at each distinct value.
//!
//! Both tests sum the midranks of one side: the positive differences by absolute value, or the first group. Statistics
//! are doubled, so that they are integers under ties.

/// The two rank tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum RankDesign {
    SignedRank,
    MannWhitney,
}

/// The observations that share one value.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct TieGroup {
    /// Positive differences, or members of the first group.
    pub first: u32,
    /// The other differences, or members of the second group.
    pub second: u32,
}

impl TieGroup {
    pub fn size(self) -> u64 {
        u64::from(self.first + self.second)
    }
}

/// The tie group and the side of one value.
#[derive(Debug, Clone, Copy)]
pub(super) struct RankPosition {
    group_index: u32,
    pub is_first: bool,
}

impl RankPosition {
    #[inline]
    pub fn add_count(self, groups: &mut [TieGroup], count: u32) {
        let group = &mut groups[self.group_index as usize];
        group.first += count * u32::from(self.is_first);
        group.second += count * u32::from(!self.is_first);
    }
}

#[derive(Debug, Clone)]
pub(super) struct RankedData {
    pub design: RankDesign,
    /// Ascending. The first is for 0 (signed rank) or −∞ (Mann-Whitney), and the last for ∞; both may be empty.
    pub groups: Vec<TieGroup>,
    /// For each sample, the positions of −∞, of its values in ascending order, and of ∞.
    pub edges: Vec<Vec<RankPosition>>,
}

impl RankedData {
    /// `samples` holds the sorted differences, or the two sorted groups. No value is NaN or −0.
    pub fn new(design: RankDesign, samples: &[Vec<f64>]) -> Self {
        let is_signed = design == RankDesign::SignedRank;
        let to_key = |value: f64| if is_signed { value.abs() } else { value };
        let mut keys: Vec<f64> = samples.iter().flatten().copied().map(to_key).collect();
        keys.extend([if is_signed { 0.0 } else { f64::NEG_INFINITY }, f64::INFINITY]);
        keys.sort_unstable_by(f64::total_cmp);
        keys.dedup();

        let mut groups = vec![TieGroup::default(); keys.len()];
        let mut edges = Vec::new();
        for (sample_index, sample) in samples.iter().enumerate() {
            let find_position = |value: f64| RankPosition {
                group_index: keys.partition_point(|&key| key < to_key(value)) as u32,
                is_first: if is_signed { value > 0.0 } else { sample_index == 0 },
            };
            let mut positions = vec![find_position(f64::NEG_INFINITY)];
            for &value in sample {
                let position = find_position(value);
                position.add_count(&mut groups, 1);
                positions.push(position);
            }
            positions.push(find_position(f64::INFINITY));
            edges.push(positions);
        }
        Self { design, groups, edges }
    }

    /// Whether a difference is 0, or a value occurs on both sides.
    pub fn has_ties_across_sides(&self) -> bool {
        self.groups[0].size() > 0 || self.groups.iter().any(|group| group.first > 0 && group.second > 0)
    }

    /// The observed tie groups, plus the infinite value that each sample's urn holds at the given extreme.
    pub fn create_urn_groups(&self, is_maximum: bool) -> Vec<TieGroup> {
        let mut groups = self.groups.clone();
        for (sample_index, edges) in self.edges.iter().enumerate() {
            let is_high = is_maximum == (sample_index == 0);
            let edge_index = if is_high { edges.len() - 1 } else { 0 };
            edges[edge_index].add_count(&mut groups, 1);
        }
        groups
    }
}

impl RankDesign {
    /// 2W or 2U. A tie counts ½, and zeros keep their ranks (Pratt 1959), half of which count as positive.
    pub fn compute_statistic(self, groups: &[TieGroup]) -> u64 {
        let mut doubled_rank_sum = 0;
        let mut preceding_count = 0;
        let mut first_count = 0;
        for group in groups {
            doubled_rank_sum += u64::from(group.first) * (2 * preceding_count + group.size() + 1);
            preceding_count += group.size();
            first_count += u64::from(group.first);
        }
        match self {
            Self::SignedRank => doubled_rank_sum + groups[0].size() * (groups[0].size() + 1) / 2,
            Self::MannWhitney => doubled_rank_sum - first_count * (first_count + 1),
        }
    }
}
