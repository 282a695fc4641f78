//! What a script is shown, and what it can do. Field names are the script's.

use serde::Serialize;
use spec::event::Event;
use spec::observation::{Economy, Movement, Role, SpotView, UnitState};
use spec::{DefId, Frame, Pos, UnitId};

#[derive(Default)]
pub struct Scene {
    pub frame: Frame,
    pub size: Pos,
    pub base: Pos,
    pub enemy_base: Pos,
    pub economy: Economy,
    pub units: Vec<OwnRow>,
    pub enemies: Vec<EnemyRow>,
    pub spots: Vec<SpotView>,
    pub events: Vec<Event>,
}

#[derive(Serialize)]
pub struct KindFacts {
    pub name: String,
    pub role: Role,
    pub cost: f32,
    pub max_health: f32,
    pub speed: f32,
    pub range: f32,
    pub dps: f32,
    pub air_dps: f32,
    pub movement: Movement,
    pub army: bool,
}

#[derive(Serialize)]
pub struct OwnRow {
    pub id: UnitId,
    pub def: DefId,
    pub x: f32,
    pub z: f32,
    pub health: f32,
    pub finished: bool,
    pub doing: &'static str,
    pub squad: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<UnitState>,
}

#[derive(Serialize)]
pub struct EnemyRow {
    pub id: UnitId,
    pub def: Option<DefId>,
    pub x: f32,
    pub z: f32,
    pub health: Option<f32>,
    pub in_sight: bool,
    pub remembered: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<UnitState>,
}

pub enum Deed {
    Move(UnitId, Pos),
    Fight(UnitId, Pos),
    Attack(UnitId, UnitId),
    Stop(UnitId),
    Command(serde_json::Value),
    Note(String),
    Wake(String),
    Print(String),
}
