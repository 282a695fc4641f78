//! A squad on the march waits for those that are behind, which at the same pace would never catch up.

use super::body::Body;
use crate::game::forecast;
use crate::game::tuning::frames;
use spec::Frame;

/// Once it has halted, it waits for this much more than would have kept it going.
const MORE: f32 = 0.15;
/// Odds against the enemy's whole army at which it needs no more.
const AMPLE: f32 = 0.5;

#[derive(Clone, Default)]
pub struct Halt {
    /// While it waits: the least that the rest still had to walk, and when that was.
    waiting: Option<(f32, Frame)>,
    halted_since: Frame,
    /// After a wait that was in vain, it marches until then.
    marches_until: Frame,
}

impl Halt {
    pub fn is_due(&mut self, body: &Body) -> bool {
        let (world, tuning) = (body.world, body.world.tuning());
        let behind = body.stragglers.iter().fold(0.0, |sum, unit| sum + world.strength(unit));
        let wanted = (tuning.together + if self.waiting.is_some() { MORE } else { 0.0 }).min(0.95);
        // Once their base has been seen, it knows what it is up against.
        let is_ample = || {
            let core = forecast::grouped(body.core.iter().map(|unit| world.troop(unit)));
            world.last_seen(world.enemy_base()).is_some() && forecast::meeting(&core, &world.enemy_army()).odds < AMPLE
        };
        if body.legs.is_none()
            || world.frame < self.marches_until
            || body.power >= (body.power + behind) * wanted
            || is_ample()
        {
            self.waiting = None;
            return false;
        }
        if self.waiting.is_none() {
            self.halted_since = world.frame;
        }
        // The nearer half is enough to show that they are coming, whatever the factories add behind.
        let mut walks: Vec<f32> = body.stragglers.iter().map(|unit| body.distance_to(unit.pos)).collect();
        walks.sort_by(f32::total_cmp);
        let walk = walks.get(walks.len() / 2).copied().unwrap_or(0.0);
        let has_changed = |least: f32| (least - walk).abs() > 100.0;
        let (least, since) = self.waiting.filter(|(least, _)| !has_changed(*least)).unwrap_or((walk, world.frame));
        // Factories that keep a long road full would hold it there for ever.
        let halted = world.frame - self.halted_since;
        let is_in_vain = world.frame - since >= frames(tuning.halt_s) || halted >= frames(tuning.longest_halt_s);
        self.waiting = (!is_in_vain).then_some((least, since));
        if is_in_vain {
            self.marches_until = world.frame + 2 * halted;
        }
        self.waiting.is_some()
    }
}
