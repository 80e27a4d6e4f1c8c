//! The likelihood of one prevalence for answers given under several designs.
//!
//! ℓ(π) = Σ w ln P(answer), where P(yes) = b + (a − b) π. It is concave on [0, 1].

use std::collections::BTreeMap;

use super::{Answers, Design, DesignResponse};
use crate::stats::dist::ChiSquared;
use crate::stats::solve::find_clamped_root;
use crate::stats::survey::{ComplexSample, compute_t_multiplier};
use crate::stats::{Bounds, Level, LnProbability, Probability};

/// Keeps the score and the logarithm finite where an answer is impossible.
const MIN_ANSWER_PROBABILITY: f64 = 1e-100;

/// The probability of an answer as a function of the prevalence.
#[derive(Debug, Clone, Copy, PartialEq)]
struct AnswerProbability {
    intercept: f64,
    slope: f64,
}

impl AnswerProbability {
    fn new(response: DesignResponse) -> Self {
        let yes_if_not = response.design.yes_if_not().get();
        let slope = response.design.slope();
        if response.is_yes {
            Self {
                intercept: yes_if_not,
                slope,
            }
        } else {
            Self {
                intercept: 1.0 - yes_if_not,
                slope: -slope,
            }
        }
    }

    fn evaluate(self, prevalence: f64) -> f64 {
        (self.intercept + self.slope * prevalence).max(MIN_ANSWER_PROBABILITY)
    }

    fn compute_score(self, prevalence: f64) -> f64 {
        self.slope / self.evaluate(prevalence)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct LikelihoodTerm {
    probability: AnswerProbability,
    weight: f64,
}

/// The log-likelihood of a common prevalence. Its methods need at least one answer.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PrevalenceLikelihood {
    /// Keyed by the bits of the intercept and the slope, so that equal answers share a term.
    terms: BTreeMap<[u64; 2], LikelihoodTerm>,
}

impl PrevalenceLikelihood {
    /// Adds `response` with the given positive weight or count.
    pub fn add_response(&mut self, response: DesignResponse, weight: f64) {
        self.add_term(AnswerProbability::new(response), weight);
    }

    /// Adds `answers`, all given under `design`.
    pub fn add_answers(&mut self, design: Design, answers: Answers) {
        self.add_response(DesignResponse { is_yes: true, design }, answers.yes() as f64);
        self.add_response(DesignResponse { is_yes: false, design }, answers.no() as f64);
    }

    /// The likelihood of all the answers of `parts`.
    pub fn combine(parts: &[Self]) -> Self {
        let mut combined = Self::default();
        for term in parts.iter().flat_map(|part| part.terms.values()) {
            combined.add_term(term.probability, term.weight);
        }
        combined
    }

    /// The maximum-likelihood estimate in [0, 1].
    pub fn estimate_prevalence(&self) -> Probability {
        let compute_score = |prevalence: f64| -> f64 {
            let terms = self.terms.values();
            terms
                .map(|term| term.weight * term.probability.compute_score(prevalence))
                .sum()
        };
        if compute_score(0.0) <= 0.0 {
            return Probability::ZERO;
        }
        if compute_score(1.0) >= 0.0 {
            return Probability::ONE;
        }
        // The score is huge at an end where an answer is impossible, and asinh keeps false position efficient.
        Probability::new_clamped(find_monotone_root(0.0, 1.0, |prevalence| {
            compute_score(prevalence).asinh()
        }))
    }

    /// The likelihood-ratio interval, for weights that are counts.
    pub fn compute_interval(&self, confidence: Level) -> Bounds {
        let estimate = self.estimate_prevalence().get();
        let tail = LnProbability::from_ln((-confidence.get()).ln_1p());
        let cutoff = self.evaluate(estimate) - ChiSquared { df: 1.0 }.inverse_sf(tail) / 2.0;
        let compute_excess = |prevalence: f64| self.evaluate(prevalence) - cutoff;
        let find_limit = |end: f64| {
            if compute_excess(end) >= 0.0 {
                return end;
            }
            find_monotone_root(end.min(estimate), end.max(estimate), compute_excess)
        };
        Bounds::between(find_limit(0.0), find_limit(1.0))
    }

