//! What a player can order.

use crate::ability::{Cloak, Shot, Terraform, Upgrade, Use};
use crate::select::{Selector, Where, Who};
use crate::standing::{Cancel, DefaultJob, Delegation, JobOrder, Programme, SquadOrder};
use crate::{DefId, UnitId, input};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Command {
    /// Go there without stopping to fight.
    Move(Go),
    /// Go back and forth, fighting or working on the way. Never ends.
    Patrol(Go),
    /// Go there, fighting what is on the way.
    Fight(Go),
    /// Jump there, for units that can.
    Jump(Go),
    /// Send a factory's new units there.
    Rally(Go),
    /// Attack an enemy in sight or on radar.
    Attack(Aim),
    /// Fire at a point until told otherwise. Missiles and bombers fire once.
    AttackGround(Go),
    /// Fire the weapon that needs an order, such as a nuke.
    ManualFire(Shot),
    /// Keep firing at this while carrying out other orders. With no target, end that.
    SetTarget(Shot),
    /// Use the unit's one-click ability: detonate, boost, or drop bombs or cargo.
    Special(Who),
    /// Switch a unit's cloak, or its cloaking field.
    Cloak(Cloak),
    /// Have each transport pick up one of these own units.
    Load {
        #[serde(flatten)]
        who: Who,
        target_id: Selector,
        #[serde(flatten)]
        when: When,
    },
    /// Set down what transports carry.
    Unload(Go),
    /// Fly to a pad to rearm and be repaired.
    Rearm(Who),
    /// Keep this many missiles ready. Unless told, a unit goes on loading.
    Stockpile {
        #[serde(flatten)]
        who: Who,
        count: u16,
    },
    /// Bring the wrecks in an area back to life.
    Resurrect {
        #[serde(flatten)]
        who: Who,
        #[serde(flatten)]
        area: Area,
        #[serde(flatten)]
        when: When,
    },
    /// Raise a commander by one level.
    Upgrade(Upgrade),
    /// Have builders reshape the ground.
    Terraform(Terraform),
    /// Any other command that the unit lists.
    Use(Use),
    /// Drop the present order and go on with the next.
    Skip(Who),
    /// Give up a morph or an upgrade.
    StopMorph(Who),
    /// Follow and protect an own unit. Never ends.
    Guard {
        #[serde(flatten)]
        who: Who,
        guard_id: Selector,
        #[serde(flatten)]
        when: When,
    },
    /// Help an own builder or factory (never ends), or finish an unfinished unit.
    Assist {
        #[serde(flatten)]
        who: Who,
        target_id: Selector,
        #[serde(flatten)]
        when: When,
    },
    /// Repair or finish one unit, or all in an area.
    Repair {
        #[serde(flatten)]
        who: Who,
        repair_id: Option<Selector>,
        #[serde(flatten)]
        area: Area,
        #[serde(flatten)]
        when: When,
    },
    /// Turn one unit, or the wrecks in an area, into metal.
    Reclaim {
        #[serde(flatten)]
        who: Who,
        target_id: Option<UnitId>,
        #[serde(flatten)]
        area: Area,
        #[serde(flatten)]
        when: When,
    },
    /// Put up buildings, or add units to a factory's queue.
    Build(Build),
    /// Drop every order, standing ones too.
    Stop(Who),
    /// Empty a factory's queue.
    ClearQueue(Who),
    /// 0 holds fire, 1 returns fire, 2 fires at will.
    SetFireState(SetState),
    /// 0 holds position, 1 manoeuvres, 2 roams.
    SetMoveState(SetState),
    /// Start the queue again each time it ends.
    Repeat(Switch),
    /// Switch a unit on or off.
    SetActive(Switch),
    /// Who gets metal and energy first when they are short.
    SetPriority {
        #[serde(flatten)]
        who: Who,
        priority: Priority,
    },
    /// Withdraw when hurt, to the position given or else to the base, until repaired.
    SetRetreat {
        #[serde(flatten)]
        who: Who,
        /// Percent of health: 30, 65 or 99; 0 never retreats.
        health: u8,
        #[serde(flatten)]
        haven: Where,
    },
    /// Turn into another kind of unit, for units that can.
    Morph {
        #[serde(flatten)]
        who: Who,
        into: Option<String>,
    },
    /// Blow the units up after a few seconds.
    SelfDestruct(Who),
    /// Form a squad or change its orders. Fields left out keep their values.
    Squad(SquadOrder),
    /// Keep factories making a mix of units.
    Produce(Programme),
    /// Give builders standing work.
    Job(JobOrder),
    /// The jobs that each new constructor or caretaker starts with.
    DefaultJob(DefaultJob),
    /// Hand areas of the game to the built-in play. Whatever you then order yourself stays yours.
    Delegate(Delegation),
    /// End standing orders. The units stop.
    Cancel(Cancel),
    /// Say something in the game's chat.
    SendChat {
        text: String,
        #[serde(default)]
        to: Audience,
    },
    /// Replace your note on the seat's plan board. Empty text takes it down.
    Post { text: String },
    /// Stop the clock.
    Pause,
    /// Let the clock go on.
    Unpause,
    /// Give up: the game is lost.
    Resign,
}

impl Command {
    pub fn is_standing(&self) -> bool {
        matches!(self, Self::Squad(_) | Self::Produce(_) | Self::Job(_) | Self::DefaultJob(_) | Self::Delegate(_))
    }

    /// It orders nothing.
    pub fn is_talk(&self) -> bool {
        matches!(self, Self::SendChat { .. } | Self::Post { .. })
    }

    /// Reads a command as a player typed it.
    pub fn parse(value: &serde_json::Value) -> Result<Self, String> {
        input::parse(value.clone())
    }
}

/// Where an order goes in a unit's queue. With neither, it replaces the queue.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct When {
    /// After the orders that it has.
    #[serde(default)]
    pub queue: bool,
    /// Before them.
    #[serde(default)]
    pub first: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Go {
    #[serde(flatten)]
    pub who: Who,
    #[serde(flatten)]
    pub to: Where,
    #[serde(flatten)]
    pub when: When,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Aim {
    #[serde(flatten)]
    pub who: Who,
    pub target_id: UnitId,
    #[serde(flatten)]
    pub when: When,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Area {
    #[serde(flatten)]
    pub centre: Where,
    pub radius: Option<f32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Build {
    #[serde(flatten)]
    pub who: Who,
    pub build_def_name: Option<String>,
    pub build_def_id: Option<DefId>,
    #[serde(flatten)]
    pub site: Where,
    /// Left out, a factory faces the middle of the map.
    pub facing: Option<Facing>,
    pub count: Option<u16>,
    #[serde(flatten)]
    pub when: When,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Facing {
    /// 0 south, 1 east, 2 north, 3 west.
    Number(u8),
    Word(Compass),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Compass {
    South,
    East,
    North,
    West,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetState {
    #[serde(flatten)]
    pub who: Who,
    pub state: u8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Switch {
    #[serde(flatten)]
    pub who: Who,
    pub on: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    Low,
    Normal,
    High,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    #[default]
    All,
    Allies,
}

/// The answer to one command.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Receipt {
    pub ok: bool,
    /// Why it was refused, and the way out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// What was ordered, after selectors and sites were worked out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// It waits for a person's approval, or for the `charged` clock.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pending: bool,
    /// A person commands the seat, and was shown it as advice.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub advice: bool,
}

impl Receipt {
    pub fn refusal(why: impl Into<String>) -> Self {
        Self { error: Some(why.into()), ..Self::default() }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Receipts {
    pub receipts: Vec<Receipt>,
}
