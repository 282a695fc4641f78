//! `doctor --game`: tries each thing that we assume of a game, in a staged match and then against its usual opponent.

use super::checks;
use super::report::{Finding, Report, Verdict};
use super::stage::{self, Check};
use super::trial::{Trial, caller};
use crate::engine::install::shown_name;
use crate::manager::Manager;
use serde_json::json;
use spec::setup::Clock;
use spec::tools::{Rewind, StartGame};
use spec::{Result, UnitId, fail};
use std::collections::BTreeSet;
use tokio::runtime::Handle;

/// Long enough for an opponent that takes no metal spot to be found out.
const OPPONENT_SECONDS: u32 = 150;
/// The checks besides those of the stage.
const MATCH_CHECKS: usize = 3;

struct Examination<'a> {
    runtime: Handle,
    manager: &'a Manager,
    checks: Vec<Check>,
    report: Report,
}

/// Blocks. The manager must find the stage among its maps.
pub fn examine(runtime: Handle, manager: &Manager, game: &str, engine: String) -> Report {
    let report = Report::of(engine, shown_name(game));
    let mut examination = Examination { runtime, manager, checks: checks::all(), report };
    examination.stage(game);
    examination.opponent(game);
    examination.report
}

impl Examination<'_> {
    fn note(&mut self, check: &'static str, verdict: Verdict, why: String) {
        let (done, all) = (self.report.findings.len() + 1, self.checks.len() + MATCH_CHECKS);
        let word = match verdict {
            Verdict::Works => "ok",
            Verdict::Fails => "FAIL",
            Verdict::NotTried => "skip",
        };
        super::say(
            word,
            &format!("{done}/{all}"),
            if why.is_empty() { check.into() } else { format!("{check}: {why}") },
        );
        self.report.findings.push(Finding { check, verdict, why });
    }

    fn judge<T>(&mut self, check: &'static str, outcome: Result<T>) -> Option<T> {
        match &outcome {
            Ok(_) => self.note(check, Verdict::Works, String::new()),
            Err(why) => self.note(check, Verdict::Fails, why.to_string()),
        }
        outcome.ok()
    }

    fn start(&self, request: serde_json::Value) -> Result<Trial> {
        super::say("", "", "Loading the game, which can take a minute.");
        let request: StartGame = spec::input::parse(request)?;
        Trial::new(self.runtime.clone(), self.runtime.block_on(self.manager.start(&request, Clock::Lockstep))?)
    }

    fn end(&self, trial: &Trial) {
        trial.seat.abort("the check is done");
        self.runtime.block_on(trial.seat.until_over());
    }

    fn stage(&mut self, game: &str) {
        let setup = json!({"allies": ["NullAI"], "enemies": ["NullAI"], "start_box": 0});
        let started = self
            .start(json!({"game": game, "map": stage::MAP, "setup": setup, "options": {"stage_haste": stage::HASTE}}));
        let mut trial = self.judge("load", started);
        if let Some(trial) = &trial {
            self.report.note_units(&trial.world.board.catalog);
        }
        for (second, check) in stage::schedule(&self.checks.clone()) {
            let Some(trial) = trial.as_mut().filter(|trial| trial.result().is_none()) else {
                self.note(check.name, Verdict::NotTried, "the game is not running".into());
                continue;
            };
            let board = trial.world.board.clone();
            let playable = board.catalog.playable();
            match check.stage.iter().find(|group| playable.iter().all(|kind| kind.name() != group.def)) {
                Some(group) => self.note(check.name, Verdict::NotTried, format!("the game has no {}", group.def)),
                None => {
                    self.judge(check.name, trial.begin(second, check.seconds).and_then(|()| (check.run)(trial)));
                }
            }
        }
        if let Some(trial) = trial {
            self.end(&trial);
        }
    }

    fn opponent(&mut self, game: &str) {
        let played = self.start(json!({"game": game, "map": "Practice Duel"})).and_then(|mut trial| {
            trial.order(json!({"type": "delegate", "areas": ["all"]}))?;
            trial.play(OPPONENT_SECONDS).map(|()| trial)
        });
        match self.judge("opponent", played) {
            Some(trial) => {
                let loaded = self.checkpoint(&trial);
                self.judge("checkpoint", loaded);
                self.end(&trial);
            }
            None => self.note("checkpoint", Verdict::NotTried, "the game is not running".into()),
        }
    }

    fn checkpoint(&self, saved: &Trial) -> Result<()> {
        let units = |trial: &Trial| trial.world.units.keys().copied().collect::<BTreeSet<UnitId>>();
        let seat = self.runtime.block_on(async {
            let written = saved.seat.checkpoint(String::new()).await?.await?;
            let request = Rewind { checkpoint: Some(written.checkpoint), target: Default::default(), fork: false };
            let restoring = self.manager.rewind(request, &caller()).await?;
            restoring.done.await.map(|()| restoring.seat)
        })?;
        let mut loaded = Trial::new(self.runtime.clone(), seat)?;
        // A few frames pass in a load, and a unit may die in them.
        if units(saved).difference(&units(&loaded)).count() * 4 > units(saved).len() {
            fail!(Engine, "expected a loaded game to have the units that were saved");
        }
        let built = loaded.world.totals.built;
        loaded.until(60, "a loaded game to go on building", |it| it.world.totals.built > built)
    }
}