    /// The likelihood-ratio test that two or more `parts` share one prevalence, for weights that are counts.
    pub fn test_homogeneity(parts: &[Self]) -> LnProbability {
        let compute_maximum = |likelihood: &Self| likelihood.evaluate(likelihood.estimate_prevalence().get());
        let separate_maximum: f64 = parts.iter().map(compute_maximum).sum();
        let statistic = 2.0 * (separate_maximum - compute_maximum(&Self::combine(parts)));
        let df = parts.len() as f64 - 1.0;
        ChiSquared { df }.tails(statistic.max(0.0)).upper
    }

    fn add_term(&mut self, probability: AnswerProbability, weight: f64) {
        let key = [probability.intercept.to_bits(), probability.slope.to_bits()];
        let empty_term = LikelihoodTerm {
            probability,
            weight: 0.0,
        };
        self.terms.entry(key).or_insert(empty_term).weight += weight;
    }

    fn evaluate(&self, prevalence: f64) -> f64 {
        let terms = self.terms.values();
        terms
            .map(|term| term.weight * term.probability.evaluate(prevalence).ln())
            .sum()
    }
}

fn find_monotone_root(low: f64, high: f64, function: impl Fn(f64) -> f64) -> f64 {
    find_clamped_root(low, high, function).expect("the function is finite and monotone")
}

/// The t interval on the logit scale for `estimate`, the maximum of the weighted likelihood of the responses.
///
/// This is the sandwich interval of an intercept-only regression. `get_response` takes an index into `rows`.
/// Returns `None` if `estimate` is 0 or 1, or there are no degrees of freedom or no variance.
pub fn compute_sandwich_interval(
    sample: &ComplexSample,
    rows: &[u32],
    get_response: impl Fn(usize) -> DesignResponse,
    estimate: Probability,
    confidence: Level,
) -> Option<Bounds> {
    let prevalence = estimate.get();
    let degrees_of_freedom = sample.count_degrees_of_freedom(rows);
    if degrees_of_freedom == 0 || prevalence == 0.0 || prevalence == 1.0 {
        return None;
    }
    let get_weight = |position: usize| sample.get_weight(rows[position] as usize);
    let get_score = |position: usize| AnswerProbability::new(get_response(position)).compute_score(prevalence);
    let information: f64 = (0..rows.len())
        .map(|position| get_weight(position) * get_score(position).powi(2))
        .sum();
    let score_variance = sample.estimate_variance(rows, |position| get_weight(position) * get_score(position));
    if score_variance <= f64::EPSILON * information {
        return None;
    }
    let logit_error = score_variance.sqrt() / information / (prevalence * (1.0 - prevalence));
    let margin = compute_t_multiplier(degrees_of_freedom, confidence) * logit_error;
    let odds_against = (1.0 - prevalence) / prevalence;
    Some(Bounds::between(-margin, margin).map(|shift| 1.0 / (1.0 + odds_against * (-shift).exp())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::{assert_within, to_probability};

    fn create_likelihood(design: Design, yes_count: u64, total: u64) -> PrevalenceLikelihood {
        let mut likelihood = PrevalenceLikelihood::default();
        likelihood.add_answers(design, Answers::new(yes_count, total).unwrap());
        likelihood
    }

    #[test]
    fn one_design_gives_the_clamped_moment_estimate() {
        let design = Design::warner(to_probability(0.25)).unwrap();
        for (yes_count, expected) in [(60, 0.3), (90, 0.0), (10, 1.0)] {
            let estimate = create_likelihood(design, yes_count, 100).estimate_prevalence();
            assert_within(estimate.get(), expected, 1e-12);
        }
    }

    #[test]
    fn direct_answers_that_are_all_no_have_a_closed_form_limit() {
        let interval = create_likelihood(Design::DIRECT, 0, 50).compute_interval(Level::NINETY_FIVE_PERCENT);
        assert_eq!(interval.lower, 0.0);
        assert_within(interval.upper, 1.0 - (-1.920_729_41_f64 / 50.0).exp(), 1e-8);
    }
}
