//! Scrambled quantities: the answer is Ay + B, where the random A and B are independent of the true value y.

use crate::stats::Probability;
use crate::stats::survey::DomainMean;

/// An expected multiplier closer to 0 than this is 0 up to rounding error.
const MIN_MULTIPLIER: f64 = 1e-12;

/// How a respondent combines the true value y with a random number S.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ScramblingModel {
    /// y + S (Pollock and Bek 1976).
    Additive,
    /// yS (Eichhorn and Hayre 1983).
    Multiplicative,
    /// y with the given probability, and otherwise yS (Bar-Lev, Bobovitch and Boukai 2004).
    BarLev(Probability),
    /// y with the given probability, and otherwise S (Eriksson 1973).
    Forced(Probability),
}

/// The expected answer does not depend on the true value.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[error("the expected multiplier of the true value is {multiplier}, so its mean is not identifiable")]
pub struct UninformativeScrambling {
    /// E A.
    pub multiplier: f64,
}

/// The means of A and B, which are all that an unbiased estimate of the mean of y needs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scrambling {
    multiplier: f64,
    offset: f64,
}

impl Scrambling {
    /// `scrambler_mean` is E S.
    ///
    /// # Errors
    /// [`UninformativeScrambling`] if E A is 0.
    pub fn new(model: ScramblingModel, scrambler_mean: f64) -> Result<Self, UninformativeScrambling> {
        let multiplier = match model {
            ScramblingModel::Additive => 1.0,
            ScramblingModel::Multiplicative => scrambler_mean,
            ScramblingModel::BarLev(truthful) => truthful.get() + truthful.complement().get() * scrambler_mean,
            ScramblingModel::Forced(truthful) => truthful.get(),
        };
        let offset = match model {
            ScramblingModel::Additive => scrambler_mean,
            ScramblingModel::Multiplicative | ScramblingModel::BarLev(_) => 0.0,
            ScramblingModel::Forced(truthful) => truthful.complement().get() * scrambler_mean,
        };
        if multiplier.abs() < MIN_MULTIPLIER {
            return Err(UninformativeScrambling { multiplier });
        }
        Ok(Self { multiplier, offset })
    }

    /// (`answer` − E B) / E A, whose expectation is the true value.
    pub fn transform_answer(self, answer: f64) -> f64 {
        (answer - self.offset) / self.multiplier
    }
}

/// One of two independent samples, in which a respondent reports the true value or else an unrelated quantity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct UnrelatedSample {
    /// The probability of reporting the true value.
    pub truth_probability: Probability,
    /// The mean of the answers.
    pub mean: DomainMean,
}

/// The mean of the true value when that of the unrelated quantity is unknown.
///
/// # Formula
/// (q₂z̄₁ − q₁z̄₂)/(p₁ − p₂), where q = 1 − p. The degrees of freedom are Satterthwaite's, rounded down.
///
/// # Errors
/// [`UninformativeScrambling`] if the two probabilities are equal.
pub fn estimate_from_unrelated_samples(
    first: UnrelatedSample,
    second: UnrelatedSample,
) -> Result<DomainMean, UninformativeScrambling> {
    let multiplier = first.truth_probability.get() - second.truth_probability.get();
    if multiplier.abs() < MIN_MULTIPLIER {
        return Err(UninformativeScrambling { multiplier });
    }
    let first_factor = second.truth_probability.complement().get() / multiplier;
    let second_factor = first.truth_probability.complement().get() / multiplier;
    let first_variance = first_factor.powi(2) * first.mean.variance;
    let variance = first_variance + second_factor.powi(2) * second.mean.variance;
    let first_df = first.mean.degrees_of_freedom;
    let second_df = second.mean.degrees_of_freedom;
    let mut degrees_of_freedom = first_df.min(second_df);
    if degrees_of_freedom > 0 && variance > 0.0 {
        let first_share = first_variance / variance;
        let reciprocal_df = first_share.powi(2) / first_df as f64 + (1.0 - first_share).powi(2) / second_df as f64;
        degrees_of_freedom = degrees_of_freedom.max(reciprocal_df.recip() as u64);
    }
    Ok(DomainMean {
        estimate: first_factor * first.mean.estimate - second_factor * second.mean.estimate,
        variance,
        degrees_of_freedom,
        design_effect: None,
        row_count: first.mean.row_count + second.mean.row_count,
        weight_sum: first.mean.weight_sum + second.mean.weight_sum,
    })
}
