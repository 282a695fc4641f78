//! Gives a game its one result. The first cause stands; it is told once the replay is written.

use super::Session;
use super::seat::Seat;
use crate::engine::{infolog, process};
use crate::game::dialect;
use crate::record::Entry;
use spec::event::What;
use spec::ids::clock_time;
use spec::observation::{Fault, FaultKind, GameResult, Outcome};
use spec::scenario::ScenarioView;
use spec::{Frame, SECOND, TeamId};

/// By then any AI that works has taken a metal spot.
const TIME_FOR_A_MEX: Frame = 90 * SECOND;

#[derive(Clone)]
pub enum Ending {
    Decided(Vec<u8>),
    /// Our seats are out, and the engine named no winner.
    Eliminated,
    Resigned(TeamId),
    /// By the referee's word, with its reason.
    Forfeited(TeamId, String),
    /// Online, where only the lobby saw the end.
    Debriefed {
        won: bool,
    },
    TimeLimit,
    Stopped(String),
    /// With the line of the engine's log that says why.
    Unplayable(&'static str, String),
    /// The engine's fault, so its error lines are added.
    Void(String),
}

impl Ending {
    /// The engine names a side that no team is on, Gaia's, as the winner of a draw.
    fn outcome(&self, team: TeamId, sides: &[u8]) -> (Outcome, String) {
        let side = sides.get(team.0 as usize);
        let of_loser = |loser: &TeamId, deed: &str| match sides.get(loser.0 as usize) == side {
            _ if *loser == team => (Outcome::Loss, format!("you {deed}")),
            true => (Outcome::Loss, format!("your ally {deed}")),
            false => (Outcome::Win, format!("the enemy {deed}")),
        };
        let (outcome, reason) = match self {
            Self::Decided(winners) if side.is_some_and(|side| winners.contains(side)) => {
                (Outcome::Win, "the enemy was defeated")
            }
            Self::Decided(winners) if winners.iter().all(|side| !sides.contains(side)) => {
                (Outcome::Draw, "no side survived")
            }
            Self::Decided(_) | Self::Eliminated => (Outcome::Loss, "your last builder or factory was destroyed"),
            Self::Resigned(loser) => return of_loser(loser, "resigned"),
            Self::Forfeited(loser, why) => return of_loser(loser, &format!("forfeited: {why}")),
            Self::Debriefed { won } => (if *won { Outcome::Win } else { Outcome::Loss }, "the lobby says so"),
            Self::TimeLimit => (Outcome::Draw, "the time limit was reached"),
            Self::Stopped(why) | Self::Void(why) => (Outcome::Void, why.as_str()),
            Self::Unplayable(why, line) => return (Outcome::Void, format!("{why}. The engine said: {line}")),
        };
        (outcome, reason.into())
    }
}

impl Session {
    pub fn stop(&mut self, why: &str) {
        self.rewinding = None;
        self.end(Ending::Stopped(why.to_owned()));
    }

    pub fn forfeit(&mut self, index: usize, why: &str) -> Result<(), String> {
        if !self.ready || self.is_online() {
            return Err("only a local game that has started can be forfeited".into());
        }
        self.rewinding = None;
        let why = spec::input::shorten(&why.replace(char::is_control, " "), 300);
        self.end(Ending::Forfeited(self.seats[index].team, why));
        Ok(())
    }

    pub(super) fn end(&mut self, ending: Ending) {
        if self.ending.is_none() {
            self.note_verdict(&ending);
            self.ending = Some(ending);
            match &mut self.run {
                Some(run) => run.quit(),
                None => self.announce_result(),
            }
        }
    }

    /// The engine takes seconds to write its replay, and a manager that is killed meanwhile must not undo the game.
    pub(super) fn note_verdict(&mut self, ending: &Ending) {
        for index in 0..self.seats.len() {
            let (seat, result) = (self.seats[index].id.clone(), self.result_of(&self.seats[index], ending));
            if result.outcome != Outcome::Void && self.recorder.has_branch {
                self.recorder.write(&Entry::Verdict { seat, frame: self.frame, result });
            }
        }
    }

    fn result_of(&self, seat: &Seat, ending: &Ending) -> GameResult {
        let (mut outcome, mut reason) = ending.outcome(seat.team, &self.sides);
        if outcome == Outcome::Win
            && matches!(ending, Ending::Decided(_))
            && let Some(why) = self.why_unearned(seat)
        {
            (outcome, reason) = (Outcome::Void, why);
        }
        let scenario = self.scenario(seat, Some(outcome));
        if scenario.is_some() && matches!(ending, Ending::TimeLimit) {
            reason = "the scenario has run its time".into();
        }
        if self.plan.rewinds > 0 {
            reason += &format!(" (the game was rewound {} time(s))", self.plan.rewinds);
        }
        let scripts = seat.game.iter().flat_map(|game| &game.scripts).filter_map(|script| {
            let text = format!("script {} failed: {}", script.view.name, script.view.error.as_ref()?);
            Some(Fault { kind: FaultKind::ScriptFailed, text })
        });
        let forfeit = match ending {
            Ending::Forfeited(loser, why) if *loser == seat.team => {
                Some(Fault { kind: FaultKind::Forfeit, text: format!("it forfeited: {why}") })
            }
            _ => None,
        };
        GameResult {
            debriefing: self.remote.debriefing.clone(),
            score: scenario.filter(|_| outcome != Outcome::Void).map(|scenario| scenario.score),
            faults: scripts.chain(forfeit).collect(),
            delegated: seat.game.iter().flat_map(|game| game.ever_delegated()).collect(),
            ..GameResult::new(outcome, reason, self.plan.rewinds)
        }
    }

