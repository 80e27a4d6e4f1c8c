//! `replication/data`: a common test on counts or raw data, and its reproducibility probability by NPI.

mod columns;
mod errors;
mod example;
mod figures;
mod params;
mod report;
mod text;

use std::rc::Rc;

use self::errors::set_test_error;
use self::params::{build_counts_link, read_params};
use self::report::build_report;
use crate::analysis::replication::data::repeat::DataReplicationOutput;
use crate::analysis::replication::data::tested_data::run_data_test;
use crate::form::{Choice, Form, FormResult};
use crate::report::Report;
use crate::runtime::{Example, RunContext, Tool};
use crate::tools::data::{self, DataInput, Source};

pub const TOOL: Tool = Tool {
    route: "replication/data",
    name: "Forecast from data",
    question: "Would a test on my data give the same decision in a repeat?",
    examples: &[
        Example::new("Two means", "source=example&test=welch&outcome=after&group=arm"),
        Example::new(
            "Before and after",
            "source=example&test=signed-rank&outcome=after&second=before",
        ),
        Example::new("A 2×2 table", "source=counts&test=fisher&s1=15&n1=20&s2=6&n2=20"),
        Example::new("15 of 20", "source=counts&test=binomial&s1=15&n1=20&p0=0.5"),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

const SOURCES: [Choice<Source>; 3] = [
    data::EXAMPLE,
    data::FILE,
    Choice::new("counts", "Counts", Source::Typed),
];

const CURVE_TASK: &str = "Trying other sizes of repeat";

async fn run(form: &Form, context: &RunContext) -> FormResult<Report> {
    let data = DataInput::open(form, context, &SOURCES, "example", example::simulate_trial).await;
    let params = read_params(form, &data)?;
    let tested = context
        .cache
        .get_or_compute(&params.test, async { run_data_test(&params.test).map(Rc::new) })
        .await;
    let tested = match &*tested {
        Ok(tested) => Rc::clone(tested),
        Err(error) => return Err(set_test_error(form, &params.test, error)),
    };
    let is_simulated = !params.test.kind.accepts_counts();
    let pace = context.progress_scope("Computing the reproducibility", 0, 1);
    let mut output = DataReplicationOutput::compute(params, tested, &pace).await;

    let build_partial_report = || finish_report(form, &data, &output);
    // The curve of a count test usually takes less time than drawing a partial report would.
    if is_simulated {
        context.publish_partial_report(CURVE_TASK, build_partial_report()).await;
    }
    let pace = context
        .progress_scope(CURVE_TASK, 0, 1)
        .with_partial_report(build_partial_report);
    output.curve = output.compute_curve(&pace).await;
    Ok(finish_report(form, &data, &output))
}

fn finish_report(form: &Form, data: &DataInput, output: &DataReplicationOutput) -> Report {
    let mut report = build_report(output);
    if let Some(counts) = output.tested.counts {
        data.add_counts_link(&mut report, build_counts_link(form, counts));
    }
    data.annotate_report(report)
}
