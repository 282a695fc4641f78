//! Finds the scenario that a request names, and checks that the rest of the request suits it.

use crate::engine::content::practice_units;
use crate::engine::install::is_practice;
use crate::game::scenario::{self, Design, Scenario};
use spec::input::{fold, is_name_of, shorten, tidy, unknown};
use spec::setup::MatchSetup;
use spec::{Frame, Result, fail};

const LONGEST_NAME: usize = 40;

/// Without a source it is one of those built in.
pub fn find(name: &str, source: Option<&str>) -> Result<Scenario> {
    let (name, source) = match (scenario::built_in().find(|(known, _)| fold(known) == fold(name)), source) {
        (Some((name, source)), None) => (name.to_owned(), source),
        (Some((name, _)), Some(_)) => fail!(Invalid, "{name} is a built-in scenario; give yours another name"),
        (None, None) => return Err(unknown("scenario", name, scenario::built_in().map(|(name, _)| name))),
        (None, Some(source)) if is_name_of(&tidy(name), LONGEST_NAME, " _-") => (tidy(name), source),
        (None, Some(_)) => {
            fail!(Invalid, "a scenario's name is at most {LONGEST_NAME} letters, digits, spaces, _ and -")
        }
    };
    let design = Design::read(source, &practice_units());
    Ok(Scenario { design: design.map_err(|why| why.context(format!("scenario {}", shorten(&name, 40))))?, name })
}

/// A scenario is the same task for everyone, so nothing may change its enemy or cut it short.
pub fn check(Scenario { name, design }: &Scenario, game: &str, setup: &MatchSetup, limit: Option<Frame>) -> Result<()> {
    if !is_practice(game) || !setup.allies.is_empty() || setup.enemies != ["NullAI"] {
        fail!(
            Invalid,
            "a scenario is for the game Practice and one player, and brings its own enemy; leave out `opponent`"
        );
    }
    if limit.is_some_and(|limit| limit < design.length()) {
        fail!(Invalid, "the scenario {name} lasts {} s; leave out `time_limit_s`", design.seconds);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_scenario_can_be_read_and_only_units_count_as_units() {
        assert!(scenario::built_in().all(|(name, _)| find(&name.to_uppercase(), None).unwrap().name == name));
        let units = practice_units();
        assert!(units.contains(&"shipskirm") && units.contains(&"factoryplane") && !units.contains(&"name"));
    }
}
