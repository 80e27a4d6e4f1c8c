//! The cut-point on a score that gives the best ESS, in O(n log n).

mod leave_one_out;

use std::cmp::Reverse;

use super::Confusion;
use crate::stats::Error;

/// The side of a cut-point that is predicted positive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Scores above the cut-point.
    Above,
    /// Scores at or below the cut-point.
    Below,
}

/// A cut-point with the classification that it gives.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cut {
    /// The cut-point. A search puts it midway between two neighbouring scores.
    pub point: f64,
    /// The side that is predicted positive.
    pub direction: Direction,
    /// The resulting classification.
    pub table: Confusion,
}

/// The cases that have one score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScoreFrequency {
    /// The score.
    pub score: f64,
    /// The actual negatives that have it.
    pub negative_count: u32,
    /// The actual positives that have it.
    pub positive_count: u32,
}

/// A number of cases of each actual class.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ClassCounts {
    pub negative: u32,
    pub positive: u32,
}

impl ClassCounts {
    pub fn total(self) -> u32 {
        self.negative + self.positive
    }

    /// The ESS of predicting these cases negative and the rest of `totals` positive, times the product of the class
    /// sizes over 100. It is an integer, so ties are exact.
    pub fn compute_scaled_ess(self, totals: Self) -> i64 {
        i64::from(self.negative) * i64::from(totals.positive) - i64::from(self.positive) * i64::from(totals.negative)
    }
}

/// Orders the candidate cuts so that the best is the maximum. The fields are compared in turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CutRank {
    scaled_ess: i64,
    index: Reverse<u32>,
    /// +1 for [`Direction::Above`] and −1 for [`Direction::Below`].
    sign: i32,
}

impl CutRank {
    /// The maximum of no cuts.
    const MIN: Self = Self {
        scaled_ess: i64::MIN,
        index: Reverse(0),
        sign: 0,
    };

    fn index(self) -> usize {
        self.index.0 as usize
    }

    fn direction(self) -> Direction {
        if self.sign > 0 {
            Direction::Above
        } else {
            Direction::Below
        }
    }
}

/// Cases of two classes in the order of their scores.
///
/// Of cuts with equal ESS, the lowest wins, and then [`Direction::Above`].
///
/// ```
/// use reprise::stats::novometric::Scores;
/// let scores = Scores::new(vec![1.0, 2.0, 4.0], vec![3.0, 5.0, 6.0], None)?;
/// assert_eq!(scores.best().point, 2.5);
/// assert_eq!(scores.best().table.cells(), [2, 1, 0, 3]);
/// # Ok::<(), reprise::stats::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Scores {
    /// The distinct scores, ascending. Cut k lies between score k and the next.
    pub(super) values: Vec<f64>,
    /// The cases up to and including each score.
    pub(super) cumulative_counts: Vec<ClassCounts>,
    pub(super) totals: ClassCounts,
    /// The directions searched, as +1 for above and −1 for below.
    pub(super) signs: &'static [i64],
}

impl Scores {
    /// Sorts the finite scores of the actual `negatives` and `positives`. With no `direction`, both are searched.
    ///
    /// # Errors
    ///
    /// - [`Error::EmptyClass`] if `negatives` or `positives` is empty.
    /// - [`Error::ConstantScore`] if all scores are equal.
    pub fn new(mut negatives: Vec<f64>, mut positives: Vec<f64>, direction: Option<Direction>) -> Result<Self, Error> {
        if negatives.is_empty() || positives.is_empty() {
            return Err(Error::EmptyClass {
                negative_count: negatives.len() as u64,
                positive_count: positives.len() as u64,
            });
        }
        negatives.sort_unstable_by(f64::total_cmp);
        positives.sort_unstable_by(f64::total_cmp);
        let mut values = Vec::new();
        let mut cumulative_counts = Vec::new();
        let mut totals = ClassCounts::default();
        loop {
            let remaining_negatives = &negatives[totals.negative as usize..];
            let remaining_positives = &positives[totals.positive as usize..];
            let candidates = remaining_negatives
                .first()
                .into_iter()
                .chain(remaining_positives.first());
            let Some(value) = candidates.copied().min_by(f64::total_cmp) else {
                break;
            };
            totals.negative += count_leading_ties(remaining_negatives, value);
            totals.positive += count_leading_ties(remaining_positives, value);
            values.push(value);
            cumulative_counts.push(totals);
        }
        if let [score] = values[..] {
            return Err(Error::ConstantScore { score });
        }
        let signs: &[i64] = match direction {
            None => &[1, -1],
            Some(Direction::Above) => &[1],
            Some(Direction::Below) => &[-1],
        };
        Ok(Self {
            values,
            cumulative_counts,
            totals,
            signs,
        })
    }

