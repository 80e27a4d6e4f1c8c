//! Comparisons of groups of answers.

use super::Answers;
use crate::stats::dist::{ChiSquared, clopper_pearson};
use crate::stats::evidence::TwoProportions;
use crate::stats::{Alternative, Bounds, Level, LnProbability};

/// The p-value for equal probabilities of a yes: by Fisher's exact test for two `groups`, and Pearson's χ² for more.
pub fn homogeneity_p(groups: &[Answers]) -> LnProbability {
    if let [first, second] = groups {
        let table = TwoProportions::new([first.yes(), second.yes()], [first.total(), second.total()]);
        return table.map_or(LnProbability::ONE, |table| table.fisher_p(Alternative::TwoSided));
    }
    let yes_count: u64 = groups.iter().map(|group| group.yes()).sum();
    let total_count: u64 = groups.iter().map(|group| group.total()).sum();
    let pooled = yes_count as f64 / total_count as f64;
    let sum_of_squares: f64 = groups
        .iter()
        .map(|group| group.total() as f64 * (group.share() - pooled).powi(2))
        .sum();
    // If all answers are the same, the ratio would be 0 / 0.
    let statistic = if sum_of_squares > 0.0 {
        sum_of_squares / (pooled * (1.0 - pooled))
    } else {
        0.0
    };
    let df = groups.len() as f64 - 1.0;
    ChiSquared { df }.tails(statistic).upper
}

/// A linear function of two groups' probabilities of a yes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contrast {
    /// The function's value when both probabilities are 0.
    pub constant: f64,
    /// The weight of each group's probability.
    pub weights: [f64; 2],
}

impl Contrast {
    /// The function's value at `yes_probabilities`.
    pub fn evaluate(self, yes_probabilities: [f64; 2]) -> f64 {
        self.constant + self.weights[0] * yes_probabilities[0] + self.weights[1] * yes_probabilities[1]
    }

    /// The standard error of the estimate from `groups`, with divisors n − 1. `None` if a group has only one answer.
    pub fn standard_error(self, groups: [Answers; 2]) -> Option<f64> {
        let first = self.weights[0] * groups[0].share_variance()?.sqrt();
        let second = self.weights[1] * groups[1].share_variance()?.sqrt();
        Some(first.hypot(second))
    }

    /// An approximate interval, recovered from each group's exact one (MOVER; Zou, Huang and Zhang 2009).
    pub fn interval(self, groups: [Answers; 2], confidence: Level) -> Bounds {
        let compute_margins = |weight: f64, group: Answers| {
            clopper_pearson(group.yes(), group.no(), confidence).map(|bound| weight * (bound - group.share()))
        };
        let first = compute_margins(self.weights[0], groups[0]);
        let second = compute_margins(self.weights[1], groups[1]);
        let estimate = self.evaluate(groups.map(Answers::share));
        Bounds {
            lower: estimate - first.lower.hypot(second.lower),
            upper: estimate + first.upper.hypot(second.upper),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::dist::{Binomial, Discrete};
    use crate::stats::testing::{assert_close, to_level, to_probability};

    #[test]
    fn two_groups_are_compared_by_fishers_exact_test() {
        // Fisher's tea-tasting table.
        let groups = [Answers::new(3, 4).unwrap(), Answers::new(1, 4).unwrap()];
        assert_close(homogeneity_p(&groups).get(), 34.0 / 70.0, 1e-12);
    }

    #[test]
    fn the_interval_misses_at_nearly_its_nominal_rate_on_each_side() {
        let contrast = Contrast {
            constant: 0.1,
            weights: [1.5, -2.0],
        };
        let true_value = 0.1 + 1.5 * 0.6 - 2.0 * 0.35;
        let first_pmf = Binomial::new(400, to_probability(0.6)).truncated_pmf(1e-6);
        let second_pmf = Binomial::new(300, to_probability(0.35)).truncated_pmf(1e-6);
        let mut too_high_rate = 0.0;
        let mut too_low_rate = 0.0;
        for (first_count, first_mass) in first_pmf.iter() {
            for (second_count, second_mass) in second_pmf.iter() {
                let groups = [
                    Answers::new(first_count, 400).unwrap(),
                    Answers::new(second_count, 300).unwrap(),
                ];
                let interval = contrast.interval(groups, to_level(0.95));
                too_high_rate += first_mass * second_mass * f64::from(true_value < interval.lower);
                too_low_rate += first_mass * second_mass * f64::from(true_value > interval.upper);
            }
        }
        assert!((0.018..=0.025).contains(&too_high_rate), "{too_high_rate}");
        assert!((0.018..=0.025).contains(&too_low_rate), "{too_low_rate}");
    }
}
