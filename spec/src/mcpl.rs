//! MCPL, as far as a game server speaks it. Members that are not listed are tolerated.

use crate::Frame;
use crate::event::Event;
use crate::observation::{Economy, Status};
use crate::result::GameResult;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub mod code {
    pub const SET_NOT_ENABLED: i32 = -32001;
    pub const CAPABILITY_DENIED: i32 = -32002;
    pub const UNKNOWN_SET: i32 = -32003;
    pub const CHECKPOINT_NOT_FOUND: i32 = -32005;
    pub const UNKNOWN_CHANNEL: i32 = -32023;
    pub const OPEN_FAILED: i32 = -32024;
    pub const PARSE_ERROR: i32 = -32700;
    pub const INVALID_REQUEST: i32 = -32600;
    pub const INVALID_PARAMS: i32 = -32602;
}

/// The text of a `channels/incoming` message: one wake.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "digest")]
pub struct Digest {
    pub game: String,
    pub frame: Frame,
    pub status: Status,
    pub woke: String,
    /// How often the game has been rewound, which also tells one branch from another.
    pub rewinds: u32,
    pub result: Option<GameResult>,
    pub economy: Economy,
    /// Those that matter most, in the order they happened.
    pub events: Vec<Event>,
    /// The report covers these too.
    pub events_left_out: usize,
    /// What `game_wait` would have returned as text.
    pub report: String,
}

/// The params of `featureSets/update`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Update {
    pub effective_capabilities: Option<Vec<String>>,
    pub denied_capabilities: Option<Vec<String>>,
    pub enabled: Option<Vec<String>>,
    pub disabled: Option<Vec<String>>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateReceipt {
    pub accepted: bool,
    pub mode: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unavailable_features: Vec<Unavailable>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Unavailable {
    pub feature_set: &'static str,
    pub missing_capabilities: Vec<&'static str>,
    pub effect: &'static str,
    pub reason: Option<&'static str>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Channel {
    pub id: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub label: String,
    pub direction: String,
    pub address: Address,
    pub initially_open: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Address {
    pub game: Option<String>,
}

/// The params of `channels/open` and `channels/close`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pick {
    pub channel_id: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub address: Option<Address>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Publish {
    pub channel_id: Option<String>,
    pub content: Content,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Content {
    Text(String),
    Blocks(Vec<Block>),
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Block {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub text: String,
}

impl Block {
    pub fn text(text: String) -> Self {
        Self { kind: "text".into(), text }
    }
}

/// One of the `messages` of `channels/incoming`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub channel_id: String,
    pub message_id: String,
    pub author: Author,
    pub timestamp: String,
    pub content: Vec<Block>,
    pub tags: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Author {
    pub id: String,
    pub name: String,
}

/// The params of `state/rollback`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rollback {
    pub feature_set: String,
    pub checkpoint: String,
}
