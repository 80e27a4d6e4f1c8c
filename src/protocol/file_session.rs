//! Ties reading options and the `data` input to the file that they belong to.

use std::collections::BTreeSet;

use crate::form::{DATA_INPUT, FILE_SOURCE_ID, FileStatus, FileUsage, FormState, SOURCE_INPUT};
use crate::link::Link;

/// How the current link relates to the open file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum LinkBinding {
    /// The link's options and `data` may be meant for a file that is not open yet.
    #[default]
    Unbound,
    /// A file was opened with the link, and has not loaded yet.
    Loading,
    /// The link's options and `data` describe the open file.
    Bound,
}

/// What the UI thread knows of the open file. A "file option" is an input for which [`FileUsage::is_option`] holds.
#[derive(Debug, Default)]
pub struct FileSession {
    binding: LinkBinding,
    /// The file options of the open file, from every page.
    options: Link,
    /// The name of every file option that a form has reported.
    option_names: BTreeSet<String>,
    /// The open file has one fingerprint for each sheet and range of rows that it was read with.
    fingerprints: BTreeSet<String>,
}

impl FileSession {
    /// Call it when another link opens.
    pub fn unbind_link(&mut self) {
        self.binding = LinkBinding::Unbound;
    }

    /// Starts the session of a new file. Returns `link` without what belongs to the previous file.
    pub fn open_file(&mut self, mut link: Link, form_state: &FormState) -> Link {
        if self.binding == LinkBinding::Bound || self.has_known_fingerprint(&link) {
            link = self.remove_file_inputs(&link, form_state);
        }
        self.binding = LinkBinding::Loading;
        self.options = Link::default();
        self.fingerprints.clear();
        link.with(SOURCE_INPUT, FILE_SOURCE_ID)
    }

    /// Returns `link`, which was made from other data, as an analysis of the open file.
    pub fn accept_open_file(&mut self, link: &Link, form_state: &FormState) -> Link {
        self.binding = LinkBinding::Bound;
        self.remove_file_inputs(link, form_state)
            .with(SOURCE_INPUT, FILE_SOURCE_ID)
    }

    /// Call it when the user edits the input `name` of `link`.
    pub fn record_edit(&mut self, name: &str, link: &Link) {
        if self.option_names.contains(name) && link.get(DATA_INPUT).is_none() {
            self.binding = LinkBinding::Bound;
        }
    }

    /// The link for the worker: with the open file's options, and with `data` only if that has yet to be verified.
    pub fn build_run_link(&self, link: &Link) -> Link {
        let is_bound = self.binding == LinkBinding::Bound;
        let mut run_link = link.clone();
        // A link that names its data also has every option that it was made with.
        if is_bound || link.get(DATA_INPUT).is_none() {
            for (name, text) in self.options.inputs().filter(|(name, _)| link.get(name).is_none()) {
                run_link.set(name, text.to_owned());
            }
        }
        let has_bound_fingerprint = is_bound && link.get(SOURCE_INPUT) == Some(FILE_SOURCE_ID);
        if has_bound_fingerprint || self.has_known_fingerprint(link) {
            return run_link.without(DATA_INPUT);
        }
        run_link
    }

    /// Records the form of the latest run. Returns `link` with the source, options and fingerprint that it used.
    pub fn record_form(&mut self, link: &Link, form_state: &FormState) -> Link {
        let Some(usage) = &form_state.file_usage else {
            return link.clone();
        };
        self.option_names.extend(usage.option_names.iter().cloned());
        // Without `source`, a reload would open the example.
        let link = link.clone().with(SOURCE_INPUT, FILE_SOURCE_ID);
        let FileStatus::Loaded { fingerprint } = &usage.status else {
            return link;
        };
        // A link that fails on a file opened before it is probably meant for the next file.
        let is_unrelated = self.binding == LinkBinding::Unbound && link.get(DATA_INPUT).is_none();
        if is_unrelated && form_state.errors().next().is_some() {
            return link;
        }
        let link = self.synchronize_options(link, usage);
        self.binding = LinkBinding::Bound;
        self.fingerprints.insert(fingerprint.clone());
        link.with(DATA_INPUT, fingerprint)
    }

    /// Returns `link` without `data` and the file options, so that it applies to whichever file is open.
    pub fn remove_file_inputs(&self, link: &Link, form_state: &FormState) -> Link {
        let is_file_input = |name: &str| {
            name == DATA_INPUT
                || self.option_names.contains(name)
                || form_state
                    .file_usage
                    .as_ref()
                    .is_some_and(|usage| usage.is_option(name))
        };
        link.inputs()
            .filter(|(name, _)| !is_file_input(name))
            .fold(Link::new(link.route()), |kept, (name, text)| kept.with(name, text))
    }

    /// Stores the options of the run, and leaves in `link` exactly those that it read.
    fn synchronize_options(&mut self, mut link: Link, usage: &FileUsage) -> Link {
        let run_link = self.build_run_link(&link);
        for name in &self.option_names {
            let is_read = usage.option_names.contains(name);
            match run_link.get(name) {
                Some(text) => {
                    self.options.set(name, text.to_owned());
                    link = if is_read {
                        link.with(name, text)
                    } else {
                        link.without(name)
                    };
                }
                None if is_read => self.options = std::mem::take(&mut self.options).without(name),
                None => {}
            }
        }
        link
    }

    fn has_known_fingerprint(&self, link: &Link) -> bool {
        link.get(DATA_INPUT)
            .is_some_and(|fingerprint| self.fingerprints.contains(fingerprint))
    }
}
