//! The tables of adaptive levels, and of the false discoveries under them.

use crate::link::Link;
use crate::stats::evidence::false_discovery::{Experiments, PValueInterval};
use crate::stats::evidence::{Anova, Penalty};
use crate::stats::{Error, Level, LnProbability};
use crate::tools::papers::comparison::PublishedValue;
use crate::tools::papers::tables::PublishedTable;

pub const ALPHA: Level = Level::FIVE_PERCENT;
const GROUP_COUNTS: [u64; 3] = [2, 5, 10];
const ANOVA_GROUP_SIZES: [u64; 4] = [50, 100, 500, 1000];
const CALIBRATION_GROUP_SIZES: [u64; 6] = [4, 10, 50, 100, 500, 1000];
const DISCOVERY_GROUP_SIZES: [u64; 5] = [10, 50, 100, 500, 1000];
/// Cohen's f for the reference sizes, and Cohen's d for the false discoveries.
const EFFECT_SIZE: f64 = 0.25;
/// The source takes the median of so many batches, each of so many pairs of experiments.
const BATCH_COUNT: f64 = 100.0;
const PAIR_COUNT: f64 = 4000.0;
/// √(π/2), the ratio of the standard errors of a normal sample's median and mean.
const MEDIAN_ERROR_RATIO: f64 = 1.2533;

/// The level, or NaN, which matches no published number, if it does not exist.
pub fn get_level_or_nan(level: Result<LnProbability, Error>) -> f64 {
    level.map_or(f64::NAN, LnProbability::get)
}

fn create_anova(group_count: u64, group_size: u64) -> Anova {
    Anova::new(group_count, group_size).expect("the source's groups have at least two members")
}

fn find_reference_anova(group_count: u64) -> Anova {
    let anova = create_anova(group_count, 2).find_group_size_for_power(Level::new_clamped(0.8), EFFECT_SIZE, ALPHA);
    anova.expect("a medium effect is detectable")
}

fn build_anova_link(group_count: u64, group_size: u64) -> Link {
    Link::new("evidence/anova").with("k", group_count).with("r", group_size)
}

