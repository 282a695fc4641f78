//! The arguments of the lobby's tools. Doc comments here are what a model reads.

use super::BattleId;
use crate::tools::Format;
use schemars::JsonSchema;
use serde::Deserialize;

/// In place of an AI's name: the one that a local game would have.
pub const USUAL_AI: &str = "default";

/// Any of the arguments below, with the form that the answer is to take.
#[derive(Deserialize, JsonSchema)]
pub struct Formatted<T> {
    #[serde(flatten)]
    pub arguments: T,
    #[serde(default)]
    pub format: Format,
}

#[derive(Deserialize, JsonSchema)]
pub struct Nothing {}

#[derive(Deserialize, JsonSchema)]
pub struct Connect {
    pub host: Option<String>,
    pub port: Option<u16>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Account {
    pub username: Option<String>,
    pub password: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Status {
    pub away: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Wait {
    /// Wall seconds, up to 20.
    pub seconds: Option<f32>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Say {
    pub text: String,
    #[schemars(extend("minLength" = 1))]
    pub channel: Option<String>,
    #[schemars(extend("minLength" = 1))]
    pub user: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Channel {
    pub name: String,
    pub password: Option<String>,
    #[serde(default)]
    pub leave: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct List {
    /// Words that must all appear.
    pub filter: Option<String>,
    pub limit: Option<u16>,
}

#[derive(Deserialize, JsonSchema)]
pub struct OpenBattle {
    pub title: Option<String>,
    pub map: Option<String>,
    pub game: Option<String>,
    pub engine: Option<String>,
    pub mode: Option<RoomMode>,
    /// For those who may join. Without it the room is locked to all.
    pub password: Option<String>,
    /// Let anyone join.
    #[serde(default)]
    pub public: bool,
    #[serde(default)]
    pub player_mode: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RoomMode {
    Custom,
    Coop,
}

#[derive(Deserialize, JsonSchema)]
pub struct JoinBattle {
    pub battle_id: BattleId,
    pub password: Option<String>,
    /// Take a player's seat in place of a bot's, where the host allows it.
    #[serde(default)]
    pub player_mode: bool,
    /// For player_mode.
    pub side: Option<u8>,
}

#[derive(Deserialize, JsonSchema)]
pub struct AddBot {
    /// An opponent from game_list, or "default". Left out: the seat that you play.
    pub ai: Option<String>,
    pub name: Option<String>,
    /// 0 to 15. Default: 0 for you, 1 for others.
    pub side: Option<u8>,
}

#[derive(Deserialize, JsonSchema)]
pub struct RemoveBot {
    pub name: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Vote {
    /// yes, no, or a choice's number.
    pub choice: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Queues {
    pub queues: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Ready {
    pub accept: bool,
}
