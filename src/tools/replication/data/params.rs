//! The inputs of `replication/data`, other than its columns.

use super::columns::read_sample_columns;
use crate::analysis::replication::data::params::{
    DataReplicationParams, DataTestParams, NpiTestKind, ObservedCounts, ObservedData, SampleColumns,
};
use crate::form::{Choice, Form, FormResult};
use crate::link::Link;
use crate::stats::npi::{DecisionRule, MonteCarloConfig, SignCounts, SuccessCount};
use crate::stats::{Alternative, Level, Probability};
use crate::tools::common::fields::{create_alpha_field, read_seed};
use crate::tools::data::{DataInput, Source};

const MAX_TRIAL_COUNT: u64 = 10_000_000;
/// The exact sums for two groups, or with ties, take a few seconds at this count.
const MAX_GROUP_COUNT: u64 = 1_000_000;
const DEFAULT_REPLICATE_COUNT: u64 = 10_000;
/// Above this row count the default has fewer replicates, so that the result takes a few seconds at most.
const LARGE_DATASET_ROW_COUNT: usize = 10_000;
const LARGE_DATASET_REPLICATE_COUNT: u64 = 1000;

const TEST_CHOICES: [Choice<NpiTestKind>; 9] = [
    Choice::new("welch", "Welch's t: two means", NpiTestKind::Welch),
    Choice::new("student", "Student's t: two means", NpiTestKind::Student),
    Choice::new("paired-t", "Paired or one-sample t", NpiTestKind::PairedT),
    Choice::new("mann-whitney", "Mann-Whitney: two groups", NpiTestKind::MannWhitney),
    Choice::new("signed-rank", "Wilcoxon signed-rank", NpiTestKind::SignedRank),
    Choice::new("sign", "Sign test", NpiTestKind::Sign),
    Choice::new("binomial", "Binomial: one proportion", NpiTestKind::Binomial),
    Choice::new("fisher", "Fisher: two proportions", NpiTestKind::Fisher),
    Choice::new("mcnemar", "McNemar: paired proportions", NpiTestKind::McNemar),
];

const ALTERNATIVE_CHOICES: [Choice<Alternative>; 3] = [
    Choice::new("two-sided", "Two-sided", Alternative::TwoSided),
    Choice::new("greater", "Greater (first is higher)", Alternative::Greater),
    Choice::new("less", "Less (first is lower)", Alternative::Less),
];

pub fn read_params(form: &Form, data: &DataInput) -> FormResult<DataReplicationParams> {
    let has_counts = data.source == Source::Typed;
    let (default_id, default_kind) = if has_counts {
        ("binomial", NpiTestKind::Binomial)
    } else {
        ("welch", NpiTestKind::Welch)
    };
    let selected_kind = form.select("test", "Test", &TEST_CHOICES).read_with_default(default_id);
    // The other fields are still declared after an invalid test.
    let kind = selected_kind.unwrap_or(default_kind);
    let counts = has_counts.then(|| read_counts(form, kind));
    let columns = (!has_counts).then(|| read_sample_columns(form, data, kind));

    form.begin_group("Test and repeat");
    let null_proportion = if kind == NpiTestKind::Binomial {
        let field = form.level("p0", "Proportion under H₀").slider(0.01, 0.99, 0.01);
        field.read_with_default(0.5)
    } else {
        Ok(Level::HALF)
    };
    let rule = read_rule(form);
    let size_ratio = form
        .real("size_ratio", "Size of the repeat, × the original", 0.01..=10.0)
        .ratio_slider(0.25, 4.0)
        .read_with_default(1);
    let monte_carlo = read_monte_carlo(form, data, kind);
    let observed = match (counts, columns) {
        (Some(counts), _) => ObservedData::Counts(counts?),
        (None, columns) => {
            let row_filter = data.read_row_filter();
            let columns = columns.expect("columns are read whenever counts are not")?;
            ObservedData::Columns(Box::new(SampleColumns {
                outcome: columns.outcome,
                layout: columns.layout,
                null_value: columns.null_value,
                rows: row_filter?.select_rows(),
            }))
        }
    };
    Ok(DataReplicationParams {
        test: DataTestParams {
            kind: selected_kind?,
            data: observed,
            null_proportion: Probability::new_clamped(null_proportion?.get()),
            rule: rule?,
        },
        size_ratio: size_ratio?,
        monte_carlo: monte_carlo?,
    })
}

