//! The arguments of the command. Their doc comments are its help text.

use std::path::PathBuf;

use clap::{Args, Parser};

/// Would this result hold if the study were run again? Runs any link of the Reprise app.
#[derive(Parser)]
#[command(name = "reprise", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub subcommand: Subcommand,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Print the result of a link
    Run(RunArguments),
    /// Run a link once for each row of a table of inputs, and print a CSV of the results
    Batch(BatchArguments),
}

#[derive(Args)]
pub struct LinkArguments {
    /// A whole URL, or its part after "#/", such as 'rrt/test?n=30&yes=25'
    pub link: String,
    /// The data file, for a page that reads one
    #[arg(long, value_name = "DATA")]
    pub file: Option<PathBuf>,
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub target: LinkArguments,
    /// A UTF-8 text file to check, for evidence/results
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    pub text: Option<PathBuf>,
    /// Print JSON, whose "values" maps each result key to its number
    #[arg(long)]
    pub json: bool,
    /// Write the report to this HTML file
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Write each figure as SVG into this directory
    #[arg(long, value_name = "DIRECTORY")]
    pub figures: Option<PathBuf>,
    /// Write each table in full as CSV into this directory
    #[arg(long, value_name = "DIRECTORY")]
    pub tables: Option<PathBuf>,
}

#[derive(Args)]
pub struct BatchArguments {
    #[command(flatten)]
    pub target: LinkArguments,
    /// A table with an input name at the head of each column. An empty cell keeps the value of the link
    #[arg(value_name = "CASES")]
    pub cases: PathBuf,
    /// A column that is copied to the output and is not an input. May be repeated
    #[arg(long = "id", value_name = "COLUMN")]
    pub id_columns: Vec<String>,
}
