//! The link values, labels and respondent procedures of the design templates.

use crate::analysis::rrt::design::DesignTemplate;

/// The field for one setting of a template.
pub struct DesignParameter {
    pub name: &'static str,
    pub label: &'static str,
    pub default: &'static str,
}

impl DesignParameter {
    const fn new(name: &'static str, label: &'static str, default: &'static str) -> Self {
        Self { name, label, default }
    }

    /// The symbol that ends the label.
    pub fn symbol(&self) -> &'static str {
        self.label.rsplit(", ").next().unwrap_or_default()
    }
}

impl DesignTemplate {
    /// The value of the `design` input.
    pub fn id(self) -> &'static str {
        self.text().id
    }

    pub fn name(self) -> &'static str {
        self.text().name
    }

    /// The name without its parenthesised explanation.
    pub fn short_name(self) -> &'static str {
        self.name().split(" (").next().unwrap_or_default()
    }

    /// One field per setting, in the order of the settings.
    pub fn parameters(self) -> &'static [DesignParameter] {
        self.text().parameters
    }

    /// What a respondent does. `{0}` and `{1}` are placeholders for the settings.
    pub(super) fn procedure(self) -> &'static str {
        self.text().procedure
    }

    fn text(self) -> &'static TemplateText {
        match self {
            Self::Greenberg => &GREENBERG,
            Self::Forced => &FORCED,
            Self::Warner => &WARNER,
            Self::Crosswise => &CROSSWISE,
            Self::Triangular => &TRIANGULAR,
            Self::Mangat => &MANGAT,
            Self::Kuk => &KUK,
            Self::Direct => &DIRECT,
            Self::Custom => &CUSTOM,
        }
    }
}

struct TemplateText {
    id: &'static str,
    name: &'static str,
    parameters: &'static [DesignParameter],
    procedure: &'static str,
}

const GREENBERG: TemplateText = TemplateText {
    id: "greenberg",
    name: "Greenberg (unrelated question)",
    parameters: &[
        DesignParameter::new("gamma", "Probability of the sensitive question, γ", "0.7"),
        DesignParameter::new("pi_b", "Yes rate of the unrelated question, πB", "0.3"),
    ],
    procedure: "In private, a device gives {0} of people the sensitive question. The rest answer an unrelated one, \
                    to which {1} say yes.",
};

const FORCED: TemplateText = TemplateText {
    id: "forced",
    name: "Forced response",
    parameters: &[
        DesignParameter::new("forced_yes", "Probability of a forced yes, γ₁", "1/6"),
        DesignParameter::new("forced_no", "Probability of a forced no, γ₂", "1/6"),
    ],
    procedure: "In private, a device tells {0} of people to say yes and {1} to say no. The rest tell the truth.",
};

const WARNER: TemplateText = TemplateText {
    id: "warner",
    name: "Warner (mirrored question)",
    parameters: &[DesignParameter::new(
        "gamma",
        "Probability of the sensitive statement, γ",
        "0.7",
    )],
    procedure: "In private, a device gives {0} of people “I have the trait” and the rest “I do not”. \
                    Each says whether that is true.",
};

const CROSSWISE: TemplateText = TemplateText {
    id: "crosswise",
    name: "Crosswise",
    parameters: &[DesignParameter::new(
        "gamma",
        "Yes rate of the unrelated question, γ",
        "0.25",
    )],
    procedure: "People also think of an unrelated question, true for {0} of them, and say only whether their two \
                    answers are the same. “The same” counts as yes.",
};

const TRIANGULAR: TemplateText = TemplateText {
    id: "triangular",
    name: "Triangular",
    parameters: &[DesignParameter::new(
        "pi_b",
        "Yes rate of the unrelated question, πB",
        "0.25",
    )],
    procedure: "People also think of an unrelated question, true for {0} of them, and say yes if either answer \
                    is yes.",
};

const MANGAT: TemplateText = TemplateText {
    id: "mangat",
    name: "Mangat",
    parameters: &[DesignParameter::new("gamma", "Probability of a truthful no, γ", "0.7")],
    procedure: "People with the trait say yes. In private, a device lets {0} of the others say no, and tells \
                    the rest to say yes.",
};

const KUK: TemplateText = TemplateText {
    id: "kuk",
    name: "Kuk (two decks)",
    parameters: &[
        DesignParameter::new("red_if_trait", "Red cards in the trait deck, θ₁", "0.8"),
        DesignParameter::new("red_if_not", "Red cards in the other deck, θ₂", "0.2"),
    ],
    procedure: "In private, people with the trait draw from a deck that is {0} red, the others from one that is \
                    {1} red. Each names only the colour. Red counts as yes.",
};

const DIRECT: TemplateText = TemplateText {
    id: "direct",
    name: "Direct question",
    parameters: &[],
    procedure: "Everybody answers the real question, with no protection.",
};

const CUSTOM: TemplateText = TemplateText {
    id: "custom",
    name: "Custom pair",
    parameters: &[
        DesignParameter::new("yes_if_trait", "P(yes) with the trait, a", "0.8"),
        DesignParameter::new("yes_if_not", "P(yes) without it, b", "0.2"),
    ],
    procedure: "Any device that makes {0} of people with the trait say yes, and {1} of the others.",
};
