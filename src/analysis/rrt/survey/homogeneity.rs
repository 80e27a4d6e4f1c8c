//! Tests that several groups or arms have the same prevalence or mean.

use crate::stats::LnProbability;
use crate::stats::pace::Pace;
use crate::stats::rrt::{Answers, FreemanHaltonTest, homogeneity_p};

/// Cochran's rule: the χ² approximation needs this expected count in every cell.
const MIN_EXPECTED_COUNT: f64 = 5.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HomogeneityTest {
    pub method: HomogeneityMethod,
    pub p_value: LnProbability,
    /// The number of groups minus 1.
    pub degrees_of_freedom: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HomogeneityMethod {
    FisherExact,
    ChiSquared,
    FreemanHaltonExact,
    FreemanHaltonMonteCarlo,
    /// For a simple random sample with several designs.
    LikelihoodRatio,
    /// For a complex sample.
    AdjustedWald,
    /// For the means of a quantity in a simple random sample.
    Welch,
}

/// Compares `groups` of a simple random sample that share one design. Returns `None` for fewer than two.
pub async fn compare_answer_counts(groups: &[Answers], pace: &impl Pace) -> Option<HomogeneityTest> {
    if groups.len() < 2 {
        return None;
    }
    let create_test = |method, p_value| HomogeneityTest {
        method,
        p_value,
        degrees_of_freedom: groups.len() as u64 - 1,
    };
    if groups.len() == 2 {
        return Some(create_test(HomogeneityMethod::FisherExact, homogeneity_p(groups)));
    }
    if !has_small_expected_count(groups) {
        return Some(create_test(HomogeneityMethod::ChiSquared, homogeneity_p(groups)));
    }
    let test = FreemanHaltonTest::new(groups);
    Some(match test.enumerate_p_value() {
        Some(p_value) => create_test(HomogeneityMethod::FreemanHaltonExact, p_value),
        None => create_test(
            HomogeneityMethod::FreemanHaltonMonteCarlo,
            test.simulate_p_value(pace).await,
        ),
    })
}

fn has_small_expected_count(groups: &[Answers]) -> bool {
    let total_count: u64 = groups.iter().map(|group| group.total()).sum();
    let yes_count: u64 = groups.iter().map(|group| group.yes()).sum();
    let rarer_count = yes_count.min(total_count - yes_count) as f64;
    let is_small = |group: &Answers| rarer_count * (group.total() as f64) < MIN_EXPECTED_COUNT * total_count as f64;
    groups.iter().any(is_small)
}
