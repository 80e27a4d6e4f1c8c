//! `replication/outcome`: whether a finished replication confirms the original study.

mod figure;
mod params;
mod report;

use self::params::read_params;
use self::report::build_report;
use crate::analysis::replication::outcome::assess_replication;
use crate::form::{Form, FormResult};
use crate::report::Report;
use crate::runtime::{Example, RunContext, Tool};

pub const TOOL: Tool = Tool {
    route: "replication/outcome",
    name: "Replication success",
    question: "Does a finished replication confirm the original?",
    examples: &[
        Example::new("A smaller effect", "estimate1=0.6&se1=0.2&estimate2=0.35&se2=0.12"),
        Example::new("The effect vanishes", "estimate1=0.6&se1=0.2&estimate2=0.04&se2=0.1"),
        Example::new("Too small to tell", "estimate1=0.6&se1=0.2&estimate2=0.4&se2=0.35"),
        Example::new(
            "Two odds ratios",
            "scale=ratio&uncertainty=interval&estimate1=1.8&low1=1.1&high1=2.9&estimate2=1.4&low2=1.1&high2=1.8",
        ),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

async fn run(form: &Form, _context: &RunContext) -> FormResult<Report> {
    let params = read_params(form)?;
    Ok(build_report(&assess_replication(&params)))
}
