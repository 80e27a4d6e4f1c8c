//! The protocol of a planned survey, for an ethics board or a preregistration.

use crate::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};
use crate::analysis::rrt::plan::{Aim, ArmPlanOutput, PlanParams, SecondArm};
use crate::form::{Control, Form, FormResult};
use crate::link::Link;
use crate::number_parser::format_significant;
use crate::report::{Action, Number, Report, Table};
use crate::row;
use crate::stats::rrt::Design;
use crate::stats::{Level, Probability};
use crate::tools::common::format::{format_input, format_percent};
use crate::tools::rrt::designs::{ROUND_TRIP_DIGIT_COUNT, is_design_input};
use crate::tools::rrt::questionnaire::build_questionnaire;

use super::arms::describe_bias;
use super::summary::format_proportion;

const STATEMENT_PLACEHOLDER: &str = "[the sensitive statement]";

/// An answer after which the trait is this probable is in practice an admission.
const MIN_REVEALING_PROBABILITY: f64 = 0.9;

/// The parts of a protocol that depend on the aim.
pub struct Protocol {
    /// The expected prevalence, which is the prior of the disclosure probabilities.
    prevalence: Probability,
    second_arm: Option<SecondArm>,
    hypotheses: String,
    assumptions: String,
    analysis: String,
    analysis_link: Action,
}

pub fn read_statement(form: &Form) -> FormResult<String> {
    form.begin_collapsed_group("Protocol");
    let statement = form
        .field("statement", "Sensitive statement", Control::TextInput, |text| {
            Ok(text.trim().to_owned())
        })
        .hint("Such as “I have cheated in an exam.”")
        .read_optional("none")?;
    Ok(statement.unwrap_or_else(|| STATEMENT_PLACEHOLDER.to_owned()))
}

fn build_survey_link(design: &ConfiguredDesign, confidence: Level) -> Link {
    let confidence = format_significant(confidence.get(), ROUND_TRIP_DIGIT_COUNT);
    design
        .add_to_link(Link::new("rrt/survey"))
        .with("source", "file")
        .with("confidence", confidence)
}

fn format_assumptions(design_effect: f64, nonresponse: f64, cheating: Probability) -> String {
    format!(
        "The plan assumes a design effect of {} (1 is simple random sampling), {} non-response that is unrelated to \
         the trait, and that {} ignore the instructions and give the safe answer, which is the one that suggests no trait.",
        format_input(design_effect),
        format_proportion(nonresponse),
        format_proportion(cheating.get())
    )
}

impl Protocol {
    /// `test_link` opens the planned test.
    pub fn from_plan(params: &PlanParams, design: &ConfiguredDesign, test_link: Link) -> Self {
        let hypotheses = params.goal.hypotheses;
        let prevalence = hypotheses.alternative_prevalence;
        let expectation = format!("The expected prevalence is {}.", format_proportion(prevalence.get()));
        let assumptions = format_assumptions(1.0, params.nonresponse, params.cheating);
        if let Aim::Width(target) = params.aim {
            return Self {
                prevalence,
                second_arm: None,
                hypotheses: format!("The aim is an estimate, and needs no hypothesis. {expectation}"),
                assumptions,
                analysis: format!(
                    "The prevalence is estimated with its exact {} interval.",
                    format_percent(target.confidence)
                ),
                analysis_link: Action::new("Estimate the prevalence", build_survey_link(design, target.confidence)),
            };
        }
        Self {
            prevalence,
            second_arm: None,
            hypotheses: format!("The study uses {}. {expectation}", hypotheses.format_methods_text()),
            assumptions,
            analysis: "The test is applied to the number of yes answers, at the sample size that is achieved."
                .to_owned(),
            analysis_link: Action::new("Run the exact test", test_link),
        }
    }

