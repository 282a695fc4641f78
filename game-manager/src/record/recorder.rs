//! Writes a record.

use super::{Entry, FILE_NAME, FORMAT, Settings, VERSION};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// Stands beside a record that lacks a result, so that the next manager finds such a game without reading them all.
pub const UNFINISHED_FILE: &str = "unfinished";

pub struct Recorder {
    pub path: PathBuf,
    /// Its lock marks the game as ours.
    file: Option<BufWriter<File>>,
    /// Nothing is written after a failure: a game is worth more than its record.
    pub failure: Option<String>,
    has_told_failure: bool,
    /// Until it has begun a branch of its own, a result would stand for the one before.
    pub has_branch: bool,
}

impl Recorder {
    pub fn none() -> Self {
        Self { path: PathBuf::new(), file: None, failure: None, has_told_failure: false, has_branch: false }
    }

    /// Starts a record, or goes on with the one in the folder.
    pub fn open(folder: &Path, settings: &Settings, started: &str, players: &[String]) -> io::Result<Self> {
        let (mut recorder, is_new) = Self::take(folder)?;
        if is_new {
            recorder.write(&Entry::Header {
                format: FORMAT.into(),
                version: VERSION,
                manager: crate::BUILD.into(),
                started: started.into(),
                settings: settings.clone(),
                players: players.to_vec(),
            });
            recorder.flush();
        }
        recorder.failure.take().map_or(Ok(recorder), |why| Err(io::Error::other(why)))
    }

    /// Also says whether the record is empty.
    pub fn take(folder: &Path) -> io::Result<(Self, bool)> {
        let path = folder.join(FILE_NAME);
        let mut file = File::options().create(true).read(true).append(true).open(&path)?;
        if !crate::os::try_claim(&file) {
            return Err(io::Error::other("another running manager has this game; use `fork`"));
        }
        let (is_empty, mut last) = (file.metadata()?.len() == 0, [b'\n']);
        if !is_empty {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        // A line that a crash cut short would spoil the next one.
        if last != [b'\n'] {
            file.write_all(b"\n")?;
        }
        Ok((Self { file: Some(BufWriter::new(file)), path, ..Self::none() }, is_empty))
    }

    /// Returns the entry's size in bytes.
    pub fn write(&mut self, entry: &Entry) -> usize {
        let line = serde_json::to_string(entry).unwrap_or_default() + "\n";
        self.attempt(|file| file.write_all(line.as_bytes()));
        let marker = || self.path.with_file_name(UNFINISHED_FILE);
        match entry {
            Entry::Header { .. } | Entry::Branch { .. } if self.is_open() => {
                drop(File::create(marker()));
                self.has_branch = true;
                self.flush();
            }
            // A client is about to be told of it.
            Entry::Verdict { .. } | Entry::Checkpoint(_) | Entry::Steering { .. } => self.flush(),
            Entry::Result { .. } => {
                let marker = marker();
                self.attempt(|file| file.flush().map(|()| drop(fs::remove_file(marker))));
            }
            _ => {}
        }
        line.len()
    }

    pub fn close(&mut self) {
        self.flush();
        self.file = None;
    }

    pub fn is_open(&self) -> bool {
        self.file.is_some() && self.failure.is_none()
    }

    pub fn flush(&mut self) {
        self.attempt(BufWriter::flush);
    }

    /// Why the record has ended early, the first time that it is asked.
    pub fn take_news(&mut self) -> Option<&str> {
        let failure = self.failure.as_deref()?;
        let is_new = !std::mem::replace(&mut self.has_told_failure, true);
        is_new.then_some(failure)
    }

    fn attempt(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) {
        if self.failure.is_none()
            && let Some(file) = &mut self.file
            && let Err(error) = write(file)
        {
            tracing::error!("{} ends here: {error}", self.path.display());
            self.failure = Some(error.to_string());
        }
    }
}
