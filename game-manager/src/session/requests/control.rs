//! Ending, saving and rewinding a game.

use super::waiting::Waiting;
use crate::session::branch::{Asker, Ending, Written};
use crate::session::caller::Caller;
use crate::session::handle::SeatRef;
use crate::session::plan::Plan;
use crate::session::state::Session;
use futures_util::future::OptionFuture;
use spec::input::one_line;
use spec::observation::Status;
use spec::result::Debriefing;
use spec::{Error, Result, error, fail};
use std::time::Duration;
use tokio::sync::oneshot;

/// For a save that nobody has asked for, which must not keep a process from exiting.
const TIME_FOR_A_LAST_SAVE: Duration = Duration::from_secs(20);

impl SeatRef {
    /// The wait ends with the game. If it `saves` and that fails, the game goes on.
    pub async fn stop(&self, caller: &Caller, why: String, saves: bool) -> Result<Waiting> {
        self.see_stop_through(caller, why, saves.then_some(Asker::Player)).await
    }

    async fn see_stop_through(&self, caller: &Caller, why: String, saves: Option<Asker>) -> Result<Waiting> {
        let (seat, caller) = (self.clone(), caller.clone());
        // It is seen through even if the caller leaves, since the game is held meanwhile.
        let stopping = tokio::spawn(async move { seat.save_and_stop(&caller, why, saves).await });
        stopping.await.map_err(|error| error!(Internal, "{error}"))?
    }

    async fn save_and_stop(&self, caller: &Caller, why: String, saves: Option<Asker>) -> Result<Waiting> {
        let unsaved = |why: Error| why.context("the game goes on, since it could not be saved");
        let saving = self.run_as(caller, move |session, _, caller| {
            may_decide(session, caller)?;
            saves.map_or(Ok(None), |asker| session.save_for_a_stop(asker).map_err(unsaved))
        });
        let written = OptionFuture::from(saving.await?.map(until_written)).await;
        self.run_as(caller, move |session, seat, caller| {
            let ending = match written {
                Some(Ok(taken)) => Ending::Saved { why, checkpoint: taken.checkpoint },
                Some(Err(failure)) if !session.branch().lifecycle().has_ended() => {
                    session.give_up_stopping();
                    return Err(unsaved(failure));
                }
                _ => Ending::Stopped(why),
            };
            session.end(ending);
            Ok(Waiting(session.wait(seat, &caller.name, None)))
        })
        .await
    }

    /// Ends a game that nobody will be there to play. One that takes checkpoints by itself takes a last one.
    pub async fn leave(&self, why: &str) {
        let (saves, person) = (self.run(|session, _| Ok(session.branch().saves_itself())).await, Caller::person());
        let stopping = self.see_stop_through(&person, why.into(), (saves == Ok(true)).then_some(Asker::Manager));
        match tokio::time::timeout(TIME_FOR_A_LAST_SAVE, stopping).await {
            Ok(Ok(_)) => {}
            Ok(Err(failure)) => {
                tracing::error!("{failure}");
                self.abort(&format!("{why}, and it could not be saved"));
            }
            Err(_) => self.abort(&format!("{why}, and it could not be saved in time")),
        }
    }

    /// Whoever supervises it.
    pub fn abort(&self, why: &str) {
        let ending = Ending::Stopped(why.into());
        self.post(|session, _| session.end(ending));
    }

    /// Lets go of a finished game's record, for good.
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
            may_decide(session, caller)?;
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
            session.branch_mut().checkpoint(&label, Asker::Player)
        });
        Ok(until_written(written.await?))
    }

    /// Its future ends when the game plays again, or says why it does not.
    pub async fn rewind(&self, caller: &Caller, plan: Plan) -> Result<impl Future<Output = Result<()>> + use<>> {
        let done = self.run_as(caller, |session, _, caller| {
            may_decide(session, caller)?;
            session.rewind(plan, caller.name.clone())
        });
        let (done, seat) = (done.await?, self.clone());
        Ok(async move {
            done.await.map_err(|_| error!(GameOver, "the rewind was given up, since the game is to be stopped"))??;
            // The answer to this comes once the summary is of the new branch.
            seat.run(|_, _| Ok(())).await
        })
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

async fn until_written(written: oneshot::Receiver<Written>) -> Written {
    written.await.map_err(|_| error!(GameOver, "the game ended first"))?
}

/// Ending or rewinding a game is an order too.
fn may_decide(session: &Session, caller: &Caller) -> Result<()> {
    let branch = session.branch();
    if branch.seats.iter().any(|seat| seat.steering.decisions.is_supervised())
        && !caller.is_person()
        && !branch.lifecycle().has_ended()
    {
        fail!(Forbidden, "the user supervises this game, so only they may end or rewind it");
    }
    Ok(())
}
