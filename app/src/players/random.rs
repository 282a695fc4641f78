//! A player that gives possible orders at random. A measure that does not rank it low measures nothing.

use super::scripted::Decider;
use serde_json::{Value, json};
use spec::observation::{CatalogView, Observation, Role, UnitView};

/// How far from itself a builder builds.
const REACH: f32 = 500.0;

pub struct Random {
    pub catalog: CatalogView,
    pub dice: fastrand::Rng,
}

impl Random {
    fn order(&mut self, seen: &Observation, unit: &UnitView) -> Option<Value> {
        let kind = self.catalog.units.iter().find(|kind| kind.name == unit.name)?;
        let (dice, map) = (&mut self.dice, &seen.map);
        let made = dice.choice(&kind.builds);
        if unit.role == Role::Factory {
            return Some(json!({"type": "build", "units": unit.id, "build_def_name": made?}));
        }
        if kind.speed == 0.0 {
            return None;
        }
        if made.is_some() && dice.bool() {
            let mut near = |at: f32, most: f32| (at + (dice.f32() * 2.0 - 1.0) * REACH).clamp(0.0, most).round();
            let (x, z) = (near(unit.x, map.width), near(unit.z, map.height));
            return Some(json!({"type": "build", "units": unit.id, "build_def_name": made, "x": x, "z": z}));
        }
        let (x, z) = ((dice.f32() * map.width).round(), (dice.f32() * map.height).round());
        let verb = if kind.range > 0.0 && dice.bool() { "fight" } else { "move" };
        Some(json!({"type": verb, "units": unit.id, "x": x, "z": z}))
    }
}

impl Decider for Random {
    fn decide(&mut self, seen: &Observation) -> (String, Vec<Value>) {
        let units = seen.units.iter().filter(|unit| unit.finished);
        ("At random.".into(), units.filter_map(|unit| self.order(seen, unit)).collect())
    }
}
