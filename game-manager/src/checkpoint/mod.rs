//! Checkpoints on disk: `matches/<game>/checkpoints/c<n>/`. The label file is written last, so a
//! folder without one is not a checkpoint.

mod migration;

use crate::engine::process::is_whole_gzip;
use crate::game::saved::SavedSeat;
use crate::record::{self, Ledger, Settings};
use crate::system::awake::Instant;
use crate::system::files::{self, numbered};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use spec::checkpoint::{CheckpointView, Checkpoints};
use spec::input::shorten;
use spec::{Result, error, fail};
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const VERSION: u32 = 2;
pub const FOLDER: &str = "checkpoints";
const LABEL_FILE: &str = "checkpoint.json";
const STATE_FILE: &str = "state.json.gz";
const SAVE_FILE: &str = "engine.ssf";
/// The engine says nothing when it cannot write a save. The file only stops growing.
const SAVE_STALLS_AFTER: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    pub version: u32,
    #[serde(flatten)]
    pub view: CheckpointView,
    pub settings: Settings,
    pub headless: bool,
    /// The unpacked content that the game ran from, by its folder's name.
    pub content: PathBuf,
    /// When its game began, which tells that from a namesake in another write-dir.
    #[serde(default)]
    pub stamp: Option<String>,
    /// The engine ran the game without its drawing code.
    #[serde(default)]
    pub undrawn: bool,
    /// The version of the engine that made the save.
    #[serde(default)]
    pub engine: Option<String>,
    #[serde(skip)]
    pub folder: PathBuf,
}

/// Reads the contents of a state file of this version.
pub fn read_state(packed: impl Read, version: u32) -> io::Result<Vec<SavedSeat>> {
    let unpacked = BufReader::new(GzDecoder::new(packed));
    if version == VERSION {
        return Ok(serde_json::from_reader(unpacked)?);
    }
    let seats: Vec<serde_json::Value> = serde_json::from_reader(unpacked)?;
    Ok(serde_json::from_value(seats.into_iter().map(migration::seat_from_version_1).collect())?)
}

/// The id is where it lies, whatever it was called when it was taken.
fn id_of(folder: &Path) -> String {
    let name = |above: usize| folder.iter().rev().nth(above).unwrap_or_default().display();
    format!("{}-{}", name(2), name(0))
}

/// Makes the folder of a game's next checkpoint, and returns its id.
pub fn claim(game_folder: &Path) -> io::Result<(String, PathBuf)> {
    let (_, folder) = files::claim_numbered(&game_folder.join(FOLDER), "c")?;
    Ok((id_of(&folder), folder))
}

/// Each that was taken and has not been emptied, the oldest first.
fn opened(game_folder: &Path) -> impl Iterator<Item = Result<Checkpoint>> {
    let folders = numbered(&game_folder.join(FOLDER), "c").into_iter().map(|(_, folder)| folder);
    let has = |folder: &Path, file| folder.join(file).exists();
    let kept =
        folders.filter(move |folder| has(folder, LABEL_FILE) && (has(folder, SAVE_FILE) || has(folder, STATE_FILE)));
    kept.map(|folder| Checkpoint::open(&folder).map_err(|why| why.context(id_of(&folder))))
}

/// Without reading any.
pub fn has_any(game_folder: &Path) -> bool {
    files::children(&game_folder.join(FOLDER)).iter().rev().any(|folder| folder.join(SAVE_FILE).exists())
}

pub fn list(game_folder: &Path) -> Vec<Checkpoint> {
    opened(game_folder).flatten().collect()
}

/// Where the record is lost, the checkpoints tell what they can.
pub fn ledger(game_folder: &Path) -> Result<Ledger> {
    record::read_game(game_folder).map(|record| record.ledger()).or_else(|why| {
        let all = list(game_folder);
        let rewinds = all.last().ok_or(why)?.view.rewinds;
        Ok(Ledger {
            rewinds,
            lineage: all.into_iter().rev().map(|taken| taken.view.checkpoint).collect(),
            ..Ledger::default()
        })
    })
}

/// What a game can be rewound to.
pub fn listing(game_folder: &Path) -> Result<Checkpoints> {
    let ledger = ledger(game_folder)?;
    let mut listing = Checkpoints {
        started: ledger.started.clone(),
        ending: ledger.seats.values().next().and_then(|seat| Some((ledger.frame, seat.result.clone()?))),
        ..Checkpoints::default()
    };
    for checkpoint in opened(game_folder) {
        match checkpoint {
            Ok(checkpoint) => listing.checkpoints.push(checkpoint.view),
            Err(why) => listing.damaged.push(why.message),
        }
    }
    for candidate in on_last_branch(game_folder, &ledger) {
        let id = candidate.view.checkpoint.clone();
        let Err(why) = candidate.check() else {
            listing.latest = Some(id);
            break;
        };
        listing.checkpoints.retain(|view| view.checkpoint != id);
        listing.damaged.push(format!("{id}: {why}"));
    }
    Ok(listing)
}

