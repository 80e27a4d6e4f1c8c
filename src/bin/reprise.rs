//! The command line.

fn main() -> std::process::ExitCode {
    reprise::cli::run_command_line()
}
