//! Finds the checkpoint that a player means, and the game that is to go on from it.

use super::plan::Plan;
use super::{Caller, Manager, SeatRef};
use crate::checkpoint::{self, Checkpoint};
use crate::engine::install::Install;
use crate::files::children;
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

impl Manager {
    /// The folder of a game, this manager's or an earlier one's.
    fn folder_of(&self, game: Option<&str>) -> Result<PathBuf, String> {
        let on_disk = game.map(|id| self.matches().join(fold(id))).filter(|folder| folder.join("checkpoints").is_dir());
        match self.seat(game) {
            Ok(seat) => Ok(self.matches().join(&seat.handle.summaries.borrow()[0].game)),
            Err(error) => on_disk.ok_or(error),
        }
    }

    pub fn checkpoints(&self, game: Option<&str>) -> Result<Vec<Checkpoint>, String> {
        Ok(checkpoint::list(&self.folder_of(game)?))
    }

    pub fn checkpoint(&self, id: &str) -> Result<Checkpoint, String> {
        checkpoint::find(&self.matches(), id)
    }

    pub(super) fn resumable(&self) -> Vec<String> {
        let mut folders = children(&self.matches());
        folders.sort_by_key(|folder| folder.as_os_str().len());
        let latest = folders.iter().rev().filter_map(|folder| checkpoint::list(folder).pop());
        let games = latest.map(|checkpoint| checkpoint.game().to_owned());
        games.filter(|id| self.seat(Some(id)).is_err()).take(MOST_RESUMABLE).collect()
    }

    async fn choose(&self, request: &Rewind) -> Result<Checkpoint, String> {
        let game = request.target.game.as_deref();
        if let Some(typed) = &request.checkpoint {
            return self.checkpoint(typed).or_else(|error| {
                let named = |checkpoint: &Checkpoint| {
                    let short_id = checkpoint.view.checkpoint.rsplit('-').next().unwrap_or_default();
                    !fold(typed).is_empty() && [short_id, &checkpoint.view.label].map(fold).contains(&fold(typed))
                };
                self.checkpoints(game).ok().and_then(|all| all.into_iter().rfind(named)).ok_or(error)
            });
        }
        let latest = match self.seat(game) {
            Ok(seat) => seat.with(|session, _| session.latest_checkpoint()).await?,
            Err(_) => self.checkpoints(game)?.pop().map(|checkpoint| checkpoint.view.checkpoint),
        };
        self.checkpoint(&latest.ok_or("this game has no checkpoint yet; game_checkpoint takes one")?)
    }

    pub async fn rewind(&self, request: &Rewind, caller: &Caller) -> Result<Restoring, String> {
        if let Some(seat) = self
            .seat(request.target.game.as_deref())
            .ok()
            .filter(|_| request.checkpoint.is_none() || request.target.game.is_some())
        {
            seat.with(|session, _| session.can_be_saved()).await??;
        }
        let checkpoint = self.choose(request).await?;
        let (id, owner) = (checkpoint.view.checkpoint.clone(), checkpoint.game().to_owned());
        if caller.seat.as_ref().is_some_and(|seat| *seat != owner || request.fork) {
            return Err("you may rewind only your own game, and not fork it".into());
        }
        let (locations, limits) = (self.locations.clone(), self.limits);
        let planned = tokio::task::spawn_blocking(move || {
            // A save needs the very game that made it, which a later release may no longer carry.
            let old_content = locations.write_dir.join("content").join(&checkpoint.content);
            let plan = |also| Plan::resuming(&Install::scan(&locations, also)?, checkpoint.clone(), limits);
            plan(None).or_else(|_| plan(Some(old_content)))
        });
        let plan = planned.await.map_err(|error| error.to_string())?;
        let plan = plan.map_err(|why| format!("cannot restore {id}, and nothing has changed: {why}"))?;
        if request.fork {
            return Ok(Restoring { seat: self.launch(plan, None)?, done: None });
        }
        // Without a checkpoint named, it is the game's own latest, which for a fork may be its origin.
        let game = request.target.game.as_deref().or(request.checkpoint.as_ref().map(|_| owner.as_str()));
        let Ok(seat) = self.seat(game) else {
            return Ok(Restoring { seat: self.launch(plan, Some(&owner))?, done: None });
        };
        let caller = caller.clone();
        let begun = seat.with(move |session, index| {
            session.may_decide(index, &caller)?;
            let origin = session.plan.resumes.as_ref().map(Checkpoint::game);
            if session.seats[0].id != owner && origin != Some(&owner) {
                return Err(format!(
                    "{id} is not a checkpoint of game {}; leave out `game`",
                    shorten(&session.seats[index].id, 20)
                ));
            }
            session.rewind(plan)
        });
        Ok(Restoring { done: Some(begun.await??), seat })
    }
}
