//! Every forecast for a repeat of one summarised result.

use super::summary::{ResultSummary, SummaryEffect, SummaryTest};
use crate::analysis::grid::generate_log_grid;
use crate::stats::evidence::reported::{RoundedNumber, Test};
use crate::stats::evidence::{BayesFactor, robust_lower_bound};
use crate::stats::random::create_seeded_rng;
use crate::stats::replication::{EffectModel, OriginalResult, RepeatForecast, SimulatedRepeat};
use crate::stats::{Bounds, Error, Level, LnProbability, Probability};

/// The coverage of the prediction interval of the repeat's estimate.
pub const ESTIMATE_COVERAGE: Level = Level::NINETY_FIVE_PERCENT;
/// The coverage of the prediction interval of the repeat's p-value, as in Cumming (2008).
pub const P_VALUE_COVERAGE: f64 = 0.8;
/// The power curve covers at least these size ratios.
const CURVE_RATIOS: Bounds = Bounds {
    lower: 0.25,
    upper: 20.0,
};
/// The power curve extends this factor past each size that it marks.
const CURVE_MARGIN: f64 = 1.5;
const CURVE_SEGMENT_COUNT: u32 = 28;
/// No test has fewer observations.
const MIN_REPEAT_SIZE: f64 = 2.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ForecastParams {
    pub summary: ResultSummary,
    /// The test that `summary` amounts to.
    pub test: SummaryTest,
    pub sample_size: Option<u64>,
    pub alpha: Level,
    /// The repeat's size over the original's.
    pub size_ratio: f64,
    pub target_power: Level,
    /// The model that the answer leads with, and that repeats are drawn from.
    pub lead_model: EffectModel,
    /// The prior probability of H₀.
    pub prior: Level,
    pub repeat_count: u64,
    pub seed: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ForecastError {
    /// The repeat has too few observations to be tested.
    RepeatTooSmall {
        min_size_ratio: f64,
    },
    Numerical(Error),
}

/// The size of a repeat that has the target power.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RequiredRepeatSize {
    /// `participant_count` is known if the original's size is.
    Attainable {
        ratio: f64,
        participant_count: Option<u64>,
    },
    Unattainable {
        max_power: Probability,
    },
}

/// The forecasts of one [`EffectModel`].
#[derive(Debug, Clone, PartialEq)]
pub struct ModelForecast {
    pub agreement: Probability,
    pub required_size: RequiredRepeatSize,
    /// The prediction interval of the repeat's estimate, on the scale of the summary.
    pub estimate_interval: Bounds,
    /// The prediction interval of the logarithm of the repeat's one-sided p-value.
    pub ln_p_interval: Bounds,
    /// Points (size ratio, power).
    pub power_curve: Vec<(f64, f64)>,
}

