//! A seat, and those who take part in it.

use super::charging::Meter;
use super::steering::Steering;
use crate::game::board::Board;
use crate::game::dialect::upgrades::Upgrades;
use crate::game::log::{Cursor, is_minor};
use crate::game::participant::{Bookmark, Participant, Wake};
use crate::game::{Game, saved};
use crate::record::{Entry, Recorder};
use spec::link::Init;
use spec::observation::GameResult;
use spec::steering::Supervision;
use spec::tools::Rights;
use spec::{Frame, SECOND, TeamId};
use std::collections::BTreeMap;

const MOST_MEMBERS: usize = 64;
const SAMPLE_EVERY: Frame = 2 * SECOND;
/// A large game is sampled less often, which keeps its states to 5.4 MB a half hour.
const SAMPLE_BYTES_PER_FRAME: usize = 100;
/// No client can declare a name with a space in it.
const PERSON: &str = "the user";

/// Who is making a request.
#[derive(Debug, Clone)]
pub struct Caller {
    pub name: String,
    pub rights: Rights,
    /// Set if its token admits it to this seat alone.
    pub seat: Option<String>,
}

pub struct Seat {
    pub id: String,
    /// Online it is known only once the engine has loaded.
    pub team: TeamId,
    /// Absent until the engine has loaded.
    pub game: Option<Game>,
    /// What it will be made from then, if it goes on from a checkpoint.
    saved: Option<saved::Seat>,
    pub members: BTreeMap<String, Member>,
    pub steering: Steering,
    /// Someone has come to command it. Until then, lockstep waits for that.
    pub claimed: bool,
    pub died: bool,
    pub result: Option<GameResult>,
    /// Where a new participant starts reading.
    start: Bookmark,
    recorded: Cursor,
    next_sample: Frame,
}

#[derive(Default)]
pub struct Member {
    /// Another rewound the game while it was deciding, and it has not looked since.
    pub is_behind: bool,
    pub participant: Participant,
    /// It has started or commanded this game and not gone away, so lockstep waits for it.
    pub holds_clock: bool,
    pub meter: Meter,
}

impl Seat {
    pub fn new(id: String, team: TeamId) -> Self {
        Self {
            id,
            team,
            game: None,
            saved: None,
            members: BTreeMap::new(),
            steering: Steering::default(),
            claimed: false,
            died: false,
            result: None,
            start: Bookmark::default(),
            recorded: Cursor::default(),
            next_sample: 0,
        }
    }

    pub fn restore(&mut self, mut state: saved::Seat) {
        // What came before the checkpoint has been told and recorded already.
        self.start = Bookmark { cursor: state.log.end, ..Bookmark::default() };
        self.recorded = self.start.cursor;
        let member = |wake| Member { participant: Participant { wake, ..self.newcomer() }, ..Member::default() };
        self.members = std::mem::take(&mut state.wakes).into_iter().map(|(name, wake)| (name, member(wake))).collect();
        self.saved = Some(state);
    }

    /// The engine has loaded.
    pub fn begin(&mut self, init: Init, upgrades: Upgrades) {
        let game = match self.saved.take() {
            Some(saved) => Game::restore(saved, init, upgrades),
            None => Game::new(Board::new(init, upgrades)),
        };
        self.start.enemy_army = game.bookmark().enemy_army;
        self.members.values_mut().for_each(|member| member.participant.place.enemy_army = self.start.enemy_army);
        self.game = Some(game);
    }

    /// Takes in the members of the seat that this restored one replaces.
    pub fn adopt(&mut self, members: BTreeMap<String, Member>) {
        for (name, Member { participant: old, holds_clock, .. }) in members {
            let saved = self.members.remove(&name).map(|member| member.participant.wake).unwrap_or_default();
            // How a client is spoken to is not part of the game.
            let wake = Wake { raw: old.wake.raw, once: old.wake.once, ..saved };
            let place = Bookmark { briefed: old.place.briefed, ..self.start };
            self.members.insert(
                name,
                Member { participant: Participant { wake, place, ..old }, holds_clock, ..Member::default() },
            );
        }
    }

    /// A script's orders would pass the user by.
    pub fn heed_supervision(&mut self) {
        if let Some(game) = self.game.as_mut().filter(|_| self.steering.supervision != Supervision::None) {
            game.stop_scripts("the user supervises the game");
        }
    }

    fn newcomer(&self) -> Participant {
        Participant { place: self.start, ..Participant::default() }
    }

    pub fn member(&mut self, caller: &Caller) -> Result<&mut Member, String> {
        if self.members.len() >= MOST_MEMBERS && !self.members.contains_key(&caller.name) {
            return Err(format!("this game has {MOST_MEMBERS} participants already; use one of their names"));
        }
        let participant = self.newcomer();
        let member = self.members.entry(caller.name.clone()).or_insert(Member { participant, ..Member::default() });
        member.participant.rights = caller.rights.clone();
        member.holds_clock &= caller.may_command();
        Ok(member)
    }

    /// Returns whether it had been behind.
    pub fn catch_up(&mut self, caller: &Caller) -> bool {
        self.members.get_mut(&caller.name).is_some_and(|member| std::mem::take(&mut member.is_behind))
    }

    /// The caller's state, without joining.
    pub fn participant(&self, caller: &Caller) -> Participant {
        self.members.get(&caller.name).map_or_else(|| self.newcomer(), |member| member.participant.clone())
    }

    /// Writes the events that are new, and now and then the state.
    pub fn record(&mut self, recorder: &mut Recorder) {
        let Some(game) = self.game.as_ref().filter(|_| recorder.is_open()) else {
            return;
        };
        let new = game.log.since(std::mem::replace(&mut self.recorded, game.log.end()));
        for event in new.filter(|event| !is_minor(event.kind())) {
            recorder.write(&Entry::Event { seat: self.id.clone(), event: event.clone() });
        }
        if game.world.frame >= self.next_sample || self.result.is_some() {
            let bytes = recorder.write(&Entry::state(&self.id, game));
            self.next_sample = game.world.frame + SAMPLE_EVERY.max((bytes / SAMPLE_BYTES_PER_FRAME) as Frame);
        }
    }
}

impl Caller {
    /// Whoever steers from the dashboard.
    pub fn person() -> Self {
        Self { name: PERSON.into(), rights: Rights::Command, seat: None }
    }

    pub fn may_see(&self, seat: &str) -> bool {
        self.seat.as_ref().is_none_or(|own| own == seat)
    }

    pub fn is_person(&self) -> bool {
        self.name == PERSON
    }

    pub fn needs_full_rights(&self) -> Result<(), String> {
        (self.rights == Rights::Command)
            .then_some(())
            .ok_or("only a participant who commands a whole seat may do that".into())
    }

    pub fn needs_whole_manager(&self) -> Result<(), String> {
        self.needs_full_rights()?;
        self.seat.as_ref().map_or(Ok(()), |seat| {
            Err(format!("your token lets you only play seat {seat}, whose game has been started for you"))
        })
    }

    pub fn may_command(&self) -> bool {
        matches!(self.rights, Rights::Command | Rights::Units(_) | Rights::Role { .. })
    }
}
