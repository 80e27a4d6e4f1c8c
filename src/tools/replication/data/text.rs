//! The phrases that name the test, its samples and its method.

use crate::analysis::columns::{BinaryColumn, Variable};
use crate::analysis::replication::data::params::{
    DataTestParams, NpiTestKind, ObservedCounts, ObservedData, OutcomeColumn, SampleLayout,
};
use crate::analysis::replication::data::repeat::{DataReplicationOutput, RepeatRp};
use crate::analysis::replication::data::tested_data::{PreparedTest, TestedData};
use crate::analysis::row_selection::RowSelection;
use crate::report::Number;
use crate::stats::Alternative;
use crate::tools::common::format::{format_count, format_input, quote_text};

fn is_one_sample(params: &DataTestParams) -> bool {
    match &params.data {
        ObservedData::Counts(_) => params.kind == NpiTestKind::Binomial,
        ObservedData::Columns(columns) => columns.layout == SampleLayout::OneSample,
    }
}

pub fn get_test_name(params: &DataTestParams) -> &'static str {
    match params.kind {
        NpiTestKind::Binomial => "The exact binomial test",
        NpiTestKind::Fisher => "Fisher's exact test",
        NpiTestKind::McNemar => "McNemar's exact test",
        NpiTestKind::Sign => "The sign test",
        NpiTestKind::SignedRank => "Wilcoxon's signed-rank test",
        NpiTestKind::MannWhitney => "The Mann-Whitney test",
        NpiTestKind::PairedT if is_one_sample(params) => "The one-sample t test",
        NpiTestKind::PairedT => "The paired t test",
        NpiTestKind::Student => "Student's t test",
        NpiTestKind::Welch => "Welch's t test",
    }
}

pub fn get_estimate_name(params: &DataTestParams) -> &'static str {
    match params.kind {
        NpiTestKind::Binomial => "Proportion",
        NpiTestKind::Fisher => "Difference in proportions",
        NpiTestKind::McNemar => "Proportion of discordant pairs that favour the first",
        NpiTestKind::Sign => "Proportion positive, without ties",
        NpiTestKind::SignedRank => "Pseudomedian (Hodges–Lehmann)",
        NpiTestKind::MannWhitney => "Shift (Hodges–Lehmann)",
        NpiTestKind::PairedT if is_one_sample(params) => "Mean",
        NpiTestKind::PairedT => "Mean difference",
        NpiTestKind::Student | NpiTestKind::Welch => "Difference in means",
    }
}

pub fn get_interval_method(kind: NpiTestKind) -> &'static str {
    match kind {
        NpiTestKind::Binomial | NpiTestKind::McNemar | NpiTestKind::Sign => "Clopper–Pearson",
        NpiTestKind::Fisher => "Newcombe's score interval",
        NpiTestKind::SignedRank | NpiTestKind::MannWhitney => "from the rank test without ties",
        NpiTestKind::PairedT | NpiTestKind::Student | NpiTestKind::Welch => "t interval",
    }
}

pub fn get_alternative_name(alternative: Alternative) -> &'static str {
    match alternative {
        Alternative::TwoSided => "two-sided",
        Alternative::Greater => "one-sided, greater",
        Alternative::Less => "one-sided, less",
    }
}

/// The name of the first or the second group. The second may hold any number of categories in `rows`.
fn describe_group(group: &BinaryColumn, rows: &RowSelection, is_first: bool) -> String {
    if is_first {
        return quote_text(group.true_name());
    }
    let column = group.column();
    let get_category = |row: usize| column.categories().and_then(|categories| categories.of(row));
    let mut second_rows = rows.iter().filter(|&row| group.get_value(row) == Some(false));
    let Some(first_row) = second_rows.next() else {
        return "the second group".to_owned();
    };
    if second_rows.all(|row| get_category(row) == get_category(first_row)) {
        return quote_text(column.text(first_row).trim());
    }
    format!("every other {}", quote_text(&column.name))
}

fn describe_outcome(outcome: &OutcomeColumn) -> String {
    let name = quote_text(&outcome.column().name);
    match outcome {
        OutcomeColumn::Numeric(_) => name,
        OutcomeColumn::Binary(binary) => format!("{name} = {}", quote_text(binary.true_name())),
    }
}

/// Names one of two independent samples, or the only sample.
pub fn describe_sample(params: &DataTestParams, sample_index: usize) -> String {
    let ObservedData::Columns(columns) = &params.data else {
        return format!("group {}", sample_index + 1);
    };
    match &columns.layout {
        SampleLayout::LongGroups { group } => describe_group(group, &columns.rows, sample_index == 0),
        SampleLayout::Wide { second } if sample_index == 1 => describe_outcome(second),
        _ if is_one_sample(params) || params.kind.has_independent_groups() => describe_outcome(&columns.outcome),
        _ => "the paired differences".to_owned(),
    }
}

