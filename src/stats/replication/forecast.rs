//! The probability that a repeat agrees with a result, from its summary alone.

use std::f64::consts::LN_2;

use rand::RngExt;
use rand_distr::{ChiSquared, StandardNormal};

use super::effect::{EffectModel, EffectPosterior};
use super::original::{OriginalResult, convert_p_to_statistic};
use crate::stats::dist::{KPrime, NoncentralT};
use crate::stats::random::SeededRng;
use crate::stats::solve::find_clamped_root;
use crate::stats::{Bounds, Error, Level, LnProbability, Probability};

/// Sizes are searched from the reciprocal of this ratio up to it. The power is then within 10⁻⁵ of its limit.
const MAX_SIZE_RATIO: f64 = 1e12;
/// A quantile is searched within e to this power times the statistic's typical size, which covers a Cauchy tail.
const LN_QUANTILE_RANGE: f64 = 8.0;

/// The outcome of one simulated repeat.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SimulatedRepeat {
    /// Its t or z, which is positive in the direction of the original estimate.
    pub statistic: f64,
    /// Its two-sided p-value.
    pub p: LnProbability,
    /// Whether it agrees with the original.
    pub agrees: bool,
}

/// The probability that a repeat of the same size agrees with the original.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Agreement {
    /// At face value: [`EffectModel::Predictive`].
    pub predictive: Probability,
    /// After shrinkage: [`EffectModel::Shrunk`].
    pub shrunk: Probability,
}

/// The probability that a repeat of the same size agrees with `original`, in two-sided tests at level `alpha`.
///
/// ```
/// use reprise::stats::Level;
/// use reprise::stats::replication::{OriginalResult, predict_agreement};
///
/// let agreement = predict_agreement(OriginalResult::from_t(2.5, 18.0), Level::FIVE_PERCENT);
/// assert!((agreement.predictive.get() - 0.602471).abs() < 1e-6);
/// ```
pub fn predict_agreement(original: OriginalResult, alpha: Level) -> Agreement {
    let predict = |model| RepeatForecast::new(original, model, alpha).agreement(1.0);
    Agreement {
        predictive: predict(EffectModel::Predictive),
        shrunk: predict(EffectModel::Shrunk),
    }
}

/// The distribution of a repeat's test statistic, signed so that the original's direction is positive.
///
/// Each `size_ratio` is c, the repeat's size over the original's. After a t test, the repeat's t is noncentral t
/// (plug-in), or √(1 + c) times K-prime with a = t√(c/(1 + c)) (predictive). The shrinkage prior describes z
/// statistics, so that model replaces a t by the z with the same p-value.
#[derive(Debug, Clone, PartialEq)]
pub struct RepeatForecast {
    original: OriginalResult,
    model: EffectModel,
    alpha: Level,
    posterior: EffectPosterior,
}

impl RepeatForecast {
    /// The forecast for two-sided tests at level `alpha`.
    pub fn new(original: OriginalResult, model: EffectModel, alpha: Level) -> Self {
        Self {
            original,
            model,
            alpha,
            posterior: EffectPosterior::new(original.equivalent_z(), model),
        }
    }

    /// The probability that the repeat is significant in the direction of the original estimate.
    pub fn power(&self, size_ratio: f64) -> Probability {
        Probability::new_clamped(self.compute_tail(self.compute_critical_value(size_ratio), size_ratio))
    }

    /// The power after a significant original, and otherwise the probability that the repeat is not significant.
    pub fn agreement(&self, size_ratio: f64) -> Probability {
        let power = self.power(size_ratio);
        if self.original.is_significant(self.alpha) {
            return power;
        }
        let above_lower_critical_value = self.compute_tail(-self.compute_critical_value(size_ratio), size_ratio);
        Probability::new_clamped(above_lower_critical_value - power.get())
    }

    /// The limit of the power as the repeat grows: the probability that the true effect has the original's sign.
    pub fn max_power(&self) -> Probability {
        self.power(MAX_SIZE_RATIO)
    }

