//! Short set pieces of the practice game. The manager sets them up and scores them.

use crate::Frame;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The key in `options` of `lobby_start_game` that names one.
pub const OPTION: &str = "scenario";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scenario {
    Economy,
    Raid,
    Fight,
    Hunt,
}

impl Scenario {
    pub const ALL: [Self; 4] = [Self::Economy, Self::Raid, Self::Fight, Self::Hunt];
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScenarioView {
    pub name: Scenario,
    pub goal: String,
    pub last_frame: Frame,
    /// 0 to 100, if it ended now.
    pub score: f32,
}
