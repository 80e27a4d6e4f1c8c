//! Identifies a file's format from its leading bytes. The page selects a worker by it, and the worker a reader.

/// The page does not read a larger file, and the worker refuses it.
pub const MAX_FILE_BYTES: u64 = 250 << 20;
/// How many leading bytes identify every format.
pub const SIGNATURE_BYTES: usize = 64;

/// Follows 12 zero bytes in a .sas7bdat file.
const SAS_MAGIC: &[u8] = b"\xc2\xea\x81\x60\xb3\x14\x11\xcf";
/// Uncompressed .RData files, then uncompressed .rds files.
const R_PREFIXES: [&[u8]; 3] = [b"RDX2\nX\n", b"RDX3\nX\n", b"X\n\0\0\0"];
/// gzip and xz.
const COMPRESSION_PREFIXES: [&[u8]; 2] = [b"\x1f\x8b\x08", b"\xfd7zXZ\0"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileFormat {
    /// xlsx or ods.
    Zip,
    /// xls, or an encrypted xlsx.
    CompoundFile,
    Spss,
    EncryptedSpss,
    PortableSpss,
    Stata,
    Sas,
    R,
    /// gzip, bzip2 or xz, which R applies by default.
    Compressed,
    /// No known signature.
    Text,
}

impl FileFormat {
    /// `signature` is the first [`SIGNATURE_BYTES`] of a file, or all of a shorter one.
    pub fn from_signature(signature: &[u8]) -> Self {
        let has_bytes_at =
            |offset: usize, expected: &[u8]| signature.get(offset..).is_some_and(|rest| rest.starts_with(expected));
        let has_prefix = |prefix: &[u8]| signature.starts_with(prefix);
        // Before release 117, a .dta file starts with its release, byte order, file type and a zero.
        let is_untagged_stata = matches!(signature, [102..=116, 0..=2, 1, 0, ..]);
        let is_bzip2 = has_prefix(b"BZh") && has_bytes_at(4, b"1AY&SY");
        if has_prefix(b"PK\x03\x04") {
            Self::Zip
        } else if has_prefix(b"\xd0\xcf\x11\xe0") {
            Self::CompoundFile
        } else if has_prefix(b"$FL2") || has_prefix(b"$FL3") {
            Self::Spss
        } else if has_prefix(b"\x1c\0\0\0") && has_bytes_at(8, b"ENCRYPTED") {
            Self::EncryptedSpss
        } else if has_bytes_at(40, b"ASCII SPSS PORT FILE") {
            Self::PortableSpss
        } else if has_prefix(b"<stata_dta>") || is_untagged_stata {
            Self::Stata
        } else if has_bytes_at(12, SAS_MAGIC) || has_prefix(b"HEADER RECORD*******LIB") {
            Self::Sas
        } else if R_PREFIXES.into_iter().any(has_prefix) {
            Self::R
        } else if COMPRESSION_PREFIXES.into_iter().any(has_prefix) || is_bzip2 {
            Self::Compressed
        } else {
            Self::Text
        }
    }
}
