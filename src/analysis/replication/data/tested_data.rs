//! The test on the observed data.

use super::observations::{DuplicatePairMember, extract_samples};
use super::params::{DataTestParams, NpiTestKind, ObservedCounts, ObservedData};
use crate::analysis::row_selection::RowSelection;
use crate::stats::novometric::{ClassifierMetrics, Confusion};
use crate::stats::npi::{
    BinomialTest, FisherTest, PointEstimate, RankTest, SignCounts, SuccessCount, TTest, TestResult,
};
use crate::stats::{Bounds, Error};

/// The largest sample. Its repeat may be several times larger, and must still fit in a worker's memory.
pub const MAX_SAMPLE_VALUE_COUNT: u64 = 200_000;
/// The largest magnitude of a value. Sums and differences of such values are finite.
pub const MAX_VALUE_MAGNITUDE: f64 = 1e100;

/// Why the data admit no test. `sample_index` is 0 for the first or only sample.
#[derive(Debug, Clone, PartialEq)]
pub enum DataTestError {
    DuplicatePairMember(DuplicatePairMember),
    TooFewValues {
        sample_index: usize,
        count: u64,
        minimum: u64,
    },
    TooManyValues {
        count: u64,
    },
    ValueTooLarge,
    /// A t test needs variation within each sample.
    ConstantSample {
        sample_index: usize,
    },
    /// Both groups hold one value, or every difference is 0.
    AllValuesTied,
    Stats(Error),
}

impl From<Error> for DataTestError {
    fn from(error: Error) -> Self {
        Self::Stats(error)
    }
}

pub enum PreparedTest {
    Binomial(BinomialTest),
    Fisher(FisherTest),
    Rank(RankTest),
    T(TTest),
}

pub struct TestedData {
    pub test: PreparedTest,
    pub result: TestResult,
    /// On the scale of the data, with the null value added back.
    pub estimate: PointEstimate,
    /// The size of each sample. Pairs count once.
    pub sizes: Vec<u64>,
    /// `None` for rank and t tests.
    pub counts: Option<ObservedCounts>,
    /// `None` for typed counts.
    pub rows: Option<RowSelection>,
    pub unpaired_count: u64,
}

pub fn run_data_test(params: &DataTestParams) -> Result<TestedData, DataTestError> {
    let columns = match &params.data {
        ObservedData::Counts(counts) => return test_counts(params, *counts),
        ObservedData::Columns(columns) => columns,
    };
    let extracted = extract_samples(columns, params.kind).map_err(DataTestError::DuplicatePairMember)?;
    let mut tested = if params.kind.accepts_counts() {
        check_sizes(&extracted.samples, 1)?;
        test_counts(params, tally_samples(&extracted.samples, params.kind))?
    } else {
        test_values(params, &extracted.samples, columns.null_value)?
    };
    tested.rows = Some(extracted.rows);
    tested.unpaired_count = extracted.unpaired_count;
    Ok(tested)
}

fn check_sizes(samples: &[Vec<f64>], minimum: u64) -> Result<(), DataTestError> {
    for (sample_index, sample) in samples.iter().enumerate() {
        let count = sample.len() as u64;
        if count < minimum {
            return Err(DataTestError::TooFewValues {
                sample_index,
                count,
                minimum,
            });
        }
    }
    Ok(())
}

fn tally_samples(samples: &[Vec<f64>], kind: NpiTestKind) -> ObservedCounts {
    let count_signs = |sample: &[f64]| {
        let positive = sample.iter().filter(|&&value| value > 0.0).count() as u64;
        let negative = sample.iter().filter(|&&value| value < 0.0).count() as u64;
        SignCounts {
            positive,
            negative,
            tied: sample.len() as u64 - positive - negative,
        }
    };
    let count_successes = |sample: &[f64]| {
        let signs = count_signs(sample);
        SuccessCount {
            successes: signs.positive,
            failures: signs.tied,
        }
    };
    match kind {
        NpiTestKind::Binomial => ObservedCounts::OneGroup(count_successes(&samples[0])),
        NpiTestKind::Fisher => ObservedCounts::TwoGroups {
            first: count_successes(&samples[0]),
            second: count_successes(&samples[1]),
        },
        _ => ObservedCounts::Signs(count_signs(&samples[0])),
    }
}

