//! The inputs that have one meaning on several pages. The tabs and the menu carry these, and no others.

use crate::analysis::rrt::design::DesignTemplate;
use crate::protocol::SharedGroup;

struct GroupDefinition {
    id: &'static str,
    names: &'static [&'static str],
    /// Whether `design` and its probabilities belong to the group, ahead of `names`.
    has_design: bool,
    members: &'static [GroupMember],
}

/// See [`SharedGroup`] for the fields.
struct GroupMember {
    route: &'static str,
    suffix: &'static str,
    describes_data: bool,
}

impl GroupMember {
    const fn new(route: &'static str) -> Self {
        Self {
            route,
            suffix: "",
            describes_data: false,
        }
    }

    const fn with_data(route: &'static str) -> Self {
        Self {
            describes_data: true,
            ..Self::new(route)
        }
    }
}

impl GroupDefinition {
    const fn new(id: &'static str, names: &'static [&'static str], members: &'static [GroupMember]) -> Self {
        Self {
            id,
            names,
            has_design: false,
            members,
        }
    }

    const fn with_design(self) -> Self {
        Self {
            has_design: true,
            ..self
        }
    }
}

const TEST: GroupMember = GroupMember::new("rrt/test");
const PLAN: GroupMember = GroupMember::new("rrt/plan");
const COMPARE: GroupMember = GroupMember::new("rrt/compare");
const SURVEY: GroupMember = GroupMember::new("rrt/survey");
const P_VALUE: GroupMember = GroupMember::new("evidence/p-value");
const ALPHA: GroupMember = GroupMember::new("evidence/alpha");
const ANOVA: GroupMember = GroupMember::new("evidence/anova");
const MEANS: GroupMember = GroupMember::new("evidence/means");
const PROPORTIONS: GroupMember = GroupMember::new("evidence/proportions");
const MODELS: GroupMember = GroupMember::new("evidence/models");
const RESULTS: GroupMember = GroupMember::new("evidence/results");
const CLASSIFIERS: &[GroupMember] = &[
    GroupMember::new("classifier/bootstrap"),
    GroupMember::new("classifier/seeds"),
];
const CLASSROOM: &[GroupMember] = &[GroupMember::with_data("class"), GroupMember::new("class/respond")];
/// On `rrt/compare` the shared design is design A, which the others are matched to.
const DESIGN_PAGES: &[GroupMember] = &[
    GroupMember::with_data(TEST.route),
    PLAN,
    GroupMember { suffix: "1", ..COMPARE },
    GroupMember::with_data(SURVEY.route),
];

const FORECAST_PAGES: &[GroupMember] = &[GroupMember::new(""), GroupMember::with_data("replication/result")];

const GROUPS: &[GroupDefinition] = &[
    GroupDefinition::new("printed result", &["result", "origin"], FORECAST_PAGES),
    GroupDefinition::new("survey design", &[], DESIGN_PAGES).with_design(),
    GroupDefinition::new("hypotheses", &["pi0", "alternative", "pi1"], &[TEST, PLAN, COMPARE]),
    GroupDefinition::new("significance level", &["alpha"], &[TEST, PLAN, COMPARE]),
    GroupDefinition::new("target power", &["power"], &[PLAN, COMPARE]),
    GroupDefinition::new("survey confidence level", &["confidence"], &[TEST, PLAN, SURVEY]),
    GroupDefinition::new("observed test", &["p", "n", "q"], &[P_VALUE, ALPHA]),
    GroupDefinition::new("prior", &["prior"], &[P_VALUE, MEANS, PROPORTIONS, MODELS, RESULTS]),
    GroupDefinition::new("null shape", &["xi0"], &[P_VALUE, PROPORTIONS]),
    GroupDefinition::new(
        "base level",
        &["alpha"],
        &[ALPHA, ANOVA, MEANS, PROPORTIONS, MODELS, RESULTS],
    ),
    GroupDefinition::new("confusion matrix", &["tn", "fp", "fn", "tp", "origin"], CLASSIFIERS),
    GroupDefinition::new("bootstrap confidence level", &["confidence"], CLASSIFIERS),
    GroupDefinition::new("resampling", &["fraction", "replicates", "sampler"], CLASSIFIERS),
    GroupDefinition::new("class question", &["question"], CLASSROOM),
    GroupDefinition::new("class design", &[], CLASSROOM).with_design(),
];

/// `design`, then each probability of any design.
pub(super) fn list_design_inputs() -> Vec<String> {
    let mut names = vec!["design".to_owned()];
    for parameter in DesignTemplate::ALL.iter().flat_map(|template| template.parameters()) {
        if !names.iter().any(|name| name == parameter.name) {
            names.push(parameter.name.to_owned());
        }
    }
    names
}

/// The groups that `route` is a member of.
pub fn list_groups(route: &str) -> Vec<SharedGroup> {
    let mut groups = Vec::new();
    for group in GROUPS {
        let Some(member) = group.members.iter().find(|member| member.route == route) else {
            continue;
        };
        let mut names = Vec::new();
        let mut common_choices = Vec::new();
        if group.has_design {
            names = list_design_inputs();
            common_choices.extend(DesignTemplate::ALL.iter().map(|template| template.id().to_owned()));
        }
        names.extend(group.names.iter().map(|&name| name.to_owned()));
        groups.push(SharedGroup {
            id: group.id.to_owned(),
            names,
            suffix: member.suffix.to_owned(),
            common_choices,
            describes_data: member.describes_data,
        });
    }
    groups
}
