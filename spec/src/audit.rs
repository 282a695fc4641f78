//! What `zk-agent verify` asks of `game-manager audit` about one game, and the answer.

use crate::Frame;
use crate::result::Outcome;
use crate::scenario::Skill;
use crate::standing::GameArea;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// What a study says of a game. `Start` is the arguments of `lobby_start_game` that its conditions come to.
#[derive(Debug, Serialize, Deserialize)]
pub struct Claim<Start> {
    /// The game's, with its record and the engine's replay. It is only read.
    pub folder: PathBuf,
    pub start: Start,
    /// Its version.
    pub engine: String,
    /// The first seat's.
    pub outcome: Outcome,
    pub score: Option<f32>,
    pub frames: Frame,
    /// For the first seat's side, and for the other if it has seats.
    pub delegated: Vec<BTreeSet<GameArea>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    /// The claim is confirmed if there is none.
    pub problems: Vec<String>,
    /// What the replay cannot show, or shows only with a difference.
    pub remarks: Vec<String>,
    /// Two games that have the same one have the same replay.
    pub fingerprint: Option<String>,
    /// Its scenario's.
    pub skill: Option<Skill>,
}
