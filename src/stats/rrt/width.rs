//! How many respondents an interval of a given width needs.

use super::{Design, Plan};
use crate::stats::dist::clopper_pearson;
use crate::stats::{Error, Level, Probability, solve};

/// A survey that estimates a prevalence with an exact interval. It has no hypotheses.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct IntervalPlan {
    /// How the answers are randomised.
    pub design: Design,
    /// The expected P(yes).
    pub yes_probability: Probability,
    /// The confidence level of the interval.
    pub confidence: Level,
}

impl IntervalPlan {
    /// The expected count of the less probable answer, rounded. The width is symmetric in yes and no.
    fn compute_minority_count(&self, n: u64) -> u64 {
        let yes_count = (n as f64 * self.yes_probability.get()).round() as u64;
        if self.yes_probability <= Probability::HALF {
            yes_count
        } else {
            n - yes_count
        }
    }

    fn compute_width_at_count(&self, n: u64, count: u64) -> f64 {
        clopper_pearson(count, n - count, self.confidence).width() / self.design.slope().abs()
    }

    /// The width of the interval for the prevalence at the expected count, before it is clipped to [0, 1].
    pub fn compute_width(&self, n: u64) -> f64 {
        self.compute_width_at_count(n, self.compute_minority_count(n))
    }

    /// The n from which [`Self::compute_width`] stays at or below `max_width`.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyRespondents`] if that n exceeds [`Plan::MAX_SAMPLE_SIZE`].
    pub fn find_stable_size(&self, max_width: Level) -> Result<u64, Error> {
        let is_narrow = |n: u64| self.compute_width(n) <= max_width.get();
        // One extra count gives a proportion nearer to 1/2 than rounding gives at any larger n, so it bounds their widths.
        let compute_bound = |n: u64| self.compute_width_at_count(n, (self.compute_minority_count(n) + 1).min(n / 2));
        let mut stable_size =
            solve::find_partition_point(1..Plan::MAX_SAMPLE_SIZE + 1, |n| compute_bound(n) <= max_width.get());
        if stable_size > Plan::MAX_SAMPLE_SIZE {
            let width_ratio = compute_bound(Plan::MAX_SAMPLE_SIZE) / max_width.get();
            return Err(Error::TooManyRespondents {
                required: (Plan::MAX_SAMPLE_SIZE as f64 * width_ratio.powi(2)) as u64,
                limit: Plan::MAX_SAMPLE_SIZE,
            });
        }
        // The width falls with n while the count is constant, so each run of equal counts is widest at its start.
        while stable_size > 1 {
            let count = self.compute_minority_count(stable_size - 1);
            let run_start = solve::find_partition_point(1..stable_size, |n| self.compute_minority_count(n) >= count);
            if !is_narrow(run_start) {
                return Ok(solve::find_partition_point(run_start..stable_size, is_narrow));
            }
            stable_size = run_start;
        }
        Ok(1)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::{Design, IntervalPlan};
    use crate::stats::rrt::exact_test::tests::sample_item;
    use crate::stats::testing::{for_each_seed, to_level, to_probability};

    #[test]
    fn stable_size_equals_brute_force() {
        for_each_seed(40, |rng| {
            let random_probability = rng.random();
            let yes_probability = sample_item(rng, &[0.0, 0.02, 0.07, 0.5, 0.97, 1.0, random_probability]);
            let plan = IntervalPlan {
                design: Design::DIRECT,
                yes_probability: to_probability(yes_probability),
                confidence: to_level(sample_item(rng, &[0.8, 0.95])),
            };
            let max_width = rng.random_range(0.1..0.5);
            let size = plan.find_stable_size(to_level(max_width)).unwrap();
            let expected = (1..2 * size + 100)
                .rfind(|&n| plan.compute_width(n) > max_width)
                .map_or(1, |n| n + 1);
            assert_eq!(size, expected, "{plan:?}, width {max_width}");
        });
    }
}
