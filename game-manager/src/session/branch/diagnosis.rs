//! Says why a game cannot be played, from what its engine has logged.

use super::ending::Ending;
use crate::engine::infolog;
use crate::game::dialect;
use crate::session::seats::{Seat, Seats};
use spec::link::Tick;
use spec::setup::MatchSetup;
use std::path::Path;

/// The engine plays on without rules or an opponent, and such a game must not count.
pub fn fault_at_start(tick: &Tick, seats: &Seats, setup: &MatchSetup, folder: &Path) -> Option<Ending> {
    let unitless = |seat: &Seat| seat.game().is_none_or(|game| game.world.units.is_empty());
    if tick.seats.iter().any(dialect::rules_failed) || seats.iter().any(unitless) {
        return Some(match infolog::failed_rules(folder) {
            Some(line) => Ending::Unplayable("the game's rules failed to load", line),
            None => Ending::Void("the game's rules failed to load, or gave us no commander".into()),
        });
    }
    let line = infolog::failed_ai(folder, &[&setup.enemies[..], &setup.allies].concat())?;
    let is_ally =
        setup.allies.iter().any(|ally| line.contains(ally)) && !setup.enemies.iter().any(|enemy| line.contains(enemy));
    Some(Ending::Unplayable(if is_ally { "an ally failed to load" } else { "the opponent failed to load" }, line))
}

/// Adds what an engine that has exited left in its folder. `remarks` follow where the engine is at fault.
pub fn with_log(ending: Ending, folder: &Path, remarks: &[String]) -> Ending {
    let log = format!("Its log is {}", folder.join("infolog.txt").display());
    match ending {
        Ending::Unplayable(why, line) => Ending::Unplayable(why, format!("{}. {log}", line.trim_end_matches('.'))),
        Ending::Void(mut why) => {
            let errors = infolog::errors(folder);
            if !errors.is_empty() {
                why += &format!(". The engine said: {}", errors.join(" | "));
            }
            if ["SIGKILL", "alloc", "memory"].iter().any(|sign| why.contains(sign)) {
                why += ". Memory may have run out: an engine needs 1.4 GB or more";
            }
            Ending::Void([&[why, log], remarks].concat().join(". "))
        }
        other => other,
    }
}
