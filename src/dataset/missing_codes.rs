//! Detects numbers that probably stand for a missing value.

use super::column_values::ColumnValues;
use super::metadata::{DeclaredValue, ValueLabel};

/// What survey software writes for "refused", "don't know" and "not asked".
const COMMON_CODES: [f64; 25] = [
    -99999.0, -9999.0, -999.0, -998.0, -99.0, -98.0, -97.0, -88.0, -77.0, -9.0, -1.0, 77.0, 88.0, 97.0, 98.0, 99.0,
    99.9, 777.0, 888.0, 998.0, 999.0, 999.9, 9998.0, 9999.0, 99999.0,
];

/// A repeated outlier is more suspect than a single one, so it needs only this share of the range as a gap.
const REPEATED_CODE_GAP_RATIO: f64 = 0.25;

/// The common codes, and the negative numbers that have a label, that lie far from the column's other numbers.
pub(super) fn find_suspected_codes(values: &ColumnValues, labels: &[ValueLabel]) -> Vec<f64> {
    let mut codes = COMMON_CODES.to_vec();
    for label in labels {
        if let DeclaredValue::Number(number) = label.value
            && number < 0.0
        {
            codes.push(number);
        }
    }
    codes.sort_by(f64::total_cmp);
    codes.dedup();
    if !codes.contains(&values.min) && !codes.contains(&values.max) {
        return Vec::new();
    }
    let mut min = f64::INFINITY;
    let mut max = f64::NEG_INFINITY;
    let mut counts = vec![0_usize; codes.len()];
    for row in 0..values.index.row_count() {
        let value = values.get_value(row);
        if let Some(index) = codes.iter().position(|&code| code == value) {
            counts[index] += 1;
        } else if value.is_finite() {
            min = min.min(value);
            max = max.max(value);
        }
    }
    let range = (max - min).max(0.0);
    let mut suspected_codes = Vec::new();
    for (code, count) in codes.into_iter().zip(counts) {
        let gap = (min - code).max(code - max);
        let required_gap = if count > 1 {
            range * REPEATED_CODE_GAP_RATIO
        } else {
            range
        };
        let is_only_negative = code < 0.0 && min >= 0.0;
        // The scales −1, 0, 1 and −1, 1 are common.
        let is_on_scale = code == -1.0 && (min < 1.0 || min >= max);
        if count > 0 && !is_on_scale && (gap > required_gap || is_only_negative) {
            suspected_codes.push(code);
        }
    }
    suspected_codes
}
