//! `results.csv`, and the lines that close a run.

use super::history::Listed;
use super::tally::{Pairing, Tally};
use super::task::Side;
use crate::settings::Provider;
use spec::SECOND;
use spec::agent::Tokens;
use spec::ids::clock_time;
use spec::input::word;
use spec::standing::GameArea;
use std::collections::BTreeSet;

/// A spreadsheet would run a cell that starts like a formula.
fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}

impl Listed {
    pub fn delegated(&self, side: usize) -> String {
        self.played.sides.get(side).map(|side| GameArea::list(&side.delegated)).unwrap_or_default()
    }

    /// Whether a player other than the rule-based one left some of the game to the built-in play.
    pub fn had_help(&self) -> bool {
        let mut sides = self.played.fixture.players().zip(&self.played.sides);
        sides.any(|(player, side)| player.provider != Some(Provider::Scripted) && !side.delegated.is_empty())
    }
    /// All that went wrong in its last attempt, each with whose it was.
    pub fn faults(&self) -> impl Iterator<Item = String> {
        let sides = self.names.iter().zip(&self.played.sides);
        sides.flat_map(|(name, side)| side.faults.iter().map(move |fault| format!("{name}: {}", fault.text)))
    }
}

pub type Row = Vec<(String, String)>;

pub fn known(figure: Option<impl ToString>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}

/// What a study's tables say of the game itself.
pub fn game_cells(listed: &Listed) -> [Row; 2] {
    let game = &listed.played;
    let (fixture, versions) = (&game.fixture, &game.versions);
    let (conditions, rules) = (&fixture.conditions, fixture.conditions.rules);
    let path = |path: &Option<std::path::PathBuf>| path.as_ref().map(|path| path.display().to_string());
    let general = [
        ("id", game.id.clone()),
        ("player", listed.names[0].clone()),
        ("opponent", listed.names[1].clone()),
        ("outcome", word(game.outcome)),
        ("reason", game.reason.clone()),
        ("game_s", (game.frames / SECOND).to_string()),
        ("wall_s", format!("{:.1}", game.wall_s)),
        ("scenario", known(listed.scenario_name.as_ref())),
        ("score", game.score.map(|score| score.to_string()).unwrap_or_default()),
        ("game", conditions.game.clone()),
        ("map", fixture.map.clone()),
        ("number", fixture.number.to_string()),
        ("start_box", fixture.start_box.to_string()),
        ("seed", if versions.seeded { fixture.seed.to_string() } else { String::new() }),
        ("clock", word(conditions.clock)),
        ("speed", conditions.speed.to_string()),
        ("time_limit_s", conditions.time_limit_s.to_string()),
        ("max_tokens", conditions.max_tokens.map(|most| most.to_string()).unwrap_or_default()),
        ("team_size", conditions.team_size.to_string()),
        ("standing_orders", rules.standing_orders.to_string()),
        ("scripts", rules.scripts.to_string()),
        ("knowledge", rules.knowledge.to_string()),
        ("rewind", rules.rewind.to_string()),
        ("library", conditions.library.clone().unwrap_or_default()),
        ("engine", versions.engine.clone()),
        ("manager_version", versions.manager.clone()),
        ("agent_version", versions.agent.clone()),
        ("replay", path(&game.replay).unwrap_or_default()),
    ];
    let later = [
        (
            "options",
            conditions.options.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" "),
        ),
        ("faults", listed.faults().collect::<Vec<_>>().join(" | ")),
        ("void_attempts", listed.void_attempts.len().to_string()),
        ("void_causes", listed.void_attempts.join(" | ")),
        ("caveat", listed.caveat.unwrap_or_default().into()),
        ("autopilot", rules.autopilot.to_string()),
        ("manager_commit", versions.manager_commit.clone()),
        ("agent_commit", versions.agent_commit.clone()),
        ("variant", known(fixture.variant)),
    ];
    [owned(general), owned(later)]
}

