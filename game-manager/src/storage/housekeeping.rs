//! What is done to games' folders without a command: results for abandoned games, and the budgets that a user has set.

use crate::checkpoint;
use crate::record::{self, Entry, Recorder, UNFINISHED_FILE};
use crate::storage::{self, Stored};
use crate::system::files::numbered;
use spec::result::{GameResult, Outcome};
use std::path::Path;

/// Gives its one result to each game whose manager could not.
pub fn close_abandoned(matches: &Path) {
    for (_, folder) in numbered(matches, "g").iter() {
        close(folder);
    }
}

/// Does nothing to a game that has its result, or a manager.
pub fn close(folder: &Path) {
    if !folder.join(UNFINISHED_FILE).exists() {
        return;
    }
    let Ok((mut recorder, _)) = Recorder::take(folder) else { return };
    let Ok(mut ledger) = record::read_game(folder).map(|record| record.ledger()) else { return };
    ledger.seats.entry(folder.file_name().unwrap_or_default().display().to_string()).or_default();
    let reason = "its manager was killed, or could no longer write the record";
    let void = GameResult::new(Outcome::Void, reason.into(), ledger.rewinds.saturating_sub(ledger.resumptions));
    let undecided = ledger.seats.iter().filter(|(_, account)| account.result.is_none());
    let voids = undecided.map(|(seat, account)| Entry::Result {
        seat: seat.clone(),
        frame: ledger.frame,
        result: GameResult { played_by: account.played_by.clone(), ..void.clone() },
        replay: None,
    });
    for entry in ledger.unconfirmed().into_iter().chain(voids) {
        recorder.write(&entry);
    }
}

/// Deletes the oldest games until those that are not kept fit the budget.
pub fn prune_games(matches: &Path, budget_bytes: u64) {
    let mut total = 0;
    for game in Stored::all(matches).iter().rev().skip(1).filter(|game| game.has_begun() && !game.is_kept()) {
        total += storage::bytes_in(&game.folder);
        if total > budget_bytes
            && !game.is_in_use()
            && let Err(why) = game.remove()
        {
            tracing::warn!("{why}");
        }
    }
}

/// Empties the oldest automatic checkpoints of all games until they fit the budget.
pub fn prune_checkpoints(matches: &Path, budget_bytes: u64) {
    let mut total = 0;
    let games = Stored::all(matches);
    let taken: Vec<_> = games.iter().rev().map(|game| (game.is_in_use(), checkpoint::list(&game.folder))).collect();
    let needed = std::cell::LazyCell::new(|| Stored::needed_checkpoints(&games));
    for (is_running, checkpoints) in &taken {
        for (age, checkpoint) in checkpoints.iter().rev().enumerate().filter(|(_, taken)| taken.view.automatic) {
            total += storage::bytes_in(&checkpoint.folder);
            // A running game's newest may not be in its record yet.
            if total > budget_bytes && !(*is_running && age == 0) && !needed.contains(&checkpoint.view.checkpoint) {
                // Another manager may have been here first.
                for file in checkpoint.large_files().iter() {
                    drop(std::fs::remove_file(file));
                }
            }
        }
    }
}
