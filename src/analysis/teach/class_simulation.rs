//! Simulated repeats of a class survey at an assumed prevalence, beside the NPI bounds, which assume none.

use std::ops::RangeInclusive;

use crate::analysis::rrt::test_curves::{compute_visible_range, extend_range};
use crate::stats::dist::{Binomial, Discrete};
use crate::stats::random::{create_seeded_rng, sample_binomial};
use crate::stats::rrt::{Answers, Design, ExactTest, RejectionRegion, Reproducibility};
use crate::stats::{Alternative, Bounds, Level, LnProbability, Probability};

/// The size of the simulated classes until a real one has been counted.
const DEFAULT_CLASS_SIZE: u64 = 30;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClassSimulationParams {
    /// Each class tests whether the prevalence exceeds this.
    pub null_prevalence: Probability,
    pub assumed_prevalence: Probability,
    pub alpha: Level,
    pub class_count: u64,
    pub seed: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ClassSimulationOutput {
    pub params: ClassSimulationParams,
    /// The real class. `None` until it has been counted.
    pub answers: Option<Answers>,
    pub region: RejectionRegion,
    /// The decision with which the simulated classes are compared: that of `answers`, or a rejection if there are none.
    pub reference_rejects: bool,
    /// The count of raised hands in each simulated class, in the order drawn.
    pub hand_counts: Vec<u64>,
    pub agreeing_class_count: u64,
    /// The exact probability of agreement at the assumed prevalence.
    pub agreement_probability: LnProbability,
    /// The NPI bounds on agreement, given `answers`.
    pub rp: Option<Bounds>,
    /// The hand counts to display.
    pub range: RangeInclusive<u64>,
    /// One bin for each count of `range`.
    pub histogram: Vec<HandCountBin>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HandCountBin {
    pub hand_count: u64,
    /// Whether this count gives the reference decision.
    pub agrees: bool,
    pub class_count: u64,
    pub expected_class_count: f64,
}

impl ClassSimulationOutput {
    /// `None` if no class was simulated.
    pub fn agreeing_proportion(&self) -> Option<f64> {
        if self.params.class_count == 0 {
            return None;
        }
        Some(self.agreeing_class_count as f64 / self.params.class_count as f64)
    }
}

pub fn simulate_classes(
    params: ClassSimulationParams,
    design: Design,
    answers: Option<Answers>,
) -> ClassSimulationOutput {
    let class_size = answers.map_or(DEFAULT_CLASS_SIZE, Answers::total);
    let observed_count = answers.map(Answers::yes);
    let region = ExactTest::new(design, params.null_prevalence, params.alpha, Alternative::Greater).region(class_size);
    let reference_rejects = observed_count.is_none_or(|count| region.rejects(count));
    let yes_probability = design.yes_probability(params.assumed_prevalence);

    // The stream does not depend on `class_count`, so a longer simulation extends a shorter one.
    let mut rng = create_seeded_rng(params.seed, &[class_size]);
    let hand_counts: Vec<u64> = (0..params.class_count)
        .map(|_| sample_binomial(&mut rng, class_size, yes_probability.get()))
        .collect();

    let distribution = Binomial::new(class_size, yes_probability);
    let range = extend_range(compute_visible_range(&distribution), observed_count);
    let range = extend_range(range, hand_counts.iter().copied());
    let create_bin = |hand_count| HandCountBin {
        hand_count,
        agrees: region.rejects(hand_count) == reference_rejects,
        class_count: 0,
        expected_class_count: params.class_count as f64 * distribution.pmf(hand_count).get(),
    };
    let mut histogram: Vec<HandCountBin> = range.clone().map(create_bin).collect();
    for hand_count in &hand_counts {
        histogram[(hand_count - range.start()) as usize].class_count += 1;
    }

    let rejection_probability = region.probability(yes_probability);
    let agreement_probability = if reference_rejects {
        rejection_probability
    } else {
        rejection_probability.complement()
    };
    ClassSimulationOutput {
        params,
        answers,
        region,
        reference_rejects,
        hand_counts,
        agreeing_class_count: histogram
            .iter()
            .filter(|bin| bin.agrees)
            .map(|bin| bin.class_count)
            .sum(),
        agreement_probability,
        rp: observed_count.map(|count| Reproducibility::of(region).at(count)),
        range,
        histogram,
    }
}
