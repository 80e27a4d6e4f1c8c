//! Positions and rectangles in CSS pixels, with y increasing downward.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pixel {
    pub x: f64,
    pub y: f64,
}

impl Pixel {
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The position at `fraction` of the way to `end`.
    pub fn interpolate(self, end: Self, fraction: f64) -> Self {
        Self::new(
            self.x + fraction * (end.x - self.x),
            self.y + fraction * (end.y - self.y),
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rectangle {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rectangle {
    pub fn expand(self, horizontal_margin: f64, vertical_margin: f64) -> Self {
        Self {
            left: self.left - horizontal_margin,
            top: self.top - vertical_margin,
            right: self.right + horizontal_margin,
            bottom: self.bottom + vertical_margin,
        }
    }

    pub fn contains(self, pixel: Pixel) -> bool {
        (self.left..=self.right).contains(&pixel.x) && (self.top..=self.bottom).contains(&pixel.y)
    }

    pub fn intersects(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }
}
