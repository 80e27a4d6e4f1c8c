//! `reprise run`.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use super::arguments::RunArguments;
use super::error::CliError;
use super::json::render_json;
use super::output::{create_directory, write_file};
use super::progress::create_progress_bar;
use super::runner::{LinkResult, LinkRunner, LinkTarget, SharedFile};
use crate::document::{Document, MAX_COMPLETE_ROW_COUNT, build_file_stem, render_html, render_text};
use crate::form::{Control, SOURCE_INPUT};
use crate::link::Link;
use crate::plot::{create_export_options, estimate_text_width, render_svg};
use crate::report::{Report, Table};
use crate::runtime::CsvExport;

const PROGRESS_STEP_COUNT: u64 = 1000;
const TEXT_INPUT: &str = "text";

pub fn run_one_link(arguments: &RunArguments) -> Result<(), CliError> {
    let target = LinkTarget::parse(&arguments.target.link)?;
    let result = compute_result(arguments, &target)?;
    let route = target.tool.route;
    let link = result.form_state.link(route);
    let document = Document {
        title: target.tool.question,
        form_state: &result.form_state,
        report: &result.report,
        link: &link,
        base_url: &target.base_url,
    };
    if let Some(path) = &arguments.report {
        let report = &expand_short_tables(&result.report);
        write_file(
            path,
            &render_html(&Document { report, ..document }, &estimate_text_width),
        )?;
    }
    if let Some(directory) = &arguments.figures {
        create_directory(directory)?;
        for figure in result.report.figures() {
            let path = directory.join(build_file_stem(route, &figure.id) + ".svg");
            write_file(
                &path,
                &render_svg(figure, create_export_options(figure, &estimate_text_width)),
            )?;
        }
    }
    if let Some(directory) = &arguments.tables {
        create_directory(directory)?;
        for table in result.report.tables() {
            let path = directory.join(build_file_stem(route, &table.id) + ".csv");
            write_table(&path, table, &target.base_url).map_err(|source| CliError::WriteFile { path, source })?;
        }
    }
    let output = if arguments.json {
        render_json(&document, &result).map_err(io::Error::from)?
    } else {
        render_text(&document)
    };
    Ok(io::stdout().write_all(output.as_bytes())?)
}

fn compute_result(arguments: &RunArguments, target: &LinkTarget) -> Result<LinkResult, CliError> {
    let file = arguments.target.file.as_deref().map(SharedFile::read).transpose()?;
    let mut link = target
        .tool
        .metadata()
        .find_opening_example(&target.link)
        .unwrap_or(target.link.clone());
    if let Some(path) = &arguments.text {
        link = add_text(link, path)?;
    }
    let mut progress_bar = None;
    let result = LinkRunner::new(file).run_link(&link, |progress| {
        let bar = progress_bar.get_or_insert_with(|| create_progress_bar(PROGRESS_STEP_COUNT));
        bar.set_message(progress.task);
        bar.set_position((progress.fraction * PROGRESS_STEP_COUNT as f64) as u64);
    })?;
    if arguments.text.is_some()
        && !result
            .form_state
            .fields()
            .any(|field| field.control == Control::TextArea)
    {
        return Err(CliError::UnusedOption {
            route: link.route().to_owned(),
            option: "--text",
        });
    }
    Ok(result)
}

fn add_text(link: Link, path: &Path) -> Result<Link, CliError> {
    let create_error = |cause: String| CliError::ReadFile {
        path: path.to_owned(),
        cause,
    };
    let text = std::fs::read_to_string(path).map_err(|error| create_error(error.to_string()))?;
    // The page would show its example in place of an empty text.
    if text.trim().is_empty() {
        return Err(create_error("it is empty".to_owned()));
    }
    Ok(link.with(TEXT_INPUT, text).with(SOURCE_INPUT, TEXT_INPUT))
}

fn expand_short_tables(report: &Report) -> Report {
    let mut expanded = report.clone();
    for table in report
        .tables()
        .filter(|table| table.row_count <= MAX_COMPLETE_ROW_COUNT)
    {
        expanded.replace_table(&Arc::new(table.with_all_rows()));
    }
    expanded
}

fn write_table(path: &Path, table: &Arc<Table>, base_url: &str) -> io::Result<()> {
    let mut file = File::create(path)?;
    let mut export = CsvExport::new(Arc::clone(table), base_url.to_owned());
    loop {
        file.write_all(export.write_next_chunk().as_bytes())?;
        if export.is_complete() {
            return Ok(());
        }
    }
}
