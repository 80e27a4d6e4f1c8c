//! The inputs that the tabs and the menu carry from page to page.

use std::collections::BTreeSet;

use reprise::form::{Control, FormState};
use reprise::link::Link;
use reprise::protocol::SharedInputs;
use reprise::tools::list_tool_metadata;

use crate::support::run_link;

fn list_shared_inputs() -> Vec<SharedInputs> {
    list_tool_metadata()
        .into_iter()
        .map(|tool| tool.shared_inputs)
        .collect()
}

fn find_shared_inputs(route: &str) -> SharedInputs {
    list_shared_inputs()
        .into_iter()
        .find(|inputs| inputs.route == route)
        .unwrap()
}

/// The link from `source` to `target_route`, whose last visit ended on `previous`.
fn build_link(source: &str, target_route: &str, previous: Option<&str>) -> Link {
    let source_link = Link::parse(source);
    let values = find_shared_inputs(source_link.route()).read_shared_values(&source_link, &run_link(source).form_state);
    let target = find_shared_inputs(target_route);
    let previous_link = previous.map(|link| target.add_shared_defaults(&Link::parse(link), &run_link(link).form_state));
    target.build_link(&values, previous_link)
}

fn list_names(form_state: &FormState) -> Vec<String> {
    form_state.fields().map(|field| field.name.clone()).collect()
}

/// The names that `route` reads by default, and under each other choice until all of `expected_names` are found.
fn collect_read_names(route: &str, expected_names: &BTreeSet<String>) -> BTreeSet<String> {
    let form_state = run_link(route).form_state;
    let mut names = BTreeSet::from_iter(list_names(&form_state));
    for field in form_state.fields() {
        let Control::Select(options) = &field.control else {
            continue;
        };
        for value in options.iter().map(|option| &option.value) {
            if names.is_superset(expected_names) {
                return names;
            }
            names.extend(list_names(
                &run_link(&Link::new(route).with(&field.name, value).to_string()).form_state,
            ));
        }
    }
    names
}

#[test]
fn each_carried_name_is_read_by_every_page_that_shares_it() {
    let all_inputs = list_shared_inputs();
    for inputs in all_inputs.iter().filter(|inputs| !inputs.groups.is_empty()) {
        let mut expected_names = BTreeSet::new();
        for group in &inputs.groups {
            expected_names.extend(group.names.iter().map(|name| group.add_suffix(name)));
            let all_groups = all_inputs.iter().flat_map(|other| &other.groups);
            assert!(
                all_groups.filter(|other| other.id == group.id).count() > 1,
                "{} has one member",
                group.id
            );
        }
        let read_names = collect_read_names(&inputs.route, &expected_names);
        let unread_names: Vec<_> = expected_names.difference(&read_names).collect();
        assert!(
            unread_names.is_empty(),
            "{} does not read {unread_names:?}",
            inputs.route
        );
    }
}

#[test]
fn links_carry_shared_inputs_and_no_others() {
    let cases = [
        (
            "rrt/test?design=warner&gamma=0.8&n=50&yes=20&pi0=0.2&pi1=0.3",
            "rrt/plan?design=warner&gamma=0.8&pi0=0.2&alternative=greater&pi1=0.3&alpha=0.05&confidence=0.95",
        ),
        (
            "rrt/test?design=direct&pi0=0.2&pi1=0.3&alpha=0.01",
            "rrt/compare?design1=direct&pi0=0.2&alternative=greater&pi1=0.3&alpha=0.01",
        ),
        (
            "evidence/proportions?prior=0.9&xi0=1.2&alpha=0.01",
            "evidence/p-value?prior=0.9&xi0=1.2",
        ),
        (
            "evidence/proportions?n1=30&prior=0.9&alpha=0.01",
            "evidence/means?prior=0.9&alpha=0.01",
        ),
        ("evidence/p-value?p=0.01&n=40&c=2", "evidence/alpha?p=0.01&n=40&q=1"),
        (
            "class?question=Why&design=direct&n=20&yes=5",
            "class/respond?question=Why&design=direct",
        ),
        // A level for a survey is not the base of an adaptive level.
        ("rrt/test?alpha=0.01", "evidence/alpha"),
        // No p-value was given, the design is unknown to the target, and the prior is invalid.
        ("evidence/alpha?n=40", "evidence/p-value"),
        ("rrt/survey?source=counts&design=lie-detector", "rrt/compare"),
        ("evidence/p-value?prior=2", "evidence/means"),
    ];
    for (source, expected) in cases {
        let expected_link = Link::parse(expected);
        assert_eq!(
            build_link(source, expected_link.route(), None),
            expected_link,
            "from {source}"
        );
    }
}

#[test]
fn previous_count_is_kept_only_under_its_own_question_and_design() {
    let previous = Some("class?question=Why&n=20&yes=5");
    assert_eq!(
        build_link("class/respond?question=Why", "class", previous).get("yes"),
        Some("5")
    );
    assert_eq!(
        build_link("class/respond?question=How", "class", previous).get("yes"),
        None
    );
    assert_eq!(
        build_link("class/respond?question=Why&forced_no=0", "class", previous).get("yes"),
        None
    );
}

#[test]
fn previous_inputs_are_kept_under_a_new_prior() {
    let link = build_link(
        "evidence/p-value?prior=0.9",
        "evidence/means",
        Some("evidence/means?mean1=12&prior=0.2"),
    );
    assert_eq!((link.get("mean1"), link.get("prior")), (Some("12"), Some("0.9")));
}
