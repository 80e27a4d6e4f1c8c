//! `evidence/results`: every test in a results section, recomputed and weighed as evidence.

mod annotated_text;
mod params;
mod report;
mod table;

use self::params::{EXAMPLE_TEXT, read_params};
use self::report::build_report;
use crate::analysis::evidence::results::{ResultsSource, check_results};
use crate::form::{Choice, Form, FormResult};
use crate::report::Report;
use crate::runtime::{Example, RunContext, Tool};
use crate::tools::data::{self, DataInput, Source, simulated};

pub const TOOL: Tool = Tool {
    route: "evidence/results",
    name: "p-value checker",
    question: "Do a paper's p-values add up, and how much do they show?",
    examples: &[
        Example::new("Pasted text", "source=text"),
        Example::new("A simulated column of p-values", "source=example"),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

const SOURCES: [Choice<Source>; 3] = [
    Choice::new("text", "Pasted text", Source::Typed),
    Choice::new("file", "A column of my file", Source::File),
    data::EXAMPLE,
];

async fn run(form: &Form, context: &RunContext) -> FormResult<Report> {
    let data = DataInput::open(form, context, &SOURCES, "text", simulated::simulate_p_values).await;
    let params = read_params(form, &data)?;
    let is_example_text = params.source == ResultsSource::Text(EXAMPLE_TEXT.into());
    let task = if data.source == Source::Typed {
        "Reading the text"
    } else {
        "Weighing the p-values"
    };
    let output = check_results(params, &context.progress_scope(task, 0, 1))
        .await
        .map_err(|error| {
            let cell = data::describe_cell(&error.column, error.row);
            form.set_error("column", format!("{cell}, which is not a p-value."))
        })?;
    let mut report = data.annotate_report(build_report(&output));
    if is_example_text {
        data::mark_as_example(&mut report);
    }
    Ok(report)
}
