//! The examples that the data tools open on. Links can refer to them, so their random draws must never change.

use rand::RngExt;
use rand_distr::StandardNormal;

use crate::dataset::Dataset;
use crate::number_parser::format_significant;
use crate::stats::dist::normal_cdf;
use crate::stats::random::{SeededRng, create_seeded_rng};

struct Region {
    name: &'static str,
    /// Its effect on the log odds of the trait.
    effect: f64,
}

const REGIONS: [Region; 3] = [
    Region {
        name: "city",
        effect: 0.7,
    },
    Region {
        name: "town",
        effect: 0.0,
    },
    Region {
        name: "village",
        effect: -0.5,
    },
];

fn simulate_dataset<const N: usize>(
    seed: u64,
    row_count: usize,
    names: [&str; N],
    simulate_row: impl Fn(&mut SeededRng) -> [String; N],
) -> Dataset {
    let mut rng = create_seeded_rng(seed, &[]);
    Dataset::generated(names, (0..row_count).map(|_| simulate_row(&mut rng)))
}

/// The columns `answer` and `region`. The regions take turns, and do not differ.
fn simulate_by_region(row_count: usize, simulate_answer: impl Fn(&mut SeededRng) -> String) -> Dataset {
    let mut rng = create_seeded_rng(1, &[]);
    let regions = REGIONS.iter().cycle().take(row_count);
    let rows = regions.map(|region| [simulate_answer(&mut rng), region.name.to_owned()]);
    Dataset::generated(["answer", "region"], rows)
}

fn sample_normal(rng: &mut SeededRng, mean: f64, standard_deviation: f64) -> f64 {
    mean + standard_deviation * rng.sample::<f64, _>(StandardNormal)
}

/// Forced response with a die. The trait is more common in the city and among the young.
pub fn simulate_survey() -> Dataset {
    simulate_dataset(1, 900, ["answer", "region", "age", "employed"], |rng| {
        let region = &REGIONS[rng.random_range(0..3_u32) as usize];
        let age = rng.random_range(18..=70_u32);
        let is_employed = rng.random_bool(0.65);
        let odds_against = (1.0 - region.effect + 0.04 * (f64::from(age) - 44.0)).exp();
        let has_trait = rng.random_bool(1.0 / (1.0 + odds_against));
        let says_yes = match rng.random_range(1..=6_u32) {
            1 => true,
            6 => false,
            _ => has_trait,
        };
        let is_missing = rng.random_bool(0.015);
        let format_answer = |is_yes| if is_yes { "yes" } else { "no" };
        let answer = if is_missing { "" } else { format_answer(says_yes) };
        [answer, region.name, &age.to_string(), format_answer(is_employed)].map(str::to_owned)
    })
}

/// Forced response with three categories, each forced by one face of a twelve-sided die.
pub fn simulate_category_survey() -> Dataset {
    const CATEGORIES: [&str; 3] = ["never", "once", "several times"];
    simulate_by_region(600, |rng| {
        let true_index = match rng.random_range(0..100_u32) {
            0..65 => 0,
            65..90 => 1,
            _ => 2,
        };
        let face = rng.random_range(0..12_u32) as usize;
        CATEGORIES
            .get(face)
            .copied()
            .unwrap_or(CATEGORIES[true_index])
            .to_owned()
    })
}

/// Hours of undeclared work, with a mean of 6, plus a random whole number from 0 to 20.
pub fn simulate_quantity_survey() -> Dataset {
    simulate_by_region(400, |rng| {
        let hours = rng.random_range(0..=12_u32);
        (hours + rng.random_range(0..=20_u32)).to_string()
    })
}

/// A field trial. Fertiliser has a large effect, rain a small one, and sun and soil none.
pub fn simulate_field_trial() -> Dataset {
    simulate_dataset(3, 120, ["yield", "fertiliser", "rain", "sun", "soil"], |rng| {
        let fertiliser = sample_normal(rng, 140.0, 30.0);
        let rain = sample_normal(rng, 480.0, 60.0);
        let sun = sample_normal(rng, 6.5, 0.8);
        let soil = ["clay", "loam", "sand"][rng.random_range(0..3_u32) as usize];
        let crop_yield = sample_normal(rng, 2.0 + 0.02 * fertiliser + 0.003 * rain, 0.8);
        [
            format!("{crop_yield:.2}"),
            format!("{fertiliser:.0}"),
            format!("{rain:.0}"),
            format!("{sun:.1}"),
            soil.to_owned(),
        ]
    })
}

/// A screening test, with one informative marker, one that is noise, and a doctor's verdict.
pub fn simulate_screening() -> Dataset {
    simulate_dataset(1, 160, ["status", "marker", "noise", "verdict"], |rng| {
        let is_ill = rng.random_bool(0.4);
        let marker = sample_normal(rng, if is_ill { 61.0 } else { 48.0 }, 9.0);
        let noise = sample_normal(rng, 50.0, 10.0);
        let is_verdict_correct = rng.random_bool(0.8);
        let format_status = |is_ill| if is_ill { "ill" } else { "healthy" }.to_owned();
        [
            format_status(is_ill),
            format!("{marker:.1}"),
            format!("{noise:.1}"),
            format_status(is_ill == is_verdict_correct),
        ]
    })
}

/// The p-values of 40 studies, of which a third test a real effect.
pub fn simulate_p_values() -> Dataset {
    simulate_dataset(1, 40, ["p", "n"], |rng| {
        let sample_size = rng.random_range(20..=400_u32);
        let has_effect = rng.random_bool(1.0 / 3.0);
        let mean = if has_effect {
            0.2 * f64::from(sample_size).sqrt()
        } else {
            0.0
        };
        let z = sample_normal(rng, mean, 1.0);
        [
            format_significant(2.0 * normal_cdf(-z.abs()), 2),
            sample_size.to_string(),
        ]
    })
}
