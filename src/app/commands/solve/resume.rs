//! Output that survives an interruption.
//!
//! Rows go to a partial file beside the output. Now and then that is flushed to disk, and a
//! checkpoint, replaced atomically, records how much of it is good and where the input stood.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use crate::app::commands::error::{CommandError, ResumeRefusal};
use crate::app::diagnostic::{Diagnostic, display_name};
use crate::app::io::{Output, is_compressed, is_standard_stream, replaceable_file};
use crate::app::pipeline::Tally;
use crate::puzzle::atomic_file::{close, sync, sync_name};

const VERSION: u32 = 1;
const SAVE_INTERVAL: Duration = Duration::from_millis(250);
const BLOCK: usize = 256 << 10;

/// How far a run has got. Every row of the earlier inputs has been written, and of this one those
/// that end by `offset`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct InputPosition {
    pub input: usize,
    pub offset: u64,
}

/// The length and the checksum of the bytes that have been written to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Digest {
    bytes: u64,
    crc32: u32,
}

#[derive(Default, Serialize, Deserialize)]
struct Checkpoint {
    version: u32,
    /// The settings that differ from their defaults, and no others, so that new ones leave old
    /// checkpoints valid.
    flags: BTreeMap<String, String>,
    inputs: Vec<Digest>,
    reached: InputPosition,
    output: Digest,
    tally: Tally,
}

struct Paths {
    /// The output as the user named it.
    output: PathBuf,
    /// The file that the output's name leads to.
    target: PathBuf,
    partial: PathBuf,
    checkpoint: PathBuf,
}

/// A partial output, with its checkpoint.
pub struct Resumable {
    paths: Paths,
    partial: File,
    written: Digest,
    checkpoint: Checkpoint,
    next_save: Instant,
}

impl Resumable {
    /// Opens the partial output, and cuts it back to its checkpoint. That must be from a run with the
    /// same inputs and `flags`.
    pub fn open(
        output: Option<&Path>,
        inputs: &[PathBuf],
        flags: &BTreeMap<String, String>,
    ) -> Result<Resumable, Diagnostic> {
        let paths = Paths::for_output(output)?;
        let inputs = inputs.iter().map(|path| digest_input(path)).collect::<Result<_, _>>()?;
        let fresh =
            Checkpoint { version: VERSION, flags: flags.clone(), inputs, ..Checkpoint::default() };

        let partial_was_there = paths.partial.exists();
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let mut partial = options.open(&paths.partial).map_err(about(&paths.partial))?;
        if let Err(fs::TryLockError::WouldBlock) = partial.try_lock() {
            return Err(Diagnostic::at_path(&paths.output, CommandError::OutputIsBusy));
        }
        let checkpoint = load_checkpoint(&paths, fresh)?;
        let written = checkpoint.output;

        // A kill in the last instant leaves the rows under the output's name already.
        if !partial_was_there
            && written.bytes > 0
            && let Ok(mut finished) = File::open(&paths.target)
        {
            io::copy(&mut finished, &mut partial).map_err(about(&paths.partial))?;
            partial.rewind().map_err(about(&paths.partial))?;
        }
        if Digest::of((&partial).take(written.bytes)).map_err(about(&paths.partial))? != written {
            return Err(paths.refuse(ResumeRefusal::PartialOutputDamaged));
        }
        partial.set_len(written.bytes).map_err(about(&paths.partial))?;
        if let Ok(old) = paths.target.metadata() {
            partial.set_permissions(old.permissions()).map_err(about(&paths.partial))?;
        }
        let mut resumable =
            Resumable { paths, partial, written, checkpoint, next_save: Instant::now() };
        resumable.save()?;
        Ok(resumable)
    }

    /// Returns how far the output has got, unless nothing has been written yet.
    pub fn reached(&self) -> Option<InputPosition> {
        if self.written.bytes > 0 { Some(self.checkpoint.reached) } else { None }
    }

    pub fn tally(&self) -> &Tally {
        &self.checkpoint.tally
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.written.add(bytes);
        self.partial.write_all(bytes).map_err(about(&self.paths.output))
    }

    /// Records that what has been written ends with a whole row, and saves that if it is time.
    pub fn record_progress(
        &mut self,
        reached: InputPosition,
        tally: Tally,
    ) -> Result<(), Diagnostic> {
        self.checkpoint.reached = reached;
        self.checkpoint.output = self.written;
        self.checkpoint.tally = tally;
        if Instant::now() >= self.next_save { self.save() } else { Ok(()) }
    }

