//! Finds the checkpoint that a player means, and the game that is to go on from it.

use super::plan::Plan;
use super::{Caller, Manager, SeatRef};
use crate::checkpoint::{self, Checkpoint};
use crate::files::{number, numbered};
use crate::record::Ledger;
use spec::checkpoint::Checkpoints;
use spec::input::{fold, shorten};
use spec::tools::Rewind;
use std::path::PathBuf;
use tokio::sync::oneshot;

const MOST_RESUMABLE: usize = 10;

/// A restore that has begun.
pub struct Restoring {
    pub seat: SeatRef,
    /// For a game that was in this manager already. Any other is a game that is loading.
    pub done: Option<oneshot::Receiver<Result<(), String>>>,
}

/// The game that a restored one goes on from.
pub struct Past {
    /// `None` for a fork, which gets an id of its own.
    pub id: Option<String>,
    pub ledger: Ledger,
}

async fn on_disk<T: Send + 'static>(work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Result<T, String> {
    tokio::task::spawn_blocking(work).await.map_err(|error| error.to_string())?
}

impl Manager {
    /// The id and folder of a game, this manager's or an earlier one's.
    fn folder_of(&self, game: Option<&str>) -> Result<(String, PathBuf), String> {
        let id = match self.seat(game) {
            Ok(seat) => seat.handle.summaries.borrow()[0].game.clone(),
            Err(error) => game
                .map(fold)
                .filter(|id| number(id, "g").is_some() && self.matches().join(id).is_dir())
                .ok_or(error)?,
        };
        Ok((id.clone(), self.matches().join(id)))
    }

    pub async fn checkpoints(&self, game: Option<&str>) -> Result<Checkpoints, String> {
        let (_, folder) = self.folder_of(game)?;
        on_disk(move || checkpoint::listing(&folder)).await
    }

    pub fn checkpoint(&self, id: &str) -> Result<Checkpoint, String> {
        checkpoint::find(&self.matches(), id)
    }

    pub(super) fn resumable(&self) -> Vec<String> {
        let games = numbered(&self.matches(), "g").into_iter().rev();
        let saved =
            games.filter(|(_, folder)| !checkpoint::list(folder).is_empty()).map(|(number, _)| format!("g{number}"));
        saved.filter(|id| self.seat(Some(id)).is_err()).take(MOST_RESUMABLE).collect()
    }

    /// Also returns what the player should know of the choice.
    async fn choose(&self, request: &Rewind) -> Result<(Checkpoint, Vec<String>), String> {
        let typed = request.checkpoint.as_deref().filter(|typed| !typed.trim().is_empty());
        if let Some(id) = typed.filter(|typed| checkpoint::folder_of(&self.matches(), typed).is_some()) {
            return Ok((self.checkpoint(id)?, Vec::new()));
        }
        let all = self.checkpoints(request.target.game.as_deref()).await?;
        match (typed, &all.latest) {
            (Some(typed), _) => Ok((self.checkpoint(&all.named(typed)?.checkpoint)?, Vec::new())),
            (None, Some(latest)) => {
                Ok((self.checkpoint(latest)?, all.damaged.iter().map(|why| format!("passed over {why}")).collect()))
            }
            (None, None) if all.checkpoints.is_empty() && all.damaged.is_empty() => {
                Err("this game has no checkpoint yet; game_checkpoint takes one".into())
            }
            (None, None) => {
                let damaged: String = all.damaged.iter().map(|why| format!("; {why}")).collect();
                Err(format!(
                    "this branch has no whole checkpoint{damaged}; game_checkpoint with `list` shows any others"
                ))
            }
        }
    }

    pub async fn rewind(&self, request: &Rewind, caller: &Caller) -> Result<Restoring, String> {
        let named_game = request.target.game.as_deref().filter(|game| !game.trim().is_empty());
        if let Ok(seat) = self.seat(named_game)
            && (request.checkpoint.is_none() || named_game.is_some())
        {
            seat.with(|session, _| session.can_be_saved()).await??;
        }
        let (checkpoint, remarks) = self.choose(request).await?;
        let (id, owner) = (checkpoint.view.checkpoint.clone(), checkpoint.game().to_owned());
        if caller.seat.as_ref().is_some_and(|seat| *seat != owner || request.fork) {
            return Err("you may rewind only your own game, and not fork it".into());
        }
        // Only a full id says which game is meant. A fork's latest may be its origin's.
        let is_by_id = request.checkpoint.as_ref().is_some_and(|typed| fold(typed) == fold(&id));
        let game = named_game.or(is_by_id.then_some(&owner));
        let (game_id, folder) = self.folder_of(game)?;
        let (locations, limits, own_id) = (self.locations.clone(), self.limits, game_id.clone());
        let planned = on_disk(move || {
            crate::housekeeping::close(&folder);
            let ledger = checkpoint::ledger(&folder)?;
            if !checkpoint.is_for(&folder, &ledger) {
                return Err(format!("it is not a checkpoint of game {own_id}; leave out `game`"));
            }
            let plan = Plan::resuming(&locations, checkpoint, ledger.rewinds + 1, limits)?;
            Ok((Plan { warnings: remarks, ..plan }, ledger))
        });
        let (plan, ledger) = planned
            .await
            .map_err(|why| format!("cannot restore {}, and nothing has changed: {why}", shorten(&id, 40)))?;
        let Some(seat) = self.seat(game).ok().filter(|_| !request.fork) else {
            let past = Past { id: (!request.fork).then_some(game_id), ledger };
            return Ok(Restoring { seat: self.launch(plan, Some(past))?, done: None });
        };
        let caller = caller.clone();
        let begun = seat.with(move |session, index| {
            session.may_decide(index, &caller)?;
            session.rewind(plan, caller.name)
        });
        Ok(Restoring { done: Some(begun.await??), seat })
    }
}
