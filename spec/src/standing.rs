//! Standing orders: given once, carried out by the manager until cancelled.

use crate::select::{Area, Place, Selector, Where, Who};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SquadOrder {
    pub name: String,
    /// Units to add.
    #[serde(flatten)]
    pub who: Who,
    /// A new task forgets the old task's places, its radius and `with`.
    pub task: Option<Task>,
    #[serde(flatten)]
    pub area: Area,
    /// Gather until this many are together before setting out.
    pub min_size: Option<u32>,
    /// Fall back after losing this percent of the value it set out with; 0 never does.
    pub fall_back_loss: Option<f32>,
    /// Fall back from enemies this many times as strong; 0 never does.
    pub fall_back_odds: Option<f32>,
    /// Where it gathers and falls back to: the base unless given.
    pub fall_back_to: Option<Place>,
    /// Route around known enemies. Unless given, only raids and scouts do.
    pub avoid_threats: Option<bool>,
    /// Its dearer units leave for a caretaker below this percent of health, and come back mended; 0 never do.
    pub repair_below: Option<f32>,
    /// `line`: its other end. Left out, it lies across the enemy's way.
    pub to: Option<Place>,
    /// `line`: it moves up to here a few steps at a time, while the forecast allows.
    pub advance_to: Option<Place>,
    /// It goes to its position by way of this one.
    pub via: Option<Place>,
    /// It and this other squad wait for each other, so as to arrive at one time.
    pub with: Option<String>,
    /// Newcomers wait until they are this many, and then follow together; 0 ends that.
    pub wave: Option<u32>,
    /// Where they wait: where the squad gathers, unless given.
    pub wave_from: Option<Place>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Meet at the position, each by its own way.
    #[default]
    Gather,
    /// Travel together without stopping to fight.
    Move,
    /// Fight its way to the position and clear the radius.
    Attack,
    /// Hold the position, and chase no further than the radius.
    Defend,
    /// Answer the raids on your side of the map that it can beat. Between them, wait at the position or the front.
    Protect,
    /// Hunt builders and buildings that are weakly guarded.
    Raid,
    /// Split up and look at the metal spots unseen for longest.
    Scout,
    /// Destroy every known enemy building, factories first, then search for the rest. With `fall_back_odds`, it goes
    /// only for those that it can take.
    Sweep,
    /// Bomb the most valuable targets that anti-air does not cover, and rearm. Other units raid.
    Strike,
    /// Hunt aircraft, within the radius if a position is given.
    Intercept,
    /// Stay with the squad or unit that `at` names, and fight what comes near it. `builders` is the most exposed one.
    Escort,
    /// Shell the buildings around the position from as far off as it can. The other units spot and screen.
    Siege,
    /// Lie spread out at the position, and spring on what comes within the radius.
    Ambush,
    /// Its transports carry its other units to the position.
    Ferry,
    /// Stand in ranks along a line or across a choke, and fight what comes within the radius of it.
    Line,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Programme {
    /// The factories. Left out: every factory that can make the mix, now and later.
    #[serde(flatten)]
    pub who: Who,
    pub mix: Vec<MixItem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MixItem {
    /// A def name, or a role, which stands for the factory's cheapest such unit.
    pub name: String,
    /// Its share of the output, by number: 1 unless given, or 0 with `keep`.
    pub weight: Option<f32>,
    /// Made first while fewer than this many are alive (in `squad`, if one is named).
    pub keep: Option<u32>,
    /// The squad that each joins.
    pub squad: Option<String>,
    /// The jobs that each builder gets.
    pub jobs: Option<Vec<JobSpec>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct JobOrder {
    #[serde(flatten)]
    pub who: Who,
    /// A builder does the first of these that has work, but a stall and work that lies on its way go first.
    pub jobs: Vec<JobSpec>,
    /// Run from danger and come back afterwards: true unless given.
    pub flee: Option<bool>,
    /// A squad, which they follow and work behind.
    pub behind: Option<String>,
    /// Add these after the jobs it has.
    #[serde(default)]
    pub queue: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum JobSpec {
    Word(JobKind),
    Full(Box<JobDetail>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    /// Take free, safe metal spots.
    Expand,
    /// Keep energy income ahead of metal income, on a vent where one is free.
    Energy,
    /// Link weapons that need power, and then mexes, to the energy grid.
    Grid,
    /// Add caretakers and plates as the income grows, and a factory or storage if there is none.
    Capacity,
    /// Put up a radar where none covers the builder.
    Radar,
    /// Put a turret beside each mex that has none, or turrets along a line.
    Fortify,
    /// Help a factory or builder.
    Assist,
    /// Collect wrecks while there is room for metal.
    Reclaim,
    /// Mend damaged units and finish abandoned ones.
    Repair,
    /// Put destroyed buildings back.
    Rebuild,
    /// Put up a list of buildings once.
    Build,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct JobDetail {
    pub job: JobKind,
    /// Work only here. The radius is 1000 unless given.
    #[serde(flatten)]
    pub area: Area,
    /// `assist`: whom. The nearest working factory unless given.
    pub target_id: Option<Selector>,
    /// `energy`, `fortify`, `capacity`: the generator, turret or factory to use.
    pub name: Option<String>,
    /// `energy`: energy income wanted for each metal, 1.2 unless given.
    pub ratio: Option<f32>,
    /// `build`: the buildings, in order.
    pub list: Option<Vec<BuildItem>>,
    /// `fortify`: turrets along the line from the position to here.
    pub to: Option<Place>,
    /// Work behind this squad, wherever it goes.
    pub behind: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BuildItem {
    pub name: String,
    /// Left out: the job's position, or else beside the builder (a caretaker: beside a factory).
    #[serde(flatten)]
    pub site: Where,
    pub count: Option<u16>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DefaultJob {
    #[serde(rename = "for")]
    pub builder: BuilderKind,
    pub jobs: Vec<JobSpec>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BuilderKind {
    Constructor,
    Caretaker,
    /// Only to cancel: the programme that new factories start with.
    Factory,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cancel {
    /// These units leave their squads, jobs and programmes.
    #[serde(flatten)]
    pub who: Who,
    /// This squad is disbanded.
    pub squad: Option<String>,
    pub default_job: Option<BuilderKind>,
    /// This plan takes no more steps.
    pub plan: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Delegation {
    /// All that the built-in play is to have, in place of what it has. Left out, only the dials change.
    pub areas: Option<Vec<GameArea>>,
    /// 0 to 100, 50 at first: more constructors, spots further out and more spare energy, at the army's cost.
    pub greed: Option<f32>,
    /// 0 to 100, 50 at first: more raiders, earlier attacks and longer odds.
    pub aggression: Option<f32>,
    /// The army's units. An empty list leaves them to the built-in play, which goes by what it has seen.
    pub mix: Option<Vec<Share>>,
    /// The first factory. Unless given, one that suits the map.
    pub factory: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Share {
    /// A def name or a role.
    pub name: String,
    /// Its share of the metal: 1 unless given.
    pub weight: Option<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GameArea {
    /// The commander, constructors and caretakers.
    Economy,
    /// What the factories make.
    Production,
    /// The army answers raids. With `economy`, builders add turrets.
    Defence,
    /// A raider at a time scouts. With `economy`, builders add radar.
    Scouting,
    /// The army raids, and attacks when it is the stronger.
    Attack,
    All,
    None,
}

impl GameArea {
    pub const EACH: [Self; 5] = [Self::Economy, Self::Production, Self::Defence, Self::Scouting, Self::Attack];

    /// Such as `economy, scouting`, or `all`.
    pub fn list(areas: &BTreeSet<Self>) -> String {
        match areas.len() == Self::EACH.len() {
            true => crate::input::word(Self::All),
            false => areas.iter().map(crate::input::word).collect::<Vec<_>>().join(", "),
        }
    }
}
