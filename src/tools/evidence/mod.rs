//! The pages on adaptive levels and Bayes factors.

pub mod alpha;
pub mod anova;
pub mod discoveries;
pub mod fields;
pub mod figures;
pub mod means;
pub mod metrics;
pub mod models;
pub mod p_value;
pub mod proportions;
pub mod results;
pub mod sentences;
pub mod significance;

/// The sources of the bound −e p ln p on the Bayes factor.
pub const BOUND_SOURCE: &str = "Vovk (1993, Journal of the Royal Statistical Society B) and Sellke, Bayarri and Berger \
                                (2001, The American Statistician)";

/// The source of the adaptive level that is anchored at a reference experiment.
pub const ADAPTIVE_LEVEL_SOURCE: &str = "Pérez and Pericchi (2014, Statistics & Probability Letters)";

/// The source of the other adaptive levels, of ξ₀, and of the approximate Bayes factors that depend on n.
pub const SOURCE: &str = "Pérez, Pericchi and Vélez, “Building bridges: Bayesian approaches for increasing \
                          reproducibility in null hypothesis significance testing” (OBayes 2022)";
