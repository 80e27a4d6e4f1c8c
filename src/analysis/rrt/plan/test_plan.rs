//! The plan for a test: the sample size for a target power or a target reproducibility.

use super::curves::{self, CurvePoint, ReproducibilityPoint};
use super::params::{PlanError, PlanParams};
use crate::analysis::stage::StagePace;
use crate::stats::pace::Pace;
use crate::stats::rrt::{Design, ExactSizes, Plan, RejectionRegion};
use crate::stats::{Bounds, Error, Probability};

/// One search for the target power, then three for the aim: with compliance, without it, and by direct questioning.
const SEARCH_COUNT: usize = 4;

/// The result of a search for a sample size.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RequiredSize {
    Found(u64),
    /// Safe answers cancel or reverse the effect.
    Undetectable,
    ExceedsSizeLimit,
}

impl RequiredSize {
    pub fn get(self) -> Option<u64> {
        match self {
            Self::Found(n) => Some(n),
            Self::Undetectable | Self::ExceedsSizeLimit => None,
        }
    }
}

/// The properties of a plan's test with `n` respondents.
#[derive(Debug, Clone, Copy)]
pub struct OperatingCharacteristics {
    pub n: u64,
    pub region: RejectionRegion,
    /// The true probability of a type I error.
    pub size: f64,
    pub power: f64,
}

