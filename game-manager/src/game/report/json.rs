//! The world in the typed form that programs read.

use super::orders;
use crate::game::Game;
use crate::game::board::spot_name;
use crate::game::log::Cursor;
use crate::game::world::{Enemy, Unit, World};
use spec::event::{Event, What};
use spec::geometry::SpotView;
use spec::observation::{EnemyView, Observation, SquadView, UnitView};

pub fn spots(world: &World) -> Vec<SpotView> {
    let spots = world.board.spots.iter().zip(world.spot_owners(&[])).enumerate();
    spots
        .map(|(index, (spot, owner))| SpotView {
            name: spot_name(index),
            x: spot.pos.x,
            z: spot.pos.z,
            metal: spot.metal,
            owner,
        })
        .collect()
}

pub fn events(game: &Game, since: Cursor) -> Vec<Event> {
    let count = game.log.lost_since(since);
    let lost = (count > 0).then_some(Event { what: What::EventsLost { count }, frame: game.world.frame });
    game.log.since(since).cloned().chain(lost).collect()
}

/// The parts of an observation that come from the game; the rest is the session's to fill in.
pub fn observation(game: &Game, units: &[&Unit], enemies: &[&Enemy]) -> Observation {
    let world = &game.world;
    let enemies = |present| {
        enemies.iter().filter(|enemy| enemy.present == present).map(|enemy| enemy_view(world, enemy)).collect()
    };
    let mut observation = Observation {
        frame: world.frame,
        base: world.base(),
        enemy_base: world.enemy_base(),
        metal_spots: spots(world),
        vents: world.board.vents.clone(),
        economy: world.economy,
        units: units.iter().map(|unit| unit_view(game, unit)).collect(),
        enemies: enemies(true),
        remembered_enemies: enemies(false),
        squads: squads(game).collect(),
        plan_board: game.plan_board.clone(),
        delegated: game.standing.autopilot.mandate.areas.clone(),
        ..Observation::default()
    };
    (observation.map.width, observation.map.height) = (world.board.size().x, world.board.size().z);
    observation
}

pub fn squads(game: &Game) -> impl Iterator<Item = SquadView> {
    let world = &game.world;
    game.standing.squads.iter().map(|squad| SquadView {
        name: squad.name.clone(),
        task: squad.brief.task,
        state: squad.state,
        units: squad.units(world).map(|unit| unit.id).collect(),
        value: squad.value(world),
        pos: squad.centre(world),
        goal: squad.goal,
    })
}

fn unit_view(game: &Game, unit: &Unit) -> UnitView {
    let (world, kind) = (&game.world, game.world.kind(unit));
    let jobs = game.standing.workers.get(&unit.id).into_iter().flat_map(|worker| &worker.jobs);
    UnitView {
        id: unit.id,
        name: kind.name().to_owned(),
        role: kind.role,
        x: unit.pos.x,
        z: unit.pos.z,
        health: unit.health,
        max_health: world.max_health(unit),
        condition: unit.condition.view(),
        cost: kind.def.cost,
        finished: unit.is_finished(),
        progress: unit.progress,
        idle: world.is_idle(unit),
        doing: orders::doing(world, unit),
        squad: game.standing.squad_of(unit.id).map(|squad| squad.name.clone()),
        jobs: jobs.map(|job| job.kind).collect(),
    }
}

fn enemy_view(world: &World, enemy: &Enemy) -> EnemyView {
    let kind = world.enemy_kind(enemy);
    EnemyView {
        id: enemy.id,
        name: kind.map(|kind| kind.name().to_owned()),
        role: kind.map(|kind| kind.role),
        movement: kind.map(|kind| kind.movement),
        cost: kind.map(|kind| kind.def.cost),
        x: enemy.pos.x,
        z: enemy.pos.z,
        health: enemy.health,
        in_sight: enemy.in_sight,
        moving: enemy.heading().is_some(),
        last_seen_frame: enemy.last_seen,
        condition: enemy.condition.view(),
    }
}
