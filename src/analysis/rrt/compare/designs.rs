//! Each design's sample size, power, reproducibility and privacy, and their rankings.

use super::ranking::DesignRanking;
use crate::analysis::rrt::design::ConfiguredDesign;
use crate::analysis::rrt::hypotheses::PowerGoal;
use crate::analysis::rrt::test_curves::compute_mrp_curve;
use crate::analysis::stage::StagePace;
use crate::stats::pace::Pace;
use crate::stats::rrt::{Bound, Plan, Protection, TraitPosterior};
use crate::stats::{Bounds, Error};

/// Privacy measures this close are tied. It exceeds the error of a parameter that was solved to match privacy.
const PRIVACY_TOLERANCE: f64 = 1e-6;
/// Powers this close differ only by floating-point error.
const POWER_TOLERANCE: f64 = 1e-12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ComparisonBasis {
    /// Each design has the sample size that it needs for the target power.
    EqualPower,
    EqualSize(u64),
}

#[derive(Debug, Clone, PartialEq)]
pub struct CompareParams {
    pub designs: Vec<ConfiguredDesign>,
    pub goal: PowerGoal,
    pub basis: ComparisonBasis,
    pub protection: Protection,
}

pub struct ComparedDesign {
    pub configuration: ConfiguredDesign,
    pub plan: Plan,
    /// The sample size from which the design holds the target power.
    pub required_size: u64,
    /// The sample size at which it is compared.
    pub n: u64,
    pub power: f64,
    /// ε of the protected answers.
    pub epsilon: f64,
    /// At π₀.
    pub trait_posterior: TraitPosterior,
    /// n times the estimator's variance at π₀.
    pub unit_variance: f64,
    pub null_aumrp: Bounds,
    pub alternative_aumrp: Bounds,
    /// The steps (z, MRP(z)) of the lower MRP curve under H₁.
    pub lower_mrp_curve: Vec<(f64, f64)>,
}

impl ComparedDesign {
    fn new(params: &CompareParams, configuration: &ConfiguredDesign, plan: Plan, required_size: u64) -> Self {
        let n = match params.basis {
            ComparisonBasis::EqualPower => required_size,
            ComparisonBasis::EqualSize(n) => n,
        };
        let design = configuration.design;
        let null_prevalence = params.goal.hypotheses.null_prevalence;
        let alternative_mrp = plan.compute_mrp(n);
        Self {
            configuration: configuration.clone(),
            plan,
            required_size,
            n,
            power: plan.power(n),
            epsilon: params.protection.epsilon(design),
            trait_posterior: design.trait_posterior(null_prevalence),
            unit_variance: design.unit_variance(null_prevalence),
            null_aumrp: plan.null_aumrp(n),
            alternative_aumrp: alternative_mrp.area(),
            lower_mrp_curve: compute_mrp_curve(&alternative_mrp, Bound::Lower),
        }
    }
}

pub struct CompareOutput {
    pub params: CompareParams,
    pub designs: Vec<ComparedDesign>,
    pub by_required_size: DesignRanking,
    pub by_power: DesignRanking,
    pub by_epsilon: DesignRanking,
    pub by_delta: DesignRanking,
}

#[derive(Debug, Clone, PartialEq)]
pub enum CompareError {
    /// The hypotheses and the target power admit no plan.
    Hypotheses(Error),
    /// The design with this `index` has no sample size within the limit.
    Design { index: usize, cause: Error },
}

pub async fn compare_designs(params: &CompareParams, pace: &impl Pace) -> Result<CompareOutput, CompareError> {
    let mut designs = Vec::new();
    for (index, configuration) in params.designs.iter().enumerate() {
        let plan = params
            .goal
            .create_plan(configuration.design)
            .map_err(CompareError::Hypotheses)?;
        let sizes = plan
            .exact_sizes(params.goal.power, &StagePace::new(pace, index, params.designs.len()))
            .await
            .map_err(|cause| CompareError::Design { index, cause })?;
        designs.push(ComparedDesign::new(params, configuration, plan, sizes.stable));
    }
    let required_sizes = designs.iter().map(|design| design.required_size as f64);
    let powers = designs.iter().map(|design| design.power);
    let epsilons = designs.iter().map(|design| design.epsilon);
    let deltas = designs.iter().map(|design| design.configuration.design.delta());
    Ok(CompareOutput {
        params: params.clone(),
        by_required_size: DesignRanking::from_lowest(required_sizes, 0.0),
        by_power: DesignRanking::from_highest(powers, POWER_TOLERANCE),
        by_epsilon: DesignRanking::from_lowest(epsilons, PRIVACY_TOLERANCE),
        by_delta: DesignRanking::from_lowest(deltas, PRIVACY_TOLERANCE),
        designs,
    })
}
