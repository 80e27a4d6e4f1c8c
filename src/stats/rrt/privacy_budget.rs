//! Choosing a design for a level of privacy.

use super::Design;
use crate::stats::{Error, Probability, solve};

/// The relative allowance for floating-point error when a design's ε is compared with a budget.
const BUDGET_TOLERANCE: f64 = 1e-12;
/// The number of intervals in each grid of [`find_matching_parameter`].
const GRID_STEP_COUNT: u32 = 240;
/// The logit grid is sinh(x) / `LOGIT_DIVISOR` for |x| up to this limit, which spans logits of about ±20.
const MAX_SINH_ARGUMENT: f64 = 12.0;
const LOGIT_DIVISOR: f64 = 4000.0;
/// The relative error of an accepted match. It exceeds the resolution of the golden-section search.
const MATCH_TOLERANCE: f64 = 1e-7;
/// For a target below this value, the tolerance of a match is absolute.
const MIN_MATCH_SCALE: f64 = 0.1;

/// Which answers a privacy budget limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protection {
    /// Neither answer may move the odds by more than e^ε.
    BothAnswers,
    /// Only the answer that points to the trait is limited. The other may prove that a person lacks it.
    IncriminatingAnswer,
}

/// A forced-response design on a device with equally likely outcomes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OutcomeAllocation {
    /// The number of outcomes of the device.
    pub outcomes: u32,
    /// The number of outcomes that force a yes.
    pub forced_yes: u32,
    /// The number of outcomes that force a no.
    pub forced_no: u32,
}

impl OutcomeAllocation {
    /// The forced-response design with these proportions.
    ///
    /// # Errors
    ///
    /// Fails unless `forced_yes + forced_no` is less than `outcomes`.
    pub fn design(self) -> Result<Design, Error> {
        let to_proportion = |count: u32| Probability::new(f64::from(count) / f64::from(self.outcomes));
        Design::forced(to_proportion(self.forced_yes)?, to_proportion(self.forced_no)?)
    }
}

impl Protection {
    /// A design's ε under this kind of budget.
    pub fn epsilon(self, design: Design) -> f64 {
        match self {
            Self::BothAnswers => design.epsilon(),
            Self::IncriminatingAnswer => design.incriminating_epsilon(),
        }
    }

    /// The most informative design within the budget `epsilon`: every other one is this design with noise added.
    ///
    /// # Errors
    ///
    /// Fails if `epsilon` is 0 or NaN, or is negative for [`Self::IncriminatingAnswer`].
    pub fn best_design(self, epsilon: f64) -> Result<Design, Error> {
        match self {
            Self::BothAnswers => Design::warner(Probability::new(1.0 / (1.0 + (-epsilon).exp()))?),
            Self::IncriminatingAnswer => Design::new(Probability::ONE, Probability::new((-epsilon).exp())?),
        }
    }

    /// For each number of forced yeses among `outcomes`, the allocation with the fewest forced noes within the budget `epsilon`.
    pub fn find_allocations(self, epsilon: f64, outcomes: u32) -> impl Iterator<Item = OutcomeAllocation> {
        let max_epsilon = epsilon * (1.0 + BUDGET_TOLERANCE);
        (1..outcomes).filter_map(move |forced_yes| {
            (0..outcomes - forced_yes)
                .map(|forced_no| OutcomeAllocation {
                    outcomes,
                    forced_yes,
                    forced_no,
                })
                .find(|allocation| {
                    allocation
                        .design()
                        .is_ok_and(|design| self.epsilon(design) <= max_epsilon)
                })
        })
    }
}

