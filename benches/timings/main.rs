//! `./dev bench [FILTER]`: times each page in the browser and natively. docs/performance.md has the method.

mod baselines;
#[allow(dead_code)]
#[path = "../../tests/browser/driver.rs"]
mod driver;
mod exports;
mod files;
mod instruments;
mod library;
mod limits;
mod memory;
mod other_site;
mod page_cases;
mod pages;
mod regression;
#[allow(dead_code)]
#[path = "../../tests/browser/server.rs"]
mod server;
mod startup;

use baselines::Baselines;
use driver::Browser;

struct Section {
    name: &'static str,
    run: fn(&Browser, &Baselines),
}

const SECTIONS: [Section; 8] = [
    Section {
        name: "other",
        run: |browser, _| other_site::compare_with_other_site(browser),
    },
    Section {
        name: "files",
        run: files::time_files,
    },
    Section {
        name: "regression",
        run: regression::time_regression,
    },
    Section {
        name: "start",
        run: |browser, _| startup::time_startup(browser),
    },
    Section {
        name: "exports",
        run: |browser, _| exports::time_exports(browser),
    },
    Section {
        name: "limits",
        run: |browser, _| limits::check_limits(browser),
    },
    Section {
        name: "leaks",
        run: |browser, _| memory::measure_leaks(browser),
    },
    Section {
        name: "library",
        run: |_, _| library::time_library(),
    },
];

fn main() {
    let filter = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or_default();
    let browser = instruments::start_browser();
    let baselines = Baselines::default();
    if SECTIONS.iter().all(|section| section.name != filter) {
        pages::time_pages(&browser, &baselines, &filter);
    }
    for section in SECTIONS {
        if filter.is_empty() || filter == section.name {
            (section.run)(&browser, &baselines);
        }
    }
}
