//! Finds the checkpoint that a player means, and the game that is to go on from it.

use super::Manager;
use crate::checkpoint::{self, Checkpoint};
use crate::record::Player;
use crate::session::{Caller, Plan, SeatRef};
use crate::storage::{Stored, housekeeping};
use crate::system::blocking;
use crate::system::files::number;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use spec::checkpoint::Checkpoints;
use spec::input::{fold, shorten};
use spec::tools::{Rewind, Target};
use spec::{Result, error, fail};
use std::path::PathBuf;

const MOST_RESUMABLE: usize = 10;

/// A rewind or fork that has begun.
pub struct Restoring {
    pub seat: SeatRef,
    /// Ends when the game plays again, or says why it does not.
    pub done: BoxFuture<'static, Result<()>>,
}

impl Manager {
    /// The id and folder of a game, this manager's or an earlier one's.
    fn folder_of(&self, game: Option<&str>) -> Result<(String, PathBuf)> {
        let id = match self.seat(game) {
            Ok(seat) => seat.game().first_seat().id(),
            Err(error) if game.is_none_or(|game| game.trim().is_empty()) && self.seats().is_empty() => {
                match &self.resumable()[..] {
                    [] => return Err(error),
                    [only] => only.clone(),
                    several => fail!(Invalid, "several games can be taken up; give `game`: {}", several.join(", ")),
                }
            }
            Err(error) => {
                game.map(fold).filter(|id| number(id, "g").is_some() && self.matches.join(id).is_dir()).ok_or(error)?
            }
        };
        Ok((id.clone(), self.matches.join(id)))
    }

    /// The game whose checkpoints are meant. They hold every seat, so a bound client may use them only if it is alone.
    pub fn game_with_checkpoints(&self, caller: &Caller, typed: Option<String>) -> Result<Option<String>> {
        if caller.seat.is_some() && self.seat_for(caller, typed.as_deref())?.game().seats().len() > 1 {
            fail!(Forbidden, "in a game with several seats, only the referee has checkpoints");
        }
        Ok(caller.seat.clone().or(typed))
    }

    pub async fn checkpoints(&self, game: Option<&str>) -> Result<Checkpoints> {
        let (_, folder) = self.folder_of(game)?;
        blocking(move || checkpoint::listing(&folder)).await
    }

    pub fn checkpoint(&self, id: &str) -> Result<Checkpoint> {
        checkpoint::find(&self.matches, id)
    }

    pub(super) fn resumable(&self) -> Vec<String> {
        let games = Stored::all(&self.matches).into_iter().rev();
        let saved = games.filter(|game| !checkpoint::list(&game.folder).is_empty() && !game.is_in_use());
        let saved = saved.map(|game| format!("g{}", game.number));
        saved.filter(|id| self.seat(Some(id)).is_err()).take(MOST_RESUMABLE).collect()
    }

    /// Also returns what the player should know of the choice.
    async fn choose(&self, request: &Rewind) -> Result<(Checkpoint, Vec<String>)> {
        let typed = request.checkpoint.as_deref().filter(|typed| !typed.trim().is_empty());
        if let Some(id) = typed.filter(|typed| checkpoint::folder_of(&self.matches, typed).is_some()) {
            return Ok((self.checkpoint(id)?, Vec::new()));
        }
        let all = self.checkpoints(request.target.game.as_deref()).await?;
        match (typed, &all.latest) {
            (Some(typed), _) => Ok((self.checkpoint(&all.named(typed)?.checkpoint)?, Vec::new())),
            (None, Some(latest)) => {
                Ok((self.checkpoint(latest)?, all.damaged.iter().map(|why| format!("passed over {why}")).collect()))
            }
            (None, None) if all.checkpoints.is_empty() && all.damaged.is_empty() => {
                Err(error!(NotFound, "this game has no checkpoint yet; game_checkpoint takes one"))
            }
            (None, None) => {
                let damaged: String = all.damaged.iter().map(|why| format!("; {why}")).collect();
                Err(error!(
                    NotFound,
                    "this branch has no whole checkpoint{damaged}; game_checkpoint with `list` shows any others"
                ))
            }
        }
    }

