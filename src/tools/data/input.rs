//! The dataset of one run, and the form in which its fields are declared.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::identity::{get_expected_fingerprint, verify_file, verify_pasted_text};
use super::source::{FILE, LoadedDataset, Source, load_example, load_file};
use super::substitutions::describe_substitutions;
use crate::analysis::columns::DatasetHandle;
use crate::dataset::{Column, Dataset};
use crate::form::{Choice, ColumnDescription, Control, Form, FormResult};
use crate::link::Link;
use crate::report::{Action, Report};
use crate::runtime::RunContext;

/// Reads the fields that refer to a dataset. They are declared even if it failed to load, so that no input is lost.
pub struct DataInput<'a> {
    pub(super) form: &'a Form,
    pub source: Source,
    /// `None` for [`Source::Typed`].
    pub(super) loaded: Option<LoadedDataset>,
    /// Each row condition that has been read, in words, by its number.
    pub(super) filter_phrases: RefCell<BTreeMap<usize, String>>,
}

impl<'a> DataInput<'a> {
    /// Declares the "Data" group and loads the dataset. `default_source_id` applies while no file is open.
    pub async fn open(
        form: &'a Form,
        context: &RunContext,
        sources: &[Choice<'_, Source>],
        default_source_id: &str,
        simulate_example: fn() -> Dataset,
    ) -> Self {
        form.begin_group("Data");
        let file = context.files.current_file();
        let expects_file = file.is_some() || get_expected_fingerprint(form).is_some();
        let default_id = if expects_file { FILE.id } else { default_source_id };
        let source = form.select("source", "Use", sources).read_with_default(default_id);
        // The other fields are still declared after an invalid source.
        let source = source.unwrap_or(Source::Example);
        let file_name = file.as_ref().map_or("", |file| &file.name);
        _ = form
            .field("file", "File", Control::File, |_| Ok(()))
            .read_with_default(file_name);
        let loaded = match source {
            Source::Typed => {
                verify_pasted_text(form);
                None
            }
            Source::Example => Some(load_example(form, context, simulate_example).await),
            Source::File => {
                form.begin_file_usage();
                form.set_file_scope(true);
                let mut loaded = load_file(form, context, file.as_deref()).await;
                form.set_file_scope(false);
                verify_file(form, &mut loaded, file.is_some());
                Some(loaded)
            }
        };
        let data = Self {
            form,
            source,
            loaded,
            filter_phrases: RefCell::default(),
        };
        form.set_columns(data.columns().iter().map(describe_column).collect());
        data
    }

    /// The dataset, or the error that prevented loading it. [`Source::Typed`] has none, which is an error too.
    pub fn get_dataset(&self) -> FormResult<&DatasetHandle> {
        match &self.loaded {
            Some(loaded) => loaded.dataset.as_ref().map_err(|&error| error),
            None => Err(self.form.set_error("source", "Choose a file or the example.")),
        }
    }

    /// The dataset's columns, or none if there is no dataset.
    pub fn columns(&self) -> &[Column] {
        self.loaded_dataset().map_or(&[], |dataset| &dataset.columns)
    }

    /// The dataset's row count, or 0 if there is no dataset.
    pub fn row_count(&self) -> usize {
        self.loaded_dataset().map_or(0, |dataset| dataset.row_count())
    }

    /// Returns `default` for the simulated example, and an empty text for any other source.
    pub fn get_example_default<'d>(&self, default: &'d str) -> &'d str {
        if self.source == Source::Example { default } else { "" }
    }

    /// States the row filter and how censored values were replaced, and applies [`mark_as_example`] to the example.
    pub fn annotate_report(&self, mut report: Report) -> Report {
        let phrases: Vec<String> = self.filter_phrases.borrow().values().cloned().collect();
        if !phrases.is_empty() {
            let sentence = format!(" The analysis includes only the rows where {}.", phrases.join(" and "));
            report.detail += &sentence;
            report.methods += &sentence;
        }
        for sentence in describe_substitutions(self.form) {
            report.methods = format!("{} {sentence}", report.methods);
            report.add_note(&sentence, None);
        }
        if self.source == Source::Example {
            mark_as_example(&mut report);
        }
        report
    }

    /// Offers `counts_link`, which gives the result of `report` from counts alone, if the source is the user's file.
    pub fn add_counts_link(&self, report: &mut Report, counts_link: Link) {
        if self.source == Source::File {
            report.add_note(
                "A link to this page needs your file. This result depends on counts alone, so you can share those instead.",
                Some(Action::new("Open with counts only", counts_link)),
            );
        }
    }

    pub(super) fn loaded_dataset(&self) -> Option<&DatasetHandle> {
        self.loaded.as_ref()?.dataset.as_ref().ok()
    }
}

fn describe_column(column: &Column) -> ColumnDescription {
    ColumnDescription {
        name: column.name.clone(),
        label: column.metadata.label.clone().unwrap_or_default(),
    }
}

/// Prefixes the headline and the methods paragraph, so that neither is quoted as a result from real data.
///
/// Call it once, after both are set.
pub fn mark_as_example(report: &mut Report) {
    report.headline.insert_str(0, "Simulated example. ");
    report
        .methods
        .insert_str(0, "These data are a simulated example, not real observations. ");
}
