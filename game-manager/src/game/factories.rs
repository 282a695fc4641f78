//! Which factory suits a map.

use super::catalog::Kind;
use super::dialect::FACTORIES_BY_MERIT;
use super::route::Trip;
use super::world::{Unit, World};
use spec::geometry::cheapest;
use spec::observation::Role;

/// The one whose army has a way to the enemy and whose constructors reach most spots. Among equals, the easiest to play.
pub fn best<'a>(world: &'a World, builder: &Unit) -> Option<&'a Kind> {
    let (catalog, terrain) = (&world.board.catalog, &world.board.terrain);
    let (from, to) = (builder.pos, world.enemy_base());
    let listed = FACTORIES_BY_MERIT.iter().filter_map(|name| catalog.find(name));
    let costs = listed.filter(|factory| world.kind(builder).builds(factory)).enumerate().map(|(rank, factory)| {
        let made = |role| catalog.options(factory).find(|kind| kind.role == role);
        let legs = made(Role::Raider).and_then(|kind| kind.def.legs);
        let way = Trip { legs, from, to, wary: None, shunned: None }.search(world);
        let length = way.windows(2).fold(0.0, |sum, step| sum + step[0].distance(step[1]));
        let detour = match terrain.connects(legs, from, to, 300.0) {
            true => (length / from.distance(to).max(1.0)).clamp(1.0, 3.0),
            false => 100.0,
        };
        let missed = world.board.spots.iter().filter(|spot| !terrain.connects(legs, from, spot.pos, 110.0)).count();
        (factory, rank as f32 * 0.4 + detour + 3.0 * missed as f32 / world.board.spots.len().max(1) as f32)
    });
    cheapest(costs, |(_, cost)| *cost).map(|(factory, _)| factory)
}
