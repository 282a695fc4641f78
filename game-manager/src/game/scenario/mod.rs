//! The scenarios, and their scores. The practice game only stages what it is sent.

mod design;

pub use design::{Design, STAGE_OPTION};

use super::Game;
use include_dir::{Dir, include_dir};
use spec::Frame;
use spec::observation::Role;
use spec::result::Outcome;
use spec::scenario::{Measure, ScenarioView};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// Each one's name and source.
pub fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN.files().filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
}

#[derive(Clone)]
pub struct Scenario {
    pub name: String,
    pub design: Design,
}

impl Scenario {
    /// `outcome` is `None` while it is being played.
    pub fn view(&self, game: Option<&Game>, outcome: Option<Outcome>, frame: Frame) -> ScenarioView {
        let Design { goal, skill, measure, full, .. } = &self.design;
        let earned = game.filter(|_| outcome != Some(Outcome::Loss)).map(|game| self.earned(game, outcome, frame));
        let share = earned.unwrap_or_default() / full.unwrap_or(1.0);
        ScenarioView {
            name: self.name.clone(),
            goal: goal.clone(),
            skill: *skill,
            measure: *measure,
            last_frame: self.design.length(),
            score: (share.clamp(0.0, 1.0) * 100.0).round(),
        }
    }

    fn earned(&self, Game { world, .. }: &Game, outcome: Option<Outcome>, frame: Frame) -> f32 {
        let board = world.scoreboard;
        let finished = world.units.values().filter(|unit| unit.is_finished()).map(|unit| world.kind(unit));
        match self.design.measure {
            Measure::Income => board.income,
            Measure::Mexes => finished.filter(|kind| kind.role == Role::Mex).count() as f32,
            Measure::Army => finished.filter(|kind| kind.is_army()).fold(0.0, |sum, kind| sum + kind.def.cost),
            // To hide earns nothing, and to trade evenly to the last unit earns half.
            Measure::Trade => board.killed / (board.staged + board.lost).max(1.0),
            Measure::Clear if outcome == Some(Outcome::Win) => 1.0 - frame as f32 / (2 * self.design.length()) as f32,
            Measure::Clear => board.killed / board.staged.max(1.0) / 2.0,
            Measure::Seen => board.seen / board.staged.max(1.0),
        }
    }
}
