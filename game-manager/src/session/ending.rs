//! Gives a game its one result. The first cause stands; it is told once the replay is written.

use super::Session;
use crate::engine::{infolog, process};
use crate::record::Entry;
use spec::TeamId;
use spec::event::What;
use spec::observation::{GameResult, Outcome};

#[derive(Clone)]
pub enum Ending {
    Decided(Vec<u8>),
    /// Our seats are out, and the engine named no winner.
    Eliminated,
    Resigned(TeamId),
    /// Online, where only the lobby saw the end.
    Debriefed {
        won: bool,
    },
    TimeLimit,
    Stopped(String),
    /// The engine's fault, so its error lines are added.
    Void(String),
}

impl Ending {
    /// The engine names a side that no team is on, Gaia's, as the winner of a draw.
    fn result(&self, team: TeamId, sides: &[u8], rewinds: u32) -> GameResult {
        let side = sides.get(team.0 as usize);
        let (outcome, reason) = match self {
            Self::Decided(winners) if side.is_some_and(|side| winners.contains(side)) => {
                (Outcome::Win, "the enemy was defeated")
            }
            Self::Decided(winners) if winners.iter().all(|side| !sides.contains(side)) => {
                (Outcome::Draw, "no side survived")
            }
            Self::Decided(_) | Self::Eliminated => (Outcome::Loss, "your last builder or factory was destroyed"),
            Self::Resigned(loser) if *loser == team => (Outcome::Loss, "you resigned"),
            Self::Resigned(loser) if sides.get(loser.0 as usize) == side => (Outcome::Loss, "your ally resigned"),
            Self::Resigned(_) => (Outcome::Win, "the enemy resigned"),
            Self::Debriefed { won } => (if *won { Outcome::Win } else { Outcome::Loss }, "the lobby says so"),
            Self::TimeLimit => (Outcome::Draw, "the time limit was reached"),
            Self::Stopped(why) | Self::Void(why) => (Outcome::Void, why.as_str()),
        };
        let rewound = if rewinds > 0 { format!(" (the game was rewound {rewinds} time(s))") } else { String::new() };
        GameResult {
            outcome,
            reason: format!("{reason}{rewound}"),
            rewinds: (rewinds > 0).then_some(rewinds),
            debriefing: None,
        }
    }
}

impl Session {
    pub fn stop(&mut self, why: &str) {
        self.rewinding = None;
        self.end(Ending::Stopped(why.to_owned()));
    }

    pub(super) fn end(&mut self, ending: Ending) {
        if self.ending.is_none() {
            self.ending = Some(ending);
            match &mut self.run {
                Some(run) => run.quit(),
                None => self.announce_result(),
            }
        }
    }

    pub(super) fn on_exit(&mut self, status: &str) {
        let Some(run) = self.run.take() else {
            return;
        };
        self.replay = process::replay(&run.folder);
        self.saving.abandon("the game ended first");
        let resumable = self.latest_checkpoint().filter(|_| self.ready);
        let can_rejoin = self.is_online() && self.ready && self.ending.is_none();
        let unasked = match self.seats.iter().all(|seat| seat.died) {
            true => Ending::Eliminated,
            false => Ending::Void(format!("the engine stopped ({status})")),
        };
        if let Ending::Void(why) = self.ending.get_or_insert(unasked) {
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
            *why += &format!(". Its log is {}", run.folder.join("infolog.txt").display());
            why.extend(can_rejoin.then_some(". lobby_start_battle rejoins the game while it runs"));
            why.extend(resumable.map(|id| format!(". game_rewind goes on from checkpoint {id}")));
        }
        self.announce_result();
    }

    pub(super) fn announce_result(&mut self) {
        let Some(ending) = &self.ending else {
            return;
        };
        for seat in &mut self.seats {
            let result = ending.result(seat.team, &self.sides, self.plan.rewinds);
            let result = GameResult { debriefing: self.remote.debriefing.clone(), ..result };
            if let Some(game) = &mut seat.game {
                game.shut_down_scripts();
                game.announce(What::Release { reason: result.reason.clone(), result: result.clone() });
            }
            seat.result = Some(result.clone());
            seat.steering.drop_batches();
            seat.record(&mut self.recorder);
            self.recorder.write(&Entry::Result {
                seat: seat.id.clone(),
                frame: self.frame,
                result,
                replay: self.replay.clone(),
            });
        }
    }
}
