//! Events that wait for the next tick.

use spec::link::Happening;
use spec::{Frame, UnitId};

/// Minutes of a large fight. Past this, only deaths and failed orders are kept.
const MOST_EVENTS: usize = 20_000;

#[derive(Default)]
pub struct Backlog {
    events: Vec<(Frame, Happening)>,
    lost: u32,
    /// Units that ended an order since this was last taken, whether or not the event was kept.
    ended_an_order: Vec<UnitId>,
}

impl Backlog {
    pub fn push(&mut self, frame: Frame, happening: Happening) {
        if let Happening::CommandFinished { unit, .. } = &happening {
            self.ended_an_order.push(unit.id);
        }
        let vital = matches!(
            happening,
            Happening::Destroyed { .. } | Happening::EnemyDestroyed { .. } | Happening::Rejected { .. }
        );
        if vital || self.events.len() < MOST_EVENTS {
            self.events.push((frame, happening));
        } else {
            self.lost = self.lost.saturating_add(1);
        }
    }

    /// The events, and the number dropped.
    pub fn take(&mut self) -> (Vec<(Frame, Happening)>, u32) {
        (std::mem::take(&mut self.events), std::mem::take(&mut self.lost))
    }

    pub fn take_ended_orders(&mut self) -> Vec<UnitId> {
        std::mem::take(&mut self.ended_an_order)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use spec::link::Seen;

    #[test]
    fn a_flood_is_counted_and_a_death_is_kept() {
        let unit = Seen { id: UnitId(1), def: None, pos: None };
        let mut backlog = Backlog::default();
        for _ in 0..MOST_EVENTS + 500 {
            backlog.push(1, Happening::Idle(unit));
        }
        backlog.push(2, Happening::Destroyed { unit, attacker: None });
        let (events, lost) = backlog.take();
        assert_eq!((events.len(), lost), (MOST_EVENTS + 1, 500));
        assert!(matches!(events.last(), Some((2, Happening::Destroyed { .. }))));
        assert_eq!(backlog.take().1, 0);
    }
}
