//! What a run took from the user's file, and the sentence for a link whose data are not open.

use serde::{Deserialize, Serialize};

use crate::report::Number;

/// The input that selects where a tool's data come from.
pub const SOURCE_INPUT: &str = "source";
/// The value of [`SOURCE_INPUT`] for the user's file.
pub const FILE_SOURCE_ID: &str = "file";
/// The input that holds the fingerprint of the data that a link was made from.
pub const DATA_INPUT: &str = "data";
/// The value of [`DATA_INPUT`] in a link that was made from a pasted text.
pub const PASTED_TEXT_ID: &str = "text";

/// Present in a form whose source is the user's file.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct FileUsage {
    pub status: FileStatus,
    /// The row count in the link's [`DATA_INPUT`], if it has one.
    pub expected_row_count: Option<u64>,
    /// The columns that the inputs name, whether or not the file has them.
    pub column_names: Vec<String>,
    /// The inputs that describe the file and not the analysis: its reading options and the answers about its columns.
    pub option_names: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum FileStatus {
    /// The file is loading, or failed to load.
    #[default]
    Unread,
    /// No file is open.
    Absent,
    /// The open file differs from the link's [`DATA_INPUT`]. `row_count` is `None` if the link's options cannot read it.
    Mismatch {
        row_count: Option<u64>,
    },
    Loaded {
        fingerprint: String,
    },
}

impl FileUsage {
    /// Whether the input `name` describes the file: a recorded option, or `<question>:<column>`.
    pub fn is_option(&self, name: &str) -> bool {
        let column_name = name.split_once(':').map(|(_, suffix)| suffix);
        self.option_names.iter().any(|option| option == name)
            || self
                .column_names
                .iter()
                .any(|column| Some(column.as_str()) == column_name)
    }

    /// Says which data the link needs. `None` unless they are absent or differ from the open file.
    pub fn describe_requirement(&self) -> Option<String> {
        let contents = self.describe_contents();
        match self.status {
            FileStatus::Absent => Some(format!(
                "This analysis needs a data file{contents}. A link never holds the data, so open the file to see the result."
            )),
            FileStatus::Mismatch { row_count } => {
                let difference = match row_count {
                    None => "cannot be read in the same way".to_owned(),
                    Some(_) if row_count == self.expected_row_count => {
                        "has as many rows, but other contents".to_owned()
                    }
                    Some(count) => format!("has {}", format_row_count(count)),
                };
                Some(format!(
                    "This analysis was made from other data: a file{contents}. The open file {difference}. \
                     Open the original file, or use this one."
                ))
            }
            FileStatus::Unread | FileStatus::Loaded { .. } => None,
        }
    }

    /// For example, " with 120 rows and the columns “y” and “x”". Empty if neither is known.
    fn describe_contents(&self) -> String {
        let mut phrases = Vec::from_iter(self.expected_row_count.map(format_row_count));
        let names: Vec<String> = self.column_names.iter().map(|name| format!("“{name}”")).collect();
        match names.as_slice() {
            [] => {}
            [name] => phrases.push(format!("the column {name}")),
            [others @ .., last] => phrases.push(format!("the columns {} and {last}", others.join(", "))),
        }
        if phrases.is_empty() {
            return String::new();
        }
        format!(" with {}", phrases.join(" and "))
    }
}

fn format_row_count(count: u64) -> String {
    let noun = if count == 1 { "row" } else { "rows" };
    format!("{} {noun}", Number::Count(count))
}
