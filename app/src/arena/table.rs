//! `results.csv`, and the lines that close a run.

use super::history::Listed;
use super::tally::{Comparison, Pairing, Tally};
use super::task::Side;
use crate::settings::Provider;
use spec::SECOND;
use spec::ids::clock_time;
use spec::input::word;
use spec::standing::GameArea;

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

fn cells(listed: &Listed) -> Vec<(String, String)> {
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
        ("scenario", fixture.scenario.map(word).unwrap_or_default()),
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
    type Figure = fn(&Side) -> String;
    let figures: [(&str, Figure); 6] = [
        ("model", |side| side.model.clone()),
        ("decisions", |side| side.decisions.map(|count| count.to_string()).unwrap_or_default()),
        ("tokens", |side| side.tokens.map(|tokens| tokens.total().to_string()).unwrap_or_default()),
        ("latency_ms", |side| side.latency_ms.map(|time| time.to_string()).unwrap_or_default()),
        ("killed", |side| side.killed.to_string()),
        ("lost", |side| side.lost.to_string()),
    ];
    let of_side = |(index, prefix)| {
        figures.map(|(name, figure)| (format!("{prefix}{name}"), game.sides.get(index).map(figure).unwrap_or_default()))
    };
    let models =
        |index| fixture.players().nth(index).map(|player| player.makeup.models.join(" | ")).unwrap_or_default();
    let later = [
        (
            "options",
            conditions.options.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" "),
        ),
        ("endpoint", models(0)),
        ("opponent_endpoint", models(1)),
        ("faults", listed.faults().collect::<Vec<_>>().join(" | ")),
        ("void_attempts", listed.void_attempts.len().to_string()),
        ("void_causes", listed.void_attempts.join(" | ")),
        ("caveat", listed.caveat.unwrap_or_default().into()),
        ("autopilot", rules.autopilot.to_string()),
        ("delegated", listed.delegated(0)),
        ("opponent_delegated", listed.delegated(1)),
    ];
    let owned = |(name, value): (&str, String)| (name.to_owned(), value);
    let sides = [(0, ""), (1, "opponent_")].into_iter().flat_map(of_side);
    general.into_iter().map(owned).chain(sides).chain(later.map(owned)).collect()
}

pub fn csv<'a>(games: impl Iterator<Item = &'a Listed>) -> anyhow::Result<Vec<u8>> {
    let (mut table, mut games) = (csv::Writer::from_writer(Vec::new()), games.peekable());
    if let Some(first) = games.peek() {
        table.write_record(cells(first).iter().map(|(name, _)| name))?;
    }
    for game in games {
        table.write_record(cells(game).iter().map(|(_, value)| as_text(value)))?;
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

impl std::fmt::Display for Comparison {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { better, worse, difference, margin, within_noise } = self;
        let verdict = if *within_noise { "within noise" } else { "beyond noise" };
        write!(f, "{better} is {difference:.0} ± {margin:.0} above {worse}: {verdict}")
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
    let scenarios = plan
        .scenarios
        .iter()
        .map(|score| format!("{} in {}: {:.0} of 100", score.player, word(score.scenario), score.mean));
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
        .chain(remarks)
        .chain(unreadable)
        .collect()
}
