//! Orders for what only some units can do.

use crate::UnitId;
use crate::link::Key;
use crate::select::{Area, Place, Selector, When, Where, Who};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Aimed at an enemy or at a position.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shot {
    #[serde(flatten)]
    pub who: Who,
    pub target_id: Option<UnitId>,
    #[serde(flatten)]
    pub at: Where,
    #[serde(flatten)]
    pub when: When,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cloak {
    #[serde(flatten)]
    pub who: Who,
    pub on: bool,
    /// The field that hides the units around it.
    #[serde(default)]
    pub area: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Upgrade {
    /// Left out: the commander.
    #[serde(flatten)]
    pub who: Who,
    /// By name. game_observe with view "abilities" lists those that fit.
    #[serde(default)]
    pub modules: Vec<String>,
    /// Fills the slots that `modules` leaves. With neither, it is `fighter`.
    pub set: Option<ModuleSet>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ModuleSet {
    /// A close weapon, armour and self-repair.
    Fighter,
    /// A weapon against crowds, and armour.
    Riot,
    /// A long weapon, range and speed.
    Skirmisher,
    /// Build power and radar.
    Builder,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Terraform {
    #[serde(flatten)]
    pub who: Who,
    pub shape: Shape,
    /// The middle of a round shape, or one end of a wall or ramp, of which `radius` is half the width.
    #[serde(flatten)]
    pub area: Area,
    /// The other end of a wall or ramp.
    pub to: Option<Place>,
    /// How far to raise or sink; for `level`, the height above the sea.
    pub height: Option<f32>,
    #[serde(flatten)]
    pub when: When,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// A ridge that bots and vehicles cannot cross.
    Wall,
    /// An even slope between two points.
    Ramp,
    /// Flat ground, as high as its middle unless given.
    Level,
    /// A pillar.
    Raise,
    /// A pit, around whatever stands there.
    Bury,
    Smooth,
    /// The ground as the map had it.
    Restore,
}

/// Its parameters are sent in this order: target, def, position, radius, value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Use {
    #[serde(flatten)]
    pub who: Who,
    /// A name or id from game_observe with view "abilities".
    pub command: String,
    /// For a setting: the name or number of a state.
    pub state: Option<String>,
    /// An enemy's id, or an own unit.
    pub target_id: Option<Selector>,
    pub def_name: Option<String>,
    #[serde(flatten)]
    pub area: Area,
    /// A speed, or an allied team.
    pub value: Option<f32>,
    #[serde(default)]
    pub keys: Vec<Key>,
    #[serde(flatten)]
    pub when: When,
}
