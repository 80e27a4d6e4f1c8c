//! A randomised-response survey by show of hands.

use super::class_simulation::{ClassSimulationOutput, ClassSimulationParams, simulate_classes};
use crate::analysis::rrt::design::ConfiguredDesign;
use crate::stats::dist::{Binomial, Discrete};
use crate::stats::rrt::{Answers, Design, Estimate, TraitPosterior};
use crate::stats::{Level, Probability};

/// An estimate this close to 0 or 1 differs from it only by floating-point error, as for 5 hands of 30 at γ₁ = 1/6.
const BOUNDARY_TOLERANCE: f64 = 1e-12;
/// A wider interval says little about the prevalence.
const MAX_INFORMATIVE_WIDTH: f64 = 0.4;
/// Below this many students, an interval is narrow only where it is truncated at 0 or 1.
const MIN_INFORMATIVE_CLASS_SIZE: u64 = 15;
/// The normal quantile for a 95% interval.
const Z_95: f64 = 1.96;
/// The square of the recommended half-width of the interval, 10 percentage points.
const SQUARED_TARGET_HALF_WIDTH: f64 = 0.01;
/// The recommended class size is approximate, so it is rounded up to a multiple of this.
const CLASS_SIZE_STEP: f64 = 10.0;
/// Enough steps for a smooth line at the width of a figure.
const LIKELIHOOD_STEP_COUNT: u32 = 400;

/// A show of hands, which may still be in progress.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ShowOfHands {
    pub hand_count: u64,
    /// 0 until the students have been counted.
    pub student_count: u64,
}

impl ShowOfHands {
    pub fn is_empty(self) -> bool {
        self.hand_count == 0 && self.student_count == 0
    }

