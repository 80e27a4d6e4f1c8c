//! What to test, and on which data.

use crate::analysis::columns::{BinaryColumn, ColumnHandle, NumericColumn, Variable};
use crate::analysis::row_selection::RowSelection;
use crate::stats::Probability;
use crate::stats::npi::{DecisionRule, MonteCarloConfig, SignCounts, SuccessCount};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NpiTestKind {
    Binomial,
    Fisher,
    McNemar,
    Sign,
    SignedRank,
    MannWhitney,
    /// Also the one-sample t test.
    PairedT,
    Student,
    Welch,
}

impl NpiTestKind {
    pub fn has_independent_groups(self) -> bool {
        matches!(self, Self::Fisher | Self::MannWhitney | Self::Student | Self::Welch)
    }

    pub fn has_binary_outcome(self) -> bool {
        matches!(self, Self::Binomial | Self::Fisher | Self::McNemar)
    }

    /// Whether counts determine the test. Its RP then needs no simulation.
    pub fn accepts_counts(self) -> bool {
        self.has_binary_outcome() || self == Self::Sign
    }
}

/// A column of outcomes. A success is read as 1, and a failure as 0.
#[derive(Debug, Clone, PartialEq)]
pub enum OutcomeColumn {
    Numeric(NumericColumn),
    Binary(BinaryColumn),
}

impl OutcomeColumn {
    pub fn get_value(&self, row: usize) -> f64 {
        match self {
            Self::Numeric(numeric) => numeric.column.number(row),
            Self::Binary(binary) => binary.get_value(row).map_or(f64::NAN, f64::from),
        }
    }
}

impl Variable for OutcomeColumn {
    fn column(&self) -> &ColumnHandle {
        match self {
            Self::Numeric(numeric) => numeric.column(),
            Self::Binary(binary) => binary.column(),
        }
    }

    fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Numeric(numeric) => numeric.is_missing(row),
            Self::Binary(binary) => binary.is_missing(row),
        }
    }
}

/// How the columns hold the samples. A `group` is true for the first sample.
#[derive(Debug, Clone, PartialEq)]
pub enum SampleLayout {
    OneSample,
    /// The second sample has its own column.
    Wide {
        second: OutcomeColumn,
    },
    LongGroups {
        group: BinaryColumn,
    },
    /// The two rows of a pair have the same `id`.
    LongPairs {
        group: BinaryColumn,
        id: ColumnHandle,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct SampleColumns {
    pub outcome: OutcomeColumn,
    pub layout: SampleLayout,
    /// The rows that pass the filter, including those with missing values.
    pub rows: RowSelection,
    /// The value that one sample, or a paired difference, is tested against.
    pub null_value: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ObservedCounts {
    OneGroup(SuccessCount),
    TwoGroups { first: SuccessCount, second: SuccessCount },
    Signs(SignCounts),
}

#[derive(Debug, Clone, PartialEq)]
pub enum ObservedData {
    /// The variant must be the one that the test takes.
    Counts(ObservedCounts),
    Columns(Box<SampleColumns>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct DataTestParams {
    pub kind: NpiTestKind,
    pub data: ObservedData,
    /// Used by the binomial test only.
    pub null_proportion: Probability,
    pub rule: DecisionRule,
}

#[derive(Debug, Clone, PartialEq)]
pub struct DataReplicationParams {
    pub test: DataTestParams,
    /// The repeat's size divided by the original's.
    pub size_ratio: f64,
    pub monte_carlo: MonteCarloConfig,
}
