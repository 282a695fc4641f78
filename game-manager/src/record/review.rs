//! One seat's game as a short story to learn from. No chat is in it, nor any commentary, which may quote chat.

use super::{DefSample, Entry, Record, Sample};
use crate::game::text::{some_of, tally};
use spec::command::Command;
use spec::event::{Speaker, What};
use spec::ids::clock_time;
use spec::input::{shorten, word};
use spec::observation::Role;
use spec::{Frame, SECOND};

/// The game is told in about this many stretches.
const STRETCHES: Frame = 10;
const SHORTEST_STRETCH: Frame = 30 * SECOND;

/// What happened between two looks at the state.
#[derive(Default)]
struct Stretch {
    lost: Vec<String>,
    killed: Vec<String>,
    /// Of those two.
    values: (f32, f32),
    signs: Vec<String>,
    orders: Vec<String>,
    scripts: Vec<String>,
}

impl Entry {
    /// The seat and frame of an entry that has both.
    fn moment(&self) -> Option<(&str, Frame)> {
        match self {
            Self::Event { seat, event } => Some((seat, event.frame)),
            Self::State { seat, frame, .. }
            | Self::Order { seat, frame, .. }
            | Self::Script { seat, frame, .. }
            | Self::Result { seat, frame, .. } => Some((seat, *frame)),
            _ => None,
        }
    }
}

impl Record {
    /// The branch that was played last, from the game's start.
    fn last_branch(&self, seat: &str) -> Vec<&Entry> {
        let (mut line, mut saved) = (Vec::new(), std::collections::BTreeMap::new());
        for entry in &self.entries {
            match entry {
                Entry::Checkpoint(taken) => {
                    // In real time the game goes on while it is being written.
                    let is_in_it = |entry: &&Entry| entry.moment().is_some_and(|(_, frame)| frame <= taken.frame);
                    saved.insert(&taken.checkpoint, line.iter().copied().filter(is_in_it).collect::<Vec<_>>());
                }
                Entry::Branch { checkpoint, .. } => line = saved.get(checkpoint).cloned().unwrap_or_default(),
                _ => line.extend(entry.moment().filter(|(own, _)| *own == seat).map(|_| entry)),
            }
        }
        line
    }

    /// How far any branch got.
    pub fn last_frame(&self) -> Frame {
        self.entries.iter().filter_map(|entry| Some(entry.moment()?.1)).max().unwrap_or(0)
    }

    pub fn defs(&self, seat: &str) -> Option<&[DefSample]> {
        self.entries.iter().find_map(|entry| match entry {
            Entry::Seat { seat: own, defs, .. } if own == seat => Some(defs.as_slice()),
            _ => None,
        })
    }

    /// What the seat heard from anyone but itself, on any branch.
    pub fn chat_of_others<'a>(&'a self, seat: &'a str) -> impl Iterator<Item = &'a str> {
        self.entries.iter().filter_map(move |entry| match entry {
            Entry::Event { seat: own, event } if own == seat => match &event.what {
                What::Message { from, text, .. } if *from != Speaker::You => Some(text.as_str()),
                _ => None,
            },
            _ => None,
        })
    }

    pub fn review(&self, seat: &str) -> Vec<String> {
        let (branch, defs) = (self.last_branch(seat), self.defs(seat).unwrap_or_default());
        let end = branch.iter().filter_map(|entry| entry.moment()).map(|(_, frame)| frame).max().unwrap_or(0);
        let length = (end / STRETCHES).next_multiple_of(SHORTEST_STRETCH).max(SHORTEST_STRETCH);
        let (mut lines, mut stretch, mut next) = (Vec::new(), Stretch::default(), length);
        for entry in branch {
            match entry {
                Entry::State { frame, economy, units, enemies, .. }
                    if *frame >= next.min(end) && next != Frame::MAX =>
                {
                    next = if *frame < end { (frame / length + 1) * length } else { Frame::MAX };
                    lines.extend(std::mem::take(&mut stretch).lines());
                    let (metal, energy) = (economy.metal, economy.energy);
                    lines.push(format!(
                        "{}: metal +{:.0}, spent {:.0}, stored {:.0}; energy +{:.0}; own {}; enemies in view {}",
                        clock_time(*frame),
                        metal.income,
                        metal.spend,
                        metal.stock,
                        energy.income,
                        forces(defs, units),
                        forces(defs, enemies)
                    ));
                }
                Entry::Result { frame, result, .. } => {
                    lines.extend(std::mem::take(&mut stretch).lines());
                    lines.push(format!("Result at {}: {}", clock_time(*frame), word(result.outcome)));
                }
                entry => stretch.take_in(entry, defs),
            }
        }
        lines.extend(stretch.lines());
        lines
    }
}

fn forces(defs: &[DefSample], units: &[Sample]) -> String {
    let kinds = units.iter().filter_map(|(_, def, ..)| defs.iter().find(|known| Some(known.id) == *def));
    let told = kinds.filter(|kind| !matches!(kind.role, Role::Energy | Role::Commander | Role::Radar));
    Some(tally(told.map(|kind| kind.name.as_str()))).filter(|list| !list.is_empty()).unwrap_or("none".into())
}

impl Stretch {
    fn take_in(&mut self, entry: &Entry, defs: &[DefSample]) {
        let name = |def: &str, value: f32| match defs.iter().find(|known| known.name == def) {
            Some(known) if value < known.cost.floor() => format!("unfinished {def}"),
            _ => def.to_owned(),
        };
        match entry {
            Entry::Event { event, .. } => match &event.what {
                What::UnitDestroyed { unit, value, .. } => {
                    self.lost.push(name(&unit.unit_name, *value));
                    self.values.0 += value;
                }
                What::EnemyDestroyed { enemy, value, .. } => {
                    self.killed.push(name(enemy.enemy_name.as_deref().unwrap_or("unknown"), *value));
                    self.values.1 += value;
                }
                What::MetalFull
                | What::EnergyStall
                | What::BaseAttacked(_)
                | What::CommanderInDanger(_)
                | What::SquadFellBack { .. } => {
                    self.signs.push(format!("{} at {}", word(event.kind()), clock_time(event.frame)));
                }
                _ => {}
            },
            Entry::Order { command, receipt, .. } if Command::parse(command).is_ok_and(|order| !order.is_talk()) => {
                self.orders.extend(receipt.detail.as_ref().map(|detail| shorten(detail, 90)));
            }
            Entry::Script { name, stopped: false, .. } => self.scripts.push(name.clone()),
            _ => {}
        }
    }

    fn lines(self) -> impl Iterator<Item = String> {
        let Self { lost, killed, values, signs, orders, scripts } = self;
        let side = |names: Vec<String>, value: f32| {
            if names.is_empty() {
                String::new()
            } else {
                format!("{} ({value:.0})", tally(names.iter().map(String::as_str)))
            }
        };
        let parts = [
            ("ordered", some_of(orders, 4, "; ")),
            ("ran scripts", some_of(scripts, 4, ", ")),
            ("lost", side(lost, values.0)),
            ("killed", side(killed, values.1)),
            ("signs", some_of(signs, 3, ", ")),
        ];
        parts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(title, text)| format!("  {title}: {text}"))
    }
}
