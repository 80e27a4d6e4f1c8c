//! The best designs by one score, with ties.

/// The designs with the best score.
#[derive(Debug, Clone, PartialEq)]
pub struct DesignRanking {
    /// The indices of the designs that are tied for the best score.
    pub leader_indices: Vec<usize>,
    pub best_score: f64,
    /// The best score of the other designs, if there are any.
    pub next_score: Option<f64>,
}

impl DesignRanking {
    /// The lowest score is best. `tolerance` is relative for scores above 1, and absolute below.
    pub(super) fn from_lowest(scores: impl Iterator<Item = f64> + Clone, tolerance: f64) -> Self {
        let best_score = scores.clone().fold(f64::INFINITY, f64::min);
        let tie_limit = best_score + tolerance * best_score.abs().max(1.0);
        let mut ranking = Self {
            leader_indices: Vec::new(),
            best_score,
            next_score: None,
        };
        for (index, score) in scores.enumerate() {
            if score <= tie_limit {
                ranking.leader_indices.push(index);
            } else {
                ranking.next_score = Some(ranking.next_score.map_or(score, |next_score| next_score.min(score)));
            }
        }
        ranking
    }

    /// As [`Self::from_lowest`], where the highest score is best.
    pub(super) fn from_highest(scores: impl Iterator<Item = f64> + Clone, tolerance: f64) -> Self {
        let negated = Self::from_lowest(scores.map(|score| -score), tolerance);
        Self {
            leader_indices: negated.leader_indices,
            best_score: -negated.best_score,
            next_score: negated.next_score.map(|score| -score),
        }
    }

    pub fn shares_leader_with(&self, other: &Self) -> bool {
        self.leader_indices
            .iter()
            .any(|index| other.leader_indices.contains(index))
    }
}
