//! Whether the result of an ordinary test holds in a repeat of the study.
//!
//! A repeat agrees with the original if it rejects in the same direction, or if both retain the null hypothesis.

mod effect;
mod forecast;
mod original;
mod outcome;

pub use effect::EffectModel;
pub use forecast::{Agreement, RepeatForecast, SimulatedRepeat, predict_agreement};
pub use original::{OriginalResult, convert_p_to_statistic};
pub use outcome::{StudyEstimate, StudyPair};
