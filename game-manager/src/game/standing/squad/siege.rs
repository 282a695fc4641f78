//! The task `siege`: the longest guns fire, one unit looks for them, and the rest stand between.

use super::body::Body;
use super::helm::{Gait, Helm};
use crate::game::standing::Output;
use crate::game::tuning::frames;
use crate::game::world::{Enemy, Unit};
use spec::geometry::cheapest;
use spec::{Frame, Pos, UnitId};

/// A gun reaches at least this share as far as the squad's longest.
const GUN_SHARE: f32 = 0.75;
/// An enemy unit this near a gun or the screen is fought first.
const SORTIE: f32 = 450.0;

/// Beyond a turret's range.
const MARGIN: f32 = 35.0;

/// The building that is being shelled unseen, and since when.
#[derive(Clone, Default)]
pub struct Blind(Option<(UnitId, Frame)>);

impl Blind {
    /// Nobody sees such a building fall, so it is taken to have once it has had enough for two.
    pub fn has_had_enough(&mut self, body: &Body, target: &Enemy) -> bool {
        const FLIGHT_S: f32 = 6.0;
        let world = body.world;
        let since =
            self.0.filter(|(id, _)| *id == target.id && !target.present).map_or(world.frame, |(_, since)| since);
        self.0 = Some((target.id, since));
        let guns = body.kinds().filter(|kind| kind.range >= range(body) * GUN_SHARE);
        let health = world.enemy_kind(target).map_or(0.0, |kind| kind.def.health);
        world.frame - since
            > frames(FLIGHT_S + 2.0 * health / guns.map(|kind| kind.damage_per_second).sum::<f32>().max(1.0))
    }
}

pub fn range(body: &Body) -> f32 {
    body.kinds().filter(|kind| !kind.hunts_aircraft()).fold(0.0, |range, kind| kind.range.max(range))
}

pub fn lay(body: &Body, target: &Enemy, helm: &mut Helm, out: &mut Output) {
    let (world, range) = (body.world, range(body));
    let (guns, others): (Vec<&Unit>, Vec<_>) = body
        .by_id()
        .into_iter()
        .partition(|unit| world.kind(unit).range >= range * GUN_SHARE && world.can_hit(world.kind(unit), target));
    let battery = Pos::mean(guns.iter().map(|unit| unit.pos)).unwrap_or(body.centre);
    // The nearest point on the line of fire that no building covers.
    let is_covered = |pos: Pos| {
        let mut turrets = world.threats_near(body.domain(), pos, 0.0).filter(|threat| !threat.mobile);
        turrets.any(|turret| turret.pos.distance(pos) < turret.range + MARGIN)
    };
    let clear_from = |least: f32| {
        let mut steps = (0..240).map(|step| target.pos.towards(battery, least + step as f32 * 10.0));
        steps.find(|pos| !is_covered(*pos)).unwrap_or(battery)
    };
    let screen = clear_from(range * GUN_SHARE);
    let mobile = body.present_enemies().filter(|enemy| !world.is_enemy_building(enemy));
    let attackers: Vec<&Enemy> =
        mobile.filter(|enemy| enemy.pos.distance(battery).min(enemy.pos.distance(screen)) < SORTIE).collect();
    for gun in guns {
        if attackers.iter().any(|enemy| enemy.pos.distance(gun.pos) < SORTIE) {
            helm.set_on(body, gun, &attackers, out);
        } else {
            // Radar places a building less well than our memory of it does.
            helm.send(world, gun, if target.in_sight { Gait::Hunt(target.id) } else { Gait::Shell }, target.pos, out);
        }
    }
    let spotter = cheapest(&others, |unit| -world.kind(unit).def.sight).map(|unit| unit.id);
    let across = Pos::new(screen.z - target.pos.z, target.pos.x - screen.x);
    for (index, unit) in others.iter().enumerate() {
        if !attackers.is_empty() {
            helm.set_on(body, unit, &attackers, out);
        } else if Some(unit.id) == spotter {
            helm.place(world, unit, clear_from(world.kind(unit).def.sight * 0.7), out);
        } else {
            let aside = index.div_ceil(2) as f32 * if index % 2 == 0 { 40.0 } else { -40.0 };
            helm.send(world, unit, Gait::Run, screen.towards(screen + across, aside), out);
        }
    }
}
