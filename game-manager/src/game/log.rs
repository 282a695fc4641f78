//! A seat's recent events. Each reader keeps its own place in them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spec::event::{Event, EventType};
use spec::{Frame, SECOND};
use std::collections::VecDeque;

/// About ten minutes of a large fight.
const CAPACITY: usize = 24_000;
const MINUTE: Frame = 60 * SECOND;
const MINOR_EVENTS_LAST: Frame = 10 * MINUTE;

/// The number of the next event that a reader has yet to see.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Cursor(u64);

#[derive(Clone, Default)]
pub struct EventLog {
    events: VecDeque<(Cursor, Event)>,
    end: Cursor,
}

impl EventLog {
    pub(super) fn save(&self) -> SavedLog {
        SavedLog { events: self.events.clone().into(), end: self.end }
    }

    pub(super) fn restore(log: SavedLog) -> Self {
        Self { events: log.events.into(), end: log.end }
    }

    pub fn push(&mut self, event: Event) {
        let is_new_minute = self.events.back().is_some_and(|(_, last)| last.frame / MINUTE < event.frame / MINUTE);
        if is_new_minute {
            self.events.retain(|(_, old)| old.frame + MINOR_EVENTS_LAST >= event.frame || !is_minor(old.kind()));
        }
        self.events.push_back((self.end, event));
        self.end.0 += 1;
        if self.events.len() > CAPACITY {
            self.thin();
        }
    }

    /// Drops the minor events of the older half, and then the oldest of the rest if need be.
    fn thin(&mut self) {
        let recent = self.events[CAPACITY / 2].0;
        self.events.retain(|(number, event)| *number >= recent || !is_minor(event.kind()));
        let excess = self.events.len().saturating_sub(CAPACITY * 7 / 8);
        self.events.drain(..excess);
    }

    pub fn end(&self) -> Cursor {
        self.end
    }

    pub fn since(&self, cursor: Cursor) -> impl ExactSizeIterator<Item = &Event> + DoubleEndedIterator + Clone {
        let start = self.events.partition_point(|(number, _)| *number < cursor);
        self.events.range(start..).map(|(_, event)| event)
    }

    /// How many events after the cursor have been dropped.
    pub fn lost_since(&self, cursor: Cursor) -> u64 {
        self.end.0.saturating_sub(cursor.0) - self.since(cursor).len() as u64
    }
}

/// Frequent, and told again by the state.
pub fn is_minor(kind: EventType) -> bool {
    use EventType::*;
    matches!(kind, Update | UnitDamaged | CommandFinished | UnitIdle | EnemyEnterLos | EnemyLeaveLos | EnemyEnterRadar)
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct SavedLog {
    pub events: Vec<(Cursor, Event)>,
    pub end: Cursor,
}

#[cfg(test)]
mod tests {
    use super::*;
    use spec::event::What;

    #[test]
    fn old_minor_events_go_and_are_counted() {
        let mut log = EventLog::default();
        log.push(Event { what: What::MetalFull, frame: 0 });
        for second in 1..=3600 {
            log.push(Event { what: What::Update, frame: second * SECOND });
        }
        let kept: Vec<Frame> = log.since(Cursor::default()).map(|event| event.frame).take(2).collect();
        assert_eq!((kept, log.lost_since(Cursor::default())), (vec![0, 50 * MINUTE], 2999));
    }
}
