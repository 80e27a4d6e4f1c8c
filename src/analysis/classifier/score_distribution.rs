//! The distribution of the score in each class.

use crate::stats::novometric::{Cut, EqualScoreSide, ScoreFrequency, Scores};

const BIN_COUNT: f64 = 24.0;
/// Scores on a grid of at most this many steps, such as a rating scale, get one bin each.
const MAX_GRID_STEP_COUNT: f64 = 30.0;
/// Up to this proportion of the cases at each end joins the outermost bin, so that an outlier does not set the scale.
const TAIL_PROPORTION: f64 = 0.02;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScoreBin {
    pub centre: f64,
    /// Of the actual negatives.
    pub negative_proportion: f64,
    /// Of the actual positives.
    pub positive_proportion: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ScoreDistribution {
    /// The bins that have cases, in ascending order.
    pub bins: Vec<ScoreBin>,
    pub bin_width: f64,
    /// The cut-point, moved to the edge of any bin that it would cross.
    pub cut_position: f64,
    /// Whether an outermost bin includes more extreme scores.
    pub has_pooled_tail: bool,
}

/// Bin k runs from `origin` + k × `width`, exclusive, to the next edge.
struct ScoreGrid {
    origin: f64,
    width: f64,
    min_score: f64,
    max_score: f64,
    cut_position: f64,
}

impl ScoreGrid {
    /// Unless the scores lie on a coarse grid, `cut` is an edge, so that no bin straddles it.
    fn new(frequencies: &[ScoreFrequency], cut: Cut) -> Self {
        let min_score = frequencies[0].score;
        let max_score = frequencies[frequencies.len() - 1].score;
        let gaps = frequencies.array_windows().map(|[low, high]| high.score - low.score);
        let min_gap = gaps.fold(f64::INFINITY, f64::min);
        if max_score - min_score <= MAX_GRID_STEP_COUNT * min_gap {
            let (below, above) = frequencies.split_at(frequencies.partition_point(|entry| entry.score <= cut.point));
            let lower_edge = below
                .last()
                .map_or(f64::NEG_INFINITY, |entry| entry.score + min_gap / 2.0);
            let upper_edge = above.first().map_or(f64::INFINITY, |entry| entry.score - min_gap / 2.0);
            return Self {
                cut_position: cut.point.max(lower_edge).min(upper_edge),
                origin: min_score - min_gap / 2.0,
                width: min_gap,
                min_score,
                max_score,
            };
        }
        let tail_count = (TAIL_PROPORTION * cut.table.total() as f64) as u32;
        let mut low = find_tail_score(frequencies.iter(), tail_count)
            .min(cut.point)
            .max(min_score);
        let mut high = find_tail_score(frequencies.iter().rev(), tail_count)
            .max(cut.point)
            .min(max_score);
        if high <= low {
            low = min_score;
            high = max_score;
        }
        Self {
            origin: cut.point.clamp(low, high),
            width: (high - low) / BIN_COUNT,
            min_score: low,
            max_score: high,
            cut_position: cut.point,
        }
    }

    fn find_centre(&self, score: f64) -> f64 {
        let index = ((score.clamp(self.min_score, self.max_score) - self.origin) / self.width).ceil();
        self.origin + (index - 0.5) * self.width
    }
}

/// The score of the first case after `tail_count` others.
fn find_tail_score<'a>(mut frequencies: impl Iterator<Item = &'a ScoreFrequency>, tail_count: u32) -> f64 {
    let mut case_count = 0;
    let frequency = frequencies.find(|frequency| {
        case_count += frequency.negative_count + frequency.positive_count;
        case_count > tail_count
    });
    frequency.expect("the tail has fewer cases than the sample").score
}

impl ScoreDistribution {
    /// `None` if the range of the scores is too large or too small for a double to divide into bins.
    pub fn new(scores: &Scores, mut cut: Cut, equal_side: EqualScoreSide) -> Option<Self> {
        if equal_side == EqualScoreSide::Above {
            cut.point = cut.point.next_down();
        }
        let frequencies: Vec<ScoreFrequency> = scores.iter_frequencies().collect();
        let grid = ScoreGrid::new(&frequencies, cut);
        if !grid.width.is_normal() {
            return None;
        }
        let mut bins = Vec::new();
        for members in frequencies.chunk_by(|a, b| grid.find_centre(a.score) == grid.find_centre(b.score)) {
            let negative_count: u32 = members.iter().map(|member| member.negative_count).sum();
            let positive_count: u32 = members.iter().map(|member| member.positive_count).sum();
            bins.push(ScoreBin {
                centre: grid.find_centre(members[0].score),
                negative_proportion: f64::from(negative_count) / cut.table.negative_count() as f64,
                positive_proportion: f64::from(positive_count) / cut.table.positive_count() as f64,
            });
        }
        Some(Self {
            bins,
            bin_width: grid.width,
            cut_position: grid.cut_position,
            has_pooled_tail: frequencies[0].score < grid.min_score
                || frequencies[frequencies.len() - 1].score > grid.max_score,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cut_passes_beside_the_bars_of_an_equal_score() {
        let scores = Scores::new(vec![1.0, 2.0, 4.0], vec![3.0, 4.0, 5.0], None).unwrap();
        for (equal_side, expected_position) in [(EqualScoreSide::Above, 3.5), (EqualScoreSide::Below, 4.5)] {
            let distribution = ScoreDistribution::new(&scores, scores.apply_cut(4.0, equal_side), equal_side).unwrap();
            assert_eq!(distribution.cut_position, expected_position);
        }
    }
}