    /// Unless the caller is the user, it plays in the game that this gives.
    pub async fn rewind(&self, request: Rewind, caller: &Caller) -> Result<Restoring> {
        self.restore(request, caller, None).await
    }

    /// Takes a game up again for the user. One that was played to its end keeps its result, and goes on as a new game.
    pub async fn go_on(&self, game: &str, checkpoint: Option<String>, player: Player) -> Result<SeatRef> {
        let stored = self.stored_seat(Some(game))?;
        let fork = blocking(move || checkpoint::ledger(&stored.folder)).await?.is_finished();
        if !fork && self.seat(Some(game)).is_ok_and(|seat| !seat.game().is_over()) {
            fail!(Busy, "that game is running");
        }
        let request = Rewind { target: Target { game: Some(stored.game), ..Target::default() }, checkpoint, fork };
        Ok(self.restore(request, &Caller::person(), Some(player)).await?.seat)
    }

    /// `player` is the first seat's from here on, if it is another.
    async fn restore(&self, mut request: Rewind, caller: &Caller, player: Option<Player>) -> Result<Restoring> {
        caller.needs_full_rights()?;
        self.forget_taken_over();
        request.target.game = self.game_with_checkpoints(caller, request.target.game)?;
        let named_game = request.target.game.as_deref().filter(|game| !game.trim().is_empty());
        if let Ok(seat) = self.seat(named_game)
            && (request.checkpoint.is_none() || named_game.is_some())
        {
            seat.settings().allow_saving()?;
        }
        let (checkpoint, remarks) = self.choose(&request).await?;
        let (id, owner) = (checkpoint.view.checkpoint.clone(), checkpoint.game().to_owned());
        if caller.seat.as_ref().is_some_and(|seat| *seat != owner || request.fork) {
            fail!(Forbidden, "you may rewind only your own game, and not fork it");
        }
        // Only a full id says which game is meant. A fork's latest may be its origin's.
        let is_by_id = request.checkpoint.as_ref().is_some_and(|typed| fold(typed) == fold(&id));
        let game = named_game.or(is_by_id.then_some(&owner));
        let (game_id, folder) = self.folder_of(game)?;
        let (locations, limits, own_id) = (self.locations.clone(), self.limits, game_id.clone());
        let planned = blocking(move || {
            housekeeping::close(&folder);
            let ledger = checkpoint::ledger(&folder)?;
            if !checkpoint.is_for(&folder, &ledger) {
                fail!(Invalid, "it is not a checkpoint of game {own_id}; leave out `game`");
            }
            let mut plan = Plan::resuming(&locations, checkpoint, &ledger, limits)?;
            if player.is_some() {
                plan.players[0] = player;
            }
            Ok((Plan { warnings: remarks, ..plan }, ledger))
        });
        let (plan, ledger) = planned
            .await
            .map_err(|why| why.context(format!("cannot restore {}, and nothing has changed", shorten(&id, 40))))?;
        let (seat, done) = match self.seat(game) {
            Ok(seat) if !request.fork => {
                let was_over = seat.game().is_over();
                let done = seat.rewind(caller, plan).await?;
                if was_over {
                    self.grant_wishes(&seat, None);
                }
                let again = self.warm_rewind(&seat, &id);
                (seat, done.inspect(|_| drop(tokio::spawn(again))).boxed())
            }
            _ => {
                ledger.seats.values().try_for_each(|seat| plan.allows(seat.decisions.supervision))?;
                let seat = self.launch_after(plan, (!request.fork).then_some(game_id), ledger, None)?;
                (seat.clone(), until_restored(seat, caller.clone()).boxed())
            }
        };
        if !caller.is_person() {
            seat.enrol(caller).await?;
        }
        Ok(Restoring { seat, done })
    }
}

async fn until_restored(seat: SeatRef, caller: Caller) -> Result<()> {
    seat.wait_for_start(&caller).await?.woken().await?;
    match seat.summary().result {
        Some(result) => fail!(Engine, "the restore failed, and the checkpoint is as it was: {}", result.reason),
        None => Ok(()),
    }
}
