//! What a viewer needs in order to draw a seat's game, fog included.

use super::Entry;
use crate::game::Game;
use crate::game::world::{Enemy, World};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use spec::link::GROUND_CELL;
use spec::observation::{Movement, Role, SquadState};
use spec::result::Stretch;
use spec::standing::Task;
use spec::{DefId, Pos, UnitId};

const MOST_RELIEF_CELLS: f32 = 256.0;
/// To a side of the map.
const SIGHT_CELLS: usize = 64;

/// Id, def, x, z and health.
pub type Sample = (UnitId, Option<DefId>, i32, i32, Option<i32>);

#[derive(Debug, Serialize, Deserialize)]
pub struct DefSample {
    pub id: DefId,
    pub name: String,
    pub title: String,
    pub role: Role,
    pub cost: f32,
    pub size: f32,
    pub mobile: bool,
    pub movement: Option<Movement>,
    pub builds: Vec<DefId>,
    pub health: f32,
    pub speed: f32,
    pub range: f32,
    pub damage_per_second: f32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SquadSample {
    pub name: String,
    pub task: Task,
    pub state: SquadState,
    pub units: usize,
    pub value: f32,
    pub pos: Option<Pos>,
    pub goal: Option<Pos>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<[Pos; 2]>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Relief {
    pub columns: usize,
    pub lowest: f32,
    pub highest: f32,
    /// Base64, row by row: the height from 0 to 127, plus 128 where it cannot be walked on.
    pub cells: String,
}

/// The middles of a grid's cells, row by row.
fn grid(size: Pos, columns: usize, rows: usize) -> impl Iterator<Item = Pos> {
    let middle = |index: usize, count: usize, whole: f32| (index as f32 + 0.5) * whole / count as f32;
    (0..rows).flat_map(move |row| {
        (0..columns).map(move |column| Pos::new(middle(column, columns, size.x), middle(row, rows, size.z)))
    })
}

fn relief(world: &World) -> Relief {
    let (size, terrain, legs) = (world.board.size(), &world.board.terrain, world.board.walkers);
    let cell = GROUND_CELL.max(size.x.max(size.z) / MOST_RELIEF_CELLS);
    let (columns, (lowest, highest)) = ((size.x / cell) as usize, terrain.height_range(world.board.centre(), size));
    let level = |pos| ((terrain.height(pos) - lowest) / (highest - lowest).max(1.0) * 127.0) as u8;
    let cells = grid(size, columns, (size.z / cell) as usize)
        .map(|pos| level(pos) | u8::from(!terrain.passable(legs, pos)) << 7);
    Relief { columns, lowest, highest, cells: BASE64_STANDARD.encode(cells.collect::<Vec<_>>()) }
}

fn sight(world: &World) -> String {
    let mut bits = [0u8; SIGHT_CELLS * SIGHT_CELLS / 8];
    for (cell, pos) in grid(world.board.size(), SIGHT_CELLS, SIGHT_CELLS).enumerate() {
        bits[cell / 8] |= u8::from(world.in_sight(pos)) << (cell % 8);
    }
    BASE64_STANDARD.encode(bits)
}

impl Entry {
    pub fn seat(seat: &str, engine: String, game: &Game) -> Self {
        let board = &game.world.board;
        let defs = board.catalog.all().map(|kind| DefSample {
            id: kind.def.id,
            name: kind.def.name.clone(),
            title: kind.def.human_name.clone(),
            role: kind.role,
            cost: kind.def.cost,
            size: kind.def.size.x,
            mobile: kind.is_mobile(),
            movement: Some(kind.movement),
            builds: kind.def.build_options.clone(),
            health: kind.def.health,
            speed: kind.def.speed,
            range: kind.range,
            damage_per_second: kind.damage_per_second,
        });
        let (size, spots, relief) = (board.size(), board.spots.clone(), relief(&game.world));
        Self::Seat { seat: seat.to_owned(), engine, size, spots, defs: defs.collect(), relief }
    }

    pub fn state(seat: &str, game: &Game, played_by: Vec<Stretch>) -> Self {
        let world = &game.world;
        let sample =
            |id, def, pos: Pos, health: Option<f32>| (id, def, pos.x as i32, pos.z as i32, health.map(|h| h as i32));
        let foe = |enemy: &Enemy| sample(enemy.id, enemy.def, enemy.pos, enemy.health);
        let squads = crate::game::report::json::squads(game).map(|squad| SquadSample {
            name: squad.name,
            task: squad.task,
            state: squad.state,
            units: squad.units.len(),
            value: squad.value.round(),
            pos: squad.pos.map(Pos::rounded),
            goal: squad.goal.map(Pos::rounded),
            line: squad.line,
        });
        Self::State {
            seat: seat.to_owned(),
            frame: world.frame,
            economy: world.economy,
            totals: Some(world.totals),
            units: world
                .units
                .values()
                .map(|unit| sample(unit.id, Some(unit.def), unit.pos, Some(unit.health)))
                .collect(),
            enemies: world.enemies.values().filter(|enemy| enemy.present).map(foe).collect(),
            remembered: world
                .enemies
                .values()
                .filter(|enemy| !enemy.present && world.is_enemy_building(enemy))
                .map(foe)
                .collect(),
            allies: world.allies.iter().map(|(def, pos)| (*def, pos.x as i32, pos.z as i32)).collect(),
            squads: squads.collect(),
            plans: crate::game::report::plans::views(game),
            sight: sight(world),
            played_by,
        }
    }
}
