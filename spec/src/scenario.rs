//! Short set pieces of the practice game. The manager sets them up and scores them.

use crate::Frame;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The key in `options` of `lobby_start_game` that names one.
pub const OPTION: &str = "scenario";

/// What a scenario puts to the test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Skill {
    Economy,
    Fighting,
    Scouting,
}

/// What a scenario's score is made of. Its targets are the enemy's quarry if it has any, and else all of its units.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Metal a second, without reclaim.
    Income,
    /// Finished extractors.
    Mexes,
    /// The cost of the finished, armed and mobile units but the commander.
    Army,
    /// The cost of the targets destroyed, over that of all targets and of your losses.
    Trade,
    /// Half for destroying the targets, and half for the time left when all are.
    Clear,
    /// The share of the targets that have been in sight.
    Seen,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScenarioView {
    pub name: String,
    pub goal: String,
    pub skill: Skill,
    pub measure: Measure,
    pub last_frame: Frame,
    /// 0 to 100, if it ended now.
    pub score: f32,
}

/// A scenario that can be played, as `game_list` has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ListedScenario {
    pub name: String,
    pub skill: Skill,
    pub goal: String,
    pub is_built_in: bool,
}
