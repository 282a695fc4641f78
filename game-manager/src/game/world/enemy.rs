//! An enemy in sight, on radar or remembered.

use crate::game::dialect::conditions::Condition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spec::link::Contact;
use spec::{DefId, Frame, Pos, SECOND, UnitId};

/// Radar error alone moves a contact by up to 192 elmos.
const RADAR_WOBBLE: f32 = 200.0;
const SIGHT_WOBBLE: f32 = 50.0;
const MOVING_FOR: Frame = 6 * SECOND;

#[derive(Debug, Clone)]
pub struct Enemy {
    pub id: UnitId,
    pub def: Option<DefId>,
    pub pos: Pos,
    /// When last in sight.
    pub health: Option<f32>,
    pub progress: f32,
    /// Known only in sight.
    pub condition: Condition,
    /// In sight or on radar now.
    pub present: bool,
    pub in_sight: bool,
    /// We have since looked at `pos` and it was not there.
    pub moved_on: bool,
    pub first_seen: Frame,
    pub last_seen: Frame,
    anchor: Pos,
    last_move: Option<(Frame, Pos)>,
}

impl Enemy {
    pub(super) fn new(contact: &Contact, frame: Frame) -> Self {
        let pos = Pos::new(contact.x as f32, contact.z as f32);
        Self {
            id: contact.id,
            def: None,
            pos,
            health: None,
            progress: 1.0,
            condition: Condition::default(),
            present: true,
            in_sight: false,
            moved_on: false,
            first_seen: frame,
            last_seen: frame,
            anchor: pos,
            last_move: None,
        }
    }

    pub(super) fn save(&self) -> SavedEnemy {
        let Self { id, def, pos, health, progress, moved_on, first_seen, last_seen, .. } = *self;
        SavedEnemy { id, def, pos, health, progress, moved_on, first_seen, last_seen }
    }

    pub(super) fn restore(enemy: SavedEnemy) -> Self {
        let SavedEnemy { id, def, pos, health, progress, moved_on, first_seen, last_seen } = enemy;
        let new = Self::new(&Contact { id, ..Contact::default() }, first_seen);
        Self { def, pos, health, progress, moved_on, last_seen, anchor: pos, present: false, ..new }
    }

    pub(super) fn lose_contact(&mut self) {
        (self.present, self.in_sight, self.condition) = (false, false, Condition::default());
    }

    pub(super) fn update(&mut self, contact: &Contact, frame: Frame, known_building: bool) {
        let in_sight = contact.in_sight.is_some();
        if in_sight || !known_building {
            self.pos = Pos::new(contact.x as f32, contact.z as f32);
        }
        let wobble = if in_sight && self.in_sight { SIGHT_WOBBLE } else { RADAR_WOBBLE };
        if self.pos.distance(self.anchor) > wobble {
            self.last_move = Some((frame, self.pos - self.anchor));
            self.anchor = self.pos;
        } else if in_sight != self.in_sight {
            self.anchor = self.pos;
        }
        if let Some((health, percent)) = contact.in_sight {
            self.health = Some(health as f32);
            self.progress = f32::from(percent) / 100.0;
        } else {
            self.condition = Condition::default();
        }
        self.def = contact.def.or(self.def);
        (self.present, self.in_sight, self.moved_on) = (true, in_sight, false);
    }

    /// Which way it was going when last seen, if it was moving.
    pub fn heading(&self) -> Option<Pos> {
        let (frame, step) = self.last_move?;
        (self.last_seen.saturating_sub(frame) < MOVING_FOR).then_some(step)
    }

    /// Watched for long enough to say that it stands still.
    pub fn is_still(&self) -> bool {
        self.heading().is_none() && self.last_seen - self.first_seen >= MOVING_FOR
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct SavedEnemy {
    pub id: UnitId,
    pub def: Option<DefId>,
    pub pos: Pos,
    pub health: Option<f32>,
    pub progress: f32,
    pub moved_on: bool,
    pub first_seen: Frame,
    pub last_seen: Frame,
}
