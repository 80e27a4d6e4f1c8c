//! `lesson/replication`: why a result at p = 0.05 repeats half of the time or less.

use super::page::run_lesson;
use super::step::{Explanation, Lesson, Step};
use crate::analysis::replication::agreement_curve::compute_agreement_curve;
use crate::analysis::replication::result::ForecastOutput;
use crate::form::{Form, FormResult};
use crate::report::Number;
use crate::runtime::{RunContext, Tool};
use crate::tools::common::replication_link::REPLICATION_ROUTE;
use crate::tools::replication::result::figures::{build_agreement_figure, build_power_figure, build_repeats_figure};
use crate::tools::replication::result::inputs::read_inputs;
use crate::tools::replication::result::run_forecast;
use crate::tools::replication::result::text::{describe_required_size, format_probability};
use crate::tools::replication::result::track_record::{TRACK_RECORD, TRACK_RECORD_CREDIT};

pub const TOOL: Tool = Tool {
    route: "lesson/replication",
    name: "Replication lesson",
    question: "Why does p = 0.05 repeat half of the time or less?",
    examples: &[],
    run: |form, context| Box::pin(run_lesson(form, context, &LESSON)),
};

const LESSON: Lesson = Lesson {
    steps: &STEPS,
    follow_up_label: "Now try your own result",
    follow_up_route: REPLICATION_ROUTE,
};

const STEPS: [Step; 4] = [
    Step {
        title: "A result on the threshold",
        prediction: "Your planned study gives p = 0.05. You run it again, at the same size. How likely is it to be \
                     significant again, in the same direction?",
        task: "Draw more repeats, and count those above the upper line.",
        link: "replication/result?statistic=p&value=0.05&origin=planned&repeats=20",
        explain: |form, context| Box::pin(explain_threshold(form, context)),
    },
    Step {
        title: "A smaller p",
        prediction: "Suppose that it gave p = 0.01 instead. Is a significant repeat now 99% certain?",
        task: "Lower p until a repeat agrees nine times in ten.",
        link: "replication/result?statistic=p&value=0.01&origin=planned",
        explain: |form, context| Box::pin(explain_smaller_p(form, context)),
    },
    Step {
        title: "The winner's curse",
        prediction: "Now you read p = 0.05 in a journal, which prefers significant results. Is a repeat more or less \
                     likely to agree than for your own study?",
        task: "Switch the origin between published and planned.",
        link: "replication/result?statistic=p&value=0.05&origin=published",
        explain: |form, context| Box::pin(explain_shrinkage(form, context)),
    },
    Step {
        title: "Sizing the repeat",
        prediction: "A published study of 50 people found p = 0.05. How many do you need for an 80% chance of \
                     confirming it?",
        task: "Raise the size of the repeat until the probability reaches 0.8, or stops rising.",
        link: "replication/result?statistic=p&value=0.05&n=50&origin=published",
        explain: |form, context| Box::pin(explain_sample_size(form, context)),
    },
];

fn compute_forecast(form: &Form) -> FormResult<ForecastOutput> {
    run_forecast(form, &read_inputs(form)?.params)
}

fn explain_with_agreement_figure(text: String, output: &ForecastOutput) -> Explanation {
    let curve = compute_agreement_curve(output.params.test.original, output.params.alpha);
    Explanation::new(text, build_agreement_figure(&curve, output.params.lead_model))
}

async fn explain_threshold(form: &Form, _context: &RunContext) -> FormResult<Explanation> {
    let output = compute_forecast(form)?;
    let text = format!(
        "The probability is {}, not 0.95. Your estimate lies exactly on the threshold of significance, and the next \
         one is as likely to be smaller as larger.",
        format_probability(output.predictive.agreement)
    );
    Ok(Explanation::new(text, build_repeats_figure(&output.simulation)))
}

async fn explain_smaller_p(form: &Form, _context: &RunContext) -> FormResult<Explanation> {
    let output = compute_forecast(form)?;
    let text = format!(
        "No, the probability is {}. Both studies have sampling error, and z = {:.3} is not far above the threshold of \
         1.96. One minus p is not the chance of replicating.",
        format_probability(output.predictive.agreement),
        Number::Real(output.params.test.original.statistic())
    );
    Ok(explain_with_agreement_figure(text, &output))
}

async fn explain_shrinkage(form: &Form, _context: &RunContext) -> FormResult<Explanation> {
    let output = compute_forecast(form)?;
    let text = format!(
        "Less: {}. Most true effects are small beside their standard error, so an estimate that reached significance \
         was probably helped by luck, which does not repeat. {TRACK_RECORD} {TRACK_RECORD_CREDIT}",
        format_probability(output.shrunk.agreement)
    );
    Ok(explain_with_agreement_figure(text, &output))
}

async fn explain_sample_size(form: &Form, _context: &RunContext) -> FormResult<Explanation> {
    let output = compute_forecast(form)?;
    let text = format!(
        "After shrinkage, 80% power {}. Even at face value it {}. A repeat of the same size is a weak test of a \
         borderline result.",
        describe_required_size(output.shrunk.required_size),
        describe_required_size(output.predictive.required_size)
    );
    Ok(Explanation::new(text, build_power_figure(&output)))
}
