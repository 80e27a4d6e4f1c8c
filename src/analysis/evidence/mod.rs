//! Analyses with adaptive significance levels and Bayes factors.

pub mod alpha;
pub mod anova;
pub mod curves;
pub mod discoveries;
pub mod forecast_input;
pub mod means;
pub mod models;
pub mod p_value;
pub mod proportions;
pub mod results;
pub mod xi0;
