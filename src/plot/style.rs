//! How each kind of mark looks, in the plot and in the legend.

use crate::report::{Mark, Shape};

/// The stroke width of a curve, in pixels at the reference font size.
pub const CURVE_WIDTH: f64 = 2.2;

/// Whether `mark` is named in the legend and the tooltip. Other labelled marks are named beside themselves.
pub fn is_series(mark: &Mark) -> bool {
    let is_annotation = matches!(
        mark.shape,
        Shape::Marker(_) | Shape::VerticalLine(_) | Shape::HorizontalLine(_) | Shape::Span(..)
    );
    !mark.label.is_empty() && !is_annotation
}

/// The opacity of a filled shape. Those that others are drawn over are the lightest.
pub fn get_fill_opacity(shape: &Shape) -> f64 {
    match shape {
        Shape::Strips(_) => 0.85,
        Shape::Bars(..) => 0.55,
        Shape::Band(_) => 0.25,
        _ => 0.09,
    }
}
