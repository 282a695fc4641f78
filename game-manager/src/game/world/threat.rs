//! Who would win a fight at a place, by metal's worth of weapons. Ground and air are counted apart.

use super::{Enemy, Unit, World};
use crate::game::catalog::{Domain, Kind};
use crate::game::dialect::conditions::Condition;
use spec::{Frame, Pos, SECOND};

/// How long a unit that went out of sight is taken to be still there.
const MEMORY: Frame = 30 * SECOND;
/// A radar contact counts as the mean of the army seen, or at first as a light unit.
const UNKNOWN_POWER: f32 = 90.0;
const UNKNOWN_RANGE: f32 = 300.0;

/// One enemy, as a danger to one domain.
#[derive(Debug, Clone, Copy)]
pub struct Threat {
    pub pos: Pos,
    pub range: f32,
    pub power: f32,
    pub mobile: bool,
    pub speed: f32,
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
        let blip = self.power_of_a_blip();
        self.threats = [Domain::Ground, Domain::Air]
            .map(|domain| self.enemies.values().filter_map(|enemy| self.threat(enemy, domain, blip)).collect());
    }

    fn power_of_a_blip(&self) -> f32 {
        let army = self.enemies.values().filter_map(|enemy| self.enemy_kind(enemy)).filter(|kind| kind.is_army());
        let (sum, count) = army.fold((UNKNOWN_POWER, 1.0), |(sum, count), kind| (sum + kind.def.cost, count + 1.0));
        (sum / count).min(3.0 * UNKNOWN_POWER)
    }

    /// The enemy's army wherever it is, against the ground. A blip may be a unit that is remembered elsewhere.
    pub fn enemy_army(&self) -> f32 {
        let (mut present, mut remembered, mut blips) = (0.0, 0.0, 0.0_f32);
        for enemy in self.enemies.values() {
            match self.enemy_kind(enemy) {
                Some(kind) if kind.is_army() && enemy.present => present += kind.power(Domain::Ground),
                Some(kind) if kind.is_army() => remembered += kind.power(Domain::Ground),
                None if enemy.present && enemy.heading().is_some() => blips += 1.0,
                _ => {}
            }
        }
        present + (blips * self.power_of_a_blip()).max(remembered)
    }

    /// What an attack on this point would meet: the turrets that cover it, and the units that would come.
    pub fn resistance_at(&self, to: Domain, pos: Pos) -> f32 {
        let near = self.threats_near(to, pos, 600.0);
        let meeting = near.filter(|threat| threat.mobile || threat.pos.distance(pos) < threat.reach() + 150.0);
        meeting.fold(0.0, |sum, threat| sum + threat.power)
    }

    fn threat(&self, enemy: &Enemy, to: Domain, blip: f32) -> Option<Threat> {
        let (kind, mobile) = (self.enemy_kind(enemy), !self.is_enemy_building(enemy));
        let stale = mobile && (enemy.moved_on || self.frame - enemy.last_seen > MEMORY);
        let (range, power) = match kind {
            Some(_) if enemy.progress < 1.0 && enemy.in_sight => return None,
            Some(kind) => {
                (kind.range_in(to), fighting_power(kind, to, enemy.health.unwrap_or(kind.def.health), &enemy.condition))
            }
            None if enemy.is_still() || to == Domain::Air => (UNKNOWN_RANGE, UNKNOWN_POWER / 2.0),
            None => (UNKNOWN_RANGE, blip),
        };
        (!stale && power > 0.0).then(|| Threat {
            pos: enemy.pos,
            range,
            power,
            mobile,
            speed: kind.map_or(0.0, |kind| kind.def.speed),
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