    /// The number of possible cut-points, which is one fewer than the distinct scores.
    pub fn cut_count(&self) -> usize {
        self.values.len() - 1
    }

    /// The cut at `index`, counted from the lowest.
    ///
    /// # Panics
    ///
    /// If `index` is not below [`Scores::cut_count`].
    pub fn cut(&self, index: usize, direction: Direction) -> Cut {
        let point = self.values[index].midpoint(self.values[index + 1]);
        self.build_cut(point, self.cumulative_counts[index], direction)
    }

    /// Each distinct score with its cases, in ascending order.
    pub fn iter_frequencies(&self) -> impl Iterator<Item = ScoreFrequency> {
        let mut previous = ClassCounts::default();
        self.values
            .iter()
            .zip(&self.cumulative_counts)
            .map(move |(&score, &counts)| {
                let below = std::mem::replace(&mut previous, counts);
                ScoreFrequency {
                    score,
                    negative_count: counts.negative - below.negative,
                    positive_count: counts.positive - below.positive,
                }
            })
    }

    pub(super) fn build_cut(&self, point: f64, below: ClassCounts, direction: Direction) -> Cut {
        let above = ClassCounts {
            negative: self.totals.negative - below.negative,
            positive: self.totals.positive - below.positive,
        };
        let cells = match direction {
            Direction::Above => [below.negative, above.negative, below.positive, above.positive],
            Direction::Below => [above.negative, below.negative, above.positive, below.positive],
        };
        Cut {
            point,
            direction,
            table: Confusion::new(cells.map(u64::from)).expect("both classes have cases"),
        }
    }

    /// The cut with the highest ESS.
    pub fn best(&self) -> Cut {
        let rank = self.find_best_rank();
        self.cut(rank.index(), rank.direction())
    }

    /// The index of [`Scores::best`].
    pub fn best_index(&self) -> usize {
        self.find_best_rank().index()
    }

    /// The number of cut-points that reach the highest ESS, including [`Scores::best`].
    pub fn tie_count(&self) -> usize {
        let max_scaled_ess = self.find_max_scaled_ess();
        (0..self.cut_count())
            .filter(|&index| self.rank_cut(index, self.totals, 0).scaled_ess == max_scaled_ess)
            .count()
    }

    pub(super) fn find_max_scaled_ess(&self) -> i64 {
        self.find_best_rank().scaled_ess
    }

    fn find_best_rank(&self) -> CutRank {
        (0..self.cut_count())
            .map(|index| self.rank_cut(index, self.totals, 0))
            .max()
            .unwrap_or(CutRank::MIN)
    }

    /// Ranks the cut at `index` in its better direction, with `shift` added to its scaled ESS for "above".
    fn rank_cut(&self, index: usize, totals: ClassCounts, shift: i64) -> CutRank {
        let scaled_ess = self.cumulative_counts[index].compute_scaled_ess(totals) + shift;
        let to_rank = |&sign: &i64| CutRank {
            scaled_ess: sign * scaled_ess,
            index: Reverse(index as u32),
            sign: sign as i32,
        };
        self.signs.iter().map(to_rank).max().unwrap_or(CutRank::MIN)
    }
}

