//! Who would win a fight at a place, by metal's worth of weapons.

use super::{Enemy, Unit, World};
use crate::game::catalog::Kind;
use serde::{Deserialize, Serialize};
use spec::{Frame, Pos, SECOND};

/// How long a unit that went out of sight is taken to be still there.
const MEMORY: Frame = 30 * SECOND;
/// A radar contact counts as a light unit.
const UNKNOWN_POWER: f32 = 90.0;
const UNKNOWN_RANGE: f32 = 300.0;
/// A weapon that reaches further covers the whole map, and there is no keeping away from it.
const STRATEGIC_RANGE: f32 = 1500.0;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Threat {
    pub pos: Pos,
    pub range: f32,
    pub power: f32,
    pub mobile: bool,
    pub present: bool,
}

impl Threat {
    /// How far off it is a danger: what moves can close in.
    pub fn reach(&self) -> f32 {
        self.range + if self.mobile { 300.0 } else { 80.0 }
    }
}

fn fighting_power(kind: &Kind, health: f32) -> f32 {
    kind.power() * (0.3 + 0.7 * (health / kind.def.health).min(1.0))
}

impl World {
    pub(super) fn refresh_threats(&mut self) {
        self.threats = self.enemies.values().filter_map(|enemy| self.threat(enemy)).collect();
    }

    fn threat(&self, enemy: &Enemy) -> Option<Threat> {
        let mobile = !self.is_enemy_building(enemy);
        let stale = mobile && (enemy.moved_on || self.frame - enemy.last_seen > MEMORY);
        let (range, power) = match self.enemy_kind(enemy) {
            Some(_) if enemy.progress < 1.0 && enemy.in_sight => return None,
            Some(kind) if kind.range > STRATEGIC_RANGE => return None,
            Some(kind) => (kind.range, fighting_power(kind, enemy.health.unwrap_or(kind.def.health))),
            None if enemy.is_still() => (UNKNOWN_RANGE, UNKNOWN_POWER / 2.0),
            None => (UNKNOWN_RANGE, UNKNOWN_POWER),
        };
        (!stale && power > 0.0).then_some(Threat { pos: enemy.pos, range, power, mobile, present: enemy.present })
    }

    pub fn threats(&self) -> &[Threat] {
        &self.threats
    }

    /// The enemy power that could be brought to bear within `margin` of a point.
    pub fn threat_at(&self, pos: Pos, margin: f32) -> f32 {
        let near = self.threats.iter().filter(|threat| threat.pos.distance(pos) < threat.reach() + margin);
        near.fold(0.0, |sum, threat| sum + threat.power)
    }

    /// Badly hurt, or outgunned where it stands.
    pub fn is_in_danger(&self, unit: &Unit) -> bool {
        unit.health < self.kind(unit).def.health * 0.6
            || self.threat_at(unit.pos, 0.0) > self.own_power_near(unit.pos, 500.0)
    }

    pub fn power(&self, unit: &Unit) -> f32 {
        if unit.is_finished() { fighting_power(self.kind(unit), unit.health) } else { 0.0 }
    }

    pub fn own_power_near(&self, pos: Pos, radius: f32) -> f32 {
        let near = self.units.values().filter(|unit| unit.pos.distance(pos) < radius);
        near.fold(0.0, |sum, unit| sum + self.power(unit))
    }
}
