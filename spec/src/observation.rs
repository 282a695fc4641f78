//! The state of a game as programs read it.

use crate::event::{Event, What};
use crate::geometry::SpotView;
use crate::link::Offer;
use crate::plan::PlanView;
use crate::result::{GameResult, Outcome};
use crate::scenario::{ListedScenario, ScenarioView};
use crate::setup::{Clock, Rules, Supervision};
use crate::standing::{BuilderKind, GameArea, JobKind, Task};
use crate::{DefId, Frame, Pos, UnitId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::{BTreeMap, BTreeSet};

/// The JSON answer of `lobby_start_game`, `game_observe`, `game_wait` and `game_stop`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Observation {
    pub game: String,
    /// What is being played, such as Practice.
    pub archive: String,
    pub opponent: String,
    pub frame: Frame,
    pub status: Status,
    pub clock: Clock,
    pub result: Option<GameResult>,
    /// When the game began. With its id, this tells it from every other.
    pub started: String,
    /// How often it has been rewound, which also tells one branch from another.
    pub rewinds: u32,
    /// The checkpoint from which this branch goes on.
    pub origin: Option<String>,
    pub rules: Rules,
    pub scenario: Option<ScenarioView>,
    pub totals: Totals,
    pub reward: Reward,
    pub attendance: Attendance,
    pub map: MapView,
    pub base: Pos,
    /// Where enemy buildings were seen, or else its likely start.
    pub enemy_base: Pos,
    pub metal_spots: Vec<SpotView>,
    /// Geothermal vents, from V1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vents: Vec<Pos>,
    pub economy: Economy,
    pub units: Vec<UnitView>,
    /// In sight or on radar now.
    pub enemies: Vec<EnemyView>,
    /// Seen before, and not known to be dead or gone.
    pub remembered_enemies: Vec<EnemyView>,
    pub squads: Vec<SquadView>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plans: Vec<PlanView>,
    /// With the view `orders`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orders: Option<OrdersView>,
    /// With the view `abilities`: one for each kind of unit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub abilities: Vec<AbilitiesView>,
    /// Where a view leaves out the lists of units: how many you have of each def.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unit_counts: BTreeMap<String, u32>,
    /// The areas that the built-in play has now.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub delegated: BTreeSet<GameArea>,
    /// Since the caller's last wait.
    pub events: Vec<Event>,
    /// The user's, while one is in force.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub directive: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plan_board: Vec<Post>,
    #[serde(default)]
    pub supervision: Supervision,
    /// Why a wait ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub woke: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub briefing: Option<String>,
    /// The other seats of this game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_seats: Vec<String>,
    /// The engine's replay, once the game is over.
    pub replay: Option<String>,
    pub record: String,
}

/// In metal, on this branch since the game's start. `built` counts each unit that the seat paid for once, and a morph by
/// the difference in cost. `killed` counts the deaths that the seat saw. `lost` includes what the seat reclaimed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Totals {
    pub built: f32,
    pub killed: f32,
    pub lost: f32,
}

impl Totals {
    pub fn count_death(&mut self, event: &Event) {
        match &event.what {
            What::UnitDestroyed { value, .. } => self.lost += value,
            What::EnemyDestroyed { value, .. } => self.killed += value,
            _ => {}
        }
    }

    /// For a stored game that has only its events. `cost` is that of a def, by its name.
    pub fn count(&mut self, event: &Event, cost: impl Fn(&str) -> Option<f32>) {
        match &event.what {
            // What a side starts with is not its work.
            What::UnitFinished(unit) if event.frame > 0 => self.built += cost(&unit.unit_name).unwrap_or(0.0),
            _ => self.count_death(event),
        }
    }
}

/// All that a seat has earned so far, for a program that learns. One step's reward is the change in it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reward {
    /// A scenario's score over 100. In a whole game, 1 for a win, -1 for a loss, and otherwise 0.
    pub plain: f32,
    /// In a whole game, that plus `tanh((built + killed - lost) / 20,000) / 2`, so that any win beats any loss.
    pub shaped: f32,
}

