//! With `--keep-warm`: engines that load ahead of the request that is likely to come.

use super::Manager;
use crate::checkpoint;
use crate::session::{GameHandle, Launch, Plan, SeatRef};
use crate::system::{blocking, files};

/// A game like the last that was started, which nobody is shown.
pub(super) struct Spare {
    plan: Plan,
    game: GameHandle,
}

impl Spare {
    /// Its game, if that is the one planned. Otherwise it is discarded.
    pub(super) fn into_game(self, plan: &Plan) -> Option<GameHandle> {
        let is_same = |plan: &Plan| (plan.advice.clone(), plan.warnings.clone(), plan.rewinds, plan.is_opponent_usual);
        if self.plan.can_stand_in_for(plan) && is_same(&self.plan) == is_same(plan) && !self.game.is_over() {
            self.game.begin_record();
            return Some(self.game);
        }
        tokio::spawn(self.discard());
        None
    }

    pub(super) async fn discard(self) {
        let seat = self.game.first_seat();
        seat.abort("it was a spare that nobody needed");
        seat.until_over().await;
        drop(std::fs::remove_dir_all(seat.record_path().with_file_name("")));
    }
}

impl Manager {
    /// A failure costs only time, since the next start then launches an engine of its own.
    pub(super) fn launch_spare(&self, plan: Plan) -> Option<Spare> {
        let (id, folder) = files::claim_numbered(&self.matches, "g").ok()?;
        let fresh = Plan { started: chrono::Utc::now().to_rfc3339(), ..plan.clone() };
        let game = Launch { id, folder, plan: fresh, decisions: Vec::new(), is_spare: true }
            .spawn(self.signals.clone())
            .ok()?;
        Some(Spare { plan, game })
    }

    /// Loads a checkpoint for a rewind of this game, in place of any that is loaded for another.
    pub fn warm_rewind(&self, seat: &SeatRef, id: &str) -> impl Future<Output = ()> + use<> {
        let (matches, locations, limits) = (self.matches.clone(), self.locations.clone(), self.limits);
        let (seat, id, seats) = (seat.clone(), id.to_owned(), self.seats());
        async move {
            if !limits.keeps_warm {
                return;
            }
            seats
                .iter()
                .filter(|other| other.record_path() != seat.record_path())
                .for_each(|other| other.keep_loaded(None));
            let folder = seat.record_path().with_file_name("");
            let plan = blocking(move || {
                let taken = checkpoint::find(&matches, &id)?;
                Plan::resuming(&locations, taken, &checkpoint::ledger(&folder)?, limits)
            });
            seat.keep_loaded(plan.await.ok().filter(Plan::can_wait));
        }
    }
}
