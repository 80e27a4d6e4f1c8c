//! The classifiers and seeds of the paper.

use crate::link::Link;
use crate::stats::novometric::{BootstrapConfig, Confusion, NovobootEmulator, RSampler};
use crate::stats::{Level, Probability};
use crate::tools::classifier::setup::with_cells;

pub const SEEDS: [u32; 2] = [1234, 4321];
const CLASS_SIZE: u64 = 100;
const REPLICATE_COUNT: u64 = 25_000;

/// The limits of ESS that Table 2 gives for one seed.
pub struct PublishedLimits {
    pub model_lower: &'static str,
    pub chance_upper: &'static str,
}

/// A classifier that is right equally often in two classes of 100.
pub struct PaperClassifier {
    pub correct_count: u64,
    pub published_ess: &'static str,
    /// For each of [`SEEDS`].
    pub published_limits: [PublishedLimits; 2],
}

const fn create_limits(model_lower: &'static str, chance_upper: &'static str) -> PublishedLimits {
    PublishedLimits {
        model_lower,
        chance_upper,
    }
}

pub const WEAK: PaperClassifier = PaperClassifier {
    correct_count: 62,
    published_ess: "24",
    published_limits: [create_limits("10.87", "19.81"), create_limits("-7.34", "19.81")],
};
pub const MODERATE: PaperClassifier = PaperClassifier {
    correct_count: 74,
    published_ess: "48",
    published_limits: [create_limits("32.77", "19.80"), create_limits("28.48", "19.81")],
};
pub const STRONG: PaperClassifier = PaperClassifier {
    correct_count: 86,
    published_ess: "72",
    published_limits: [create_limits("62.10", "19.63"), create_limits("48.00", "19.95")],
};
pub const CLASSIFIERS: [PaperClassifier; 3] = [WEAK, MODERATE, STRONG];

/// The seed of the paper other than `seed`.
pub fn get_other_seed(seed: u32) -> u32 {
    if seed == SEEDS[0] { SEEDS[1] } else { SEEDS[0] }
}

impl PaperClassifier {
    pub fn create_config(&self) -> BootstrapConfig {
        let error_count = CLASS_SIZE - self.correct_count;
        let table = Confusion::new([self.correct_count, error_count, error_count, self.correct_count])
            .expect("each class has 100 cases");
        BootstrapConfig::new(table, Probability::HALF, Level::NINETY_FIVE_PERCENT, REPLICATE_COUNT)
            .expect("a resample has 100 cases")
    }

    pub fn create_emulator(&self) -> NovobootEmulator {
        NovobootEmulator::new(self.create_config(), RSampler::Rounding).expect("200 cases are within the size limit")
    }

    pub fn build_link(&self, route: &str) -> Link {
        with_cells(Link::new(route), self.create_config().table().cells()).with("sampler", "oda-old")
    }

    /// The link that replays `seed` first and the paper's other seed second.
    pub fn build_seed_link(&self, seed: u32) -> Link {
        self.build_link("classifier/bootstrap")
            .with("seed", seed)
            .with("seed2", get_other_seed(seed))
    }
}
