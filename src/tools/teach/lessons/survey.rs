//! `lesson/survey`: privacy, sample size and reproducibility.

use super::page::run_lesson;
use super::step::{Explanation, Lesson, Step};
use crate::analysis::rrt::exact_test::analyse_exact_test;
use crate::analysis::rrt::plan::{PlanOutput, compute_plan};
use crate::analysis::rrt::survey::prevalence::estimate_prevalence;
use crate::form::{Form, FormResult};
use crate::report::Number;
use crate::runtime::{RunContext, Tool};
use crate::tools::rrt::figures::build_rp_figure;
use crate::tools::rrt::plan::params::PlanRequest;
use crate::tools::rrt::survey::params::SurveyParams;
use crate::tools::rrt::{exact_test, plan, survey};

pub const TOOL: Tool = Tool {
    route: "lesson/survey",
    name: "Survey lesson",
    question: "Can a die protect a secret and still reveal the truth?",
    examples: &[],
    run: |form, context| Box::pin(run_lesson(form, context, &LESSON)),
};

const LESSON: Lesson = Lesson {
    steps: &STEPS,
    follow_up_label: "Now ask your own class",
    follow_up_route: "class",
};

const STEPS: [Step; 4] = [
    Step {
        title: "Hiding behind a die",
        prediction: "Each of 300 people rolls a die in private: on 1 they say yes, on 6 no, and otherwise the \
                     truth. 110 say yes. What share has the trait?",
        task: "Move the count of yes answers, and watch the estimate.",
        link: "rrt/survey?source=counts&design=forced&n=300&yes=110",
        explain: |form, context| Box::pin(explain_estimate(form, context)),
    },
    Step {
        title: "The price of privacy",
        prediction: "Asked directly, it takes 89 people to tell a prevalence of 20% from one of 10%, with 80% power \
                     at the 5% level. How many does it take with the die?",
        task: "Raise the chances of a forced answer, and watch the sample size.",
        link: "rrt/plan?design=forced&pi0=0.1&pi1=0.2",
        explain: |form, context| Box::pin(explain_sample_size(form, context)),
    },
    Step {
        title: "Only just significant",
        prediction: "A survey of 300 only just rejects H₀ at the 5% level. How likely is an exact repeat to reject \
                     it too: 95%, 80% or 50%?",
        task: "Move the count of yes answers away from the threshold.",
        link: "rrt/test?design=forced&n=300&pi0=0.1&pi1=0.2&yes=83",
        explain: |form, context| Box::pin(explain_marginal_result(form, context)),
    },
    Step {
        title: "A result to rely on",
        prediction: "The same survey finds 100 yes answers, and p is below 0.0001. Is a repeat now certain to \
                     agree?",
        task: "Find the count at which the lower bound passes 0.9.",
        link: "rrt/test?design=forced&n=300&pi0=0.1&pi1=0.2&yes=100",
        explain: |form, context| Box::pin(explain_strong_result(form, context)),
    },
];

async fn explain_estimate(form: &Form, context: &RunContext) -> FormResult<Explanation> {
    let data = survey::open_data(form, context).await;
    form.begin_group("Design");
    let SurveyParams::OneDesign(params) = survey::params::read_params(form, &data)? else {
        return Err(form.set_error("design", "The step needs a design with one device."));
    };
    let pace = context.progress_scope("Comparing the groups", 0, 1);
    let output = estimate_prevalence(params.prevalence, &pace)
        .await
        .map_err(|_| form.set_error("n", "There are no answers."))?;
    let interval = form.check("yes", output.estimate.interval.ok_or("The count has no interval."))?;
    let text = format!(
        "About 50 of the yeses were forced, and about 200 people told the truth, so the estimate is {:.2}. The die \
         adds noise: the interval runs from {:.2} to {:.2}.",
        Number::from(output.estimate.prevalence),
        Number::Probability(interval.lower).round_down(),
        Number::Probability(interval.upper).round_up(),
    );
    Ok(Explanation::new(
        text,
        survey::figures::build_prevalence_figure(&output),
    ))
}

async fn explain_sample_size(form: &Form, context: &RunContext) -> FormResult<Explanation> {
    let PlanRequest::OneArm(params) = plan::params::read_params(form)? else {
        return Err(form.set_error("aim", "The step needs a plan for one arm."));
    };
    let pace = context.progress_scope("Searching the sample sizes", 0, 1);
    let Ok(PlanOutput::Test(output)) = compute_plan(&params.plan, &pace, &pace).await else {
        return Err(form.set_error("pi1", "The step needs a plan for a test."));
    };
    let text = format!(
        "It takes {}. Whatever hides one person's answer also hides the signal, so privacy is paid for in respondents.",
        Number::Count(output.compliant_size),
    );
    Ok(Explanation::new(text, plan::figures::build_power_figure(&output)))
}

async fn explain_marginal_result(form: &Form, _context: &RunContext) -> FormResult<Explanation> {
    explain_reproducibility(form, |bounds| {
        format!(
            "The test rejects, yet a repeat agrees with probability only {bounds}. The repeat is about as likely to \
             land a little lower as a little higher."
        )
    })
}

async fn explain_strong_result(form: &Form, _context: &RunContext) -> FormResult<Explanation> {
    explain_reproducibility(form, |bounds| {
        format!(
            "Not quite: the probability is {bounds}. Both surveys are noisy, so reproducibility grows far more \
             slowly than p shrinks."
        )
    })
}

/// `format_text` receives the bounds on RP as "0.50 to 0.54".
fn explain_reproducibility(form: &Form, format_text: fn(&str) -> String) -> FormResult<Explanation> {
    let output = analyse_exact_test(&exact_test::params::read_params(form)?);
    let observed = form.check("yes", output.observed.as_ref().ok_or("The step needs a count."))?;
    let rp = observed.decision.rp;
    let bounds = format!(
        "{:.2} to {:.2}",
        Number::Probability(rp.lower),
        Number::Probability(rp.upper)
    );
    Ok(Explanation::new(
        format_text(&bounds),
        build_rp_figure(&output.rp_curve),
    ))
}