fn read_rule(form: &Form) -> FormResult<DecisionRule> {
    let alternative = form
        .select("alternative", "Alternative", &ALTERNATIVE_CHOICES)
        .read_with_default("two-sided");
    let alpha = create_alpha_field(form, "Significance level, α").read_with_default(0.05)?;
    if alpha >= Level::HALF {
        return Err(form.set_error("alpha", "Enter a level below 0.5."));
    }
    Ok(DecisionRule {
        alternative: alternative?,
        alpha,
    })
}

fn read_monte_carlo(form: &Form, data: &DataInput, kind: NpiTestKind) -> FormResult<MonteCarloConfig> {
    let default_count = if data.row_count() > LARGE_DATASET_ROW_COUNT {
        LARGE_DATASET_REPLICATE_COUNT
    } else {
        DEFAULT_REPLICATE_COUNT
    };
    if kind.accepts_counts() {
        return Ok(MonteCarloConfig {
            replicate_count: default_count,
            seed: 1,
        });
    }
    form.begin_collapsed_group("Simulation");
    let replicate_count = form
        .count("replicates", "Replicates", 100..=1_000_000)
        .log_slider(100, 100_000)
        .read_with_default(default_count);
    let seed = read_seed(form, "seed", "Seed", 1);
    Ok(MonteCarloConfig {
        replicate_count: replicate_count?,
        seed: seed?,
    })
}

fn read_counts(form: &Form, kind: NpiTestKind) -> FormResult<ObservedCounts> {
    match kind {
        NpiTestKind::Binomial => {
            form.begin_group("Counts");
            read_success_count(form, 1, 15, MAX_TRIAL_COUNT).map(ObservedCounts::OneGroup)
        }
        NpiTestKind::Fisher => {
            form.begin_group("Group 1");
            let first = read_success_count(form, 1, 15, MAX_GROUP_COUNT);
            form.begin_group("Group 2");
            let second = read_success_count(form, 2, 6, MAX_GROUP_COUNT);
            Ok(ObservedCounts::TwoGroups {
                first: first?,
                second: second?,
            })
        }
        NpiTestKind::McNemar => read_sign_counts(
            form,
            ["Yes on the first only", "Yes on the second only", "The same on both"],
        ),
        NpiTestKind::Sign => read_sign_counts(form, ["Positive differences", "Negative differences", "Ties"]),
        _ => Err(form.set_error(
            "source",
            "This test needs the observations themselves, not counts. Choose a file or the example, or the binomial, \
             Fisher, McNemar or sign test.",
        )),
    }
}

fn read_success_count(form: &Form, group_number: u8, default: u64, max_size: u64) -> FormResult<SuccessCount> {
    let field_name = format!("s{group_number}");
    let successes = form
        .count(&field_name, "Successes", 0..=max_size)
        .read_with_default(default);
    let size = form
        .count(&format!("n{group_number}"), "Out of", 1..=max_size)
        .log_slider(2, 100_000)
        .read_with_default(20);
    form.check(&field_name, SuccessCount::new(successes?, size?))
}

fn read_sign_counts(
    form: &Form,
    [positive_label, negative_label, tied_label]: [&str; 3],
) -> FormResult<ObservedCounts> {
    form.begin_group("Pairs");
    let positive = form
        .count("positive", positive_label, 0..=MAX_GROUP_COUNT)
        .read_with_default(12);
    let negative = form
        .count("negative", negative_label, 0..=MAX_GROUP_COUNT)
        .read_with_default(2);
    let tied = form
        .count("tied", tied_label, 0..=MAX_GROUP_COUNT)
        .hint("The test omits these, but a repeat may have more or fewer of them.")
        .read_with_default(0);
    Ok(ObservedCounts::Signs(SignCounts {
        positive: positive?,
        negative: negative?,
        tied: tied?,
    }))
}

/// A link to the same result that needs no file.
pub fn build_counts_link(form: &Form, counts: ObservedCounts) -> Link {
    let is_setting = |name: &str| ["test", "p0", "alternative", "alpha", "size_ratio"].contains(&name);
    let link = form.link_to(form.link().route(), is_setting).with("source", "counts");
    match counts {
        ObservedCounts::OneGroup(count) => link.with("s1", count.successes).with("n1", count.total()),
        ObservedCounts::TwoGroups { first, second } => link
            .with("s1", first.successes)
            .with("n1", first.total())
            .with("s2", second.successes)
            .with("n2", second.total()),
        ObservedCounts::Signs(signs) => link
            .with("positive", signs.positive)
            .with("negative", signs.negative)
            .with("tied", signs.tied),
    }
}