/// PBIC's adaptive level for the stated sample size, or for the one that the degrees of freedom imply.
#[derive(Debug, Clone, PartialEq)]
pub struct SizeAdaptedLevel {
    pub sample_size: u64,
    pub level: Result<LnProbability, Error>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RepeatSimulation {
    pub repeats: Vec<SimulatedRepeat>,
    pub critical_value: f64,
    /// Of the simulated statistics, or `None` if they are z statistics.
    pub df: Option<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ForecastOutput {
    pub params: ForecastParams,
    pub is_significant: bool,
    pub predictive: ModelForecast,
    pub shrunk: ModelForecast,
    pub plug_in_agreement: Probability,
    /// The robust lower bound on BF₀₁.
    pub bound: BayesFactor,
    /// `None` if the sample size is unknown.
    pub adaptive_level: Option<SizeAdaptedLevel>,
    pub simulation: RepeatSimulation,
}

impl ForecastOutput {
    pub fn get_lead_forecast(&self) -> &ModelForecast {
        if self.params.lead_model == EffectModel::Shrunk {
            &self.shrunk
        } else {
            &self.predictive
        }
    }
}

/// # Errors
///
/// [`ForecastError`] if the repeat is too small for a test, or a numerical search fails.
pub fn forecast_repeat(params: &ForecastParams) -> Result<ForecastOutput, ForecastError> {
    let mut original = params.test.original;
    let mut min_size_ratio = original.min_size_ratio();
    if let Some(sample_size) = params.sample_size {
        original = original.with_sample_size(sample_size);
        min_size_ratio = original.min_size_ratio().max(MIN_REPEAT_SIZE / sample_size as f64);
    }
    if params.size_ratio < min_size_ratio {
        return Err(ForecastError::RepeatTooSmall { min_size_ratio });
    }
    let create_forecast = |model| RepeatForecast::new(original, model, params.alpha);
    let evaluate = |model| evaluate_model(original, model, params, min_size_ratio).map_err(ForecastError::Numerical);
    let mut predictive = evaluate(EffectModel::Predictive)?;
    let mut shrunk = evaluate(EffectModel::Shrunk)?;
    let range = find_curve_range(params.size_ratio, &[predictive.required_size, shrunk.required_size]);
    let compute_curve = |model| {
        let forecast = create_forecast(model);
        generate_log_grid(range.lower.max(min_size_ratio), range.upper, CURVE_SEGMENT_COUNT)
            .map(|ratio| (ratio, forecast.power(ratio).get()))
            .collect()
    };
    predictive.power_curve = compute_curve(EffectModel::Predictive);
    shrunk.power_curve = compute_curve(EffectModel::Shrunk);
    Ok(ForecastOutput {
        params: *params,
        is_significant: original.is_significant(params.alpha),
        predictive,
        shrunk,
        plug_in_agreement: create_forecast(EffectModel::PlugIn).agreement(params.size_ratio),
        bound: robust_lower_bound(original.p_value(), 1.0),
        adaptive_level: compute_adaptive_level(original, params),
        simulation: simulate_repeats(&create_forecast(params.lead_model), params),
    })
}

/// Leaves the power curve empty, because its range depends on both models.
fn evaluate_model(
    original: OriginalResult,
    model: EffectModel,
    params: &ForecastParams,
    min_size_ratio: f64,
) -> Result<ModelForecast, Error> {
    let forecast = RepeatForecast::new(original, model, params.alpha);
    let required_size = match forecast.find_size_ratio(params.target_power)? {
        Some(ratio) => {
            let ratio = ratio.max(min_size_ratio);
            RequiredRepeatSize::Attainable {
                ratio,
                participant_count: params.sample_size.map(|size| count_participants(size, ratio)),
            }
        }
        None => RequiredRepeatSize::Unattainable {
            max_power: forecast.max_power(),
        },
    };
    Ok(ModelForecast {
        agreement: forecast.agreement(params.size_ratio),
        required_size,
        estimate_interval: predict_estimate(params.test.effect, model, params)?,
        ln_p_interval: forecast.predict_ln_p_value(params.size_ratio, Level::new_clamped(P_VALUE_COVERAGE))?,
        power_curve: Vec::new(),
    })
}

/// Rounds up, but not past an integer that the product exceeds only by the error of the root search.
fn count_participants(sample_size: u64, ratio: f64) -> u64 {
    const RELATIVE_TOLERANCE: f64 = 1e-12;
    (sample_size as f64 * ratio * (1.0 - RELATIVE_TOLERANCE)).ceil() as u64
}

fn predict_estimate(effect: SummaryEffect, model: EffectModel, params: &ForecastParams) -> Result<Bounds, Error> {
    let forecast = RepeatForecast::new(effect.to_original(), model, params.alpha);
    let signed_se = effect.se.copysign(effect.value);
    let interval = forecast.predict_estimate(params.size_ratio, ESTIMATE_COVERAGE)?;
    Ok(interval.map(|limit| effect.scale.back_transform(limit * signed_se)))
}

fn find_curve_range(size_ratio: f64, required_sizes: &[RequiredRepeatSize]) -> Bounds {
    let mut marked_ratios = vec![size_ratio];
    for size in required_sizes {
        if let RequiredRepeatSize::Attainable { ratio, .. } = size {
            marked_ratios.push(*ratio);
        }
    }
    marked_ratios.into_iter().fold(CURVE_RATIOS, |range, ratio| Bounds {
        lower: range.lower.min(ratio / CURVE_MARGIN),
        upper: range.upper.max(ratio * CURVE_MARGIN),
    })
}

fn compute_adaptive_level(original: OriginalResult, params: &ForecastParams) -> Option<SizeAdaptedLevel> {
    let test = original.df().map_or(Test::Z, |df| Test::T { df });
    let sample_size = test.sample_size(params.sample_size.map(|size| size as f64))?;
    let statistic = RoundedNumber {
        mantissa: original.statistic(),
        half_step: 0.0,
        ln_scale: 0.0,
    };
    Some(SizeAdaptedLevel {
        sample_size,
        level: test.penalty(statistic, sample_size).adaptive_level(params.alpha),
    })
}

/// One stream serves all repeats, so a larger count extends a smaller one.
fn simulate_repeats(forecast: &RepeatForecast, params: &ForecastParams) -> RepeatSimulation {
    let mut rng = create_seeded_rng(params.seed, &[]);
    RepeatSimulation {
        repeats: (0..params.repeat_count)
            .map(|_| forecast.sample_repeat(params.size_ratio, &mut rng))
            .collect(),
        critical_value: forecast.compute_critical_value(params.size_ratio),
        df: forecast.get_repeat_df(params.size_ratio),
    }
}
