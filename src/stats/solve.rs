//! One-dimensional searches: bisection, root finding and maximisation.

use std::ops::Range;

use super::Error;

/// Every third iteration bisects, so this limit shrinks any interval by a factor of at least 2¹³³.
const MAX_ROOT_ITERATIONS: u32 = 400;
/// The relative width at which a root's bracket has converged: a few units in the last place.
const ROOT_TOLERANCE: f64 = 4.0 * f64::EPSILON;
/// Below this magnitude the tolerance is absolute, so that a root at 0 converges.
const MIN_ROOT_SCALE: f64 = 1e-3;
/// (√5 − 1) / 2, the factor by which each golden-section iteration shrinks the interval.
const INVERSE_GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
/// Shrinks the interval to 4 × 10⁻⁹ of its width. The height of a smooth maximum then has full precision.
const GOLDEN_SECTION_ITERATIONS: u32 = 40;

/// Finds the first integer of `range` that satisfies `predicate`, or `range.end` if none does.
///
/// `predicate` must be false up to some integer, and true from there on.
pub fn find_partition_point(range: Range<u64>, mut predicate: impl FnMut(u64) -> bool) -> u64 {
    let mut low = range.start;
    let mut high = range.end;
    while low < high {
        let middle = low.midpoint(high);
        if predicate(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

/// One end of a bracket.
#[derive(Clone, Copy, PartialEq)]
enum BracketEnd {
    Low,
    High,
}

/// Finds a root of `function` in [`low`, `high`], to a few units in the last place.
///
/// The method is false position with the Illinois correction. Every third iteration bisects, which bounds the work.
///
/// # Errors
///
/// - [`Error::RootNotBracketed`] if `function` has the same sign at both ends, or is NaN at one.
/// - [`Error::RootNotConverged`] if `function` is NaN at an iterate, or the iteration limit is reached.
pub fn find_root(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> Result<f64, Error> {
    let mut value_at_low = function(low);
    let mut value_at_high = function(high);
    if value_at_low == 0.0 {
        return Ok(low);
    }
    if value_at_high == 0.0 {
        return Ok(high);
    }
    let is_increasing = value_at_low < 0.0 && value_at_high > 0.0;
    let is_decreasing = value_at_low > 0.0 && value_at_high < 0.0;
    if !is_increasing && !is_decreasing {
        return Err(Error::RootNotBracketed {
            low,
            high,
            value_at_low,
            value_at_high,
        });
    }

    let mut last_moved_end = None;
    for iteration in 0..MAX_ROOT_ITERATIONS {
        let scale = low.abs().max(high.abs()).max(MIN_ROOT_SCALE);
        if high - low <= ROOT_TOLERANCE * scale {
            return Ok(low.midpoint(high));
        }
        let secant = low - value_at_low * (high - low) / (value_at_high - value_at_low);
        let uses_secant = iteration % 3 != 2 && low < secant && secant < high;
        let x = if uses_secant { secant } else { low.midpoint(high) };
        let value = function(x);
        if value == 0.0 {
            return Ok(x);
        }
        if value.is_nan() {
            return Err(Error::RootNotConverged {
                low,
                high,
                iteration_count: iteration + 1,
            });
        }
        let moved_end = if (value > 0.0) == is_decreasing {
            BracketEnd::Low
        } else {
            BracketEnd::High
        };
        // The Illinois correction halves the value at an end that is retained twice in a row.
        let damping = if last_moved_end == Some(moved_end) { 0.5 } else { 1.0 };
        match moved_end {
            BracketEnd::Low => {
                low = x;
                value_at_low = value;
                value_at_high *= damping;
            }
            BracketEnd::High => {
                high = x;
                value_at_high = value;
                value_at_low *= damping;
            }
        }
        last_moved_end = Some(moved_end);
    }
    Err(Error::RootNotConverged {
        low,
        high,
        iteration_count: MAX_ROOT_ITERATIONS,
    })
}

/// Like [`find_root`] for a monotone `function`, but a root outside [`low`, `high`] is clamped to the nearer end.
///
/// # Errors
///
/// As [`find_root`], except that an unbracketed root is an error only if `function` is NaN at an end.
pub fn find_clamped_root(low: f64, high: f64, function: impl Fn(f64) -> f64) -> Result<f64, Error> {
    match find_root(low, high, function) {
        Err(Error::RootNotBracketed {
            value_at_low,
            value_at_high,
            ..
        }) if !value_at_low.is_nan() && !value_at_high.is_nan() => Ok(if value_at_low.abs() <= value_at_high.abs() {
            low
        } else {
            high
        }),
        result => result,
    }
}

/// Finds the argument in [`low`, `high`] that maximises a unimodal `function`, by golden-section search.
pub fn find_maximum(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    let mut left = high - INVERSE_GOLDEN_RATIO * (high - low);
    let mut right = low + INVERSE_GOLDEN_RATIO * (high - low);
    let mut value_at_left = function(left);
    let mut value_at_right = function(right);
    for _ in 0..GOLDEN_SECTION_ITERATIONS {
        if value_at_left < value_at_right {
            low = left;
            left = right;
            value_at_left = value_at_right;
            right = low + INVERSE_GOLDEN_RATIO * (high - low);
            value_at_right = function(right);
        } else {
            high = right;
            right = left;
            value_at_right = value_at_left;
            left = high - INVERSE_GOLDEN_RATIO * (high - low);
            value_at_left = function(left);
        }
    }
    low.midpoint(high)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_PI_2, SQRT_2};

    use super::*;
    use crate::stats::testing::{assert_close, assert_within};

    #[test]
    fn find_partition_point_returns_the_first_match_or_the_end() {
        assert_eq!(find_partition_point(0..100, |n| n * n >= 50), 8);
        assert_eq!(find_partition_point(3..100, |_| true), 3);
        assert_eq!(find_partition_point(3..u64::MAX, |_| false), u64::MAX);
    }

    #[test]
    fn find_root_converges_for_increasing_and_decreasing_functions() {
        assert_close(find_root(0.0, 2.0, |x| x * x - 2.0).unwrap(), SQRT_2, 1e-15);
        assert_close(find_root(0.0, 3.0, f64::cos).unwrap(), FRAC_PI_2, 1e-15);
    }

    #[test]
    fn find_root_accepts_an_infinite_value_at_an_end() {
        assert_close(find_root(0.0, 5.0, f64::ln).unwrap(), 1.0, 1e-15);
    }

    #[test]
    fn find_root_rejects_an_interval_without_a_sign_change() {
        let expected = Error::RootNotBracketed {
            low: 1.0,
            high: 2.0,
            value_at_low: 2.0,
            value_at_high: 3.0,
        };
        assert_eq!(find_root(1.0, 2.0, |x| x + 1.0), Err(expected));
    }

    #[test]
    fn find_root_reports_nan_inside_the_interval() {
        let result = find_root(-1.0, 1.0, |x| if x.abs() == 1.0 { x } else { f64::NAN });
        assert!(matches!(result, Err(Error::RootNotConverged { .. })), "{result:?}");
    }

    #[test]
    fn find_root_reports_the_iteration_limit() {
        let result = find_root(-1e300, 1e300, |x| f64::INFINITY.copysign(x - 1.0));
        assert!(
            matches!(
                result,
                Err(Error::RootNotConverged {
                    iteration_count: MAX_ROOT_ITERATIONS,
                    ..
                })
            ),
            "{result:?}"
        );
    }

    #[test]
    fn find_clamped_root_returns_the_nearer_end_but_rejects_nan() {
        assert_eq!(find_clamped_root(1.0, 2.0, |x| x + 1.0), Ok(1.0));
        assert_eq!(find_clamped_root(1.0, 2.0, |x| x - 5.0), Ok(2.0));
        assert!(find_clamped_root(1.0, 2.0, |_| f64::NAN).is_err());
    }

    #[test]
    fn find_maximum_locates_a_peak() {
        assert_within(find_maximum(0.0, 3.0, f64::sin), FRAC_PI_2, 1e-7);
    }
}
