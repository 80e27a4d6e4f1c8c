//! Assertions and constructors for the unit tests of `stats`.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::random::{SeededRng, create_seeded_rng};
use super::{Level, Probability};

/// Asserts that `actual` is within `relative_tolerance` × |`expected`| of `expected`. NaN never passes.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64, relative_tolerance: f64) {
    let is_close = expected.is_finite() && (actual - expected).abs() <= relative_tolerance * expected.abs();
    assert!(
        actual == expected || is_close,
        "actual {actual:e} differs from expected {expected:e} by more than the relative tolerance {relative_tolerance:e}"
    );
}

/// Asserts that `actual` is within `absolute_tolerance` of `expected`. NaN never passes.
#[track_caller]
pub fn assert_within(actual: f64, expected: f64, absolute_tolerance: f64) {
    assert!(
        actual == expected || (actual - expected).abs() <= absolute_tolerance,
        "actual {actual:e} differs from expected {expected:e} by more than the absolute tolerance {absolute_tolerance:e}"
    );
}

/// Runs `check_property` with a generator for each seed in `0..seed_count`, and prints the seed that fails.
pub fn for_each_seed(seed_count: u64, mut check_property: impl FnMut(&mut SeededRng)) {
    for seed in 0..seed_count {
        let mut rng = create_seeded_rng(seed, &[]);
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| check_property(&mut rng))) {
            eprintln!("the property failed for seed {seed}");
            resume_unwind(payload);
        }
    }
}

/// Converts `value`, which must be in [0, 1].
#[track_caller]
pub fn to_probability(value: f64) -> Probability {
    Probability::new(value).unwrap()
}

/// Converts `value`, which must be in (0, 1).
#[track_caller]
pub fn to_level(value: f64) -> Level {
    Level::new(value).unwrap()
}
