//! `game-manager games`: the list of a write-dir's games.

use crate::storage::index;
use spec::input::to_json;
use std::io::Write;
use std::path::Path;

/// A game is listed if its line has every word of `search`.
pub fn run(write_dir: &Path, search: &str, as_json: bool) -> std::io::Result<()> {
    let (all, search, mut out) = (index::list(&write_dir.join("matches")), search.to_lowercase(), std::io::stdout());
    let lines = all.iter().map(|game| (game, format!("{:<6}{}", game.game, index::line(game))));
    let found = lines.filter(|(_, line)| search.split_whitespace().all(|word| line.to_lowercase().contains(word)));
    let (games, lines): (Vec<_>, Vec<_>) = found.unzip();
    if as_json {
        return writeln!(out, "{}", to_json(&games));
    }
    lines.iter().rev().try_for_each(|line| writeln!(out, "{line}"))?;
    let (count, total, place) = (games.len(), all.len(), write_dir.display());
    writeln!(out, "{count} of {total} game(s) in {place}. `game-manager open` shows them in a browser.")
}
