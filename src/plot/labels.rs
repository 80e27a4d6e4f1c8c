//! Labels markers, guide lines and spans in place, where they cover the least.
//!
//! Constants that end in `EM` are multiples of the font size.

use plotters::prelude::Color;
use plotters_backend::text_anchor::HPos;

use super::clipping::clip_segment;
use super::geometry::{Pixel, Rectangle};
use super::layout::PlotLayout;
use super::marks::compute_outline;
use super::painter::Painter;
use super::style::is_series;
use crate::report::{Mark, Shape};

const HEIGHT_EM: f64 = 1.2;
const GAP_EM: f64 = 0.4;
const MARKER_GAP_EM: f64 = 0.7;
/// How far from its marker a label may move, in label heights, and still be read as the marker's.
const MAX_MARKER_ROW_OFFSET: u32 = 3;
/// The number of positions tried along a horizontal line.
const HORIZONTAL_POSITION_COUNT: u32 = 8;
/// Another label is worse to cover than any number of curves, since both texts become unreadable.
const LABEL_OVERLAP_COST: usize = 1000;
const DOT_HALF_SIZE_EM: f64 = 0.3;
const BACKGROUND_OPACITY: f64 = 0.75;

/// What a label should not cover.
struct Obstacles {
    outlines: Vec<Vec<Pixel>>,
    dots: Vec<Pixel>,
    labels: Vec<Rectangle>,
}

impl Obstacles {
    fn new(layout: &PlotLayout, marks: &[Mark]) -> Self {
        let mut obstacles = Self {
            outlines: Vec::new(),
            dots: Vec::new(),
            labels: Vec::new(),
        };
        for mark in marks {
            match &mark.shape {
                Shape::Dots(points) => obstacles
                    .dots
                    .extend(points.iter().map(|&point| layout.to_pixel(point))),
                Shape::Marker(point) => obstacles.dots.push(layout.to_pixel(*point)),
                Shape::Whiskers(whiskers) => {
                    for whisker in whiskers {
                        let ends = [whisker.low, whisker.high].map(|x| layout.to_clamped_pixel((x, whisker.row)));
                        obstacles.outlines.push(ends.to_vec());
                    }
                }
                shape => obstacles.outlines.push(compute_outline(layout, shape)),
            }
        }
        obstacles
    }

    fn compute_overlap_cost(&self, label: Rectangle, em: f64) -> usize {
        let spaced_label = label.expand(GAP_EM * em, 0.0);
        let label_count = self
            .labels
            .iter()
            .filter(|other| other.intersects(spaced_label))
            .count();
        let crosses_label = |outline: &&Vec<Pixel>| {
            outline
                .array_windows()
                .any(|&[start, end]| clip_segment(start, end, label).is_some())
        };
        let outline_count = self.outlines.iter().filter(crosses_label).count();
        let dot_area = label.expand(DOT_HALF_SIZE_EM * em, DOT_HALF_SIZE_EM * em);
        let covers_dot = self.dots.iter().any(|&dot| dot_area.contains(dot));
        LABEL_OVERLAP_COST * label_count + outline_count + usize::from(covers_dot)
    }
}

/// Later marks lie on top, so they choose their positions first.
pub fn draw_labels(painter: &mut Painter<'_>, layout: &PlotLayout, marks: &[Mark]) {
    let annotations: Vec<&Mark> = marks
        .iter()
        .rev()
        .filter(|mark| !mark.label.is_empty() && !is_series(mark))
        .collect();
    if annotations.is_empty() {
        return;
    }
    let options = painter.options;
    let em = options.font_size;
    let area = layout.area();
    let mut obstacles = Obstacles::new(layout, marks);
    for mark in annotations {
        let width = options.measure_text(&mark.label);
        let mut best_label = None;
        let mut best_cost = usize::MAX;
        for position in list_candidate_positions(layout, &mark.shape, width, em) {
            let label = fit_label(position, width, HEIGHT_EM * em, area);
            let cost = obstacles.compute_overlap_cost(label, em);
            if cost < best_cost {
                best_label = Some(label);
                best_cost = cost;
            }
            if cost == 0 {
                break;
            }
        }
        let Some(label) = best_label else { continue };
        obstacles.labels.push(label);
        // A span's shading stays whole, unless a line would cross its label.
        if best_cost > 0 || !matches!(mark.shape, Shape::Span(..)) {
            painter.fill_rectangle(label, options.palette.background.mix(BACKGROUND_OPACITY));
        }
        let anchor = Pixel::new(label.left, label.top.midpoint(label.bottom));
        painter.draw_text(
            &mark.label,
            anchor,
            HPos::Left,
            options.palette.colour(mark.colour_role),
        );
    }
}

/// The rectangle of a label with its top left corner at `position`, moved into `area`.
fn fit_label(position: Pixel, width: f64, height: f64, area: Rectangle) -> Rectangle {
    let left = position.x.min(area.right - width).max(area.left);
    let top = position.y.min(area.bottom - height).max(area.top - height / 2.0);
    Rectangle {
        left,
        top,
        right: left + width,
        bottom: top + height,
    }
}

/// Top left corners for the label of `shape`, the most preferred first. Empty if the shape is out of view.
fn list_candidate_positions(layout: &PlotLayout, shape: &Shape, width: f64, em: f64) -> Vec<Pixel> {
    let area = layout.area();
    let height = HEIGHT_EM * em;
    let gap = GAP_EM * em;
    let row_count = ((area.bottom - area.top) / height).max(1.0) as u32;
    let row_tops = (0..row_count).map(|row| area.top + f64::from(row) * height);
    let mut positions = Vec::new();
    match *shape {
        Shape::VerticalLine(value) if layout.x.contains(value) => {
            let x = layout.x.to_pixel(value);
            for top in row_tops {
                positions.extend([Pixel::new(x + gap, top), Pixel::new(x - gap - width, top)]);
            }
        }
        Shape::HorizontalLine(value) if layout.y.contains(value) => {
            let y = layout.y.to_pixel(value);
            let rightmost = area.right - width - gap;
            for index in 0..=HORIZONTAL_POSITION_COUNT {
                let left =
                    rightmost + (area.left + gap - rightmost) * f64::from(index) / f64::from(HORIZONTAL_POSITION_COUNT);
                positions.extend([
                    Pixel::new(left, y - height - gap / 2.0),
                    Pixel::new(left, y + gap / 2.0),
                ]);
            }
        }
        Shape::Marker(point) if layout.contains(point) => {
            let centre = layout.to_pixel(point);
            let offset = MARKER_GAP_EM * em;
            for row in 0..MAX_MARKER_ROW_OFFSET {
                let distance = offset + f64::from(row) * height;
                for top in [centre.y + distance, centre.y - distance - height] {
                    for left in [centre.x + offset, centre.x - offset - width, centre.x - width / 2.0] {
                        positions.push(Pixel::new(left, top));
                    }
                }
            }
        }
        Shape::Span(start, end) => {
            let left = layout.x.to_clamped_pixel(end) - width - gap;
            if left > layout.x.to_clamped_pixel(start) {
                positions.extend(row_tops.map(|top| Pixel::new(left, top)));
            }
        }
        _ => {}
    }
    positions
}
