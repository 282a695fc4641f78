//! Which enemies a squad goes for.

use super::body::Body;
use super::search::Search;
use crate::game::catalog::Domain;
use crate::game::standing::Circle;
use crate::game::world::Enemy;
use spec::observation::{Movement, Role};
use spec::{Pos, SECOND};

/// The aircraft to go after: those that are not under cover of more than it can beat.
pub fn aircraft<'a>(body: &Body<'a>, area: Option<Circle>, is_wary: bool) -> Vec<&'a Enemy> {
    let world = body.world;
    let is_open = |enemy: &&Enemy| !is_wary || body.threat_at(enemy.pos, 0.0) < body.power * 2.0;
    let flying =
        body.present_enemies().filter(|enemy| world.flies(enemy) && area.is_none_or(|area| area.contains(enemy.pos)));
    flying.filter(|enemy| body.can_get_at(enemy.pos)).filter(is_open).collect()
}

/// The building in the area to shell next: the nearest that is armed, or else the nearest.
pub fn to_shell<'a>(body: &Body<'a>, area: Circle) -> Option<&'a Enemy> {
    let world = body.world;
    let buildings = body.known_enemies().filter(|enemy| world.is_enemy_building(enemy) && area.contains(enemy.pos));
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
    nearest(body, body.known_enemies().filter(|enemy| area.contains(enemy.pos)))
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
    body.present_enemies().filter(is_catchable).filter(near).filter(worth_it).collect()
}

fn is_weakly_guarded(body: &Body, enemy: &Enemy) -> bool {
    body.threat_at(enemy.pos, 100.0) < body.power * 0.6
}

/// A raid passes by the buildings that are well held, which cannot follow it.
pub fn in_the_way_of_a_raid<'a>(body: &Body<'a>, goal: Pos) -> Vec<&'a Enemy> {
    let mut enemies = in_the_way(body, goal);
    enemies.retain(|enemy| !body.world.is_enemy_building(enemy) || is_weakly_guarded(body, enemy));
    enemies
}

/// The nearest builder or unarmed building that is guarded by less than the squad can beat.
pub fn prey(body: &Body, area: Option<Circle>, search: &Search) -> Option<Pos> {
    let world = body.world;
    let soft = body.known_enemies().filter(|enemy| {
        world
            .enemy_kind(enemy)
            .is_some_and(|kind| kind.role == Role::Constructor || !(kind.is_mobile() || kind.is_armed()))
            && area.is_none_or(|area| area.contains(enemy.pos))
            && !search.shuns(enemy.pos, world.frame)
            && is_weakly_guarded(body, enemy)
    });
    nearest(body, soft)
}

pub enum Objective {
    At(Pos),
    /// All that is known is too well held.
    Guarded,
    Unknown,
}

/// What to destroy next: near, worth much, and held by no more than is `bearable`. It keeps to its `present` choice.
pub fn objective(body: &Body, area: Option<Circle>, bearable: f32, present: Option<Pos>, search: &Search) -> Objective {
    let world = body.world;
    let worth = |enemy: &Enemy| match world.enemy_kind(enemy) {
        Some(kind) if kind.is_army() => None,
        Some(kind) => Some(match kind.role {
            Role::Factory | Role::Superweapon => 4.0,
            Role::Commander | Role::Caretaker => 2.5,
            Role::Constructor if enemy.heading().is_some() => 0.6,
            Role::Mex | Role::Constructor => 1.2,
            Role::Radar => 0.4,
            _ => 0.8,
        }),
        None => enemy.is_still().then_some(0.8),
    };
    let known = body.known_enemies().filter_map(|enemy| Some((world.board.clamp(enemy.pos), worth(enemy)?)));
    let unseen_base = Some(world.enemy_base()).filter(|&base| area.is_none() && world.last_seen(base).is_none());
    let mut goals: Vec<(Pos, f32)> = known.chain(unseen_base.map(|base| (base, 1.5))).collect();
    goals.retain(|(pos, _)| area.is_none_or(|area| area.contains(*pos)) && body.can_get_at(*pos));
    let cost = |&(pos, worth): &(Pos, f32)| {
        let is_present = present.is_some_and(|present| present.distance(pos) < 300.0);
        (pos.distance(body.centre) + 400.0) / worth * if is_present { 0.5 } else { 1.0 }
    };
    let open = goals.iter().copied().filter(|(pos, _)| {
        bearable == f32::MAX
            || (!search.shuns(*pos, world.frame) && world.resistance_at(body.domain(), *pos) <= bearable)
    });
    match spec::geometry::cheapest(open, cost) {
        Some((pos, _)) => Objective::At(pos),
        None if goals.is_empty() => Objective::Unknown,
        None => Objective::Guarded,
    }
}

/// The most pressing of the enemies at our buildings or on our ground that the squad can beat, and that is worth its walk.
pub fn raid(body: &Body, bearable: f32) -> Option<Pos> {
    let (world, axis) = (body.world, body.world.axis());
    let mexes: Vec<Pos> = world.with_role(Role::Mex).map(|mex| mex.pos).collect();
    let is_inside = |pos: Pos| {
        axis.forwardness(pos) < 0.42
            || (axis.forwardness(pos) < 0.62 && mexes.iter().any(|mex| mex.distance(pos) < 650.0))
    };
    let intruders =
        body.known_enemies().filter(|enemy| world.frame - enemy.last_seen < 6 * SECOND && is_inside(enemy.pos));
    let on_foot = intruders.filter(|enemy| !world.flies(enemy) || body.domain() == Domain::Air);
    let is_fast = body.kinds().all(|kind| matches!(kind.role, Role::Raider | Role::Scout) || kind.def.flies);
    let weighed = on_foot.filter_map(|enemy| {
        let (pos, far) = (world.board.clamp(enemy.pos), enemy.pos.distance(body.centre));
        let power = body.threat_at(pos, 100.0).max(50.0);
        let help = world.army_at(pos, 700.0) * f32::from(far > body.radius + 700.0);
        let is_worth_it = power > (body.power + body.coming()) * if is_fast { 0.05 } else { 0.2 } || far < 700.0;
        (is_worth_it && power <= bearable + help && body.can_get_at(pos)).then(|| (pos, (far + 500.0) / power.sqrt()))
    });
    spec::geometry::cheapest(weighed, |(_, cost)| *cost).map(|(pos, _)| pos)
}
