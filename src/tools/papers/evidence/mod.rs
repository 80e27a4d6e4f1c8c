//! The tables, figures and claims of Pérez, Pericchi and Vélez (2022).

mod cars;
mod claims;
mod figures;
mod levels;

pub use self::claims::check_claims;
pub use self::figures::build_figures;
use super::tables::PublishedTable;

pub fn recompute_tables() -> Vec<PublishedTable> {
    vec![
        levels::recompute_levels_by_size(),
        levels::recompute_reference_sizes(),
        levels::recompute_linear_model_levels(),
        levels::recompute_2014_levels(),
        levels::recompute_calibrations(),
        levels::recompute_false_discoveries(),
        cars::recompute_car_mileage(),
    ]
}
