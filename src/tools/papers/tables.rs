//! The tables and claims of a source, and how they are shown.

use super::comparison::{MatchStatus, PublishedValue};
use crate::link::Link;
use crate::report::{Action, ColourRole, Figure, Number, Row, Table};
use crate::row;

const COMPARISON_COLUMNS: [&str; 7] = ["Cell", "Printed", "Recomputed", "Corrected", "Status", "Why", "Case"];
const PAGE_ROW_COUNT: u64 = 7;

/// One table of a source.
pub struct PublishedTable {
    /// The part before its colon names the table.
    title: String,
    values: Vec<PublishedValue>,
}

impl PublishedTable {
    pub fn new(title: impl Into<String>, values: Vec<PublishedValue>) -> Self {
        Self {
            title: title.into(),
            values,
        }
    }

    pub fn count_status(&self, status: MatchStatus) -> u64 {
        self.values.iter().filter(|value| value.status() == status).count() as u64
    }

    /// `None` if no row is left to show.
    pub fn build_table(&self, hides_matches: bool) -> Option<Table> {
        let is_shown = |value: &&PublishedValue| !hides_matches || value.status() != MatchStatus::Match;
        let rows: Vec<Row> = self
            .values
            .iter()
            .filter(is_shown)
            .map(PublishedValue::build_row)
            .collect();
        if rows.is_empty() {
            return None;
        }
        let mut counts = Vec::new();
        for status in MatchStatus::ALL {
            let count = self.count_status(status);
            if count > 0 {
                counts.push(format!("{}: {count}.", status.name()));
            }
        }
        let id = get_title_name(&self.title).to_lowercase().replace(' ', "-");
        Some(
            Table::new(&id, &self.title, &COMPARISON_COLUMNS)
                .in_pages(PAGE_ROW_COUNT, rows)
                .caption(counts.join(" ")),
        )
    }
}

fn get_title_name(title: &str) -> &str {
    title.split(':').next().unwrap_or(title)
}

/// A tool's figure as a figure of a source: under `title`, and without the marks of a user's own result.
pub fn retitle_figure(mut figure: Figure, title: &str) -> Figure {
    figure.marks.retain(|mark| mark.colour_role != ColourRole::UserValue);
    figure.id = get_title_name(title)
        .to_lowercase()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    figure.title = title.to_owned();
    figure
}

pub fn build_claim_row(claim: &str, holds: bool, finding: String, action: Option<Action>) -> Row {
    row![claim, if holds { "Holds" } else { "Not as stated" }, finding, action]
}

pub fn build_claims_table(rows: Vec<Row>) -> Table {
    Table::new(
        "claims",
        "Claims in the text",
        &["Claim, in our words", "Verdict", "What we find", "Case"],
    )
    .rows(rows)
}

/// `link` must show `value`, which is a number in the claim's finding.
pub fn build_show_action(value: f64, link: Link) -> Option<Action> {
    Some(Action::new(format!("Show {}", format_three_digits(value)), link))
}

pub fn format_three_digits(value: f64) -> String {
    format!("{:.3}", Number::Real(value))
}
