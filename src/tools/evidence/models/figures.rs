//! The figure of `evidence/models`.

use crate::analysis::evidence::models::AdditionEvidence;
use crate::report::{Axis, ColourRole, Figure, Scale, Shape};
use crate::stats::{Error, Level, LnProbability};
use crate::tools::common::format::truncate_text;

/// A figure with more rows than this has no room for their names.
const MAX_ROW_COUNT: usize = 16;
/// Keeps the axis, which extends below the smallest level, within the range of `f64`.
const MIN_AXIS_LEVEL: f64 = 1e-280;
/// The axis reaches at most this factor below the smallest level, so that a tiny p-value cannot crowd the levels.
const MIN_P_TO_LEVEL_RATIO: f64 = 1e-4;
/// The ratio of the smallest value to the start of the axis.
const AXIS_MARGIN_FACTOR: f64 = 3.0;
/// A value below the axis is drawn at this multiple of the axis's start.
const LEFT_EDGE_FACTOR: f64 = 1.5;
/// The vertical offset of a level in its row, so that it cannot hide an equal p-value.
const LEVEL_ROW_OFFSET: f64 = 0.12;

/// A row of the figure and the table.
pub struct LabelledEvidence<'a> {
    pub label: &'a str,
    pub evidence: &'a AdditionEvidence,
}

pub fn build_levels_figure(rows: &[LabelledEvidence<'_>], alpha: Level) -> Figure {
    let rows = &rows[..rows.len().min(MAX_ROW_COUNT)];
    let get_level = |level: &Result<LnProbability, Error>| level.as_ref().ok().map(|level| level.get());
    let p_values: Vec<_> = rows.iter().map(|row| Some(row.evidence.p_value.get())).collect();
    let pbic_levels: Vec<_> = rows.iter().map(|row| get_level(&row.evidence.pbic_level)).collect();

    let levels = pbic_levels.iter().flatten().copied();
    let min_level = levels.fold(alpha.get(), f64::min).max(MIN_AXIS_LEVEL);
    let min_value = p_values.iter().flatten().copied().fold(min_level, f64::min);
    let axis_start = min_value.max(min_level * MIN_P_TO_LEVEL_RATIO) / AXIS_MARGIN_FACTOR;
    let min_x = LEFT_EDGE_FACTOR * axis_start;

    let x_axis = Axis::new("Probability", Scale::Log).spanning(axis_start, 1.0);
    let y_axis = Axis::rows(rows.iter().map(|row| truncate_text(row.label)).collect());
    Figure::new(
        "levels",
        "Each p-value against the level that it must reach",
        x_axis,
        y_axis,
    )
    .dashed("Base level", ColourRole::Guide, Shape::VerticalLine(alpha.get()))
    .mark("p-value", ColourRole::UserValue, build_dots(&p_values, min_x, 0.0))
    .mark(
        "PBIC level",
        ColourRole::Result,
        build_dots(&pbic_levels, min_x, LEVEL_ROW_OFFSET),
    )
    .caption(
        "A predictor is significant when its p-value lies to the left of both the PBIC level and the base level. \
             Each is added to the kept columns alone. A p-value far below every level is drawn at the left edge.",
    )
}

/// One dot for each row that has a value, in ascending order of x.
fn build_dots(values: &[Option<f64>], min_x: f64, row_offset: f64) -> Shape {
    let mut points = Vec::new();
    for (row, value) in values.iter().enumerate() {
        if let Some(value) = value {
            points.push((value.max(min_x), row as f64 + row_offset));
        }
    }
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    Shape::Dots(points)
}
