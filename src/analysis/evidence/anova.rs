//! Adaptive levels for a balanced one-way layout, under each calibration.

use super::curves::{MIN_PLOTTED_PROBABILITY, compute_level_curve};
use crate::analysis::grid::{generate_log_count_grid, merge_sorted_unique};
use crate::stats::evidence::Anova;
use crate::stats::{Error, Level, LnProbability};

/// The smallest group that leaves a residual degree of freedom.
const MIN_GROUP_SIZE: u64 = 2;

const TABLE_GROUP_SIZES: [u64; 6] = [4, 10, 50, 100, 500, 1000];
const TABLE_GROUP_COUNTS: [u64; 7] = [2, 3, 4, 5, 6, 8, 10];

/// The curves extend by this factor beyond the larger of the observed and the reference size.
const CURVE_EXTENSION_FACTOR: u64 = 2;
const MIN_CURVE_END: u64 = 1000;
const CURVE_STEP_COUNT: u32 = 50;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AnovaParams {
    pub group_count: u64,
    pub group_size: u64,
    /// The observed p-value, if there is one.
    pub p: Option<LnProbability>,
    /// Cohen's f, which the reference experiment detects with `power` at `alpha`.
    pub effect_size: f64,
    pub power: Level,
    pub alpha: Level,
}

/// A way to fix the constant of an adaptive level.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AnovaCalibration {
    /// The level equals α in the reference experiment.
    ReferenceExperiment,
    /// The level equals α with two observations per group.
    MinimalDesign,
    Simple,
    Pbic,
}

impl AnovaCalibration {
    pub const ALL: [Self; 4] = [Self::ReferenceExperiment, Self::MinimalDesign, Self::Simple, Self::Pbic];

    fn compute_level(self, layout: Anova, reference: Anova, alpha: Level) -> Result<LnProbability, Error> {
        match self {
            Self::ReferenceExperiment => layout.penalty().anchored_level(reference.penalty(), alpha),
            Self::MinimalDesign => {
                let minimal_design = layout.resized(MIN_GROUP_SIZE);
                layout.penalty().anchored_level(minimal_design.penalty(), alpha)
            }
            Self::Simple => layout.penalty().adaptive_level(alpha),
            Self::Pbic => layout.pbic_penalty().adaptive_level(alpha),
        }
    }
}

/// The levels of one layout.
#[derive(Debug, Clone, PartialEq)]
pub struct AnovaLevels {
    pub group_count: u64,
    pub group_size: u64,
    /// The group size of the reference experiment.
    pub reference_size: u64,
    /// The level under [`Anova::published_pbic_penalty`], for comparison only.
    pub published_pbic: Result<LnProbability, Error>,
    by_calibration: [Result<LnProbability, Error>; AnovaCalibration::ALL.len()],
}

impl AnovaLevels {
    pub fn level(&self, calibration: AnovaCalibration) -> &Result<LnProbability, Error> {
        &self.by_calibration[calibration as usize]
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct LevelCurves {
    /// Points (group size, level).
    pub by_group_size: Vec<(f64, f64)>,
    /// Points (group count, level).
    pub by_group_count: Vec<(f64, f64)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct AnovaOutput {
    pub params: AnovaParams,
    pub levels: AnovaLevels,
    pub rows_by_group_size: Vec<AnovaLevels>,
    /// Omits the group counts that have no reference experiment.
    pub rows_by_group_count: Vec<AnovaLevels>,
    /// Under [`AnovaCalibration::ReferenceExperiment`].
    pub curves: LevelCurves,
}

/// # Errors
///
/// [`Error::PowerBelowLevel`] if `params.power` is at most `params.alpha`, and the errors of [`Anova::new`] and
/// [`Anova::find_group_size_for_power`].
pub fn compute_anova_levels(params: &AnovaParams) -> Result<AnovaOutput, Error> {
    let alpha = params.alpha;
    if params.power <= alpha {
        return Err(Error::PowerBelowLevel {
            power: params.power.get(),
            alpha: alpha.get(),
        });
    }
    let layout = Anova::new(params.group_count, params.group_size)?;
    let reference = layout.find_group_size_for_power(params.power, params.effect_size, alpha)?;
    let rows_by_group_size = merge_sorted_unique(&TABLE_GROUP_SIZES, &[params.group_size])
        .into_iter()
        .map(|size| compute_layout_levels(layout.resized(size), reference, alpha))
        .collect();
    let rows_by_group_count: Vec<_> = merge_sorted_unique(&TABLE_GROUP_COUNTS, &[params.group_count])
        .into_iter()
        .filter_map(|count| compute_levels_at_group_count(params, count).ok())
        .collect();

    let max_size = params.group_size.max(reference.per_group());
    let curve_end = (CURVE_EXTENSION_FACTOR * max_size).max(MIN_CURVE_END);
    let curve_sizes = generate_log_count_grid(MIN_GROUP_SIZE, curve_end, CURVE_STEP_COUNT);
    let calibration = AnovaCalibration::ReferenceExperiment;
    let curves = LevelCurves {
        by_group_size: compute_level_curve(&curve_sizes, |size| {
            calibration.compute_level(layout.resized(size), reference, alpha)
        }),
        by_group_count: collect_group_count_curve(&rows_by_group_count, calibration),
    };
    Ok(AnovaOutput {
        params: *params,
        levels: compute_layout_levels(layout, reference, alpha),
        rows_by_group_size,
        rows_by_group_count,
        curves,
    })
}

fn compute_layout_levels(layout: Anova, reference: Anova, alpha: Level) -> AnovaLevels {
    AnovaLevels {
        group_count: layout.group_count(),
        group_size: layout.per_group(),
        reference_size: reference.per_group(),
        published_pbic: layout.published_pbic_penalty().adaptive_level(alpha),
        by_calibration: AnovaCalibration::ALL.map(|calibration| calibration.compute_level(layout, reference, alpha)),
    }
}

fn compute_levels_at_group_count(params: &AnovaParams, group_count: u64) -> Result<AnovaLevels, Error> {
    let layout = Anova::new(group_count, params.group_size)?;
    let reference = layout.find_group_size_for_power(params.power, params.effect_size, params.alpha)?;
    Ok(compute_layout_levels(layout, reference, params.alpha))
}

fn collect_group_count_curve(rows: &[AnovaLevels], calibration: AnovaCalibration) -> Vec<(f64, f64)> {
    let mut points = Vec::new();
    for row in rows {
        if let Ok(level) = row.level(calibration) {
            points.push((row.group_count as f64, level.get().max(MIN_PLOTTED_PROBABILITY)));
        }
    }
    points
}
