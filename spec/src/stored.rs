//! The games that a write-dir keeps.

use crate::Frame;
use crate::result::GameResult;
use schemars::JsonSchema;
use serde::Serialize;

/// A row of `game-manager games --json` and of `GET /api/games`. It is told from the first seat.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct StoredGame {
    pub game: String,
    pub started: String,
    pub archive: String,
    pub map: String,
    pub scenario: Option<String>,
    /// Those on the first seat's side.
    pub players: Vec<String>,
    pub opponents: Vec<String>,
    /// How far the branch that was played last got.
    pub frame: Frame,
    pub result: Option<GameResult>,
    /// A manager is playing it.
    pub is_running: bool,
    pub has_checkpoints: bool,
    /// Why nothing more is known of it.
    pub unreadable: Option<String>,
}
