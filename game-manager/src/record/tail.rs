//! Follows a record that may still be written, for those who watch.

use super::sharing::Screen;
use super::{Audience, Entry, VERSION};
use spec::{Result, error};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;

const BATCH_BYTES: usize = 256 << 10;
/// The most of a record.
const STATE: &[u8] = br#"{"kind":"state","#;

pub struct Tail {
    screen: Screen,
    /// Read already, since they had to be brought up to date.
    backlog: std::vec::IntoIter<Entry>,
    file: BufReader<File>,
}

impl Tail {
    /// Blocks.
    pub fn open(path: &Path, audience: Audience) -> Result<Self> {
        let failed = |error: io::Error| error!(Storage, "its record cannot be read: {error}");
        let (mut file, mut first) = (BufReader::new(File::open(path).map_err(failed)?), Vec::new());
        file.read_until(b'\n', &mut first).and_then(|_| file.rewind()).map_err(failed)?;
        let mut backlog = Vec::new();
        if !matches!(serde_json::from_slice(&first), Ok(Entry::Header { version: VERSION, .. })) {
            backlog = super::decode(&mut file)?.entries;
        }
        Ok(Self { screen: Screen::new(audience), backlog: backlog.into_iter(), file })
    }

    fn next_line(&mut self) -> Option<Vec<u8>> {
        if let Some(entry) = self.backlog.next() {
            return Some(self.screen.line(&entry).into_bytes());
        }
        let mut line = Vec::new();
        self.file.read_until(b'\n', &mut line).ok()?;
        if line.last() != Some(&b'\n') {
            drop(self.file.seek_relative(-(line.len() as i64)));
            return None;
        }
        if self.screen.hides_nothing() && line.starts_with(STATE) {
            return Some(line);
        }
        Some(serde_json::from_slice(&line).map(|entry| self.screen.line(&entry).into_bytes()).unwrap_or_default())
    }

    /// Some of the whole lines that have not been returned yet.
    pub fn next_lines(&mut self) -> Option<Vec<u8>> {
        let mut lines = Vec::new();
        while lines.len() < BATCH_BYTES
            && let Some(line) = self.next_line()
        {
            lines.extend(line);
        }
        (!lines.is_empty()).then_some(lines)
    }
}
