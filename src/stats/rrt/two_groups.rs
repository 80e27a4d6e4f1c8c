//! Designs with a nuisance parameter, which two groups with different devices identify.

use super::Answers;
use super::groups::Contrast;
use crate::stats::{Error, Probability, solve};

/// Settings closer than this count as equal: the estimates divide by their difference.
const MIN_GAMMA_DIFFERENCE: f64 = 1e-9;
/// An estimate that leaves the parameter space by less than this does so by rounding error.
const BOUNDARY_TOLERANCE: f64 = 1e-12;
/// An estimate within this of 0 or 1 is rounded to it. A maximum can be located only to about √ε.
const SNAP_TOLERANCE: f64 = 1e-7;

/// A two-group design. λ is a group's probability of a yes, γ its device's setting, and π the prevalence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TwoGroupKind {
    /// λ = γπ + (1 − γ)πB, with the harmless question's rate πB unknown (Greenberg and others 1969).
    UnrelatedQuestion,
    /// λ = π + βγ: β are honest without the trait, and the other 1 − π − β always say no (Clark and Desharnais 1998).
    CheaterDetection,
    /// λ = πt + (1 − π)(1 − γ): a proportion t of those with the trait admit it (Moshagen, Musch and Erdfelder 2012).
    LieDetector,
}

/// The estimates of a two-group design.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TwoGroupFit {
    /// The prevalence as a function of the two probabilities of a yes.
    pub contrast: Contrast,
    /// The maximum-likelihood prevalence.
    pub prevalence: Probability,
    /// The standard error of `prevalence`. `None` on the boundary, or if a group has only one answer.
    pub prevalence_standard_error: Option<f64>,
    /// The maximum-likelihood πB, proportion of cheaters, or t. There is no t when nobody has the trait.
    pub nuisance: Option<Probability>,
    /// The standard error of `nuisance`. `None` if `nuisance` or `prevalence_standard_error` is.
    pub nuisance_standard_error: Option<f64>,
    /// Whether no valid parameters give exactly the observed proportions.
    pub is_on_boundary: bool,
}

/// A design's parameters as linear functions of (λ₁, λ₂).
struct TwoGroupModel {
    prevalence: Contrast,
    /// The nuisance parameter, except that it is πt for the lie detector.
    linear_nuisance: Contrast,
    /// The (λ₁, λ₂) of the pure populations, in order after (0, 0). The model is their convex hull.
    vertices: Vec<[f64; 2]>,
}

impl TwoGroupKind {
    /// Fits the design to the answers of `groups`, whose devices had the settings `gammas`.
    ///
    /// # Errors
    /// [`Error::IdenticalGroupProbabilities`] unless the two `gammas` differ.
    pub fn fit(self, gammas: [Probability; 2], groups: [Answers; 2]) -> Result<TwoGroupFit, Error> {
        let model = self.build_model(gammas[0].get(), gammas[1].get())?;
        let proportions = groups.map(Answers::share);
        let is_on_boundary = !self.is_in_parameter_space(&model, proportions);
        let yes_probabilities = if is_on_boundary {
            maximise_on_edges(&model.vertices, groups)
        } else {
            proportions
        };
        let prevalence = snap_to_probability(model.prevalence.evaluate(yes_probabilities));
        let linear_nuisance = model.linear_nuisance.evaluate(yes_probabilities);
        let mut nuisance = Some(linear_nuisance);
        let mut nuisance_gradient = model.linear_nuisance;
        if self == Self::LieDetector {
            // t = πt / π, whose standard error comes from the delta method.
            let pi = prevalence.get();
            let t = linear_nuisance / pi;
            nuisance = if pi > 0.0 { Some(t) } else { None };
            let differentiate =
                |group: usize| (model.linear_nuisance.weights[group] - t * model.prevalence.weights[group]) / pi;
            nuisance_gradient = Contrast {
                constant: 0.0,
                weights: [differentiate(0), differentiate(1)],
            };
        }
        let compute_standard_error = |contrast: Contrast| {
            contrast
                .standard_error(groups)
                .filter(|error| !is_on_boundary && error.is_finite())
        };
        Ok(TwoGroupFit {
            contrast: model.prevalence,
            prevalence,
            prevalence_standard_error: compute_standard_error(model.prevalence),
            nuisance: nuisance.map(snap_to_probability),
            nuisance_standard_error: compute_standard_error(nuisance_gradient),
            is_on_boundary,
        })
    }

