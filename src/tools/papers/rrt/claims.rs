//! The claims in the paper's text, each beside the figures that bear on it.

use super::cases::{PaperCase, PlanColumn, PlanTable, TARGET_POWER, TrueHypothesis};
use crate::report::{Row, Table};
use crate::stats::Probability;
use crate::stats::rrt::Plan;
use crate::tools::papers::tables::{build_claim_row, build_claims_table, build_show_action, format_three_digits};

/// A smaller difference in ε or AUMRP is of no practical importance.
const NEGLIGIBLE_DIFFERENCE: f64 = 0.01;
/// The column of Tables 9 and 10 on which Example 6 compares the designs.
const EXAMPLE_6_COLUMN: usize = 6;
const COMPARISON_SIZE: u64 = 85;
/// An alternative prevalence much nearer to that column's π₀ than the paper's 0.9.
const NEAR_PREVALENCE: f64 = 0.65;

pub fn check_claims() -> Table {
    let columns: Vec<PlanColumn> = PlanTable::ALL.into_iter().flat_map(PlanTable::list_columns).collect();
    build_claims_table(vec![
        check_test_sizes(&columns),
        check_target_power(&columns),
        check_example_4(),
        check_example_5(),
        check_equal_privacy(),
        check_lower_variance(),
    ])
}

/// A quantity for each design of Example 6.
#[derive(Clone, Copy)]
struct DesignPair {
    greenberg: f64,
    forced: f64,
}

impl DesignPair {
    fn new(compute: impl Fn(PlanTable) -> f64) -> Self {
        Self {
            greenberg: compute(PlanTable::Table9),
            forced: compute(PlanTable::Table10),
        }
    }

    fn format(self) -> String {
        format!(
            "{} and {}",
            format_three_digits(self.greenberg),
            format_three_digits(self.forced)
        )
    }
}

fn create_example_6_case(table: PlanTable) -> PaperCase {
    table.list_columns().swap_remove(EXAMPLE_6_COLUMN).case
}

/// The first of `columns` with the largest `key`.
fn find_max_column(columns: &[PlanColumn], key: impl Fn(&PlanColumn) -> f64) -> &PlanColumn {
    columns
        .iter()
        .min_by(|a, b| key(b).total_cmp(&key(a)))
        .expect("each table has columns")
}

fn check_test_sizes(columns: &[PlanColumn]) -> Row {
    let compute_size = |column: &PlanColumn| {
        column
            .case
            .plan
            .test()
            .size(column.case.compute_published_region(column.size))
    };
    let min_size = columns.iter().map(compute_size).fold(f64::INFINITY, f64::min);
    let largest = find_max_column(columns, compute_size);
    let max_size = compute_size(largest);
    build_claim_row(
        "The tests of Tables 7 to 10 have level 0.05.",
        max_size <= 0.05,
        format!(
            "Their true sizes run from {} to {}.",
            format_three_digits(min_size),
            format_three_digits(max_size)
        ),
        build_show_action(max_size, largest.case.build_published_link(largest.size)),
    )
}

fn check_target_power(columns: &[PlanColumn]) -> Row {
    let count_underpowered = |compute_size: fn(&PaperCase) -> u64| {
        let cases = columns.iter().map(|column| &column.case);
        cases
            .filter(|case| case.plan.power(compute_size(case)) < TARGET_POWER.get())
            .count()
    };
    let normal_count = count_underpowered(PaperCase::compute_normal_size);
    let corrected_count = count_underpowered(PaperCase::compute_corrected_size);
    let compute_power = |case: &PaperCase| case.plan.power(case.compute_corrected_size());
    let weakest = &find_max_column(columns, |column| -compute_power(&column.case)).case;
    let min_power = compute_power(weakest);
    build_claim_row(
        "Eqs. 46 and 48 give the target power.",
        corrected_count == 0,
        format!(
            "Of {} settings, eq. 46 misses it in {normal_count} and eq. 48 in {corrected_count}. The lowest power \
             under eq. 48 is {}.",
            columns.len(),
            format_three_digits(min_power),
        ),
        build_show_action(min_power, weakest.build_link(weakest.compute_corrected_size())),
    )
}

fn compute_null_aumrp(column: &PlanColumn) -> f64 {
    column.case.compute_published_aumrp(column.size, TrueHypothesis::Null)
}

