//! Looks after the folders of games that no manager has any more.

use crate::checkpoint;
use crate::files::children;
use crate::record::{self, Entry, Recorder, UNFINISHED_FILE};
use spec::observation::{GameResult, Outcome};
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// The newest first.
fn games(matches: &Path) -> Vec<(u64, PathBuf)> {
    let numbered = |folder: PathBuf| Some((folder.file_name()?.to_str()?.strip_prefix('g')?.parse().ok()?, folder));
    let mut games: Vec<_> =
        children(matches).into_iter().filter(|folder| !folder.is_symlink()).filter_map(numbered).collect();
    games.sort_by(|a, b| b.cmp(a));
    games
}

/// Gives its one result to each game whose manager could not.
pub fn close_abandoned(matches: &Path) {
    for (number, folder) in games(matches).iter().filter(|(_, folder)| folder.join(UNFINISHED_FILE).exists()) {
        let Ok((mut recorder, _)) = Recorder::take(folder) else { continue };
        let Ok(record) = record::read(folder) else { continue };
        let (mut seats, mut frame, mut rewinds) = (std::collections::BTreeSet::from([format!("g{number}")]), 0, None);
        for entry in &record.entries {
            match entry {
                Entry::State { seat, frame: reached, .. } => {
                    seats.insert(seat.clone());
                    frame = *reached;
                }
                Entry::Branch { rewinds: count, .. } => rewinds = Some(*count),
                _ => {}
            }
        }
        let reason = "its manager was killed, or could no longer write the record".to_owned();
        let result = GameResult { outcome: Outcome::Void, reason, rewinds, debriefing: None };
        for seat in seats {
            recorder.write(&Entry::Result { seat, frame, result: result.clone(), replay: None });
        }
    }
}

/// The user has put a file of their own there, or a player has taken a checkpoint.
fn is_kept(folder: &Path) -> bool {
    let is_ours = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_engine = name.strip_prefix("engine-").is_some_and(|number| number.parse::<u32>().is_ok());
        is_engine || [record::FILE_NAME, UNFINISHED_FILE, "engine", "checkpoints"].contains(&&*name)
    };
    !children(folder).iter().all(is_ours) || checkpoint::list(folder).iter().any(|taken| !taken.view.automatic)
}

fn bytes_in(path: &Path) -> u64 {
    match path.symlink_metadata() {
        Ok(facts) if facts.is_dir() => children(path).iter().map(|child| bytes_in(child)).sum(),
        // The engine's caches are links to files that stay.
        facts => facts.map_or(0, |facts| facts.len() / facts.nlink().max(1)),
    }
}

/// Deletes the oldest games until those that are not kept fit the budget. The newest stays, so that no id is used twice.
pub fn prune(matches: &Path, budget_bytes: u64) {
    let mut total = 0;
    for (_, folder) in games(matches).iter().skip(1).filter(|(_, folder)| !is_kept(folder)) {
        total += bytes_in(folder);
        let Ok(record) = File::open(folder.join(record::FILE_NAME)) else { continue };
        // A record that is still empty is about to be locked.
        let is_old = total > budget_bytes && record.metadata().is_ok_and(|facts| facts.len() > 0);
        if is_old
            && record.try_lock().is_ok()
            && let Err(error) = fs::remove_dir_all(folder)
        {
            tracing::warn!("cannot delete {}: {error}", folder.display());
        }
    }
}
