//! Probability distributions that stay accurate in both tails and at large sizes.
//!
//! This is the only module that calls statrs, and it takes only the normal quantile and the log-gamma function. The
//! binomial, hypergeometric, beta, t and F routines of statrs lose accuracy at sizes that this crate accepts.
//!
//! # Convergence
//!
//! The binomial, χ², t and F tails are continued fractions. The number of terms is greatest at the mean, where it grows
//! with the cube root of the shape parameter: about 10⁴ terms for a shape of 10⁹. The limit of 10⁸ terms covers every
//! `u64` count. A fraction that reaches the limit panics; an unconverged value is never returned.

#[cfg(test)]
mod accuracy_tests;
mod binomial;
mod continuous;
mod discrete;
mod hypergeometric;
mod incomplete;
mod noncentral_t;
mod quadrature;
mod saddle;

pub use binomial::{Binomial, clopper_pearson};
pub use continuous::{ChiSquared, FisherF, ln_gamma, normal_cdf, normal_inverse_sf, student_t_two_sided_p_value};
pub use discrete::{Discrete, PmfRatio, TruncatedPmf};
pub(crate) use discrete::{compute_backward_ratio, compute_forward_ratio};
pub use hypergeometric::{Hypergeometric, NegativeHypergeometric};
pub use incomplete::Tails;
pub(crate) use incomplete::compute_beta_tails;
pub use noncentral_t::{KPrime, NoncentralT};
pub(crate) use saddle::ln_beta;

/// Two sums of doubles count as equal if their relative difference is below this, which exceeds their rounding error.
pub(crate) const TIE_TOLERANCE: f64 = 1e-11;
