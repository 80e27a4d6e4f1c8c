//! Points at which curves and tables are evaluated.

use std::ops::RangeInclusive;

/// About `max_count` evenly spaced counts of a range, with both ends.
pub fn downsample_range(range: &RangeInclusive<u64>, max_count: u64) -> impl Iterator<Item = u64> + use<> {
    let (first, last) = (*range.start(), *range.end());
    (first..last)
        .step_by(((last - first) / max_count + 1) as usize)
        .chain([last])
}

/// `count` + 1 values in equal ratios.
pub fn generate_log_grid(low: f64, high: f64, count: u32) -> impl Iterator<Item = f64> + Clone {
    (0..=count).map(move |step| (low.ln() + (high.ln() - low.ln()) * f64::from(step) / f64::from(count)).exp())
}

/// Whole numbers in about equal ratios, none twice.
pub fn generate_log_count_grid(low: u64, high: u64, count: u32) -> Vec<u64> {
    let mut counts: Vec<u64> = generate_log_grid(low as f64, high as f64, count)
        .map(|value| value.round() as u64)
        .collect();
    counts.dedup();
    counts
}

/// `defaults` and `additions` in rising order, none twice.
pub fn merge_sorted_unique(defaults: &[u64], additions: &[u64]) -> Vec<u64> {
    // The lists are short and nearly sorted, and a general sort would add 2 kB to a first visit.
    let mut all = Vec::new();
    for &value in defaults.iter().chain(additions) {
        if let Err(index) = all.binary_search(&value) {
            all.insert(index, value);
        }
    }
    all
}
