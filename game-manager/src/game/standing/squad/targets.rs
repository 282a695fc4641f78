//! Which enemies a squad goes for.

use super::body::Body;
use super::search::Search;
use crate::game::catalog::Domain;
use crate::game::standing::Circle;
use crate::game::world::Enemy;
use spec::observation::{Movement, Role};
use spec::{Pos, SECOND};

/// Those in sight or on radar that the squad goes for.
pub fn present<'a>(body: &Body<'a>) -> impl Iterator<Item = &'a Enemy> {
    known(body).filter(|enemy| enemy.present)
}

/// Those that it goes for, and that are probably where we last saw them.
fn known<'a>(body: &Body<'a>) -> impl Iterator<Item = &'a Enemy> {
    let world = body.world;
    world.enemies.values().filter(move |enemy| {
        let lately = !enemy.moved_on && world.frame - enemy.last_seen < 20 * SECOND && !world.flies(enemy);
        (enemy.present || lately || world.is_enemy_building(enemy)) && body.goes_for(enemy)
    })
}

/// The aircraft to go after: those that are not under cover of more than it can beat.
pub fn aircraft<'a>(body: &Body<'a>, area: Option<Circle>, is_wary: bool) -> Vec<&'a Enemy> {
    let world = body.world;
    let is_open = |enemy: &&Enemy| !is_wary || body.threat_at(enemy.pos, 0.0) < body.power * 2.0;
    let flying = present(body).filter(|enemy| world.flies(enemy) && area.is_none_or(|area| area.contains(enemy.pos)));
    flying.filter(|enemy| body.can_get_at(enemy.pos)).filter(is_open).collect()
}

/// The building in the area to shell next: the nearest that is armed, or else the nearest.
pub fn to_shell<'a>(body: &Body<'a>, area: Circle) -> Option<&'a Enemy> {
    let world = body.world;
    let buildings = known(body).filter(|enemy| world.is_enemy_building(enemy) && area.contains(enemy.pos));
    spec::geometry::cheapest(buildings.filter(|enemy| body.can_get_at(enemy.pos)), |enemy| {
        let reach = world.enemy_kind(enemy).map_or(0.0, |kind| kind.range_in(body.domain()));
        enemy.pos.distance(body.centre) - reach * 2.0
    })
}

fn nearest<'a>(body: &Body, enemies: impl Iterator<Item = &'a Enemy>) -> Option<Pos> {
    let reachable = enemies.filter(|enemy| body.can_get_at(enemy.pos));
    body.centre.nearest(reachable, |enemy| enemy.pos).map(|enemy| body.world.board.clamp(enemy.pos))
}

pub fn nearest_in(body: &Body, area: Circle) -> Option<Pos> {
    nearest(body, known(body).filter(|enemy| area.contains(enemy.pos)))
}

/// The enemies to stop for on the way to a goal. A few that pass by are not worth a chase.
pub fn in_the_way<'a>(body: &Body<'a>, goal: Pos) -> Vec<&'a Enemy> {
    let world = body.world;
    let near = |enemy: &&Enemy| enemy.pos.distance(body.centre) < body.radius + 200.0 && body.can_get_at(enemy.pos);
    let serious = body.threat_at(body.centre, 100.0) > body.power * 0.15;
    let worth_it = |enemy: &&Enemy| {
        let armed = world.enemy_kind(enemy).is_none_or(|kind| kind.is_armed());
        if serious { armed } else { enemy.pos.distance(goal) < 300.0 || (enemy.in_sight && enemy.heading().is_none()) }
    };
    // Anti-air fires at planes on the march, and the rest are not to be held up for them.
    let is_catchable = |enemy: &&Enemy| {
        body.domain() == Domain::Air || world.enemy_kind(enemy).is_none_or(|kind| kind.movement != Movement::Plane)
    };
    present(body).filter(is_catchable).filter(near).filter(worth_it).collect()
}

/// The nearest builder or unarmed building that is guarded by less than the squad can beat.
pub fn prey(body: &Body, area: Option<Circle>, search: &Search) -> Option<Pos> {
    let world = body.world;
    let soft = known(body).filter(|enemy| {
        world
            .enemy_kind(enemy)
            .is_some_and(|kind| kind.role == Role::Constructor || !(kind.is_mobile() || kind.is_armed()))
            && area.is_none_or(|area| area.contains(enemy.pos))
            && !search.shuns(enemy.pos, world.frame)
            && body.threat_at(enemy.pos, 100.0) < body.power * 0.6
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
    nearest(body, known(body).filter(counts).filter(|enemy| area.is_none_or(|area| area.contains(enemy.pos)))).or_else(
        || {
            Some(world.enemy_base())
                .filter(|&base| area.is_none() && world.last_seen(base).is_none() && body.can_reach(base))
        },
    )
}
