//! The rows of the regression of the hidden trait: one for each answer, whatever the layout of the items.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use super::data::{ItemLayout, SurveyData};
use super::row_designs::RowDesignError;
use crate::analysis::columns::{BinaryColumn, Predictor, Variable};
use crate::analysis::design_matrix::{DesignMatrix, ResponseVariable};
use crate::analysis::row_selection::{ExclusionReason, RowSelection};
use crate::stats::regression::Observations;
use crate::stats::rrt::WeightedAnswer;
use crate::stats::survey::ComplexSample;

#[derive(Debug, Clone, PartialEq)]
pub struct Covariate {
    pub predictor: Predictor,
    /// The index of the reference category. `None` takes the first that occurs.
    pub reference_index: Option<usize>,
}

/// The answer columns stacked on one another. Its columns are an indicator for each answer column but the first,
/// the terms of `matrix`, and the response.
#[derive(Debug, Clone)]
pub struct RegressionTable {
    /// The dataset's rows that have every covariate and at least one answer.
    pub matrix: DesignMatrix,
    /// The answer columns that have a complete row.
    parts: Vec<TablePart>,
}

#[derive(Debug, Clone)]
struct TablePart {
    answer: BinaryColumn,
    matrix: DesignMatrix,
}

impl RegressionTable {
    // A browser optimises a WebAssembly function only between calls, so loops over rows stay out of the fit.
    #[inline(never)]
    pub fn new(survey: &SurveyData, covariates: &[Covariate]) -> Self {
        let predictors: Vec<Predictor> = covariates.iter().map(|covariate| covariate.predictor.clone()).collect();
        let answers = survey.items.answer_columns();
        let rows = select_answered_rows(survey).drop_incomplete(&predictors);
        let mut matrix = DesignMatrix::new(&predictors, ResponseVariable::Binary(answers[0].clone()), rows);
        for (predictor_index, covariate) in covariates.iter().enumerate() {
            if let Some(category_index) = covariate.reference_index {
                matrix.set_reference(predictor_index, category_index);
            }
        }
        let mut parts = Vec::new();
        for answer in answers {
            let mut part = matrix.clone();
            part.response = ResponseVariable::Binary(answer.clone());
            if answers.len() > 1 {
                part.rows = part.rows.drop_missing(answer);
            }
            if part.row_count() > 0 {
                parts.push(TablePart {
                    answer: answer.clone(),
                    matrix: part,
                });
            }
        }
        Self { matrix, parts }
    }

    /// The names of the stacked answer columns. The first is the reference.
    pub fn get_item_names(&self) -> Vec<&str> {
        self.parts
            .iter()
            .map(|part| part.answer.column().name.as_str())
            .collect()
    }

    /// The number of columns before the terms of `matrix`.
    pub fn item_term_count(&self) -> usize {
        self.parts.len().saturating_sub(1)
    }

    /// The whole table, if it has one answer column.
    fn get_single_part(&self) -> Option<&DesignMatrix> {
        match &self.parts[..] {
            [part] => Some(&part.matrix),
            _ => None,
        }
    }

    /// The index in the dataset of each row.
    pub fn collect_dataset_rows(&self) -> Cow<'_, [u32]> {
        if let Some(matrix) = self.get_single_part() {
            return Cow::Borrowed(matrix.rows.indices());
        }
        self.parts
            .iter()
            .flat_map(|part| part.matrix.rows.indices())
            .copied()
            .collect()
    }

    /// # Errors
    /// A [`RowDesignError`] if a row has no valid design.
    #[inline(never)]
    pub fn collect_answers(
        &self,
        survey: &SurveyData,
        sample: Option<&ComplexSample>,
    ) -> Result<Vec<WeightedAnswer>, RowDesignError> {
        let mut answers = Vec::with_capacity(self.row_count());
        for part in &self.parts {
            survey.designs.visit_designs(&part.matrix.rows, |row, design| {
                let is_yes = part.answer.get_value(row) == Some(true);
                let weight = sample.map_or(1.0, |sample| sample.get_weight(row));
                answers.push(WeightedAnswer::new(design, is_yes, weight));
            })?;
        }
        Ok(answers)
    }
}

fn select_answered_rows(survey: &SurveyData) -> RowSelection {
    let ItemLayout::Wide(answers) = &survey.items else {
        return survey.select_rows(&survey.items.answer_columns()[0]);
    };
    let mut rows = survey.row_filter.select_rows();
    let column_name = answers[0].column().name.clone();
    rows.exclude(ExclusionReason::MissingValue { column_name }, |row| {
        answers.iter().all(|answer| answer.is_missing(row))
    });
    survey.sampling.drop_missing(survey.designs.drop_missing(rows))
}

impl Observations for RegressionTable {
    fn row_count(&self) -> usize {
        self.parts.iter().map(|part| part.matrix.row_count()).sum()
    }

    fn column_count(&self) -> usize {
        self.item_term_count() + self.matrix.column_count()
    }

    fn get_slice(&self, column: usize, rows: Range<usize>) -> Option<&[f64]> {
        self.get_single_part()?.get_slice(column, rows)
    }

    fn get_range(&self, column: usize) -> Option<RangeInclusive<f64>> {
        self.get_single_part()?.get_range(column)
    }

    fn fill(&self, column: usize, mut first_row: usize, mut values: &mut [f64]) {
        for (part_index, part) in self.parts.iter().enumerate() {
            let row_count = part.matrix.row_count();
            if first_row >= row_count {
                first_row -= row_count;
                continue;
            }
            let (part_values, remainder) = values.split_at_mut(values.len().min(row_count - first_row));
            match column.checked_sub(self.item_term_count()) {
                Some(matrix_column) => part.matrix.fill(matrix_column, first_row, part_values),
                None => part_values.fill(f64::from(part_index == column + 1)),
            }
            if remainder.is_empty() {
                return;
            }
            values = remainder;
            first_row = 0;
        }
    }
}