/// Counts the leading `scores` that equal `value`. NaN counts as a tie, so that the merge always advances.
fn count_leading_ties(scores: &[f64], value: f64) -> u32 {
    scores
        .iter()
        .take_while(|&&score| score == value || score.is_nan())
        .count() as u32
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::random::SeededRng;
    use crate::stats::testing::for_each_seed;

    #[derive(Debug, Clone, Copy)]
    struct ScoredCase {
        score: f64,
        is_positive: bool,
    }

    #[derive(Debug, Clone, Copy, PartialEq)]
    struct CutRule {
        point: f64,
        direction: Direction,
    }

    impl CutRule {
        fn predicts_positive(self, case: &ScoredCase) -> bool {
            (case.score > self.point) == (self.direction == Direction::Above)
        }
    }

    /// Each class has at least two cases.
    fn generate_cases(rng: &mut SeededRng) -> Vec<ScoredCase> {
        let score_count = [2, 4, 12, 1000][rng.random_range(0..4)];
        (0..rng.random_range(4..22))
            .map(|index| ScoredCase {
                score: f64::from(rng.random_range(0..score_count)),
                is_positive: if index < 4 { index < 2 } else { rng.random() },
            })
            .collect()
    }

    fn generate_direction(rng: &mut SeededRng) -> Option<Direction> {
        [None, None, Some(Direction::Above), Some(Direction::Below)][rng.random_range(0..4)]
    }

    fn create_scores(cases: &[ScoredCase], direction: Option<Direction>) -> Option<Scores> {
        let select_scores = |is_positive| {
            cases
                .iter()
                .filter(|case| case.is_positive == is_positive)
                .map(|case| case.score)
                .collect()
        };
        Scores::new(select_scores(false), select_scores(true), direction).ok()
    }

    fn compute_class_accuracy(cases: &[ScoredCase], rule: CutRule, is_positive: bool) -> f64 {
        let class = cases.iter().filter(|case| case.is_positive == is_positive);
        let correct_count = class
            .clone()
            .filter(|case| rule.predicts_positive(case) == is_positive)
            .count();
        correct_count as f64 / class.count() as f64
    }

    /// The first best rule, by trying each in turn.
    fn search_exhaustively(cases: &[ScoredCase], required_direction: Option<Direction>) -> Option<CutRule> {
        const TIE_TOLERANCE: f64 = 1e-12;
        let mut values: Vec<f64> = cases.iter().map(|case| case.score).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let mut best_rule = None;
        let mut best_accuracy = f64::NEG_INFINITY;
        for pair in values.windows(2) {
            for direction in [Direction::Above, Direction::Below] {
                let rule = CutRule {
                    point: (pair[0] + pair[1]) / 2.0,
                    direction,
                };
                let accuracy = compute_class_accuracy(cases, rule, true) + compute_class_accuracy(cases, rule, false);
                let is_allowed = required_direction.is_none_or(|required| required == direction);
                if is_allowed && accuracy > best_accuracy + TIE_TOLERANCE {
                    best_rule = Some(rule);
                    best_accuracy = accuracy;
                }
            }
        }
        best_rule
    }

    #[test]
    fn best_cut_matches_exhaustive_search() {
        for_each_seed(1500, |rng| {
            let cases = generate_cases(rng);
            let direction = generate_direction(rng);
            let best_cut = create_scores(&cases, direction).map(|scores| scores.best());
            let rule = best_cut.map(|cut| CutRule {
                point: cut.point,
                direction: cut.direction,
            });
            assert_eq!(rule, search_exhaustively(&cases, direction), "{cases:?}");
        });
    }

    #[test]
    fn leave_one_out_matches_exhaustive_search() {
        for_each_seed(1500, |rng| {
            let cases = generate_cases(rng);
            let direction = generate_direction(rng);
            let Some(scores) = create_scores(&cases, direction) else {
                return;
            };
            let mut expected_cells = [0; 4];
            for (index, case) in cases.iter().enumerate() {
                let other_cases = [&cases[..index], &cases[index + 1..]].concat();
                let rule = search_exhaustively(&other_cases, direction);
                let is_predicted_positive = rule.map_or(!case.is_positive, |rule| rule.predicts_positive(case));
                expected_cells[2 * usize::from(case.is_positive) + usize::from(is_predicted_positive)] += 1;
            }
            assert_eq!(scores.leave_one_out().unwrap().cells(), expected_cells, "{cases:?}");
        });
    }
}
