//! Randomised-response designs, and their privacy measures.

use crate::stats::{Error, Probability};

/// Probabilities closer than this differ only by rounding error, and count as equal.
const EQUALITY_TOLERANCE: f64 = 1e-12;

/// A design for one yes-or-no question: a = P(yes | trait) and b = P(yes | no trait), with a ≠ b.
///
/// ```
/// use reprise::stats::{Probability, rrt::Design};
/// let warner = Design::warner(Probability::new(0.75)?)?;
/// assert!((warner.epsilon() - 3_f64.ln()).abs() < 1e-15);
/// assert!(Design::warner(Probability::HALF).is_err());
/// # Ok::<(), reprise::stats::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Design {
    yes_if_trait: f64,
    yes_if_not: f64,
}

/// The probability that a respondent has the trait, given the answer. `None` if that answer has probability 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TraitPosterior {
    /// P(trait | yes).
    pub by_yes: Option<Probability>,
    /// P(trait | no).
    pub by_no: Option<Probability>,
}

impl Design {
    /// Direct questioning, in which everybody answers truthfully.
    pub const DIRECT: Self = Self {
        yes_if_trait: 1.0,
        yes_if_not: 0.0,
    };

    /// The design with the given response probabilities.
    ///
    /// # Errors
    /// [`Error::UninformativeDesign`] if they differ by less than 1e-12.
    pub fn new(yes_if_trait: Probability, yes_if_not: Probability) -> Result<Self, Error> {
        let yes_if_trait = yes_if_trait.get();
        let yes_if_not = yes_if_not.get();
        if (yes_if_trait - yes_if_not).abs() < EQUALITY_TOLERANCE {
            return Err(Error::UninformativeDesign {
                yes_if_trait,
                yes_if_not,
            });
        }
        Ok(Self {
            yes_if_trait,
            yes_if_not,
        })
    }

    /// Greenberg's design: the sensitive question with probability `gamma`, and otherwise an unrelated question whose
    /// answer is yes with probability `pi_b`.
    ///
    /// # Errors
    /// [`Error::UninformativeDesign`] if `gamma` is 0.
    pub fn greenberg(gamma: Probability, pi_b: Probability) -> Result<Self, Error> {
        let unrelated_probability = gamma.complement().get();
        let yes_if_trait = Probability::new_clamped(1.0 - unrelated_probability * pi_b.complement().get());
        let yes_if_not = Probability::new_clamped(unrelated_probability * pi_b.get());
        Self::new(yes_if_trait, yes_if_not)
    }

    /// The forced-response design: a forced yes or no with the given probabilities, and otherwise a truthful answer.
    ///
    /// # Errors
    /// [`Error::EveryAnswerForced`] if `forced_yes` and `forced_no` sum to 1 or more.
    pub fn forced(forced_yes: Probability, forced_no: Probability) -> Result<Self, Error> {
        if forced_yes.get() + forced_no.get() > 1.0 - EQUALITY_TOLERANCE {
            return Err(Error::EveryAnswerForced {
                forced_yes: forced_yes.get(),
                forced_no: forced_no.get(),
            });
        }
        Self::new(forced_no.complement(), forced_yes)
    }

    /// Warner's design: the sensitive statement with probability `gamma`, and otherwise its negation.
    /// The crosswise design has the same response probabilities.
    ///
    /// # Errors
    /// [`Error::UninformativeDesign`] if `gamma` is 1/2.
    pub fn warner(gamma: Probability) -> Result<Self, Error> {
        Self::new(gamma, gamma.complement())
    }

    /// a = P(yes | trait).
    pub fn yes_if_trait(self) -> Probability {
        Probability::new_clamped(self.yes_if_trait)
    }

    /// b = P(yes | no trait).
    pub fn yes_if_not(self) -> Probability {
        Probability::new_clamped(self.yes_if_not)
    }

    /// a − b. It is negative when the trait makes a yes less likely.
    pub fn slope(self) -> f64 {
        self.yes_if_trait - self.yes_if_not
    }

    /// P(yes) = b + (a − b) π, where π is `prevalence`.
    pub fn yes_probability(self, prevalence: Probability) -> Probability {
        // In floating point, b + (a − b) can differ from a.
        if prevalence == Probability::ONE {
            return self.yes_if_trait();
        }
        Probability::new_clamped(self.yes_if_not + self.slope() * prevalence.get())
    }

