//! Wording for Bayes factors and posterior probabilities.

use crate::report::Number;
use crate::stats::Level;
use crate::stats::evidence::BayesFactor;
use crate::tools::common::format::{format_input, format_qualified};

pub const BAYES_FACTOR_NOTE: &str = "A Bayes factor, BF₀₁, says how many times likelier the data are under H₀ than \
    under H₁. Multiply the prior odds of H₀ by it to get the odds after the data. Below 1 it favours H₁, and above 1 \
    it favours H₀.";

/// Below this |ln BF₀₁|, the odds round to "1 to 1" at three significant digits.
const MAX_NEUTRAL_LN_FACTOR: f64 = 0.005;

/// "favours H₁ by 8 to 1".
pub fn describe_bayes_factor(factor: BayesFactor) -> String {
    let ln_odds = factor.ln_01.abs();
    if ln_odds < MAX_NEUTRAL_LN_FACTOR {
        return "favours neither hypothesis".to_owned();
    }
    let hypothesis = if factor.ln_01 < 0.0 { "H₁" } else { "H₀" };
    format!("favours {hypothesis} by {:.3} to 1", Number::LnReal(ln_odds))
}

/// Describes a lower bound on BF₀₁: "favours H₁ by 7.99 to 1, at most".
pub fn describe_bound(bound: BayesFactor) -> String {
    if bound.ln_01 == 0.0 {
        return "no evidence against H₀".to_owned();
    }
    let max_odds = Number::LnReal(-bound.ln_01).round_up();
    format!("favours H₁ by {max_odds:.3} to 1, at most")
}

/// "From a prior of 0.5, the probability `event` is 0.25." `qualifier` is "approximately", or empty.
pub fn describe_posterior(event: &str, qualifier: &str, factor: BayesFactor, prior: Level) -> String {
    let posterior = format!("{:.2}", Number::from(factor.posterior(prior)));
    format!(
        "From a prior of {}, the probability {event} is {}.",
        format_input(prior.get()),
        format_qualified(qualifier, posterior)
    )
}

/// The clause of a methods paragraph that follows the citation of the bound. Empty for ξ₀ = 1.
pub fn describe_xi0(xi0: f64) -> String {
    if xi0 == 1.0 {
        return String::new();
    }
    format!(
        ", applied to p^ξ₀ with ξ₀ = {} as Pérez, Pericchi and Vélez (2022) propose",
        format_input(xi0)
    )
}