    pub fn from_arms(output: &ArmPlanOutput, design: &ConfiguredDesign) -> Self {
        let params = &output.params;
        let confidence = Level::new_clamped(1.0 - params.alpha.get());
        let survey_link = build_survey_link(design, confidence);
        let mut analysis = format!(
            "H₀ is rejected if the {} interval of the difference excludes 0. The file has one row per respondent, \
             and a column “arm”",
            format_percent(confidence)
        );
        let link = match params.second_arm {
            SecondArm::SameDesign => {
                analysis += " that names the group.";
                survey_link.with("group", "arm")
            }
            SecondArm::Direct => {
                analysis += " with the values “randomised” and “direct”.";
                let mut link = Link::new("rrt/survey").with("design", "by-arm").with("arm", "arm");
                for (name, text) in survey_link.inputs() {
                    if is_design_input(name) {
                        link.set(&format!("{name}:randomised"), text.to_owned());
                    } else {
                        link.set(name, text.to_owned());
                    }
                }
                link.with("design:direct", DesignTemplate::Direct.id())
            }
        };
        if params.design_effect > 1.0 {
            analysis += " It also has the sample's weights, strata and clusters, whose columns are to be chosen under \
                         “Sampling design”: the link does not name them.";
        }
        if let Some(bias) = describe_bias(output) {
            analysis += &format!(" {bias}");
        }
        Self {
            prevalence: params.first_prevalence,
            second_arm: Some(params.second_arm),
            hypotheses: format!(
                "H₀: π₁ = π₂ is tested against H₁: π₁ ≠ π₂ at α = {}. We expect π₁ = {} and π₂ = {}.",
                format_input(params.alpha.get()),
                format_input(params.first_prevalence.get()),
                format_input(params.second_prevalence.get())
            ),
            assumptions: format_assumptions(params.design_effect, params.nonresponse, params.cheating),
            analysis,
            analysis_link: Action::new("Compare the arms", link),
        }
    }
}

/// What each answer reveals, if the proportion `prevalence` has the trait.
fn format_disclosure(design: Design, prevalence: Probability) -> String {
    let mut text = format!(
        "Suppose that the sensitive statement is true for {} of people, and that all follow the instructions.",
        format_proportion(prevalence.get())
    );
    let posterior = design.trait_posterior(prevalence);
    for (answer, probability) in [("yes", posterior.by_yes), ("no", posterior.by_no)] {
        text += &match probability {
            None => format!(" Nobody then answers {answer}."),
            Some(probability) if probability == Probability::ONE => format!(" A {answer} then shows that it is true."),
            Some(probability) if probability == Probability::ZERO => {
                format!(" A {answer} then shows that it is false.")
            }
            Some(probability) => {
                let conclusion = if probability.get() >= MIN_REVEALING_PROBABILITY {
                    "all but reveals the trait, and the design gives it little protection"
                } else {
                    "does not establish whether it is true for any one person"
                };
                let percentage = Number::Percentage(probability.get());
                format!(" Of those who answer {answer}, it is true for {percentage}, so a {answer} {conclusion}.")
            }
        };
    }
    text
}

/// Adds the protocol as a collapsed section, which a saved report includes.
pub fn add_protocol(report: &mut Report, protocol: Protocol, design: &ConfiguredDesign, statement: &str) {
    let sample_size = format!("{} {}", report.headline, protocol.assumptions);
    let questionnaire = build_questionnaire(design, statement);
    let has_direct_arm = protocol.second_arm == Some(SecondArm::Direct);
    let allocation = match protocol.second_arm {
        None => "",
        Some(SecondArm::Direct) => {
            " That is arm 1. Respondents are assigned at random to it or to arm 2, which is asked directly."
        }
        Some(SecondArm::SameDesign) => " Both arms use it.",
    };
    let coding = match design.template {
        DesignTemplate::Crosswise => "“Same” is recorded as yes, and “different” as no. ",
        DesignTemplate::Kuk => "Red is recorded as yes, and black as no. ",
        _ => "",
    };
    report.add_collapsible("Questionnaire and protocol", |section| {
        section.add_heading("Design");
        section.add_paragraph(format!("The survey uses {}.{allocation}", design.format_methods_text()));
        section.add_heading("Wording");
        section.add_table(build_wording_table("wording", "The question", questionnaire.lines));
        if !questionnaire.remark.is_empty() {
            section.add_paragraph(questionnaire.remark);
        }
        if has_direct_arm {
            let line = format!("Is this statement true, yes or no? {statement}");
            section.add_table(build_wording_table(
                "direct-wording",
                "Direct question, in arm 2",
                vec![line],
            ));
        }
        section.add_heading("What an answer reveals");
        section.add_paragraph(format!(
            "{coding}{}",
            format_disclosure(design.design, protocol.prevalence)
        ));
        if has_direct_arm {
            section.add_paragraph("Arm 2 has no such protection: a yes is an admission.");
        }
        section.add_heading("Hypotheses");
        section.add_paragraph(protocol.hypotheses);
        section.add_heading("Sample size");
        section.add_paragraph(sample_size);
        section.add_heading("Planned analysis");
        section.add_paragraph(protocol.analysis);
        // A saved report omits actions, but prints the address of a link that is alone in its table.
        let table = Table::new("analysis", "Link to the analysis", &["Page"]);
        section.add_table(table.rows([row![protocol.analysis_link]]));
    });
}

fn build_wording_table(id: &str, title: &str, lines: Vec<String>) -> Table {
    Table::new(id, title, &["What the respondent reads"]).rows(lines.into_iter().map(|line| row![line]))
}
