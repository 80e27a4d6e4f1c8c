//! Size limits. The messages of [`super::ReadError`] and docs/data-files.md repeat them.

pub use crate::file_format::MAX_FILE_BYTES;

/// Applies to the parts of an archive, and to the cells in memory.
pub const MAX_UNPACKED_BYTES: u64 = 500 << 20;
pub const MAX_ROW_COUNT: usize = 1_000_000;
pub const MAX_COLUMN_COUNT: usize = 10_000;
/// No column of a wider file is packed, since most are never used. A mask has a bit for each column.
pub(super) const MAX_PACKED_WIDTH: usize = u64::BITS as usize;
