//! Ways to choose a cut-point: by ESS, by one rate subject to a minimum of the other, or in advance.

use std::ops::Range;

use super::cutpoint::ClassCounts;
use super::{Cut, Direction, Scores};
use crate::stats::Probability;

/// Keeps a count such as 0.7 × 10 from being rounded up to 8.
const COUNT_TOLERANCE: f64 = 1e-9;
/// The objective of a cut that violates the criterion's constraint.
pub(super) const INFEASIBLE: i64 = i64::MIN;

/// What a search for a cut-point maximises.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CutCriterion {
    /// ESS, which is Youden's J.
    Ess,
    /// Sensitivity, among the cuts with at least this specificity. The higher specificity breaks a tie.
    SensitivityAtSpecificity(Probability),
    /// Specificity, among the cuts with at least this sensitivity. The higher sensitivity breaks a tie.
    SpecificityAtSensitivity(Probability),
}

/// The side of a fixed cut-point that an equal score is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EqualScoreSide {
    /// With the lower scores.
    Below,
    /// With the higher scores.
    Above,
}

/// A criterion as a linear function of the correctly classified cases. It is an integer, so ties are exact.
#[derive(Debug, Clone, Copy)]
pub(super) struct CutObjective {
    totals: ClassCounts,
    true_negative_weight: i64,
    true_positive_weight: i64,
    min_correct: ClassCounts,
}

impl CutObjective {
    pub fn new(criterion: CutCriterion, totals: ClassCounts) -> Self {
        let count_required =
            |rate: Probability, total: u32| (rate.get() * f64::from(total) - COUNT_TOLERANCE).ceil() as u32;
        let mut objective = Self {
            totals,
            true_negative_weight: totals.positive.into(),
            true_positive_weight: totals.negative.into(),
            min_correct: ClassCounts::default(),
        };
        // One case of the maximised class outweighs the whole of the other class.
        match criterion {
            CutCriterion::Ess => {}
            CutCriterion::SensitivityAtSpecificity(specificity) => {
                objective.true_negative_weight = 1;
                objective.true_positive_weight += 1;
                objective.min_correct.negative = count_required(specificity, totals.negative);
            }
            CutCriterion::SpecificityAtSensitivity(sensitivity) => {
                objective.true_negative_weight += 1;
                objective.true_positive_weight = 1;
                objective.min_correct.positive = count_required(sensitivity, totals.positive);
            }
        }
        objective
    }

    /// The objective of the cut that has the cases `below` under it, or [`INFEASIBLE`].
    #[inline(always)]
    pub fn evaluate(&self, below: ClassCounts, direction: Direction) -> i64 {
        let correct = match direction {
            Direction::Above => ClassCounts {
                negative: below.negative,
                positive: self.totals.positive - below.positive,
            },
            Direction::Below => ClassCounts {
                negative: self.totals.negative - below.negative,
                positive: below.positive,
            },
        };
        if correct.negative < self.min_correct.negative || correct.positive < self.min_correct.positive {
            return INFEASIBLE;
        }
        self.true_negative_weight * i64::from(correct.negative)
            + self.true_positive_weight * i64::from(correct.positive)
    }
}

/// A cut with its index among the cuts, and its objective.
#[derive(Debug, Clone, Copy)]
pub(super) struct CutCandidate {
    pub index: usize,
    pub direction: Direction,
    objective: i64,
}

impl Scores {
    /// The best of the cuts at `indices`, given the cases below each. The lowest wins a tie, and then "above".
    #[inline(always)]
    pub(super) fn search_cuts(
        &self,
        objective: CutObjective,
        indices: Range<usize>,
        count_below: impl Fn(usize) -> ClassCounts,
    ) -> Option<CutCandidate> {
        let searches_above = self.signs.contains(&1);
        let searches_below = self.signs.contains(&-1);
        let mut best = CutCandidate {
            index: 0,
            direction: Direction::Above,
            objective: INFEASIBLE,
        };
        for index in indices {
            let below = count_below(index);
            let mut try_direction = |direction: Direction| {
                let objective = objective.evaluate(below, direction);
                if objective > best.objective {
                    best = CutCandidate {
                        index,
                        direction,
                        objective,
                    };
                }
            };
            if searches_above {
                try_direction(Direction::Above);
            }
            if searches_below {
                try_direction(Direction::Below);
            }
        }
        Some(best).filter(|best| best.objective != INFEASIBLE)
    }