fn compute_alternative_aumrp(column: &PlanColumn) -> f64 {
    column
        .case
        .compute_published_aumrp(column.size, TrueHypothesis::Alternative)
}

fn check_example_4() -> Row {
    let columns = PlanTable::Table7.list_columns();
    let compute_max = |column: &PlanColumn| compute_null_aumrp(column).max(compute_alternative_aumrp(column));
    let compute_min = |column: &PlanColumn| compute_null_aumrp(column).min(compute_alternative_aumrp(column));
    let min_aumrp = columns.iter().map(compute_min).fold(f64::INFINITY, f64::min);
    let largest = find_max_column(&columns, compute_max);
    let max_aumrp = compute_max(largest);
    build_claim_row(
        "Both AUMRPs of Example 4 lie from 0.80 to 0.81.",
        max_aumrp < 0.815,
        format!(
            "They run from {} to {}.",
            format_three_digits(min_aumrp),
            format_three_digits(max_aumrp)
        ),
        build_show_action(max_aumrp, largest.case.build_published_link(largest.size)),
    )
}

fn check_example_5() -> Row {
    let columns = PlanTable::Table8.list_columns();
    let larger_count = columns
        .iter()
        .filter(|column| compute_null_aumrp(column) > compute_alternative_aumrp(column))
        .count();
    let example = &columns[1];
    build_claim_row(
        "In Example 5, AUMRP₀ is the larger in all columns but one.",
        larger_count == columns.len() - 1,
        format!(
            "It is the larger in {larger_count} of the {} columns. At γ₁ = {}, AUMRP₀ and AUMRP₁ are {} and {}.",
            columns.len(),
            example.cells[0],
            format_three_digits(compute_null_aumrp(example)),
            format_three_digits(compute_alternative_aumrp(example)),
        ),
        build_show_action(
            compute_null_aumrp(example),
            example.case.build_published_link(example.size),
        ),
    )
}

fn check_equal_privacy() -> Row {
    let epsilons = DesignPair::new(|table| create_example_6_case(table).design.design.epsilon());
    build_claim_row(
        "The two designs of Example 6 are equally private.",
        (epsilons.greenberg - epsilons.forced).abs() < NEGLIGIBLE_DIFFERENCE,
        format!("Their Δ is equal, but ε is {}.", epsilons.format()),
        build_show_action(epsilons.forced, create_example_6_case(PlanTable::Table10).link),
    )
}

fn average_columns(compute: fn(&PlanColumn) -> f64) -> DesignPair {
    DesignPair::new(|table| {
        let columns = table.list_columns();
        columns.iter().map(compute).sum::<f64>() / columns.len() as f64
    })
}

fn compute_example_6_aumrps(alternative_prevalence: f64) -> DesignPair {
    DesignPair::new(|table| {
        let plan = Plan::new(
            create_example_6_case(table).plan.test(),
            Probability::new_clamped(alternative_prevalence),
        );
        plan.expect("the prevalence is above the example's π₀")
            .aumrp(COMPARISON_SIZE)
            .lower
    })
}

fn check_lower_variance() -> Row {
    let published = average_columns(compute_alternative_aumrp);
    let with_one_rule = average_columns(|column| column.case.plan.aumrp(column.case.compute_corrected_size()).lower);
    let far = compute_example_6_aumrps(0.9);
    let near = compute_example_6_aumrps(NEAR_PREVALENCE);
    let link = create_example_6_case(PlanTable::Table10)
        .build_link(COMPARISON_SIZE)
        .with("pi1", NEAR_PREVALENCE);
    build_claim_row(
        "At equal privacy, the design with less variance reproduces better.",
        with_one_rule.forced > with_one_rule.greenberg + NEGLIGIBLE_DIFFERENCE && near.forced > near.greenberg,
        format!(
            "Only in part. The printed mean AUMRP₁ is {}, but Table 10 is sized for more power: with one rule for n \
             it is {}. At n = {COMPARISON_SIZE} it is {} for π₁ = 0.9, and {} for π₁ = {NEAR_PREVALENCE}.",
            published.format(),
            with_one_rule.format(),
            far.format(),
            near.format(),
        ),
        build_show_action(near.forced, link),
    )
}
