//! A running program on Unix: `sh`, a process group, and pipes that are polled.

use std::io::{self, PipeReader, Read};
use std::os::fd::AsRawFd;
use std::process::Command;
use std::time::Duration;

use super::streams::{Ended, Launch, MOST_OUTPUT, keep_the_end};
use crate::app::io::cleanup::ProcessGroup;

/// The time between looks for the program's end. A child that it leaves behind keeps its pipes open.
const LOOK_EVERY: Duration = Duration::from_millis(10);

pub struct Running {
    group: ProcessGroup,
    streams: [Stream; 2],
    /// How long to sleep next, once both streams have ended.
    pause: Duration,
}

impl Running {
    pub fn start(launch: Launch<'_>) -> io::Result<Running> {
        let spawn = |words: &[&str]| -> io::Result<Running> {
            let mut process = Command::new(words[0]);
            let pipes = launch.connect(process.args(&words[1..]))?;
            Ok(Running {
                group: ProcessGroup::spawn(&mut process)?,
                streams: pipes.map(|pipe| Stream { pipe: Some(pipe), bytes: Vec::new() }),
                pause: Duration::from_micros(20),
            })
        };
        // What cannot be started directly is left to the shell, which knows what to do or to say.
        let direct = plain_words(launch.command).and_then(|words| spawn(&words).ok());
        direct.map_or_else(|| spawn(&["/bin/sh", "-c", launch.command]), Ok)
    }

    /// Waits for a moment, and returns true if the program has ended.
    pub fn ends_soon(&mut self) -> io::Result<bool> {
        if self.streams.iter().any(|stream| stream.pipe.is_some()) {
            read_ready(&mut self.streams, LOOK_EVERY)?;
        } else {
            std::thread::sleep(self.pause);
            self.pause = LOOK_EVERY.min(2 * self.pause);
        }
        Ok(self.group.has_ended())
    }

    pub fn has_flooded(&self) -> bool {
        self.streams[0].bytes.len() > MOST_OUTPUT
    }

    /// Kills whatever is left of the program.
    pub fn end(mut self) -> io::Result<Ended> {
        // Something that has left the group could write for ever, so only what waits is read.
        const MOST_WAITING_READS: usize = 64;
        let status = self.group.end()?;
        for _ in 0..MOST_WAITING_READS {
            if !read_ready(&mut self.streams, Duration::ZERO)? {
                break;
            }
        }
        let [output, errors] = self.streams.map(|stream| stream.bytes);
        Ok(Ended { status, output, errors })
    }
}

/// Quotes a path for the shell. A plain one stays unquoted, so that it works inside the user's own
/// quotes too.
pub fn shell_quoted(path: &str) -> String {
    let is_plain = path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte));
    if is_plain { path.to_owned() } else { format!("'{}'", path.replace('\'', "'\\''")) }
}

/// Returns the command's words, if the shell would only start the file that the first one names.
/// Starting the shell takes as long as a small program's whole run.
fn plain_words(command: &str) -> Option<Vec<&str>> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" /._-".contains(&byte);
    let words: Vec<&str> = command.split_whitespace().collect();
    if command.bytes().all(is_plain) && words.first()?.contains('/') { Some(words) } else { None }
}

/// Standard output or standard error.
struct Stream {
    /// The pipe, until its end has been read.
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
}

/// Waits for either stream, reads once from each that is ready, and tells whether any was.
fn read_ready(streams: &mut [Stream; 2], timeout: Duration) -> io::Result<bool> {
    let mut watched = streams.each_ref().map(|stream| libc::pollfd {
        // `poll` passes over a negative descriptor.
        fd: stream.pipe.as_ref().map_or(-1, AsRawFd::as_raw_fd),
        events: libc::POLLIN,
        revents: 0,
    });
    // SAFETY: the pointer and the length are those of `watched`, which outlives the call.
    let ready = unsafe { libc::poll(watched.as_mut_ptr(), 2, timeout.as_millis() as libc::c_int) };
    let mut buffer = [0; 32 << 10];
    for (stream, watched) in streams.iter_mut().zip(watched) {
        let Some(pipe) = stream.pipe.as_mut().filter(|_| watched.revents != 0) else { continue };
        match pipe.read(&mut buffer) {
            Ok(0) => stream.pipe = None,
            Ok(len) => stream.bytes.extend_from_slice(&buffer[..len]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    keep_the_end(&mut streams[1].bytes);
    Ok(ready != 0)
}