pub fn owned<'a>(cells: impl IntoIterator<Item = (&'a str, String)>) -> Row {
    cells.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// The first release's, and then the others. All are empty for an AI's side.
pub fn side_cells(listed: &Listed, index: usize) -> [Row; 2] {
    let (none, player) = (Side::default(), listed.played.fixture.players().nth(index));
    let (side, has_seats) = listed.played.sides.get(index).map_or((&none, false), |side| (side, true));
    let joined = |items: &BTreeSet<String>| items.iter().cloned().collect::<Vec<_>>().join(" | ");
    let sampling = player.map(|player| player.sampling).unwrap_or_default();
    let first = [
        ("model", side.model.clone()),
        ("decisions", known(side.decisions)),
        ("tokens", known(side.tokens.map(Tokens::total))),
        ("latency_ms", known(side.latency_ms)),
        ("killed", known(has_seats.then_some(side.killed))),
        ("lost", known(has_seats.then_some(side.lost))),
    ];
    let settings = [
        ("endpoint", known(player.map(|player| player.makeup.models.join(" | ")))),
        ("delegated", listed.delegated(index)),
        ("reasoning_tokens", known(side.reasoning_tokens)),
        ("cost", known(side.cost)),
        ("answered_as", joined(&side.answered_as)),
        ("fingerprint", joined(&side.fingerprints)),
        ("player_version", known(player.and_then(|player| player.version.as_ref()))),
        ("effort", known(player.and_then(|player| player.effort.as_ref()))),
        ("temperature", known(sampling.temperature)),
        ("top_p", known(sampling.top_p)),
        ("model_seed", known(sampling.model_seed)),
        ("prompt", known(player.and_then(|player| player.prompt.as_ref()))),
        ("instructions", known(player.and_then(|player| player.instructions.as_ref()))),
    ];
    [owned(first), owned(token_cells(side.tokens).into_iter().chain(settings))]
}

pub fn token_cells(tokens: Option<Tokens>) -> [(&'static str, String); 4] {
    [
        ("input_tokens", known(tokens.map(|tokens| tokens.input))),
        ("cache_read_tokens", known(tokens.map(|tokens| tokens.cache_read))),
        ("cache_write_tokens", known(tokens.map(|tokens| tokens.cache_write))),
        ("output_tokens", known(tokens.map(|tokens| tokens.output))),
    ]
}

/// A row for each game, with both of its sides.
pub fn wide<'a>(games: impl Iterator<Item = &'a Listed>) -> anyhow::Result<Vec<u8>> {
    let row = |listed| {
        let theirs = |row: Row| row.into_iter().map(|(name, value)| (format!("opponent_{name}"), value)).collect();
        let parts = [game_cells(listed), side_cells(listed, 0), side_cells(listed, 1).map(theirs)];
        [0, 1].into_iter().flat_map(|half| parts.iter().flat_map(move |part| part[half].clone())).collect()
    };
    csv(games.map(row))
}

pub fn csv(rows: impl Iterator<Item = Row>) -> anyhow::Result<Vec<u8>> {
    let (mut table, mut rows) = (csv::Writer::from_writer(Vec::new()), rows.peekable());
    if let Some(first) = rows.peek() {
        table.write_record(first.iter().map(|(name, _)| name))?;
    }
    for row in rows {
        table.write_record(row.iter().map(|(_, value)| as_text(value)))?;
    }
    Ok(table.into_inner()?)
}

impl Pairing {
    pub fn rate_text(&self) -> String {
        let (low, high) = self.interval;
        self.win_rate.map_or("none played".into(), |rate| {
            format!("{:.0}% ({:.0} to {:.0})", rate * 100.0, low.abs() * 100.0, high * 100.0)
        })
    }

    pub fn win_time_text(&self) -> Option<String> {
        self.median_win_s.map(|seconds| clock_time(seconds as u32 * SECOND))
    }
}

pub fn summary(tally: &Tally) -> Vec<String> {
    let plan = &tally.plan;
    let pairings = plan.pairings.iter().map(|pairing| {
        let Pairing { player, opponent, wins, draws, losses, .. } = pairing;
        let time = pairing.win_time_text().map_or(String::new(), |time| format!(", in {time}"));
        format!(
            "{player} against {opponent}: {wins} won, {draws} drawn, {losses} lost; wins {}{time}",
            pairing.rate_text()
        )
    });
    let scenarios = plan.scenarios.iter().map(|score| {
        let (low, high) = score.score.interval();
        format!("{} in {}: {:.0} of 100 ({low:.0} to {high:.0})", score.player, score.scenario, score.score.mean)
    });
    let suite = tally.suite.iter().flat_map(|suite| {
        suite.scores.iter().map(|standing| {
            let parts = standing.parts().map(|(name, score)| format!("{name} {score}")).join(", ");
            format!("{}: {} scores {}; {parts}", suite.title(), standing.player, standing.score)
        })
    });
    let remarks = [
        (tally.void_attempts.len(), "void attempt(s), listed in the report"),
        (
            plan.games.iter().filter(|game| game.faults().next().is_some()).count(),
            "game(s) had faults, listed in the report",
        ),
        (
            plan.games.iter().filter(|game| game.caveat.is_some()).count(),
            "score(s) are from a faulty scenario, and count in no mean",
        ),
        (
            plan.games.iter().filter(|game| game.had_help()).count(),
            "game(s) were partly delegated to the built-in play, as the report shows",
        ),
        (tally.other_games().count(), "game(s) of other plans, players or versions are reported apart"),
    ];
    let remarks = remarks.into_iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"));
    let unreadable = tally.unreadable.iter().map(|why| format!("Left out: {why}"));
    pairings
        .chain(scenarios)
        .chain(plan.comparisons.iter().map(ToString::to_string))
        .chain(suite)
        .chain(tally.suite.iter().flat_map(|suite| &suite.comparisons).map(ToString::to_string))
        .chain(tally.ladder.iter().map(ToString::to_string))
        .chain(remarks)
        .chain(unreadable)
        .collect()
}
