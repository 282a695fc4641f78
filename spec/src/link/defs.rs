//! Units and weapons, as the running game defines them.

use crate::{DefId, Pos, WeaponId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What a game adds to a def for its own rules.
pub type Params = BTreeMap<String, String>;

/// A kind of unit.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Def {
    pub id: DefId,
    pub name: String,
    pub human_name: String,
    pub tooltip: String,
    pub cost: f32,
    pub health: f32,
    pub speed: f32,
    pub sight: f32,
    pub radar: f32,
    pub jammer: f32,
    /// Of metal.
    pub storage: f32,
    pub build_power: f32,
    pub build_range: f32,
    pub build_options: Vec<DefId>,
    pub resurrects: bool,
    /// The footprint in elmos, facing south.
    pub size: Pos,
    /// How far the ground under a building may be from its level.
    pub max_height_gap: f32,
    pub min_water_depth: f32,
    pub max_water_depth: f32,
    pub needs_vent: bool,
    pub floats: bool,
    pub dives: bool,
    pub flies: bool,
    /// It can stand still in the air.
    pub hovers: bool,
    pub legs: Option<Legs>,
    pub cloaks: bool,
    /// `None` if no transport can take it.
    pub mass: Option<f32>,
    pub hold: Option<Hold>,
    /// One bit for each of the game's categories. See [`Mount::targets`].
    pub category: u32,
    /// Its index in [`WeaponDef::damages`].
    pub armour: usize,
    pub mounts: Vec<Mount>,
    /// The explosion by which it attacks, if it is a bomb.
    pub blast: Option<WeaponId>,
    pub params: Params,
}

/// The ground that a unit can cross.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Legs {
    /// In the units of [`Ground::slopes`](super::Ground::slopes).
    pub max_slope: u8,
    pub lowest: i16,
    pub highest: i16,
}

impl Legs {
    /// It stays on the water's surface, whatever the sea bed is like.
    pub fn floats(self) -> bool {
        self.lowest == i16::MIN
    }

    /// The ground that both can cross.
    pub fn shared_with(self, other: Self) -> Self {
        Self {
            max_slope: self.max_slope.min(other.max_slope),
            lowest: self.lowest.max(other.lowest),
            highest: self.highest.min(other.highest),
        }
    }
}

/// The largest unit that a transport lifts.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Hold {
    /// In elmos.
    pub width: f32,
    pub mass: f32,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Mount {
    pub weapon: WeaponId,
    /// It aims only at units whose category shares a bit with this.
    pub targets: u32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WeaponDef {
    pub id: WeaponId,
    pub name: String,
    pub range: f32,
    /// In seconds.
    pub reload: f32,
    /// Shots for each reload, and projectiles in each shot.
    pub salvo: f32,
    pub projectiles: f32,
    /// Of one projectile, for each class of armour.
    pub damages: Vec<f32>,
    /// A radius.
    pub splash: f32,
    pub reaches_under_water: bool,
    pub is_torpedo: bool,
    pub stuns: bool,
    pub is_manual: bool,
    pub is_stockpiled: bool,
    pub intercepts: bool,
    /// The full charge, if it is a shield.
    pub shield: Option<f32>,
    /// Charge a second.
    pub shield_regrowth: f32,
    pub shield_radius: f32,
    /// The longest that it stuns for.
    pub stun_seconds: f32,
    pub shot: Shot,
    pub params: Params,
}

/// How a weapon's shot gets to its target.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Shot {
    /// Elmos a second; `None` for a beam.
    pub speed: Option<f32>,
    /// How far it may stray for each elmo that it flies.
    pub scatter: f32,
    /// 0 to 1: how well the harm holds up towards the edge of the splash.
    pub edge: f32,
    pub homes: bool,
    /// It goes up before it comes down.
    pub is_lobbed: bool,
    /// It goes on through what it hits.
    pub pierces: bool,
    /// It is not fired while a friend is in the way.
    pub spares_friends: bool,
    pub passes_shields: bool,
}

/// A command that a unit lists.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Offer {
    pub id: u16,
    pub name: String,
    pub tooltip: String,
    /// The names of its states, if it is a setting.
    pub states: Vec<String>,
}
