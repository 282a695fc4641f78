//! Checkpoints on disk: `matches/<game>/checkpoints/c<n>/`. The label file is written last, so a
//! folder without one is not a checkpoint.

use crate::engine::process::is_whole_gzip;
use crate::files::children;
use crate::game::Game;
use crate::game::participant::Wake;
use crate::record::Settings;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use spec::input::shorten;
use spec::observation::CheckpointView;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub const VERSION: u32 = 1;
const LABEL_FILE: &str = "checkpoint.json";
const STATE_FILE: &str = "state.json.gz";
const SAVE_FILE: &str = "engine.ssf";
const SAVE_TIME: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    pub version: u32,
    #[serde(flatten)]
    pub view: CheckpointView,
    pub settings: Settings,
    pub headless: bool,
    /// The unpacked content that the game ran from, by its folder's name.
    pub content: PathBuf,
    /// How often the game had been rewound.
    pub rewinds: u32,
    #[serde(skip)]
    pub folder: PathBuf,
}

/// Our side of one seat.
#[derive(Clone, Serialize, Deserialize)]
pub struct SeatState {
    pub game: Game,
    pub wakes: BTreeMap<String, Wake>,
}

/// Makes the folder of a game's next checkpoint, and returns its id.
pub fn claim(game_folder: &Path) -> io::Result<(String, PathBuf)> {
    let (name, folder) = crate::files::claim_numbered(&game_folder.join("checkpoints"), "c")?;
    Ok((format!("{}-{name}", game_folder.file_name().unwrap_or_default().display()), folder))
}

/// A game's checkpoints that can be restored, the oldest first.
pub fn list(game_folder: &Path) -> Vec<Checkpoint> {
    let mut folders = children(&game_folder.join("checkpoints"));
    folders.sort_by_key(|folder| folder.as_os_str().len());
    folders.iter().filter_map(|folder| Checkpoint::open(folder).ok()).collect()
}

pub fn find(matches: &Path, id: &str) -> Result<Checkpoint, String> {
    let numbered = |part: &str, letter| part.strip_prefix(letter).is_some_and(|digits| digits.parse::<u32>().is_ok());
    match id.trim().to_lowercase().split_once('-') {
        Some((game, name)) if numbered(game, 'g') && numbered(name, 'c') => {
            Checkpoint::open(&matches.join(game).join("checkpoints").join(name))
        }
        _ => Err("a checkpoint's id looks like g1-c2".into()),
    }
    .map_err(|why| format!("no checkpoint {:?}: {why}; game_checkpoint with `list` shows them", shorten(id, 40)))
}

impl Checkpoint {
    fn open(folder: &Path) -> Result<Self, String> {
        let bytes = fs::read(folder.join(LABEL_FILE)).map_err(|_| "there is none of that id")?;
        let label: serde_json::Value =
            serde_json::from_slice(&bytes).map_err(|error| format!("it is damaged ({error})"))?;
        if label["version"].as_u64() > Some(VERSION.into()) {
            return Err(format!("its format version {} needs a newer game-manager", label["version"]));
        }
        if !folder.join(SAVE_FILE).exists() {
            return Err("its save is gone, as happens to automatic ones past the disk budget".into());
        }
        let checkpoint = serde_json::from_value(label).map_err(|error| format!("it is damaged ({error})"))?;
        Ok(Self { folder: folder.to_owned(), ..checkpoint })
    }

    pub fn game(&self) -> &str {
        self.view.checkpoint.split('-').next().unwrap_or_default()
    }

    pub fn save_file(&self) -> PathBuf {
        self.folder.join(SAVE_FILE)
    }

    /// Blocks until the engine has finished `save`, which it writes in the background.
    pub fn write(&self, save: &Path, seats: &[SeatState]) -> io::Result<()> {
        let mut state =
            BufWriter::new(GzEncoder::new(File::create(self.folder.join(STATE_FILE))?, Compression::fast()));
        serde_json::to_writer(&mut state, seats)?;
        state.into_inner().map_err(|error| error.into_error())?.finish()?;
        let started = Instant::now();
        while !is_whole_gzip(save) {
            if started.elapsed() > SAVE_TIME {
                return Err(io::Error::other("the engine did not finish its save"));
            }
            std::thread::sleep(Duration::from_millis(20) + started.elapsed() / 4);
        }
        fs::rename(save, self.save_file())?;
        let mut label = tempfile::NamedTempFile::new_in(&self.folder)?;
        label.write_all(&serde_json::to_vec_pretty(self)?)?;
        label.persist(self.folder.join(LABEL_FILE))?;
        Ok(())
    }

    pub fn read_state(&self) -> Result<Vec<SeatState>, String> {
        if !is_whole_gzip(&self.save_file()) {
            return Err(format!("{} is damaged", self.save_file().display()));
        }
        let path = self.folder.join(STATE_FILE);
        let read = || io::Result::Ok(serde_json::from_reader(BufReader::new(GzDecoder::new(File::open(&path)?)))?);
        read().map_err(|error| format!("cannot read {}: {error}", path.display()))
    }
}

/// Empties the oldest automatic checkpoints of all games until they fit the budget. The newest is
/// always kept, and so are the labels, which hold the tree together.
pub fn prune(matches: &Path, budget_bytes: u64) {
    let automatic =
        children(matches).into_iter().flat_map(|game| list(&game)).filter(|checkpoint| checkpoint.view.automatic);
    let mut stored: Vec<_> = automatic
        .filter_map(|checkpoint| {
            let files = [SAVE_FILE, STATE_FILE].map(|file| checkpoint.folder.join(file));
            let bytes: u64 = files.iter().filter_map(|file| fs::metadata(file).ok()).map(|file| file.len()).sum();
            Some((fs::metadata(checkpoint.folder.join(LABEL_FILE)).ok()?.modified().ok()?, bytes, files))
        })
        .collect();
    stored.sort_by_key(|(written, ..)| std::cmp::Reverse(*written));
    let mut total = 0;
    for (index, (_, bytes, files)) in stored.iter().enumerate() {
        total += bytes;
        if index > 0 && total > budget_bytes {
            // Another manager may have been here first.
            files.iter().for_each(|file| drop(fs::remove_file(file)));
        }
    }
}
