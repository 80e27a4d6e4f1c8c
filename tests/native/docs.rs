//! docs/tools.md is generated from the catalogue. `REPRISE_WRITE=1` regenerates it.

use std::collections::VecDeque;
use std::fmt::{self, Write};
use std::path::Path;

use reprise::form::{Control, FieldState, SelectOption};
use reprise::link::Link;
use reprise::runtime::Tool;
use reprise::tools::CATALOGUE;

use crate::support::*;

const INTRODUCTION: &str = "# Tools and their link parameters

This page is written from the catalogue, and a test keeps it so. [links.md](links.md) has the rules of links, and
[data-files.md](data-files.md) the inputs that concern a file. Some inputs appear only with certain choices. A default
or a range may follow another input, as `pi1` follows `pi0` and `threshold` ends at `n`; one case is shown.
";

const DOCUMENT_PATH: &str = "docs/tools.md";

/// One row of a tool's table of inputs.
struct InputDescription {
    name: String,
    label: String,
    accepted_values: String,
    default: String,
}

/// The inputs and result keys of one tool, in order of first appearance.
#[derive(Default)]
struct ToolInterface {
    inputs: Vec<InputDescription>,
    keys: Vec<String>,
}

/// Whether `option` comes from the user's data, where the link value is also the label.
fn is_column_option(option: &SelectOption) -> bool {
    option.value == option.label
}

fn describe_accepted_values(link: &Link, field: &FieldState) -> String {
    let is_yes_value = link.route() == "rrt/survey" && field.name == "yes_means";
    if is_yes_value
        || field.name.contains("positive")
        || ["group1", "group2"].contains(&field.name.as_str())
        || field.name.starts_with("reference:")
    {
        return "a value of the column".to_owned();
    }
    match &field.control {
        Control::Select(options) if field.selects_columns || options.iter().all(is_column_option) => {
            "a column".to_owned()
        }
        Control::Select(options) => {
            let values: Vec<String> = options.iter().map(|option| format!("`{}`", option.value)).collect();
            values.join(", ")
        }
        Control::MultiSelect(_) => "columns, with commas between".to_owned(),
        Control::TextInput => "text".to_owned(),
        _ => match field.range {
            Some(range) => range.to_string(),
            None => panic!("the numeric field {} of {link} declares no range", field.name),
        },
    }
}

fn describe_default(link: &Link, field: &FieldState) -> String {
    let mut default_field = field.clone();
    if !field.is_default {
        let form_state = run_link(&link.clone().without(&field.name).to_string()).form_state;
        if let Some(unset_field) = form_state.fields().find(|candidate| candidate.name == field.name) {
            default_field = unset_field.clone();
        }
    }
    if default_field.text.is_empty() {
        default_field.placeholder
    } else {
        format!("`{}`", default_field.text)
    }
}

/// One link for each option of `field`, since an option may reveal more inputs and keys.
fn list_option_links(link: &Link, field: &FieldState) -> Vec<Link> {
    let Control::Select(options) = &field.control else {
        return Vec::new();
    };
    // These options are slow to run, and add no input.
    if link.route() == "papers" || field.name == "sampler" {
        return Vec::new();
    }
    options
        .iter()
        .filter(|option| !is_column_option(option))
        .map(|option| link.clone().with(&field.name, &option.value))
        .collect()
}

/// Indexed keys, such as `p:1` and `p:2`, share one entry.
fn format_key(key: &str) -> String {
    match key.split_once(':') {
        Some((prefix, _)) => format!("`{prefix}:…`"),
        None => format!("`{key}`"),
    }
}

/// Runs the default link, the examples, the pinned links and every option of `tool`, breadth first.
fn discover_interface(tool: &Tool) -> ToolInterface {
    let mut queue = VecDeque::from([Link::new(tool.route)]);
    queue.extend(tool.metadata().examples.into_iter().map(|example| example.link));
    for case in as_items(&load_fixture("pinned")) {
        let link = Link::parse(as_text(&case["link"]));
        if link.route() == tool.route {
            queue.push_back(link);
        }
    }
    let mut interface = ToolInterface::default();
    while let Some(link) = queue.pop_front() {
        let result = run_link(&link.to_string());
        for field in result.form_state.fields() {
            let is_link_input = !matches!(field.control, Control::Remark | Control::File | Control::TextArea);
            if !is_link_input {
                continue;
            }
            let label = field.label.replace('|', "\\|");
            if let Some(input) = interface.inputs.iter_mut().find(|input| input.name == field.name) {
                // Another design may give the same name another meaning.
                if !input.label.contains(&label) {
                    input.label += &format!(" / {label}");
                }
                continue;
            }
            interface.inputs.push(InputDescription {
                name: field.name.clone(),
                label,
                accepted_values: describe_accepted_values(&link, field),
                default: describe_default(&link, field),
            });
            queue.extend(list_option_links(&link, field));
        }
        for (key, _) in result.report.iter().flat_map(|report| report.keyed_numbers()) {
            let key = format_key(key);
            if !interface.keys.contains(&key) {
                interface.keys.push(key);
            }
        }
    }
    interface
}

fn write_section(document: &mut String, tool: &Tool) -> fmt::Result {
    let interface = discover_interface(tool);
    let method_path = format!("methods/{}.md", tool.route.replace('/', "-"));
    write!(document, "\n## `#/{}`\n\n{}", tool.route, tool.question)?;
    if Path::new("docs").join(&method_path).is_file() {
        write!(document, " [Method]({method_path}).")?;
    } else {
        assert!(
            interface.keys.is_empty(),
            "{} has result keys but no docs/{method_path}",
            tool.route
        );
    }
    writeln!(document)?;
    if !interface.inputs.is_empty() {
        writeln!(document, "\n| Input | Meaning | Accepts | Default |\n|---|---|---|---|")?;
    }
    for InputDescription {
        name,
        label,
        accepted_values,
        default,
    } in &interface.inputs
    {
        writeln!(document, "| `{name}` | {label} | {accepted_values} | {default} |")?;
    }
    if !interface.keys.is_empty() {
        writeln!(document, "\nKeys: {}.", interface.keys.join(", "))?;
    }
    Ok(())
}

#[test]
fn the_list_of_tools_matches_the_catalogue() {
    let mut expected = INTRODUCTION.to_owned();
    for tool in CATALOGUE {
        write_section(&mut expected, tool).unwrap();
    }
    if std::env::var_os("REPRISE_WRITE").is_some() {
        std::fs::write(DOCUMENT_PATH, &expected).unwrap();
    }
    assert!(
        std::fs::read_to_string(DOCUMENT_PATH).unwrap() == expected,
        "{DOCUMENT_PATH} is out of date; run REPRISE_WRITE=1 cargo test --test native docs"
    );
}
