//! Coarse routes around cliffs and known enemies. The engine finds the way between waypoints.

use super::catalog::Domain;
use super::world::World;
use pathfinding::prelude::astar;
use spec::Pos;
use spec::link::Legs;

const CELL: f32 = 96.0;
const STEP_COST: u32 = 10;
const DIAGONAL_COST: u32 = 14;
/// For a step whose straight line is closed. It is not forbidden, since a narrow ramp may run askew to the cells.
const CLIFF: u32 = 150;

pub struct Trip {
    pub legs: Option<Legs>,
    pub from: Pos,
    pub to: Pos,
    /// The traveller's own power, if it is to avoid enemies: the weaker, the wider it goes round.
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
        for point in self.search(world) {
            left -= here.distance(point);
            here = point;
            if left <= 0.0 && world.board.terrain.passable(self.legs, point) {
                return point;
            }
        }
        self.to
    }

    pub fn is_straight(&self, world: &World) -> bool {
        along(self.from, self.to, CELL / 2.0).all(|pos| self.penalty(world, pos) == Some(0))
    }

    /// How many times harder than open ground a cell is; `None` if it is closed.
    fn penalty(&self, world: &World, pos: Pos) -> Option<u32> {
        let blocked = world.board.terrain.blocked_share(self.legs, pos, Pos::new(CELL, CELL));
        let domain = if self.legs.is_some() { Domain::Ground } else { Domain::Air };
        let danger = self.wary.map_or(0.0, |power| world.threat_at(domain, pos, 0.0) / power.max(1.0));
        let danger = danger + f32::from(self.shunned.is_some_and(|shunned| shunned.distance(pos) < 500.0));
        (blocked < 0.9).then(|| ((blocked * 12.0).ceil() + (danger * 20.0).min(40.0)) as u32)
    }

    /// The middles of the cells on the way; none if there is no way.
    pub fn search(&self, world: &World) -> Vec<Pos> {
        let cell = |pos: Pos| ((pos.x / CELL) as i32, (pos.z / CELL) as i32);
        let middle = |(x, z): (i32, i32)| Pos::new(x as f32 + 0.5, z as f32 + 0.5) * CELL;
        let goal = cell(self.to);
        let mut penalties = std::collections::HashMap::new();
        let successors = |&(x, z): &(i32, i32)| {
            let mut penalty = |next| {
                let open = || world.board.contains(middle(next)).then(|| self.penalty(world, middle(next))).flatten();
                *penalties.entry(next).or_insert_with(open)
            };
            let mut steps = Vec::with_capacity(8);
            for (dx, dz) in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)] {
                let next = (x + dx, z + dz);
                // A diagonal step brushes both neighbours.
                let worst = [next, (x + dx, z), (x, z + dz)]
                    .into_iter()
                    .filter(|&brushed| brushed != (x, z))
                    .try_fold(0, |worst, brushed| Some(penalty(brushed)?.max(worst)));
                let length = if dx != 0 && dz != 0 { DIAGONAL_COST } else { STEP_COST };
                let is_closed = || {
                    !along(middle((x, z)), middle(next), 12.0).all(|pos| world.board.terrain.passable(self.legs, pos))
                };
                steps.extend(worst.map(|worst| (next, length * (1 + worst + if is_closed() { CLIFF } else { 0 }))));
            }
            steps
        };
        let apart = |&(x, z): &(i32, i32)| (x.abs_diff(goal.0), z.abs_diff(goal.1));
        let estimate = |here: &(i32, i32)| {
            let (dx, dz) = apart(here);
            dx.max(dz) * STEP_COST + dx.min(dz) * (DIAGONAL_COST - STEP_COST)
        };
        let arrived = |here: &(i32, i32)| matches!(apart(here), (0..=1, 0..=1));
        astar(&cell(self.from), successors, estimate, arrived)
            .map(|(cells, _)| cells.into_iter().skip(1).map(middle).collect())
            .unwrap_or_default()
    }
}

/// Points on a straight line, the end included and the start not.
pub fn along(from: Pos, to: Pos, spacing: f32) -> impl Iterator<Item = Pos> {
    let steps = (from.distance(to) / spacing).ceil().max(1.0);
    (1..=steps as u32).map(move |step| from + (to - from) * (step as f32 / steps))
}
