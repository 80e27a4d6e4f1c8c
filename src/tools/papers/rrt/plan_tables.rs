//! Tables 7 to 10: sample sizes, power and AUMRP.

use super::cases::{EARLY_REJECTION, PlanColumn, PlanTable, TARGET_POWER, TrueHypothesis};
use crate::link::Link;
use crate::stats::dist::{Binomial, Discrete, normal_cdf, normal_inverse_sf};
use crate::stats::rrt::Reproducibility;
use crate::tools::papers::comparison::PublishedValue;
use crate::tools::papers::tables::PublishedTable;

const LAST_DIGIT_MISPRINT: &str = "The last digit is off by one.";

pub fn recompute_plan_tables() -> Vec<PublishedTable> {
    vec![
        recompute_plan_table(PlanTable::Table7, "Table 7: Greenberg's design over πB", "πB"),
        recompute_plan_table(PlanTable::Table8, "Table 8: forced response over γ₁", "γ₁"),
        recompute_plan_table(PlanTable::Table9, "Table 9: Greenberg's design at Δ = 1.224", "π₀"),
        recompute_plan_table(PlanTable::Table10, "Table 10: forced response at Δ = 1.224", "π₀"),
    ]
}

fn recompute_plan_table(table: PlanTable, title: &str, varied_symbol: &str) -> PublishedTable {
    let mut values = Vec::new();
    for column in table.list_columns() {
        let comparison = ColumnComparison::new(table, varied_symbol, column);
        values.push(comparison.compare_size());
        if table.varies_null_prevalence() {
            values.extend(comparison.compare_variance_rows());
        } else {
            values.extend(comparison.compare_threshold_rows());
        }
        values.push(comparison.compare_power());
        values.push(comparison.compare_aumrp(TrueHypothesis::Null));
        values.push(comparison.compare_aumrp(TrueHypothesis::Alternative));
    }
    PublishedTable::new(title, values)
}

struct ColumnComparison {
    table: PlanTable,
    /// Such as "πB = 0.1".
    name: String,
    column: PlanColumn,
    link: Link,
    published_link: Link,
    /// P₀ and P₁, the probabilities of a yes.
    null_probability: f64,
    alternative_probability: f64,
}

impl ColumnComparison {
    fn new(table: PlanTable, varied_symbol: &str, column: PlanColumn) -> Self {
        Self {
            table,
            name: format!("{varied_symbol} = {}", column.cells[0]),
            link: column.case.build_link(column.size),
            published_link: column.case.build_published_link(column.size),
            null_probability: column.case.get_yes_probability(TrueHypothesis::Null).get(),
            alternative_probability: column.case.get_yes_probability(TrueHypothesis::Alternative).get(),
            column,
        }
    }

    fn compare_cell(&self, name: &str, row: usize, corrected: f64, link: Option<&Link>) -> PublishedValue {
        PublishedValue::new(
            format!("{}, {name}", self.name),
            self.column.cells[row],
            corrected,
            link,
        )
    }

    fn probability_difference(&self) -> f64 {
        self.alternative_probability - self.null_probability
    }

    fn null_standard_deviation(&self) -> f64 {
        (self.null_probability * (1.0 - self.null_probability)).sqrt()
    }

    /// Power and the two AUMRPs end every column.
    fn power_row(&self) -> usize {
        self.column.cells.len() - 3
    }

    fn compare_size(&self) -> PublishedValue {
        let case = &self.column.case;
        let value = self.compare_cell("n", 1, case.compute_corrected_size() as f64, None);
        if self.table == PlanTable::Table10 {
            let z_sum = normal_inverse_sf(0.025) + normal_inverse_sf(0.1);
            let size = (z_sum * self.null_standard_deviation() / self.probability_difference()).powi(2);
            let convention = "n comes from a two-sided formula with the variance under H₀ alone.";
            return value.with_convention(size.ceil(), convention, Some(&self.link));
        }
        let size = case.plan.normal_size(TARGET_POWER) + 2.0 / self.probability_difference();
        let rounded_size = if self.table == PlanTable::Table8 {
            size.round()
        } else {
            size.ceil()
        };
        value.with_convention(
            rounded_size,
            "n has twice the continuity correction of eq. 48.",
            Some(&self.link),
        )
    }

