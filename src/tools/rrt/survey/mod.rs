//! `rrt/survey`: the prevalence behind a column of answers or typed counts.

mod answer_type;
mod answers;
mod binary;
mod breakdown;
mod categories;
mod category_fields;
mod comparisons;
mod counts_link;
pub mod design_fields;
pub mod figures;
mod item_fields;
pub mod params;
mod quantity;
mod quantity_groups;
mod quantity_summary;
mod regression;
mod regression_fields;
mod regression_figure;
mod regression_terms;
mod report;
pub mod sampling_fields;
mod two_groups;
mod unrelated_quantity;

use crate::form::{Choice, Form, FormResult};
use crate::report::Report;
use crate::runtime::{Example, RunContext, Tool};
use crate::tools::data::{self, DataInput, Source};

pub const TOOL: Tool = Tool {
    route: "rrt/survey",
    name: "Prevalence",
    question: "How common is the hidden trait in my survey?",
    examples: &[
        Example::new(
            "Simulated survey",
            "source=example&design=forced&answer=answer&yes_means=yes&group=region&covariates=age,employed",
        ),
        Example::new("Nigeria (Blair 2014)", "source=counts&design=forced&n=2435&yes=831"),
        Example::new(
            "Plagiarism, two arms (Jann and Brandenberger)",
            "source=counts&design=by-arm&n=96&yes=7&n2=310&yes2=198&design:Group+1=direct&design:Group+2=crosswise",
        ),
        Example::new(
            "Minarets (Radukic and Musch 2014)",
            "source=counts&design=lie-detector&gamma1=2/12&gamma2=10/12&n=564&yes=373&n2=692&yes2=398",
        ),
        Example::new("Simulated categories", "source=example&answer_type=categories"),
        Example::new("Simulated quantity", "source=example&answer_type=quantity"),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

const COUNTS: Choice<Source> = Choice::new("counts", "Typed counts", Source::Typed);

pub async fn open_data<'a>(form: &'a Form, context: &RunContext) -> DataInput<'a> {
    let sources = [data::EXAMPLE, data::FILE, COUNTS];
    DataInput::open(
        form,
        context,
        &sources,
        get_default_source_id(form),
        answer_type::select_example(form),
    )
    .await
}

async fn run(form: &Form, context: &RunContext) -> FormResult<Report> {
    let data = open_data(form, context).await;
    answer_type::run_survey(form, context, &data).await
}

/// A link that gives counts but no column needs no `source`.
fn get_default_source_id(form: &Form) -> &'static str {
    let has_counts =
        form.raw_value("n").is_some() || form.raw_value("yes").is_some() || answer_type::has_category_counts(form);
    if has_counts && form.raw_value("answer").is_none() {
        COUNTS.id
    } else {
        data::EXAMPLE.id
    }
}
