//! `class`: a randomised-response survey by show of hands.

mod figures;
mod params;
mod report;
mod simulation;

use crate::analysis::teach::class_survey::analyse_class;
use crate::form::{Form, FormResult};
use crate::report::Report;
use crate::runtime::{Example, RunContext, Tool};

pub const TOOL: Tool = Tool {
    route: "class",
    name: "Class survey",
    question: "What would my class admit, if no one could tell?",
    examples: &[
        Example::new("Nothing counted", "design=forced"),
        Example::new("A seminar", "design=forced&n=24&yes=10"),
        Example::new("A lecture hall", "design=forced&n=240&yes=97"),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

async fn run(form: &Form, _context: &RunContext) -> FormResult<Report> {
    let params = params::read_params(form)?;
    let output = analyse_class(&params);
    Ok(report::build_report(&output, &form.link()))
}
