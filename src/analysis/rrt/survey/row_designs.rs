//! The randomised-response design of each row: one for all, one for each arm, or from columns.

use crate::analysis::columns::{CategoricalColumn, ColumnHandle, NumericColumn, Variable};
use crate::analysis::row_selection::{ExclusionReason, RowSelection};
use crate::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};
use crate::stats::rrt::Design;
use crate::stats::{Error, Probability};

#[derive(Debug, Clone, PartialEq)]
pub enum DesignSetting {
    Fixed(Probability),
    Column(NumericColumn),
}

/// The design of one arm, or of a survey without arms.
#[derive(Debug, Clone, PartialEq)]
pub enum DesignSource {
    Fixed(ConfiguredDesign),
    /// At least one of `settings` is a column.
    Columns {
        template: DesignTemplate,
        settings: Vec<DesignSetting>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum RowDesigns {
    Shared(DesignSource),
    ByArm {
        column: CategoricalColumn,
        /// One for each category of `column`. `None` is an error only if the arm has a selected row.
        sources: Vec<Option<DesignSource>>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum RowDesignError {
    /// The names of the arms, at least one.
    ArmsWithoutDesign(Vec<String>),
    InvalidRow(Box<InvalidRowDesign>),
}

/// A row whose settings give no valid design.
#[derive(Debug, Clone, PartialEq)]
pub struct InvalidRowDesign {
    pub row: usize,
    pub arm_name: Option<String>,
    pub template: DesignTemplate,
    /// The index of the setting that `column` supplies.
    pub setting_index: usize,
    pub column: ColumnHandle,
    pub error: Error,
}

impl DesignSource {
    pub fn template(&self) -> DesignTemplate {
        match self {
            Self::Fixed(design) => design.template,
            Self::Columns { template, .. } => *template,
        }
    }

    /// The columns that supply a setting.
    fn columns(&self) -> impl Iterator<Item = &NumericColumn> {
        let settings = match self {
            Self::Fixed(_) => &[],
            Self::Columns { settings, .. } => settings.as_slice(),
        };
        settings.iter().filter_map(|setting| match setting {
            DesignSetting::Fixed(_) => None,
            DesignSetting::Column(column) => Some(column),
        })
    }

    /// # Errors
    /// [`RowDesignError::InvalidRow`], which names `arm_name`, if the settings in `row` give no valid design.
    pub fn get_design(&self, row: usize, arm_name: Option<&str>) -> Result<Design, RowDesignError> {
        let (template, settings) = match self {
            Self::Fixed(design) => return Ok(design.design),
            Self::Columns { template, settings } => (*template, settings),
        };
        let create_error = |setting_index: usize, column: &NumericColumn, error: Error| {
            RowDesignError::InvalidRow(Box::new(InvalidRowDesign {
                row,
                arm_name: arm_name.map(str::to_owned),
                template,
                setting_index,
                column: column.column.clone(),
                error,
            }))
        };
        let mut values = Vec::with_capacity(settings.len());
        let mut first_column = None;
        for (index, setting) in settings.iter().enumerate() {
            match setting {
                DesignSetting::Fixed(value) => values.push(*value),
                DesignSetting::Column(column) => {
                    first_column.get_or_insert((index, column));
                    let value = Probability::new(column.column.number(row));
                    values.push(value.map_err(|error| create_error(index, column, error))?);
                }
            }
        }
        let (index, column) = first_column.expect("at least one setting is a column");
        let configured = ConfiguredDesign::new(template, values).map_err(|error| create_error(index, column, error))?;
        Ok(configured.design)
    }
}

impl RowDesigns {
    /// The design, if the user gave one for every row.
    pub fn as_fixed(&self) -> Option<&ConfiguredDesign> {
        match self {
            Self::Shared(DesignSource::Fixed(design)) => Some(design),
            _ => None,
        }
    }

    pub fn arm_column(&self) -> Option<&CategoricalColumn> {
        match self {
            Self::Shared(_) => None,
            Self::ByArm { column, .. } => Some(column),
        }
    }

    /// `None` if `row` has no arm, or its arm has no design.
    pub fn get_source(&self, row: usize) -> Option<&DesignSource> {
        match self {
            Self::Shared(source) => Some(source),
            Self::ByArm { column, sources } => sources[column.get_category(row)?].as_ref(),
        }
    }

    /// Removes the rows that have no arm, or lack a setting that their own arm reads from a column.
    #[must_use]
    pub fn drop_missing(&self, mut rows: RowSelection) -> RowSelection {
        let sources: Vec<&DesignSource> = match self {
            Self::Shared(source) => vec![source],
            Self::ByArm { column, sources } => {
                rows = rows.drop_missing(column);
                sources.iter().flatten().collect()
            }
        };
        let mut visited = Vec::new();
        for column in sources.into_iter().flat_map(DesignSource::columns) {
            if !column.may_have_missing() || visited.contains(&column) {
                continue;
            }
            visited.push(column);
            let uses_column = |source: &DesignSource| source.columns().any(|other| other == column);
            let column_name = column.column.name.clone();
            rows.exclude(ExclusionReason::MissingValue { column_name }, |row| {
                column.is_missing(row) && self.get_source(row).is_some_and(uses_column)
            });
        }
        rows
    }

    /// Passes each of `rows`, which have passed [`Self::drop_missing`], to `visit` with its design.
    ///
    /// # Errors
    /// A [`RowDesignError`] if an arm of `rows` has no design, or a row's settings are invalid.
    pub fn visit_designs(
        &self,
        rows: &RowSelection,
        mut visit: impl FnMut(usize, Design),
    ) -> Result<(), RowDesignError> {
        if let Some(fixed) = self.as_fixed() {
            rows.iter().for_each(|row| visit(row, fixed.design));
            return Ok(());
        }
        let mut arms_without_design: Vec<String> = Vec::new();
        for row in rows.iter() {
            let arm_name = self.get_arm_name(row);
            if let Some(source) = self.get_source(row) {
                visit(row, source.get_design(row, arm_name)?);
                continue;
            }
            let name = arm_name.expect("`drop_missing` removed the rows without an arm");
            if !arms_without_design.iter().any(|other| other == name) {
                arms_without_design.push(name.to_owned());
            }
        }
        if arms_without_design.is_empty() {
            Ok(())
        } else {
            Err(RowDesignError::ArmsWithoutDesign(arms_without_design))
        }
    }

    fn get_arm_name(&self, row: usize) -> Option<&str> {
        let column = self.arm_column()?;
        Some(&column.categories().names[column.get_category(row)?])
    }
}