impl OperatingCharacteristics {
    pub(super) fn new(plan: &Plan, n: u64) -> Self {
        Self {
            n,
            region: plan.test().region(n),
            size: plan.compute_size(n),
            power: plan.power(n),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SizeMethod {
    /// Equation 46.
    Normal,
    /// Equation 48.
    ContinuityCorrected,
    ExactFirst,
    ExactStable,
}

/// The sample size that one method gives for the target power, with full compliance.
#[derive(Debug, Clone, Copy)]
pub struct MethodSize {
    pub method: SizeMethod,
    pub n: u64,
    /// Equation 47.
    pub approximate_power: f64,
    pub exact_power: f64,
    pub reaches_target: bool,
}

/// What `n` respondents detect, given the non-compliance.
#[derive(Debug, Clone, Copy)]
pub struct Detection {
    pub n: u64,
    /// The prevalence nearest to π₀ that is detected with the target power, if any is.
    pub prevalence: Option<Probability>,
    /// The power at π₁.
    pub power: f64,
}

/// The results on the test that every aim reports.
#[derive(Debug, Clone)]
pub struct TestDetails {
    /// The sizes for the target power, with full compliance.
    pub exact_sizes: ExactSizes,
    /// The power at `exact_sizes.stable`, with full compliance.
    pub stable_power: f64,
    pub method_sizes: Vec<MethodSize>,
    pub planned_size: u64,
    /// AUMRP under H₁ at `planned_size`, given the non-compliance.
    pub aumrp: Bounds,
    pub detection: Detection,
    /// With full compliance, at the size that then meets the aim.
    pub compliant: OperatingCharacteristics,
    /// At the same size as `compliant`, given the non-compliance.
    pub noncompliant: OperatingCharacteristics,
}

/// Power against the sample size.
#[derive(Debug, Clone)]
pub enum PowerSeries {
    /// With full compliance: every size near the exact sizes.
    SawTooth {
        curve: Vec<CurvePoint>,
        first: CurvePoint,
        stable: CurvePoint,
    },
    WithCheating {
        true_curve: Vec<CurvePoint>,
        compliant_curve: Vec<CurvePoint>,
    },
}

#[derive(Debug, Clone)]
pub struct TestPlanOutput {
    pub params: PlanParams,
    /// Meets the aim with full compliance.
    pub compliant_size: u64,
    /// Meets the aim both with and without the non-compliance.
    pub required_size: RequiredSize,
    /// Meets the aim by direct questioning.
    pub direct_size: RequiredSize,
    /// The invitations for `required_size` responses, if some people do not respond.
    pub invitation_count: Option<u64>,
    /// The expectation of the estimator at π₁, given the non-compliance.
    pub estimate_mean: f64,
    /// Given the non-compliance, at `required_size` if it was found and otherwise at `compliant_size`.
    pub planned: OperatingCharacteristics,
    /// AUMRP under H₁ at `compliant_size`, given the non-compliance.
    pub noncompliant_aumrp: Bounds,
    pub details: TestDetails,
    pub power_series: PowerSeries,
    pub reproducibility_curve: Vec<ReproducibilityPoint>,
}

/// The test of a [`PlanParams`], with its exact sizes for the target power.
pub(super) struct TestPlanner<'a> {
    params: &'a PlanParams,
    compliant_plan: Plan,
    exact_sizes: ExactSizes,
    /// Includes `params.cheating`.
    true_plan: Plan,
}

impl<'a> TestPlanner<'a> {
    pub async fn new(params: &'a PlanParams, pace: &impl Pace) -> Result<Self, Error> {
        let compliant_plan = params.goal.create_plan(params.design)?;
        let exact_sizes = compliant_plan.exact_sizes(params.goal.power, pace).await?;
        Ok(Self {
            params,
            compliant_plan,
            exact_sizes,
            true_plan: compliant_plan.with_cheating(params.cheating),
        })
    }

    /// The sample size from which `plan` meets the aim.
    async fn find_size(&self, plan: &Plan, pace: &impl Pace) -> Result<u64, Error> {
        if let Some(target) = self.params.aim.aumrp_target() {
            return plan.size_for_reproducibility(target, pace).await;
        }
        if *plan == self.compliant_plan {
            return Ok(self.exact_sizes.stable);
        }
        Ok(plan.exact_sizes(self.params.goal.power, pace).await?.stable)
    }

    async fn find_required_size(&self, compliant_size: u64, pace: &impl Pace) -> RequiredSize {
        if !self.params.has_cheating() {
            return RequiredSize::Found(compliant_size);
        }
        if !self.true_plan.is_detectable() {
            return RequiredSize::Undetectable;
        }
        // Safe answers can bias the test toward H₁, which must not reduce the sample size.
        self.find_size(&self.true_plan, pace)
            .await
            .map_or(RequiredSize::ExceedsSizeLimit, |n| {
                RequiredSize::Found(n.max(compliant_size))
            })
    }

    async fn find_direct_size(&self, pace: &impl Pace) -> Result<RequiredSize, Error> {
        let plan = self.compliant_plan.with_design(Design::DIRECT)?;
        Ok(self
            .find_size(&plan, pace)
            .await
            .map_or(RequiredSize::ExceedsSizeLimit, RequiredSize::Found))
    }

    pub fn compute_details(&self, compliant_size: u64, planned_size: u64) -> TestDetails {
        let detection_size = self.params.affordable_size.unwrap_or(planned_size);
        TestDetails {
            exact_sizes: self.exact_sizes,
            stable_power: self.compliant_plan.power(self.exact_sizes.stable),
            method_sizes: self.compute_method_sizes(),
            planned_size,
            aumrp: self.true_plan.aumrp(planned_size),
            detection: Detection {
                n: detection_size,
                prevalence: self
                    .true_plan
                    .find_detectable_prevalence(detection_size, self.params.goal.power),
                power: self.true_plan.power(detection_size),
            },
            compliant: OperatingCharacteristics::new(&self.compliant_plan, compliant_size),
            noncompliant: OperatingCharacteristics::new(&self.true_plan, compliant_size),
        }
    }

    fn compute_method_sizes(&self) -> Vec<MethodSize> {
        let plan = &self.compliant_plan;
        let target = self.params.goal.power;
        let evaluate_size = |method: SizeMethod, n: u64| MethodSize {
            method,
            n,
            approximate_power: plan.normal_power(n),
            exact_power: plan.power(n),
            reaches_target: plan.reaches_power(n, target),
        };
        let [normal_size, corrected_size] = plan.approximate_sizes(target);
        vec![
            evaluate_size(SizeMethod::Normal, normal_size),
            evaluate_size(SizeMethod::ContinuityCorrected, corrected_size),
            evaluate_size(SizeMethod::ExactFirst, self.exact_sizes.first),
            evaluate_size(SizeMethod::ExactStable, self.exact_sizes.stable),
        ]
    }

    fn compute_power_series(&self, planned_size: u64) -> PowerSeries {
        if self.params.has_cheating() {
            return PowerSeries::WithCheating {
                true_curve: curves::compute_power_overview(&self.true_plan, planned_size),
                compliant_curve: curves::compute_power_overview(&self.compliant_plan, planned_size),
            };
        }
        let compute_point = |n: u64| CurvePoint {
            n,
            value: self.true_plan.power(n),
        };
        PowerSeries::SawTooth {
            curve: curves::compute_saw_tooth(&self.true_plan, self.exact_sizes),
            first: compute_point(self.exact_sizes.first),
            stable: compute_point(self.exact_sizes.stable),
        }
    }
}

pub(super) async fn compute_test_plan(
    params: &PlanParams,
    search_pace: &impl Pace,
    curve_pace: &impl Pace,
) -> Result<TestPlanOutput, PlanError> {
    let start_search = |index: usize| StagePace::new(search_pace, index, SEARCH_COUNT);
    let planner = TestPlanner::new(params, &start_search(0))
        .await
        .map_err(PlanError::Hypotheses)?;
    let compliant_size = planner
        .find_size(&planner.compliant_plan, &start_search(1))
        .await
        .map_err(PlanError::Aim)?;
    let required_size = planner.find_required_size(compliant_size, &start_search(2)).await;
    let direct_size = planner
        .find_direct_size(&start_search(3))
        .await
        .map_err(PlanError::Aim)?;

    let planned_size = required_size.get().unwrap_or(compliant_size);
    let details = planner.compute_details(compliant_size, planned_size);
    let noncompliant_aumrp = if planned_size == compliant_size {
        details.aumrp
    } else {
        planner.true_plan.aumrp(compliant_size)
    };
    Ok(TestPlanOutput {
        params: *params,
        compliant_size,
        required_size,
        direct_size,
        invitation_count: required_size.get().and_then(|n| params.count_invitations(n)),
        estimate_mean: params.compute_estimate_mean(),
        planned: OperatingCharacteristics::new(&planner.true_plan, planned_size),
        noncompliant_aumrp,
        details,
        power_series: planner.compute_power_series(planned_size),
        reproducibility_curve: curves::compute_reproducibility_curve(&planner.true_plan, planned_size, curve_pace)
            .await,
    })
}
