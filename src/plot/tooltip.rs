//! The values under a pointer or a keyboard cursor.

use super::layout::PlotLayout;
use super::style::is_series;
use crate::report::{ColourRole, Figure, Mark, Number, Point, Scale, Shape};

/// A step function on the unit interval is read at this many equal intervals.
const STEP_INTERVAL_COUNT: u32 = 200;
/// The relative distance within which a cursor is at a point, since grids are computed in different ways.
const X_TOLERANCE: f64 = 1e-11;

#[derive(Debug, Clone, PartialEq)]
pub struct Tooltip {
    /// The x pixel of the value that it describes.
    pub pixel: f64,
    pub title: String,
    pub lines: Vec<TooltipLine>,
}

/// The value of one series.
#[derive(Debug, Clone, PartialEq)]
pub struct TooltipLine {
    pub colour_role: ColourRole,
    pub label: String,
    pub value: String,
}

#[derive(Clone, Copy)]
struct CursorTarget {
    x: f64,
    /// Only in a figure whose y axis is categorical.
    row: Option<f64>,
}

/// The positions in a figure at which a cursor can rest.
pub struct CursorTargets<'a> {
    figure: &'a Figure,
    layout: &'a PlotLayout,
    targets: Vec<CursorTarget>,
}

impl<'a> CursorTargets<'a> {
    pub fn new(figure: &'a Figure, layout: &'a PlotLayout) -> Self {
        let at_x = |x: f64| CursorTarget { x, row: None };
        let mut targets = Vec::new();
        for mark in &figure.marks {
            match &mark.shape {
                Shape::Line(points) | Shape::Dots(points) | Shape::Bars(points, _) if is_series(mark) => {
                    targets.extend(points.iter().map(|&(x, _)| at_x(x)));
                }
                Shape::Steps(_) => {
                    targets.extend(
                        (0..=STEP_INTERVAL_COUNT).map(|index| at_x(f64::from(index) / f64::from(STEP_INTERVAL_COUNT))),
                    );
                }
                Shape::Whiskers(whiskers) => {
                    targets.extend(whiskers.iter().map(|whisker| CursorTarget {
                        x: whisker.middle,
                        row: Some(whisker.row),
                    }));
                }
                // Stacked strips share their rows.
                Shape::Strips(strips) if targets.is_empty() => {
                    targets.extend((0..strips.len()).map(|row| CursorTarget {
                        x: 0.0,
                        row: Some(row as f64),
                    }));
                }
                _ => {}
            }
        }
        if !matches!(figure.y.scale, Scale::Rows(_)) {
            targets.retain(|target| layout.x.contains(target.x));
            targets.sort_by(|a, b| a.x.total_cmp(&b.x));
            targets.dedup_by_key(|target| target.x);
        }
        Self {
            figure,
            layout,
            targets,
        }
    }

    pub fn count(&self) -> usize {
        self.targets.len()
    }

    /// The index of the target nearest to a position in pixels.
    pub fn nearest(&self, (x, y): Point) -> Option<usize> {
        let measure_distance = |index: usize| match self.targets[index].row {
            Some(row) => (self.layout.y.to_pixel(row) - y).abs(),
            None => (self.layout.x.to_pixel(self.targets[index].x) - x).abs(),
        };
        (0..self.targets.len()).min_by(|&a, &b| measure_distance(a).total_cmp(&measure_distance(b)))
    }

    /// The tooltip of the target at `index`.
    pub fn at(&self, index: usize) -> Option<Tooltip> {
        let target = *self.targets.get(index)?;
        let title = match (&self.figure.y.scale, target.row) {
            (Scale::Rows(names), Some(row)) => names.get(row.round() as usize)?.clone(),
            _ => format!("{}: {}", self.figure.x.title, Number::Real(target.x)),
        };
        let mut lines = Vec::new();
        for mark in &self.figure.marks {
            if let Some(value) = format_mark_value(mark, target) {
                lines.push(TooltipLine {
                    colour_role: mark.colour_role,
                    label: mark.label.clone(),
                    value,
                });
            }
        }
        Some(Tooltip {
            pixel: self.layout.x.to_clamped_pixel(target.x),
            title,
            lines,
        })
    }
}

fn format_mark_value(mark: &Mark, target: CursorTarget) -> Option<String> {
    match &mark.shape {
        Shape::Whiskers(whiskers) => {
            let whisker = whiskers.iter().find(|whisker| Some(whisker.row) == target.row)?;
            Some(format!(
                "{} ({} to {})",
                Number::Real(whisker.middle),
                Number::Real(whisker.low),
                Number::Real(whisker.high)
            ))
        }
        Shape::Strips(strips) => {
            let strip = strips.get(target.row? as usize)?;
            Some(Number::Real(strip.end - strip.start).to_string())
        }
        shape if is_series(mark) => {
            let y = evaluate_shape(shape, target.x).filter(|y| !y.is_nan())?;
            let number = if (0.0..=1.0).contains(&y) {
                Number::Probability(y)
            } else {
                Number::Real(y)
            };
            Some(number.to_string())
        }
        _ => None,
    }
}

/// The y of `shape` at `x`, if it has one.
fn evaluate_shape(shape: &Shape, x: f64) -> Option<f64> {
    let find_next_index =
        |points: &[Point]| points.partition_point(|&(point_x, _)| point_x < x - X_TOLERANCE * x.abs());
    match shape {
        Shape::Steps(points) => Some(points.get(find_next_index(points)).map_or(0.0, |&(_, y)| y)),
        Shape::Dots(points) => points.iter().rfind(|&&(point_x, _)| point_x == x).map(|&(_, y)| y),
        Shape::Bars(bars, width) => bars
            .iter()
            .find(|&&(centre, _)| (centre - x).abs() <= width / 2.0)
            .map(|&(_, y)| y),
        Shape::Line(points) => {
            let next_index = find_next_index(points);
            let &(next_x, next_y) = points.get(next_index)?;
            if next_x <= x {
                return Some(next_y);
            }
            let (previous_x, previous_y) = points[next_index.checked_sub(1)?];
            Some(previous_y + (next_y - previous_y) * (x - previous_x) / (next_x - previous_x))
        }
        _ => None,
    }
}
