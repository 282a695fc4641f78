//! Who would win a fight at a place, by metal's worth of weapons. Ground and air are counted apart.

use super::{Enemy, Unit, World};
use crate::game::catalog::{Domain, Kind};
use crate::game::dialect::conditions::Condition;
use spec::{Frame, Pos, SECOND};

/// How long a unit that went out of sight is taken to be still there.
const MEMORY: Frame = 30 * SECOND;
/// A radar contact counts as a light unit.
const UNKNOWN_POWER: f32 = 90.0;
const UNKNOWN_RANGE: f32 = 300.0;

/// One enemy, as a danger to one domain.
#[derive(Debug, Clone, Copy)]
pub struct Threat {
    pub pos: Pos,
    pub range: f32,
    pub power: f32,
    pub mobile: bool,
    pub present: bool,
    /// Where it is itself.
    domain: Domain,
    water_only: bool,
}

impl Threat {
    /// How far off it is a danger: what moves can close in.
    pub fn reach(&self) -> f32 {
        self.range + if self.mobile { 300.0 } else { 80.0 }
    }
}

fn fighting_power(kind: &Kind, against: Domain, health: f32, condition: &Condition) -> f32 {
    kind.power(against) * (0.3 + 0.7 * (health / kind.def.health).min(1.0)) * condition.readiness()
}

impl World {
    pub(super) fn refresh_threats(&mut self) {
        self.threats = [Domain::Ground, Domain::Air]
            .map(|domain| self.enemies.values().filter_map(|enemy| self.threat(enemy, domain)).collect());
    }

    fn threat(&self, enemy: &Enemy, to: Domain) -> Option<Threat> {
        let (kind, mobile) = (self.enemy_kind(enemy), !self.is_enemy_building(enemy));
        let stale = mobile && (enemy.moved_on || self.frame - enemy.last_seen > MEMORY);
        let (range, power) = match kind {
            Some(_) if enemy.progress < 1.0 && enemy.in_sight => return None,
            Some(kind) => {
                (kind.range_in(to), fighting_power(kind, to, enemy.health.unwrap_or(kind.def.health), &enemy.condition))
            }
            None if enemy.is_still() || to == Domain::Air => (UNKNOWN_RANGE, UNKNOWN_POWER / 2.0),
            None => (UNKNOWN_RANGE, UNKNOWN_POWER),
        };
        (!stale && power > 0.0).then(|| Threat {
            pos: enemy.pos,
            range,
            power,
            mobile,
            present: enemy.present,
            domain: kind.map_or(Domain::Ground, Kind::domain),
            water_only: kind.is_some_and(Kind::hits_only_water),
        })
    }

    /// The enemies that could be brought to bear on that domain within `margin` of a point.
    pub fn threats_near(&self, to: Domain, pos: Pos, margin: f32) -> impl Iterator<Item = &Threat> {
        self.threats[to as usize].iter().filter(move |threat| {
            threat.pos.distance(pos) < threat.reach() + margin
                && (!threat.water_only || self.board.terrain.depth(pos) > 0.0)
        })
    }

    pub fn threat_at(&self, to: Domain, pos: Pos, margin: f32) -> f32 {
        self.threats_near(to, pos, margin).fold(0.0, |sum, threat| sum + threat.power)
    }

    /// The enemy's power against that domain at a point, for each of ours within `radius`. Our units count only for
    /// what they can hit.
    pub fn odds(&self, to: Domain, pos: Pos, margin: f32, radius: f32) -> f32 {
        let theirs = self.threat_at(to, pos, margin);
        if theirs == 0.0 {
            return 0.0;
        }
        let flying = self.threats_near(to, pos, margin).filter(|threat| threat.domain == Domain::Air);
        let air_share = flying.fold(0.0, |sum, threat| sum + threat.power) / theirs;
        let near = self.units.values().filter(|unit| unit.pos.distance(pos) < radius);
        let ours = near.fold(0.0, |sum, unit| {
            sum + self.power(unit, Domain::Ground) * (1.0 - air_share) + self.power(unit, Domain::Air) * air_share
        });
        theirs / ours.max(1.0)
    }

    /// Badly hurt, or outgunned where it stands.
    pub fn is_in_danger(&self, unit: &Unit) -> bool {
        unit.health < self.max_health(unit) * 0.6 || self.odds(self.kind(unit).domain(), unit.pos, 0.0, 500.0) > 1.0
    }

    pub fn power(&self, unit: &Unit, against: Domain) -> f32 {
        if unit.is_finished() { fighting_power(self.kind(unit), against, unit.health, &unit.condition) } else { 0.0 }
    }

    /// Against what it is meant for.
    pub fn strength(&self, unit: &Unit) -> f32 {
        match self.kind(unit).hunts_aircraft() {
            true => self.power(unit, Domain::Air) / 2.0,
            false => self.power(unit, Domain::Ground),
        }
    }

    /// A radar contact is taken to be on the ground.
    pub fn can_hit(&self, kind: &Kind, enemy: &Enemy) -> bool {
        let depth = self.board.terrain.depth(enemy.pos);
        match self.enemy_kind(enemy) {
            Some(target) => kind.can_hit(target, depth),
            None => kind.hits(Domain::Ground) && (depth > 0.0 || !kind.hits_only_water()),
        }
    }
}
