//! Shows one step of a lesson, or all steps as a handout.

use super::step::{Explanation, Lesson, Step};
use crate::form::{Choice, Control, Form, FormResult, SelectOption};
use crate::link::Link;
use crate::report::{Action, Block, Classroom, Report, StepNavigation};
use crate::runtime::RunContext;

const HANDOUT_ID: &str = "all";
const ANSWER_CHOICES: [Choice<bool>; 2] = [
    Choice::new("hidden", "Hidden", false),
    Choice::new("shown", "Shown", true),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum LessonView {
    /// `number` counts from 1.
    Step {
        number: usize,
    },
    Handout,
}

struct LessonParams {
    view: LessonView,
    shows_answers: bool,
}

pub async fn run_lesson(form: &Form, context: &RunContext, lesson: &Lesson) -> FormResult<Report> {
    let params = read_params(form, lesson)?;
    let shown_steps = match params.view {
        LessonView::Step { number } => &lesson.steps[number - 1..number],
        LessonView::Handout => lesson.steps,
    };
    let mut explanations = Vec::new();
    if params.shows_answers {
        for step in shown_steps {
            let step_form = Form::new(Link::parse(step.link));
            let explanation = (step.explain)(&step_form, context).await;
            explanations.push(form.check("step", explanation.map_err(|_| "The answer could not be computed."))?);
        }
    }
    let navigation = build_navigation(lesson, &params, &form.link());
    Ok(match params.view {
        LessonView::Step { number } => build_step_report(lesson, number, navigation, explanations.pop()),
        LessonView::Handout => build_handout(lesson, navigation, &explanations),
    })
}

fn read_params(form: &Form, lesson: &Lesson) -> FormResult<LessonParams> {
    form.begin_group("Lesson");
    let mut options = Vec::new();
    for (number, step) in (1..).zip(lesson.steps) {
        options.push(SelectOption {
            value: format!("{number}"),
            label: format!("{number}. {}", step.title),
        });
    }
    options.push(SelectOption {
        value: HANDOUT_ID.to_owned(),
        label: "All steps, as a handout".to_owned(),
    });
    let step_count = lesson.steps.len();
    let parse_view = |text: &str| match text.parse::<usize>() {
        Ok(number) if (1..=step_count).contains(&number) => Ok(LessonView::Step { number }),
        _ if text == HANDOUT_ID => Ok(LessonView::Handout),
        _ => Err(format!("Choose a step from 1 to {step_count}.")),
    };
    let view = form
        .field("step", "Step", Control::Select(options), parse_view)
        .read_with_default(1);
    let shows_answers = form
        .select("answer", "Answer", &ANSWER_CHOICES)
        .read_with_default("hidden");
    Ok(LessonParams {
        view: view?,
        shows_answers: shows_answers?,
    })
}

fn build_navigation(lesson: &Lesson, params: &LessonParams, link: &Link) -> Block {
    let build_step_link = |number: usize| link.clone().with("step", number).with("answer", "hidden");
    let toggle_answer = if params.shows_answers {
        Action::new("Hide the answer", link.clone().with("answer", "hidden"))
    } else {
        Action::new("Show the answer", link.clone().with("answer", "shown"))
    };
    let previous = match params.view {
        LessonView::Step { number } if number > 1 => Some(build_step_link(number - 1)),
        _ => None,
    };
    let next = match params.view {
        LessonView::Step { number } if number < lesson.steps.len() => {
            Action::new("Next step", build_step_link(number + 1))
        }
        _ => Action::new(lesson.follow_up_label, Link::new(lesson.follow_up_route)),
    };
    let is_handout = params.view == LessonView::Handout;
    Block::Classroom(Classroom::Navigation(StepNavigation {
        previous,
        toggle_answer,
        next,
        is_handout,
    }))
}

fn build_step_report(lesson: &Lesson, number: usize, navigation: Block, explanation: Option<Explanation>) -> Report {
    let step = &lesson.steps[number - 1];
    let mut report = Report::new(
        format!("Step {number} of {}. Predict:", lesson.steps.len()),
        step.prediction,
    );
    // The buttons precede the answer, so that revealing it does not move them.
    report.blocks.extend([build_exercise(step), navigation]);
    if let Some(explanation) = explanation {
        report.add_paragraph(format!("Explain: {}", explanation.text));
        if let Some(figure) = explanation.figure {
            report.add_figure(figure);
        }
    }
    report
}

/// `explanations` has one item for each step, or none.
fn build_handout(lesson: &Lesson, navigation: Block, explanations: &[Explanation]) -> Report {
    let mut report = Report::new(
        "For each step, predict, try and explain.",
        "Write your prediction down before you open the tool.",
    );
    report.blocks.push(navigation);
    for (index, step) in lesson.steps.iter().enumerate() {
        report.add_heading(format!("{}. {}", index + 1, step.title));
        report.add_paragraph(step.prediction);
        report.blocks.push(build_exercise(step));
        if let Some(explanation) = explanations.get(index) {
            report.add_paragraph(format!("Explain: {}", explanation.text));
        }
    }
    report
}

fn build_exercise(step: &Step) -> Block {
    Block::Classroom(Classroom::Exercise {
        task: step.task.to_owned(),
        link: Link::parse(step.link),
    })
}
