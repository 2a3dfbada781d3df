//! A zip, read without unpacking it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;
use flate2::{Decompress, FlushDecompress, Status};
use memmap2::Mmap;
use zip::read::ZipFile;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::error::FileCause;

const MOST_ENTRIES: usize = 200_000;
const MOST_UNPACKED: u64 = 4 << 30;
/// The extensions of zips that stand for one document.
const DOCUMENTS: [&str; 7] = ["xlsx", "xlsm", "ods", "docx", "odt", "pptx", "jar"];

/// An open zip. Its clones share the bytes, so that each thread can read with its own.
#[derive(Clone)]
pub struct Archive(ZipArchive<Cursor<SharedBytes>>);

#[derive(Clone, Copy)]
pub enum WorkbookKind {
    Excel,
    OpenDocument,
}

#[derive(Clone)]
struct SharedBytes(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

/// What a zip says about one of its entries.
pub struct Member {
    pub index: usize,
    /// The path as the zip has it, with `/` between its parts, which may lead anywhere.
    pub path: String,
    pub len: u64,
    pub kind: MemberKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MemberKind {
    File { is_executable: bool },
    Folder,
    Link,
}

/// Opens a regular file that starts as a zip does, unless it is a workbook or another document.
pub fn open_if_zip(path: &Path) -> Option<Result<Archive, FileCause>> {
    let is_document =
        |found: &std::ffi::OsStr| DOCUMENTS.iter().any(|known| found.eq_ignore_ascii_case(known));
    let mut start = [0; 4];
    let looks_like_one = path.is_file()
        && !path.extension().is_some_and(is_document)
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && matches!(&start, b"PK\x03\x04" | b"PK\x05\x06");
    if !looks_like_one {
        return None;
    }
    match Archive::open(path) {
        Ok(archive) if archive.workbook_kind().is_some() => None,
        opened => Some(opened),
    }
}

impl Archive {
    pub fn open(path: &Path) -> Result<Archive, FileCause> {
        let file = File::open(path)?;
        // SAFETY: the mapping is only read, as plain bytes. Like any input, the file must not be
        // cut short while it is being read.
        let bytes = unsafe { Mmap::map(&file) }?;
        Archive::of(bytes)
    }

    pub fn of(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Archive, FileCause> {
        let zip = ZipArchive::new(Cursor::new(SharedBytes(Arc::new(bytes)))).map_err(damaged)?;
        if zip.len() > MOST_ENTRIES {
            return Err(FileCause::TooManyEntries(MOST_ENTRIES));
        }
        Ok(Archive(zip))
    }

    /// Returns the kind of workbook that this zip is, whatever its name.
    pub fn workbook_kind(&self) -> Option<WorkbookKind> {
        const OPEN_DOCUMENT: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";
        if let Some(index) = self.0.index_for_name_raw(b"mimetype")
            && self.read(index, OPEN_DOCUMENT.len() as u64).is_ok_and(|it| it == OPEN_DOCUMENT)
        {
            return Some(WorkbookKind::OpenDocument);
        }
        self.0.index_for_name_raw(b"[Content_Types].xml")?;
        let is_main_part = |name: &[u8]| {
            matches!(name, [b'x', b'l', b'/' | b'\\', rest @ ..] if rest.starts_with(b"workbook"))
                && name.ends_with(b".xml")
        };
        if self.0.file_names_raw().any(is_main_part) { Some(WorkbookKind::Excel) } else { None }
    }

    /// Returns the whole zip, still packed.
    pub fn bytes(&self) -> impl Read + Seek {
        let mut bytes = self.0.clone().into_inner();
        bytes.set_position(0);
        bytes
    }

    /// Lets `read` take an entry as a stream.
    pub fn with_entry<T>(
        &self,
        path: &str,
        read: impl FnOnce(&mut dyn Read) -> T,
    ) -> Result<T, FileCause> {
        let mut zip = self.0.clone();
        let mut entry = zip.by_name(path).map_err(damaged)?;
        Ok(read(&mut entry))
    }

    /// Fails unless an entry has its checksum, and no more bytes than the zip says.
    pub fn verify(&self, index: usize) -> Result<(), FileCause> {
        let mut zip = self.0.clone();
        let entry = zip.by_index(index).map_err(damaged)?;
        let stated = entry.size();
        let len = io::copy(&mut entry.take(stated + 1), &mut io::sink());
        if len.map_err(|error| damaged(error.into()))? > stated {
            return Err(FileCause::UnpacksTooLarge(stated));
        }
        Ok(())
    }

    /// `encoding` is that of any names that are not UTF-8.
    pub fn members(&self, encoding: Option<&'static Encoding>) -> Result<Vec<Member>, FileCause> {
        let zip = &self.0;
        let mut members = Vec::with_capacity(zip.len());
        let mut unpacked: u64 = 0;
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(damaged)?;
            unpacked = unpacked.saturating_add(entry.size());
            if unpacked > MOST_UNPACKED {
                return Err(FileCause::UnpacksTooLarge(MOST_UNPACKED));
            }
            let path = match decoded_name(entry.name_raw(), encoding) {
                Some(name) => name.replace('\\', "/"),
                None => with_slashes(&entry.name().map_err(damaged)?),
            };
            let kind = if entry.is_symlink() {
                MemberKind::Link
            } else if path.ends_with('/') {
                MemberKind::Folder
            } else {
                MemberKind::File {
                    is_executable: entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0),
                }
            };
            members.push(Member { index, path, len: entry.size(), kind });
        }
        Ok(members)
    }

    /// Reads up to `most` bytes of an entry, and never more than the zip says that it has.
    pub fn read(&self, index: usize, most: u64) -> Result<Vec<u8>, FileCause> {
        let mut zip = self.0.clone();
        if let Ok(packed) = zip.by_index_raw(index)
            && packed.size() <= most
            && let Some(bytes) = unpack_small(packed)
        {
            return Ok(bytes);
        }
        let entry = zip.by_index(index).map_err(damaged)?;
        let stated = entry.size();
        let mut bytes = Vec::with_capacity(stated.min(most).min(1 << 20) as usize + 1);
        // Reading past the end is what makes the checksum be compared.
        let read = entry.take(most.min(stated + 1)).read_to_end(&mut bytes);
        read.map_err(|error| damaged(error.into()))?;
        if bytes.len() as u64 > stated {
            return Err(FileCause::UnpacksTooLarge(stated));
        }
        Ok(bytes)
    }
}

/// Returns a file's name, if it is UTF-8 or else valid in the encoding that the user has given.
pub fn decoded_name<'a>(
    name: &'a [u8],
    encoding: Option<&'static Encoding>,
) -> Option<Cow<'a, str>> {
    let as_given = || encoding?.decode_without_bom_handling_and_without_replacement(name);
    str::from_utf8(name).ok().map(Cow::Borrowed).or_else(as_given)
}

