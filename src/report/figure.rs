//! A figure as data: a few marks bound to two axes.

use serde::{Deserialize, Serialize};

/// (x, y) in the units of the axes.
pub type Point = (f64, f64);

/// What a colour means. Each keeps its meaning on every page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ColourRole {
    /// H₀, and chance.
    Null,
    /// H₁, and the model.
    Alternative,
    /// Reproducibility, and whatever else is the page's own answer.
    Result,
    /// The user's own point.
    UserValue,
    /// References and guides.
    Guide,
    /// One of several peers, such as designs.
    Series(u8),
}

/// Joins the parts of a row's name. Where space is short, the last part is kept.
pub const ROW_NAME_SEPARATOR: &str = " · ";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Scale {
    Linear,
    /// Linear, with ticks at whole numbers only.
    Counts,
    Log,
    /// Named rows at 0, 1, 2, …, from the top. A row without a name is a gap.
    Rows(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub title: String,
    pub scale: Scale,
    /// An end that is not given fits the marks.
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Axis {
    pub fn new(title: impl Into<String>, scale: Scale) -> Self {
        Self {
            title: title.into(),
            scale,
            low: None,
            high: None,
        }
    }

    pub fn linear(title: impl Into<String>) -> Self {
        Self::new(title, Scale::Linear)
    }

    pub fn counts(title: impl Into<String>) -> Self {
        Self::new(title, Scale::Counts)
    }

    pub fn log(title: impl Into<String>) -> Self {
        Self::new(title, Scale::Log)
    }

    /// From 0 to 1.
    pub fn unit(title: impl Into<String>) -> Self {
        Self::linear(title).spanning(0.0, 1.0)
    }

    /// A categorical axis with one row for each of `names`, from the top.
    pub fn rows(names: Vec<String>) -> Self {
        let last = names.len() as f64 - 0.5;
        Self::new("", Scale::Rows(names)).spanning(last, -0.5)
    }

    pub fn starting_at(self, low: f64) -> Self {
        Self { low: Some(low), ..self }
    }

    pub fn spanning(self, low: f64, high: f64) -> Self {
        Self {
            high: Some(high),
            ..self.starting_at(low)
        }
    }
}

/// An estimate with its interval, on one row.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Whisker {
    pub row: f64,
    pub low: f64,
    pub middle: f64,
    pub high: f64,
}

/// The vertical extent of a band at one x.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BandPoint {
    pub x: f64,
    pub low: f64,
    pub high: f64,
}

/// A horizontal bar from `start` to `end`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Strip {
    pub start: f64,
    pub end: f64,
}

/// The geometry of a mark. Points are in ascending order of x.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Line(Vec<Point>),
    /// Each height holds from the previous x up to its own.
    Steps(Vec<Point>),
    Dots(Vec<Point>),
    /// Bars of one width, centred on their x.
    Bars(Vec<Point>, f64),
    /// The area between two heights.
    Band(Vec<BandPoint>),
    Whiskers(Vec<Whisker>),
    /// One strip on each row.
    Strips(Vec<Strip>),
    /// One point that is labelled in place.
    Marker(Point),
    /// A vertical line that is labelled in place.
    VerticalLine(f64),
    /// A horizontal line that is labelled in place.
    HorizontalLine(f64),
    /// A shaded range of x that is labelled in place.
    Span(f64, f64),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub label: String,
    pub colour_role: ColourRole,
    pub shape: Shape,
    pub is_dashed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// Unique on its page; also names the exported file.
    pub id: String,
    pub title: String,
    /// What the figure shows, in words. It is the text alternative as well.
    pub caption: String,
    pub x: Axis,
    pub y: Axis,
    pub marks: Vec<Mark>,
    /// Whether it shares its row with a neighbour on wide screens.
    pub is_half: bool,
}

/// A line with more points than this, about the width of a figure in pixels, is downsampled.
const MAX_LINE_POINT_COUNT: usize = 1200;
/// Each bin keeps two points, so a downsampled line is within [`MAX_LINE_POINT_COUNT`].
const DOWNSAMPLING_BIN_COUNT: f64 = 400.0;

impl Figure {
    pub fn new(id: &str, title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self {
            id: id.to_owned(),
            title: title.into(),
            caption: String::new(),
            x,
            y,
            marks: Vec::new(),
            is_half: false,
        }
    }

    pub fn caption(self, caption: impl Into<String>) -> Self {
        Self {
            caption: caption.into(),
            ..self
        }
    }

    /// Makes the figure half as wide as the page on wide screens.
    pub fn half(self) -> Self {
        Self { is_half: true, ..self }
    }

    /// Adds a mark, or nothing for `None`. Labelled series enter the legend and the tooltip.
    pub fn mark(self, label: impl Into<String>, colour_role: ColourRole, shape: impl Into<Option<Shape>>) -> Self {
        self.with_mark(label.into(), colour_role, shape.into(), false)
    }

    /// As [`Self::mark`], with a dashed stroke.
    pub fn dashed(self, label: impl Into<String>, colour_role: ColourRole, shape: impl Into<Option<Shape>>) -> Self {
        self.with_mark(label.into(), colour_role, shape.into(), true)
    }

    fn with_mark(mut self, label: String, colour_role: ColourRole, shape: Option<Shape>, is_dashed: bool) -> Self {
        let shape = match shape {
            None => return self,
            Some(Shape::Line(points)) => Shape::Line(downsample_line(points)),
            Some(Shape::Steps(points)) => Shape::Steps(downsample_line(points)),
            Some(shape) => shape,
        };
        self.marks.push(Mark {
            label,
            colour_role,
            shape,
            is_dashed,
        });
        self
    }
}

/// Keeps the end points, and the lowest and highest point in each bin of x, so that the outline is unchanged.
fn downsample_line(points: Vec<Point>) -> Vec<Point> {
    if points.len() <= MAX_LINE_POINT_COUNT {
        return points;
    }
    let first = points[0];
    let last = points[points.len() - 1];
    let compute_bin_index =
        |point: &Point| ((point.0 - first.0) / (last.0 - first.0) * DOWNSAMPLING_BIN_COUNT) as usize;
    let compare_heights = |a: &Point, b: &Point| a.1.total_cmp(&b.1);
    let mut retained = vec![first];
    for bin in points.chunk_by(|a, b| compute_bin_index(a) == compute_bin_index(b)) {
        let lowest = bin
            .iter()
            .copied()
            .min_by(compare_heights)
            .expect("a chunk is not empty");
        let highest = bin
            .iter()
            .copied()
            .max_by(compare_heights)
            .expect("a chunk is not empty");
        if highest.0 < lowest.0 {
            retained.extend([highest, lowest]);
        } else {
            retained.extend([lowest, highest]);
        }
    }
    retained.push(last);
    retained.dedup();
    retained
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn downsampling_keeps_the_end_points_and_a_spike() {
        let mut points: Vec<Point> = (0..10_000).map(|x| (f64::from(x), 1.0)).collect();
        points[4321].1 = 9.0;
        let retained = downsample_line(points);
        assert!(retained.len() <= MAX_LINE_POINT_COUNT);
        assert!(retained.is_sorted_by_key(|point| point.0));
        for expected in [(0.0, 1.0), (4321.0, 9.0), (9999.0, 1.0)] {
            assert!(retained.contains(&expected), "{expected:?} was dropped");
        }
    }
}
