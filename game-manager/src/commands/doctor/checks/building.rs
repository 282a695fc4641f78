//! What builders and factories do.

use super::Check;
use crate::commands::doctor::stage::{Group, ours, theirs};
use crate::commands::doctor::trial::Trial;
use crate::game::catalog::Kind;
use crate::game::dialect::cmd;
use crate::game::text::some_of;
use serde_json::json;
use spec::event::What;
use spec::observation::{Movement, Role};
use spec::{Pos, Result, UnitId, fail};
use std::collections::BTreeSet;

pub const CHECKS: &[Check] = &[
    Check { name: "production", stage: &[ours("factorycloak", 1500, 300)], seconds: 40, run: production },
    Check {
        name: "repair, reclaim",
        stage: &[ours("cloakcon", 900, 500), ours("energysolar", 1700, 500).hurt()],
        seconds: 35,
        run: repair_and_reclaim,
    },
    Check {
        name: "resurrect",
        stage: &[ours("athena", 2400, 500), ours("cloakraid", 2600, 400), theirs("shieldcon", 2600, 550)],
        seconds: 60,
        run: resurrect,
    },
    Check { name: "vents", stage: &[ours("cloakcon", 900, 500)], seconds: 30, run: vents },
    Check { name: "factories", stage: &YARDS, seconds: 200, run: factories },
    Check {
        name: "terraform",
        // A mound hides its far side from its builders.
        stage: &[ours("cloakcon", 2800, 620).times(8), ours("cloakriot", 2250, 850)],
        seconds: 200,
        run: terraform,
    },
];

/// A builder for each factory, along the two shores and at the water's edge, and two hubs.
const YARDS: [Group; 17] = {
    let mut groups = [ours("cloakcon", 1000, 1000); 17];
    let mut index = 0;
    while index < 7 {
        let along = 900 + 310 * index as u16;
        (groups[index], groups[index + 7]) = (ours("cloakcon", along, 60), ours("cloakcon", 60, along));
        index += 1;
    }
    (groups[15], groups[16]) = (ours("striderhub", 850, 850), ours("striderhub", 2300, 2300));
    groups
};

fn production(trial: &mut Trial) -> Result<()> {
    trial.lists("factorycloak", cmd::CLEAR_FACTORY)?;
    trial.order(json!({"type": "rally", "units": "factorycloak", "x": 2000, "z": 600}))?;
    trial.order(json!({"type": "build", "units": "factorycloak", "build_def_name": "cloakraid", "count": 90}))?;
    trial.until(30, "a new unit at the rally point", |it| it.is_near("cloakraid", (2000, 600), 150.0))?;
    trial.order(json!({"type": "clear_queue", "units": "factorycloak"}))?;
    trial.play(2)?;
    trial.expect("an empty queue", |it| it.all("factorycloak").any(|factory| !factory.has_orders()))
}

fn repair_and_reclaim(trial: &mut Trial) -> Result<()> {
    let is_whole = |it: &Trial| it.all("energysolar").any(|unit| unit.health >= it.world.max_health(unit));
    trial.expect("a building to show its damage", |it| it.has("energysolar") && !is_whole(it))?;
    trial.order(json!({"type": "repair", "units": "cloakcon", "repair_id": "energysolar"}))?;
    trial.until(20, "it to be repaired", is_whole)?;
    trial.order(json!({"type": "reclaim", "units": "cloakcon", "target_id": trial.unit("energysolar")?.id}))?;
    trial.until(15, "it to be reclaimed", |it| !it.has("energysolar"))
}

fn resurrect(trial: &mut Trial) -> Result<()> {
    trial.until(30, "a wreck", |it| it.has_killed("shieldcon") && it.world.wrecks().next().is_some())?;
    trial.order(json!({"type": "resurrect", "units": "athena", "x": 2600, "z": 550}))?;
    trial.until(30, "the wreck to become our unit", |it| it.has("shieldcon"))
}

fn vents(trial: &mut Trial) -> Result<()> {
    trial.order(json!({"type": "build", "units": "cloakcon", "build_def_name": "energygeo", "at": "V1"}))?;
    trial.until(30, "a plant on a vent", |it| it.has("energygeo"))
}

fn is_afloat(kind: &Kind) -> bool {
    matches!(kind.movement, Movement::Ship | Movement::Submarine)
}

fn is_made(trial: &Trial, kind: &Kind) -> bool {
    trial.events.iter().any(|event| matches!(&event.what, What::UnitFinished(unit) if unit.unit_name == kind.name()))
}

