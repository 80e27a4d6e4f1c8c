//! Runs tools: the scheduler, the context of a run, the caches and the worker loop. It names no particular tool.

mod cache;
mod context;
mod csv_export;
mod file_cache;
#[cfg(feature = "worker")]
pub mod method_docs;
mod scheduler;
#[cfg(feature = "worker")]
mod streamed_file;
mod tool;
#[cfg(feature = "worker")]
mod warm_up;
#[cfg(feature = "worker")]
pub mod worker;

pub use context::RunContext;
pub use csv_export::{CsvExport, escape_formula};
pub use file_cache::InputFile;
pub use scheduler::{CompletedRun, Scheduler};
pub use tool::{Example, Tool, ToolFuture};
