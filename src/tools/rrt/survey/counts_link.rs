//! A link that gives a file's result from its counts, and so needs no file.

use super::answers::MAX_TYPED_GROUP_COUNT;
use crate::analysis::rrt::survey::tally::AnswerTally;
use crate::form::Form;
use crate::link::Link;
use crate::report::Report;
use crate::stats::rrt::Answers;
use crate::tools::data::DataInput;
use crate::tools::shared_inputs::list_design_inputs;

/// The inputs, besides those of a one-group design, that apply to typed counts too.
const SETTING_INPUTS: [&str; 4] = ["gamma1", "gamma2", "confidence", "pi0"];

/// Adds the link to `report`, if typed counts can express the whole analysis.
pub fn offer_counts_link(form: &Form, data: &DataInput<'_>, tally: &AnswerTally, report: &mut Report) {
    let fits_typed_groups = tally.ungrouped.is_none() && tally.groups.len() as u64 <= MAX_TYPED_GROUP_COUNT;
    if fits_typed_groups && uses_only_tallied_columns(form) {
        data.add_counts_link(report, build_counts_link(form, tally));
    }
}

/// Whether every selected column is the answer, the group or a row filter.
fn uses_only_tallied_columns(form: &Form) -> bool {
    form.state()
        .fields()
        .filter(|field| field.selects_columns && !field.text.trim().is_empty())
        .all(|field| field.name == "answer" || field.name == "group" || field.name.starts_with("only"))
}

fn build_counts_link(form: &Form, tally: &AnswerTally) -> Link {
    let design_inputs = list_design_inputs();
    let is_setting = |name: &str| SETTING_INPUTS.contains(&name) || design_inputs.iter().any(|input| input == name);
    let mut groups: Vec<Answers> = tally.groups.iter().map(|group| group.answers).collect();
    if groups.is_empty() {
        groups.push(tally.overall);
    }
    let mut link = form
        .link_to("rrt/survey", is_setting)
        .with("source", "counts")
        .with("groups", groups.len());
    for (index, answers) in groups.iter().enumerate() {
        let suffix = if index == 0 {
            String::new()
        } else {
            (index + 1).to_string()
        };
        link = link
            .with(&format!("n{suffix}"), answers.total())
            .with(&format!("yes{suffix}"), answers.yes());
    }
    link
}
