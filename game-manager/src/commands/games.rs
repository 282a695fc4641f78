//! `game-manager games`: the list of a write-dir's games.

use crate::storage::index;
use crate::storage::search::Search;
use spec::input::to_json;
use std::io::Write;
use std::path::Path;

pub fn run(write_dir: &Path, search: &str, as_json: bool) -> std::io::Result<()> {
    let (all, search, mut out) = (index::list(&write_dir.join("matches")), Search::new(search), std::io::stdout());
    let games: Vec<_> = all.iter().filter(|game| search.finds(game)).collect();
    if as_json {
        return writeln!(out, "{}", to_json(&games));
    }
    games.iter().rev().try_for_each(|game| writeln!(out, "{:<6}{}", game.game, index::line(game)))?;
    let (count, total, place) = (games.len(), all.len(), write_dir.display());
    writeln!(out, "{count} of {total} game(s) in {place}. `game-manager open` shows them in a browser.")
}
