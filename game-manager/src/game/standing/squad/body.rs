//! Tells the main body of a squad from its stragglers.

use crate::game::world::{Unit, World};
use spec::Pos;
use spec::link::Legs;
use std::collections::BTreeMap;

pub struct Body<'a> {
    pub world: &'a World,
    pub centre: Pos,
    /// Units within this of the centre are the core.
    pub radius: f32,
    pub core: Vec<&'a Unit>,
    pub stragglers: Vec<&'a Unit>,
    pub power: f32,
    /// Those of the least agile unit; `None` if all fly.
    pub legs: Option<Legs>,
    /// Where the unit nearest the centre stands. The centre itself may be on a cliff.
    pub foothold: Pos,
}

impl<'a> Body<'a> {
    /// It stays with the group around `previous` until another is twice as large.
    pub fn of(world: &'a World, units: Vec<&'a Unit>, previous: Option<Pos>) -> Option<Self> {
        let radius = 400.0 + 25.0 * (units.len() as f32).sqrt();
        let around = |pos: Pos| units.iter().map(|unit| unit.pos).filter(move |other| other.distance(pos) < radius);
        let densest = densest(&units)?;
        let seed = previous.filter(|&pos| around(pos).count() * 2 > around(densest).count()).unwrap_or(densest);
        let centre = Pos::mean(around(seed))?;
        let (core, stragglers): (Vec<&Unit>, _) = units.iter().partition(|unit| unit.pos.distance(centre) < radius);
        Some(Self {
            world,
            centre,
            radius,
            power: core.iter().map(|unit| world.power(unit)).sum(),
            legs: core.iter().filter_map(|unit| world.kind(unit).def.legs).min_by_key(|legs| legs.max_slope),
            foothold: centre.nearest(&core, |unit| unit.pos)?.pos,
            core,
            stragglers,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &'a Unit> {
        self.core.iter().chain(&self.stragglers).copied()
    }

    /// In an order that does not change as units pass in and out of the core.
    pub fn by_id(&self) -> Vec<&'a Unit> {
        let mut units: Vec<_> = self.all().collect();
        units.sort_by_key(|unit| unit.id);
        units
    }

    pub fn can_reach(&self, pos: Pos) -> bool {
        self.world.board.terrain.connects(self.legs, self.foothold, pos, 160.0)
    }
}

/// A unit's position in the most crowded part of the map.
fn densest(units: &[&Unit]) -> Option<Pos> {
    const CELL: f32 = 512.0;
    let mut cells = BTreeMap::new();
    for unit in units {
        let cell = ((unit.pos.x / CELL) as i32, (unit.pos.z / CELL) as i32);
        cells.entry(cell).or_insert((0, unit.pos)).0 += 1;
    }
    cells.into_values().max_by_key(|(count, _)| *count).map(|(_, pos)| pos)
}
