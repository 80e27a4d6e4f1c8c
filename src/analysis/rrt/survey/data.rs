//! A survey's yes-or-no answers in a dataset, with the design and the sampling behind each row.

use super::row_designs::RowDesigns;
use super::sampling::SamplingDesign;
use crate::analysis::columns::{BinaryColumn, CategoricalColumn};
use crate::analysis::row_selection::{RowFilter, RowSelection};
use crate::analysis::rrt::design::ConfiguredDesign;

#[derive(Debug, Clone, PartialEq)]
pub struct SurveyData {
    pub items: ItemLayout,
    pub designs: RowDesigns,
    pub sampling: SamplingDesign,
    pub row_filter: RowFilter,
}

/// Where the answers to each sensitive question are.
#[derive(Debug, Clone, PartialEq)]
pub enum ItemLayout {
    Single(BinaryColumn),
    /// One row for each person and item.
    Long {
        answer: BinaryColumn,
        item: CategoricalColumn,
    },
    /// One column for each item, and at least two.
    Wide(Vec<BinaryColumn>),
}

impl ItemLayout {
    pub fn answer_columns(&self) -> &[BinaryColumn] {
        match self {
            Self::Single(answer) | Self::Long { answer, .. } => std::slice::from_ref(answer),
            Self::Wide(answers) => answers,
        }
    }
}

/// One item under one design, with no sampling variables.
#[derive(Debug, Clone, Copy)]
pub struct SimpleSurvey<'a> {
    pub answer: &'a BinaryColumn,
    pub design: &'a ConfiguredDesign,
}

impl SurveyData {
    pub fn as_simple(&self) -> Option<SimpleSurvey<'_>> {
        let ItemLayout::Single(answer) = &self.items else {
            return None;
        };
        let design = self.designs.as_fixed()?;
        (self.sampling == SamplingDesign::default()).then_some(SimpleSurvey { answer, design })
    }

    /// The rows that pass the filter and have `answer`, an item, a design's inputs and the sampling variables.
    pub fn select_rows(&self, answer: &BinaryColumn) -> RowSelection {
        let mut rows = self.row_filter.select_rows().drop_missing(answer);
        if let ItemLayout::Long { item, .. } = &self.items {
            rows = rows.drop_missing(item);
        }
        self.sampling.drop_missing(self.designs.drop_missing(rows))
    }
}
