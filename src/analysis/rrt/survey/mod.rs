//! Analyses of a survey's answers: their counts, the prevalence, and its regression on covariates.

pub mod breakdown;
pub mod categories;
pub mod data;
pub mod domain;
pub mod groups;
pub mod homogeneity;
pub mod prevalence;
pub mod quantity;
pub mod regression;
pub mod regression_inference;
pub mod regression_table;
pub mod row_designs;
pub mod sampling;
pub mod tally;
pub mod two_groups;
pub mod unrelated_quantity;
