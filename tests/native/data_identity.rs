//! Links that name their data, options that belong to one file, row filters and column search.

use reprise::form::{FileStatus, search_columns};
use reprise::link::Link;
use reprise::protocol::FileSession;
use reprise::report::Block;
use reprise::runtime::Scheduler;

use crate::support::*;

const MODEL_LINK: &str = "evidence/models?response=y&kept=&entering=x";
const COHORT_A: &str = "y,x\n2,1\n4,2\n5,3\n";
const COHORT_B: &str = "y,x\n2,1\n4,2\n5,3\n9,4\n";
/// `y` has a suspected missing code.
const CODED_FILE: &str = "y,x\n1,1\n3,2\n2,3\n5,4\n4,5\n6,6\n999,7\n3,8\n5,9\n2,10\n4,11\n6,12\n";
const SURVEY_FILE: &str =
    "answer,site,fee\nyes,a,$500\nno,a,$500\nno,a,\"$1,200\"\nyes,b,$500\nyes,b,\"$1,200\"\nno,b,$500\nno,a,$500\n";
const SURVEY_LINK: &str = "rrt/survey?design=warner&gamma=0.8&answer=answer&yes_means=yes";

/// The UI thread's handling of links and files, around a real scheduler.
struct SimulatedTab {
    session: FileSession,
    scheduler: Scheduler,
    link: Link,
    result: RunResult,
}

impl SimulatedTab {
    fn new(link: &str) -> Self {
        let mut tab = Self {
            session: FileSession::default(),
            scheduler: create_scheduler(),
            link: Link::default(),
            result: run_link(link),
        };
        tab.open_link(link);
        tab
    }

    fn run_current_link(&mut self) {
        let run_link = self.session.build_run_link(&self.link);
        self.result = run_link_in(&mut self.scheduler, &run_link.to_string());
        self.link = self.session.record_form(&self.link, &self.result.form_state);
    }

    fn open_link(&mut self, link: &str) {
        self.session.unbind_link();
        self.link = Link::parse(link);
        self.run_current_link();
    }

    fn open_file(&mut self, text: &str) {
        self.link = self.session.open_file(self.link.clone(), &self.result.form_state);
        self.scheduler = create_scheduler_with_file(text);
        self.run_current_link();
    }

    fn set_input(&mut self, name: &str, text: &str) {
        self.link.set(name, text.to_owned());
        self.session.record_edit(name, &self.link);
        self.run_current_link();
    }

    fn accept_open_file(&mut self) {
        self.link = self.session.accept_open_file(&self.link, &self.result.form_state);
        self.run_current_link();
    }
}

fn describe_requirement(result: &RunResult) -> String {
    let usage = result.form_state.file_usage.as_ref().unwrap();
    usage.describe_requirement().unwrap()
}

fn find_counts_link(result: &RunResult) -> Option<String> {
    let notes = result.report().blocks.iter().filter_map(Block::as_note);
    let mut actions = notes.filter_map(|note| note.action.as_ref());
    let action = actions.find(|action| action.label == "Open with counts only")?;
    Some(action.link.to_string())
}

#[test]
fn a_link_gives_a_result_only_for_the_data_that_it_names() {
    let form_state = run_link_with_file(MODEL_LINK, COHORT_A).form_state;
    let link = form_state.link("evidence/models").to_string();
    run_link_with_file(&link, "y;x\r\n2;1\r\n4;2\r\n5;3\r\n").assert_values(&[("f", "27.00")]);

    let mismatch = run_link_with_file(&link, COHORT_B);
    assert!(mismatch.report.is_none());
    assert!(describe_requirement(&mismatch).contains("The open file has 4 rows"));
    let edited = run_link_with_file(&link, COHORT_A.replace('5', "6"));
    assert!(describe_requirement(&edited).contains("as many rows, but other contents"));
    assert!(describe_requirement(&run_link(&link)).contains("with 3 rows and the columns “y” and “x”"));
}

#[test]
fn a_links_options_apply_to_its_first_file_only() {
    let mut tab = SimulatedTab::new(&format!("{MODEL_LINK}&missing=9"));
    tab.open_file(COHORT_B);
    tab.result.assert_values(&[("n_used", "3")]);
    tab.open_file(COHORT_B);
    tab.result.assert_values(&[("n_used", "4")]);
}

#[test]
fn a_link_that_fails_on_the_open_file_keeps_its_options_for_the_next() {
    let mut tab = SimulatedTab::new(SURVEY_LINK);
    tab.open_file(SURVEY_FILE);
    tab.open_link(&format!("{MODEL_LINK}&missing=9"));
    tab.open_file(COHORT_B);
    tab.result.assert_values(&[("n_used", "3")]);
}

