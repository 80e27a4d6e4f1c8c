//! The least and the greatest of many numbers, with SIMD.

/// Independent lanes let the loop use SIMD.
const LANE_COUNT: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Extremes {
    pub min: f64,
    pub max: f64,
}

impl Extremes {
    /// The extremes of no numbers.
    pub const EMPTY: Self = Self {
        min: f64::INFINITY,
        max: f64::NEG_INFINITY,
    };

    /// The extremes with `value` included, unless it is NaN.
    #[inline]
    pub fn include_value(self, value: f64) -> Self {
        Self {
            min: select_lesser(self.min, value),
            max: select_greater(self.max, value),
        }
    }

    /// The extremes with `values` included, apart from any NaN.
    // A browser optimises a WebAssembly function only between calls, so this loop has a function of its own.
    #[inline(never)]
    pub fn include(self, values: &[f64]) -> Self {
        let (chunks, remainder) = values.as_chunks::<LANE_COUNT>();
        let mut minima = [self.min; LANE_COUNT];
        let mut maxima = [self.max; LANE_COUNT];
        for chunk in chunks {
            minima = std::array::from_fn(|lane| select_lesser(minima[lane], chunk[lane]));
            maxima = std::array::from_fn(|lane| select_greater(maxima[lane], chunk[lane]));
        }
        let extremes = Self {
            min: minima.into_iter().fold(self.min, select_lesser),
            max: maxima.into_iter().fold(self.max, select_greater),
        };
        remainder.iter().copied().fold(extremes, Self::include_value)
    }
}

// Unlike `f64::min`, this is one instruction, because `current` is never NaN.
#[inline]
fn select_lesser(current: f64, value: f64) -> f64 {
    if value < current { value } else { current }
}

#[inline]
fn select_greater(current: f64, value: f64) -> f64 {
    if value > current { value } else { current }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extremes_are_found_at_any_index_and_ignore_nan() {
        for index in 0..19 {
            let mut values = [f64::NAN; 20];
            values[index] = -2.0;
            values[index + 1] = 3.0;
            assert_eq!(Extremes::EMPTY.include(&values), Extremes { min: -2.0, max: 3.0 });
        }
    }
}
