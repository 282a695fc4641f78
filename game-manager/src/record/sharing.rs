//! A record as others may see it: without the paths of this machine.

use super::Entry;
use spec::event::{Event, What};
use spec::observation::{GameResult, Outcome};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;

const BATCH_BYTES: usize = 256 << 10;
/// How every entry that holds a result has it.
const RESULT_KEY: &str = r#""result":{"#;

/// A void result goes on to quote the engine, and to name its log.
pub fn without_paths(mut result: GameResult) -> GameResult {
    if result.outcome == Outcome::Void {
        let end =
            [". The engine said", ". Its log is", " /", " ("].iter().filter_map(|mark| result.reason.find(mark)).min();
        result.reason.truncate(end.unwrap_or(result.reason.len()));
    }
    result
}

impl Entry {
    pub fn without_paths(self) -> Self {
        match self {
            Self::Result { seat, frame, result, .. } => {
                Self::Result { seat, frame, result: without_paths(result), replay: None }
            }
            Self::Event { seat, event: Event { what: What::Release { result, .. }, frame } } => {
                let result = without_paths(result);
                Self::Event {
                    seat,
                    event: Event { what: What::Release { reason: result.reason.clone(), result }, frame },
                }
            }
            other => other,
        }
    }
}

/// Follows a record that is being written.
pub struct Tail(BufReader<File>);

impl Tail {
    pub fn open(path: &Path) -> io::Result<Self> {
        File::open(path).map(BufReader::new).map(Self)
    }

    /// Some of the whole lines that have not been returned yet.
    pub fn next_lines(&mut self) -> Option<Vec<u8>> {
        let (mut lines, mut line) = (Vec::new(), Vec::new());
        while lines.len() < BATCH_BYTES && self.0.read_until(b'\n', &mut line).is_ok() {
            if line.last() != Some(&b'\n') {
                drop(Seek::seek_relative(&mut self.0, -(line.len() as i64)));
                break;
            }
            if std::str::from_utf8(&line).is_ok_and(|line| line.contains(RESULT_KEY)) {
                let shared =
                    serde_json::from_slice(&line).and_then(|entry: Entry| serde_json::to_vec(&entry.without_paths()));
                line = shared.unwrap_or_default();
                line.push(b'\n');
            }
            lines.append(&mut line);
        }
        (!lines.is_empty()).then_some(lines)
    }
}