fn test_counts(params: &DataTestParams, counts: ObservedCounts) -> Result<TestedData, DataTestError> {
    let rule = params.rule;
    let (test, size) = match counts {
        ObservedCounts::OneGroup(count) => (BinomialTest::new(count, params.null_proportion, rule), count.total()),
        ObservedCounts::Signs(signs) if signs.positive + signs.negative == 0 => {
            return Err(DataTestError::AllValuesTied);
        }
        ObservedCounts::Signs(signs) => (
            BinomialTest::from_signs(signs, rule),
            signs.positive + signs.negative + signs.tied,
        ),
        ObservedCounts::TwoGroups { first, second } => {
            let test = FisherTest { first, second, rule };
            return Ok(TestedData {
                result: test.compute_result(),
                estimate: estimate_proportion_difference(&test)?,
                test: PreparedTest::Fisher(test),
                sizes: vec![first.total(), second.total()],
                counts: Some(counts),
                rows: None,
                unpaired_count: 0,
            });
        }
    };
    Ok(TestedData {
        result: test.compute_result(),
        estimate: test.compute_estimate(),
        test: PreparedTest::Binomial(test),
        sizes: vec![size],
        counts: Some(counts),
        rows: None,
        unpaired_count: 0,
    })
}

/// ESS is a difference of two proportions in percent, and has Newcombe's interval.
fn estimate_proportion_difference(test: &FisherTest) -> Result<PointEstimate, Error> {
    let FisherTest { first, second, rule } = *test;
    let table = Confusion::new([second.failures, second.successes, first.failures, first.successes])?;
    let ess = ClassifierMetrics::new(table, rule.confidence()).ess;
    Ok(PointEstimate {
        value: ess.value / 100.0,
        interval: Some(ess.interval.map(|percent| percent / 100.0)),
    })
}

fn test_values(params: &DataTestParams, samples: &[Vec<f64>], null_value: f64) -> Result<TestedData, DataTestError> {
    let is_rank_test = matches!(params.kind, NpiTestKind::SignedRank | NpiTestKind::MannWhitney);
    check_sizes(samples, if is_rank_test { 1 } else { 2 })?;
    let sizes: Vec<u64> = samples.iter().map(|sample| sample.len() as u64).collect();
    let count = sizes.iter().sum();
    if count > MAX_SAMPLE_VALUE_COUNT {
        return Err(DataTestError::TooManyValues { count });
    }
    if samples.iter().flatten().any(|value| value.abs() > MAX_VALUE_MAGNITUDE) {
        return Err(DataTestError::ValueTooLarge);
    }
    let tied_value = samples.get(1).map_or(0.0, |second| second[0]);
    if samples.iter().flatten().all(|&value| value == tied_value) {
        return Err(DataTestError::AllValuesTied);
    }
    let (result, estimate, test) = if is_rank_test {
        let test = match samples {
            [first, second] => RankTest::mann_whitney(first, second, params.rule)?,
            _ => RankTest::signed_rank(&samples[0], params.rule)?,
        };
        (test.compute_result(), test.compute_estimate(), PreparedTest::Rank(test))
    } else {
        if let Some(sample_index) = samples
            .iter()
            .position(|sample| sample.iter().all(|&value| value == sample[0]))
        {
            return Err(DataTestError::ConstantSample { sample_index });
        }
        let test = TTest::new(samples, params.kind == NpiTestKind::Student, params.rule)?;
        (test.compute_result(), test.compute_estimate(), PreparedTest::T(test))
    };
    Ok(TestedData {
        test,
        result,
        estimate: PointEstimate {
            value: estimate.value + null_value,
            interval: estimate.interval.map(|interval| Bounds {
                lower: interval.lower + null_value,
                upper: interval.upper + null_value,
            }),
        },
        sizes,
        counts: None,
        rows: None,
        unpaired_count: 0,
    })
}
