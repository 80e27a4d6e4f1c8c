//! The wording of a design as instructions about raising a hand, for a phone or for physical dice.

use std::ops::Range;

use crate::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};
use crate::analysis::teach::instructions::{Instruction, InstructionAllocation, InstructionMixture};
use crate::report::{Number, Outcome};
use crate::tools::common::format::format_list;
use crate::tools::rrt::questionnaire::{AnswerWording, Questionnaire, build_joint_questionnaire};
use crate::tools::rrt::randomisers::RANDOMISERS;

const DIE_FACE_COUNT: u32 = 6;
/// Three rolls approximate any probability to within 1/216, and more would be tedious.
const MAX_ROLL_COUNT: u32 = 3;

struct InstructionText {
    /// The value of the `data-instruction` attribute.
    id: &'static str,
    sentence: &'static str,
    /// A verb phrase that follows "tells 50% to".
    summary: &'static str,
}

fn get_instruction_text(instruction: Instruction) -> InstructionText {
    match instruction {
        Instruction::AnswerTruthfully => InstructionText {
            id: "truth",
            sentence: "Raise your hand if your true answer is yes.",
            summary: "answer truthfully",
        },
        Instruction::AnswerOpposite => InstructionText {
            id: "opposite",
            sentence: "Raise your hand if your true answer is no.",
            summary: "give the opposite of the truth",
        },
        Instruction::AnswerYes => InstructionText {
            id: "yes",
            sentence: "Raise your hand, whatever your true answer.",
            summary: "raise a hand regardless",
        },
        Instruction::AnswerNo => InstructionText {
            id: "no",
            sentence: "Keep your hand down, whatever your true answer.",
            summary: "keep it down regardless",
        },
    }
}

/// The two statements of a design that needs no die. `None` for other designs.
pub fn build_class_questionnaire(design: &ConfiguredDesign) -> Option<Questionnaire> {
    let answers = AnswerWording {
        yes: "raise your hand",
        no: "keep your hand down",
    };
    build_joint_questionnaire(design, "My true answer to the question is yes.", answers)
}

/// The procedure that students follow, as both the lecturer's page and their own state it.
pub fn format_class_procedure(design: &ConfiguredDesign) -> String {
    match build_class_questionnaire(design) {
        Some(questionnaire) => format!("{} {}", questionnaire.lines.join(" "), questionnaire.remark),
        None => format_explanation(design),
    }
}

/// Tells a student how the die works, and which answers it protects.
pub fn format_explanation(design: &ConfiguredDesign) -> String {
    let mixture = InstructionMixture::new(design);
    if mixture.components.len() == 1 {
        return "This question is asked directly, with no die to hide behind. Your hand shows your true answer."
            .to_owned();
    }
    let mut clauses = Vec::new();
    for component in &mixture.components {
        let percentage = Number::Percentage(component.probability);
        let summary = get_instruction_text(component.instruction).summary;
        clauses.push(format!("{} to {summary}", percentage.to_string().replace(".0%", "%")));
    }
    let has_forced_yes = mixture.contains(Instruction::AnswerYes);
    let has_forced_no = mixture.contains(Instruction::AnswerNo);
    let protection = if has_forced_yes == has_forced_no {
        "no hand proves anything, yet the count reveals how the class would answer"
    } else if has_forced_yes {
        "a raised hand proves nothing, though a lowered one shows your true answer"
    } else {
        "a lowered hand proves nothing, though a raised one shows your true answer"
    };
    let substitution = match design.template {
        DesignTemplate::Greenberg => " The die stands in for the unrelated question, with the same probabilities.",
        DesignTemplate::Kuk => " The die stands in for the two decks of cards, with the same probabilities.",
        _ => "",
    };
    format!(
        "A private die tells {}.{substitution} Nobody else sees your roll, so {protection}.",
        format_list(&clauses)
    )
}

/// The outcomes that a phone samples from: the faces of a die if they realise `mixture` exactly.
pub fn build_die_outcomes(mixture: &InstructionMixture) -> Vec<Outcome> {
    let allocation = mixture.allocate(DIE_FACE_COUNT);
    if !allocation.is_exact() {
        let components = mixture.components.iter();
        return components
            .map(|component| build_outcome(component.instruction, component.probability, None))
            .collect();
    }
    let face_probability = 1.0 / f64::from(DIE_FACE_COUNT);
    let mut outcomes = Vec::new();
    for rule in allocation.rules {
        for index in rule.outcomes {
            outcomes.push(build_outcome(rule.instruction, face_probability, Some(index as u8 + 1)));
        }
    }
    outcomes
}

fn build_outcome(instruction: Instruction, probability: f64, face: Option<u8>) -> Outcome {
    let text = get_instruction_text(instruction);
    Outcome {
        name: text.id.to_owned(),
        text: text.sentence.to_owned(),
        probability,
        face,
    }
}

/// Printed instructions for a physical randomiser.
pub struct Slip {
    pub lines: Vec<String>,
    /// States the approximation error. Empty if there is none.
    pub remark: String,
}

impl Slip {
    fn new(action: &str, allocation: InstructionAllocation, format_outcomes: impl Fn(Range<u32>) -> String) -> Self {
        let remark = if allocation.is_exact() {
            String::new()
        } else {
            let error = Number::Percentage(allocation.max_error).round_up();
            format!("These dice come within {error} of each chance.")
        };
        let mut lines = vec![action.to_owned()];
        for rule in allocation.rules {
            let sentence = get_instruction_text(rule.instruction).sentence;
            lines.push(format!("On {}: {sentence}", format_outcomes(rule.outcomes)));
        }
        Self { lines, remark }
    }
}

/// Uses the simplest coin or die that realises `mixture` exactly, and otherwise [`MAX_ROLL_COUNT`] rolls of a die.
pub fn build_slip(mixture: &InstructionMixture) -> Slip {
    for randomiser in &RANDOMISERS {
        if randomiser.outcomes > DIE_FACE_COUNT {
            continue;
        }
        let allocation = mixture.allocate(randomiser.outcomes);
        if allocation.is_exact() {
            return Slip::new(randomiser.action, allocation, |outcomes| {
                randomiser.format_outcomes(outcomes)
            });
        }
    }
    let allocate_rolls = |roll_count| mixture.allocate(DIE_FACE_COUNT.pow(roll_count));
    let roll_count = (2..MAX_ROLL_COUNT)
        .find(|&roll_count| allocate_rolls(roll_count).is_exact())
        .unwrap_or(MAX_ROLL_COUNT);
    let action = format!("Roll a die {roll_count} times in private, and read the rolls in order as one number.");
    Slip::new(&action, allocate_rolls(roll_count), |outcomes| {
        let first = format_rolls(outcomes.start, roll_count);
        let last = format_rolls(outcomes.end - 1, roll_count);
        format!("{first} to {last}")
    })
}

/// Writes the zero-based `outcome` as `roll_count` base-6 digits, each from 1 to 6.
fn format_rolls(outcome: u32, roll_count: u32) -> String {
    let mut digits = String::new();
    for exponent in (0..roll_count).rev() {
        let face = outcome / DIE_FACE_COUNT.pow(exponent) % DIE_FACE_COUNT + 1;
        digits.push_str(&face.to_string());
    }
    digits
}
