//! The example that the page opens on. Links can refer to it, so its random draws must never change.

use rand::RngExt;
use rand_distr::StandardNormal;

use crate::dataset::Dataset;
use crate::stats::random::create_seeded_rng;

const PATIENT_COUNT: u32 = 200;
/// A score from this value on counts as being well.
const WELL_THRESHOLD: f64 = 50.0;

/// A trial with two equal arms, and a well-being score before and after. The treatment raises the score.
pub fn simulate_trial() -> Dataset {
    let mut rng = create_seeded_rng(1, &[]);
    let rows = (0..PATIENT_COUNT).map(|index| {
        let is_treated = index % 2 == 0;
        let mut sample_noise = |sd: f64| sd * rng.sample::<f64, _>(StandardNormal);
        let baseline = 50.0 + sample_noise(8.0);
        let before = baseline + sample_noise(6.0);
        let after = baseline + sample_noise(6.0) + if is_treated { 6.0 } else { 0.0 };
        let format_status = |score: f64| if score >= WELL_THRESHOLD { "yes" } else { "no" }.to_owned();
        [
            if is_treated { "treatment" } else { "control" }.to_owned(),
            format!("{before:.1}"),
            format!("{after:.1}"),
            format_status(before),
            format_status(after),
        ]
    });
    Dataset::generated(["arm", "before", "after", "well before", "well after"], rows)
}
