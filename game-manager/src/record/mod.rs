//! Match records: one JSON object a line, only ever appended to, so a crash costs at most a line.

mod picture;
mod recorder;
mod review;
mod sharing;
mod summary;

pub use recorder::{Recorder, UNFINISHED_FILE};
pub use sharing::{Tail, without_paths};

pub use picture::{DefSample, Sample};

use picture::{Relief, SquadSample};
use serde::{Deserialize, Serialize};
use spec::command::Receipt;
use spec::event::Event;
use spec::link::MetalSpot;
use spec::observation::{CheckpointView, Debriefing, Economy, GameResult};
use spec::setup::MatchSetup;
use spec::tools::Clock;
use spec::{DefId, Frame, Pos};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

pub const FORMAT: &str = "zk-agent-match";
pub const VERSION: u32 = 1;
pub const FILE_NAME: &str = "record.jsonl";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub game: String,
    pub map: String,
    pub opponent: String,
    pub clock: Clock,
    pub speed: f32,
    pub time_limit: Option<Frame>,
    pub commander: String,
    pub options: BTreeMap<String, String>,
    #[serde(default)]
    pub player_mode: bool,
    /// Another machine hosted it.
    #[serde(default)]
    pub online: bool,
    #[serde(default)]
    pub setup: MatchSetup,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Entry {
    Header {
        format: String,
        version: u32,
        manager: String,
        started: String,
        settings: Settings,
    },
    Seat {
        seat: String,
        engine: String,
        size: Pos,
        spots: Vec<MetalSpot>,
        defs: Vec<DefSample>,
        relief: Relief,
    },
    State {
        seat: String,
        frame: Frame,
        economy: Economy,
        units: Vec<Sample>,
        enemies: Vec<Sample>,
        /// Enemy buildings that are out of sight.
        remembered: Vec<Sample>,
        allies: Vec<(DefId, i32, i32)>,
        squads: Vec<SquadSample>,
        /// Base64 of 64 by 64 bits, row by row, lowest bit first.
        sight: String,
    },
    Event {
        seat: String,
        event: Event,
    },
    Checkpoint(CheckpointView),
    /// Play goes on from a checkpoint. What follows, up to the next branch, has a result of its own.
    Branch {
        checkpoint: String,
        frame: Frame,
        rewinds: u32,
    },
    Order {
        seat: String,
        frame: Frame,
        participant: String,
        command: serde_json::Value,
        receipt: Receipt,
    },
    /// A participant ran a script, or stopped it.
    Script {
        seat: String,
        frame: Frame,
        participant: String,
        name: String,
        stopped: bool,
        source: Option<String>,
    },
    /// The text that a participant was given on waking.
    Report {
        seat: String,
        frame: Frame,
        participant: String,
        text: String,
    },
    /// What a person did, orders aside.
    Steering {
        seat: String,
        frame: Frame,
        action: String,
        text: String,
    },
    /// What an agent said of one decision.
    Agent {
        seat: String,
        participant: String,
        report: spec::agent::Report,
    },
    Result {
        seat: String,
        frame: Frame,
        result: GameResult,
        replay: Option<PathBuf>,
    },
    Debriefing {
        seat: String,
        debriefing: Debriefing,
    },
}

pub struct Record {
    pub entries: Vec<Entry>,
    /// The last line was only partly written.
    pub cut_short: bool,
}

/// `path` is a record, or the match folder that holds it.
pub fn read(path: &Path) -> Result<Record, String> {
    let path = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
    let file = File::open(&path).map_err(|error| error.to_string());
    file.and_then(|file| parse(BufReader::new(file))).map_err(|why| format!("{}: {why}", path.display()))
}

pub fn parse(source: impl BufRead) -> Result<Record, String> {
    let mut lines = source.split(b'\n').enumerate().peekable();
    let mut record = Record { entries: Vec::new(), cut_short: false };
    while let Some((index, line)) = lines.next() {
        let line = line.map_err(|error| error.to_string())?;
        if index == 0 {
            check_header(&line)?;
        }
        match serde_json::from_slice(&line) {
            Ok(entry) => record.entries.push(entry),
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(_) if lines.peek().is_none() => record.cut_short = true,
            Err(error) => return Err(format!("line {} is damaged: {error}", index + 1)),
        }
    }
    if record.entries.is_empty() { Err("not a match record: it is empty".into()) } else { Ok(record) }
}

fn check_header(line: &[u8]) -> Result<(), String> {
    #[derive(Deserialize)]
    struct Stamp {
        format: String,
        version: u32,
    }
    match serde_json::from_slice::<Stamp>(line) {
        Ok(stamp) if stamp.format == FORMAT && stamp.version <= VERSION => Ok(()),
        Ok(stamp) if stamp.format == FORMAT => {
            Err(format!("record version {} needs a newer game-manager", stamp.version))
        }
        _ => Err(format!("not a match record; those are named {FILE_NAME}")),
    }
}
