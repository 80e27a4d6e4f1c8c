//! The Fisher–Freeman–Halton test of equal probabilities of a yes (Freeman and Halton 1951).
//!
//! Given the total Y, a table has probability Π C(nₖ, yₖ) / C(N, Y). The p-value sums the tables that are no more
//! likely than the observed one.

use super::Answers;
use crate::stats::LnProbability;
use crate::stats::dist::{Hypergeometric, ln_gamma};
use crate::stats::pace::Pace;
use crate::stats::random::{create_seeded_rng, sample_discrete};

/// Enumerating this many tables takes a few milliseconds.
const MAX_ENUMERATED_TABLE_COUNT: f64 = 1e6;
/// Tables whose log probabilities differ by less than this are tied.
const TIE_TOLERANCE: f64 = 1e-7;
/// Fixed, so that the same table always gives the same p-value.
const SEED: u64 = 1;
/// With 100 groups, this many tables take a few milliseconds.
const DRAWS_PER_YIELD: u64 = 100;

/// A table of two or more groups by two answers.
#[derive(Debug, Clone)]
pub struct FreemanHaltonTest {
    /// In ascending order of size.
    groups: Vec<GroupMargin>,
    /// The total of the rarer answer, which the tables count.
    event_count: u64,
    total_count: u64,
    /// ln Π C(nₖ, yₖ) of the observed table.
    observed_ln_count: f64,
}

#[derive(Debug, Clone)]
struct GroupMargin {
    size: u64,
    /// ln C(size, y) for each possible y.
    ln_counts: Vec<f64>,
}

fn compute_ln_choose(size: u64, count: u64) -> f64 {
    let ln_factorial = |value: u64| ln_gamma(value as f64 + 1.0);
    ln_factorial(size) - (ln_factorial(count) + ln_factorial(size - count))
}

impl FreemanHaltonTest {
    /// The number of random tables behind [`Self::simulate_p_value`].
    pub const DRAW_COUNT: u64 = 99_999;

    /// # Panics
    /// If there are fewer than two `groups`.
    pub fn new(groups: &[Answers]) -> Self {
        assert!(groups.len() >= 2, "groups.len() = {} must be at least 2", groups.len());
        let total_count: u64 = groups.iter().map(|group| group.total()).sum();
        let yes_count: u64 = groups.iter().map(|group| group.yes()).sum();
        let event_count = yes_count.min(total_count - yes_count);
        let mut margins = Vec::new();
        let mut observed_ln_count = 0.0;
        for group in groups {
            let size = group.total();
            let possible_counts = 0..=size.min(event_count);
            let ln_counts = possible_counts.map(|count| compute_ln_choose(size, count)).collect();
            margins.push(GroupMargin { size, ln_counts });
            observed_ln_count += compute_ln_choose(size, group.yes());
        }
        margins.sort_by_key(|margin| margin.size);
        Self {
            groups: margins,
            event_count,
            total_count,
            observed_ln_count,
        }
    }

    /// The exact p-value, or `None` if there may be more than a million tables.
    pub fn enumerate_p_value(&self) -> Option<LnProbability> {
        let free_groups = &self.groups[..self.groups.len() - 1];
        let table_count: f64 = free_groups.iter().map(|group| group.ln_counts.len() as f64).product();
        if table_count > MAX_ENUMERATED_TABLE_COUNT {
            return None;
        }
        let relative_sum = sum_unlikely_tables(&self.groups, self.event_count as usize, -self.observed_ln_count);
        let ln_observed = self.observed_ln_count - compute_ln_choose(self.total_count, self.event_count);
        Some(LnProbability::from_ln((ln_observed + relative_sum.ln()).min(0.0)))
    }

    /// The Monte Carlo p-value, (1 + hits)/(1 + [`Self::DRAW_COUNT`]), from a fixed seed.
    pub async fn simulate_p_value(&self, pace: &impl Pace) -> LnProbability {
        let mut rng = create_seeded_rng(SEED, &[]);
        let mut hit_count = 0_u64;
        for draw_index in 0..Self::DRAW_COUNT {
            if draw_index % DRAWS_PER_YIELD == 0 {
                pace.yield_progress(draw_index as f64 / Self::DRAW_COUNT as f64).await;
            }
            let mut event_count = self.event_count;
            let mut total_count = self.total_count;
            let mut ln_count = 0.0;
            for group in &self.groups {
                let distribution = Hypergeometric::new(event_count, total_count - event_count, group.size)
                    .expect("the remaining total includes this group");
                let count = sample_discrete(&mut rng, &distribution);
                ln_count += group.ln_counts[count as usize];
                event_count -= count;
                total_count -= group.size;
            }
            hit_count += u64::from(ln_count <= self.observed_ln_count + TIE_TOLERANCE);
        }
        LnProbability::from_ln(((1 + hit_count) as f64 / (1 + Self::DRAW_COUNT) as f64).ln())
    }
}

/// Sums the probability, relative to the observed table's, of each completion that is no more likely than it.
fn sum_unlikely_tables(groups: &[GroupMargin], event_count: usize, ln_ratio: f64) -> f64 {
    let (group, remaining_groups) = groups.split_first().expect("the recursion ends at the last group");
    if remaining_groups.is_empty() {
        return match group.ln_counts.get(event_count) {
            Some(ln_count) if ln_ratio + ln_count <= TIE_TOLERANCE => (ln_ratio + ln_count).exp(),
            _ => 0.0,
        };
    }
    let mut sum = 0.0;
    for (count, ln_count) in group.ln_counts.iter().enumerate().take(event_count + 1) {
        sum += sum_unlikely_tables(remaining_groups, event_count - count, ln_ratio + ln_count);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::pace::{Unpaced, finish};
    use crate::stats::testing::{assert_close, assert_within};

    #[test]
    fn two_groups_give_fishers_exact_test() {
        // Fisher's tea-tasting table.
        let test = FreemanHaltonTest::new(&[Answers::new(3, 4).unwrap(), Answers::new(1, 4).unwrap()]);
        assert_close(test.enumerate_p_value().unwrap().get(), 34.0 / 70.0, 1e-12);
    }

    #[test]
    fn the_simulation_agrees_with_the_enumeration() {
        let test = FreemanHaltonTest::new(&[6, 4, 2, 4].map(|yes_count| Answers::new(yes_count, 6).unwrap()));
        let expected = test.enumerate_p_value().unwrap().get();
        assert_within(finish(test.simulate_p_value(&Unpaced)).get(), expected, 0.004);
    }
}
