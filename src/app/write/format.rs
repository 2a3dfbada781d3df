use std::path::Path;

/// Programs take a file with one of these extensions for something other than text.
const BINARY_EXTENSIONS: [&str; 9] =
    ["xlsx", "xls", "ods", "parquet", "feather", "npy", "npz", "pkl", "pickle"];

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("tilebatch does not write .{0} files")]
pub struct UnwritableFormat(&'static str);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputKind {
    #[default]
    Csv,
    Tsv,
    Jsonl,
    /// The rows of JSON Lines, which `Framing` makes into one array.
    Json,
    /// Only the move counts are written.
    Plain,
    /// Only the paths are written.
    Paths,
}

impl OutputKind {
    /// The format that a file's extension names, beneath any that names a compression.
    pub fn for_path(path: &Path) -> Result<OutputKind, UnwritableFormat> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = name.trim_end_matches(".gz").trim_end_matches(".zst");
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        if let Some(binary) = BINARY_EXTENSIONS.into_iter().find(|&known| known == extension) {
            return Err(UnwritableFormat(binary));
        }
        Ok(match extension {
            "tsv" | "tab" => OutputKind::Tsv,
            "jsonl" | "ndjson" => OutputKind::Jsonl,
            "json" => OutputKind::Json,
            _ => OutputKind::Csv,
        })
    }

    /// The format in which each row is made.
    pub fn of_rows(self) -> OutputKind {
        if self == OutputKind::Json { OutputKind::Jsonl } else { self }
    }

    pub fn has_columns(self) -> bool {
        !matches!(self, OutputKind::Plain | OutputKind::Paths)
    }

    pub fn is_delimited(self) -> bool {
        matches!(self, OutputKind::Csv | OutputKind::Tsv)
    }

    pub fn delimiter(self) -> u8 {
        if self == OutputKind::Tsv { b'\t' } else { b',' }
    }
}
