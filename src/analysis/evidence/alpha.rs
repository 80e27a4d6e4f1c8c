//! Significance levels that decrease with the sample size.

use std::f64::consts::LN_2;

use super::curves::compute_level_curve;
use crate::analysis::grid::{generate_log_count_grid, merge_sorted_unique};
use crate::stats::evidence::Penalty;
use crate::stats::{Error, Level, LnProbability};

const TABLE_SIZES: [u64; 8] = [10, 50, 100, 500, 1000, 10_000, 100_000, 1_000_000];

/// The curves extend by this factor beyond the larger of the two sample sizes, and end within the limits below.
const CURVE_EXTENSION_FACTOR: u64 = 10;
const MIN_CURVE_END: u64 = 10_000;
const MAX_CURVE_END: u64 = 1_000_000_000;
const CURVE_STEP_COUNT: u32 = 60;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AdaptiveLevelParams {
    pub sample_size: u64,
    pub parameter_count: u64,
    /// The observed p-value, if there is one.
    pub p: Option<LnProbability>,
    /// The sample size at which the anchored level equals `alpha`.
    pub reference_size: u64,
    pub alpha: Level,
    /// `None` selects q ln 2, the value for planning.
    pub pbic_constant: Option<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SampleSizeLevels {
    pub sample_size: u64,
    pub anchored: Result<LnProbability, Error>,
    pub pbic: Result<LnProbability, Error>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct AdaptiveLevelOutput {
    pub params: AdaptiveLevelParams,
    /// The level of eq. 1.
    pub anchored_level: LnProbability,
    /// The level of eq. 8.
    pub pbic_level: Result<LnProbability, Error>,
    /// In ascending order of sample size.
    pub rows: Vec<SampleSizeLevels>,
    /// Points (sample size, level).
    pub anchored_curve: Vec<(f64, f64)>,
    pub pbic_curve: Vec<(f64, f64)>,
}

/// # Errors
///
/// Those of [`Penalty::anchored_level`], if there is no anchored level at `params.sample_size`.
pub fn compute_adaptive_levels(params: &AdaptiveLevelParams) -> Result<AdaptiveLevelOutput, Error> {
    let anchored_level = compute_anchored_level(params, params.sample_size)?;
    let compute_row = |sample_size| SampleSizeLevels {
        sample_size,
        anchored: compute_anchored_level(params, sample_size),
        pbic: compute_pbic_level(params, sample_size),
    };
    let table_sizes = merge_sorted_unique(&TABLE_SIZES, &[params.sample_size, params.reference_size]);
    let min_size = params.sample_size.min(params.reference_size);
    let max_size = params.sample_size.max(params.reference_size);
    let curve_end = (CURVE_EXTENSION_FACTOR * max_size).clamp(MIN_CURVE_END, MAX_CURVE_END);
    let curve_sizes = generate_log_count_grid(min_size, curve_end, CURVE_STEP_COUNT);
    Ok(AdaptiveLevelOutput {
        params: *params,
        anchored_level,
        pbic_level: compute_pbic_level(params, params.sample_size),
        rows: table_sizes.into_iter().map(compute_row).collect(),
        anchored_curve: compute_level_curve(&curve_sizes, |size| compute_anchored_level(params, size)),
        pbic_curve: compute_level_curve(&curve_sizes, |size| compute_pbic_level(params, size)),
    })
}

fn compute_anchored_level(params: &AdaptiveLevelParams, sample_size: u64) -> Result<LnProbability, Error> {
    let reference = Penalty::of_size(params.parameter_count, params.reference_size as f64);
    Penalty::of_size(params.parameter_count, sample_size as f64).anchored_level(reference, params.alpha)
}

fn compute_pbic_level(params: &AdaptiveLevelParams, sample_size: u64) -> Result<LnProbability, Error> {
    let constant = params.pbic_constant.unwrap_or(params.parameter_count as f64 * LN_2);
    Penalty::of_size(params.parameter_count, sample_size as f64)
        .with_constant(constant)
        .adaptive_level(params.alpha)
}
