//! The lobby as a player reads it. Names, titles and chat are strangers' text.

pub mod tools;

use crate::result::{Debriefing, GameResult};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub use crate::ids::BattleId;

/// Said wherever a login is set up. The protocol has no way to log in that leaves the key alone.
pub const LOGIN_WARNING: &str = "A login replaces the public key that the lobby keeps for the account, after which the \
    game may ask for its password, so use an account that is only for the agent";

/// The JSON answer of every lobby tool but the two listings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LobbyView {
    /// What the call came to.
    pub done: String,
    pub link: Link,
    pub server: Option<String>,
    pub name: Option<String>,
    pub away: bool,
    pub channels: Vec<String>,
    pub room: Option<RoomView>,
    /// The matchmaker queues that we are in.
    pub queues: Vec<String>,
    pub queue_ban_s: Option<u32>,
    /// A ready check waits for our answer.
    pub ready_check: bool,
    /// The id of the online game that is running.
    pub game: Option<String>,
    /// From `lobby_wait`: since the caller's last one.
    pub events: Vec<Event>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    #[default]
    Disconnected,
    Connected,
    LoggedIn,
    Reconnecting,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BattleView {
    pub battle_id: BattleId,
    pub title: String,
    pub founder: String,
    pub mode: String,
    pub engine: String,
    pub game: String,
    pub map: String,
    pub players: u32,
    pub max_players: u32,
    pub spectators: u32,
    pub locked: bool,
    pub running: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomView {
    #[serde(flatten)]
    pub battle: BattleView,
    pub members: Vec<MemberView>,
    pub bots: Vec<BotView>,
    pub poll: Option<PollView>,
    /// The engine, game or map that the room needs and we lack.
    pub missing: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MemberView {
    pub name: String,
    /// Null for a spectator.
    pub side: Option<u8>,
    pub synced: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BotView {
    pub name: String,
    pub ai: String,
    pub side: u8,
    pub owner: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PollView {
    pub topic: String,
    /// Each choice with its votes, numbered from 1.
    pub choices: Vec<(String, u32)>,
    pub votes_to_win: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UserView {
    pub name: String,
    pub elo: i32,
    pub level: u32,
    pub battle_id: Option<BattleId>,
    pub away: bool,
    pub in_game: bool,
    pub bot: bool,
    pub moderator: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Battles {
    pub battles: Vec<BattleView>,
    pub matching: usize,
    /// The server tells of every room.
    pub known: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Users {
    pub users: Vec<UserView>,
    pub matching: usize,
    /// The server tells of only some users.
    pub known: usize,
    pub server_count: u32,
}

/// Where a line of chat is said.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Chat {
    Room,
    Channel(String),
    /// In private, with this user.
    User(String),
}

impl std::fmt::Display for Chat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Room => f.write_str("room"),
            Self::Channel(name) => write!(f, "#{name}"),
            Self::User(name) => write!(f, "@{name}"),
        }
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// `stored` marks a line that was said before we came.
    Message {
        chat: Chat,
        from: String,
        text: String,
        stored: bool,
    },
    /// From the server, or about the link, a room or a download.
    Notice {
        text: String,
        /// Set if it tells of a download that failed, or of a game that could not be joined.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        error_kind: Option<crate::ErrorKind>,
    },
    /// Someone wants us, or a running game can be rejoined.
    Invitation {
        text: String,
        battle_id: Option<BattleId>,
    },
    Poll(PollView),
    /// Nothing answers it but `lobby_ready`.
    ReadyCheck {
        seconds: u32,
    },
    ReadyResult {
        starting: bool,
        banned: bool,
    },
    GameStarted {
        game: String,
    },
    GameOver {
        game: String,
        result: GameResult,
    },
    Debriefing(Debriefing),
}

impl Event {
    pub fn notice(text: impl Into<String>) -> Self {
        Self::Notice { text: text.into(), error_kind: None }
    }

    pub fn failure(error: crate::Error) -> Self {
        Self::Notice { text: error.message, error_kind: Some(error.kind) }
    }
}
