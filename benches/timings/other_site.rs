//! A classroom-sized change, against another build of the site that `REPRISE_OTHER_SITE` names.

use std::path::PathBuf;
use std::time::Duration;

use crate::driver::Browser;
use crate::instruments::{compute_median, time_action, time_link};
use crate::server::get_dist_directory;

/// The builds take turns, because a shared machine's speed drifts.
const ROUND_COUNT: usize = 6;
const CHANGES_PER_ROUND: u32 = 10;
const PAUSE_BETWEEN_CHANGES: Duration = Duration::from_millis(60);
const BASE_LINK: &str = "rrt/test?n=60&yes=20";

struct ChangeCase {
    name: &'static str,
    /// Returns the milliseconds that the change with this index takes.
    time_change: fn(&Browser, u32) -> f64,
}

const CASES: [ChangeCase; 3] = [
    ChangeCase {
        name: "`yes`, in the link",
        time_change: |browser, index| time_link(browser, &format!("rrt/test?n=60&yes={}", 20 + index)),
    },
    ChangeCase {
        name: "`n`, in the link",
        time_change: |browser, index| time_link(browser, &format!("rrt/test?n={}&yes=20", 60 + index)),
    },
    ChangeCase {
        name: "`n`, typed",
        time_change: |browser, index| {
            let script = format!(
                "Object.assign(document.querySelector('[name=n]'), {{ value: {} }}).dispatchEvent(new Event('input', {{ bubbles: true }}))",
                60 + index
            );
            time_action(browser, &script, || {})
        },
    },
];

pub fn compare_with_other_site(browser: &Browser) {
    let Some(other_directory) = std::env::var_os("REPRISE_OTHER_SITE").map(PathBuf::from) else {
        return;
    };
    println!("\n| A change on `rrt/test` | Other build, ms | This build, ms | Ratio |\n|---|--:|--:|--:|");
    for case in CASES {
        let mut times_by_site = [Vec::new(), Vec::new()];
        for _ in 0..ROUND_COUNT {
            let directories = [other_directory.clone(), get_dist_directory()];
            for (directory, times) in directories.into_iter().zip(&mut times_by_site) {
                *browser.host.root_directory.lock().unwrap() = Some(directory);
                browser.open(BASE_LINK);
                for index in 1..=CHANGES_PER_ROUND {
                    std::thread::sleep(PAUSE_BETWEEN_CHANGES);
                    times.push((case.time_change)(browser, index));
                }
            }
        }
        let [other_time, time] = times_by_site.map(compute_median);
        println!(
            "| {} | {other_time:.1} | {time:.1} | {:.2}× |",
            case.name,
            other_time / time
        );
    }
}
