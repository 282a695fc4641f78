//! Gives each unit a target: as many on one enemy as it takes to kill it, and the rest on the next.

use super::body::Body;
use crate::game::catalog::{Domain, Kind};
use crate::game::dialect::cmd;
use crate::game::outbox::Intent;
use crate::game::standing::Output;
use crate::game::world::{Enemy, Unit};
use spec::UnitId;
use spec::geometry::cheapest;
use spec::link::Mode;
use std::collections::BTreeMap;

/// The seconds of fire that count towards a kill.
const HORIZON: f32 = 1.0;
/// A turret takes time to turn, so a new target has to be this much better than the last.
const LOYALTY: f32 = 1.5;
/// A slower shot goes where the game's own aim thinks best.
const QUICK_SHOT: f32 = 450.0;
const MOST_TARGETS: usize = 40;

#[derive(Clone, Default)]
pub struct Focus {
    targets: BTreeMap<UnitId, UnitId>,
}

struct Mark<'a> {
    enemy: &'a Enemy,
    kind: &'a Kind,
    /// What its death is worth.
    worth: f32,
    /// What is left once the units that are on it have fired.
    health: f32,
}

fn aims_well(kind: &Kind) -> bool {
    let rounds = || kind.arms.weapons.iter().filter(|weapon| !weapon.view.manual).map(|weapon| &weapon.round);
    kind.damage_per_second > 0.0
        && rounds().all(|round| {
            !round.is_last && (round.shot.homes || round.shot.speed.is_none_or(|speed| speed >= QUICK_SHOT))
        })
}

impl Focus {
    pub fn aim(&mut self, body: &Body, out: &mut Output) {
        let world = body.world;
        if world.tuning().focus == 0.0 {
            return;
        }
        let near =
            world.enemies.values().filter(|it| it.in_sight && it.pos.distance(body.centre) < body.radius + 900.0);
        let marks = near.filter_map(|enemy| {
            let (kind, health) = (world.enemy_kind(enemy)?, enemy.health? + enemy.condition.shield.unwrap_or(0.0));
            let menace =
                if kind.hits(body.domain()) { enemy.condition.readiness() * enemy.progress.floor() } else { 0.0 };
            let worth = kind.damage_per_second * menace + kind.def.cost * enemy.progress * 0.1;
            Some(Mark { enemy, kind, worth, health })
        });
        let mut marks: Vec<Mark> = marks.collect();
        marks.sort_by_key(|mark| mark.enemy.pos.distance(body.centre) as u32);
        marks.truncate(MOST_TARGETS);
        let before = std::mem::take(&mut self.targets);
        let able = |unit: &&&Unit| aims_well(world.kind(unit)) && world.can(unit, cmd::SET_TARGET);
        for unit in body.core.iter().filter(able) {
            let (kind, last) = (world.kind(unit), before.get(&unit.id).copied());
            let is_open = |mark: &&mut Mark| {
                mark.health > 0.0
                    && unit.pos.distance(mark.enemy.pos) < kind.range
                    && (kind.hunts_aircraft() || mark.kind.domain() == Domain::Ground)
                    && world.can_hit(kind, mark.enemy)
            };
            let blow = (kind.damage_per_second * HORIZON).max(kind.burst());
            let merit = |mark: &&mut Mark| {
                -mark.worth / mark.health.max(blow) * if last == Some(mark.enemy.id) { LOYALTY } else { 1.0 }
            };
            let chosen = cheapest(marks.iter_mut().filter(is_open), merit).map(|mark| {
                mark.health -= blow;
                mark.enemy.id
            });
            self.targets.extend(chosen.map(|target| (unit.id, target)));
            let order = match chosen {
                _ if chosen == last => continue,
                Some(target) => Intent::custom(cmd::SET_TARGET, [target.0 as f32], None),
                None => Intent::custom(cmd::CANCEL_TARGET, [], None),
            };
            out.orders.push((unit.id, order, Mode::Aside));
        }
    }
}
