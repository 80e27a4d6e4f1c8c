//! Dice, coins and cards, and the instructions that implement a design with them.

use std::ops::Range;

use crate::stats::rrt::OutcomeAllocation;
use crate::tools::common::format::format_list;

/// A common device with equally likely outcomes.
pub struct Randomiser {
    pub name: &'static str,
    pub outcomes: u32,
    /// The instruction that produces one outcome.
    pub action: &'static str,
    /// The outcomes' names, unless they are numbered from 1.
    faces: &'static [&'static str],
}

/// In order of preference: the simplest device is first.
pub const RANDOMISERS: [Randomiser; 6] = [
    Randomiser {
        name: "A coin",
        outcomes: 2,
        action: "Toss a coin in private.",
        faces: &["heads", "tails"],
    },
    Randomiser {
        name: "A die",
        outcomes: 6,
        action: "Roll a die in private.",
        faces: &[],
    },
    Randomiser {
        name: "Two coin tosses",
        outcomes: 4,
        action: "Toss a coin twice in private.",
        faces: &["two heads", "heads then tails", "tails then heads", "two tails"],
    },
    Randomiser {
        name: "Ten cards",
        outcomes: 10,
        action: "Shuffle cards from ace (1) to 10, and draw one in private.",
        faces: &[],
    },
    Randomiser {
        name: "A full deck",
        outcomes: 13,
        action: "Draw a card in private (ace is 1, jack 11, queen 12 and king 13).",
        faces: &[],
    },
    Randomiser {
        name: "100 cards",
        outcomes: 100,
        action: "Shuffle cards numbered 1 to 100, and draw one in private.",
        faces: &[],
    },
];

impl Randomiser {
    /// "1", "1 or 2", "3 to 6" or "heads", for zero-based `indices`.
    pub fn format_outcomes(&self, indices: Range<u32>) -> String {
        if let Some(faces) = self.faces.get(indices.start as usize..indices.end as usize) {
            return format_list(faces).replace(" and ", " or ");
        }
        let first = indices.start + 1;
        let last = indices.end;
        match indices.len() {
            1 => last.to_string(),
            2 => format!("{first} or {last}"),
            _ => format!("{first} to {last}"),
        }
    }

    /// The instructions for a forced-response design. The first outcomes force a yes, and the last a no.
    pub fn format_forced_instructions(&self, allocation: OutcomeAllocation) -> String {
        let mut text = format!(
            "{} On {}, say yes.",
            self.action,
            self.format_outcomes(0..allocation.forced_yes)
        );
        if allocation.forced_no > 0 {
            let indices = allocation.outcomes - allocation.forced_no..allocation.outcomes;
            text += &format!(" On {}, say no.", self.format_outcomes(indices));
        }
        text + " Otherwise, tell the truth."
    }
}
