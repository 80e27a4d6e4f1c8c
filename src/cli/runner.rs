//! Runs links to their end, with the checks that the command line adds.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use super::error::CliError;
use super::input_names::check_input_names;
use crate::dataset::{self, ByteSource, ReadError};
use crate::form::{Control, FILE_SOURCE_ID, FieldState, FormState, SOURCE_INPUT, find_nearest_name};
use crate::link::Link;
use crate::protocol::{Progress, Request, Response};
use crate::report::{Cell, Number, Report};
use crate::runtime::{InputFile, RunContext, Scheduler, Tool};
use crate::tools::CATALOGUE;

/// A link as the user gave it.
pub struct LinkTarget {
    pub tool: &'static Tool,
    pub link: Link,
    /// What precedes the fragment, without a query string, which may hold a token. Empty for a bare fragment.
    pub base_url: String,
}

impl LinkTarget {
    pub fn parse(text: &str) -> Result<Self, CliError> {
        let (prefix, fragment) = text.trim().split_once('#').unwrap_or(("", text.trim()));
        let link = Link::parse(fragment);
        let Some(tool) = CATALOGUE.iter().find(|tool| tool.route == link.route()) else {
            let nearest = find_nearest_name(link.route(), CATALOGUE.iter().map(|tool| tool.route));
            return Err(CliError::UnknownRoute {
                route: link.route().to_owned(),
                nearest: nearest.unwrap_or_default().to_owned(),
            });
        };
        Ok(Self {
            tool,
            link,
            base_url: remove_secrets(prefix),
        })
    }
}

/// `url` without its credentials and query string, or "" unless it is on the web.
fn remove_secrets(url: &str) -> String {
    let Ok(mut url) = url::Url::parse(url) else {
        return String::new();
    };
    if !["http", "https"].contains(&url.scheme()) || url.set_username("").and(url.set_password(None)).is_err() {
        return String::new();
    }
    url.set_query(None);
    url.into()
}

/// A file's bytes, which the threads of a batch share.
#[derive(Clone)]
pub struct SharedFile {
    name: String,
    bytes: Arc<Vec<u8>>,
}

impl SharedFile {
    pub fn read(path: &Path) -> Result<Self, CliError> {
        let bytes = std::fs::read(path).map_err(|error| CliError::ReadFile {
            path: path.to_owned(),
            cause: error.to_string(),
        })?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            name,
            bytes: Arc::new(bytes),
        })
    }
}

impl ByteSource for SharedFile {
    fn size(&self) -> u64 {
        self.bytes.size()
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        self.bytes.read_exact_at(offset, buffer)
    }
}

pub struct LinkResult {
    pub form_state: FormState,
    pub report: Report,
}

pub struct ResultValue {
    pub key: String,
    pub number: Number,
}

impl LinkResult {
    /// Every keyed number, including those on the later pages of a table.
    pub fn list_values(&self) -> Vec<ResultValue> {
        let mut report = self.report.clone();
        for table in self.report.tables() {
            let mut numbers = table.rows.iter().flat_map(|row| &row.cells).filter_map(Cell::as_number);
            if numbers.any(|number| number.key.is_some()) {
                report.replace_table(&Arc::new(table.with_all_rows()));
            }
        }
        report
            .keyed_numbers()
            .map(|(key, number)| ResultValue {
                key: key.to_owned(),
                number,
            })
            .collect()
    }
}

pub struct LinkRunner {
    scheduler: Scheduler,
    has_file: bool,
}

impl LinkRunner {
    pub fn new(file: Option<SharedFile>) -> Self {
        let start = Instant::now();
        let mut scheduler = Scheduler::new(CATALOGUE, RunContext::new(move || 1e3 * start.elapsed().as_secs_f64()));
        let has_file = file.is_some();
        if let Some(file) = file {
            scheduler.open(InputFile {
                name: file.name.clone(),
                source: Rc::new(file),
                reader: dataset::read,
            });
        }
        Self { scheduler, has_file }
    }

    pub fn run_link(&mut self, link: &Link, mut on_progress: impl FnMut(Progress)) -> Result<LinkResult, CliError> {
        // As on the page, opening a file makes it the data.
        let run_link = if self.has_file {
            link.clone().with(SOURCE_INPUT, FILE_SOURCE_ID)
        } else {
            link.clone()
        };
        self.scheduler.receive(Request::Run { id: 1, link: run_link });
        loop {
            match self.scheduler.step() {
                Some(Response::Progress { progress, .. }) => on_progress(progress),
                Some(Response::Done { form_state, report, .. }) => return self.check_result(link, form_state, report),
                _ => unreachable!("a run sends only progress, and then its result"),
            }
        }
    }

    fn check_result(&self, link: &Link, form_state: FormState, report: Option<Report>) -> Result<LinkResult, CliError> {
        if self.has_file && !form_state.fields().any(|field| field.control == Control::File) {
            return Err(CliError::UnusedOption {
                route: link.route().to_owned(),
                option: "--file",
            });
        }
        let name_check = check_input_names(link, &form_state);
        let Some(report) = report else {
            let mut errors: Vec<String> = form_state
                .errors()
                .map(|(field, error)| format_field_error(field, error))
                .collect();
            // An error can end a run before it declares every field, so a name that seems unknown is only a further cause.
            errors.extend(name_check.err().map(|error| error.to_string()));
            return Err(CliError::InvalidInputs(errors));
        };
        name_check?;
        Ok(LinkResult { form_state, report })
    }
}

/// A terminal shows no drop-down list, so its values follow the message.
fn format_field_error(field: &FieldState, error: &str) -> String {
    const MAX_LISTED_OPTION_COUNT: usize = 20;
    let mut text = format!("{}: {error}", field.name);
    if let Control::Select(options) = &field.control {
        let mut values: Vec<&str> = options.iter().map(|option| option.value.as_str()).collect();
        values.retain(|value| !value.is_empty());
        // If the text is one of them, the error is about something else, such as the cells of that column.
        if !values.contains(&field.text.as_str()) && (1..=MAX_LISTED_OPTION_COUNT).contains(&values.len()) {
            text += &format!(" The choices are: {}.", values.join(", "));
        }
    }
    text
}
