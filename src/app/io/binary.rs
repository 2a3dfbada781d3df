//! Recognises the binary files that people pass by mistake.

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BinaryKind {
    #[error("a zip archive, and no .xlsx or .ods workbook")]
    Zip,
    #[error("an Excel workbook of the old kind, or one with a password")]
    OldExcel,
    #[error("a Parquet file")]
    Parquet,
    #[error("an Arrow or Feather file")]
    Arrow,
    #[error("an HDF5 file")]
    Hdf5,
    #[error("a NumPy array")]
    NumPy,
    #[error("a Python pickle")]
    Pickle,
    #[error("an SQLite database")]
    Sqlite,
    #[error("a PDF document")]
    Pdf,
    #[error("compressed with xz")]
    Xz,
    #[error("compressed with bzip2")]
    Bzip2,
    #[error("UTF-32 text")]
    Utf32,
    #[error("a binary file")]
    Unknown,
}

const SIGNATURES: [(&[u8], BinaryKind); 15] = [
    (b"PK\x03\x04", BinaryKind::Zip),
    (b"\xD0\xCF\x11\xE0", BinaryKind::OldExcel),
    (b"PAR1\x15", BinaryKind::Parquet),
    (b"ARROW1", BinaryKind::Arrow),
    (b"\x89HDF", BinaryKind::Hdf5),
    (b"\x93NUMPY", BinaryKind::NumPy),
    (b"\x80\x02", BinaryKind::Pickle),
    (b"\x80\x03", BinaryKind::Pickle),
    (b"\x80\x04", BinaryKind::Pickle),
    (b"\x80\x05", BinaryKind::Pickle),
    (b"SQLite format 3\0", BinaryKind::Sqlite),
    (b"%PDF-", BinaryKind::Pdf),
    (b"\xFD7zXZ\0", BinaryKind::Xz),
    (b"BZh91AY", BinaryKind::Bzip2),
    (b"\xFF\xFE\0\0", BinaryKind::Utf32),
];

impl BinaryKind {
    /// The kind that a file's first bytes announce, if they announce one.
    pub fn by_signature(start: &[u8]) -> Option<BinaryKind> {
        let found = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature));
        found.map(|&(_, kind)| kind)
    }
}

/// Whether more than one in fifty of the first bytes are control characters that no text has.
pub fn looks_binary(sample: &[u8]) -> bool {
    let start = &sample[..sample.len().min(4096)];
    let controls = start.iter().filter(|&&byte| matches!(byte, ..b'\t' | 0x0E..0x1A)).count();
    controls > 1 && controls * 50 > start.len()
}
