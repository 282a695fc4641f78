//! A squad on the march waits for those that are behind, which at the same pace would never catch up.

use super::body::Body;
use crate::game::forecast;
use crate::game::tuning::frames;
use crate::game::world::Side;
use spec::Frame;

/// Once it has halted, it waits for this much more than would have kept it going.
const MORE: f32 = 0.15;
/// Odds against the enemy's whole army at which it needs no more.
const AMPLE: f32 = 0.5;

#[derive(Clone, Default)]
pub struct Halt {
    /// While it waits: the least that the rest still had to walk, and when that was.
    waiting: Option<(f32, Frame)>,
    /// After a wait that was in vain, it marches until then.
    marches_until: Frame,
}

impl Halt {
    pub fn is_due(&mut self, body: &Body) -> bool {
        let (world, tuning) = (body.world, body.world.tuning());
        let behind = body.stragglers.iter().fold(0.0, |sum, unit| sum + world.strength(unit));
        let wanted = (tuning.together + if self.waiting.is_some() { MORE } else { 0.0 }).min(0.95);
        // On their ground, once their base has been seen, it knows what it is up against.
        let is_ample = || {
            let core = forecast::grouped(body.core.iter().map(|unit| world.troop(unit)));
            world.side(body.centre) == Side::Theirs
                && world.last_seen(world.enemy_base()).is_some()
                && forecast::meeting(&core, &world.enemy_army()).odds < AMPLE
        };
        if body.legs.is_none()
            || world.frame < self.marches_until
            || body.power >= (body.power + behind) * wanted
            || is_ample()
        {
            self.waiting = None;
            return false;
        }
        // The nearer half is enough to show that they are coming, whatever the factories add behind.
        let mut walks: Vec<f32> = body.stragglers.iter().map(|unit| body.distance_to(unit.pos)).collect();
        walks.sort_by(f32::total_cmp);
        let walk = walks.get(walks.len() / 2).copied().unwrap_or(0.0);
        let has_changed = |least: f32| (least - walk).abs() > 100.0;
        let (least, since) = self.waiting.filter(|(least, _)| !has_changed(*least)).unwrap_or((walk, world.frame));
        self.waiting = Some((least, since)).filter(|_| world.frame - since < frames(tuning.halt_s));
        if self.waiting.is_none() {
            self.marches_until = world.frame + 2 * frames(tuning.halt_s);
        }
        self.waiting.is_some()
    }
}
