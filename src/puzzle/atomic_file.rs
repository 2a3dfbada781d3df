//! A file that appears whole or not at all.
//!
//! On Linux it has no name until it is complete, so not even SIGKILL leaves anything behind.
//! Elsewhere it is a hidden file beside the target, which goes when it is dropped.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tempfile::TempPath;

/// A function that is told the path of each hidden file. The command sets one, so that it can
/// remove them when it is interrupted. The library never does.
pub static ON_HIDDEN_FILE: OnceLock<fn(&Path)> = OnceLock::new();

/// A file that is being written, and takes its target's place when it is committed.
pub struct AtomicFile {
    pub file: File,
    target: PathBuf,
    /// The hidden name, where the file could not be made without one.
    named: Option<TempPath>,
}

impl AtomicFile {
    /// Starts the file that will replace `target`, which must not be a symlink.
    pub fn create(target: &Path) -> io::Result<AtomicFile> {
        match unnamed::create(folder_of(target)) {
            Some(file) => AtomicFile::replacing(target, file, None),
            None => AtomicFile::create_named(target),
        }
    }

    /// Starts the file under a hidden name, which works on any file system.
    pub fn create_named(target: &Path) -> io::Result<AtomicFile> {
        let create =
            |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let (file, path) = hidden_name().make_in(folder_of(target), create)?.into_parts();
        if let Some(hook) = ON_HIDDEN_FILE.get() {
            hook(&path);
        }
        AtomicFile::replacing(target, file, Some(path))
    }

    /// Gives the new file the owner and the permissions of any old one.
    fn replacing(target: &Path, file: File, named: Option<TempPath>) -> io::Result<AtomicFile> {
        if let Ok(old) = fs::metadata(target) {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away; for others it becomes their own.
                let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
            }
            file.set_permissions(old.permissions())?;
        }
        Ok(AtomicFile { file, target: target.to_owned(), named })
    }

    /// Commits the file, and waits until both its content and its name are on the disk.
    pub fn commit_durably(self) -> io::Result<()> {
        sync(&self.file)?;
        let target = self.target.clone();
        self.commit()?;
        sync_name(&target)
    }

    /// Gives the file its target's name.
    pub fn commit(self) -> io::Result<()> {
        // Closing any descriptor reports the writes that failed late. This one has to stay open,
        // since a file with no name is linked through it.
        close(self.file.try_clone()?)?;
        if self.target.exists() {
            // The old file must not give way to one that a power cut could leave empty.
            sync(&self.file)?;
        } else if self.named.is_none() && unnamed::link(&self.file, &self.target).is_ok() {
            return Ok(());
        }
        let path = match self.named {
            Some(path) => path,
            None => {
                let link = |path: &Path| unnamed::link(&self.file, path);
                hidden_name().make_in(folder_of(&self.target), link)?.into_temp_path()
            }
        };
        path.persist(&self.target).map_err(|failure| failure.error)
    }
}

/// Closes a file. A network file system or a quota may report a failed write only now.
pub fn close(file: File) -> io::Result<()> {
    #[cfg(unix)]
    {
        // SAFETY: The file has given its descriptor up, so nothing else uses or closes it.
        if unsafe { libc::close(std::os::fd::IntoRawFd::into_raw_fd(file)) } != 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
    }
    #[cfg(not(unix))]
    drop(file);
    Ok(())
}

/// Waits until a file's content is on the disk, wherever its file system can promise that.
pub fn sync(file: &File) -> io::Result<()> {
    unless_unsupported(file.sync_data())
}

/// Waits until a file's name is on the disk, wherever its folder can be opened and synced.
pub fn sync_name(path: &Path) -> io::Result<()> {
    match File::open(folder_of(path)).and_then(|folder| folder.sync_all()) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        synced => unless_unsupported(synced),
    }
}

/// Drops the error of a file system that cannot sync, such as an SMB share under macOS.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    let Err(error) = &synced else { return synced };
    // The standard library has no kind for this code on macOS.
    #[cfg(unix)]
    if error.raw_os_error() == Some(libc::ENOTSUP) {
        return Ok(());
    }
    match error.kind() {
        io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported => Ok(()),
        _ => synced,
    }
}

fn hidden_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".tilebatch-").suffix(".tmp");
    builder
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::ffi::CString;
    use std::os::fd::AsRawFd;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::OpenOptionsExt;

    use super::{File, Path, io};

    fn proc_path(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    /// Makes a file with no name, unless the file system or a missing `/proc` rules it out.
    pub fn create(folder: &Path) -> Option<File> {
        let file = File::options()
            .read(true)
            .write(true)
            .custom_flags(libc::O_TMPFILE)
            .open(folder)
            .ok()?;
        if Path::new(&proc_path(&file)).exists() { Some(file) } else { None }
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let from = CString::new(proc_path(file))?;
        let to = CString::new(name.as_os_str().as_bytes())?;
        let (here, follow) = (libc::AT_FDCWD, libc::AT_SYMLINK_FOLLOW);
        // SAFETY: both paths are NUL-terminated and outlive the call.
        let status = unsafe { libc::linkat(here, from.as_ptr(), here, to.as_ptr(), follow) };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub fn create(_folder: &Path) -> Option<File> {
        None
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::fd::FromRawFd;

    use super::*;

    #[test]
    fn only_a_refusal_to_sync_is_passed_over() {
        let passes = |code| unless_unsupported(Err(io::Error::from_raw_os_error(code))).is_ok();
        assert_eq!([libc::ENOTSUP, libc::EINVAL, libc::ENOSYS].map(passes), [true; 3]);
        assert_eq!([libc::EIO, libc::ENOSPC, libc::EDQUOT].map(passes), [false; 3]);
    }

    #[test]
    fn an_error_from_closing_is_reported() {
        // SAFETY: No process has this many descriptors, so closing it can harm no other file.
        let never_opened = unsafe { File::from_raw_fd(i32::MAX) };
        assert_eq!(close(never_opened).unwrap_err().raw_os_error(), Some(libc::EBADF));
    }
}
