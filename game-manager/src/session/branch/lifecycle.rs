//! The stages that a branch goes through, each at most once and in this order.

use super::ending::Ending;
use std::path::{Path, PathBuf};

#[derive(Debug, PartialEq)]
pub enum Lifecycle {
    Loading,
    Playing,
    /// The engine is writing its replay, and the result is told once it has.
    Ending {
        cause: Ending,
        had_started: bool,
    },
    Over {
        replay: Option<PathBuf>,
        had_started: bool,
    },
}

impl Lifecycle {
    pub fn start(&mut self) {
        if *self == Self::Loading {
            *self = Self::Playing;
        }
    }

    /// The first cause stands. Returns whether this is it.
    pub fn end(&mut self, cause: Ending) -> bool {
        let is_first = !self.has_ended();
        if is_first {
            *self = Self::Ending { cause, had_started: self.has_started() };
        }
        is_first
    }

    pub fn close(&mut self, replay: Option<PathBuf>) {
        *self = Self::Over { replay, had_started: self.has_started() };
    }

    /// There is a game to look at, even if it has ended since.
    pub fn has_started(&self) -> bool {
        match self {
            Self::Loading => false,
            Self::Playing => true,
            Self::Ending { had_started, .. } | Self::Over { had_started, .. } => *had_started,
        }
    }

    pub fn has_ended(&self) -> bool {
        !matches!(self, Self::Loading | Self::Playing)
    }

    pub fn is_over(&self) -> bool {
        matches!(self, Self::Over { .. })
    }

    pub fn replay(&self) -> Option<&Path> {
        match self {
            Self::Over { replay, .. } => replay.as_deref(),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_cause_stands_and_no_stage_comes_twice() {
        let mut lifecycle = Lifecycle::Loading;
        lifecycle.start();
        assert!(lifecycle.end(Ending::TimeLimit) && !lifecycle.end(Ending::Eliminated));
        lifecycle.start();
        assert_eq!(lifecycle, Lifecycle::Ending { cause: Ending::TimeLimit, had_started: true });
        lifecycle.close(Some("replay".into()));
        assert!(!lifecycle.end(Ending::Eliminated) && lifecycle.is_over() && lifecycle.has_started());
        assert_eq!(lifecycle.replay(), Some(Path::new("replay")));
    }

    #[test]
    fn a_game_that_ends_while_loading_never_starts() {
        let mut lifecycle = Lifecycle::Loading;
        lifecycle.end(Ending::Void("no map".into()));
        lifecycle.start();
        lifecycle.close(None);
        assert!(!lifecycle.has_started());
    }
}
