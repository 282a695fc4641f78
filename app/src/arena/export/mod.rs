//! `zk-agent export`: a study as tidy tables, and each of its games as chats.

mod chats;
mod tables;

use super::entrants::Entrants;
use super::history::{History, Listed};
use super::record::{self, Entry};
use super::{is_study, table, task};
use crate::console::printable;
use crate::settings::Export;
use anyhow::{Context, ensure};
use serde_json::{Value, json};
use spec::result::Outcome;
use std::path::Path;
use tables::Tables;

/// By this a later export knows that it may replace the files.
const MARK_FILE: &str = ".zk-export";
const RECORD_FILE: &str = "record.jsonl";

pub fn run(Export { source, out }: &Export) -> anyhow::Result<()> {
    let is_free = out.join(MARK_FILE).exists() || out.read_dir().map_or(true, |mut files| files.next().is_none());
    ensure!(is_free, "{} has files that are no export's; choose another --out", out.display());
    let lone =
        Some(if source.is_dir() { source.join(RECORD_FILE) } else { source.clone() }).filter(|path| path.exists());
    ensure!(lone.is_some() || is_study(source), "{} is neither a study nor a match record", source.display());
    let lone = lone.map(|path| record::read(&path)).transpose()?;
    let is_record = |entries: &Vec<Entry>| matches!(entries.first(), Some(Entry::Header { .. }));
    ensure!(lone.as_ref().is_none_or(is_record), "{} is no match record", source.display());
    std::fs::create_dir_all(out.join("chats")).with_context(|| format!("cannot write to {}", out.display()))?;
    task::write(&out.join(MARK_FILE), b"")?;

    let (mut tables, mut chats) = (Tables::default(), 0);
    let games = match lone {
        Some(entries) => {
            tables.add_course("game", &entries, |_| None);
            chats += write_chats(out, "game", &entries, |_| json!({}))?;
            1
        }
        None => {
            let games = games_of(source);
            for game in &games {
                tables.add_game(game);
                match game.played.record.as_ref().map(|path| record::read(&source.join(path))).transpose() {
                    Ok(Some(entries)) => {
                        let id = &game.played.id;
                        tables.add_course(id, &entries, |seat| Some(game.names[side_of(game, seat)].clone()));
                        chats += write_chats(out, id, &entries, |seat| about(game, seat))?;
                    }
                    Ok(None) => {}
                    Err(why) => println!("Only its result is exported: {}", printable(&format!("{why:#}"))),
                }
            }
            games.len()
        }
    };
    for (name, rows) in tables.into_files().into_iter().filter(|(_, rows)| !rows.is_empty()) {
        task::write(&out.join(name), &table::csv(rows.into_iter())?)?;
    }
    println!("Exported {games} game(s) and {chats} chat(s) to {}", out.display());
    Ok(())
}

/// Those that have a result, the oldest first.
fn games_of(study: &Path) -> Vec<Listed> {
    let history = History::read(study, &[]);
    history.unreadable.iter().for_each(|why| println!("Left out: {}", printable(why)));
    let mut games = history.into_games();
    games.retain(|game| game.played.outcome != Outcome::Void);
    // The latest are the plan's, and keep their plain names.
    games.reverse();
    Entrants::default().name(&mut games);
    games.reverse();
    games
}

/// Seats are g7, g7b, g7c and so on, the player's side first.
fn side_of(game: &Listed, seat: &str) -> usize {
    let index = seat.bytes().last().filter(u8::is_ascii_lowercase).map_or(0, |letter| letter - b'a');
    usize::from(usize::from(index) >= game.played.fixture.conditions.team_size)
}

fn about(game: &Listed, seat: &str) -> Value {
    let side = side_of(game, seat);
    json!({"id": game.played.id, "player": game.names[side], "opponent": game.names[1 - side]})
}

/// Returns how many it wrote.
fn write_chats(out: &Path, name: &str, entries: &[Entry], about: impl Fn(&str) -> Value) -> anyhow::Result<usize> {
    let lines: Vec<String> = chats::of(entries, about).iter().map(|chat| format!("{chat}\n")).collect();
    // An id comes from a file, which may be a stranger's.
    let name: String = name.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
    if !lines.is_empty() {
        task::write(&out.join(format!("chats/{name}.jsonl")), lines.concat().as_bytes())?;
    }
    Ok(lines.len())
}