/// Compares each of `cases` with its number in `published`, which separates them by spaces.
fn compare_cases<T>(
    cases: impl IntoIterator<Item = T>,
    published: &'static str,
    compare: impl Fn(T, &'static str) -> PublishedValue,
) -> Vec<PublishedValue> {
    cases
        .into_iter()
        .zip(published.split_whitespace())
        .map(|(case, cell)| compare(case, cell))
        .collect()
}

pub fn recompute_levels_by_size() -> PublishedTable {
    let sizes = [10, 50, 100, 500, 1000, 10_000];
    let values = compare_cases(sizes, "0.0500 0.0199 0.0135 0.0055 0.0038 0.0011", |n, cell| {
        let level = Penalty::of_size(1, f64::from(n)).anchored_level(Penalty::of_size(1, 10.0), ALPHA);
        let link = Link::new("evidence/alpha").with("n0", 10).with("n", n);
        PublishedValue::new(format!("n = {n}"), cell, get_level_or_nan(level), Some(&link))
    });
    PublishedTable::new("Adaptive level: by sample size, from n₀ = 10", values)
}

pub fn recompute_reference_sizes() -> PublishedTable {
    let values = compare_cases(GROUP_COUNTS, "64 40 26", |k, cell| {
        let size = find_reference_anova(k).per_group() as f64;
        PublishedValue::new(format!("k = {k}"), cell, size, Some(&build_anova_link(k, 100)))
    });
    PublishedTable::new("Reference sizes: f = 0.25 and power 0.8", values)
}

/// A cell of the ANOVA tables: k groups of r.
struct AnovaCase {
    k: u64,
    r: u64,
    reference: Anova,
}

fn list_anova_cases() -> Vec<AnovaCase> {
    let mut cases = Vec::new();
    for k in GROUP_COUNTS {
        let reference = find_reference_anova(k);
        cases.extend(ANOVA_GROUP_SIZES.map(|r| AnovaCase { k, r, reference }));
    }
    cases
}

pub fn recompute_linear_model_levels() -> PublishedTable {
    let published = "0.057 0.038 0.016 0.011 0.0327 0.0087 0.0004 0.0001 3.6e-3 2.2e-4 3.1e-7 1.8e-8";
    let values = compare_cases(list_anova_cases(), published, |AnovaCase { k, r, reference }, cell| {
        let level = get_level_or_nan(create_anova(k, r).penalty().anchored_level(reference.penalty(), ALPHA));
        PublishedValue::new(format!("k = {k}, r = {r}"), cell, level, Some(&build_anova_link(k, r)))
            .with_truncation_fallback()
    });
    PublishedTable::new("ANOVA: the level for linear models", values)
}

/// Eq. 1 with n = `size_factor` × r, and with the χ² quantile of `quantile_level` but the factor α.
fn compute_2014_level(case: &AnovaCase, size_factor: u64, quantile_level: Level) -> f64 {
    let penalty = Penalty::of_size(case.k - 1, (size_factor * case.r) as f64);
    let reference_penalty = Penalty::of_size(case.k - 1, (size_factor * case.reference.per_group()) as f64);
    let ratio = match penalty.anchored_level(reference_penalty, quantile_level) {
        Ok(level) => level.get() / quantile_level.get(),
        // A level above 1 is an error, so the ratio is then found from its reciprocal.
        Err(_) => quantile_level.get() / get_level_or_nan(reference_penalty.anchored_level(penalty, quantile_level)),
    };
    ALPHA.get() * ratio
}

pub fn recompute_2014_levels() -> PublishedTable {
    let published = "0.058 0.038 0.015 0.010 0.0333 0.0093 0.0005 0.0001 3.8e-3 2.4e-4 3.4e-7 2.0e-8";
    let values = compare_cases(list_anova_cases(), published, |case, cell| {
        let link = Link::new("evidence/alpha")
            .with("q", case.k - 1)
            .with("n", case.r)
            .with("n0", case.reference.per_group());
        let name = format!("k = {}, r = {}", case.k, case.r);
        PublishedValue::new(name, cell, compute_2014_level(&case, 1, ALPHA), Some(&link)).with_convention(
            compute_2014_level(&case, case.k, Level::NINETY_FIVE_PERCENT),
            "The column fits eq. 1 with n = kr and the lower χ² quantile instead of the upper.",
            None,
        )
    });
    PublishedTable::new("ANOVA 2014: the level of Pérez and Pericchi", values)
}

pub fn recompute_calibrations() -> PublishedTable {
    let compare = |name: &str, r: u64, cell, level: f64| {
        PublishedValue::new(format!("{name}, r = {r}"), cell, level, Some(&build_anova_link(2, r)))
    };
    let compute_level = |penalty: Penalty| get_level_or_nan(penalty.adaptive_level(ALPHA));
    let compute_minimal_level = |r: u64| {
        get_level_or_nan(
            create_anova(2, r)
                .penalty()
                .anchored_level(create_anova(2, 2).penalty(), ALPHA),
        )
    };
    // (w/2)^(−1/2), with w = 2/3 at r = 2.
    let uncancelled_factor = 3_f64.sqrt();
    let mut values = compare_cases(
        CALIBRATION_GROUP_SIZES,
        "0.0523 0.0342 0.0130 0.0087 0.0035 0.0024",
        |r, cell| {
            compare("Minimal", r, cell, compute_minimal_level(r))
                .with_convention(
                    uncancelled_factor * compute_minimal_level(r),
                    "The constant leaves a factor of √3 uncancelled, so r = 2 does not give α.",
                    None,
                )
                .with_fallback_convention(
                    uncancelled_factor * compute_minimal_level(r + 1),
                    "This is the value for r = 5, with the same uncancelled factor.",
                )
        },
    );
    values.extend(compare_cases(
        CALIBRATION_GROUP_SIZES,
        "0.0412 0.0235 0.0090 0.0060 0.0024 0.0017",
        |r, cell| compare("Simple", r, cell, compute_level(create_anova(2, r).penalty())),
    ));
    values.extend(compare_cases(
        CALIBRATION_GROUP_SIZES,
        "0.0283 0.0159 0.0061 0.0041 0.0017 0.0011",
        |r, cell| {
            compare("PBIC", r, cell, compute_level(create_anova(2, r).pbic_penalty())).with_convention(
                compute_level(create_anova(2, r).published_pbic_penalty()),
                "The column takes v = 0, and ln b where PBIC has ln(1 + nᵉ).",
                Some(&build_anova_link(2, r)),
            )
        },
    ));
    PublishedTable::new("Calibrations: two groups", values)
}

pub fn recompute_false_discoveries() -> PublishedTable {
    let window = PValueInterval {
        low: Level::new_clamped(0.01).into(),
        high: ALPHA.into(),
    };
    let create_rejection_interval = |penalty: Penalty| PValueInterval {
        low: LnProbability::ZERO,
        high: penalty.adaptive_level(ALPHA).unwrap_or(LnProbability::ZERO),
    };
    let mut values = compare_cases(DISCOVERY_GROUP_SIZES, "39.06 21.43 15.73 39.04 97.15", |r, cell| {
        compare_false_discovery_rate("Unadjusted", r, cell, window, window)
    });
    values.extend(compare_cases(
        DISCOVERY_GROUP_SIZES,
        "34.18 8.57 3.07 0.22 0.11",
        |r, cell| {
            let corrected_interval = create_rejection_interval(create_anova(2, r).pbic_penalty());
            let published_interval = create_rejection_interval(create_anova(2, r).published_pbic_penalty());
            compare_false_discovery_rate("PBIC", r, cell, corrected_interval, published_interval)
        },
    ));
    PublishedTable::new(
        "False discoveries: exact shares, matched within two Monte Carlo errors",
        values,
    )
}

fn compare_false_discovery_rate(
    name: &str,
    group_size: u64,
    cell: &'static str,
    corrected_interval: PValueInterval,
    published_interval: PValueInterval,
) -> PublishedValue {
    let experiments = Experiments::new(group_size, EFFECT_SIZE).expect("the source's groups have at least two members");
    let compute_rate = |interval| {
        experiments
            .false_discovery_rate(interval)
            .map_or(f64::NAN, LnProbability::get)
    };
    let rate = compute_rate(published_interval);
    let true_discovery_count = PAIR_COUNT * experiments.power(published_interval);
    let batch_variance = rate * (1.0 - rate) * (1.0 - rate) / true_discovery_count;
    let standard_error = MEDIAN_ERROR_RATIO * (batch_variance / BATCH_COUNT).sqrt();
    let link = Link::new("evidence/false-discoveries").with("r", group_size);
    let convention = "This column counts every p below the published PBIC level, not the stated window.";
    PublishedValue::new(
        format!("{name}, r = {group_size}, %"),
        cell,
        100.0 * compute_rate(corrected_interval),
        Some(&link),
    )
    .with_tolerance(100.0 * 2.0 * standard_error)
    .with_convention(100.0 * rate, convention, Some(&link))
}
