//! Parts of the figures of P(H₀ | data) against the p-value.

use crate::analysis::evidence::curves::compute_min_plotted_p;
use crate::report::{Axis, ColourRole, Figure, Point, Shape};
use crate::stats::LnProbability;
use crate::tools::common::format::format_input;

/// A figure without marks, whose p-value axis shows `observed_p`.
pub fn build_posterior_axes(title: &str, observed_p: LnProbability) -> Figure {
    let p_axis = Axis::log("p-value").spanning(compute_min_plotted_p(observed_p), 1.0);
    Figure::new("posterior", title, p_axis, Axis::unit("P(H₀ | data)"))
}

/// Adds `curve`, the robust lower bound at `xi0`.
pub fn add_bound_curve(figure: Figure, curve: &[Point], xi0: f64) -> Figure {
    let label = if xi0 == 1.0 {
        "Lower bound".to_owned()
    } else {
        format!("Lower bound, ξ₀ = {}", format_input(xi0))
    };
    figure.mark(label, ColourRole::Null, Shape::Line(curve.to_vec()))
}
