//! Significance levels that adapt to the sample size, and what a p-value says about H₀.
//!
//! Source: Pérez, Pericchi and Vélez, *Building bridges* (OBayes 2022). Equation numbers refer to it.

mod anova;
mod bayes;
mod beta_order;
mod effect_size;
pub mod false_discovery;
mod fisher_p_distribution;
mod level;
mod means;
mod nested;
mod pbic;
mod proportions;
pub mod reported;

pub use anova::Anova;
pub use bayes::{AdaptiveBayesFactor, BayesFactor, find_max_p_value, robust_lower_bound};
pub use effect_size::MeanDifference;
pub use fisher_p_distribution::FisherPValueDistribution;
pub use level::Penalty;
pub use means::{Sample, TwoMeans, Variances};
pub use nested::{Addition, Coding};
pub use pbic::Pbic;
pub use proportions::TwoProportions;
