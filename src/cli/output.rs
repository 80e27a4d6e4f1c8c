//! Writes to standard error and to files.

use std::path::Path;

use super::error::CliError;

/// Prints `message` to standard error. It may quote a user's file, so escape sequences are removed.
pub fn print_diagnostic(message: &str) {
    eprintln!("{}", message.replace(|c: char| c.is_control() && c != '\n', " "));
}

pub fn write_file(path: &Path, contents: &str) -> Result<(), CliError> {
    std::fs::write(path, contents).map_err(|source| CliError::WriteFile {
        path: path.to_owned(),
        source,
    })
}

pub fn create_directory(path: &Path) -> Result<(), CliError> {
    std::fs::create_dir_all(path).map_err(|source| CliError::WriteFile {
        path: path.to_owned(),
        source,
    })
}
