//! For build scripts: a hash of files and folders, by their names and contents.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// Cargo runs the build script again when any of them changes.
pub fn watched(paths: &[&str]) -> io::Result<u64> {
    for path in paths.iter() {
        println!("cargo::rerun-if-changed={path}");
    }
    of(paths)
}

pub fn of(paths: &[impl AsRef<Path>]) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for path in paths.iter().map(AsRef::as_ref) {
        path.file_name().hash(&mut hasher);
        if path.is_dir() {
            let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
            entries.sort();
            of(&entries)?.hash(&mut hasher);
        } else {
            fs::read(path)?.hash(&mut hasher);
        }
    }
    Ok(hasher.finish())
}

/// Sets `COMMIT` to the one that is checked out, with a mark if files differ from it. It is empty without git.
pub fn note_commit() {
    let git = std::process::Command::new("git").args(["describe", "--always", "--dirty", "--exclude=*"]).output();
    let said = git.map(|git| git.stdout).unwrap_or_default();
    println!("cargo::rustc-env=COMMIT={}", String::from_utf8_lossy(&said).trim());
}
