//! Which enemies a squad goes for.

use super::body::Body;
use super::search::Search;
use crate::game::standing::Circle;
use crate::game::world::{Enemy, World};
use spec::observation::Role;
use spec::{Pos, SECOND};

/// In sight or on radar, and on the ground as far as we know.
pub fn present(world: &World) -> impl Iterator<Item = &Enemy> {
    known(world).filter(|enemy| enemy.present)
}

/// Ground enemies that are probably where we last saw them.
fn known(world: &World) -> impl Iterator<Item = &Enemy> {
    world.enemies.values().filter(|enemy| {
        let lately = !enemy.moved_on && world.frame - enemy.last_seen < 20 * SECOND;
        (lately || world.is_enemy_building(enemy)) && !world.enemy_kind(enemy).is_some_and(|kind| kind.def.flies)
    })
}

fn nearest<'a>(body: &Body, enemies: impl Iterator<Item = &'a Enemy>) -> Option<Pos> {
    let reachable = enemies.filter(|enemy| body.can_reach(enemy.pos));
    body.centre.nearest(reachable, |enemy| enemy.pos).map(|enemy| body.world.board.clamp(enemy.pos))
}

pub fn nearest_in(body: &Body, area: Circle) -> Option<Pos> {
    nearest(body, known(body.world).filter(|enemy| area.contains(enemy.pos)))
}

/// The enemies to stop for on the way to a goal. A few that pass by are not worth a chase.
pub fn in_the_way<'a>(body: &Body<'a>, goal: Pos) -> Vec<&'a Enemy> {
    let world = body.world;
    let near = |enemy: &&Enemy| enemy.pos.distance(body.centre) < body.radius + 200.0 && body.can_reach(enemy.pos);
    let serious = world.threat_at(body.centre, 100.0) > body.power * 0.15;
    let worth_it = |enemy: &&Enemy| {
        let armed = world.enemy_kind(enemy).is_none_or(|kind| kind.is_armed());
        if serious { armed } else { enemy.pos.distance(goal) < 300.0 || (enemy.in_sight && enemy.heading().is_none()) }
    };
    present(world).filter(near).filter(worth_it).collect()
}

/// The nearest builder or unarmed building that is guarded by less than the squad can beat.
pub fn prey(body: &Body, area: Option<Circle>, search: &Search) -> Option<Pos> {
    let world = body.world;
    let soft = known(world).filter(|enemy| {
        world
            .enemy_kind(enemy)
            .is_some_and(|kind| kind.role == Role::Constructor || !(kind.is_mobile() || kind.is_armed()))
            && area.is_none_or(|area| area.contains(enemy.pos))
            && !search.shuns(enemy.pos, world.frame)
            && world.threat_at(enemy.pos, 100.0) < body.power * 0.6
    });
    nearest(body, soft)
}

/// The nearest of what keeps the enemy in the game, or of its other buildings.
pub fn last_buildings(body: &Body, area: Option<Circle>) -> Option<Pos> {
    let world = body.world;
    let counts = |enemy: &&Enemy| match world.enemy_kind(enemy) {
        Some(kind) => !kind.is_army(),
        None => enemy.is_still(),
    };
    nearest(body, known(world).filter(counts).filter(|enemy| area.is_none_or(|area| area.contains(enemy.pos)))).or_else(
        || {
            Some(world.enemy_base())
                .filter(|&base| area.is_none() && world.last_seen(base).is_none() && body.can_reach(base))
        },
    )
}
