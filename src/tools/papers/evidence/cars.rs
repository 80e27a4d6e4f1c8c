//! The regression example, from summary figures of the cars of Heavenrich, Murrell and Hellman (1991), US
//! Environmental Protection Agency.

use super::levels::{ALPHA, get_level_or_nan};
use crate::stats::dist::student_t_two_sided_p_value;
use crate::stats::evidence::{Pbic, Penalty};
use crate::tools::papers::comparison::PublishedValue;
use crate::tools::papers::tables::PublishedTable;

const CAR_COUNT: u64 = 82;
/// The intercept, weight and the added predictor.
const COEFFICIENT_COUNT: u64 = 3;
const WEIGHT_MILEAGE_CORRELATION: f64 = -0.905_084_933_034_968;
const WEIGHT_EFFECTIVE_SIZE: f64 = 9.255_055_279_602_63;

/// A predictor that is added to a regression of mileage on weight.
pub struct CarPredictor {
    name: &'static str,
    variance: f64,
    weight_correlation: f64,
    mileage_correlation: f64,
    /// Σe² / max e² of its residuals on weight.
    effective_size: f64,
    /// Variance, correlation with weight, b, p, and the simple and PBIC levels.
    published: &'static str,
}

pub const SPEED: CarPredictor = CarPredictor {
    name: "sp",
    variance: 197.060_523_938_573,
    weight_correlation: 0.678_533_878_918_334,
    mileage_correlation: -0.688_446_226_589_783,
    effective_size: 6.306_430_392_827_85,
    published: "197.1 0.68 8612.9 0.0325 0.0004 0.0134",
};
pub const HORSEPOWER: CarPredictor = CarPredictor {
    name: "hp",
    variance: 3_230.883_017_163_51,
    weight_correlation: 0.832_220_211_089_775,
    mileage_correlation: -0.789_856_351_925_142,
    effective_size: 5.315_355_396_781_76,
    published: "3230.9 0.83 80449.5 0.1661 0.0001 0.0046",
};
pub const VOLUME: CarPredictor = CarPredictor {
    name: "vol",
    variance: 491.344_173_441_734,
    weight_correlation: 0.384_954_231_412_591,
    mileage_correlation: -0.368_613_684_481_387,
    effective_size: 8.389_584_534_233_85,
    published: "491.3 0.38 33901.1 0.6482 0.0002 0.0087",
};

pub fn recompute_car_mileage() -> PublishedTable {
    let values = [SPEED, HORSEPOWER, VOLUME]
        .iter()
        .flat_map(CarPredictor::compare_values)
        .collect();
    PublishedTable::new("Car mileage: from summary figures of the EPA's 82 cars", values)
}

/// t² for a correlation with `df` degrees of freedom.
fn compute_wald_statistic(correlation: f64, df: u64) -> f64 {
    df as f64 * correlation.powi(2) / (1.0 - correlation.powi(2))
}

impl CarPredictor {
    /// b, for the predictor in units that give it this `variance`.
    fn compute_determinant_ratio(&self, variance: f64) -> f64 {
        (CAR_COUNT - 1) as f64 * variance * (1.0 - self.weight_correlation.powi(2))
    }

    fn create_penalty(&self, variance: f64) -> Penalty {
        Penalty::of_determinant(1, self.compute_determinant_ratio(variance).ln())
            .in_linear_model(CAR_COUNT, COEFFICIENT_COUNT)
    }

    /// The source's simple level, with the predictor multiplied by `unit`.
    pub fn compute_simple_level(&self, unit: f64) -> f64 {
        get_level_or_nan(self.create_penalty(self.variance * unit * unit).adaptive_level(ALPHA))
    }

    pub fn compute_unit_free_level(&self) -> f64 {
        get_level_or_nan(self.create_penalty(1.0).adaptive_level(ALPHA))
    }

    /// Its correlation with mileage, given weight.
    fn compute_partial_correlation(&self) -> f64 {
        let residual_variances = (1.0 - self.weight_correlation.powi(2)) * (1.0 - WEIGHT_MILEAGE_CORRELATION.powi(2));
        (self.mileage_correlation - self.weight_correlation * WEIGHT_MILEAGE_CORRELATION) / residual_variances.sqrt()
    }

    fn compare_values(&self) -> Vec<PublishedValue> {
        let residual_df = CAR_COUNT - COEFFICIENT_COUNT;
        let wald = compute_wald_statistic(self.compute_partial_correlation(), residual_df);
        let pbic = Pbic {
            q: 1,
            wald,
            effective_size: self.effective_size,
        };
        let weight_wald = compute_wald_statistic(WEIGHT_MILEAGE_CORRELATION, residual_df + 1);
        let weight_pbic = Pbic {
            q: 1,
            wald: weight_wald,
            effective_size: WEIGHT_EFFECTIVE_SIZE,
        };
        let pbic_level = pbic
            .penalty()
            .in_linear_model(CAR_COUNT, COEFFICIENT_COUNT)
            .adaptive_level(ALPHA);
        let published_penalty = self
            .create_penalty(self.variance)
            .with_constant(pbic.constant() - weight_pbic.constant());
        let cells: Vec<&'static str> = self.published.split_whitespace().collect();
        // The cars' rows are not part of the app, so no page shows these numbers.
        let compare = |name: &str, index: usize, corrected: f64| {
            PublishedValue::new(format!("{}, {name}", self.name), cells[index], corrected, None)
        };
        vec![
            compare("variance", 0, self.variance),
            compare("correlation with wt", 1, self.weight_correlation),
            compare("b", 2, self.compute_determinant_ratio(self.variance)),
            compare(
                "p",
                3,
                student_t_two_sided_p_value(wald.sqrt(), residual_df as f64).get(),
            ),
            compare("simple level", 4, self.compute_unit_free_level()).with_convention(
                self.compute_simple_level(1.0),
                "b carries the predictor's squared units, so other units give another level.",
                None,
            ),
            compare("PBIC level", 5, get_level_or_nan(pbic_level)).with_convention(
                get_level_or_nan(published_penalty.adaptive_level(ALPHA)),
                "b carries units, and the term for weight is charged to the smaller model only.",
                None,
            ),
        ]
    }
}
