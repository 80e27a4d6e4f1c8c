//! The tables, figure and claims of Alghamdi, Coolen and Coolen-Maturi.

mod cases;
mod claims;
mod plan_tables;
mod published;
mod rp_tables;

use self::cases::{EXAMPLE_SIZE, create_greenberg_example};
pub use self::claims::check_claims;
use super::tables::{PublishedTable, retitle_figure};
use crate::analysis::rrt::exact_test::{ExactTestParams, SurveySample, analyse_exact_test};
use crate::report::Figure;
use crate::tools::rrt::figures::build_mrp_figure;

pub fn recompute_tables() -> Vec<PublishedTable> {
    let mut tables = rp_tables::recompute_rp_tables();
    tables.extend(rp_tables::recompute_mrp_tables());
    tables.extend(plan_tables::recompute_plan_tables());
    tables.push(rp_tables::recompute_examples());
    tables
}

pub fn build_figure() -> Figure {
    let case = create_greenberg_example(0.05);
    let mut params = ExactTestParams::new(
        case.design.clone(),
        case.hypotheses,
        SurveySample::Planned { size: EXAMPLE_SIZE },
    );
    params.manual_threshold = Some(case.compute_published_threshold(EXAMPLE_SIZE));
    let mut figure = build_mrp_figure(&analyse_exact_test(&params));
    // The paper draws only the lower curves, which are the solid ones.
    figure.marks.retain(|mark| !mark.is_dashed);
    retitle_figure(figure, "Figure 1: lower MRP, rejecting from 22")
}
