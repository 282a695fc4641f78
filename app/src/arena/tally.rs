//! What a study's results add up to. This is `results.json`.

use super::scenario::Scenario;
use super::statistics::{Ratings, interval, median};
use super::task::{self, Conditions, Fixture, Opponent, Played, Player, Side};
use serde::Serialize;
use spec::SECOND;
use spec::observation::Outcome;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
pub struct Tally {
    pub version: u32,
    pub planned: usize,
    /// The plan's games that have been tried, each by its last attempt.
    pub games: Vec<Played>,
    pub void_attempts: Vec<Void>,
    pub pairings: Vec<Pairing>,
    pub scenarios: Vec<ScenarioScore>,
    pub players: Vec<PlayerFigures>,
    /// From every game in this folder and in those included, whatever its plan.
    pub ratings: Vec<Rating>,
    pub rated_games: usize,
    pub comparisons: Vec<Comparison>,
}

#[derive(Serialize)]
pub struct Void {
    pub id: String,
    pub reason: String,
}

#[derive(Serialize)]
pub struct Pairing {
    pub player: String,
    pub opponent: String,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub void: usize,
    /// Of the games that were not void.
    pub win_rate: Option<f64>,
    pub interval: (f64, f64),
    pub median_win_s: Option<f64>,
}

#[derive(Serialize)]
pub struct ScenarioScore {
    pub player: String,
    pub scenario: Scenario,
    pub games: usize,
    pub mean: f64,
    pub lowest: f64,
    pub highest: f64,
}

#[derive(Serialize)]
pub struct PlayerFigures {
    pub name: String,
    pub model: String,
    pub tokens_per_game: f64,
    pub decisions_per_game: f64,
    pub median_latency_ms: f64,
    /// The mean over the games still running, while at least half are.
    pub income: Vec<f64>,
}

#[derive(Serialize)]
pub struct Rating {
    pub name: String,
    pub is_player: bool,
    pub games: usize,
    pub rating: f64,
    pub margin: f64,
}

#[derive(Serialize)]
pub struct Comparison {
    pub better: String,
    pub worse: String,
    pub difference: f64,
    pub margin: f64,
    pub within_noise: bool,
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}

