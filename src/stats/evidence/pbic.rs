//! The prior-based information criterion (Bayarri and others 2019).

use std::f64::consts::LN_2;

use super::Penalty;

/// The summary of a test of q parameters that determines its PBIC penalty.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pbic {
    /// The number of parameters tested.
    pub q: u64,
    /// The Wald statistic: z², or q times F. For planning it is 0, which gives the largest level.
    pub wald: f64,
    /// The effective sample size, nᵉ.
    pub effective_size: f64,
}

impl Pbic {
    /// The summary for a difference of two independent means, with one entry of `variances` and `sizes` per group.
    ///
    /// nᵉ = d min(n₁²/σ₁², n₂²/σ₂²), where d is the variance of the difference.
    pub fn of_difference(wald: f64, variances: [f64; 2], sizes: [u64; 2]) -> Self {
        let n1 = sizes[0] as f64;
        let n2 = sizes[1] as f64;
        let d = variances[0] / n1 + variances[1] / n2;
        Self {
            q: 1,
            wald,
            effective_size: (d / variances[0] * n1 * n1).min(d / variances[1] * n2 * n2),
        }
    }

    /// PBIC's constant, C = q (ln 2 − 2 ln((1 − e^(−v))/v)), with v = wald / (q (1 + nᵉ)).
    pub fn constant(self) -> f64 {
        let v = self.wald / (self.q as f64 * (1.0 + self.effective_size));
        let shrinkage = if v > 0.0 { -(-v).exp_m1() / v } else { 1.0 };
        self.q as f64 * (LN_2 - 2.0 * shrinkage.ln())
    }

    /// The penalty q ln(1 + nᵉ) + C, which does not depend on the units of the data.
    pub fn penalty(self) -> Penalty {
        Penalty::of_determinant(self.q, self.q as f64 * self.effective_size.ln_1p()).with_constant(self.constant())
    }

    /// The penalty q ln nᵉ + C of eqs. 8, 10 and 11.
    pub fn bic_penalty(self) -> Penalty {
        Penalty::of_size(self.q, self.effective_size).with_constant(self.constant())
    }
}
