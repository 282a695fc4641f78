//! The orders that only some units take.

use super::Check;
use crate::commands::doctor::stage::{ours, theirs};
use crate::commands::doctor::trial::Trial;
use crate::game::dialect::{cmd, conditions};
use serde_json::json;
use spec::Result;
use spec::event::EventType;
use spec::observation::UnitState;

pub const CHECKS: &[Check] = &[
    Check { name: "jump", stage: &[ours("jumpraid", 2900, 500)], seconds: 10, run: jump },
    Check {
        name: "manual_fire",
        stage: &[ours("striderdante", 500, 1700), theirs("staticcon", 500, 2280)],
        seconds: 20,
        run: manual_fire,
    },
    Check {
        name: "manual_fire, air",
        stage: &[ours("bomberassault", 900, 500)],
        seconds: 40,
        run: manual_fire_from_the_air,
    },
    Check { name: "special", stage: &[ours("cloakbomb", 600, 2700)], seconds: 10, run: special },
    Check {
        name: "load, unload",
        stage: &[ours("gunshiptrans", 2000, 500), ours("cloakriot", 2200, 500)],
        seconds: 60,
        run: transport,
    },
    Check {
        name: "rearm",
        stage: &[
            ours("factoryplane", 900, 900),
            ours("bomberprec", 1100, 600),
            ours("cloakcon", 2000, 300),
            theirs("energysolar", 2000, 500),
        ],
        seconds: 90,
        run: rearm,
    },
    Check { name: "morph", stage: &[ours("staticradar", 1200, 500)], seconds: 100, run: morph },
    Check {
        name: "stockpile",
        stage: &[ours("staticnuke", 900, 500), ours("cloakcon", 1500, 3700)],
        seconds: 280,
        run: stockpile,
    },
];

/// Onto the tableland, where it cannot walk.
fn jump(trial: &mut Trial) -> Result<()> {
    trial.lists("jumpraid", cmd::JUMP)?;
    trial.order(json!({"type": "jump", "units": "jumpraid", "x": 3250, "z": 500}))?;
    trial.until(10, "it to land there", |it| it.is_near("jumpraid", (3250, 500), 60.0))
}

fn manual_fire(trial: &mut Trial) -> Result<()> {
    trial.order(json!({"type": "set_fire_state", "units": "striderdante", "state": 0}))?;
    trial.order(json!({"type": "manual_fire", "units": "striderdante", "x": 500, "z": 2280}))?;
    trial.until(20, "the shot to destroy what is there", |it| it.has_killed("staticcon"))
}

fn manual_fire_from_the_air(trial: &mut Trial) -> Result<()> {
    trial.lists("bomberassault", cmd::AIR_MANUAL_FIRE)?;
    trial.order(json!({"type": "manual_fire", "units": "bomberassault", "x": 2200, "z": 500}))?;
    trial.until_state(40, "bomberassault", UnitState::NoAmmo, conditions::NO_AMMO)
}

fn special(trial: &mut Trial) -> Result<()> {
    trial.lists("cloakbomb", cmd::SPECIAL)?;
    trial.order(json!({"type": "special", "units": "cloakbomb"}))?;
    trial.until(10, "a bomb to go off", |it| !it.has("cloakbomb"))
}

fn transport(trial: &mut Trial) -> Result<()> {
    trial.order(json!({"type": "load", "units": "gunshiptrans", "target_id": "cloakriot"}))?;
    trial.until(25, "a unit to be carried", |it| it.is("cloakriot", UnitState::Carried))?;
    trial.order(json!({"type": "unload", "units": "gunshiptrans", "x": 3500, "z": 550}))?;
    trial.until(35, "it to be set down", |it| {
        !it.is("cloakriot", UnitState::Carried) && it.is_near("cloakriot", (3500, 550), 350.0)
    })
}

fn rearm(trial: &mut Trial) -> Result<()> {
    trial.lists("bomberprec", cmd::REARM)?;
    trial.order(json!({"type": "attack", "units": "bomberprec", "target_id": trial.enemy("energysolar")?.id}))?;
    trial.until_state(30, "bomberprec", UnitState::NoAmmo, conditions::NO_AMMO)?;
    trial.order(json!({"type": "rearm", "units": "bomberprec"}))?;
    trial.until(60, "a pad to rearm it", |it| !it.is("bomberprec", UnitState::NoAmmo))
}

fn morph(trial: &mut Trial) -> Result<()> {
    trial.order(json!({"type": "morph", "units": "staticradar"}))?;
    trial.until_state(3, "staticradar", UnitState::Morphing, conditions::MORPHING)?;
    trial.order(json!({"type": "stop_morph", "units": "staticradar"}))?;
    trial.until(3, &format!("the command {} to end that", cmd::STOP_MORPH), |it| {
        !it.is("staticradar", UnitState::Morphing)
    })?;
    trial.order(json!({"type": "morph", "units": "staticradar"}))?;
    trial.until(90, "the morph to end", |it| it.events.iter().any(|event| event.kind() == EventType::UnitMorphed))
}

fn stockpile(trial: &mut Trial) -> Result<()> {
    let has_missile = |it: &Trial| it.all("staticnuke").any(|silo| matches!(silo.condition.stockpile, Some((1.., _))));
    trial.order(json!({"type": "stockpile", "units": "staticnuke", "count": 1}))?;
    trial.until(240, "a missile to be ready", has_missile)?;
    trial.order(json!({"type": "manual_fire", "units": "staticnuke", "x": 1500, "z": 3700}))?;
    trial.until(30, "the missile to be launched", |it| !has_missile(it))?;
    trial.until(60, "it to destroy the unit that we put there", |it| !it.has("cloakcon"))
}
