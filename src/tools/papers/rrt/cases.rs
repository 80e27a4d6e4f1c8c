//! The settings of the paper's examples and tables.

use super::published;
use crate::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};
use crate::analysis::rrt::hypotheses::Hypotheses;
use crate::link::Link;
use crate::stats::rrt::{Mrp, Plan, RejectionRegion, Reproducibility};
use crate::stats::{Alternative, Level, Probability};
use crate::tools::papers::comparison::parse_published;

pub const EXAMPLE_SIZE: u64 = 30;
pub const TARGET_POWER: Level = Level::NINETY_PERCENT;
pub const EARLY_REJECTION: &str = "The table rejects one count earlier than eq. 34 allows, so its size exceeds α.";
const ALTERNATIVE_PREVALENCE: f64 = 0.9;

#[derive(Clone, Copy)]
pub enum TrueHypothesis {
    Null,
    Alternative,
}

/// One setting of the paper: always a right-sided test, with π₁ = 0.9.
pub struct PaperCase {
    pub design: ConfiguredDesign,
    pub hypotheses: Hypotheses,
    pub plan: Plan,
    /// Opens `rrt/test` on this setting.
    pub link: Link,
}

impl PaperCase {
    fn new(template: DesignTemplate, settings: &[f64], null_prevalence: f64, alpha: f64) -> Self {
        let settings = settings.iter().copied().map(Probability::new_clamped).collect();
        let design = ConfiguredDesign::new(template, settings).expect("the paper's designs are informative");
        let hypotheses = Hypotheses {
            null_prevalence: Probability::new_clamped(null_prevalence),
            alternative_prevalence: Probability::new_clamped(ALTERNATIVE_PREVALENCE),
            alternative: Alternative::Greater,
            alpha: Level::new_clamped(alpha),
        };
        let plan = Plan::new(hypotheses.create_test(design.design), hypotheses.alternative_prevalence)
            .expect("0.9 is above each of the paper's null prevalences");
        let link = design
            .add_to_link(Link::new("rrt/test"))
            .with("pi0", null_prevalence)
            .with("pi1", ALTERNATIVE_PREVALENCE)
            .with("alpha", alpha);
        Self {
            design,
            hypotheses,
            plan,
            link,
        }
    }

    pub fn get_yes_probability(&self, hypothesis: TrueHypothesis) -> Probability {
        self.plan.yes_probabilities()[hypothesis as usize]
    }

    /// The smallest count that rejects H₀ by eq. 34.
    pub fn compute_threshold(&self, n: u64) -> u64 {
        self.plan.test().region(n).acceptance_region().end
    }

    /// The threshold of the paper's tables, which reject from the 1 − α quantile itself.
    pub fn compute_published_threshold(&self, n: u64) -> u64 {
        self.compute_threshold(n) - 1
    }

    pub fn compute_published_region(&self, n: u64) -> RejectionRegion {
        RejectionRegion::new(n, None, Some(self.compute_published_threshold(n)))
    }

    /// The lower AUMRP as Tables 7 to 10 compute it.
    pub fn compute_published_aumrp(&self, n: u64, hypothesis: TrueHypothesis) -> f64 {
        let reproducibility = Reproducibility::of(self.compute_published_region(n));
        Mrp::new(&reproducibility, self.get_yes_probability(hypothesis))
            .area()
            .lower
    }

    /// The sample size of eq. 46, with no continuity correction.
    pub fn compute_normal_size(&self) -> u64 {
        self.plan.approximate_sizes(TARGET_POWER)[0]
    }

    /// The sample size of eq. 48, with the continuity correction.
    pub fn compute_corrected_size(&self) -> u64 {
        self.plan.approximate_sizes(TARGET_POWER)[1]
    }

    pub fn build_link(&self, n: u64) -> Link {
        self.link.clone().with("n", n)
    }

    /// The link to the test with the published threshold.
    pub fn build_published_link(&self, n: u64) -> Link {
        self.build_link(n)
            .with("threshold", self.compute_published_threshold(n))
    }
}

/// Example 1.
pub fn create_greenberg_example(alpha: f64) -> PaperCase {
    PaperCase::new(DesignTemplate::Greenberg, &[0.7, 0.3], 0.7, alpha)
}

/// Example 2.
pub fn create_forced_example(alpha: f64) -> PaperCase {
    PaperCase::new(DesignTemplate::Forced, &[0.1, 0.15], 0.7, alpha)
}

/// The tables of sample sizes. Each varies one input over its columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlanTable {
    Table7,
    Table8,
    Table9,
    Table10,
}

pub struct PlanColumn {
    pub case: PaperCase,
    /// The published sample size.
    pub size: u64,
    /// The published cells, starting with the varied input and the sample size.
    pub cells: Vec<&'static str>,
}

impl PlanTable {
    pub const ALL: [Self; 4] = [Self::Table7, Self::Table8, Self::Table9, Self::Table10];

    /// Whether it varies π₀, and so lists a variance in place of the threshold and P₁.
    pub fn varies_null_prevalence(self) -> bool {
        matches!(self, Self::Table9 | Self::Table10)
    }

    fn create_case(self, varied_value: f64) -> PaperCase {
        match self {
            Self::Table7 => PaperCase::new(DesignTemplate::Greenberg, &[0.7, varied_value], 0.7, 0.05),
            Self::Table8 => PaperCase::new(DesignTemplate::Forced, &[varied_value, 0.1], 0.7, 0.05),
            Self::Table9 => PaperCase::new(DesignTemplate::Greenberg, &[0.5554, 0.4], varied_value, 0.05),
            Self::Table10 => PaperCase::new(DesignTemplate::Forced, &[0.20829, 0.1], varied_value, 0.05),
        }
    }

    pub fn list_columns(self) -> Vec<PlanColumn> {
        let cells: Vec<&str> = published::PLANS[self as usize].split_whitespace().collect();
        let row_count = if self.varies_null_prevalence() { 7 } else { 8 };
        let create_column = |cells: &[&'static str]| PlanColumn {
            case: self.create_case(parse_published(cells[0])),
            size: parse_published(cells[1]) as u64,
            cells: cells.to_vec(),
        };
        cells.chunks(row_count).map(create_column).collect()
    }
}
