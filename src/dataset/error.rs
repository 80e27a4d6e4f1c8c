/// Why a file is not a table. The messages are written for end users.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("This file is larger than the limit of 250 MB.")]
    TooLarge,
    #[error("This workbook unpacks to more than the limit of 500 MB. Save the sheet as CSV.")]
    UnpacksTooLarge,
    #[error("There are more rows than the limit of 1,000,000.")]
    TooManyRows,
    #[error("Row {0} has more columns than the limit of 10,000.")]
    TooManyColumns(u32),
    #[error("The file could not be read. If it was changed or moved, open it again.")]
    Unavailable,
    #[error("This is not a text table, a workbook, or an SPSS or Stata file. Save the data as CSV or xlsx.")]
    NotATable,
    #[error("This is not a readable workbook ({0}). Save it again as xlsx or CSV.")]
    Workbook(String),
    #[error("This {format} file is incomplete or damaged ({cause}). Copy or save it again.")]
    Damaged { format: &'static str, cause: String },
    #[error("This file is encrypted. Save a copy without a password.")]
    Encrypted,
    #[error("This SPSS file has big-endian byte order, which is not supported. Save it again in SPSS or PSPP.")]
    BigEndianSpss,
    #[error("This is an SPSS portable file (.por). Open it in SPSS or PSPP, and save it as .sav.")]
    PortableSpss,
    #[error("This is a SAS file. In SAS, export it with PROC EXPORT and DBMS=CSV.")]
    Sas,
    #[error("This is an R data file. In R, export it with write.csv(data, \"data.csv\", row.names = FALSE).")]
    R,
    #[error(
        "This is a compressed file, as R's .rds and .RData files are. In R, export it with \
         write.csv(data, \"data.csv\", row.names = FALSE). If it is a compressed table, decompress it."
    )]
    Compressed,
    #[error("This build cannot read SPSS or Stata files, because it lacks the Cargo feature `labelled-files`.")]
    LabelledFilesDisabled,
    #[error("The workbook has no sheet “{0}”.")]
    NoSuchSheet(String),
    #[error("The file is empty.")]
    Empty,
    #[error("There are column names, but no rows of data under them.")]
    NoRows,
    #[error("Row {0} is empty, so it cannot hold the column names.")]
    NoSuchHeader(u32),
    #[error(
        "Row {0} holds numbers, so it may be data or column names. Enter {0} if it has the names, or 0 if there are none."
    )]
    AmbiguousHeader(u32),
    #[error(
        "Row {row} has “{text}” in column {column}, but the table has only {width} columns. \
         A cell that holds the separator needs quotes around it."
    )]
    ExtraCell {
        row: u32,
        column: usize,
        text: String,
        width: usize,
    },
    #[error(
        "Row {row} has {cell_count} of the table's {width} cells. Between spaces, an empty cell cannot be located. \
         Write NA for it."
    )]
    ShortRow { row: u32, cell_count: usize, width: usize },
    #[error("Row {0} has another delimiter than the rest of the table. Save the whole file with one delimiter.")]
    MixedDelimiters(u32),
    #[error(
        "Row {row} may be a summary of the rows above it, or a case. Enter {previous_row} to end the data above it, \
         or {last_row} to keep every row."
    )]
    AmbiguousLastRow { row: u32, previous_row: u32, last_row: u32 },
    #[error("No row of data has a number up to {0}. Enter the row number that a spreadsheet shows.")]
    NoSuchLastRow(u32),
    #[error("Every other byte is zero, as in UTF-16 with no byte-order mark. Choose the encoding.")]
    UnmarkedUtf16,
    #[error("Row {row}, column {column} opens a quote that swallows the rows below it. Close it or remove it.")]
    OpenQuote { row: u32, column: usize },
}
