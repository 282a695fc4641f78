//! One turn of a program that plays: orders, a wait and what came of it, in one request. It is no tool.

use crate::command::Receipt;
use crate::event::EventType;
use crate::observation::Observation;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A request with a [`Step`] as its params, answered by [`Stepped`]. It has no limit of wall time.
pub const STEP_METHOD: &str = "game/step";

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Step {
    /// Not needed while there is only one.
    pub game: Option<String>,
    /// As for `game_command`: a list or one command; or a model's text, whose answer is read and not its drafts. What
    /// cannot be read gets a receipt too, and so does a `pause` in a step that is to let time pass.
    pub commands: serde_json::Value,
    /// Orders in numbers, which need `arrays`: a verb, a row of `units` or one more for the whole army, which of its
    /// build options, and a column and row of the layers.
    pub actions: Vec<[u32; 5]>,
    /// Game seconds to let pass.
    pub seconds: f32,
    /// Event types that end the wait early.
    pub until: Vec<EventType>,
    /// Put the briefing in `text`, also if it has been given before.
    pub briefing: bool,
    /// Leave the lists of units out of `observation`.
    pub brief: bool,
    pub arrays: Option<Sizes>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub struct Sizes {
    /// Cells along each side of a layer, 1 to 256.
    pub grid: usize,
    /// Rows in each table of units, 1 to 4,096.
    pub units: usize,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Stepped {
    pub receipts: Vec<Receipt>,
    /// The report that a model would read, after a line for each command that was refused.
    pub text: String,
    pub observation: Observation,
    pub arrays: Option<Arrays>,
}

/// Each is the base64 of little-endian 32-bit floats, row by row. All are from 0 to [`LARGEST_VALUE`].
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Arrays {
    /// One for each `Figure`.
    pub figures: String,
    /// A row of each `Column` for each unit, in the order of their ids, and then rows of zeros. Where there are too
    /// many, the cheapest are left out.
    pub units: String,
    /// The same for the enemies that are in sight, on radar or remembered.
    pub enemies: String,
    /// A grid for each `Layer`, from the north-west.
    pub layers: String,
}

pub const LARGEST_VALUE: f32 = 1e6;

/// Declares an enum whose variants are the places along one axis of an array.
macro_rules! axis {
    ($(#[$doc:meta])* $name:ident { $($variant:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }
    };
}

axis! {
    /// Time is in game minutes, stocks in thousands, and rates in hundreds a second.
    Figure { Minutes, Metal, MetalStorage, MetalIncome, MetalSpend, Energy, EnergyStorage, EnergyIncome, EnergySpend }
}
axis! {
    /// `def` is the id in the catalog and `role` counts from 1; both are 0 where unknown. Cost is in thousands, and `x`,
    /// `z`, `health` and `progress` are shares.
    Column { Exists, Def, Role, X, Z, Health, Progress, Cost, Mobile, Idle, InSight }
}
axis! {
    /// Heights and depths are in hundreds of elmos, spots are counted, and metal and threat are in thousands.
    Layer { Height, Depth, Spots, InSight, Explored, OwnMobile, OwnBuildings, EnemyMobile, EnemyBuildings, Threat, Wrecks }
}
axis! {
    /// The first number of an action.
    Verb { Nothing, Move, Fight, Build, Stop }
}