/// What was compared with what, in the order of the subtraction.
pub fn describe_comparison(params: &DataTestParams, tested: &TestedData) -> String {
    let mut parts = Vec::new();
    if let ObservedData::Columns(columns) = &params.data {
        let outcome = describe_outcome(&columns.outcome);
        parts.push(match &columns.layout {
            SampleLayout::OneSample => outcome,
            SampleLayout::Wide { second } => format!("{outcome} minus {}", describe_outcome(second)),
            SampleLayout::LongGroups { group } | SampleLayout::LongPairs { group, .. } => {
                format!(
                    "{outcome} in {} minus {}",
                    describe_group(group, &columns.rows, true),
                    describe_group(group, &columns.rows, false)
                )
            }
        });
        if columns.null_value != 0.0 || (is_one_sample(params) && !params.kind.has_binary_outcome()) {
            parts.push(format!("against {}", Number::Precise(columns.null_value)));
        }
    }
    let format_fraction = |successes, total| format!("{} of {}", Number::Count(successes), Number::Count(total));
    parts.push(match tested.counts {
        None => describe_sizes(params, &tested.sizes),
        Some(ObservedCounts::OneGroup(count)) => format!(
            "{} against a proportion of {}",
            format_fraction(count.successes, count.total()),
            format_input(params.null_proportion.get())
        ),
        Some(ObservedCounts::TwoGroups { first, second }) => format!(
            "{} against {}",
            format_fraction(first.successes, first.total()),
            format_fraction(second.successes, second.total())
        ),
        Some(ObservedCounts::Signs(signs)) => format!(
            "{} positive, {} negative and {} tied",
            Number::Count(signs.positive),
            Number::Count(signs.negative),
            Number::Count(signs.tied)
        ),
    });
    parts.join(", ")
}

/// The unit of a sample size.
pub fn get_size_noun(params: &DataTestParams) -> &'static str {
    if params.kind.has_independent_groups() || is_one_sample(params) {
        "observation"
    } else {
        "pair"
    }
}

/// "20 pairs", or "12 and 15 observations".
pub fn describe_sizes(params: &DataTestParams, sizes: &[u64]) -> String {
    match *sizes {
        [first, second] if first == second => format!("{} per group", Number::Count(first)),
        [first, second] => format!("{} and {} observations", Number::Count(first), Number::Count(second)),
        _ => format_count(sizes[0], get_size_noun(params)),
    }
}

/// How RP was computed, with the parts that are Reprise's own. It is empty if there is no RP.
pub fn describe_rp_method(output: &DataReplicationOutput) -> String {
    let seed = output.params.monte_carlo.seed;
    let mut method = match (&output.repeat.rp, output.repeat.rp.get_replicate_count()) {
        (RepeatRp::TooSmallToReject, _) => return String::new(),
        (RepeatRp::Bootstrap { replicate_count, .. }, _) => format!(
            "RP was estimated by the nonparametric predictive inference (NPI) bootstrap with normal tails (BinHimd \
             2014), from {} with seed {seed}.",
            format_count(*replicate_count, "replicate")
        ),
        (RepeatRp::Bounds(_), Some(replicate_count)) => format!(
            "The bounds follow nonparametric predictive inference (NPI; Coolen and BinHimd 2014). They were estimated \
             from {} with seed {seed}, because the exact count does not cover data with these ties or of this size.",
            format_count(replicate_count, "sampled ordering")
        ),
        (RepeatRp::Bounds(_), None) => "The bounds follow nonparametric predictive inference (NPI; Coolen and BinHimd \
                                        2014), and count every ordering of the future among the observed data."
            .to_owned(),
    };
    if let Some(extension) = describe_extension(output) {
        method += &format!(" {extension} is Reprise's own extension, with no published values to check it against.");
    }
    method
}

pub fn describe_extension(output: &DataReplicationOutput) -> Option<&'static str> {
    let is_sampled = output.repeat.rp.get_replicate_count().is_some();
    match (&output.tested.test, output.tested.counts) {
        (PreparedTest::Fisher(_), _) => Some("Applying NPI to Fisher's test"),
        (_, Some(ObservedCounts::Signs(signs))) if signs.tied > 0 => Some("Letting the number of tied pairs vary"),
        (PreparedTest::Rank(test), _) if test.has_ties_across_sides() => Some("The treatment of ties"),
        (PreparedTest::Rank(_), _) if !is_sampled => Some("The recurrence that counts the orderings"),
        _ => None,
    }
}
