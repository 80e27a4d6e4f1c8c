//! The design that needs the fewest respondents within a privacy budget, and its rounding to real devices.

use crate::stats::pace::Pace;
use crate::stats::rrt::{Design, OutcomeAllocation, Plan, Protection};
use crate::stats::{Error, Level};

/// A simpler device is preferred unless it needs more than this multiple of the smallest sample size.
pub const SAMPLE_SIZE_TOLERANCE_RATIO: f64 = 1.05;
/// The saw teeth of exact power can reorder designs with similar approximate sizes. With m the smallest of these,
/// every design up to m + `CANDIDATE_MARGIN_FACTOR` √m + `CANDIDATE_MARGIN_OFFSET` gets an exact search.
const CANDIDATE_MARGIN_FACTOR: f64 = 3.0;
const CANDIDATE_MARGIN_OFFSET: f64 = 10.0;

/// The largest permitted ε.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PrivacyBudget {
    Epsilon(f64),
    /// ln 3, the ε of a forced-response design with two fair coins.
    Default,
}

impl PrivacyBudget {
    pub fn epsilon(self) -> f64 {
        match self {
            Self::Epsilon(epsilon) => epsilon,
            Self::Default => 3_f64.ln(),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct BestDesignParams {
    /// Supplies the hypotheses. Its design is ignored.
    pub plan: Plan,
    pub power: Level,
    pub protection: Protection,
    pub budget: PrivacyBudget,
    /// The number of equally likely outcomes of each device, simplest device first.
    pub outcome_counts: Vec<u32>,
}

/// The best forced-response design on one device.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RoundedDesign {
    /// An index into [`BestDesignParams::outcome_counts`].
    pub device_index: usize,
    pub allocation: OutcomeAllocation,
    pub design: Design,
    pub epsilon: f64,
    pub required_size: u64,
    pub power: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct BestDesignOutput {
    pub params: BestDesignParams,
    pub ideal_design: Design,
    pub ideal_size: u64,
    /// One design for each device that can meet the budget within the size limit.
    pub rounded_designs: Vec<RoundedDesign>,
    /// The simplest of `rounded_designs` within [`SAMPLE_SIZE_TOLERANCE_RATIO`], unless there are none.
    pub recommended: Option<RoundedDesign>,
}

struct CandidatePlan {
    allocation: OutcomeAllocation,
    plan: Plan,
    approximate_size: f64,
}

/// `ideal_pace` paces the search for the ideal design's size, and `rounding_pace` those for the devices.
pub async fn find_best_design(
    params: &BestDesignParams,
    ideal_pace: &impl Pace,
    rounding_pace: &impl Pace,
) -> Result<BestDesignOutput, Error> {
    let ideal_design = params.protection.best_design(params.budget.epsilon())?;
    let ideal_sizes = params
        .plan
        .with_design(ideal_design)?
        .exact_sizes(params.power, ideal_pace)
        .await?;
    let mut rounded_designs = Vec::new();
    for device_index in 0..params.outcome_counts.len() {
        if let Some(design) = round_to_device(params, device_index, rounding_pace).await {
            rounded_designs.push(design);
        }
    }
    Ok(BestDesignOutput {
        params: params.clone(),
        ideal_design,
        ideal_size: ideal_sizes.stable,
        recommended: select_simplest(&rounded_designs),
        rounded_designs,
    })
}

fn select_simplest(designs: &[RoundedDesign]) -> Option<RoundedDesign> {
    let min_size = designs.iter().map(|design| design.required_size).min()?;
    let max_size = SAMPLE_SIZE_TOLERANCE_RATIO * min_size as f64;
    designs
        .iter()
        .copied()
        .find(|design| design.required_size as f64 <= max_size)
}

fn list_candidates(params: &BestDesignParams, outcome_count: u32) -> Vec<CandidatePlan> {
    let mut candidates = Vec::new();
    for allocation in params
        .protection
        .find_allocations(params.budget.epsilon(), outcome_count)
    {
        if let Ok(plan) = allocation.design().and_then(|design| params.plan.with_design(design)) {
            candidates.push(CandidatePlan {
                allocation,
                plan,
                approximate_size: plan.normal_size(params.power),
            });
        }
    }
    let min_size = candidates
        .iter()
        .map(|candidate| candidate.approximate_size)
        .fold(f64::INFINITY, f64::min);
    let max_size = min_size + CANDIDATE_MARGIN_FACTOR * min_size.sqrt() + CANDIDATE_MARGIN_OFFSET;
    candidates.retain(|candidate| candidate.approximate_size <= max_size);
    candidates
}

/// The candidate with the smallest exact sample size on one device.
async fn round_to_device(params: &BestDesignParams, device_index: usize, pace: &impl Pace) -> Option<RoundedDesign> {
    let mut designs = Vec::new();
    for candidate in list_candidates(params, params.outcome_counts[device_index]) {
        let Ok(sizes) = candidate.plan.exact_sizes(params.power, pace).await else {
            continue;
        };
        let design = candidate.plan.test().design;
        designs.push(RoundedDesign {
            device_index,
            allocation: candidate.allocation,
            design,
            epsilon: params.protection.epsilon(design),
            required_size: sizes.stable,
            power: candidate.plan.power(sizes.stable),
        });
    }
    designs.into_iter().min_by_key(|design| design.required_size)
}