/// Turns the backslashes into slashes, in a name that has been read as code page 437 for want of its
/// own. In East Asian code pages a character's second byte may be that of a backslash, and to cut
/// the name there would merge people whose names start alike.
fn with_slashes(name: &str) -> String {
    const LIKE_A_BACKSLASH: char = '\u{29F5}';
    let befores = ['/'].into_iter().chain(name.chars());
    let convert = |(letter, before): (char, char)| match letter {
        '\\' if before.is_ascii() => '/',
        '\\' => LIKE_A_BACKSLASH,
        _ => letter,
    };
    name.chars().zip(befores).map(convert).collect()
}

/// Unpacks an entry that is small, deflated and sound. The `zip` crate sets up a decompressor for
/// each entry, which takes longer than unpacking one of these.
fn unpack_small(mut packed: ZipFile<'_, impl Read>) -> Option<Vec<u8>> {
    const SMALL: usize = 4096;
    thread_local! {
        static DECOMPRESSOR: RefCell<Decompress> = RefCell::new(Decompress::new(false));
    }
    if packed.compression() != CompressionMethod::Deflated
        || packed.encrypted()
        || packed.size().max(packed.compressed_size()) > SMALL as u64
    {
        return None;
    }
    let mut deflated = vec![0; packed.compressed_size() as usize];
    packed.read_exact(&mut deflated).ok()?;
    let mut bytes = Vec::with_capacity(packed.size() as usize + 1);
    let status = DECOMPRESSOR.with_borrow_mut(|decompressor| {
        decompressor.reset(false);
        decompressor.decompress_vec(&deflated, &mut bytes, FlushDecompress::Finish)
    });
    let is_sound = status.ok()? == Status::StreamEnd
        && bytes.len() as u64 == packed.size()
        && crc32fast::hash(&bytes) == packed.crc32();
    is_sound.then_some(bytes)
}

fn damaged(error: ZipError) -> FileCause {
    FileCause::DamagedCompression { compression: "zip", cause: Arc::new(io::Error::other(error)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_utf8_or_else_code_page_437() {
        for (stored, name) in [(&b"\xC3\xA9\\a"[..], "é/a"), (b"M\x81\xE1e", "Müße")] {
            let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
            writer.start_file("NAME", zip::write::SimpleFileOptions::default()).unwrap();
            let mut bytes = writer.finish().unwrap().into_inner();
            while let Some(at) = memchr::memmem::find(&bytes, b"NAME") {
                bytes[at..at + 4].copy_from_slice(stored);
            }
            assert_eq!(Archive::of(bytes).unwrap().members(None).unwrap()[0].path, name);
        }
    }
}
