//! What a record's first line and its last few say of the game. It takes the same time however long the game was.

use super::{Entry, FILE_NAME, Settings, VERSION};
use serde::Deserialize;
use spec::result::GameResult;
use spec::setup::SEAT;
use spec::stored::StoredGame;
use spec::{Frame, Result, error};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

const FIRST_TRY_BYTES: u64 = 48 << 10;

/// The fields that are wanted, of whichever kind of line has them.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    /// A branch has none.
    seat: String,
    frame: Frame,
    result: Option<GameResult>,
    participant: String,
    report: Option<Answer>,
}

#[derive(Deserialize)]
struct Answer {
    model: String,
}

/// Fills in all that the record knows.
pub fn glance(folder: &Path) -> Result<StoredGame> {
    if let Some(game) = from_both_ends(folder) {
        return Ok(game);
    }
    let ledger = super::read(folder)?.ledger();
    let settings = ledger.settings.ok_or_else(|| error!(Storage, "the first line of its record is damaged"))?;
    let result = ledger.seats.into_values().next().and_then(|seat| seat.result);
    Ok(StoredGame { frame: ledger.frame, result, ..described(ledger.started, settings, ledger.players) })
}

fn described(started: String, settings: Settings, players: Vec<String>) -> StoredGame {
    let Settings { game: archive, map, scenario, opponent, setup, .. } = settings;
    let mut names = players.into_iter();
    let mut named = |team: String| if team == SEAT { names.next().unwrap_or_else(|| "unknown".into()) } else { team };
    let players = std::iter::once(SEAT.to_owned()).chain(setup.allies).map(&mut named).collect();
    let enemies = if setup.enemies.is_empty() { vec![opponent] } else { setup.enemies };
    let opponents = enemies.into_iter().map(named).collect();
    StoredGame { started, archive, map, scenario, players, opponents, ..StoredGame::default() }
}

/// `None` if the record does not start as one that we have written.
fn from_both_ends(folder: &Path) -> Option<StoredGame> {
    let (mut file, mut first) = (File::open(folder.join(FILE_NAME)).ok()?, String::new());
    BufReader::new(&file).read_line(&mut first).ok()?;
    let Entry::Header { version: ..=VERSION, started, settings, mut players, .. } =
        serde_json::from_str(&first).ok()?
    else {
        return None;
    };
    let (length, mut wanted) = (file.metadata().ok()?.len(), FIRST_TRY_BYTES);
    loop {
        let mut end = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(wanted))).and_then(|_| file.read_to_end(&mut end)).ok()?;
        let end = String::from_utf8_lossy(&end);
        if let Some(Line { frame, result, .. }) = standing(&end).or_else(|| (wanted >= length).then(Line::default)) {
            if players.is_empty() {
                players.extend(last_player(&end));
            }
            return Some(StoredGame { frame, result, ..described(started, settings, players) });
        }
        wanted *= 8;
    }
}

/// The lines of these kinds that concern the first seat, the last first.
fn last_lines<'a>(end: &'a str, kinds: &'a [&str]) -> impl Iterator<Item = Line> {
    let kind = |line: &'a str| line.strip_prefix(r#"{"kind":""#)?.split('"').next();
    let wanted = end.lines().rev().filter(move |line| kind(line).is_some_and(|kind| kinds.contains(&kind)));
    wanted
        .filter_map(|line| serde_json::from_str(line).ok())
        .filter(|line: &Line| !line.seat.ends_with(char::is_alphabetic))
}

/// The last branch's result or, without one, the last that was heard of it. States may follow a verdict.
fn standing(end: &str) -> Option<Line> {
    let decided = last_lines(end, &["result", "verdict", "branch"]).next().filter(|line| line.result.is_some());
    decided.or_else(|| last_lines(end, &["state", "branch"]).next())
}

/// For a record whose header names nobody.
fn last_player(end: &str) -> Option<String> {
    let model = last_lines(end, &["agent"]).find_map(|line| Some(line.report?.model));
    model.or_else(|| Some(last_lines(end, &["report", "order"]).next()?.participant))
}