    /// The smallest size ratio whose power is at least `target`, or `None` if no size reaches it.
    ///
    /// # Errors
    ///
    /// [`Error::RootNotConverged`] if the search fails.
    pub fn find_size_ratio(&self, target: Level) -> Result<Option<f64>, Error> {
        if self.max_power().get() <= target.get() {
            return Ok(None);
        }
        let min_ratio = self.original.min_size_ratio().max(MAX_SIZE_RATIO.recip());
        let compute_residual = |ln_ratio: f64| self.power(ln_ratio.exp()).get() - target.get();
        let ln_ratio = find_clamped_root(min_ratio.ln(), MAX_SIZE_RATIO.ln(), compute_residual)?;
        Ok(Some(ln_ratio.exp()))
    }

    /// The equal-tailed prediction interval of the repeat's estimate, in standard errors of the original.
    ///
    /// After a t test it is t ± t(ν) √(1 + 1/c) at face value. The other models use their normal mixture, rescaled
    /// from the equivalent z to t.
    ///
    /// # Errors
    ///
    /// [`Error::RootNotConverged`] if the search for a quantile fails.
    pub fn predict_estimate(&self, size_ratio: f64, coverage: Level) -> Result<Bounds, Error> {
        let statistic = self.original.statistic();
        if self.model == EffectModel::Predictive {
            let tails = LnProbability::from_ln((-coverage.get()).ln_1p());
            let radius = convert_p_to_statistic(tails, self.original.df()) * (1.0 + size_ratio.recip()).sqrt();
            return Ok(Bounds::between(statistic - radius, statistic + radius));
        }
        let z = self.original.equivalent_z();
        let unit = if z > 0.0 { statistic / z } else { 1.0 };
        let compute_tail = |threshold| self.posterior.compute_repeat_tail(threshold, size_ratio);
        let interval = find_central_interval(z, size_ratio, coverage, &compute_tail)?;
        Ok(interval.map(|repeat_z| unit * repeat_z / size_ratio.sqrt()))
    }

    /// The equal-tailed prediction interval of the repeat's one-sided p-value in the original's direction, as
    /// logarithms.
    ///
    /// # Errors
    ///
    /// [`Error::RootNotConverged`] if the search for a quantile fails.
    pub fn predict_ln_p_value(&self, size_ratio: f64, coverage: Level) -> Result<Bounds, Error> {
        let compute_tail = |threshold| self.compute_tail(threshold, size_ratio);
        let interval = find_central_interval(self.original.statistic(), size_ratio, coverage, &compute_tail)?;
        Ok(interval.map(|statistic| {
            let two_sided = OriginalResult::from_statistic(statistic, self.get_repeat_df(size_ratio)).p_value();
            let tail = LnProbability::from_ln(two_sided.ln() - LN_2);
            if statistic > 0.0 {
                tail.ln()
            } else {
                tail.complement().ln()
            }
        }))
    }

    /// Draws a true effect from the model, and then a repeat that has this effect.
    pub fn sample_repeat(&self, size_ratio: f64, rng: &mut SeededRng) -> SimulatedRepeat {
        let repeat_df = self.get_repeat_df(size_ratio);
        let effect = match (self.original.df(), self.model) {
            (Some(_), EffectModel::PlugIn) => self.original.statistic(),
            (Some(df), EffectModel::Predictive) => {
                self.original.statistic() * sample_sd_ratio(df, rng) + rng.sample::<f64, _>(StandardNormal)
            }
            _ => self.posterior.sample_effect(rng),
        };
        let z = effect * size_ratio.sqrt() + rng.sample::<f64, _>(StandardNormal);
        let statistic = z / repeat_df.map_or(1.0, |df| sample_sd_ratio(df, rng));
        let repeat = OriginalResult::from_statistic(statistic, repeat_df);
        let agrees = if self.original.is_significant(self.alpha) {
            repeat.is_significant(self.alpha) && statistic > 0.0
        } else {
            !repeat.is_significant(self.alpha)
        };
        SimulatedRepeat {
            statistic,
            p: repeat.p_value(),
            agrees,
        }
    }

    /// The degrees of freedom of the repeat's statistic, or `None` if it is a z.
    pub fn get_repeat_df(&self, size_ratio: f64) -> Option<f64> {
        match self.model {
            EffectModel::PlugIn | EffectModel::Predictive => self.original.repeat_df(size_ratio),
            EffectModel::Shrunk => None,
        }
    }

    /// The magnitude at which the repeat's statistic is significant.
    pub fn compute_critical_value(&self, size_ratio: f64) -> f64 {
        convert_p_to_statistic(self.alpha.into(), self.get_repeat_df(size_ratio))
    }

