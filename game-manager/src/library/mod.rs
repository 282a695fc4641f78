//! What is kept from game to game, as files that a person can read and edit. Several managers can share it.

mod gist;
mod lesson;
mod lessons;
mod scenarios;
mod scripts;

pub use lesson::{Evidence, Occasion};
pub use lessons::echoes;
pub use scripts::{Wanted, script_name};

use spec::{Result, error};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Library {
    pub folder: PathBuf,
    /// For the lessons in a game's briefing.
    pub lesson_tokens: usize,
}

impl Library {
    /// Runs `change` while no other manager changes the library.
    fn locked<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        let lock = fs::create_dir_all(&self.folder).and_then(|()| File::create(self.folder.join(".lock")));
        let lock = lock.and_then(|lock| lock.lock().map(|()| lock));
        let _held =
            lock.map_err(|error| error!(Storage, "cannot write to the library {}: {error}", self.folder.display()))?;
        change()
    }
}

/// Whole or not at all.
fn write(path: &Path, text: &str) -> Result<()> {
    crate::system::files::replace(path, text.as_bytes())
        .map_err(|error| error!(Storage, "cannot write {}: {error}", path.display()))
}

fn read(path: &Path) -> Result<String> {
    const LARGEST_FILE: u64 = 1 << 20;
    let read = || {
        if path.metadata()?.len() > LARGEST_FILE {
            return Err(io::Error::other("it is over 1 MiB"));
        }
        spec::input::text(&fs::read(path)?)
    };
    read().map_err(|error| error!(Storage, "cannot read {}: {error}", path.display()))
}

/// The files of a folder that have this extension, in any letter case, with their stems.
fn files(folder: &Path, extension: &str) -> Vec<(String, PathBuf)> {
    let paths = crate::system::files::children(folder).into_iter();
    let wanted = paths.filter(|path| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)));
    let named = wanted.filter_map(|path| Some((path.file_stem()?.to_str()?.to_owned(), path)));
    named.filter(|(stem, _)| !stem.starts_with('.')).collect()
}
