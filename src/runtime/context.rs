//! The services that the scheduler gives a running tool: caches, yield points and progress reports.

use std::cell::{Cell, RefCell};

use super::cache::Cache;
use super::file_cache::FileCache;
use crate::protocol::Progress;
use crate::report::Report;
use crate::stats::pace::Pace;

/// How long a tool computes before it yields, so that a newer request can replace it.
const SLICE_MS: f64 = 25.0;
/// The slice just after [`RunContext::publish_partial_report`], when a slider's next position is likely to be queued.
const SHORT_SLICE_MS: f64 = 4.0;
/// The minimum time between two periodic partial reports.
const PARTIAL_REPORT_INTERVAL_MS: f64 = 150.0;

/// Does a short step of work that a later run may need, and returns whether to call it again.
type IdleTask = Box<dyn Fn() -> bool>;

/// Lives as long as the worker. Yielding depends on the clock, so it must never affect a result.
pub struct RunContext {
    pub files: FileCache,
    pub cache: Cache,
    clock: Box<dyn Fn() -> f64>,
    slice_start_ms: Cell<f64>,
    last_partial_report_ms: Cell<f64>,
    short_slices_end_ms: Cell<f64>,
    progress: RefCell<Progress>,
    partial_report: RefCell<Option<Report>>,
    idle_task: Cell<Option<IdleTask>>,
}

impl RunContext {
    /// `clock` returns the time in milliseconds.
    pub fn new(clock: impl Fn() -> f64 + 'static) -> Self {
        Self {
            files: FileCache::default(),
            cache: Cache::default(),
            clock: Box::new(clock),
            slice_start_ms: Cell::default(),
            last_partial_report_ms: Cell::default(),
            short_slices_end_ms: Cell::default(),
            progress: RefCell::default(),
            partial_report: RefCell::default(),
            idle_task: Cell::default(),
        }
    }

    /// Yields to the scheduler if the time slice has ended. The run may be cancelled there.
    pub async fn yield_if_due(&self, task: &str, fraction: f64) {
        if self.is_due() {
            self.yield_with_progress(task, fraction).await;
        }
    }

    /// Sends `report` immediately, before slow work that would delay it.
    pub async fn publish_partial_report(&self, task: &str, report: Report) {
        self.partial_report.replace(Some(report));
        self.short_slices_end_ms.set(self.now_ms() + SLICE_MS);
        self.yield_with_progress(task, 0.0).await;
    }

    /// As [`Self::yield_if_due`], and periodically sends the partial report from `build_report`.
    pub async fn yield_with_partial_report(&self, task: &str, fraction: f64, build_report: impl FnOnce() -> Report) {
        if self.is_due() && self.now_ms() - self.last_partial_report_ms.get() >= PARTIAL_REPORT_INTERVAL_MS {
            self.partial_report.replace(Some(build_report()));
            self.last_partial_report_ms.set(self.now_ms());
        }
        self.yield_if_due(task, fraction).await;
    }

    /// A [`Pace`] for part `part_index` of a task with `part_count` parts.
    pub fn progress_scope(
        &self,
        task: &'static str,
        part_index: u64,
        part_count: u64,
    ) -> ProgressScope<'_, fn() -> Report> {
        ProgressScope {
            context: self,
            task,
            part_index,
            part_count,
            build_report: None,
        }
    }

    /// Has the worker call `task` while it has nothing else to do, until that returns `false` or another run starts.
    pub fn set_idle_task(&self, task: impl Fn() -> bool + 'static) {
        self.idle_task.set(Some(Box::new(task)));
    }

    /// Does one step of the idle task, and returns whether more remain.
    pub fn run_idle_task(&self) -> bool {
        let remaining_task = self.idle_task.take().filter(|task| task());
        let has_more = remaining_task.is_some();
        self.idle_task.set(remaining_task);
        has_more
    }

    fn now_ms(&self) -> f64 {
        (self.clock)()
    }

    /// Whether the current time slice has ended, or the worker must receive more of its file.
    fn is_due(&self) -> bool {
        let now_ms = self.now_ms();
        let slice_ms = if now_ms < self.short_slices_end_ms.get() {
            SHORT_SLICE_MS
        } else {
            SLICE_MS
        };
        now_ms - self.slice_start_ms.get() >= slice_ms || self.files.is_pending()
    }

    async fn yield_with_progress(&self, task: &str, fraction: f64) {
        self.progress.replace(Progress {
            task: task.to_owned(),
            fraction,
        });
        futures_lite::future::yield_now().await;
    }

    /// Drops what the last run left. The scheduler calls this before a run, and when a file is opened.
    pub fn reset(&self) {
        // A run that ends within the first interval shows nothing partial, which would only flicker.
        self.last_partial_report_ms.set(self.now_ms());
        self.short_slices_end_ms.take();
        self.progress.take();
        self.partial_report.take();
        self.idle_task.take();
    }

    /// Starts a time slice. The scheduler calls this before each poll.
    pub fn resume(&self) {
        self.slice_start_ms.set(self.now_ms());
    }

    /// Takes the progress that the tool recorded when it yielded.
    pub fn take_progress(&self) -> Progress {
        self.progress.take()
    }

    /// Takes the partial report, if the tool recorded one when it yielded.
    pub fn take_partial_report(&self) -> Option<Report> {
        self.partial_report.take()
    }
}

/// Adapts a [`RunContext`] to the [`Pace`] of a computation that is one part of a task.
pub struct ProgressScope<'a, F> {
    context: &'a RunContext,
    task: &'static str,
    part_index: u64,
    part_count: u64,
    build_report: Option<F>,
}

impl<'a, F> ProgressScope<'a, F> {
    /// Periodically sends the partial report from `build_report`.
    pub fn with_partial_report<G: Fn() -> Report>(self, build_report: G) -> ProgressScope<'a, G> {
        ProgressScope {
            context: self.context,
            task: self.task,
            part_index: self.part_index,
            part_count: self.part_count,
            build_report: Some(build_report),
        }
    }
}

impl<F: Fn() -> Report> Pace for ProgressScope<'_, F> {
    async fn yield_progress(&self, fraction: f64) {
        let fraction = (self.part_index as f64 + fraction) / self.part_count as f64;
        match &self.build_report {
            Some(build_report) => {
                self.context
                    .yield_with_partial_report(self.task, fraction, build_report)
                    .await
            }
            None => self.context.yield_if_due(self.task, fraction).await,
        }
    }
}