/// Finds the parameter nearest to `current` at which `measure` equals `target`, if there is one.
///
/// `measure` returns `None` for a parameter that gives no valid design.
pub fn find_matching_parameter(
    current: Probability,
    target: f64,
    measure: impl Fn(Probability) -> Option<f64>,
) -> Option<Probability> {
    let compute_error = |parameter: Probability| match measure(parameter) {
        None => f64::INFINITY,
        // The difference of two equal infinities would be NaN.
        Some(value) if value == target => 0.0,
        Some(value) => (value - target).abs(),
    };
    let mut candidates = vec![current, Probability::ZERO, Probability::ONE];
    // Δ can touch its target without crossing it, so the search is for minima of the error, not for sign changes.
    candidates.extend(find_local_minima(map_logit_grid, compute_error));
    candidates.extend(find_local_minima(map_uniform_grid, compute_error));

    let tolerance = if target.is_finite() {
        MATCH_TOLERANCE * target.max(MIN_MATCH_SCALE)
    } else {
        0.0
    };
    let compute_distance = |parameter: &Probability| (parameter.get() - current.get()).abs();
    candidates
        .into_iter()
        .filter(|&parameter| compute_error(parameter) <= tolerance)
        .min_by(|a, b| compute_distance(a).total_cmp(&compute_distance(b)))
}

fn map_uniform_grid(step: f64) -> Probability {
    Probability::new_clamped(step / f64::from(GRID_STEP_COUNT))
}

/// A grid that is dense near 0 and 1, where the privacy measures are unbounded.
fn map_logit_grid(step: f64) -> Probability {
    let position = 2.0 * step / f64::from(GRID_STEP_COUNT) - 1.0;
    let logit = (MAX_SINH_ARGUMENT * position).sinh() / LOGIT_DIVISOR;
    Probability::new_clamped(1.0 / (1.0 + (-logit).exp()))
}

/// The interior local minima of `objective` on a grid, each refined between its two neighbours.
fn find_local_minima(map_grid: fn(f64) -> Probability, objective: impl Fn(Probability) -> f64) -> Vec<Probability> {
    let values: Vec<f64> = (0..=GRID_STEP_COUNT)
        .map(|step| objective(map_grid(step.into())))
        .collect();
    let mut minima = Vec::new();
    for index in 1..values.len() - 1 {
        if values[index] < values[index - 1] && values[index] <= values[index + 1] {
            let step = solve::find_maximum((index - 1) as f64, (index + 1) as f64, |step| {
                -objective(map_grid(step))
            });
            minima.push(map_grid(step));
        }
    }
    minima
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::{Design, Protection};
    use crate::stats::rrt::Plan;
    use crate::stats::rrt::exact_test::tests::{sample_item, sample_test};
    use crate::stats::testing::{assert_close, for_each_seed, to_level, to_probability};

    /// Every valid design whose two probabilities are multiples of 0.01.
    fn list_grid_designs() -> Vec<Design> {
        let grid = (0..=100).map(|step| to_probability(f64::from(step) / 100.0));
        grid.clone()
            .flat_map(|yes_if_trait| {
                grid.clone()
                    .filter_map(move |yes_if_not| Design::new(yes_if_trait, yes_if_not).ok())
            })
            .collect()
    }

    #[test]
    fn no_design_within_the_budget_needs_fewer_respondents_than_the_best() {
        let designs = list_grid_designs();
        for_each_seed(40, |rng| {
            let epsilon = rng.random_range(0.3..3.0);
            let protection = sample_item(rng, &[Protection::BothAnswers, Protection::IncriminatingAnswer]);
            let Ok(plan) = Plan::new(sample_test(rng), to_probability(rng.random())) else {
                return;
            };
            let compute_size = |design: Design| plan.with_design(design).unwrap().normal_size(to_level(0.8));
            let best_design = protection.best_design(epsilon).unwrap();
            assert_close(protection.epsilon(best_design), epsilon, 1e-12);
            let min_size = compute_size(best_design) * (1.0 - 1e-9);
            for &design in designs.iter().filter(|&&design| protection.epsilon(design) <= epsilon) {
                assert!(compute_size(design) >= min_size, "{design:?} beats {best_design:?}");
            }
        });
    }
}
