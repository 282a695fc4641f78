//! Listing folders, claiming numbered ones, and writing a file in one step.

use atomic_write_file::AtomicWriteFile;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Sorted. A folder that cannot be read has none.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The files at any depth.
pub fn descendants(root: &Path) -> Vec<PathBuf> {
    children(root).into_iter().flat_map(|path| if path.is_dir() { descendants(&path) } else { vec![path] }).collect()
}

pub fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    for file in descendants(from) {
        let copy = to.join(file.strip_prefix(from).map_err(io::Error::other)?);
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::copy(file, copy)?;
    }
    Ok(())
}

/// 7 of `g7`.
pub fn number(name: &str, prefix: &str) -> Option<u32> {
    name.strip_prefix(prefix)?.parse().ok()
}

/// The children with names such as `g7`, the lowest first.
pub fn numbered(parent: &Path, prefix: &str) -> Vec<(u32, PathBuf)> {
    let with_number = |path: PathBuf| Some((number(path.file_name()?.to_str()?, prefix)?, path));
    let mut found: Vec<_> = children(parent).into_iter().filter_map(with_number).collect();
    found.sort();
    found
}

/// Whole or not at all. The file keeps its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut draft = AtomicWriteFile::open(path)?;
    draft.write_all(bytes)?;
    draft.commit()
}

/// Makes the next free folder such as `g7`. Making it is the claim, so managers can share a parent.
pub fn claim_numbered(parent: &Path, prefix: &str) -> io::Result<(String, PathBuf)> {
    fs::create_dir_all(parent)?;
    let mut number = numbered(parent, prefix).last().map_or(0, |(last, _)| u64::from(*last));
    loop {
        number += 1;
        let name = format!("{prefix}{number}");
        match fs::create_dir(parent.join(&name)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            made => return made.map(|()| (name.clone(), parent.join(name))),
        }
    }
}
