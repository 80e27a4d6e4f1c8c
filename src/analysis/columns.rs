//! Owned handles to the columns of a dataset. They are cheap to clone and compare, so parameters can hold them.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::dataset::{Categories, Column, Dataset, Recoding};

/// A shared dataset. Two handles are equal if they point to the same allocation.
#[derive(Clone)]
pub struct DatasetHandle(Arc<Dataset>);

impl DatasetHandle {
    pub fn new(dataset: Arc<Dataset>) -> Self {
        Self(dataset)
    }

    /// A handle to the column that [`Dataset::column`] finds for `name`.
    pub fn find_column(&self, name: &str) -> Option<ColumnHandle> {
        let column = self.column(name)?;
        let index = self.columns.iter().position(|other| std::ptr::eq(other, column))?;
        Some(ColumnHandle {
            dataset: self.clone(),
            index,
            recoded: None,
        })
    }
}

impl Deref for DatasetHandle {
    type Target = Dataset;

    fn deref(&self) -> &Dataset {
        &self.0
    }
}

impl PartialEq for DatasetHandle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for DatasetHandle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "DatasetHandle({:p})", self.0)
    }
}

/// One column of a shared dataset.
#[derive(Debug, Clone)]
pub struct ColumnHandle {
    dataset: DatasetHandle,
    index: usize,
    /// Replaces the dataset's column, if the user's answers change its conversion.
    recoded: Option<Arc<Column>>,
}

impl PartialEq for ColumnHandle {
    fn eq(&self, other: &Self) -> bool {
        self.dataset == other.dataset && self.index == other.index && self.recoding() == other.recoding()
    }
}

impl ColumnHandle {
    /// A handle to the same cells, converted with `recoding`.
    pub fn recode(&self, recoding: Recoding) -> Self {
        let mut handle = self.clone();
        if recoding != self.recoding() {
            handle.recoded = Some(Arc::new(Column::recode(self, recoding)));
        }
        handle
    }

    /// The number that a spreadsheet shows for the row with index `row`.
    pub fn get_row_number(&self, row: usize) -> u32 {
        self.dataset.get_row_number(row)
    }
}

impl Deref for ColumnHandle {
    type Target = Column;

    fn deref(&self) -> &Column {
        self.recoded.as_deref().unwrap_or(&self.dataset.columns[self.index])
    }
}

/// A column together with a rule for which of its values are missing.
pub trait Variable {
    fn column(&self) -> &ColumnHandle;

    fn is_missing(&self, row: usize) -> bool;

    /// `false` only if no row is missing, which saves a pass over the rows.
    fn may_have_missing(&self) -> bool {
        true
    }
}

impl Variable for ColumnHandle {
    fn column(&self) -> &ColumnHandle {
        self
    }

    fn is_missing(&self, row: usize) -> bool {
        Column::is_missing(self, row)
    }

    fn may_have_missing(&self) -> bool {
        self.missing_count() > 0
    }
}

/// A column that is used as numbers.
#[derive(Debug, Clone, PartialEq)]
pub struct NumericColumn {
    pub column: ColumnHandle,
    /// The numbers that count as missing, such as 99.
    pub missing_codes: Vec<f64>,
}

impl Variable for NumericColumn {
    fn column(&self) -> &ColumnHandle {
        &self.column
    }

    fn is_missing(&self, row: usize) -> bool {
        is_missing_or_coded(self.column.number(row), &self.missing_codes)
    }

    fn may_have_missing(&self) -> bool {
        self.column.may_have_missing() || !self.missing_codes.is_empty()
    }
}

/// A column that is used as categories.
#[derive(Debug, Clone, PartialEq)]
pub struct CategoricalColumn {
    column: ColumnHandle,
    missing_codes: Vec<f64>,
}

impl CategoricalColumn {
    /// Returns `None` if `column` has too many distinct values for [`Column::categories`].
    pub fn new(column: ColumnHandle) -> Option<Self> {
        column.categories()?;
        Some(Self {
            column,
            missing_codes: Vec::new(),
        })
    }

    /// Counts the numbers in `missing_codes` as missing.
    pub fn with_missing_codes(self, missing_codes: Vec<f64>) -> Self {
        Self { missing_codes, ..self }
    }

    /// Every category, including those of the missing codes.
    pub fn categories(&self) -> &Categories {
        self.column.categories().expect("`new` checked the category count")
    }

    /// The index of the category of `row`, or `None` if its value is missing.
    pub fn get_category(&self, row: usize) -> Option<usize> {
        if self.is_missing(row) {
            return None;
        }
        self.categories().of(row)
    }
}

impl Variable for CategoricalColumn {
    fn column(&self) -> &ColumnHandle {
        &self.column
    }

    fn is_missing(&self, row: usize) -> bool {
        is_missing_or_coded(self.column.number(row), &self.missing_codes)
    }

    fn may_have_missing(&self) -> bool {
        self.column.may_have_missing() || !self.missing_codes.is_empty()
    }
}

fn is_missing_or_coded(value: f64, missing_codes: &[f64]) -> bool {
    value.is_nan() || missing_codes.contains(&value)
}

/// An explanatory variable of a regression.
#[derive(Debug, Clone, PartialEq)]
pub enum Predictor {
    Numeric(NumericColumn),
    Categorical(CategoricalColumn),
}

impl Variable for Predictor {
    fn column(&self) -> &ColumnHandle {
        match self {
            Self::Numeric(numeric) => numeric.column(),
            Self::Categorical(categorical) => categorical.column(),
        }
    }

    fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Numeric(numeric) => numeric.is_missing(row),
            Self::Categorical(categorical) => categorical.is_missing(row),
        }
    }

    fn may_have_missing(&self) -> bool {
        match self {
            Self::Numeric(numeric) => numeric.may_have_missing(),
            Self::Categorical(categorical) => categorical.may_have_missing(),
        }
    }
}

/// A column whose categories are mapped to true, false or missing.
#[derive(Debug, Clone, PartialEq)]
pub struct BinaryColumn {
    categorical: CategoricalColumn,
    value_by_category: Vec<Option<bool>>,
    true_name: String,
}

impl BinaryColumn {
    /// `get_value` maps the index of a category to its value. `true_name` need not occur in the column.
    pub fn new(categorical: CategoricalColumn, true_name: String, get_value: impl Fn(usize) -> Option<bool>) -> Self {
        let category_count = categorical.categories().names.len();
        Self {
            categorical,
            value_by_category: (0..category_count).map(get_value).collect(),
            true_name,
        }
    }

    /// The cell text that means true, as the user gave it.
    pub fn true_name(&self) -> &str {
        &self.true_name
    }

    /// The value of `row`, or `None` if it is missing.
    #[inline]
    pub fn get_value(&self, row: usize) -> Option<bool> {
        self.value_by_category[self.categorical.categories().of(row)?]
    }
}

impl Variable for BinaryColumn {
    fn column(&self) -> &ColumnHandle {
        self.categorical.column()
    }

    fn is_missing(&self, row: usize) -> bool {
        self.get_value(row).is_none()
    }
}
