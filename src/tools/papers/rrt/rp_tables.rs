//! Tables 1 to 6, and the numbers in the examples.

use super::cases::{
    EARLY_REJECTION, EXAMPLE_SIZE, PaperCase, PlanTable, TrueHypothesis, create_forced_example,
    create_greenberg_example,
};
use super::published;
use crate::number_parser::format_significant;
use crate::stats::Probability;
use crate::stats::rrt::{Mrp, RejectionRegion, Reproducibility};
use crate::tools::papers::comparison::PublishedValue;
use crate::tools::papers::tables::PublishedTable;

/// Half a unit of the fourth decimal, which the paper omits from entries such as 1 and 0.5.
const RP_TOLERANCE: f64 = 5e-5;
/// Values of RP that are equal by symmetry differ by less than this.
const RP_TIE_TOLERANCE: f64 = 1e-12;
/// Steps past one value of RP without reaching the next.
const Z_OFFSET: f64 = 1e-9;
const SCAN_FAULT: &str = "The entry breaks the order of its column; it may be a fault of our scan.";
const PREVALENCE_MISPRINT: &str = "This is the prevalence, not the probability of a yes.";
const GREENBERG_NAME: &str = "Greenberg's design";
const FORCED_NAME: &str = "forced response, with the probabilities of Example 2";

fn create_reproducibility(threshold: u64) -> Reproducibility {
    Reproducibility::of(RejectionRegion::new(EXAMPLE_SIZE, None, Some(threshold)))
}

pub fn recompute_rp_tables() -> Vec<PublishedTable> {
    vec![
        recompute_rp_table(1, GREENBERG_NAME, &create_greenberg_example(0.05), 22),
        recompute_rp_table(2, GREENBERG_NAME, &create_greenberg_example(0.01), 23),
        recompute_rp_table(3, FORCED_NAME, &create_forced_example(0.05), 24),
        recompute_rp_table(4, FORCED_NAME, &create_forced_example(0.01), 25),
    ]
}

fn recompute_rp_table(number: usize, design_name: &str, case: &PaperCase, published_threshold: u64) -> PublishedTable {
    let corrected_rp = create_reproducibility(case.compute_threshold(EXAMPLE_SIZE));
    let published_rp = create_reproducibility(published_threshold);
    let cells: Vec<&str> = published::RP[number - 1].split_whitespace().collect();
    let mut values = Vec::new();
    for (yes_count, pair) in (0..).zip(cells.chunks(2)) {
        let link = case.build_link(EXAMPLE_SIZE).with("yes", yes_count);
        let published_link = link.clone().with("threshold", published_threshold);
        let create_value = |bound_name: &str, cell, corrected: f64, conventional: f64| {
            PublishedValue::new(format!("y = {yes_count}, {bound_name}"), cell, corrected, Some(&link))
                .with_tolerance(RP_TOLERANCE)
                .with_convention(conventional, EARLY_REJECTION, Some(&published_link))
        };
        let corrected = corrected_rp.at(yes_count);
        let conventional = published_rp.at(yes_count);
        values.push(create_value("lower", pair[0], corrected.lower, conventional.lower));
        values.push(create_value("upper", pair[1], corrected.upper, conventional.upper));
    }
    PublishedTable::new(
        format!(
            "Table {number}: RP for {design_name}, α = {}",
            case.hypotheses.alpha.get()
        ),
        values,
    )
}

pub fn recompute_mrp_tables() -> Vec<PublishedTable> {
    vec![
        PublishedTable::new(
            "Table 5: lower MRP under H₀",
            recompute_mrp_values(TrueHypothesis::Null),
        ),
        PublishedTable::new(
            "Table 6: lower MRP under H₁",
            recompute_mrp_values(TrueHypothesis::Alternative),
        ),
    ]
}

/// The distinct values of the lower RP, in ascending order.
fn list_lower_rp_values(reproducibility: &Reproducibility) -> Vec<f64> {
    let mut values: Vec<f64> = reproducibility
        .over(0..=EXAMPLE_SIZE)
        .iter()
        .map(|rp| rp.lower)
        .collect();
    values.sort_by(f64::total_cmp);
    values.dedup_by(|a, b| (*a - *b).abs() < RP_TIE_TOLERANCE);
    values
}

