//! The enemies on our ground, by group, and the units that it takes to meet one.

use crate::game::catalog::Domain;
use crate::game::text::clusters;
use crate::game::world::{Side, Unit, World};
use spec::Pos;

#[derive(Clone, Copy)]
pub struct Raid {
    pub pos: Pos,
    pub strength: f32,
}

/// The strongest first.
pub fn raids(world: &World) -> Vec<Raid> {
    let threats = world.threats_near(Domain::Ground, world.base(), f32::MAX);
    let inside = threats.filter(|threat| threat.mobile && threat.present && world.side(threat.pos) == Side::Ours);
    let groups = clusters(inside.map(|threat| (threat.pos, threat.power)));
    let mut raids: Vec<Raid> =
        groups.iter().map(|it| Raid { pos: it.centre, strength: it.items.iter().sum() }).collect();
    raids.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    raids
}

/// The fewest of `spare` with which `guard` would beat a raid easily, the quickest to get there first. None if
/// all of them would not.
pub fn detachment<'a>(world: &World, raid: Raid, guard: Vec<&'a Unit>, mut spare: Vec<&'a Unit>) -> Vec<&'a Unit> {
    spare.sort_by_cached_key(|unit| {
        ((unit.pos.distance(raid.pos) + 800.0) / world.kind(unit).def.speed.max(1.0)) as u32
    });
    let is_enough = |count: &usize| {
        let units = [&guard[..], &spare[..*count]].concat();
        let forecast = world.assault(&units, Domain::Ground, world.base(), raid.pos);
        forecast.is_none_or(|forecast| forecast.odds <= world.tuning().guard_odds)
    };
    let counts = std::iter::successors(Some(0), |count| Some(count + 1 + count / 3));
    let count = counts.take_while(|count| *count <= spare.len()).find(is_enough);
    spare.truncate(count.unwrap_or(0));
    spare
}
