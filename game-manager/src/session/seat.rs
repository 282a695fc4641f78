//! A seat, and those who take part in it.

use crate::game::Game;
use crate::game::log::{Cursor, is_minor};
use crate::game::participant::Participant;
use crate::record::{Entry, Recorder};
use spec::observation::GameResult;
use spec::tools::Rights;
use spec::{Frame, SECOND};
use std::collections::BTreeMap;

const MOST_MEMBERS: usize = 64;
const SAMPLE_EVERY: Frame = 2 * SECOND;

/// Who is making a request.
#[derive(Debug, Clone)]
pub struct Caller {
    pub name: String,
    pub rights: Rights,
}

pub struct Seat {
    pub id: String,
    /// Absent until the engine has loaded.
    pub game: Option<Game>,
    pub members: BTreeMap<String, Member>,
    pub died: bool,
    pub result: Option<GameResult>,
    recorded: Cursor,
    next_sample: Frame,
}

#[derive(Default)]
pub struct Member {
    pub participant: Participant,
    /// It has started or commanded this game and not gone away, so lockstep waits for it.
    pub holds_clock: bool,
}

impl Seat {
    pub fn new(id: String) -> Self {
        Self {
            id,
            game: None,
            members: BTreeMap::new(),
            died: false,
            result: None,
            recorded: Cursor::default(),
            next_sample: 0,
        }
    }

    pub fn member(&mut self, caller: &Caller) -> Result<&mut Member, String> {
        if self.members.len() >= MOST_MEMBERS && !self.members.contains_key(&caller.name) {
            return Err(format!("this game has {MOST_MEMBERS} participants already; use one of their names"));
        }
        let member = self.members.entry(caller.name.clone()).or_default();
        member.participant.rights = caller.rights.clone();
        member.holds_clock &= caller.may_command();
        Ok(member)
    }

    /// The caller's state, without joining.
    pub fn participant(&self, caller: &Caller) -> Participant {
        self.members.get(&caller.name).map(|member| member.participant.clone()).unwrap_or_default()
    }

    /// Writes the events that are new, and now and then the state.
    pub fn record(&mut self, recorder: &mut Recorder) {
        let Some(game) = &self.game else {
            return;
        };
        let new = game.log.since(std::mem::replace(&mut self.recorded, game.log.end()));
        for event in new.filter(|event| !is_minor(event.kind())) {
            recorder.write(&Entry::Event { seat: self.id.clone(), event: event.clone() });
        }
        if game.world.frame >= self.next_sample || self.result.is_some() {
            self.next_sample = game.world.frame + SAMPLE_EVERY;
            recorder.write(&Entry::state(&self.id, game));
        }
    }
}

impl Caller {
    pub fn may_command(&self) -> bool {
        matches!(self.rights, Rights::Command | Rights::Units(_))
    }
}
