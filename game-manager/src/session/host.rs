//! One game: takes news from its engine and requests from clients, in the order they come.

use super::charging::Delayed;
use super::chat::Chat;
use super::ending::Ending;
use super::online::Remote;
use super::plan::Plan;
use super::rewinding::Rewinding;
use super::run::{News, Run};
use super::saving::Saving;
use super::seat::{Caller, Seat};
use super::waits::Wait;
use crate::engine::autohost::Notice;
use crate::engine::infolog;

use crate::game::{Game, dialect};
use crate::record::{Entry, Recorder};
use spec::event::What;
use spec::input::unknown;
use spec::link::{FromBridge, Init, SeatTick, TICK_FRAMES, Tick, ToBridge};
use spec::tools::Clock;
use spec::{Frame, TeamId};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub struct Session {
    pub(super) plan: Plan,
    pub(super) folder: PathBuf,
    pub(super) seats: Vec<Seat>,
    /// The side of each team.
    pub(super) sides: Vec<u8>,
    pub(super) remote: Remote,
    pub(super) run: Option<Run>,
    pub(super) recorder: Recorder,
    pub(super) frame: Frame,
    /// The first observation can be made.
    pub(super) ready: bool,
    pub(super) paused: bool,
    /// By a person, so that no client may unpause it.
    pub(super) held: bool,
    pub(super) waits: Vec<Wait>,
    pub(super) delayed: Vec<Delayed>,
    pub(super) ending: Option<Ending>,
    pub(super) replay: Option<PathBuf>,
    /// By each team, once the game is decided.
    pub(super) metal_made: BTreeMap<TeamId, f32>,
    pub(super) chat: Chat,
    pub(super) warnings: Vec<String>,
    /// The lessons for the briefing.
    pub(super) advice: Option<String>,
    pub(super) saving: Saving,
    pub(super) rewinding: Option<Rewinding>,
}

impl Session {
    pub(super) fn new(id: &str, folder: PathBuf, mut plan: Plan, recorder: Recorder) -> Self {
        let seat_id =
            |index: usize| if index == 0 { id.to_owned() } else { format!("{id}{}", char::from(b'a' + index as u8)) };
        let mut seats: Vec<Seat> =
            plan.seats.iter().enumerate().map(|(index, team)| Seat::new(seat_id(index), *team)).collect();
        seats.iter_mut().zip(std::mem::take(&mut plan.saved_seats)).for_each(|(seat, state)| seat.restore(state));
        let mut saving = Saving::default();
        if let Some(checkpoint) = &plan.resumes {
            (saving.head, saving.last_frame) = (Some(checkpoint.view.checkpoint.clone()), checkpoint.view.frame);
        }
        Self {
            frame: saving.last_frame,
            recorder,
            seats,
            warnings: plan.warnings.clone(),
            metal_made: BTreeMap::new(),
            plan,
            folder,
            sides: Vec::new(),
            remote: Remote::default(),
            run: None,
            ready: false,
            paused: false,
            held: false,
            waits: Vec::new(),
            delayed: Vec::new(),
            ending: None,
            replay: None,
            chat: Chat::default(),
            advice: None,
            saving,
            rewinding: None,
        }
    }

    pub(super) fn launch(&mut self) {
        let folder = match self.plan.resumes {
            None if !self.plan.undrawn => Ok(self.folder.join("engine")),
            _ => crate::files::claim_numbered(&self.folder, "engine-").map(|(_, folder)| folder),
        };
        match folder.and_then(|folder| Run::launch(&self.plan, folder)) {
            Ok(run) => self.run = Some(run),
            Err(error) => self.end(Ending::Void(format!("cannot run {}: {error}", self.plan.program.path.display()))),
        }
    }

    /// After anything has happened: sends what is due, and moves the clock if it may.
    pub(super) fn settle(&mut self) {
        self.settle_rewind();
        self.land_orders();
        for (index, seat) in self.seats.iter_mut().enumerate() {
            let orders = seat.game.as_mut().filter(|_| self.ready).map(Game::poll_orders).unwrap_or_default();
            if let Some(run) = self.run.as_mut().filter(|_| !orders.is_empty()) {
                self.chat.note_sent(index, &orders);
                run.send(&ToBridge::Orders { team: seat.team, orders });
            }
        }
        self.check_waits();
        self.begin_save();
        self.step();
        self.recorder.flush();
        if let Some(why) = self.recorder.take_news() {
            let text = format!("the match record ends here, because it cannot be written: {why}. The game goes on");
            (0..self.seats.len()).for_each(|index| self.announce(index, vec![What::Notice { text: text.clone() }]));
        }
    }

