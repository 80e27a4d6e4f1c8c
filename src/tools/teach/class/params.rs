//! The fields of `class`, and the classroom controls that accompany them.

use crate::analysis::teach::class_simulation::ClassSimulationParams;
use crate::analysis::teach::class_survey::{ClassParams, ClassQuestion, ShowOfHands};
use crate::form::{Form, FormResult};
use crate::report::{Action, Block, Classroom, CounterButton};
use crate::tools::common::fields::{create_alpha_field, read_seed};
use crate::tools::common::format::format_count;
use crate::tools::rrt::designs::{is_design_input, read_design_with_suffix};
use crate::tools::teach::fields::{DEFAULT_DESIGN, read_class_design, read_question_text};
use crate::tools::teach::questions::{QUESTION_INPUT, list_suffixes};

/// Above the size of any lecture hall.
const MAX_STUDENT_COUNT: u64 = 10_000;
/// The simulation does not yield, so its length is bounded.
const MAX_CLASS_COUNT: u64 = 100_000;

pub fn read_params(form: &Form) -> FormResult<ClassParams> {
    form.begin_group("Survey");
    let text = read_question_text(form, "");
    let design = read_class_design(form);
    // The controls are a preview so that they stay usable while the hands outnumber the students counted.
    let mut controls = Vec::new();
    if text.is_ok() && design.is_ok() {
        controls.push(build_qr_code(form));
    }
    controls.push(build_counters());
    form.set_preview(controls);

    form.begin_group("Count");
    let hands = read_show_of_hands(form, "");
    let simulation = read_simulation_params(form);
    let earlier = read_earlier_questions(form);
    Ok(ClassParams {
        current: ClassQuestion {
            text: text?,
            design: design?,
            hands: hands?,
        },
        earlier: earlier?,
        simulation: simulation?,
    })
}

fn build_qr_code(form: &Form) -> Block {
    let link = form.link_to("class/respond", |name| name == QUESTION_INPUT || is_design_input(name));
    let action = Action::new("The students' page, and slips to print", link);
    Block::Classroom(Classroom::Code(action))
}

fn build_counters() -> Block {
    let counters = [("yes", "Hands up"), ("n", "Students")].map(|(input, label)| CounterButton {
        input: input.to_owned(),
        label: label.to_owned(),
    });
    Block::Classroom(Classroom::Counters(counters))
}

/// Reads the inputs `yes` and `n`, each followed by `suffix`.
fn read_show_of_hands(form: &Form, suffix: &str) -> FormResult<ShowOfHands> {
    let hand_input = format!("yes{suffix}");
    let hand_count = form
        .count(&hand_input, "Hands up", 0..=MAX_STUDENT_COUNT)
        .read_optional("0");
    let student_count = form
        .count(&format!("n{suffix}"), "Students taking part", 0..=MAX_STUDENT_COUNT)
        .read_optional("0");
    let hand_count = hand_count?.unwrap_or(0);
    let student_count = student_count?.unwrap_or(0);
    if student_count > 0 && hand_count > student_count {
        let message = format!(
            "There are {} up but only {}. Finish counting the students, or correct either count.",
            format_count(hand_count, "hand"),
            format_count(student_count, "student")
        );
        return Err(form.set_error(&hand_input, message));
    }
    Ok(ShowOfHands {
        hand_count,
        student_count,
    })
}

fn read_simulation_params(form: &Form) -> FormResult<ClassSimulationParams> {
    form.begin_group("Another class");
    let null_prevalence = form
        .probability("pi0", "Is the share of true yeses above")
        .read_with_default(0.1);
    let assumed_prevalence = form
        .probability("prevalence", "Suppose that it really is")
        .read_with_default(0.3);
    let class_count = form
        .count("classes", "Classes simulated", 0..=MAX_CLASS_COUNT)
        .read_with_default(0);
    form.begin_collapsed_group("More options");
    let alpha = create_alpha_field(form, "Significance level, α").read_with_default(0.05);
    let seed = read_seed(form, "seed", "Seed", 1);
    Ok(ClassSimulationParams {
        null_prevalence: null_prevalence?,
        assumed_prevalence: assumed_prevalence?,
        alpha: alpha?,
        class_count: class_count?,
        seed: seed?,
    })
}

fn read_earlier_questions(form: &Form) -> FormResult<Vec<ClassQuestion>> {
    let mut questions = Vec::new();
    let suffixes = list_suffixes(|name| form.raw_value(name).is_some());
    for (index, suffix) in suffixes.iter().enumerate() {
        form.begin_collapsed_group(&format!("Earlier question {}", index + 1));
        questions.push(read_earlier_question(form, suffix));
    }
    questions.into_iter().collect()
}

fn read_earlier_question(form: &Form, suffix: &str) -> FormResult<ClassQuestion> {
    let text = read_question_text(form, suffix);
    let design = read_design_with_suffix(form, DEFAULT_DESIGN, suffix);
    let hands = read_show_of_hands(form, suffix);
    Ok(ClassQuestion {
        text: text?,
        design: design?,
        hands: hands?,
    })
}
