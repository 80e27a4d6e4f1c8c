//! The `reprise` command, which runs the same tools natively. docs/command-line.md describes it.

mod arguments;
mod batch;
mod error;
mod input_names;
mod json;
mod output;
mod progress;
mod run;
mod runner;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use self::arguments::{Arguments, Subcommand};
use self::error::CliError;

pub fn run_command_line() -> ExitCode {
    let result = match Arguments::parse().subcommand {
        Subcommand::Run(arguments) => run::run_one_link(&arguments),
        Subcommand::Batch(arguments) => batch::run_batch(&arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(CliError::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            output::print_diagnostic(&format!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}
