//! The tables of `classifier/cutpoint`, and the links that carry one to the bootstrap page.

use crate::analysis::classifier::cutpoint::CutpointSearch;
use crate::link::Link;
use crate::report::{Action, Number, Row, Table};
use crate::row;
use crate::stats::Level;
use crate::stats::novometric::{Confusion, Cut, Direction};
use crate::tools::classifier::measures::round_ess;
use crate::tools::classifier::setup::with_cells;

const CUTS_PER_PAGE: u64 = 7;

/// `origin` is the value of the bootstrap page's input of that name.
pub fn create_bootstrap_action(label: &str, table: Confusion, origin: &str, prevalence: Option<Level>) -> Action {
    let link = with_cells(Link::new("classifier/bootstrap"), table.cells());
    let mut link = link.with("origin", origin);
    if let Some(prevalence) = prevalence {
        link = link.with("prevalence", prevalence.get());
    }
    Action::new(label, link)
}

pub fn build_classification_table(rows: Vec<Row>) -> Table {
    let columns = [
        "Classification",
        "True negatives",
        "False positives",
        "False negatives",
        "True positives",
        "Sensitivity",
        "Specificity",
        "ESS",
    ];
    Table::new("classification", "How the cases are classified", &columns).rows(rows)
}

pub fn build_classification_row(name: &str, table: Confusion) -> Row {
    let [tn, fp, fn_, tp] = table.cells().map(Number::Count);
    let sensitivity = Number::Probability(table.sensitivity());
    let specificity = Number::Probability(table.specificity());
    row![name, tn, fp, fn_, tp, sensitivity, specificity, round_ess(table)]
}

/// Opens on the page that holds the best cut.
pub fn build_cuts_table(search: &CutpointSearch) -> Table {
    let scores = search.scores.clone();
    let best = search.best;
    let cut_count = scores.cut_count() as u64;
    let columns = ["Cut-point", "Sensitivity", "Specificity", "ESS"];
    let mut table = Table::new("cuts", "Every cut-point", &columns).paged(
        cut_count,
        CUTS_PER_PAGE,
        search.best_index as u64,
        move |indices| {
            indices
                .map(|index| scores.cut(index as usize, best.direction))
                .map(|cut| build_cut_row(cut).marked(cut == best))
                .collect()
        },
    );
    // Each cut-point lies between two adjacent scores, so the table reveals the data.
    table.has_data_rows = true;
    table
}

fn build_cut_row(cut: Cut) -> Row {
    let sensitivity = Number::Probability(cut.table.sensitivity());
    let specificity = Number::Probability(cut.table.specificity());
    row![
        Number::Precise(cut.point),
        sensitivity,
        specificity,
        round_ess(cut.table)
    ]
}

/// `None` if the chosen cut ties with no other. `measure` names what they tie on.
pub fn build_ties_table(search: &CutpointSearch, measure: &str) -> Option<Table> {
    let cuts = search.tied_cuts.clone();
    if cuts.len() == 1 {
        return None;
    }
    let columns = ["Cut-point", "Sensitivity", "Specificity", "ESS", "Positive scores"];
    let title = format!("Cut-points that tie on {measure}");
    let mut table = Table::new("ties", title, &columns).paged(cuts.len() as u64, CUTS_PER_PAGE, 0, move |indices| {
        let build_row = |index: u64| {
            let cut = cuts[index as usize];
            let mut row = build_cut_row(cut).marked(index == 0);
            row.cells.push(
                if cut.direction == Direction::Above {
                    "High"
                } else {
                    "Low"
                }
                .into(),
            );
            row
        };
        indices.map(build_row).collect()
    });
    table.has_data_rows = true;
    Some(table.caption("The first row is the one that this page uses."))
}
