//! One run of a program: its input, its output and its limits.

use std::io::{self, PipeReader, Read, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::{MOST_OUTPUT, Ran, RunFailure};
use crate::app::io::cleanup::ProcessGroup;
use crate::syntax::text;

/// The number of bytes that any pipe takes without a reader.
const FITS_IN_PIPE: usize = 4096;
/// The number of bytes kept from the end of standard error, to say why a program crashed.
const KEPT_ERRORS: usize = 4096;
/// The time between looks for the program's end. A child that it leaves behind keeps its pipes open.
const LOOK_EVERY: Duration = Duration::from_millis(10);

pub fn run(
    command: &str,
    input: &[u8],
    folder: Option<&Path>,
    limit: Option<Duration>,
) -> io::Result<Ran> {
    let started = Instant::now();
    let ((output, stdout), (errors, stderr)) = (io::pipe()?, io::pipe()?);
    let spawn = |words: &[&str]| {
        let mut process = Command::new(words[0]);
        process.args(&words[1..]).stdin(stdin_holding(input)?);
        process.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        if let Some(folder) = folder {
            process.current_dir(folder);
        }
        ProcessGroup::spawn(&mut process)
    };
    // What cannot be started directly is left to the shell, which knows what to do or to say.
    let direct = plain_words(command).and_then(|words| spawn(&words).ok());
    let mut group = direct.map_or_else(|| spawn(&["/bin/sh", "-c", command]), Ok)?;
    // Our own ends would keep the pipes from ever closing.
    drop((stdout, stderr));

    let mut streams = [output, errors].map(|pipe| Stream { pipe: Some(pipe), bytes: Vec::new() });
    let is_late = || limit.is_some_and(|limit| started.elapsed() >= limit);
    let has_flooded = |streams: &[Stream; 2]| streams[0].bytes.len() > MOST_OUTPUT;
    let mut pause = Duration::from_micros(20);
    let mut has_ended = false;
    while !has_ended && !is_late() && !has_flooded(&streams) {
        if streams.iter().any(|stream| stream.pipe.is_some()) {
            read_ready(&mut streams, LOOK_EVERY)?;
        } else {
            std::thread::sleep(pause);
            pause = LOOK_EVERY.min(2 * pause);
        }
        has_ended = group.has_ended();
    }
    let time = started.elapsed();
    let status = group.end()?;
    // Something that has left the group could write for ever, so only what waits already is read.
    const MOST_WAITING_READS: usize = 64;
    for _ in 0..MOST_WAITING_READS {
        if !read_ready(&mut streams, Duration::ZERO)? {
            break;
        }
    }

    let failure = match limit {
        _ if has_flooded(&streams) => Some(RunFailure::Flooded { mebibytes: MOST_OUTPUT >> 20 }),
        Some(limit) if !has_ended => Some(RunFailure::TimedOut(limit)),
        _ => failure_of(status, &streams[1].bytes),
    };
    let [Stream { bytes: output, .. }, _] = streams;
    Ok(Ran { output, lacks_output: false, failure, time })
}

/// Returns the command's words, if the shell would only start the file that the first one names.
/// Starting the shell takes as long as a small program's whole run.
fn plain_words(command: &str) -> Option<Vec<&str>> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" /._-".contains(&byte);
    let words: Vec<&str> = command.split_whitespace().collect();
    if command.bytes().all(is_plain) && words.first()?.contains('/') { Some(words) } else { None }
}

fn stdin_holding(input: &[u8]) -> io::Result<Stdio> {
    if input.len() <= FITS_IN_PIPE {
        let (reader, mut writer) = io::pipe()?;
        writer.write_all(input)?;
        return Ok(reader.into());
    }
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    Ok(file.into())
}

fn failure_of(status: ExitStatus, errors: &[u8]) -> Option<RunFailure> {
    let line = errors.trim_ascii().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let last_line = if line.is_empty() { None } else { Some(text::excerpt(line)) };
    match (status.code(), status.signal()) {
        (Some(0), _) => None,
        (Some(code), _) => Some(RunFailure::Exited { code, last_line }),
        (None, signal) => Some(RunFailure::Killed { signal: signal.unwrap_or(0) }),
    }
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
    let errors = &mut streams[1].bytes;
    errors.drain(..errors.len().saturating_sub(KEPT_ERRORS));
    Ok(ready != 0)
}
