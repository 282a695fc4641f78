//! Folders: listing them, and claiming numbered ones.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Sorted. A folder that cannot be read has none.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Makes the next free folder such as `g7`. Making it is the claim, so managers can share a parent.
pub fn claim_numbered(parent: &Path, prefix: &str) -> io::Result<(String, PathBuf)> {
    fs::create_dir_all(parent)?;
    let taken = fs::read_dir(parent)?.flatten();
    let numbers = taken.filter_map(|entry| entry.file_name().to_str()?.strip_prefix(prefix)?.parse::<u32>().ok());
    let mut number = u64::from(numbers.max().unwrap_or(0));
    loop {
        number += 1;
        let name = format!("{prefix}{number}");
        match fs::create_dir(parent.join(&name)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            made => return made.map(|()| (name.clone(), parent.join(name))),
        }
    }
}
