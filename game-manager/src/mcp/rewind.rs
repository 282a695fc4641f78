//! What `game_checkpoint` and `game_rewind` do. MCPL's rollback uses the same.

use super::feed::Nudge;
use super::texts;
use super::tools::{Call, Text};
use crate::session::{Caller, Manager, Restoring, SeatRef, to_json};
use spec::tools::{self, Format};

impl Call<'_> {
    pub(super) async fn checkpoint(&mut self, request: tools::Checkpoint) -> Text {
        let json = request.target.format == Format::Json;
        let game = own_game(self.manager, &self.caller, request.target.game.clone()).await?;
        if request.list {
            let stored = self.manager.checkpoints(game.as_deref()).await?;
            return Ok(if json { to_json(&stored) } else { texts::checkpoints(&stored) });
        }
        self.caller.needs_full_rights()?;
        let (seat, _) = self.seat(&request.target)?;
        let taken = seat.with(move |session, index| session.checkpoint(index, &request.label)).await??;
        let taken =
            self.within_time(taken).await?.ok_or("the save is still being written; `list` shows it once it is")?;
        let view = self.checkpoint.insert(taken.map_err(|_| "the game ended first")??);
        Ok(if json { to_json(view) } else { texts::checkpoint(view) })
    }

    pub(super) async fn rewind(&mut self, request: tools::Rewind) -> Text {
        let (seat, loaded) = restore(self.manager, &self.caller, &request).await?;
        let woken = async { loaded.await.map(|()| "rewound".to_owned()) };
        self.report_after(&seat, woken, request.target.format, Nudge::Polled).await
    }
}

/// The game whose checkpoints are meant. They hold every seat, so a bound client may use them only if it is alone.
async fn own_game(manager: &Manager, caller: &Caller, typed: Option<String>) -> Result<Option<String>, String> {
    if caller.seat.is_some()
        && !manager.seat_for(caller, typed.as_deref())?.with(|session, _| session.has_one_seat()).await?
    {
        return Err("in a game with several seats, only the referee has checkpoints".into());
    }
    Ok(caller.seat.clone().or(typed))
}

/// Begins a rewind or fork. The future ends when the game plays again, or says why it does not.
pub async fn restore(
    manager: &Manager,
    caller: &Caller,
    request: &tools::Rewind,
) -> Result<(SeatRef, impl Future<Output = Result<(), String>> + use<>), String> {
    caller.needs_full_rights()?;
    let mut request = request.clone();
    request.target.game = own_game(manager, caller, request.target.game).await?;
    let (Restoring { seat, done }, caller) = (manager.rewind(&request, caller).await?, caller.clone());
    let loading = seat
        .with(move |session, index| session.enrol(index, &caller).map(|()| session.wait_for_change(index, &caller)));
    let (loading, watched) = (loading.await??, seat.clone());
    Ok((seat, async move {
        drop(loading.await);
        match (done, watched.summary().result) {
            (Some(done), _) => done.await.unwrap_or_else(|_| Err("the game was stopped".into())),
            (None, Some(result)) => {
                Err(format!("the restore failed, and the checkpoint is as it was: {}", result.reason))
            }
            (None, None) => Ok(()),
        }
    }))
}
