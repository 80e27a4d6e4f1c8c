//! Analyses of randomised-response surveys.

pub mod adaptive;
pub mod compare;
pub mod design;
pub mod exact_test;
pub mod hypotheses;
pub mod plan;
pub mod survey;
pub mod test_curves;
