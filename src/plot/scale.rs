//! Maps the values along one axis to pixels.

use crate::report::{Axis, Scale};

/// A range narrower than this, relative to its value, has too few doubles for ticks.
const MIN_RELATIVE_WIDTH: f64 = 1e-12;
/// Stands in for a value of 0 in that comparison, far enough above underflow to divide the range.
const MIN_MAGNITUDE: f64 = 1e-280;
/// Values are drawn at most this many axis lengths away, which keeps pixels finite and slopes nearly right.
const MAX_AXIS_LENGTHS: f64 = 1e3;
/// A value that rounding puts this many pixels past an end still counts as visible.
const VISIBILITY_TOLERANCE: f64 = 0.01;

#[derive(Debug, Clone, PartialEq)]
pub struct AxisScale {
    pub(super) scale: Scale,
    /// The transformed value at `start_pixel`.
    pub(super) low: f64,
    /// The transformed value at `end_pixel`.
    pub(super) high: f64,
    pub start_pixel: f64,
    pub end_pixel: f64,
}

/// Half of `high - low`, which unlike the whole cannot overflow.
pub(super) fn compute_half_span(low: f64, high: f64) -> f64 {
    high / 2.0 - low / 2.0
}

/// The logarithm to base 10 on a log scale, and otherwise `value`.
fn transform_value(scale: &Scale, value: f64) -> f64 {
    if *scale == Scale::Log { value.log10() } else { value }
}

impl AxisScale {
    /// Fits the ends that `axis` leaves open to `values`, extended by the fraction `margin` of their range.
    pub fn new(axis: &Axis, values: impl Iterator<Item = f64>, margin: f64) -> Self {
        let transform = |value: f64| Some(transform_value(&axis.scale, value)).filter(|value| value.is_finite());
        let fixed_low = axis.low.and_then(transform);
        let fixed_high = axis.high.and_then(transform);
        let mut min = f64::INFINITY;
        let mut max = f64::NEG_INFINITY;
        for value in values.filter_map(transform).chain(fixed_low).chain(fixed_high) {
            min = min.min(value);
            max = max.max(value);
        }
        if min > max {
            min = 0.0;
            max = 1.0;
        }
        let padding = margin * fixed_high.unwrap_or(max) - margin * fixed_low.unwrap_or(min);
        let mut low = fixed_low.unwrap_or(min - padding);
        let mut high = fixed_high.unwrap_or(max + padding);
        if (high - low).abs() <= MIN_RELATIVE_WIDTH * low.abs().max(MIN_MAGNITUDE) {
            let half_width = (0.1 * low.abs()).max(0.5);
            low -= half_width;
            high += half_width;
        }
        Self {
            scale: axis.scale.clone(),
            low: low.max(f64::MIN),
            high: high.min(f64::MAX),
            start_pixel: 0.0,
            end_pixel: 1.0,
        }
    }

    /// The pixel of `value`. Values far outside the axis, infinite ones too, map to finite pixels beyond its ends.
    pub fn to_pixel(&self, value: f64) -> f64 {
        let transformed = transform_value(&self.scale, value);
        let fraction = compute_half_span(self.low, transformed) / compute_half_span(self.low, self.high);
        self.start_pixel + (self.end_pixel - self.start_pixel) * fraction.clamp(-MAX_AXIS_LENGTHS, MAX_AXIS_LENGTHS)
    }

    /// The pixel of `value`, or of the nearer end if it lies outside the axis.
    pub fn to_clamped_pixel(&self, value: f64) -> f64 {
        self.to_pixel(value).clamp(
            self.start_pixel.min(self.end_pixel),
            self.start_pixel.max(self.end_pixel),
        )
    }

    pub fn contains(&self, value: f64) -> bool {
        (self.to_pixel(value) - self.to_clamped_pixel(value)).abs() < VISIBILITY_TOLERANCE
    }

    /// The value at `fraction` of the axis' length.
    pub fn interpolate(&self, fraction: f64) -> f64 {
        let transformed = (1.0 - fraction) * self.low + fraction * self.high;
        if self.scale == Scale::Log {
            10_f64.powf(transformed)
        } else {
            transformed
        }
    }
}
