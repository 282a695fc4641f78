//! One side as a client plays it: its game under its own fog, and those who take part.

use super::members::Members;
use super::players::Players;
use super::steering::Steering;
use crate::game::board::Board;
use crate::game::dialect::upgrades::Upgrades;
use crate::game::log::{Cursor, is_minor};
use crate::game::participant::Bookmark;
use crate::game::saved::SavedSeat;
use crate::game::scripts::{Licence, ScriptedOrder};
use crate::game::tuning::Tuning;
use crate::game::{Game, Transcript};
use crate::record::{Entry, Recorder};
use crate::sandbox::Interpreters;
use spec::event::What;
use spec::learning::{Edition, ScriptView};
use spec::link::{Init, SeatTick};
use spec::result::{Debriefing, Fault, FaultKind, GameResult};
use spec::setup::Supervision;
use spec::{Frame, Result, SECOND, TeamId, error};

const SAMPLE_EVERY: Frame = 2 * SECOND;
/// A large game is sampled less often, which keeps its states to 5.4 MB a half hour.
const SAMPLE_BYTES_PER_FRAME: usize = 100;

pub struct Seat {
    id: String,
    team: TeamId,
    /// Absent until the engine has loaded.
    game: Option<Game>,
    /// What the game will be made from, if it goes on from a checkpoint.
    saved: Option<SavedSeat>,
    interpreters: Interpreters,
    pub members: Members,
    pub steering: Steering,
    pub players: Players,
    /// The user commands it, as far as its game has been told.
    is_the_users: bool,
    has_died: bool,
    result: Option<GameResult>,
    recorded: Cursor,
    transcript: Transcript,
    next_sample: Frame,
}

impl Seat {
    pub(super) fn new(id: String, team: TeamId, mut saved: Option<SavedSeat>) -> Self {
        // What came before the checkpoint has been told and recorded already.
        let cursor = saved.as_ref().map(|saved| saved.log.end).unwrap_or_default();
        let wakes = saved.as_mut().map(|saved| std::mem::take(&mut saved.wakes)).unwrap_or_default();
        let stretches = saved.as_mut().map(|saved| std::mem::take(&mut saved.played_by)).unwrap_or_default();
        Self {
            id,
            team,
            game: None,
            is_the_users: saved.as_ref().is_some_and(|saved| saved.is_the_users),
            saved,
            interpreters: Interpreters::default(),
            members: Members::restore(Bookmark { cursor, ..Bookmark::default() }, wakes),
            steering: Steering::default(),
            players: Players { stretches, ..Players::default() },
            has_died: false,
            result: None,
            recorded: cursor,
            transcript: Transcript::default(),
            next_sample: 0,
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn team(&self) -> TeamId {
        self.team
    }

    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    pub fn game_mut(&mut self) -> Option<&mut Game> {
        self.game.as_mut()
    }

    pub fn has_died(&self) -> bool {
        self.has_died
    }

    pub fn result(&self) -> Option<&GameResult> {
        self.result.as_ref()
    }

    /// The engine has loaded. One that rejoins an online game finds the seat as it was.
    pub fn begin(&mut self, init: Init, upgrades: Upgrades, tuning: Tuning) -> &Game {
        self.game.get_or_insert_with(|| {
            self.team = init.team;
            let mut game = match self.saved.take() {
                Some(saved) => Game::restore(saved, init, upgrades),
                None => Game::new(Board::new(init, upgrades)),
            };
            game.tune(tuning);
            self.members.start_at_enemy_army(game.bookmark().enemy_army);
            game
        })
    }

    pub fn handle_tick(&mut self, frame: Frame, tick: &SeatTick) {
        if let Some(game) = &mut self.game {
            let events = game.handle_tick(frame, tick);
            self.interpreters.tick(game, &events);
        }
    }

    pub fn load_script(&mut self, edition: Edition, owner: &str, licence: Licence) -> Result<ScriptView> {
        let game = self.game.as_mut().ok_or_else(|| error!(Loading, "the game is still loading; call game_wait"))?;
        self.interpreters.load(game, edition, owner, licence)
    }

    /// A script's orders would pass the user by. A user who no longer commands the seat gives its units back.
    pub fn heed_supervision(&mut self) {
        let (Some(game), decisions) = (&mut self.game, &self.steering.decisions) else { return };
        if decisions.is_supervised() {
            game.stop_scripts("the user supervises the game");
        }
        let is_the_users = decisions.supervision == Supervision::Advise;
        if std::mem::replace(&mut self.is_the_users, is_the_users) && !is_the_users {
            game.hand_back();
        }
    }

    pub fn announce(&mut self, what: What) {
        if let Some(game) = &mut self.game {
            game.announce(what);
        }
    }

    pub fn save(&self) -> Option<SavedSeat> {
        let (wakes, played_by) = (self.members.wakes(), self.players.stretches.clone());
        Some(SavedSeat { wakes, played_by, is_the_users: self.is_the_users, ..self.game.as_ref()?.save() })
    }

    pub fn die(&mut self) {
        self.has_died = true;
    }

    pub fn conclude(&mut self, result: GameResult) {
        self.interpreters = Interpreters::default();
        self.announce(What::Release { result: result.clone() });
        self.result = Some(result);
    }

    /// Has its result say why the record cannot be written, for as long as that is so.
    pub fn note_record_failure(&mut self, why: Option<&str>) {
        if let Some(result) = &mut self.result {
            result.faults.retain(|fault| fault.kind != FaultKind::RecordCut);
            let fault = |why| Fault { kind: FaultKind::RecordCut, text: format!("the record is cut short: {why}") };
            result.faults.extend(why.map(fault));
        }
    }

    pub fn debrief(&mut self, debriefing: Debriefing) {
        if let Some(result) = &mut self.result {
            result.debriefing = Some(debriefing);
        }
    }

    pub fn record_scripted_orders(&mut self, recorder: &mut Recorder) {
        let Some(game) = &mut self.game else { return };
        for ScriptedOrder { script, command, receipt } in game.scripted_orders.drain(..) {
            let (seat, participant) = (self.id.clone(), format!("script {script}"));
            recorder.write(&Entry::Order { seat, frame: game.world.frame, participant, command, receipt });
        }
    }

    /// Before each report and at the end, so that they follow the report that a player would have answered with them.
    pub fn record_built_in_orders(&mut self, recorder: &mut Recorder) {
        let Some(game) = &self.game else { return };
        let (commands, army) = game.built_in_orders(&mut self.transcript);
        if !commands.is_empty() {
            recorder.write(&Entry::BuiltIn { seat: self.id.clone(), frame: game.world.frame, army, commands });
        }
    }

    /// For a change that the last state in the record must show.
    pub fn record_now(&mut self, recorder: &mut Recorder) {
        self.next_sample = 0;
        self.record(recorder);
    }

    /// Writes the events that are new, and now and then the state.
    pub fn record(&mut self, recorder: &mut Recorder) {
        let (Some(game), true) = (&self.game, recorder.is_open()) else { return };
        let new = game.log.since(std::mem::replace(&mut self.recorded, game.log.end()));
        for event in new.filter(|event| !is_minor(event.kind())) {
            recorder.write(&Entry::Event { seat: self.id.clone(), event: event.clone() });
        }
        if game.world.frame >= self.next_sample || self.result.is_some() {
            let bytes = recorder.write(&Entry::state(&self.id, game, self.players.worth_telling()));
            self.next_sample = game.world.frame + SAMPLE_EVERY.max((bytes / SAMPLE_BYTES_PER_FRAME) as Frame);
        }
    }
}
