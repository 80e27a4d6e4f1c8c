//! A design as a random choice among instructions, and its realisation with equally likely outcomes.

use std::ops::Range;

use crate::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};

/// A smaller probability is the rounding error of a subtraction.
const MIN_INSTRUCTION_PROBABILITY: f64 = 1e-12;
/// An allocation with a smaller error is exact but for rounding, as for 1/6 written to 15 digits in a link.
const ALLOCATION_TOLERANCE: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Instruction {
    AnswerTruthfully,
    AnswerOpposite,
    AnswerYes,
    AnswerNo,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WeightedInstruction {
    pub instruction: Instruction,
    pub probability: f64,
}

/// A distribution of instructions that has the response probabilities of a design.
#[derive(Debug, Clone, PartialEq)]
pub struct InstructionMixture {
    /// The instructions with a positive probability.
    pub components: Vec<WeightedInstruction>,
}

/// An instruction, and the zero-based outcomes that select it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InstructionRule {
    pub instruction: Instruction,
    pub outcomes: Range<u32>,
}

/// An approximation of a mixture by equally likely outcomes.
#[derive(Debug, Clone, PartialEq)]
pub struct InstructionAllocation {
    pub rules: Vec<InstructionRule>,
    /// The largest absolute error in the probability of an instruction.
    pub max_error: f64,
}

impl InstructionAllocation {
    pub fn is_exact(&self) -> bool {
        self.max_error < ALLOCATION_TOLERANCE
    }
}

impl InstructionMixture {
    pub fn new(design: &ConfiguredDesign) -> Self {
        let yes_if_trait = design.design.yes_if_trait().get();
        let yes_if_not = design.design.yes_if_not().get();
        let mut mixture = Self { components: Vec::new() };
        if matches!(design.template, DesignTemplate::Warner | DesignTemplate::Crosswise) {
            mixture.add_component(Instruction::AnswerTruthfully, yes_if_trait);
            mixture.add_component(Instruction::AnswerOpposite, yes_if_not);
            return mixture;
        }
        // The answer to an unrelated question is independent of the trait, so forced answers can replace it.
        let informative_instruction = if yes_if_trait > yes_if_not {
            Instruction::AnswerTruthfully
        } else {
            Instruction::AnswerOpposite
        };
        mixture.add_component(Instruction::AnswerYes, yes_if_trait.min(yes_if_not));
        mixture.add_component(informative_instruction, (yes_if_trait - yes_if_not).abs());
        mixture.add_component(Instruction::AnswerNo, 1.0 - yes_if_trait.max(yes_if_not));
        mixture
    }

    fn add_component(&mut self, instruction: Instruction, probability: f64) {
        if probability > MIN_INSTRUCTION_PROBABILITY {
            self.components.push(WeightedInstruction {
                instruction,
                probability,
            });
        }
    }

    pub fn contains(&self, instruction: Instruction) -> bool {
        self.components
            .iter()
            .any(|component| component.instruction == instruction)
    }

    /// Assigns `outcome_count` equally likely outcomes to the instructions, by rounding cumulative probabilities.
    pub fn allocate(&self, outcome_count: u32) -> InstructionAllocation {
        let mut rules = Vec::new();
        let mut max_error = 0.0_f64;
        let mut cumulative_probability = 0.0;
        let mut start = 0;
        for component in &self.components {
            cumulative_probability += component.probability;
            let end = (cumulative_probability * f64::from(outcome_count)).round() as u32;
            let outcomes = start..end;
            let realised_probability = outcomes.len() as f64 / f64::from(outcome_count);
            max_error = max_error.max((realised_probability - component.probability).abs());
            if !outcomes.is_empty() {
                rules.push(InstructionRule {
                    instruction: component.instruction,
                    outcomes,
                });
            }
            start = end;
        }
        InstructionAllocation { rules, max_error }
    }
}
