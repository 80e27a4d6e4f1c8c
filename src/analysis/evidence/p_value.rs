//! The calibration of a p-value as a Bayes factor and a posterior probability of H₀.

use super::curves::{compute_bound_curve, compute_posterior_point};
use crate::analysis::grid::generate_log_count_grid;
use crate::stats::evidence::{AdaptiveBayesFactor, BayesFactor, Penalty, find_max_p_value, robust_lower_bound};
use crate::stats::{Level, LnProbability};

/// The values of ξ₀ above 1 that Pérez et al. (2022) plot.
const PUBLISHED_XI0_VALUES: [f64; 3] = [1.1, 1.2, 1.3];

const CONVENTIONAL_P_VALUES: [f64; 6] = [0.1, 0.05, 0.01, 0.005, 0.001, 0.0001];

/// The curve against the sample size spans at least this range, which is wide enough to show Lindley's paradox.
const CURVE_MIN_SIZE: u64 = 10;
const CURVE_MAX_SIZE: u64 = 100_000_000;
const CURVE_STEP_COUNT: u32 = 42;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PValueParams {
    pub p: LnProbability,
    /// `None` if it is unknown.
    pub sample_size: Option<u64>,
    pub parameter_count: u64,
    pub pbic_constant: f64,
    pub xi0: f64,
    pub prior: Level,
    pub target_posterior: Level,
}

/// The p-values at which P(H₀ | data) is at most the target.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RequiredPValue {
    AtMost(LnProbability),
    /// The prior is already at most the target.
    Any,
}

/// The results that depend on the sample size.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SampleSizeCalibration {
    pub sample_size: u64,
    pub factor: BayesFactor,
    pub required_p: RequiredPValue,
}

/// Points (p, lower bound on P(H₀ | data)) at one ξ₀.
#[derive(Debug, Clone, PartialEq)]
pub struct BoundCurve {
    pub xi0: f64,
    pub points: Vec<(f64, f64)>,
}

/// The approximate Bayes factors at one p-value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AdaptiveFactorPair {
    /// Eq. 10, at the ξ₀ of the parameters.
    pub at_xi0: BayesFactor,
    /// Eq. 11, which is eq. 10 at ξ₀ = 1.
    pub uniform: BayesFactor,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CalibratedPValue {
    pub p: LnProbability,
    pub bound: BayesFactor,
    /// `None` if the sample size is unknown.
    pub adaptive: Option<AdaptiveFactorPair>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PValueOutput {
    pub params: PValueParams,
    /// The robust lower bound on BF₀₁.
    pub bound: BayesFactor,
    pub required_p_by_bound: RequiredPValue,
    /// `None` if the sample size is unknown.
    pub adaptive: Option<SampleSizeCalibration>,
    /// The conventional p-values and the observed one, in descending order.
    pub rows: Vec<CalibratedPValue>,
    /// The point (p, lower bound on P(H₀ | data)) of the observed p-value.
    pub observed_point: (f64, f64),
    /// The curve at ξ₀ = 1.
    pub uniform_curve: BoundCurve,
    pub published_curves: Vec<BoundCurve>,
    /// The curve at the ξ₀ of the parameters, unless it is one of the other curves.
    pub custom_curve: Option<BoundCurve>,
    /// Points (sample size, approximate P(H₀ | data)) at the observed p-value.
    pub sample_size_curve: Vec<(f64, f64)>,
}

pub fn calibrate_p_value(params: &PValueParams) -> PValueOutput {
    let bound = robust_lower_bound(params.p, params.xi0);
    let compute_curve = |xi0| BoundCurve {
        xi0,
        points: compute_bound_curve(params.p, xi0, params.prior),
    };
    let is_standard_xi0 = params.xi0 == 1.0 || PUBLISHED_XI0_VALUES.contains(&params.xi0);
    let custom_curve = if is_standard_xi0 {
        None
    } else {
        Some(compute_curve(params.xi0))
    };
    PValueOutput {
        params: *params,
        bound,
        required_p_by_bound: find_required_p(params, |p| robust_lower_bound(p, params.xi0)),
        adaptive: params.sample_size.map(|size| calibrate_at_sample_size(params, size)),
        rows: compute_rows(params),
        observed_point: compute_posterior_point(params.p, bound, params.prior),
        uniform_curve: compute_curve(1.0),
        published_curves: PUBLISHED_XI0_VALUES.map(compute_curve).to_vec(),
        custom_curve,
        sample_size_curve: compute_sample_size_curve(params),
    }
}

fn create_adaptive_factor(params: &PValueParams, sample_size: u64, xi0: f64) -> AdaptiveBayesFactor {
    let penalty = Penalty::of_size(params.parameter_count, sample_size as f64).with_constant(params.pbic_constant);
    AdaptiveBayesFactor::new(penalty, xi0)
}

fn find_required_p(params: &PValueParams, compute_factor: impl Fn(LnProbability) -> BayesFactor) -> RequiredPValue {
    match find_max_p_value(params.target_posterior, |p| compute_factor(p).posterior(params.prior)) {
        Some(p) => RequiredPValue::AtMost(p),
        None => RequiredPValue::Any,
    }
}

fn calibrate_at_sample_size(params: &PValueParams, sample_size: u64) -> SampleSizeCalibration {
    let factor = create_adaptive_factor(params, sample_size, params.xi0);
    SampleSizeCalibration {
        sample_size,
        factor: factor.evaluate(params.p),
        required_p: find_required_p(params, |p| factor.evaluate(p)),
    }
}

fn compute_rows(params: &PValueParams) -> Vec<CalibratedPValue> {
    let mut p_values = CONVENTIONAL_P_VALUES.map(|p| LnProbability::from_ln(p.ln())).to_vec();
    p_values.push(params.p);
    p_values.sort_by(|a, b| b.ln().total_cmp(&a.ln()));
    p_values.dedup();
    let compute_row = |p| CalibratedPValue {
        p,
        bound: robust_lower_bound(p, params.xi0),
        adaptive: params.sample_size.map(|size| AdaptiveFactorPair {
            at_xi0: create_adaptive_factor(params, size, params.xi0).evaluate(p),
            uniform: create_adaptive_factor(params, size, 1.0).evaluate(p),
        }),
    };
    p_values.into_iter().map(compute_row).collect()
}

fn compute_sample_size_curve(params: &PValueParams) -> Vec<(f64, f64)> {
    let min_size = params.sample_size.unwrap_or(CURVE_MIN_SIZE).min(CURVE_MIN_SIZE);
    let max_size = params.sample_size.unwrap_or(CURVE_MAX_SIZE).max(CURVE_MAX_SIZE);
    let compute_point = |size: u64| {
        let factor = create_adaptive_factor(params, size, params.xi0).evaluate(params.p);
        (size as f64, factor.posterior(params.prior).get())
    };
    let sizes = generate_log_count_grid(min_size, max_size, CURVE_STEP_COUNT);
    sizes.into_iter().map(compute_point).collect()
}
