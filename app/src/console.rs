//! What the user sees: the model's words as they come, under them a live status line on a
//! terminal, and plain lines elsewhere.

use spec::ids::clock_time;
use spec::input::shorten;
use spec::observation::{Observation, Role};
use spec::{Frame, SECOND};
use std::io::{IsTerminal, Write, stderr, stdout};

const CLEAR_LINE: &str = "\r\x1b[K";
/// Reverse video, with wrapping off so that a narrow terminal still holds it in one line.
const STATUS: (&str, &str) = ("\x1b[?7l\x1b[7m", "\x1b[0m\x1b[?7h");
const DIM: (&str, &str) = ("\x1b[2m", "\x1b[0m");

#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    Thinking,
    Speaking,
}

#[derive(Default)]
pub struct Console {
    status: String,
    /// Who has begun a line and not ended it.
    open_line: Option<Voice>,
    /// Off a terminal, the status is printed once a game minute.
    next_status: Frame,
    /// Set for one of several who share the screen. It writes whole lines under its name, and no status.
    role: Option<String>,
    unfinished: String,
}

/// Text from a model or a server cannot steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "")
}

fn put(text: &str) {
    // A closed pipe is no reason to abandon a game.
    drop(stdout().write_all(text.as_bytes()).and_then(|()| stdout().flush()));
}

/// In place of `println!`, which panics once the terminal has gone.
pub fn say(line: impl std::fmt::Display) {
    put(&printable(&format!("{line}\n")));
}

/// The same for standard error.
pub fn complain(line: impl std::fmt::Display) {
    drop(stderr().write_all(printable(&format!("zk-agent: {line}\n")).as_bytes()));
}

impl Console {
    pub fn of_role(role: Option<String>) -> Self {
        Self { role, ..Self::default() }
    }

    pub fn is_live(&self) -> bool {
        stdout().is_terminal() && self.role.is_none()
    }

    fn fresh_line(&mut self) {
        match self.open_line.take() {
            Some(_) => put("\n"),
            None if self.is_live() => put(CLEAR_LINE),
            None => {}
        }
    }

    pub fn line(&mut self, text: &str) {
        if let Some(role) = &self.role {
            let said = format!("{}\n{text}", std::mem::take(&mut self.unfinished));
            let clear = if stdout().is_terminal() { CLEAR_LINE } else { "" };
            let lines = said.lines().filter(|line| !line.trim().is_empty());
            return lines.for_each(|line| put(&format!("{clear}{role}: {}\n", printable(line.trim()))));
        }
        self.fresh_line();
        put(&format!("{}\n", printable(text)));
        if self.is_live() {
            put(&[STATUS.0, &self.status, STATUS.1].concat());
        }
    }

    pub fn call(&mut self, tool: &str, arguments: &str) {
        self.line(&format!("  > {}", shorten(&format!("{tool} {arguments}").replace('\n', " "), 300)));
    }

    pub fn stream(&mut self, voice: Voice, text: &str) {
        if text.is_empty() || (voice == Voice::Thinking && !self.is_live()) {
            return;
        }
        if self.role.is_some() {
            return self.unfinished.push_str(text);
        }
        if self.open_line != Some(voice) {
            self.fresh_line();
            put("  ");
        }
        self.open_line = Some(voice);
        let text = printable(text).replace('\n', "\n  ");
        put(&if voice == Voice::Thinking { [DIM.0, &text, DIM.1].concat() } else { text });
    }

    pub fn status(&mut self, seen: &Observation, spent: &str) {
        let fighters = seen.units.iter().filter(|unit| unit.finished && unit.role.is_combatant());
        self.set_status(format!(
            "{:>5}  metal +{:.0}  energy +{:.0}  mexes {}  army {:.0}  enemies in view {}{spent}",
            clock_time(seen.frame),
            seen.economy.metal.income,
            seen.economy.energy.income,
            seen.units.iter().filter(|unit| unit.role == Role::Mex && unit.finished).count(),
            fighters.fold(0.0, |sum, unit| sum + unit.cost),
            seen.enemies.len(),
        ));
        if !self.is_live() && self.role.is_none() && seen.frame >= self.next_status {
            self.line(&self.status.clone());
        }
        self.next_status = (seen.frame / (60 * SECOND) + 1) * 60 * SECOND;
    }

    /// Shown only on a terminal.
    pub fn set_status(&mut self, status: String) {
        self.status = status;
        if self.is_live() {
            self.fresh_line();
            put(&[STATUS.0, &self.status, STATUS.1].concat());
        }
    }

    /// Takes the status line away for good.
    pub fn finish(&mut self) {
        self.status.clear();
        self.fresh_line();
    }
}
