//! The worker binaries, and which of them a route needs.

use crate::file_format::FileFormat;

/// The routes that visits usually start on, one a line, each after a slash.
///
/// This is a data file because `web/boot.js` needs it before any wasm has loaded. `scripts/package.sh` passes it on.
const CORE_ROUTES: &str = include_str!("../tools/core_routes.txt");

/// The worker binaries. From [`Self::Full`] on, each includes all earlier ones. A visit fetches only what it needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum WorkerBundle {
    /// The tools of `src/tools/core_routes.txt`.
    #[default]
    Core,
    /// The home page alone. With it, the core bundle would exceed the budget for a first download.
    Home,
    /// Every tool, and the reader of text files and pasted cells.
    Full,
    /// Also the readers of workbooks.
    Workbooks,
    /// Also the readers of SPSS and Stata files.
    Labelled,
}

impl WorkerBundle {
    /// The smallest bundle that has the tool at `route`.
    pub const fn from_route(route: &str) -> Self {
        if route.is_empty() {
            return Self::Home;
        }
        let mut remaining = CORE_ROUTES.as_bytes();
        while let [b'/', line @ ..] = remaining {
            if is_first_line(line, route.as_bytes()) {
                return Self::Core;
            }
            remaining = skip_line(line);
        }
        Self::Full
    }

    /// The smallest bundle that reads `format`, or explains why it cannot.
    pub fn from_format(format: FileFormat) -> Self {
        match format {
            FileFormat::Spss | FileFormat::Stata => Self::Labelled,
            FileFormat::Zip | FileFormat::CompoundFile => Self::Workbooks,
            _ => Self::Full,
        }
    }

    /// Whether this bundle has every tool and reader of `other`.
    pub const fn includes(self, other: Self) -> bool {
        match self {
            Self::Core | Self::Home => self as u8 == other as u8,
            _ => self as u8 >= other as u8,
        }
    }

    pub fn binary_name(self) -> &'static str {
        match self {
            Self::Core => "worker-core",
            Self::Home => "worker-home",
            Self::Full => "worker-full",
            Self::Workbooks => "worker-workbooks",
            Self::Labelled => "worker-labelled",
        }
    }
}

// `str::lines` is not available in constants, and the core worker selects its tools at compile time.
const fn is_first_line(text: &[u8], expected: &[u8]) -> bool {
    let mut index = 0;
    while index < expected.len() {
        if index == text.len() || text[index] != expected[index] {
            return false;
        }
        index += 1;
    }
    index == text.len() || text[index].is_ascii_whitespace()
}

const fn skip_line(mut text: &[u8]) -> &[u8] {
    while let [byte, rest @ ..] = text {
        text = rest;
        if *byte == b'\n' {
            break;
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_small_bundle_includes_the_other() {
        assert!(!WorkerBundle::Home.includes(WorkerBundle::Core) && !WorkerBundle::Core.includes(WorkerBundle::Home));
        assert!(WorkerBundle::Full.includes(WorkerBundle::Home));
    }

    #[test]
    fn listed_routes_need_the_core_bundle() {
        for line in CORE_ROUTES.lines() {
            assert_eq!(WorkerBundle::from_route(&line[1..]), WorkerBundle::Core, "{line}");
        }
    }

    #[test]
    fn prefixes_and_extensions_of_listed_routes_need_the_full_bundle() {
        for route in ["rrt", "rrt/tests", "classifier/seeds", "respond"] {
            assert_eq!(WorkerBundle::from_route(route), WorkerBundle::Full, "{route}");
        }
    }
}