#[test]
fn an_answer_about_a_column_follows_its_file_and_no_other() {
    let mut tab = SimulatedTab::new(MODEL_LINK);
    tab.open_file(CODED_FILE);
    tab.set_input("codes:y", "missing");
    tab.open_link("evidence/models?response=x&kept=&entering=y");
    tab.result.assert_values(&[("n_used", "11")]);
    assert_eq!(tab.link.get("codes:y"), Some("missing"));
    tab.open_file(&CODED_FILE.replace("6,12", "5,12"));
    tab.result.assert_field_error("codes:y", "999");
}

#[test]
fn accepting_other_data_drops_the_options_of_the_original() {
    let mut original_tab = SimulatedTab::new(&format!("{MODEL_LINK}&missing=4&codes:y=missing"));
    original_tab.open_file(CODED_FILE);
    let mut tab = SimulatedTab::new(&original_tab.link.to_string());
    assert_eq!(tab.result.form_state.get_file_status(), Some(&FileStatus::Absent));
    tab.open_file(COHORT_B);
    assert!(tab.result.report.is_none());
    tab.accept_open_file();
    tab.result.assert_values(&[("n_used", "4")]);
    assert_eq!(tab.link.get("codes:y"), None);
}

#[test]
fn changing_the_header_row_is_no_mismatch_and_back_restores_the_earlier_reading() {
    let mut tab = SimulatedTab::new(MODEL_LINK);
    tab.open_file("y,x\n2,1\n4,2\n5,3\n9,4\n");
    let earlier_link = tab.link.to_string();
    tab.set_input("header", "0");
    assert!(matches!(
        tab.result.form_state.get_file_status(),
        Some(FileStatus::Loaded { .. })
    ));
    tab.open_link(&earlier_link);
    tab.result.assert_values(&[("n_used", "4")]);
}

#[test]
fn a_link_from_a_pasted_text_does_not_show_the_example() {
    run_link("evidence/results?source=text&data=text").assert_field_error("source", "Paste the text again");
}

#[test]
fn every_row_filter_applies_and_a_currency_value_matches_as_written() {
    for fee in ["500", "$500"] {
        run_link_with_file(
            &format!("{SURVEY_LINK}&only=site&is=a&only2=fee&is2={fee}"),
            SURVEY_FILE,
        )
        .assert_values(&[("n_used", "3")]);
    }
    run_link_with_file(&format!("{SURVEY_LINK}&only3=fee&is3=$1,200"), SURVEY_FILE).assert_values(&[("n_used", "2")]);
}

#[test]
fn the_counts_link_gives_the_same_estimate_without_the_file() {
    for inputs in [
        "",
        "&group=site&confidence=0.9",
        "&group=site&design=lie-detector&gamma1=0.1&gamma2=0.9",
    ] {
        let from_file = run_link_with_file(&format!("{SURVEY_LINK}{inputs}"), SURVEY_FILE);
        let from_counts = run_link(&find_counts_link(&from_file).unwrap());
        assert_eq!(from_counts.get("estimate"), from_file.get("estimate"), "{inputs}");
        // A maximum on the boundary has neither, from the file or from the counts.
        for key in ["se", "ci_high"] {
            assert_eq!(
                from_counts.keys().get(key),
                from_file.keys().get(key),
                "{key} with {inputs}"
            );
        }
    }
    assert_eq!(
        find_counts_link(&run_link("rrt/survey?source=example&covariates=")),
        None
    );
}

#[test]
fn the_correction_removes_only_the_unknown_columns() {
    let result = run_link_with_file("evidence/models?response=y&entering=age,x,sex", COHORT_A);
    let field = result
        .form_state
        .fields()
        .find(|field| field.name == "entering")
        .unwrap();
    assert_eq!(field.correction.as_ref().unwrap().value, "x");
}

#[test]
fn search_ranks_names_before_labels() {
    let create_column = |name: &str, label: &str| reprise::form::ColumnDescription {
        name: name.to_owned(),
        label: label.to_owned(),
    };
    let columns = [
        create_column("q7", "Age at first job"),
        create_column("age_group", ""),
        create_column("AGE", ""),
        create_column("sex", ""),
    ];
    let search_names = |query| Vec::from_iter(search_columns(&columns, query).into_iter().map(|column| column.name));
    assert_eq!(search_names("age"), ["AGE", "age_group", "q7"]);
    assert_eq!(search_names("job first"), ["q7"]);
}
