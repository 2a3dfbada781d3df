//! A file that appears whole or not at all.
//!
//! On Linux it has no name until it is complete, so not even SIGKILL leaves anything behind.
//! Elsewhere it is a hidden file beside the target, which an interrupt removes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

pub struct AtomicFile {
    pub file: File,
    target: PathBuf,
    /// The hidden name, where the file could not be made without one.
    named: Option<TempPath>,
}

impl AtomicFile {
    /// `target` must not be a symlink.
    pub fn create(target: &Path) -> io::Result<AtomicFile> {
        let (file, named) = match unnamed::create(folder_of(target)) {
            Some(file) => (file, None),
            None => {
                let create = |path: &Path| {
                    File::options().read(true).write(true).create_new(true).open(path)
                };
                let (file, path) = hidden_name().make_in(folder_of(target), create)?.into_parts();
                interrupt::remove_on_signal(&path);
                (file, Some(path))
            }
        };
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
        self.file.sync_data()?;
        let target = self.target.clone();
        self.commit()?;
        sync_name(&target)
    }

    pub fn commit(self) -> io::Result<()> {
        // Closing any descriptor reports the writes that failed late. This one has to stay open,
        // since a file with no name is linked through it.
        close(self.file.try_clone()?)?;
        if self.target.exists() {
            // The old file must not give way to one that a power cut could leave empty.
            self.file.sync_data()?;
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

/// Waits until a file's name is on the disk, wherever its folder can be opened and synced.
pub fn sync_name(path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder_of(path)).and_then(|folder| folder.sync_all()) {
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        result => result,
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

#[cfg(unix)]
mod interrupt {
    use std::ffi::{CString, c_char, c_int};
    use std::os::unix::ffi::OsStrExt;
    use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

    /// The latest temporary files. Their names are leaked, so that a handler may read them.
    static PATHS: [AtomicPtr<c_char>; 16] = [const { AtomicPtr::new(std::ptr::null_mut()) }; 16];
    static NEXT: AtomicUsize = AtomicUsize::new(0);

    pub fn remove_on_signal(path: &std::path::Path) {
        let Ok(path) = CString::new(path.as_os_str().as_bytes()) else { return };
        PATHS[NEXT.fetch_add(1, Ordering::SeqCst) % PATHS.len()]
            .store(path.into_raw(), Ordering::SeqCst);
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            // SAFETY: the handler makes only async-signal-safe calls. An ignored signal stays so.
            unsafe {
                if libc::signal(signal, remove_and_die as *const () as usize) == libc::SIG_IGN {
                    libc::signal(signal, libc::SIG_IGN);
                }
            }
        }
    }

    extern "C" fn remove_and_die(signal: c_int) {
        for path in
            PATHS.iter().map(|path| path.load(Ordering::SeqCst)).filter(|path| !path.is_null())
        {
            // SAFETY: the pointer is a leaked `CString`, so it is valid for good.
            unsafe { libc::unlink(path) };
        }
        // SAFETY: both calls are async-signal-safe, and end the process as the signal would have.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

#[cfg(not(unix))]
mod interrupt {
    pub fn remove_on_signal(_path: &std::path::Path) {}
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::fd::FromRawFd;

    use super::*;

    #[test]
    fn an_error_from_closing_is_reported() {
        // SAFETY: No process has this many descriptors, so closing it can harm no other file.
        let never_opened = unsafe { File::from_raw_fd(i32::MAX) };
        assert_eq!(close(never_opened).unwrap_err().raw_os_error(), Some(libc::EBADF));
    }
}
