//! Whose ground is where, and what has lately died on it.

use super::World;
use crate::game::catalog::Domain;
use spec::event::{Event, What};
use spec::observation::Role;
use spec::{Frame, Pos, SECOND};

const REMEMBERED: Frame = 60 * SECOND;

/// The line between the two bases.
#[derive(Clone, Copy)]
pub struct Axis {
    pub base: Pos,
    pub enemy: Pos,
}

impl Axis {
    /// 0 at our base, a half where both are as far, and 1 at the enemy's.
    pub fn forwardness(&self, pos: Pos) -> f32 {
        pos.distance(self.base) / (pos.distance(self.base) + pos.distance(self.enemy)).max(1.0)
    }
}

/// In metal.
#[derive(Clone, Copy, Default)]
pub struct Toll {
    pub lost: f32,
    pub killed: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Death {
    frame: Frame,
    pos: Pos,
    toll: Toll,
}

impl World {
    pub fn axis(&self) -> Axis {
        Axis { base: self.base(), enemy: self.enemy_base() }
    }

    pub(super) fn note_deaths(&mut self, events: &[Event]) {
        let frame = self.frame;
        self.deaths.retain(|death| frame - death.frame < REMEMBERED);
        self.deaths.extend(events.iter().filter_map(|event| match &event.what {
            What::UnitDestroyed { unit, value, .. } => {
                Some(Death { frame, pos: unit.pos, toll: Toll { lost: *value, killed: 0.0 } })
            }
            What::EnemyDestroyed { enemy, value, .. } => {
                Some(Death { frame, pos: enemy.pos?, toll: Toll { lost: 0.0, killed: *value } })
            }
            _ => None,
        }));
    }

    pub fn toll(&self, pos: Pos, radius: f32, within: Frame) -> Toll {
        let near =
            self.deaths.iter().filter(|death| self.frame - death.frame < within && death.pos.distance(pos) < radius);
        near.fold(Toll::default(), |sum, death| Toll {
            lost: sum.lost + death.toll.lost,
            killed: sum.killed + death.toll.killed,
        })
    }

    /// The power of our army, without turrets and builders.
    pub fn army_at(&self, pos: Pos, radius: f32) -> f32 {
        let near = self.units.values().filter(|unit| unit.pos.distance(pos) < radius && self.kind(unit).is_army());
        near.fold(0.0, |sum, unit| sum + self.power(unit, Domain::Ground))
    }

    /// Our forward mex that best lies between the enemy and the rest, or a little way out from the base.
    pub fn front(&self) -> Pos {
        let axis = self.axis();
        let ideal = axis.base + (axis.enemy - axis.base) * 0.4;
        let held = self.with_role(Role::Mex).map(|mex| mex.pos).filter(|pos| axis.forwardness(*pos) < 0.5);
        ideal.nearest(held.chain([axis.base]), |pos| *pos).unwrap_or(axis.base).towards(axis.enemy, 250.0)
    }

    /// The nearest guns of ours that can be reached without passing the danger; else the base.
    pub fn refuge(&self, from: Pos, danger: Pos) -> Pos {
        let is_away = |pos: &Pos| pos.distance(danger) > pos.distance(from).max(from.distance(danger) + 150.0);
        let turrets = self.with_role(Role::Turret).filter(|unit| unit.is_finished()).map(|unit| unit.pos);
        match from.nearest(turrets.chain([self.base()]).filter(is_away), |pos| *pos) {
            Some(guns) => guns.towards(danger, -120.0),
            // Sideways and homewards, since straight away may be a corner.
            None => from.towards(danger, -350.0).towards(self.base(), 300.0),
        }
    }
}
