//! `class/respond`: the page on a student's phone. The UI thread rolls the die, so no roll reaches a worker.

use super::fields::{read_class_design, read_question_text};
use super::instructions::{build_class_questionnaire, build_die_outcomes, build_slip, format_explanation};
use crate::analysis::rrt::design::ConfiguredDesign;
use crate::analysis::teach::instructions::InstructionMixture;
use crate::form::{Form, FormResult};
use crate::report::{Block, Classroom, Report};
use crate::runtime::{RunContext, Tool};
use crate::tools::rrt::questionnaire::Questionnaire;

pub const TOOL: Tool = Tool {
    route: "class/respond",
    name: "Student's phone",
    question: "Should I raise my hand?",
    examples: &[],
    run: |form, context| Box::pin(run(form, context)),
};

struct RespondParams {
    question: String,
    design: ConfiguredDesign,
}

async fn run(form: &Form, _context: &RunContext) -> FormResult<Report> {
    let params = read_params(form)?;
    if let Some(questionnaire) = build_class_questionnaire(&params.design) {
        return Ok(build_statement_report(questionnaire, params.question));
    }
    Ok(build_report(&params.design, params.question))
}

fn read_params(form: &Form) -> FormResult<RespondParams> {
    form.begin_group("Set by the lecturer");
    let question = read_question_text(form, "");
    let design = read_class_design(form);
    Ok(RespondParams {
        question: question?,
        design: design?,
    })
}

fn build_report(design: &ConfiguredDesign, question: String) -> Report {
    let mixture = &InstructionMixture::new(design);
    let mut report = Report::new(&question, format_explanation(design));
    let slip = build_slip(mixture);
    report
        .blocks
        .push(Block::Classroom(Classroom::Die(build_die_outcomes(mixture))));
    report.blocks.push(Block::Classroom(Classroom::Slips {
        question,
        lines: slip.lines,
        remark: slip.remark,
        needs_die: true,
    }));
    report
}

fn build_statement_report(questionnaire: Questionnaire, question: String) -> Report {
    let mut report = Report::new(&question, "Read both statements in private.");
    for line in questionnaire.lines.iter().chain([&questionnaire.remark]) {
        report.add_paragraph(line);
    }
    report.blocks.push(Block::Classroom(Classroom::Slips {
        question,
        lines: questionnaire.lines,
        remark: questionnaire.remark,
        needs_die: false,
    }));
    report
}
