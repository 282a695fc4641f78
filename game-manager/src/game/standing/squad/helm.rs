//! Steers a squad's units, giving an order only when it differs from the last.

use super::body::Body;
use crate::game::outbox::Intent;
use crate::game::route::Trip;
use crate::game::standing::{Circle, Output};
use crate::game::world::{Enemy, Unit, World};
use serde::{Deserialize, Serialize};
use spec::observation::Role;
use spec::{Frame, Pos, SECOND, UnitId};
use std::collections::BTreeMap;

/// How far ahead of the body a waypoint lies. Fast units wait there for the slow.
const STRIDE: f32 = 450.0;
/// Fast units leave the line for an enemy this near it.
const CHARGE: f32 = 420.0;
const REROUTE: Frame = 4 * SECOND;
/// Enough to choose from, and a bound on the cost of a large fight.
const MOST_TARGETS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Gait {
    Run,
    Fight,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Helm {
    last_orders: BTreeMap<UnitId, (Gait, Pos, Frame)>,
    leg: Option<Leg>,
    last_progress: (Pos, Frame),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Leg {
    waypoint: Pos,
    goal: Pos,
    made: Frame,
}

/// The slow part of a mixed squad. Fast units that ran ahead of it would die alone.
#[derive(Clone, Copy)]
struct Line {
    centre: Pos,
    /// Units faster than this wait for it.
    pace: f32,
}

impl Line {
    /// `None` if the fast units are most of the squad, or more than a match for the enemy.
    fn of(body: &Body, enemies: &[&Enemy]) -> Option<Self> {
        let world = body.world;
        let speed = |unit: &Unit| world.kind(unit).def.speed;
        let pace = body.core.iter().map(|unit| speed(unit)).fold(f32::MAX, f32::min) * 1.6;
        let slow = || body.core.iter().filter(|unit| speed(unit) <= pace);
        let fast_power = body.power - slow().map(|unit| world.power(unit)).sum::<f32>();
        let nearest = body.centre.nearest(enemies, |enemy| enemy.pos)?;
        let needed = fast_power < body.power * 0.7 && world.threat_at(nearest.pos, 0.0) > fast_power * 0.6;
        Some(Self { centre: Pos::mean(slow().map(|unit| unit.pos))?, pace }).filter(|_| needed)
    }
}

impl Helm {
    pub fn forget(&mut self, unit: UnitId) {
        self.last_orders.remove(&unit);
    }

    pub fn send(&mut self, world: &World, unit: &Unit, gait: Gait, to: Pos, out: &mut Output) {
        let to = world.board.clamp(to).rounded();
        let still_good = self.last_orders.get(&unit.id).is_some_and(|&(last_gait, last_to, frame)| {
            let stopped_short = !unit.has_orders() && unit.pos.distance(to) > 120.0 && world.frame - frame > 2 * SECOND;
            last_gait == gait && last_to.distance(to) < 110.0 && !stopped_short
        });
        if !still_good {
            self.last_orders.insert(unit.id, (gait, to, world.frame));
            out.order(unit.id, if gait == Gait::Run { Intent::Move(to) } else { Intent::Fight(to) });
        }
    }

    /// Every unit by its own way, each to a place of its own around `to`.
    pub fn send_all(&mut self, body: &Body, gait: Gait, to: Pos, out: &mut Output) {
        for (index, unit) in body.by_id().into_iter().enumerate() {
            self.send(body.world, unit, gait, slot(body, to, index), out);
        }
    }

    pub fn call_stragglers(&mut self, body: &Body, gait: Gait, out: &mut Output) {
        for unit in &body.stragglers {
            // From far off, the body's small movements do not matter.
            let slack = unit.pos.distance(body.centre) * 0.3;
            let last = self.last_orders.get(&unit.id).map(|order| order.1);
            let to = last.filter(|last| last.distance(body.foothold) < slack).unwrap_or(body.foothold);
            self.send(body.world, unit, gait, to, out);
        }
    }

    /// Moves the body on together. Returns how long it has made no headway.
    pub fn march(&mut self, body: &Body, gait: Gait, goal: Pos, wary: bool, out: &mut Output) -> Frame {
        let (world, frame) = (body.world, body.world.frame);
        let interrupted = self.leg.is_none_or(|leg| frame - leg.made > 2 * REROUTE);
        if interrupted || body.centre.distance(self.last_progress.0) > 100.0 {
            self.last_progress = (body.centre, frame);
        }
        let current = self.leg.filter(|leg| {
            frame - leg.made < REROUTE
                && leg.goal.distance(goal) < 200.0
                && leg.waypoint.distance(body.centre) > STRIDE / 2.0
        });
        let leg = current.unwrap_or_else(|| {
            let from = if world.board.terrain.passable(body.legs, body.centre) { body.centre } else { body.foothold };
            let trip = Trip { legs: body.legs, from, to: goal, wary: wary.then_some(body.power) };
            // A column in a pass can stall on a near waypoint; the engine's own route clears it.
            let stalled = frame - self.last_progress.1 > 2 * REROUTE;
            let stride = if stalled { 3.0 * STRIDE } else { STRIDE };
            Leg { waypoint: trip.waypoint(world, stride), goal, made: frame }
        });
        self.leg = Some(leg);
        for (index, unit) in body.core.iter().enumerate() {
            self.send(world, unit, gait, slot(body, leg.waypoint, index), out);
        }
        self.call_stragglers(body, gait, out);
        frame - self.last_progress.1
    }

    /// Sets the core on these enemies. Returns whether there are any.
    pub fn engage(&mut self, body: &Body, enemies: &[&Enemy], out: &mut Output) -> bool {
        let mut enemies = enemies.to_vec();
        enemies.sort_by_cached_key(|enemy| enemy.pos.distance(body.centre) as u32);
        enemies.truncate(MOST_TARGETS);
        let line = Line::of(body, &enemies);
        for unit in &body.core {
            self.fight(body.world, unit, &enemies, line, out);
        }
        !enemies.is_empty()
    }

    /// Holds a post, fighting within its radius and no further. Returns whether it is fighting.
    pub fn guard(&mut self, body: &Body, post: Circle, out: &mut Output) -> bool {
        let world = body.world;
        let intruders = super::targets::present(world).filter(|enemy| post.contains(enemy.pos));
        let intruders: Vec<&Enemy> = intruders.take(MOST_TARGETS).collect();
        let line = Line::of(body, &intruders);
        for (index, unit) in body.by_id().into_iter().enumerate() {
            if intruders.is_empty() || !post.contains(unit.pos) {
                let place = slot(body, post.centre, index);
                // A unit left to itself may give chase, so the leash calls it back.
                if !post.contains(unit.pos) && unit.orders().any(|order| order.target().is_some()) {
                    self.forget(unit.id);
                }
                self.send(world, unit, Gait::Run, place, out);
            } else {
                self.fight(world, unit, &intruders, line, out);
            }
        }
        !intruders.is_empty()
    }

    fn fight(&mut self, world: &World, unit: &Unit, enemies: &[&Enemy], line: Option<Line>, out: &mut Output) {
        let Some(enemy) = unit.pos.nearest(enemies, |enemy| enemy.pos) else {
            return;
        };
        let kind = world.kind(unit);
        let keeps_range = matches!(kind.role, Role::Skirmisher | Role::Artillery);
        let too_close = keeps_range
            && world.enemy_kind(enemy).is_some_and(|other| {
                let comfort = (other.range + 110.0).min(kind.range * 0.9);
                other.is_armed() && other.range < kind.range * 0.9 && unit.pos.distance(enemy.pos) < comfort
            });
        if too_close {
            self.send(world, unit, Gait::Run, unit.pos.towards(enemy.pos, -220.0), out);
        } else if let Some(line) =
            line.filter(|line| kind.def.speed > line.pace && enemy.pos.distance(line.centre) > CHARGE)
        {
            self.send(world, unit, Gait::Run, line.centre.towards(unit.pos, 80.0), out);
        } else {
            self.send(world, unit, Gait::Fight, enemy.pos, out);
        }
    }
}

/// A place in a round formation, or its middle where that place is off the walkable ground.
fn slot(body: &Body, middle: Pos, index: usize) -> Pos {
    const GOLDEN_ANGLE: f32 = 2.4;
    const SPACING: f32 = 28.0;
    let (sin, cos) = (index as f32 * GOLDEN_ANGLE).sin_cos();
    let place = middle + Pos::new(cos, sin) * (SPACING * (index as f32).sqrt());
    let open =
        crate::game::route::along(middle, place, 24.0).all(|pos| body.world.board.terrain.passable(body.legs, pos));
    if open { place } else { middle }
}