    fn build_model(self, gamma1: f64, gamma2: f64) -> Result<TwoGroupModel, Error> {
        let difference = gamma1 - gamma2;
        if difference.abs() < MIN_GAMMA_DIFFERENCE {
            return Err(Error::IdenticalGroupProbabilities { gamma: gamma1 });
        }
        let build_contrast = |constant: f64, first_numerator: f64, second_numerator: f64| Contrast {
            constant,
            weights: [first_numerator / difference, second_numerator / difference],
        };
        Ok(match self {
            Self::UnrelatedQuestion => TwoGroupModel {
                prevalence: build_contrast(0.0, 1.0 - gamma2, gamma1 - 1.0),
                linear_nuisance: build_contrast(0.0, -gamma2, gamma1),
                vertices: vec![[gamma1, gamma2], [1.0, 1.0], [1.0 - gamma1, 1.0 - gamma2]],
            },
            Self::CheaterDetection => TwoGroupModel {
                prevalence: build_contrast(0.0, -gamma2, gamma1),
                linear_nuisance: build_contrast(1.0, gamma2 - 1.0, 1.0 - gamma1),
                vertices: vec![[gamma1, gamma2], [1.0, 1.0]],
            },
            Self::LieDetector => TwoGroupModel {
                prevalence: build_contrast(1.0, 1.0, -1.0),
                linear_nuisance: build_contrast(0.0, 1.0 - gamma2, gamma1 - 1.0),
                vertices: vec![[1.0 - gamma1, 1.0 - gamma2], [1.0, 1.0]],
            },
        })
    }

    fn is_in_parameter_space(self, model: &TwoGroupModel, yes_probabilities: [f64; 2]) -> bool {
        let prevalence = model.prevalence.evaluate(yes_probabilities);
        let linear_nuisance = model.linear_nuisance.evaluate(yes_probabilities);
        let max_linear_nuisance = match self {
            Self::UnrelatedQuestion => 1.0,
            Self::CheaterDetection => 1.0 - prevalence,
            Self::LieDetector => prevalence,
        };
        let is_within = |value: f64, max: f64| (-BOUNDARY_TOLERANCE..=max + BOUNDARY_TOLERANCE).contains(&value);
        is_within(prevalence, 1.0) && is_within(linear_nuisance, max_linear_nuisance)
    }
}

fn snap_to_probability(value: f64) -> Probability {
    let is_near_integer = (value - value.round()).abs() < SNAP_TOLERANCE;
    Probability::new_clamped(if is_near_integer { value.round() } else { value })
}

/// The (λ₁, λ₂) of highest likelihood on the edges of the polygon through (0, 0) and `vertices`.
fn maximise_on_edges(vertices: &[[f64; 2]], groups: [Answers; 2]) -> [f64; 2] {
    let evaluate =
        |point: [f64; 2]| compute_log_likelihood(groups[0], point[0]) + compute_log_likelihood(groups[1], point[1]);
    let origin = [[0.0, 0.0]];
    let closed_path = [&origin, vertices, &origin].concat();
    let edge_maxima = closed_path.windows(2).map(|edge| {
        let interpolate =
            |fraction: f64| [0, 1].map(|group| edge[0][group] + fraction * (edge[1][group] - edge[0][group]));
        // The log-likelihood is concave, so it has one maximum on each edge.
        interpolate(solve::find_maximum(0.0, 1.0, |fraction| {
            evaluate(interpolate(fraction))
        }))
    });
    edge_maxima
        .max_by(|a, b| evaluate(*a).total_cmp(&evaluate(*b)))
        .expect("the polygon has edges")
}

/// The binomial log-likelihood without its constant, taking 0 ln 0 as 0.
fn compute_log_likelihood(answers: Answers, yes_probability: f64) -> f64 {
    let compute_term = |count: u64, probability: f64| {
        if count == 0 {
            0.0
        } else {
            count as f64 * probability.max(0.0).ln()
        }
    };
    compute_term(answers.yes(), yes_probability) + compute_term(answers.no(), 1.0 - yes_probability)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::{assert_within, to_probability};

    #[test]
    fn the_lie_detector_reproduces_the_published_minaret_estimates() {
        let gammas = [to_probability(2.0 / 12.0), to_probability(10.0 / 12.0)];
        let groups = [Answers::new(373, 564).unwrap(), Answers::new(398, 692).unwrap()];
        let fit = TwoGroupKind::LieDetector.fit(gammas, groups).unwrap();
        assert_within(fit.prevalence.get(), 0.87070, 5e-6);
        assert_within(fit.prevalence_standard_error.unwrap(), 0.04112, 5e-6);
        assert_within(fit.nuisance.unwrap().get(), 0.63581, 5e-6);
        assert_within(fit.nuisance_standard_error.unwrap(), 0.01734, 5e-6);
    }

    #[test]
    fn equal_device_settings_are_rejected() {
        let result = TwoGroupKind::LieDetector.fit([to_probability(0.5); 2], [Answers::new(3, 9).unwrap(); 2]);
        assert_eq!(result, Err(Error::IdenticalGroupProbabilities { gamma: 0.5 }));
    }
}
