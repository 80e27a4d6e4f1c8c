//! Finds the input names of a link that its page does not know.

use super::error::CliError;
use crate::form::{FormState, find_nearest_name};
use crate::link::Link;

/// A form declares only the inputs that apply under its current choices. This generated list has the others too.
const TOOL_REFERENCE: &str = include_str!("../../docs/tools.md");
/// The UI reads this one on every page.
const VIEW_INPUT: &str = "view";
/// A page with a file declares these only if a column has more than two values, which no example has.
const OTHER_VALUE_INPUTS: [&str; 2] = ["no_means", "negative"];

fn list_documented_names(route: &str) -> impl Iterator<Item = &'static str> {
    let heading = format!("`#/{route}`");
    let section = TOOL_REFERENCE
        .split("\n## ")
        .find(|section| section.starts_with(&heading));
    section
        .unwrap_or_default()
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('`').next())
}

/// Fails at the first input of `link` that neither `form_state` declares nor the reference lists.
pub fn check_input_names(link: &Link, form_state: &FormState) -> Result<(), CliError> {
    let mut known_names: Vec<&str> = form_state.fields().map(|field| field.name.as_str()).collect();
    for name in list_documented_names(link.route()) {
        known_names.push(name);
    }
    if form_state.file_usage.is_some() {
        known_names.extend(OTHER_VALUE_INPUTS);
    }
    for (name, _) in link.inputs() {
        if name != VIEW_INPUT && !known_names.contains(&name) {
            return Err(CliError::UnknownInput {
                route: link.route().to_owned(),
                name: name.to_owned(),
                nearest: find_nearest_name(name, known_names).map(str::to_owned),
            });
        }
    }
    Ok(())
}