impl Reward {
    pub fn of(scenario: Option<&ScenarioView>, outcome: Option<Outcome>, totals: Totals) -> Self {
        if let Some(scenario) = scenario {
            return Self { plain: scenario.score / 100.0, shaped: scenario.score / 100.0 };
        }
        let plain = f32::from(outcome == Some(Outcome::Win)) - f32::from(outcome == Some(Outcome::Loss));
        Self { plain, shaped: plain + ((totals.built + totals.killed - totals.lost) / 20_000.0).tanh() / 2.0 }
    }
}

/// What those who command a seat are doing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Attendance {
    /// Nobody has come to play it.
    #[default]
    Absent,
    /// Lockstep stands still for them.
    Thinking,
    Waiting,
}

/// One participant's note to the others in its seat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Post {
    pub by: String,
    pub frame: Frame,
    pub text: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Loading,
    Running,
    Paused,
    Over,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MapView {
    pub name: String,
    pub width: f32,
    pub height: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Economy {
    pub metal: Flow,
    pub energy: Flow,
}

/// Rates are per game second.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Flow {
    pub stock: f32,
    pub storage: f32,
    pub income: f32,
    /// A mean over the last few seconds.
    pub spend: f32,
    /// What would be spent if there were enough.
    pub demand: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Commander,
    Constructor,
    Caretaker,
    Factory,
    Mex,
    Energy,
    Pylon,
    Radar,
    Turret,
    Raider,
    Scout,
    Skirmisher,
    Riot,
    Assault,
    Artillery,
    AntiAir,
    /// A plane that hunts aircraft.
    Fighter,
    Bomber,
    /// Its weapons stun, capture or throw, and do no harm.
    Disabler,
    /// It attacks by blowing itself up.
    Bomb,
    Transport,
    /// It shields, hides, rearms, moves or protects others.
    Support,
    Storage,
    /// It strikes across the map, or makes the missiles that do.
    Superweapon,
    Other,
}

impl Role {
    pub fn is_combatant(self) -> bool {
        (Self::Raider..=Self::Bomb).contains(&self)
    }
}

/// Where a unit can go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Movement {
    Fixed,
    Bot,
    Vehicle,
    AllTerrain,
    Hover,
    Amphibious,
    Ship,
    Submarine,
    Gunship,
    Plane,
}

/// What a unit is in or has, where that is not the usual.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ConditionView {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<UnitState>,
    pub shield: Option<f32>,
    /// Missiles that are ready.
    pub stockpile: Option<u16>,
    /// A commander's, from 1.
    pub level: Option<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum UnitState {
    Stunned,
    Disarmed,
    Slowed,
    Cloaked,
    NoAmmo,
    /// A weapon without grid power.
    NoPower,
    /// A plate with no factory in range.
    NoFactory,
    Morphing,
    /// In a transport, or thrown.
    Carried,
}

