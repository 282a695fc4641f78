//! What the console shows: one live line on a terminal, a line a game minute elsewhere.

use spec::ids::clock_time;
use spec::input::word;
use spec::observation::{GameResult, Observation, Role};
use spec::{Frame, SECOND};
use std::io::{IsTerminal, Write, stdout};

const CLEAR_LINE: &str = "\r\x1b[K";

#[derive(Default)]
pub struct Progress {
    next_line: Frame,
}

fn clear() -> &'static str {
    if stdout().is_terminal() { CLEAR_LINE } else { "" }
}

impl Progress {
    pub fn show(&mut self, seen: &Observation) {
        if self.next_line == 0 {
            let briefing = seen.briefing.as_deref().unwrap_or_default();
            self.note(&format!("Game {}: {}", seen.game, briefing.split(". ").next().unwrap_or_default()));
        }
        let line = format!(
            "{:>5}  metal +{:.0}  energy +{:.0}  mexes {}  army {:.0}  enemies in view {}",
            clock_time(seen.frame),
            seen.economy.metal.income,
            seen.economy.energy.income,
            seen.units.iter().filter(|unit| unit.role == Role::Mex && unit.finished).count(),
            seen.squads.iter().fold(0.0, |sum, squad| sum + squad.value),
            seen.enemies.len()
        );
        if stdout().is_terminal() {
            print!("{CLEAR_LINE}{line}");
            drop(stdout().flush());
        } else if seen.frame >= self.next_line {
            println!("{line}");
        }
        self.next_line = (seen.frame / (60 * SECOND) + 1) * 60 * SECOND;
    }

    pub fn note(&self, text: &str) {
        println!("{}{text}", clear());
    }
}

pub fn conclude(seen: &Observation, result: &GameResult) {
    println!("{}Result: {} at {} ({})", clear(), word(result.outcome), clock_time(seen.frame), result.reason);
    println!("Record: {}", seen.record);
    println!("Replay: {}", seen.replay.as_deref().unwrap_or("none"));
}
