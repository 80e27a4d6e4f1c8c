//! The named randomised-response designs, and the response probabilities that their settings give.

use crate::stats::rrt::Design;
use crate::stats::{Error, Probability};

/// A named family of designs. Each variant lists its settings in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DesignTemplate {
    /// P(sensitive question), and P(yes) to the unrelated question.
    Greenberg,
    /// P(forced yes), and P(forced no).
    Forced,
    /// P(sensitive statement).
    Warner,
    /// P(yes) to the unrelated question.
    Crosswise,
    /// P(yes) to the unrelated question.
    Triangular,
    /// P(no | no trait).
    Mangat,
    /// The proportions of red cards in the deck for the trait, and in the other deck.
    Kuk,
    /// No settings.
    Direct,
    /// P(yes | trait), and P(yes | no trait).
    Custom,
}

impl DesignTemplate {
    pub const ALL: [Self; 9] = [
        Self::Greenberg,
        Self::Forced,
        Self::Warner,
        Self::Crosswise,
        Self::Triangular,
        Self::Mangat,
        Self::Kuk,
        Self::Direct,
        Self::Custom,
    ];

    fn build_design(self, settings: &[Probability]) -> Result<Design, Error> {
        match self {
            Self::Greenberg => Design::greenberg(settings[0], settings[1]),
            Self::Forced => Design::forced(settings[0], settings[1]),
            Self::Warner | Self::Crosswise => Design::warner(settings[0]),
            Self::Triangular => Design::new(Probability::ONE, settings[0]),
            Self::Mangat => Design::new(Probability::ONE, settings[0].complement()),
            Self::Kuk | Self::Custom => Design::new(settings[0], settings[1]),
            Self::Direct => Ok(Design::DIRECT),
        }
    }
}

/// A template, its settings, and the design that they give.
#[derive(Debug, Clone, PartialEq)]
pub struct ConfiguredDesign {
    pub template: DesignTemplate,
    pub settings: Vec<Probability>,
    pub design: Design,
}

impl ConfiguredDesign {
    /// # Errors
    /// If `settings` give no valid design.
    ///
    /// # Panics
    /// If `settings` has fewer values than `template` requires.
    pub fn new(template: DesignTemplate, settings: Vec<Probability>) -> Result<Self, Error> {
        Ok(Self {
            template,
            design: template.build_design(&settings)?,
            settings,
        })
    }

    /// The same template, with the setting at `index` replaced.
    ///
    /// # Errors
    /// If the new settings give no valid design.
    pub fn with_setting(&self, index: usize, setting: Probability) -> Result<Self, Error> {
        let mut settings = self.settings.clone();
        settings[index] = setting;
        Self::new(self.template, settings)
    }
}
