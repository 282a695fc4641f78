//! Rewinding. The checkpoint loads in a second engine while the first stands still, and takes
//! its place only once it plays, so a failed load costs nothing.

use super::Session;
use super::ending::Ending;
use super::plan::Plan;
use super::run::Run;
use crate::record::{Entry, Recorder};
use spec::event::What;
use spec::ids::clock_time;
use tokio::sync::oneshot;

pub struct Rewinding {
    pub candidate: Box<Session>,
    /// The participant who asked for it.
    by: String,
    reply: oneshot::Sender<Result<(), String>>,
}

impl Session {
    pub(super) fn rewind(
        &mut self,
        mut plan: Plan,
        by: String,
    ) -> Result<oneshot::Receiver<Result<(), String>>, String> {
        if self.rewinding.is_some() || (!self.ready && self.ending.is_none()) {
            return Err("the game is loading; call game_wait first".into());
        }
        if let Some(why) = &self.recorder.failure {
            return Err(format!("the game's record cannot be written ({why}), so it can go on only with `fork`"));
        }
        plan.started.clone_from(&self.plan.started);
        // Another rewind may have ended since the record was read. A restore that failed was none.
        plan.rewinds = plan.rewinds.max(self.plan.rewinds + u32::from(self.ready));
        let mut candidate = Box::new(Self::new(&self.seats[0].id, self.folder.clone(), plan, Recorder::none()));
        candidate.launch();
        self.run.iter_mut().for_each(|run| run.set_paused(true));
        let (reply, answer) = oneshot::channel();
        self.rewinding = Some(Rewinding { candidate, by, reply });
        Ok(answer)
    }

    pub(super) fn settle_rewind(&mut self) {
        let Some(Rewinding { candidate, .. }) = &mut self.rewinding else {
            return;
        };
        let outcome = match &candidate.seats[0].result {
            Some(result) => {
                Err(format!("the rewind failed, and the game and the checkpoint are as they were: {}", result.reason))
            }
            None if candidate.ready => Ok(()),
            None => return,
        };
        let Some(Rewinding { candidate, by, reply }) = self.rewinding.take() else {
            return;
        };
        match &outcome {
            Ok(()) => self.take_over(*candidate, &by),
            Err(text) => {
                self.run.iter_mut().for_each(|run| run.set_paused(self.paused));
                if reply.is_closed() && self.ending.is_none() {
                    let games = self.seats.iter_mut().filter_map(|seat| seat.game.as_mut());
                    games.for_each(|game| game.announce(What::Notice { text: text.clone() }));
                }
            }
        }
        drop(reply.send(outcome));
    }

    fn take_over(&mut self, candidate: Self, by: &str) {
        self.saving.abandon("the game was rewound");
        self.delayed.clear();
        if self.seats[0].result.is_none() {
            self.ending.get_or_insert(Ending::Stopped("this branch was left for an earlier checkpoint".into()));
            self.announce_result();
        }
        if let Some(old) = self.run.take() {
            tokio::spawn(Run::retire(old));
        }
        let Self { plan, mut seats, sides, run, frame, saving, chat, .. } = candidate;
        for (index, (seat, old)) in seats.iter_mut().zip(&mut self.seats).enumerate() {
            seat.adopt(std::mem::take(&mut old.members));
            for (name, member) in &mut seat.members {
                member.is_behind = name != by
                    && !self.waits.iter().any(|wait| wait.is_open_for(index, name) && wait.rules_out_deciding());
            }
            seat.steering = std::mem::take(&mut old.steering);
            seat.steering.drop_batches();
            seat.claimed = old.claimed;
            seat.heed_supervision();
        }
        (self.plan, self.seats, self.run, self.frame, self.saving, self.chat) = (plan, seats, run, frame, saving, chat);
        (self.ready, self.ending, self.replay, self.sides) = (true, None, None, sides);
        self.metal_made.clear();
        self.run.iter_mut().for_each(|run| run.set_paused(self.paused));
        self.open_branch();
        self.wake_all("rewound");
    }

    /// Tells the record and the players that play goes on from a checkpoint.
    pub(super) fn open_branch(&mut self) {
        let Some(checkpoint) = self.plan.resumes.as_ref().map(|checkpoint| &checkpoint.view) else {
            return;
        };
        let (id, frame) = (checkpoint.checkpoint.clone(), self.frame);
        let stamp = self.plan.resumes.as_ref().and_then(|checkpoint| checkpoint.stamp.clone());
        self.recorder.write(&Entry::Branch { checkpoint: id.clone(), frame, rewinds: self.plan.rewinds, stamp });
        let warnings: String =
            checkpoint.warning.iter().chain(&self.plan.warnings).map(|warning| format!("; {warning}")).collect();
        let text = format!("rewound to checkpoint {id}, taken at {}{warnings}", clock_time(checkpoint.frame));
        for game in self.seats.iter_mut().filter_map(|seat| seat.game.as_mut()) {
            game.announce(What::Notice { text: text.clone() });
        }
    }
}
