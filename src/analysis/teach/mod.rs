//! Analyses behind the home and classroom pages.

pub mod class_simulation;
pub mod class_survey;
pub mod instructions;
pub mod majority;
