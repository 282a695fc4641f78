//! The latest suite's games without a player, for other harnesses and for the leaderboard.

use super::plan::Plan;
use super::study::Study;
use super::suite::{self, Suite};
use super::task::Fixture;
use super::worker::start_arguments;
use crate::console::say;
use crate::settings::{Arena, Executor, Programs, SuiteChoice};
use anyhow::Context;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use spec::input::word;
use spec::scenario::Split;

#[derive(Serialize)]
struct Task {
    id: String,
    group: String,
    skill: String,
    /// The arguments of `lobby_start_game`.
    settings: Value,
}

/// They are planned as a study's are, so that there is one account of what the suite is.
pub(super) async fn planned(
    split: Split,
    games: Option<u32>,
    programs: &Programs,
) -> anyhow::Result<(Vec<Fixture>, Suite)> {
    let scratch = tempfile::tempdir()?;
    let (version, split) = (suite::LATEST, word(split));
    let games = games.map_or(String::new(), |games| format!("games = {games}"));
    let source = format!("suite = {version}\nsplit = '{split}'\n{games}\n[[players]]\nname = 'any'\nprovider = 'idle'");
    let request = Arena {
        plan: scratch.path().join("suite"),
        out: scratch.path().to_owned(),
        executor: Executor::Local,
        report_only: true,
        programs: programs.clone(),
    };
    let study = Study::of(&Plan::of(&request.plan, source)?, &request).await?;
    Ok((study.fixtures, study.suite.context("the plan names no suite")?))
}

pub async fn print(SuiteChoice { split, variants, programs }: SuiteChoice) -> anyhow::Result<()> {
    // A plan's `games` are for each of two maps.
    let (fixtures, suite) = planned(split, variants.map(|variants| variants.div_ceil(2)), &programs).await?;
    let (mut tasks, mut counts) = (Vec::new(), IndexMap::<String, u32>::new());
    for fixture in &fixtures {
        let group = fixture.task();
        let number = *counts.entry(group.clone()).and_modify(|count| *count += 1).or_insert(1);
        let mut settings = start_arguments(fixture);
        let setup = settings["setup"].as_object_mut().context("a game has no setup")?;
        setup.retain(|key, _| ["enemies", "handicap", "start_box", "rules"].contains(&key.as_str()));
        let skill = suite.skills.get(&group).map_or("whole_games".into(), word);
        if variants.is_none_or(|most| number <= most) {
            tasks.push(Task { id: format!("{group}/{}/{number}", word(split)), group, skill, settings });
        }
    }
    say(serde_json::to_string_pretty(&tasks)?);
    Ok(())
}
