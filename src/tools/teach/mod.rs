//! The pages for newcomers and classrooms.

pub mod class;
mod fields;
pub mod home;
mod instructions;
pub mod lessons;
pub mod questions;
pub mod respond;
