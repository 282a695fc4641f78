//! The games in the write-dir, whichever manager played them.

use super::Manager;
use crate::session::SeatRef;
use crate::storage::Stored;
use crate::storage::index::{self, StoredSeat};
use crate::storage::search::Search;
use crate::system::blocking;
use spec::Result;
use spec::stored::StoredGame;

impl Manager {
    pub async fn stored_games(&self, search: String) -> Result<Vec<StoredGame>> {
        let (matches, search) = (self.matches.clone(), Search::new(&search));
        blocking(move || Ok(index::list(&matches).into_iter().filter(|game| search.finds(game)).collect())).await
    }

    /// What we know of a game that another manager has gone on with is out of date.
    pub(super) fn forget_taken_over(&self) {
        self.games().handles.retain(|handle| !handle.is_taken_over());
    }

    /// Without an id, as [`Self::seat`].
    pub fn stored_seat(&self, id: Option<&str>) -> Result<StoredSeat> {
        match self.seat(id) {
            Ok(seat) => StoredSeat::find(&self.matches, &seat.id()),
            Err(why) => StoredSeat::find(&self.matches, id.ok_or(why)?),
        }
    }

    pub fn has_played(&self, game: &str) -> bool {
        self.games().played.contains(game)
    }

    /// A finished game becomes like an earlier manager's.
    pub(super) async fn let_go_of(&self, seat: &SeatRef) -> Result<()> {
        seat.close_record().await?;
        self.games().handles.retain(|handle| handle.first_seat().record_path() != seat.record_path());
        self.signals.status.send_replace(());
        self.signals.steering.send_replace(());
        Ok(())
    }

    /// Returns any remark for the user.
    pub async fn delete(&self, id: &str) -> Result<Option<String>> {
        let (stored, matches) = (StoredSeat::find(&self.matches, id)?, self.matches.clone());
        if let Ok(seat) = self.seat(Some(&stored.game)) {
            self.let_go_of(&seat).await?;
        }
        blocking(move || match Stored::all(&matches).iter().find(|game| game.folder == stored.folder) {
            Some(game) => game.remove(),
            None => Ok(Some(format!("{} is a link to another folder, and is left.", stored.game))),
        })
        .await
    }
}