/// What a weapon does besides harm.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Stun,
    Disarm,
    Slow,
    Capture,
    /// It pushes, pulls, holds or throws.
    Push,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WeaponView {
    pub range: f32,
    /// Harm a second; 0 against what it cannot hit.
    pub ground_dps: f32,
    pub air_dps: f32,
    /// Harm for each reload.
    pub burst: f32,
    pub splash: f32,
    pub hits_ground: bool,
    pub hits_air: bool,
    pub hits_under_water: bool,
    /// A torpedo.
    pub water_only: bool,
    pub manual: bool,
    pub effect: Option<Effect>,
    /// The effect's strength, in health a second.
    pub effect_dps: f32,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UnitView {
    pub id: UnitId,
    pub name: String,
    pub role: Role,
    pub x: f32,
    pub z: f32,
    pub health: f32,
    pub max_health: f32,
    pub cost: f32,
    pub finished: bool,
    /// 0 to 1.
    pub progress: f32,
    /// It could take an order and has none.
    pub idle: bool,
    pub doing: Option<String>,
    pub squad: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub jobs: Vec<JobKind>,
    #[serde(flatten)]
    pub condition: ConditionView,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EnemyView {
    pub id: UnitId,
    /// Null for a radar contact that was never seen.
    pub name: Option<String>,
    pub role: Option<Role>,
    #[serde(default)]
    pub movement: Option<Movement>,
    pub cost: Option<f32>,
    pub x: f32,
    pub z: f32,
    /// When last in sight.
    pub health: Option<f32>,
    pub in_sight: bool,
    pub moving: bool,
    pub last_seen_frame: Frame,
    #[serde(flatten)]
    pub condition: ConditionView,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SquadView {
    pub name: String,
    pub task: Task,
    pub state: SquadState,
    pub units: Vec<UnitId>,
    pub value: f32,
    pub pos: Option<Pos>,
    pub goal: Option<Pos>,
    /// The ends of the line that it holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<[Pos; 2]>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SquadState {
    #[default]
    Gathering,
    Moving,
    Fighting,
    Holding,
    Searching,
    FallingBack,
    Regrouping,
    /// Its bombers are out of bombs, or too few to set out.
    Rearming,
}

/// The standing orders besides squads.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OrdersView {
    pub programmes: Vec<ProgrammeView>,
    pub builders: Vec<BuilderView>,
    pub default_jobs: BTreeMap<BuilderKind, Vec<JobView>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProgrammeView {
    /// Null for the programme that each new factory starts with.
    pub factory: Option<UnitId>,
    pub mix: Vec<MixView>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MixView {
    pub name: String,
    pub weight: f32,
    pub keep: u32,
    pub squad: Option<String>,
    pub jobs: Option<Vec<JobView>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BuilderView {
    pub unit: UnitId,
    pub flees: bool,
    pub jobs: Vec<JobView>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct JobView {
    pub job: JobKind,
    pub at: Option<Pos>,
    pub radius: Option<f32>,
    pub target_id: Option<UnitId>,
    pub name: Option<String>,
    /// The squad that it follows.
    pub behind: Option<String>,
    /// The buildings that it has yet to put up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub list: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AbilitiesView {
    pub name: String,
    /// Types of command.
    pub orders: BTreeSet<String>,
    /// What the command `use` takes.
    pub usable: Vec<Offer>,
}

/// One row of `game_catalog`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DefView {
    pub id: DefId,
    pub name: String,
    pub human_name: String,
    pub description: String,
    pub role: Role,
    pub cost: f32,
    pub health: f32,
    pub speed: f32,
    pub range: f32,
    /// Against the ground, or against aircraft if it hits nothing else.
    pub damage_per_second: f32,
    pub air_damage_per_second: f32,
    pub movement: Movement,
    pub weapons: Vec<WeaponView>,
    /// Such as `cloaks` or `shield 1200`.
    pub traits: Vec<String>,
    /// With `against`: why it does well.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edge: Option<String>,
    pub sight: f32,
    pub build_power: f32,
    pub energy: f32,
    pub builds: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CatalogView {
    pub units: Vec<DefView>,
}

/// The JSON answer of `game_list`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Listing {
    pub games: Vec<GameSummary>,
    /// Games of earlier managers that `game_rewind` can take up again, the latest first.
    pub resumable: Vec<String>,
    pub installed: Installed,
    pub scenarios: Vec<ListedScenario>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GameSummary {
    pub game: String,
    pub archive: String,
    pub map: String,
    pub opponent: String,
    pub frame: Frame,
    pub status: Status,
    pub result: Option<GameResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Installed {
    pub engines: Vec<String>,
    pub games: Vec<InstalledGame>,
    pub maps: Vec<String>,
    /// Why an install, an archive or a scenario that was found cannot be used.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct InstalledGame {
    pub name: String,
    pub opponents: Vec<String>,
}
