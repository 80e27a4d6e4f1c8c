//! The forest plot of a breakdown.

use super::cells::EstimateCell;
use crate::analysis::rrt::survey::breakdown::BreakdownOutput;
use crate::report::{Axis, ColourRole, Figure, ROW_NAME_SEPARATOR, Shape, Whisker};
use crate::stats::{Bounds, Probability};
use crate::tools::common::format::{format_percent, truncate_text};
use crate::tools::rrt::survey::figures::{create_prevalence_axis, format_whisker_label};

/// Ten items in four arms, which fills a printed page.
const MAX_ROW_COUNT: usize = 40;
/// With more arms than this, colours are too alike to tell apart.
const MAX_COLOURED_ARM_COUNT: usize = 6;

struct Series {
    label: String,
    colour_role: ColourRole,
    whiskers: Vec<Whisker>,
}

fn create_whisker(row: usize, prevalence: Probability, interval: Bounds) -> Whisker {
    Whisker {
        row: row as f64,
        low: interval.lower,
        middle: prevalence.get(),
        high: interval.upper,
    }
}

pub fn build_forest_plot(output: &BreakdownOutput, cells: &[EstimateCell<'_>]) -> Figure {
    let confidence = output.params.confidence;
    let visible_cells = &cells[..cells.len().min(MAX_ROW_COUNT)];
    let mut arm_names: Vec<&str> = visible_cells
        .iter()
        .filter_map(|cell| cell.arm.name.as_deref())
        .collect();
    arm_names.sort_unstable();
    arm_names.dedup();
    let mut series = vec![Series {
        label: format_whisker_label(confidence),
        colour_role: ColourRole::Result,
        whiskers: Vec::new(),
    }];
    if output.items.len() == 1 || arm_names.len() > MAX_COLOURED_ARM_COUNT {
        arm_names.clear();
    }
    series.extend(arm_names.iter().enumerate().map(|(index, name)| Series {
        label: truncate_text(name),
        colour_role: ColourRole::Series(index as u8),
        whiskers: Vec::new(),
    }));

    let mut row_names = Vec::new();
    for (index, cell) in visible_cells.iter().enumerate() {
        // An empty row separates the items, if each has several arms.
        let starts_later_item = index > 0 && !std::ptr::eq(cell.item, visible_cells[index - 1].item);
        if starts_later_item && !arm_names.is_empty() {
            row_names.push(String::new());
        }
        let row = row_names.len();
        let names: Vec<String> = cell.list_names().into_iter().map(truncate_text).collect();
        row_names.push(if names.is_empty() {
            "Overall".to_owned()
        } else {
            names.join(ROW_NAME_SEPARATOR)
        });
        let estimate = cell.estimate.estimate;
        if let Some(interval) = estimate.interval {
            let arm_index = arm_names
                .iter()
                .position(|name| Some(*name) == cell.arm.name.as_deref());
            let whiskers = &mut series[arm_index.map_or(0, |index| index + 1)].whiskers;
            whiskers.push(create_whisker(row, estimate.prevalence, interval));
        }
    }
    if let [item] = output.items.as_slice()
        && let Some(pool) = &item.pool
        && let Some(interval) = pool.estimate.interval
    {
        series[0]
            .whiskers
            .push(create_whisker(row_names.len(), pool.estimate.prevalence, interval));
        row_names.push(format!("Pooled, {} arms", pool.arm_count));
    }

    let mut caption = format!(
        "Each dot is an estimate, and its line is the {} interval. An estimate without an interval is not drawn.",
        format_percent(confidence)
    );
    if cells.len() > visible_cells.len() {
        caption += " The table has the other rows.";
    }
    let x_axis = create_prevalence_axis(series.iter().flat_map(|series| &series.whiskers));
    let title = "The prevalence of the hidden trait";
    let mut figure = Figure::new("prevalence", title, x_axis, Axis::rows(row_names)).caption(caption);
    for series in series.into_iter().filter(|series| !series.whiskers.is_empty()) {
        figure = figure.mark(series.label, series.colour_role, Shape::Whiskers(series.whiskers));
    }
    figure
}