    /// P(yes) when the proportion `cheating` ignores the randomiser, and gives the answer that suggests no trait.
    pub fn yes_probability_with_cheating(self, prevalence: Probability, cheating: Probability) -> Probability {
        let compliant_yes = cheating.complement().get() * self.yes_probability(prevalence).get();
        let cheating_yes = if self.slope() < 0.0 { cheating.get() } else { 0.0 };
        Probability::new_clamped(compliant_yes + cheating_yes)
    }

    /// The inverse of [`Self::yes_probability`], (P − b) / (a − b).
    /// It is outside [0, 1] if no prevalence gives `yes_proportion`.
    pub fn unconstrained_prevalence(self, yes_proportion: f64) -> f64 {
        (yes_proportion - self.yes_if_not) / self.slope()
    }

    /// The variance of the prevalence estimator times the sample size, P (1 − P) / (a − b)².
    pub fn unit_variance(self, prevalence: Probability) -> f64 {
        let p = self.yes_probability(prevalence).get();
        p * (1.0 - p) / self.slope().powi(2)
    }

    /// The privacy measure Δ = |(a − b)(1 − 2b)| / (2b (1 − b)) (Alghamdi et al., eq. 18). Smaller is more private.
    pub fn delta(self) -> f64 {
        let b = self.yes_if_not;
        (self.slope() * (1.0 - 2.0 * b)).abs() / (2.0 * b * (1.0 - b))
    }

    /// The ε of local differential privacy: the largest absolute log likelihood ratio of an answer.
    pub fn epsilon(self) -> f64 {
        self.ln_yes_ratio().abs().max(self.ln_no_ratio().abs())
    }

    /// The log likelihood ratio of the answer that suggests the trait.
    pub fn incriminating_epsilon(self) -> f64 {
        self.ln_yes_ratio().max(self.ln_no_ratio())
    }

    /// The probability of the trait after each answer, by Bayes' rule with `prevalence` as the prior.
    pub fn trait_posterior(self, prevalence: Probability) -> TraitPosterior {
        let compute_posterior = |likelihood_if_trait: f64, likelihood_if_not: f64| {
            let joint_with_trait = prevalence.get() * likelihood_if_trait;
            let joint_without_trait = prevalence.complement().get() * likelihood_if_not;
            Probability::new(joint_with_trait / (joint_with_trait + joint_without_trait)).ok()
        };
        TraitPosterior {
            by_yes: compute_posterior(self.yes_if_trait, self.yes_if_not),
            by_no: compute_posterior(1.0 - self.yes_if_trait, 1.0 - self.yes_if_not),
        }
    }

    /// The log likelihood ratio of a yes, trait against no trait.
    fn ln_yes_ratio(self) -> f64 {
        (self.yes_if_trait / self.yes_if_not).ln()
    }

    /// The log likelihood ratio of a no, trait against no trait.
    fn ln_no_ratio(self) -> f64 {
        ((1.0 - self.yes_if_trait) / (1.0 - self.yes_if_not)).ln()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::{assert_close, to_probability};

    #[test]
    fn equal_response_probabilities_are_an_error() {
        let expected = Error::UninformativeDesign {
            yes_if_trait: 0.5,
            yes_if_not: 0.5,
        };
        assert_eq!(Design::warner(Probability::HALF), Err(expected));
    }

    #[test]
    fn forcing_every_answer_is_an_error() {
        let expected = Error::EveryAnswerForced {
            forced_yes: 0.7,
            forced_no: 0.3,
        };
        assert_eq!(Design::forced(to_probability(0.7), to_probability(0.3)), Err(expected));
    }

    #[test]
    fn a_die_design_moves_even_odds_to_five_to_one() {
        let one_sixth = to_probability(1.0 / 6.0);
        let design = Design::forced(one_sixth, one_sixth).unwrap();
        let posterior = design.trait_posterior(Probability::HALF);
        assert_close(posterior.by_yes.unwrap().get(), 5.0 / 6.0, 1e-14);
        assert_close(posterior.by_no.unwrap().get(), 1.0 / 6.0, 1e-14);
        assert_close(design.epsilon(), 5_f64.ln(), 1e-14);
    }

    #[test]
    fn an_impossible_answer_has_no_posterior() {
        assert_eq!(Design::DIRECT.trait_posterior(Probability::ONE).by_no, None);
    }
}