    pub(super) fn scenario(&self, seat: &Seat, outcome: Option<Outcome>) -> Option<ScenarioView> {
        let board = seat.game.as_ref().map(|game| game.world.scoreboard).unwrap_or_default();
        Some(crate::scenario::view(self.plan.settings.scenario?, board, outcome, self.frame))
    }

    /// To win, a side has to go through the enemy's base. If it met no mex there, and the engine's own count shows
    /// that the enemy had no more than a commander's income, then the AI did not work on this map.
    fn why_unearned(&self, seat: &Seat) -> Option<String> {
        let settings = &self.plan.settings;
        let side_of = |team: TeamId| self.sides.get(team.0 as usize);
        let is_ours = |other: &&Seat| side_of(other.team) == side_of(seat.team);
        let enemies = if is_ours(&&self.seats[0]) { &settings.setup.enemies[..] } else { &[] };
        let should_mine = !enemies.is_empty() && enemies.iter().all(|name| dialect::lives_on_mexes(name));
        let saw_a_mex =
            self.seats.iter().filter(is_ours).flat_map(|seat| &seat.game).any(|game| game.world.has_seen_enemy_mex);
        let made = self
            .metal_made
            .iter()
            .filter(|(team, _)| side_of(**team).is_some_and(|side| Some(side) != side_of(seat.team)));
        let handicap = 1.0 + f32::from(settings.setup.handicap) / 100.0;
        let income = made.map(|(_, metal)| metal / handicap * SECOND as f32 / self.frame as f32).fold(0.0, f32::max);
        if !should_mine || saw_a_mex || self.frame < TIME_FOR_A_MEX || income > dialect::INCOME_WITHOUT_MEXES {
            return None;
        }
        Some(format!(
            "the opponent never played properly, so its defeat is no win. In {}, {} built no mex that was ever seen, \
             and made {income:.1} metal a second. Try another map or opponent",
            clock_time(self.frame),
            settings.opponent
        ))
    }

    pub(super) fn on_exit(&mut self, status: &str) {
        let Some(run) = self.run.take() else {
            return;
        };
        self.replay = process::replay(&run.folder);
        self.saving.abandon("the game ended first");
        let resumable = self.saving.head.as_ref().filter(|_| self.ready);
        let can_rejoin = self.is_online() && self.ready && self.ending.is_none();
        let unasked = match self.seats.iter().all(|seat| seat.died) {
            true => Ending::Eliminated,
            false => Ending::Void(format!("the engine stopped ({status})")),
        };
        let log = format!(". Its log is {}", run.folder.join("infolog.txt").display());
        match self.ending.get_or_insert(unasked) {
            Ending::Unplayable(_, line) => *line = line.trim_end_matches('.').to_owned() + &log,
            Ending::Void(why) => {
                let errors = infolog::errors(&run.folder);
                if !errors.is_empty() {
                    *why += &format!(". The engine said: {}", errors.join(" | "));
                }
                if ["SIGKILL", "alloc", "memory"].iter().any(|sign| why.contains(sign)) {
                    *why += ". Memory may have run out: an engine needs 1.4 GB or more";
                }
                why.extend(
                    self.recorder.failure.as_ref().map(|error| format!(". The write-dir cannot be written: {error}")),
                );
                *why += &log;
                why.extend(can_rejoin.then_some(". lobby_start_battle rejoins the game while it runs"));
                why.extend(resumable.map(|id| format!(". game_rewind goes on from checkpoint {id}")));
            }
            _ => {}
        }
        self.announce_result();
    }

    pub(super) fn announce_result(&mut self) {
        let Some(ending) = &self.ending else {
            return;
        };
        let results: Vec<GameResult> = self.seats.iter().map(|seat| self.result_of(seat, ending)).collect();
        for (seat, result) in self.seats.iter_mut().zip(results) {
            if let Some(game) = &mut seat.game {
                game.shut_down_scripts();
                game.announce(What::Release { reason: result.reason.clone(), result: result.clone() });
            }
            seat.result = Some(result.clone());
            seat.steering.drop_batches();
            if self.recorder.has_branch {
                seat.record(&mut self.recorder);
                let (seat, replay) = (seat.id.clone(), self.replay.clone());
                self.recorder.write(&Entry::Result { seat, frame: self.frame, result, replay });
            }
        }
        if let Some(why) = &self.recorder.failure {
            let fault = Fault { kind: FaultKind::RecordCut, text: format!("the record is cut short: {why}") };
            self.seats
                .iter_mut()
                .flat_map(|seat| &mut seat.result)
                .for_each(|result| result.faults.push(fault.clone()));
        }
    }
}
