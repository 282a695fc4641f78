//! What has lately died, and where.

use super::World;
use spec::event::{Event, What};
use spec::{Frame, Pos, SECOND};

const REMEMBERED: Frame = 120 * SECOND;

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
    pub(super) fn note_deaths(&mut self, events: &[Event]) {
        let frame = self.frame;
        self.deaths.retain(|death| frame - death.frame < REMEMBERED);
        self.deaths.extend(events.iter().filter_map(|event| match &event.what {
            What::UnitDestroyed { unit, value, .. } => {
                // A frame that was only begun is worth nothing, and still shows that the place is under fire.
                Some(Death { frame, pos: unit.pos, toll: Toll { lost: value.max(1.0), killed: 0.0 } })
            }
            What::EnemyDestroyed { enemy, value, .. } => {
                Some(Death { frame, pos: enemy.pos?, toll: Toll { lost: 0.0, killed: *value } })
            }
            _ => None,
        }));
    }

    pub fn toll(&self, pos: Pos, radius: f32, within: Frame) -> Toll {
        let recent = self.deaths.iter().rev().take_while(|death| self.frame - death.frame < within);
        recent.filter(|death| death.pos.distance(pos) < radius).fold(Toll::default(), |sum, death| Toll {
            lost: sum.lost + death.toll.lost,
            killed: sum.killed + death.toll.killed,
        })
    }
}
