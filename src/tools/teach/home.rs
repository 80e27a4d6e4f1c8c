//! The home page's forecast for a pasted result, and the glossary's entry in the catalogue.

use crate::analysis::replication::agreement_curve::{AgreementCurve, compute_agreement_curve};
use crate::analysis::teach::majority::{MajorityOutput, MajorityParams, analyse_majority};
use crate::form::{Form, FormResult};
use crate::link::Link;
use crate::report::{Action, Report};
use crate::runtime::{Example, RunContext, Tool};
use crate::stats::Level;
use crate::tools::common::format::format_bounds;
use crate::tools::common::replication_link::{REPLICATION_ROUTE, ResultOrigin};
use crate::tools::replication::result::figures::build_agreement_figure;
use crate::tools::replication::result::printed::{PrintedInput, get_lead_model, read_origin, read_printed_result};
use crate::tools::replication::result::text::ForecastAnswer;
use crate::tools::replication::result::track_record::{TRACK_RECORD, TRACK_RECORD_CREDIT};
use crate::tools::rrt::figures::build_rp_figure;

const ALPHA: Level = Level::FIVE_PERCENT;

pub const TOOL: Tool = Tool {
    route: "",
    name: "Home",
    question: "Would this result hold if the study were run again?",
    examples: &[
        Example::new("p = .05", "result=p = .05"),
        Example::new("An odds ratio", "result=OR 1.8, 95%25 CI 1.1 to 2.9"),
        Example::new("A correlation", "result=r(118) = .35"),
        Example::new("A yes-or-no survey", "yes=59"),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

/// Its report is empty, because the UI renders docs/glossary.md.
pub const GLOSSARY: Tool = Tool {
    route: "glossary",
    name: "Glossary",
    question: "What do the terms mean?",
    examples: &[],
    run: |_, _| Box::pin(async { Ok(Report::default()) }),
};

async fn run(form: &Form, _context: &RunContext) -> FormResult<Report> {
    if form.raw_value("yes").is_some() {
        let params = read_majority_params(form)?;
        return Ok(build_majority_report(&analyse_majority(params)));
    }
    form.begin_group("Try it");
    let printed = read_printed_result(form);
    let origin = read_origin(form);
    let printed = printed?;
    let curve = compute_agreement_curve(printed.test.original, ALPHA);
    Ok(build_forecast_report(&printed, origin?, &curve, form))
}

fn build_forecast_report(printed: &PrintedInput, origin: ResultOrigin, curve: &AgreementCurve, form: &Form) -> Report {
    let answer = ForecastAnswer {
        summary: printed.summary,
        test: printed.test,
        alpha: ALPHA,
        size_ratio: 1.0,
        lead_model: get_lead_model(origin),
        predictive: curve.agreement.predictive,
        shrunk: curve.agreement.shrunk,
    };
    let mut report = Report::new(answer.write_headline(), answer.write_detail());
    for warning in &printed.warnings {
        report.add_warning(warning, None);
    }
    report.add_figure(build_agreement_figure(curve, answer.lead_model));
    report.add_actions([
        Action::new("Explore this result", form.link_to(REPLICATION_ROUTE, |_| true)),
        Action::new("Take a five-minute lesson", Link::new("lesson/replication")),
    ]);
    report.add_note(format!("{TRACK_RECORD} {TRACK_RECORD_CREDIT}"), None);
    report
}

fn read_majority_params(form: &Form) -> FormResult<MajorityParams> {
    form.begin_group("Try it");
    let yes_count = form
        .count("yes", "Yes answers, out of 100", 0..=MajorityParams::SAMPLE_SIZE)
        .slider(40.0, 80.0, 1.0)
        .read_with_default(59)?;
    Ok(MajorityParams { yes_count })
}

fn build_majority_report(output: &MajorityOutput) -> Report {
    let yes_count = output.params.yes_count;
    let sample_size = MajorityParams::SAMPLE_SIZE;
    let conclusion = if output.decision.rejects {
        "a significant majority"
    } else {
        "no significant majority"
    };
    let headline = format!("{yes_count} of {sample_size} is {conclusion}.");
    let detail = format!(
        "A repeat would agree with probability {}.",
        format_bounds(output.decision.rp)
    );
    let mut report = Report::new(headline, detail);
    let caption = "A result that only just passes the test is as likely to fail it next time.";
    report.add_figure(build_rp_figure(&output.rp_curve).caption(caption));
    let test_link = Link::parse("rrt/test?design=direct&pi0=0.5")
        .with("n", sample_size)
        .with("yes", yes_count);
    report.add_actions([
        Action::new("Explore this result", test_link),
        Action::new("Take a five-minute lesson", Link::new("lesson/survey")),
    ]);
    report
}
