//! `lesson/classifier`: accuracy, the overlap rule, seeds and searched cut-points.

use super::page::run_lesson;
use super::step::{Explanation, Lesson, Step};
use crate::analysis::classifier::bootstrap::{BootstrapOutput, run_bootstrap};
use crate::analysis::classifier::cutpoint::run_cutpoint_analysis;
use crate::analysis::classifier::seeds::run_seed_sweep;
use crate::form::{Form, FormResult};
use crate::report::Number;
use crate::runtime::{RunContext, Tool};
use crate::tools::classifier::bootstrap::figures::build_bootstrap_figure;
use crate::tools::classifier::cutpoint::params::ClassifierColumnParams;
use crate::tools::classifier::{bootstrap, cutpoint, seeds};

pub const TOOL: Tool = Tool {
    route: "lesson/classifier",
    name: "Seed lesson",
    question: "Can a random seed change a conclusion?",
    examples: &[],
    run: |form, context| Box::pin(run_lesson(form, context, &LESSON)),
};

const LESSON: Lesson = Lesson {
    steps: &STEPS,
    follow_up_label: "Now try your own table",
    follow_up_route: "classifier/bootstrap",
};

const STEPS: [Step; 4] = [
    Step {
        title: "Accuracy can flatter",
        prediction: "A test for a rare illness is right 91% of the time, but finds only 2 of the 10 who are ill. On \
                     a scale from 0 for chance to 100 for perfect, what does it score?",
        task: "Move cases from false negatives to true positives.",
        link: "classifier/bootstrap?tn=180&fp=10&fn=8&tp=2",
        explain: |form, context| Box::pin(explain_ess(form, context)),
    },
    Step {
        title: "A very strict rule",
        prediction: "A classifier is right for 62 of 100 cases in each class, and Fisher's p is about 0.001. Will \
                     its bootstrap interval clear that of chance?",
        task: "Improve the table until the two intervals part.",
        link: "classifier/bootstrap?tn=62&fp=38&fn=38&tp=62",
        explain: |form, context| Box::pin(explain_overlap_rule(form, context)),
    },
    Step {
        title: "When the seed decides",
        prediction: "Now it is right for 69 of 100 in each class, and the intervals nearly touch. Could two people \
                     with different seeds disagree?",
        task: "Raise the replicates, and then move the table away from this edge.",
        link: "classifier/seeds?tn=69&fp=31&fn=31&tp=69&replicates=1000&seeds=200",
        explain: |form, context| Box::pin(explain_seeds(form, context)),
    },
    Step {
        title: "The best cut of pure noise",
        prediction: "A score is pure noise, but you may choose its best cut-point. What ESS will you get, and will \
                     it hold on new cases?",
        task: "Switch between the noise and the real marker.",
        link: "classifier/cutpoint?source=example&class=status&positive=ill&score=noise",
        explain: |form, context| Box::pin(explain_searched_cutpoint(form, context)),
    },
];

async fn compute_bootstrap(form: &Form, context: &RunContext) -> FormResult<BootstrapOutput> {
    let params = bootstrap::read_params(form)?;
    Ok(run_bootstrap(&params, &context.progress_scope("Resampling", 0, 1)).await)
}

async fn explain_ess(form: &Form, context: &RunContext) -> FormResult<Explanation> {
    let output = compute_bootstrap(form, context).await?;
    let text = format!(
        "Its ESS is {}. ESS weighs both classes equally, so calling nearly everyone healthy earns nothing.",
        Number::Fixed(output.params.sampling.config.table().ess()),
    );
    Ok(Explanation::new(text, build_bootstrap_figure(&output)))
}

async fn explain_overlap_rule(form: &Form, context: &RunContext) -> FormResult<Explanation> {
    let output = compute_bootstrap(form, context).await?;
    let limits = form.check("tp", output.exact_limits.get().ok_or("The table has no exact limits."))?;
    let text = format!(
        "No. Its interval starts at {}, and chance reaches {}, although p = {:.2}. An overlap does not mean that \
         there is no effect.",
        Number::Fixed(limits.model_lower),
        Number::Fixed(limits.chance_upper),
        Number::from(output.fisher_p),
    );
    Ok(Explanation::new(text, build_bootstrap_figure(&output)))
}

async fn explain_seeds(form: &Form, context: &RunContext) -> FormResult<Explanation> {
    let params = seeds::read_params(form)?;
    let output = run_seed_sweep(&params, &context.progress_scope("Running the seeds", 0, 1)).await;
    let text = format!(
        "They could: with 1,000 replicates, {} of 200 seeds part the intervals. The seed matters only where the \
         intervals nearly touch, and the exact limits need no seed at all.",
        Number::Count(output.separated_count()),
    );
    Ok(Explanation::new(text, seeds::figures::build_limits_figure(&output)))
}

async fn explain_searched_cutpoint(form: &Form, context: &RunContext) -> FormResult<Explanation> {
    let data = cutpoint::open_data(form, context).await;
    let ClassifierColumnParams::Scores(params) = cutpoint::params::read_params(form, &data)? else {
        return Err(form.set_error("score", "The step needs a column of scores."));
    };
    let pace = context.progress_scope("Permuting the classes", 0, 1);
    let output = run_cutpoint_analysis(&params, &pace)
        .await
        .map_err(|_| form.set_error("score", "The step needs a score that can be cut."))?;
    let test = form.check(
        "score",
        output
            .permutation_test
            .get()
            .ok_or("The permutation test did not finish."),
    )?;
    let text = format!(
        "The search finds an ESS of {}, but randomly permuted classes do at least as well with probability {:.2}. On new \
         cases, expect an ESS of 0. A fair test must repeat the whole search.",
        Number::Fixed(output.search.best.table.ess()),
        Number::from(test.p_value),
    );
    Ok(Explanation::new(
        text,
        cutpoint::figures::build_cutpoint_figure(&output),
    ))
}