fn grouped<K: PartialEq, V>(items: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in items {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

impl Tally {
    pub fn of(fixtures: &[Fixture], out: &Path, include: &[PathBuf]) -> anyhow::Result<Self> {
        let (mut games, mut void_attempts) = (Vec::new(), Vec::new());
        for fixture in fixtures {
            let mut attempts = Played::attempts(&out.join("games").join(fixture.id()))?;
            let voids = attempts.iter().filter(|attempt| attempt.outcome == Outcome::Void);
            void_attempts.extend(voids.map(|void| Void { id: void.id.clone(), reason: void.reason.clone() }));
            games.extend(attempts.pop());
        }
        // A folder that is included twice, or copied, still counts each game once.
        let mut history = BTreeMap::new();
        for study in include.iter().map(PathBuf::as_path).chain([out]) {
            for folder in std::fs::read_dir(study.join("games")).into_iter().flatten() {
                let last = Played::attempts(&folder?.path())?.pop();
                history.extend(last.map(|played| ((played.finished.clone(), played.id.clone()), played)));
            }
        }
        let rated: Vec<&Played> = history
            .values()
            .filter(|played| played.outcome != Outcome::Void && played.fixture.scenario.is_none())
            .collect();
        let (ratings, comparisons) = rate(&rated);
        Ok(Self {
            version: task::VERSION,
            planned: fixtures.len(),
            pairings: pairings(&games),
            scenarios: scenarios(&games),
            players: players(&games),
            rated_games: rated.len(),
            games,
            void_attempts,
            ratings,
            comparisons,
        })
    }

    pub fn decided(&self) -> usize {
        self.games.iter().filter(|game| game.outcome != Outcome::Void).count()
    }
}

fn pairings(games: &[Played]) -> Vec<Pairing> {
    let whole = games.iter().filter(|game| game.fixture.scenario.is_none());
    let groups = grouped(whole.map(|game| ((game.fixture.player.name.clone(), game.fixture.opponent.name()), game)));
    let pairing = |((player, opponent), games): (_, Vec<&Played>)| {
        let with = |outcome| games.iter().filter(move |game| game.outcome == outcome);
        let [wins, draws, losses, void] =
            [Outcome::Win, Outcome::Draw, Outcome::Loss, Outcome::Void].map(|outcome| with(outcome).count());
        let played = (games.len() - void) as f64;
        let median_win_s = median(with(Outcome::Win).map(|game| f64::from(game.frames / SECOND)).collect());
        let (win_rate, interval) = ((played > 0.0).then(|| wins as f64 / played), interval(wins as f64, played));
        Pairing { player, opponent, wins, draws, losses, void, win_rate, interval, median_win_s }
    };
    groups.into_iter().map(pairing).collect()
}

fn scenarios(games: &[Played]) -> Vec<ScenarioScore> {
    let scores = games
        .iter()
        .filter_map(|game| Some(((game.fixture.player.name.clone(), game.fixture.scenario?), f64::from(game.score?))));
    let score = |((player, scenario), scores): (_, Vec<f64>)| {
        let each = || scores.iter().copied();
        let (lowest, highest) = (each().fold(100.0, f64::min), each().fold(0.0, f64::max));
        ScenarioScore { player, scenario, games: scores.len(), mean: mean(each()), lowest, highest }
    };
    grouped(scores).into_iter().map(score).collect()
}

fn players(games: &[Played]) -> Vec<PlayerFigures> {
    let sides = games.iter().filter(|game| game.outcome != Outcome::Void).flat_map(|game| {
        let names = [game.fixture.player.name.clone(), game.fixture.opponent.name()];
        names.into_iter().zip(game.sides.iter().map(|side| (side, game.fixture.scenario.is_none())))
    });
    let figures = |(name, all): (String, Vec<(&Side, bool)>)| {
        let whole_games = || all.iter().filter(|(_, is_whole)| *is_whole).map(|(side, _)| side);
        let at = |step: usize| whole_games().filter_map(move |side| side.income.get(step).copied().map(f64::from));
        let steps = (0..).take_while(|&step| at(step).count() * 2 >= whole_games().count().max(1));
        PlayerFigures {
            name,
            model: all[0].0.model.clone(),
            tokens_per_game: mean(all.iter().map(|(side, _)| side.tokens.total() as f64)),
            decisions_per_game: mean(all.iter().map(|(side, _)| side.decisions.into())),
            median_latency_ms: median(all.iter().map(|(side, _)| side.latency_ms.into()).collect()).unwrap_or(0.0),
            income: steps.map(|step| mean(at(step))).collect(),
        }
    };
    grouped(sides).into_iter().map(figures).collect()
}

/// A player under other settings, rules or clock is another entrant, and so is an AI in another game.
#[derive(PartialEq)]
enum Entrant<'a> {
    Player(&'a Player, Conditions),
    Ai(String, &'a str),
}

fn rate(games: &[&Played]) -> (Vec<Rating>, Vec<Comparison>) {
    let mut entrants: Vec<(Entrant, String)> = Vec::new();
    let mut scored = Vec::new();
    for Played { fixture, outcome, .. } in games {
        let as_player = |player| Entrant::Player(player, Conditions { time_limit_s: 0, ..fixture.conditions.clone() });
        let opponent = match &fixture.opponent {
            Opponent::Player(player) => as_player(player),
            ai => Entrant::Ai(ai.name(), &fixture.conditions.game),
        };
        let [a, b] = [(as_player(&fixture.player), fixture.player.name.clone()), (opponent, fixture.opponent.name())]
            .map(|entrant| {
                entrants.iter().position(|known| *known == entrant).unwrap_or_else(|| {
                    entrants.push(entrant);
                    entrants.len() - 1
                })
            });
        scored.push((a, b, if *outcome == Outcome::Draw { 0.5 } else { f64::from(*outcome == Outcome::Win) }));
    }
    let fit = Ratings::fit(entrants.len(), &scored);
    let name = |index: usize| match entrants[..index].iter().filter(|(_, name)| *name == entrants[index].1).count() {
        0 => entrants[index].1.clone(),
        earlier => format!("{} #{}", entrants[index].1, earlier + 1),
    };
    let mut order: Vec<usize> = (0..entrants.len()).collect();
    order.sort_by(|&a, &b| fit.points[b].total_cmp(&fit.points[a]));
    let is_player = |index: &usize| matches!(entrants[*index].0, Entrant::Player(..));
    let ratings = order.iter().map(|&index| Rating {
        name: name(index),
        is_player: is_player(&index),
        games: scored.iter().filter(|(a, b, _)| [a, b].contains(&&index)).count(),
        rating: fit.points[index],
        margin: fit.margin(index),
    });
    let players: Vec<usize> = order.iter().copied().filter(is_player).collect();
    let pairs = players.iter().enumerate().flat_map(|(rank, &a)| players[rank + 1..].iter().map(move |&b| (a, b)));
    let comparisons = pairs.map(|(a, b)| {
        let (difference, margin) = (fit.points[a] - fit.points[b], fit.margin_between(a, b));
        Comparison { better: name(a), worse: name(b), difference, margin, within_noise: difference <= margin }
    });
    (ratings.collect(), comparisons.collect())
}