    fn save(&mut self) -> Result<(), Diagnostic> {
        let started = Instant::now();
        sync(&self.partial).map_err(about(&self.paths.output))?;
        let text = serde_json::to_vec(&self.checkpoint).expect("a checkpoint has only text keys");
        Output::write_file(Some(&self.paths.checkpoint), &text)?;
        // On a slow disk, saving should not take over the run.
        let time_taken = started.elapsed().min(Duration::from_secs(1));
        self.next_save = Instant::now() + SAVE_INTERVAL.max(time_taken * 4);
        Ok(())
    }

    /// Puts the output in its place, and only then removes the progress files. Until it is safe on
    /// the disk, they are the only copy of the work.
    pub fn finish(mut self) -> Result<(), Diagnostic> {
        self.save()?;
        let Paths { output, target, partial, checkpoint } = &self.paths;
        if !is_compressed(output) {
            // The first descriptor stays open, as it holds the lock.
            self.partial.try_clone().and_then(close).map_err(about(output))?;
            fs::rename(partial, target).map_err(about(output))?;
            sync_name(target).map_err(about(output))?;
            return fs::remove_file(checkpoint).map_err(about(checkpoint));
        }
        let mut compressed = Output::create(Some(output))?;
        self.partial.rewind().map_err(about(output))?;
        let mut block = vec![0; BLOCK];
        while let len @ 1.. = self.partial.read(&mut block).map_err(about(output))? {
            compressed.write(&block[..len])?;
        }
        compressed.finish_durably()?;
        fs::remove_file(checkpoint).map_err(about(checkpoint))?;
        fs::remove_file(partial).map_err(about(partial))
    }
}

/// The saved checkpoint if it is for the same run as `fresh`, or `fresh` if there is none.
fn load_checkpoint(paths: &Paths, fresh: Checkpoint) -> Result<Checkpoint, Diagnostic> {
    let text = match fs::read(&paths.checkpoint) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(fresh),
        text => text.map_err(about(&paths.checkpoint))?,
    };
    let saved = match serde_json::from_slice::<Checkpoint>(&text) {
        Ok(saved) if saved.version == VERSION => saved,
        _ => return Err(paths.refuse(ResumeRefusal::CheckpointUnreadable)),
    };
    for name in saved.flags.keys().chain(fresh.flags.keys()) {
        if saved.flags.get(name) != fresh.flags.get(name) {
            return Err(paths.refuse(ResumeRefusal::SettingChanged(name.clone())));
        }
    }
    if saved.inputs != fresh.inputs {
        return Err(paths.refuse(ResumeRefusal::InputChanged));
    }
    Ok(saved)
}

impl Paths {
    fn for_output(output: Option<&Path>) -> Result<Paths, Diagnostic> {
        if let Some(output) = output
            && !is_standard_stream(output)
            && let Some(target) = replaceable_file(output).map_err(about(output))?
        {
            let beside = |ending: &str| {
                [target.as_os_str(), ending.as_ref()].into_iter().collect::<OsString>().into()
            };
            return Ok(Paths {
                output: output.to_owned(),
                partial: beside(".tilebatch-partial"),
                checkpoint: beside(".tilebatch-resume"),
                target,
            });
        }
        Err(Diagnostic::general(CommandError::ResumeNeedsOutputFile))
    }

    fn refuse(&self, refusal: ResumeRefusal) -> Diagnostic {
        let partial_file = display_name(&self.partial);
        Diagnostic::at_path(&self.checkpoint, CommandError::CannotResume { refusal, partial_file })
    }
}

fn digest_input(path: &Path) -> Result<Digest, Diagnostic> {
    if is_standard_stream(path) || !path.metadata().map_err(about(path))?.is_file() {
        return Err(Diagnostic::at_path(path, CommandError::ResumeNeedsInputFile));
    }
    File::open(path).and_then(Digest::of).map_err(about(path))
}

impl Digest {
    fn of(file: impl Read) -> io::Result<Digest> {
        let mut digest = Digest::default();
        io::copy(&mut BufReader::with_capacity(BLOCK, file), &mut digest)?;
        Ok(digest)
    }

    fn add(&mut self, bytes: &[u8]) {
        let mut hasher = Hasher::new_with_initial(self.crc32);
        hasher.update(bytes);
        self.crc32 = hasher.finalize();
        self.bytes += bytes.len() as u64;
    }
}

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Makes a system error into one about the file at `path`.
fn about(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |error| Diagnostic::at_path(path, error)
}