    /// The best cut by `criterion`, followed by those that tie with it on ESS or on the maximised rate, in ascending order.
    ///
    /// It is empty if no cut between two scores meets the constraint.
    pub fn find_best_cuts(&self, criterion: CutCriterion) -> Vec<Cut> {
        let objective = CutObjective::new(criterion, self.totals);
        let Some(best) = self.search_cuts(objective, 0..self.cut_count(), |index| self.cumulative_counts[index]) else {
            return Vec::new();
        };
        let get_maximised = |cut: Cut| match criterion {
            CutCriterion::Ess => cut.table.ess(),
            CutCriterion::SensitivityAtSpecificity(_) => cut.table.sensitivity(),
            CutCriterion::SpecificityAtSensitivity(_) => cut.table.specificity(),
        };
        let best_cut = self.cut(best.index, best.direction);
        let mut cuts = vec![best_cut];
        for index in 0..self.cut_count() {
            for &sign in self.signs {
                let direction = if sign > 0 { Direction::Above } else { Direction::Below };
                let cut = self.cut(index, direction);
                let is_feasible = objective.evaluate(self.cumulative_counts[index], direction) != INFEASIBLE;
                if is_feasible && cut != best_cut && get_maximised(cut) == get_maximised(best_cut) {
                    cuts.push(cut);
                }
            }
        }
        cuts
    }

    /// Classifies the cases at `point`, which may lie anywhere. The direction is that of [`Self::best`].
    pub fn apply_cut(&self, point: f64, equal_side: EqualScoreSide) -> Cut {
        let score_count_below = self.values.partition_point(|&score| match equal_side {
            EqualScoreSide::Below => score <= point,
            EqualScoreSide::Above => score < point,
        });
        let last_index = score_count_below.checked_sub(1);
        let below = last_index.map_or_default(|index| self.cumulative_counts[index]);
        self.build_cut(point, below, self.best().direction)
    }

    /// The index of the cut between the two scores that enclose `point`, or else of the nearest cut.
    pub fn find_cut_index(&self, point: f64) -> usize {
        let score_count_below = self.values.partition_point(|&score| score <= point);
        score_count_below.saturating_sub(1).min(self.cut_count() - 1)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::random::SeededRng;
    use crate::stats::testing::{for_each_seed, to_probability};

    fn generate_scores(rng: &mut SeededRng) -> Option<Scores> {
        let mut generate_class = || -> Vec<f64> {
            (0..rng.random_range(1..12))
                .map(|_| f64::from(rng.random_range(0..9)))
                .collect()
        };
        Scores::new(generate_class(), generate_class(), None).ok()
    }

    fn list_cuts(scores: &Scores) -> Vec<Cut> {
        (0..scores.cut_count())
            .flat_map(|index| [Direction::Above, Direction::Below].map(|direction| scores.cut(index, direction)))
            .collect()
    }

    #[test]
    fn the_ess_criterion_lists_every_cut_with_the_best_ess() {
        for_each_seed(300, |rng| {
            let Some(scores) = generate_scores(rng) else { return };
            let mut expected = list_cuts(&scores);
            expected.retain(|cut| cut.table.ess() == scores.best().table.ess());
            assert_eq!(scores.find_best_cuts(CutCriterion::Ess), expected);
        });
    }

    #[test]
    fn a_constrained_criterion_matches_exhaustive_search() {
        for_each_seed(600, |rng| {
            let Some(scores) = generate_scores(rng) else { return };
            let min_rate = f64::from(rng.random_range(1..=10)) / 10.0;
            let maximises_sensitivity = rng.random_bool(0.5);
            // The maximised rate, and then the constrained one.
            let get_rates = |cut: &Cut| {
                let mut rates = [cut.table.specificity(), cut.table.sensitivity()];
                rates.rotate_left(usize::from(maximises_sensitivity));
                rates
            };
            let criterion = if maximises_sensitivity {
                CutCriterion::SensitivityAtSpecificity(to_probability(min_rate))
            } else {
                CutCriterion::SpecificityAtSensitivity(to_probability(min_rate))
            };
            let mut expected: Vec<[f64; 2]> = list_cuts(&scores).iter().map(get_rates).collect();
            expected.retain(|rates| rates[1] >= min_rate);
            expected.sort_by(|a, b| b.partial_cmp(a).unwrap());
            let actual = scores.find_best_cuts(criterion);
            assert_eq!(actual.first().map(get_rates), expected.first().copied());
            assert_eq!(
                actual.len(),
                expected.iter().filter(|rates| rates[0] == expected[0][0]).count()
            );
        });
    }

    #[test]
    fn a_fixed_cut_does_not_reverse_the_direction_of_the_score() {
        // Above 0.5 lie all negatives and only three positives, but the positives have the higher scores overall.
        let scores = Scores::new(vec![1.0, 2.0, 3.0], vec![0.0, 4.0, 5.0, 6.0], None).unwrap();
        let cut = scores.apply_cut(0.5, EqualScoreSide::Below);
        assert_eq!((cut.direction, cut.table.cells()), (Direction::Above, [0, 3, 1, 3]));
    }

    #[test]
    fn a_fixed_cut_puts_an_equal_score_on_the_given_side() {
        let scores = Scores::new(vec![1.0, 2.0, 3.0], vec![3.0, 4.0], None).unwrap();
        assert_eq!(scores.apply_cut(3.0, EqualScoreSide::Below).table.cells(), [3, 0, 1, 1]);
        assert_eq!(scores.apply_cut(3.0, EqualScoreSide::Above).table.cells(), [2, 1, 0, 2]);
        assert_eq!(scores.apply_cut(0.0, EqualScoreSide::Below).table.cells(), [0, 3, 0, 2]);
    }
}
