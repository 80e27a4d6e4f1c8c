//! Sample size against privacy, and the designs' MRP curves.

use super::labels::{DESIGN_LETTERS, format_basis, format_design_name, format_swept_parameter, get_epsilon_title};
use crate::analysis::rrt::compare::{CompareOutput, PrivacySweep};
use crate::report::{Axis, ColourRole, Figure, Point, Shape};
use crate::tools::rrt::figures::build_mrp_axes;

pub fn build_cost_figure(output: &CompareOutput, sweep: Option<&PrivacySweep>) -> Figure {
    let epsilon_axis = Axis::linear(get_epsilon_title(output.params.protection));
    let mut figure = Figure::new(
        "cost",
        "The price of privacy",
        epsilon_axis,
        Axis::log("Respondents needed"),
    );
    if let Some(sweep) = sweep {
        let mut points: Vec<Point> = sweep
            .costs
            .iter()
            .filter(|cost| cost.epsilon.is_finite())
            .map(|cost| (cost.epsilon, cost.required_size as f64))
            .collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let label = format!(
            "Other values of {}",
            format_swept_parameter(&output.params.designs, sweep.parameter)
        );
        figure = figure.mark(label, ColourRole::Guide, Shape::Dots(points));
    }
    for (index, design) in output.designs.iter().enumerate() {
        let marker = Shape::Marker((design.epsilon, design.required_size as f64));
        figure = figure.mark(DESIGN_LETTERS[index], ColourRole::Series(index as u8), marker);
    }
    figure.caption("Lower and further left is better. A design with infinite ε is off the chart.")
}

pub fn build_mrp_comparison_figure(output: &CompareOutput) -> Figure {
    let mut figure = build_mrp_axes("Reproducibility under H₁");
    for (index, design) in output.designs.iter().enumerate() {
        let curve = Shape::Steps(design.lower_mrp_curve.clone());
        figure = figure.mark(
            format_design_name(output, index),
            ColourRole::Series(index as u8),
            curve,
        );
    }
    figure.caption(format!(
        "Lower MRP curves, {}. A design affects them mainly through the test's size and power.",
        format_basis(&output.params)
    ))
}
