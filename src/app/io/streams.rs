//! Standard streams and pipes, set up for large blocks.

use std::fs::File;
use std::io;

/// The same stream without the standard library's buffer.
#[cfg(unix)]
pub fn unbuffered(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

#[cfg(windows)]
pub fn unbuffered(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// A larger pipe means fewer switches between us and the other process. A refusal is harmless.
pub fn widen_pipe(file: &File) {
    #[cfg(target_os = "linux")]
    // SAFETY: the descriptor is open, and this request takes only an integer.
    unsafe {
        libc::fcntl(std::os::fd::AsRawFd::as_raw_fd(file), libc::F_SETPIPE_SZ, 1 << 20);
    }
    let _ = file;
}
