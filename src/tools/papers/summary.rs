//! How many published numbers of each source were reproduced.

use super::comparison::MatchStatus;
use super::tables::PublishedTable;
use crate::report::{Axis, Cell, ColourRole, Figure, Metric, Number, Report, Shape, Strip, Table};
use crate::row;
use crate::tools::{classifier, evidence, rrt};

pub struct SourceTables {
    /// Short enough for an axis.
    pub name: &'static str,
    pub authors: &'static str,
    pub tables: Vec<PublishedTable>,
}

impl SourceTables {
    fn count_status(&self, status: MatchStatus) -> u64 {
        self.tables.iter().map(|table| table.count_status(status)).sum()
    }
}

pub fn build_summary(sources: &[SourceTables]) -> Report {
    let count_status = |status: MatchStatus| sources.iter().map(|source| source.count_status(status)).sum::<u64>();
    let total = Number::Count(MatchStatus::ALL.into_iter().map(count_status).sum());
    let matching = Number::Count(count_status(MatchStatus::Match));
    let conventional = Number::Count(count_status(MatchStatus::Convention));
    let misprinted = Number::Count(count_status(MatchStatus::Misprint));
    let unexplained = Number::Count(count_status(MatchStatus::Unexplained));
    let mut report = Report::new(
        format!(
            "Of {total} printed numbers, {matching} match, and {conventional} more come back under the source's own \
             conventions."
        ),
        format!("We take {misprinted} for misprints, and cannot explain {unexplained}."),
    );
    report.add_metrics([
        Metric::new(MatchStatus::Match.name(), "matches", matching),
        Metric::new(MatchStatus::Convention.name(), "conventions", conventional),
        Metric::new(MatchStatus::Misprint.name(), "misprints", misprinted),
        Metric::new(MatchStatus::Unexplained.name(), "unexplained", unexplained),
    ]);
    report.add_figure(build_summary_figure(sources));
    report.add_table(build_summary_table(sources));
    report.methods = format!(
        "We recomputed {total} printed numbers of {}; {}; and {}. Of these, {matching} matched to the printed \
         digits, {conventional} matched only under a convention inferred from the print, {misprinted} appeared to be \
         misprints and {unexplained} remained unexplained.",
        rrt::SOURCE,
        evidence::SOURCE,
        classifier::SOURCE,
    );
    report
}

fn get_colour_role(status: MatchStatus) -> ColourRole {
    match status {
        MatchStatus::Match => ColourRole::Result,
        MatchStatus::Convention => ColourRole::Series(2),
        MatchStatus::Misprint => ColourRole::Series(1),
        MatchStatus::Unexplained => ColourRole::Guide,
    }
}

fn build_summary_figure(sources: &[SourceTables]) -> Figure {
    let x_axis = Axis::counts("Printed numbers").starting_at(0.0);
    let y_axis = Axis::rows(sources.iter().map(|source| source.name.to_owned()).collect());
    let mut figure = Figure::new("tally", "Printed numbers by source", x_axis, y_axis);
    let mut cumulative_counts = vec![0.0; sources.len()];
    for status in MatchStatus::ALL {
        let mut strips = Vec::new();
        for (source, cumulative_count) in sources.iter().zip(&mut cumulative_counts) {
            let start = *cumulative_count;
            *cumulative_count += source.count_status(status) as f64;
            strips.push(Strip {
                start,
                end: *cumulative_count,
            });
        }
        figure = figure.mark(status.name(), get_colour_role(status), Shape::Strips(strips));
    }
    figure.caption(
        "A convention is a choice that reproduces the print, but differs from the source's own definitions or from \
         the corrected method.",
    )
}

fn build_summary_table(sources: &[SourceTables]) -> Table {
    let mut columns = vec!["Source"];
    columns.extend(MatchStatus::ALL.map(MatchStatus::name));
    let rows = sources.iter().map(|source| {
        let mut row = row![source.name];
        row.cells
            .extend(MatchStatus::ALL.map(|status| Cell::from(Number::Count(source.count_status(status)))));
        row
    });
    Table::new("tally", "The count", &columns).rows(rows)
}
