//! `replication/result`: the probability that a summarised result holds in a repeat.

pub mod figures;
pub mod inputs;
pub mod printed;
mod report;
pub mod text;
pub mod track_record;

use self::inputs::read_inputs;
use crate::analysis::replication::result::{ForecastError, ForecastOutput, ForecastParams, forecast_repeat};
use crate::form::{Form, FormResult};
use crate::report::{Number, Report};
use crate::runtime::{Example, RunContext, Tool};
use crate::tools::common::replication_link::REPLICATION_ROUTE;

pub const TOOL: Tool = Tool {
    route: REPLICATION_ROUTE,
    name: "Replication forecast",
    question: "Would this result replicate?",
    examples: &[
        Example::new("A t test", "result=t(28) = 2.4, p = .023&n=30"),
        Example::new("p = 0.05", "statistic=p&value=0.05"),
        Example::new(
            "An odds ratio",
            "statistic=interval&scale=ratio&value=1.8&low=1.1&high=2.9&n=400",
        ),
        Example::new("A correlation", "statistic=r&value=0.35&n=120"),
        Example::new(
            "A planned trial",
            "statistic=estimate&value=4.2&se=1.3&n=240&origin=planned",
        ),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

async fn run(form: &Form, _context: &RunContext) -> FormResult<Report> {
    let inputs = read_inputs(form)?;
    let output = run_forecast(form, &inputs.params)?;
    Ok(report::build_report(&output, &inputs.warnings))
}

/// Runs the analysis, and shows an error at the field that caused it.
pub fn run_forecast(form: &Form, params: &ForecastParams) -> FormResult<ForecastOutput> {
    forecast_repeat(params).map_err(|error| match error {
        ForecastError::RepeatTooSmall { min_size_ratio } => {
            let message = format!(
                "A repeat this small has too few observations for a test, so it could never reject. Enter a ratio of \
                 at least {}.",
                Number::Real(min_size_ratio).round_up()
            );
            form.set_error("size_ratio", message)
        }
        ForecastError::Numerical(error) => form.set_error("power", error),
    })
}
