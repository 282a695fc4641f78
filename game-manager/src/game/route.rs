//! Routes around cliffs and known enemies. The engine finds the way between waypoints.

use super::catalog::Domain;
use super::ground::{WAY_CELL, along};
use super::world::World;
use spec::Pos;
use spec::link::Legs;

/// How far around a place where it was turned back a traveller keeps away.
const SHUNNED: f32 = 500.0;

pub struct Trip {
    pub legs: Option<Legs>,
    pub from: Pos,
    pub to: Pos,
    /// The traveller's own rating, if it is to avoid enemies: the weaker, the wider it goes round.
    pub wary: Option<f32>,
    /// Where it was turned back before.
    pub shunned: Option<Pos>,
}

impl Trip {
    /// The point `ahead` elmos along the route, or the goal if that is nearer.
    pub fn waypoint(&self, world: &World, ahead: f32) -> Pos {
        if self.is_straight(world) {
            return self.from.towards(self.to, ahead.min(self.from.distance(self.to)));
        }
        let (mut here, mut left) = (self.from, ahead);
        let route = world.board.terrain.ways(self.legs).route(self.from, self.to, |pos| self.toll(world, pos));
        let is_far_enough = |point: &Pos| {
            left -= std::mem::replace(&mut here, *point).distance(*point);
            left <= 0.0
        };
        route.into_iter().find(is_far_enough).unwrap_or(self.to)
    }

    pub fn is_straight(&self, world: &World) -> bool {
        world.board.terrain.ways(self.legs).is_clear(self.from, self.to)
            && along(self.from, self.to, WAY_CELL / 2.0).all(|pos| self.toll(world, pos) < 1.0)
    }

    /// How many times its length a place adds for its danger.
    fn toll(&self, world: &World, pos: Pos) -> f32 {
        let domain = if self.legs.is_some() { Domain::Ground } else { Domain::Air };
        let danger = self.wary.map_or(0.0, |power| world.danger(domain, pos) / power.max(1.0));
        let danger = danger + f32::from(self.shunned.is_some_and(|shunned| shunned.distance(pos) < SHUNNED));
        danger.min(2.0) * world.tuning().detour
    }
}
