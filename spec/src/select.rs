//! How a player names units and places.

use crate::{Pos, Result, UnitId, error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Own units: one term, or a list whose terms add up.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Selector {
    Many(Vec<Term>),
    One(Term),
}

impl Selector {
    pub fn terms(&self) -> &[Term] {
        match self {
            Self::One(term) => std::slice::from_ref(term),
            Self::Many(terms) => terms,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Term {
    Id(UnitId),
    /// A def name, a role, a squad, `idle` or `all`.
    Word(String),
    Filter(Box<Filter>),
}

/// The units that meet every condition given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Filter {
    #[schemars(extend("minLength" = 1))]
    pub ids: Option<Vec<UnitId>>,
    /// A def name.
    #[schemars(extend("minLength" = 1))]
    pub name: Option<String>,
    #[schemars(extend("minLength" = 1))]
    pub role: Option<String>,
    /// A squad's name, or `none` for units in no squad.
    #[schemars(extend("minLength" = 1))]
    pub squad: Option<String>,
    #[schemars(extend("minLength" = 1))]
    pub idle: Option<bool>,
    #[schemars(extend("minLength" = 1))]
    pub near: Option<Place>,
    /// Around `near`: 600 unless `count` is given.
    pub radius: Option<f32>,
    /// At most this many: the nearest to `near`, else idle ones first.
    #[schemars(extend("minLength" = 1))]
    pub count: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Place {
    /// An own unit, or where an enemy was last seen.
    Unit(UnitId),
    /// `base`, `enemy_base`, `centre`, `factory`, `commander`, `enemy_commander`, a metal spot (`M7`), a vent (`V1`), a
    /// sector (`C4`) or a squad.
    Name(String),
    Pair([f32; 2]),
    Point(Point),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub x: f32,
    /// Ignored: the ground's height is used.
    pub y: Option<f32>,
    pub z: f32,
}

impl From<Pos> for Place {
    fn from(pos: Pos) -> Self {
        Self::Pair([pos.x, pos.z])
    }
}

/// The units that a command is for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Who {
    #[schemars(extend("minLength" = 1))]
    pub unit_id: Option<Selector>,
    #[schemars(extend("minLength" = 1))]
    pub units: Option<Selector>,
}

impl Who {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.unit_id.iter().chain(&self.units).flat_map(Selector::terms)
    }

    pub fn is_given(&self) -> bool {
        self.unit_id.is_some() || self.units.is_some()
    }
}

/// A position: `x` and `z`, or `at`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Where {
    pub x: Option<f32>,
    /// Ignored: the ground's height is used.
    pub y: Option<f32>,
    pub z: Option<f32>,
    #[schemars(extend("minLength" = 1))]
    pub at: Option<Place>,
}

impl Where {
    pub fn place(&self) -> Result<Option<Place>> {
        match (self.x, self.z, &self.at) {
            (Some(x), Some(z), None) => Ok(Some(Place::Pair([x, z]))),
            (None, None, at) => Ok(at.clone()),
            (_, _, Some(_)) => Err(error!(Invalid, "give either x and z or `at`, not both")),
            (None, ..) => Err(error!(Invalid, "x is missing: a position is x and z")),
            (_, None, _) => Err(error!(Invalid, "z is missing: a position is x and z (y is height)")),
        }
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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Area {
    #[serde(flatten)]
    pub centre: Where,
    pub radius: Option<f32>,
}
