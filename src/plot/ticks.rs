//! Chooses round values along an axis, and labels them.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::scale::{AxisScale, compute_half_span};
use crate::report::{Number, Scale};

/// A log axis with fewer decades may hold no power of ten, so it gets linear ticks.
const MIN_LOG_DECADES: f64 = 0.8;
/// The room, in ticks per decade, above which 2 and 5 are marked too.
const MIN_TICKS_PER_SUBDIVIDED_DECADE: f64 = 2.2;
/// plotters accumulates its ticks, so an integer may arrive with this much error.
const INTEGER_TOLERANCE: f64 = 1e-6;
/// For the same reason, a tick this close to 0, relative to the range, is 0.
const ZERO_TOLERANCE: f64 = 1e-9;

#[derive(Debug, Clone, PartialEq)]
pub struct Tick {
    pub value: f64,
    pub label: String,
}

/// Returns about `max_count` ticks at most, or one for each row of a categorical axis.
pub fn generate_ticks(axis: &AxisScale, max_count: usize) -> Vec<Tick> {
    let values = match &axis.scale {
        Scale::Rows(names) => {
            let create_tick = |(index, name): (usize, &String)| Tick {
                value: index as f64,
                label: name.clone(),
            };
            let named_rows = names.iter().enumerate().filter(|(_, name)| !name.is_empty());
            return named_rows.map(create_tick).collect();
        }
        Scale::Linear => find_round_values(axis.low, axis.high, max_count),
        Scale::Counts => {
            let mut values = find_round_values(axis.low, axis.high, max_count);
            values.retain(|value| (value - value.round()).abs() < INTEGER_TOLERANCE);
            values
        }
        Scale::Log if axis.high - axis.low < MIN_LOG_DECADES => {
            find_round_values(axis.interpolate(0.0), axis.interpolate(1.0), max_count)
        }
        Scale::Log => find_decade_values(axis.low, axis.high, max_count),
    };
    let visible_values = values.into_iter().filter(|&value| axis.contains(value));
    visible_values
        .map(|value| Tick {
            value,
            label: format_tick(axis, value),
        })
        .collect()
}

fn find_round_values(low: f64, high: f64, max_count: usize) -> Vec<f64> {
    // plotters finds no ticks in a range under 10⁻¹⁶, and never returns from one that overflows.
    let unit = 10_f64.powf(compute_half_span(low, high).abs().log10().floor());
    if !unit.is_normal() {
        return vec![low];
    }
    let scaled_values = RangedCoordf64::from(low / unit..high / unit).key_points(max_count.max(3));
    scaled_values.into_iter().map(|value| value * unit).collect()
}

fn find_decade_values(low_exponent: f64, high_exponent: f64, max_count: usize) -> Vec<f64> {
    let decade_count = high_exponent - low_exponent;
    let is_subdivided = decade_count * MIN_TICKS_PER_SUBDIVIDED_DECADE <= max_count as f64;
    let mantissas: &[f64] = if is_subdivided { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let stride = (decade_count / max_count.max(2) as f64).ceil() as i32;
    let mut values = Vec::new();
    for exponent in low_exponent.floor() as i32..=high_exponent.ceil() as i32 {
        if exponent % stride == 0 {
            values.extend(mantissas.iter().map(|mantissa| mantissa * 10_f64.powi(exponent)));
        }
    }
    values
}

fn format_tick(axis: &AxisScale, value: f64) -> String {
    if axis.scale == Scale::Linear && value.abs() < ZERO_TOLERANCE * compute_half_span(axis.low, axis.high) {
        return "0".to_owned();
    }
    format!("{:.9}", Number::Real(value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Axis;

    fn list_labels_around_zero(end: f64) -> Vec<String> {
        let axis = AxisScale::new(&Axis::linear(""), [-end, end].into_iter(), 0.1);
        generate_ticks(&axis, 5).into_iter().map(|tick| tick.label).collect()
    }

    #[test]
    fn the_widest_range_has_ticks() {
        assert_eq!(list_labels_around_zero(1.6e308), ["−10³⁰⁸", "0", "10³⁰⁸"]);
    }

    #[test]
    fn a_tiny_range_has_ticks() {
        assert_eq!(list_labels_around_zero(1.6e-30), ["−10⁻³⁰", "0", "10⁻³⁰"]);
    }
}
