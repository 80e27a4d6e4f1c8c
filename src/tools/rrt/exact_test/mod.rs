//! `rrt/test`: the exact test of a prevalence, and the probability that a repeat survey agrees.

mod adaptive;
pub mod params;
mod report;
mod text;

use crate::analysis::rrt::exact_test::analyse_exact_test;
use crate::form::{Form, FormResult};
use crate::report::Report;
use crate::runtime::{Example, RunContext, Tool};

pub const TOOL: Tool = Tool {
    route: "rrt/test",
    name: "Exact test",
    question: "Would a repeat of this survey reach the same decision?",
    examples: &[
        Example::new(
            "Alghamdi et al., survey",
            "design=greenberg&gamma=0.7&pi_b=0.3&n=30&yes=25&pi0=0.7&pi1=0.9",
        ),
        Example::new(
            "Alghamdi et al., Table 1",
            "design=greenberg&gamma=0.7&pi_b=0.3&n=30&yes=22&pi0=0.7&pi1=0.9&threshold=22",
        ),
        Example::new(
            "A die, 400 people",
            "design=forced&forced_yes=1/6&forced_no=1/6&n=400&yes=112&pi0=0.1&pi1=0.2",
        ),
        Example::new(
            "Crosswise, two-sided",
            "design=crosswise&gamma=0.25&n=310&yes=198&pi0=0.1&pi1=0.25&alternative=two-sided",
        ),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

async fn run(form: &Form, _context: &RunContext) -> FormResult<Report> {
    let params = params::read_params(form)?;
    let output = analyse_exact_test(&params);
    Ok(report::build_report(&output, &form.link()))
}
