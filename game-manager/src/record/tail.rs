//! Follows a record that is being written, for those who watch.

use super::Entry;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;

const BATCH_BYTES: usize = 256 << 10;
/// The most of a record, and free of paths.
const STATE: &[u8] = br#"{"kind":"state","#;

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
            if !line.starts_with(STATE) {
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
