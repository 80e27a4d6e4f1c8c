//! The instructions on a student's phone and on a printed slip.

use reprise::report::{Block, Classroom};

use crate::support::*;

struct DesignCase {
    design: &'static str,
    yes_if_trait: f64,
    yes_if_not: f64,
    /// The allowed error of a slip, whose dice may only approximate the design.
    slip_tolerance: f64,
}

impl DesignCase {
    const fn new(design: &'static str, yes_if_trait: f64, yes_if_not: f64, slip_tolerance: f64) -> Self {
        Self {
            design,
            yes_if_trait,
            yes_if_not,
            slip_tolerance,
        }
    }
}

const CASES: [DesignCase; 8] = [
    DesignCase::new("forced", 5.0 / 6.0, 1.0 / 6.0, 0.0),
    DesignCase::new("forced&forced_yes=1/12&forced_no=1/4", 0.75, 1.0 / 12.0, 0.0),
    DesignCase::new("greenberg&gamma=0.7&pi_b=0.3", 0.79, 0.09, 0.005),
    DesignCase::new("warner&gamma=2/3", 2.0 / 3.0, 1.0 / 3.0, 0.0),
    DesignCase::new("mangat&gamma=0.7", 1.0, 0.3, 0.005),
    DesignCase::new("kuk", 0.8, 0.2, 0.005),
    DesignCase::new("custom&yes_if_trait=1/6&yes_if_not=1/2", 1.0 / 6.0, 0.5, 0.0),
    DesignCase::new("direct", 1.0, 0.0, 0.0),
];

const ROUNDING_TOLERANCE: f64 = 1e-12;

/// The probabilities of a raised hand for students who follow the instructions as worded.
#[derive(Debug, Default)]
struct RaisedHandProbabilities {
    if_trait: f64,
    if_not: f64,
}

impl RaisedHandProbabilities {
    fn add_instruction(&mut self, text: &str, probability: f64) {
        let is_unconditional = text.contains("Raise your hand, whatever");
        if is_unconditional || text.contains("answer is yes") {
            self.if_trait += probability;
        }
        if is_unconditional || text.contains("answer is no") {
            self.if_not += probability;
        }
    }

    #[track_caller]
    fn assert_matches(&self, case: &DesignCase, tolerance: f64) {
        assert!(
            (self.if_trait - case.yes_if_trait).abs() < tolerance,
            "{}: {self:?}",
            case.design
        );
        assert!(
            (self.if_not - case.yes_if_not).abs() < tolerance,
            "{}: {self:?}",
            case.design
        );
    }
}

fn get_blocks(case: &DesignCase) -> Vec<Block> {
    run_link(&format!("class/respond?design={}", case.design))
        .report()
        .blocks
        .clone()
}

/// The probability of outcomes worded as on a slip, such as "heads", "1 or 2" or "11 to 36".
fn compute_outcome_probability(outcomes: &str) -> f64 {
    let numbers: Vec<u32> = outcomes.split(' ').filter_map(|word| word.parse().ok()).collect();
    if numbers.is_empty() {
        return outcomes.split(" or ").count() as f64 / 2.0;
    }
    let first = numbers[0];
    let last = numbers[numbers.len() - 1];
    let is_roll_sequence = |number: &u32| number.to_string().bytes().all(|digit| (b'1'..=b'6').contains(&digit));
    let roll_count = first.to_string().len() as i32;
    (first..=last).filter(is_roll_sequence).count() as f64 / 6_f64.powi(roll_count)
}

#[test]
fn the_phone_realises_each_design() {
    for case in &CASES {
        let blocks = get_blocks(case);
        let [Block::Classroom(Classroom::Die(outcomes)), _] = &blocks[..] else {
            panic!("expected a die and one more block in {blocks:?}")
        };
        let mut probabilities = RaisedHandProbabilities::default();
        for outcome in outcomes {
            probabilities.add_instruction(&outcome.text, outcome.probability);
        }
        probabilities.assert_matches(case, ROUNDING_TOLERANCE);
    }
}

#[test]
fn the_slip_realises_each_design() {
    for case in &CASES {
        let blocks = get_blocks(case);
        let [_, Block::Classroom(Classroom::Slips { lines, .. })] = &blocks[..] else {
            panic!("expected slips as the second block of {blocks:?}")
        };
        let mut probabilities = RaisedHandProbabilities::default();
        for line in &lines[1..] {
            let (outcomes, text) = line.strip_prefix("On ").unwrap().split_once(": ").unwrap();
            probabilities.add_instruction(text, compute_outcome_probability(outcomes));
        }
        probabilities.assert_matches(case, case.slip_tolerance + ROUNDING_TOLERANCE);
    }
}

#[test]
fn the_explanation_states_which_answers_are_protected() {
    run_link("class/respond?design=mangat").assert_text_contains("a lowered one shows your true answer");
    run_link("class/respond?design=warner").assert_text_contains("no hand proves anything");
}

#[test]
fn crosswise_and_triangular_use_two_statements_with_the_design_rate() {
    for (design, expected) in [
        ("crosswise", "months January to March."),
        ("crosswise", "true for 25% of people (3 of 12 months)"),
        ("crosswise", "(both true or both false), raise your hand"),
        ("crosswise&gamma=0.2", "from 00 to 99, are below 20."),
        ("crosswise&gamma=0.123", "That number is below 0.123."),
        ("triangular&pi_b=1/3", "months January to April."),
        ("triangular", "at least one of A and B is true, raise your hand"),
    ] {
        let result = run_link(&format!("class/respond?design={design}"));
        assert!(
            format!("{:?}", result.report()).contains(expected),
            "{design}: no “{expected}”"
        );
        let is_die = |block: &Block| matches!(block, Block::Classroom(Classroom::Die(_)));
        assert!(!result.report().blocks.iter().any(is_die), "{design}");
    }
    run_link("class?design=crosswise").assert_text_contains("read the two statements");
}