fn recompute_mrp_values(hypothesis: TrueHypothesis) -> Vec<PublishedValue> {
    let case = create_greenberg_example(0.05);
    let corrected_rp = create_reproducibility(case.compute_threshold(EXAMPLE_SIZE));
    let published_rp = create_reproducibility(case.compute_published_threshold(EXAMPLE_SIZE));
    let corrected_mrp = Mrp::new(&corrected_rp, case.get_yes_probability(hypothesis));
    let published_mrp = Mrp::new(&published_rp, case.get_yes_probability(hypothesis));
    let corrected_z_values = list_lower_rp_values(&corrected_rp);
    let z_values = list_lower_rp_values(&published_rp);
    let link = case.build_published_link(EXAMPLE_SIZE);
    let cells: Vec<&str> = published::MRP[hypothesis as usize].split_whitespace().collect();
    let mut values = Vec::new();
    for (index, (pair, &z)) in cells.chunks(2).zip(&z_values).enumerate() {
        let row_number = index + 1;
        let nearest_z = corrected_z_values
            .iter()
            .copied()
            .min_by(|a, b| (a - z).abs().total_cmp(&(b - z).abs()));
        let yes_count = (0..=EXAMPLE_SIZE).find(|&count| (published_rp.at(count).lower - z).abs() < RP_TIE_TOLERANCE);
        let z_link = link.clone().with("yes", yes_count.unwrap_or_default());
        values.push(
            PublishedValue::new(format!("Row {row_number}, z"), pair[0], nearest_z.unwrap_or(z), None)
                .with_convention(z, EARLY_REJECTION, Some(&z_link))
                .with_misprint_reason(SCAN_FAULT),
        );

        // MRP is constant between two values of RP, where it equals the probability that RP exceeds the lower one.
        let next_z = z_values.get(index + 1).copied().unwrap_or(1.0);
        let mrp_link = link.clone().with("z", format_significant(z.midpoint(next_z), 8));
        let corrected = corrected_mrp.at(Probability::new_clamped(z)).lower;
        let conventional = published_mrp.at(Probability::new_clamped(z + Z_OFFSET)).lower;
        let convention = "The table rejects from 22, and lists the chance that RP exceeds z rather than reaches it.";
        values.push(
            PublishedValue::new(format!("Row {row_number}, MRP(z)"), pair[1], corrected, None)
                .with_convention(conventional, convention, Some(&mrp_link))
                .with_misprint_reason(SCAN_FAULT),
        );
    }
    values
}

pub fn recompute_examples() -> PublishedTable {
    use TrueHypothesis::{Alternative, Null};
    let greenberg = create_greenberg_example(0.05);
    let forced = create_forced_example(0.05);
    let mut values = vec![
        compare_yes_probability("Example 1, P₀", "0.58", &greenberg, Null),
        compare_yes_probability("Example 1, P₀ in its conclusion", "0.7", &greenberg, Null)
            .with_misprint_reason(PREVALENCE_MISPRINT),
        compare_threshold("Example 1, c at α = 0.05", "22", &greenberg),
        compare_threshold("Example 1, c at α = 0.01", "23", &create_greenberg_example(0.01)),
        compare_yes_probability("Example 2, P₀", "0.625", &forced, Null),
        compare_threshold("Example 2, c at α = 0.05", "24", &forced),
        compare_threshold("Example 2, c at α = 0.01", "25", &create_forced_example(0.01)),
        compare_yes_probability("Before Example 3, P₁", "0.9", &greenberg, Alternative)
            .with_misprint_reason(PREVALENCE_MISPRINT),
        compare_yes_probability("Example 3, P₁", "0.72", &greenberg, Alternative),
    ];
    values.extend(compare_caption("Table 9", PlanTable::Table9, "0.6777"));
    values.extend(compare_caption("Table 10", PlanTable::Table10, "0.8308"));
    PublishedTable::new("Examples: numbers in the text and captions", values)
}

fn compare_yes_probability(
    name: &str,
    published: &'static str,
    case: &PaperCase,
    hypothesis: TrueHypothesis,
) -> PublishedValue {
    PublishedValue::new(
        name,
        published,
        case.get_yes_probability(hypothesis).get(),
        Some(&case.link),
    )
}

fn compare_threshold(name: &str, published: &'static str, case: &PaperCase) -> PublishedValue {
    let threshold = case.compute_threshold(EXAMPLE_SIZE) as f64;
    let published_link = case.build_published_link(EXAMPLE_SIZE);
    PublishedValue::new(name, published, threshold, Some(&case.build_link(EXAMPLE_SIZE))).with_convention(
        threshold - 1.0,
        EARLY_REJECTION,
        Some(&published_link),
    )
}

fn compare_caption(name: &str, table: PlanTable, published_probability: &'static str) -> Vec<PublishedValue> {
    let case = &table.list_columns()[0].case;
    vec![
        compare_yes_probability(
            &format!("{name}'s caption, P₁"),
            published_probability,
            case,
            TrueHypothesis::Alternative,
        ),
        PublishedValue::new(
            format!("{name}'s caption, Δ"),
            "1.224",
            case.design.design.delta(),
            Some(&case.link),
        ),
    ]
}
