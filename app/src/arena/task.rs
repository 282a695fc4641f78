//! One game of a study: all that it takes to play it, and what came of it. These are stored, in format version 1.

use super::scenario::Scenario;
use crate::settings::{Provider, Role, ScriptChoice};
use anyhow::Context;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use spec::Frame;
use spec::agent::Tokens;
use spec::observation::Outcome;
use spec::setup::Rules;
use spec::tools::Clock;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const VERSION: u32 = 1;
pub const TASK_FILE: &str = "task.json";
pub const RESULT_FILE: &str = "result.json";
const VOID_PREFIX: &str = "void-";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub game: String,
    pub clock: Clock,
    pub speed: f32,
    pub time_limit_s: u32,
    pub max_tokens: Option<u64>,
    pub team_size: usize,
    pub rules: Rules,
    pub options: BTreeMap<String, String>,
    /// A hash of the lessons and scripts in the plan's library, if it has one.
    pub library: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    /// `None` for an outside client, which `command` starts.
    pub provider: Option<Provider>,
    pub command: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub context_tokens: Option<u64>,
    pub images: Option<bool>,
    pub prompt: Option<String>,
    /// With their sources, so that a changed script makes new games.
    pub scripts: Vec<ScriptChoice>,
    pub team: Vec<Role>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Opponent {
    Ai { name: String, handicap: u16 },
    Player(Player),
}

impl Opponent {
    pub fn name(&self) -> String {
        match self {
            Self::Ai { name, handicap: 0 } => name.clone(),
            Self::Ai { name, handicap } => format!("{name} +{handicap}%"),
            Self::Player(player) => player.name.clone(),
        }
    }
}

/// Two games that agree in all of this are the same game of a study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fixture {
    pub conditions: Conditions,
    pub map: String,
    pub scenario: Option<Scenario>,
    pub player: Player,
    pub opponent: Opponent,
    /// From 1, within its pairing and map.
    pub number: u32,
    /// The player's.
    pub start_box: u8,
    pub seed: u32,
}

impl Fixture {
    /// Also the name of its folder.
    pub fn id(&self) -> String {
        let against = self.scenario.map_or_else(|| self.opponent.name(), spec::input::word);
        let slug =
            |name: &str| name.to_lowercase().chars().filter(char::is_ascii_alphanumeric).take(20).collect::<String>();
        let hash = format!("{:x}", Sha256::digest(serde_json::to_vec(self).unwrap_or_default()));
        format!("{}_{}_{:03}_{}", slug(&self.player.name), slug(&against), self.number, &hash[..10])
    }
}

/// How games are run here, which changes no result.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Site {
    pub spring_home: Option<PathBuf>,
    pub engine: Option<PathBuf>,
    pub library: Option<PathBuf>,
    pub game_manager_bin: Option<PathBuf>,
    /// Where an outside client's command runs.
    pub plan_folder: PathBuf,
    pub stall_s: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Task {
    pub version: u32,
    pub fixture: Fixture,
    pub site: Site,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Versions {
    pub agent: String,
    pub manager: String,
    pub engine: String,
    /// Whether that engine took the seed.
    pub seeded: bool,
}

/// What one side's seats did.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Side {
    pub model: String,
    pub decisions: u32,
    pub tokens: Tokens,
    /// The median wall time of a decision.
    pub latency_ms: u32,
    pub killed: f32,
    pub lost: f32,
    /// Metal a second, every 30 game seconds.
    pub income: Vec<f32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Played {
    pub version: u32,
    pub id: String,
    #[serde(flatten)]
    pub fixture: Fixture,
    /// The player's.
    pub outcome: Outcome,
    pub reason: String,
    pub frames: Frame,
    pub wall_s: f32,
    pub finished: String,
    /// 0 to 100, for a scenario.
    pub score: Option<f32>,
    pub versions: Versions,
    /// The player's, then the opponent's if it has seats.
    pub sides: Vec<Side>,
    /// Paths from the study's folder.
    pub record: Option<PathBuf>,
    pub replay: Option<PathBuf>,
}

pub fn read<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    let read = || -> anyhow::Result<T> {
        let value: serde_json::Value = serde_json::from_slice(&std::fs::read(path)?)?;
        anyhow::ensure!(value["version"].as_u64() <= Some(VERSION.into()), "it needs a newer zk-agent");
        Ok(serde_json::from_value(value)?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Whole or not at all, whatever kills us.
pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let draft = path.with_extension(format!("{:x}.part", fastrand::u64(..)));
    let written = std::fs::write(&draft, bytes).and_then(|()| std::fs::File::open(&draft)?.sync_all());
    written.and_then(|()| std::fs::rename(&draft, path)).with_context(|| format!("cannot write {}", path.display()))
}

fn void_file(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("{VOID_PREFIX}{number}.json"))
}

fn void_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    (1..).map(|number| void_file(folder, number)).take_while(|path| path.exists())
}

impl Played {
    /// A void attempt is kept beside the result that is still to come.
    pub fn keep(&self, folder: &Path) -> anyhow::Result<()> {
        let is_void = self.outcome == Outcome::Void;
        let path = if is_void { void_file(folder, void_files(folder).count() + 1) } else { folder.join(RESULT_FILE) };
        write(&path, &serde_json::to_vec_pretty(self)?)
    }

    /// A game's void attempts, and then its result if it has one.
    pub fn attempts(folder: &Path) -> anyhow::Result<Vec<Self>> {
        let result = Some(folder.join(RESULT_FILE)).filter(|path| path.exists());
        void_files(folder).chain(result).map(|path| read(&path)).collect()
    }
}