    pub(super) fn handle(&mut self, news: News) {
        match news {
            News::Bridge(FromBridge::Init(init)) => self.on_init(*init),
            News::Bridge(FromBridge::Tick(tick)) if self.ending.is_none() || self.ready => self.on_tick(&tick),
            News::Bridge(FromBridge::Saved(tick)) => {
                self.on_tick(&tick);
                self.on_saved();
            }
            News::Bridge(FromBridge::Released { seat, frame, died }) => self.on_release(&seat, frame, died),
            News::Bridge(_) | News::Server(Notice::Playing) => {}
            News::Server(Notice::GameOver { winning_sides }) => self.end(Ending::Decided(winning_sides)),
            News::Server(Notice::Chat { player, to_all, text }) => self.chat.note_heard(player, to_all, text),
            News::Server(Notice::MetalMade { team, metal }) => drop(self.metal_made.insert(team, metal)),
            News::Silent(why) if self.is_online() => self.end_online(why),
            News::Silent(_) if self.seats.iter().all(|seat| seat.died) => self.end(Ending::Eliminated),
            News::Silent(why) => self.end(Ending::Void(why)),
            News::Exited(status) => self.on_exit(&status),
        }
    }

    /// If the rules fail without their drawing code too, the game is void.
    fn tries_undrawn(&mut self) -> bool {
        let may = self.plan.program.headless && self.plan.archive.is_some() && self.plan.resumes.is_none();
        let failed = self.run.as_ref().is_some_and(|run| infolog::failed_rules(&run.folder).is_some());
        if !may || !failed || self.plan.undrawn || self.ending.is_some() {
            return false;
        }
        (self.run, self.plan.undrawn) = (None, true);
        self.launch();
        true
    }

    fn on_init(&mut self, mut init: Init) {
        if self.tries_undrawn() {
            return;
        }
        if self.is_online() && self.seats[0].game.is_none() {
            self.seats[0].team = init.team;
        }
        let (Some(run), Some(seat)) = (&mut self.run, self.seats.iter_mut().find(|seat| seat.team == init.team)) else {
            return self.end(Ending::Stopped("the game has more of our bots than the one seat".into()));
        };
        self.sides.clone_from(&init.sides);
        let settings = &self.plan.settings;
        let commanders: Vec<&str> =
            init.defs.iter().filter(|def| dialect::traits::is_start_unit(def)).map(|def| def.name.as_str()).collect();
        if !commanders.is_empty() && !commanders.contains(&settings.commander.as_str()) {
            let why = unknown("commander", &settings.commander, commanders);
            return self.end(Ending::Stopped(why));
        }
        let commander = self.plan.resumes.is_none().then_some(settings.commander.as_str());
        run.send(&ToBridge::Setup(dialect::setup(&init, commander, settings.clock != Clock::Realtime)));
        self.warnings = [&self.plan.warnings[..], &std::mem::take(&mut init.warnings)].concat();
        let engine = init.engine.clone();
        // An engine that rejoins an online game finds the seat as it was.
        if seat.game.is_none() {
            seat.begin(init, self.plan.upgrades.clone());
        }
        if let Some(game) = &seat.game {
            self.recorder.write(&Entry::seat(&seat.id, engine, game));
        }
    }

