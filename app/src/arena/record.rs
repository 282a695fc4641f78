//! The part of a match record that a study reads.

use anyhow::Context;
use serde::Deserialize;
use serde_json::Value;
use spec::Frame;
use spec::agent::Report;
use spec::command::Receipt;
use spec::observation::{Economy, Totals};
use spec::result::GameResult;
use std::io::{BufRead, BufReader};
use std::path::Path;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Entry {
    Header {
        settings: Value,
        #[serde(default)]
        players: Vec<String>,
    },
    Player {
        seat: String,
        name: String,
    },
    State {
        seat: String,
        frame: Frame,
        economy: Economy,
        totals: Option<Totals>,
    },
    Agent {
        seat: String,
        participant: String,
        report: Box<Report>,
    },
    Report {
        seat: String,
        participant: String,
        text: String,
    },
    Order {
        seat: String,
        participant: String,
        command: Value,
        receipt: Receipt,
    },
    BuiltIn {
        seat: String,
        army: Option<String>,
        commands: Vec<Value>,
    },
    Checkpoint {
        checkpoint: String,
    },
    Branch {
        checkpoint: String,
        frame: Frame,
    },
    #[serde(alias = "verdict")]
    Result {
        seat: String,
        result: GameResult,
    },
}

/// Seats are g7, g7b, g7c and so on.
pub fn seat_index(seat: &str) -> usize {
    seat.bytes().last().filter(u8::is_ascii_lowercase).map_or(0, |letter| letter - b'a').into()
}

/// Other kinds of line, and damaged ones, are passed over.
pub fn read(path: &Path) -> anyhow::Result<Vec<Entry>> {
    let read = || {
        let mut entries = Vec::new();
        for line in BufReader::new(std::fs::File::open(path)?).split(b'\n') {
            entries.extend(serde_json::from_slice(&line?).ok());
        }
        std::io::Result::Ok(entries)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
