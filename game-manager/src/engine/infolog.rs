//! The engine's own account of what went wrong.

use spec::input::shorten;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

const FILE: &str = "infolog.txt";
const MOST_LINES: usize = 6;
/// Errors that a healthy headless engine logs too.
const HARMLESS: [&str; 9] =
    ["ToggleGLDebug", "texture", "atlas", "FBO", "gl.", "LuaUI", "DrawWorld", "[Sound]", "singlestep"];

/// Without the leading time and frame stamps.
fn bare(line: &str) -> String {
    let stamped = line.split_once("] ").filter(|(stamp, _)| stamp.starts_with("[t=") || stamp.starts_with("[f="));
    stamped.map_or(line, |(_, rest)| rest).to_owned()
}

fn lines(folder: &Path) -> Vec<String> {
    let read = |name| String::from_utf8_lossy(&std::fs::read(folder.join(name)).unwrap_or_default()).into_owned();
    // What people say in the game is no error, whatever its words.
    (read(FILE) + &read("stderr.txt"))
        .lines()
        .map(bare)
        .filter(|line| !line.starts_with(['<', '>']) || line.starts_with("<SkirmishAI"))
        .collect()
}

pub fn discard(folder: &Path) {
    drop(std::fs::remove_file(folder.join(FILE)));
}

/// The log of a running engine.
pub struct Tail {
    path: PathBuf,
    read: u64,
}

impl Tail {
    pub fn new(folder: &Path) -> Self {
        Self { path: folder.join(FILE), read: 0 }
    }

    /// The whole lines that are new.
    pub fn read(&mut self) -> Vec<String> {
        let mut bytes = Vec::new();
        if !self.path.exists() {
            self.read = 0;
        }
        drop(
            File::open(&self.path)
                .and_then(|mut file| file.seek(SeekFrom::Start(self.read)).and(file.read_to_end(&mut bytes))),
        );
        bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        self.read += bytes.len() as u64;
        String::from_utf8_lossy(&bytes).lines().map(bare).collect()
    }
}

/// The first few distinct error lines.
pub fn errors(folder: &Path) -> Vec<String> {
    let mut found = Vec::new();
    for line in lines(folder) {
        let lower = line.to_lowercase();
        let is_error = ["error", "fatal", "failed to load", "segmentation", "panicked", "rejected"]
            .iter()
            .any(|mark| lower.contains(mark));
        let line = shorten(line.trim(), 240);
        if is_error
            && !HARMLESS.iter().any(|mark| line.contains(mark))
            && !found.contains(&line)
            && found.len() < MOST_LINES
        {
            found.push(line);
        }
    }
    found
}

/// The engine only logs an AI that does not load, and plays on without it.
pub fn failed_ai(folder: &Path) -> Option<String> {
    lines(folder).into_iter().find(|line| {
        let lower = line.to_lowercase();
        let about_an_ai =
            ["skirmish ai", "skirmishai", "aiinterface", "aiwrapper"].iter().any(|mark| lower.contains(mark));
        about_an_ai
            && lower.contains("error")
            && ["load", "init", "fetch", "find"].iter().any(|mark| lower.contains(mark))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ai_that_loads_and_then_fails_to_start_has_failed() {
        let folder = tempfile::tempdir().unwrap();
        let line = "Error: [AIWrapper::SendInitEvent][AI=1 team=1] error 201 handling EVENT_INIT";
        std::fs::write(folder.path().join("infolog.txt"), format!("[t=00:00:21.660080][f=-000001] {line}\n")).unwrap();
        assert_eq!(failed_ai(folder.path()).as_deref(), Some(line));
    }
}
