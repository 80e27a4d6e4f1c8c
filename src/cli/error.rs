//! Why a command failed.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error("there is no page \"{route}\". The nearest is \"{nearest}\".")]
    UnknownRoute { route: String, nearest: String },
    #[error("{route} has no input \"{name}\". {}", describe_nearest(nearest.as_deref()))]
    UnknownInput {
        route: String,
        name: String,
        nearest: Option<String>,
    },
    #[error("{route} does not read {option}")]
    UnusedOption { route: String, option: &'static str },
    /// Each line names an input and its error.
    #[error("{}", .0.join("\n"))]
    InvalidInputs(Vec<String>),
    #[error("cannot read {}: {cause}", path.display())]
    ReadFile { path: PathBuf, cause: String },
    #[error("cannot write {}: {source}", path.display())]
    WriteFile { path: PathBuf, source: io::Error },
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("--id names the column \"{name}\", which the table of cases does not have")]
    MissingIdColumn { name: String },
    #[error("{name}: the cell is empty, and the link has no value to use instead")]
    EmptyCell { name: String },
    #[error("{name}: neither the link nor a column gives this count")]
    MissingCount { name: String },
    #[error(
        "no case reads the column \"{name}\" under the link's choices, such as `source` or `design`. \
         Change those, or copy the column with --id"
    )]
    UnusedColumn { name: String },
    #[error("{0} To copy a column that is not an input, name it with --id.")]
    UnknownColumn(Box<CliError>),
    #[error("{failed_count} of {case_count} cases have no result")]
    FailedCases { failed_count: usize, case_count: usize },
}

fn describe_nearest(nearest: Option<&str>) -> String {
    match nearest {
        Some(name) => format!("The nearest is \"{name}\"."),
        None => "It has no inputs.".to_owned(),
    }
}
