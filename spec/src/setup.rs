//! The fixed conditions of a match, for studies. `lobby_start_game` takes them as `setup`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// In place of an AI's name: a seat for another client.
pub const SEAT: &str = "Seat";
/// A request with `{"game": ...}`, answered by `{"token": ...}`: one that admits a client to that seat alone.
pub const SEAT_TOKEN_METHOD: &str = "seat/token";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MatchSetup {
    /// Further teams on the first seat's side: AIs, or "Seat".
    pub allies: Vec<String>,
    /// The other side's teams, in place of `opponent`.
    pub enemies: Vec<String>,
    /// Extra income for the other side, in percent.
    pub handicap: u16,
    /// The start box of the first seat's side, 0 or 1. Left out, the game deals them.
    pub start_box: Option<u8>,
    /// Only Recoil takes one.
    pub seed: Option<u32>,
    pub rules: Rules,
}

/// What the seats may use.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub standing_orders: bool,
    pub scripts: bool,
    pub knowledge: bool,
    pub rewind: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { standing_orders: true, scripts: true, knowledge: true, rewind: true }
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct SetupRequest {
    #[serde(flatten)]
    pub setup: MatchSetup,
    /// The caller will not play, so the clock does not wait for it.
    #[serde(default)]
    pub referee: bool,
    /// The first seat's directive from the start.
    pub goal: Option<String>,
    /// Start nothing, and answer with the settings that the game would have.
    #[serde(default)]
    pub dry_run: bool,
}
