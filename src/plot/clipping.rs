//! Clips lines to a rectangle, by the method of Liang and Barsky (1984).

use std::ops::RangeInclusive;

use super::geometry::{Pixel, Rectangle};

/// The fractions of the segment from `start` to `end` that lie in `area`. `None` if it is outside or has a NaN.
pub fn clip_segment(start: Pixel, end: Pixel, area: Rectangle) -> Option<RangeInclusive<f64>> {
    if (start.x + start.y + end.x + end.y).is_nan() {
        return None;
    }
    let at_left = (area.left - start.x) / (end.x - start.x);
    let at_right = (area.right - start.x) / (end.x - start.x);
    let at_top = (area.top - start.y) / (end.y - start.y);
    let at_bottom = (area.bottom - start.y) / (end.y - start.y);
    let entry = 0.0_f64.max(at_left.min(at_right)).max(at_top.min(at_bottom));
    let exit = 1.0_f64.min(at_left.max(at_right)).min(at_top.max(at_bottom));
    if entry <= exit { Some(entry..=exit) } else { None }
}

/// The parts of the polyline through `points` that lie in `area`. A NaN leaves a gap.
pub fn clip_polyline(points: &[Pixel], area: Rectangle) -> Vec<Vec<Pixel>> {
    let mut parts: Vec<Vec<Pixel>> = Vec::new();
    let mut continues_last_part = false;
    for &[start, end] in points.array_windows() {
        let Some(visible) = clip_segment(start, end, area) else {
            continues_last_part = false;
            continue;
        };
        let exit = start.interpolate(end, *visible.end());
        match parts.last_mut() {
            Some(part) if continues_last_part => part.push(exit),
            _ => parts.push(vec![start.interpolate(end, *visible.start()), exit]),
        }
        continues_last_part = *visible.end() == 1.0;
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    const AREA: Rectangle = Rectangle {
        left: 0.0,
        top: 0.0,
        right: 10.0,
        bottom: 10.0,
    };

    #[test]
    fn a_line_that_leaves_and_returns_is_split_at_the_edge() {
        let points = [Pixel::new(1.0, 5.0), Pixel::new(5.0, 15.0), Pixel::new(9.0, 5.0)];
        let expected = [[points[0], Pixel::new(3.0, 10.0)], [Pixel::new(7.0, 10.0), points[2]]];
        assert_eq!(clip_polyline(&points, AREA), expected);
    }

    #[test]
    fn a_nan_leaves_a_gap() {
        let points = [Pixel::new(1.0, 5.0), Pixel::new(5.0, f64::NAN), Pixel::new(9.0, 5.0)];
        assert!(clip_polyline(&points, AREA).is_empty());
    }
}
