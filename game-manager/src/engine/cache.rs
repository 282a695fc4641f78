//! The engine's caches of archives and paths take minutes to build on a large install. Each engine
//! gets a copy, since two must not write one file, and what it adds is kept for the next.

use crate::files::descendants as files;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub fn archive_caches(data_dir: &Path) -> impl Iterator<Item = PathBuf> {
    files(&data_dir.join("cache")).into_iter().filter(|path| is_archive_cache(path))
}

fn is_archive_cache(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("ArchiveCache"))
}

/// Puts `file`, which is under `from`, in the same place under `to`. Path caches never change.
fn carry(file: &Path, from: &Path, to: &Path) -> io::Result<()> {
    let target = to.join(file.strip_prefix(from).map_err(io::Error::other)?);
    let folder = target.parent().unwrap_or(to);
    fs::create_dir_all(folder)?;
    if !is_archive_cache(file) {
        return fs::hard_link(file, target);
    }
    let copy = tempfile::NamedTempFile::new_in(to)?;
    fs::copy(file, &copy)?;
    Ok(copy.persist(target).map(drop)?)
}

/// Fills an engine's folder from ours or, the first time, from the installs' own. A failure costs only time.
pub fn lend(shared: &Path, installs: &[PathBuf], folder: &Path) {
    for install in installs.iter().rev().filter(|_| !shared.is_dir()) {
        archive_caches(install).for_each(|file| drop(carry(&file, install, folder)));
    }
    files(&shared.join("cache")).iter().for_each(|file| drop(carry(file, shared, folder)));
}

/// For an engine that has ended cleanly, whose files are whole.
pub fn take_back(shared: &Path, folder: &Path) {
    files(&folder.join("cache")).iter().for_each(|file| drop(carry(file, folder, shared)));
    drop(fs::remove_dir_all(folder.join("cache")));
}
