//! Logistic regression of the hidden trait: P(yes | x) = b + (a − b) / (1 + e^(−xβ)) (Scheers and Dayton 1988).

mod block;
mod fit;
mod likelihood;
mod maximum;
mod newton;
mod profile;
mod search;
mod starts;
mod subsample;

pub use fit::{Coefficient, LogisticFit};
pub use likelihood::WeightedAnswer;
pub use maximum::LogisticMaximum;
pub use profile::ProfileFailure;
