//! What the game says of itself as it starts, and how it ends.

use super::Check;
use crate::commands::doctor::stage::ours;
use crate::commands::doctor::trial::Trial;
use crate::engine::install::is_practice;
use crate::game::dialect::upgrades::Module;
use crate::game::dialect::{self, BASIC_BUILDINGS, DEFAULT_COMMANDER, cmd, conditions};
use crate::game::text::some_of;
use serde_json::json;
use spec::ability::ModuleSet;
use spec::geometry::SpotOwner;
use spec::input::word;
use spec::observation::{Role, UnitState};
use spec::result::Outcome;
use spec::{Result, fail};

pub const FIRST: &[Check] = &[
    Check { name: "start", stage: &[], seconds: 0, run: start },
    Check { name: "units", stage: &[], seconds: 0, run: units },
    Check { name: "spots", stage: &[], seconds: 30, run: spots },
    Check { name: "economy", stage: &[], seconds: 0, run: economy },
    Check { name: "wind", stage: &[ours("energywind", 900, 500)], seconds: 0, run: wind },
    Check { name: "free factory", stage: &[], seconds: 20, run: free_factory },
];

pub const LAST: &[Check] = &[
    Check { name: "upgrade", stage: &[], seconds: 300, run: upgrade },
    Check { name: "ending", stage: &[ours("cloakriot", 3600, 3000).times(30)], seconds: 120, run: ending },
];

fn start(trial: &mut Trial) -> Result<()> {
    trial.expect("two start boxes, from the game rules params startbox_n_0 and startbox_polygon_…", |it| {
        it.world.board.start_boxes.len() == 2
    })?;
    trial.expect("to be told our box, by the team rules param start_box_id", |it| {
        it.world.board.other_starts.len() == 1
    })?;
    let commander = trial.unit("commander")?.clone();
    trial.expect(&format!("the message ai_commander to give us a {DEFAULT_COMMANDER}"), |it| {
        it.world.kind(&commander).name() == DEFAULT_COMMANDER
    })?;
    trial.expect("to start beside the metal spot that we chose", |it| {
        it.world.board.spots.iter().any(|spot| spot.pos.distance(commander.pos) < 120.0)
    })
}

fn units(trial: &mut Trial) -> Result<()> {
    let catalog = &trial.world.board.catalog;
    BASIC_BUILDINGS.iter().try_for_each(|name| catalog.named(name).map(drop))?;
    let unknown: Vec<_> = catalog.playable().into_iter().filter(|kind| kind.role == Role::Other).collect();
    if !unknown.is_empty() {
        fail!(Engine, "we can tell no role for {}", some_of(unknown.iter().map(|kind| kind.name()), 12, ", "));
    }
    Ok(())
}

fn spots(trial: &mut Trial) -> Result<()> {
    trial.expect("metal spots, from the game rules params mex_count, mex_x1, mex_z1 and mex_metal1", |it| {
        !it.world.board.spots.is_empty()
    })?;
    let before = trial.world.economy.metal.income;
    trial.order(json!({"type": "build", "units": "commander", "build_def_name": "staticmex", "at": "base"}))?;
    trial.until(30, "a mex on a spot to raise our income", |it| {
        it.world.spot_owners(&[]).contains(&SpotOwner::Ours) && it.world.economy.metal.income > before + 0.3
    })
}

fn economy(trial: &mut Trial) -> Result<()> {
    let holds_nothing_back = is_practice(&trial.seat.settings().game);
    let is_due = |name: &&str| !(holds_nothing_back && dialect::HELD_BACK.contains(name));
    let absent: Vec<&str> = trial.world.absent_params.iter().copied().filter(is_due).collect();
    trial.expect(&format!("the team rules params {}", absent.join(", ")), |_| absent.is_empty())?;
    trial.expect("a commander to store 100 to 2000 of each, besides what the game hides", |it| {
        let economy = it.world.economy;
        [economy.metal, economy.energy].iter().all(|flow| (100.0..=2000.0).contains(&flow.storage))
    })
}

fn wind(trial: &mut Trial) -> Result<()> {
    trial.expect("the game rules params WindMin and WindMax", |it| it.world.board.wind.is_some())
}

fn free_factory(trial: &mut Trial) -> Result<()> {
    let is_free = |it: &Trial| it.all("commander").any(|unit| unit.has_free_factory);
    trial.expect(&format!("a free factory, by the unit rules param {}", dialect::FREE_FACTORY), is_free)?;
    trial.order(json!({"type": "build", "units": "commander", "build_def_name": "factorycloak", "at": "base"}))?;
    trial.until(20, "the first factory to use that up", |it| it.has("factorycloak") && !is_free(it))
}

/// The third level is the one with a second weapon.
fn upgrade(trial: &mut Trial) -> Result<()> {
    let fitting = |it: &Trial| it.all("commander").find_map(|unit| unit.condition.fitting.clone());
    let told = format!("the unit rules params {} and {}", conditions::LEVEL, conditions::CHASSIS);
    trial.expect(&told, |it| fitting(it).is_some())?;
    let is_nanolathe = |module: &Module| module.short_name == "adv_nano";
    for set in [ModuleSet::Builder, ModuleSet::Fighter, ModuleSet::Riot] {
        let (before, board) = (fitting(trial).unwrap_or_default(), trial.world.board.clone());
        let mut chosen = board.upgrades.fill(&before, &[], Some(set))?;
        chosen.retain(|&number| board.upgrades.module(number).is_some_and(|module| !module.is_empty));
        // A builder may keep the gun that it was born with.
        let is_whole = match set {
            ModuleSet::Builder => chosen.iter().any(|&it| board.upgrades.module(it).is_some_and(is_nanolathe)),
            _ => chosen.len() == board.upgrades.slots(&before)?.len(),
        };
        if !is_whole {
            fail!(Engine, "the set {} finds too few of its modules at level {}", word(set), before.level + 2);
        }
        trial.order(json!({"type": "upgrade", "set": set}))?;
        let begun = format!("the command {} to set the unit rules param {}", cmd::UPGRADE, conditions::MORPHING);
        trial.until(3, &begun, |it| it.is("commander", UnitState::Morphing))?;
        trial.until(150, "the next level", |it| fitting(it).is_some_and(|now| now.level > before.level))?;
        trial.until(
            3,
            &format!("the modules {chosen:?} in the unit rules params {}1 on", conditions::MODULE),
            |it| fitting(it).is_some_and(|now| chosen.iter().all(|module| now.modules.contains(module))),
        )?;
    }
    Ok(())
}

fn ending(trial: &mut Trial) -> Result<()> {
    trial.order(json!({"type": "squad", "name": "alpha", "units": "cloakriot", "task": "sweep", "min_size": 1}))?;
    trial.until(120, "a win once the enemy's last builder is dead", |it| {
        it.result().is_some_and(|result| result.outcome == Outcome::Win)
    })?;
    trial.expect(&format!("the team rules param {}, which ends an online game", dialect::DEAD_TEAM), |it| {
        !it.world.dead_teams.is_empty()
    })
}
