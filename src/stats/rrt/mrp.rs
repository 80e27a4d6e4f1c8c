//! Reproducibility before the data are collected: the distribution of RP(Y) over the possible counts Y.

use super::Reproducibility;
use crate::stats::dist::{Binomial, Discrete, TIE_TOLERANCE};
use crate::stats::probability::clamp_to_open_unit_interval;
use crate::stats::{Bounds, Probability};

/// A count with a smaller probability gives a step that is too low to see.
const MIN_STEP_PROBABILITY: f64 = 1e-10;

/// Selects the lower or the upper bound of RP.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    /// The lower probability.
    Lower,
    /// The upper probability.
    Upper,
}

impl Bound {
    /// The selected member of `bounds`.
    pub fn of(self, bounds: Bounds) -> f64 {
        match self {
            Self::Lower => bounds.lower,
            Self::Upper => bounds.upper,
        }
    }
}

/// The RP and the probability of one count.
#[derive(Debug, Clone, Copy, PartialEq)]
struct WeightedRp {
    rp: Bounds,
    probability: f64,
}

/// The measure of reproducibility probability, MRP(z) = P(RP(Y) ≥ z), for binomial Y.
#[derive(Debug, Clone, PartialEq)]
pub struct Mrp {
    outcomes: Vec<WeightedRp>,
    /// Whether `outcomes` includes every possible count.
    covers_support: bool,
}

impl Mrp {
    /// The distribution of RP when each answer is a yes with probability `yes_probability`.
    pub fn new(reproducibility: &Reproducibility, yes_probability: Probability) -> Self {
        Self::with_truncation(0.0, reproducibility, yes_probability)
    }

    /// As [`Self::new`], without the counts whose probability is below `min_mass_ratio` times that of the mode.
    /// The absolute error is about `min_mass_ratio`.
    pub fn with_truncation(
        min_mass_ratio: f64,
        reproducibility: &Reproducibility,
        yes_probability: Probability,
    ) -> Self {
        let distribution = Binomial::new(reproducibility.original().n(), yes_probability);
        let pmf = distribution.truncated_pmf(min_mass_ratio);
        let covers_support = pmf.range() == distribution.support();
        let outcomes = reproducibility
            .over(pmf.range())
            .into_iter()
            .zip(pmf.masses)
            .map(|(rp, probability)| WeightedRp { rp, probability })
            .collect();
        Self {
            outcomes,
            covers_support,
        }
    }

    /// MRP(z). An RP that equals `z` up to rounding error counts as reaching it.
    pub fn at(&self, z: Probability) -> Bounds {
        if z.get() == 0.0 {
            return Bounds { lower: 1.0, upper: 1.0 };
        }
        // RP is exactly 1 only where agreement is certain, so z = 1 takes no tolerance.
        let threshold = if z.get() == 1.0 {
            1.0
        } else {
            z.get() * (1.0 - TIE_TOLERANCE)
        };
        self.compute_expectations(|rp| if rp >= threshold { 1.0 } else { 0.0 })
    }

    /// The area under MRP (AUMRP), which equals E[RP(Y)].
    pub fn area(&self) -> Bounds {
        self.compute_expectations(|rp| rp)
    }

    /// The corners (z, MRP(z)) of the step function in ascending z, for plotting.
    ///
    /// Each height applies from the previous z up to its own. Counts with a probability below 1e-10 are omitted.
    pub fn steps(&self, bound: Bound) -> Vec<(f64, f64)> {
        let mut corners: Vec<(f64, f64)> = self
            .outcomes
            .iter()
            .filter(|outcome| outcome.probability > MIN_STEP_PROBABILITY)
            .map(|outcome| (bound.of(outcome.rp), outcome.probability))
            .collect();
        // RP is monotone on a few runs of counts, which a stable sort merges in linear time.
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut upper_tail = 0.0;
        for (_, height) in corners.iter_mut().rev() {
            upper_tail += *height;
            *height = upper_tail.min(1.0);
        }
        corners.dedup_by(|next, previous| next.0 - previous.0 <= TIE_TOLERANCE);
        corners
    }

    fn compute_expectations(&self, transform: impl Fn(f64) -> f64) -> Bounds {
        Bounds {
            lower: self.compute_expectation(Bound::Lower, &transform),
            upper: self.compute_expectation(Bound::Upper, &transform),
        }
    }

    /// E[transform(RP)]. It is exactly 0 or 1 only if every count gives that value.
    fn compute_expectation(&self, bound: Bound, transform: impl Fn(f64) -> f64) -> f64 {
        let evaluate = |outcome: &WeightedRp| transform(bound.of(outcome.rp));
        if self.covers_support && self.outcomes.iter().all(|outcome| evaluate(outcome) == 1.0) {
            return 1.0;
        }
        if self.outcomes.iter().all(|outcome| evaluate(outcome) == 0.0) {
            return 0.0;
        }
        let terms = self
            .outcomes
            .iter()
            .map(|outcome| evaluate(outcome) * outcome.probability);
        clamp_to_open_unit_interval(terms.sum())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::rrt::exact_test::tests::sample_test;
    use crate::stats::testing::{assert_within, for_each_seed};

    #[test]
    fn the_area_equals_the_integral_of_the_steps() {
        for_each_seed(100, |rng| {
            let test = sample_test(rng);
            let original = test.region(rng.random_range(1..3000));
            let repeat = test.region(rng.random_range(1..3000));
            let mrp = Mrp::new(&Reproducibility::new(original, repeat), test.null_yes_probability());
            let mut integral = 0.0;
            let mut previous_z = 0.0;
            for (z, height) in mrp.steps(Bound::Lower) {
                integral += (z - previous_z) * height;
                previous_z = z;
            }
            assert_within(mrp.area().lower, integral, 1e-7);
        });
    }
}