    /// The probability that the repeat's statistic exceeds `threshold`.
    fn compute_tail(&self, threshold: f64, size_ratio: f64) -> f64 {
        let (Some(df), Some(repeat_df)) = (self.original.df(), self.get_repeat_df(size_ratio)) else {
            return self.posterior.compute_repeat_tail(threshold, size_ratio);
        };
        let noncentrality = self.original.statistic() * size_ratio.sqrt();
        if self.model == EffectModel::PlugIn {
            let distribution = NoncentralT {
                df: repeat_df,
                noncentrality,
            };
            return distribution.sf(threshold).get();
        }
        let scale = (1.0 + size_ratio).sqrt();
        let distribution = KPrime {
            numerator_df: df,
            denominator_df: repeat_df,
            noncentrality: noncentrality / scale,
        };
        distribution.sf(threshold / scale).get()
    }
}

/// Draws S, where S² is χ²(`df`)/`df`.
fn sample_sd_ratio(df: f64, rng: &mut SeededRng) -> f64 {
    let distribution = ChiSquared::new(df).expect("df is at least 1");
    (rng.sample(distribution) / df).sqrt()
}

/// The equal-tailed interval of a repeat's statistic, whose upper tail is `compute_tail`.
fn find_central_interval(
    original_statistic: f64,
    size_ratio: f64,
    coverage: Level,
    compute_tail: &dyn Fn(f64) -> f64,
) -> Result<Bounds, Error> {
    // The search is over asinh(statistic), which is logarithmic for large statistics of either sign.
    let limit = ((1.0 + original_statistic) * (1.0 + size_ratio).sqrt()).asinh() + LN_QUANTILE_RANGE;
    let find_quantile = |tail: f64| find_clamped_root(-limit, limit, |x| compute_tail(x.sinh()) - tail).map(f64::sinh);
    let tail = coverage.tail_probability();
    Ok(Bounds::between(find_quantile(1.0 - tail)?, find_quantile(tail)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::{assert_within, for_each_seed, to_level};

    const MODELS: [EffectModel; 3] = [EffectModel::PlugIn, EffectModel::Predictive, EffectModel::Shrunk];

    fn sample_original(rng: &mut SeededRng) -> OriginalResult {
        let df = rng.random_bool(0.5).then(|| rng.random_range(4.0..200.0));
        OriginalResult::from_statistic(rng.random_range(0.0..5.0), df)
    }

    #[test]
    fn simulated_repeats_agree_at_the_forecast_rate() {
        const REPEAT_COUNT: usize = 4000;
        for_each_seed(8, |rng| {
            let original = sample_original(rng);
            let size_ratio = rng.random_range(0.5..4.0);
            for model in MODELS {
                let forecast = RepeatForecast::new(original, model, Level::FIVE_PERCENT);
                let repeats = (0..REPEAT_COUNT).map(|_| forecast.sample_repeat(size_ratio, rng));
                let rate = repeats.filter(|repeat| repeat.agrees).count() as f64 / REPEAT_COUNT as f64;
                // Four standard errors at a probability of 1/2.
                assert_within(rate, forecast.agreement(size_ratio).get(), 0.032);
            }
        });
    }

    #[test]
    fn the_size_ratio_has_the_target_power_or_the_limit_is_below_it() {
        for_each_seed(20, |rng| {
            let original = sample_original(rng);
            let target = to_level(rng.random_range(0.6..0.99));
            for model in MODELS {
                let forecast = RepeatForecast::new(original, model, Level::FIVE_PERCENT);
                match forecast.find_size_ratio(target).unwrap() {
                    Some(ratio) => assert_within(forecast.power(ratio).get(), target.get(), 1e-7),
                    None => assert!(forecast.power(1e6).get() < target.get()),
                }
            }
        });
    }

    #[test]
    fn a_result_at_the_level_repeats_half_of_the_time_at_face_value() {
        for_each_seed(20, |rng| {
            let alpha = to_level(rng.random_range(0.001..0.2));
            let original = sample_original(rng).with_p_value(alpha.into());
            let agreement = predict_agreement(original, alpha);
            assert_within(agreement.predictive.get(), 0.5, 1e-8);
            assert!(agreement.shrunk.get() < 0.5);
        });
    }
}