    fn on_tick(&mut self, tick: &Tick) {
        self.frame = tick.frame;
        tick.seats.iter().for_each(|seat| self.apply(seat));
        let Some(first) = tick.seats.first() else {
            return;
        };
        self.deliver_chat(first);
        if self.is_online() {
            self.judge(first);
        }
        // Lockstep starts on a tick's own frame, however many the server made before it paused.
        let settled = !self.is_lockstep()
            || (self.run.as_ref().is_some_and(Run::is_held)
                && (self.plan.resumes.is_some() || (self.frame > 0 && self.frame.is_multiple_of(TICK_FRAMES))));
        if !self.ready && settled && self.has_caught_up(first) {
            match self.fault_at_start(tick) {
                Some(ending) => self.end(ending),
                None => {
                    self.ready = true;
                    self.run.iter_mut().filter(|_| self.held).for_each(|run| run.set_paused(true));
                    // A rewind's candidate has no record; its branch opens when it takes over.
                    if self.recorder.is_open() {
                        self.open_branch();
                    }
                }
            }
        }
        if self.ready {
            self.seats.iter_mut().for_each(|seat| seat.record(&mut self.recorder));
        }
        if self.ready && self.plan.settings.time_limit.is_some_and(|limit| self.frame >= limit) {
            self.end(Ending::TimeLimit);
        }
    }

    fn apply(&mut self, tick: &SeatTick) {
        if let Some(game) =
            self.seats.iter_mut().find(|seat| seat.team == tick.team).and_then(|seat| seat.game.as_mut())
        {
            game.handle_tick(self.frame, tick);
        }
        self.note_scripted_orders();
    }

    /// The engine plays on without rules or an opponent, and such a game must not count.
    fn fault_at_start(&self, tick: &Tick) -> Option<Ending> {
        let folder = &self.run.as_ref()?.folder;
        let unitless = |seat: &Seat| seat.game.as_ref().is_none_or(|game| game.world.units.is_empty());
        if tick.seats.iter().any(dialect::rules_failed) || self.seats.iter().any(unitless) {
            return Some(match infolog::failed_rules(folder) {
                Some(line) => Ending::Unplayable("the game's rules failed to load", line),
                None => Ending::Void("the game's rules failed to load, or gave us no commander".into()),
            });
        }
        let setup = &self.plan.settings.setup;
        let line = infolog::failed_ai(folder, &[&setup.enemies[..], &setup.allies].concat())?;
        let is_ally = setup.allies.iter().any(|ally| line.contains(ally))
            && !setup.enemies.iter().any(|enemy| line.contains(enemy));
        Some(Ending::Unplayable(if is_ally { "an ally failed to load" } else { "the opponent failed to load" }, line))
    }

    fn on_release(&mut self, tick: &SeatTick, frame: Frame, died: bool) {
        if !died {
            return self.end(Ending::Void("the engine closed the seat before the game was decided".into()));
        }
        if !self.ready {
            return self.end(Ending::Void("our side was out as soon as the game began".into()));
        }
        self.frame = frame;
        self.apply(tick);
        self.seats.iter_mut().filter(|seat| seat.team == tick.team).for_each(|seat| seat.died = true);
        if self.is_online() {
            return self.judge(tick);
        }
        if let Some(run) = self.run.as_mut().filter(|_| self.seats.iter().all(|seat| seat.died)) {
            run.vacated();
        }
    }

    /// Makes the caller one of those whom lockstep waits for.
    pub fn enrol(&mut self, index: usize, caller: &Caller) -> Result<(), String> {
        self.seats[index].member(caller)?.holds_clock = caller.may_command();
        self.seats[index].claimed |= caller.may_command();
        Ok(())
    }

    pub fn announce(&mut self, index: usize, news: Vec<What>) {
        if let Ok(game) = self.playable(index) {
            news.into_iter().for_each(|what| game.announce(what));
        }
    }

    pub fn note_report(&mut self, index: usize, caller: &Caller, report: spec::agent::Report) {
        let (seat, participant) = (self.seats[index].id.clone(), caller.name.clone());
        self.recorder.write(&Entry::Agent { seat, participant, report });
    }

    pub(super) fn part(&mut self, name: &str) {
        for member in self.seats.iter_mut().filter_map(|seat| seat.members.get_mut(name)) {
            member.holds_clock = false;
        }
    }

    pub(super) fn playable(&mut self, index: usize) -> Result<&mut Game, String> {
        let seat = &mut self.seats[index];
        match &mut seat.game {
            _ if self.rewinding.is_some() => Err("the game is being rewound; call game_wait".into()),
            _ if self.ending.is_some() || seat.died => Err("the game is over; game_wait gives the result".into()),
            Some(game) if self.ready => Ok(game),
            _ => Err("the game is still loading; call game_wait".into()),
        }
    }
}
