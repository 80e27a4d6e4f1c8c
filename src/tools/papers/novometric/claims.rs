//! The claims in the paper's text, each beside the figures that bear on it.

use super::cases::{MODERATE, PaperClassifier, STRONG, WEAK};
use crate::report::{Action, Number, Report, Row, Table};
use crate::row;
use crate::runtime::RunContext;
use crate::stats::novometric::compute_novoboot_false_positive_rates;
use crate::tools::papers::tables::{build_claim_row, build_claims_table, build_show_action, format_three_digits};

const SEED_COUNT: u32 = 1000;
const NOT_RUN: &str = "Not run";
const LONG_CHECK_NOTE: &str = "This is one of the long checks.";

struct SweepClaim {
    text: &'static str,
    classifier: PaperClassifier,
    expected_separated_count: u32,
}

const SWEEP_CLAIMS: [SweepClaim; 3] = [
    SweepClaim {
        text: "At ESS 72, seeds 1 to 1000 all separate.",
        classifier: STRONG,
        expected_separated_count: SEED_COUNT,
    },
    SweepClaim {
        text: "At ESS 48, the verdict does not depend on the seed.",
        classifier: MODERATE,
        expected_separated_count: SEED_COUNT,
    },
    SweepClaim {
        text: "At ESS 24, the verdict does not depend on the seed.",
        classifier: WEAK,
        expected_separated_count: 0,
    },
];

/// `partial_report` is shown while the long checks run.
pub async fn check_claims(runs_long_checks: bool, context: &RunContext, partial_report: &Report) -> Table {
    let mut rows = vec![check_extremes(context).await];
    for (index, claim) in SWEEP_CLAIMS.iter().enumerate() {
        let link = claim.classifier.build_link("classifier/seeds");
        if !runs_long_checks {
            rows.push(row![
                claim.text,
                NOT_RUN,
                LONG_CHECK_NOTE,
                Action::new("Run these seeds", link)
            ]);
            continue;
        }
        let sweep = count_separating_seeds(index, context, partial_report);
        let separated_count = *context.cache.get_or_compute_at(index, &claim.text, sweep).await;
        rows.push(build_claim_row(
            claim.text,
            separated_count == claim.expected_separated_count,
            format!("The intervals separate for {separated_count} of seeds 1 to {SEED_COUNT}."),
            build_show_action(separated_count.into(), link),
        ));
    }
    rows.push(check_second_seed(runs_long_checks, context).await);
    build_claims_table(rows)
}

async fn check_extremes(context: &RunContext) -> Row {
    let seed = 4321;
    let run = STRONG
        .create_emulator()
        .run_seed(seed, &context.progress_scope("Replaying", 0, 1))
        .await;
    let model_min = run.model.extremes().unwrap_or_default().lower;
    let chance_max = run.chance.extremes().unwrap_or_default().upper;
    let model_limit = run.model.limit.map_or(Number::Undefined, Number::Fixed);
    build_claim_row(
        "At ESS 72 with seed 4321, the extremes overlap: 30 and 37.8.",
        model_min == 30.0 && format!("{chance_max:.1}") == "37.8",
        format!(
            "The smallest model value is {}, and the largest chance value {}. The model's lower limit is {model_limit}.",
            Number::Fixed(model_min),
            Number::Fixed(chance_max),
        ),
        Some(Action::new(format!("Show {model_limit}"), STRONG.build_seed_link(seed))),
    )
}

async fn count_separating_seeds(claim_index: usize, context: &RunContext, partial_report: &Report) -> u32 {
    let emulator = SWEEP_CLAIMS[claim_index].classifier.create_emulator();
    let total_count = SWEEP_CLAIMS.len() as u64 * u64::from(SEED_COUNT);
    let mut separated_count = 0;
    for seed in 1..=SEED_COUNT {
        let finished_count = claim_index as u64 * u64::from(SEED_COUNT) + u64::from(seed - 1);
        let pace = context
            .progress_scope("Replaying 3,000 seeds", finished_count, total_count)
            .with_partial_report(|| partial_report.clone());
        separated_count += u32::from(emulator.run_seed(seed, &pace).await.separates());
    }
    separated_count
}

async fn check_second_seed(runs_long_checks: bool, context: &RunContext) -> Row {
    let claim = "A second seed removes false positives.";
    if !runs_long_checks {
        return row![claim, NOT_RUN, LONG_CHECK_NOTE, ""];
    }
    let class_size = 100;
    let pace = context.progress_scope("Summing the error rates", 0, 1);
    let rates = context
        .cache
        .get_or_compute(&class_size, compute_novoboot_false_positive_rates(class_size, &pace))
        .await;
    let finding = format!(
        "With {class_size} cases a class and no effect, it lowers their rate from {} to {}.",
        format_three_digits(rates.one_seed),
        format_three_digits(rates.two_seeds),
    );
    build_claim_row(claim, rates.two_seeds == 0.0, finding, None)
}
