//! A common test on counts or raw data, and its reproducibility probability (RP) by NPI.

pub mod observations;
pub mod params;
pub mod repeat;
pub mod tested_data;
