//! The significance level that adapts to the sample size, and its comparison with a fixed level.

use crate::stats::evidence::Pbic;
use crate::stats::rrt::{Answers, ExactTest, Reproducibility};
use crate::stats::{Bounds, Level, LnProbability, Probability};

/// How the level of a test follows from the nominal α.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LevelRule {
    Fixed,
    /// The PBIC level for planning (Pérez, Pericchi and Vélez, eq. 8), capped at the nominal α.
    Adaptive,
}

impl LevelRule {
    pub fn compute_level(self, nominal_alpha: Level, sample_size: u64) -> Level {
        if self == Self::Fixed {
            return nominal_alpha;
        }
        let pbic = Pbic {
            q: 1,
            wald: 0.0,
            effective_size: sample_size as f64,
        };
        match pbic.bic_penalty().adaptive_level(nominal_alpha) {
            Ok(level) if level.get() < nominal_alpha.get() => Level::new_clamped(level.get()),
            _ => nominal_alpha,
        }
    }
}

/// What determines a rejection region.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RegionRule {
    ManualThreshold,
    Level { rule: LevelRule, alpha: Level },
}

/// The decision on the observed answers, and the probability that a repeat reaches it too.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RuleDecision {
    pub rejects: bool,
    pub rp: Bounds,
}

impl RuleDecision {
    pub fn new(reproducibility: &Reproducibility, yes_count: u64) -> Self {
        Self {
            rejects: reproducibility.original().rejects(yes_count),
            rp: reproducibility.at(yes_count),
        }
    }
}

/// The performance of one decision rule.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RuleEvaluation {
    pub rule: RegionRule,
    /// Whether the test uses this rule.
    pub is_selected: bool,
    pub power: LnProbability,
    /// `None` for a planned survey.
    pub decision: Option<RuleDecision>,
}

/// A survey to which several decision rules are applied.
pub(super) struct RuleComparison {
    /// The test at the nominal α.
    pub nominal_test: ExactTest,
    pub level_rule: LevelRule,
    pub has_manual_threshold: bool,
    /// The regions that the test uses.
    pub reproducibility: Reproducibility,
    pub alternative_prevalence: Probability,
    pub answers: Option<Answers>,
}

impl RuleComparison {
    /// Evaluates the manual threshold if there is one, then the fixed and the adaptive level.
    pub fn evaluate_rules(&self) -> Vec<RuleEvaluation> {
        let sample_size = self.reproducibility.original().n();
        let repeat_size = self.reproducibility.repeat().n();
        let mut evaluations = Vec::new();
        if self.has_manual_threshold {
            evaluations.push(self.evaluate_rule(RegionRule::ManualThreshold, &self.reproducibility));
        }
        for rule in [LevelRule::Fixed, LevelRule::Adaptive] {
            let alpha = rule.compute_level(self.nominal_test.alpha, sample_size);
            let test = ExactTest {
                alpha,
                ..self.nominal_test
            };
            let reproducibility = Reproducibility::new(test.region(sample_size), test.region(repeat_size));
            evaluations.push(self.evaluate_rule(RegionRule::Level { rule, alpha }, &reproducibility));
        }
        evaluations
    }

    fn evaluate_rule(&self, rule: RegionRule, reproducibility: &Reproducibility) -> RuleEvaluation {
        let is_selected = match rule {
            RegionRule::ManualThreshold => true,
            RegionRule::Level { rule, .. } => !self.has_manual_threshold && rule == self.level_rule,
        };
        RuleEvaluation {
            rule,
            is_selected,
            power: self
                .nominal_test
                .power(reproducibility.original(), self.alternative_prevalence),
            decision: self
                .answers
                .map(|answers| RuleDecision::new(reproducibility, answers.yes())),
        }
    }
}