fn not_built<'a>(kinds: impl Iterator<Item = &'a Kind>) -> String {
    format!("not built: {}", some_of(kinds.map(Kind::name).collect::<BTreeSet<_>>(), 12, ", "))
}

/// Every factory that the game has is built, and makes each of its units.
fn factories(trial: &mut Trial) -> Result<()> {
    let board = trial.world.board.clone();
    let is_yard = |kind: &&Kind| kind.traits.has_yard && kind.traits.plate_of.is_none() && kind.role == Role::Factory;
    let yards: Vec<&Kind> = board.catalog.options(board.catalog.named("cloakcon")?).filter(is_yard).collect();
    let builders = trial.all("cloakcon").map(|unit| (unit.id, unit.pos));
    let (docker, mut builders): (Vec<(UnitId, Pos)>, Vec<_>) = builders.partition(|(_, pos)| pos.x.min(pos.z) > 500.0);
    for yard in &yards {
        let (builder, at, facing) = match (board.catalog.options(yard).all(is_afloat), docker.first()) {
            (true, Some((id, _))) => (*id, Pos::new(1350.0, 1350.0), "south"),
            _ => match builders.pop() {
                Some((id, pos)) if pos.x > pos.z => (id, Pos::new(pos.x, 220.0), "south"),
                Some((id, pos)) => (id, Pos::new(220.0, pos.z), "east"),
                None => fail!(Engine, "the stage has no room for {} factories", yards.len()),
            },
        };
        trial.order(
            json!({"type": "build", "units": builder, "build_def_name": yard.name(), "at": at, "facing": facing}),
        )?;
    }
    let built = trial.until(40, "every factory to be built", |it| yards.iter().all(|yard| is_made(it, yard)));
    built.map_err(|why| why.advise(not_built(yards.iter().copied().filter(|yard| !is_made(trial, yard)))))?;
    let mut wanted: Vec<(UnitId, &Kind)> = Vec::new();
    for maker in trial.world.units.values().filter(|unit| trial.world.kind(unit).makes_units()) {
        let (kind, is_at_sea) = (board.catalog.get(maker.def), board.terrain.depth(maker.pos) > 0.0);
        let made = board.catalog.options(kind).filter(|made| !kind.traits.is_hub || is_afloat(made) == is_at_sea);
        wanted.extend(made.map(|made| (maker.id, made)));
    }
    while !wanted.is_empty() {
        // A hub drops an order whose site the last strider has wandered onto, so each is given when its turn comes.
        let mut idle: BTreeSet<UnitId> =
            trial.world.units.values().filter(|it| !it.has_orders()).map(|it| it.id).collect();
        for (maker, made) in wanted.iter().filter(|(maker, _)| idle.remove(maker)) {
            trial.order(json!({"type": "build", "units": maker, "build_def_name": made.name()}))?;
        }
        let has_moved_on =
            |it: &Trial| wanted.iter().any(|(maker, _)| it.world.units.get(maker).is_some_and(|it| !it.has_orders()));
        let waited = trial.play(1).and_then(|()| trial.until(160, "every unit to be made", has_moved_on));
        wanted.retain(|(_, made)| !is_made(trial, made));
        waited.map_err(|why| why.advise(not_built(wanted.iter().map(|(_, made)| *made))))?;
    }
    Ok(())
}

fn terraform(trial: &mut Trial) -> Result<()> {
    [cmd::RAMP, cmd::LEVEL, cmd::RAISE, cmd::SMOOTH, cmd::RESTORE]
        .into_iter()
        .try_for_each(|id| trial.lists("cloakcon", id))?;
    let (mound, foot) = (Pos::new(2500.0, 700.0), Pos::new(3000.0, 450.0));
    let [level, below_the_cliff] = [mound, foot].map(|pos| trial.world.board.terrain.height(pos));
    let shapes = [
        (json!({"shape": "ramp", "at": [2800, 450], "to": [3250, 450]}), foot, below_the_cliff + 20.0..f32::MAX),
        (json!({"shape": "raise", "at": mound, "radius": 100, "height": 60}), mound, level + 50.0..level + 70.0),
        (json!({"shape": "restore", "at": mound, "radius": 200}), mound, level - 5.0..level + 5.0),
        (json!({"shape": "level", "at": mound, "height": level - 30.0}), mound, level - 35.0..level - 25.0),
    ];
    for (mut order, place, heights) in shapes {
        let expected = format!("the command {} to lay out the shape {}", cmd::TERRAFORM, order["shape"]);
        (order["type"], order["units"]) = (json!("terraform"), json!("cloakcon"));
        trial.order(order)?;
        trial.until(90, &expected, |it| heights.contains(&it.world.board.terrain.height(place)))?;
    }
    Ok(())
}
