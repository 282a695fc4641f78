//! The scenarios, and their scores. The practice game only stages what it is sent.

mod design;
mod family;

pub use design::{Design, STAGE_OPTION};

use super::Game;
use super::catalog::Kind;
use super::dialect::Scoreboard;
use include_dir::{Dir, include_dir};
use spec::Frame;
use spec::input::fold;
use spec::observation::Role;
use spec::result::Outcome;
use spec::scenario::{Measure, ScenarioView, Variant};

static PLAIN: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");
static FAMILIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/families");

fn files_of(folder: &'static Dir) -> impl Iterator<Item = (&'static str, &'static str)> {
    folder.files().filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
}

/// Each one's name and source.
pub fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
    files_of(&PLAIN).chain(files_of(&FAMILIES))
}

/// A user's scenario may be older than the family of its name, and so goes before that.
pub fn is_reserved(name: &str) -> bool {
    files_of(&PLAIN).any(|(known, _)| fold(known) == fold(name))
}

#[derive(Clone)]
pub struct Scenario {
    pub name: String,
    /// Of a family. No seat is told it, since it gives away what is coming.
    pub variant: Option<Variant>,
    pub design: Design,
}

/// All that a score is made of.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    board: Scoreboard,
    mexes: u32,
    army: f32,
}

impl Tally {
    pub fn new<'a>(board: Scoreboard, finished: impl Iterator<Item = &'a Kind> + Clone) -> Self {
        Self {
            board,
            mexes: finished.clone().filter(|kind| kind.role == Role::Mex).count() as u32,
            army: finished.filter(|kind| kind.is_army()).fold(0.0, |sum, kind| sum + kind.def.cost),
        }
    }

    fn of(Game { world, .. }: &Game) -> Self {
        Self::new(world.scoreboard, world.units.values().filter(|unit| unit.is_finished()).map(|unit| world.kind(unit)))
    }
}

impl Scenario {
    /// `outcome` is `None` while it is being played.
    pub fn view(&self, game: Option<&Game>, outcome: Option<Outcome>, frame: Frame) -> ScenarioView {
        let Design { goal, skill, measure, .. } = &self.design;
        ScenarioView {
            name: self.name.clone(),
            goal: goal.clone(),
            skill: *skill,
            measure: *measure,
            last_frame: self.design.length(),
            score: game.map_or(0.0, |game| self.design.score(&Tally::of(game), outcome, frame)),
        }
    }
}

impl Design {
    /// 0 to 100.
    pub fn score(&self, &Tally { board, mexes, army }: &Tally, outcome: Option<Outcome>, frame: Frame) -> f32 {
        let earned = match self.measure {
            _ if outcome == Some(Outcome::Loss) => return 0.0,
            Measure::Income => board.income,
            Measure::Mexes => mexes as f32,
            Measure::Army => army,
            // To hide earns nothing, and to trade evenly to the last unit earns half.
            Measure::Trade => board.killed / (board.staged + board.lost).max(1.0),
            Measure::Clear if outcome == Some(Outcome::Win) => 1.0 - frame as f32 / (2 * self.length()) as f32,
            Measure::Clear => board.killed / board.staged.max(1.0) / 2.0,
            Measure::Seen => board.seen / board.staged.max(1.0),
            Measure::Keep => (board.wards - board.wards_lost) / board.wards.max(1.0),
        };
        let share = (earned - self.zero) / (self.full.unwrap_or(1.0) - self.zero);
        (share.clamp(0.0, 1.0) * 100.0).round()
    }
}
