//! The parts of a page that have their own behaviour in a classroom.

use serde::{Deserialize, Serialize};

use super::action::Action;
use crate::link::Link;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Classroom {
    /// A link as a QR code.
    Code(Action),
    /// Large buttons for two counts.
    Counters([CounterButton; 2]),
    /// Buttons that animate the count in `input`.
    Player { input: String, steps: Vec<PlayerStep> },
    /// What a private roll can give.
    Die(Vec<Outcome>),
    /// Instructions to print and cut out.
    Slips {
        question: String,
        lines: Vec<String>,
        remark: String,
        /// Whether `lines` use a die or a coin.
        needs_die: bool,
    },
    /// What to try in a lesson's step, and the link to its tool.
    Exercise { task: String, link: Link },
    /// The buttons that move through a lesson.
    Navigation(StepNavigation),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CounterButton {
    /// The name of the input that the button increments.
    pub input: String,
    pub label: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlayerStep {
    pub label: String,
    /// The count to run up to. `None` adds one.
    pub target: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StepNavigation {
    /// `None` on the first step and on the handout.
    pub previous: Option<Link>,
    pub toggle_answer: Action,
    /// The next step or, after the last one, a related tool.
    pub next: Action,
    /// Whether all steps are shown together.
    pub is_handout: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Its `data-instruction`.
    pub name: String,
    pub text: String,
    pub probability: f64,
    /// Its face on a six-sided die, if the design fits one.
    pub face: Option<u8>,
}
