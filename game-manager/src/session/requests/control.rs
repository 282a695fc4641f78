//! Ending, saving and rewinding a game.

use super::waiting::Waiting;
use crate::session::branch::{Ending, Written};
use crate::session::caller::Caller;
use crate::session::handle::SeatRef;
use crate::session::plan::Plan;
use crate::session::state::Session;
use spec::input::one_line;
use spec::observation::Status;
use spec::result::Debriefing;
use spec::{Result, error, fail};

impl SeatRef {
    /// The wait ends with the game. A game that cannot be saved is stopped all the same.
    pub async fn stop(&self, caller: &Caller, why: String, saves: bool) -> Result<Waiting> {
        let saving = async { self.checkpoint("resume".into()).await?.await };
        let ending = match if saves { saving.await.ok() } else { None } {
            Some(taken) => Ending::Saved { why, checkpoint: taken.checkpoint },
            None => Ending::Stopped(why),
        };
        self.run_as(caller, |session, seat, caller| {
            may_decide(session, seat, caller)?;
            session.end(ending);
            Ok(Waiting(session.wait(seat, &caller.name, None)))
        })
        .await
    }

    /// Whoever supervises it.
    pub fn abort(&self, why: &str) {
        let ending = Ending::Stopped(why.into());
        self.post(|session, _| session.end(ending));
    }

    /// Lets go of a finished game's record, so that another manager can take the game up, or it can be deleted.
    pub async fn close_record(&self) -> Result<()> {
        self.run(|session, _| {
            if session.status() != Status::Over {
                fail!(Busy, "that game is still running; stop it first");
            }
            session.branch_mut().recorder.close();
            Ok(())
        })
        .await
    }

    pub async fn forfeit(&self, caller: &Caller, why: &str) -> Result<()> {
        let why = one_line(why, 300);
        self.run_as(caller, |session, seat, caller| {
            may_decide(session, seat, caller)?;
            let branch = session.branch();
            if !branch.lifecycle().has_started() || branch.plan().settings.online {
                fail!(Impossible, "only a local game that has started can be forfeited");
            }
            session.end(Ending::Forfeited(branch.seats[seat].team(), why));
            Ok(())
        })
        .await
    }

    /// Its future ends once the files are written.
    pub async fn checkpoint(&self, label: String) -> Result<impl Future<Output = Written> + use<>> {
        self.settings().allow_saving()?;
        let written = self.run(move |session, seat| {
            session.playable(seat)?;
            session.branch_mut().checkpoint(&label)
        });
        let written = written.await?;
        Ok(async { written.await.map_err(|_| error!(GameOver, "the game ended first"))? })
    }

    /// Its future ends when the game plays again, or says why it does not.
    pub async fn rewind(&self, caller: &Caller, plan: Plan) -> Result<impl Future<Output = Result<()>> + use<>> {
        let done = self.run_as(caller, |session, seat, caller| {
            may_decide(session, seat, caller)?;
            session.rewind(plan, caller.name.clone())
        });
        let done = done.await?;
        Ok(async { done.await.map_err(|_| error!(GameOver, "the game was stopped"))? })
    }

    /// Has a spare engine load this checkpoint, in place of any other.
    pub fn keep_loaded(&self, plan: Option<Plan>) {
        self.post(|session, _| session.keep_loaded(plan));
    }

    /// The lobby says that the game's server has stopped.
    pub fn host_finished(&self) {
        self.post(|session, _| session.branch_mut().host_finished());
    }

    pub fn debrief(&self, debriefing: Debriefing) {
        self.post(|session, _| session.branch_mut().debrief(debriefing));
    }
}

/// Ending or rewinding a game is an order too.
fn may_decide(session: &Session, seat: usize, caller: &Caller) -> Result<()> {
    let branch = session.branch();
    if branch.seats[seat].steering.is_supervised() && !caller.is_person() && !branch.lifecycle().has_ended() {
        fail!(Forbidden, "the user supervises this game, so only they may end or rewind it");
    }
    Ok(())
}
