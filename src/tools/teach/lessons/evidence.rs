//! `lesson/evidence`: what a p-value shows.

use super::page::run_lesson;
use super::step::{Explanation, Lesson, Step};
use crate::analysis::evidence::alpha::compute_adaptive_levels;
use crate::analysis::evidence::discoveries::{DiscoveryRule, compute_false_discovery_rates};
use crate::analysis::evidence::means::compare_means;
use crate::analysis::evidence::p_value::calibrate_p_value;
use crate::form::{Form, FormResult};
use crate::report::Number;
use crate::runtime::{RunContext, Tool};
use crate::tools::evidence::{alpha, discoveries, means, p_value};

pub const TOOL: Tool = Tool {
    route: "lesson/evidence",
    name: "p-value lesson",
    question: "How much does p = 0.05 show?",
    examples: &[],
    run: |form, context| Box::pin(run_lesson(form, context, &LESSON)),
};

const LESSON: Lesson = Lesson {
    steps: &STEPS,
    follow_up_label: "Now check a paper",
    follow_up_route: "evidence/results",
};

const STEPS: [Step; 4] = [
    Step {
        title: "What p leaves of H₀",
        prediction: "You think H₀ is as likely as not, and then you find p = 0.05. How probable is H₀ now?",
        task: "Lower p until the bound falls to 0.05.",
        link: "evidence/p-value?p=0.05&n=50",
        explain: |form, context| Box::pin(explain_posterior_bound(form, context)),
    },
    Step {
        title: "Counting false discoveries",
        prediction: "Many studies compare two groups of 500, and half of them test a real effect of 0.25 standard \
                     deviations. Of those with p between 0.01 and 0.05, what share is false?",
        task: "Raise the size of each group to 1,000.",
        link: "evidence/false-discoveries?r=500",
        explain: |form, context| Box::pin(explain_false_discoveries(form, context)),
    },
    Step {
        title: "The same p in a huge study",
        prediction: "Two groups of 25,000 differ by 0.3 IQ points, and p is about 0.025. Is that evidence for a \
                     difference?",
        task: "Shrink the groups, and widen the difference to keep p the same.",
        link: "evidence/means?mean1=100.3&sd1=15&n1=25000&mean2=100&sd2=15&n2=25000",
        explain: |form, context| Box::pin(explain_lindley_paradox(form, context)),
    },
    Step {
        title: "A level that adapts",
        prediction: "If 0.05 is right for a study of 10, what level is as demanding for a study of 1,000?",
        task: "Raise n, and watch the level fall.",
        link: "evidence/alpha?n=1000&n0=10",
        explain: |form, context| Box::pin(explain_adaptive_level(form, context)),
    },
];

async fn explain_posterior_bound(form: &Form, _context: &RunContext) -> FormResult<Explanation> {
    let output = calibrate_p_value(&p_value::read_params(form)?);
    let text = format!(
        "At least {:.2}. A p-value is the chance of data at least this extreme if H₀ holds, and not the chance that \
         H₀ holds.",
        Number::from(output.bound.posterior(output.params.prior)).round_down(),
    );
    Ok(Explanation::new(text, p_value::build_bound_figure(&output)))
}

async fn explain_false_discoveries(form: &Form, _context: &RunContext) -> FormResult<Explanation> {
    let output = compute_false_discovery_rates(&discoveries::read_params(form)?);
    let get_rate = |rule| {
        output
            .selected_row()
            .exact
            .get(rule)
            .map_or(Number::Undefined, Number::Percentage)
    };
    let text = format!(
        "The share is {}, against {} of all results with p ≤ 0.05. A real effect usually gives a far smaller p in a \
         study this large, so a modest p is only weak evidence for one. With 1,000 in each group the share is 97%, \
         and the same p points to no effect.",
        get_rate(DiscoveryRule::Window),
        get_rate(DiscoveryRule::BelowAlpha),
    );
    Ok(Explanation::new(text, discoveries::build_rates_figure(&output)))
}

async fn explain_lindley_paradox(form: &Form, _context: &RunContext) -> FormResult<Explanation> {
    let output = form.check("sd1", compare_means(&means::read_params(form)?))?;
    let text = format!(
        "Not for a sizeable one. Although p = {:.3}, the data are {:.2} times likelier with no difference than with \
         one on the scale of a standard deviation, 15 points. This is Lindley's paradox.",
        Number::from(output.p),
        Number::LnReal(output.factors.normal_prior.ln_01),
    );
    Ok(Explanation::new(text, means::build_posterior_figure(&output)))
}

async fn explain_adaptive_level(form: &Form, _context: &RunContext) -> FormResult<Explanation> {
    let output = form.check("n", compute_adaptive_levels(&alpha::read_params(form)?))?;
    let text = format!(
        "It is {:.2}. A fixed level spends all the extra data on power; an adaptive one also makes false alarms rarer.",
        Number::from(output.anchored_level),
    );
    Ok(Explanation::new(text, alpha::build_levels_figure(&output)))
}
