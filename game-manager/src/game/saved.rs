//! What a checkpoint keeps of a seat: what it knows, and what it has ordered. The catalogue comes from the engine
//! again, and the standing orders work out their next steps afresh.
//!
//! This is a stored format, and `spec/schemas/checkpoint-state.json` shows every change to it. A new field needs a
//! default, and any other change a migration in `checkpoint/migration.rs`.

use super::log::Cursor;
use super::participant::Wake;
use super::standing::autopilot::Mandate;
use super::standing::jobs::Job;
use super::standing::programme::Item;
use super::standing::squad::Brief;
use super::world::Plot;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spec::event::Event;
use spec::learning::ScriptView;
use spec::link::{Action, Ground, MetalSpot, Mode, Wreck};
use spec::observation::{Post, SquadState, Totals};
use spec::standing::BuilderKind;
use spec::tools::Rights;
use spec::{DefId, Frame, Pos, UnitId};
use std::collections::BTreeMap;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Seat {
    pub world: World,
    pub log: Log,
    pub standing: Standing,
    /// Given, and not yet sent to the engine.
    pub unsent: Vec<Order>,
    pub scripts: Vec<Script>,
    pub plan_board: Vec<Post>,
    /// By participant.
    pub wakes: BTreeMap<String, Wake>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct World {
    pub frame: Frame,
    /// As it was last seen, which in the fog is not as the engine has it.
    pub ground: Ground,
    /// Players know both by their places in these lists.
    pub spots: Vec<MetalSpot>,
    #[serde(default)]
    pub vents: Vec<Pos>,
    pub start: Option<Pos>,
    /// `None` where they have to be summed from the log.
    pub totals: Option<Totals>,
    #[serde(default)]
    pub has_seen_enemy_mex: bool,
    pub units: Vec<Unit>,
    pub enemies: Vec<Enemy>,
    pub dead: BTreeMap<UnitId, Frame>,
    pub ruins: Vec<Plot>,
    pub havens: Vec<Pos>,
    pub wrecks: Vec<Wreck>,
    /// For each cell of sight, the frame at which it was last in sight; 0 for never.
    pub last_seen: Vec<Frame>,
}

/// Enough to name an own unit and count its loss, should the engine not list it again.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Unit {
    pub id: UnitId,
    pub def: DefId,
    pub pos: Pos,
    pub progress: f32,
    pub maker: Option<UnitId>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Enemy {
    pub id: UnitId,
    pub def: Option<DefId>,
    pub pos: Pos,
    pub health: Option<f32>,
    pub progress: f32,
    pub moved_on: bool,
    pub first_seen: Frame,
    pub last_seen: Frame,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Log {
    pub events: Vec<(Cursor, Event)>,
    pub end: Cursor,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Standing {
    pub squads: Vec<Squad>,
    pub programmes: BTreeMap<UnitId, Programme>,
    pub workers: BTreeMap<UnitId, Worker>,
    pub default_jobs: BTreeMap<BuilderKind, Vec<Job>>,
    pub default_mix: Option<Vec<Item>>,
    /// The most missiles that each of these units keeps.
    #[serde(default)]
    pub stockpiles: BTreeMap<UnitId, u16>,
    #[serde(default)]
    pub autopilot: Mandate,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Squad {
    pub name: String,
    pub brief: Brief,
    pub members: Vec<UnitId>,
    pub state: SquadState,
    pub since: Frame,
    /// Value lost since it set out.
    pub lost: f32,
    pub feared: Option<Pos>,
    pub refuge: Option<Pos>,
    pub told_arrived: bool,
    #[serde(default)]
    pub is_delegated: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Programme {
    pub mix: Vec<Item>,
    pub retired: Vec<Item>,
    #[serde(default)]
    pub is_delegated: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Worker {
    pub jobs: Vec<Job>,
    pub flees: bool,
    /// It is carrying out direct orders first.
    pub overridden: bool,
    pub started: Option<Plot>,
    #[serde(default)]
    pub is_delegated: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Order {
    pub units: Vec<UnitId>,
    pub action: Action,
    pub mode: Mode,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Script {
    pub view: ScriptView,
    /// `None` for a native port.
    pub source: Option<String>,
    /// Its `state` table, as Luau source.
    pub state: Option<String>,
    pub rights: Rights,
    pub standing_orders: bool,
}
