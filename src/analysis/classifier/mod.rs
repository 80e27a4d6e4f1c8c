//! Analyses of a binary classifier against chance. ESS is in percent throughout.

pub mod accuracy;
pub mod bootstrap;
pub mod cutpoint;
pub mod cutpoint_bootstrap;
pub mod histogram;
pub mod marker_comparison;
pub mod predictions;
pub mod roc;
pub mod sampling;
pub mod score_distribution;
pub mod seeds;
