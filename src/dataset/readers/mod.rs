//! One file for each format, and the choice between them.

mod delimited;
#[cfg(feature = "labelled-files")]
mod labelled;
mod workbook;

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;

use self::workbook::Workbook;
use super::error::ReadError;
use super::limits::MAX_FILE_BYTES;
use super::options::ReadOptions;
use super::source::{ByteSource, read_range, wait_for_bytes};
use super::table::ReadResult;
use crate::file_format::{FileFormat, SIGNATURE_BYTES};
use crate::stats::pace::Pace;

/// The fraction of a file that has been read. Every update yields to the caller.
#[derive(Clone, Default)]
pub struct ProgressHandle(Rc<Cell<f64>>);

impl ProgressHandle {
    pub fn fraction(&self) -> f64 {
        self.0.get()
    }
}

impl Pace for ProgressHandle {
    async fn yield_progress(&self, fraction: f64) {
        self.0.set(fraction);
        futures_lite::future::yield_now().await;
    }
}

pub type ReadFuture = Pin<Box<dyn Future<Output = ReadResult>>>;
/// The type of [`read`] and [`read_text`]. A worker is linked only with the parsers of the one that it names.
pub type Reader = fn(Rc<dyn ByteSource>, ReadOptions, ProgressHandle) -> ReadFuture;

/// Reads a file in the format that its leading bytes identify.
pub fn read(source: Rc<dyn ByteSource>, options: ReadOptions, progress: ProgressHandle) -> ReadFuture {
    Box::pin(async move {
        let result = read_by_signature(&*source, &options, &progress).await;
        result.unwrap_or_else(|error| Err(error).into())
    })
}

/// Like [`read`], for a file that is known to be neither a workbook nor an SPSS or Stata file.
pub fn read_text(source: Rc<dyn ByteSource>, options: ReadOptions, progress: ProgressHandle) -> ReadFuture {
    Box::pin(async move {
        match identify_format(&*source).await {
            Ok(_) => delimited::read(&*source, &options, &progress).await.into(),
            Err(error) => Err(error).into(),
        }
    })
}

async fn read_by_signature(
    source: &dyn ByteSource,
    options: &ReadOptions,
    pace: &impl Pace,
) -> Result<ReadResult, ReadError> {
    let format = identify_format(source).await?;
    // The libraries of the other formats seek, and cannot be suspended.
    if format != FileFormat::Text {
        wait_for_bytes(source, source.size()).await;
    }
    match format {
        FileFormat::Zip => Ok(Workbook::open_zip(source)?.read(options, pace).await),
        FileFormat::CompoundFile => Ok(Workbook::open_compound_file(source)?.read(options, pace).await),
        #[cfg(feature = "labelled-files")]
        FileFormat::Spss => Ok(labelled::spss::read(source, options, pace).await.into()),
        #[cfg(feature = "labelled-files")]
        FileFormat::Stata => Ok(labelled::stata::read(source, options, pace).await.into()),
        #[cfg(not(feature = "labelled-files"))]
        FileFormat::Spss | FileFormat::Stata => Err(ReadError::LabelledFilesDisabled),
        _ => Ok(delimited::read(source, options, pace).await.into()),
    }
}

/// # Errors
/// If `source` is too large, or has a format for which there is no reader.
async fn identify_format(source: &dyn ByteSource) -> Result<FileFormat, ReadError> {
    if source.size() > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    wait_for_bytes(source, SIGNATURE_BYTES as u64).await;
    match FileFormat::from_signature(&read_range(source, 0, SIGNATURE_BYTES)?) {
        FileFormat::EncryptedSpss => Err(ReadError::Encrypted),
        FileFormat::PortableSpss => Err(ReadError::PortableSpss),
        FileFormat::Sas => Err(ReadError::Sas),
        FileFormat::R => Err(ReadError::R),
        FileFormat::Compressed => Err(ReadError::Compressed),
        format => Ok(format),
    }
}
