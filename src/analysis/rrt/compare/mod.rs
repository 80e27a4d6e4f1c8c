//! The cost and the privacy of several designs for the same hypotheses.

mod best_design;
mod designs;
mod matching;
mod ranking;
mod sweep;

pub use best_design::{
    BestDesignOutput, BestDesignParams, PrivacyBudget, RoundedDesign, SAMPLE_SIZE_TOLERANCE_RATIO, find_best_design,
};
pub use designs::{CompareError, CompareOutput, CompareParams, ComparedDesign, ComparisonBasis, compare_designs};
pub use matching::{PrivacyMeasure, match_privacy};
pub use ranking::DesignRanking;
pub use sweep::{PrivacyCost, PrivacySweep, SweptParameter, sweep_privacy_cost};
