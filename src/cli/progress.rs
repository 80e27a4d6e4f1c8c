//! A progress bar on standard error. indicatif hides it unless that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar from 0 to `length`, which is erased when it is dropped.
pub fn create_progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("the template is valid");
    ProgressBar::new(length)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}
