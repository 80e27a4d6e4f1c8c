//! `papers`: every table and figure of the three sources, recomputed.
//!
//! The conventions that exist only to reproduce a published table are in this module and nowhere else.

mod comparison;
mod evidence;
mod novometric;
mod rrt;
mod summary;
mod tables;

use self::summary::{SourceTables, build_summary};
use crate::form::{Choice, Form, FormResult};
use crate::report::{Action, Report};
use crate::runtime::{Example, RunContext, Tool};

pub const TOOL: Tool = Tool {
    route: "papers",
    name: "The papers",
    question: "Do the three sources' own numbers hold?",
    examples: &[
        Example::new("Randomised response", "source=rrt"),
        Example::new("Adaptive levels", "source=evidence"),
        Example::new("Novometric bootstrap", "source=novometric"),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Paper {
    Rrt,
    Evidence,
    Novometric,
}

const PAPERS: [Choice<Paper>; 3] = [
    Choice::new("rrt", "Alghamdi and others", Paper::Rrt),
    Choice::new("evidence", "Pérez and others", Paper::Evidence),
    Choice::new("novometric", "Rhodes", Paper::Novometric),
];
const CELL_CHOICES: [Choice<bool>; 2] = [
    Choice::new("all", "All", false),
    Choice::new("differing", "Only those that differ", true),
];
const LONG_CHECK_CHOICES: [Choice<bool>; 2] = [
    Choice::new("no", "Leave out", false),
    Choice::new("yes", "Run (about a minute)", true),
];

struct PapersParams {
    paper: Paper,
    hides_matches: bool,
    runs_long_checks: bool,
}

async fn run(form: &Form, context: &RunContext) -> FormResult<Report> {
    let params = read_params(form)?;
    // The sources never change, so the key is the unit value.
    let sources = context.cache.get_or_compute(&(), recompute_sources(context)).await;
    let mut report = build_summary(&sources);
    let source = &sources[params.paper as usize];
    report.add_heading(source.authors);
    for table in &source.tables {
        if let Some(table) = table.build_table(params.hides_matches) {
            report.add_table(table);
        }
    }
    match params.paper {
        Paper::Rrt => {
            report.add_figure(rrt::build_figure());
            report.add_table(rrt::check_claims());
        }
        Paper::Evidence => {
            for figure in evidence::build_figures() {
                report.add_figure(figure);
            }
            report.add_table(evidence::check_claims());
        }
        Paper::Novometric => {
            let figures = context
                .cache
                .get_or_compute(&(), novometric::build_figures(context))
                .await;
            for figure in figures.iter() {
                report.add_figure(figure.clone());
            }
            let claims = novometric::check_claims(params.runs_long_checks, context, &report).await;
            report.add_table(claims);
            if !params.runs_long_checks {
                report.add_actions([Action::new("Run the long checks", form.link().with("long", "yes"))]);
            }
        }
    }
    Ok(report)
}

fn read_params(form: &Form) -> FormResult<PapersParams> {
    form.begin_group("Show");
    let paper = form.select("source", "Source", &PAPERS).read_with_default("rrt");
    let hides_matches = form.select("cells", "Cells", &CELL_CHOICES).read_with_default("all");
    let runs_long_checks = form
        .select("long", "Long checks", &LONG_CHECK_CHOICES)
        .hint("3,000 replayed seeds, and NOVOboot's error rates.")
        .read_with_default("no");
    form.add_remark(
        "scans",
        "We read scanned copies, so some faults may be the scans' or ours, and not the authors'. The conventions \
         were inferred from the printed numbers.",
    );
    Ok(PapersParams {
        paper: paper?,
        hides_matches: hides_matches?,
        runs_long_checks: runs_long_checks?,
    })
}

/// The tables of each source, in the order of [`Paper`].
async fn recompute_sources(context: &RunContext) -> Vec<SourceTables> {
    let get_name = |paper: Paper| PAPERS[paper as usize].label;
    vec![
        SourceTables {
            name: get_name(Paper::Rrt),
            authors: "Alghamdi, Coolen and Coolen-Maturi",
            tables: rrt::recompute_tables(),
        },
        SourceTables {
            name: get_name(Paper::Evidence),
            authors: "Pérez, Pericchi and Vélez",
            tables: evidence::recompute_tables(),
        },
        SourceTables {
            name: get_name(Paper::Novometric),
            authors: "Rhodes",
            tables: novometric::recompute_tables(context).await,
        },
    ]
}
