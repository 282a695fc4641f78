//! The fixed suite, and the one score that it gives each player.

use super::history::Listed;
use super::statistics::Estimate;
use super::task::Fixture;
use indexmap::IndexMap;
use serde::Serialize;
use spec::result::Outcome;
use spec::scenario::Skill;
use std::collections::{BTreeMap, BTreeSet};

const SUITES: [&str; 1] = [include_str!("suites/1.toml")];

/// The keys of a plan that it sets.
pub fn conditions(version: u32) -> anyhow::Result<&'static str> {
    let found = (version as usize).checked_sub(1).and_then(|index| SUITES.get(index));
    found.copied().ok_or_else(|| anyhow::anyhow!("the latest suite that this zk-agent knows is {}", SUITES.len()))
}

pub struct Suite {
    pub version: u32,
    /// Of each scenario.
    pub skills: BTreeMap<String, Skill>,
}

#[derive(Serialize)]
pub struct Standings {
    pub version: u32,
    /// The best first. A player that lacks the result of any game has no score.
    pub scores: Vec<Standing>,
}

/// Each from 0 to 100.
#[derive(Serialize)]
pub struct Standing {
    pub player: String,
    /// The mean of the four others.
    pub score: Estimate,
    pub economy: Estimate,
    pub fighting: Estimate,
    pub scouting: Estimate,
    pub whole_games: Estimate,
}

impl Standing {
    pub fn parts(&self) -> [(&'static str, Estimate); 4] {
        [
            ("economy", self.economy),
            ("fighting", self.fighting),
            ("scouting", self.scouting),
            ("whole games", self.whole_games),
        ]
    }
}

impl Suite {
    pub fn standings(&self, fixtures: &[Fixture], games: &[Listed]) -> Standings {
        let (mut scores, mut seen) = (Vec::new(), BTreeSet::new());
        for name in fixtures.iter().map(|fixture| &fixture.player.name).filter(|name| seen.insert(*name)) {
            let own = games.iter().filter(|game| game.played.fixture.player.name == *name);
            let decided: Vec<&Listed> = own.filter(|game| game.played.outcome != Outcome::Void).collect();
            if decided.len() == fixtures.iter().filter(|fixture| fixture.player.name == *name).count() {
                scores.push(self.standing(&decided));
            }
        }
        scores.sort_by(|a: &Standing, b| b.score.mean.total_cmp(&a.score.mean));
        Standings { version: self.version, scores }
    }

    fn standing(&self, games: &[&Listed]) -> Standing {
        let part = |skill: Option<&Skill>| {
            let mut tasks: IndexMap<String, Vec<f64>> = IndexMap::new();
            for Listed { played, .. } in games {
                let Fixture { scenario, opponent, .. } = &played.fixture;
                if scenario.as_ref().and_then(|name| self.skills.get(name)) == skill {
                    let score = played.score.map_or(played.points() * 100.0, f64::from);
                    tasks.entry(scenario.clone().unwrap_or_else(|| opponent.name())).or_default().push(score);
                }
            }
            let estimate = if skill.is_some() { Estimate::of_scores } else { Estimate::of_results };
            Estimate::mean_of(&tasks.values().map(|scores| estimate(scores)).collect::<Vec<_>>())
        };
        let parts = [Some(&Skill::Economy), Some(&Skill::Fighting), Some(&Skill::Scouting), None].map(part);
        let [economy, fighting, scouting, whole_games] = parts;
        Standing {
            player: games[0].names[0].clone(),
            score: Estimate::mean_of(&parts),
            economy,
            fighting,
            scouting,
            whole_games,
        }
    }
}