/// The latest first. A fork's begin with the one that it came from.
pub fn on_last_branch(game_folder: &Path, ledger: &Ledger) -> impl Iterator<Item = Checkpoint> {
    let matches = game_folder.with_file_name("");
    ledger
        .lineage
        .iter()
        .filter_map(move |id| find(&matches, id).ok())
        .filter(|taken| taken.is_for(game_folder, ledger))
}

/// The folder that a full id such as `g1-c2` stands for.
pub fn folder_of(matches: &Path, id: &str) -> Option<PathBuf> {
    let id = id.trim().to_lowercase();
    let (game, name) = id.split_once('-')?;
    files::number(game, "g").and(files::number(name, "c")).map(|_| matches.join(game).join(FOLDER).join(name))
}

pub fn find(matches: &Path, id: &str) -> Result<Checkpoint> {
    let folder = folder_of(matches, id).ok_or_else(|| error!(Invalid, "a checkpoint's id looks like g1-c2"));
    (folder.and_then(|folder| Checkpoint::open(&folder))).map_err(|why| {
        why.context(format!("no checkpoint {:?}", shorten(id, 40))).advise("game_checkpoint with `list` shows them")
    })
}

impl Checkpoint {
    fn open(folder: &Path) -> Result<Self> {
        let bytes = fs::read(folder.join(LABEL_FILE)).map_err(|_| error!(NotFound, "there is none of that id"))?;
        let damaged = |error| error!(Storage, "its {LABEL_FILE} is damaged ({error})");
        let label: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        if label["version"].as_u64() > Some(VERSION.into()) {
            fail!(Storage, "its format version {} needs a newer game-manager", label["version"]);
        }
        if !folder.join(SAVE_FILE).exists() {
            fail!(Storage, "its save has been removed");
        }
        let mut checkpoint = Self { folder: folder.to_owned(), ..serde_json::from_value(label).map_err(damaged)? };
        let then = format!("{}-", checkpoint.game());
        checkpoint.view.checkpoint = id_of(folder);
        if let Some(name) = checkpoint.view.parent.as_ref().and_then(|parent| parent.strip_prefix(&then)) {
            checkpoint.view.parent = Some(format!("{}-{name}", checkpoint.game()));
        }
        Ok(checkpoint)
    }

    pub fn game(&self) -> &str {
        self.view.checkpoint.split('-').next().unwrap_or_default()
    }

    /// Whether it is that game's own, or of the game that that was forked from.
    pub fn is_for(&self, game_folder: &Path, ledger: &Ledger) -> bool {
        let is_origins = ledger.origins.contains(&(self.game().to_owned(), self.stamp.clone()));
        self.folder.starts_with(game_folder) || (is_origins && ledger.settings.as_ref() == Some(&self.settings))
    }

    pub fn save_file(&self) -> PathBuf {
        self.folder.join(SAVE_FILE)
    }

    /// All but the label, which keeps its number from being used again.
    pub fn large_files(&self) -> [PathBuf; 2] {
        [SAVE_FILE, STATE_FILE].map(|file| self.folder.join(file))
    }

    /// Blocks until the engine has finished `save`, which it writes in the background.
    pub fn write(&self, save: &Path, seats: &[SavedSeat]) -> io::Result<()> {
        let mut state =
            BufWriter::new(GzEncoder::new(File::create(self.folder.join(STATE_FILE))?, Compression::fast()));
        serde_json::to_writer(&mut state, seats)?;
        state.into_inner().map_err(|error| error.into_error())?.finish()?;
        let (mut size, mut grew) = (0, Instant::now());
        // Windows moves no file that is still open.
        while !is_whole_gzip(save) || fs::rename(save, self.save_file()).is_err() {
            let now = save.metadata().map_or(0, |file| file.len());
            if std::mem::replace(&mut size, now) != now {
                grew = Instant::now();
            } else if grew.elapsed() > SAVE_STALLS_AFTER {
                return Err(io::Error::other(format!("the engine could not write {}", save.display())));
            }
            std::thread::sleep(Duration::from_millis(20) + grew.elapsed() / 4);
        }
        files::replace(&self.folder.join(LABEL_FILE), &serde_json::to_vec_pretty(self)?)
    }

    pub fn check(&self) -> Result<()> {
        match self.large_files().iter().find(|file| !is_whole_gzip(file)) {
            Some(file) => Err(error!(Storage, "its {} is damaged", file.file_name().unwrap_or_default().display())),
            None => Ok(()),
        }
    }

    pub fn read_state(&self) -> Result<Vec<SavedSeat>> {
        self.check()?;
        let path = self.folder.join(STATE_FILE);
        let seats = File::open(&path).and_then(|file| read_state(file, self.version));
        seats.map_err(|error| error!(Storage, "cannot read {}: {error}", path.display()))
    }
}