    fn compare_threshold_rows(&self) -> Vec<PublishedValue> {
        let threshold = self.column.case.compute_threshold(self.column.size) as f64;
        vec![
            self.compare_cell("c", 2, threshold, Some(&self.link)).with_convention(
                threshold - 1.0,
                EARLY_REJECTION,
                Some(&self.published_link),
            ),
            self.compare_cell("P₀", 3, self.null_probability, Some(&self.link)),
            self.compare_cell("P₁", 4, self.alternative_probability, Some(&self.link)),
        ]
    }

    fn compare_variance_rows(&self) -> Vec<PublishedValue> {
        let case = &self.column.case;
        let prevalence = case.hypotheses.null_prevalence;
        let unit_variance = case.design.design.unit_variance(prevalence);
        let probability = self.compare_cell("P₀", 2, self.null_probability, Some(&self.link));
        let variance = self.compare_cell("variance", 3, unit_variance / self.column.size as f64, Some(&self.link));
        let variance = if self.table == PlanTable::Table9 {
            variance.with_convention(unit_variance, "The entry is n times the variance.", Some(&self.link))
        } else {
            let device_variance = unit_variance - prevalence.get() * prevalence.complement().get();
            let convention = "The entry is n times the variance, without the sampling term π(1 − π).";
            variance.with_convention(device_variance, convention, None)
        };
        vec![
            probability.with_misprint_reason(LAST_DIGIT_MISPRINT),
            variance.with_misprint_reason(LAST_DIGIT_MISPRINT),
        ]
    }

    fn compare_power(&self) -> PublishedValue {
        let plan = &self.column.case.plan;
        let size = self.column.size;
        let noncentrality = (size as f64).sqrt() * self.probability_difference() / self.null_standard_deviation();
        self.compare_cell("power", self.power_row(), plan.normal_power(size), None)
            .with_convention(
                plan.power(size),
                "This is the exact power of eq. 34's test: neither eq. 47, nor the test behind AUMRP.",
                Some(&self.link),
            )
            .with_fallback_convention(
                normal_cdf(noncentrality - normal_inverse_sf(0.025)),
                "This is a two-sided normal approximation with the variance under H₀.",
            )
    }

    fn compare_aumrp(&self, hypothesis: TrueHypothesis) -> PublishedValue {
        let case = &self.column.case;
        let size = self.column.size;
        let row = self.power_row() + 1 + hypothesis as usize;
        let value = match hypothesis {
            TrueHypothesis::Null => {
                self.compare_cell("AUMRP₀", row, case.plan.null_aumrp(size).lower, Some(&self.link))
            }
            TrueHypothesis::Alternative => {
                self.compare_cell("AUMRP₁", row, case.plan.aumrp(size).lower, Some(&self.link))
            }
        };
        let rp_by_count = Reproducibility::of(case.compute_published_region(size)).over(0..=size);
        let pmf = Binomial::new(size, case.get_yes_probability(hypothesis)).truncated_pmf(0.0);
        let mut mean_rounded_rp = 0.0;
        for (yes_count, probability) in pmf.iter() {
            mean_rounded_rp += probability * (rp_by_count[yes_count as usize].lower * 1e4).round() / 1e4;
        }
        value
            .with_convention(
                case.compute_published_aumrp(size, hypothesis),
                EARLY_REJECTION,
                Some(&self.published_link),
            )
            .with_fallback_convention(
                mean_rounded_rp,
                "The test rejects one count early, and RP is rounded to four places before it is averaged.",
            )
    }
}
