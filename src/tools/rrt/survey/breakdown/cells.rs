//! The estimates of a breakdown as a flat list, each with its names.

use crate::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};
use crate::analysis::rrt::survey::breakdown::{ArmResult, BreakdownOutput, BreakdownParams, ItemResult};
use crate::analysis::rrt::survey::domain::{DomainEstimate, DomainInference};
use crate::analysis::rrt::survey::row_designs::DesignSource;
use crate::report::Action;
use crate::tools::common::format::quote_text;
use crate::tools::rrt::survey::report::build_test_link;

/// The estimate for one item in one arm, or for one group of that arm.
#[derive(Clone, Copy)]
pub struct EstimateCell<'a> {
    pub item: &'a ItemResult,
    pub arm: &'a ArmResult,
    pub group_name: Option<&'a str>,
    pub estimate: &'a DomainEstimate,
}

pub fn list_arm_cells(output: &BreakdownOutput) -> Vec<EstimateCell<'_>> {
    let mut cells = Vec::new();
    for item in &output.items {
        cells.extend(item.arms.iter().map(|arm| EstimateCell {
            item,
            arm,
            group_name: None,
            estimate: &arm.estimate,
        }));
    }
    cells
}

pub fn list_group_cells(output: &BreakdownOutput) -> Vec<EstimateCell<'_>> {
    let mut cells = Vec::new();
    for arm_cell in list_arm_cells(output) {
        cells.extend(arm_cell.arm.groups.iter().map(|group| EstimateCell {
            group_name: Some(&group.name),
            estimate: &group.estimate,
            ..arm_cell
        }));
    }
    cells
}

impl EstimateCell<'_> {
    /// The item, the arm and the group, where the survey has them.
    pub fn list_names(&self) -> Vec<&str> {
        let names = [self.item.name.as_deref(), self.arm.name.as_deref(), self.group_name];
        names.into_iter().flatten().collect()
    }

    /// The headers of the columns that hold [`Self::list_names`].
    pub fn list_name_headers(&self) -> Vec<String> {
        let headers = [
            self.item.name.as_ref().map(|_| "Item"),
            self.arm.name.as_ref().map(|_| "Arm"),
            self.group_name.map(|_| "Group"),
        ];
        headers.into_iter().flatten().map(str::to_owned).collect()
    }

    /// For example, ":theft/CW". Empty if the cell has no names.
    pub fn format_key_suffix(&self) -> String {
        let names = self.list_names();
        if names.is_empty() {
            String::new()
        } else {
            format!(":{}", names.join("/"))
        }
    }

    /// For example, "“theft” in “CW”".
    pub fn format_quoted_name(&self) -> String {
        let names: Vec<String> = self.list_names().into_iter().map(quote_text).collect();
        if names.is_empty() {
            "the survey".to_owned()
        } else {
            names.join(" in ")
        }
    }

    /// `None` for an exact estimate.
    pub fn get_degrees_of_freedom(&self) -> Option<u64> {
        match self.estimate.inference {
            DomainInference::Exact(_) => None,
            DomainInference::DesignBased { mean, .. } => Some(mean.degrees_of_freedom),
        }
    }

    /// `None` for an exact estimate, and for one without a variance.
    pub fn get_design_effect(&self) -> Option<f64> {
        match self.estimate.inference {
            DomainInference::DesignBased { mean, .. } if mean.degrees_of_freedom > 0 => mean.design_effect,
            _ => None,
        }
    }

    /// The link to the exact test, where that test applies.
    pub fn build_test_action(&self, label: &str, params: &BreakdownParams) -> Option<Action> {
        let DomainInference::Exact(design) = self.estimate.inference else {
            return None;
        };
        let design = match &self.arm.design {
            DesignSource::Fixed(configured) => configured.clone(),
            DesignSource::Columns { .. } => ConfiguredDesign {
                template: DesignTemplate::Custom,
                settings: vec![design.yes_if_trait(), design.yes_if_not()],
                design,
            },
        };
        let link = build_test_link(
            &design,
            self.estimate.answers,
            params.null_prevalence,
            params.confidence,
        )?;
        // The design-based p-values beside it are two-sided.
        Some(Action::new(label, link.with("alternative", "two-sided")))
    }
}