    /// `None` until the students have been counted.
    pub fn to_answers(self) -> Option<Answers> {
        Answers::new(self.hand_count, self.student_count).ok()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct ClassQuestion {
    pub text: String,
    pub design: ConfiguredDesign,
    pub hands: ShowOfHands,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ClassParams {
    pub current: ClassQuestion,
    pub earlier: Vec<ClassQuestion>,
    pub simulation: ClassSimulationParams,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ClassOutput {
    pub params: ClassParams,
    /// `None` until the students have been counted.
    pub counted: Option<CountedClass>,
    pub raised_posterior: HandPosterior,
    /// `None` unless a lowered hand is the one that suggests the trait, as under the crosswise design.
    pub lowered_posterior: Option<HandPosterior>,
    /// For each of `params.earlier`, its estimate if its students were counted.
    pub earlier_estimates: Vec<Option<Estimate>>,
    pub simulation: ClassSimulationOutput,
}

/// The results that need a complete count.
#[derive(Debug, Clone, PartialEq)]
pub struct CountedClass {
    /// With an exact 95% interval.
    pub estimate: Estimate,
    /// Points (prevalence, likelihood relative to its maximum).
    pub likelihood_curve: Vec<(f64, f64)>,
    /// `None` if the class is large enough, or if its count contradicts the design.
    pub low_precision: Option<LowPrecision>,
}

/// The diagnosis of a class that is too small for an informative interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LowPrecision {
    /// The interval's width, if it is too wide.
    pub excessive_width: Option<f64>,
    /// The approximate class size for an interval of ±10 percentage points.
    pub recommended_size: f64,
}

/// P(trait | a raised or a lowered hand), with the prevalence at which it is computed.
///
/// An estimate of 0 or 1 would make it 0 or 1 under any design, so it is then bounded at the opposite confidence limit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HandPosterior {
    /// At the assumed prevalence, before there is a count.
    Assumed {
        prevalence: Probability,
        posterior: Probability,
    },
    Estimated {
        prevalence: Probability,
        posterior: Probability,
    },
    /// At the upper confidence limit.
    AtMost {
        prevalence: Probability,
        posterior: Probability,
    },
    /// At the lower confidence limit.
    AtLeast {
        prevalence: Probability,
        posterior: Probability,
    },
    /// No prevalence fits the count, or nobody gives this answer at this prevalence.
    Undefined,
}

pub fn analyse_class(params: &ClassParams) -> ClassOutput {
    let design = params.current.design.design;
    let answers = params.current.hands.to_answers();
    let counted = answers.map(|answers| analyse_count(design, answers));
    let compute_posterior = |select: fn(TraitPosterior) -> Option<Probability>| {
        let compute_at = |prevalence| select(design.trait_posterior(prevalence));
        let posterior = match &counted {
            Some(counted) => compute_estimated_posterior(&counted.estimate, compute_at),
            None => compute_assumed_posterior(params.simulation.assumed_prevalence, compute_at),
        };
        posterior.unwrap_or(HandPosterior::Undefined)
    };
    let raised_posterior = compute_posterior(|posterior| posterior.by_yes);
    let is_reversed = design.yes_if_trait() < design.yes_if_not();
    let lowered_posterior = is_reversed.then(|| compute_posterior(|posterior| posterior.by_no));
    let estimate_question = |question: &ClassQuestion| {
        let answers = question.hands.to_answers()?;
        Some(estimate_prevalence(question.design.design, answers))
    };
    ClassOutput {
        params: params.clone(),
        counted,
        raised_posterior,
        lowered_posterior,
        earlier_estimates: params.earlier.iter().map(estimate_question).collect(),
        simulation: simulate_classes(params.simulation, design, answers),
    }
}

fn analyse_count(design: Design, answers: Answers) -> CountedClass {
    let estimate = estimate_prevalence(design, answers);
    CountedClass {
        estimate,
        likelihood_curve: compute_likelihood_curve(design, answers, estimate.prevalence),
        low_precision: diagnose_low_precision(design, answers, &estimate),
    }
}

fn estimate_prevalence(design: Design, answers: Answers) -> Estimate {
    let mut estimate = Estimate::new(design, answers, Level::NINETY_FIVE_PERCENT);
    let boundary = estimate.prevalence.get().round();
    if (estimate.prevalence.get() - boundary).abs() < BOUNDARY_TOLERANCE {
        estimate.prevalence = Probability::new_clamped(boundary);
    }
    estimate
}

fn compute_assumed_posterior(
    prevalence: Probability,
    compute_at: impl Fn(Probability) -> Option<Probability>,
) -> Option<HandPosterior> {
    let posterior = compute_at(prevalence)?;
    Some(HandPosterior::Assumed { prevalence, posterior })
}

fn compute_estimated_posterior(
    estimate: &Estimate,
    compute_at: impl Fn(Probability) -> Option<Probability>,
) -> Option<HandPosterior> {
    let interval = estimate.interval?;
    if estimate.prevalence.get() == 0.0 {
        let prevalence = Probability::new_clamped(interval.upper);
        let posterior = compute_at(prevalence)?;
        return Some(HandPosterior::AtMost { prevalence, posterior });
    }
    if estimate.prevalence.get() == 1.0 {
        let prevalence = Probability::new_clamped(interval.lower);
        let posterior = compute_at(prevalence)?;
        return Some(HandPosterior::AtLeast { prevalence, posterior });
    }
    let prevalence = estimate.prevalence;
    let posterior = compute_at(prevalence)?;
    Some(HandPosterior::Estimated { prevalence, posterior })
}

fn diagnose_low_precision(design: Design, answers: Answers, estimate: &Estimate) -> Option<LowPrecision> {
    let excessive_width = Some(estimate.interval?.width()).filter(|&width| width > MAX_INFORMATIVE_WIDTH);
    if excessive_width.is_none() && answers.total() >= MIN_INFORMATIVE_CLASS_SIZE {
        return None;
    }
    // The normal approximation at a prevalence of one half.
    let size = Z_95.powi(2) * design.unit_variance(Probability::HALF) / SQUARED_TARGET_HALF_WIDTH;
    Some(LowPrecision {
        excessive_width,
        recommended_size: (size / CLASS_SIZE_STEP).ceil() * CLASS_SIZE_STEP,
    })
}

fn compute_likelihood_curve(design: Design, answers: Answers, estimate: Probability) -> Vec<(f64, f64)> {
    let compute_ln_likelihood = |prevalence: Probability| {
        let distribution = Binomial::new(answers.total(), design.yes_probability(prevalence));
        distribution.pmf(answers.yes()).ln()
    };
    let max_ln_likelihood = compute_ln_likelihood(estimate);
    let compute_point = |step: u32| {
        let prevalence = f64::from(step) / f64::from(LIKELIHOOD_STEP_COUNT);
        let ln_likelihood = compute_ln_likelihood(Probability::new_clamped(prevalence));
        (prevalence, (ln_likelihood - max_ln_likelihood).exp())
    };
    (0..=LIKELIHOOD_STEP_COUNT).map(compute_point).collect()
}
