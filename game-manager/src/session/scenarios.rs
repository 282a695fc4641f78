//! Finds the scenario that a request names, and checks that the rest of the request suits it.

use crate::engine::content::practice_units;
use crate::engine::install::is_practice;
use crate::game::scenario::{self, Design, Scenario};
use spec::input::{fold, is_name_of, shorten, tidy, unknown};
use spec::scenario::{Split, Variant};
use spec::setup::MatchSetup;
use spec::{Frame, Result, fail};

const LONGEST_NAME: usize = 40;
const RANDOM_VARIANTS: u32 = 1_000_000;

/// Without a source it is one of those built in. Without a variant, a family gives one for training at random.
pub fn find(name: &str, source: Option<&str>, wanted: Option<Variant>) -> Result<Scenario> {
    let (name, source) = match (scenario::built_in().find(|(known, _)| fold(known) == fold(name)), source) {
        (Some((name, source)), None) => (name.to_owned(), source),
        (Some((name, _)), Some(_)) if scenario::is_reserved(name) => {
            fail!(Invalid, "{name} is a built-in scenario; give yours another name")
        }
        (None, None) => return Err(unknown("scenario", name, scenario::built_in().map(|(name, _)| name))),
        (_, Some(source)) if is_name_of(&tidy(name), LONGEST_NAME, " _-") => (tidy(name), source),
        (_, Some(_)) => {
            fail!(Invalid, "a scenario's name is at most {LONGEST_NAME} letters, digits, spaces, _ and -")
        }
    };
    let at_random =
        || Variant { split: Split::Train, number: uuid::Uuid::new_v4().as_fields().0 % RANDOM_VARIANTS + 1 };
    let read = Design::read(source, &practice_units(), wanted.unwrap_or_else(at_random));
    let (design, variant) = read.map_err(|why| why.context(format!("scenario {}", shorten(&name, 40))))?;
    if wanted.is_some() && variant.is_none() {
        fail!(Invalid, "the scenario {name} is no family, so it has no `variant`");
    }
    Ok(Scenario { name, variant, design })
}

/// A scenario is the same task for everyone, so nothing may change its enemy or cut it short.
pub fn check(
    Scenario { name, design, .. }: &Scenario,
    game: &str,
    setup: &MatchSetup,
    limit: Option<Frame>,
) -> Result<()> {
    if !is_practice(game) || !setup.allies.is_empty() || setup.enemies != ["NullAI"] {
        fail!(
            Invalid,
            "a scenario is for the game Practice and one player, and brings its own enemy; leave out `opponent`"
        );
    }
    if design.start_box.is_some() && setup.start_box != design.start_box {
        fail!(Invalid, "the scenario {name} chooses its own start box; leave out `setup.start_box`");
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
        assert!(scenario::built_in().all(|(name, _)| find(&name.to_uppercase(), None, None).unwrap().name == name));
        let units = practice_units();
        assert!(units.contains(&"shipskirm") && units.contains(&"factoryplane") && !units.contains(&"name"));
    }

    /// Published scores rest on these.
    #[test]
    fn the_variants_of_the_built_in_families_can_all_be_staged_and_never_change() {
        use sha2::{Digest, Sha256};
        let mut hash = Sha256::new();
        for (name, _) in scenario::built_in().filter(|(name, _)| find(name, None, None).unwrap().variant.is_some()) {
            let mut stages = std::collections::BTreeSet::new();
            for (split, number) in (1..=60).flat_map(|number| [(Split::Train, number), (Split::Test, number)]) {
                let Scenario { design, .. } = find(name, None, Some(Variant { split, number })).unwrap();
                crate::engine::script::check("stage", &design.stage()).unwrap();
                assert!(stages.insert(design.stage()), "{name} has a variant twice");
                let Design { goal, seconds, zero, full, map, start_box, .. } = &design;
                hash.update(serde_json::json!([goal, seconds, zero, full, map, start_box, design.stage()]).to_string());
            }
        }
        assert_eq!(format!("{:.12x}", hash.finalize()), "1714eee85ebc", "make a new suite, with new names");
    }
}
