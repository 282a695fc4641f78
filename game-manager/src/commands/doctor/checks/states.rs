//! The states that a unit can be in, most of which the game keeps in rules params.

use super::Check;
use crate::commands::doctor::stage::{ours, theirs};
use crate::commands::doctor::trial::Trial;
use crate::game::dialect::{cmd, conditions};
use serde_json::json;
use spec::Result;
use spec::observation::UnitState;

pub const CHECKS: &[Check] = &[
    Check { name: "cloak", stage: &[ours("cloakheavyraid", 900, 900)], seconds: 20, run: cloak },
    Check {
        name: "cloaking field",
        stage: &[ours("cloakjammer", 1500, 400), ours("cloakraid", 1560, 400)],
        seconds: 30,
        run: cloaking_field,
    },
    Check {
        name: "stun",
        stage: &[ours("cloakassault", 2250, 500), theirs("turretemp", 2620, 500)],
        seconds: 15,
        run: |trial| trial.until(15, "a stunned unit to show it", |it| it.is("cloakassault", UnitState::Stunned)),
    },
    Check {
        name: "disarm",
        stage: &[ours("vehaa", 2300, 500), theirs("shieldarty", 2600, 500)],
        seconds: 20,
        run: |trial| trial.until_state(20, "vehaa", UnitState::Disarmed, conditions::DISARMED),
    },
    Check {
        name: "slow",
        stage: &[ours("energysolar", 2300, 500), theirs("shieldriot", 2450, 500)],
        seconds: 15,
        run: |trial| trial.until_state(15, "energysolar", UnitState::Slowed, conditions::SLOW),
    },
    Check {
        name: "shield",
        stage: &[ours("staticshield", 700, 1000)],
        seconds: 10,
        run: |trial| {
            trial
                .until(10, "a shield's charge", |it| it.all("staticshield").any(|it| it.condition.shield > Some(100.0)))
        },
    },
    Check {
        name: "set_active",
        stage: &[ours("staticradar", 1200, 500), theirs("energysolar", 2500, 500)],
        seconds: 15,
        run: set_active,
    },
    Check {
        name: "grid",
        stage: &[ours("cloakcon", 600, 1600), ours("energyfusion", 500, 1500), ours("turretheavy", 600, 2200)],
        seconds: 60,
        run: grid,
    },
    Check {
        name: "plates",
        stage: &[ours("platecloak", 1500, 400), ours("cloakcon", 1650, 600)],
        seconds: 45,
        run: plates,
    },
];

fn cloak(trial: &mut Trial) -> Result<()> {
    trial.lists("cloakheavyraid", cmd::WANT_CLOAK)?;
    trial.order(json!({"type": "cloak", "units": "cloakheavyraid", "on": true}))?;
    trial.until(15, "a unit to cloak", |it| it.is("cloakheavyraid", UnitState::Cloaked))?;
    trial.order(json!({"type": "cloak", "units": "cloakheavyraid", "on": false}))?;
    trial.until(5, "it to show itself again", |it| !it.is("cloakheavyraid", UnitState::Cloaked))
}

fn cloaking_field(trial: &mut Trial) -> Result<()> {
    trial.lists("cloakjammer", cmd::AREA_CLOAK)?;
    trial.order(json!({"type": "cloak", "units": "cloakjammer", "on": true, "area": true}))?;
    trial.until(20, "the field to hide a unit", |it| it.is("cloakraid", UnitState::Cloaked))?;
    trial.order(json!({"type": "cloak", "units": "cloakjammer", "on": false, "area": true}))?;
    trial.until(20, "it to show again", |it| !it.is("cloakraid", UnitState::Cloaked))
}

fn set_active(trial: &mut Trial) -> Result<()> {
    let has_contact = |it: &Trial| it.world.enemies.values().any(|enemy| enemy.present);
    trial.lists("staticradar", cmd::WANT_ACTIVE)?;
    trial.until(5, "a radar to find an enemy", has_contact)?;
    trial.order(json!({"type": "set_active", "units": "staticradar", "on": false}))?;
    trial.until(10, "a radar that is off to lose it", |it| !has_contact(it))
}

fn grid(trial: &mut Trial) -> Result<()> {
    trial.until_state(5, "turretheavy", UnitState::NoPower, conditions::LOW_POWER)?;
    trial.order(json!({"type": "job", "units": "cloakcon", "jobs": ["grid"]}))?;
    trial.until(55, "the job `grid` to bring it power", |it| !it.is("turretheavy", UnitState::NoPower))
}

fn plates(trial: &mut Trial) -> Result<()> {
    trial.until_state(5, "platecloak", UnitState::NoFactory, conditions::NO_FACTORY)?;
    trial
        .order(json!({"type": "build", "units": "cloakcon", "build_def_name": "factorycloak", "x": 1850, "z": 400}))?;
    trial.until(40, "a plate to work beside its factory", |it| !it.is("platecloak", UnitState::NoFactory))
}
